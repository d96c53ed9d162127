//! The terrain panel of a development run: a map of any step of the recipe, and its curves to drag.

use egui::Pos2;
use glam::{DVec2, Vec3Swizzles};
use karst_core::frame::{Change, FrameData};
use karst_core::ui::AtlasUpdate;
use karst_core::{Error, Result};
use karst_game::output::write_file;

use karst_world::Landform;
use karst_world::generator::Recipe;

use super::Play;
use crate::show::Event;
use crate::terrain_panel::{MAP_ATLAS, Part, TerrainPanel};

/// From above, and from the side.
const MAP_PIXELS: [[u32; 2]; 2] = [[192, 192], [1_024, 512]];
const FIRST_WIDTHS_M: [f64; 2] = [8_192.0, 512.0];

#[derive(Default)]
pub struct Shaper {
    /// As last shown.
    panel: TerrainPanel,
    /// How many times the map has been made twice as wide.
    widenings: i32,
    /// Of the curve, and the pointer in the panel's own units.
    held_point: Option<usize>,
    pointer: Pos2,
    is_changed: bool,
    /// What the map was last drawn for.
    drawn: Option<(String, u64, DVec2, f64)>,
}

impl Play {
    /// Returns whether the event was the panel's.
    pub(super) fn shape(&mut self, event: &Event) -> Result<bool> {
        let Some(shaper) = &mut self.shaper else { return Ok(false) };
        let (part, panel) = (shaper.panel.part_at(shaper.pointer), &mut shaper.panel);
        match (event, part) {
            (Event::Pointer(Some(pointer)), _) => {
                shaper.pointer = (*pointer / panel.scale.max(0.1)).to_array().into();
                let Some(index) = shaper.held_point else { return Ok(false) };
                panel.graph().drag(&mut panel.points, index, shaper.pointer);
                shaper.is_changed = true;
            }
            (Event::Control(_, "MouseLeft", 0.0), _) if shaper.held_point.take().is_some() => {
                self.keep_recipe()?
            }
            (_, None) => return Ok(false),
            (Event::Control(_, "WheelUp", 1.0), _) => shaper.widenings = (shaper.widenings - 1).max(-6),
            (Event::Control(_, "WheelDown", 1.0), _) => shaper.widenings = (shaper.widenings + 1).min(5),
            (Event::Control(_, "MouseLeft", 1.0), Some(Part::Name(index))) => panel.chosen = index,
            (Event::Control(_, "MouseLeft", 1.0), Some(Part::Point(index))) => {
                shaper.held_point = Some(index)
            }
            (Event::Control(_, "MouseLeft", 1.0), Some(Part::Graph)) => {
                shaper.held_point = panel.graph().add(&mut panel.points, shaper.pointer);
                shaper.is_changed |= shaper.held_point.is_some();
            }
            (Event::Control(_, "MouseRight", 1.0), Some(Part::Point(index))) if panel.points.len() > 2 => {
                panel.points.remove(index);
                shaper.is_changed = true;
                self.keep_recipe()?;
            }
            (Event::Control(_, name, _), _) if name.starts_with("Mouse") || name.starts_with("Wheel") => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Regenerates the world with the curve as it is now. One that is no curve is passed over.
    fn try_curve(&mut self) {
        let Some(Shaper { panel, .. }) =
            self.shaper.as_mut().and_then(|shaper| std::mem::take(&mut shaper.is_changed).then_some(shaper))
        else {
            return;
        };
        let mut world = self.session.game.world_mut();
        let space = world.seen_space();
        let text = world.landform(space).and_then(|(_, own)| {
            let recipe = own.recipe();
            recipe
                .curves
                .iter()
                .position(|curve| Some(&curve.name) == panel.names.get(panel.chosen))
                .map(|index| recipe.with_curve(index, &panel.points))
        });
        text.and_then(|text| Recipe::parse(&text).ok())
            .into_iter()
            .for_each(|recipe| _ = world.try_recipe(space, recipe));
    }

    /// Writes the recipe to its file. A preset gets one, which takes its place.
    fn keep_recipe(&mut self) -> Result<()> {
        self.try_curve();
        let world = self.session.game.world();
        let (Some(shaper), Some((origin, landform))) = (&mut self.shaper, world.landform(world.seen_space()))
        else {
            return Ok(());
        };
        let path = origin.recipe_path();
        let written = self
            .files
            .place_for(&path)
            .and_then(|place| write_file(&place, landform.recipe().text.as_bytes()));
        let note = format!("Saved to {path}");
        shaper.panel.note = written.as_ref().map_or_else(Error::to_string, |()| note);
        drop(world);
        self.session.note_keyframe()
    }

    pub(super) fn terrain_panel(&mut self, frame: &mut FrameData, size: [u32; 2]) -> Option<TerrainPanel> {
        self.try_curve();
        let eye = self.shaper.is_some().then(|| self.viewpoints(1.0)[0].camera.position)?;
        let (shaper, world) = (self.shaper.as_mut()?, self.session.game.world());
        let (panel, (_, landform)) = (&mut shaper.panel, world.landform(world.seen_space())?);
        let (recipe, steps) = (landform.recipe(), landform.names());
        panel.is_wide = matches!(landform, Landform::Side(_));
        let (eye, pixels) =
            (if panel.is_wide { eye.xy() } else { eye.xz() }, MAP_PIXELS[usize::from(panel.is_wide)]);
        let width_m = FIRST_WIDTHS_M[usize::from(panel.is_wide)] * f64::from(shaper.widenings).exp2();
        let of_biomes =
            recipe.curves.iter().map(|curve| curve.name.as_str()).filter(|name| !steps.contains(name));
        panel.names = steps.iter().copied().chain(of_biomes).map(str::to_owned).collect();
        panel.has_curve =
            panel.names.iter().map(|name| recipe.curves.iter().any(|curve| curve.name == *name)).collect();
        panel.chosen = panel.chosen.min(panel.names.len() - 1);
        let name = &panel.names[panel.chosen];
        // While a curve is held, a side view shows what comes of it, which the game behind the panel is too near to.
        let step = match steps.contains(&&**name) {
            _ if panel.is_wide && shaper.held_point.is_some() => steps[0],
            true => name,
            false => "biome",
        }
        .to_owned();
        if shaper.held_point.is_none() {
            panel.show(
                recipe
                    .curves
                    .iter()
                    .find(|curve| curve.name == *name)
                    .map(|curve| curve.points.clone())
                    .unwrap_or_default(),
            );
        }
        let centre = (eye / width_m * 8.0).round() * width_m / 8.0;
        let wanted = Some((step.clone(), landform.fingerprint(), centre, width_m));
        if let Some(Ok(map)) =
            (wanted != shaper.drawn).then(|| landform.preview(&step, centre, width_m, pixels))
        {
            let is_no_colour = |word: &&str| !word.starts_with('#');
            let legend = map
                .legend
                .split(", ")
                .map(|part| part.split(' ').filter(is_no_colour).collect::<Vec<_>>().join(" "))
                .collect::<Vec<_>>()
                .join(", ");
            (shaper.drawn, panel.legend) = (wanted, format!("{width_m} m across; {legend}"));
            frame.changes.push(Change::UpdateAtlas(AtlasUpdate {
                atlas: MAP_ATLAS,
                corner: None,
                image: map.image,
            }));
        }
        panel.eye = ((eye - centre) / width_m * DVec2::new(1.0, if panel.is_wide { -2.0 } else { 1.0 })
            + 0.5)
            .as_vec2();
        panel.fit(size);
        Some(panel.clone())
    }
}
