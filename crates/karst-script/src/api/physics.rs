//! Casts, overlaps and joints.

use glam::{DQuat, DVec3, Vec3};
use karst_assets::Shape;
use karst_core::{Error, Result};
use karst_sim::{Cast, ColliderKind, EntityId, Joint, JointKind, Probed};

use super::body::MotorOptions;
use crate::compound::Names;
use crate::convert::{Distance, Extent, Force, Position, Rate, Reach, Span, named};
use crate::declare::{Call, declare, options};
use crate::watchdog::spend_steps;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fixed,
    Hinge,
    Slider,
    Ball,
    Rope,
    Spring,
}

named!(
    Kind,
    "kind of joint",
    [
        ("fixed", Kind::Fixed),
        ("hinge", Kind::Hinge),
        ("slider", Kind::Slider),
        ("ball", Kind::Ball),
        ("rope", Kind::Rope),
        ("spring", Kind::Spring),
    ]
);

options! {
    struct CastOptions {
        /// Where it starts. Whatever it starts inside is passed over.
        from: Position,
        /// Of any length but 0.
        direction: Vec3,
        /// 1,000 by default, and at most 10,000.
        max_distance_m: Option<Reach>,
        /// Sweeps this instead of a point.
        shape: Option<Shape>,
        /// The shape's full extent. 1 by default.
        size_m: Option<Extent>,
        /// The shape's.
        rotation: Option<DQuat>,
        /// The layers that it can hit. All by default.
        layers: Option<Names>,
        /// An entity to pass through, with its parents and children.
        ignore: Option<EntityId>,
        /// Whether it hits sensors too. `false` by default.
        sensors: Option<bool>,
        /// Meets things where this player [saw them](multiplayer.md#lag-compensation). In `control` it is that player by default.
        seen_by: Option<karst_sim::PlayerId>,
    }
}

options! {
    record Hit {
        /// `nil` for the terrain, and what is scattered on it.
        entity: Option<EntityId>,
        /// On the surface.
        position: Position,
        /// Out of the surface.
        normal: Vec3,
        /// How far it went.
        distance_m: f64,
    }
}

options! {
    struct OverlapOptions {
        /// The shape's centre.
        at: Position,
        /// `"sphere"` by default.
        shape: Option<Shape>,
        /// Its full extent. 1 by default.
        size_m: Option<Extent>,
        /// None by default.
        rotation: Option<DQuat>,
        /// All by default.
        layers: Option<Names>,
        /// An entity to leave out, with its parents and children.
        ignore: Option<EntityId>,
        /// Whether sensors count. `false` by default.
        sensors: Option<bool>,
    }
}

options! {
    struct JointOptions {
        /// A hinge turns about its axis and a slider moves along it; a ball turns any way.
        kind: Kind,
        /// What is held.
        entity: EntityId,
        /// What holds it. The world by default.
        to: Option<EntityId>,
        /// Where the joint is now. The position of `entity` by default.
        at: Option<Position>,
        /// For a rope or a spring: where its other end is now. The position of `to` by default.
        anchor: Option<Position>,
        /// In the world, as things are now. Up by default. In 2D only a slider has one.
        axis: Option<Vec3>,
        /// How far a hinge turns each way from here, in degrees, or a slider moves, in metres.
        limits: Option<Span>,
        /// For a hinge or a slider.
        motor: Option<MotorOptions>,
        /// Of a rope, or of a spring at rest. The present one by default.
        length_m: Option<Distance>,
        /// Of a spring, in newtons for each metre. 1,000 by default.
        stiffness: Option<Force>,
        /// Of a spring, in newtons for each metre a second. A twentieth of its stiffness by default.
        damping: Option<Force>,
        /// It breaks under more newtons than this, and sends the event `joint_broken`.
        break_force: Option<Force>,
        /// Whether the two collide. By default they do only on a rope or a spring.
        collides: Option<bool>,
    }
}

options! {
    struct PhysicsOptions {
        /// Downward, in m/s². 9.81 at first.
        gravity: Option<Rate>,
        /// In 3D, dynamic bodies stand still in chunks this far from every camera and character. 256 at first.
        awake_range_m: Option<Distance>,
    }
}

fn solid(shape: Shape, size_m: Option<Extent>, rotation: Option<DQuat>) -> (ColliderKind, Vec3, DQuat) {
    let size_m = size_m.map_or(Vec3::ONE, |size| size.0);
    let (kind, size_m) = match shape {
        Shape::Box => (ColliderKind::Box, size_m),
        Shape::Sphere => (ColliderKind::Sphere, size_m),
        Shape::Capsule => (
            ColliderKind::Capsule,
            if size_m.x == size_m.y { size_m * Vec3::new(0.5, 1.0, 0.5) } else { size_m },
        ),
    };
    (kind, size_m, rotation.unwrap_or_default())
}

fn layers(call: &Call, names: Option<Names>) -> u32 {
    names.map_or(!0, |names| call.host.world.layer_bits(&names.0))
}

pub(super) fn unit(vector: Vec3, name: &str) -> Result<DVec3> {
    vector
        .as_dvec3()
        .try_normalize()
        .ok_or_else(|| Error::new(format!("`{name}` has no length")).remedy("give it a direction"))
}

