//! A small Quake III map.

use std::io::Write;

pub const SHADERS: &str = "textures/fence { cull none\n { map textures/floor.tga\n alphaFunc GE128 } { map $lightmap\n blendFunc filter } }
    textures/glow { { map textures/floor.tga\n blendFunc add\n tcMod scroll 1 0 } }";

/// A slab 4 m wide with one face for each shader, a humped patch and a spawn point.
pub fn map() -> Vec<u8> {
    let (floats, words) = (
        |all: &[f32]| bytemuck::cast_slice::<_, u8>(all).to_vec(),
        |all: &[i32]| bytemuck::cast_slice::<_, u8>(all).to_vec(),
    );
    let shader = |name: &str| [format!("{name:\0<64}").into_bytes(), words(&[0, 1])].concat();
    let vertex =
        |[x, y, z]: [f32; 3]| [floats(&[x, y, z, 0.0, 0.0, 0.5, 0.5, 0.0, 0.0, 1.0]), vec![255; 4]].concat();
    let face = |shader, kind, vertices: [i32; 2], indices| {
        [words(&[shader, -1, kind, vertices[0], vertices[1], 0, indices, 0]), vec![0; 64], words(&[3, 3])]
            .concat()
    };
    let controls = (0..9).map(|index| {
        [(index % 3 * 32) as f32, (index / 3 * 32) as f32, if index % 3 == 1 { 64.0 } else { 0.0 }]
    });
    let mut lumps = vec![Vec::new(); 17];
    lumps[0] = br#"{ "classname" "worldspawn" } { "classname" "info_player_deathmatch" "origin" "32 64 24" "angle" "180" }"#.to_vec();
    lumps[1] = ["textures/floor", "textures/fence", "textures/glow"].map(shader).concat();
    lumps[2] = floats(
        [
            [1., 0., 0., 64.],
            [-1., 0., 0., 64.],
            [0., 1., 0., 64.],
            [0., -1., 0., 64.],
            [0., 0., 1., 0.],
            [0., 0., -1., 8.],
        ]
        .as_flattened(),
    );
    lumps[7] = [floats(&[-64.0, -64.0, -8.0, 64.0, 64.0, 64.0]), words(&[0, 4, 0, 1])].concat();
    (lumps[8], lumps[9]) = (words(&[0, 6, 0]), words(&[0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0]));
    lumps[10] =
        [[0.0; 3], [0.0, 64.0, 0.0], [64.0, 0.0, 0.0]].into_iter().chain(controls).flat_map(vertex).collect();
    lumps[11] = words(&[0, 1, 2]);
    lumps[13] =
        [face(0, 1, [0, 3], 3), face(1, 1, [0, 3], 3), face(2, 1, [0, 3], 3), face(0, 2, [3, 9], 0)].concat();
    lumps[14] = vec![64; 128 * 128 * 3];
    let places = lumps
        .iter()
        .scan(144, |end, lump| Some([std::mem::replace(end, *end + lump.len() as i32), lump.len() as i32]));
    [b"IBSP".to_vec(), words(&[46]), words(&places.flatten().collect::<Vec<_>>()), lumps.concat()].concat()
}

pub fn archive(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
