//! The keys and screens of a development run: restart, pause, rewind, errors and breakpoints.

use glam::Vec2;
use karst_assets::MAX_SCRIPT_BYTES;
use karst_core::{Result, TICK_SECONDS, TICKS_PER_SECOND};
use karst_game::{Fault, Resume};
use karst_sim::{Input, PlayerId};

use super::Play;
use crate::show::Event;
use crate::ui::{Overlays, Page, Timeline, Tone};

/// Above and below the line in question.
const CONTEXT_LINES: usize = 3;

#[derive(Default)]
pub struct Developer {
    pub is_paused: bool,
    prompt: String,
    is_shifted: bool,
    pointer: Vec2,
    size: [u32; 2],
    is_scrubbing: bool,
    /// Where the timeline has been dragged to. It waits for the next frame, since a mouse moves more often.
    wanted: Option<u64>,
}

impl Play {
    /// Returns whether the event was the developer's, and so not the game's.
    pub(super) fn develop(&mut self, event: &Event) -> Result<bool> {
        let (is_running, span) = (self.is_running(), self.session.span());
        let Some(developer) = &mut self.developer else { return Ok(false) };
        let is_at_breakpoint = self.session.fault.as_ref().is_some_and(|fault| fault.error.is_none());
        let shows_timeline = !is_running || self.session.is_replaying();
        match event {
            Event::Text(text) if is_at_breakpoint => {
                developer.prompt.extend(text.chars().filter(|letter| !letter.is_control()))
            }
            Event::Control(_, "ShiftLeft" | "ShiftRight", value) => developer.is_shifted = *value > 0.0,
            Event::Control(_, "MouseLeft", value) => {
                developer.is_scrubbing =
                    *value > 0.0 && shows_timeline && Timeline::share_at(developer.pointer, developer.size).1;
            }
            Event::Pointer(Some(pointer)) => developer.pointer = *pointer,
            _ => {}
        }
        if let Some([first, last]) = span.filter(|_| developer.is_scrubbing) {
            let share = Timeline::share_at(developer.pointer, developer.size).0;
            (developer.is_paused, developer.wanted) =
                (true, Some(first + ((last - first) as f32 * share).round() as u64));
            return Ok(true);
        }
        let (name, is_repeat) = match *event {
            Event::Control(_, name, value) if value.abs() >= 0.5 => (name, false),
            Event::Repeat(name) => (name, true),
            _ => return Ok(false),
        };
        let (stride, now) =
            (if developer.is_shifted { TICKS_PER_SECOND.into() } else { 1 }, self.session.game.ticks());
        // Others are in the game, so it can only be looked at.
        let is_barred = self.online.is_on() && name != "F2";
        let is_bound = is_barred || self.session.bindings(PlayerId::FIRST).uses(name);
        match name {
            "Backspace" if is_at_breakpoint => drop(developer.prompt.pop()),
            "Enter" if is_at_breakpoint && !developer.prompt.is_empty() => {
                self.session.resume(Resume::Evaluate(std::mem::take(&mut developer.prompt)))?
            }
            "F6" | "F8" | "F10" if is_at_breakpoint => {
                developer.is_paused = name != "F6";
                self.session.resume(
                    [("F8", Resume::StepInto), ("F10", Resume::StepOver)]
                        .into_iter()
                        .find(|(key, _)| *key == name)
                        .map_or(Resume::Continue, |(_, step)| step),
                )?;
            }
            "F1" if !is_bound && !is_repeat => self.shaper = self.shaper.is_none().then(Default::default),
            "F2" if !is_bound && !is_repeat => self.presenter.shows_physics ^= true,
            "F5" if !is_bound && !is_repeat => self.restart()?,
            "F6" if !is_bound && !is_repeat => developer.is_paused ^= true,
            "F7" if !is_bound => {
                (developer.is_paused, developer.wanted) =
                    (true, Some(developer.wanted.unwrap_or(now).saturating_sub(stride)))
            }
            "F8" if !is_bound && self.session.fault.is_none() => {
                developer.is_paused = true;
                self.scrub()?;
                (0..stride)
                    .try_for_each(|_| if self.session.fault.is_none() { self.advance() } else { Ok(()) })?;
            }
            _ => {
                let is_shift = name.starts_with("Shift");
                if is_running && is_bound && !is_shift && self.session.is_replaying() {
                    self.take_over();
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn restart(&mut self) -> Result<()> {
        self.developer = Some(Developer::default());
        self.first_tick = 0;
        self.held.values_mut().for_each(|input| *input = Input::default());
        self.options.playback.rewind();
        self.begin_recording();
        self.session.restart()
    }

    fn take_over(&mut self) {
        let last = self.session.take_over();
        self.recorder.iter_mut().for_each(|recorder| recorder.truncate(self.session.clock, last.clone()));
        self.adopt_looks();
    }

    /// Goes to where the timeline was last dragged.
    pub(super) fn scrub(&mut self) -> Result<()> {
        let wanted = self.developer.as_mut().and_then(|developer| developer.wanted.take());
        wanted
            .filter(|tick| *tick != self.session.game.ticks())
            .map_or(Ok(()), |tick| self.session.seek(tick))
    }

    pub(super) fn overlays(&mut self, size: [u32; 2]) -> Overlays {
        self.developer.iter_mut().for_each(|developer| developer.size = size);
        let (now, is_running) = (self.session.game.ticks(), self.is_running());
        let span = self.session.span().filter(|_| !is_running || self.session.is_replaying());
        let span = span.filter(|_| self.session.fault.as_ref().is_none_or(|fault| fault.error.is_some()));
        let timeline = span.map(|[first, last]| {
            let keys = if is_running {
                "Replaying. Any of the game's keys takes over; F6 pauses"
            } else {
                "F5 restart  F6 play  F7 back  F8 on  Shift: seconds"
            };
            let text =
                format!("Tick {now}, {:.2} s back    {keys}", last.saturating_sub(now) as f64 * TICK_SECONDS);
            Timeline { share: now.saturating_sub(first) as f32 / (last - first).max(1) as f32, text }
        });
        Overlays {
            page: self.session.fault.as_ref().map(|fault| self.page(fault)),
            timeline,
            ..Overlays::default()
        }
    }

    fn page(&self, fault: &Fault) -> Page {
        let title = fault.error.as_ref().map_or("Breakpoint".to_owned(), |error| {
            error.to_string().lines().next().unwrap_or_default().to_owned()
        });
        let mut lines = vec![(Tone::Title, title), (Tone::Plain, String::new())];
        let named = fault.error.as_ref().and_then(|error| {
            let module = self
                .files
                .below("")
                .into_iter()
                .find(|path| path.ends_with(".luau") && error.file == Some(self.files.display(path)));
            module.zip(error.line).filter(|_| fault.frames.is_empty())
        });
        if let Some((module, line)) =
            fault.frames.first().map(|frame| (frame.module.clone(), frame.line)).or(named)
        {
            let source = self.files.read_text(&module, MAX_SCRIPT_BYTES).unwrap_or_default();
            for (number, text) in
                (1..).zip(source.lines()).filter(|(number, _)| line.abs_diff(*number) <= CONTEXT_LINES)
            {
                lines.push((
                    if number == line { Tone::Marked } else { Tone::Faint },
                    format!("{number:>5}  {}", text.replace('\t', "    ")),
                ));
            }
            lines.push((Tone::Plain, String::new()));
        }
        for frame in &fault.frames {
            lines.push((
                Tone::Heading,
                format!("{}:{}  {}", frame.module, frame.line, frame.function.as_deref().unwrap_or_default()),
            ));
            lines.extend(
                frame.locals.iter().map(|(name, value)| (Tone::Plain, format!("    {name} = {value}"))),
            );
        }
        let mut footer = vec![(Tone::Faint, "Save the file with the fix, and the game goes on.".to_owned())];
        if let Some(developer) = self.developer.as_ref().filter(|_| fault.error.is_none()) {
            let recent = fault.dialogue.iter().skip(fault.dialogue.len().saturating_sub(3));
            footer = recent
                .flat_map(|(code, answer)| {
                    [(Tone::Faint, format!("> {code}")), (Tone::Plain, answer.clone())]
                })
                .collect();
            footer.push((Tone::Marked, format!("> {}_", developer.prompt)));
            footer.push((
                Tone::Faint,
                "Enter runs Luau here    F6 goes on    F8 steps in    F10 steps over".to_owned(),
            ));
        }
        Page { is_error: fault.error.is_some(), lines, footer }
    }
}
