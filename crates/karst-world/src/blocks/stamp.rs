//! A box of blocks, apart from any world.

use glam::IVec3;

use super::places;
use crate::generator::Kind;

#[derive(Debug, Clone, PartialEq)]
pub struct Stamp {
    pub size: IVec3,
    /// In the order of `places`.
    pub cells: Vec<Kind>,
}

impl Stamp {
    pub fn empty(size: IVec3) -> Self {
        Self { size, cells: vec![0; size.element_product() as usize] }
    }

    pub fn index(&self, cell: IVec3) -> usize {
        ((cell.y * self.size.z + cell.z) * self.size.x + cell.x) as usize
    }

    pub fn get(&self, cell: IVec3) -> Kind {
        self.cells[self.index(cell)]
    }

    /// By quarters to the left, as yaw turns.
    pub fn turned(&self, turns: i32) -> Self {
        let (turns, last) = (turns.rem_euclid(4), self.size - 1);
        let size = if turns % 2 == 1 { IVec3::new(self.size.z, self.size.y, self.size.x) } else { self.size };
        let before = |IVec3 { x, y, z }| match turns {
            0 => IVec3::new(x, y, z),
            1 => IVec3::new(last.x - z, y, x),
            2 => IVec3::new(last.x - x, y, last.z - z),
            _ => IVec3::new(z, y, last.z - x),
        };
        Self { size, cells: places([IVec3::ZERO, size - 1]).map(|cell| self.get(before(cell))).collect() }
    }
}
