use std::sync::{Arc, LazyLock};

use glam::{DVec3, Quat, Vec3};
use karst_assets::{Shape, shape_model};
use karst_core::frame::{Change, FrameData, ModelId, ObjectId, ObjectStyle, Placement, Sky, View};
use karst_core::material::Image;
use karst_core::random::Random;
use karst_core::render::{Backend, RenderOptions};
use karst_core::terrain::GroundLayer;
use karst_core::view::{Camera, Look};
use karst_render::{FrameStats, Gpu, Picture, Renderer};
use karst_world::generator::Preset;
use karst_world::{Eye, Pace, Terrain, TerrainStream, Workers};

const SIZE: [u32; 2] = [192, 128];
const BOX: ModelId = ModelId(0);
const BALL: ModelId = ModelId(1);

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless(Backend::Auto).unwrap());

struct Stage {
    renderer: Renderer,
    frame: FrameData,
}

impl Stage {
    fn new(change: impl FnOnce(&mut RenderOptions)) -> Self {
        let mut options = RenderOptions { shadow_size: 512, fxaa: false, ..Default::default() };
        change(&mut options);
        let model = |id, shape| Change::AddModel(id, Arc::new(shape_model(shape, Vec3::ONE)));
        let changes = vec![model(BOX, Shape::Box), model(BALL, Shape::Sphere)];
        let frame =
            FrameData { changes, sky: Sky { cloud_cover: 0.0, ..Sky::default() }, ..Default::default() };
        Self { renderer: Renderer::new(&GPU, options, Picture::FORMAT), frame }
    }

    fn add(&mut self, id: u64, model: ModelId, position: DVec3, scale: Vec3) {
        let placements = vec![Placement { scale, ..Placement::at(position) }];
        self.frame.changes.push(Change::AddObject {
            id: ObjectId::Entity(id),
            model,
            style: ObjectStyle::default(),
            placements,
        });
    }

    fn aim(&mut self, position: DVec3, yaw_deg: f64, pitch_deg: f64) -> &mut Self {
        let camera = Camera {
            position,
            rotation: Look { yaw_deg, pitch_deg }.rotation().as_quat(),
            ..Default::default()
        };
        self.frame.views = vec![View {
            camera,
            area: View::WHOLE_OUTPUT,
            shadow_range_m: [0.0, 100.0],
            terrain: Default::default(),
        }];
        self
    }

    fn draw(&mut self) -> (Image, FrameStats) {
        let picture = Picture::new(&GPU, SIZE, Picture::FORMAT).unwrap();
        let stats = self.renderer.draw(&mut self.frame, &picture.view, SIZE).unwrap();
        (picture.read(&GPU).unwrap(), stats)
    }

    /// A floor, with things all round and above the camera.
    fn clutter(&mut self, origin: DVec3) -> &mut Self {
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

fn differing(a: &Image, b: &Image, by: u8) -> usize {
    a.pixels
        .iter()
        .zip(&b.pixels)
        .filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > by))
        .count()
}

fn green(image: &Image, x: u32, y: u32) -> u8 {
    image.pixels[(y * image.width + x) as usize][1]
}

#[test]
fn culling_changes_no_pixel_and_many_objects_share_few_calls() {
    let [(on, few), (off, all)] = [true, false]
        .map(|culling| Stage::new(|options| options.culling = culling).clutter(DVec3::ZERO).draw());
    assert_eq!(differing(&on, &off, 0), 0);
    assert!(few.triangles * 3 < all.triangles && all.draw_calls < 16, "{few:?} {all:?}");
}

#[test]
fn a_scene_looks_the_same_far_from_the_origin() {
    let picture = |origin| Stage::new(|options| options.shadows = false).clutter(origin).draw().0;
    assert_eq!(differing(&picture(DVec3::ZERO), &picture(DVec3::new(9e8, 0.0, -1e6)), 0), 0);
}

#[test]
fn a_scene_built_by_many_changes_looks_like_one_built_at_once() {
    let mut edited = Stage::new(|_| {});
    (0..6_000).for_each(|id| edited.add(id, BALL, DVec3::new(id as f64, 0.0, 9.0), Vec3::ONE));
    edited.aim(DVec3::ZERO, 0.0, 0.0).draw();
    edited.frame.changes.extend((200..6_000).rev().map(|id| Change::RemoveObject(ObjectId::Entity(id))));
    let mut fresh = Stage::new(|_| {});
    for stage in [&mut edited, &mut fresh] {
        stage.clutter(DVec3::ZERO);
    }
    edited.draw();
    for stage in [&mut edited, &mut fresh] {
        let moved = |id| Placement {
            rotation: Quat::from_rotation_x(id as f32),
            ..Placement::at(DVec3::new(id as f64 / 9.0 - 12.0, 1.0, -9.0))
        };
        stage
            .frame
            .changes
            .extend((1..200).step_by(13).map(|id| Change::MoveObject(ObjectId::Entity(id), moved(id))));
    }
    assert_eq!(differing(&edited.draw().0, &fresh.draw().0, 0), 0);
}

#[test]
fn a_mirrored_ball_is_the_same_ball() {
    let [plain, mirrored] = [1.0, -1.0].map(|x| {
        let mut stage = Stage::new(|options| options.shadows = false);
        stage.add(1, BALL, DVec3::NEG_Z * 2.0, Vec3::new(x, 1.0, 1.0));
        stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0
    });
    assert!(differing(&plain, &mirrored, 4) < 10);
}

