//! Draws sprites, shapes, text and particles, for entities and for what `draw` sketches alike.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use karst_assets::Shape;
use karst_core::Result;
use karst_core::flat::{Filter, FlatDraw, PAGE_TEXELS, Quad};
use karst_core::frame::Particle;
use karst_core::material::Image;
use karst_core::sheet::Frame;
use rustc_hash::FxHashMap;

use super::lens::Lens;
use super::painter::{Depth, Painter, ink, srgb};
use crate::flat::{Art, Lettering, Sprite, heading_of};
use crate::{Form, Pose};

const MOST_REPEATS: f32 = 512.0;
/// Larger text is drawn at this size, and stretched.
const MAX_TEXT_PX: f32 = 256.0;

pub struct Sketch {
    pub form: Form,
    pub sprite: Sprite,
    pub pose: Pose,
    pub size_m: Vec2,
    /// Linear.
    pub color: Vec3,
    pub crowd: Option<Crowd>,
}

/// Copies of a sketch, each moved from its place. The lists beside `points` are full or empty.
#[derive(Default)]
pub struct Crowd {
    pub points: Arc<Vec<Vec2>>,
    pub angles_deg: Vec<f32>,
    pub scales: Vec<f32>,
    /// From 1.
    pub frames: Vec<f32>,
    /// `0xRRGGBBAA`.
    pub colors: Vec<u32>,
}

/// Sets white text, with each line `align` of the way from left to right.
pub trait Letterer {
    fn letter(
        &mut self,
        text: &str,
        font: Option<&String>,
        size_px: f32,
        width_px: Option<u32>,
        align: f32,
    ) -> Result<Image>;
}

type TextKey = (Arc<str>, Option<String>, u32, Option<u32>, u8);

/// The texts of this frame, and of the last.
#[derive(Default)]
pub struct Texts(pub [FxHashMap<TextKey, Frame>; 2]);

pub struct Thing<'a> {
    pub form: &'a Form,
    pub sprite: &'a Sprite,
    pub pose: Pose,
    pub size_m: Vec2,
    pub color: Vec3,
}

