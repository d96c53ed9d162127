//! The bytes behind a document, read and unpacked when first needed.

use std::cell::OnceCell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use karst_core::{Error, Result};
use percent_encoding::percent_decode_str;

use super::document::{BufferView, Document};
use super::{compression, item};
use crate::files::References;
use crate::limits::{self, Budget};

/// A document with everything that it refers to.
pub struct Source<'a> {
    pub document: &'a Document,
    pub references: &'a References<'a>,
    /// Bounds the time spent on a small file that names the same data again and again.
    pub numbers_read: Budget,
    pub morph_offsets: Budget,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<Cached>,
    unpacked_views: Vec<Cached>,
    bytes: Budget,
}

type Cached = OnceCell<Result<Vec<u8>>>;

impl<'a> Source<'a> {
    pub fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        references: &'a References<'a>,
    ) -> Self {
        Self {
            document,
            references,
            numbers_read: Budget::new(limits::NUMBERS_READ),
            morph_offsets: Budget::new(limits::ALL_MORPH_OFFSETS),
            binary_chunk,
            buffers: vec![OnceCell::new(); document.buffers.len()],
            unpacked_views: vec![OnceCell::new(); document.buffer_views.len()],
            bytes: Budget::new(limits::BUFFER_BYTES),
        }
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, "buffer view", index)?;
        self.view_bytes(index, view).map_err(|error| error.within(format!("buffer view {index}")))
    }

    fn view_bytes(&self, index: usize, view: &BufferView) -> Result<&[u8]> {
        let Some(meshopt) = &view.extensions.meshopt else {
            return self.range(view.buffer, view.byte_offset, view.byte_length);
        };
        cached(&self.unpacked_views[index], || {
            let packed = self.range(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
            self.bytes.spend(meshopt.count.saturating_mul(meshopt.byte_stride))?;
            compression::unpack(meshopt, packed)
        })
    }

    fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes = self.buffer(buffer)?;
        let end = offset.saturating_add(length);
        bytes.get(offset..end).ok_or_else(|| {
            Error::new(format!("ends at byte {end}, but buffer {buffer} has only {}", bytes.len()))
                .remedy("the data is cut short, so download or export the model again")
        })
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let bytes = match &item(&self.document.buffers, "buffer", index)?.uri {
            Some(uri) => cached(&self.buffers[index], || self.read_buffer(uri)),
            None => self.binary_chunk.filter(|_| index == 0).ok_or_else(|| Error::new("has no data")),
        };
        bytes.map_err(|error| error.within(format!("buffer {index}")))
    }

    fn read_buffer(&self, uri: &str) -> Result<Vec<u8>> {
        let bytes = match decode_data_uri(uri) {
            Some(bytes) => bytes?,
            None => self.references.read(self.references.model_folder, uri, limits::MODEL_FILE_BYTES)?.1,
        };
        self.bytes.spend(bytes.len())?;
        Ok(bytes)
    }
}

fn cached(cell: &Cached, read: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    cell.get_or_init(read).as_deref().map_err(Error::clone)
}

/// `None` if `uri` names a file instead.
pub fn decode_data_uri(uri: &str) -> Option<Result<Vec<u8>>> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data"))?;
    let (header, payload) = rest.split_once(',')?;
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Some(Ok(bytes));
    }
    bytes.retain(|byte| *byte != b'=' && !byte.is_ascii_whitespace());
    Some(
        STANDARD_NO_PAD
            .decode(bytes)
            .map_err(|error| Error::new(format!("the data URI is not base64: {error}"))),
    )
}
