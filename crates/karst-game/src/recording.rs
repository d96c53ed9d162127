//! Input files: lines of `TICK ACTION VALUE…`. A recording is one with a header.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use karst_core::{Error, Result};
use karst_script::Sent;
use karst_sim::{Input, JOINED, PlayerId, check_action, quoted};

use crate::Inputs;

const FORMAT: u32 = 1;
const FIRST_LINE: &str = "# karst recording, format ";

/// The highest number that a player can have.
pub const MAX_PLAYER: u32 = 1_000_000;
const MAX_ACTIONS: usize = 100_000;
const MAX_VALUE: f64 = 1e9;
pub const MAX_INPUT_BYTES: u64 = 256 << 20;
/// A recording ends here, while it is sure to be readable.
pub(crate) const FULL_BYTES: usize = MAX_INPUT_BYTES as usize - (16 << 20);

/// What a recording was made with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Header {
    pub seed: u64,
    pub engine: String,
    pub game: String,
}

#[derive(Debug, Clone, PartialEq)]
struct Event {
    tick: u64,
    player: PlayerId,
    action: String,
    value: Sent,
}

/// An input file, and how far it has been played.
#[derive(Debug, Clone, Default)]
pub struct Playback {
    /// In order of tick.
    events: Vec<Event>,
    played: usize,
    /// The `# key: value` lines of a recording.
    header: Vec<(String, String)>,
    actions: BTreeSet<String>,
    /// Those of them that have text.
    texts: BTreeSet<String>,
}

impl Playback {
    pub fn parse(text: &str) -> Result<Self> {
        let mut playback = Self { header: parse_header(text)?, ..Self::default() };
        for (line, number) in text.lines().zip(1..) {
            playback.add_line(line).map_err(|error| error.at_line(number))?;
        }
        playback.events.sort_by_key(|event| event.tick);
        Ok(playback)
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        let malformed =
            |cause: String| Error::new(cause).remedy("write `TICK ACTION VALUE`, such as `0 forward 1`");
        let mut words = words(line).peekable();
        let Some(tick) = words.next() else { return Ok(()) };
        let tick = tick.parse().map_err(|_| malformed(format!("{} is not a tick number", quoted(tick))))?;
        words.peek().ok_or_else(|| malformed("there is no action after the tick".to_owned()))?;
        while let Some(word) = words.next() {
            let (player, action) = parse_action(word)?;
            let mut count = 0;
            while let Some(value) = words.next_if(|word| count == 0 || word.parse::<f64>().is_ok()) {
                let number =
                    value.parse::<f64>().ok().filter(|value| value.abs() <= MAX_VALUE).map(Sent::Number);
                let value =
                    number.or_else(|| serde_json::from_str(value).ok().map(Sent::Text)).ok_or_else(|| {
                        malformed(format!(
                            "the value {} is not a number within ±{MAX_VALUE}, or text in quotes",
                            quoted(value)
                        ))
                    })?;
                count += 1;
                let action = if count == 1 { action.to_owned() } else { format!("{action}.{count}") };
                if self.actions.insert(action.clone()) && self.actions.len() > MAX_ACTIONS {
                    return Err(
                        Error::new(format!("there are more than {MAX_ACTIONS} actions")).remedy("use fewer")
                    );
                }
                self.texts.extend(matches!(value, Sent::Text(_)).then(|| action.clone()));
                self.events.push(Event { tick, player, action, value });
            }
            if count == 0 {
                return Err(malformed(format!("the action {} has no value", quoted(action))));
            }
        }
        Ok(())
    }

    pub fn actions(&self) -> impl Iterator<Item = &String> {
        self.actions.iter()
    }

    /// Whether it gives an action as a widget would, which needs no binding.
    pub fn sends(&self, action: &str) -> bool {
        self.actions.contains(&format!("{action}{}", Input::SENT)) || self.texts.contains(action)
    }

    /// Whether it goes on from a `CHECKPOINT` beside it.
    pub fn has_checkpoint(&self) -> bool {
        self.header_value("from").is_some()
    }

    pub fn seed(&self) -> Option<u64> {
        self.header_value("seed")?.parse().ok()
    }

    /// Where a recording ends.
    pub fn ticks(&self) -> Option<u64> {
        self.header_value("ticks")?.parse().ok()
    }

