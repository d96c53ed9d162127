//! Images that are bent into a slice of a ring. Such an image's name says how to make it, so no save holds its pixels.

use glam::{DVec2, Vec4};
use karst_core::material::Image;
use karst_core::mixing::Mixing;
use karst_core::ring::Ring;
use karst_core::{Error, Result};

const MARK: &str = "?ring=";
const MAX_RADIUS_PX: f64 = 2_048.0;
/// Along a side of a pixel.
const SAMPLES: std::ops::RangeInclusive<f64> = 2.0..=8.0;

/// Its radii are in pixels.
pub fn bent_name(path: &str, ring: Ring) -> Result<String> {
    if split(path).is_some() {
        return Err(Error::new("the image is bent already").remedy("bend the first one"));
    }
    let Ring { start_rad, angle_rad, radii: [inner, outer], .. } = checked(ring)?;
    Ok(format!("{path}{MARK}{start_rad},{angle_rad},{inner},{outer}"))
}

/// The file that an image comes from.
pub fn unbent_path(name: &str) -> &str {
    split(name).map_or(name, |(path, _)| path)
}

pub(crate) fn split(name: &str) -> Option<(&str, Ring)> {
    let (path, numbers) = name.rsplit_once(MARK)?;
    let numbers: Vec<f64> = numbers
        .split(',')
        .map(|own| own.parse().ok().filter(|own: &f64| own.is_finite()))
        .collect::<Option<_>>()?;
    let [start_rad, angle_rad, inner, outer] = numbers.try_into().ok()?;
    Some((
        path,
        Ring {
            centre: DVec2::ZERO,
            start_rad,
            angle_rad,
            radii: [inner, outer],
            area: [DVec2::ZERO, DVec2::ONE],
        },
    ))
}

fn checked(ring: Ring) -> Result<Ring> {
    let error = || Error::new("a radius is out of range").remedy(format!("use 0 to {MAX_RADIUS_PX} pixels"));
    ring.checked("px").and_then(|ring| {
        (ring.radii[0] >= 0.0 && ring.radii[1] <= MAX_RADIUS_PX).then_some(ring).ok_or_else(error)
    })
}

/// Each new pixel is the mean of the old ones that it covers.
pub(crate) fn bend(image: &Image, ring: Ring) -> Result<Image> {
    let (ring, mixing, size) =
        (checked(ring)?, Mixing::new(false), DVec2::new(image.width.into(), image.height.into()));
    let (side, [inner, outer]) = (2 * ring.radii[1].ceil() as u32, ring.radii);
    let pixel = |index: u32| {
        let middle = DVec2::new(f64::from(index % side) + 0.5, -f64::from(index / side) - 0.5)
            + DVec2::new(-0.5, 0.5) * f64::from(side);
        if !(inner - 1.0..outer + 1.0).contains(&middle.length()) {
            return [0; 4];
        }
        let shrink = (size / DVec2::new(ring.angle_rad * middle.length(), outer - inner)).max_element();
        let count = (2.0 * shrink).ceil().clamp(*SAMPLES.start(), *SAMPLES.end()) as u32;
        let sample = |index: u32| {
            let share = ring.unbend(
                middle
                    + (DVec2::new((index % count).into(), (index / count).into()) + 0.5) / f64::from(count)
                    - 0.5,
            );
            let place = (DVec2::new(share.x, 1.0 - share.y) * size).min(size - 1.0).as_uvec2();
            (share.min_element() >= -1e-9 && share.max_element() <= 1.0)
                .then(|| mixing.texel(image.pixels[(place.y * image.width + place.x) as usize]))
        };
        let sum: Vec4 = (0..count * count).filter_map(sample).sum();
        ((sum / sum.w.max(1e-6)).with_w(sum.w / (count * count) as f32) * 255.0 + 0.5)
            .to_array()
            .map(|own| own as u8)
    };
    Ok(Image {
        name: image.name.clone(),
        width: side,
        height: side,
        pixels: (0..side * side).map(pixel).collect(),
    })
}
