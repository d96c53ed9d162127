//! Autotiling guides: images that say which cell of a sheet suits which neighbours.
//!
//! A cell is a picture of three by three tiles, in which the tile itself and its neighbours are inked. `docs/tiles.md` has the rest.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::UVec2;
use karst_core::material::Image;
use karst_core::sheet::NEIGHBOURS;
use karst_core::{Error, Result};

const SIDES: u8 = 0b0101_0101;
const UNUSED: i16 = -1;
/// Each tile meets the ones beside it, so an artist can paint across them.
const FORTY_SEVEN: [[i16; 7]; 7] = [
    [0, 4, 92, 124, 116, 80, UNUSED],
    [16, 20, 87, 223, 241, 21, 64],
    [29, 117, 85, 71, 221, 125, 112],
    [31, 253, 113, 28, 127, 247, 209],
    [23, 199, 213, 95, 255, 245, 81],
    [5, 84, 93, 119, 215, 193, 17],
    [UNUSED, 1, 7, 197, 69, 68, 65],
];
const SIXTEEN: [[i16; 4]; 4] = [[28, 124, 112, 16], [31, 255, 241, 17], [7, 199, 193, 1], [4, 68, 64, 0]];
const INK: [u8; 4] = [46, 92, 150, 255];
const PAPERS: [[u8; 4]; 2] = [[255, 255, 255, 0], [255, 255, 255, 70]];
const MISSING_IN_A_ROW: usize = 8;

/// For each of the 256 masks, the cells that suit it.
pub type Joins = Arc<[Vec<u32>]>;

/// A corner shows only if both sides beside it do.
fn reduced(mask: u8) -> u8 {
    let sides = mask & SIDES;
    sides | (mask & sides.rotate_left(1) & sides.rotate_right(1))
}

/// The masks of the usual guide with so many cells a side.
fn usual(cells: UVec2) -> Option<Vec<Option<u8>>> {
    let masks = match cells.to_array() {
        [7, 7] => FORTY_SEVEN.as_flattened(),
        [4, 4] => SIXTEEN.as_flattened(),
        _ => return None,
    };
    Some(masks.iter().map(|mask| u8::try_from(*mask).ok()).collect())
}

fn is_inked(mask: u8, third: UVec2) -> bool {
    let place = [third.x as i32 - 1, 1 - third.y as i32];
    NEIGHBOURS.iter().position(|own| *own == place).is_none_or(|bit| mask >> bit & 1 == 1)
}

/// A guide to paint over. It has 47 tiles, or else 16.
pub fn blank_guide(has_corners: bool, tile_px: UVec2) -> Image {
    let cells = UVec2::splat(if has_corners { 7 } else { 4 });
    let (masks, size) = (usual(cells).expect("both are usual"), cells * tile_px);
    let pixel = |index: u32| {
        let place = UVec2::new(index % size.x, index / size.x);
        let (cell, third) = (place / tile_px, (place % tile_px * 2 + 1) * 3 / (2 * tile_px));
        let is_ink = masks[(cell.y * cells.x + cell.x) as usize].is_some_and(|mask| is_inked(mask, third));
        if is_ink { INK } else { PAPERS[cell.element_sum() as usize % 2] }
    };
    Image {
        name: "guide".to_owned(),
        width: size.x,
        height: size.y,
        pixels: (0..size.element_product()).map(pixel).collect(),
    }
}

