//! All that `world.spawn` can be told.

use glam::{DQuat, DVec3, Vec3};
use karst_assets::Shape;
use karst_core::{Error, Result};
use karst_sim::{
    Attachment, BodyKind, CharacterSettings, ColliderKind, EntityId, Fixtures, Form, Physique, PlayerId,
    Spawn, Vehicle, WalkerSettings, Wheel, World,
};
use mlua::{Table, Value};

use super::flat::art::{Picture, Words, looks_of};
use super::flat::movers::PlatformOptions;
use super::flat::{Order, Share};
use super::level::{AsLevel, NodeOptions};
use super::looks::{DecalOptions, LightOptions, MaterialOptions, ProbeOptions};
use crate::compound::{Blueprint, Children, Name, Names};
use crate::convert::{
    Color, Distance, Extent, Fraction, FromScript, Gain, Length, Mass, Position, Rate, Scale, Slope, Speed,
    Typed, Units, Velocity, expected, named, vm_error,
};
use crate::declare::{Call, Options, options};
use crate::raw::Val;

const MAX_WHEELS: usize = 32;

named!(
    ColliderKind,
    "collider",
    [
        ("box", ColliderKind::Box),
        ("sphere", ColliderKind::Sphere),
        ("capsule", ColliderKind::Capsule),
        ("hull", ColliderKind::Hull),
        ("mesh", ColliderKind::Mesh),
    ]
);
named!(Shape, "shape", [("box", Shape::Box), ("sphere", Shape::Sphere), ("capsule", Shape::Capsule)]);
named!(
    BodyKind,
    "body",
    [("static", BodyKind::Static), ("dynamic", BodyKind::Dynamic), ("kinematic", BodyKind::Kinematic)]
);

