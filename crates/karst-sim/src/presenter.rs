//! Describes the world to the renderer. Nothing here feeds back into the simulation.

use std::sync::Arc;

use crate::flat::{Letterer, Shot};
use glam::{DVec2, DVec3, Vec3Swizzles};
use karst_core::frame::{Change, FrameData, ModelId, ObjectId, ObjectStyle, Placement, View};
use karst_core::material::Image;
use karst_core::rig::Poses;
use karst_core::view::Camera;
use karst_core::{Result, TICK_SECONDS};
use karst_mem::{Scratch, Subsystem, stage};
use karst_world::{Difference, Eye, ScatterStream, Scenery, Terrain, TerrainStream, Workers};

use crate::entity::{Appearance, Identity, Motion};
use crate::physics::{PhysicsView, Ragdoll};
use crate::{Animator, EntityId, Fixtures, PlayerId, Space, SpaceId, World};

/// How far from the camera the sun casts shadows, with terrain and without.
const LANDSCAPE_SHADOWS_M: f32 = 3_000.0;
const PLACED_VIEW_M: f32 = 1_500.0;
const SCENE_SHADOWS_M: f32 = 300.0;

#[derive(Debug, Clone, Copy)]
pub struct Viewpoint {
    pub camera: Camera,
    /// Left, top, right and bottom, as shares of the output.
    pub area: [f32; 4],
    pub player: PlayerId,
    /// What the camera is inside of.
    pub hidden: Option<EntityId>,
    pub space: SpaceId,
    /// As a 2D camera has it.
    pub bend: f64,
}

pub struct Presenter {
    workers: Arc<Workers>,
    pub view_distance_m: f64,
    models_shown: u64,
    decal_images_shown: Vec<Arc<Image>>,
    ground_layers_shown: bool,
    landscape: Option<Landscape>,
    pub shows_physics: bool,
    physics: PhysicsView,
    /// The one whose entities the renderer has, in 3D.
    space: SpaceId,
    levels: crate::levels::ShownLevels,
    blocks: crate::blocks::ShownBlocks,
    flat: crate::flat::show::FlatPresenter,
}

struct Landscape {
    view_distance_m: f64,
    terrain: Arc<Terrain>,
    chunks: TerrainStream,
    scatters: Vec<ScatterStream>,
}

impl Presenter {
    pub fn new(workers: Arc<Workers>, view_distance_m: f64) -> Self {
        Self {
            workers,
            view_distance_m,
            models_shown: 0,
            decal_images_shown: Vec::new(),
            ground_layers_shown: false,
            landscape: None,
            shows_physics: false,
            physics: PhysicsView::default(),
            space: SpaceId::default(),
            levels: Default::default(),
            blocks: Default::default(),
            flat: Default::default(),
        }
    }

    /// Chunks that are loaded for drawing, and those still under way.
    pub fn chunks(&self) -> (usize, usize) {
        let (loaded, pending) = self.blocks.0.as_ref().map(|own| own.counts()).unwrap_or_default();
        self.landscape.as_ref().map_or((loaded + self.flat.chunks(), pending), |landscape| {
            (loaded + landscape.chunks.loaded(), pending + landscape.chunks.pending())
        })
    }

    pub fn fill(
        &mut self,
        frame: &mut FrameData,
        world: &mut World,
        shot: &Shot,
        letterer: &mut dyn Letterer,
    ) -> Result<()> {
        let _stage = stage("present", Subsystem::Scenery);
        if world.is_flat(shot.space()) {
            frame.views.clear();
            let filled = self.flat.fill(frame, world, shot, &self.workers, letterer);
            world.sketches.values_mut().for_each(Vec::clear);
            return filled;
        }
        frame.flat = None;
        self.fill_deep(frame, world, shot);
        Ok(())
    }

