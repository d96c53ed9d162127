//! Reads the start of a database without SQLite.
//!
//! On Unix, closing any descriptor of a file drops every lock that the process has on it, SQLite's too. So all who read
//! one file share a descriptor, and each keeps its `Header` for as long as its connection.

use std::fs::File;
use std::io;
use std::path::Path;

const LENGTH: usize = 100;

pub struct Header {
    /// Of a file that is too short, the rest is 0.
    pub bytes: [u8; LENGTH],
    #[cfg(unix)]
    inode: Inode,
}

/// With its device.
#[cfg(unix)]
type Inode = (u64, u64);

/// Each with the number of its headers.
#[cfg(unix)]
static OPEN: std::sync::Mutex<std::collections::BTreeMap<Inode, (File, usize)>> =
    std::sync::Mutex::new(std::collections::BTreeMap::new());

impl Header {
    #[cfg(unix)]
    pub fn read(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::{FileExt, MetadataExt};

        let inode_of = |metadata: std::fs::Metadata| (metadata.dev(), metadata.ino());
        let mut open = super::locked(&OPEN);
        let mut inode = inode_of(path.metadata()?);
        let (file, users) = match open.get_mut(&inode) {
            Some(known) => known,
            None => {
                let file = File::open(path)?;
                // A save may have replaced it just now.
                inode = inode_of(file.metadata()?);
                open.entry(inode).or_insert((file, 0))
            }
        };
        *users += 1;
        let mut bytes = [0; LENGTH];
        _ = file.read_exact_at(&mut bytes, 0);
        Ok(Self { bytes, inode })
    }

    #[cfg(not(unix))]
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut bytes = [0; LENGTH];
        _ = io::Read::read_exact(&mut File::open(path)?, &mut bytes);
        Ok(Self { bytes })
    }
}

#[cfg(unix)]
impl Drop for Header {
    fn drop(&mut self) {
        super::locked(&OPEN).retain(|inode, (_, users)| {
            *users -= usize::from(*inode == self.inode);
            *users > 0
        });
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_closed_only_with_its_last_header() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let [first, second] = [(); 2].map(|()| Header::read(file.path()).unwrap());
        let inode = first.inode;
        let users = || crate::store::locked(&OPEN).get(&inode).map(|own| own.1);
        assert_eq!(users(), Some(2));
        drop(first);
        assert_eq!(users(), Some(1));
        drop(second);
        assert_eq!(users(), None);
    }
}
