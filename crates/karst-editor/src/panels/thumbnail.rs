//! Small pictures of models. They are drawn on a thread of their own, with no GPU, so that they never hold up a frame.

use egui::{Color32, ColorImage};
use glam::UVec2;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use karst_assets::{Cut, Gallery, SheetSource};
use karst_assets::{Files, Shape};
use karst_core::Bounds;
use karst_core::color::{linear_from_srgb, srgb_from_linear};
use karst_core::material::{Alpha, Material};
use karst_core::model::{Model, Vertex};
use karst_core::sheet::Frame;
use toml::Table;

const SIDE: usize = 96;
/// It is drawn this many times as wide, to smooth its edges.
const FINE: usize = 2 * SIDE;
const MOST_TRIANGLES: usize = 3_000_000;

/// Of what an object with these fields would look like.
pub fn of(files: &Files, fields: &Table) -> Option<ColorImage> {
    if let Some(sprite) = fields.get("sprite") {
        return of_sprite(files, sprite);
    }
    let shapes = [("box", Shape::Box, 1.0), ("sphere", Shape::Sphere, 1.0), ("capsule", Shape::Capsule, 2.0)];
    let model = match fields.get("model") {
        Some(path) => karst_assets::load_model(files, path.as_str()?).ok()?.model,
        None => shapes
            .into_iter()
            .find(|own| fields.get("shape") == Some(&own.0.into()))
            .map(|(_, shape, height)| karst_assets::shape_model(shape, Vec3::new(1.0, height, 1.0)))?,
    };
    (1..MOST_TRIANGLES).contains(&model.triangles()).then(|| draw(&model))
}

fn color(model: &Model, material: &Material, corners: &[Vertex; 3], shares: Vec3) -> Vec4 {
    let tint: Vec4 = (0..3).map(|own| Vec4::from(corners[own].color) * shares[own]).sum();
    let texel = material.base_color_texture.map_or(Vec4::ONE, |texture| {
        let uv: Vec2 =
            (0..3).map(|own| Vec2::from(corners[own].uvs[usize::from(texture.uv_set)]) * shares[own]).sum();
        let (image, uv) =
            (&model.images[texture.image], texture.uv_transform.transform_point2(uv).fract_gl());
        let [x, y] = [(uv.x, image.width), (uv.y, image.height)]
            .map(|(share, side)| ((share * side as f32) as u32).min(side - 1));
        let pixel = Vec4::from(image.pixels[(y * image.width + x) as usize].map(f32::from)) / 255.0;
        pixel.truncate().map(linear_from_srgb).extend(pixel.w)
    });
    material.base_color * tint * texel
}

fn draw(model: &Model) -> ColorImage {
    let turn = Affine3A::from_quat(Quat::from_rotation_x(0.35) * Quat::from_rotation_y(-0.6));
    let points = model.parts.iter().flat_map(|part| {
        model.meshes[part.mesh]
            .positions()
            .map(move |own| (turn * part.model_from_mesh).transform_point3(own))
    });
    let bounds = Bounds::of(points);
    let scale = 0.94 * FINE as f32 / bounds.size().xy().max_element().max(1e-9);
    let mut samples = vec![(f32::MIN, Vec4::ZERO); FINE * FINE];
    for part in &model.parts {
        let (mesh, material, seen) =
            (&model.meshes[part.mesh], &model.materials[part.material], turn * part.model_from_mesh);
        for corners in
            mesh.indices.as_chunks().0.iter().map(|own: &[u32; 3]| own.map(|own| mesh.vertices[own as usize]))
        {
            let places @ [a, b, c] = corners.map(|own| {
                (seen.transform_point3(own.position.into()) - bounds.centre()) * Vec3::new(scale, -scale, 1.0)
                    + Vec3::new(SIDE as f32, SIDE as f32, 0.0)
            });
            let (area, Bounds { min, max }) = ((b - a).xy().perp_dot((c - a).xy()), Bounds::of(places));
            for (x, y) in (min.y as usize..FINE.min(max.y as usize + 1))
                .flat_map(|y| (min.x as usize..FINE.min(max.x as usize + 1)).map(move |x| (x, y)))
            {
                let pixel = Vec2::new(x as f32, y as f32) + 0.5;
                let shares = Vec3::from(
                    [(b, c), (c, a), (a, b)].map(|(from, to)| (from.xy() - pixel).perp_dot(to.xy() - pixel)),
                ) / area;
                let depth = shares.dot(Vec3::new(a.z, b.z, c.z));
                if shares.min_element() >= 0.0 && depth > samples[y * FINE + x].0 {
                    let paint = color(model, material, &corners, shares);
                    let normal = seen
                        .transform_vector3(
                            (0..3).map(|own| Vec3::from(corners[own].normal) * shares[own]).sum(),
                        )
                        .normalize_or(Vec3::Z);
                    let light =
                        0.55 + 0.2 * normal.y + 1.1 * normal.dot(Vec3::new(-0.45, 0.65, 0.6)).max(0.0);
                    if material.alpha == Alpha::Opaque || paint.w > 0.3 {
                        samples[y * FINE + x] = (
                            depth,
                            (paint.truncate() * light).min(Vec3::ONE).map(srgb_from_linear).extend(1.0),
                        );
                    }
                }
            }
        }
    }
    let pixel = |index: usize| {
        let sum: Vec4 = [0, 1, FINE, FINE + 1]
            .map(|step| samples[index / SIDE * 2 * FINE + index % SIDE * 2 + step].1)
            .iter()
            .sum();
        let [red, green, blue, alpha] = (sum * 63.75).to_array().map(|own| own as u8);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    };
    ColorImage::new([SIDE; 2], (0..SIDE * SIDE).map(pixel).collect())
}

/// In the middle of a square. One that fits is enlarged by a whole number.
pub fn of_frame(frame: &Frame, side: u32) -> ColorImage {
    let fit = side as f32 / frame.size.max_element() as f32;
    let (scale, image) = (if fit > 1.0 { fit.floor() } else { fit }, &frame.image);
    let pixel = |index: u32| {
        let place = (UVec2::new(index % side, index / side).as_vec2() + 0.5 - side as f32 / 2.0) / scale
            + frame.size.as_vec2() / 2.0;
        let own = Some(frame.corner + place.as_uvec2())
            .filter(|_| place.min_element() >= 0.0 && place.as_uvec2().cmplt(frame.size).all());
        let [red, green, blue, alpha] =
            own.map_or([0; 4], |own| image.pixels[(own.y * image.width + own.x) as usize]);
        Color32::from_rgba_unmultiplied(red, green, blue, alpha)
    };
    ColorImage::new([side as usize; 2], (0..side * side).map(pixel).collect())
}

fn of_sprite(files: &Files, sprite: &toml::Value) -> Option<ColorImage> {
    let number = |key: &str| {
        sprite.get(key).and_then(crate::objects::triple).map(|own| own.truncate().as_uvec2().max(UVec2::ONE))
    };
    let counts = UVec2::from(["columns", "rows"].map(|key| number(key).map_or(1, |own| own.x)));
    let (path, cut) = (
        sprite.get("image").unwrap_or(sprite).as_str()?.to_owned(),
        Cut { counts: Some(counts), cell_px: number("cell_px"), ..Cut::default() },
    );
    let sheet = Gallery::new(files).sheet(&SheetSource { path, cut, ..SheetSource::default() }).ok()?;
    Some(of_frame(sheet.frames.get(number("frame").map_or(0, |own| own.x as usize - 1))?, 70))
}
