//! The handles that move, turn and scale a selection.

use egui::{Color32, Pos2, Rect, Shape, Stroke, vec2};
use glam::{DQuat, DVec3};
use karst_sim::Pose;

use crate::camera::Eye;
use crate::viewport::Sketch;

/// In points.
const LENGTH: f64 = 85.0;
const REACH: f32 = 8.0;
pub const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(240, 84, 96), Color32::from_rgb(134, 214, 72), Color32::from_rgb(72, 148, 250)];

#[derive(Clone, Copy, PartialEq)]
pub enum Handles {
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Axis(usize),
    /// It moves along the ground, or scales evenly.
    Middle,
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub handles: Handles,
    pub centre: DVec3,
    pub rotation: DQuat,
}

fn distance_to(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    point.distance(
        from.lerp(to, ((point - from).dot(to - from) / from.distance_sq(to).max(1e-6)).clamp(0.0, 1.0)),
    )
}

fn snapped(value: f64, step: Option<f64>) -> f64 {
    step.map_or(value, |step| (value / step).round() * step)
}

impl Gizmo {
    fn axis(&self, index: usize) -> DVec3 {
        self.rotation * DVec3::AXES[index]
    }

    /// In 2D things move and grow along two, and turn about the third.
    fn has_axis(&self, eye: &Eye, index: usize) -> bool {
        !eye.is_flat || (index == 2) == (self.handles == Handles::Rotate)
    }

    /// A handle's line. Of a ring, only the half that faces the eye.
    fn line(&self, eye: &Eye, index: usize) -> Vec<DVec3> {
        let (length_m, axis) = (LENGTH * eye.metres_per_point(self.centre), self.axis(index));
        if self.handles != Handles::Rotate {
            return vec![self.centre + axis * length_m * 0.18, self.centre + axis * length_m];
        }
        let to_eye = (eye.position - self.centre).normalize_or(DVec3::Z);
        let (near, span) = (
            to_eye.reject_from(axis).try_normalize().unwrap_or(axis.any_orthonormal_vector()),
            if eye.is_flat || axis.dot(to_eye).abs() > 0.9 { 3.2 } else { 1.9 },
        );
        (-24..=24)
            .map(|step| {
                self.centre + DQuat::from_axis_angle(axis, f64::from(step) / 24.0 * span) * near * length_m
            })
            .collect()
    }

    pub fn handle_at(&self, eye: &Eye, pointer: Pos2) -> Option<Handle> {
        let lens = eye.lens();
        if self.handles != Handles::Rotate && lens.project(self.centre)?.distance(pointer) < 1.5 * REACH {
            return Some(Handle::Middle);
        }
        let away = |index: usize| {
            let segments = self
                .line(eye, index)
                .windows(2)
                .filter_map(|pair| lens.segment([pair[0], pair[1]]))
                .collect::<Vec<_>>();
            segments.into_iter().map(|ends| distance_to(pointer, ends)).fold(f32::MAX, f32::min)
        };
        (0..3)
            .filter(|index| self.has_axis(eye, *index))
            .map(|index| (away(index), index))
            .filter(|own| own.0 < REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|own| Handle::Axis(own.1))
    }

    /// How far along an axis the pointer is.
    fn along_m(&self, eye: &Eye, axis: DVec3, pointer: Pos2) -> Option<f64> {
        let facing = if eye.is_flat {
            DVec3::Z
        } else {
            (eye.position - self.centre).reject_from(axis).try_normalize()?
        };
        Some((eye.ray(pointer).on_plane(self.centre, facing)? - self.centre).dot(axis))
    }

