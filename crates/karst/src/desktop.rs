//! On Windows a game has no console, so errors and printed lines need somewhere to go.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::os::windows::io::AsRawHandle;

const PARENT_PROCESS: u32 = u32::MAX;
const ERROR_ICON: u32 = 0x10;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn AttachConsole(process: u32) -> i32;
}

#[link(name = "user32")]
unsafe extern "system" {
    fn MessageBoxW(window: *mut c_void, text: *const u16, title: *const u16, kind: u32) -> i32;
}

fn is_heard() -> bool {
    !std::io::stderr().as_raw_handle().is_null()
}

/// That of the terminal which started it, if one did.
pub fn attach_console() {
    if !is_heard() {
        AttachConsole(PARENT_PROCESS);
    }
}

/// In a box, if there is no standard error.
pub fn tell(text: &str) {
    let [text, title] =
        [text, "The game has stopped"].map(|own| own.encode_utf16().chain([0]).collect::<Vec<_>>());
    if !is_heard() {
        // SAFETY: both texts end in a zero, and outlive the call.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), ERROR_ICON) };
    }
}
