//! Walks the stack with the system's unwinder.

use std::io;
use std::ops::Range;

use super::program::Program;

pub(super) struct Walker {
    code: Range<usize>,
}

/// In the running program.
#[cfg(windows)]
fn code_start(program: &Program, text: &Range<u64>) -> io::Result<usize> {
    let mut base = None;
    backtrace::trace(|frame| {
        base = frame.module_base_address();
        false
    });
    let base = base.ok_or_else(|| io::Error::other("the program's place in memory is not known"))?;
    Ok(base.addr() + (text.start - program.base()?) as usize)
}

/// In the running program, by a symbol whose place is known both there and in the file.
#[cfg(not(windows))]
fn code_start(program: &Program, text: &Range<u64>) -> io::Result<usize> {
    #[allow(unsafe_code)]
    // SAFETY: no other symbol has this name.
    #[unsafe(no_mangle)]
    extern "C" fn karst_landmark() {}
    Ok((karst_landmark as *const ()).addr() - (program.symbol("karst_landmark")? - text.start) as usize)
}

impl Walker {
    pub fn new(program: &Program) -> io::Result<Self> {
        let text = program.section(".text")?;
        let start = code_start(program, &text)?;
        Ok(Self { code: start..start + (text.end - text.start) as usize })
    }

    pub fn place_of(&self, address: usize) -> Option<u32> {
        self.code.contains(&address).then(|| (address - self.code.start) as u32)
    }

    /// It leaves out calls that are not the program's own. Returns how many it found.
    pub fn walk(&self, frames: &mut [u32]) -> usize {
        let mut count = 0;
        backtrace::trace(|frame| {
            if let Some(place) = self.place_of(frame.ip().addr()) {
                frames[count] = place;
                count += 1;
            }
            count < frames.len()
        });
        count
    }
}
