//! Luau's type checker and lints, with Karst's API known. It is a program of its own because the
//! checker brings a copy of Luau that cannot be linked beside the one that runs games.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use karst_assets::{Files, MAX_SCRIPT_BYTES, module_path};
use karst_core::{Error, Result};
use luau_analyzer_sys::NativeAnalyzer;

/// Checks the types in a game's scripts, and runs Luau's lints on them.
#[derive(Parser)]
#[command(name = "karst-analyze", version)]
struct Arguments {
    /// The games' folders
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// The program whose script API they use [default: the `karst` beside this]
    #[arg(long, value_name = "PROGRAM")]
    api_of: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { folders, api_of } = Arguments::parse();
    let checked = definitions(api_of)
        .and_then(|definitions| folders.iter().map(|folder| check(folder, &definitions)).collect());
    let findings: Vec<Vec<String>> = checked.unwrap_or_else(|error| vec![vec![error.to_string()]]);
    findings.iter().flatten().for_each(|finding| eprintln!("{finding}"));
    if findings.iter().all(Vec::is_empty) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// From the `karst` that was installed with this, so that the two cannot disagree.
fn definitions(program: Option<PathBuf>) -> Result<String> {
    let karst =
        program.unwrap_or_else(|| std::env::current_exe().unwrap_or_default().with_file_name("karst"));
    let output = Command::new(&karst)
        .args(["api", "--definitions"])
        .output()
        .ok()
        .filter(|output| output.status.success());
    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).ok_or_else(|| {
        Error::new("it could not be run")
            .in_file(karst.display())
            .remedy("keep `karst` and `karst-analyze` in one folder")
    })
}

fn analyzer_with(definitions: &str) -> NativeAnalyzer {
    let mut analyzer = NativeAnalyzer::new();
    analyzer.add_definitions(definitions);
    analyzer
}

/// The checker aborts on a zero byte.
fn source(files: &Files, path: &str) -> Result<String> {
    let text = files.read_text(path, MAX_SCRIPT_BYTES)?;
    let Some(line) = text.lines().position(|line| line.contains('\0')) else { return Ok(text) };
    let error = Error::new("it has a zero byte").in_file(files.display(path)).at_line(line + 1);
    Err(error.remedy("remove it, or in a string write `\\0`"))
}

fn check(folder: &Path, definitions: &str) -> Result<Vec<String>> {
    let files = Files::game(folder)?;
    let mut paths = BTreeSet::new();
    find_scripts(folder, "", &mut paths);
    if paths.is_empty() {
        return Err(Error::new("there are no `.luau` files here")
            .in_file(folder.display())
            .remedy("name a game's folder"));
    }
    let mut analyzer = analyzer_with(definitions);
    let mut findings = Vec::new();
    for path in paths {
        source(&files, &path)?;
        let read = |path: &str| source(&files, path).ok();
        let resolve = |from: &str, name: &str| module_path(name, from).ok();
        let found = analyzer.check(&path, read, resolve);
        // Outside strict mode a wrong type is reported as a lint is. It is what remains with lints off.
        let unlinted = |path: &str| read(path).map(|source| format!("--!nolint\n{source}"));
        let errors = if found.is_empty() {
            Vec::new()
        } else {
            analyzer_with(definitions).check(&path, unlinted, resolve)
        };
        findings.extend(found.into_iter().map(|found| {
            let is_error = found.severity == 0
                || errors.iter().any(|error| (error.line, error.col) == (found.line + 1, found.col));
            let message = found.message.trim_end().replace('\n', "\n    ");
            let error = Error::new(message).in_file(files.display(&path)).at_line(found.line as usize + 1);
            format!("{}{error}", if is_error { "" } else { "warning: " })
        }));
    }
    Ok(findings)
}

/// Links to folders are not followed, since they may go round in a circle.
fn find_scripts(folder: &Path, prefix: &str, paths: &mut BTreeSet<String>) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !name.starts_with('.') {
            find_scripts(&entry.path(), &format!("{prefix}{name}/"), paths);
        } else if name.ends_with(".luau") && !name.ends_with(".d.luau") {
            paths.insert(format!("{prefix}{name}"));
        }
    }
}
