//! Spreads light through a cube and the 16 cells round it, which is as far as any light reaches.
//!
//! A row of 64 cells is one word. The cells with at least some level are those with at least the next, their open neighbours,
//! and the sources of that level. So a colour takes fifteen passes of shifts and ORs, whatever is in the cube.

use glam::{IVec2, IVec3};
use karst_core::blocks::SIDE;
use multiversion::multiversion;

use super::cube::{CELLS, OPEN, PADDED, padded_index};
use super::{Blocks, places};
use crate::generator::{Catalog, Kind, Look};
use crate::store::rows_of;

const SPAN: usize = 64;
const MARGIN: i32 = 16;
const FULL: u8 = 15;
/// Where the padded cube begins.
const INNER: usize = MARGIN as usize - 1;

/// By y and then z, with a bit for each x.
type Rows = Vec<u64>;

pub(super) struct Field {
    open: Rows,
    /// The cells that see the sky.
    sky: Rows,
    /// A row, some of its cells, and their glow.
    glows: Vec<(usize, u64, [u8; 3])>,
}

impl Field {
    fn closed() -> Self {
        Self { open: vec![0; SPAN * SPAN], sky: vec![0; SPAN * SPAN], glows: Vec::new() }
    }

    pub fn round(blocks: &Blocks, chunk: IVec3) -> Self {
        let (mut field, kinds) = (Self::closed(), blocks.kinds());
        let opaque = kinds.first(Look::Opaque);
        for side in places([IVec3::NEG_ONE, IVec3::ONE]) {
            let (runs, first) = (blocks.chunk(chunk + side), side * SIDE + MARGIN);
            // The outermost rows stay closed, so that none leads round into the next.
            let placed = |row: usize, bits: u32| {
                let [y, z] = [first.y + row as i32 / SIDE, first.z + row as i32 % SIDE];
                let bits = if first.x < 0 { u64::from(bits) >> -first.x } else { u64::from(bits) << first.x };
                (y.min(z) > 0 && y.max(z) < SPAN as i32 - 1).then(|| (y as usize * SPAN + z as usize, bits))
            };
            for (row, bits) in runs
                .mask(|kind| kind < opaque)
                .into_iter()
                .enumerate()
                .filter_map(|(row, bits)| placed(row, bits))
            {
                field.open[row] |= bits;
            }
            for (cells, kind) in runs.iter().filter(|(_, kind)| kinds[*kind].glow != [0; 3]) {
                field.glows.extend(
                    rows_of(cells)
                        .filter_map(|(row, bits)| placed(row, bits))
                        .map(|(row, bits)| (row, bits, kinds[kind].glow)),
                );
            }
        }
        if blocks.source.generator.blocks().has_sky {
            field.find_sky(blocks, chunk);
        }
        field
    }

    fn find_sky(&mut self, blocks: &Blocks, chunk: IVec3) {
        for side in crate::tiles::places([IVec2::NEG_ONE, IVec2::ONE]) {
            let (roofs, first) = (blocks.roofs(IVec2::new(chunk.x, chunk.z) + side), side * SIDE + MARGIN);
            for at in crate::tiles::places([
                first.max(IVec2::ZERO),
                (first + SIDE).min(IVec2::splat(SPAN as i32)) - 1,
            ]) {
                let roof = roofs[((at.y - first.y) * SIDE + at.x - first.x) as usize];
                let lowest = roof.saturating_sub(chunk.y * SIDE - MARGIN - 1).max(0) as usize;
                self.sky.get_mut(lowest * SPAN + at.y as usize).into_iter().for_each(|row| *row |= 1 << at.x);
            }
        }
        (SPAN..SPAN * SPAN).for_each(|row| self.sky[row] |= self.sky[row - SPAN]);
        self.sky.iter_mut().zip(&self.open).for_each(|(sky, open)| *sky &= open);
    }

    /// For a coarse cube, which knows only its own cells. `is_outdoors` is asked of the lowest cell that each column is open down to.
    pub fn within(cells: &[Kind], kinds: &Catalog, lod: u8, is_outdoors: impl Fn(IVec3) -> bool) -> Self {
        let (mut field, opaque) = (Self::closed(), kinds.first(Look::Opaque));
        let row = |cell: IVec3| (cell.y + MARGIN) as usize * SPAN + (cell.z + MARGIN) as usize;
        for (cell, kind) in places([IVec3::NEG_ONE, IVec3::splat(SIDE)]).zip(cells) {
            field.open[row(cell)] |= u64::from(*kind < opaque) << (cell.x + MARGIN);
            if kinds[*kind].glow != [0; 3] {
                field.glows.push((
                    row(cell),
                    1 << (cell.x + MARGIN),
                    kinds[*kind].glow.map(|own| own.saturating_sub(3 * lod)),
                ));
            }
        }
        for top in places([IVec3::new(-1, SIDE, -1), IVec3::splat(SIDE)]) {
            let open = || {
                (-1..=SIDE)
                    .rev()
                    .map(|y| top.with_y(y))
                    .take_while(|cell| cells[padded_index(*cell)] < opaque)
            };
            if open().last().is_some_and(&is_outdoors) {
                open().for_each(|cell| field.sky[row(cell)] |= 1 << (cell.x + MARGIN));
            }
        }
        field
    }

