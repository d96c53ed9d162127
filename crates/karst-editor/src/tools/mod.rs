//! The tools of the view, one to a file. Each is given the pointer, and changes the workshop's draft; all that it does
//! between a press and a release is one step to undo.

mod block_box;
mod block_brush;
mod block_stamp;
mod blocks;
mod brush;
mod flatten;
mod gizmo;
mod hole;
mod lake;
mod noise;
mod paint;
mod plants;
mod raise;
mod ramp;
mod scripted;
mod select;
mod smooth;
mod tile_box;
mod tile_brush;
mod tile_fill;
mod tiles;

use brush::Brushing;
use egui::{Modifiers, Pos2, Ui};
pub use gizmo::AXIS_COLORS;
use gizmo::Handles;
pub use scripted::Scripted;
pub use tiles::TileChoice;

use crate::Workshop;
use crate::viewport::Sketch;

#[derive(Clone, Copy)]
pub struct Hand {
    pub pointer: Pos2,
    pub keys: Modifiers,
    pub is_down: bool,
    /// It is down, or free and over the view.
    pub is_near: bool,
}

/// What a tool works with.
pub struct Work<'a> {
    pub shop: &'a mut Workshop,
    pub shared: &'a mut Shared,
    pub hand: Hand,
}

pub trait Tool {
    fn name(&self) -> &str;

    fn keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// One line, for the status bar.
    fn help(&self) -> &str;

    /// In a row over the view.
    fn options(&mut self, ui: &mut Ui, work: Work);

    fn press(&mut self, work: Work);

    /// When the pointer moves, with no time, and in each tick.
    fn drag(&mut self, work: Work, seconds: f64);

    fn release(&mut self, _: Work) {}

    fn sketch(&mut self, work: Work, sketch: &Sketch);
}

/// The settings that stay as they are from one tool to the next.
pub struct Shared {
    pub radius_m: f64,
    /// The side of the brushes for tiles and blocks.
    pub brush_tiles: i32,
    /// The name of the block that is laid.
    pub block: String,
    pub strength: f64,
    /// The share of the radius over which a brush fades.
    pub falloff: f64,
    pub snaps: bool,
    /// In metres, in degrees, and of a scale.
    pub snap_steps: [f64; 3],
    pub is_local: bool,
}

impl Shared {
    pub const RADII_M: std::ops::RangeInclusive<f64> = 1.0..=200.0;

    pub fn resize(&mut self, factor: f64) {
        self.brush_tiles = (self.brush_tiles + if factor > 1.0 { 1 } else { -1 }).clamp(1, 32);
        self.radius_m = (self.radius_m * factor).clamp(*Self::RADII_M.start(), *Self::RADII_M.end());
    }
}

pub struct Tools {
    all: Vec<Box<dyn Tool>>,
    built_in: usize,
    medium: Medium,
    pub chosen: usize,
    pub shared: Shared,
    /// The game's own modules that have only buttons.
    pub panels: Vec<Scripted>,
    /// Those in `editor/`, as last read.
    modules: Option<Vec<String>>,
}

/// What the space that is shown is made of.
#[derive(Clone, Copy, PartialEq, Default)]
struct Medium {
    is_flat: bool,
    has_blocks: bool,
    /// As well as blocks.
    has_terrain: bool,
}

/// Those for objects come first.
fn built_in(Medium { is_flat, has_terrain, has_blocks }: Medium) -> Vec<Box<dyn Tool>> {
    let selects = [None, Some(Handles::Move), Some(Handles::Rotate), Some(Handles::Scale)]
        .map(|handles| Box::new(select::Select::new(handles)) as Box<dyn Tool>);
    let others: Vec<Box<dyn Tool>> = if is_flat {
        vec![
            Box::new(tile_brush::TileBrush::default()),
            Box::new(tile_box::TileBox::default()),
            Box::new(tile_fill::TileFill),
        ]
    } else if has_blocks && !has_terrain {
        Vec::new()
    } else {
        vec![
            Brushing::tool(raise::Raise::UP),
            Brushing::tool(raise::Raise::DOWN),
            Brushing::tool(smooth::Smooth),
            Brushing::tool(flatten::Flatten::default()),
            Box::new(ramp::Ramp::default()),
            Brushing::tool(noise::Noise::default()),
            Brushing::tool(paint::Paint::default()),
            Brushing::tool(hole::Hole),
            Brushing::tool(plants::Plants::default()),
            Box::new(lake::Lake::default()),
        ]
    };
    let blocks: [Box<dyn Tool>; 3] = [
        Box::new(block_brush::BlockBrush::default()),
        Box::new(block_box::BlockBox::default()),
        Box::new(block_stamp::BlockStamp::default()),
    ];
    selects.into_iter().chain(others).chain(blocks.into_iter().filter(|_| has_blocks)).collect()
}

