//! Every test of the crate, in one binary so that it links once.

#[path = "../shared/blockout.rs"]
mod blockout;
mod corpus;
mod damage;
mod fbx;
mod files;
mod flat;
mod generated;
mod gltf_geometry;
mod gltf_materials;
mod gltf_scenes;
mod levels;
mod obj;
mod quake;
#[path = "../shared/slab.rs"]
mod slab;
mod support;
mod vox;
