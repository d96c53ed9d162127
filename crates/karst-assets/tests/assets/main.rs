//! Every test of the crate, in one binary so that it links once.

mod corpus;
mod damage;
mod fbx;
mod files;
mod generated;
mod gltf_geometry;
mod gltf_materials;
mod gltf_scenes;
mod obj;
mod support;
