// Models that have no surface shader of the game's.
//
// import passes/meshes.wgsl

fn paint(point: Point, material: Paint) -> Paint {
    return material;
}
