//! `karst test`: runs each of a game's tests in a new game of its own.

use std::io::Write;

use karst_assets::load_image;
use karst_core::material::Image;
use karst_core::{Error, Result};
use karst_game::MAX_INPUT_BYTES;
use karst_game::settings::Conditions;
use karst_game::ui::{Gesture, Outcome, Surface};
use karst_game::{Playback, Settings, TestStep};
use karst_sim::JOINED;
use karst_world::Pace;

use super::test_clients::Clients;
use super::{Network, Play, PlayOptions};
use crate::Subject;
use crate::headless::Studio;
use crate::picture::write_picture;
use crate::show::Show;

/// An hour of game time.
const MAX_TICKS: u64 = 216_000;
const MAX_STEPS: u64 = 1_000_000;
/// What `--verify-state` plays of a game that has no tests.
const IDLE_TICKS: u64 = 600;
/// Of 255.
const VISIBLE_DIFFERENCE: u8 = 16;

#[derive(Debug, Clone, Default)]
pub struct TestOptions {
    /// Only tests whose file or name holds it are run.
    pub filter: Option<String>,
    pub verifies_state: bool,
    pub updates_screenshots: bool,
}

struct Trial<'a> {
    play: Play,
    clients: Clients<'a>,
    settings: &'a Settings,
    options: &'a TestOptions,
    studio: Option<Studio>,
}

/// Prints a line for each test.
pub fn test(subject: &Subject, settings: &Settings, options: &TestOptions) -> Result<()> {
    let begin = || {
        let mut play = Play::new(
            subject,
            settings,
            PlayOptions {
                verifies_state: options.verifies_state,
                network: Network::Off,
                ..PlayOptions::default()
            },
        )?;
        play.start().map(|()| Trial {
            play,
            clients: Clients::new(subject, settings),
            settings,
            options,
            studio: None,
        })
    };
    let (mut first, mut tests) = (begin()?, Vec::new());
    for path in subject
        .files
        .below("tests")
        .into_iter()
        .filter(|path| path.ends_with(".luau") && path.matches('/').count() == 1)
    {
        tests.extend(
            first.play.session.game.script()?.tests(&path)?.into_iter().map(|name| (path.clone(), name)),
        );
    }
    if tests.is_empty() && options.verifies_state {
        first.step(IDLE_TICKS)?;
        say(format!(
            "there are no tests; a snapshot held the whole game in each of {IDLE_TICKS} ticks with no input"
        ));
        return Ok(());
    }
    tests.retain(|(path, name)| {
        options.filter.as_ref().is_none_or(|filter| path.contains(filter) || name.contains(filter))
    });
    if tests.is_empty() {
        let error = Error::new("there are no tests to run").in_file(subject.files.display("tests"));
        return Err(error.remedy("write a `.luau` file there that returns a table of functions"));
    }
    let (mut failures, mut first) = (Vec::new(), Some(first));
    for (path, name) in &tests {
        let outcome = first
            .take()
            .map_or_else(begin, Ok)
            .and_then(|mut trial| trial.run(path, name).and(trial.finish()));
        let leak = karst_mem::take_leaks().into_iter().next();
        let outcome = outcome
            .and(leak.map_or(Ok(()), |own| Err(Error::new(own).remedy("release it before the game ends"))));
        say(format!("{} {path}: {name}", if outcome.is_ok() { "ok    " } else { "FAILED" }));
        failures.extend(outcome.err().inspect(crate::report_error));
    }
    say(format!("{} passed, {} failed", tests.len() - failures.len(), failures.len()));
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Error::new(format!("{} of {} tests failed", failures.len(), tests.len())))
    }
}

fn say(line: String) {
    // A closed pipe is no reason to stop.
    _ = writeln!(std::io::stdout(), "{line}");
}

