//! Dialogue, the journal, triggers, camera moves and translation.

use karst_game::{SavePlace, SessionOptions};

use crate::support::{Run, WORDS, files, law, law_with};

const TALK: &str = "return {
    start = {
        { jump = 'again', when = function() return dialogue.visits('ant') > 1 end },
        { speaker = 'Ant', text = 'Have you {count} seeds?', choices = {
            { text = 'Here.', jump = 'thanks', when = function(s) return s.seeds >= 3 end },
            { text = 'Who are you?', jump = 'who', once = true },
            { text = 'No.' },
        } },
    },
    who = { { text = 'An ant.' }, { text = 'Well?', choices = { { text = 'Again.', jump = 'who', once = true }, { text = 'Bye.' } } } },
    again = { { text = 'Busy.' } },
    thanks = { { call = function(s, with) s.seeds -= with end }, { emit = 'paid' } },
}";
const TABLE: &str = "\u{feff}en;fr\r\nAnt;Fourmi\r\nHave you {count} seeds?;\"As-tu {count} graines ; oui ?\"\r\nSeeds;Graines\r\nNo.;\r\n";
const MODULES: [(&str, &str); 2] = [("ant.luau", TALK), ("translations.csv", TABLE)];

#[test]
fn a_conversation_branches_by_its_conditions_and_its_history() {
    let top = "game.on = { paid = function(s) s.paid = true end, dialogue_ended = function(s, module) s.ended = module end }
        local function offered() return table.concat(dialogue.line.choices, ' ') end";
    law_with(
        &MODULES,
        top,
        [
            "s.seeds = 0 dialogue.start { module = 'ant', values = { count = 3 } }",
            "if t == 10 then assert(dialogue.line.text == 'Have you 3 seeds?' and offered() == 'Who are you? No.') dialogue.advance(1) end
            if t == 20 or t == 70 then assert(dialogue.line.text == 'An ant.') dialogue.advance() end
            if t == 60 then assert(offered() == 'Again. Bye.') dialogue.advance(1) end
            if t == 110 then assert(offered() == 'Bye.') dialogue.advance(1) end",
            "assert(s.ended == 'ant' and not dialogue.line and not s.paid) dialogue.start { module = 'ant' } assert(dialogue.line.text == 'Busy.')",
        ],
        120,
    );
    law_with(
        &MODULES,
        top,
        [
            "s.seeds = 5 dialogue.start { module = 'ant', with = 3 }",
            "if t == 9 then dialogue.advance(1) end",
            "assert(s.paid and s.seeds == 2)",
        ],
        12,
    );
}

#[test]
fn a_story_goes_on_through_a_save_in_its_language_and_by_its_buttons() {
    let main = format!(
        "{WORDS} function game.start(s) s.seeds = 0 language.current = 'fr' journal.write {{ id = 'a', title = 'Seeds', text = '{{n}} left', values = {{ n = '{{n}}%1' }} }}
            dialogue.start {{ module = 'ant', values = {{ count = 3 }} }} camera.move {{ to = P(9, 9, 9), look_at = P(0, 0, 0), ticks = 100 }} end
        function game.draw() dialogue.show() journal.show() end return game"
    );
    let folder = tempfile::tempdir().unwrap();
    let open = |name: &str| {
        let options = SessionOptions {
            saves: SavePlace::Continued(folder.path().join(name)),
            ..SessionOptions::default()
        };
        Run::with(
            files(&[MODULES[0], MODULES[1], ("main.luau", &main)]),
            "40 dialogue 1\n41 dialogue 0",
            options,
        )
        .unwrap()
    };
    open("s.karst").step(30).unwrap().finish(true).unwrap();
    let mut run = open("s.karst");
    assert_eq!(
        run.labels().unwrap(),
        ["Fourmi", "As-tu 3 graines ; oui ?", "Who are you?", "No.", "Journal", "Graines", "{n}%1 left"]
    );
    assert_eq!(run.step(30).unwrap().labels().unwrap()[0], "An ant.");
    assert_eq!(run.hash(), open("other.karst").step(60).unwrap().hash());
}