options! {
    checked SpawnOptions {
        /// A module that returns a table of these same fields, or such a table. Those given here override it, and `data` is merged.
        blueprint: Option<Blueprint>,
        /// For finding it in `--stats` and in messages.
        name: Option<String>,
        /// A shape's centre, a model's origin or a character's feet. The origin by default.
        at: Option<Position>,
        /// None by default.
        rotation: Option<DQuat>,
        /// 1 by default.
        scale: Option<Scale>,
        /// A glTF, GLB, FBX, OBJ or VOX file or a Quake III map, as a path from the game's folder.
        model: Option<String>,
        /// Whether its model is a [level](levels.md). By default, it is if it is marked as one.
        level: Option<AsLevel>,
        /// Takes a node out of a level, with its name, place and mesh, to be this entity.
        node: Option<NodeOptions>,
        /// Instead of a model. With neither, the entity is not drawn.
        shape: Option<Shape>,
        /// Instead of either: a pool to swim and float in. Its position is the middle of its surface, and its `scale` is its width, depth and length.
        water: Option<bool>,
        /// The full extent: 1 for a shape, and its own for a model, by default. One number is a
        /// model's longest side, or the height of a capsule half as wide.
        size_m: Option<Extent>,
        /// Such as `"#ff8040"`. It multiplies a model's own colours.
        color: Option<Color>,
        /// Changes all its materials.
        material: Option<MaterialOptions>,
        /// A WGSL file with a [surface shader](shaders.md), as a path from the game's folder.
        shader: Option<String>,
        /// `"static"` by default.
        body: Option<BodyKind>,
        /// `false` lets everything pass through it.
        solid: Option<bool>,
        /// Makes it a volume that nothing bumps into, but that tells of what enters and leaves. Without a shape it is an unseen box of `size_m`.
        sensor: Option<bool>,
        /// Makes it a sensor that [sends events](story.md#triggers).
        trigger: Option<super::story::TriggerOptions>,
        /// What it collides as, fitted to what is drawn. A model has its `"mesh"` by default, or its `"hull"` if it is dynamic or a sensor.
        collider: Option<ColliderKind>,
        /// 200 for each cubic metre by default, which floats high; 80 for a character.
        mass_kg: Option<Mass>,
        /// 0.7 by default. Of two surfaces, the lesser counts.
        friction: Option<Gain>,
        /// The share of its speed that it keeps in a rebound. 0 by default. Of two surfaces, the greater counts.
        bounce: Option<Fraction>,
        /// The share of gravity that it feels. 1 by default.
        gravity_scale: Option<Rate>,
        /// How fast the air slows a dynamic body. 0 by default.
        drag: Option<Speed>,
        /// Keeps a dynamic body from turning.
        upright: Option<bool>,
        /// Keeps a dynamic body moving however far it is from everyone.
        stays_awake: Option<bool>,
        /// Any name. `"default"` by default; the ground is `"terrain"`.
        layer: Option<Name>,
        /// The layers that it goes through.
        passes: Option<Names>,
        /// Makes it a dynamic body on wheels.
        vehicle: Option<VehicleOptions>,
        /// Makes it walk and jump, as an upright capsule.
        character: Option<Character>,
        /// Makes it give light, from its position.
        light: Option<LightOptions>,
        /// Casts a picture along its −Z, onto what faces it.
        decal: Option<DecalOptions>,
        /// Makes what is round it reflect the scene, as seen from its position.
        probe: Option<ProbeOptions>,
        /// `true` by default, except for characters and dynamic bodies.
        takes_decals: Option<bool>,
        /// `true` by default.
        casts_shadow: Option<bool>,
        /// Puts it in the hands of its `owner`, or of the present player. Its position and rotation are then
        /// from that camera, it is drawn over the world, and it is not solid.
        first_person: Option<bool>,
        /// In metres a second.
        velocity: Option<Velocity>,
        /// In degrees a second, about each of the world's axes.
        spin: Option<Velocity>,
        /// `true` by default.
        visible: Option<bool>,
        /// Makes it a child of this entity. `at` and `rotation` are then from that one.
        parent: Option<EntityId>,
        /// With `parent`: one of its bones, to follow instead.
        bone: Option<karst_core::Text>,
        /// Entities to spawn as its children: tables of these same fields, or blueprints by name.
        children: Option<Children>,
        /// For `world.find` and `has_tag`.
        tags: Option<Names>,
        /// The [modules that run it](scripting.md#behaviours), by their paths from the game's folder.
        behaviour: Option<Names>,
        /// The player who controls it.
        owner: Option<PlayerId>,
        /// Becomes `entity.data`.
        data: Option<Table>,
        /// In 2D, like all that follow: an image or a [sheet](2d.md#sprites). It is not solid, unless it is given something of a body.
        sprite: Option<Picture>,
        /// Instead of a sprite: its corners, from its position.
        polygon: Option<Vec<Vec3>>,
        /// Instead of either.
        text: Option<Words>,
        /// Higher is in front. 0 by default.
        order: Option<Order>,
        /// 1 by default.
        opacity: Option<Fraction>,
        /// Mirrors its picture about its pivot.
        flip_x: Option<bool>,
        /// The same, upside down.
        flip_y: Option<bool>,
        /// The point of its picture that is at its position, from 0, 0 at the bottom left to 1, 1. Its middle by default, or a character's feet.
        pivot: Option<Share>,
        /// The share of the camera's motion that shows in its picture: 0 is far away. 1 by default.
        parallax: Option<Share>,
        /// Where the camera is when parallax does not move it. The origin by default.
        parallax_origin: Option<Position>,
        /// Whether lights and `ambient` affect it. `true` by default, unless it `adds`.
        lit: Option<bool>,
        /// Adds its colour to what is behind, as fire does.
        adds: Option<bool>,
        /// Draws only the rim of a shape or a polygon, this wide.
        outline_m: Option<Distance>,
        /// Rounds the picture of a box.
        corner_m: Option<Distance>,
        /// What it collides as, if that is not the size of its picture.
        collider_size_m: Option<Extent>,
        /// From its position to the middle of that.
        collider_offset: Option<Velocity>,
        /// It stops only what comes down on it.
        one_way: Option<bool>,
        /// Makes it a sensor that characters can climb.
        ladder: Option<bool>,
        /// Makes it a [platform](2d.md#platforms) that moves, falls or bounces.
        platform: Option<PlatformOptions>,
    }
}

