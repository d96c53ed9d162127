//! The 2D workloads. The sprites match `../love/main.lua` in texture, positions and motion.

use bevy::{
    app::PluginGroupBuilder,
    asset::RenderAssetUsages,
    gltf::GltfPlugin,
    pbr::PbrPlugin,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    sprite_render::{AlphaMode2d, TileData, TilemapChunk, TilemapChunkTileData},
};

use crate::{
    measure::{Content, Target, Timing},
    options::{Options, Workload},
};

/// The side of a sprite or a tile, in texels.
const SIDE: u32 = 16;
const MAP_SIDE: u32 = 1024;
const TILE_KINDS: u32 = 16;
/// World units per pixel: 600 x 337.5 = 202,500 tiles fill 1280 x 720.
const ZOOM_OUT: f32 = 7.5;

/// A 2D game would not pay for these.
pub fn without_3d(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    plugins.disable::<PbrPlugin>().disable::<GltfPlugin>()
}

pub fn sprites(app: &mut App) {
    app.insert_resource(Content::Ready)
        .add_systems(Startup, spawn_sprites)
        .add_systems(Update, bounce.run_if(resource_exists::<Timing>));
}

pub fn tiles(app: &mut App) {
    app.insert_resource(Content::Ready)
        .add_systems(Startup, spawn_tiles)
        .add_systems(Update, pan.run_if(resource_exists::<Timing>));
}

/// The Park-Miller generator, which is also exact in Lua's doubles.
struct Random(u64);

impl Random {
    /// A number between -1 and 1.
    fn signed(&mut self) -> f32 {
        self.0 = self.0 * 48_271 % 2_147_483_647;
        (self.0 as f64 / 2_147_483_647.0 * 2.0 - 1.0) as f32
    }

    fn vec2(&mut self) -> Vec2 {
        Vec2::new(self.signed(), self.signed())
    }
}

fn texture(layers: u32, texel: impl Fn(u32, u32, u32) -> [u8; 4]) -> Image {
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: layers };
    let data =
        (0..SIDE * SIDE * layers).flat_map(|i| texel(i % SIDE, i / SIDE % SIDE, i / (SIDE * SIDE))).collect();
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    Image::new(size, TextureDimension::D2, data, format, usage)
}

/// Pixels per frame.
#[derive(Component)]
struct Velocity(Vec2);

/// How far a sprite's centre may be from the middle of the picture.
fn bounds(options: &Options) -> Vec2 {
    (options.size.as_vec2() - SIDE as f32) / 2.0
}

fn spawn_sprites(
    mut commands: Commands,
    options: Res<Options>,
    target: Res<Target>,
    mut images: ResMut<Assets<Image>>,
) {
    let Workload::Sprites(count) = options.workload else {
        return;
    };
    commands.spawn((Camera2d, target.camera()));
    let image = images.add(texture(1, |x, y, _| {
        let radius = (UVec2::new(x, y).as_vec2() - 7.5).length();
        let alpha = ((8.0 - radius) / 4.0).clamp(0.0, 1.0);
        [x as u8 * 17, y as u8 * 17, 160, (alpha * 255.0) as u8]
    }));
    let (bounds, mut random) = (bounds(&options), Random(1));
    commands.spawn_batch((0..count).map(move |index| {
        let position = (random.vec2() * bounds).extend(index as f32 / count as f32);
        (
            Sprite::from_image(image.clone()),
            Transform::from_translation(position),
            Velocity(random.vec2() * 3.0),
        )
    }));
}

fn bounce(options: Res<Options>, mut sprites: Query<(&mut Transform, &mut Velocity)>) {
    let bounds = bounds(&options);
    for (mut transform, mut velocity) in &mut sprites {
        transform.translation += velocity.0.extend(0.0);
        let outside = transform.translation.xy().abs().cmpgt(bounds);
        velocity.0 = Vec2::select(outside, -velocity.0, velocity.0);
    }
}

fn spawn_tiles(mut commands: Commands, target: Res<Target>, mut images: ResMut<Assets<Image>>) {
    let projection = Projection::Orthographic(OrthographicProjection {
        scale: ZOOM_OUT,
        ..OrthographicProjection::default_2d()
    });
    commands.spawn((Camera2d, target.camera(), projection));
    let tileset = images.add(texture(TILE_KINDS, |x, y, kind| {
        let value = if (x / 4 + y / 4) % 2 == 0 { 0.9 } else { 0.7 };
        let hue = 360.0 * kind as f32 / TILE_KINDS as f32;
        Color::hsv(hue, 0.6, value).to_srgba().to_u8_array()
    }));
    let mut random = Random(1);
    let tiles = (0..MAP_SIDE * MAP_SIDE).map(|i| {
        let region = i % MAP_SIDE / 32 + i / MAP_SIDE / 32 * 3;
        let kind = (region + (random.signed().abs() * 3.0) as u32) % TILE_KINDS;
        Some(TileData::from_tileset_index(kind as u16))
    });
    // One chunk is one quad whose fragment shader looks the tiles up: Bevy's fastest way.
    let chunk = TilemapChunk {
        chunk_size: UVec2::splat(MAP_SIDE),
        tile_display_size: UVec2::splat(SIDE),
        tileset,
        alpha_mode: AlphaMode2d::Opaque,
    };
    commands.spawn((chunk, TilemapChunkTileData(tiles.collect())));
}

/// Moves the camera round a circle that keeps the view on the map.
fn pan(mut camera: Single<&mut Transform, With<Camera>>, mut frame: Local<u32>) {
    *frame += 1;
    camera.translation = (Vec2::from_angle(*frame as f32 * 0.005) * 2000.0).extend(0.0);
}