#[test]
fn the_journal_keeps_its_order_and_tells_of_each_change() {
    law_with(
        &[],
        "game.on = { journal_changed = function(s, id) s.told ..= id end }",
        [
            "s.told = '' journal.write { id = 'b', title = 'B', text = 'one' } journal.write { id = 'a', title = 'A' }",
            "if t == 8 then journal.write { id = 'b', text = 'two' } journal.finish('a') journal.finish('a') end",
            "local b, a = table.unpack(journal.entries()) assert(b.title == 'B' and b.text == 'two' and a.finished and not journal.is_finished('b'))
            assert(s.told == 'baba' and not journal.has('c'))",
        ],
        60,
    );
}

#[test]
fn a_trigger_tells_of_characters_or_of_its_tag_as_they_come_and_go() {
    law_with(
        &[],
        "game.on = {} for _, name in { 'i', 'o', 'once', 'crate' } do game.on[name] = function(s, own) s.told ..= `{name}:{own.entity.name} ` end end",
        [
            "floor() s.told = '' s.c = world.spawn { name = 'c', character = true }
            for _, trigger in { { enter = 'i', leave = 'o' }, { enter = 'crate', tag = 'crate' } } do world.spawn { at = P(5, 1, 0), size_m = V(2, 2, 9), trigger = trigger } end
            world.spawn { at = P(8, 1, 0), size_m = 1, trigger = { enter = 'once', once = true } }
            world.spawn { name = 'b', tags = 'crate', shape = 'box', body = 'dynamic', at = P(5, 3, 3) }",
            "s.c:walk(V(if t < 150 then 4 else -4, 0, 0))",
            "assert(s.told == 'crate:b i:c o:c once:c i:c o:c ', s.told)",
        ],
        300,
    );
}

#[test]
fn a_camera_move_passes_its_places_faces_its_subject_and_gives_the_view_back() {
    law(
        "floor() s.c = world.spawn { character = true } camera.follow(s.c)",
        "if t == 10 then s.usual = camera.position camera.move { to = P(20, 5, 0), via = P(0, 30, 9), look_at = s.c, ticks = 60 } end
        if t == 40 then near(camera.position:distance(P(0, 30, 9)), 0, 1e-6) end
        if t == 100 then assert(camera.moving and camera.position == P(20, 5, 0)) near(vector.dot(camera.forward, vector.normalize(s.c.position - camera.position)), 1, 1e-5)
            sequence.start { { camera = { ticks = 20 } } } end",
        130,
        "assert(not camera.moving) near(camera.position:distance(s.usual), 0, 0.01)",
    );
}

#[test]
fn mistakes_are_named_with_their_remedies() {
    for (talk, table, code, wanted) in [
        (
            "start = { { text = 'a' } }, later = { { jump = 'strat' } }",
            "",
            "",
            "the node `later`, step 1|did you mean `start`",
        ),
        ("start = { { txet = 'a' } }", "", "", "did you mean `text`"),
        ("start = { text = 'a' }", "", "", "not a list of steps"),
        ("start = { { jump = 'start' } }", "", "", "goes round"),
        (
            "start = { { text = 'a', choices = { { text = 'b' } } } }",
            "",
            "dialogue.advance(2)",
            "has 1 choices",
        ),
        ("start = {}", "", "journal.finish('a')", "no entry `a`"),
        ("start = {}", "en,fr", "language.current = 'fra'", "did you mean `fr`"),
        ("start = {}", "en,fr\na,b\nc, d, e", "language.all()", "translations.csv:3|quotes"),
        ("start = {}", "sep=,\nen,fr\na,\"b\nc,d", "language.all()", "translations.csv:3|not closed"),
        ("start = {}", "en,fr\na,b\na,c", "language.all()", "translations.csv:3|line 2"),
    ] {
        let main = format!("return {{ start = function() dialogue.start {{ module = 'talk' }} {code} end }}");
        let game = files(&[
            ("main.luau", &main),
            ("talk.luau", &format!("return {{ {talk} }}")),
            ("translations.csv", table),
        ]);
        let error = Run::of(game, "").map(drop).unwrap_err().to_string();
        assert!(
            error.contains("main.luau:1") && wanted.split('|').all(|part| error.contains(part)),
            "{error}"
        );
    }
}
