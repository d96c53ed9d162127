// Tests rooms, pieces of levels and instances against a pyramid of the farthest depth in each tile.
//
// import view.wgsl

const NONE = 0xffffffffu;

// In `was_seen`, beside a bit for each view: it is in the depth buffer, so it must be drawn or it could leave a hole.
const HIDES = 0x80000000u;

// A box is tested at the finest level at which it spans no more tiles than this.
const MOST_TILES = 20.0;

// What hides less than this many pixels with each triangle is not worth drawing twice, unless it covers this share of the picture.
const WORTHY_PX = 150.0;
const WORTHY_SHARE = 0.03;

// Which pieces are drawn to hide others: those between two distances that were seen in the last frame, or else that pass.
struct Round {
    near_m: f32,
    far_m: f32,
    remembers: u32,
    tests: u32,
}

struct Level {
    rows: mat3x4f,
    pieces: u32,
    zones: u32,
    first_visible: u32,
    first_tally: u32,
    view_bit: u32,
    scale: f32,
}

struct Zone {
    low: vec3f,
    parent: u32,
    high: vec3f,
    // 1 if it has no pieces, plus 2 if it has passed.
    state: u32,
}

struct Piece {
    low: vec3f,
    zone: u32,
    high: vec3f,
    area_m2: f32,
    first_index: u32,
    index_count: u32,
    material: u32,
    was_seen: u32,
}

struct Command {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

@group(1) @binding(0) var<storage, read_write> pyramid: array<f32>;
@group(1) @binding(1) var<uniform> round: Round;
// The triangles of the pieces that passed, those of the instances that did not, and then a flag for each zone.
@group(1) @binding(2) var<storage, read_write> tally: array<atomic<u32>>;

@group(2) @binding(0) var depth: texture_2d<f32>;

@group(2) @binding(1) var<uniform> level: Level;
@group(2) @binding(2) var<storage, read_write> zones: array<Zone>;
@group(2) @binding(3) var<storage, read_write> pieces: array<Piece>;
@group(2) @binding(4) var<storage, read_write> commands: array<Command>;

// The first command to test, how many, and the instance of the first sphere.
@group(2) @binding(5) var<uniform> tested: vec4u;
@group(2) @binding(6) var<storage> spheres: array<vec4f>;
@group(2) @binding(7) var<storage, read_write> placed: array<array<vec4u, 5>>;

// The tiles of each of the pyramid's four levels are four times as wide as those of the one below.
fn tiles(index: u32) -> vec2u {
    return (vec2u(view.size_px) + (4u << (2u * index)) - 1u) >> vec2(2u * index + 2u);
}

fn first_tile(index: u32) -> u32 {
    let counts = vec3(tiles(0u).x * tiles(0u).y, tiles(1u).x * tiles(1u).y, tiles(2u).x * tiles(2u).y);
    return dot(counts, vec3u(vec3(0u, 1u, 2u) < vec3(index)));
}

fn row_of_depths(corner: vec2u, row: u32) -> vec4f {
    let last = vec2u(view.size_px) - 1u;
    let x = min(corner.x + vec4(0u, 1u, 2u, 3u), last.xxxx);
    let y = min(corner.y + row, last.y);
    return vec4(textureLoad(depth, vec2(x.x, y), 0).r, textureLoad(depth, vec2(x.y, y), 0).r, textureLoad(depth, vec2(x.z, y), 0).r, textureLoad(depth, vec2(x.w, y), 0).r);
}

@compute @workgroup_size(8, 8)
fn read_depth(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < tiles(0u)) {
        let corner = 4u * id.xy;
        let least = min(min(row_of_depths(corner, 0u), row_of_depths(corner, 1u)), min(row_of_depths(corner, 2u), row_of_depths(corner, 3u)));
        pyramid[id.y * tiles(0u).x + id.x] = min(min(least.x, least.y), min(least.z, least.w));
    }
}

