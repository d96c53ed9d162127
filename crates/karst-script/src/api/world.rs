//! Spawning.

use glam::{DQuat, DVec3};
use karst_assets::Shape;
use karst_core::{Error, Result};
use karst_sim::{BodyKind, CharacterSettings, EntityId, Fixtures, Form, PlayerId, Spawn};
use mlua::{Table, Value};

use super::looks::{DecalOptions, LightOptions, MaterialOptions, ProbeOptions};
use crate::convert::{
    Color, Distance, Extent, FromScript, Length, Position, Scale, Slope, Typed, Velocity, expected, named,
    vm_error,
};
use crate::declare::{Options, declare, options};
use crate::raw::Val;
use crate::watchdog::spend_steps;

named!(Shape, "shape", [("box", Shape::Box), ("sphere", Shape::Sphere), ("capsule", Shape::Capsule)]);
named!(
    BodyKind,
    "body",
    [("static", BodyKind::Static), ("dynamic", BodyKind::Dynamic), ("kinematic", BodyKind::Kinematic)]
);

options! {
    struct SpawnOptions {
        /// For finding it in `--stats` and in messages.
        name: Option<String>,
        /// A shape's centre, a model's origin or a character's feet. The origin by default.
        at: Option<Position>,
        /// None by default.
        rotation: Option<DQuat>,
        /// 1 by default.
        scale: Option<Scale>,
        /// A glTF, GLB, FBX or OBJ file, as a path from the game's folder. It collides by its triangles,
        /// or by its convex hull if it is dynamic.
        model: Option<String>,
        /// Instead of a model. With neither, the entity is not drawn.
        shape: Option<Shape>,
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
        /// The player who controls it.
        owner: Option<PlayerId>,
        /// Becomes `entity.data`.
        data: Option<Table>,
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
        /// The highest step that it walks up. A fifth of its height by default.
        step_m: Option<Distance>,
    }
}

struct Character(Option<CharacterSettings>);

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
        let defaults = CharacterSettings::default();
        if let Val::Other(Value::Boolean(wanted)) = value {
            return Ok(Self(wanted.then_some(defaults)));
        }
        let options = CharacterOptions::from_script(value)?;
        Ok(Self(Some(CharacterSettings {
            height_m: options.height_m.map(|height| height.0),
            radius_m: options.radius_m.map(|radius| radius.0),
            max_slope_deg: options.max_slope_deg.map_or(defaults.max_slope_deg, |slope| slope.0),
            step_m: options.step_m.map(|step| step.0),
        })))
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

declare! {
    /// The entities of the game.
    world = "world";

    /// Makes an entity.
    Changes spawn(call, options: SpawnOptions) -> EntityId {
        spend_steps(150);
        let mut spawn = Spawn::at(options.at.map_or(DVec3::ZERO, |at| at.0));
        spawn.form = match (options.model, options.shape) {
            (Some(_), Some(_)) => return Err(Error::new("it has both `model` and `shape`").remedy("leave one out")),
            (model, shape) => model.map(Form::Model).or(shape.map(Form::Shape)),
        };
        spawn.name = options.name;
        spawn.space = call.space_id();
        spawn.owner = options.owner;
        spawn.pose.rotation = options.rotation.unwrap_or(spawn.pose.rotation);
        spawn.pose.scale = options.scale.map_or(spawn.pose.scale, |scale| scale.0);
        spawn.size_m = options.size_m.map(|size| size.0);
        spawn.color = options.color.map(|color| color.0);
        spawn.shader = options.shader;
        spawn.body = options.body.unwrap_or(spawn.body);
        spawn.solid = options.solid.unwrap_or(spawn.solid);
        spawn.character = options.character.and_then(|character| character.0);
        if spawn.character.is_some() && spawn.body == BodyKind::Dynamic {
            return Err(Error::new("a character cannot be a dynamic body too").remedy("leave out `body`; it falls by itself"));
        }
        spawn.velocity = options.velocity.map_or(spawn.velocity, |velocity| velocity.0);
        spawn.finish = options.material.map(Into::into);
        spawn.style.held_by = options.first_person.unwrap_or(false).then(|| options.owner.unwrap_or(call.host.player).0);
        let is_loose = spawn.character.is_some() || spawn.body == BodyKind::Dynamic;
        if spawn.style.held_by.is_some() && is_loose {
            return Err(Error::new("a first-person entity cannot be a character or a dynamic body").remedy("leave one out"));
        }
        spawn.solid &= spawn.style.held_by.is_none();
        spawn.style.takes_decals = options.takes_decals.unwrap_or(!is_loose) && spawn.style.held_by.is_none();
        spawn.style.casts_shadow = options.casts_shadow.unwrap_or(true);
        let decal = options.decal.map(|decal| decal.load(&mut call.host.world)).transpose()?;
        let fixtures = Fixtures { light: options.light.map(Into::into), decal, probe: options.probe.map(Into::into) };
        let entity = call.host.world.spawn(spawn)?;
        call.host.world.set_fixtures(entity, |own| *own = fixtures)?;
        call.roots.entity_data.raw_set(Val::Entity(entity), options.data).map_err(vm_error)?;
        Ok(entity)
    }
}
