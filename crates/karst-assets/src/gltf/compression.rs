//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.
//!
//! meshoptimizer is safe on any bytes but trusts its arguments, so those are all checked here.

use bytemuck::{cast_slice, cast_slice_mut};
use karst_core::{Error, Result};

use super::document::Meshopt;
use crate::text::excerpt;

/// Twice what the codecs reach on constant data. A larger claim is refused before allocating.
const BEST_RATIO: usize = 2048;

pub fn unpack(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count, view.byte_stride);
    if count == 0 || count.saturating_mul(stride) / BEST_RATIO > packed.len() {
        return Err(damaged());
    }
    match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let mut words = ATTRIBUTE_DECODERS[stride / 4 - 1](packed, count)?;
            unfilter(&mut words, view.filter.as_deref().unwrap_or("NONE"), stride)?;
            Ok(cast_slice::<u32, u8>(&words).to_vec())
        }
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
            index_bytes(meshopt::decode_index_buffer::<u32>(packed, count), stride)
        }
        ("INDICES", 2 | 4) => index_bytes(meshopt::decode_index_sequence::<u32>(packed, count), stride),
        (mode, _) => {
            let mode = excerpt(mode);
            Err(Error::new(format!("meshopt mode `{mode}` cannot hold {count} elements of {stride} bytes")))
        }
    }
}

fn index_bytes(indices: meshopt::Result<Vec<u32>>, stride: usize) -> Result<Vec<u8>> {
    let indices = indices.map_err(|_| damaged())?;
    Ok(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn unfilter(words: &mut [u32], filter: &str, stride: usize) -> Result<()> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct(cast_slice_mut::<u32, [i8; 4]>(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct(cast_slice_mut::<u32, [i16; 4]>(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut::<u32, [i16; 4]>(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp(cast_slice_mut::<u32, [u32; 1]>(words)),
        ("COLOR", 4) => meshopt::decode_filter_color(cast_slice_mut::<u32, [u8; 4]>(words)),
        ("COLOR", 8) => meshopt::decode_filter_color(cast_slice_mut::<u32, [u16; 4]>(words)),
        _ => {
            let filter = excerpt(filter);
            return Err(Error::new(format!("there is no meshopt filter `{filter}` for {stride} bytes")));
        }
    }
    Ok(())
}

fn damaged() -> Error {
    Error::new("the meshopt data is damaged")
}

/// The safe decoder takes its stride from a type, so each stride needs a type of its own.
#[derive(Clone)]
#[repr(transparent)]
struct Element<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Element<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

fn decode_attributes<const WORDS: usize>(packed: &[u8], count: usize) -> Result<Vec<u32>> {
    let elements = meshopt::decode_vertex_buffer::<Element<WORDS>>(packed, count).map_err(|_| damaged())?;
    Ok(elements.into_iter().flat_map(|element| element.0).collect())
}

type AttributeDecoder = fn(&[u8], usize) -> Result<Vec<u32>>;

macro_rules! attribute_decoders {
    ($($words:literal)*) => { [$(decode_attributes::<$words>),*] };
}

static ATTRIBUTE_DECODERS: [AttributeDecoder; 64] = attribute_decoders! {
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
};
