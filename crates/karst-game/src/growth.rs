//! Points out a table in `state`, or a number of entities, that only grows.

use std::collections::BTreeMap;

use karst_script::ScriptData;

/// Smaller tables are not followed.
const LEAST_ENTRIES: usize = 32;
/// With no fall between, it has to rise in so many seconds, which are this share of all, and by so many in all.
const RISES: u32 = 8;
const RISING_SHARE: f64 = 0.6;
const GAIN: usize = 300;
const ENTITIES: &str = "the number of entities";

#[derive(Clone, Copy)]
struct Streak {
    first: usize,
    last: usize,
    seconds: u32,
    rises: u32,
    is_told: bool,
}

#[derive(Default)]
pub struct Growth(BTreeMap<String, Streak>);

impl Growth {
    /// Once a second. Returns a warning for each that has newly grown for too long.
    pub fn look(&mut self, data: &ScriptData, entities: usize) -> Vec<String> {
        let (before, mut warnings) = (std::mem::take(&mut self.0), Vec::new());
        let tables =
            data.large_tables(LEAST_ENTRIES).into_iter().map(|(path, count)| (format!("`{path}`"), count));
        for (name, count) in tables.chain([(ENTITIES.to_owned(), entities)]) {
            let old = before.get(&name);
            let fresh = Streak {
                first: count,
                last: count,
                seconds: 0,
                rises: 0,
                is_told: old.is_some_and(|own| own.is_told),
            };
            let going = old.filter(|own| count >= own.last).map(|own| Streak {
                last: count,
                seconds: own.seconds + 1,
                rises: own.rises + u32::from(count > own.last),
                ..*own
            });
            let mut own = going
                .filter(|own| {
                    own.seconds < RISES.min(4 * own.rises)
                        || f64::from(own.rises) >= RISING_SHARE * f64::from(own.seconds)
                })
                .unwrap_or(fresh);
            if own.rises >= RISES && count >= own.first + GAIN && !std::mem::replace(&mut own.is_told, true) {
                let remedy = if name == ENTITIES {
                    "despawn those that are done with"
                } else {
                    "take out what is done with"
                };
                warnings.push(format!(
                    "{name} only grows: from {} to {count} in {} s; {remedy}",
                    own.first, own.seconds
                ));
            }
            self.0.insert(name, own);
        }
        warnings
    }
}