    /// How this run differs from the one that was recorded.
    pub fn mismatches(&self, now: &Header, first_tick: u64) -> Vec<String> {
        let differs = |(key, now): (&str, &str)| {
            let then = self.header_value(key).filter(|then| *then != now)?;
            Some(format!("it was recorded with {key} {}, not {}", quoted(then), quoted(now)))
        };
        let (seed, first_tick) = (now.seed.to_string(), first_tick.to_string());
        [("seed", &*seed), ("engine", &now.engine), ("game", &now.game), ("a save at tick", &first_tick)]
            .into_iter()
            .filter_map(differs)
            .collect()
    }

    /// Who is there from the start: the first player and all who are named, unless they join later.
    pub fn first_players(&self) -> Vec<PlayerId> {
        let mut is_there: BTreeMap<PlayerId, Option<bool>> = BTreeMap::from([(PlayerId::FIRST, None)]);
        for event in &self.events {
            let own = is_there.entry(event.player).or_default();
            if own.is_none() && event.action == JOINED {
                *own = Some((event.tick == 0) == (event.value != Sent::Number(0.0)));
            }
        }
        is_there.into_iter().filter(|(_, own)| own.unwrap_or(true)).map(|(id, _)| id).collect()
    }

    pub fn delayed(mut self, ticks: u64) -> Self {
        self.events.iter_mut().for_each(|event| event.tick = event.tick.saturating_add(ticks));
        self
    }

    /// After the last line.
    pub fn end(&self) -> u64 {
        self.ticks().unwrap_or(self.events.last().map_or(0, |event| event.tick.saturating_add(1)))
    }

    /// The next `play` starts again from the first line.
    pub fn rewind(&mut self) {
        self.played = 0;
    }

    /// Makes the changes up to and including `tick`.
    pub fn play(&mut self, tick: u64, inputs: &mut Inputs) {
        inputs.values_mut().for_each(|input| input.texts.clear());
        while let Some(event) = self.events.get(self.played).filter(|event| event.tick <= tick) {
            self.played += 1;
            match (&event.value, inputs.get_mut(&event.player)) {
                (Sent::Number(0.0), _) if event.action == JOINED => drop(inputs.remove(&event.player)),
                (_, None) if event.action == JOINED => drop(inputs.insert(event.player, Input::default())),
                (Sent::Number(value), Some(input)) if event.action != JOINED => {
                    input.set(&event.action, *value)
                }
                (Sent::Text(_), Some(input)) if event.tick == tick => {
                    send(input, &event.action, &event.value)
                }
                _ => {}
            }
        }
    }

    fn header_value(&self, key: &str) -> Option<&str> {
        self.header.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

/// Adds what a widget sends to the input of one tick.
pub fn send(input: &mut Input, action: &str, value: &Sent) {
    match value {
        Sent::Text(text) => drop(input.texts.insert(action.to_owned(), text.clone())),
        Sent::Number(number) => {
            input.set(action, *number);
            input.set(&format!("{action}{}", Input::SENT), 1.0);
        }
    }
}

/// Up to a comment. Text in quotes is one word.
fn words(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let mut is_escaped = true;
        let closes = |letter: char| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            is_escaped = letter == '\\' && !was_escaped;
            letter == '"' && !was_escaped
        };
        let end = if line.starts_with('"') {
            line.find(closes).map(|at| at + 1)
        } else {
            line.find(|letter: char| letter.is_whitespace() || letter == '#')
        };
        let word;
        (word, line) = line.split_at(end.unwrap_or(line.len()));
        (!word.is_empty()).then_some(word)
    })
}

fn parse_header(text: &str) -> Result<Vec<(String, String)>> {
    let spaced = |words: &str| words.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut lines = text.lines().map(str::trim);
    let first = spaced(lines.next().unwrap_or_default());
    let Some(format) = first.strip_prefix(FIRST_LINE) else {
        return Ok(Vec::new());
    };
    if format != FORMAT.to_string() {
        let error =
            Error::new(format!("the recording has format {}, and this Karst reads {FORMAT}", quoted(format)));
        return Err(error.at_line(1).remedy("play it with a newer Karst"));
    }
    let fields = lines.map_while(|line| line.strip_prefix('#')?.split_once(':'));
    Ok(fields.map(|(key, value)| (spaced(key), value.trim().to_owned())).collect())
}