options! {
    struct CharacterOptions {
        /// That of its shape or model by default, or else 1.8.
        height_m: Option<Length>,
        /// Half the narrower side of its shape or model by default.
        radius_m: Option<Length>,
        /// It slides down anything steeper. 50 by default.
        max_slope_deg: Option<Slope>,
        /// The highest step that it walks up. A fifth of its height by default. Like its size, it grows with `scale`.
        step_m: Option<Distance>,
        /// How fast it reaches the velocity of `walk`, and stops, in m/s². At once by default; 40 feels brisk.
        acceleration: Option<Length>,
        /// The share of that which it has in the air. 1 by default; with 0 it cannot steer a jump.
        air_control: Option<Fraction>,
        /// `true` by default. Otherwise it walks along the bed.
        swims: Option<bool>,
        /// In 2D, like all that follow: it is seen from above, walks along X and Y, and feels no gravity.
        top_down: Option<bool>,
        /// That of its picture by default. In 2D it is a box.
        width_m: Option<Length>,
        /// 1 is a double jump. 0 by default.
        air_jumps: Option<Units>,
        /// It can still jump this long after it has left a ledge. 0.1 by default.
        coyote_s: Option<Distance>,
        /// A jump that is asked for this long before it lands is made then. 0.1 by default.
        buffer_s: Option<Distance>,
        /// The share of its rise that `end_jump` leaves. 0.45 by default.
        jump_cut: Option<Fraction>,
        /// The fastest that it falls, in metres a second. 50 by default.
        max_fall_speed: Option<Speed>,
    }
}

options! {
    struct VehicleOptions {
        /// Up to 32. The vehicle's front is −Z.
        wheels: Vec<WheelOptions>,
        /// How far a wheel can rise, and drop. 0.2 by default; less is stiffer.
        suspension_m: Option<Length>,
        /// From 0, which bounces for ever, to 1. 0.5 by default.
        damping: Option<Fraction>,
        /// 1.6 by default. Less slides.
        grip: Option<Gain>,
        /// At full throttle, in m/s². 7 by default.
        acceleration: Option<Speed>,
        /// With the brake on, in m/s². 14 by default.
        braking: Option<Speed>,
        /// In metres a second. 30 by default.
        max_speed: Option<Length>,
        /// How far the wheels turn at a standstill. 35 by default.
        max_steer_deg: Option<Slope>,
    }
}

options! {
    struct WheelOptions {
        /// Its centre at rest, from the vehicle's position.
        offset: Velocity,
        /// 0.4 by default.
        radius_m: Option<Length>,
        /// By default, those in front do.
        steers: Option<bool>,
        /// `true` by default.
        drives: Option<bool>,
        /// What shows it, with its axle along X. It becomes a child, which turns and rolls.
        model: Option<String>,
    }
}

struct Character(Option<CharacterSettings>, WalkerSettings);

impl Typed for Character {
    fn luau_type() -> String {
        "boolean | CharacterOptions".to_owned()
    }

    fn options() -> Option<Options> {
        CharacterOptions::options()
    }
}

impl FromScript for Character {
    fn from_script(value: Val) -> Result<Self> {
        let (defaults, usual) = (CharacterSettings::default(), WalkerSettings::default());
        if let Val::Other(Value::Boolean(wanted)) = value {
            return Ok(Self(wanted.then_some(defaults), usual));
        }
        let options = CharacterOptions::from_script(value)?;
        let walker = WalkerSettings {
            is_top_down: options.top_down.unwrap_or(false),
            air_jumps: options.air_jumps.map_or(0, |own| own.0 as u32),
            coyote_s: options.coyote_s.map_or(usual.coyote_s, |own| own.0),
            buffer_s: options.buffer_s.map_or(usual.buffer_s, |own| own.0),
            jump_cut: options.jump_cut.map_or(usual.jump_cut, |own| own.0),
            fall_speed: options.max_fall_speed.map_or(usual.fall_speed, |own| own.0),
        };
        Ok(Self(
            Some(CharacterSettings {
                height_m: options.height_m.map(|height| height.0),
                radius_m: options
                    .radius_m
                    .map(|radius| radius.0)
                    .or(options.width_m.map(|width| width.0 / 2.0)),
                max_slope_deg: options.max_slope_deg.map_or(defaults.max_slope_deg, |slope| slope.0),
                step_m: options.step_m.map(|step| step.0),
                acceleration: options.acceleration.map(|acceleration| acceleration.0),
                air_control: options.air_control.map_or(defaults.air_control, |share| share.0),
                swims: options.swims.unwrap_or(defaults.swims),
            }),
            walker,
        ))
    }
}

