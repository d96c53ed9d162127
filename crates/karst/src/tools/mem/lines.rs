//! Groups sites by the first line of each that is Karst's or the game's.

use std::collections::BTreeMap;

use karst_mem::log::{Kind, Site};

use super::symbols::{Call, Symbols, Whose};
use super::views::{Found, View};

#[derive(Clone)]
pub struct Place {
    pub kind: Kind,
    /// On the GPU, an asset or a label.
    pub file: String,
    pub line: u32,
    /// On the GPU, the line that made it.
    pub function: String,
    /// The library that this line called, if it was that which allocated.
    pub through: Option<String>,
}

pub struct Line {
    pub place: Place,
    pub bytes: f64,
    pub count: f64,
}

impl Place {
    pub fn kind_name(&self) -> &'static str {
        ["rust", "script", "gpu", "pages"][self.kind as usize]
    }

    pub fn name(&self) -> String {
        if self.line == 0 { self.file.clone() } else { format!("{}:{}", self.file, self.line) }
    }

    pub fn detail(&self) -> String {
        let through = self
            .through
            .as_ref()
            .map(|own| format!("{}through {own}", if self.function.is_empty() { "" } else { ", " }))
            .unwrap_or_default();
        format!("{}{}{through}", if self.kind == Kind::Gpu { "GPU, from " } else { "" }, self.function)
    }
}

pub struct Places<'a> {
    symbols: Symbols,
    sites: &'a [Site],
}

/// Without its module, its generics or its closures.
fn short(function: &str) -> String {
    let mut depth = 0usize;
    let is_outside = |own: &char| {
        depth += usize::from(*own == '<');
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(*own == '>'));
        is_outside
    };
    let plain: String = function.chars().filter(is_outside).collect();
    plain.rsplit("::").find(|own| !own.is_empty() && !own.starts_with('{')).unwrap_or_default().to_owned()
}

impl<'a> Places<'a> {
    pub fn new(symbols: Symbols, sites: &'a [Site]) -> Self {
        Self { symbols, sites }
    }

    fn calls(&mut self, site: &Site) -> Vec<Call> {
        site.frames
            .iter()
            .flat_map(|own| self.symbols.calls(*own).to_vec())
            .filter(|own| own.whose != Whose::Plumbing)
            .collect()
    }

    pub fn of(&mut self, site: usize) -> Place {
        // These only pass on what they were asked for.
        const GPU_HELPERS: [&str; 5] =
            ["inventory.rs", "setup.rs", "buffers.rs", "textures.rs", "picture.rs"];
        let site @ Site { kind, name, line, function, .. } = &self.sites[site];
        let mut place =
            Place { kind: *kind, file: name.clone(), line: *line, function: function.clone(), through: None };
        for Call { function, whose } in site.frames.iter().flat_map(|own| self.symbols.calls(*own).to_vec()) {
            match whose {
                Whose::Plumbing => {}
                Whose::Library(name) => place.through = Some(name).filter(|_| *kind == Kind::Heap),
                Whose::Own(file, _)
                    if *kind == Kind::Gpu
                        && file
                            .strip_prefix("crates/karst-render/src/")
                            .is_some_and(|own| GPU_HELPERS.contains(&own)) => {}
                Whose::Own(file, line) if *kind == Kind::Gpu => {
                    return Place { function: format!("{file}:{line}"), ..place };
                }
                // The compiler has no line for what it shares among several, so its caller's serves.
                Whose::Own(_, 0) => {}
                Whose::Own(file, line) => return Place { file, line, function: short(&function), ..place },
            }
        }
        if *kind == Kind::Heap {
            place.file = format!("[{}]", place.through.take().unwrap_or_else(|| "rust".to_owned()));
        }
        place
    }

    /// Outermost first, with a library's calls as one.
    pub fn stack(&mut self, site: usize) -> Vec<String> {
        let (place, own) = (self.of(site), &self.sites[site]);
        let name = |call: Call| match call.whose {
            Whose::Own(file, _) => {
                format!("{} {}", short(&call.function), file.rsplit_once("src/").map_or(&*file, |own| own.1))
            }
            Whose::Library(name) => name,
            Whose::Plumbing => String::new(),
        };
        let mut stack = match place.kind {
            Kind::Script => vec!["Luau".to_owned(), place.file.clone(), place.function.clone(), place.name()],
            Kind::Gpu => vec!["GPU".to_owned(), place.function, place.file],
            _ => std::iter::once("Rust".to_owned())
                .chain(self.calls(own).into_iter().rev().map(name))
                .collect(),
        };
        stack.retain(|own| !own.is_empty());
        stack.dedup();
        stack
    }

    /// Those that have anything, without Luau's pages, whose objects are listed instead.
    pub fn sites(&self, found: &'a Found) -> impl Iterator<Item = (usize, [f64; 2])> + use<'a> {
        let all = found.amounts.iter().zip(self.sites).enumerate();
        all.filter(|(_, (amounts, site))| **amounts != [0.0; 2] && site.kind != Kind::ScriptPages)
            .map(|(site, (amounts, _))| (site, *amounts))
    }

    /// Largest first.
    pub fn lines(&mut self, found: &'a Found) -> Vec<Line> {
        let mut all = BTreeMap::<_, Line>::new();
        for (site, [bytes, count]) in self.sites(found) {
            let place = self.of(site);
            let own = all.entry((place.file.clone(), place.line, place.kind)).or_insert_with(|| Line {
                place: place.clone(),
                bytes: 0.0,
                count: 0.0,
            });
            own.place.through.take_if(|_| place.through.is_none());
            (own.bytes, own.count) = (own.bytes + bytes, own.count + count);
        }
        let mut all: Vec<Line> =
            all.into_values().filter(|own| own.bytes != 0.0 || own.count != 0.0).collect();
        let weight = |own: &Line| if matches!(found.view, View::Churn(_)) { own.count } else { own.bytes };
        all.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        all
    }
}
