//! Text that costs no allocation to copy, nor to make again in each frame.

use std::cell::RefCell;
use std::hash::BuildHasher;

pub type Text = smol_str::SmolStr;

/// Up to this long, it is held in place.
const INLINE_BYTES: usize = 23;
const SETS: usize = 256;

thread_local! {
    /// By hash, the last two longer ones.
    static RECENT: RefCell<[[Text; 2]; SETS]> = const { RefCell::new([const { [const { Text::new_static("") }; 2] }; SETS]) };
}

/// A long one that was made lately is shared.
pub fn shared(text: &str) -> Text {
    if text.len() <= INLINE_BYTES {
        return Text::new_inline(text);
    }
    RECENT.with_borrow_mut(|all| {
        let set = &mut all[rustc_hash::FxBuildHasher.hash_one(text) as usize % SETS];
        if set[0] != text {
            set.swap(0, 1);
        }
        if set[0] != text {
            set[0] = text.into();
        }
        set[0].clone()
    })
}
