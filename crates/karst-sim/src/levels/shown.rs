//! Sends levels to the renderer as cameras near them, and takes them back as they leave.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use glam::{DVec3, Vec3};
use karst_assets::level::{Level, Outline};
use karst_core::Result;
use karst_core::fixture::Probe;
use karst_core::frame::{Change, FrameData, ModelId, ObjectId, ObjectStyle, Placement};
use karst_mem::Gather;
use karst_world::Pace;

use super::Sited;
use crate::entity::Motion;
use crate::{EntityId, SpaceId, World};

/// Far above any that a game's own models get.
const FIRST_MODEL: u64 = 1 << 56;
/// A level is kept until it is this many times its view distance away.
const LINGER: f64 = 1.15;

type Reading = JoinHandle<Result<Level>>;

#[derive(Default)]
pub(crate) struct ShownLevels {
    shown: BTreeMap<EntityId, Shown>,
    /// By path. `None` is one that failed, which is not tried again until its file changes.
    reading: BTreeMap<String, (Arc<Outline>, Option<Reading>)>,
    models_made: u64,
}

struct Shown {
    /// Holding it spares the tick from reading it again.
    level: Arc<Level>,
    /// The world's, when it was shown.
    outline: Arc<Outline>,
    model: ModelId,
    placement: Placement,
    taken: Vec<String>,
}

/// All that makes a level appear, as the object of an entity.
pub fn show_level(
    entity: u64,
    model: ModelId,
    level: &Level,
    style: ObjectStyle,
    placement: Placement,
    changes: &mut Vec<Change>,
) {
    let id = ObjectId::Entity(entity);
    changes.push(Change::AddModel(model, Arc::clone(&level.model)));
    changes.push(Change::AddObject { id, model, style, placements: vec![placement] });
    changes.push(Change::AddStill(id, Arc::clone(&level.still)));
    show_probes(entity, &level.outline, placement, changes);
}

fn show_probes(entity: u64, outline: &Outline, placement: Placement, changes: &mut Vec<Change>) {
    for (own, number) in outline.probes.iter().zip(0..) {
        let (half_m, rotation, position) =
            (placement.world_from_model() * own.as_daffine3()).to_scale_rotation_translation();
        let probe = Probe { size_m: (2.0 * half_m.abs().as_vec3()).max(Vec3::splat(1e-3)), renews: false };
        let placed = Placement { rotation: rotation.as_quat().normalize(), ..Placement::at(position) };
        changes.extend(rotation.is_finite().then_some(Change::SetProbe(
            ObjectId::LevelProbe(entity, number),
            probe,
            placed,
            None,
        )));
    }
}

/// For each frame, once its views are known.
pub fn show_water(level: &Sited, frame: &mut FrameData) {
    let surfaces =
        level.outline.waters.iter().filter(|water| water.is_drawn).flat_map(|water| &water.surface);
    frame.pools.extend(
        surfaces
            .map(|corners| corners.map(|corner| level.world_from_level.transform_point3(corner.as_dvec3()))),
    );
    for view in &mut frame.views {
        let over = level.water_at(view.camera.position).filter(|level_m| *level_m >= view.camera.position.y);
        view.pool_level_m = view.pool_level_m.or(over.map(|level_m| level_m as f32));
    }
}

impl ShownLevels {
    /// Before entities are shown, since one of those may have the id that a level had.
    pub fn hide(&mut self, world: &World, space: SpaceId, eyes: &[DVec3], changes: &mut Vec<Change>) {
        let has_gone = |id: &EntityId, shown: &mut Shown| {
            !world.level(*id).is_ok_and(|level| {
                Arc::ptr_eq(&level.outline, &shown.outline)
                    && is_in_view(world, space, *id, &level, eyes, LINGER)
            })
        };
        for (id, shown) in self.shown.extract_if(.., has_gone) {
            let probes =
                (0..shown.level.outline.probes.len() as u32).map(|number| ObjectId::LevelProbe(id.0, number));
            changes.extend(probes.chain([ObjectId::Entity(id.0)]).map(Change::RemoveObject));
            changes.push(Change::RemoveModel(shown.model));
        }
    }

