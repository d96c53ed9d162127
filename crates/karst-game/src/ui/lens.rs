//! Where places in the world are on a player's screen.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use karst_core::Result;
use karst_core::color::srgb_from_linear;
use karst_core::ui::Mark;
use karst_core::view::{Camera, Projection};

use super::canvas::{Canvas, Rect};
use super::fonts::Lettering;

const NEAR_M: f32 = 0.05;

pub struct Lens {
    camera: Camera,
    pub(super) area: Rect,
}

impl Lens {
    /// `area` is left, top, right and bottom, as shares of a picture of `size`.
    pub fn new(camera: Camera, area: [f32; 4], size: [u32; 2]) -> Self {
        let corner = |x: f32, y: f32| (Vec2::new(x, y) * Vec2::from(size.map(|side| side as f32))).round();
        Self { camera, area: Rect { min: corner(area[0], area[1]), max: corner(area[2], area[3]) } }
    }

    pub fn aspect(&self) -> f32 {
        self.area.size().x.max(1.0) / self.area.size().y.max(1.0)
    }

    /// `None` behind the camera.
    pub(super) fn project(&self, place: DVec3) -> Option<Vec2> {
        Some(self.seen(place)).filter(|seen| seen.z < -NEAR_M).map(|seen| self.pixel(seen))
    }

    fn seen(&self, place: DVec3) -> Vec3 {
        self.camera.rotation.inverse() * (place - self.camera.position).as_vec3()
    }

    fn pixel(&self, seen: Vec3) -> Vec2 {
        let half_height_m = match self.camera.projection {
            Projection::Perspective { fov_y_rad, .. } => -seen.z * (fov_y_rad / 2.0).tan(),
            Projection::Orthographic { half_height_m, .. } => half_height_m,
        };
        self.area.center() + seen.xy() / half_height_m * Vec2::new(0.5, -0.5) * self.area.size().y
    }

    pub(super) fn draw_marks(&self, canvas: &mut Canvas, marks: &[Mark]) -> Result<()> {
        let (scale, ink) =
            ((self.area.size().y / 720.0).max(0.75), |color: &Vec3| color.map(srgb_from_linear).extend(1.0));
        for mark in marks {
            match mark {
                Mark::Line { from, to, color } => {
                    let (from, to) = (self.seen(*from), self.seen(*to));
                    let cut = |end: Vec3| {
                        if end.z < -NEAR_M {
                            end
                        } else {
                            from.lerp(to, (-NEAR_M - from.z) / (to.z - from.z))
                        }
                    };
                    if from.z.min(to.z) < -NEAR_M {
                        canvas.line([from, to].map(|end| self.pixel(cut(end))), 1.5 * scale, ink(color));
                    }
                }
                Mark::Text { at, text, color } => {
                    let Some(middle) =
                        self.project(*at).filter(|middle| self.area.grown(200.0).contains(*middle))
                    else {
                        continue;
                    };
                    let shaped = canvas.shape(&Lettering::new(text, None, 14.0 * scale))?;
                    canvas.text(&shaped, middle - shaped.size / 2.0, ink(color), Vec4::W);
                }
            }
        }
        Ok(())
    }
}
