//! Layout, and what pointing, typing and a gamepad send.

use glam::Vec2;
use karst_core::frame::FrameData;
use karst_game::Sent;
use karst_game::ui::{GameUi, Gesture, Lens, Outcome, Pane, Surface};
use karst_sim::PlayerId;

use crate::support::{Run, furnished};

struct Menu {
    run: Run,
    ui: GameUi,
    surface: Surface,
    size: [u32; 2],
}

impl Menu {
    fn new(draw: &str, size: [u32; 2]) -> Self {
        let files = furnished(&format!("return {{ draw = function() {draw} end }}"), &[]);
        let mut menu = Self {
            ui: GameUi::new(&files),
            run: Run::of(files, "").unwrap(),
            surface: Surface::default(),
            size,
        };
        menu.draw();
        menu
    }

    fn draw(&mut self) -> FrameData {
        let (lens, mut frame) =
            (Lens::new(Default::default(), [0.0, 0.0, 1.0, 1.0], self.size), FrameData::default());
        let screen = self.run.draw(PlayerId::FIRST, self.surface.viewer(lens.aspect())).unwrap();
        self.ui
            .add(
                &mut frame,
                &mut self.surface,
                &Pane { screen, lens, marks: Vec::new(), curtain: 0.0, bindings: Default::default() },
            )
            .unwrap();
        frame
    }

    fn at(&self, text: &str) -> Gesture {
        Gesture::Point(self.surface.find_button(text))
    }

    fn sends(&mut self, gestures: &[Gesture]) -> Vec<String> {
        for gesture in gestures {
            self.surface.handle(gesture);
            self.draw();
        }
        let text = |outcome| match outcome {
            Outcome::Send(action, Sent::Number(number)) => format!("{action} {number}"),
            Outcome::Send(action, Sent::Text(text)) => format!("{action} {text}"),
            Outcome::Bind(action, control) => format!("{action}: {control}"),
        };
        self.surface.outcomes.drain(..).map(text).collect()
    }
}

#[test]
fn anchors_keep_their_place_at_any_resolution() {
    let draw = "ui.button { text = 'a', action = 'a', style = { anchor = 'bottom_right', width = 100, height = 40, offset = vector.create(-10, -10, 0) } }
        ui.panel({ anchor = 'center' }, function() ui.button { text = 'b', action = 'b' } end)";
    for size in [[320, 180], [1280, 720], [1000, 1400], [3840, 1080]] {
        let (menu, screen) = (Menu::new(draw, size), Vec2::from(size.map(|side| side as f32)));
        assert!(
            menu.surface
                .find_button("a")
                .unwrap()
                .distance(screen - Vec2::new(60.0, 30.0) * screen.y / 720.0)
                < 1.5,
            "{size:?}"
        );
        assert!(menu.surface.find_button("b").unwrap().distance(screen / 2.0) < 1.5, "{size:?}");
    }
}

#[test]
fn the_mouse_and_a_gamepad_press_slide_and_drag_alike() {
    use Gesture::{Grab, Move, PadAccept, Press, Release};
    let draw = "ui.panel({}, function()
        ui.panel({ direction = 'row' }, function() for i = 1, 3 do ui.button { text = `s{i}`, action = 'use', value = i, drag = i * 10, drop = 'move', focus = i == 1 } end end)
        ui.button { text = 'off', action = 'off', enabled = false } ui.slider { action = 'v', value = 0.2, step = 0.1 } end)";
    let mut menu = Menu::new(draw, [1280, 720]);
    assert_eq!(
        menu.sends(&[Move([1, 0]), PadAccept, Grab, Move([1, 0]), PadAccept, Move([0, 1]), Move([1, 0])]),
        ["use 2", "move.2 3", "move 20", "v 0.3"]
    );
    let [second, third] = ["s2", "s3"].map(|text| menu.at(text));
    assert_eq!(
        menu.sends(&[second.clone(), Press, Release, second, Press, third, Release]),
        ["use 2", "move.2 3", "move 20"]
    );
    assert!(menu.surface.find_button("off").is_none());
}

#[test]
fn a_panel_covers_the_buttons_under_it() {
    let mut menu = Menu::new(
        "ui.button { text = 'a', action = 'a' } ui.panel { anchor = 'center', width = '100%', height = '100%' }",
        [640, 360],
    );
    assert!(
        menu.sends(&[menu.at("a"), Gesture::Press, Gesture::Release]).is_empty()
            && !menu.surface.take_focus()
    );
}

#[test]
fn a_text_box_edits_unicode_and_survives_any_keys() {
    use Gesture::{Accept, Backspace, Delete, End, Home, Move, PadAccept, Tab, Type};
    let mut menu =
        Menu::new("ui.text_box { action = 't', text = 'né', submit = 'done', max_chars = 5 }", [640, 360]);
    assert_eq!(
        menu.sends(&[Tab, Move([-1, 0]), Type("Жxyzw".to_owned()), Backspace, Home, Delete, Accept]),
        ["t nЖxyé", "t nЖxé", "t Жxé", "done Жxé"]
    );
    let all = [
        Tab,
        Accept,
        PadAccept,
        Backspace,
        Delete,
        Home,
        End,
        Move([1, 0]),
        Move([-1, 0]),
        Move([0, 1]),
        Type("e\u{301}".to_owned()),
        Type("مر🙂".to_owned()),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for sent in menu.sends(&(0..2_000).map(|_| all[random.usize(..all.len())].clone()).collect::<Vec<_>>()) {
        assert!(sent.split_once(' ').unwrap().1.chars().count() <= 5, "{sent}");
    }
}

#[test]
fn letters_are_shaped_into_ligatures_and_marks() {
    let glyphs = |text: &str| {
        Menu::new(&format!("ui.label('{text}', {{ shadow = '#00000000' }})"), [1280, 720])
            .draw()
            .ui
            .indices
            .len()
            / 6
    };
    assert_eq!([glyphs("ab"), glyphs("fi"), glyphs("e\u{301}")], [2, 1, 1]);
}
