//! A program's own file: which build it is, and where its code lies.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use object::{Object, ObjectSection, ReadCache};

pub(super) struct Program(ReadCache<File>);

/// What tells a build from any other, even once it has been stripped, and the address in the file of its code.
pub fn identity_of(path: &Path) -> io::Result<(Vec<u8>, u64)> {
    let program = Program(ReadCache::new(File::open(path)?));
    Ok((program.identity()?, program.section(".text")?.start))
}

impl Program {
    pub fn own() -> io::Result<Self> {
        // On Linux this is the file that is running, even if another has since been put in its place.
        File::open("/proc/self/exe")
            .or_else(|_| File::open(std::env::current_exe()?))
            .map(|file| Self(ReadCache::new(file)))
    }

    fn parsed(&self) -> io::Result<object::File<'_, &ReadCache<File>>> {
        object::File::parse(&self.0).map_err(io::Error::other)
    }

    fn found<T>(
        &self,
        name: &str,
        read: impl FnOnce(object::Section<'_, '_, &ReadCache<File>>) -> Option<T>,
    ) -> io::Result<T> {
        self.parsed()?
            .section_by_name(name)
            .and_then(read)
            .ok_or_else(|| io::Error::other(format!("the program has no `{name}`")))
    }

    pub fn section(&self, name: &str) -> io::Result<Range<u64>> {
        self.found(name, |own| Some(own.address()..own.address() + own.size()))
    }

    #[cfg(windows)]
    pub fn base(&self) -> io::Result<u64> {
        Ok(self.parsed()?.relative_address_base())
    }

    #[cfg(not(any(windows, all(target_os = "linux", target_arch = "x86_64"))))]
    pub fn symbol(&self, name: &str) -> io::Result<u64> {
        use object::ObjectSymbol;
        let file = self.parsed()?;
        let found =
            file.symbols().find(|own| own.name().is_ok_and(|own| own.trim_start_matches('_') == name));
        found
            .map(|own| own.address())
            .ok_or_else(|| io::Error::other("the program has been stripped of its symbols"))
    }

    pub fn identity(&self) -> io::Result<Vec<u8>> {
        let file = self.parsed()?;
        let given =
            file.build_id().ok().flatten().map(Vec::from).or_else(|| file.mach_uuid().ok()?.map(Vec::from));
        given.map_or_else(
            || {
                self.found(".text", |own| {
                    Some(xxhash_rust::xxh3::xxh3_128(own.data().ok()?).to_le_bytes().into())
                })
            },
            Ok,
        )
    }
}