// The level to make is that after `round.tests`.
@compute @workgroup_size(8, 8)
fn shrink(@builtin(global_invocation_id) id: vec3u) {
    let below = tiles(round.tests);
    let own = tiles(round.tests + 1u);
    if all(id.xy < own) {
        var least = 1.0;
        for (var index = 0u; index < 16u; index++) {
            let tile = min(4u * id.xy + vec2(index & 3u, index >> 2u), below - 1u);
            least = min(least, pyramid[first_tile(round.tests) + tile.y * below.x + tile.x]);
        }
        pyramid[first_tile(round.tests + 1u) + id.y * own.x + id.x] = least;
    }
}

// Whether any of a box may be seen. Its axes are half its edges. Without `tests`, only the frustum hides.
fn may_be_seen(centre: vec3f, axes: mat3x3f, tests: bool) -> bool {
    let middle = view.clip_from_offset * vec4(centre, 1.0);
    let edges = view.clip_from_offset * mat3x4(vec4(axes[0], 0.0), vec4(axes[1], 0.0), vec4(axes[2], 0.0));
    var low = vec2(1e30);
    var high = vec3(-1e30);
    var beyond = vec4(1e30);
    var ahead = vec2(1e30, -1e30);
    for (var index = 0u; index < 8u; index++) {
        let clip = middle + edges * (vec3f(vec3(index, index >> 1u, index >> 2u) & vec3(1u)) * 2.0 - 1.0);
        let point = clip.xyz / max(clip.w, 1e-20);
        low = min(low, point.xy);
        high = max(high, point);
        beyond = min(beyond, vec4(clip.xy, -clip.xy) - clip.w);
        ahead = vec2(min(ahead.x, clip.w - clip.z), max(ahead.y, clip.w - clip.z));
    }
    if any(beyond > vec4(0.0)) || ahead.y < 0.0 {
        return false;
    }
    // What reaches through the near plane has no outline to test.
    if ahead.x <= 0.0 || (!tests && ahead.y >= 0.0) {
        return true;
    }
    let first = clamp((vec2(low.x, -high.y) * 0.5 + 0.5) * view.size_px - 0.25, vec2(0.0), view.size_px - 1.0);
    let last = clamp((vec2(high.x, -low.y) * 0.5 + 0.5) * view.size_px + 0.25, vec2(0.0), view.size_px - 1.0);
    let span = max(last.x - first.x, last.y - first.y) / MOST_TILES;
    let index = u32(span > 4.0) + u32(span > 16.0) + u32(span > 64.0);
    let start = vec2u(first) >> vec2(2u * index + 2u);
    let end = vec2u(last) >> vec2(2u * index + 2u);
    let row = tiles(index).x;
    let base = first_tile(index);
    let nearest = 0.5 * high.z * 1.0001 + select(1e-6, 0.0, view.far_m == 0.0);
    var tile = start;
    while tile.y <= end.y && pyramid[base + tile.y * row + tile.x] > nearest {
        tile = select(vec2(tile.x + 1u, tile.y), vec2(start.x, tile.y + 1u), tile.x == end.x);
    }
    return tile.y <= end.y;
}

fn box_may_be_seen(low: vec3f, high: vec3f, tests: bool) -> bool {
    let centre = vec4(0.5 * (low + high), 1.0) * level.rows;
    // The margin covers rounding, which grows with the distance from the level's origin and from the camera.
    let half = 0.5 * (high - low) + 2e-6 * (length(low) + length(high) + length(centre) / level.scale);
    let columns = transpose(level.rows);
    return may_be_seen(centre, mat3x3(columns[0] * half.x, columns[1] * half.y, columns[2] * half.z), tests);
}

fn command_for(piece: Piece, is_drawn: bool) -> Command {
    return Command(piece.index_count, u32(is_drawn), piece.first_index, 0u, level.first_visible + piece.material);
}