    fn fill_deep(
        &mut self,
        frame: &mut FrameData,
        world: &mut World,
        shot @ &Shot { viewpoints, progress, pace, .. }: &Shot,
    ) {
        let (changes, space) = (&mut frame.changes, shot.space());
        if std::mem::replace(&mut self.space, space) != space {
            world.unshown.removals.extend(world.unshown.shown.drain());
            self.physics.show(None, changes);
            for id in world.ids_in(space) {
                world.unshown.poses.insert(id);
                world.show_again(id);
            }
        }
        for id in
            (std::mem::replace(&mut self.models_shown, world.models.count())..self.models_shown).map(ModelId)
        {
            changes.push(Change::AddModel(id, Arc::clone(world.models.get(id))));
        }
        for (index, (_, image, _)) in world.models.decal_images.iter().enumerate() {
            if self.decal_images_shown.get(index).is_none_or(|shown| !Arc::ptr_eq(shown, image)) {
                changes.push(Change::SetDecalImage(index as u32, Arc::clone(image)));
            }
        }
        self.decal_images_shown =
            world.models.decal_images.iter().map(|(_, image, _)| Arc::clone(image)).collect();
        world.shaders.show(changes);
        let eyes: Scratch<DVec3> = viewpoints.iter().map(|view| view.camera.position).collect();
        self.levels.hide(world, space, &eyes, changes);
        show_entities(world, space, viewpoints, progress, changes);
        changes.extend(world.models.take_retired().into_iter().map(Change::RemoveModel));
        self.levels.show(world, space, &eyes, progress, pace, changes);
        show_poses(world, space, progress, &mut frame.poses, changes);

        let (id, space) = (space, world.space(space));
        self.physics.show(self.shows_physics.then_some(&space.physics), changes);
        self.follow_landscape(
            space,
            viewpoints.first().map(|view| view.camera.position.xz()).unwrap_or_default(),
            changes,
        );
        let mut terrain_views = Scratch::new().into_iter();
        if let Some(Landscape { terrain, chunks, scatters, .. }) = &mut self.landscape {
            let eyes: Scratch<Eye> =
                viewpoints.iter().map(|view| Eye::new(view.camera.position, terrain)).collect();
            scatters.iter_mut().for_each(|scatter| scatter.request(&eyes, changes));
            frame.views.drain(..).for_each(|view| chunks.take_back(view.terrain));
            terrain_views = chunks.update(&eyes, pace, changes).into_iter();
            scatters.iter_mut().for_each(|scatter| scatter.deliver(pace, changes));
        }

        let shadow_range_m =
            [0.0, if self.landscape.is_some() { LANDSCAPE_SHADOWS_M } else { SCENE_SHADOWS_M }];
        frame.views.clear();
        frame.views.extend(viewpoints.iter().map(|&Viewpoint { camera, area, player, hidden, .. }| View {
            holder: Some(player.0),
            pool_level_m: None,
            hidden: hidden.map(|entity| ObjectId::Entity(entity.0)),
            camera,
            area,
            shadow_range_m,
            terrain: terrain_views.next().unwrap_or_default(),
            blocks: None,
        }));
        let [before, after] = world.flow.elapsed;
        let elapsed = before + (after - before) * progress;
        space.particles.show(elapsed, &mut frame.particles);
        self.levels.show_water(frame);
        self.blocks.show(frame, (world, id), self.view_distance_m, &self.workers, pace);
        frame.sky = space.sky;
        frame.climate = space.terrain().map(|terrain| terrain.climate());
        frame.time_s = elapsed * TICK_SECONDS;
    }

    /// Starts and stops streams to match the terrain and scatter rules that the space has now.
    fn follow_landscape(&mut self, space: &Space, eye: DVec2, changes: &mut Vec<Change>) {
        let is_current = |old: &Landscape| {
            old.view_distance_m == self.view_distance_m
                && space.terrain().is_some_and(|new| new.map == old.terrain.map)
        };
        if let Some(old) = self.landscape.take_if(|old| !is_current(old)) {
            old.chunks.unload(changes);
            old.scatters.into_iter().for_each(|scatter| scatter.unload(changes));
        }
        let Some(terrain) = &space.terrain else { return };
        if !std::mem::replace(&mut self.ground_layers_shown, true) {
            changes.push(Change::SetGround(karst_assets::ground_layers()));
        }
        let landscape = self.landscape.get_or_insert_with(|| Landscape {
            view_distance_m: self.view_distance_m,
            terrain: Arc::clone(terrain),
            chunks: TerrainStream::new(Arc::clone(terrain), self.view_distance_m, Arc::clone(&self.workers)),
            scatters: Vec::new(),
        });
        if !Arc::ptr_eq(terrain, &landscape.terrain) {
            let difference = Arc::new(Difference::between(
                &std::mem::replace::<Arc<Terrain>>(&mut landscape.terrain, Arc::clone(terrain)),
                terrain,
            ));
            landscape
                .scatters
                .iter_mut()
                .for_each(|scatter| scatter.change(Arc::clone(terrain), &difference, eye));
            landscape.chunks.change(Arc::clone(terrain), difference, eye);
        }

        let scattered = space.scatters.iter().map(|loaded| {
            (Scenery::Scattered(loaded.scatter.rule.clone()), loaded.model, loaded.scatter.style)
        });
        let placed_style = ObjectStyle { view_distance_m: PLACED_VIEW_M, ..ObjectStyle::default() };
        let placed = space.placed.iter().filter_map(|(path, model)| {
            Some((Scenery::Placed(path.clone()), model.as_ref()?.0, placed_style))
        });
        let mut count = 0;
        for (scenery, model, mut style) in scattered.chain(placed) {
            style.view_distance_m = style.view_distance_m.min(self.view_distance_m as f32);
            if landscape
                .scatters
                .get(count)
                .is_none_or(|old| (&old.scenery, old.model, old.style) != (&scenery, model, style))
            {
                landscape.scatters.drain(count..).for_each(|old| old.unload(changes));
                landscape.scatters.push(ScatterStream::new(
                    Arc::clone(terrain),
                    scenery,
                    count as u32,
                    model,
                    style,
                    Arc::clone(&self.workers),
                ));
            }
            count += 1;
        }
        landscape.scatters.drain(count..).for_each(|old| old.unload(changes));
    }
}

