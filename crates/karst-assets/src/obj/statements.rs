//! The line syntax that OBJ and MTL share.

use std::borrow::Cow;
use std::str::SplitWhitespace;

use karst_core::{Error, Result};

use crate::text::excerpt;

/// Calls `visit` for every statement, and adds the line to its error.
pub fn for_each(text: &str, mut visit: impl FnMut(&Statement<'_>) -> Result<()>) -> Result<()> {
    // Old tools end a file with zeros or Ctrl-Z.
    let mut lines = text.trim_end_matches(['\0', '\x1a']).lines().map(str::trim).zip(1_usize..);
    while let Some((first, line)) = lines.next() {
        if first.is_empty() || first.starts_with('#') {
            continue;
        }
        let mut whole = Cow::Borrowed(first);
        let mut last = first;
        while last.ends_with('\\') && !last.contains('#') {
            last = lines.next().map_or("", |(next, _)| next);
            let joined = whole.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(last);
        }
        let (keyword, rest) = split_word(&whole);
        visit(&Statement { keyword, line, rest }).map_err(|error| error.at_line(line))?;
    }
    Ok(())
}

pub struct Statement<'a> {
    pub keyword: &'a str,
    pub line: usize,
    rest: &'a str,
}

impl<'a> Statement<'a> {
    /// The arguments before any comment.
    pub fn words(&self) -> SplitWhitespace<'a> {
        self.rest.split_once('#').map_or(self.rest, |(words, _)| words).split_whitespace()
    }

    /// The arguments as one name. A `#` inside a word or before a digit belongs to the name, as in
    /// the `Material #25` of 3ds Max.
    pub fn name(&self) -> &'a str {
        let rest = self.rest;
        let starts_comment = |at: &usize| {
            rest[..*at].ends_with(char::is_whitespace)
                && !rest[*at + 1..].starts_with(|c: char| c.is_ascii_digit())
        };
        let end = rest.match_indices('#').map(|(at, _)| at).find(starts_comment);
        rest[..end.unwrap_or(rest.len())].trim_end()
    }

    /// Up to `N` numbers followed by zeros, and how many there were.
    pub fn numbers<const N: usize>(&self, fewest: usize) -> Result<([f32; N], usize)> {
        let (mut numbers, mut count) = ([0.0_f32; N], 0);
        for (number, word) in numbers.iter_mut().zip(self.words()) {
            *number = word.parse::<f32>().map_err(|_| {
                Error::new(format!("`{}` is not a number", excerpt(word)))
                    .remedy("write numbers as in `-1.5`")
            })?;
            count += 1;
        }
        if count < fewest {
            let error = Error::new(format!("`{}` has {count} numbers", self.keyword));
            return Err(error.remedy(format!("give it at least {fewest}")));
        }
        Ok((numbers, count))
    }
}

/// The first word, and what follows it.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
