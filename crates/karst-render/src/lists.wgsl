// What reaches each cell of the view, as lights.rs lists it.
//
// import view.wgsl

// Three texels for each light: its offset and 1/range², its candela and shadow, and its cone. Then
// five for each decal and probe.
@group(1) @binding(8) var list_table: texture_2d<f32>;
// As `Clusters::words`.
@group(1) @binding(9) var list_words: texture_2d<u32>;

// Both arrays are in rows of 2,048.
fn table_texel(index: u32) -> vec4f {
    return textureLoad(list_table, vec2(index & 2047u, index >> 11u), 0);
}

fn list_word(index: u32) -> u32 {
    return textureLoad(list_words, vec2(index & 2047u, index >> 11u), 0).x;
}

// Where a place's first list starts, where its second does, and where that ends. They are point and
// shaped lights, or decals and probes.
fn lists_at(grid: Grid, pixel: vec2f, offset: vec3f) -> vec3u {
    let slice = log2(max(dot(offset, view.forward), 1e-6)) * grid.slicing.x + grid.slicing.y;
    let cell = min(vec3u(vec3(pixel * grid.tiles_per_px, max(slice, 0.0))), grid.cells - 1u);
    let first = grid.first_word + 2u * ((cell.z * grid.cells.y + cell.y) * grid.cells.x + cell.x);
    return vec3(list_word(first), list_word(first + 1u), list_word(first + 2u));
}
