//! Decides what is lit where: charts, their texels, the probes, and the tiles that they are traced in.

mod backs;
mod charts;
mod pack;
mod patch;
mod raster;
mod sheet;
mod volume;

use std::ops::Range;

pub use backs::lit_backs;
pub use charts::{Chart, Density};
use charts::{LONGEST_SIDE, TRIANGLE_TEXELS, Unwrapper};
use glam::Vec3;
use karst_assets::level::Source;
use karst_core::baked::LightVolume;
use karst_core::{Bounds, Error, Result};
pub use patch::{Corner, Patch, place_key};
use patch::{is_degenerate, span};
pub use sheet::Grid;

use crate::Options;
use crate::threads::in_parallel;
use crate::trace::{Kind, Texel, Unit};

const MOST_TEXELS: f64 = 16e6;
/// The default density is the first of a ladder from here that keeps within `budget`.
const FINEST_PER_M: f32 = 32.0;
const COARSE_TEXELS_PER_M: f32 = 0.25;
const MOST_WARNINGS: usize = 10;

pub struct Layout {
    pub patches: Vec<Patch>,
    pub charts: Vec<(Chart, Grid)>,
    pub packing: pack::Packing,
    pub sheets: Vec<Sheet>,
    pub volume: LightVolume,
    pub probe_order: Vec<u32>,
    /// Those of each sheet, and then six for each probe.
    pub texels: Vec<Texel>,
    pub tiles: Vec<Tile>,
}

/// One side of a chart.
pub struct Sheet {
    pub chart: usize,
    pub is_back: bool,
    pub texels: Range<usize>,
}

/// Texels that are traced together.
pub struct Tile {
    pub texels: Range<usize>,
    pub kind: Kind,
    /// It changes with them, and with nothing else.
    pub key: u64,
}

/// Small levels get a finer density than large ones, and large ones more texels.
fn budget(texels_per_m: f32) -> f32 {
    (60_000.0 * (FINEST_PER_M / texels_per_m) * (FINEST_PER_M / texels_per_m)).min(1e6)
}

pub fn density(patches: &[Patch], stated: Option<f32>) -> Density {
    let areas = patches.iter().flat_map(|patch| {
        patch.triangles.iter().map(|own| span(own).length() / 2.0 * patch.detail * patch.detail)
    });
    let areas: Vec<f32> = areas.collect();
    let texels = |per_m: f32| {
        areas.iter().map(|area| f64::from((area * per_m * per_m).min(TRIANGLE_TEXELS))).sum::<f64>()
    };
    let ladder = (0..80).map(|step| FINEST_PER_M / 2f32.powi(step / 2) * [1.0, 0.75][step as usize % 2]);
    let fitting = || ladder.into_iter().find(|per_m| texels(*per_m) <= budget(*per_m).into());
    Density { texels_per_m: stated.or_else(fitting).unwrap_or(1e-9), is_stated: stated.is_some() }
}

fn place(point: Vec3) -> String {
    format!("({:.3}, {:.3}, {:.3})", point.x, point.y, point.z)
}