    pub fn show(
        &mut self,
        world: &mut World,
        space: SpaceId,
        eyes: &[DVec3],
        progress: f64,
        pace: Pace,
        changes: &mut Vec<Change>,
    ) {
        let mut wanted = karst_mem::Scratch::new();
        for (id, sited) in world.levels_in(space).gather() {
            let (Ok(path), Ok(pose)) = (
                world.level_path(id),
                world.part::<Motion>(id).map(|motion| motion.between_ticks(world.tick, progress)),
            ) else {
                continue;
            };
            let placement = Placement {
                position: pose.position,
                rotation: pose.rotation.as_quat(),
                scale: pose.scale,
                tint: world.color(id).unwrap_or(Vec3::ONE),
            };
            if !self.shown.contains_key(&id) && is_in_view(world, space, id, &sited, eyes, 1.0) {
                let found = world
                    .models
                    .levels
                    .in_memory(&path)
                    .or_else(|| self.read(world, &path, &sited.outline, pace));
                wanted.extend(found.is_none().then_some(path));
                let Some(level) = found else { continue };
                self.models_made += 1;
                let (model, style) = (
                    ModelId(FIRST_MODEL + self.models_made),
                    world.identity(id).map(|own| own.style).unwrap_or_default(),
                );
                show_level(id.0, model, &level, style, placement, changes);
                world.unshown.poses.insert(id);
                self.shown
                    .insert(id, Shown { level, outline: sited.outline, model, placement, taken: Vec::new() });
            }
            let (Some(shown), Ok(site)) = (self.shown.get_mut(&id), world.site(id)) else { continue };
            if std::mem::replace(&mut shown.placement, placement) != placement {
                changes.push(Change::MoveObject(ObjectId::Entity(id.0), placement));
                show_probes(id.0, &shown.level.outline, placement, changes);
            }
            if !site.taken.keys().eq(&shown.taken) {
                shown.taken = site.taken.keys().cloned().collect();
                changes
                    .push(Change::OmitNodes(ObjectId::Entity(id.0), site.taken_nodes(&shown.level.outline)));
            }
        }
        self.reading.retain(|path, _| wanted.iter().any(|own| own == path));
    }

    pub fn show_water(&self, frame: &mut FrameData) {
        frame.pools.clear();
        for shown in self.shown.values() {
            show_water(
                &Sited {
                    outline: Arc::clone(&shown.level.outline),
                    world_from_level: shown.placement.world_from_model(),
                },
                frame,
            );
        }
    }

    /// `None` until it has been read in the background.
    fn read(
        &mut self,
        world: &mut World,
        path: &str,
        outline: &Arc<Outline>,
        pace: Pace,
    ) -> Option<Arc<Level>> {
        if self.reading.get(path).is_none_or(|(old, _)| !Arc::ptr_eq(old, outline)) {
            let (files, own) = (world.models.levels.files.clone(), path.to_owned());
            self.reading.insert(
                path.to_owned(),
                (Arc::clone(outline), Some(std::thread::spawn(move || Level::load(&files, &own)))),
            );
        }
        let reader = self
            .reading
            .get_mut(path)?
            .1
            .take_if(|reader| reader.is_finished() || matches!(pace, Pace::Complete))?;
        let level = reader
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .inspect_err(|error| tracing::error!("{error}"))
            .ok()?;
        Some(world.models.levels.keep(path, Arc::new(level)))
    }
}

fn is_in_view(
    world: &World,
    space: SpaceId,
    id: EntityId,
    level: &Sited,
    eyes: &[DVec3],
    share: f64,
) -> bool {
    let bounds = level.outline.waters.iter().fold(level.outline.bounds, |all, water| all.union(water.bounds));
    let is_near =
        |eye: &DVec3| level.distance_m(bounds, [*eye; 2]) <= share * world.level_settings(id).view_distance_m;
    world.is_visible(id).unwrap_or(false)
        && world.identity(id).is_ok_and(|own| own.space == space)
        && eyes.iter().any(is_near)
}