impl Thing<'_> {
    fn lens(&self, painter: &Painter) -> Option<Lens> {
        painter.lens.with_parallax(self.sprite.parallax, self.sprite.parallax_origin)
    }

    /// The height of its lower edge, which is what it is sorted by.
    pub fn foot_m(&self) -> f64 {
        self.pose.position.y - f64::from(self.size_m.y * self.pose.scale.y.abs() * self.sprite.pivot.y)
    }

    /// Its own right and up, for a metre, in pixels.
    fn axes(&self, lens: &Lens) -> [Vec2; 2] {
        let flips = Vec2::from(self.sprite.flips.map(|flips| if flips { -1.0 } else { 1.0 }));
        let (right, scale) = (heading_of(self.pose.rotation).as_vec2(), self.pose.scale.xy() * flips);
        [lens.way(right * scale.x), lens.way(right.perp() * scale.y)]
    }

    /// A flip mirrors it about its pivot.
    fn quad(&self, lens: &Lens, size_m: Vec2) -> Quad {
        let (Sprite { pivot, opacity, is_lit, adds, is_hard, .. }, [right, up]) =
            (self.sprite, self.axes(lens));
        let (across, down) = (right * size_m.x, -up * size_m.y);
        let corner = lens.pixel(self.pose.position.xy()) - across * pivot.x - down * (1.0 - pivot.y);
        let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        let style = bit(!is_lit, Quad::UNLIT) | bit(*adds, Quad::ADDS) | bit(*is_hard, Quad::HARD);
        let corner = if lens.snaps && across.y == 0.0 { (corner + 1e-2).round() } else { corner };
        Quad { corner, across, down, color: ink(self.color, *opacity), style, ..Quad::default() }
    }

    pub fn paint(
        &self,
        painter: &mut Painter,
        depth: Depth,
        texts: &mut Texts,
        letterer: &mut dyn Letterer,
    ) -> Result<()> {
        let Some(lens) = self.lens(painter) else { return Ok(()) };
        match &self.sprite.sheet {
            Some(sheet) if self.sprite.repeats[0] && lens.warp.is_some_and(|warp| warp.is_curved()) => {
                let size_m = (self.size_m * self.pose.scale.xy()).abs().max(Vec2::splat(1e-3));
                let from = self.pose.position.xy() - (size_m * self.sprite.pivot).as_dvec2();
                let ink = (
                    srgb(self.color).extend(self.sprite.opacity),
                    self.quad(&lens, size_m).style & !Quad::HARD,
                );
                painter.bent_picture(
                    &lens,
                    &sheet.frames[self.sprite.frame as usize],
                    [from, from + size_m.as_dvec2()],
                    ink,
                    depth,
                );
                Ok(())
            }
            _ => {
                let is_backdrop =
                    self.sprite.repeats != [false; 2] && lens.warp.is_none_or(|warp| !warp.is_curved());
                let lens = if is_backdrop { Some(lens) } else { lens.near(self.pose.position.xy()) };
                lens.map_or(Ok(()), |lens| {
                    painter.at_depth(depth, |painter| self.paint_whole(painter, lens, texts, letterer))
                })
            }
        }
    }

    /// It keeps its shape.
    fn paint_whole(
        &self,
        painter: &mut Painter,
        lens: Lens,
        texts: &mut Texts,
        letterer: &mut dyn Letterer,
    ) -> Result<()> {
        let sprite = self.sprite;
        let quad = self.quad(&lens, self.size_m);
        match (self.form, &sprite.sheet) {
            (_, Some(sheet)) => {
                let frame = &sheet.frames[sprite.frame as usize];
                // Frames of other sizes keep the scale of the first.
                let quad = if frame.whole == sheet.frames[0].whole {
                    quad
                } else {
                    self.quad(&lens, self.size_m * frame.whole.as_vec2() / sheet.frames[0].whole.as_vec2())
                };
                match sheet.slice_px {
                    Some(slices) => painter.nine_slices(
                        frame,
                        slices,
                        self.pose.scale.xy().abs() * (lens.px_per_m / painter.canvas.pixels_per_m) as f32,
                        quad,
                    ),
                    None if sprite.repeats != [false; 2] => self.repeat(painter, &lens, frame),
                    None => painter.picture(frame, quad),
                }
            }
            (Form::Shape(shape), _) => {
                let (px_per_m, round) =
                    (self.axes(&lens)[0].length(), quad.across.length().min(quad.down.length()) / 2.0);
                let corner_px =
                    if *shape == Shape::Capsule { round } else { (sprite.corner_m * px_per_m).min(round) };
                let style = quad.style | if *shape == Shape::Sphere { Quad::ELLIPSE } else { Quad::BOX };
                painter.shape(Quad { style, shape: [corner_px, sprite.outline_m * px_per_m], ..quad });
            }
            (Form::Flat(art), _) => match &**art {
                Art::Polygon(points) => self.polygon(painter, &lens, points, quad),
                Art::Text(lettering) => self.text(painter, lens, lettering, texts, letterer)?,
                Art::Sheet(_) => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn repeat(&self, painter: &mut Painter, lens: &Lens, frame: &Frame) {
        let (step_m, repeats) = (
            (self.size_m * self.pose.scale.xy()).abs().max(Vec2::splat(1e-3)).as_dvec2(),
            glam::BVec2::from(self.sprite.repeats),
        );
        let laps =
            DVec2::select(repeats, ((lens.centre - self.pose.position.xy()) / step_m).round(), DVec2::ZERO);
        let pose = Pose { position: self.pose.position + (laps * step_m).extend(0.0), ..self.pose };
        let quad = Self { pose, ..*self }.quad(lens, self.size_m);
        let reach = DVec2::select(repeats, (lens.half_m() / step_m).ceil() + 1.0, DVec2::ZERO)
            .as_vec2()
            .min(Vec2::splat(MOST_REPEATS))
            .as_ivec2();
        for step in karst_world::tiles::places([-reach, reach]).map(|own| own.as_vec2()) {
            painter.picture(
                frame,
                Quad {
                    corner: quad.corner + quad.across * step.x + quad.down * step.y,
                    style: quad.style | Quad::HARD,
                    ..quad
                },
            );
        }
    }

    fn polygon(&self, painter: &mut Painter, lens: &Lens, points: &[Vec2], quad: Quad) {
        let (middle, [right, up]) = (lens.pixel(self.pose.position.xy()), self.axes(lens));
        let stretch =
            self.size_m / (2.0 * points.iter().fold(Vec2::splat(1e-3), |most, own| most.max(own.abs())));
        let pixels: Vec<Vec2> =
            points.iter().map(|own| middle + right * own.x * stretch.x + up * own.y * stretch.y).collect();
        if self.sprite.outline_m > 0.0 {
            let width = self.sprite.outline_m * right.length();
            for (from, to) in pixels.iter().zip(pixels.iter().cycle().skip(1)) {
                let along = (to - from).normalize_or(Vec2::X) * width;
                let (corner, style) = (from - (along + along.perp()) / 2.0, quad.style | Quad::BOX);
                painter.shape(Quad {
                    corner,
                    across: to - from + along,
                    down: along.perp(),
                    style,
                    shape: [width / 2.0, 0.0],
                    ..quad
                });
            }
            return;
        }
        for [a, b, c] in
            karst_assets::triangles_of(points).into_iter().map(|corners| corners.map(|own| pixels[own]))
        {
            painter.shape(Quad {
                corner: a,
                across: b - a,
                down: c - a,
                style: quad.style | Quad::TRIANGLE | Quad::HARD,
                ..quad
            });
        }
    }

    fn text(
        &self,
        painter: &mut Painter,
        lens: Lens,
        lettering: &Lettering,
        texts: &mut Texts,
        letterer: &mut dyn Letterer,
    ) -> Result<()> {
        let Some(text) = &self.sprite.text else { return Ok(()) };
        let wanted_px = lettering.size_m * self.axes(&lens)[1].length();
        let reach_px = wanted_px * 1.3 * (text.len() + 1) as f32 + lens.size.length();
        if wanted_px < 1.0 || lens.pixel(self.pose.position.xy()).distance(lens.corner) > reach_px {
            return Ok(());
        }
        let size_px = wanted_px.round().min(MAX_TEXT_PX);
        let (m_per_px, align) = (
            lettering.size_m / if wanted_px > MAX_TEXT_PX { size_px } else { wanted_px },
            (self.sprite.pivot.x * 2.0).round().clamp(0.0, 2.0),
        );
        let key = (
            Arc::clone(text),
            lettering.font.clone(),
            size_px as u32,
            lettering.width_m.map(|own| (own / lettering.size_m * size_px) as u32),
            align as u8,
        );
        let frame = match texts.0.iter().find_map(|known| known.get(&key)) {
            Some(frame) => frame.clone(),
            None => Frame::whole(&Arc::new(letterer.letter(
                text,
                lettering.font.as_ref(),
                size_px,
                key.3,
                align / 2.0,
            )?)),
        };
        painter.picture(&frame, self.quad(&lens, frame.whole.as_vec2() * m_per_px));
        texts.0[0].insert(key, frame);
        Ok(())
    }

    pub fn paint_crowd(&self, painter: &mut Painter, crowd: &Crowd, depth: Depth) {
        let (Some(lens), Some(sheet)) = (self.lens(painter), &self.sprite.sheet) else { return };
        let (frame, quad) = (
            &sheet.frames[self.sprite.frame as usize],
            self.quad(&Lens { snaps: false, ..lens }, self.size_m),
        );
        let Crowd { points, angles_deg, scales, frames, colors } = crowd;
        let are_alike = angles_deg.is_empty() && scales.is_empty() && frames.is_empty() && colors.is_empty();
        let style = quad.style | if painter.canvas.filter == Filter::Nearest { Quad::HARD } else { 0 };
        if are_alike
            && lens.is_plain()
            && frame.size.max_element() <= PAGE_TEXELS
            && !painter.canvas.y_sorted.contains(&depth.order)
        {
            let [from, to] =
                [frame.inset, frame.inset + frame.size].map(|own| own.as_vec2() / frame.whole.as_vec2());
            let own = painter.placed(
                frame,
                Quad { shape: [lens.px_per_m as f32, 0.0], style, ..super::painter::part_of(quad, from, to) },
            );
            painter.items.extend(own.map(|_| {
                (depth, FlatDraw::Crowd { quad: painter.quads.len() as u32, points: Arc::clone(points) })
            }));
            return painter.quads.extend(own);
        }
        let middle = lens.pixel(self.pose.position.xy());
        let paint = |painter: &mut Painter, index: usize| {
            let turn = angles_deg.get(index).map_or(Vec2::X, |own| Vec2::from_angle(-own.to_radians()))
                * scales.get(index).unwrap_or(&1.0);
            let place = self.pose.position.xy() + points[index].as_dvec2();
            let (pixel, turn) = match lens.is_plain() {
                true => (middle + lens.way(points[index]), turn),
                false => {
                    let Some(own) = lens.near(place) else { return };
                    // Pixels have Y down, so this is from the lens's own heading to that at the place.
                    (
                        own.pixel(place),
                        turn.rotate(lens.right().rotate(own.right() * DVec2::new(1.0, -1.0)).as_vec2()),
                    )
                }
            };
            let mut own = Quad {
                corner: pixel + turn.rotate(quad.corner - middle),
                across: turn.rotate(quad.across),
                down: turn.rotate(quad.down),
                style,
                ..quad
            };
            if let Some(color) = colors.get(index).map(|own| own.to_be_bytes()) {
                own.color =
                    std::array::from_fn(|at| (u16::from(own.color[at]) * u16::from(color[at]) / 255) as u8);
            }
            // Frame 0 hides it.
            frames
                .get(index)
                .map_or(Some(frame), |number| sheet.frames.get((*number as usize).wrapping_sub(1)))
                .into_iter()
                .for_each(|frame| painter.picture(frame, own));
        };
        if !painter.canvas.y_sorted.contains(&depth.order) {
            return painter
                .at_depth(depth, |painter| (0..points.len()).for_each(|index| paint(painter, index)));
        }
        for (index, point) in points.iter().enumerate().filter(|(_, point)| point.is_finite()) {
            painter.at_depth(Depth { lowness: depth.lowness - f64::from(point.y), ..depth }, |painter| {
                paint(painter, index)
            });
        }
    }
}

pub fn paint_particle(painter: &mut Painter, particle: &Particle, frame: Option<&Frame>) {
    let Particle { position, streak, size_m, color, glow } = *particle;
    let Some(lens) = painter.lens.near(position.xy()) else { return };
    let (streak, size) = (lens.way(streak.xy()), size_m * lens.px_per_m as f32);
    let along = streak.normalize_or(Vec2::X) * size;
    let (across, down) =
        (along + streak, along.perp() * frame.map_or(1.0, |own| own.whole.y as f32 / own.whole.x as f32));
    let style = if glow > 0.0 { Quad::ADDS | Quad::UNLIT } else { 0 };
    let color = ink(color.truncate(), color.w * if glow > 0.0 { glow } else { 1.0 });
    let quad = Quad {
        corner: lens.pixel(position.xy()) - (across + down) / 2.0,
        across,
        down,
        color,
        style,
        ..Quad::default()
    };
    match frame {
        Some(frame) => painter.picture(frame, quad),
        None => {
            painter.shape(Quad { style: style | if glow > 0.0 { Quad::PUFF } else { Quad::ELLIPSE }, ..quad })
        }
    }
}
