use std::sync::{Arc, LazyLock};

use glam::{DVec3, Vec3};
use karst_assets::{Shape, shape_model};
use karst_core::frame::{Change, FrameData, ModelId, ObjectId, ObjectStyle, Placement, Sky, View};
use karst_core::material::Image;
use karst_core::random::Random;
use karst_core::render::{Backend, RenderOptions};
use karst_core::view::{Camera, Look};
use karst_render::{FrameStats, Gpu, Picture, Renderer};

pub const SIZE: [u32; 2] = [192, 128];
pub const BOX: ModelId = ModelId(0);
pub const BALL: ModelId = ModelId(1);

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless(Backend::Auto).unwrap());

pub struct Stage {
    renderer: Renderer,
    pub frame: FrameData,
}

impl Stage {
    pub fn new(change: impl FnOnce(&mut RenderOptions)) -> Self {
        let mut options =
            RenderOptions { shadow_size: 512, fxaa: false, bloom: false, ssao: false, ..Default::default() };
        change(&mut options);
        let model = |id, shape| Change::AddModel(id, Arc::new(shape_model(shape, Vec3::ONE)));
        let changes = vec![model(BOX, Shape::Box), model(BALL, Shape::Sphere)];
        let frame =
            FrameData { changes, sky: Sky { cloud_cover: 0.0, ..Sky::default() }, ..Default::default() };
        Self { renderer: Renderer::new(&GPU, options, Picture::FORMAT), frame }
    }

    pub fn add(&mut self, id: u64, model: ModelId, position: DVec3, scale: Vec3) {
        let placements = vec![Placement { scale, ..Placement::at(position) }];
        self.frame.changes.push(Change::AddObject {
            id: ObjectId::Entity(id),
            model,
            style: ObjectStyle::default(),
            placements,
        });
    }

    pub fn aim(&mut self, position: DVec3, yaw_deg: f64, pitch_deg: f64) -> &mut Self {
        let camera = Camera {
            position,
            rotation: Look { yaw_deg, pitch_deg }.rotation().as_quat(),
            ..Default::default()
        };
        self.frame.views = vec![View::new(camera, [0.0, 100.0])];
        self
    }

    pub fn draw(&mut self) -> (Image, FrameStats) {
        let picture = Picture::new(&GPU, SIZE, Picture::FORMAT).unwrap();
        let stats = self.renderer.draw(&mut self.frame, &picture.view, SIZE).unwrap();
        (picture.read(&GPU).unwrap(), self.renderer.settle(stats).unwrap())
    }

    /// A floor, with things all round and above the camera.
    pub fn clutter(&mut self, origin: DVec3) -> &mut Self {
        let mut random = Random(3);
        self.add(0, BOX, origin - DVec3::Y * 3.0, Vec3::new(200.0, 1.0, 200.0));
        for id in 1..400 {
            let [x, y, z] = [60, 12, 60].map(|span| random.below(span * 4) as f64 / 4.0);
            self.add(
                id,
                ModelId(id % 2),
                origin + DVec3::new(x - 30.0, y - 2.0, z - 30.0),
                Vec3::new(1.0, 0.5, 2.0),
            );
        }
        self.aim(origin, 20.0, -10.0)
    }
}

pub fn differing(a: &Image, b: &Image, by: u8) -> usize {
    a.pixels
        .iter()
        .zip(&b.pixels)
        .filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > by))
        .count()
}

pub fn green(image: &Image, x: u32, y: u32) -> u8 {
    image.pixels[(y * image.width + x) as usize][1]
}

/// The exposure at which one nit is white.
pub const UNIT_EV100: f32 = -0.263_034_4;

impl Stage {
    /// With no tonemapping and a black, plain sky, so that pixels can be read as nits.
    pub fn dark(change: impl FnOnce(&mut RenderOptions)) -> Self {
        let mut stage = Self::new(|options| {
            options.tonemapper = karst_core::render::Tonemapper::Clip;
            change(options);
        });
        stage.frame.sky.exposure_ev100 = UNIT_EV100;
        stage.even_light(0.0);
        stage
    }

    pub fn even_light(&mut self, nits: f32) {
        let (color, ambient_nits) = (Vec3::splat(nits), Vec3::splat(nits));
        self.frame.sky.plain = Some(karst_core::frame::PlainSky {
            color,
            ambient_nits,
            sun_lux: Vec3::ZERO,
            visibility_m: None,
        });
    }

    pub fn model(
        &mut self,
        id: u64,
        shape: Shape,
        change: impl FnOnce(&mut karst_core::model::Model),
    ) -> ModelId {
        let mut model = shape_model(shape, Vec3::ONE);
        change(&mut model);
        self.frame.changes.push(Change::AddModel(ModelId(id), Arc::new(model)));
        ModelId(id)
    }

    /// Its top is at height 0.
    pub fn floor(&mut self) {
        self.add(0, BOX, DVec3::NEG_Y * 0.5, Vec3::new(400.0, 1.0, 400.0));
    }
}

pub fn nits(image: &Image, x: u32, y: u32) -> f32 {
    karst_core::color::linear_from_srgb(f32::from(green(image, x, y)) / 255.0)
}
