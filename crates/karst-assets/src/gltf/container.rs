//! From the bytes of a `.gltf` or `.glb` file to its document.

use karst_core::{Error, Result};
use serde::Deserialize;

use super::document::{Asset, Document};
use crate::text::excerpt;
use crate::{decode_text, limits};

/// The document, and a GLB's binary chunk.
pub fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let Some(rest) = bytes.strip_prefix(b"glTF") else { return Ok((parse(bytes)?, None)) };
    let (version, rest) = split_u32(rest)?;
    check_version(&version.to_string())?;
    // Exporters get the total length wrong, and the chunks' own lengths say all that it does.
    let (_, mut rest) = split_u32(rest)?;
    let (mut json, mut binary) = (None, None);
    while !rest.is_empty() && (json.is_none() || binary.is_none()) {
        let (length, after_length) = split_u32(rest)?;
        let (kind, after_kind) = split_u32(after_length)?;
        let (chunk, after_chunk) = after_kind.split_at_checked(length as usize).ok_or_else(cut_short)?;
        match &kind.to_le_bytes() {
            b"JSON" => json = Some(chunk),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
        rest = after_chunk;
    }
    let json = json.ok_or_else(|| Error::new("the GLB file has no JSON chunk"))?;
    Ok((parse(json)?, binary))
}

fn split_u32(bytes: &[u8]) -> Result<(u32, &[u8])> {
    let (first, rest) = bytes.split_first_chunk::<4>().ok_or_else(cut_short)?;
    Ok((u32::from_le_bytes(*first), rest))
}

fn cut_short() -> Error {
    Error::new("the GLB file ends in the middle of a chunk").remedy("download or export it again")
}

fn parse(json: &[u8]) -> Result<Document> {
    #[derive(Deserialize)]
    struct Header {
        asset: Asset,
    }

    // Parsed values are far larger than their text, so count them first.
    let count = |mark: u8| json.iter().filter(|byte| **byte == mark).count();
    limits::JSON_OBJECTS.check(count(b'{'))?;
    limits::JSON_VALUES.check(count(b','))?;

    let text = decode_text(json);
    // Some exporters pad the chunk with zeros instead of spaces.
    let text = text.trim_end_matches('\0');
    match serde_json::from_str::<Document>(text) {
        Ok(document) => check_version(&document.asset.version).map(|()| document),
        Err(error) => {
            // Version 1 has another shape, and its version is the more useful thing to report.
            if let Ok(header) = serde_json::from_str::<Header>(text) {
                check_version(&header.asset.version)?;
            }
            Err(invalid_json(&error))
        }
    }
}

fn check_version(version: &str) -> Result<()> {
    if version.split('.').next() == Some("2") {
        return Ok(());
    }
    Err(Error::new(format!("glTF version {} is not supported", excerpt(version)))
        .remedy("export it as glTF 2.0"))
}

fn invalid_json(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    Error::new(format!("not valid glTF at column {}: {}", error.column(), excerpt(cause)))
        .at_line(error.line().max(1))
        .remedy("correct the JSON, or export the model again")
}
