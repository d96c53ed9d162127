//! Drives the frame loop: warm-up, timed frames and the report.
//!
//! Bevy's pipelined rendering stays on, so frames are observed in the render world, which
//! waits for the GPU at the end of each one.

use std::{
    collections::BTreeSet,
    fs,
    path::Path,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use bevy::{
    app::PluginsState,
    camera::RenderTarget,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_resource::{
            BufferDescriptor, BufferUsages, MapMode, PipelineCache, PollType, TexelCopyBufferInfo,
            TexelCopyBufferLayout, TextureFormat, TextureUsages,
        },
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
    },
    tasks::tick_global_task_pools_on_main_thread,
};

use crate::options::Options;

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// The picture is complete once it has stayed the same for this many further frames.
const STABLE_FRAMES: u32 = 4;
/// Frames that move but are not timed.
const LEAD_IN_FRAMES: usize = 4;
const WARM_UP_LIMIT: Duration = Duration::from_secs(600);

/// Whether the workload's entities exist yet.
#[derive(Resource, Clone, Copy, PartialEq)]
pub enum Content {
    Loading,
    Ready,
    Failed(&'static str),
}

/// Present once the warm-up is over. Nothing may move before that.
#[derive(Resource)]
pub struct Timing;

/// The off-screen picture.
#[derive(Resource, Clone)]
pub struct Target(Handle<Image>);

impl Target {
    /// The components that every camera needs.
    pub fn camera(&self) -> (RenderTarget, Msaa) {
        (RenderTarget::Image(self.0.clone().into()), Msaa::Off)
    }
}

/// Notes Bevy's own threads before the graphics driver starts any.
pub struct BeforeDriver;

#[derive(Resource)]
struct EngineThreads(BTreeSet<u32>);

impl Plugin for BeforeDriver {
    fn build(&self, app: &mut App) {
        app.insert_resource(EngineThreads(threads()));
    }
}

/// The end of a frame.
struct Sample {
    at: Instant,
    engine_cpu_ns: u64,
    process_cpu_ns: u64,
}

#[derive(Default)]
struct Log {
    engine_threads: BTreeSet<u32>,
    frames: usize,
    picture: Vec<u8>,
    picture_since: Option<Instant>,
    stable_frames: u32,
    samples: Vec<Sample>,
}

impl Log {
    fn warm(&self) -> bool {
        self.stable_frames >= STABLE_FRAMES
    }

