//! A report as one page. Its script puts every name in as text.

use std::collections::BTreeMap;

use karst_mem::log::Header;
use serde_json::{Value, json};

use super::lines::Places;
use super::text::totals;
use super::views::{Found, View};

/// What is less than this share of all is left out of the flame graph.
const LEAST_SHARE: f64 = 1e-5;
const MOST_LINES: usize = 200;

#[derive(Default)]
struct Flame {
    weight: f64,
    within: BTreeMap<String, Flame>,
}

impl Flame {
    fn json(&self, name: &str, least: f64) -> Value {
        let within = self
            .within
            .iter()
            .filter(|(_, own)| own.weight >= least)
            .map(|(name, own)| own.json(name, least));
        json!([name, self.weight, within.collect::<Value>()])
    }
}

pub fn page<'a>(header: &Header, found: &'a Found, places: &mut Places<'a>, fault: Option<String>) -> String {
    let (mut flame, counts) = (Flame::default(), matches!(found.view, View::Churn(_)));
    for (site, weight) in
        places.sites(found).map(|(site, own)| (site, own[usize::from(counts)])).filter(|(_, own)| *own > 0.0)
    {
        let leaf = places.stack(site).into_iter().fold(&mut flame, |outer, name| {
            outer.weight += weight;
            outer.within.entry(name).or_default()
        });
        leaf.weight += weight;
    }
    let lines = places
        .lines(found)
        .into_iter()
        .take(MOST_LINES)
        .map(|own| json!([own.bytes, own.count, own.place.name(), own.place.detail()]));
    let moments = found
        .ledger
        .timeline
        .iter()
        .chain([&found.moment])
        .map(|own| json!([own.ticks, own.bytes[0], own.bytes[1], own.bytes[2], own.resident]));
    let data = json!({
        "title": format!("{}: {}", header.game, found.title),
        "notes": fault.iter().chain(&found.ledger.notes).collect::<Vec<_>>(),
        "totals": totals(&found.moment),
        "tick": found.moment.ticks,
        "timeline": moments.collect::<Value>(),
        "counts": counts,
        "flame": flame.json("all", LEAST_SHARE * flame.weight),
        "lines": lines.collect::<Value>(),
    });
    // No `<` is left to end the element that it lies in.
    include_str!("page.html").replacen("DATA", &data.to_string().replace('<', "\\u003c"), 1)
}
