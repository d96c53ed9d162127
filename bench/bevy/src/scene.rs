//! The 3D workloads: a glTF file seen through its first camera.

use bevy::{
    asset::{AssetPath, RenderAssetUsages},
    camera::visibility::NoCpuCulling,
    core_pipeline::{
        prepass::{DeferredPrepass, DepthPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    gltf::GltfLoaderSettings,
    light::cluster::{ClusterConfig, GlobalClusterSettings},
    pbr::DefaultOpaqueRendererMethod,
    prelude::*,
    render::{occlusion_culling::OcclusionCulling, view::NoIndirectDrawing},
    world_serialization::WorldInstanceReady,
};

use crate::{
    measure::{Content, Target, Timing},
    options::{Options, Workload},
};

pub fn plugin(app: &mut App) {
    app.insert_resource(Content::Loading)
        .add_systems(Startup, load)
        .add_systems(Update, watch_load)
        .add_systems(Update, (turn, spin).run_if(resource_exists::<Timing>))
        .add_observer(set_up_view);
}

fn load(
    mut commands: Commands,
    options: Res<Options>,
    assets: Res<AssetServer>,
    mut clusters: ResMut<GlobalClusterSettings>,
) {
    let Workload::Scene(path) = &options.workload else {
        return;
    };
    if options.deferred {
        commands.insert_resource(DefaultOpaqueRendererMethod::deferred());
    }
    if options.cpu_clusters {
        clusters.gpu_clustering = None;
    }
    if let Some(gpu) = &mut clusters.gpu_clustering {
        // Large enough from the start: Bevy drops lights for a few frames while these grow.
        gpu.initial_z_slice_list_capacity = 1 << 14;
        gpu.initial_index_list_capacity = 1 << 19;
    }
    let scene = assets
        .load_builder()
        .with_settings(|settings: &mut GltfLoaderSettings| {
            settings.load_meshes = RenderAssetUsages::RENDER_WORLD;
        })
        .load(GltfAssetLabel::Scene(0).from_asset(AssetPath::from(path.clone())));
    commands.spawn(WorldAssetRoot(scene));
}

fn watch_load(root: Single<&WorldAssetRoot>, assets: Res<AssetServer>, mut state: ResMut<Content>) {
    if assets.load_state(&root.0).is_failed() {
        *state = Content::Failed("the scene did not load");
    }
}

fn set_up_view(
    _: On<WorldInstanceReady>,
    mut commands: Commands,
    options: Res<Options>,
    target: Res<Target>,
    cameras: Query<(Entity, &Camera)>,
    meshes: Query<Entity, With<Mesh3d>>,
    mut content: ResMut<Content>,
) {
    // The loader leaves only the file's first camera active.
    let Some((camera, _)) = cameras.iter().find(|(_, camera)| camera.is_active) else {
        *content = Content::Failed("the scene has no camera");
        return;
    };
    *content = Content::Ready;
    if options.gpu_cull {
        let batch: Vec<_> = meshes.iter().map(|mesh| (mesh, NoCpuCulling)).collect();
        commands.insert_batch(batch);
    }
    let mut camera = commands.entity(camera);
    camera
        .insert((target.camera(), Tonemapping::Reinhard))
        .insert(DebandDither::Disabled)
        .insert_if((DepthPrepass, DeferredPrepass), || options.deferred)
        .insert_if(DepthPrepass, || options.prepass)
        .insert_if((DepthPrepass, OcclusionCulling), || options.occlusion)
        .insert_if(NoIndirectDrawing, || options.direct);
    if let Some(dimensions) = options.clusters {
        camera.insert(ClusterConfig::XYZ { dimensions, z_config: default(), dynamic_resizing: false });
    }
}

fn turn(options: Res<Options>, mut cameras: Query<&mut Transform, With<Camera>>) {
    if options.turn != 0.0 {
        for mut transform in &mut cameras {
            transform.rotate_y(options.turn.to_radians());
        }
    }
}

fn spin(options: Res<Options>, mut meshes: Query<&mut Transform, With<Mesh3d>>) {
    if options.spin {
        let step = Quat::from_rotation_y(1_f32.to_radians());
        meshes.par_iter_mut().for_each(|mut mesh| mesh.rotate(step));
    }
}
