//! What `draw` puts on the screen.

use glam::Vec3;
use karst_core::Text;
use karst_core::{Error, Result};
use karst_sim::check_own_action;
use mlua::Value;

use super::style::{Style, ThemeOptions, style};
use crate::Sent;
use crate::compound::Body;
use crate::convert::{Coordinate, Count, FromScript, Length, ToScript, Typed};
use crate::declare::{Call, declare, options};
use crate::raw::Val;
use crate::watchdog::spend_steps;
use crate::widgets::{self, Button, Icon, Theme, Widget, WidgetKind};

const MAX_WIDGETS: usize = 5_000;
const MAX_DEPTH: usize = 32;
const MAX_CHARS: usize = 2_000;

impl Typed for Sent {
    fn luau_type() -> String {
        "number | string".to_owned()
    }
}

impl FromScript for Sent {
    fn from_script(value: Val) -> Result<Self> {
        match value {
            Val::Text(_) | Val::Other(Value::String(_)) => {
                Text::from_script(value).map(|text| Self::Text(cut(text).into()))
            }
            _ => Coordinate::from_script(value).map(|number| Self::Number(number.0)),
        }
    }
}

impl ToScript for Sent {
    fn to_script(self, lua: &mlua::Lua) -> Result<Val> {
        match self {
            Self::Number(number) => number.to_script(lua),
            Self::Text(text) => text.to_script(lua),
        }
    }
}

/// One that a control or a widget may send.
pub struct Action(pub Text);

impl Typed for Action {
    fn luau_type() -> String {
        String::luau_type()
    }
}

impl FromScript for Action {
    fn from_script(value: Val) -> Result<Self> {
        Text::from_script(value).and_then(|name| check_own_action(&name).map(|()| Self(name)))
    }
}

options! {
    struct ImageOptions {
        /// An image file, as a path from the game's folder.
        image: Text,
        /// Cuts it into this many columns, as an atlas of icons. 1 by default.
        columns: Option<Count>,
        /// And rows.
        rows: Option<Count>,
        /// The frame to show, counted from 1 along the rows.
        frame: Option<Count>,
        /// It is as many units wide as it has pixels, by default, and keeps its shape.
        style: Option<Style>,
    }
}

options! {
    struct ButtonOptions {
        /// What it says.
        text: Option<Text>,
        /// Shown before the text.
        icon: Option<ImageOptions>,
        /// What a press sends, for `input.pressed` and `input.sent` in the next tick.
        action: Option<Action>,
        /// Sent with it. 1 by default.
        value: Option<Sent>,
        /// Lets it be dragged, carrying this number.
        drag: Option<Coordinate>,
        /// The action that a drop on it sends, with what was carried. Its own `value` goes in that action plus `.2`.
        drop: Option<Action>,
        /// `true` by default.
        enabled: Option<bool>,
        /// Gives it the focus when it appears, so that a gamepad can press it at once.
        focus: Option<bool>,
        /// Over the theme's.
        style: Option<Style>,
    }
}

options! {
    struct SliderOptions {
        /// Sent with the new value whenever it is moved.
        action: Action,
        /// Where it stands.
        value: Coordinate,
        /// 0 by default.
        min: Option<Coordinate>,
        /// 1 by default.
        max: Option<Coordinate>,
        /// It stops only at multiples of this.
        step: Option<Length>,
        /// 220 wide by default.
        style: Option<Style>,
    }
}

options! {
    struct TextBoxOptions {
        /// Sent with the new text at each edit.
        action: Action,
        /// What it holds.
        text: Option<Text>,
        /// Shown while it is empty.
        hint: Option<Text>,
        /// Sent with the text when Enter is pressed.
        submit: Option<Action>,
        /// Takes the keyboard when it first appears.
        focus: Option<bool>,
        /// 200 by default, and at most 2,000.
        max_chars: Option<Count>,
        /// 220 wide by default.
        style: Option<Style>,
    }
}

fn cut(text: Text) -> Text {
    if text.len() <= MAX_CHARS { text } else { text.chars().take(MAX_CHARS).collect() }
}

fn check_files<'a>(call: &Call, styles: impl IntoIterator<Item = &'a widgets::Style>) -> Result<()> {
    let paths = styles.into_iter().flat_map(|style| [&style.image, &style.font]).flatten();
    paths.into_iter().try_for_each(|path| check_file(call, path))
}

/// A wrong path is found here, with the script's line.
fn check_file(call: &Call, path: &str) -> Result<()> {
    let mut known = call.host.ui_files.borrow_mut();
    if !known.contains(path) {
        call.host.files.find(karst_assets::unbent_path(path))?;
        known.insert(path.to_owned());
    }
    Ok(())
}

fn add(call: &mut Call, kind: WidgetKind, style: widgets::Style) -> Result<()> {
    spend_steps(100);
    check_files(call, [&style])?;
    let screen = &mut call.host.screen;
    if screen.widgets.len() == MAX_WIDGETS || screen.open.len() > MAX_DEPTH {
        let error = Error::new(format!(
            "there are more than {MAX_WIDGETS} widgets, or they are nested more than {MAX_DEPTH} deep"
        ));
        return Err(error.remedy("show one page at a time"));
    }
    screen.widgets.push(Widget { parent: screen.open.last().copied(), kind, style });
    Ok(())
}

