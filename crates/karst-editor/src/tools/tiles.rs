//! The frame of the tile tools: the layer and the tile that they share, and the cursor.

use egui::{Color32, Ui};
use glam::{IVec2, Vec3Swizzles};
use karst_core::sheet::Cell;
use karst_sim::flat::TileLayer;

use super::Work;
use crate::Workshop;
use crate::panels::theme::ACCENT;
use crate::viewport::Sketch;

/// What the palette has chosen.
#[derive(Default)]
pub struct TileChoice {
    pub layer: String,
    pub cell: Cell,
}

impl Workshop {
    /// `None` if there are no layers. A choice that no longer fits becomes one that does.
    pub(crate) fn with_layer<T>(
        &mut self,
        work: impl FnOnce(&karst_sim::World, &TileLayer) -> T,
    ) -> Option<T> {
        let world = self.play.session.game.world();
        let layers = &world.flat(world.seen_space()).ok()?.layers;
        let layer = layers
            .iter()
            .find(|own| own.spec.name == self.tiles.layer)
            .or(layers.iter().find(|own| own.can_collide))
            .or(layers.first())?;
        self.tiles.layer.clone_from(&layer.spec.name);
        if !layer.grid.kinds.contains_key(&self.tiles.cell.id()) {
            self.tiles.cell =
                Cell(layer.grid.kinds.iter().min_by_key(|(_, kind)| &kind.name).map_or(0, |(id, _)| *id));
        }
        Some(work(&world, layer))
    }

    /// The bottom left of its tile 0, 0, as this view shows it.
    fn shown_origin(&self, layer: &TileLayer) -> glam::DVec2 {
        let look = &layer.spec.look;
        (self.eye.position.xy() - look.parallax_origin) * (1.0 - look.parallax.as_dvec2())
    }
}

impl Work<'_> {
    /// The cell under the pointer.
    pub(super) fn cell(&mut self) -> Option<IVec2> {
        let at = self.ground()?.xy();
        self.shop.with_layer(|_, _| ())?;
        let world = self.shop.play.session.game.world();
        world
            .layer(world.seen_space(), &self.shop.tiles.layer)
            .ok()
            .map(|layer| layer.cell_at(at - self.shop.shown_origin(layer)))
    }

    /// With Shift it takes the tile under the pointer instead, and returns `None`.
    pub(super) fn cell_or_pick(&mut self) -> Option<IVec2> {
        let place = self.cell()?;
        let picked = self
            .shop
            .with_layer(|world, layer| world.tiles(layer).get(place))
            .filter(|own| self.hand.keys.shift && own.id() != 0);
        self.shop.tiles.cell = picked.unwrap_or(self.shop.tiles.cell);
        Some(place).filter(|_| !self.hand.keys.shift)
    }

    /// Ctrl erases.
    pub(super) fn paint(&mut self, name: &'static str, places: impl IntoIterator<Item = IVec2>) {
        let (layer, cell) = (
            self.shop.tiles.layer.clone(),
            if self.hand.keys.ctrl { Cell::EMPTY } else { self.shop.tiles.cell },
        );
        self.shop.set_tiles(name, &layer, places.into_iter().map(|place| (place, cell)));
    }

    pub(super) fn outline(&mut self, [first, last]: [IVec2; 2], sketch: &Sketch) {
        let world = self.shop.play.session.game.world();
        let Ok(layer) = world.layer(world.seen_space(), &self.shop.tiles.layer) else { return };
        let at =
            |x: i32, y: i32| (layer.corner_of(IVec2::new(x, y)) + self.shop.shown_origin(layer)).extend(0.0);
        let (end, faint) = (last + 1, Color32::from_white_alpha(28));
        if self.shop.eye.metres_per_point(at(first.x, first.y)) * 8.0 < layer.tile_m.min_element() {
            for step in -3..=3 {
                let edge = if step > 0 { end + step - 1 } else { first + step };
                sketch.line([at(edge.x, first.y - 3), at(edge.x, end.y + 2)], (1.0, faint));
                sketch.line([at(first.x - 3, edge.y), at(end.x + 2, edge.y)], (1.0, faint));
            }
        }
        sketch.path(
            &[
                at(first.x, first.y),
                at(end.x, first.y),
                at(end.x, end.y),
                at(first.x, end.y),
                at(first.x, first.y),
            ],
            2.0,
            ACCENT,
        );
        let size = end - first;
        sketch.label(
            at(first.x, first.y).midpoint(at(end.x, first.y)),
            &if size == IVec2::ONE {
                format!("{}, {}", first.x, first.y)
            } else {
                format!("{} × {}", size.x, size.y)
            },
            Color32::WHITE,
        );
    }
}

pub fn options(ui: &mut Ui, shop: &mut Workshop) {
    let cell = shop.tiles.cell;
    match shop.with_layer(|_, layer| format!("{} on {}", layer.name_of(cell).unwrap_or_default(), layer.spec.name)) {
        Some(text) => ui.label(text),
        None => ui.weak("The game has no layers of tiles now. Add one with tiles.add_layer, or play to a level and press F12."),
    };
    for (name, bit) in [("Flip X", Cell::FLIP_X), ("Flip Y", Cell::FLIP_Y), ("Diagonal", Cell::FLIP_DIAGONAL)]
    {
        shop.tiles.cell.0 ^= bit * u32::from(ui.checkbox(&mut cell.has(bit), name).changed());
    }
}
