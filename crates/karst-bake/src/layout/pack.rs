//! Packs charts into the layers of a lightmap.
//!
//! A chart takes the same rectangle in several layers that follow each other. Such a run of layers is a page.

use std::cmp::Reverse;

use karst_assets::level::Bake;

pub struct Packing {
    /// A power of two, so that a texel's centre is an exact place.
    pub side: u32,
    pub layers: u32,
    /// Each rectangle's corner and first layer.
    pub places: Vec<[u32; 3]>,
}

struct Page {
    first_layer: u32,
    height: u32,
}

/// A row of rectangles on a page.
struct Shelf {
    corner: [u32; 3],
    height: u32,
}

/// Each has a width, a height and a number of layers.
pub fn pack(sizes: &[[u32; 3]]) -> Option<Packing> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|own| Reverse((sizes[*own][2], sizes[*own][1], sizes[*own][0])));
    let least = sizes.iter().map(|[width, height, _]| *width.max(height)).fold(16, u32::max);
    let sides =
        (4..=super::charts::LONGEST_SIDE.ilog2()).map(|power| 1 << power).filter(|side| *side >= least);
    sides
        .filter_map(|side| pack_on(side, sizes, &order))
        .min_by_key(|own| u64::from(own.side * own.side) * u64::from(own.layers))
}

/// The deepest come first, so every page is deep enough for all that follow.
fn pack_on(side: u32, sizes: &[[u32; 3]], order: &[usize]) -> Option<Packing> {
    let mut packing = Packing { side, layers: 0, places: vec![[0; 3]; sizes.len()] };
    let (mut pages, mut shelves): (Vec<Page>, Vec<Shelf>) = Default::default();
    for &index in order {
        let [width, height, depth] = sizes[index];
        let fits =
            |shelf: &Shelf| shelf.corner[0] + width <= side && (height..=2 * height).contains(&shelf.height);
        let shelf = match shelves.iter().rposition(fits) {
            Some(shelf) => shelf,
            None => {
                let page = pages.iter().position(|page| page.height + height <= side).unwrap_or_else(|| {
                    pages.push(Page { first_layer: packing.layers, height: 0 });
                    packing.layers += depth;
                    pages.len() - 1
                });
                shelves.push(Shelf { corner: [0, pages[page].height, pages[page].first_layer], height });
                pages[page].height += height;
                shelves.len() - 1
            }
        };
        packing.places[index] = shelves[shelf].corner;
        shelves[shelf].corner[0] += width;
        if packing.layers > Bake::MOST_LAYERS {
            return None;
        }
    }
    Some(packing)
}
