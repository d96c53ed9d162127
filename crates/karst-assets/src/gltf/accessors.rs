//! Typed arrays: interleaved, quantised or sparse.
//!
//! Elements are fetched one by one, so a primitive pays only for the vertices that it uses, however
//! large the accessor that it shares.

use karst_core::{Error, Result};

use super::buffers::Source;
use super::document::{self, Sparse};
use super::item;
use crate::limits::{self, Budget};
use crate::text::excerpt;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(Error::new(format!("{code} is not a component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn check_unsigned(self) -> Result<()> {
        match self {
            Self::U8 | Self::U16 | Self::U32 => Ok(()),
            _ => Err(Error::new("indices must be unsigned integers")),
        }
    }

    /// The bits of the component that `bytes` start with.
    fn bits(self, bytes: &[u8]) -> u32 {
        match self {
            Self::I8 | Self::U8 => u32::from(bytes[0]),
            Self::I16 | Self::U16 => u32::from(u16::from_le_bytes([bytes[0], bytes[1]])),
            Self::U32 | Self::F32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn number(self, bytes: &[u8], normalized: bool) -> f32 {
        let bits = self.bits(bytes);
        let (value, largest) = match self {
            Self::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
            Self::U8 => (bits as f32, f32::from(u8::MAX)),
            Self::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
            Self::U16 => (bits as f32, f32::from(u16::MAX)),
            Self::U32 => (bits as f32, u32::MAX as f32),
            Self::F32 => return f32::from_bits(bits),
        };
        if normalized { (value / largest).max(-1.0) } else { value }
    }
}

/// Stands in for every element of an accessor that has no buffer view.
static ZEROS: [u8; size_of::<[f32; 16]>()] = [0; size_of::<[f32; 16]>()];

/// An accessor whose every element is known to lie inside its buffer.
pub struct Accessor<'a> {
    pub count: usize,
    /// Whether integers stand for fractions.
    pub normalized: bool,
    index: usize,
    component: Component,
    width: usize,
    bytes: &'a [u8],
    stride: usize,
    /// Sparse elements, sorted by index.
    replaced: Vec<(u32, &'a [u8])>,
    numbers_read: &'a Budget,
}

impl<'a> Accessor<'a> {
    /// `kinds` are the types that make sense to the caller, such as `VEC3`.
    pub fn open(source: &'a Source<'_>, index: usize, kinds: &[&str]) -> Result<Self> {
        let accessor = item(&source.document.accessors, "accessor", index)?;
        Self::check(source, index, accessor, kinds).map_err(|error| error.within(format!("accessor {index}")))
    }

    fn check(
        source: &'a Source<'_>,
        index: usize,
        json: &document::Accessor,
        kinds: &[&str],
    ) -> Result<Self> {
        if !kinds.contains(&json.kind.as_str()) {
            return Err(Error::new(format!(
                "is of type `{}`, not {}",
                excerpt(&json.kind),
                kinds.join(" or ")
            )));
        }
        let width = match json.kind.as_str() {
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => 1,
        };
        let component = Component::new(json.component_type)?;
        let size = component.size() * width;
        let (bytes, stride) = match json.buffer_view {
            Some(view) => {
                let stride = item(&source.document.buffer_views, "buffer view", view)?.byte_stride;
                if (1..size).contains(&stride) {
                    return Err(Error::new(format!(
                        "elements of {size} bytes overlap at a stride of {stride}"
                    )));
                }
                let stride = stride.max(size);
                (elements(source.view(view)?, json.byte_offset, json.count, size, stride)?, stride)
            }
            None => {
                limits::UNSTORED_ELEMENTS.check(json.count)?;
                (ZEROS.as_slice(), 0)
            }
        };
        let replaced = match &json.sparse {
            Some(sparse) => replacements(source, sparse, json.count, size).map_err(|e| e.within("sparse"))?,
            None => Vec::new(),
        };
        let (count, normalized, numbers_read) = (json.count, json.normalized, &source.numbers_read);
        Ok(Self { count, normalized, index, component, width, bytes, stride, replaced, numbers_read })
    }

    /// The chosen elements. Components that the accessor lacks, such as alpha, are 1.
    pub fn floats<const N: usize>(&self, chosen: &[u32]) -> Result<Vec<[f32; N]>> {
        self.numbers_read.spend(chosen.len() * N)?;
        self.check_indices(chosen)?;
        let read = |index: &u32| {
            let components = self.element(*index).chunks_exact(self.component.size()).take(self.width);
            let mut numbers = [1.0_f32; N];
            for (number, bytes) in numbers.iter_mut().zip(components) {
                *number = self.component.number(bytes, self.normalized);
            }
            numbers
        };
        Ok(chosen.iter().map(read).collect())
    }

    /// As [`Self::floats`], for data that cannot be repaired.
    pub fn finite_floats<const N: usize>(&self, chosen: &[u32]) -> Result<Vec<[f32; N]>> {
        let values = self.floats::<N>(chosen)?;
        match values.iter().position(|value| !value.iter().all(|number| number.is_finite())) {
            Some(at) => Err(self.blame(Error::new(format!("element {} is NaN or infinite", chosen[at])))),
            None => Ok(values),
        }
    }

    /// Every element, as an index.
    pub fn indices(&self) -> Result<Vec<u32>> {
        self.component.check_unsigned().map_err(|error| self.blame(error))?;
        self.numbers_read.spend(self.count)?;
        Ok((0..self.count as u32).map(|index| self.component.bits(self.element(index))).collect())
    }

    pub fn blame(&self, error: Error) -> Error {
        error.within(format!("accessor {}", self.index))
    }

    fn check_indices(&self, chosen: &[u32]) -> Result<()> {
        match chosen.iter().find(|index| **index as usize >= self.count) {
            Some(index) => Err(self.blame(out_of_range(*index, self.count))),
            None => Ok(()),
        }
    }

    /// The bytes from the start of an element on.
    fn element(&self, index: u32) -> &'a [u8] {
        match self.replaced.binary_search_by_key(&index, |(replaced, _)| *replaced) {
            Ok(at) => self.replaced[at].1,
            Err(_) => &self.bytes[index as usize * self.stride..],
        }
    }
}

/// The part of `view` that holds `count` elements of `size` bytes.
fn elements(view: &[u8], offset: usize, count: usize, size: usize, stride: usize) -> Result<&[u8]> {
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    let end = offset.saturating_add(length);
    view.get(offset..end).ok_or_else(|| {
        Error::new(format!(
            "its {count} elements end at byte {end}, but its buffer view has only {}",
            view.len()
        ))
    })
}

fn replacements<'a>(
    source: &'a Source<'_>,
    sparse: &Sparse,
    element_count: usize,
    size: usize,
) -> Result<Vec<(u32, &'a [u8])>> {
    let component = Component::new(sparse.indices.component_type)?;
    component.check_unsigned()?;
    let packed = |array: &document::SparseArray, size: usize| -> Result<&'a [u8]> {
        elements(source.view(array.buffer_view)?, array.byte_offset, sparse.count, size, size)
    };
    let (indices, values) = (packed(&sparse.indices, component.size())?, packed(&sparse.values, size)?);
    limits::VERTICES.check(sparse.count)?;
    source.numbers_read.spend(sparse.count)?;

    let indices = indices.chunks_exact(component.size()).map(|bytes| component.bits(bytes));
    let mut replaced: Vec<(u32, &'a [u8])> = indices.zip(values.chunks_exact(size)).collect();
    replaced.sort_by_key(|(index, _)| *index);
    match replaced.last() {
        Some(&(index, _)) if index as usize >= element_count => Err(out_of_range(index, element_count)),
        _ => Ok(replaced),
    }
}

fn out_of_range(index: u32, count: usize) -> Error {
    Error::new(format!("index {index} is out of range; there are {count} elements"))
}
