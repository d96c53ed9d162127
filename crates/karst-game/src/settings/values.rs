//! The kinds of value that a setting takes.

use std::ops::RangeInclusive;

use karst_core::{Error, Result};
use toml::Value;

const MAX_SIDE_PX: u32 = 16_384;

pub fn wrong(value: &Value, wanted: &str) -> Error {
    Error::new(format!("it cannot be {value}")).remedy(format!("use {wanted}"))
}

pub fn flag(value: &Value) -> Result<bool> {
    value.as_bool().ok_or_else(|| wrong(value, "`true` or `false`"))
}

pub fn text(value: &Value) -> Result<String> {
    let text = value.as_str().filter(|text| !text.contains(char::is_control) && text.len() <= 4_096);
    text.map(str::to_owned).ok_or_else(|| wrong(value, "one line of text, in quotes, of up to 4,096 bytes"))
}

pub fn whole(value: &Value, range: RangeInclusive<i64>) -> Result<i64> {
    (value.as_integer().filter(|number| range.contains(number)))
        .ok_or_else(|| wrong(value, &format!("a whole number from {} to {}", range.start(), range.end())))
}

pub fn number(value: &Value, range: RangeInclusive<f64>) -> Result<f64> {
    (value
        .as_float()
        .or(value.as_integer().map(|number| number as f64))
        .filter(|number| range.contains(number)))
    .ok_or_else(|| wrong(value, &format!("a number from {} to {}", range.start(), range.end())))
}

pub fn choice<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Result<T> {
    let name = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    found
        .map(|(_, choice)| *choice)
        .ok_or_else(|| Error::unknown("value", &name, choices.iter().map(|(name, _)| *name)))
}

pub fn size(value: &Value) -> Result<[u32; 2]> {
    match value.as_array().map(Vec::as_slice) {
        Some([width, height]) => parse_size(&format!("{width}x{height}")),
        _ => parse_size(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
    }
}

/// Reads `1280x720`.
pub fn parse_size(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE_PX).contains(side));
    text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?])).ok_or_else(
        || {
            Error::new(format!("`{text}` is not a size"))
                .remedy(format!("write it like \"1280x720\", each side up to {MAX_SIDE_PX}"))
        },
    )
}
