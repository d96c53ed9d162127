//! The tiles that a side-view recipe makes.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use karst_core::sheet::Cell;
use karst_core::{Error, Result};

use crate::generator::SideView;
use crate::store::{Recent, SIDE};

/// A kilobyte each.
const GENERATION: usize = 1_024;

pub struct Generated {
    pub view: SideView,
    /// Among the recipe's.
    layer: usize,
    tile_m: DVec2,
    /// By a rule's number.
    cells: Vec<Cell>,
    /// Physics and autotiling read a chunk many times over.
    kept: Recent<IVec2, Arc<[u8]>>,
}

impl Generated {
    pub fn new(
        view: SideView,
        layer: &str,
        tile_m: DVec2,
        kind_named: impl Fn(&str) -> Result<u32>,
    ) -> Result<Self> {
        let layers = &view.generator.recipe.layers;
        let index = layers.iter().position(|own| own.name == layer).ok_or_else(|| match layers.len() {
            0 => Error::new("it has no `[layers]`, so it makes no tiles")
                .remedy("`karst world recipe planet` prints one that does"),
            _ => Error::unknown("list in `[layers]`", layer, layers.iter().map(|own| &*own.name)),
        })?;
        let mut cells = vec![Cell::EMPTY];
        for rule in &layers[index].rules {
            cells.push(Cell(
                rule.tile
                    .as_deref()
                    .map_or(Ok(0), &kind_named)
                    .map_err(|error| Error { line: rule.line, ..error })?,
            ));
        }
        Ok(Self { view, layer: index, tile_m, cells, kept: Recent::new(GENERATION) })
    }

    pub(super) fn cell(&self, rule: u8) -> Cell {
        self.cells[usize::from(rule)]
    }

    pub(super) fn rules(&self, columns: &[i32], rows: &[i32]) -> Vec<u8> {
        let middles = |all: &[i32], size_m: f64| {
            all.iter().map(|own| (f64::from(*own) + 0.5) * size_m).collect::<Vec<_>>()
        };
        self.view.rules(
            &self.view.generator.recipe.layers[self.layer],
            &middles(columns, self.tile_m.x),
            &middles(rows, self.tile_m.y),
        )
    }

    pub(super) fn chunk(&self, chunk: IVec2) -> Arc<[u8]> {
        self.kept.get_or_make(chunk, || {
            let [columns, rows] =
                (chunk * SIDE).to_array().map(|first| (first..first + SIDE).collect::<Vec<_>>());
            Arc::from(self.rules(&columns, &rows))
        })
    }
}
