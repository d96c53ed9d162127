//! From the bytes of a `.gltf` or `.glb` file to its document.

use karst_core::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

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
    // Serde takes an array in place of an object, so one without a key counts as one.
    let before_arrays = json.split(|byte| *byte == b'[').rev().skip(1);
    let keyless_arrays = before_arrays.filter(|before| !before.trim_ascii_end().ends_with(b":")).count();
    limits::JSON_OBJECTS.check(count(b'{') + keyless_arrays)?;
    limits::JSON_VALUES.check(count(b','))?;

    let text = decode_text(json);
    // Some exporters pad the chunk with zeros instead of spaces.
    let text = text.trim_end_matches('\0');
    match deserialize(text) {
        Ok(document) => check_asset(&document.asset).map(|()| document),
        Err(error) => {
            // Version 1 has another shape, and its version is the more useful thing to report.
            if let Ok(header) = serde_json::from_str::<Header>(text) {
                check_asset(&header.asset)?;
            }
            Err(invalid_json(&error))
        }
    }
}

/// glTF lets an integer be written as `3.0`, and a key be repeated. Such files take a slower way.
fn deserialize(text: &str) -> serde_json::Result<Document> {
    serde_json::from_str::<Document>(text).or_else(|error| {
        let message = error.to_string();
        if !message.starts_with("invalid type: floating point") && !message.starts_with("duplicate field") {
            return Err(error);
        }
        let mut value: Value = serde_json::from_str(text)?;
        restore_integers(&mut value);
        serde_json::from_value(value)
    })
}

fn restore_integers(value: &mut Value) {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..1.0e15).contains(number);
    if let Some(whole) = value.as_f64().filter(is_whole) {
        *value = Value::from(whole as u64);
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(restore_integers),
        Value::Object(fields) => fields.values_mut().for_each(restore_integers),
        _ => {}
    }
}

fn check_asset(asset: &Asset) -> Result<()> {
    check_version(&asset.version)?;
    match asset.min_version.as_deref() {
        None | Some("2" | "2.0") => Ok(()),
        Some(version) => Err(unsupported(version)),
    }
}

fn check_version(version: &str) -> Result<()> {
    if version.split('.').next() == Some("2") { Ok(()) } else { Err(unsupported(version)) }
}

fn unsupported(version: &str) -> Error {
    Error::new(format!("glTF version {} is not supported", excerpt(version))).remedy("export it as glTF 2.0")
}

fn invalid_json(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let fault = match error.line() {
        // The slower way knows no places.
        0 => Error::new(format!("not valid glTF: {}", excerpt(cause))),
        line => {
            let column = error.column();
            Error::new(format!("not valid glTF at column {column}: {}", excerpt(cause))).at_line(line)
        }
    };
    fault.remedy("correct the JSON, or export the model again")
}
