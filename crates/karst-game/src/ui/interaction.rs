//! One player's hold on their widgets: the pointer, the focus, and what is being carried or typed.

use std::hash::BuildHasher;

use glam::Vec2;
use karst_mem::Scratch;
use karst_script::Sent;
use karst_script::widgets::{Button, Viewer, WidgetKind};
use rustc_hash::FxBuildHasher;

use super::editing::Edit;
use super::layout::Placed;

/// How far a press must move to become a drag, in units.
const DRAG_UNITS: f32 = 6.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Gesture {
    /// In pixels. `None` while the mouse is captured or elsewhere.
    Point(Option<Vec2>),
    Press,
    Release,
    /// Right and down, by one.
    Move([i8; 2]),
    /// To the next widget.
    Tab,
    Accept,
    /// From a gamepad, which has no keys to type with.
    PadAccept,
    /// Picks up or puts down what can be dragged.
    Grab,
    Cancel,
    Type(String),
    Backspace,
    Delete,
    Home,
    End,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Send(String, Sent),
    /// An action as `ui.binding` names it, and its new control.
    Bind(String, &'static str),
}

/// Tells a widget from frame to frame.
type Key = u64;

#[derive(Default)]
pub struct Surface {
    pub outcomes: Vec<Outcome>,
    pub uses_gamepad: bool,
    pub(super) placed: Scratch<Placed>,
    pub(super) edit: Option<Edit>,
    /// For those that can be used.
    keys: Scratch<Option<Key>>,
    pointer: Option<Vec2>,
    focus: Option<Key>,
    /// And where.
    pressed: Option<(Key, Vec2)>,
    carried: Option<Key>,
    /// A binding that waits for a control.
    listening: Option<Key>,
}

fn key_of(kind: &WidgetKind) -> Option<Key> {
    let parts = match kind {
        WidgetKind::Button(button) if button.enabled => (0, button.action.as_ref(), button.drop.as_ref()),
        WidgetKind::Slider { action, .. } => (1, Some(action), None),
        WidgetKind::TextBox { action, .. } => (2, Some(action), None),
        WidgetKind::Binding { action } => (3, Some(action), None),
        _ => return None,
    };
    Some(FxBuildHasher.hash_one(parts))
}

impl Surface {
    pub(super) fn adopt(&mut self, placed: Scratch<Placed>) {
        let (was_at, mut counts) =
            (self.focused().map(|index| self.placed[index].area.center()), Scratch::<(Key, u64)>::new());
        let mut numbered = |key: Key| {
            let place = counts.binary_search_by_key(&key, |own| own.0).inspect(|place| counts[*place].1 += 1);
            let place = place.unwrap_or_else(|place| (counts.insert(place, (key, 0)), place).1);
            FxBuildHasher.hash_one(counts[place])
        };
        let keys = placed
            .iter()
            .map(|placed| key_of(&placed.widget.kind).filter(|_| !placed.is_hidden).map(&mut numbered))
            .collect();
        let before = std::mem::replace(&mut self.keys, keys);
        self.placed = placed;
        let keys = &self.keys;
        for held in [&mut self.focus, &mut self.carried, &mut self.listening] {
            held.take_if(|key| !keys.contains(&Some(*key)));
        }
        let asks = |index: &usize| {
            let kind = &self.placed[*index].widget.kind;
            matches!(
                kind,
                WidgetKind::Button(Button { takes_focus: true, .. })
                    | WidgetKind::TextBox { takes_focus: true, .. }
            ) && !before.contains(&self.keys[*index])
        };
        let heir = was_at.filter(|_| self.focus.is_none()).and_then(|place| self.usable_at(place));
        let next = self.usable().find(asks).or(self.focused()).or(heir);
        self.set_focus(next);
    }

    pub fn viewer(&self, aspect: f32) -> Viewer {
        let lit_button = (0..self.placed.len())
            .filter(|index| self.button(*index).is_some())
            .position(|index| self.is_lit(index));
        Viewer { aspect, lit_button, uses_gamepad: self.uses_gamepad, scale: None }
    }

    /// Whether there is anything to press.
    pub fn has_widgets(&self) -> bool {
        self.keys.iter().any(Option::is_some)
    }

    /// Whether a button has asked for the focus, so that arrows and sticks are for choosing.
    pub fn is_menu(&self) -> bool {
        self.usable().any(|index| self.button(index).is_some_and(|button| button.takes_focus))
    }

    pub fn has_focus(&self) -> bool {
        self.focus.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.is_typing() || self.is_listening() || self.carried.is_some()
    }

    /// Whether a binding waits for a control.
    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    /// Whether keys are letters now.
    pub fn is_typing(&self) -> bool {
        self.edit.is_some()
    }

    /// The middle of the button with this text, as the last frame laid it out.
    pub fn find_button(&self, text: &str) -> Option<Vec2> {
        let says = |index: &usize| {
            self.placed[*index..self.end_of(*index)].iter().any(|placed| placed.text.as_deref() == Some(text))
        };
        self.usable().find(says).map(|index| self.placed[index].area.center())
    }

    /// All the text that is shown.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.placed.iter().filter(|placed| !placed.is_hidden).filter_map(|placed| placed.text.as_deref())
    }

    /// Gives a control to the binding that waits for one. Returns whether there was one.
    pub fn offer_control(&mut self, control: &'static str) -> bool {
        let Some(index) = self.index_of(self.listening) else { return false };
        self.listening = None;
        if let (WidgetKind::Binding { action }, false) =
            (&self.placed[index].widget.kind, control == "Escape")
        {
            self.outcomes.push(Outcome::Bind(action.to_string(), control));
        }
        true
    }

    /// Puts the focus on the first widget, if it is on none. Returns whether it did.
    pub fn take_focus(&mut self) -> bool {
        let first = self.reachable().next().filter(|_| self.focus.is_none());
        first.inspect(|first| self.set_focus(Some(*first))).is_some()
    }

    /// Returns whether the gesture was the UI's, and so not the game's.
    pub fn handle(&mut self, gesture: &Gesture) -> bool {
        match (gesture, self.focused()) {
            (Gesture::Point(pointer), _) => self.point(*pointer),
            (Gesture::Press, _) => self.press(),
            (Gesture::Release, _) => self.release(),
            (Gesture::Cancel, _) => {
                let was_busy = self.carried.take().is_some() || self.edit.is_some();
                self.set_focus(self.focused().filter(|_| self.edit.is_none()));
                was_busy
            }
            (Gesture::Tab, focused) => {
                let (after, is_typing) =
                    (self.reachable().find(|index| Some(*index) > focused), self.is_typing());
                let next = after.or(self.reachable().next());
                self.set_focus(next);
                is_typing
            }
            (_, Some(focused)) => self.use_focused(focused, gesture),
            (_, None) => false,
        }
    }

    fn use_focused(&mut self, index: usize, gesture: &Gesture) -> bool {
        let is_spelling = self.edit.as_ref().is_some_and(|edit| edit.is_spelling);
        match (gesture, self.placed[index].widget.kind.clone(), &mut self.edit) {
            (Gesture::PadAccept, _, Some(edit)) if !is_spelling => edit.is_spelling = true,
            (Gesture::Accept | Gesture::PadAccept, WidgetKind::TextBox { submit, .. }, Some(edit)) => {
                self.outcomes.extend(
                    submit.map(|action| Outcome::Send(action.to_string(), Sent::Text(edit.text.clone()))),
                );
                self.set_focus(Some(index).filter(|_| is_spelling));
                self.edit.iter_mut().for_each(|edit| edit.is_spelling = false);
            }
            (Gesture::Move([0, down]), _, Some(_)) if !is_spelling => self.move_focus(index, [0, *down]),
            (_, WidgetKind::TextBox { action, max_chars, .. }, Some(edit)) => {
                self.outcomes.extend(
                    edit.apply(gesture, max_chars)
                        .then(|| Outcome::Send(action.to_string(), Sent::Text(edit.text.clone()))),
                );
            }
            (Gesture::Move([right, 0]), WidgetKind::Slider { value, range: [low, high], step, .. }, _) => {
                self.slide(index, value + f64::from(*right) * step.unwrap_or((high - low) / 20.0));
            }
            (Gesture::Move(direction), ..) => self.move_focus(index, *direction),
            (Gesture::Accept | Gesture::PadAccept | Gesture::Grab, ..) if self.carried.is_some() => {
                self.put_down(Some(index))
            }
            (Gesture::Grab, WidgetKind::Button(Button { drag: Some(_), .. }), _)
            | (
                Gesture::Accept | Gesture::PadAccept,
                WidgetKind::Button(Button { drag: Some(_), action: None, .. }),
                _,
            ) => self.carried = self.focus,
            (Gesture::Accept | Gesture::PadAccept, ..) => self.activate(index),
            _ => return false,
        }
        true
    }

    fn point(&mut self, pointer: Option<Vec2>) -> bool {
        self.pointer = pointer;
        let Some(((key, from), pointer)) = self.pressed.zip(pointer) else { return false };
        let Some(index) = self.index_of(Some(key)) else { return false };
        let Placed { widget, area, scale, .. } = &self.placed[index];
        match &widget.kind {
            WidgetKind::Button(Button { drag: Some(_), .. })
                if from.distance(pointer) > DRAG_UNITS * scale =>
            {
                self.carried = Some(key)
            }
            WidgetKind::Slider { range: [low, high], .. } => {
                let track = area.inset(Vec2::new(area.size().y * 0.42, 0.0));
                self.slide(
                    index,
                    low + (high - low) * f64::from((pointer.x - track.min.x) / track.size().x.max(1.0)),
                );
            }
            _ => {}
        }
        true
    }

    fn press(&mut self) -> bool {
        let Some(pointer) = self.pointer else { return false };
        let under = self.usable_at(pointer);
        self.pressed = under.and_then(|index| self.keys[index]).map(|key| (key, pointer));
        // A mouse needs no focus, and keys that have one are kept from the game.
        self.set_focus(
            under.filter(|index| matches!(self.placed[*index].widget.kind, WidgetKind::TextBox { .. })),
        );
        self.edit.iter_mut().for_each(|edit| edit.clicked_px = Some(pointer.x));
        self.point(Some(pointer));
        self.solid_at(pointer).is_some()
    }

    fn release(&mut self) -> bool {
        let Some((key, _)) = self.pressed.take() else { return false };
        match self.pointer.and_then(|pointer| self.usable_at(pointer)) {
            under if self.carried.is_some() => self.put_down(under),
            Some(under) if self.keys[under] == Some(key) => self.activate(under),
            _ => {}
        }
        true
    }

    fn activate(&mut self, index: usize) {
        match &self.placed[index].widget.kind {
            WidgetKind::Button(Button { action: Some(action), value, .. }) => {
                self.outcomes.push(Outcome::Send(action.to_string(), value.clone()))
            }
            WidgetKind::Binding { .. } => self.listening = self.keys[index],
            _ => {}
        }
    }

    fn put_down(&mut self, target: Option<usize>) {
        let source = self
            .carried
            .take()
            .and_then(|key| self.index_of(Some(key)))
            .filter(|source| Some(*source) != target);
        let (carried, target) = (
            source.and_then(|source| self.button(source)?.drag),
            target.and_then(|target| self.button(target)).cloned(),
        );
        if let Some((carried, Button { drop: Some(action), value, .. })) = carried.zip(target) {
            self.outcomes.extend([
                Outcome::Send(format!("{action}.2"), value),
                Outcome::Send(action.to_string(), Sent::Number(carried)),
            ]);
        }
    }

    fn slide(&mut self, index: usize, wanted: f64) {
        if let WidgetKind::Slider { action, value, range: [low, high], step } =
            &mut self.placed[index].widget.kind
        {
            let step = step.unwrap_or((*high - *low) / 1_000.0);
            // Rounded again, so that three steps of 0.1 are 0.3.
            let wanted = (((wanted / step).round() * step * 1e9).round() / 1e9).clamp(*low, *high);
            if std::mem::replace(value, wanted) != wanted {
                self.outcomes.push(Outcome::Send(action.to_string(), Sent::Number(wanted)));
            }
        }
    }

    /// To the nearest that lies that way, or round to the furthest the other way.
    fn move_focus(&mut self, from: usize, direction: [i8; 2]) {
        let (own, direction) = (self.placed[from].area, Vec2::from(direction.map(f32::from)));
        let cost = |index: usize| {
            let other = self.placed[index].area;
            let (along, gaps) = (
                (other.center() - own.center()).dot(direction),
                (other.min - own.max).max(own.min - other.max),
            );
            let aside = gaps.dot(direction.perp().abs()).max(0.0);
            let is_beside = gaps.dot(direction.abs()) > -1.0;
            (is_beside && (along > 0.0 || aside == 0.0)).then_some((
                along < 0.0,
                (along + 4.0 * aside) as i64,
                index,
            ))
        };
        let next = self.reachable().filter_map(cost).min().map_or(from, |(.., index)| index);
        self.set_focus(Some(next));
    }

    fn set_focus(&mut self, index: Option<usize>) {
        let focus = index.and_then(|index| self.keys[index]);
        let kept = self.edit.take().filter(|_| focus == self.focus);
        self.focus = focus;
        if let Some((index, WidgetKind::TextBox { text, .. })) =
            index.map(|index| (index, &self.placed[index].widget.kind))
        {
            let edit = self.edit.insert(kept.unwrap_or_else(|| Edit::new(index, text)));
            edit.index = index;
            edit.hear_back(text);
        }
    }

    fn button(&self, index: usize) -> Option<&Button> {
        if let WidgetKind::Button(button) = &self.placed[index].widget.kind { Some(button) } else { None }
    }

    fn usable(&self) -> impl Iterator<Item = usize> {
        (0..self.keys.len()).filter(|index| self.keys[*index].is_some())
    }

    /// Those that no later panel covers.
    fn reachable(&self) -> impl Iterator<Item = usize> {
        self.usable().filter(|index| self.usable_at(self.placed[*index].area.center()) == Some(*index))
    }

    /// The topmost that can be used, or that hides what is under it.
    fn solid_at(&self, point: Vec2) -> Option<usize> {
        let covers = |placed: &Placed| placed.widget.style.background.is_some_and(|color| color.w > 0.0);
        (0..self.placed.len()).rfind(|index| {
            let placed = &self.placed[*index];
            !placed.is_hidden
                && placed.area.contains(point)
                && (self.keys[*index].is_some() || covers(placed))
        })
    }

    fn usable_at(&self, point: Vec2) -> Option<usize> {
        std::iter::successors(self.solid_at(point), |index| self.placed[*index].widget.parent)
            .find(|index| self.keys[*index].is_some())
    }

    fn index_of(&self, key: Option<Key>) -> Option<usize> {
        key.and_then(|key| self.keys.iter().position(|own| *own == Some(key)))
    }

    pub(super) fn focused(&self) -> Option<usize> {
        self.index_of(self.focus)
    }

    pub(super) fn is_lit(&self, index: usize) -> bool {
        let is_under = |pointer: Vec2| {
            self.placed[index].area.contains(pointer) && self.usable_at(pointer) == Some(index)
        };
        self.keys[index].is_some() && (self.keys[index] == self.focus || self.pointer.is_some_and(is_under))
    }

    pub(super) fn is_listening_at(&self, index: usize) -> bool {
        self.listening.is_some() && self.keys[index] == self.listening
    }

    /// What is being carried, and how far it is from its place.
    pub(super) fn carried(&self) -> Option<(usize, Vec2)> {
        let index = self.index_of(self.carried)?;
        let by_focus = self
            .focused()
            .map(|focused| self.placed[focused].area)
            .map(|area| area.center() - area.size() / 5.0);
        Some((
            index,
            (self.pressed.and(self.pointer).or(by_focus)? - self.placed[index].area.center()).round(),
        ))
    }

    /// The index after its last descendant.
    pub(super) fn end_of(&self, index: usize) -> usize {
        index
            + 1
            + self.placed[index + 1..].iter().take_while(|placed| placed.widget.parent >= Some(index)).count()
    }
}
