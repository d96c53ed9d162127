//! Karst's own binary files.

use karst_assets::Files;
use karst_assets::level::Bake;
use karst_mem::log::{Header, Record, Site};
use karst_world::store::{Layer, Tile, TileKey, WorldFile};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Reader;
use crate::seeds::{STORED, ending, file, on_disk, repository};

pub const READERS: &[Reader] = &[
    Reader { name: "database", seeds: || ending(&["/world.karst", "/save.karst"]), read: database },
    Reader { name: "chunk", seeds: chunk_seeds, read: chunk },
    Reader { name: "bake", seeds: bake_seeds, read: bake },
    Reader { name: "pack", seeds: || ending(&["/game.pack"]), read: pack },
    Reader { name: "memory-log", seeds: log_seeds, read: log },
];

fn packed(bytes: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(bytes, 1).expect("memory takes any write")
}

fn unpacked(bytes: &[u8]) -> Vec<u8> {
    zstd::decode_all(bytes).expect("it is a stored file")
}

fn database(bytes: &[u8]) -> bool {
    let path = on_disk("a.karst", bytes);
    _ = karst_world::store::check(&path);
    let layer = WorldFile::open(&path).and_then(Layer::open);
    layer.map(|layer| layer.keys().for_each(|key| _ = layer.get(key))).is_ok()
}

/// A level, and then the tile.
fn chunk_seeds() -> Vec<Vec<u8>> {
    let file = WorldFile::open(&repository(STORED).join("save.karst"));
    let layer = file.and_then(Layer::open).expect("it is a stored file");
    let seed = |key: TileKey| Some([vec![key.level], unpacked(&layer.get(key)?.pack(key)[8..])].concat());
    layer.keys().filter_map(seed).collect()
}

fn chunk(bytes: &[u8]) -> bool {
    let Some((level, raw)) = bytes.split_first() else { return false };
    let key = TileKey { level: level % 10, ..TileKey::chunk(1, 0, 0) };
    let sealed = [&xxh3_64_with_seed(raw, key.seed()).to_le_bytes()[..], &packed(raw)].concat();
    let Some(tile) = Tile::unpack(key, &sealed) else { return false };
    assert!(Tile::unpack(key, &tile.pack(key)).is_some(), "what was read cannot be saved");
    Layer::default().put(TileKey { level: 0, ..key }, Some(tile).filter(|_| key.level == 0));
    true
}

fn bake_seeds() -> Vec<Vec<u8>> {
    vec![unpacked(&file(&format!("{STORED}/game/assets/porch.gltf.bake"))[20..])]
}

fn bake(bytes: &[u8]) -> bool {
    let packed = packed(bytes);
    Bake::decode(&[b"KARSTLIT\x01\0\0\0", &xxh3_64(&packed).to_le_bytes()[..], &packed].concat()).is_ok()
}

fn pack(bytes: &[u8]) -> bool {
    let Ok((files, _)) = Files::packed(&on_disk("game.pack", bytes)) else { return false };
    files.below("").iter().filter(|path| files.read(path, 1 << 20).is_ok()).count() > 0
}

fn log_seeds() -> Vec<Vec<u8>> {
    let made = |block| Record::Made { block, size: 64, site: 0, is_resized: false };
    let records = [
        Record::Folded(Box::default()),
        Record::Site(Box::new(Site { frames: vec![1, 2], name: "a".to_owned(), ..Site::default() })),
        Record::Thread(1),
        made(8),
        Record::Tick,
        made(8),
        Record::Frame,
        Record::Freed(0),
        Record::Size(Box::new([1, 2, 3])),
        Record::Pools(Box::default()),
        Record::Note(Box::default()),
        Record::Exit,
        Record::Closed,
    ];
    vec![records.iter().flat_map(|own| postcard::to_allocvec(own).expect("it is plain data")).collect()]
}

fn log(bytes: &[u8]) -> bool {
    let batch = |plain: &[u8]| {
        let packed = packed(plain);
        [&(packed.len() as u64).to_le_bytes()[..], &xxh3_64(&packed).to_le_bytes(), &packed].concat()
    };
    let header = Header { program: Vec::new(), engine: String::new(), game: String::new() };
    let header = postcard::to_allocvec(&header).expect("it is plain data");
    let path = on_disk("a.kmem", &[b"KarstMem\x01\0\0\0", &batch(&header)[..], &batch(bytes)].concat());
    let (ledger, ending) = karst_mem::log::Reader::open(&path).expect("its heading is sound").read(|_, _| {});
    _ = (ledger.snapshot(), ledger.at_peak());
    ending == karst_mem::log::Ending::Whole
}
