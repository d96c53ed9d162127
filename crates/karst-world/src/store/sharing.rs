//! A layer goes on reading its file after a save has replaced or removed it. Windows allows that only if the file was
//! opened for it, which SQLite does not ask for.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::Once;

type Handle = *mut c_void;
type Open = unsafe extern "system" fn(*const u16, u32, u32, *mut c_void, u32, u32, Handle) -> Handle;

const FILE_SHARE_DELETE: u32 = 4;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn CreateFileW(
        name: *const u16,
        access: u32,
        sharing: u32,
        security: *mut c_void,
        creation: u32,
        flags: u32,
        template: Handle,
    ) -> Handle;
}

unsafe extern "system" fn open(
    name: *const u16,
    access: u32,
    sharing: u32,
    security: *mut c_void,
    creation: u32,
    flags: u32,
    template: Handle,
) -> Handle {
    // SAFETY: these are what SQLite meant for this very function.
    unsafe { CreateFileW(name, access, sharing | FILE_SHARE_DELETE, security, creation, flags, template) }
}

/// It comes before any file is opened.
pub(super) fn allow_renaming() {
    static ONCE: Once = Once::new();
    // SAFETY: the default file system is never freed, no connection uses it yet, and SQLite calls `open` by its true type.
    ONCE.call_once(|| unsafe {
        let system = rusqlite::ffi::sqlite3_vfs_find(std::ptr::null());
        if let Some(set) = system.as_ref().and_then(|own| own.xSetSystemCall) {
            let call = std::mem::transmute::<Open, unsafe extern "C" fn()>(open);
            set(system, c"CreateFileW".as_ptr(), Some(call));
        }
    });
}
