//! Turns a cube's cells into quads. Faces are found a row at a time, as bits, and merged wherever that leaves their
//! shading as it was.
//!
//! A face is exposed if the cell before it is not opaque, and is of another kind.

use karst_core::blocks::{CubeMesh, Quad};
use karst_core::greedy::{Merger, Plane, bits};

use super::Padded;
use super::cube::{CELLS, OPEN, PADDED, packed_light};
use crate::generator::{Catalog, Kind, Look};

/// From a cell to the next along x, y and z.
const STRIDES: [usize; 3] = [1, PADDED * PADDED, PADDED];
const LEVELS: u32 = 0b001111_001111_001111_001111;
const HALVES: u32 = 0b000010_000010_000010_000010;

/// The light and the number of open neighbours at each corner. The kind's bits fill the top of the four words.
type Shade = [u32; 4];

pub struct Mesher {
    /// A bit for each cell of each padded row.
    opaque: Vec<u64>,
    /// The same for cells that have faces and are seen through.
    sheer: Vec<u64>,
    /// By slice.
    planes: [Plane; 32],
    merger: Merger<Shade>,
    groups: [Vec<Quad>; 14],
}

impl Default for Mesher {
    fn default() -> Self {
        let rows = vec![0; PADDED * PADDED];
        Self {
            opaque: rows.clone(),
            sheer: rows,
            planes: [[0; 32]; 32],
            merger: Merger::default(),
            groups: Default::default(),
        }
    }
}