impl Typed for PlayerId {
    fn luau_type() -> String {
        "Player".to_owned()
    }
}

impl FromScript for PlayerId {
    fn from_script(value: Val) -> Result<Self> {
        let id = match &value {
            Val::Other(Value::Table(player)) => player.raw_get::<Option<u32>>("id").ok().flatten(),
            _ => None,
        };
        id.map(Self).ok_or_else(|| expected("a player, as `join` receives it", &value))
    }
}

impl SpawnOptions {
    /// On an error it leaves nothing behind.
    pub fn spawn(mut self, call: &mut Call) -> Result<EntityId> {
        self.sensor = self.trigger.take().map(|_| true).or(self.sensor);
        let node = self.node.take().map(NodeOptions::parts);
        let holder = self.parent.or(node.as_ref().map(|(level, _)| *level));
        let space = holder
            .and_then(|own| Some(call.host.world.identity(own).ok()?.space))
            .unwrap_or_else(|| call.space_id());
        call.within(space, |call| self.spawn_here(call, node))
    }

    fn spawn_here(mut self, call: &mut Call, node: Option<(EntityId, String)>) -> Result<EntityId> {
        let usual = node
            .as_ref()
            .map_or(Ok(Spawn::at(DVec3::ZERO)), |(level, name)| call.host.world.node_spawn(*level, name))?;
        let (spawn, data) = (self.basics(call, usual)?, self.data.take());
        let world = &mut call.host.world;
        let entity = world.spawn(spawn.clone())?;
        let added = self.add_extras(world, entity, spawn);
        if let Err(error) =
            added.and_then(|()| node.map_or(Ok(()), |(level, name)| world.take_node(level, &name, entity)))
        {
            return world.despawn(entity).and(Err(error));
        }
        call.roots.entity_data.raw_set(Val::Entity(entity), data).map_err(vm_error)?;
        Ok(entity)
    }

    fn model_form(&mut self, path: String, is_character: bool, world: &mut World) -> Result<Form> {
        let is_plain = !is_character
            && self.body.is_none_or(|body| body == BodyKind::Static)
            && self.sensor != Some(true)
            && self.first_person != Some(true)
            && matches!(
                (&self.size_m, &self.material, &self.shader, &self.collider, &self.vehicle),
                (None, None, None, None, None)
            );
        let settings = match self.level.take() {
            Some(AsLevel(Some(_))) if !is_plain => {
                return Err(Error::new(
                    "a level is static, and takes no `size_m`, `material`, `shader` or `collider`",
                )
                .remedy("leave those out, or `level`"));
            }
            Some(AsLevel(settings)) => settings,
            None => (is_plain && world.is_level_file(&path)?).then(Default::default),
        };
        Ok(settings.map_or(Form::Model(path.clone()), |settings| Form::Level(path, settings)))
    }

    fn basics(&mut self, call: &mut Call, mut spawn: Spawn) -> Result<Spawn> {
        spawn.pose.position = self.at.as_ref().map_or(spawn.pose.position, |at| at.0);
        spawn.pose.rotation = self.rotation.unwrap_or(spawn.pose.rotation);
        spawn.pose.scale = self.scale.take().map_or(spawn.pose.scale, |scale| scale.0);
        spawn.color = self.color.take().map(|color| color.0);
        (spawn.character, spawn.flat.walker) =
            self.character.take().map(|own| (own.0, own.1)).unwrap_or_default();
        let art = self.flat_basics(call, &mut spawn)?;
        let [velocity, spin_deg] =
            [self.velocity.take(), self.spin.take()].map(|given| given.map_or(DVec3::ZERO, |given| given.0));
        spawn.velocities = [velocity, spin_deg.map(f64::to_radians)];

        let identity = &mut spawn.identity;
        identity.form = match (self.model.take(), self.shape) {
            (Some(_), Some(_)) => {
                return Err(Error::new("it has both `model` and `shape`").remedy("leave one out"));
            }
            (Some(path), _) => {
                Some(self.model_form(path, spawn.character.is_some(), &mut call.host.world)?)
            }
            (None, None) if self.water == Some(true) => {
                Some(Form::Level(karst_sim::POOL.to_owned(), Default::default()))
            }
            (None, shape) => shape.map(Form::Shape).or(art).or(identity.form.take()),
        };
        (identity.name, identity.space, identity.owner) =
            (identity.name.take().or(self.name.take()), call.space_id(), self.owner);
        identity.size_m = self.size_m.take().map(|size| size.0).or(identity.size_m);
        (identity.shader, identity.finish) = (self.shader.take(), self.material.take().map(Into::into));
        identity.physique = self.physique(&mut call.host.world, identity.physique)?;
        let is_dynamic = identity.physique.body == BodyKind::Dynamic;
        if spawn.character.is_some() && is_dynamic {
            return Err(Error::new("a character cannot be a dynamic body too")
                .remedy("leave out `body`; it falls by itself"));
        }

        let inherited = self
            .parent
            .map(|parent| call.host.world.identity(parent).map(|parent| parent.style.held_by))
            .transpose()?;
        let own = self.first_person.unwrap_or(false).then(|| self.owner.unwrap_or(call.host.player).0);
        let (style, is_loose) = (&mut identity.style, spawn.character.is_some() || is_dynamic);
        style.held_by = own.or(inherited.flatten());
        if style.held_by.is_some() && is_loose {
            return Err(Error::new("a first-person entity cannot be a character or a dynamic body")
                .remedy("leave one out"));
        }
        identity.physique.solid &= style.held_by.is_none();
        style.takes_decals =
            self.takes_decals.unwrap_or(!is_loose && self.bone.is_none()) && style.held_by.is_none();
        style.casts_shadow = self.casts_shadow.unwrap_or(true);
        Ok(spawn)
    }

