//! The texture arrays that hold models' images and lightmaps. Each lasts while a model uses it.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use karst_core::baked::Lightmap;
use karst_core::material::Image;
use rustc_hash::FxHashMap;

use crate::textures::{self, Encoding, MAX_LAYERS};
use crate::{Gpu, setup};

/// An image's address, and how it is read.
type Key = (usize, Encoding);

pub struct Arrays {
    /// Each with how many models use it. The first is blank, and fills the slots that a material does not use.
    all: FxHashMap<usize, (wgpu::TextureView, u32)>,
    made: usize,
    /// An array and a layer. The weak pointer keeps the address from being used again.
    places: FxHashMap<Key, (usize, u8, Weak<dyn Any + Send + Sync>)>,
}

fn key<T>(shared: &Arc<T>, encoding: Encoding) -> Key {
    (Arc::as_ptr(shared).addr(), encoding)
}

impl Arrays {
    pub fn new(gpu: &Gpu) -> Self {
        let blank = Image { name: "blank".to_owned(), width: 1, height: 1, pixels: vec![[255; 4]] };
        let all = [(0, (textures::upload_array(gpu, &[&blank], Encoding::Linear), 1))].into_iter().collect();
        Self { all, made: 1, places: FxHashMap::default() }
    }

    pub fn view(&self, array: usize) -> &wgpu::TextureView {
        &self.all[&array].0
    }

    /// The array and the layer of one that has been uploaded.
    pub fn place<T>(&self, shared: &Arc<T>, encoding: Encoding) -> (usize, u8) {
        let (array, layer, _) = self.places[&key(shared, encoding)];
        (array, layer)
    }

    /// Uploads those that it lacks. Images of one size share an array, so that their materials share a draw.
    pub fn add_images<'a>(&mut self, gpu: &Gpu, images: impl Iterator<Item = (&'a Arc<Image>, Encoding)>) {
        let (mut alike, mut seen) =
            (BTreeMap::<_, Vec<&Arc<Image>>>::new(), rustc_hash::FxHashSet::default());
        for (image, encoding) in images.filter(|(image, encoding)| {
            !self.places.contains_key(&key(image, *encoding)) && seen.insert(key(image, *encoding))
        }) {
            alike.entry((image.width, image.height, encoding)).or_default().push(image);
        }
        for ((width, height, encoding), images) in alike {
            // One allocation stays within what small GPUs grant.
            for images in
                images.chunks(((64 << 20) / (width as usize * height as usize)).clamp(1, MAX_LAYERS))
            {
                let plain: Vec<&Image> = images.iter().map(|image| &***image).collect();
                self.keep(gpu, textures::upload_array(gpu, &plain, encoding), images, encoding);
            }
        }
    }

    pub fn add_lightmap(&mut self, gpu: &Gpu, lightmap: &Arc<Lightmap>) {
        if !self.places.contains_key(&key(lightmap, Encoding::Linear)) {
            let ([width, height], usage) =
                (lightmap.size, wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST);
            let size = [width, height, textures::array_layers(gpu, lightmap.layers())];
            let texture = setup::texture(gpu, "lightmap", size, 1, wgpu::TextureFormat::Rgb9e5Ufloat, usage);
            for (texels, layer) in lightmap.texels.chunks((width * height) as usize).zip(0..) {
                textures::write(gpu, &texture, 0, [0, 0, layer], width, texels);
            }
            self.keep(gpu, setup::array_view(&texture), &[lightmap], Encoding::Linear);
        }
    }

    fn keep<T: Any + Send + Sync>(
        &mut self,
        gpu: &Gpu,
        view: wgpu::TextureView,
        layers: &[&Arc<T>],
        encoding: Encoding,
    ) {
        for (shared, layer) in layers.iter().zip(0..=u8::MAX) {
            self.places.insert(key(shared, encoding), (self.made, layer, Arc::<T>::downgrade(shared)));
        }
        self.all.insert(self.made, (view, 0));
        self.made += 1;
        // Submitting lets go of the staging memory before the next array needs its own.
        gpu.queue.submit([]);
    }

    pub fn hold(&mut self, array: usize) {
        self.all.entry(array).and_modify(|(_, users)| *users += 1);
    }

    /// Returns whether it has gone.
    pub fn release(&mut self, array: usize) -> bool {
        let (_, users) = self.all.get_mut(&array).expect("it was held");
        *users -= 1;
        let has_gone = *users == 0;
        if has_gone {
            self.all.remove(&array);
            self.places.retain(|_, (own, ..)| *own != array);
        }
        has_gone
    }
}
