//! Cameras, as the renderer sees them.

use glam::{DQuat, DVec3, EulerRot, Quat};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Projection {
    /// Has no far plane: depth is reversed.
    Perspective {
        fov_y_rad: f32,
        near_m: f32,
    },
    Orthographic {
        half_height_m: f32,
        near_m: f32,
        far_m: f32,
    },
}

impl Default for Projection {
    fn default() -> Self {
        Self::Perspective { fov_y_rad: 55f32.to_radians(), near_m: 0.1 }
    }
}

/// Looks along its own −Z.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Camera {
    pub position: DVec3,
    pub rotation: Quat,
    pub projection: Projection,
    /// `None` is sharp at every distance.
    pub focus: Option<Focus>,
}

/// A real lens, on a picture 24 mm high.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Focus {
    pub distance_m: f32,
    pub f_stop: f32,
}

/// Where someone is looking. Yaw 0 faces −Z and grows to the left; pitch grows upward.
#[derive(Debug, Clone, Copy, PartialEq, Default, serde::Serialize, serde::Deserialize)]
pub struct Look {
    pub yaw_deg: f64,
    pub pitch_deg: f64,
}

impl Look {
    pub fn rotation(self) -> DQuat {
        DQuat::from_euler(EulerRot::YXZ, self.yaw_deg.to_radians(), self.pitch_deg.to_radians(), 0.0)
    }

    pub fn forward(self) -> DVec3 {
        self.rotation() * DVec3::NEG_Z
    }

    /// The look along a unit `direction`.
    pub fn along(direction: DVec3) -> Self {
        Self {
            yaw_deg: (-direction.x).atan2(-direction.z).to_degrees(),
            pitch_deg: direction.y.clamp(-1.0, 1.0).asin().to_degrees(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaw_turns_left_and_pitch_looks_up() {
        let forward = |yaw_deg, pitch_deg| Look { yaw_deg, pitch_deg }.forward();
        assert!(forward(0.0, 0.0).abs_diff_eq(DVec3::NEG_Z, 1e-12));
        assert!(forward(90.0, 0.0).abs_diff_eq(DVec3::NEG_X, 1e-12));
        assert!(forward(30.0, 90.0).abs_diff_eq(DVec3::Y, 1e-12));
        let back = Look::along(forward(-120.0, 20.0));
        assert!((back.yaw_deg + 120.0).abs() < 1e-9 && (back.pitch_deg - 20.0).abs() < 1e-9);
    }
}
