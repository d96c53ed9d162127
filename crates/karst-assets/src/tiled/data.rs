//! The tile ids of a layer or a chunk, in any of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use karst_core::Result;

use super::tree::Node;
use crate::text::excerpt;

/// `data` says how they are written, and `holder` has exactly `count` of them.
pub fn ids(data: &Node, holder: &Node, count: usize) -> Result<Vec<u32>> {
    let ids: Vec<u32> = match data.get("encoding") {
        None => holder.all("tile").map(|tile| Ok(tile.whole("gid")?.unwrap_or(0))).collect::<Result<_>>()?,
        Some("csv") => {
            let words = holder.text.split(',').map(str::trim).filter(|word| !word.is_empty()).take(count + 1);
            words
                .map(|word| {
                    word.parse().map_err(|_| holder.fault(format!("`{}` is not a tile id", excerpt(word))))
                })
                .collect::<Result<_>>()?
        }
        Some("base64") => unpacked(data, holder, 4 * count)?
            .as_chunks()
            .0
            .iter()
            .map(|bytes| u32::from_le_bytes(*bytes))
            .collect(),
        Some(other) => return Err(data.fault(format!("the encoding `{}` is not known", excerpt(other)))),
    };
    if ids.len() != count {
        let found = if ids.len() > count { "more".to_owned() } else { ids.len().to_string() };
        return Err(holder.fault(format!("there should be {count} tiles, and there are {found}")));
    }
    Ok(ids)
}

fn unpacked(data: &Node, holder: &Node, length: usize) -> Result<Vec<u8>> {
    let damaged = |cause: &dyn std::fmt::Display| holder.fault(format!("its tiles cannot be read: {cause}"));
    let letters: Vec<u8> = holder.text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed =
        base64::engine::general_purpose::STANDARD.decode(letters).map_err(|error| damaged(&error))?;
    let reader: Box<dyn Read> = match data.get("compression") {
        None => return Ok(packed),
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&*packed)),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&*packed)),
        Some("zstd") => Box::new(zstd::Decoder::new(&*packed).map_err(|error| damaged(&error))?),
        Some(other) => return Err(data.fault(format!("the compression `{}` is not known", excerpt(other)))),
    };
    let mut bytes = Vec::new();
    reader.take(length as u64 + 4).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
