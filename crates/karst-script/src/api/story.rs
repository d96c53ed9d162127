//! Dialogue, the journal, triggers, camera moves and translation. `dialogue.luau` and `story.luau` do the work of
//! all but the camera's.

use crate::convert::FromScript;
use karst_assets::Translations;
use karst_core::Text;
use karst_core::{Error, Result};
use karst_mem::Scratch;
use karst_sim::nav::Goal;
use karst_sim::{Aim, CameraMove, Ease};
use mlua::Table;

use super::nav::place_of;
use super::runtime::Natives;
use super::style::Style;
use crate::compound::Name;
use crate::convert::{Count, FieldOfView, Position, Ticks};
use crate::declare::{Call, by_sequel, declare, options};
use crate::raw::Val;

options! {
    checked DialogueOptions {
        /// A [conversation](story.md#dialogue), by its path from the game's folder.
        module: Name,
        /// `"start"` by default.
        node: Option<Name>,
        /// Given to its functions, after `state`, and sent with its events.
        with: Val,
        /// For the `{names}` in its text.
        values: Option<Table>,
    }
}

options! {
    record DialogueLine {
        /// Translated, as the rest are.
        speaker: Option<String>,
        /// With its values put in.
        text: String,
        /// Those that are open. It may be empty.
        choices: Vec<String>,
        /// Since it was first shown, for typing it out.
        ticks: f64,
        /// As it was started with.
        with: Val,
    }
}

options! {
    checked JournalOptions {
        /// What other calls know it by.
        id: Name,
        /// That which it has already, by default.
        title: Option<String>,
        /// The same.
        text: Option<String>,
        /// For the `{names}` in those.
        values: Option<Table>,
    }
}

options! {
    record JournalEntry {
        /// As it was written with.
        id: String,
        /// Translated, and with its values put in.
        title: String,
        /// The same.
        text: String,
        /// `journal.finish` sets it.
        finished: bool,
        /// The `time.tick` of its last change.
        tick: f64,
    }
}

options! {
    checked TriggerOptions {
        /// The event that is sent to all when something comes in, with `{ trigger, entity }`.
        enter: Option<Name>,
        /// And when it goes out.
        leave: Option<Name>,
        /// It notices only entities that have this tag. By default it notices characters.
        tag: Option<Name>,
        /// Each of its events is sent only the first time.
        once: Option<bool>,
    }
}

options! {
    struct CameraMoveOptions {
        /// Where it ends.
        to: Option<Position>,
        /// It curves through this half way.
        via: Option<Position>,
        /// What it turns to, and keeps facing.
        look_at: Option<Goal>,
        /// What it zooms to.
        fov_deg: Option<FieldOfView>,
        /// How long it takes. They go on during a pause.
        ticks: Ticks,
        /// `"smooth"` by default.
        ease: Option<Ease>,
    }
}

fn languages(call: &Call) -> Result<Scratch<Text>> {
    Ok(call.host.translations()?.languages.iter().map(Text::new).collect())
}

pub(super) fn add_natives(natives: &Natives) -> mlua::Result<()> {
    natives.add("translated", |_, host, (text, language): (Val, Val)| {
        let [text, language] = [text, language].map(|own| Text::from_script(own).unwrap_or_default());
        let found = host.translations().map(|own: std::rc::Rc<Translations>| {
            Val::Text(karst_core::text::shared(own.get(&text, &language)))
        });
        Ok(found.map_or_else(|error| (None, Some(error.to_string())), |own| (Some(own), None)))
    })?;
    natives.add("journeys_ended", |lua, host, ()| {
        let ended = |(id, name): &(karst_sim::EntityId, &str)| {
            lua.create_table_from([("value", Val::Entity(*id))])
                .and_then(|own| own.raw_set("name", *name).map(|()| own))
        };
        let all = host.world.journeys_ended.iter().map(ended).collect::<mlua::Result<Vec<_>>>()?;
        (!all.is_empty()).then(|| lua.create_sequence_from(all)).transpose()
    })
}

