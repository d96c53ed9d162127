// Skins and morph targets, as scene/bending.rs lays them out.

@group(2) @binding(1) var<storage> records: array<vec4u>;
// For each bent part: its number of morphs, where its joints start and whether it has any; then
// each morph's target and weight; then three rows for each joint.
@group(2) @binding(2) var<storage> poses: array<vec4f>;

struct Shape {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
}

fn bent(unposed: Shape, record: u32, pose: u32) -> Shape {
    var shape = unposed;
    let header = poses[pose];
    for (var morph = 1u; morph <= u32(header.x); morph++) {
        let target_and_weight = poses[pose + morph];
        let offsets = record + 1u + 2u * u32(target_and_weight.x);
        shape.position += bitcast<vec3f>(records[offsets].xyz) * target_and_weight.y;
        shape.normal += bitcast<vec3f>(records[offsets + 1u].xyz) * target_and_weight.y;
    }
    if header.z == 0.0 {
        return shape;
    }
    let influences = records[record];
    let joints = pose + u32(header.y) + 3u * (vec4(influences.x, influences.x >> 16u, influences.y, influences.y >> 16u) & vec4(65535u));
    var weights = vec4(unpack2x16unorm(influences.z), unpack2x16unorm(influences.w));
    weights /= dot(weights, vec4(1.0));
    let blend = mat3x4(row_of(joints, weights), row_of(joints + 1u, weights), row_of(joints + 2u, weights));
    let rows = mat3x3(blend[0].xyz, blend[1].xyz, blend[2].xyz);
    let handedness = select(1.0, -1.0, determinant(rows) < 0.0);
    let tangent = vec4(shape.tangent.xyz * rows, shape.tangent.w * handedness);
    return Shape(vec4(shape.position, 1.0) * blend, unit(shape.normal * cofactors(rows) * handedness), tangent);
}

fn row_of(rows: vec4u, weights: vec4f) -> vec4f {
    return mat4x4(poses[rows.x], poses[rows.y], poses[rows.z], poses[rows.w]) * weights;
}