impl JointOptions {
    fn joint(self, call: &Call) -> Result<Joint> {
        let place = |entity: EntityId| call.host.world.pose(entity).map(|pose| pose.position);
        let at = self.at.map_or_else(|| place(self.entity), |at| Ok(at.0))?;
        let is_long = matches!(self.kind, Kind::Rope | Kind::Spring);
        let anchor = match (self.anchor, self.to) {
            (None, _) if !is_long => at,
            (Some(_), _) if !is_long => {
                return Err(Error::new("only a rope or a spring has an `anchor`").remedy("use `at`"));
            }
            (Some(anchor), _) => anchor.0,
            (None, Some(to)) => place(to)?,
            (None, None) => {
                return Err(Error::new("its other end is nowhere").remedy("give it `to` or `anchor`"));
            }
        };
        let (length_m, stiffness) = (
            self.length_m.map_or(at.distance(anchor), |length| length.0),
            self.stiffness.map_or(1_000.0, |force| force.0),
        );
        let kind = match self.kind {
            Kind::Fixed => JointKind::Fixed,
            Kind::Hinge => JointKind::Hinge,
            Kind::Slider => JointKind::Slider,
            Kind::Ball => JointKind::Ball,
            Kind::Rope => JointKind::Rope { length_m: length_m.max(1e-3) },
            Kind::Spring => JointKind::Spring {
                length_m,
                stiffness,
                damping: self.damping.map_or(stiffness / 20.0, |force| force.0),
            },
        };
        if (self.limits.is_some() || self.motor.is_some()) && !matches!(self.kind, Kind::Hinge | Kind::Slider)
        {
            return Err(
                Error::new("only a hinge or a slider has `limits` or a `motor`").remedy("leave them out")
            );
        }
        let is_pin = call.host.world.is_flat(call.space_id()) && self.kind != Kind::Slider;
        let turn = DQuat::from_rotation_arc(
            DVec3::X,
            unit(self.axis.filter(|_| !is_pin).unwrap_or(if is_pin { Vec3::Z } else { Vec3::Y }), "axis")?,
        );
        let limit = |end: f64| {
            if kind == JointKind::Hinge {
                end.clamp(-180.0, 180.0).to_radians()
            } else {
                end.clamp(-1e9, 1e9)
            }
        };
        Ok(Joint {
            kind,
            entity: self.entity,
            to: self.to,
            frames: [(at, turn), (anchor, turn)],
            limits: self.limits.map(|span| span.0.map(limit)),
            motor: self.motor.map(|motor| motor.motor(kind)),
            break_force: self.break_force.map(|force| force.0),
            collides: self.collides.unwrap_or(is_long),
        })
    }
}

/// `draw` may not change the game, so it finds only the levels that are solid already.
fn reach_levels(call: &mut Call, probed: &Probed, way: glam::DVec3) -> Result<()> {
    let (space, reach_m) =
        (call.space_id(), probed.shape.map_or(0.0, |(_, size_m, _)| f64::from(size_m.length())));
    let corners = [probed.at.min(probed.at + way) - reach_m, probed.at.max(probed.at + way) + reach_m];
    if call.host.phase == crate::host::Phase::Playing {
        call.host.world.reach_levels(space, corners)
    } else {
        Ok(())
    }
}

declare! {
    /// Finding things by their shapes, and joining them. [Physics](physics.md) explains the rest.
    physics = "physics";

    /// The nearest surface along a ray, or along the sweep of a shape. It finds terrain anywhere, loaded or not.
    Reads raycast(call, options: CastOptions) -> Option<Hit> {
        let distance_m = options.max_distance_m.map_or(1_000.0, |distance| distance.0);
        let shape = options.shape.map(|shape| solid(shape, options.size_m, options.rotation));
        let sensors = options.sensors.unwrap_or(false);
        let probed = Probed { at: options.from.0, shape, layers: layers(call, options.layers), ignored: options.ignore, sensors };
        let direction = unit(options.direction, "direction")?;
        reach_levels(call, &probed, direction * distance_m)?;
        let (world, space, cast) = (&call.host.world, call.space_id(), Cast { probed, direction, distance_m });
        let seen_by = options.seen_by.or(call.host.acts_for.filter(|_| call.host.phase == crate::host::Phase::Playing));
        let hit = seen_by.map_or_else(|| world.cast(space, &cast), |player| world.cast_as_seen(space, &cast, player));
        spend_steps(300 + 20 * hit.map_or(distance_m, |hit| hit.distance_m) as usize);
        Ok(hit.map(|hit| Hit { entity: hit.entity, position: Position(hit.position), normal: hit.normal.as_vec3() + 0.0, distance_m: hit.distance_m }))
    }

    /// The entities that a shape would touch, oldest first.
    Reads overlap(call, options: OverlapOptions) -> Vec<EntityId> {
        let (shape, sensors) = (Some(solid(options.shape.unwrap_or(Shape::Sphere), options.size_m, options.rotation)), options.sensors.unwrap_or(false));
        let probed = Probed { at: options.at.0, shape, layers: layers(call, options.layers), ignored: options.ignore, sensors };
        reach_levels(call, &probed, glam::DVec3::ZERO)?;
        let found = call.host.world.overlaps(call.space_id(), &probed);
        spend_steps(300 + 50 * found.len());
        Ok(found)
    }

    /// Joins two entities as they stand. The joint is an entity too: despawn it to part them.
    Changes joint(call, options: JointOptions) -> EntityId {
        spend_steps(300);
        let joint = options.joint(call)?;
        call.host.world.add_joint(joint)
    }

    /// Changes what is named and keeps the rest.
    Changes set(call, options: PhysicsOptions) -> () {
        let space = call.space();
        space.gravity = options.gravity.map(|gravity| gravity.0).or(space.gravity);
        space.awake_range_m = options.awake_range_m.map(|range| range.0).or(space.awake_range_m);
        Ok(())
    }
}
