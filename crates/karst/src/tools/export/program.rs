//! The program that an exported game gets a copy of.

use std::io::{self, Write};
use std::path::Path;

use karst_core::{Error, Result};
use object::elf::{FileHeader64, SHF_ALLOC, SectionHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use object::{FileKind, LittleEndian, pod};

pub struct Program(Vec<u8>);

impl Program {
    /// The one that is named; or else this one, if it has script calls of its own; or else `karst-player`.
    pub fn read(named: Option<&Path>) -> Result<Self> {
        let own = std::env::current_exe().ok().filter(|_| karst_script::library::has_any());
        let path =
            named.map(Path::to_owned).or(own).unwrap_or_else(|| crate::tools::companion("karst-player"));
        let faulty = |cause: String| {
            Error::new(cause)
                .in_file(path.display())
                .remedy("name a `karst-player` of this version of Karst with `--player`")
        };
        let bytes = std::fs::read(&path).map_err(|error| faulty(format!("cannot be read: {error}")))?;
        let bytes = match FileKind::parse(&bytes[..]) {
            Ok(FileKind::Elf64) => stripped(&bytes).unwrap_or(bytes),
            Ok(FileKind::Pe64 | FileKind::MachO64 | FileKind::MachOFat32 | FileKind::MachOFat64) => bytes,
            _ => return Err(faulty("it is not a 64-bit program".to_owned())),
        };
        if memchr::memmem::find(&bytes, crate::launch::PLAYER_MARK.as_bytes()).is_none() {
            return Err(faulty(format!(
                "it does not play the games of Karst {}",
                karst_game::ENGINE_VERSION
            )));
        }
        Ok(Self(bytes))
    }

    pub fn ending(&self) -> &'static str {
        if self.0.starts_with(b"MZ") { ".exe" } else { "" }
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let mut options = std::fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        options.write(true).create_new(true).open(path)?.write_all(&self.0)
    }
}

/// Without its symbols and line tables, which are most of it. Its code stays where it was, so the original still
/// explains a memory log.
fn stripped(bytes: &[u8]) -> Option<Vec<u8>> {
    let order = LittleEndian;
    let mut header = *FileHeader64::<LittleEndian>::parse(bytes).ok()?;
    let ends = header
        .program_headers(order, bytes)
        .ok()?
        .iter()
        .map(|own| own.p_offset(order).saturating_add(own.p_filesz(order)));
    let mut out = bytes.get(..usize::try_from(ends.max()?).ok()?)?.to_vec();
    let mut sections = header.section_headers(order, bytes).ok()?.to_vec();
    let names = usize::from(header.e_shstrndx(order).0);
    for (index, own) in sections.iter_mut().enumerate() {
        if index == names {
            let at = out.len() as u64;
            out.extend(own.data(order, bytes).ok()?);
            own.sh_offset.set(order, at);
        } else if !own.sh_flags(order).contains(SHF_ALLOC) {
            *own = *pod::from_bytes(&[0; size_of::<SectionHeader64<LittleEndian>>()]).ok()?.0;
        }
    }
    out.resize(out.len().next_multiple_of(8), 0);
    header.e_shoff.set(order, out.len() as u64);
    out.extend(pod::bytes_of_slice(&sections));
    out.get_mut(..size_of_val(&header))?.copy_from_slice(pod::bytes_of(&header));
    Some(out)
}
