// As `GpuMaterial` in materials.rs.
struct Material {
    base_color: vec4f,
    // Metalness, roughness, and the strengths of the normal and occlusion maps.
    factors: vec4f,
    emissive_cutoff: vec4f,
    // Then the bits of the depth of its relief, and whether it emits nits.
    layers: vec4u,
    uv_rows: array<vec4f, 10>,
}

// Set in a material's index: for a plant, a part that a pose bends, one in the first-person layer,
// and one that takes no decals.
const FOLIAGE_BIT = 0x80000000u;
const BENT_BIT = 0x40000000u;
const HELD_BIT = 0x20000000u;
const BARE_BIT = 0x10000000u;
const INDEX_BITS = 0x0fffffffu;