    /// What a drag between two places does to a pose. `steps` are in metres, in degrees and of a scale.
    pub fn change(
        self,
        eye: &Eye,
        handle: Handle,
        [from, to]: [Pos2; 2],
        steps: Option<[f64; 3]>,
    ) -> Option<Box<dyn Fn(Pose) -> Pose>> {
        let (step, centre) = (steps.map(|steps| steps[self.handles as usize]), self.centre);
        Some(match (self.handles, handle) {
            (Handles::Move, Handle::Axis(index)) => {
                let axis = self.axis(index);
                // Along the world's own axes, it snaps to the world's grid.
                let start_m = if self.rotation == DQuat::IDENTITY { centre.dot(axis) } else { 0.0 };
                let moved = axis
                    * (snapped(
                        start_m + self.along_m(eye, axis, to)? - self.along_m(eye, axis, from)?,
                        step,
                    ) - start_m);
                Box::new(move |pose| Pose { position: pose.position + moved, ..pose })
            }
            (Handles::Move, Handle::Middle) => {
                let up = if eye.is_flat { DVec3::Z } else { DVec3::Y };
                let [from, to] = [from, to].map(|pointer| eye.ray(pointer).on_plane(centre, up));
                let moved = ((centre + to? - from?).map(|own| snapped(own, step)) - centre) * (1.0 - up);
                Box::new(move |pose| Pose { position: pose.position + moved, ..pose })
            }
            (Handles::Rotate, Handle::Axis(index)) => {
                let (axis, middle) = (self.axis(index), eye.lens().project(centre)?);
                let on_ring = |pointer| Some(eye.ray(pointer).on_plane(centre, axis)? - centre);
                let facing = axis.dot((eye.position - centre).normalize());
                let angle = match on_ring(from).zip(on_ring(to)).filter(|_| facing.abs() > 0.15) {
                    Some((from, to)) => from.cross(to).dot(axis).atan2(from.dot(to)),
                    None => f64::from((from - middle).angle() - (to - middle).angle()) * facing.signum(),
                };
                let turn = DQuat::from_axis_angle(axis, snapped(angle.to_degrees(), step).to_radians());
                Box::new(move |pose| Pose {
                    position: centre + turn * (pose.position - centre),
                    rotation: turn * pose.rotation,
                    ..pose
                })
            }
            (Handles::Rotate, Handle::Middle) => return None,
            (Handles::Scale, _) => {
                let factor = match handle {
                    Handle::Axis(index) => {
                        self.along_m(eye, self.axis(index), to)?
                            / self.along_m(eye, self.axis(index), from)?
                    }
                    Handle::Middle => (f64::from((to - from).x - (to - from).y) / LENGTH).exp2(),
                };
                let factor =
                    Some(snapped(factor, step)).filter(|own| own.is_finite())?.max(step.unwrap_or(0.01));
                let factors = DVec3::from([0, 1, 2].map(|own| {
                    if [Handle::Axis(own), Handle::Middle].contains(&handle) { factor } else { 1.0 }
                }));
                let spread = move |position: DVec3| {
                    centre + self.rotation * (factors * (self.rotation.inverse() * (position - centre)))
                };
                Box::new(move |pose| Pose {
                    position: spread(pose.position),
                    scale: pose.scale * factors.as_vec3(),
                    ..pose
                })
            }
        })
    }

    pub fn sketch(&self, eye: &Eye, lit: Option<Handle>, sketch: &Sketch) {
        let Some(middle) = sketch.lens.project(self.centre) else { return };
        let color = |handle, own| if lit == Some(handle) { Color32::from_rgb(255, 240, 150) } else { own };
        for (index, own) in
            AXIS_COLORS.into_iter().enumerate().filter(|(index, _)| self.has_axis(eye, *index))
        {
            let (line, color) = (self.line(eye, index), color(Handle::Axis(index), own));
            sketch.path(&line, 2.5, color);
            let Some(tip) = sketch.lens.project(line[1]) else { continue };
            let way = (tip - middle).normalized();
            match self.handles {
                Handles::Move => {
                    _ = sketch.painter.add(Shape::convex_polygon(
                        vec![
                            tip + way * 12.0,
                            tip - way * 3.0 - way.rot90() * 6.0,
                            tip - way * 3.0 + way.rot90() * 6.0,
                        ],
                        color,
                        Stroke::NONE,
                    ))
                }
                Handles::Scale => {
                    _ = sketch.painter.rect_filled(Rect::from_center_size(tip, vec2(11.0, 11.0)), 2.0, color)
                }
                Handles::Rotate => {}
            }
        }
        if self.handles != Handles::Rotate {
            sketch.painter.circle(
                middle,
                REACH,
                Color32::from_black_alpha(90),
                (2.0, color(Handle::Middle, Color32::WHITE)),
            );
        }
    }
}
