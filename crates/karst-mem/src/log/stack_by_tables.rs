//! Walks the stack by the program's own unwinding tables, with each call's rule kept. The system's unwinder looks each up afresh.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::io;
use std::ops::Range;

use framehop::x86_64::{CacheX86_64, UnwindRegsX86_64, UnwinderX86_64};
use framehop::{ExplicitModuleSectionInfo, FrameAddress, Module, Unwinder};

use super::program::Program;

/// One holds 509 rules, and a frame passes through several thousand calls.
const CACHES: usize = 16;

pub(super) struct Walker {
    code: Range<u64>,
    unwinder: UnwinderX86_64<&'static [u8]>,
}

thread_local! {
    /// The end of the thread's stack, and its rules.
    static THREAD: (u64, RefCell<Vec<CacheX86_64>>) = (stack_end(), RefCell::new((0..CACHES).map(|_| CacheX86_64::new()).collect()));
}

/// 0 if it cannot be told, so that nothing is read.
fn stack_end() -> u64 {
    let (mut attributes, mut start, mut size) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read only once they have been filled in, and are then destroyed.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    (start.addr() + size) as u64
}

/// What is added to an address in the program's file.
fn load_bias() -> u64 {
    unsafe extern "C" fn first(
        info: *mut libc::dl_phdr_info,
        _: usize,
        bias: *mut libc::c_void,
    ) -> libc::c_int {
        // SAFETY: the loader passes a sound `info`, and `bias` is the one below.
        unsafe { bias.cast::<u64>().write((*info).dlpi_addr) };
        1
    }
    let mut bias = 0u64;
    // SAFETY: the first object is the program, and `bias` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(first), (&raw mut bias).cast()) };
    bias
}

impl Walker {
    pub fn new(program: &Program) -> io::Result<Self> {
        let (bias, text) = (load_bias(), program.section(".text")?);
        let (tables, index) = (program.section(".eh_frame")?, program.section(".eh_frame_hdr")?);
        // SAFETY: these sections of the running program are loaded, read-only, for as long as it runs.
        let loaded = |own: &Range<u64>| unsafe {
            std::slice::from_raw_parts(
                std::ptr::with_exposed_provenance((bias + own.start) as usize),
                (own.end - own.start) as usize,
            )
        };
        let (code, mut unwinder) = (bias + text.start..bias + text.end, UnwinderX86_64::new());
        let sections = ExplicitModuleSectionInfo {
            text_svma: Some(text),
            eh_frame: Some(loaded(&tables)),
            eh_frame_svma: Some(tables),
            eh_frame_hdr: Some(loaded(&index)),
            eh_frame_hdr_svma: Some(index),
            ..Default::default()
        };
        unwinder.add_module(Module::new(String::new(), code.clone(), bias, sections));
        Ok(Self { code, unwinder })
    }

    #[inline(always)]
    pub fn place_of(&self, address: usize) -> Option<u32> {
        self.code.contains(&(address as u64)).then(|| (address as u64 - self.code.start) as u32)
    }

    /// It stops at the first call that is not the program's own, such as a script's native code. Returns how many it found.
    #[inline(always)]
    pub fn walk(&self, frames: &mut [u32]) -> usize {
        let walk = |(end, caches): &(u64, RefCell<Vec<CacheX86_64>>)| {
            let (here, top, base): (u64, u64, u64);
            // SAFETY: it only copies registers, to ones that are not among them.
            unsafe {
                std::arch::asm!("lea rax, [rip]", "mov rcx, rsp", "mov rdx, rbp", out("rax") here, out("rcx") top, out("rdx") base, options(nomem, nostack, preserves_flags));
            }
            let mut read = |address: u64| {
                (top..end.saturating_sub(7)).contains(&address).then_some(()).ok_or(())?;
                let word: u64;
                // SAFETY: it is in the live part of this thread's stack. Assembly may read what Rust holds to be another's, or unset.
                unsafe {
                    std::arch::asm!("mov {}, [{}]", lateout(reg) word, in(reg) address, options(readonly, nostack, preserves_flags))
                };
                Ok(word)
            };
            let (mut registers, mut at) =
                (UnwindRegsX86_64::new(here, top, base), FrameAddress::InstructionPointer(here));
            let (mut caches, mut count) = (caches.borrow_mut(), 0);
            while count < frames.len() {
                let cache = &mut caches[(at.address() >> 4) as usize % CACHES];
                let caller = self.unwinder.unwind_frame(at, &mut registers, cache, &mut read).ok().flatten();
                let Some((place, next)) = caller
                    .and_then(|own| self.place_of(own as usize).zip(FrameAddress::from_return_address(own)))
                else {
                    break;
                };
                (frames[count], at) = (place, next);
                count += 1;
            }
            count
        };
        THREAD.try_with(walk).unwrap_or(0)
    }
}
