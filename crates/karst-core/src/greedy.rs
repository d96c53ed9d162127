//! Merges the faces in a plane into rectangles, a row of bits at a time.

/// A bit for each face, in 32 rows.
pub type Plane = [u32; 32];

pub fn bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros();
            word &= word - 1;
            bit as usize
        })
    })
}

/// Holds the keys of a plane's faces, so that they need not be cleared for each.
pub struct Merger<K>(Box<[[K; 32]; 32]>);

impl<K: Copy + PartialEq + Default> Default for Merger<K> {
    fn default() -> Self {
        Self(Box::new([[K::default(); 32]; 32]))
    }
}

impl<K: Copy + PartialEq> Merger<K> {
    /// `face` gives the key at a column and a row, and whether that may be stretched along a row and up the rows.
    /// `each` is given a rectangle of equal keys: its first column and row, and its size. The plane is left empty.
    #[inline(always)]
    pub fn merge(
        &mut self,
        plane: &mut Plane,
        mut face: impl FnMut(usize, usize) -> (K, [bool; 2]),
        mut each: impl FnMut(K, [u32; 2], [u32; 2]),
    ) {
        // Which faces are like the one before, and the one below. A key that is left from another plane joins no face.
        let (keys, mut across, mut up) = (&mut *self.0, [0u32; 32], [0u32; 32]);
        let filled =
            plane.iter().zip(0..).fold(0, |all, (own, row): (_, u32)| all | u32::from(*own != 0) << row);
        for row in bits(filled) {
            for column in bits(plane[row]) {
                let (key, stretches) = face(column, row);
                across[row] |= u32::from(stretches[0] && keys[row][(column + 31) % 32] == key) << column;
                up[row] |= u32::from(stretches[1] && keys[(row + 31) % 32][column] == key) << column;
                keys[row][column] = key;
            }
        }
        for row in bits(filled) {
            while plane[row] != 0 {
                let column = plane[row].trailing_zeros();
                let width = 1 + (u64::from(plane[row] & across[row]) >> (column + 1)).trailing_ones();
                let (span, mut end) = (u32::MAX >> (32 - width) << column, row + 1);
                plane[row] &= !span;
                while end < 32 && plane[end] & up[end] & span == span {
                    plane[end] &= !span;
                    end += 1;
                }
                each(keys[row][column as usize], [column, row as u32], [width, (end - row) as u32]);
            }
        }
    }
}

/// A rectangle of faces, by its corners, anticlockwise from outside.
pub type Sheet = [glam::IVec3; 4];

/// The merged surface of the cells from 0 to `size`, which is at most 32 each way. `key` is asked for each face, by its
/// cell and the cell that it faces, and gives `None` if it is hidden.
pub fn surface<K: Copy + PartialEq + Default>(
    size: glam::IVec3,
    key: impl Fn(glam::IVec3, glam::IVec3) -> Option<K>,
    mut each: impl FnMut(K, Sheet),
) {
    let mut merger = Merger::default();
    for (face, normal) in crate::blocks::NORMALS.into_iter().enumerate() {
        let [across, up] = crate::blocks::face_axes(face).map(|axis| glam::IVec3::AXES[axis]);
        for slice in 0..size[face / 2] {
            let at =
                |column: usize, row: usize| normal.abs() * slice + across * column as i32 + up * row as i32;
            let (key_at, mut plane) = (|column, row| key(at(column, row), at(column, row) + normal), [0; 32]);
            for (row, own) in plane.iter_mut().enumerate().take(size.dot(up) as usize) {
                *own = (0..size.dot(across) as usize)
                    .fold(0, |all, column| all | u32::from(key_at(column, row).is_some()) << column);
            }
            merger.merge(
                &mut plane,
                |column, row| (key_at(column, row).unwrap_or_default(), [true; 2]),
                |key, [column, row], [width, height]| {
                    let first = at(column as usize, row as usize) + normal.max(glam::IVec3::ZERO);
                    let (a, b) = (across * width as i32, up * height as i32);
                    let (a, b) = if across.cross(up) == normal { (a, b) } else { (b, a) };
                    each(key, [first, first + a, first + a + b, first + b]);
                },
            );
        }
    }
}
