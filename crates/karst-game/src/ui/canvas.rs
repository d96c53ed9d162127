//! Shapes, pictures and text as triangles. Lengths are in pixels, and colours are sRGB with opacity.

use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use glam::{Vec2, Vec4};
use karst_assets::Files;
use karst_core::Result;
use karst_core::frame::FrameData;
use karst_core::ui::{UiDraw, UiVertex};
use karst_script::widgets::Icon;

use super::GLYPH_ATLAS;
use super::fonts::{Fonts, Lettering, Shaped};
use super::pictures::Pictures;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn at(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn grown(self, by: f32) -> Self {
        self.inset(Vec2::splat(-by))
    }

    pub fn inset(self, by: Vec2) -> Self {
        Self { min: (self.min + by).min(self.center()), max: (self.max - by).max(self.center()) }
    }

    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }
}

pub struct Canvas<'a> {
    pub frame: &'a mut FrameData,
    pub fonts: &'a mut Fonts,
    pub pictures: &'a mut Pictures,
    pub files: &'a Files,
    pub clip: Rect,
}

impl Canvas<'_> {
    pub fn shape(&mut self, lettering: &Lettering) -> Result<Rc<Shaped>> {
        self.fonts.shape(self.files, lettering)
    }

    pub fn fill(&mut self, area: Rect, corner: f32, color: Vec4) {
        if color.w > 0.0 && area.size().min_element() > 0.0 {
            self.bands(area, corner, &[(0.5, Vec4::ZERO), (-0.5, color)], true);
        }
    }

    /// Inside the edge.
    pub fn outline(&mut self, area: Rect, corner: f32, width: f32, color: Vec4) {
        if color.w > 0.0 && width > 0.0 {
            let width = width.round().max(1.0);
            self.bands(
                area,
                corner,
                &[(0.5, Vec4::ZERO), (-0.5, color), (0.5 - width, color), (-0.5 - width, Vec4::ZERO)],
                false,
            );
        }
    }

    pub fn line(&mut self, [from, to]: [Vec2; 2], width: f32, color: Vec4) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.add(
            GLYPH_ATLAS,
            [from - side, from + side, to - side, to + side].map(|at| vertex(at, Vec2::ZERO, color)),
            [0, 1, 2, 2, 1, 3],
        );
    }

    pub fn text(&mut self, shaped: &Shaped, corner: Vec2, color: Vec4, shadow: Vec4) {
        let drop = Vec2::splat((shaped.size_px / 16.0).round().max(1.0));
        for (corner, ink, is_shadow) in
            [(corner.round() + drop, shadow, true), (corner.round(), color, false)]
        {
            for (key, origin) in shaped.glyphs.iter().filter(|_| ink.w > 0.0) {
                if !self.clip.grown(2.0 * shaped.size_px).contains(corner + origin) {
                    continue;
                }
                if let Some(glyph) = self.fonts.glyph(self.frame, *key) {
                    let ink = if glyph.has_own_color && !is_shadow { Vec4::ONE.with_w(ink.w) } else { ink };
                    self.quad(GLYPH_ATLAS, glyph.place.moved(corner + origin), glyph.uv, ink);
                }
            }
        }
    }

    /// With `slice` above 0, that many pixels at each edge are drawn `scale` times their size, and the rest stretches.
    pub fn picture(&mut self, icon: &Icon, area: Rect, (slice, scale): (f32, f32), tint: Vec4) -> Result<()> {
        let size = self.pictures.size(self.files, icon)?;
        let zoom = if slice > 0.0 { scale } else { (area.size() / size).max_element() };
        let atlas = self.pictures.texture(self.frame, self.files, icon, zoom)?;
        let cuts = |outer: Rect, inner: Rect| [outer.min, inner.min, inner.max, outer.max];
        let whole = Rect::at(Vec2::ZERO, Vec2::ONE);
        let (places, uvs) =
            (cuts(area, area.grown(-(slice * scale).round())), cuts(whole, whole.inset(slice / size)));
        let vertices = (0..16).map(|index| {
            let pick = |cuts: [Vec2; 4]| Vec2::new(cuts[index % 4].x, cuts[index / 4].y);
            vertex(pick(places), pick(uvs), tint)
        });
        self.add(
            atlas,
            vertices,
            [0, 1, 2, 4, 5, 6, 8, 9, 10]
                .into_iter()
                .flat_map(|first| [0, 1, 4, 4, 1, 5].map(|step| first + step)),
        );
        Ok(())
    }

    fn quad(&mut self, atlas: u32, area: Rect, uv: Rect, color: Vec4) {
        let corner = |rect: Rect, share: Vec2| rect.min + rect.size() * share;
        let vertices = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|share| vertex(corner(area, share), corner(uv, share), color));
        self.add(atlas, vertices, [0, 1, 2, 2, 1, 3]);
    }

    /// Joins copies of a rounded outline, each so far out and of its own colour. Fading over one pixel smooths an edge.
    fn bands(&mut self, area: Rect, corner: f32, rims: &[(f32, Vec4)], is_filled: bool) {
        let corner = corner.min(area.size().min_element() / 2.0);
        let steps = if corner < 1.0 { 1 } else { (2.0 * corner.sqrt()).min(24.0) as u32 + 2 };
        let count = 4 * (steps + 1);
        let vertices = rims.iter().flat_map(|&(out, color)| {
            let radius = if corner < 1.0 { 0.0 } else { (corner + out).max(0.0) };
            let core = area.grown(out - radius);
            let centers =
                [core.max, Vec2::new(core.min.x, core.max.y), core.min, Vec2::new(core.max.x, core.min.y)];
            (0..count).map(move |index| {
                let (quarter, step) = (index / (steps + 1), index % (steps + 1));
                let angle = (quarter as f32 + step as f32 / steps as f32) * FRAC_PI_2;
                vertex(centers[quarter as usize] + Vec2::from_angle(angle) * radius, Vec2::ZERO, color)
            })
        });
        let last = (rims.len() as u32 - 1) * count;
        let strips = (0..last).flat_map(|index| {
            let next = index / count * count + (index + 1) % count;
            [index, next, index + count, index + count, next, next + count]
        });
        let middle =
            (1..count - 1).filter(|_| is_filled).flat_map(|index| [last, last + index, last + index + 1]);
        self.add(GLYPH_ATLAS, vertices, strips.chain(middle));
    }

    fn add(
        &mut self,
        atlas: u32,
        vertices: impl IntoIterator<Item = UiVertex>,
        indices: impl IntoIterator<Item = u32>,
    ) {
        let list = &mut self.frame.ui;
        let (first_vertex, first_index) = (list.vertices.len() as u32, list.indices.len() as u32);
        list.vertices.extend(vertices);
        list.indices.extend(indices.into_iter().map(|index| first_vertex + index));
        let (end, Rect { min, max }) = (list.indices.len() as u32, self.clip);
        let clip_px = [min.x, min.y, max.x, max.y].map(|edge| edge.round() as u32);
        match list.draws.last_mut() {
            Some(last) if (last.atlas, last.clip_px) == (atlas, clip_px) => last.indices.end = end,
            _ => list.draws.push(UiDraw { atlas, indices: first_index..end, clip_px }),
        }
    }
}

fn vertex(place: Vec2, uv: Vec2, color: Vec4) -> UiVertex {
    let color = ((color * color.w).with_w(color.w) * 255.0).round().to_array().map(|value| value as u8);
    UiVertex { position_px: place.into(), uv: uv.into(), color }
}
