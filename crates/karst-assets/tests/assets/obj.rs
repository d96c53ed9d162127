//! OBJ and MTL.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec4};
use karst_core::material::{Alpha, Wrap};
use karst_core::model::{Mesh, Model};

use crate::support::{area_vectors, assert_bounds, assert_mentions, load, png, without_warnings};

const POINTS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

fn mesh(text: &str) -> Mesh {
    without_warnings(load(vec![("a.obj", text.into())])).meshes.remove(0)
}

fn face(corners: &[Vec3]) -> Mesh {
    let points: Vec<String> = corners.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
    let indices: Vec<String> = (1..=corners.len()).map(|index| index.to_string()).collect();
    let mesh = mesh(&format!("{}f {}", points.concat(), indices.join(" ")));
    assert_eq!(mesh.triangles(), corners.len() - 2);
    mesh
}

/// A triangle whose material has these statements.
fn with_material(statements: &str, images: Vec<(&str, Vec<u8>)>) -> Model {
    let obj = format!("mtllib a.mtl\n{POINTS}vt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3");
    let mut entries =
        vec![("a.obj", obj.into_bytes()), ("a.mtl", format!("newmtl m\n{statements}").into_bytes())];
    entries.extend(images);
    without_warnings(load(entries))
}

#[test]
fn triangulation_conserves_area_and_winding() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let count = random.usize(4..40);
        let star: Vec<Vec2> = (0..count)
            .map(|i| Vec2::from_angle(TAU * i as f32 / count as f32) * (0.1 + random.f32()))
            .collect();
        let area: f32 = (0..count).map(|i| star[i].perp_dot(star[(i + 1) % count]) / 2.0).sum();
        let turn = Quat::from_rotation_x(random.f32() * TAU) * Quat::from_rotation_y(random.f32() * TAU);
        let corners: Vec<Vec3> = star.iter().map(|point| turn * point.extend(0.0)).collect();

        let areas = area_vectors(&face(&corners));
        assert!(areas.iter().all(|triangle| triangle.dot(turn * Vec3::Z) > -1.0e-5));
        assert!((areas.iter().map(|triangle| triangle.length()).sum::<f32>() - area).abs() < 1.0e-3);
    }
}

#[test]
fn awkward_faces_keep_their_triangle_count_and_area() {
    let cases: [(&[[i16; 2]], f32); 4] = [
        (&[[0, 0], [1, 0], [2, 0], [3, 0], [4, 0]], 0.0),
        (&[[0, 0], [1, 0], [2, 0], [2, 2], [2, 2], [0, 2], [0, 0]], 4.0),
        (&[[0, 0], [2, 0], [2, 2], [5, 5], [2, 2], [0, 2]], 4.0),
        (&[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]], 8.0),
    ];
    for (points, area) in cases {
        let corners: Vec<Vec3> =
            points.iter().map(|[x, y]| Vec3::new(f32::from(*x), f32::from(*y), 0.0)).collect();
        assert_eq!(area_vectors(&face(&corners)).iter().map(|a| a.length()).sum::<f32>(), area, "{points:?}");
    }
}

#[test]
fn only_faces_in_one_smoothing_group_share_normals() {
    let fold = |first: &str, second: &str| mesh(&format!("{POINTS}{first}\nf 1 2 3\n{second}\nf 1 3 4"));
    for (first, second) in [("", ""), ("s off", ""), ("s 0", ""), ("s 1", "s 2"), ("s 1", "s off")] {
        assert_eq!(fold(first, second).vertices.len(), 6);
    }
    let smooth = fold("s 1", "");
    assert_eq!(smooth.vertices.len(), 4);
    assert!(Vec3::from(smooth.vertices[0].normal).abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize(), 1.0e-6));
}

#[test]
fn every_way_to_write_a_face_gives_the_same_mesh() {
    let written = |face: &str| mesh(&format!("# C:\\art\\\n{POINTS}vt 0 1\nvn 0 0 1\n{face}"));
    let plain = written("f 1/1/1 2/1/1 3/1/1");
    for face in ["f -4/-1/-1 -3/1 -2/1/", "\tf\t1/1  2/1 \\\n 3/1 # roof"] {
        assert_eq!(written(face).vertices, plain.vertices, "{face}");
    }
    assert_eq!(written("f 1//1 2//1 3//1"), plain);
}

#[test]
fn uvs_are_turned_over_and_colours_made_linear() {
    for orange in ["1 0.5 0", "255 127.5 0"] {
        let vertices =
            mesh(&format!("v 0 0 0\nv 1 0 0 {orange}\nv 0 1 0\nvt 0.5 0.25\nf 1/1 2/1 3/1")).vertices;
        assert!(Vec4::from(vertices[1].color).abs_diff_eq(Vec4::new(1.0, 0.214, 0.0, 1.0), 1.0e-3));
        assert_eq!((vertices[0].color, vertices[0].uvs[0]), ([1.0; 4], [0.5, 0.75]));
    }
}