#[test]
fn a_shadow_falls_where_geometry_says_in_every_cascade_and_nowhere_else() {
    for height_m in [6.0, 18.0, 40.0, 75.0] {
        let [shaded, plain] = [true, false].map(|shadows| {
            let mut stage = Stage::new(|options| options.shadows = shadows);
            // The sun is to the left, 45° up. The ball is far out of the picture, on the line from the origin to it.
            stage.frame.sky.sun = Look { yaw_deg: 90.0, pitch_deg: 45.0 };
            stage.add(0, BOX, DVec3::NEG_Y * 0.5, Vec3::new(400.0, 1.0, 400.0));
            stage.add(1, BALL, DVec3::new(-300.0, 300.0, 0.0), Vec3::splat(height_m as f32 * 0.3));
            stage.aim(DVec3::Y * height_m, 0.0, -90.0).draw().0
        });
        assert!(green(&shaded, 96, 64) + 40 < green(&plain, 96, 64), "{height_m}");
        let radius_px = 0.15 * 64.0 / 27.5f64.to_radians().tan();
        let ellipse_px = std::f64::consts::PI * radius_px * radius_px * std::f64::consts::SQRT_2;
        let ratio = differing(&shaded, &plain, 25) as f64 / ellipse_px;
        assert!((0.85..1.15).contains(&ratio), "{height_m}: {ratio}");
        assert!((differing(&shaded, &plain, 2) as f64) < 1.5 * ellipse_px, "{height_m}");
    }
}

#[test]
fn each_view_draws_its_own_area() {
    let mut stage = Stage::new(|_| {});
    stage.clutter(DVec3::ZERO);
    let view = stage.frame.views.remove(0);
    stage.frame.views =
        [0.0, 0.5].map(|left| View { area: [left, 0.0, left + 0.5, 1.0], ..view.clone() }).into();
    let (image, _) = stage.draw();
    assert!(image.pixels.chunks(192).all(|row| row[..96] == row[96..]));
    assert!(green(&image, 40, 5) != green(&image, 40, 120));
}

/// Terrain painted black, so that any sky seen through it stands out.
fn black_ground(
    stage: &mut Stage,
    preset: Preset,
    view_distance_m: f64,
    horizon_m: f32,
) -> impl FnMut(&mut Stage, DVec3, f64, f64) -> Image + use<> {
    let image = |texel| Image { name: String::new(), width: 1, height: 1, pixels: vec![texel] };
    let layer = GroundLayer { color: image([0, 0, 0, 255]), relief: image([128; 4]) };
    stage.frame.changes.push(Change::SetGround(vec![layer; 4]));
    let terrain = Arc::new(Terrain::new(preset, 7));
    stage.frame.climate = Some(terrain.climate);
    let mut stream = TerrainStream::new(Arc::clone(&terrain), view_distance_m, Arc::new(Workers::new(2)));
    move |stage, above, yaw_deg, pitch_deg| {
        let position = above + DVec3::Y * terrain.height_m(glam::dvec2(above.x, above.z));
        stage.aim(position, yaw_deg, pitch_deg);
        stage.frame.views[0].terrain = stream
            .update(&[Eye::new(position, &terrain)], Pace::Complete, &mut stage.frame.changes)
            .remove(0);
        stage.frame.views[0].terrain.horizon_m = horizon_m;
        stage.draw().0
    }
}

#[test]
fn no_sky_shows_through_the_ground() {
    let mut stage = Stage::new(|options| options.shadows = false);
    // Just after sunset nothing glints, and with this horizon nothing fades.
    stage.frame.sky = Sky {
        sun: Look { yaw_deg: 0.0, pitch_deg: -1.5 },
        cloud_cover: 0.0,
        visibility_m: f32::INFINITY,
        exposure_ev100: 10.0,
    };
    let mut look = black_ground(&mut stage, Preset::Mountains, 8_000.0, 1e20);
    let mut sky_pixels = 0;
    for step in 0..24 {
        let above = DVec3::new(1e6 + f64::from(step) * 37.3, 3.0 + f64::from(step % 4).powi(4) * 4.0, -5e5);
        let image = look(&mut stage, above, f64::from(step) * 47.0, -12.0);
        // Going up a column, ground never follows sky.
        for x in 0..192 {
            let is_ground = |y: &u32| green(&image, x, *y) < 112;
            let skyline = (0..128).find(is_ground).unwrap_or(128);
            assert!(skyline < 127, "step {step}");
            sky_pixels += skyline;
            assert!((skyline..128).all(|y| is_ground(&y)), "step {step}, column {x}");
        }
    }
    assert!(sky_pixels > 10_000);
}

#[test]
fn the_edge_of_the_world_cannot_be_seen() {
    let mut stage = Stage::new(|options| options.shadows = false);
    let image =
        black_ground(&mut stage, Preset::Flat, 4_000.0, 4_000.0)(&mut stage, DVec3::Y * 1_500.0, 0.0, -25.0);
    let steps = (30..127)
        .flat_map(|y| (0..192).map(move |x| (x, y)))
        .map(|(x, y)| green(&image, x, y).abs_diff(green(&image, x, y + 1)));
    assert!(steps.max().unwrap() < 12);
    assert!(green(&image, 96, 30) > green(&image, 96, 127) + 60);
}
