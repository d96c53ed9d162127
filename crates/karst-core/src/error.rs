//! The one error type for bad input: which file, where in it, why, and what to do.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Of the names that could have been meant.
const MOST_LISTED: usize = 40;
/// Comparing two names takes time and memory as the product of their lengths.
const LONGEST_COMPARED_BYTES: usize = 1_024;

/// Shown as `file:line: cause; remedy`. Bugs panic; only bad input becomes an `Error`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: String,
    pub remedy: Option<String>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line: None, cause: cause.into(), remedy: None }
    }

    /// Names the file, unless a deeper call already has.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the line, unless a deeper call already has.
    pub fn at_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// Puts a place that is not a line, such as `accessor 3`, before the cause.
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.cause = format!("{place}: {}", self.cause);
        self
    }

    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    /// For a name that is not one of `known`: suggests the nearest, or else lists them.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let remedy = match nearest_name(name, known.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if known.is_empty() => "there are none to choose from".to_owned(),
            None if known.len() > MOST_LISTED => {
                format!("use one of `{}` and others", known[..MOST_LISTED].join("`, `"))
            }
            None => format!("use one of `{}`", known.join("`, `")),
        };
        Self::new(format!("unknown {what} `{name}`")).remedy(remedy)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "; {remedy}"))
    }
}

impl std::error::Error for Error {}

/// The known name that `name` most likely misspells, if any is close.
pub fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_COMPARED_BYTES {
        return None;
    }
    let name = name.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::normalized_damerau_levenshtein(&name, &candidate);
        // A forgotten unit or section, as in `size` for `size_m`, costs many edits but is near.
        let is_part = name.len() >= 3 && (candidate.contains(&name) || name.contains(&candidate));
        if is_part { 0.6 + 0.4 * edits } else { edits }
    };
    known
        .into_iter()
        .filter(|candidate| (1..=LONGEST_COMPARED_BYTES).contains(&candidate.len()))
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(likeness, _)| *likeness >= 0.5)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_place_wins() {
        let error = Error::new("bad").in_file("a.mtl").at_line(3).in_file("a.obj").at_line(9);
        assert_eq!(error.remedy("fix it").to_string(), "a.mtl:3: bad; fix it");
    }

    #[test]
    fn near_names_are_suggested_and_far_ones_are_not() {
        let known = ["size_m", "shape", "window.vsync", "window.title"];
        assert_eq!(nearest_name("size", known), Some("size_m"));
        assert_eq!(nearest_name("shpae", known), Some("shape"));
        assert_eq!(nearest_name("vsync", known), Some("window.vsync"));
        assert_eq!(nearest_name("Window.Titel", known), Some("window.title"));
        assert_eq!(nearest_name("banana", known), None);
        assert_eq!(nearest_name("banana", [""]), None);
        assert_eq!(nearest_name(&"shape".repeat(1_000), known), None);
    }

    #[test]
    fn an_empty_list_of_names_is_not_offered() {
        let error = Error::unknown("clip", "walk", [""; 0]);
        assert_eq!(error.to_string(), "unknown clip `walk`; there are none to choose from");
    }
}
