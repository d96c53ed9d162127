//! How much the readers accept. `docs/limits.md` lists the same numbers.

use std::cell::Cell;

use karst_core::{Error, Result};

const MILLION: u64 = 1_000_000;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

const SPLIT: &str = "split the model into several files";
const SIMPLIFY: &str = "simplify the model, or split it into several files";
const SPLIT_MAP: &str = "split the map into several";
const SCALE_DOWN: &str = "scale the textures down";

pub const MODEL_FILE_BYTES: u64 = 2 * GIB;
pub const IMAGE_FILE_BYTES: u64 = 512 * MIB;
pub const FONT_FILE_BYTES: u64 = 128 * MIB;
pub const SOUND_FILE_BYTES: u64 = 512 * MIB;
pub const MAP_FILE_BYTES: u64 = 256 * MIB;
/// Packed or not.
pub const BAKE_BYTES: u64 = 2 * GIB;
pub const LIGHT_PROBES: u32 = 1 << 20;
pub const MTL_FILE_BYTES: u64 = 64 * MIB;
pub const SHADER_SCRIPT_BYTES: u64 = 64 * MIB;
pub const SHEET_FILE_BYTES: u64 = 256 * MIB;

/// The largest image at 16 bits a channel.
pub const IMAGE_DECODER_BYTES: u64 = 2 * GIB;

/// Far beyond the world's edge, yet small enough that squares stay finite in `f32`.
pub const COORDINATE: f32 = 1.0e12;

/// Files and folders that a search by file name looks at.
pub const SEARCHED_ENTRIES: usize = 20_000;

/// Later warnings about the same model are dropped.
pub const WARNINGS: usize = 100;

pub const GAME_ENTRIES: Limit =
    Limit::new(500_000, "files and folders in a game", "move those that it does not use out of its folder");
pub const PATH_BYTES: Limit = Limit::new(4096, "bytes in a path", "use a shorter path");
pub const NAME_BYTES: Limit = Limit::new(4096, "bytes in a material name", "use a shorter name");
pub const IMAGE_SIDE: Limit = Limit::new(16_384, "pixels along a side", SCALE_DOWN);
pub const IMAGES: Limit = Limit::new(8192, "images", SPLIT);
pub const PIXELS: Limit = Limit::new(1 << 30, "pixels in all images together", SCALE_DOWN);
pub const MATERIALS: Limit = Limit::new(65_536, "materials", SPLIT);
pub const VERTICES: Limit = Limit::new(32 * MILLION, "vertices", SIMPLIFY);
pub const TRIANGLES: Limit = Limit::new(32 * MILLION, "triangles", SIMPLIFY);
pub const DRAWN_TRIANGLES: Limit = Limit::new(1000 * MILLION, "triangles, counting instances", SIMPLIFY);
pub const PARTS: Limit = Limit::new(2 * MILLION, "placed meshes", SPLIT);

pub const JOINTS: Limit = Limit::new(65_536, "joints in a skin", SIMPLIFY);
pub const MORPH_WEIGHTS: Limit = Limit::new(MILLION, "morph targets on all nodes", SIMPLIFY);
pub const MORPH_OFFSETS: Limit = Limit::new(4 * MILLION, "vertices times morph targets in a mesh", SIMPLIFY);
pub const ALL_MORPH_OFFSETS: Limit =
    Limit::new(32 * MILLION, "vertices times morph targets in all meshes", SIMPLIFY);
pub const KEYS: Limit = Limit::new(4 * MILLION, "keys in an animation channel", SIMPLIFY);

pub const JSON_OBJECTS: Limit = Limit::new(4 * MILLION, "JSON objects", SPLIT);
pub const JSON_VALUES: Limit = Limit::new(64 * MILLION, "JSON values", SPLIT);
pub const NODES: Limit = Limit::new(2 * MILLION, "nodes in the scene", SPLIT);
pub const NODE_BYTES: Limit = Limit::new(2 * GIB, "bytes of names and extras on all nodes", SPLIT);
pub const BUFFER_BYTES: Limit = Limit::new(4 * GIB, "bytes of unpacked buffers", SPLIT);
pub const UNSTORED_ELEMENTS: Limit = Limit::new(4 * MILLION, "elements without a buffer view", SIMPLIFY);
pub const NUMBERS_READ: Limit = Limit::new(1000 * MILLION, "numbers to read", SIMPLIFY);