/// What is added next goes inside it, until the call's sequel leaves it.
fn open(call: &mut Call, kind: WidgetKind, style: widgets::Style) -> Result<()> {
    add(call, kind, style)?;
    call.host.screen.open.push(call.host.screen.widgets.len() - 1);
    Ok(())
}

fn add_image(call: &mut Call, options: ImageOptions) -> Result<()> {
    let [columns, rows, cell] =
        [options.columns, options.rows, options.frame].map(|count| count.map_or(1, |count| count.0 as u32));
    if u64::from(cell) > u64::from(columns) * u64::from(rows) {
        return Err(Error::new(format!("there is no cell {cell} in {columns} columns and {rows} rows"))
            .remedy("count them from 1"));
    }
    check_file(call, &options.image)?;
    add(
        call,
        WidgetKind::Image(Icon { image: options.image, grid: [columns, rows], cell: cell - 1 }),
        style(options.style),
    )
}

declare! {
    /// [What is drawn over the picture](ui.md). These calls belong in `draw`. A widget changes nothing: it sends an action to the next tick.
    ui = "ui";

    /// Text. Widgets with no `anchor` and no panel go one below another at the top left.
    Draws label(call, text: Text, look: Option<Style>) -> () { add(call, WidgetKind::Label(cut(text)), style(look)) }

    /// A box that lays out the widgets which `body` adds.
    Draws panel(call, look: Style, body: Option<Body>) -> () { open(call, WidgetKind::Panel, style(Some(look))) }

    /// A picture, or one frame of an atlas.
    Draws image(call, options: ImageOptions) -> () { add_image(call, options) }

    /// Something to press, drag or drop on. `body` may add more to it. Returns whether it is under the pointer or has the focus, as for a tooltip.
    Draws button(call, options: ButtonOptions, body: Option<Body>) -> bool {
        let button = Button {
            action: options.action.map(|action| action.0),
            value: options.value.unwrap_or(Sent::Number(1.0)),
            drag: options.drag.map(|carried| carried.0),
            drop: options.drop.map(|action| action.0),
            enabled: options.enabled.unwrap_or(true),
            takes_focus: options.focus.unwrap_or(false),
        };
        open(call, WidgetKind::Button(button), style(options.style))?;
        let icon = options.icon.map_or(Ok(()), |icon| add_image(call, icon));
        let filled = icon.and_then(|()| options.text.map_or(Ok(()), |text| add(call, WidgetKind::Label(cut(text)), Default::default())));
        let screen = &mut call.host.screen;
        screen.buttons += 1;
        filled.inspect_err(|_| _ = screen.open.pop()).map(|()| screen.viewer.lit_button == Some(screen.buttons - 1))
    }

    /// A number to choose.
    Draws slider(call, options: SliderOptions) -> () {
        let range = [options.min.map_or(0.0, |min| min.0), options.max.map_or(1.0, |max| max.0)];
        if range[0] >= range[1] {
            return Err(Error::new("`min` is not below `max`"));
        }
        let kind = WidgetKind::Slider { action: options.action.0, value: options.value.0, range, step: options.step.map(|step| step.0) };
        add(call, kind, style(options.style))
    }

    /// One line of text to edit.
    Draws text_box(call, options: TextBoxOptions) -> () {
        let [text, hint] = [options.text, options.hint].map(|text| cut(text.unwrap_or_default()));
        let max_chars = options.max_chars.map_or(200, |count| (count.0 as usize).min(MAX_CHARS));
        let kind = WidgetKind::TextBox { action: options.action.0, text, hint, submit: options.submit.map(|action| action.0), max_chars, takes_focus: options.focus == Some(true) };
        add(call, kind, style(options.style))
    }

    /// A button that shows what an action is bound to, and when pressed takes a new key or button for it.
    /// For an axis, `"-right"` is the other way.
    Draws binding(call, action: Text, look: Option<Style>) -> () {
        let name = action.trim_start_matches('-');
        if !call.host.bindings.contains_key(name) {
            return Err(Error::unknown("action", name, call.host.bindings.keys().map(String::as_str)));
        }
        add(call, WidgetKind::Binding { action }, style(look))
    }

    /// Sets the look of all widgets in this frame.
    Draws theme(call, options: ThemeOptions) -> () {
        let theme = Theme::from(options);
        check_files(call, [&theme.text, &theme.panel, &theme.button, &theme.hover, &theme.field])?;
        call.host.screen.theme = theme;
        Ok(())
    }

    /// Whether what the player last pressed was on a gamepad, for showing the right hints.
    Draws uses_gamepad(call) -> bool { Ok(call.host.screen.viewer.uses_gamepad) }

    /// The width and height of the player's screen, in units.
    Draws size(call) -> Vec3 { Ok(Vec3::new(call.host.screen.viewer.aspect, 1.0, 0.0) * call.host.screen.height()) }
}
