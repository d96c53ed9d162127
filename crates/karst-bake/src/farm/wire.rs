//! What goes over the network. It is all data: a worker runs nothing that it is sent.

use std::io::Read;

use async_nats::HeaderMap;
use karst_core::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::VERSION;
use crate::scene::Scene;
use crate::schedule::UnitId;
use crate::trace::{Traced, Unit};

/// Each is followed by `version_tag` and a job's name.
pub const UNITS: &str = "karst.units";
pub const RESULTS: &str = "karst.results";
/// Coordinators say their versions here, and workers of other versions answer.
pub const GREETINGS: &str = "karst.greetings";
pub const SCENES: &str = "karst-scenes";
pub const MOST_SCENE_BYTES: u64 = 4 << 30;
const VERSION_HEADER: &str = "Karst-Version";
const WORKER_HEADER: &str = "Karst-Worker";
const MOST_NAME_CHARS: usize = 40;

/// Short units travel together.
pub type Order = Vec<(UnitId, Unit)>;

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// Each with its rays.
    pub results: Vec<(UnitId, Traced, u32)>,
    /// Its time on a thread, over the worker's number of threads.
    pub seconds: f32,
}

/// Each version has its own share of the queues, so that none holds up another.
pub fn version_tag() -> String {
    format!("{:08x}", xxh3_64(VERSION.as_bytes()) as u32)
}

pub fn subject(queue: &str, job: &str) -> String {
    format!("{queue}.{}.{job}", version_tag())
}

pub fn is_from_a_worker(message: &async_nats::Message) -> bool {
    header(message, WORKER_HEADER).is_some()
}

/// Text from another machine, made fit to print.
fn printable(text: &str) -> String {
    text.chars().take(MOST_NAME_CHARS).map(|own| if own.is_control() { '\u{fffd}' } else { own }).collect()
}

pub fn headers(worker: Option<&str>) -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.insert(VERSION_HEADER, VERSION);
    worker.into_iter().for_each(|name| headers.insert(WORKER_HEADER, printable(name)));
    headers
}

fn header(message: &async_nats::Message, name: &str) -> Option<String> {
    Some(printable(message.headers.as_ref()?.get(name)?.as_str()))
}

pub fn worker_of(message: &async_nats::Message) -> String {
    header(message, WORKER_HEADER).unwrap_or("an unnamed worker".to_owned())
}

/// The sender's, if it states one that is not ours.
pub fn other_version(message: &async_nats::Message) -> Option<String> {
    header(message, VERSION_HEADER).filter(|version| version != VERSION)
}

pub fn sealed(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_allocvec(value).expect("it is plain data");
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

pub fn unsealed<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let whole = bytes.split_last_chunk().filter(|(bytes, sum)| xxh3_64(bytes) == u64::from_le_bytes(**sum));
    let (bytes, _) = whole.ok_or_else(|| Error::new("it is malformed: its checksum is wrong"))?;
    postcard::from_bytes(bytes).map_err(|error| Error::new(format!("it is malformed: {error}")))
}

pub fn packed_scene(scene: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).expect("the level is valid");
    let packed = encoder.include_checksum(true).and_then(|()| std::io::Write::write_all(&mut encoder, scene));
    packed.and_then(|()| encoder.finish()).expect("memory takes any write")
}

pub fn unpacked_scene(packed: &[u8]) -> Result<Scene> {
    let mut bytes = Vec::new();
    let read =
        zstd::Decoder::new(packed).and_then(|decoder| decoder.take(MOST_SCENE_BYTES).read_to_end(&mut bytes));
    let scene: Option<Scene> = read.ok().and_then(|_| postcard::from_bytes(&bytes).ok());
    scene.ok_or_else(|| Error::new("the scene is damaged")).and_then(|scene| scene.check().map(|()| scene))
}
