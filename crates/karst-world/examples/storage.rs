//! The benchmarks of generators and world files in `docs/performance.md`.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use glam::DVec2;
use karst_world::generator::{Generator, Recipe};
use karst_world::grid;
use karst_world::store::{Layer, Tile, TileKey, WorldFile, Writer};

const RECIPE: &str = "[steps]
hills = { noise = 'perlin', wavelength_m = 900, octaves = 6, amplitude = 60 }
ridges = { noise = 'ridged', wavelength_m = 2000, octaves = 5, amplitude = 300 }
mask = { noise = 'simplex', wavelength_m = 5000, octaves = 3 }
cells = { noise = 'cellular', wavelength_m = 200, amplitude = 9 }
ranges = { multiply = ['ridges', 'mask'] }
height = { add = ['hills', 'ranges', 'cells'] }";

fn median(count: usize, mut each: impl FnMut(usize) -> f64) -> f64 {
    let mut values: Vec<f64> = (0..count).map(&mut each).collect();
    values.sort_by(f64::total_cmp);
    values[count / 2]
}

fn timed_ms<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1_000.0
}

fn resident_mb() -> f64 {
    memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem) as f64 / 1e6
}

fn generators() {
    let own = Generator { recipe: Arc::new(Recipe::parse(RECIPE).expect("it is valid")), seed: 1 };
    let noise = |kind, fractal, wavelength_m: f32, octaves| {
        let mut noise = FastNoiseLite::new();
        noise.set_noise_type(Some(kind));
        noise.set_fractal_type(Some(fractal));
        noise.set_frequency(Some(1.0 / wavelength_m));
        noise.set_fractal_octaves(Some(octaves));
        noise
    };
    let (hills, ridges) = (
        noise(NoiseType::Perlin, FractalType::FBm, 900.0, 6),
        noise(NoiseType::Perlin, FractalType::Ridged, 2_000.0, 5),
    );
    let (mask, cells) = (
        noise(NoiseType::OpenSimplex2, FractalType::FBm, 5_000.0, 3),
        noise(NoiseType::Cellular, FractalType::None, 200.0, 1),
    );
    let peer = |x: f32, z: f32| {
        60.0 * hills.get_noise_2d(x, z)
            + 300.0 * ridges.get_noise_2d(x, z) * mask.get_noise_2d(x, z)
            + 9.0 * cells.get_noise_2d(x, z)
    };
    let (x, z) = grid(DVec2::ZERO, 1.0, 512);
    let ratio = median(15, |_| {
        timed_ms(|| x.iter().zip(&z).map(|(x, z)| peer(*x as f32, *z as f32)).collect::<Vec<_>>())
            / timed_ms(|| own.heights_m(&x, &z))
    });
    println!("the generator is {ratio:.1} times as fast as fastnoise-lite");
}

fn chunk(index: i32, side: i32, height_m: f32) -> (TileKey, Option<Tile>) {
    (
        TileKey::chunk(16, index % side, index / side),
        Some(Tile { heights_m: vec![height_m; 1_024], ..Tile::default() }),
    )
}

fn open(path: &Path) -> Layer {
    Layer::open(WorldFile::open(path).expect("it was just written")).expect("it is sound")
}

/// In a process of its own, so that its memory is its own.
fn measure(path: &Path) {
    let read = || open(path).get(chunk(5, 32, 0.0).0);
    let (open_ms, memory_mb) = (median(101, |_| timed_ms(read)), resident_mb());
    let mut layer = open(path);
    let mut writer = Writer::new(path, true).holding(&layer);
    let mut round = 0.0;
    let [few_ms, many_ms] = [10, 1_000].map(|count| {
        median(9, |_| {
            round += 1.0;
            (0..count).map(|index| chunk(index, 32, round)).for_each(|(key, tile)| layer.put(key, tile));
            timed_ms(|| writer.write(&Vec::new(), &layer).expect("there is room"))
        })
    });
    println!(
        "opens in {open_ms:.3} ms with {memory_mb:.1} MB; saves 10 changed chunks in {few_ms:.1} ms and 1,000 in {many_ms:.1} ms"
    );
}

fn files() {
    let folder = tempfile::tempdir().expect("there is a place for scratch files");
    for count in [1_000, 1_000_000] {
        let (path, mut layer) = (folder.path().join(count.to_string()), Layer::default());
        (0..count)
            .map(|index| chunk(index, i32::isqrt(count), index as f32 / 100.0))
            .for_each(|(key, tile)| layer.put(key, tile));
        print!("{count} chunks take {:.0} MB unsaved, and the file ", resident_mb());
        Writer::new(&path, false).write(&Vec::new(), &layer).expect("there is room");
        let own = std::process::Command::new(std::env::current_exe().expect("it is running"))
            .arg("measure")
            .arg(path)
            .output();
        print!("{}", String::from_utf8_lossy(&own.expect("it can run again").stdout));
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [_, path] = &arguments[..] {
        return measure(Path::new(path));
    }
    for (name, run) in [("generators", generators as fn()), ("files", files)] {
        arguments.first().is_none_or(|only| only == name).then(run);
    }
}