@compute @workgroup_size(64)
fn choose_occluders(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= level.pieces {
        return;
    }
    var is_chosen = (pieces[id.x].was_seen & level.view_bit) >= round.remembers * level.view_bit;
    if is_chosen {
        let piece = pieces[id.x];
        let half = 0.5 * (piece.high - piece.low);
        let columns = transpose(level.rows);
        let reach = abs(columns[0]) * half.x + abs(columns[1]) * half.y + abs(columns[2]) * half.z;
        let distance_m = length(max(abs(vec4(piece.low + half, 1.0) * level.rows) - reach, vec3(0.0)));
        let px_per_m = level.scale * view.size_px.y / (2.0 * view.half_height * select(1.0, distance_m + 1e-3, view.far_m == 0.0));
        let wanted_px = view.size_px.y * view.size_px.y * min(WORTHY_PX / (720.0 * 720.0) * f32(piece.index_count / 3u), WORTHY_SHARE);
        // With no last frame to go by, everything in front hides.
        is_chosen = distance_m >= round.near_m && distance_m < round.far_m && piece.area_m2 * px_per_m * px_per_m >= wanted_px * f32(round.remembers);
        if is_chosen {
            is_chosen = box_may_be_seen(piece.low, piece.high, round.tests != 0u);
        }
        pieces[id.x].was_seen = piece.was_seen | (HIDES * u32(is_chosen));
        commands[id.x] = command_for(piece, is_chosen);
    } else {
        commands[id.x].instance_count = 0u;
    }
}

fn count_as_drawn(first: u32) {
    for (var zone = first; zone != NONE; zone = zones[zone].parent) {
        atomicStore(&tally[level.first_tally + zone], 1u);
    }
}

fn has_passed(first: u32) -> bool {
    var zone = first;
    while zone != NONE && zones[zone].state >= 2u {
        zone = zones[zone].parent;
    }
    return zone == NONE;
}

@compute @workgroup_size(64)
fn test_zones(@builtin(global_invocation_id) id: vec3u) {
    if id.x < level.zones {
        let zone = zones[id.x];
        let state = (zone.state & 1u) + 2u * u32(box_may_be_seen(zone.low, zone.high, true));
        zones[id.x].state = state;
        if state == 3u {
            count_as_drawn(id.x);
        }
    }
}

@compute @workgroup_size(64)
fn test_pieces(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= level.pieces {
        return;
    }
    var is_seen = has_passed(pieces[id.x].zone);
    if is_seen || pieces[id.x].was_seen >= HIDES {
        let piece = pieces[id.x];
        is_seen = box_may_be_seen(piece.low, piece.high, true) && is_seen;
        commands[id.x] = command_for(piece, is_seen || piece.was_seen >= HIDES);
        if is_seen {
            count_as_drawn(piece.zone);
            atomicAdd(&tally[0], piece.index_count / 3u);
        }
    } else {
        commands[id.x].instance_count = 0u;
    }
    pieces[id.x].was_seen = (pieces[id.x].was_seen & ~(level.view_bit | HIDES)) | (level.view_bit * u32(is_seen));
}

// Those that are left keep their order, so that surfaces at one depth come out as they would untested.
@compute @workgroup_size(64)
fn test_instances(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tested.y {
        return;
    }
    let command = commands[tested.x + id.x];
    var kept = 0u;
    for (var index = 0u; index < command.instance_count; index++) {
        let sphere = spheres[command.first_instance + index - tested.z];
        let radius_m = sphere.w + 1e-5 * length(sphere.xyz);
        if may_be_seen(sphere.xyz, mat3x3(view.right, view.up, view.forward) * radius_m, true) {
            if kept != index {
                placed[command.first_instance + kept] = placed[command.first_instance + index];
            }
            kept++;
        }
    }
    commands[tested.x + id.x].instance_count = kept;
    atomicAdd(&tally[1], (command.instance_count - kept) * (command.index_count / 3u));
}
