// Works out once, for each visible instance, all that its vertices share.
//
// import view.wgsl
// import passes/material.wgsl

struct Instance {
    // The rows of the matrix, each followed by the fraction of a metre on that axis.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    cell: vec3i,
    tint: u32,
}

struct Visible {
    instance: u32,
    material: u32,
    size_and_sway: u32,
}

// As the instance attributes in meshes.rs. The last two hold half floats, and then the material. A bent
// part has the first row of its pose in place of its lean.
struct Placed {
    x: vec4f,
    y: vec4f,
    z: vec4f,
    factors_and_emission: vec4u,
    color_and_lean: vec4u,
}

@group(1) @binding(0) var<storage> instances: array<Instance>;
@group(1) @binding(1) var<storage> materials: array<Material>;
@group(1) @binding(2) var<storage> visible: array<Visible>;
@group(1) @binding(3) var<storage, read_write> placed: array<Placed>;

fn halves(values: vec4f) -> vec2u {
    let kept = clamp(values, vec4(-1000.0), vec4(1000.0));
    return vec2(pack2x16float(kept.xy), pack2x16float(kept.zw));
}

@compute @workgroup_size(64)
fn place(@builtin(global_invocation_id) id: vec3u) {
    let own = visible[id.x];
    let instance = instances[own.instance];
    let is_bent = own.material >= BENT_BIT;
    let index = own.material & INDEX_BITS;
    let size_and_sway = select(unpack2x16unorm(own.size_and_sway), vec2(1.0, 0.0), is_bent);
    let origin = vec3f(instance.cell - view.cell) + (vec3(instance.x.w, instance.y.w, instance.z.w) - view.fraction);
    var rows = mat3x4(vec4(instance.x.xyz * size_and_sway.x, origin.x), vec4(instance.y.xyz * size_and_sway.x, origin.y), vec4(instance.z.xyz * size_and_sway.x, origin.z));
    if (own.material & HELD_BIT) != 0u {
        let cell = vec3f(instance.cell);
        let from_camera = mat3x4(instance.x + vec4(vec3(0.0), cell.x), instance.y + vec4(vec3(0.0), cell.y), instance.z + vec4(vec3(0.0), cell.z));
        rows = from_camera * transpose(mat3x3(view.right, view.up, -view.forward)) * HELD_GROWTH;
    }

    // Gusts roll across the land, and each plant flutters at its own moment.
    let gust = sin(2.0 * PI * (dot(view.fine_place + origin.xz, vec2(7.0, 3.0)) / 256.0 - 0.23 * view.time_s));
    let flutter = sin(2.0 * PI * (0.61 * view.time_s + 7.0 * instance.x.w));
    let lean = vec2(0.45 + 0.45 * gust + 0.2 * flutter, 0.2 + 0.2 * gust - 0.25 * flutter) * size_and_sway.y;

    let tint = unpack4x8unorm(instance.tint);
    let material = &materials[index];
    let emissive = (*material).emissive_cutoff;
    let brightest = max(max(emissive.r, emissive.g), max(emissive.b, 1.0));
    let glow = select(1.0, clamp(exposure(), 1.0 / brightest, 1000.0 / brightest), (*material).layers.w != 0u);
    placed[id.x] = Placed(
        rows[0],
        rows[1],
        rows[2],
        vec4(halves((*material).factors), halves(vec4(emissive.rgb * glow, emissive.a) * tint * tint)),
        vec4(halves((*material).base_color * tint * tint), select(pack2x16float(lean), own.size_and_sway, is_bent), index | (own.material & BARE_BIT) | select(0u, FOLIAGE_BIT, size_and_sway.y > 0.0)),
    );
}