    /// As `Padded::light`.
    pub fn spread(&self, ambient: [u8; 3]) -> Vec<u32> {
        let mut light = vec![0; CELLS];
        for (channel, least) in ambient.into_iter().chain([0]).enumerate() {
            let mut sources: Vec<(u8, usize, u64)> = match channel {
                3 => self
                    .sky
                    .iter()
                    .enumerate()
                    .filter(|(_, bits)| **bits != 0)
                    .map(|(row, bits)| (FULL, row, *bits))
                    .collect(),
                _ => self
                    .glows
                    .iter()
                    .map(|(row, bits, glow)| (glow[channel], *row, *bits))
                    .filter(|(level, ..)| *level > least)
                    .collect(),
            };
            sources.sort_unstable_by_key(|(level, ..)| *level);
            if sources.is_empty() {
                light.iter_mut().for_each(|own| *own |= u32::from(least) << (6 * channel));
            } else {
                flood(&self.open, sources, least)
                    .iter()
                    .zip(6 * channel as u32..)
                    .for_each(|(rows, bit)| add_bits(rows, 1 << bit, &mut light));
            }
        }
        let mut open = vec![0; CELLS];
        add_bits(&self.open, u32::MAX, &mut open);
        light.iter_mut().zip(open).for_each(|(own, open)| *own = (*own | OPEN) & open);
        light
    }
}

/// The four bits of each cell's level. `sources` rise.
#[multiversion(targets("x86_64+avx2"))]
fn flood(open: &[u64], mut sources: Vec<(u8, usize, u64)>, least: u8) -> [Rows; 4] {
    let [mut reached, mut next] = [(); 2].map(|()| vec![0u64; SPAN * SPAN]);
    let mut planes = [(); 4].map(|()| vec![0u64; SPAN * SPAN]);
    for level in (1..=sources.last().map_or(0, |own| own.0)).rev() {
        // Light that is further out than this can no longer get in.
        let (first, end) =
            ((INNER + 1 - usize::from(level)) * SPAN, (INNER + PADDED + usize::from(level) - 1) * SPAN);
        let near = |offset: usize| &reached[first + offset - SPAN..end + offset - SPAN];
        let (below, before, own, after, above) =
            (near(0), near(SPAN - 1), near(SPAN), near(SPAN + 1), near(2 * SPAN));
        let (open, out) = (&open[first..end], &mut next[first..end]);
        for index in 0..end - first {
            out[index] = own[index]
                | open[index]
                    & (own[index] << 1
                        | own[index] >> 1
                        | below[index]
                        | above[index]
                        | before[index]
                        | after[index]);
        }
        while let Some((_, row, bits)) = sources.pop_if(|own| own.0 == level) {
            next[row] |= bits;
        }
        (level <= least).then(|| next.fill(u64::MAX));
        std::mem::swap(&mut reached, &mut next);
        // Counting up to a cell's level flips each bit once for every multiple of it.
        for plane in &mut planes[..=level.trailing_zeros() as usize] {
            let inner = INNER * SPAN..(INNER + PADDED) * SPAN;
            plane[inner.clone()].iter_mut().zip(&reached[inner]).for_each(|(own, reached)| *own ^= reached);
        }
    }
    planes
}

/// Adds `value` to the cells of the padded cube that have a bit.
#[multiversion(targets("x86_64+avx2"))]
fn add_bits(rows: &[u64], value: u32, cells: &mut [u32]) {
    for (index, cells) in cells.as_chunks_mut::<PADDED>().0.iter_mut().enumerate() {
        let bits = rows[(index / PADDED + INNER) * SPAN + index % PADDED + INNER] >> INNER;
        if bits != 0 {
            for (x, own) in cells[..32].iter_mut().enumerate() {
                *own |= if bits as u32 & 1 << x != 0 { value } else { 0 };
            }
            (32..PADDED).for_each(|x| cells[x] |= value * (bits >> x & 1) as u32);
        }
    }
}