fn parse_action(word: &str) -> Result<(PlayerId, &str)> {
    let (player, action) = word.split_once(':').unwrap_or(("1", word));
    let player = player.parse().ok().filter(|player| (1..=MAX_PLAYER).contains(player)).ok_or_else(|| {
        Error::new(format!("{} is not a player", quoted(player)))
            .remedy(format!("put a number from 1 to {MAX_PLAYER} before the colon, as in `2:jump`"))
    })?;
    check_action(action)?;
    Ok((PlayerId(player), action))
}

/// Writes down each change of input.
pub struct Recorder {
    header: Header,
    pub(crate) lines: String,
    actions: BTreeSet<String>,
    last: Inputs,
    first_tick: u64,
    ticks: u64,
}

impl Recorder {
    pub fn new(header: Header, first_players: &[PlayerId], first_tick: u64) -> Self {
        let last = first_players.iter().map(|id| (*id, Input::default())).collect();
        let actions = BTreeSet::from([JOINED.to_owned()]);
        let mut recorder = Self { header, lines: String::new(), actions, last, first_tick, ticks: 0 };
        if first_players != [PlayerId::FIRST] {
            for id in first_players.iter().chain([&PlayerId::FIRST]).collect::<BTreeSet<_>>() {
                write_line(&mut recorder.lines, 0, *id, JOINED, u8::from(first_players.contains(id)));
            }
        }
        recorder
    }

    pub fn record(&mut self, tick: u64, inputs: &Inputs) {
        if self.is_full() {
            return;
        }
        for input in inputs.values() {
            for action in input.actions().chain(input.texts.keys().map(String::as_str)) {
                if !self.actions.contains(action) {
                    self.actions.insert(action.to_owned());
                }
            }
        }
        if !self.is_full() {
            self.write_changes(tick, inputs);
        }
        if self.is_full() {
            tracing::warn!("the recording is full, and ends at tick {tick}");
        }
    }

    /// Whether it has ended, because any more could not be read back.
    pub(crate) fn is_full(&self) -> bool {
        self.lines.len() > FULL_BYTES || self.actions.len() > MAX_ACTIONS
    }

    fn write_changes(&mut self, tick: u64, inputs: &Inputs) {
        self.ticks = tick + 1 - self.first_tick;
        if *inputs == self.last && inputs.values().all(|input| input.texts.is_empty()) {
            return;
        }
        for id in self.last.keys().filter(|id| !inputs.contains_key(id)) {
            write_line(&mut self.lines, tick, *id, JOINED, 0.0);
        }
        let idle = Input::default();
        for (id, now) in inputs {
            let before = self.last.get(id).unwrap_or_else(|| {
                write_line(&mut self.lines, tick, *id, JOINED, 1.0);
                &idle
            });
            let actions: BTreeSet<&str> = before.actions().chain(now.actions()).collect();
            for action in actions.into_iter().filter(|action| before.value(action) != now.value(action)) {
                write_line(&mut self.lines, tick, *id, action, now.value(action));
            }
            for (action, text) in &now.texts {
                write_line(&mut self.lines, tick, *id, action, serde_json::json!(text));
            }
        }
        self.last.clone_from(inputs);
    }

    /// Forgets `tick` and all after it. `last` are the inputs of the tick before.
    pub fn truncate(&mut self, tick: u64, last: Inputs) {
        let stays = |line: &&str| {
            line.split(' ').next().and_then(|own| own.parse::<u64>().ok()).is_some_and(|own| own < tick)
                || (line.starts_with("0 ") && line.contains(JOINED))
        };
        self.lines.truncate(self.lines.split_inclusive('\n').take_while(stays).map(str::len).sum());
        (self.last, self.ticks) = (last, tick.saturating_sub(self.first_tick));
    }

    pub fn text(&self) -> String {
        let save = if self.first_tick > 0 {
            format!("# a save at tick: {}\n", self.first_tick)
        } else {
            String::new()
        };
        format!("{}{save}# ticks: {}\n{}", self.heading(), self.ticks, self.lines)
    }

    pub(crate) fn heading(&self) -> String {
        let Header { seed, engine, game } = &self.header;
        format!("{FIRST_LINE}{FORMAT}\n# seed: {seed}\n# engine: {engine}\n# game: {game}\n")
    }
}

/// Rust prints the shortest digits that read back as the same number.
fn write_line(lines: &mut String, tick: u64, player: PlayerId, action: &str, value: impl std::fmt::Display) {
    let prefix = if player == PlayerId::FIRST { String::new() } else { format!("{}:", player.0) };
    writeln!(lines, "{tick} {prefix}{action} {value}").expect("a string has room");
}