impl Default for Tools {
    fn default() -> Self {
        let all = built_in(Medium::default());
        let shared = Shared {
            radius_m: 8.0,
            brush_tiles: 1,
            block: String::new(),
            strength: 0.5,
            falloff: 1.0,
            snaps: false,
            snap_steps: [0.5, 15.0, 0.1],
            is_local: false,
        };
        Self {
            built_in: all.len(),
            medium: Medium::default(),
            all,
            chosen: 1,
            shared,
            panels: Vec::new(),
            modules: None,
        }
    }
}

impl Tools {
    /// Where the list of tools is divided: after those for objects, and after the rest of Karst's own.
    pub fn starts_a_group(&self, index: usize) -> bool {
        index == 4 || index == self.built_in
    }

    pub fn all(&self) -> impl Iterator<Item = &dyn Tool> {
        self.all.iter().map(|tool| &**tool)
    }

    pub fn current(&self) -> &dyn Tool {
        &*self.all[self.chosen]
    }

    pub fn choose_by_key(&mut self, chord: &str) -> bool {
        let found =
            self.all().position(|tool| tool.keys().contains(&chord)).or((chord == "Escape").then_some(1));
        found.inspect(|index| self.chosen = *index).is_some()
    }

    /// Offers those for terrain, tiles or blocks, as the world needs.
    pub fn suit(&mut self, shop: &Workshop) {
        let (world, space) = (shop.play.session.game.world(), shop.play.session.game.space());
        let medium = Medium {
            is_flat: shop.eye.is_flat,
            has_terrain: world.terrain(space).is_ok(),
            has_blocks: world.made_blocks(space).is_ok(),
        };
        let medium = Medium { has_terrain: medium.has_terrain && medium.has_blocks, ..medium };
        if std::mem::replace(&mut self.medium, medium) != medium {
            let own = built_in(medium);
            let old = std::mem::replace(&mut self.built_in, own.len());
            self.all.splice(..old, own);
            self.chosen = 1;
        }
    }

    /// After a tile has been chosen.
    pub fn take_a_tile_tool(&mut self) {
        self.chosen = if (4..self.built_in).contains(&self.chosen) { self.chosen } else { 4 };
    }

    pub fn forget_scripted(&mut self) {
        self.modules = None;
    }

    pub fn find_scripted(&mut self, shop: &mut Workshop) {
        let is_module = |path: &String| path.ends_with(".luau") && path.matches('/').count() == 1;
        let modules: Vec<String> = shop.play.files.below("editor").into_iter().filter(is_module).collect();
        if shop.play.session.has_started() && self.modules.replace(modules.clone()).as_ref() != Some(&modules)
        {
            let (tools, panels): (Vec<_>, _) =
                modules.iter().filter_map(|path| Scripted::read(shop, path)).partition(Scripted::is_a_tool);
            self.all.truncate(self.built_in);
            self.all.extend(tools.into_iter().map(|tool| Box::new(tool) as Box<dyn Tool>));
            (self.panels, self.chosen) = (panels, self.chosen.min(self.all.len() - 1));
        }
    }

    fn with(&mut self, shop: &mut Workshop, hand: Hand, call: impl FnOnce(&mut dyn Tool, Work)) {
        call(&mut *self.all[self.chosen], Work { shop, shared: &mut self.shared, hand });
    }

    pub fn options(&mut self, ui: &mut Ui, shop: &mut Workshop, hand: Hand) {
        self.with(shop, hand, |tool, work| tool.options(ui, work));
    }

    pub fn press(&mut self, shop: &mut Workshop, hand: Hand) {
        self.with(shop, hand, |tool, work| tool.press(work));
    }

    pub fn drag(&mut self, shop: &mut Workshop, hand: Hand, seconds: f64) {
        self.with(shop, hand, |tool, work| tool.drag(work, seconds));
    }

    pub fn release(&mut self, shop: &mut Workshop, hand: Hand) {
        self.with(shop, hand, |tool, work| tool.release(work));
    }

    pub fn sketch(&mut self, shop: &mut Workshop, hand: Hand, sketch: &Sketch) {
        self.with(shop, hand, |tool, work| tool.sketch(work, sketch));
    }
}

impl Work<'_> {
    /// The ground under the pointer.
    fn ground(&self) -> Option<glam::DVec3> {
        self.shop.ground_under(self.shop.eye.ray(self.hand.pointer)).filter(|_| self.hand.is_near)
    }
}