/// A bit for each of 32 cells. The multiplication gathers eight flags at once.
#[inline(always)]
fn mask(fits: impl Fn(usize) -> bool) -> u32 {
    let flags: [u8; 32] = std::array::from_fn(|index| u8::from(fits(index)));
    let gathered = |eight: usize| {
        (u64::from_le_bytes(flags.as_chunks().0[eight]).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    };
    gathered(0) | gathered(1) << 8 | gathered(2) << 16 | gathered(3) << 24
}

#[inline(always)]
fn inner_row(y: usize, z: usize) -> usize {
    (y + 1) * PADDED + z + 1
}

/// The axes of a face's normal, width and height.
const fn axes(face: usize) -> [usize; 3] {
    let [across, up] = karst_core::blocks::face_axes(face);
    [face / 2, across, up]
}

#[inline(always)]
fn cell_at(face: usize, [slice, column, row]: [u32; 3]) -> [u32; 3] {
    match face / 2 {
        0 => [slice, row, column],
        1 => [column, slice, row],
        _ => [column, row, slice],
    }
}

#[inline(always)]
fn with_kind(corners: Shade, kind: Kind) -> Shade {
    std::array::from_fn(|corner| corners[corner] | (u32::from(kind) >> (4 * corner) & 15) << 28)
}

#[inline(always)]
fn quad(shade: Shade, cell: [u32; 3], size: [u32; 2], face: usize) -> Quad {
    let gathered = |from: u32, width: u32| {
        (0..4).fold(0, |all, corner| {
            all | (shade[corner as usize] >> from & ((1 << width) - 1)) << (width * corner)
        }) as u16
    };
    let mut quad = Quad::new(cell, size, face, gathered(28, 4));
    (quad.openness, quad.light) = (gathered(24, 2), shade.map(packed_light));
    quad
}

/// Each corner takes the mean of the four cells round it that the face looks into. One that is opaque, or is behind two
/// that are, counts as the face's own cell does.
#[inline(always)]
fn corners(light: &[u32; CELLS], front: usize, across: usize, up: usize) -> Shade {
    let near = &light[front - across - up..=front + across + up];
    let at = |column: usize, row: usize| near[column * across + row * up];
    let (own, sides, ends) =
        (at(1, 1), [at(0, 1), at(2, 1), at(0, 1), at(2, 1)], [at(1, 0), at(1, 0), at(1, 2), at(1, 2)]);
    let diagonals = [at(0, 0), at(2, 0), at(0, 2), at(2, 2)];
    std::array::from_fn(|corner| {
        let (side, end) = (sides[corner], ends[corner]);
        let diagonal = if side | end == 0 { 0 } else { diagonals[corner] };
        let or_own = |cell: u32| if cell == 0 { own & LEVELS } else { cell };
        let sum = (own & LEVELS) + or_own(side) + or_own(end) + or_own(diagonal) + HALVES;
        sum >> 2 & LEVELS | sum & (3 * OPEN)
    })
}

impl Mesher {
    pub fn find_faces(&mut self, padded: &Padded, kinds: &Catalog) {
        let (cells, light): (&[Kind; CELLS], &[u32; CELLS]) = (
            padded.kinds[..].try_into().expect("it is padded"),
            padded.light[..].try_into().expect("it is padded"),
        );
        let firsts @ [sheer, _, opaque] =
            [Look::Cutout, Look::Transparent, Look::Opaque].map(|look| kinds.first(look));
        for (index, row) in cells.as_chunks::<PADDED>().0.iter().enumerate() {
            let ends = u64::from(row[0] >= opaque) | u64::from(row[PADDED - 1] >= opaque) << 33;
            let (solid, empty) = (mask(|x| row[x + 1] >= opaque), mask(|x| row[x + 1] == 0));
            (self.opaque[index], self.sheer[index]) = (u64::from(solid) << 1 | ends, 0);
            let (y, z) = ((index / PADDED).wrapping_sub(1), (index % PADDED).wrapping_sub(1));
            if solid | empty != u32::MAX && y < 32 && z < 32 {
                let plants = mask(|x| row[x + 1] < sheer) & !empty;
                self.sheer[index] = u64::from(!(solid | empty | plants)) << 1;
                for x in bits(plants) {
                    let shade = with_kind([light[index * PADDED + x + 1] | (3 * OPEN); 4], row[x + 1]);
                    self.groups[CubeMesh::CUTOUT].extend(
                        [6, 7].map(|sheet| quad(shade, [x as u32, y as u32, z as u32], [1; 2], sheet)),
                    );
                }
            }
        }
        self.side::<0>(cells, light, firsts);
        self.side::<1>(cells, light, firsts);
        self.side::<2>(cells, light, firsts);
        self.side::<3>(cells, light, firsts);
        self.side::<4>(cells, light, firsts);
        self.side::<5>(cells, light, firsts);
    }

    fn side<const FACE: usize>(
        &mut self,
        cells: &[Kind; CELLS],
        light: &[u32; CELLS],
        [_, blended, opaque]: [Kind; 3],
    ) {
        let [out, across, up] = axes(FACE).map(|axis| STRIDES[axis]);
        let ahead = |index: usize, stride: usize| {
            if FACE.is_multiple_of(2) { index + stride } else { index - stride }
        };
        let mut slices = 0u32;
        for y in 0..32 {
            for z in 0..32 {
                let row = inner_row(y, z);
                let blocked = match FACE {
                    0 => self.opaque[row] >> 1,
                    1 => self.opaque[row] << 1,
                    _ => self.opaque[ahead(row, out / PADDED)],
                };
                let (mut exposed, sheer) =
                    (((self.opaque[row] & !blocked) >> 1) as u32, ((self.sheer[row] & !blocked) >> 1) as u32);
                if sheer != 0 {
                    let [own, other] =
                        [row * PADDED + 1, ahead(row * PADDED + 1, out)].map(|first| &cells[first..][..32]);
                    exposed |= sheer & mask(|x| own[x] != other[x]);
                }
                match FACE / 2 {
                    0 => bits(exposed).for_each(|x| self.planes[x][y] |= 1 << z),
                    1 => self.planes[y][z] = exposed,
                    _ => self.planes[z][y] = exposed,
                }
                slices |= [exposed, u32::from(exposed != 0) << y, u32::from(exposed != 0) << z][FACE / 2];
            }
        }
        for slice in bits(slices) {
            let face = |column: usize, row: usize| {
                let index = (slice + 1) * out + (column + 1) * across + (row + 1) * up;
                let own @ [a, b, c, d] = corners(light, ahead(index, out), across, up);
                (with_kind(own, cells[index]), [(a == b) & (c == d), (a == c) & (b == d)])
            };
            self.merger.merge(&mut self.planes[slice], face, |shade, [column, row], size| {
                let quad = quad(shade, cell_at(FACE, [slice as u32, column, row]), size, FACE);
                let group = if quad.kind >= opaque {
                    FACE
                } else {
                    CubeMesh::CUTOUT + usize::from(quad.kind >= blended)
                };
                self.groups[group].push(quad);
            });
        }
    }

    /// The buried faces on the cube's own sides. Only their rims can show, so the rest are all alike and merge into few.
    pub(super) fn find_caps(&mut self, Padded { kinds, light }: &Padded) {
        for face in 0..6 {
            let [out, across, up] = axes(face).map(|axis| STRIDES[axis]);
            let (slice, beyond) = if face % 2 == 0 { (31, 33) } else { (0, 0) };
            let index = |slice: usize, column: usize, row: usize| {
                slice * out + (column + 1) * across + (row + 1) * up
            };
            let is_opaque = |index: usize| self.opaque[index / PADDED] >> (index % PADDED) & 1 == 1;
            let mut plane: Plane = std::array::from_fn(|row| {
                mask(|column| {
                    is_opaque(index(slice + 1, column, row)) & is_opaque(index(beyond, column, row))
                })
            });
            let mut usual = None;
            let shade = |column: usize, row: usize| {
                let near = [(0, 1), (0, 3), (-1, 0), (1, 0), (-3, 0), (3, 0), (0, -2)].map(
                    |(right, above): (isize, isize)| {
                        let [column, row] = [(column, right), (row, above)]
                            .map(|(own, by)| (own as isize + 1 + by).clamp(0, 33) as usize);
                        light[(slice + 1) * out + column * across + row * up]
                            .max(light[beyond * out + column * across + row * up])
                    },
                );
                let (brightest, own) =
                    (near.into_iter().max().unwrap_or(0), kinds[index(slice + 1, column, row)]);
                (
                    with_kind(
                        [brightest | (3 * OPEN); 4],
                        if brightest == 0 { *usual.get_or_insert(own) } else { own },
                    ),
                    [true; 2],
                )
            };
            self.merger.merge(&mut plane, shade, |shade, [column, row], size| {
                self.groups[CubeMesh::CAPS + face].push(quad(
                    shade,
                    cell_at(face, [slice as u32, column, row]),
                    size,
                    face,
                ));
            });
        }
    }

    pub fn finish(&mut self) -> CubeMesh {
        let mut quads = Vec::with_capacity(self.groups.iter().map(Vec::len).sum());
        let ends = self.groups.each_mut().map(|group| {
            quads.append(group);
            quads.len() as u32
        });
        CubeMesh { quads, ends }
    }

    /// The cells of the last cube that can be seen through.
    pub(super) fn open_rows(&self) -> [u32; 1024] {
        std::array::from_fn(|row| !(self.opaque[inner_row(row / 32, row % 32)] >> 1) as u32)
    }
}