/// What ufbx may allocate for a scene, and again while it reads one.
pub const FBX_BYTES: u64 = 2 * GIB;
pub const FBX_DEPTH: u32 = 1024;

pub const FACE_CORNERS: Limit = Limit::new(16_384, "corners in a face", "triangulate faces on export");
pub const ROOMS: Limit = Limit::new(100_000, "rooms", SPLIT);
pub const HULL_TRIANGLES: Limit = Limit::new(20_000, "triangles in a hull", "make it rougher");
pub const HULL_COMPARISONS: Limit =
    Limit::new(5 * MILLION, "triangles in pairs of hulls that overlap", "use fewer or rougher hulls");
/// Later ones beside a map are not read.
pub const ARCHIVES: usize = 512;
pub const ARCHIVE_ENTRIES: Limit = Limit::new(MILLION, "files in an archive", "split the archive");
pub const UNPACKED_BYTES: Limit = Limit::new(4 * GIB, "bytes unpacked for one map", SCALE_DOWN);
pub const LIGHTMAPS: Limit = Limit::new(1_024, "lightmaps", "compile the map with coarser ones");
pub const MAP_FACES: Limit = Limit::new(32 * MILLION, "faces in all entities together", SPLIT_MAP);
pub const BRUSH_SIDES: Limit = Limit::new(1_024, "sides on a brush", "split the brush");
pub const MTL_FILES: Limit = Limit::new(256, "MTL files", "merge them");

pub const TILED_FILE_BYTES: u64 = 256 * MIB;
pub const TILED_ELEMENTS: Limit = Limit::new(4 * MILLION, "elements", SPLIT_MAP);
pub const TILED_DEPTH: Limit = Limit::new(100, "levels of nesting", "use fewer groups");
pub const TILED_LAYERS: Limit = Limit::new(1_024, "layers", "merge some");
pub const TILED_CELLS: Limit = Limit::new(128 * MILLION, "cells in all layers together", SPLIT_MAP);
pub const TILESETS: Limit = Limit::new(1_024, "tilesets", "merge some");
pub const FRAMES: Limit =
    Limit::new(65_536, "frames or tiles in an image", "use larger cells, or split the image");
pub const CLIP_STEPS: Limit = Limit::new(4 * MILLION, "frames in all clips together", "use fewer repeats");
pub const OUTLINE_POINTS: Limit = Limit::new(4_096, "points in a shape", "simplify it");
pub const VOX_FILE_BYTES: u64 = 256 * MIB;
pub const VOXELS: Limit = Limit::new(64 * MILLION, "voxels, counting copies", SPLIT);
pub const VOX_CHUNKS: Limit = Limit::new(16_384, "cubes of 32 voxels a side", SPLIT);
pub const VOX_DEPTH: Limit = Limit::new(200, "levels of groups", "use fewer");
pub const TRANSLATIONS_BYTES: u64 = 32 * MIB;
/// More are cut from their images again.
pub const SHEETS_KEPT: usize = 16_384;

#[derive(Clone, Copy)]
pub struct Limit {
    max: u64,
    what: &'static str,
    remedy: &'static str,
}

impl Limit {
    const fn new(max: u64, what: &'static str, remedy: &'static str) -> Self {
        Self { max, what, remedy }
    }

    pub fn check(self, count: usize) -> Result<()> {
        if count as u64 <= self.max {
            return Ok(());
        }
        Err(Error::new(format!("over the limit of {} {}", self.max, self.what)).remedy(self.remedy))
    }
}

/// A limit on a running total.
pub struct Budget {
    limit: Limit,
    spent: Cell<usize>,
}

impl Budget {
    pub fn new(limit: Limit) -> Self {
        Self { limit, spent: Cell::new(0) }
    }

    pub fn spend(&self, count: usize) -> Result<()> {
        let total = self.spent.get().saturating_add(count);
        self.limit.check(total)?;
        self.spent.set(total);
        Ok(())
    }
}