/// For a sheet of `cells`. Without a guide it must be laid out as a blank one is.
pub fn read_guide(guide: Option<&Image>, cells: UVec2) -> Result<Joins> {
    let UVec2 { x: columns, y: rows } = cells;
    let Some(guide) = guide else {
        let error = || {
            Error::new(format!("it has {columns} × {rows} tiles, and the blank guides have 7 × 7 or 4 × 4"))
        };
        return usual(cells)
            .ok_or_else(|| {
                error().remedy("check the layer's `tile_px`; then paint over what `karst guide` writes, or name a `guide` of your own")
            })
            .and_then(|masks| joins(&masks));
    };
    let size = UVec2::new(guide.width, guide.height);
    if cells.min_element() == 0 || size % cells != UVec2::ZERO || (size / cells).min_element() < 3 {
        let cause = format!(
            "the guide is {} × {} pixels, which does not fit its sheet's {columns} × {rows} tiles",
            size.x, size.y
        );
        // As far as it can be read with cells of the usual counts.
        let seen = [7, 4]
            .map(UVec2::splat)
            .into_iter()
            .find(|own| size % own == UVec2::ZERO && (size / own).min_element() >= 3);
        let lacks = joins(&masks_of(guide, seen.unwrap_or(cells.max(UVec2::ONE))))
            .err()
            .map(|error| format!("\n{}", error.cause));
        let remedy = format!(
            "make it the size of the sheet, or {} × {}{}",
            3 * columns,
            3 * rows,
            lacks.unwrap_or_default()
        );
        return Err(Error::new(cause).remedy(remedy).in_file(&guide.name));
    }
    joins(&masks_of(guide, cells)).map_err(|error| error.in_file(&guide.name))
}

/// The ink is whatever colour most cells have in their middle.
fn masks_of(guide: &Image, cells: UVec2) -> Vec<Option<u8>> {
    let size = UVec2::new(guide.width, guide.height);
    let sample = |cell: u32, [x, y]: [i32; 2]| {
        let sixths = UVec2::new(cell % cells.x, cell / cells.x) * 6
            + UVec2::new((3 + 2 * x) as u32, (3 - 2 * y) as u32);
        let place = (sixths * size / (6 * cells)).min(size - 1);
        let [red, green, blue, alpha] = guide.pixels[(place.y * size.x + place.x) as usize];
        (alpha >= 128).then_some([red, green, blue])
    };
    let mut middles: Vec<_> = (0..cells.element_product()).filter_map(|cell| sample(cell, [0, 0])).collect();
    middles.sort_unstable();
    let ink = middles.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0]);
    let is_ink = |cell, place| {
        sample(cell, place).zip(ink).is_some_and(|(own, ink)| (0..3).all(|at| own[at].abs_diff(ink[at]) < 64))
    };
    let mask = |cell| (0..8).filter(|bit| is_ink(cell, NEIGHBOURS[*bit])).map(|bit| 1u8 << bit).sum();
    (0..cells.element_product()).map(|cell| is_ink(cell, [0, 0]).then(|| reduced(mask(cell)))).collect()
}

fn joins(masks: &[Option<u8>]) -> Result<Joins> {
    let known: BTreeSet<u8> = masks.iter().flatten().copied().collect();
    let has_corners = known.len() > known.iter().map(|mask| mask & SIDES).collect::<BTreeSet<_>>().len();
    let case = |mask: u8| if has_corners { reduced(mask) } else { mask & SIDES };
    let suits = |mask: u8| {
        (0..).zip(masks).filter(|(_, own)| own.map(case) == Some(case(mask))).map(|(cell, _)| cell).collect()
    };
    let joins: Vec<Vec<u32>> = (0..=255).map(suits).collect();
    let missing: Vec<u8> =
        (0..=255).filter(|mask| case(*mask) == *mask && joins[*mask as usize].is_empty()).collect();
    if missing.is_empty() {
        return Ok(joins.into());
    }
    let sign = |mask: u8, x, y| {
        if (x, y) == (1, 1) {
            '@'
        } else if is_inked(mask, UVec2::new(x, y)) {
            '#'
        } else {
            '.'
        }
    };
    let line = |row: &[u8], y| {
        row.iter()
            .map(|mask| format!("  {}", String::from_iter([0, 1, 2].map(|x| sign(*mask, x, y)))))
            .collect::<String>()
    };
    let drawn: String = missing
        .chunks(MISSING_IN_A_ROW)
        .map(|row| format!("\n\n{}", [0, 1, 2].map(|y| line(row, y)).join("\n")))
        .collect();
    Err(Error::new(format!(
        "the guide lacks {} of its {} cases; add a cell for each to it and to the sheet (`@` is the tile, and `#` a neighbour):{drawn}",
        missing.len(),
        if has_corners { 47 } else { 16 }
    )))
}
