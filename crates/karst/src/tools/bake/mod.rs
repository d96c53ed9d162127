//! `karst bake`: compiles a level's light, alone or on a farm.

mod arguments;
mod display;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub use arguments::Arguments;
use arguments::Role;
use display::Display;
use karst_assets::Files;
use karst_assets::level::{Bake, Source};
use karst_bake::farm::Farm;
use karst_bake::{Gauge, Journal, Options, Plan};
use karst_core::{Error, Result};
use karst_game::output;

/// Returns what it has for standard output, which is only the readings that were asked for.
pub fn run(arguments: Arguments) -> Result<String> {
    karst_app::start_log(&karst_game::Settings::default().log, "bake")?;
    let options = arguments.options();
    if let Some(Role::Worker { farm, name, threads }) = &arguments.role {
        let access = farm.access().expect("a worker needs `--farm`");
        Farm::connect(&access, "")?.work(name, threads.count());
    }
    let level = arguments.level.as_deref().expect("it is required");
    if level.is_dir() {
        return Err(Error::new("this is a folder")
            .in_file(level.display())
            .remedy("name a level's file, such as `assets/castle.glb`"));
    }
    let (files, path) = Files::lone_file(level)?;
    let source = Source::to_bake(&files, &path)?;
    source.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let gauges = Gauge::all(&source, &arguments.probe)?;
    let out = arguments.out.clone().unwrap_or_else(|| {
        let real = level.canonicalize().ok().filter(|_| level.is_symlink());
        with_ending(real.as_deref().unwrap_or(level), &Bake::path_beside(""))
    });
    let before = stored(&out)?;
    let is_current = |bake: &Bake| bake.is_finished && bake.level_digest == source.bake_digest();
    let farm = arguments
        .farm
        .access()
        .map(|access| Farm::connect(&access, &absolute(&out).to_string_lossy()))
        .transpose()?;
    let bake = match before {
        Some(bake) if is_current(&bake) && bake.options_digest == options.digest() && !arguments.fresh => {
            eprintln!("{} is up to date", out.display());
            bake
        }
        before => {
            // With both files gone, the user means to start over.
            let starts_over = arguments.fresh
                || (before.is_none()
                    && !rough(&out).exists()
                    && finished_marker(&out).is_some_and(|own| own.exists()));
            compile(
                &source,
                &options,
                farm.as_ref(),
                &out,
                starts_over,
                !before.as_ref().is_some_and(is_current),
            )?
        }
    };
    let lines =
        gauges.iter().map(|gauge| gauge.lux(&source, &bake).to_array().map(display::figure).join(" ") + "\n");
    Ok(lines.collect())
}

fn compile(
    source: &Source,
    options: &Options,
    farm: Option<&Farm>,
    out: &Path,
    starts_over: bool,
    previews: bool,
) -> Result<Bake> {
    let started = Instant::now();
    let plan = Plan::new(source, options)?;
    plan.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let journal = journal(out, starts_over)?;
    eprintln!(
        "{}: {} texels at {} a metre, and {} probes",
        source.file,
        plan.texels(),
        display::figure(plan.texels_per_m()),
        plan.probes()
    );
    let outcome = plan.run(journal, farm, &mut Display::new(previews.then(|| rough(out)), farm.is_some()))?;
    output::write_file(out, &outcome.bake.encode())?;
    _ = std::fs::remove_file(rough(out));
    _ = finished_marker(out).map(|path| std::fs::write(path, ""));
    eprint!("{}", display::summary(&outcome, out, started.elapsed()));
    Ok(outcome.bake)
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn rough(out: &Path) -> PathBuf {
    with_ending(out, &Bake::rough_path(""))
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.to_owned())
}

/// What is there already, if it can be read. Fails if the place cannot take a bake, before any time is spent.
fn stored(out: &Path) -> Result<Option<Bake>> {
    output::check_writable(out)?;
    let bytes = out.is_file().then(|| std::fs::read(out).ok()).flatten().unwrap_or_default();
    if !bytes.is_empty() && !Bake::is_one(&bytes) && out.extension().is_none_or(|own| own != "bake") {
        return Err(Error::new("this file is not a bake, so it is not replaced")
            .in_file(out.display())
            .remedy("give `--out` another name"));
    }
    Ok(Bake::decode(&bytes).ok())
}

fn journal_path(out: &Path) -> Option<PathBuf> {
    let name = xxhash_rust::xxh3::xxh3_64(absolute(out).as_os_str().as_encoded_bytes());
    Some(dirs::cache_dir()?.join(format!("karst/bakes/{name:016x}")))
}

/// It is there from the end of one bake to the start of the next.
fn finished_marker(out: &Path) -> Option<PathBuf> {
    Some(journal_path(out)?.with_extension("done"))
}

fn journal(out: &Path, starts_over: bool) -> Result<Option<Journal>> {
    let Some(path) = journal_path(out) else { return Ok(None) };
    match Journal::open(&path)
        .and_then(|mut own| if starts_over { own.replace(&[]).map(|()| own) } else { Ok(own) })
    {
        Ok(journal) => {
            _ = finished_marker(out).map(std::fs::remove_file);
            path.parent().into_iter().for_each(forget_old);
            Ok(Some(journal))
        }
        Err(error) if error.kind() == ErrorKind::WouldBlock => {
            Err(Error::new("another `karst bake` is making this")
                .in_file(out.display())
                .remedy("wait for it, or stop it"))
        }
        Err(error) => {
            tracing::warn!(
                "{}: progress cannot be kept, so this bake could not resume: {error}",
                path.display()
            );
            Ok(None)
        }
    }
}

fn forget_old(folder: &Path) {
    const MONTH: std::time::Duration = std::time::Duration::from_secs(30 * 24 * 3_600);
    let age = |entry: &std::fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    let old = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| age(entry).is_some_and(|age| age > MONTH));
    old.for_each(|entry| _ = std::fs::remove_file(entry.path()));
}
