// As `GpuMaterial` in materials.rs.
struct Material {
    base_color: vec4f,
    // Metalness, roughness, and the strengths of the normal and occlusion maps.
    factors: vec4f,
    emissive_cutoff: vec4f,
    layers: vec4u,
    uv_rows: array<vec4f, 10>,
}

// Set in a material's index for a plant, and for a part that a pose bends.
const FOLIAGE_BIT = 0x80000000u;
const BENT_BIT = 0x40000000u;
