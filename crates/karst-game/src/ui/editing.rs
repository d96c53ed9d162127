//! The text of a box while it has the focus. The game hears of each change a tick later.

use super::canvas::Rect;
use super::interaction::Gesture;

/// What a gamepad turns the last letter through.
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_. ";

#[derive(Default)]
pub struct Edit {
    /// Of its widget.
    pub index: usize,
    pub text: String,
    /// Letters are chosen with the D-pad.
    pub is_spelling: bool,
    caret: usize,
    /// The game's text, and after it what has been sent since.
    versions: Vec<String>,
    /// As last drawn: where a caret can stand, and how far the text is moved left to keep it in view.
    carets: Vec<(usize, f32)>,
    scroll_px: f32,
    /// Where it was clicked, until it has been drawn.
    pub clicked_px: Option<f32>,
}

impl Edit {
    pub fn new(index: usize, text: &str) -> Self {
        Self {
            index,
            text: text.to_owned(),
            caret: text.len(),
            versions: vec![text.to_owned()],
            ..Self::default()
        }
    }

    /// The game's text wins if it is not an echo of what was typed.
    pub fn hear_back(&mut self, text: &str) {
        match self.versions.iter().position(|version| version == text) {
            Some(echoed) => drop(self.versions.drain(..echoed)),
            None => {
                *self = Self {
                    is_spelling: self.is_spelling,
                    caret: text.floor_char_boundary(self.caret),
                    ..Self::new(self.index, text)
                }
            }
        }
    }

    /// Returns where the text begins and where the caret is.
    pub fn follow(&mut self, carets: &[(usize, f32)], room: Rect) -> (f32, f32) {
        self.carets = carets.to_vec();
        if let Some(clicked) = self.clicked_px.take().map(|x| x - room.min.x + self.scroll_px) {
            let nearest =
                carets.iter().min_by(|a, b| (a.1 - clicked).abs().total_cmp(&(b.1 - clicked).abs()));
            self.caret = self.text.floor_char_boundary(nearest.map_or(0, |(byte, _)| *byte));
        }
        let along = carets.iter().find(|(byte, _)| *byte >= self.caret).map_or(0.0, |(_, along)| *along);
        self.scroll_px = self.scroll_px.min(along - room.size().x / 2.0).max(along - room.size().x).max(0.0);
        (room.min.x - self.scroll_px, room.min.x - self.scroll_px + along)
    }

    /// Returns whether the text changed.
    pub fn apply(&mut self, gesture: &Gesture, max_chars: usize) -> bool {
        let before = self.text.clone();
        let previous = self.text.floor_char_boundary(self.caret.saturating_sub(1));
        let next = self.text.ceil_char_boundary(self.caret + 1);
        // A letter and its accents are passed together, once they have been shaped.
        let stops = || self.carets.iter().map(|(byte, _)| *byte);
        match gesture {
            Gesture::Type(text) => text
                .chars()
                .filter(|letter| !letter.is_control())
                .for_each(|letter| self.insert(letter, max_chars)),
            Gesture::Move([0, turn]) if self.is_spelling => {
                let now = self.text.pop().and_then(|letter| LETTERS.find(letter));
                let place = now.map_or(0, |now| {
                    (now as isize - *turn as isize).rem_euclid(LETTERS.len() as isize) as usize
                });
                self.text.push_str(&LETTERS[place..=place]);
                self.caret = self.text.len();
            }
            Gesture::Move([1, _]) if self.is_spelling => self.insert('a', max_chars),
            Gesture::Move([-1, _]) if !self.is_spelling => {
                self.caret = stops().rfind(|stop| *stop < self.caret).unwrap_or(previous)
            }
            Gesture::Move([1, _]) => self.caret = stops().find(|stop| *stop > self.caret).unwrap_or(next),
            Gesture::Backspace | Gesture::Move([-1, _]) => {
                self.text.replace_range(previous..std::mem::replace(&mut self.caret, previous), "")
            }
            Gesture::Delete => self.text.replace_range(self.caret..next, ""),
            Gesture::Home => self.caret = 0,
            Gesture::End => self.caret = self.text.len(),
            _ => {}
        }
        self.caret = self.text.floor_char_boundary(self.caret);
        if self.text != before {
            self.carets.clear();
            self.versions.push(self.text.clone());
        }
        self.text != before
    }

    fn insert(&mut self, letter: char, max_chars: usize) {
        if self.text.chars().count() < max_chars {
            self.text.insert(self.caret, letter);
            self.caret += letter.len_utf8();
        }
    }
}
