//! The cells of a cube as runs of equal values. X runs fastest, then Z, then Y.

use std::ops::Range;

pub const CUBE_CELLS: usize = 1 << 15;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Runs<T> {
    /// They rise, to `CUBE_CELLS`.
    ends: Box<[u16]>,
    values: Box<[T]>,
}

impl<T: Copy + PartialEq> Runs<T> {
    pub fn of(cells: &[T]) -> Self {
        let mut end = 0;
        Self::joined(cells.chunk_by(|a, b| a == b).map(|same| {
            end += same.len();
            (end as u16, same[0])
        }))
    }

    /// `None` unless the ends rise to that of the cube.
    pub fn checked(runs: Vec<(u16, T)>) -> Option<Self> {
        let is_whole = runs.first()?.0 > 0
            && runs.is_sorted_by(|a, b| a.0 < b.0)
            && usize::from(runs.last()?.0) == CUBE_CELLS;
        is_whole.then(|| Self::joined(runs.into_iter()))
    }

    fn joined(runs: impl Iterator<Item = (u16, T)>) -> Self {
        let (mut ends, mut values) = (Vec::new(), Vec::new());
        for (end, value) in runs {
            match ends.last_mut() {
                Some(last) if values.last() == Some(&value) => *last = end,
                _ => {
                    ends.push(end);
                    values.push(value);
                }
            }
        }
        Self { ends: ends.into(), values: values.into() }
    }

    fn run_at(&self, index: usize) -> usize {
        self.ends.partition_point(|end| usize::from(*end) <= index)
    }

    pub fn get(&self, index: usize) -> T {
        self.values[self.run_at(index)]
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn iter(&self) -> impl Iterator<Item = (Range<usize>, T)> {
        let mut start = 0;
        self.ends.iter().zip(&self.values).map(move |(end, value)| {
            (std::mem::replace(&mut start, usize::from(*end))..usize::from(*end), *value)
        })
    }

    /// The cells from `first` on.
    pub fn copy_to(&self, first: usize, cells: &mut [T]) {
        let (mut run, mut done) = (self.run_at(first), 0);
        while done < cells.len() {
            let end = (usize::from(self.ends[run]) - first).min(cells.len());
            cells[done..end].fill(self.values[run]);
            (run, done) = (run + 1, end);
        }
    }

    pub fn combine<U: Copy, V: Copy + PartialEq>(
        &self,
        other: &Runs<U>,
        both: impl Fn(T, U) -> V,
    ) -> Runs<V> {
        let (mut a, mut b) = (0, 0);
        Runs::joined(std::iter::from_fn(|| {
            let end = *self.ends.get(a)?.min(other.ends.get(b)?);
            let value = both(self.values[a], other.values[b]);
            (a, b) = (a + usize::from(self.ends[a] == end), b + usize::from(other.ends[b] == end));
            Some((end, value))
        }))
    }

    /// A bit for each cell that fits, in a word for each row.
    pub fn mask(&self, fits: impl Fn(T) -> bool) -> [u32; 1024] {
        let mut rows = [0; 1024];
        self.iter()
            .filter(|(_, value)| fits(*value))
            .flat_map(|(cells, _)| rows_of(cells))
            .for_each(|(row, bits)| rows[row] |= bits);
        rows
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.ends) + size_of_val(&*self.values)
    }
}

/// Each row that a run is in, with its bits there.
pub fn rows_of(cells: Range<usize>) -> impl Iterator<Item = (usize, u32)> {
    (cells.start / 32..cells.end.div_ceil(32)).map(move |row| {
        let (first, end) = (cells.start.saturating_sub(32 * row), (cells.end - 32 * row).min(32));
        (row, u32::MAX >> (32 - (end - first)) << first)
    })
}
