//! Errors and breakpoints. The game is put back to before the work that met one, and that work is
//! run again in a VM that keeps its names, as often as there are questions.

use karst_core::{Error, Result};
use karst_script::widgets::Viewer;
use karst_script::{Frame, Goal, Inquiry, Mode, inquire};
use karst_sim::PlayerId;

use super::Session;
use crate::Inputs;

#[derive(Clone)]
pub(super) enum Work {
    Start,
    Tick(std::rc::Rc<Inputs>),
    Draw(PlayerId, Viewer),
}

pub struct Fault {
    /// `None` at a breakpoint.
    pub error: Option<Error>,
    /// Innermost first.
    pub frames: Vec<Frame>,
    /// What was typed at the prompt, and each answer.
    pub dialogue: Vec<(String, String)>,
    stop: Option<Stop>,
}

struct Stop {
    work: Work,
    inquiry: Inquiry,
    /// The lines that have gone by, the depth of calls, and the lines that have been printed.
    count: u64,
    depth: i32,
    printed: usize,
}

/// A way on from a breakpoint.
#[derive(Debug, Clone, PartialEq)]
pub enum Resume {
    Continue,
    StepInto,
    StepOver,
    /// Runs Luau there, and stays.
    Evaluate(String),
}

impl Session {
    /// Holds the game for an error that has no stack, or returns it if nobody is there.
    pub fn fail(&mut self, error: Error) -> Result<()> {
        self.halt(Fault { error: Some(error), frames: Vec::new(), dialogue: Vec::new(), stop: None })
    }

    fn halt(&mut self, fault: Fault) -> Result<()> {
        match &fault.error {
            Some(error) if !self.options.is_attended => return Err(error.clone()),
            Some(error) => tracing::error!("{error}"),
            None => fault
                .frames
                .iter()
                .take(1)
                .for_each(|frame| tracing::info!("stopped at {}:{}", frame.module, frame.line)),
        }
        self.fault = Some(fault);
        Ok(())
    }

    pub(super) fn investigate(&mut self, work: Work, error: Error) -> Result<()> {
        let printed = self.game.host().prints;
        let can_repeat = self.options.is_attended
            && self.history.is_some()
            && (!matches!(work, Work::Tick(_)) || self.replay_to(self.game.ticks()).is_ok());
        if !can_repeat {
            return self.fail(error);
        }
        self.examine(Stop { work, inquiry: Inquiry::default(), count: 0, depth: 0, printed }, Some(error))
    }

    /// Does nothing unless the game is at a breakpoint.
    pub fn resume(&mut self, resume: Resume) -> Result<()> {
        let Some(mut stop) = self.fault.as_mut().and_then(|fault| fault.stop.take()) else { return Ok(()) };
        let any_line = Goal::Line { depth: i32::MAX };
        (stop.inquiry.after, stop.inquiry.goal) = match resume {
            Resume::Continue => (stop.count, Goal::Breakpoint),
            Resume::StepInto => (stop.count, any_line),
            Resume::StepOver => (stop.count, Goal::Line { depth: stop.depth }),
            Resume::Evaluate(code) => {
                stop.inquiry.commands.push((stop.count, code));
                (stop.count - 1, any_line)
            }
        };
        self.examine(stop, None)
    }

    /// `first_error` is what the fast VM said, which a breakpoint looks like too.
    fn examine(&mut self, mut stop: Stop, first_error: Option<Error>) -> Result<()> {
        let before = if matches!(stop.work, Work::Start) { Ok(None) } else { self.game.keyframe().map(Some) };
        self.count_prints_from(stop.printed);
        let (before, fast) =
            match before.and_then(|before| Ok((before, self.game.load_scripts(Mode::Debug)?))) {
                Ok(both) => both,
                Err(error) => return self.fail(first_error.unwrap_or(error)),
            };
        let ready = before.iter().try_for_each(|before| self.game.go_back_to(before));
        let (outcome, report) = inquire(&stop.inquiry, || ready.and_then(|()| self.work(&stop.work)));
        stop.printed = stop.printed.max(self.game.host().prints);
        let done =
            outcome.and_then(|()| Ok((self.game.script()?.capture()?, self.game.script()?.profile()?)));
        self.game.swap_script(fast);
        self.fault = None;

        // An error that does not come again depends on a module's variables, and is an error still.
        let error = match done.and_then(|done| first_error.clone().map_or(Ok(done), Err)) {
            Ok((data, profile)) => {
                self.unfinished = None;
                let taken = self.game.script().and_then(|script| {
                    script.restore(Some(&data)).and_then(|()| script.set_profile(&profile))
                });
                self.settle(stop.work, taken)?;
                // What was typed at the prompt is in no input, so a replay must not begin before this.
                return self.note_keyframe().or_else(|error| self.fail(error));
            }
            Err(error) => first_error.unwrap_or(error),
        };
        before.iter().try_for_each(|before| self.game.go_back_to(before))?;
        if let Work::Tick(inputs) = &stop.work {
            self.unfinished = Some((inputs.clone(), stop.printed));
        }
        let dialogue =
            stop.inquiry.commands.iter().map(|(_, code)| code.clone()).zip(report.answers).collect();
        let stop = report.halt.map(|(count, depth)| Stop { count, depth, ..stop });
        self.halt(Fault { error: stop.is_none().then_some(error), frames: report.frames, dialogue, stop })
    }
}
