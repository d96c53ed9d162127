//! Time, text on the screen, and the running program.

use karst_core::Error;
use mlua::Table;

use crate::convert::vm_error;
use crate::declare::declare;
use crate::host::Phase;

const MAX_LABELS: usize = 1_000;
const MAX_LABEL_CHARS: usize = 2_000;

declare! {
    /// Game time. There are 60 ticks in a second, and scripts cannot read a clock.
    time = "time";

    /// 0 in `start` and in the first tick.
    Get tick(call) -> f64 { Ok(call.host.world.tick as f64) }
}

declare! {
    /// What is drawn over the picture. These calls belong in `draw`.
    ui = "ui";

    /// Adds a line of text, below the last, at the top left.
    Reads label(call, text: String) -> () {
        if call.host.phase != Phase::Drawing {
            return Err(Error::new("it was called outside `draw`").remedy("keep the text in `state`, and show it there"));
        }
        if call.host.labels.len() < MAX_LABELS {
            call.host.labels.push(text.chars().take(MAX_LABEL_CHARS).collect());
        }
        Ok(())
    }
}

declare! {
    /// The running program.
    app = "app";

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
