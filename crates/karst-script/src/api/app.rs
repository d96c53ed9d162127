//! The running program: saves, and what helps to find faults.

use glam::Vec3;
use karst_core::ui::Mark;
use karst_core::{Error, Result};
use mlua::Table;

use crate::compound::Name;
use crate::convert::{Color, Position, vm_error};
use crate::declare::{Call, ForSequel, declare, options};
use crate::host::{Phase, Request};

const MAX_MARKS: usize = 100_000;
const MAX_REQUESTS: usize = 100;
const MAX_SLOTS: usize = 1_000;

options! {
    struct SaveOptions {
        /// Letters, digits, `_` and `-`. Without one it is the main save.
        slot: Option<Name>,
        /// For a menu to show.
        label: Option<Name>,
        /// Holds the next tick until the save is safe on disk.
        wait: Option<bool>,
    }
}

options! {
    record Save {
        /// `nil` for the main save.
        slot: Option<String>,
        /// As it was saved with.
        label: String,
        /// Its `time.tick`.
        tick: f64,
    }
}

options! {
    struct GizmoLineOptions {
        /// One end.
        from: Position,
        /// The other.
        to: Position,
        /// Yellow by default.
        color: Option<Color>,
    }
}

options! {
    struct GizmoTextOptions {
        /// Its middle.
        at: Position,
        /// Up to 200 bytes.
        text: Name,
        /// White by default.
        color: Option<Color>,
    }
}

/// It becomes part of a file's name, on systems that ignore case too.
fn slot_name(slot: Option<Name>) -> Result<String> {
    let Some(Name(slot)) = slot else { return Ok(String::new()) };
    if (1..=64).contains(&slot.len())
        && slot.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    {
        return Ok(slot.to_ascii_lowercase());
    }
    Err(Error::new(format!("`slot`: {slot:?} is not a slot's name"))
        .remedy("use up to 64 letters, digits, `_` and `-`, and put the rest in `label`"))
}

pub(super) fn request(call: &mut Call, request: Request) -> Result<()> {
    if call.host.requests.len() == MAX_REQUESTS {
        return Err(Error::new(format!(
            "more than {MAX_REQUESTS} things were asked of the program in one tick"
        )));
    }
    call.host.requests.push(request);
    Ok(())
}

fn mark(call: &mut Call, mark: Mark) -> Result<()> {
    let marks = &mut call.host.marks[usize::from(call.host.phase == Phase::Drawing)];
    marks.extend((marks.len() < MAX_MARKS).then_some(mark));
    Ok(())
}

declare! {
    /// Global functions.
    globals = "";

    /// In a window, stops the game here and shows the [stack, its locals and a prompt](live-coding.md#breakpoints). Elsewhere it does nothing.
    Reads breakpoint(call) -> ForSequel<bool> {
        let stops = call.host.stops_at_breakpoints && call.host.phase != Phase::Loading;
        call.host.has_met_breakpoint |= stops;
        Ok(ForSequel(stops))
    }
}

declare! {
    /// The running program, and its [saves](saves.md).
    app = "app";

    /// Saves the game as it is when this tick ends. The file is written in the background.
    Changes save(call, options: Option<SaveOptions>) -> () {
        let (slot, label, wait) = options.map_or((None, None, None), |options| (options.slot, options.label, options.wait));
        let slot = slot_name(slot)?;
        if call.host.saves.len() >= MAX_SLOTS && !call.host.saves.contains_key(&slot) {
            return Err(Error::new(format!("there are already {MAX_SLOTS} saves")).remedy("reuse slots, or delete some"));
        }
        request(call, Request::Save { slot, label: label.map_or_else(String::new, |label| label.0.to_string()), wait: wait.unwrap_or(false) })
    }

    /// Goes on from a save when this tick ends. Returns `false`, and does nothing, if there is no such save.
    Changes load(call, slot: Option<Name>) -> bool {
        let slot = slot_name(slot)?;
        let is_due = call.host.requests.iter().any(|request| matches!(request, Request::Save { slot: own, .. } if *own == slot));
        let exists = is_due || call.host.saves.contains_key(&slot);
        exists.then(|| request(call, Request::Load(slot))).transpose().map(|_| exists)
    }

    /// Removes a save.
    Changes delete_save(call, slot: Option<Name>) -> () { request(call, Request::Delete(slot_name(slot)?)) }

    /// The saves that there are, by slot.
    Reads saves(call) -> Vec<Save> {
        let saves = call.host.saves.iter();
        Ok(saves.map(|(slot, save)| Save { slot: (!slot.is_empty()).then(|| slot.clone()), label: save.label.clone(), tick: save.ticks as f64 }).collect())
    }

    /// Why the last save failed, as on a full disk, or `nil`. It goes when a save to that slot succeeds.
    Draws save_error(call) -> Option<String> { Ok(call.host.save_error.clone()) }

    /// Starts again from `start` when this tick ends. Only `profile` is kept.
    Changes new_game(call) -> () { request(call, Request::NewGame) }

    /// Shows the [ready-made menu](ui.md#the-ready-made-menu), if there is a window.
    Changes open_menu(call) -> () { request(call, Request::Menu) }

    /// Ends the game when this tick does.
    Changes quit(call) -> () {
        call.host.quit_requested = true;
        Ok(())
    }

    /// Names a metatable, so that tables which have it can be kept in `state`, and returns it. Call
    /// it at the top level of a script.
    Reads register_metatable(call, name: String, metatable: Table) -> Table {
        if call.roots.metatables.raw_get::<Option<Table>>(&*name).map_err(vm_error)?.is_some_and(|old| old != metatable) {
            return Err(Error::new(format!("another metatable is named `{name}`")).remedy("give each its own name"));
        }
        call.roots.metatables.raw_set(name, &metatable).map_err(vm_error)?;
        Ok(metatable)
    }
}

declare! {
    /// Lines and text in the world, drawn over everything, for finding faults. They last for one tick, or from `draw` for one frame.
    gizmo = "gizmo";

    /// Draws a line.
    Reads line(call, options: GizmoLineOptions) -> () {
        mark(call, Mark::Line { from: options.from.0, to: options.to.0, color: options.color.map_or(Vec3::new(1.0, 1.0, 0.0), |color| color.0) })
    }

    /// Draws text.
    Reads text(call, options: GizmoTextOptions) -> () {
        mark(call, Mark::Text { at: options.at.0, text: options.text.0.to_string(), color: options.color.map_or(Vec3::ONE, |color| color.0) })
    }
}