impl Layout {
    pub fn new(
        source: &Source,
        patches: Vec<Patch>,
        density: Density,
        options: &Options,
        warnings: &mut Vec<Error>,
    ) -> Result<Self> {
        let node =
            |patch: &Patch| format!("node `{}`", source.nodes[source.part_nodes[patch.part] as usize].name);
        let unwrapped = in_parallel(
            options.threads,
            patches.len(),
            || (),
            |(), number| {
                let unwrapper = Unwrapper { patch: &patches[number], number, density };
                match (patches[number].has_second_uvs && !options.ignores_own_uvs)
                    .then(|| unwrapper.authored())
                {
                    Some(Ok(charts)) => (charts, None),
                    authored => (unwrapper.automatic(), authored.and_then(Result::err)),
                }
            },
        );
        let bad_uvs = patches.iter().zip(&unwrapped).filter_map(|(patch, (_, fault))| {
            let (near, how) = (*fault)?;
            let cause =
                format!("its second UVs (TEXCOORD_1) {how} near {}, so it is unwrapped instead", place(near));
            Some(
                Error::new(cause)
                    .within(node(patch))
                    .remedy("give each face its own area in them, or remove them"),
            )
        });
        let degenerate = patches.iter().filter_map(|patch| {
            let all = || patch.triangles.iter().filter(|own| is_degenerate(own));
            let cause = format!(
                "degenerate triangles are left out: {}, the first at {}",
                all().count(),
                place(all().next()?[0].position)
            );
            Some(
                Error::new(cause)
                    .within(node(patch))
                    .remedy("remove them with Mesh > Clean Up > Degenerate Dissolve"),
            )
        });
        warn(bad_uvs, warnings);
        warn(degenerate, warnings);
        if density.texels_per_m < COARSE_TEXELS_PER_M {
            let cause = format!(
                "each texel is {:.0} m wide, which misses most lamps and shadows",
                1.0 / density.texels_per_m
            );
            warnings.push(Error::new(cause).remedy("raise `--density`"));
        }
        let charts: Vec<Chart> = unwrapped.into_iter().flat_map(|(charts, _)| charts).collect();
        let packing = fitted(&charts, &patches, density, node)?;
        let grids = in_parallel(options.threads, charts.len(), || (), |(), chart| Grid::new(&charts[chart]));
        let mut layout = Self {
            patches,
            charts: charts.into_iter().zip(grids).collect(),
            packing,
            sheets: Vec::new(),
            volume: LightVolume::default(),
            probe_order: Vec::new(),
            texels: Vec::new(),
            tiles: Vec::new(),
        };
        layout.add_sheets();
        layout.add_probes(source, density);
        for tile in &mut layout.tiles {
            let bytes = bytemuck::cast_slice(&layout.texels[tile.texels.clone()]);
            tile.key = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, tile.kind as u64);
        }
        Ok(layout)
    }

    fn add_sheets(&mut self) {
        let mut is_open = false;
        for (number, (chart, grid)) in self.charts.iter().enumerate() {
            let patch = &self.patches[chart.patch];
            let kind = if patch.is_bumped { Kind::Bumped } else { Kind::Flat };
            is_open &= self.charts[number.saturating_sub(1)].0.patch == chart.patch;
            for is_back in [false, true].into_iter().take(1 + usize::from(chart.is_two_sided)) {
                let first = self.texels.len();
                self.texels.extend(grid.texels(chart, patch, is_back));
                let own = first..self.texels.len();
                // Small sheets share a tile. Where one ends follows from their contents, so an edit shifts few.
                let is_small = own.len() <= Unit::MOST_TEXELS / 4;
                match self
                    .tiles
                    .last_mut()
                    .filter(|tile| is_open && is_small && tile.texels.len() + own.len() <= Unit::MOST_TEXELS)
                {
                    Some(tile) => tile.texels.end = own.end,
                    None => self.tiles.extend(tiles(own.clone(), kind, Unit::MOST_TEXELS)),
                }
                is_open = is_small && self.texels.get(first).is_some_and(|texel| texel.seed() % 32 != 0);
                self.sheets.push(Sheet { chart: number, is_back, texels: own });
            }
        }
    }

    /// Round the lamps, and all but the vast triangles that most grounds and backdrops are made of.
    fn add_probes(&mut self, source: &Source, Density { texels_per_m, .. }: Density) {
        let triangles = || self.patches.iter().flat_map(|patch| &patch.triangles);
        let is_modest = |own: &&[Corner; 3]| {
            span(own).length() / 2.0 * texels_per_m * texels_per_m < TRIANGLE_TEXELS / 4.0
        };
        let round =
            |all: &mut dyn Iterator<Item = &[Corner; 3]>| Bounds::of(all.flatten().map(|own| own.position));
        let all = round(&mut triangles());
        let modest =
            Some(round(&mut triangles().filter(is_modest))).filter(|own| !own.is_empty()).unwrap_or(all);
        let near = all.grown(all.size().max_element() / 4.0);
        let lamps =
            source.model.lights.iter().map(|own| own.position).filter(|own| near.distance(*own) == 0.0);
        self.volume = volume::volume(modest.union(Bounds::of(lamps)), 1.0 / texels_per_m, self.texels.len());
        self.probe_order = volume::order(&self.volume);
        let first = self.texels.len();
        self.texels.extend(self.probe_order.iter().flat_map(|probe| volume::sides(&self.volume, *probe)));
        self.tiles.extend(tiles(first..self.texels.len(), Kind::Probe, 6 * 27));
    }

    pub fn surface_texels(&self) -> usize {
        self.texels.len() - 6 * self.probe_order.len()
    }

    pub fn unit(&self, tile: usize, pass: u8) -> Unit {
        let Tile { texels, kind, .. } = &self.tiles[tile];
        Unit { kind: *kind, pass, texels: self.texels[texels.clone()].to_vec() }
    }
}

