//! Lists, for each cell of the view, the lights that reach it. Both paths read the same lists.
//!
//! A light is cut row by row into the exact span of tiles that its sphere covers (Persson, 2013).

use glam::{Vec2, Vec3};

use crate::view::Lens;

const TILES_ACROSS: f32 = 48.0;
const MAX_SLICES: f32 = 24.0;
/// Each slice ends this many times further away than it begins.
const SLICE_GROWTH: f32 = 1.5;
const NEAREST_SLICE_M: f32 = 2.0;

/// Past this the cells are made larger, so that no number of lights is dropped or fills memory.
const MAX_ENTRIES: usize = 2 << 20;

/// A light's reach, along the view's right, up and forward.
#[derive(Clone, Copy)]
pub struct Reach {
    pub centre: Vec3,
    pub radius_m: f32,
    /// Whether it goes in a cell's second list.
    pub is_second: bool,
}

/// As in `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Grid {
    pub counts: [u32; 3],
    tiles_per_px: f32,
    /// A slice is `log2(depth) * scale + offset`.
    slice_scale_and_offset: [f32; 2],
    /// Where its lists start among others.
    pub first_word: u32,
    padding: u32,
}

impl Grid {
    fn slice(&self, depth_m: f32) -> u32 {
        let [scale, offset] = self.slice_scale_and_offset;
        ((depth_m.max(1e-6).log2() * scale + offset) as u32).min(self.counts[2] - 1)
    }

    /// Of a cell's first list, or of its second.
    fn list(&self, column: u32, row: u32, slice: u32, is_second: bool) -> usize {
        (((slice * self.counts[1] + row) * self.counts[0] + column) * 2 + u32::from(is_second)) as usize
    }
}

struct Span {
    light: u32,
    /// That of its first cell.
    list: u32,
    columns: u32,
}

#[derive(Default)]
pub struct Clusters {
    pub grid: Grid,
    /// Where each list starts in this, and where the last ends; then the lists.
    pub words: Vec<u32>,
    spans: Vec<Span>,
    cursors: Vec<u32>,
}

impl Clusters {
    /// With `is_fine` off, there is one cell.
    pub fn build(&mut self, lens: &Lens, lights: &[Reach], is_fine: bool) {
        let mut detail = f32::from(is_fine);
        loop {
            self.grid = grid(lens, lights, detail);
            if self.cut(lens, lights) || self.grid.counts == [1; 3] {
                break;
            }
            detail /= 2.0;
        }
        let lists = 2 * self.grid.counts.iter().product::<u32>() as usize;
        // A span adds one to the count at its start and takes it away past its end.
        self.cursors.clear();
        self.cursors.resize(lists + 2, 0);
        for span in &self.spans {
            let [first, end] = [span.list, span.list + 2 * span.columns].map(|list| list as usize);
            self.cursors[first] = self.cursors[first].wrapping_add(1);
            self.cursors[end] = self.cursors[end].wrapping_sub(1);
        }
        let (mut counts, mut start) = ([0u32; 2], lists as u32 + 1);
        for (list, cursor) in self.cursors[..=lists].iter_mut().enumerate() {
            counts[list % 2] = counts[list % 2].wrapping_add(std::mem::replace(cursor, start));
            start += counts[list % 2];
        }
        self.words.clear();
        self.words.extend_from_slice(&self.cursors[..=lists]);
        self.words.resize(self.cursors[lists] as usize, 0);
        for span in &self.spans {
            for cursor in self.cursors[span.list as usize..].iter_mut().step_by(2).take(span.columns as usize)
            {
                self.words[*cursor as usize] = span.light;
                *cursor += 1;
            }
        }
    }

    /// Adds its lists to `words`. What was number `n` in them becomes `first + n * stride`.
    pub fn append_to(&mut self, words: &mut Vec<u32>, first: u32, stride: u32) {
        let (base, (starts, entries)) = (words.len() as u32, self.words.split_at(self.words[0] as usize));
        self.grid.first_word = base;
        words.extend(starts.iter().map(|start| base + start));
        words.extend(entries.iter().map(|number| first + number * stride));
    }

