//! Compresses textures and reorders triangles for the GPU. Each result is kept in a cache, by its key.

use std::collections::BTreeMap;
use std::path::PathBuf;

use block_compression::{BC7Settings, CompressionVariant};
use karst_core::material::Alpha;
use karst_core::model::Model;
use karst_core::{Error, Result};
use karst_game::output::write_file;
use karst_render::preparing::{compressible, triangles_key};
use xxhash_rust::xxh3::xxh3_64;

/// It changes with the encoders or their settings.
const CACHE: &str = "karst/export-1";
/// A smaller mesh gains nothing that could be measured.
const LEAST_TRIANGLES: usize = 256;
const BLOCK_SIDE: usize = 4;
const BLOCK_BYTES: usize = 16;

/// A file of the cache: a checksum, and then the bytes.
pub struct Piece(PathBuf);

impl Piece {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let all = std::fs::read(&self.0).unwrap_or_default();
        let whole = all.split_first_chunk().filter(|(sum, rest)| u64::from_le_bytes(**sum) == xxh3_64(rest));
        whole.map(|own| own.1.to_vec()).ok_or_else(|| {
            Error::new("it has changed meanwhile").in_file(self.0.display()).remedy("export again")
        })
    }
}

pub struct Preparer {
    folder: PathBuf,
    has_plain_textures: bool,
    pub pieces: BTreeMap<u128, Piece>,
}

impl Preparer {
    pub fn new(has_plain_textures: bool) -> Result<Self> {
        let folder = dirs::cache_dir()
            .ok_or_else(|| Error::new("there is no folder for a cache").remedy("set `HOME`"))?;
        Ok(Self { folder: folder.join(CACHE), has_plain_textures, pieces: BTreeMap::new() })
    }

    fn keep(&mut self, key: u128, make: impl FnOnce() -> Option<Vec<u8>>) -> Result<()> {
        let piece = Piece(self.folder.join(format!("{key:032x}")));
        if piece.bytes().is_err() {
            let Some(bytes) = make() else { return Ok(()) };
            write_file(&piece.0, &[&xxh3_64(&bytes).to_le_bytes()[..], &bytes].concat())?;
        }
        self.pieces.insert(key, piece);
        Ok(())
    }

    pub fn add(&mut self, model: &Model, skips_meshes: bool) -> Result<()> {
        for texture in compressible(model).filter(|_| !self.has_plain_textures).collect::<Vec<_>>() {
            self.keep(texture.key(), || {
                let mut blocks = Vec::new();
                texture.for_each_level(|width, texels| blocks.extend(compressed(width as usize, texels)));
                Some(blocks)
            })?;
        }
        // The order of blended triangles shows.
        let blended: Vec<usize> = model
            .parts
            .iter()
            .filter(|own| model.materials[own.material].alpha == Alpha::Blend)
            .map(|own| own.mesh)
            .collect();
        for (index, mesh) in model.meshes.iter().enumerate().filter(|_| !skips_meshes) {
            if mesh.indices.len() >= 3 * LEAST_TRIANGLES && !blended.contains(&index) {
                let (indices, count) = (&mesh.indices, mesh.vertices.len());
                self.keep(triangles_key(indices), || {
                    meshopt::encode_index_buffer(&meshopt::optimize_vertex_cache(indices, count), count).ok()
                })?;
            }
        }
        Ok(())
    }
}

/// As BC7. Where a block reaches past the edge, the last texels are repeated.
fn compressed(width: usize, texels: &[[u8; 4]]) -> Vec<u8> {
    let height = texels.len() / width;
    let [across, down] = [width, height].map(|side| side.next_multiple_of(BLOCK_SIDE));
    let padded: Vec<[u8; 4]> = (0..across * down)
        .map(|at| texels[(at / across).min(height - 1) * width + (at % across).min(width - 1)])
        .collect();
    let is_opaque = texels.iter().all(|own| own[3] == u8::MAX);
    let variant = CompressionVariant::BC7(if is_opaque {
        BC7Settings::opaque_very_fast()
    } else {
        BC7Settings::alpha_very_fast()
    });
    let rows = (down / BLOCK_SIDE).div_ceil(std::thread::available_parallelism().map_or(1, usize::from));
    let mut blocks = vec![0; across * down * BLOCK_BYTES / (BLOCK_SIDE * BLOCK_SIDE)];
    std::thread::scope(|scope| {
        for (band, out) in padded
            .chunks(rows * BLOCK_SIDE * across)
            .zip(blocks.chunks_mut(rows * across / BLOCK_SIDE * BLOCK_BYTES))
        {
            let [width, height] = [across, band.len() / across].map(|own| own as u32);
            scope.spawn(move || {
                block_compression::encode::compress_rgba8(
                    variant,
                    band.as_flattened(),
                    out,
                    width,
                    height,
                    4 * width,
                )
            });
        }
    });
    blocks
}
