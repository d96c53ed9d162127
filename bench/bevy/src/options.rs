//! The command line.

use std::path::PathBuf;

use bevy::prelude::*;

const USAGE: &str = "\
usage: bevy-peer (scene FILE.glb | sprites N | tiles) [options]
  --size WxH          picture size (1280x720)
  --frames N          frames to time (100)
  --screenshot F.png  save the last frame
for scene only:
  --turn DEGREES      turn the camera by this much every frame
  --spin              turn every mesh by one degree every frame
  --deferred          deferred shading
  --prepass           depth prepass
  --occlusion         GPU occlusion culling (implies --prepass)
  --gpu-cull          leave frustum culling to the GPU
  --direct            no indirect draws
  --cpu-clusters      assign lights to clusters on the CPU
  --clusters XxYxZ    light cluster grid";

#[derive(Clone, Default)]
pub enum Workload {
    Scene(PathBuf),
    Sprites(u32),
    #[default]
    Tiles,
}

#[derive(Resource, Clone, Default)]
pub struct Options {
    pub workload: Workload,
    pub size: UVec2,
    pub frames: u32,
    pub screenshot: Option<PathBuf>,
    pub turn: f32,
    pub spin: bool,
    pub deferred: bool,
    pub prepass: bool,
    pub occlusion: bool,
    pub gpu_cull: bool,
    pub direct: bool,
    pub cpu_clusters: bool,
    pub clusters: Option<UVec3>,
}

impl Options {
    pub fn parse(mut args: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self { size: UVec2::new(1280, 720), frames: 100, ..default() };
        options.workload = match (args.next().as_deref(), &mut args) {
            (Some("scene"), args) => {
                let file = args.next().ok_or(USAGE)?;
                let path = std::fs::canonicalize(&file).map_err(|e| format!("{file}: {e}"))?;
                Workload::Scene(path)
            }
            (Some("sprites"), args) => Workload::Sprites(counts::<1>(args.next())?[0]),
            (Some("tiles"), _) => Workload::Tiles,
            _ => return Err(USAGE.into()),
        };
        while let Some(flag) = args.next() {
            match flag.as_str() {
                "--size" => options.size = counts(args.next())?.into(),
                "--frames" => [options.frames] = counts(args.next())?,
                "--screenshot" => options.screenshot = Some(args.next().ok_or(USAGE)?.into()),
                "--turn" => options.turn = args.next().and_then(|v| v.parse().ok()).ok_or(USAGE)?,
                "--spin" => options.spin = true,
                "--deferred" => options.deferred = true,
                "--prepass" => options.prepass = true,
                "--occlusion" => options.occlusion = true,
                "--gpu-cull" => options.gpu_cull = true,
                "--direct" => options.direct = true,
                "--cpu-clusters" => options.cpu_clusters = true,
                "--clusters" => options.clusters = Some(counts(args.next())?.into()),
                _ => return Err(format!("unknown option {flag}\n{USAGE}")),
            }
        }
        Ok(options)
    }
}

/// Parses `N` positive integers joined by `x`.
fn counts<const N: usize>(text: Option<String>) -> Result<[u32; N], String> {
    let text = text.ok_or(USAGE)?;
    text.split('x')
        .map(|part| part.parse().ok().filter(|&count| count > 0))
        .collect::<Option<Vec<u32>>>()
        .and_then(|values| values.try_into().ok())
        .ok_or_else(|| format!("bad value {text}\n{USAGE}"))
}
