//! The frame of the block tools: the block that they share, what the pointer is on, and the cursor.

use egui::{Color32, ComboBox, Sense, Ui, vec2};
use glam::{DAffine3, DVec3, IVec3};
use karst_core::Bounds;
use karst_world::blocks::{Area, Blocks, block_at};
use karst_world::generator::{Kind, Look};

use super::Work;
use crate::panels::theme::{ACCENT, FAULT};
use crate::picking::BLOCKS_M;
use crate::viewport::Sketch;

/// A face under the pointer.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub block: IVec3,
    pub normal: IVec3,
}

impl Spot {
    /// The block itself, or the place before its face.
    pub fn cell(self, is_within: bool) -> IVec3 {
        if is_within { self.block } else { self.block + self.normal }
    }
}

impl Work<'_> {
    /// Where there is no block, it is on the plane at height 0, so that an empty world can be begun.
    pub(super) fn spot_in(&self, blocks: &Blocks) -> Option<Spot> {
        let ray = Some(self.shop.eye.ray(self.hand.pointer)).filter(|_| self.hand.is_near)?;
        let hit = blocks.cast(ray.origin, ray.direction, BLOCKS_M, |kind| kind.look != Look::Liquid);
        let on_plane =
            || ray.on_plane(DVec3::ZERO, DVec3::Y).filter(|own| own.distance(ray.origin) < BLOCKS_M);
        hit.map(|own| Spot { block: own.place, normal: own.normal })
            .or_else(|| Some(Spot { block: block_at(on_plane()?).with_y(-1), normal: IVec3::Y }))
    }

    pub(super) fn spot(&self) -> Option<Spot> {
        self.spot_in(&self.shop.blocks()?)
    }

    /// With Shift it takes the block under the pointer instead, and returns `None`.
    pub(super) fn spot_or_pick(&mut self, blocks: &Blocks) -> Option<Spot> {
        let spot = self.spot_in(blocks)?;
        if let Some(kind) = Some(blocks.get(spot.block)).filter(|kind| self.hand.keys.shift && *kind != 0) {
            self.shared.block.clone_from(&blocks.kinds()[kind].name);
        }
        Some(spot).filter(|_| !self.hand.keys.shift)
    }

    /// Air with Ctrl. A choice that the recipe no longer has gives way to its first opaque kind.
    pub(super) fn chosen(&self, blocks: &Blocks) -> Kind {
        let usual = || blocks.kinds().first(Look::Opaque).min(blocks.kinds().all.len() as Kind - 2);
        if self.hand.keys.ctrl {
            0
        } else {
            blocks.kinds().named(&self.shared.block).unwrap_or_else(|_| usual())
        }
    }

    pub(super) fn cage(&self, [first, last]: Area, sketch: &Sketch) {
        let (size, color) = (last - first + 1, if self.hand.keys.ctrl { FAULT } else { ACCENT });
        sketch.cage(
            Bounds { min: glam::Vec3::ZERO, max: size.as_vec3() },
            DAffine3::from_translation(first.as_dvec3()),
            color,
        );
        let text = if size == IVec3::ONE {
            format!("{}, {}, {}", first.x, first.y, first.z)
        } else {
            format!("{} × {} × {}", size.x, size.y, size.z)
        };
        sketch.label(first.as_dvec3() + size.as_dvec3().with_y(0.0) / 2.0, &text, Color32::WHITE);
    }

    pub(super) fn palette(&mut self, ui: &mut Ui) {
        let game = &self.shop.play.session.game;
        let Some((made, blocks)) =
            game.world().made_blocks(game.space()).ok().cloned().zip(self.shop.blocks())
        else {
            return;
        };
        let swatch = |ui: &mut Ui, kind: Kind| {
            let ([red, green, blue], area) = (
                made.palette.colors[usize::from(kind)],
                ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover()).0,
            );
            ui.painter().rect_filled(area, 3.0, Color32::from_rgb(red, green, blue));
        };
        let (chosen, mut all): (_, Vec<_>) = (self.chosen(&blocks), blocks.kinds().declared().collect());
        all.sort_by_key(|(_, own)| &own.name);
        swatch(ui, chosen);
        ComboBox::from_id_salt("block").height(480.0).selected_text(&blocks.kinds()[chosen].name).show_ui(
            ui,
            |ui| {
                for (kind, own) in all {
                    ui.horizontal(|ui| {
                        swatch(ui, kind);
                        ui.selectable_label(kind == chosen, &own.name)
                            .clicked()
                            .then(|| self.shared.block.clone_from(&own.name));
                    });
                }
            },
        );
    }
}
