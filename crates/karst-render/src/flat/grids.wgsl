// A layer of tiles, as one triangle over the view.

// import flat/flat.wgsl

@group(1) @binding(0) var grid: texture_2d<u32>;

// A layer as one pixel sees it.
struct Seen {
    // In cells, up and to the right of `cells.xy`.
    place: vec2f,
    // A cell's pixels, and its texels.
    sizes: vec4f,
    // The first, and the grid's sides less one.
    cells: vec4i,
    level: f32,
}

// What one cell shows at a place, which may be a little outside it.
fn tile(seen: Seen, cell: vec2f) -> vec4f {
    let word = textureLoad(grid, (seen.cells.xy + vec2i(cell)) & seen.cells.zw, 0).r;
    let upright = vec2(seen.place.x - cell.x, 1.0 - (seen.place.y - cell.y));
    let flipped = select(upright, 1.0 - upright, (vec2(word) & vec2(1u << 31u, 1u << 30u)) != vec2(0u));
    let share = select(flipped, flipped.yx, (word & (1u << 29u)) != 0u);
    let region = vec4(vec2f(vec2(word, word >> 8u) & vec2(255u)) * ATLAS_STEP, seen.sizes.zw);
    return sample_region(region, (word >> 16u) & 255u, share * seen.sizes.zw, seen.sizes.xy / seen.sizes.zw, seen.level) * f32(word != 0u);
}

// A pixel on a border is shared among the cells that it lies across.
fn tiles(seen: Seen) -> vec4f {
    let cell = floor(seen.place);
    let own = tile(seen, cell);
    if FILTER == 2u {
        return own;
    }
    let side = sign(seen.place - cell - 0.5);
    let beyond = saturate(0.5 - (0.5 - abs(seen.place - cell - 0.5)) * max(seen.sizes.xy, vec2(1.0)));
    let shares = vec4((1.0 - beyond.x) * (1.0 - beyond.y), beyond.x * (1.0 - beyond.y), (1.0 - beyond.x) * beyond.y, beyond.x * beyond.y);
    var sum = own * shares.x;
    var weight = shares.x;
    for (var other = 1u; other < 4u && weight < 0.998; other++) {
        if shares[other] > 0.001 {
            sum += tile(seen, cell + side * vec2(f32(other & 1u), f32(other >> 1u))) * shares[other];
            weight += shares[other];
        }
    }
    return sum / weight;
}

struct GridVaryings {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) sizes: vec4f,
    @location(3) @interpolate(flat, either) cells: vec4i,
    @location(4) @interpolate(flat, either) level: f32,
    @location(5) @interpolate(flat, either) style: u32,
}

@vertex
fn grid_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) color: vec4f,
    @location(1) origin: vec2f,
    @location(2) first: vec2i,
    @location(3) sizes: vec4f,
    @location(4) wrap: vec2i,
    @location(5) style: u32,
) -> GridVaryings {
    let pixel = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 * size_px.xy;
    let place = (pixel - origin) / sizes.xy * vec2(1.0, -1.0);
    return GridVaryings(clip_of(pixel), place, ink(color, style), sizes, vec4(first, wrap), level_for(sizes.xy / sizes.zw), style);
}

@fragment
fn grid_fragment(in: GridVaryings) -> @location(0) vec4f {
    return lit(tiles(Seen(in.place, in.sizes, in.cells, in.level)) * in.color, in.clip.xy, in.style);
}
