//! From places in a program to its functions, files and lines.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use addr2line::Loader;
use karst_core::{Error, Result};
use karst_mem::log::{Header, identity_of};

/// One call, which may have been inlined.
#[derive(Clone)]
pub struct Call {
    pub function: String,
    pub whose: Whose,
}

#[derive(Clone, PartialEq)]
pub enum Whose {
    /// Rust's own library, or the allocator.
    Plumbing,
    /// A crate, or a function of C's.
    Library(String),
    /// Karst's or the game's, with a file and a line.
    Own(String, u32),
}

pub struct Symbols {
    loader: Loader,
    code_start: u64,
    known: HashMap<u32, Rc<[Call]>>,
}

/// From the root of its project, if it can tell where that is.
fn own_path(path: &str) -> &str {
    ["/crates/", "/src/"].into_iter().find_map(|root| Some(&path[path.rfind(root)? + 1..])).unwrap_or(path)
}

fn whose(path: Option<String>, line: u32, function: &str) -> Whose {
    const PLUMBING: [&str; 9] = [
        "std",
        "core",
        "alloc",
        "hashbrown",
        "allocator_api2",
        "smallvec",
        "karst_mem",
        "backtrace",
        "__rustc",
    ];
    let library = |name: &str| {
        let name = name.replace('-', "_");
        if name.is_empty() || PLUMBING.contains(&&*name) { Whose::Plumbing } else { Whose::Library(name) }
    };
    let Some(path) = path else {
        if function.starts_with("lua") || function.starts_with("_Z") {
            return Whose::Library("Luau".to_owned());
        }
        return library(
            function
                .trim_start_matches(['<', '&'])
                .split(|own: char| !own.is_alphanumeric() && own != '_')
                .next()
                .unwrap_or_default(),
        );
    };
    if let Some((_, within)) = path.split_once("/registry/src/") {
        library(
            within
                .split('/')
                .nth(1)
                .and_then(|own| own.split_once('.')?.0.rsplit_once('-'))
                .map_or("", |own| own.0),
        )
    } else if ["/rustc/", "/rust/", "library/"].iter().any(|own| path.starts_with(own))
        || path.contains("/rustlib/")
        || path.contains("karst-mem/src/")
        || function.contains("__rust_")
    {
        Whose::Plumbing
    } else {
        Whose::Own(own_path(&path).to_owned(), line)
    }
}

impl Symbols {
    /// Those of the very build that wrote a log: the program named, or else this one or its player.
    pub fn of(header: &Header, program: Option<&Path>) -> Result<Self> {
        let player = Some(crate::tools::companion("karst-player"))
            .filter(|own| identity_of(own).is_ok_and(|own| own.0 == header.program));
        let path = program
            .map(PathBuf::from)
            .or(player)
            .unwrap_or_else(|| std::env::current_exe().unwrap_or_default());
        let unreadable = |error: &dyn std::fmt::Display| {
            Error::new(format!("it cannot be read as a program: {error}"))
                .in_file(path.display())
                .remedy("name the one that wrote the log")
        };
        let (identity, code_start) = identity_of(&path).map_err(|error| unreadable(&error))?;
        if identity != header.program {
            let cause = format!(
                "it was written by another build, of Karst {}, so its lines would be wrong",
                header.engine.escape_debug()
            );
            return Err(Error::new(cause).remedy("name that build's program with `--program`"));
        }
        let loader = Loader::new(&path).map_err(|error| unreadable(&error))?;
        if loader.get_section_range(b".debug_line").is_none() && cfg!(not(target_os = "macos")) {
            return Err(Error::new("its line tables have been stripped")
                .in_file(path.display())
                .remedy("name a copy that has them with `--program`"));
        }
        Ok(Self { loader, code_start, known: HashMap::new() })
    }

    /// Those that are under way at a return address, innermost first.
    pub fn calls(&mut self, place: u32) -> Rc<[Call]> {
        let (loader, address) = (&self.loader, (self.code_start + u64::from(place)).saturating_sub(1));
        let find = || {
            let name = |raw: Cow<str>| addr2line::demangle_auto(raw, None).into_owned();
            let (mut frames, mut calls) = (loader.find_frames(address).ok(), Vec::new());
            while let Some(frame) = frames.as_mut().and_then(|own| own.next().ok()?) {
                let function =
                    frame.function.and_then(|own| own.raw_name().ok().map(name)).unwrap_or_default();
                let (path, line) = frame
                    .location
                    .map_or((None, None), |own| (own.file.map(|own| own.replace('\\', "/")), own.line));
                calls.push(Call { whose: whose(path, line.unwrap_or(0), &function), function });
            }
            if calls.is_empty() {
                let function = loader.find_symbol(address).map(|own| name(own.into())).unwrap_or_default();
                calls.push(Call { whose: whose(None, 0, &function), function });
            }
            calls.into()
        };
        Rc::clone(self.known.entry(place).or_insert_with(find))
    }
}
