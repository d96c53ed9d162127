//! All that is sent, as bytes. Every reader here takes any bytes at all, and gives `None` for those that are wrong.

mod cursor;
pub mod fragments;
pub mod inputs;
pub mod messages;
pub mod motion;
pub mod picture;
pub mod snapshot;
