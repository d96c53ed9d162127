//! Packets that are not QUIC's: those of a search, and those of a relay. They begin with a 0, which none of QUIC's does.

use serde::{Deserialize, Serialize};

const HEADING: &[u8; 3] = b"\0K1";
/// A question is padded to this, and no answer is longer, so that a forged address gains nothing.
const QUESTION_BYTES: usize = 256;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Advert {
    /// That of its `Terms`.
    pub digest: u64,
    /// Tells one server that answers twice from two.
    pub number: u64,
    pub title: String,
    pub players: u32,
    pub has_password: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Aside {
    Search {
        digest: u64,
    },
    Found(Advert),
    /// The cookie shows that the sender gets packets at its address.
    Register {
        code: String,
        cookie: u64,
    },
    Join {
        code: String,
        cookie: u64,
    },
    Cookie(u64),
    Accepted,
    Refused(String),
    /// Between a relay and a host. One of QUIC's packets follows.
    Carry {
        guest: u16,
    },
}

impl Aside {
    pub fn write(&self, cargo: &[u8]) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, HEADING.to_vec()).expect("it is plain data");
        bytes.extend_from_slice(cargo);
        if matches!(self, Self::Search { .. } | Self::Register { .. } | Self::Join { .. }) {
            bytes.resize(QUESTION_BYTES, 0);
        }
        bytes
    }

    /// With what follows it.
    pub fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        postcard::take_from_bytes(bytes.strip_prefix(HEADING)?).ok()
    }

    /// `None` if it would be longer than the question.
    pub fn answering(&self, question: &[u8]) -> Option<Vec<u8>> {
        Some(self.write(&[])).filter(|own| own.len() <= question.len())
    }
}

/// Another machine's words, made harmless to a terminal.
pub fn plain(text: &str) -> String {
    text.chars().filter(|own| !own.is_control()).take(300).collect()
}
