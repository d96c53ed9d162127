//! What a game's tests can do. `testing.luau` makes them wait for it.

use karst_core::{Error, Result};
use karst_sim::PlayerId;
use mlua::Table;

use crate::compound::{Body, Name};
use crate::convert::{Coordinate, Count, Distance, Fraction, Reach, Ticks, vm_error, within};
use crate::declare::{Call, by_sequel, declare, options};
use crate::host::{Sent, TestStep};
use crate::raw::Val;

/// A test may also send those that are Karst's own.
fn checked(action: String) -> Result<String> {
    karst_sim::check_action(&action).map(|()| action)
}

options! {
    struct ScreenshotOptions {
        /// 320 by default.
        width_px: Option<Count>,
        /// 180 by default.
        height_px: Option<Count>,
        /// The share of pixels that may differ by more than 16 of 255. 0.01 by default.
        tolerance: Option<Fraction>,
    }
}

options! {
    struct ConnectOptions {
        /// The round trip. 0 by default.
        delay_ms: Option<Reach>,
        /// Each packet takes up to this much longer.
        jitter_ms: Option<Reach>,
        /// The share of packets that are lost.
        loss: Option<Fraction>,
        /// The number of a player who has left, to come back as.
        returning: Option<Count>,
    }
}

options! {
    record ClientSight {
        /// A copy of the one that it has.
        state: Val,
        /// By entity, the position of each that is near it, as it is shown.
        positions: Table,
        /// What its `draw` shows.
        texts: Vec<String>,
        /// How often its prediction has been wrong.
        corrections: f64,
    }
}

fn ask(call: &mut Call, step: TestStep) -> Result<()> {
    if !call.host.is_testing {
        return Err(Error::new("it was called outside a test")
            .remedy("put it in a function in `tests/`, and run `karst test`"));
    }
    call.host.test_step = Some(step);
    Ok(())
}

fn player(number: Option<Count>) -> Result<PlayerId> {
    number.map_or(Ok(PlayerId::FIRST), |number| {
        within(number.0, 1.0, 1e6).map(|number| PlayerId(number as u32))
    })
}

declare! {
    /// For the [tests](testing.md) that `karst test` runs. Where a player's number is left out it is 1.
    test = "test";

    /// Runs ticks: one, by default.
    Changes step(call, ticks: Option<Ticks>) -> () { ask(call, TestStep::Ticks(ticks.map_or(1, |ticks| ticks.0 as u64))) }

    /// Runs ticks until a function returns true, and returns how many. It fails after `most`, or 600.
    Changes step_until(_, is_met: Body, most: Option<Ticks>) -> f64 { Ok(most.map_or(600.0, |most| most.0)) }

    /// Sets an action until it is changed. `joined` brings a player in.
    Changes hold(call, action: String, value: Coordinate, number: Option<Count>) -> () {
        ask(call, TestStep::Hold { player: player(number)?, action: checked(action)?, value: value.0 })
    }

    /// Presses an action for one tick, and runs that tick.
    Changes press(call, action: String, number: Option<Count>) -> () {
        ask(call, TestStep::Send { player: player(number)?, action: checked(action)?, value: Sent::Number(1.0) })
    }

    /// Sends a value as a widget does, and runs a tick.
    Changes send(call, action: String, value: Sent, number: Option<Count>) -> () {
        ask(call, TestStep::Send { player: player(number)?, action: checked(action)?, value })
    }

    /// Presses the button that `draw` gives this text, and runs a tick.
    Changes click(call, text: String) -> () { ask(call, TestStep::Click(text)) }

    /// Fails unless `draw` shows this text, alone or as part of a longer one.
    Changes expect_text(call, text: String) -> () { ask(call, TestStep::ExpectText(text)) }

    /// Plays an input file to its end. Its ticks count from now.
    Changes play(call, file: String) -> () { ask(call, TestStep::Play(file)) }

    /// Joins a [client](multiplayer.md#tests) over a simulated network, runs ticks until it is in the game, and returns its player's number.
    Changes connect(call, options: Option<ConnectOptions>) -> f64 {
        let (delay, jitter, loss, returning) = options.map(|own| (own.delay_ms, own.jitter_ms, own.loss, own.returning)).unwrap_or_default();
        let ([delay_ms, jitter_ms], loss) = ([delay, jitter].map(|own| own.map_or(0.0, |own| own.0)), loss.map_or(0.0, |own| own.0));
        ask(call, TestStep::Connect { delay_ms, jitter_ms, loss, returning: returning.map(|own| PlayerId(own.0 as u32)) }).map(|()| 0.0)
    }

    /// Makes a client leave, and runs ticks until it has.
    Changes disconnect(call, number: Count) -> () { ask(call, TestStep::Disconnect(player(Some(number))?)) }

    /// The game as a client has it now.
    Changes client(call, number: Count) -> ClientSight {
        ask(call, TestStep::Client(player(Some(number))?))?;
        Ok(ClientSight { state: Val::Nil, positions: call.lua.create_table().map_err(vm_error)?, texts: Vec::new(), corrections: 0.0 })
    }

    /// Fails unless two values are equal; tables are compared field by field, and numbers, vectors and positions `within` so much.
    Reads expect(_, actual: Val, expected: Val, within: Option<Distance>) -> () { by_sequel() }

    /// Fails unless the picture is like `tests/screenshots/NAME.png`.
    Changes screenshot(call, name: Name, options: Option<ScreenshotOptions>) -> () {
        if name.0.is_empty() || !name.0.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter)) {
            return Err(Error::new("`name` is not a file's name").remedy("use letters, digits, spaces, `_` and `-`"));
        }
        let (width, height, tolerance) = options.map_or((None, None, None), |options| (options.width_px, options.height_px, options.tolerance));
        let size = [width.map_or(320, |width| width.0 as u32), height.map_or(180, |height| height.0 as u32)];
        ask(call, TestStep::Screenshot { name: name.0.to_string(), size, tolerance: tolerance.map_or(0.01, |share| share.0) })
    }
}