    fn done(&self) -> bool {
        self.samples.len() > LEAD_IN_FRAMES + self.frames
    }
}

#[derive(Resource)]
struct SharedLog(Arc<Mutex<Log>>);

pub fn run(mut app: App, start: Instant, options: &Options) -> Result<(), String> {
    let mut image = Image::new_target_texture(options.size.x, options.size.y, FORMAT, None);
    image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let target = Target(images.add(image.clone()));
    let log = Arc::new(Mutex::new(Log { frames: options.frames as usize, ..default() }));
    app.insert_resource(target.clone()).insert_resource(ClearColor(Color::srgb(0.45, 0.6, 0.8)));
    app.sub_app_mut(RenderApp)
        .insert_resource(target)
        .insert_resource(Content::Loading)
        .insert_resource(SharedLog(log.clone()))
        .add_systems(ExtractSchedule, extract_content)
        .add_systems(Render, end_frame.in_set(RenderSystems::Cleanup));

    while app.plugins_state() == PluginsState::Adding {
        tick_global_task_pools_on_main_thread();
    }
    app.finish();
    // The driver's threads cannot be told by name, but they all start with the device.
    // The thread that `cleanup` starts is Bevy's render thread.
    let before = threads();
    app.cleanup();
    let early = &app.world().resource::<EngineThreads>().0;
    log.lock().unwrap().engine_threads = early | &(&threads() - &before);

    while !log.lock().unwrap().warm() {
        app.update();
        match *app.world().resource::<Content>() {
            // Leave the cores to the loader.
            Content::Loading => thread::sleep(Duration::from_millis(10)),
            Content::Failed(reason) => return Err(reason.into()),
            Content::Ready => {}
        }
        if app.should_exit().is_some() || start.elapsed() > WARM_UP_LIMIT {
            return Err("no complete picture was drawn".into());
        }
    }
    app.insert_resource(Timing);
    while !log.lock().unwrap().done() {
        app.update();
        if app.should_exit().is_some() {
            return Err("stopped early".into());
        }
    }

    let mut log = log.lock().unwrap();
    report(&log, start);
    if let Some(path) = &options.screenshot {
        image.data = Some(std::mem::take(&mut log.picture));
        save(image, path).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(())
}

fn extract_content(main: Extract<Res<Content>>, mut content: ResMut<Content>) {
    *content = **main;
}

fn end_frame(
    log: Res<SharedLog>,
    content: Res<Content>,
    target: Res<Target>,
    images: Res<RenderAssets<GpuImage>>,
    pipelines: Res<PipelineCache>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    wait_for_gpu(&device);
    let now = Instant::now();
    let mut log = log.0.lock().unwrap();
    let Some(image) = images.get(&target.0) else {
        return;
    };
    if *content != Content::Ready || log.done() {
        return;
    }
    if log.warm() {
        let sample = Sample {
            at: now,
            engine_cpu_ns: cpu_ns(&log.engine_threads),
            process_cpu_ns: cpu_ns(&threads()),
        };
        log.samples.push(sample);
        if log.done() {
            log.picture = read_back(image, &device, &queue);
        }
    } else if pipelines.waiting_pipelines().next().is_some() {
        log.picture.clear();
    } else {
        let picture = read_back(image, &device, &queue);
        let blank = picture.chunks(4).all(|pixel| pixel == &picture[..4]);
        if !blank && alike(&picture, &log.picture) {
            log.stable_frames += 1;
        } else {
            (log.picture, log.picture_since, log.stable_frames) = (picture, Some(now), 0);
        }
    }
}

/// Allows for rounding and for ties in depth, as the GPU's order of work varies.
fn alike(a: &[u8], b: &[u8]) -> bool {
    let different = a.iter().zip(b).filter(|(a, b)| a.abs_diff(**b) > 4);
    a.len() == b.len() && different.count() <= a.len() / 2000
}

fn wait_for_gpu(device: &RenderDevice) {
    let done = device.poll(PollType::wait_indefinitely());
    done.expect("the GPU should finish its work");
}

fn read_back(image: &GpuImage, device: &RenderDevice, queue: &RenderQueue) -> Vec<u8> {
    let size = image.texture.size();
    let row = size.width as usize * 4;
    let stride = RenderDevice::align_copy_bytes_per_row(row);
    let buffer = device.create_buffer(&BufferDescriptor {
        label: Some("read back"),
        size: stride as u64 * u64::from(size.height),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let destination = TexelCopyBufferInfo {
        buffer: &buffer,
        layout: TexelCopyBufferLayout { bytes_per_row: Some(stride as u32), ..default() },
    };
    let mut encoder = device.create_command_encoder(&default());
    encoder.copy_texture_to_buffer(image.texture.as_image_copy(), destination, size);
    queue.submit([encoder.finish()]);
    let slice = buffer.slice(..);
    slice.map_async(MapMode::Read, |mapped| mapped.expect("mapping should work"));
    wait_for_gpu(device);
    let bytes = slice.get_mapped_range();
    let rows: Vec<_> = bytes.chunks(stride).map(|padded| &padded[..row]).collect();
    rows.concat()
}

fn save(image: Image, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    Ok(image.try_into_dynamic()?.to_rgb8().save(path)?)
}

fn report(log: &Log, start: Instant) {
    let samples = &log.samples[LEAD_IN_FRAMES..];
    let mut frame_ms: Vec<f64> =
        samples.windows(2).map(|pair| (pair[1].at - pair[0].at).as_secs_f64() * 1e3).collect();
    frame_ms.sort_by(f64::total_cmp);
    let percentile = |percent: usize| frame_ms[(log.frames * percent).div_ceil(100) - 1];
    let per_frame_ms = |ns: fn(&Sample) -> u64| {
        ns(&samples[log.frames]).saturating_sub(ns(&samples[0])) as f64 / 1e6 / log.frames as f64
    };
    let first_frame = log.picture_since.expect("the warm-up is over") - start;
    println!(
        "{{\"first_frame_s\":{:.2},\"frame_ms_median\":{:.2},\"frame_ms_p99\":{:.2},\
         \"engine_cpu_ms\":{:.2},\"process_cpu_ms\":{:.2},\"peak_rss_mb\":{}}}",
        first_frame.as_secs_f64(),
        percentile(50),
        percentile(99),
        per_frame_ms(|sample| sample.engine_cpu_ns),
        per_frame_ms(|sample| sample.process_cpu_ns),
        peak_rss_kb().unwrap_or(0) / 1024,
    );
}

// These read Linux's /proc. Elsewhere the CPU and memory figures come out as zero.

fn threads() -> BTreeSet<u32> {
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten();
    tasks.filter_map(|task| task.ok()?.file_name().to_str()?.parse().ok()).collect()
}

fn cpu_ns(threads: &BTreeSet<u32>) -> u64 {
    let on_cpu = |id: &u32| {
        let stat = fs::read_to_string(format!("/proc/self/task/{id}/schedstat")).ok()?;
        stat.split(' ').next()?.parse::<u64>().ok()
    };
    threads.iter().filter_map(on_cpu).sum()
}

fn peak_rss_kb() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    line.split_whitespace().nth(1)?.parse().ok()
}
