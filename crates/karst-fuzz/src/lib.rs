//! Each of Karst's readers as a function of bytes, for `./dev fuzz`. None may panic, hang or take much memory.
//!
//! A fuzzer cannot guess a checksum or a compressed stream, so here it is given what lies inside them.

mod art;
#[path = "../../karst-editor/src/document"]
pub mod editor {
    //! The editor's reader of scenes, without the GPU that its crate needs.
    pub mod scene;
    pub mod text;
}
mod games;
mod models;
mod network;
mod seeds;
#[path = "../../karst-assets/tests/shared/slab.rs"]
mod slab;
mod stores;
mod texts;

pub struct Reader {
    pub name: &'static str,
    /// Valid inputs.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Returns whether it took the input as valid.
    pub read: fn(&[u8]) -> bool,
}

pub fn readers() -> impl Iterator<Item = &'static Reader> {
    [models::READERS, art::READERS, texts::READERS, stores::READERS, games::READERS, network::READERS]
        .into_iter()
        .flatten()
}

#[test]
fn every_reader_takes_most_of_its_seeds_and_survives_them_cut_short() {
    let takes_too_few = |reader: &&Reader| {
        let seeds = (reader.seeds)();
        seeds.iter().take(3).for_each(|own| _ = (reader.read)(&own[..own.len() / 2]));
        2 * seeds.iter().filter(|own| (reader.read)(own)).count() <= seeds.len()
    };
    assert_eq!(readers().filter(takes_too_few).map(|own| own.name).collect::<Vec<_>>(), [""; 0]);
}