#[test]
fn names_may_hold_spaces_and_hashes() {
    let obj = format!(
        "mtllib old wood.mtl b\\ c.mtl\n{POINTS}usemtl Material #25\nf 1 2 3\nusemtl red # wall\nf 1 3 4"
    );
    let model = without_warnings(load(vec![
        ("a.OBJ", obj.into_bytes()),
        ("old wood.mtl", "newmtl Material #25\nKd 0 1 0".into()),
        ("b c.mtl", "newmtl red\nKd 1 0 0 # bright".into()),
    ]));
    let colors: Vec<Vec3> = model.materials.iter().map(|material| material.base_color.truncate()).collect();
    assert_eq!(colors, [Vec3::Y, Vec3::X]);
}

#[test]
fn phong_and_pbr_factors_are_converted() {
    let material = |statements: &str| with_material(statements, Vec::new()).materials.remove(0);
    let glass = material("Kd 0.5\nNs 250\nTr 0.75\nKe 1 2 3");
    assert_eq!(glass.base_color, Vec4::new(0.5, 0.5, 0.5, 0.25));
    assert_eq!((glass.alpha, glass.roughness, glass.emissive), (Alpha::Blend, 0.5, Vec3::new(1.0, 2.0, 3.0)));
    let steel = material("Ns 900\nPr 0.25\nPm 1\nd 1\nTr 0.5");
    assert_eq!((steel.alpha, steel.roughness, steel.metallic), (Alpha::Opaque, 0.25, 1.0));
    assert!(steel.double_sided && material("Kd 0 0 0\nKs 0.9 0.9 0.9").metallic == 1.0);
}

#[test]
fn map_options_apply_before_v_is_turned_over() {
    let images = vec![("old oak.png", png(1, &[[9; 4]]))];
    let model = with_material("map_Kd -s 2 3 -clamp on -mm 0 1 -o 0.5 0.25 0 old oak.png", images);
    let texture = model.materials[0].base_color_texture.unwrap();
    assert_eq!(texture.sampler.wrap, [Wrap::Clamp; 2]);
    assert_eq!(texture.uv_transform.transform_point2(Vec2::new(1.0, 0.0)), Vec2::new(2.5, 1.0 - 3.25));
}

#[test]
fn an_opacity_map_becomes_the_alpha_of_the_colour_map() {
    let images = vec![("c.png", png(1, &[[0, 200, 0, 255]])), ("d.png", png(2, &[[0, 0, 0, 255], [255; 4]]))];
    let model = with_material("map_Kd c.png\nmap_d d.png\nmap_Ke c.png", images);
    assert_eq!(model.images[0].pixels, [[0, 200, 0, 0], [0, 200, 0, 255]]);
    assert_eq!((model.materials[0].alpha, model.materials[0].emissive), (Alpha::Cutout(0.5), Vec3::ONE));
}

#[test]
fn a_bump_map_holds_normals_or_heights() {
    let bumped = |image: Vec<u8>| with_material("map_Bump -bm 0.5 b.png", vec![("b.png", image)]);
    let normals = bumped(png(1, &[[120, 130, 250, 255]]));
    assert_eq!((normals.images[0].pixels[0], normals.materials[0].normal_scale), ([120, 130, 250, 255], 0.5));

    let ramp = [0_u8, 60, 120].map(|grey| [grey, grey, grey, 255]);
    let [red, green, _, _] = bumped(png(3, &ramp)).images[0].pixels[1];
    assert!(red < 100 && green == 128, "ground that rises to the right faces left");
    let [red, green, _, _] = bumped(png(1, &ramp)).images[0].pixels[1];
    assert!(red == 128 && green > 156, "ground that rises down the image faces up it");
}

#[test]
fn a_missing_library_warns_once() {
    let loaded =
        load(vec![("a.obj", format!("\nmtllib lost.mtl\n{POINTS}usemtl m\nf 1 2 3").into_bytes())]).unwrap();
    assert_bounds(&loaded.model, [0.0; 3], [1.0, 1.0, 0.0]);
    assert_eq!(loaded.warnings.len(), 1);
    assert_mentions(&loaded.warnings[0].to_string(), &["game/a.obj:2: ", "lost.mtl"]);
}

#[test]
fn errors_give_their_line() {
    for (text, line, cause) in [
        (format!("{POINTS}v 1 x 3"), 5, "`x` is not a number"),
        (format!("{POINTS}v 1 nan 3"), 5, "not finite"),
        (format!("{POINTS}v 1 \\\n2 3\nf 1 2 9"), 7, "index 9"),
        (format!("{POINTS}f 0 1 2"), 5, "`0`"),
        (format!("{POINTS}f -5 1 2"), 5, "`-5`"),
        (format!("{POINTS}f 1/1 2/1 3/1"), 5, "`vt`"),
        (POINTS.to_owned(), 4, "no faces"),
        ("\n<html>".to_owned(), 2, "not an OBJ file"),
    ] {
        let error = load(vec![("a.obj", text.into_bytes())]).unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
        assert_mentions(&error.cause, &[cause]);
    }
}
