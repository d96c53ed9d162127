//! Files in, plain data out.
//!
//! Every file is untrusted. No reader panics, reads outside its [`Files`] or goes past the limits
//! in `docs/limits.md`.

mod aseprite;
mod bent;
mod builder;
mod fbx;
mod files;
mod finish;
mod gallery;
mod geometry;
mod gltf;
mod ground;
mod guide;
mod heightmaps;
mod images;
pub mod level;
mod limits;
mod load;
mod lods;
mod obj;
mod pixels;
mod quake;
pub mod scenes;
mod scripts;
mod shapes;
mod sounds;
mod text;
pub mod tiled;
mod translations;
mod vox;

pub use bent::{bent_name, unbent_path};
pub use builder::LoadedModel;
pub use files::{Archiver, Files, PACK_FILE, Stamps, is_export_archive, is_fit_name, prepared_path};
pub use finish::{Finish, refinished};
pub use gallery::{ClipSource, Cut, Gallery, SheetSource, TILE_CLIP, check_frame};
pub use geometry::polygon::triangles_of;
pub use ground::ground_layers;
pub use guide::{blank_guide, read_guide};
pub use heightmaps::Heightmap;
pub use images::{decode_image, load_image, placeholder, squared};
pub use limits::FONT_FILE_BYTES as MAX_FONT_BYTES;
pub use load::{file_of, is_model, load_model};
pub use lods::add_lods;
pub use scripts::{MAIN_SCRIPT, MAX_SCRIPT_BYTES, is_author_s_own, looks_like_a_file, module_path};
pub use shapes::{Shape, shape_model};
pub use sounds::read_sound;
pub use text::{decode_text, read_text_file};
pub use translations::{TRANSLATIONS_FILE, Translations};
pub use vox::Voxels;
