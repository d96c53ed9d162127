//! The decals that have been placed, and their images.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Mat3, Quat, Vec3, Vec4};
use karst_core::fixture::Decal;
use karst_core::frame::{ObjectId, Placement};
use karst_core::material::Image;

use crate::Gpu;
use crate::textures::{self, Encoding};

/// A decal's or a probe's box.
#[derive(Clone, Copy, PartialEq)]
pub struct PlacedBox {
    pub centre: DVec3,
    rotation: Quat,
    pub half_m: Vec3,
}

impl PlacedBox {
    pub fn new(placement: Placement, size_m: Vec3) -> Self {
        let half_m = (size_m * placement.scale / 2.0).abs().max(Vec3::splat(1e-4));
        Self { centre: placement.position, rotation: placement.rotation, half_m }
    }

    /// They take an offset from the camera into the box, from −1 to 1.
    pub fn rows(&self, camera: DVec3) -> [Vec4; 3] {
        let (axes, offset) = (Mat3::from_quat(self.rotation), (self.centre - camera).as_vec3());
        [0, 1, 2].map(|axis| axes.col(axis).extend(-axes.col(axis).dot(offset)) / self.half_m[axis])
    }

    /// 0 inside it.
    pub fn distance_m(&self, point: DVec3) -> f32 {
        ((self.rotation.inverse() * (point - self.centre).as_vec3()).abs() - self.half_m)
            .max(Vec3::ZERO)
            .length()
    }
}

#[derive(Default)]
pub struct Decals {
    placed: BTreeMap<ObjectId, (Decal, PlacedBox)>,
    images: Vec<Arc<Image>>,
    /// `None` after the images have changed.
    array: Option<wgpu::TextureView>,
}

impl Decals {
    pub fn set(&mut self, id: ObjectId, decal: Decal, placement: Placement) {
        self.placed.insert(id, (decal, PlacedBox::new(placement, decal.size_m)));
    }

    pub fn remove(&mut self, id: ObjectId) -> Option<PlacedBox> {
        self.placed.remove(&id).map(|(_, placed)| placed)
    }

    pub fn set_image(&mut self, index: u32, image: Arc<Image>) {
        match self.images.get_mut(index as usize) {
            Some(old) => *old = image,
            None => self.images.push(image),
        }
        self.array = None;
    }

    pub fn array(&mut self, gpu: &Gpu) -> &wgpu::TextureView {
        self.array.get_or_insert_with(|| {
            let blank = Image { name: "no decals".to_owned(), width: 1, height: 1, pixels: vec![[255; 4]] };
            let images: Vec<&Image> = self
                .images
                .iter()
                .map(|image| &**image)
                .chain(self.images.is_empty().then_some(&blank))
                .collect();
            textures::upload_array(gpu, &images, Encoding::Srgb)
        })
    }

    /// Each with the rest of its texels, as in `volumes.wgsl`.
    pub fn boxes(&self) -> impl Iterator<Item = (&PlacedBox, [Vec4; 2])> {
        self.placed.values().map(|(decal, placed)| {
            let image = decal.image.map_or(-1.0, |image| image as f32);
            (placed, [decal.color, Vec4::new(image, decal.roughness.unwrap_or(-1.0), decal.glow, 0.0)])
        })
    }
}