    /// Returns its sprite, its polygon or its text. Anything that only 2D has makes the game 2D.
    fn flat_basics(&mut self, call: &mut Call, spawn: &mut Spawn) -> Result<Option<Form>> {
        let (looks, space, physique) = (looks_of!(self), call.space_id(), &mut spawn.identity.physique);
        physique.flat.size_m = self.collider_size_m.take().map(|own| own.0.truncate());
        physique.flat.offset = self.collider_offset.take().map(|own| own.0.truncate().as_vec2());
        (physique.flat.is_one_way, physique.flat.is_ladder) =
            (self.one_way.unwrap_or(false), self.ladder.unwrap_or(false));
        spawn.flat.platform = self.platform.take().map(PlatformOptions::platform).transpose()?;
        let has_flat_body = physique.flat != Default::default() || spawn.flat.platform.is_some();
        if !looks.is_given()
            && !has_flat_body
            && !spawn.flat.walker.is_top_down
            && !call.host.world.is_flat(space)
        {
            return Ok(None);
        }
        call.host.world.flatten(space)?;
        if looks.arts() + usize::from(self.shape.is_some()) > 1 {
            return Err(Error::new("it has more than one of `sprite`, `shape`, `polygon` and `text`")
                .remedy("keep one"));
        }
        let deep = [
            ("vehicle", self.vehicle.is_some()),
            ("decal", self.decal.is_some()),
            ("probe", self.probe.is_some()),
            ("material", self.material.is_some()),
            ("shader", self.shader.is_some()),
            ("first_person", self.first_person.is_some()),
        ];
        if let Some((name, _)) = deep.into_iter().find(|(_, is_given)| *is_given) {
            return Err(Error::new(format!("`{name}` is for 3D games")).remedy("leave it out"));
        }
        physique.solid = has_flat_body
            || looks.arts() == 0
            || looks.polygon.is_some()
            || spawn.character.is_some()
            || self.body.is_some()
            || self.collider.is_some();
        physique.sensor = physique.flat.is_ladder;
        if spawn.flat.platform.as_ref().is_some_and(|own| own.moves()) {
            physique.body = BodyKind::Kinematic;
        }
        let art;
        (art, spawn.flat.sprite) = looks.read(&mut call.host.world, spawn.character.is_some())?;
        Ok(art)
    }

