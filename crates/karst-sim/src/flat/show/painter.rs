//! Turns what is in one view into quads, and puts those in order.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2, Vec3, Vec4};
use karst_core::color::srgb_from_linear;
use karst_core::flat::{BentLook, FlatDraw, PAGE_TEXELS, Quad};
use karst_core::frame::Change;
use karst_core::sheet::Frame;
use karst_world::{Pace, Workers};

use super::atlas::Atlas;
use super::lens::Lens;
use super::portraits::Portraits;
use crate::flat::Canvas;

/// In one view. More are left out.
pub const MAX_QUADS: usize = 2_000_000;

/// Where something is among the rest. The least is at the back.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Depth {
    pub order: f32,
    /// Less its height, where that counts.
    pub lowness: f64,
    /// Layers, entities, sketches and particles, each by its number.
    pub rank: (u8, u64),
}

pub struct Painter<'a> {
    pub lens: Lens,
    pub canvas: &'a Canvas,
    pub atlas: &'a mut Atlas,
    pub portraits: &'a mut Portraits,
    pub workers: &'a Arc<Workers>,
    pub pace: Pace,
    pub changes: &'a mut Vec<Change>,
    /// In the order in which they were made.
    pub quads: &'a mut Vec<Quad>,
    pub items: karst_mem::Scratch<(Depth, FlatDraw)>,
}

pub fn srgb(color: Vec3) -> Vec3 {
    if color == Vec3::ONE { color } else { color.map(srgb_from_linear) }
}

pub fn ink(color: Vec3, opacity: f32) -> [u8; 4] {
    (srgb(color).extend(opacity).clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 0.5)
        .to_array()
        .map(|channel| channel as u8)
}

/// The part of a quad between two shares of its sides.
pub fn part_of(quad: Quad, from: Vec2, to: Vec2) -> Quad {
    let corner = quad.corner + quad.across * from.x + quad.down * from.y;
    Quad { corner, across: quad.across * (to.x - from.x), down: quad.down * (to.y - from.y), ..quad }
}

fn sort(items: &mut [(Depth, FlatDraw)]) {
    karst_mem::sort_by_key(items, |(depth, _)| *depth);
}

