//! Makes a lightmap and a probe volume of what has been traced.

mod cuts;
mod denoise;
mod seams;

use glam::{Vec2, Vec3};
use karst_assets::level::{Mover, Source};
use karst_core::baked::{Cuts, LightVolume, Lightmap, LightmapPlace, Lux, ProbeSide};

use crate::Options;
use crate::layout::{Layout, layers_of};
use crate::passes::Passes;
use crate::threads::in_parallel;
use crate::trace::{BURIED, Layers, Wall};

/// All that is known of a texel.
pub struct Gathered {
    direct: Layers,
    /// With that of the sky and of what glows.
    bounced: Layers,
    variance: f32,
    marks: u16,
}

impl Gathered {
    fn is_dead(&self) -> bool {
        self.marks & BURIED != 0 && self.direct.mean() + self.bounced.mean() == Vec3::ZERO
    }
}

pub struct Finished {
    pub lightmap: Lightmap,
    pub volume: LightVolume,
    /// For each patch, three for each triangle.
    pub places: Vec<Vec<LightmapPlace>>,
}

/// Every tile has at least one pass.
pub fn finish(source: &Source, layout: &Layout, results: &[Passes], options: &Options) -> Finished {
    let (mut texels, mut walls) = (Vec::with_capacity(layout.texels.len()), Vec::new());
    for (tile, passes) in layout.tiles.iter().zip(results) {
        let survey = passes.survey();
        walls.extend(survey.walls.iter().map(|wall| (tile.texels.start + usize::from(wall.texel), *wall)));
        texels.extend((0..tile.texels.len()).map(|texel| Gathered {
            direct: Layers::read(&survey.direct, tile.kind, texel),
            bounced: passes.light(tile.kind, texel),
            variance: passes.variance(texel),
            marks: survey.marks[texel],
        }));
    }
    walls.sort_by_key(|(texel, _)| *texel);
    let lit = in_parallel(
        options.threads,
        layout.sheets.len(),
        || (),
        |(), sheet| {
            let sheet = &layout.sheets[sheet];
            let (grid, own) = (&layout.charts[sheet.chart].1, &texels[sheet.texels.clone()]);
            let mut light = if options.denoises {
                denoise::denoised(grid, own)
            } else {
                own.iter().map(|own| own.bounced).collect()
            };
            for (light, texel) in light.iter_mut().zip(own) {
                (0..3).for_each(|layer| light.0[layer] += texel.direct.0[layer]);
            }
            denoise::fill_buried(grid, own, &mut light);
            let [first, end] = [sheet.texels.start, sheet.texels.end]
                .map(|own| walls.partition_point(|(texel, _)| *texel < own));
            let seen: Vec<(usize, Wall)> =
                walls[first..end].iter().map(|(texel, wall)| (texel - sheet.texels.start, *wall)).collect();
            (cuts::cuts(grid, &light, &seen), light)
        },
    );
    let (cuts, light): (Vec<_>, Vec<_>) = lit.into_iter().unzip();
    let mut light: Vec<Layers> = light.into_iter().flatten().collect();
    seams::close(&seams::stitches(layout), |texel| texels[texel].marks, &mut light);
    Finished {
        lightmap: lightmap(layout, &light, &cuts),
        volume: volume(layout, &texels[light.len()..]),
        places: places(source, layout, &cuts),
    }
}

type SheetCuts = Vec<([i32; 2], Cuts)>;

fn lightmap(layout: &Layout, light: &[Layers], cuts: &[SheetCuts]) -> Lightmap {
    let side = layout.packing.side as usize;
    let mut texels = vec![Lux::default(); side * side * layout.packing.layers as usize];
    for (sheet, cuts) in layout.sheets.iter().zip(cuts) {
        let (chart, grid) = &layout.charts[sheet.chart];
        let ([left, top, first], depth) = (
            layout.packing.places[sheet.chart].map(|own| own as usize),
            layers_of(&layout.patches[chart.patch]) as usize,
        );
        let first = first + depth * usize::from(sheet.is_back);
        let mut store = |[x, y]: [usize; 2], layer: usize, value| {
            texels[((first + layer) * side + top + y) * side + left + x] = value
        };
        for (used, light) in grid.used.iter().zip(&light[sheet.texels.clone()]) {
            (0..depth - 1)
                .for_each(|layer| store(used.cell.map(usize::from), layer, Lux::new(light.0[layer])));
        }
        cuts.iter()
            .for_each(|(square, cuts)| store(square.map(|own| own as usize), depth - 1, cuts.stored()));
    }
    Lightmap { size: [layout.packing.side; 2], texels }
}

fn volume(layout: &Layout, sides: &[Gathered]) -> LightVolume {
    let mut probes = vec![[ProbeSide::default(); 2]; layout.probe_order.len()];
    for (probe, sides) in layout.probe_order.iter().zip(sides.as_chunks::<6>().0) {
        let is_buried = sides.iter().filter(|side| side.marks & BURIED != 0).count() > 1;
        probes[*probe as usize] = [0, 3].map(|first| ProbeSide {
            light: [0, 1, 2]
                .map(|axis| Lux::new(sides[first + axis].direct.mean() + sides[first + axis].bounced.mean())),
            clear: [0, 1, 2].map(|axis| sides[first + axis].marks as u8),
            weight: if is_buried { 0 } else { 255 },
        });
    }
    LightVolume { probes, ..layout.volume.clone() }
}

fn places(source: &Source, layout: &Layout, cuts: &[SheetCuts]) -> Vec<Vec<LightmapPlace>> {
    let mut is_cut = vec![false; layout.charts.len()];
    layout.sheets.iter().zip(cuts).for_each(|(sheet, cuts)| is_cut[sheet.chart] |= !cuts.is_empty());
    let mut all: Vec<_> = layout
        .patches
        .iter()
        .map(|patch| vec![[LightmapPlace::default(); 3]; patch.triangles.len()])
        .collect();
    for (((chart, _), [left, top, first]), is_cut) in
        layout.charts.iter().zip(&layout.packing.places).zip(is_cut)
    {
        let mover = Mover::new(source.model.parts[layout.patches[chart.patch].part].model_from_mesh);
        let back = if chart.is_two_sided { LightmapPlace::TWO_SIDED } else { LightmapPlace::DARK_BACK };
        let layer = *first as u16 | back | (LightmapPlace::CUT * u16::from(is_cut));
        let place = |own: Vec2| {
            let uv = (own + Vec2::new(*left as f32, *top as f32) + 0.5) / layout.packing.side as f32;
            LightmapPlace { uv: (uv * 65_535.0).round().to_array().map(|own| own as u16), layer }
        };
        for (triangle, places) in chart.triangles.iter().zip(&chart.places) {
            all[chart.patch][*triangle] = mover.corners(places.map(place));
        }
    }
    all.into_iter().map(Vec::into_flattened).collect()
}