    /// Fills `spans`, and returns whether their entries are within the limit.
    fn cut(&mut self, lens: &Lens, lights: &[Reach]) -> bool {
        let grid = self.grid;
        // Rows count downward, so up is turned round.
        let tiles_per_unit = lens.size_px * grid.tiles_per_px / (2.0 * lens.half_size);
        let tiles = |axis: usize, [low, high]: [f32; 2]| {
            let [first, last] = [low, high].map(|unit| (unit + lens.half_size[axis]) * tiles_per_unit[axis]);
            (first as u32)..((last + 1.0) as u32).min(grid.counts[axis])
        };
        let mut entries = 0;
        self.spans.clear();
        for (light, index) in lights.iter().zip(0..) {
            let (Vec3 { x, y, z }, radius_m) = (light.centre * Vec3::new(1.0, -1.0, 1.0), light.radius_m);
            let slices = grid.slice(z - radius_m)..=grid.slice(z + radius_m);
            for row in tiles(1, lens.extent(y, z, radius_m)) {
                let [top, bottom] =
                    [row, row + 1].map(|edge| edge as f32 / tiles_per_unit.y - lens.half_size.y);
                let (depth_m, radius_m) = lens.cut_by_row(Vec2::new(y, z), radius_m, [top, bottom]);
                let columns = tiles(0, lens.extent(x, depth_m, radius_m));
                for slice in slices.clone().filter(|_| !columns.is_empty()) {
                    let list = grid.list(columns.start, row, slice, light.is_second) as u32;
                    self.spans.push(Span { light: index, list, columns: columns.len() as u32 });
                    entries += columns.len();
                }
            }
            if entries > MAX_ENTRIES && grid.counts != [1; 3] {
                return false;
            }
        }
        true
    }
}

fn grid(lens: &Lens, lights: &[Reach], detail: f32) -> Grid {
    let ends = lights.iter().map(|light| (light.centre.z - light.radius_m, light.centre.z + light.radius_m));
    let (near_m, far_m) =
        ends.fold((f32::MAX, 0.0f32), |all, (near_m, far_m)| (all.0.min(near_m), all.1.max(far_m)));
    let near_m = near_m.max(NEAREST_SLICE_M);
    let octaves = (far_m / near_m).max(1.01).log2();
    let slices = ((octaves / SLICE_GROWTH.log2()).min(MAX_SLICES) * detail).ceil().max(1.0);
    // Half a pixel to spare, so that rounding adds no tile.
    let tiles_per_px = (TILES_ACROSS * detail).ceil().max(1.0) / (lens.size_px.max_element() + 0.5);
    let tiles = (lens.size_px * tiles_per_px).ceil().as_uvec2();
    let scale = slices / octaves;
    Grid {
        counts: [tiles.x, tiles.y, slices as u32],
        tiles_per_px,
        slice_scale_and_offset: [scale, -near_m.log2() * scale],
        ..Grid::default()
    }
}

#[cfg(test)]
mod tests {
    use karst_core::random::Random;
    use karst_core::view::{Camera, Projection};

    use super::*;

    #[test]
    fn a_point_s_cell_lists_every_light_that_reaches_it_and_few_others() {
        let mut random = Random(5);
        let mut spread = |span: f32| (random.fraction() as f32 - 0.5) * span;
        let flat = Projection::Orthographic { half_height_m: 30.0, near_m: 0.0, far_m: 200.0 };
        for (projection, radius_m) in
            [(Projection::default(), 9.0), (flat, 9.0), (Projection::default(), 300.0)]
        {
            let lens = Lens::new(&Camera { projection, ..Camera::default() }, [640, 360]);
            let lights: Vec<Reach> = (0..3_000)
                .map(|index| Reach {
                    centre: Vec3::new(spread(90.0), spread(60.0), 30.0 + spread(80.0)),
                    radius_m: radius_m + spread(radius_m),
                    is_second: index % 3 == 0,
                })
                .collect();
            let mut clusters = Clusters::default();
            clusters.build(&lens, &lights, true);
            let Clusters { grid, words, .. } = &clusters;
            assert!(words.len() < MAX_ENTRIES + 100_000);
            let (mut listed, mut reaching) = (0, 0);
            for _ in 0..500 {
                let (across, depth_m) = (Vec2::new(spread(2.0), spread(2.0)), 35.0 + spread(69.0));
                let point = (across * lens.half_size * if projection == flat { 1.0 } else { depth_m })
                    .extend(depth_m);
                let tile =
                    ((across * Vec2::new(0.5, -0.5) + 0.5) * lens.size_px * grid.tiles_per_px).as_uvec2();
                for (light, index) in lights.iter().zip(0..) {
                    let list = grid.list(tile.x, tile.y, grid.slice(depth_m), light.is_second);
                    let is_listed =
                        words[words[list] as usize..words[list + 1] as usize].binary_search(&index).is_ok();
                    let reaches = light.centre.distance(point) < light.radius_m * 0.999;
                    assert!(is_listed || !reaches, "{point} {}", light.centre);
                    (listed, reaching) = (listed + u32::from(is_listed), reaching + u32::from(reaches));
                }
            }
            assert!(listed < 5 * reaching, "{listed} {reaching}");
        }
    }
}