impl Painter<'_> {
    pub fn depth(&self, order: f32, height_m: f64, rank: (u8, u64)) -> Depth {
        Depth { order, lowness: if self.canvas.y_sorted.contains(&order) { -height_m } else { 0.0 }, rank }
    }

    /// All the quads that `paint` adds are at one depth.
    pub fn at_depth<T>(&mut self, depth: Depth, paint: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.quads.len() as u32;
        let outcome = paint(self);
        let own = first..self.quads.len() as u32;
        self.items.extend((!own.is_empty()).then_some((depth, FlatDraw::Quads(own))));
        outcome
    }

    pub fn shape(&mut self, quad: Quad) {
        if self.lens.sees(&quad) && self.quads.len() < MAX_QUADS {
            self.quads.push(quad);
        }
    }

    /// `quad` is where the frame would be if it had not been trimmed.
    pub fn picture(&mut self, frame: &Frame, quad: Quad) {
        self.cutting(frame, [UVec2::ZERO, frame.whole], quad);
    }

    /// A box of a frame, in its pixels before trimming.
    fn cutting(&mut self, frame: &Frame, [from, to]: [UVec2; 2], quad: Quad) {
        let (first, end) = (from.max(frame.inset), to.min(frame.inset + frame.size));
        if !self.lens.sees(&quad) || first.cmpge(end).any() {
            return;
        }
        let style = quad.style | if (end - first).max_element() > PAGE_TEXELS { Quad::HARD } else { 0 };
        let share = |pixel: UVec2| (pixel - from).as_vec2() / (to - from).as_vec2();
        for y in (first.y..end.y).step_by(PAGE_TEXELS as usize) {
            for corner in (first.x..end.x).step_by(PAGE_TEXELS as usize).map(|x| UVec2::new(x, y)) {
                let size = (end - corner).min(UVec2::splat(PAGE_TEXELS));
                let own =
                    if size == to - from { quad } else { part_of(quad, share(corner), share(corner + size)) };
                let is_whole = size == frame.size;
                let piece =
                    (!is_whole).then(|| Frame::of(&frame.image, frame.corner + corner - frame.inset, size));
                if let Some(own) = (is_whole || self.lens.sees(&own))
                    .then(|| self.placed(piece.as_ref().unwrap_or(frame), Quad { style, ..own }))
                    .flatten()
                {
                    self.shape(own);
                }
            }
        }
    }

    /// Bends a frame that fills a box, as `lens` has it. Unless `is_cut`, it goes on to the left and right.
    pub fn bent_picture(
        &mut self,
        lens: &Lens,
        frame: &Frame,
        [from, to]: [DVec2; 2],
        (color, style): (Vec4, u32),
        depth: Depth,
    ) {
        let size = frame.whole.as_dvec2();
        let look = lens.bent_look(from, (to - from) / size, Some([from.y, to.y]), Some([DVec2::ZERO, size]));
        if let Some(look) = look
            && let Some(portrait) = self.portraits.of_frame(frame, self.workers, self.changes)
        {
            self.items
                .push((depth, FlatDraw::Bent { grid: 0, portrait, look: BentLook { color, style, ..look } }));
        }
    }

    /// All that `paint` adds is put in order among itself, tinted, and then is at one depth.
    pub fn together<T>(
        &mut self,
        depth: Depth,
        (tint, style): (Vec4, u32),
        paint: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (first, first_quad) = (self.items.len(), self.quads.len());
        let outcome = paint(self);
        sort(&mut self.items[first..]);
        for (own, draw) in &mut self.items[first..] {
            *own = depth;
            if let FlatDraw::Bent { look, .. } = draw {
                (look.color, look.style) = (look.color * tint, look.style | style);
            }
        }
        for quad in &mut self.quads[first_quad..] {
            quad.color = (Vec4::from(quad.color.map(f32::from)) * tint + 0.5).to_array().map(|own| own as u8);
            quad.style |= style;
        }
        outcome
    }

    /// With the frame's own pixels as its picture.
    pub fn placed(&mut self, frame: &Frame, quad: Quad) -> Option<Quad> {
        let region = self.atlas.place(frame, self.changes)?;
        let corners = [region.corner.x, region.corner.y, frame.size.x, frame.size.y].map(|own| own as u16);
        Some(Quad { region: corners, style: quad.style | region.page, ..quad })
    }

    /// The borders take `px_per_texel`, or less if there is no room for them.
    pub fn nine_slices(
        &mut self,
        frame: &Frame,
        [left, top, right, bottom]: [u32; 4],
        px_per_texel: Vec2,
        quad: Quad,
    ) {
        let (near, far, size) = (
            UVec2::new(left, top),
            UVec2::new(right, bottom),
            Vec2::new(quad.across.length(), quad.down.length()),
        );
        let per_texel = (px_per_texel / size).min(1.0 / (near + far).as_vec2().max(Vec2::ONE));
        let shares = [Vec2::ZERO, near.as_vec2() * per_texel, 1.0 - far.as_vec2() * per_texel, Vec2::ONE];
        let cuts = [UVec2::ZERO, near, frame.whole - far, frame.whole];
        for (x, y) in (0..9).map(|index| (index % 3, index / 3)) {
            let [from, to] = [0, 1].map(|step| Vec2::new(shares[x + step].x, shares[y + step].y));
            let own = Quad { style: quad.style | Quad::HARD, ..part_of(quad, from, to) };
            self.cutting(frame, [0, 1].map(|step| UVec2::new(cuts[x + step].x, cuts[y + step].y)), own);
        }
    }

    /// Moves the quads to `shown`, from back to front, and joins all the runs that it can.
    pub fn finish(mut self, shown: &mut Vec<Quad>, mut draws: Vec<FlatDraw>) -> Vec<FlatDraw> {
        sort(&mut self.items);
        draws.clear();
        for (_, item) in self.items {
            let first = shown.len() as u32;
            match (item, draws.last_mut()) {
                (FlatDraw::Quads(own), last) => {
                    shown.extend(&self.quads[own.start as usize..own.end as usize]);
                    match last {
                        Some(FlatDraw::Quads(run)) => run.end = shown.len() as u32,
                        _ => draws.push(FlatDraw::Quads(first..shown.len() as u32)),
                    }
                }
                (FlatDraw::Crowd { quad, points }, _) => {
                    shown.push(self.quads[quad as usize]);
                    draws.push(FlatDraw::Crowd { quad: first, points });
                }
                (grid, _) => draws.push(grid),
            }
        }
        self.quads.clear();
        draws
    }
}
