//! The fields of one step or biome, each checked as it is taken.

use std::ops::RangeInclusive;

use karst_core::{Error, Result};
use toml::{Table, Value};

const MAX_POINTS: usize = 64;

pub struct Fields<'a> {
    table: &'a Table,
    asked: Vec<&'static str>,
}

pub fn number(value: &Value, range: RangeInclusive<f64>) -> Result<f64> {
    let number = value
        .as_float()
        .or(value.as_integer().map(|whole| whole as f64))
        .filter(|number| range.contains(number));
    number.ok_or_else(|| Error::new(format!("expected a number from {} to {}", range.start(), range.end())))
}

fn pair(value: &Value) -> Result<[f64; 2]> {
    match value.as_array().map(Vec::as_slice) {
        Some([first, second]) => Ok([number(first, -1e9..=1e9)?, number(second, -1e9..=1e9)?]),
        _ => Err(Error::new("expected two numbers, like `[0, 1]`")),
    }
}

impl<'a> Fields<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, asked: Vec::new() }
    }

    pub fn optional(&mut self, key: &'static str) -> Option<&'a Value> {
        self.asked.push(key);
        self.table.get(key)
    }

    pub fn value(&mut self, key: &'static str) -> Result<&'a Value> {
        let near = karst_core::nearest_name(key, self.table.keys().map(String::as_str));
        let remedy = near.map_or("add one".to_owned(), |near| format!("is `{near}` meant to be that?"));
        self.optional(key).ok_or_else(|| Error::new(format!("it has no `{key}`")).remedy(remedy))
    }

    pub fn read<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&'a Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.optional(key).map(read).transpose().map_err(|error| error.within(format_args!("`{key}`")))
    }

    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.read(key, |value| number(value, range))
    }

    pub fn needed(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<f64> {
        self.value(key)?;
        self.number(key, range).map(Option::unwrap_or_default)
    }

    pub fn flag(&mut self, key: &'static str) -> Result<bool> {
        self.read(key, |value| value.as_bool().ok_or_else(|| Error::new("expected `true` or `false`")))
            .map(Option::unwrap_or_default)
    }

    pub fn text(&mut self, key: &'static str) -> Result<Option<&'a str>> {
        self.read(key, |value| value.as_str().ok_or_else(|| Error::new("expected a name in quotes")))
    }

    /// `N` whole numbers.
    pub fn wholes<const N: usize>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f64>,
    ) -> Result<Option<[i32; N]>> {
        self.read(key, |value| {
            let all = value
                .as_array()
                .into_iter()
                .flatten()
                .map(|own| number(own, range.clone()).map(|own| own.floor() as i32));
            all.collect::<Result<Vec<_>>>()?
                .try_into()
                .map_err(|_| Error::new(format!("expected a list of {N} numbers")))
        })
    }

    /// The least and the most.
    pub fn span(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f64>,
        usual: [i32; 2],
    ) -> Result<[i32; 2]> {
        let span = self.wholes(key, range)?.unwrap_or(usual);
        span.is_sorted()
            .then_some(span)
            .ok_or_else(|| Error::new(format!("`{key}` has its greater number first")).remedy("swap them"))
    }

    pub fn of(value: &'a Value, example: &str) -> Result<Self> {
        value
            .as_table()
            .map(Self::new)
            .ok_or_else(|| Error::new("it is not a table").remedy(format!("write it like `{example}`")))
    }

    pub fn pair(&mut self, key: &'static str) -> Result<Option<[f64; 2]>> {
        self.read(key, pair)
    }

    pub fn list(&mut self, key: &'static str, lengths: RangeInclusive<usize>) -> Result<Option<&'a [Value]>> {
        let error = || {
            Error::new(format!(
                "expected a list of {} to {} steps or numbers",
                lengths.start(),
                lengths.end()
            ))
        };
        self.read(key, |value| {
            value.as_array().map(Vec::as_slice).filter(|list| lengths.contains(&list.len())).ok_or_else(error)
        })
    }

    pub fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.read(key, |value| {
            let name = value.as_str().unwrap_or_default();
            let found = choices.iter().find(|(known, _)| *known == name);
            found
                .map(|(_, choice)| *choice)
                .ok_or_else(|| Error::unknown("kind", name, choices.iter().map(|(known, _)| *known)))
        })
    }

    pub fn color(&mut self, key: &'static str) -> Result<Option<[u8; 3]>> {
        self.read(key, |value| {
            let digits = value
                .as_str()
                .and_then(|text| text.strip_prefix('#'))
                .filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
            let bits = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes);
            bits.map(|[_, color @ ..]| color).ok_or_else(|| Error::new("expected a colour, like \"#c0a070\""))
        })
    }

    pub fn points(&mut self, key: &'static str) -> Result<Option<Vec<(f32, f32)>>> {
        self.read(key, |value| {
            let error = || {
                Error::new(format!("expected 2 to {MAX_POINTS} points whose first numbers rise"))
                    .remedy("write them like `[[-1, 0], [0.2, 5], [1, 80]]`")
            };
            let list =
                value.as_array().filter(|list| (2..=MAX_POINTS).contains(&list.len())).ok_or_else(error)?;
            let points: Vec<(f32, f32)> = list
                .iter()
                .map(|point| {
                    pair(point).map(|[input, output]| (input as f32, output as f32)).map_err(|_| error())
                })
                .collect::<Result<_>>()?;
            if points.is_sorted_by(|a, b| b.0 - a.0 > 1e-9) { Ok(points) } else { Err(error()) }
        })
    }

    /// Fails if there is one that nothing has asked for.
    pub fn finish(mut self) -> Result<()> {
        self.asked.dedup();
        let stray = self.table.keys().find(|key| !self.asked.contains(&key.as_str()));
        stray.map_or(Ok(()), |key| Err(Error::unknown("field", key, self.asked)))
    }
}
