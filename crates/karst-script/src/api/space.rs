//! Positions and rotations.

use glam::{DQuat, DVec3, EulerRot, Vec3};

use crate::convert::{Angle, Coordinate, Position};
use crate::declare::{declare, options};

options! {
    struct Angles {
        /// About +Y. 0 faces −Z, and it grows to the left.
        yaw_deg: Option<Angle>,
        /// Grows upward.
        pitch_deg: Option<Angle>,
        /// Grows anticlockwise, seen from behind.
        roll_deg: Option<Angle>,
        /// Instead of yaw and pitch: the direction that −Z is to face.
        toward: Option<Vec3>,
    }
}

fn angles_deg(rotation: DQuat) -> [f64; 3] {
    <[f64; 3]>::from(rotation.to_euler(EulerRot::YXZ)).map(|angle| angle.to_degrees() + 0.0)
}

pub fn rotation_text(rotation: DQuat) -> String {
    let [yaw, pitch, roll] = angles_deg(rotation).map(|angle| angle as f32);
    format!("rotation {{ yaw_deg = {yaw}, pitch_deg = {pitch}, roll_deg = {roll} }}")
}

declare! {
    /// Space is in metres, with +Y up and −Z forward. Offsets and velocities are Luau's own `vector`.
    constructors = "";

    /// A place in the world. `z` is 0 if left out.
    Reads position(_, x: Coordinate, y: Coordinate, z: Option<Coordinate>) -> Position {
        Ok(Position(DVec3::new(x.0, y.0, z.map_or(0.0, |z| z.0))))
    }

    /// A turn: roll, then pitch, then yaw. Each is 0 if left out.
    Reads rotation(_, options: Angles) -> DQuat {
        let angles = [options.yaw_deg, options.pitch_deg, options.roll_deg];
        let [yaw, pitch, roll] = angles.map(|angle| angle.map_or(0.0, |angle| angle.0.to_radians()));
        let look = options.toward.and_then(|toward| toward.as_dvec3().try_normalize()).map(karst_core::view::Look::along);
        let (yaw, pitch) = look.map_or((yaw, pitch), |look| (look.yaw_deg.to_radians(), look.pitch_deg.to_radians()));
        Ok(DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
    }
}

declare! {
    /// A place, in double precision. It never changes, and is compared by value.
    position = "Position";

    /// To the right.
    Get x(_, this: Position) -> f64 { Ok(this.0.x) }

    /// Up.
    Get y(_, this: Position) -> f64 { Ok(this.0.y) }

    /// Backward.
    Get z(_, this: Position) -> f64 { Ok(this.0.z) }

    /// In metres.
    Reads distance(_, this: Position, other: Position) -> f64 { Ok(this.0.distance(other.0)) }

    /// The place `share` of the way to `other`.
    Reads lerp(_, this: Position, other: Position, share: f64) -> Position {
        Ok(Position(if share == 1.0 { other.0 } else { this.0 + (other.0 - this.0) * share }))
    }

    /// Moves by an offset.
    Operator __add(_, this: Position, offset: Vec3) -> Position { Ok(Position(this.0 + offset.as_dvec3())) }

    /// Moves back by an offset.
    Operator __sub(_, this: Position, offset: Vec3) -> Position { Ok(Position(this.0 - offset.as_dvec3())) }

    /// The offset from the second place to the first.
    Operator __sub(_, this: Position, other: Position) -> Vec3 { Ok((this.0 - other.0).as_vec3()) }

    Operator __eq(_, this: Position, other: Position) -> bool { Ok(this.0 == other.0) }

    Operator __tostring(_, this: Position) -> String {
        Ok(format!("position({}, {}, {})", this.0.x, this.0.y, this.0.z))
    }
}

declare! {
    /// A turn. It never changes, and is compared by value.
    rotation = "Rotation";

    /// From −180 to 180.
    Get yaw_deg(_, this: DQuat) -> f64 { Ok(angles_deg(this)[0]) }

    /// From −90 to 90.
    Get pitch_deg(_, this: DQuat) -> f64 { Ok(angles_deg(this)[1]) }

    /// From −180 to 180.
    Get roll_deg(_, this: DQuat) -> f64 { Ok(angles_deg(this)[2]) }

    /// The turn that undoes this one.
    Reads inverse(_, this: DQuat) -> DQuat { Ok(this.inverse()) }

    /// The turn `share` of the way to `other`, by the shortest path.
    Reads lerp(_, this: DQuat, other: DQuat, share: Angle) -> DQuat { Ok(this.slerp(other, share.0).normalize()) }

    /// The second turn, then the first.
    Operator __mul(_, this: DQuat, other: DQuat) -> DQuat { Ok((this * other).normalize()) }

    /// Turns a vector.
    Operator __mul(_, this: DQuat, offset: Vec3) -> Vec3 { Ok((this * offset.as_dvec3()).as_vec3()) }

    Operator __eq(_, this: DQuat, other: DQuat) -> bool { Ok(this == other || this == -other) }

    Operator __tostring(_, this: DQuat) -> String { Ok(rotation_text(this)) }
}