declare! {
    /// Joined to the rest of `camera`.
    camera = "camera";

    /// In 3D, [takes the view](story.md#camera-moves) somewhere and holds it there. With neither `to` nor `look_at`, it gives it back.
    Changes r#move(call, options: CameraMoveOptions) -> () {
        let (space, player) = (call.space_id(), call.player_id);
        if call.host.world.is_flat(space) {
            return Err(Error::new("this is for 3D games").remedy("use `camera.follow` with `cuts = false`"));
        }
        let aim = |goal: Goal| place_of(call, goal).map(|at| if let Goal::Entity(id) = goal { Aim::Entity(id, at) } else { Aim::Place(at) });
        let order = CameraMove {
            to: options.to.map(|own| own.0),
            via: options.via.map(|own| own.0),
            aim: options.look_at.map(aim).transpose()?,
            fov_deg: options.fov_deg.map(|own| own.0),
            ticks: options.ticks.0,
            ease: options.ease.unwrap_or(Ease::Smooth),
        };
        call.host.world.move_camera(player, space, order);
        Ok(())
    }

    /// Whether `camera.move` has the view.
    Get moving(call) -> bool {
        Ok(call.rig()?.moving.is_some())
    }
}

declare! {
    /// [Branching conversations](story.md#dialogue), one at a time.
    dialogue = "dialogue";

    /// Begins one, in place of any that is under way.
    Changes start(_, options: DialogueOptions) -> () {
        by_sequel()
    }

    /// What is being said, or `nil` if there is no conversation.
    Get line(_) -> Option<DialogueLine> {
        by_sequel()
    }

    /// Goes on from the line, by one of its choices if it has any. The action `dialogue` does the same.
    Changes advance(_, choice: Option<Count>) -> () {
        by_sequel()
    }

    /// Ends the conversation, if there is one.
    Changes stop(_) -> () {
        by_sequel()
    }

    /// How often a node has been entered, in all of the game. It is `"start"` by default.
    Reads visits(_, module: Name, node: Option<Name>) -> f64 {
        by_sequel()
    }

    /// Draws the line and its choices, in a panel at the bottom. `look` goes over that panel's own.
    Draws show(_, look: Option<Style>) -> () {
        by_sequel()
    }
}

declare! {
    /// [What the player has learnt, and has yet to do](story.md#the-journal).
    journal = "journal";

    /// Adds an entry, or changes it.
    Changes write(_, options: JournalOptions) -> () {
        by_sequel()
    }

    /// Marks an entry as done.
    Changes finish(_, id: Name) -> () {
        by_sequel()
    }

    /// Whether it has been written.
    Reads has(_, id: Name) -> bool {
        by_sequel()
    }

    /// Whether it has been written and finished.
    Reads is_finished(_, id: Name) -> bool {
        by_sequel()
    }

    /// Oldest first.
    Reads entries(_) -> Vec<JournalEntry> {
        by_sequel()
    }

    /// Draws the newest entries, open ones first, in a panel in the middle. `look` goes over that panel's own.
    Draws show(_, look: Option<Style>) -> () {
        by_sequel()
    }
}

declare! {
    /// [Translation](story.md#translation), from the game's `translations.csv`.
    language = "language";

    /// The names of the table's columns. It is empty if there is no table.
    Reads all(call) -> Scratch<Text> {
        languages(call)
    }

    /// The first column's at first, or `""` if there is no table.
    Get current(call) -> String {
        let chosen: Option<String> = call.roots.runtime.raw_get("language").map_err(crate::convert::vm_error)?;
        chosen.map_or_else(|| languages(call).map(|all| all.into_iter().next().unwrap_or_default().into()), Ok)
    }
    Set current(call, this: Val, name: Name) -> () {
        match languages(call)? {
            all if all.is_empty() => Err(Error::new("the game has no `translations.csv`").remedy("add one, with a first row like `en,fr`")),
            all if !all.contains(&name.0) => Err(Error::unknown("language", &name.0, all.iter().map(Text::as_str))),
            _ => call.roots.runtime.raw_set("language", name.0.to_script(call.lua)?).map_err(crate::convert::vm_error),
        }
    }

    /// A text in the current language, with `values` in place of its `{names}`.
    Reads translate(_, text: String, values: Option<Table>) -> String {
        by_sequel()
    }
}
