//! What a pass can see. All places are offsets from the camera.

use glam::{Vec3, Vec4};
use karst_core::Bounds;
use karst_core::frame::ObjectId;

/// The inside of up to eight planes, stored by component so that four are tested at once.
#[derive(Clone, Copy)]
pub struct Volume([[Vec4; 4]; 2]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    Outside,
    Partly,
    Inside,
}

impl Volume {
    /// Each plane is a unit normal that points inward, and the distance of the camera in front of it.
    pub fn new(planes: &[Vec4]) -> Self {
        let plane = |index: usize| planes.get(index).copied().unwrap_or(Vec4::W * f32::MAX);
        Self([0, 4].map(|first| {
            [0, 1, 2, 3].map(|axis| Vec4::from_array([0, 1, 2, 3].map(|i| plane(first + i)[axis])))
        }))
    }

    pub fn touches_sphere(&self, centre: Vec3, radius_m: f32) -> bool {
        let [near, far] = self.0.map(|[x, y, z, w]| x * centre.x + y * centre.y + z * centre.z + w);
        near.min(far).cmpge(Vec4::splat(-radius_m)).all()
    }

    pub fn overlap(&self, bounds: Bounds) -> Overlap {
        let (centre, half) = (bounds.centre(), bounds.size() * 0.5);
        let mut overlap = Overlap::Inside;
        for [x, y, z, w] in self.0 {
            let distances = x * centre.x + y * centre.y + z * centre.z + w;
            let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
            if distances.cmplt(-reach).any() {
                return Overlap::Outside;
            }
            if distances.cmplt(reach).any() {
                overlap = Overlap::Partly;
            }
        }
        overlap
    }
}

/// One pass's view of the scene.
#[derive(Clone, Copy)]
pub struct Sight {
    pub volume: Volume,
    /// A mesh may stray from its finest level by this much for each metre from the camera.
    pub error_per_m: f32,
    /// And by this much anywhere.
    pub error_m: f32,
    pub is_shadow: bool,
    /// It wants only what is solid, and large enough to hide something.
    pub is_occluders: bool,
    /// The GPU will test what it finds.
    pub is_tested: bool,
    /// The first-person layer that it sees instead of the world.
    pub held_by: Option<u32>,
    pub hidden: Option<ObjectId>,
}