fn tiles(texels: Range<usize>, kind: Kind, most: usize) -> impl Iterator<Item = Tile> {
    texels.clone().step_by(most).map(move |first| Tile {
        texels: first..texels.end.min(first + most),
        kind,
        key: 0,
    })
}

fn warn(mut all: impl Iterator<Item = Error>, warnings: &mut Vec<Error>) {
    warnings.extend(all.by_ref().take(MOST_WARNINGS));
    let more = all.count();
    warnings.extend((more > 0).then(|| Error::new(format!("{more} more meshes have the same fault"))));
}

/// The layers that each side of a chart takes: its light, and then its cuts.
pub fn layers_of(patch: &Patch) -> u32 {
    if patch.is_bumped { 4 } else { 2 }
}

fn fitted(
    charts: &[Chart],
    patches: &[Patch],
    density: Density,
    node: impl Fn(&Patch) -> String,
) -> Result<pack::Packing> {
    let refused = |cause: String, excess: f64| {
        let most = f64::from(density.texels_per_m) / excess * 0.9;
        Error::new(format!("a density of {} texels a metre cannot fit: {cause}", density.texels_per_m))
            .remedy(format!("use `--density {}` or less", format!("{most:.1e}").parse().unwrap_or(most)))
    };
    let widest = charts.iter().max_by_key(|chart| chart.size[0].max(chart.size[1]));
    let widest = widest.ok_or_else(|| {
        Error::new("it has no surface to light").remedy("export it with its meshes included")
    })?;
    let side = widest.size[0].max(widest.size[1]);
    let sides = |chart: &Chart| 1 + u32::from(chart.is_two_sided);
    let texels: f64 = charts
        .iter()
        .map(|own| f64::from(own.size[0]) * f64::from(own.size[1]) * f64::from(sides(own)))
        .sum();
    let excess = (texels / MOST_TEXELS).sqrt().max(f64::from(side) / f64::from(LONGEST_SIDE));
    let too_many = || {
        format!("it would take {:.0} million texels, and the limit is {}", texels / 1e6, MOST_TEXELS / 1e6)
    };
    if charts.iter().map(|chart| 4.0 * f64::from(sides(chart))).sum::<f64>() > MOST_TEXELS {
        return Err(Error::new(format!("its {} flat pieces cannot fit at any density", charts.len()))
            .remedy("shade dense meshes smooth, or set their property `bake` to `probes`"));
    } else if texels > MOST_TEXELS {
        return Err(refused(too_many(), excess));
    } else if side > LONGEST_SIDE {
        let cause = format!(
            "a triangle of {} would be {side} texels long, and the limit is {LONGEST_SIDE}",
            node(&patches[widest.patch])
        );
        return Err(refused(cause, excess));
    }
    let sizes =
        charts.iter().map(|own| [own.size[0], own.size[1], sides(own) * layers_of(&patches[own.patch])]);
    pack::pack(&sizes.collect::<Vec<_>>())
        .ok_or_else(|| refused("the lightmap would have too many layers".to_owned(), 2.0))
}
