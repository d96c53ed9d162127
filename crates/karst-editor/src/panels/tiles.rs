//! The layers of a 2D game, and the palette of the chosen one's tiles.

use egui::{Align2, Color32, FontId, Rect, Sense, StrokeKind, TextureHandle, TextureOptions, Ui, pos2, vec2};
use karst_core::sheet::{Cell, Choice, Frame, TileKind};
use rustc_hash::FxHashMap;

use super::theme::{ACCENT, WELL, heading};
use super::thumbnail;
use crate::Workshop;

const SIDE: f32 = 38.0;

#[derive(Default)]
pub struct Palette {
    /// By their image's address, which the frame beside each keeps from being used again.
    pictures: FxHashMap<(usize, [u32; 2]), (Frame, TextureHandle)>,
}

/// Of an autotile, one that stands alone.
fn sample(kind: &TileKind) -> Option<&Frame> {
    kind.frames.get(if let Choice::Joined(joins, _) = &kind.choice { joins[0][0] as usize } else { 0 })
}

impl Palette {
    /// Returns whether a tile was clicked.
    pub fn show(&mut self, shop: &mut Workshop, ui: &mut Ui) -> bool {
        let Some(kinds) = shop.with_layer(|_, layer| std::sync::Arc::clone(&layer.grid.kinds)) else {
            ui.weak("The game has no layers of tiles now.");
            return false;
        };
        heading(ui, "Layers");
        let world = shop.play.session.game.world();
        let mut layers: Vec<_> = world
            .flat(world.seen_space())
            .iter()
            .flat_map(|flat| flat.layers.iter().rev())
            .map(|own| (own.spec.look.order, own.spec.name.clone()))
            .collect();
        drop(world);
        layers.sort_by(|a, b| b.0.total_cmp(&a.0));
        ui.horizontal_wrapped(|ui| {
            layers
                .into_iter()
                .for_each(|(_, name)| _ = ui.selectable_value(&mut shop.tiles.layer, name.clone(), name))
        });
        heading(ui, "Tiles");
        let mut kinds: Vec<_> = kinds.iter().collect();
        kinds.sort_by_key(|(id, kind)| (*id & Cell::NUMBERED != 0).then_some(**id).ok_or(&kind.name));
        let clicked = ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            kinds
                .into_iter()
                .filter(|(id, kind)| self.swatch(ui, kind, **id == shop.tiles.cell.id()))
                .last()
                .map(|(id, _)| *id)
        });
        clicked.inner.inspect(|id| shop.tiles.cell = Cell(id | shop.tiles.cell.0 & Cell::FLIPS)).is_some()
    }

    fn swatch(&mut self, ui: &mut Ui, kind: &TileKind, is_chosen: bool) -> bool {
        let (area, response) = ui.allocate_exact_size(vec2(SIDE, SIDE), Sense::click());
        let is_auto = matches!(kind.choice, Choice::Joined(..));
        if ui.is_rect_visible(area) {
            ui.painter().rect_filled(area, 3.0, WELL);
            if let Some(frame) = sample(kind) {
                let key = (std::sync::Arc::as_ptr(&frame.image).addr(), frame.corner.to_array());
                let load = || {
                    (
                        frame.clone(),
                        ui.ctx().load_texture(
                            &kind.name,
                            thumbnail::of_frame(frame, 32),
                            TextureOptions::NEAREST,
                        ),
                    )
                };
                let picture = self.pictures.entry(key).or_insert_with(load).1.id();
                ui.painter().image(
                    picture,
                    area.shrink(3.0),
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
            }
            if is_auto {
                ui.painter().rect_filled(
                    area.with_min_y(area.bottom() - 11.0),
                    3.0,
                    Color32::from_black_alpha(190),
                );
                ui.painter().text(
                    area.center_bottom(),
                    Align2::CENTER_BOTTOM,
                    "auto",
                    FontId::proportional(10.0),
                    ACCENT,
                );
            }
            is_chosen.then(|| ui.painter().rect_stroke(area, 3.0, (2.0, ACCENT), StrokeKind::Inside));
        }
        response.on_hover_text(format!("{} {}", kind.name, kind.class)).clicked()
    }
}
