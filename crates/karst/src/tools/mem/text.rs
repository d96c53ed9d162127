//! A report for the terminal.

use karst_mem::amount;
use karst_mem::log::{Header, Kind, Ledger, Moment};
use karst_mem::pools::Pool;

use super::lines::Line;
use super::views::{Found, View};

/// A suggested budget is this much over the peak.
const HEADROOM: f64 = 1.25;

/// A name from a log cannot steer the terminal.
fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// What the process's size is made of.
pub fn totals(Moment { bytes, resident, log_bytes, .. }: &Moment) -> Vec<(&'static str, i64)> {
    let [heap, script, gpu, pages] = bytes.map(|own| own as i64);
    let rest = *resident as i64 - heap - pages - *log_bytes as i64;
    vec![
        ("Rust's heap", heap),
        ("Luau's objects", script),
        ("Luau's spare room", pages - script),
        ("this log's buffers", *log_bytes as i64),
        (
            if rest < 0 {
                "not resident: never touched, or made since the size was last measured"
            } else {
                "unexplained: code, stacks, drivers, C libraries, and the GPU's if it shares memory"
            },
            rest,
        ),
        ("resident in all", *resident as i64),
        ("the GPU's buffers and textures", gpu),
    ]
}

pub fn report(header: &Header, found: &Found, lines: &[Line], top: usize) -> String {
    let mut text =
        format!("{}: {}\n\n{:>10}{:>10}  Place\n", plain(&header.game), found.title, "Bytes", "Count");
    let decimals = if matches!(found.view, View::Churn(_)) { 2 } else { 0 };
    let row = |bytes: f64, count: f64, name: &str| {
        format!("{:>10}{count:>10.decimals$}  {}\n", amount(bytes as i64), plain(name).trim_end())
    };
    let sum = |lines: &[Line], name: &str| {
        row(
            lines.iter().map(|own| own.bytes).sum(),
            lines.iter().map(|own| own.count).sum::<f64>() + 0.0,
            name,
        )
    };
    let (shown, rest) = lines.split_at(top.min(lines.len()));
    text.extend(
        shown
            .iter()
            .map(|own| row(own.bytes, own.count, &format!("{}  {}", own.place.name(), own.place.detail()))),
    );
    text.extend((!rest.is_empty()).then(|| sum(rest, &format!("{} more lines", rest.len()))));
    text += &sum(lines, "in all");
    if matches!(found.view, View::At(_)) {
        text += "\n";
        text.extend(
            totals(&found.moment).into_iter().map(|(name, bytes)| format!("{:>10}  {name}\n", amount(bytes))),
        );
        text +=
            &format!("\n{:>10}{:>10}{:>10}{:>10}  Pool, at exit\n", "Allocated", "Used", "Free", "Most used");
        let row = |sizes: [u64; 4], name: &str| {
            format!("{}  {name}\n", sizes.map(|own| format!("{:>10}", amount(own as i64))).concat())
        };
        text.extend(
            found.ledger.pools.iter().map(|(pool, own)| {
                row([own.allocated, own.used, own.free(), own.most_used], &pool.to_string())
            }),
        );
        let [used, pages] = [Kind::Script, Kind::ScriptPages].map(|kind| {
            found.ledger.at_exit.as_ref().map_or(found.moment, |own| own.moment).bytes[kind as usize]
        });
        let most =
            found.ledger.timeline.iter().map(|own| own.bytes[Kind::Script as usize]).fold(used, u64::max);
        text += &row([pages, used, pages.saturating_sub(used), most], "Luau's size classes");
    }
    text.extend(found.ledger.notes.iter().map(|own| format!("\nNote: {}\n", plain(own))));
    text
}

pub fn suggestion(ledger: &Ledger) -> String {
    let budgeted =
        |own: &Moment| own.total() - own.bytes[Kind::Script as usize] + own.bytes[Kind::ScriptPages as usize];
    let most = ledger.timeline.iter().chain([&ledger.at_peak().moment]).map(budgeted).max().unwrap_or(0);
    let arena_kb =
        ledger.pools.get(&Pool::Arena).map_or(0, |own| own.most_used.div_ceil(1 << 10)).min(1 << 16);
    let mut text = format!(
        "[memory]\nbudget_mb = {}\narena_kb = {arena_kb}\n\n[memory.pools]\n",
        (most as f64 * HEADROOM) as u64 / (1 << 20) + 1
    );
    for (pool, usage) in &ledger.pools {
        if let Pool::Blocks(size @ 1..) = *pool {
            text += &format!("{size} = {}\n", usage.most_used.min(64 << 20) / size as u64);
        }
    }
    text
}