    fn physique(&mut self, world: &mut World, usual: Physique) -> Result<Physique> {
        Ok(Physique {
            stands_in: false,
            body: self.body.unwrap_or(if self.vehicle.is_some() { BodyKind::Dynamic } else { usual.body }),
            solid: self.solid.unwrap_or(usual.solid),
            sensor: self.sensor.unwrap_or(usual.sensor),
            collider: self.collider,
            mass_kg: self.mass_kg.take().map(|mass| mass.0),
            friction: self.friction.take().map_or(usual.friction, |friction| friction.0),
            bounce: self.bounce.take().map_or(usual.bounce, |bounce| bounce.0),
            gravity: self.gravity_scale.take().map_or(usual.gravity, |gravity| gravity.0),
            drag: self.drag.take().map_or(usual.drag, |drag| drag.0),
            upright: self.upright.unwrap_or(usual.upright),
            stays_awake: self.stays_awake.unwrap_or(usual.stays_awake),
            layer: self.layer.take().map_or(Ok(usual.layer), |layer| world.claim_layers(&[layer.0]))?,
            passes: self.passes.take().map_or(Ok(usual.passes), |layers| world.claim_layers(&layers.0))?,
            flat: usual.flat,
        })
    }

    fn add_extras(self, world: &mut World, entity: EntityId, spawn: Spawn) -> Result<()> {
        let (decal, decal_image) = self.decal.map(DecalOptions::parts).unzip();
        let fixtures = Fixtures {
            light: self.light.map(Into::into),
            decal,
            decal_image: decal_image.flatten(),
            probe: self.probe.map(Into::into),
        };
        world.set_fixtures(entity, |own| *own = fixtures)?;
        self.visible.into_iter().try_for_each(|visible| world.set_visible(entity, visible))?;
        self.tags.iter().flat_map(|tags| &tags.0).try_for_each(|tag| world.set_tag(entity, tag, true))?;
        match (self.parent, self.bone) {
            (Some(to), bone) => world.attach(
                entity,
                Some(Attachment {
                    to,
                    bone,
                    offset: spawn.pose.position.as_vec3(),
                    rotation: spawn.pose.rotation,
                }),
            )?,
            (None, Some(_)) => {
                return Err(
                    Error::new("it has a `bone` but no `parent`").remedy("name the entity whose bone it is")
                );
            }
            (None, None) => {}
        }
        self.vehicle.map_or(Ok(()), |vehicle| vehicle.fit(world, entity))
    }
}

impl VehicleOptions {
    fn fit(self, world: &mut World, body: EntityId) -> Result<()> {
        if !(1..=MAX_WHEELS).contains(&self.wheels.len()) {
            return Err(Error::new(format!("`vehicle`: it has {} wheels", self.wheels.len()))
                .remedy(format!("give it from 1 to {MAX_WHEELS}")));
        }
        let middle_m =
            self.wheels.iter().map(|wheel| wheel.offset.0.z).sum::<f64>() / self.wheels.len() as f64;
        let wheel = |options: WheelOptions| {
            let at: Vec3 = options.offset.0.as_vec3();
            let show = |path: String| {
                let mut spawn = Spawn::at(DVec3::ZERO);
                (spawn.identity.form, spawn.identity.space) =
                    (Some(Form::Model(path)), world.identity(body)?.space);
                (spawn.identity.physique.solid, spawn.identity.style.takes_decals) = (false, false);
                let child = world.spawn(spawn)?;
                world
                    .attach(
                        child,
                        Some(Attachment { to: body, bone: None, offset: at, rotation: DQuat::IDENTITY }),
                    )
                    .map(|()| child)
            };
            Ok(Wheel {
                at,
                radius_m: options.radius_m.map_or(0.4, |radius| radius.0),
                steers: options.steers.unwrap_or(options.offset.0.z < middle_m),
                drives: options.drives.unwrap_or(true),
                entity: options.model.map(show).transpose()?,
                roll_rad: 0.0,
            })
        };
        let vehicle = Vehicle {
            wheels: self.wheels.into_iter().map(wheel).collect::<Result<_>>()?,
            suspension_m: self.suspension_m.map_or(0.2, |length| length.0),
            damping: self.damping.map_or(0.5, |share| share.0),
            grip: self.grip.map_or(1.6, |grip| grip.0),
            acceleration: self.acceleration.map_or(7.0, |rate| rate.0),
            braking: self.braking.map_or(14.0, |rate| rate.0),
            top_speed: self.max_speed.map_or(30.0, |speed| speed.0),
            lock_rad: self.max_steer_deg.map_or(35.0, |angle| angle.0).to_radians(),
            driving: Default::default(),
            steering_rad: 0.0,
            wheels_down: 0,
        };
        world.set_vehicle(body, vehicle)
    }
}