fn show_entities(
    world: &mut World,
    space: SpaceId,
    viewpoints: &[Viewpoint],
    progress: f64,
    changes: &mut Vec<Change>,
) {
    changes.extend(world.unshown.removals.drain(..).map(Change::RemoveObject));
    let mut parts =
        world.entities.view_mut::<(&mut Motion, &Arc<Identity>, Option<&Appearance>, Option<&Fixtures>)>();
    world.unshown.looks.retain(|entity| {
        let Some((motion, identity, look, fixtures)) =
            world.handles.get(entity).and_then(|handle| parts.get_mut(*handle))
        else {
            return false;
        };
        if identity.space != space || World::is_guess(*entity) {
            motion.is_listed = false;
            return false;
        }
        let pose = motion.between_ticks(world.tick, progress);
        if let Some(look) =
            look.filter(|look| look.visible && !matches!(identity.form, Some(crate::Form::Level(..))))
        {
            let position = pose.position + DVec3::Y * f64::from(look.lift_m * pose.scale.y.abs());
            let placement = Placement {
                position,
                rotation: pose.rotation.as_quat(),
                scale: pose.scale * look.fit,
                tint: look.color,
            };
            let id = ObjectId::Entity(entity.0);
            changes.push(if world.unshown.shown.insert(id) {
                Change::AddObject {
                    id,
                    model: look.model,
                    style: identity.style,
                    placements: vec![placement],
                }
            } else {
                Change::MoveObject(id, placement)
            });
        }
        if let Some(fixtures) = fixtures {
            // A torch in the hand lights the world, from wherever the camera is in this frame.
            let holder = viewpoints.iter().find(|view| Some(view.player.0) == identity.style.held_by);
            let camera = holder.map_or(Camera::default(), |view| view.camera);
            let position = camera.position + camera.rotation.as_dquat() * pose.position;
            let rotation = camera.rotation * pose.rotation.as_quat();
            fixtures.show(
                *entity,
                Placement { rotation, scale: pose.scale, ..Placement::at(position) },
                changes,
            );
            world.unshown.shown.insert(ObjectId::Fixtures(entity.0));
        }
        motion.is_listed =
            motion.is_moving(world.tick) || (fixtures.is_some() && identity.style.held_by.is_some());
        motion.is_listed
    });
}

fn show_poses(
    world: &mut World,
    space: SpaceId,
    progress: f64,
    store: &mut Poses,
    changes: &mut Vec<Change>,
) {
    let mut poses = std::mem::take(&mut world.unshown.poses);
    poses.retain(|id| {
        if !world.identity(*id).is_ok_and(|own| own.space == space) {
            return false;
        }
        changes.extend(
            world
                .posed(*id, progress)
                .map(|posed| Change::AnimateObject(ObjectId::Entity(id.0), store.put(&posed))),
        );
        let entity = world.entity(*id).expect("a despawn takes it off the list");
        let is_falling = entity.get::<&Ragdoll>().map(|ragdoll| ragdoll.is_moving());
        is_falling.unwrap_or_else(|| entity.get::<&Animator>().is_some_and(|animator| animator.is_moving()))
    });
    world.unshown.poses = poses;
}