impl Trial<'_> {
    fn run(&mut self, path: &str, name: &str) -> Result<()> {
        let mut problem = None;
        for _ in 0..=MAX_STEPS {
            if self.play.session.game.script()?.resume_test(path, name, problem)? {
                // An error in `draw` would show on a player's screen, so it fails a test too.
                return self.play.lay_out().map(drop);
            }
            let step = self.play.session.game.host_mut().test_step.take();
            problem = step.and_then(|step| self.take(step).err()).map(|error| error.to_string());
        }
        Err(Error::new(format!("the test took more than {MAX_STEPS} steps"))
            .in_file(self.play.files.display(path))
            .remedy("look for an endless loop"))
    }

    fn finish(mut self) -> Result<()> {
        self.play.budget.look();
        crate::memory::note_exit(&self.play, self.studio.as_ref().map(|own| &own.gpu));
        self.play.budget.excess.take().map_or(Ok(()), Err)
    }

    fn step(&mut self, ticks: u64) -> Result<()> {
        if self.play.ticks().saturating_add(ticks) > MAX_TICKS {
            return Err(Error::new(format!("the test would run for more than {MAX_TICKS} ticks"))
                .remedy("look for an endless loop"));
        }
        (0..ticks).try_for_each(|_| self.clients.tick(&mut self.play))
    }

    fn take(&mut self, step: TestStep) -> Result<()> {
        let (play, step) = self.clients.route(&mut self.play, step);
        match step {
            TestStep::Connect { delay_ms, jitter_ms, loss, returning } => {
                return self.clients.connect(
                    &mut self.play,
                    Conditions { delay_ms, jitter_ms, loss },
                    returning,
                );
            }
            TestStep::Disconnect(player) => return self.clients.disconnect(&mut self.play, player),
            TestStep::Client(player) => return self.clients.describe(&mut self.play, player),
            TestStep::Ticks(ticks) => return self.step(ticks),
            TestStep::Hold { player, action, value: 0.0 } if action == JOINED => {
                drop(play.held.remove(&player))
            }
            TestStep::Hold { player, action, value } => {
                let input = play.held.entry(player).or_default();
                (action != JOINED).then(|| input.set(&action, value));
            }
            TestStep::Send { player, action, value } => {
                play.held.entry(player).or_default();
                play.seats.surface(player).outcomes.push(Outcome::Send(action, value));
                return self.step(1);
            }
            TestStep::ExpectText(text) => {
                let surface = self.play.lay_out()?;
                return surface
                    .texts()
                    .any(|own| own.contains(&text))
                    .then_some(())
                    .ok_or_else(|| missing("widget", &text, surface));
            }
            TestStep::Click(text) => return self.click(&text),
            TestStep::Play(path) => {
                let playback = Playback::parse(&play.files.read_text(&path, MAX_INPUT_BYTES)?)
                    .map_err(|error| error.in_file(play.files.display(&path)))?;
                playback
                    .first_players()
                    .into_iter()
                    .for_each(|player| _ = play.held.entry(player).or_default());
                let ticks = playback.end();
                play.options.playback = playback.delayed(play.session.clock);
                return self.step(ticks);
            }
            TestStep::Screenshot { name, size, tolerance } => return self.compare(&name, size, tolerance),
        }
        Ok(())
    }

    fn click(&mut self, text: &str) -> Result<()> {
        let surface = self.play.lay_out()?;
        let middle =
            surface.find_button(text).ok_or_else(|| missing("button that can be pressed", text, surface))?;
        [Gesture::Point(Some(middle)), Gesture::Press, Gesture::Release, Gesture::Point(None)]
            .iter()
            .for_each(|gesture| _ = surface.handle(gesture));
        self.step(1)
    }

    fn compare(&mut self, name: &str, size: [u32; 2], tolerance: f64) -> Result<()> {
        let studio = self.studio.take().map_or_else(|| Studio::headless(self.settings), Ok)?;
        let studio = self.studio.insert(studio);
        let picture = studio.picture(size)?;
        studio.draw(&mut self.play, &picture, Pace::Complete)?;
        let (seen, files) = (picture.read(&studio.gpu)?, &self.play.files);
        let [expected, actual] =
            ["", ".actual"].map(|suffix| format!("tests/screenshots/{name}{suffix}.png"));
        let write = |path: &str| write_picture(&files.place_for(path)?, &seen);
        if self.options.updates_screenshots {
            return write(&expected);
        }
        let share = files
            .exists(&expected)
            .then(|| load_image(files, &expected))
            .transpose()?
            .map(|expected| differing_share(&expected, &seen));
        let cause = match share {
            Some(share) if share <= tolerance => return Ok(()),
            Some(share) => {
                format!("{:.1}% of the picture differs from {}", 100.0 * share, files.display(&expected))
            }
            None => format!("there is no {}", files.display(&expected)),
        };
        write(&actual)?;
        Err(Error::new(cause).remedy(format!(
            "look at {}, and if it is right run `karst test --update`",
            files.display(&actual)
        )))
    }
}

fn missing(what: &str, text: &str, surface: &Surface) -> Error {
    Error::new(format!("no {what} says {text:?}"))
        .remedy(format!("the screen has {:?}", surface.texts().take(30).collect::<Vec<_>>()))
}

fn differing_share(expected: &Image, seen: &Image) -> f64 {
    if (expected.width, expected.height) != (seen.width, seen.height) {
        return 1.0;
    }
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| {
        (0..3).any(|channel| a[channel].abs_diff(b[channel]) > VISIBLE_DIFFERENCE)
    };
    expected.pixels.iter().zip(&seen.pixels).filter(differs).count() as f64 / seen.pixels.len() as f64
}
