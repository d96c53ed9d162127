//! Timers, tweens and sequences. These check the arguments, and `tasks.luau` does the work.

use karst_core::{Error, Result};
use karst_sim::{Ease, EntityId};
use mlua::Table;

use super::story::CameraMoveOptions;
use crate::compound::{Callback, Name, Target};
use crate::convert::{FromScript, Length, Position, Ticks, named};
use crate::declare::{by_sequel, declare, options};
use crate::raw::Val;

named!(
    Ease,
    "ease",
    [
        ("linear", Ease::Linear),
        ("smooth", Ease::Smooth),
        ("in", Ease::In),
        ("out", Ease::Out),
        ("overshoot", Ease::Overshoot)
    ]
);

options! {
    checked TimerOptions {
        /// There are 60 in a second.
        ticks: Ticks,
        /// A function that a module returns, or its name, as in `"door.open"`. It is given `state` and `with`.
        call: Callback,
        /// Anything that `state` could hold. `entity` by default.
        with: Val,
        /// It ends when this is despawned.
        entity: Option<EntityId>,
        /// Goes on at full speed while the world is paused or slowed.
        unpaused: Option<bool>,
    }
}

options! {
    checked CooldownOptions {
        /// Any name.
        name: Name,
        /// How long it lasts.
        ticks: Ticks,
        /// Gives each entity its own.
        entity: Option<EntityId>,
    }
}

options! {
    checked TweenOptions {
        /// An entity, or a table that is kept in `state` or in an entity's `data`.
        target: Target,
        /// The values that its fields end at: numbers, vectors, positions, rotations or colours.
        to: Table,
        /// How long it takes.
        ticks: Ticks,
        /// `"smooth"` by default.
        ease: Option<Ease>,
        /// Goes there and back for ever.
        loops: Option<bool>,
        /// Goes on at full speed while the world is paused or slowed.
        unpaused: Option<bool>,
    }
}

options! {
    checked Step {
        /// Waits this many ticks.
        wait_ticks: Option<Ticks>,
        /// Waits until this function, given `state` and `with`, returns true.
        wait_until: Option<Callback>,
        /// Calls this function with `state` and `with`.
        call: Option<Callback>,
        /// Sends this event, with `with`.
        emit: Option<Name>,
        /// Takes this entity `to` a position, in `ticks` or at `speed`. A character walks there.
        r#move: Option<EntityId>,
        /// Plays this entity's `clip` once and waits for its end; or with `loops`, starts it and goes on.
        animate: Option<EntityId>,
        /// Takes this entity's or table's fields `to` new values, in `ticks`.
        tween: Option<Target>,
        /// Makes this `camera.move`, and waits for its end.
        camera: Option<CameraMoveOptions>,
        /// The sequence's `entity` by default.
        with: Val,
        /// A position for `move`, and a table of fields for `tween`.
        to: Val,
        /// For `move` and `tween`.
        ticks: Option<Ticks>,
        /// For `move`, in metres a second.
        speed: Option<Length>,
        /// `"linear"` by default for `move`, and `"smooth"` for `tween`.
        ease: Option<Ease>,
        /// For `animate`.
        clip: Option<String>,
        /// For `animate`.
        loops: Option<bool>,
    }
}

options! {
    checked SequenceOptions {
        /// It ends when this is despawned.
        entity: Option<EntityId>,
        /// Starts again at its end.
        loops: Option<bool>,
        /// Goes on at full speed while the world is paused or slowed.
        unpaused: Option<bool>,
    }
}

impl Step {
    fn check(self) -> Result<()> {
        let (moves, tweens, animates) = (self.r#move.is_some(), self.tween.is_some(), self.animate.is_some());
        let verbs = [
            self.wait_ticks.is_some(),
            self.wait_until.is_some(),
            self.call.is_some(),
            self.emit.is_some(),
            self.camera.is_some(),
            moves,
            animates,
            tweens,
        ];
        if verbs.into_iter().filter(|is_given| *is_given).count() != 1 {
            return Err(Error::new("a step does one thing").remedy(
                "give it one of `wait_ticks`, `wait_until`, `call`, `emit`, `move`, `animate`, `tween` and `camera`",
            ));
        }
        let needs = |is_met: bool, what: &str| {
            is_met.then_some(()).ok_or_else(|| Error::new(format!("it needs {what}")))
        };
        needs(!moves || self.ticks.is_some() != self.speed.is_some(), "either `ticks` or `speed`")?;
        needs(!tweens || self.ticks.is_some(), "`ticks`")?;
        needs(!animates || self.clip.is_some(), "a `clip`")?;
        match (moves, tweens) {
            (true, _) => Position::from_script(self.to).map(drop),
            (_, true) => Table::from_script(self.to).map(drop),
            _ => Ok(()),
        }
        .map_err(|error| error.within("`to`"))
    }
}

declare! {
    /// Things that happen later. They count the world's own ticks, so a pause holds them.
    timer = "timer";

    /// Calls a function once, and returns a number for `cancel`.
    Changes after(_, options: TimerOptions) -> f64 { by_sequel() }

    /// Calls it again and again.
    Changes every(_, options: TimerOptions) -> f64 { by_sequel() }

    /// Ends a timer, a tween or a sequence, if it has not ended.
    Changes cancel(_, id: Option<f64>) -> () { by_sequel() }

    /// Whether a timer, a tween or a sequence has yet to end.
    Reads is_running(_, id: Option<f64>) -> bool { by_sequel() }

    /// Returns `true` and starts a cooldown, unless one of this name is running.
    Changes cooldown(_, options: CooldownOptions) -> bool { by_sequel() }

    /// The ticks that a cooldown has left.
    Reads cooldown_left_ticks(_, name: String, entity: Option<EntityId>) -> f64 { by_sequel() }
}

declare! {
    /// Smooth changes.
    tween = "tween";

    /// Starts one, and returns a number for `timer.cancel`.
    Changes start(_, options: TweenOptions) -> f64 { by_sequel() }
}

declare! {
    /// Cutscenes and attack patterns that read from top to bottom, and go on after a save or a reload.
    sequence = "sequence";

    /// Runs the steps one after another, and returns a number for `timer.cancel`.
    Changes start(_, steps: Vec<Step>, options: Option<SequenceOptions>) -> f64 {
        let check = |(step, number): (Step, usize)| step.check().map_err(|error| error.within(format_args!("step {number}")));
        steps.into_iter().zip(1..).try_for_each(check).and_then(|()| by_sequel())
    }
}
