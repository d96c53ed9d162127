//! Every command of the editor, for its menus, its keys and its palette.

use karst_core::view::Look;

use crate::Workshop;
use crate::editor::Editor;
use crate::panels::{Dialog, Drawer, Side};

pub struct Action {
    pub menu: &'static str,
    pub name: &'static str,
    /// The first is the one that is shown.
    pub keys: &'static [&'static str],
    pub run: fn(&mut Editor),
}

const fn action(
    menu: &'static str,
    name: &'static str,
    keys: &'static [&'static str],
    run: fn(&mut Editor),
) -> Action {
    Action { menu, name, keys, run }
}

pub const MENUS: [&str; 4] = ["File", "Edit", "View", "Play"];

pub const ACTIONS: &[Action] = &[
    action("File", "Save", &["Ctrl+S"], |editor| _ = editor.shop.save()),
    action("File", "Open or start a scene…", &["Ctrl+O"], |editor| editor.panels.open(Dialog::Scenes)),
    action("File", "Close the editor", &["Ctrl+Q"], |editor| editor.has_quit = editor.may_close()),
    action("Edit", "Undo", &["Ctrl+Z"], |editor| _ = editor.shop.step_back_or_on(true)),
    action("Edit", "Redo", &["Ctrl+Shift+Z", "Ctrl+Y"], |editor| _ = editor.shop.step_back_or_on(false)),
    action("Edit", "Duplicate", &["Ctrl+D", "Shift+D"], |editor| duplicate(&mut editor.shop)),
    action("Edit", "Delete", &["Delete", "X"], |editor| delete(&mut editor.shop)),
    action("Edit", "Drop to ground", &["PageDown", "End"], |editor| editor.shop.drop_to_ground()),
    action("Edit", "Make children of the last selected", &["Ctrl+P"], |editor| adopt(&mut editor.shop, true)),
    action("Edit", "Clear parent", &["Alt+P"], |editor| adopt(&mut editor.shop, false)),
    action("Edit", "Select all", &["Ctrl+A", "A"], |editor| select_all(&mut editor.shop)),
    action("Edit", "Select none", &["Alt+A"], |editor| editor.shop.select([])),
    action("Edit", "Snap on or off", &["Y", "Shift+Tab"], |editor| editor.tools.shared.snaps ^= true),
    action("Edit", "Smaller brush", &["BracketLeft"], |editor| editor.tools.shared.resize(0.8)),
    action("Edit", "Larger brush", &["BracketRight"], |editor| editor.tools.shared.resize(1.25)),
    action("View", "Command palette…", &["Ctrl+K", "Ctrl+Shift+P", "F1"], |editor| {
        editor.panels.open(Dialog::Palette)
    }),
    action("View", "Focus on the selection", &["F", "NumpadDecimal"], |editor| editor.shop.focus()),
    action("View", "Go to a place…", &["Ctrl+G"], |editor| editor.panels.open(Dialog::GoTo)),
    action("View", "Map", &["M"], |editor| editor.panels.map.is_open ^= true),
    action("View", "From the front", &["Numpad1"], |editor| look(&mut editor.shop, 0.0, 0.0)),
    action("View", "From the right", &["Numpad3"], |editor| look(&mut editor.shop, 90.0, 0.0)),
    action("View", "From the top", &["Numpad7"], |editor| look(&mut editor.shop, 0.0, -90.0)),
    action("View", "Inspector", &["N"], |editor| editor.panels.side = Side::Inspector),
    action("View", "Generator", &[], |editor| editor.panels.side = Side::Generator),
    action("View", "Light and rooms", &[], |editor| editor.panels.side = Side::Light),
    action("View", "Assets", &["Shift+A"], |editor| editor.panels.show(Drawer::Assets)),
    action("View", "Console", &["Backquote"], |editor| editor.panels.show(Drawer::Console)),
    action("View", "Timeline", &[], |editor| editor.panels.show(Drawer::Timeline)),
    action("Play", "Play from here", &["F5"], Editor::play_from_here),
    action("Play", "Go on with the game", &["F12"], Editor::go_on),
    action("Play", "Put the game back at its start", &[], |editor| editor.shop.restart()),
];

fn duplicate(shop: &mut Workshop) {
    let selection = shop.selection.clone();
    let copies = shop.edit("Duplicate").duplicate(&selection);
    shop.follow();
    shop.select(copies);
}

fn delete(shop: &mut Workshop) {
    let selection = shop.selection.clone();
    shop.edit("Delete").delete(&selection);
}

fn adopt(shop: &mut Workshop, has_parent: bool) {
    let (mut children, parent) = (shop.selection.clone(), shop.active.clone().filter(|_| has_parent));
    children.retain(|id| Some(id) != parent.as_ref());
    shop.scene()
        .tops(&children)
        .iter()
        .for_each(|id| shop.edit("Change parent").set_parent(id, parent.as_ref()));
}

fn select_all(shop: &mut Workshop) {
    shop.select(shop.stage.actors.iter().map(|actor| actor.id.clone()).collect::<Vec<_>>());
}

fn look(shop: &mut Workshop, yaw_deg: f64, pitch_deg: f64) {
    shop.take_pivot();
    shop.eye.orbit(|eye| eye.look = Look { yaw_deg, pitch_deg });
}
