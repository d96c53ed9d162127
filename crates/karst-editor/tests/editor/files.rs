//! Nothing is lost: to a kill, to a save that is cut short, or to another program.

use glam::DVec2;
use karst_core::Error;
use karst_editor::document::Document;

use crate::support::{Folder, SCENE, height_m, raise, shift};

#[test]
fn unsaved_work_is_offered_back_up_to_the_last_whole_record() {
    let folder = Folder::with(SCENE);
    let mut shop = folder.open();
    raise(&mut shop, DVec2::ZERO);
    shift(&mut shop, "crate");
    shop.document.write_journal().unwrap();
    let wanted = (shop.scene().text(), height_m(&shop, DVec2::ZERO));
    shift(&mut shop, "lid");
    shop.document.write_journal().unwrap();
    drop(shop);
    let journal = std::fs::read(folder.path(".karst/journal")).unwrap();
    std::fs::write(folder.path(".karst/journal"), &journal[..journal.len() - 3]).unwrap();

    // Leaving without an answer keeps it.
    folder.open().document.write_journal().unwrap();
    let mut shop = folder.open();
    assert!(shop.document.has_left_over() && folder.scene() == SCENE);
    shop.document.settle_left_over(true);
    shop.settle();
    assert_eq!((shop.scene().text(), height_m(&shop, DVec2::ZERO)), wanted);
    assert!(shop.save());
    drop(shop);
    assert!(!folder.open().document.has_left_over());
}

#[test]
fn an_unsaved_recipe_is_restored_even_while_the_game_fails_to_start() {
    let folder = Folder::with(SCENE);
    let mut shop = folder.open();
    let (path, text) = shop.document.draft.texts.iter().find(|(path, _)| *path != "karst.toml").unwrap();
    let (path, edited) = (path.clone(), format!("{text}# Edited.\n"));
    shop.document.draft.texts.insert(path.clone(), edited.as_str().into());
    shop.document.write_journal().unwrap();
    drop(shop);

    folder.write("main.luau", "return { start = function() error('not yet') end }");
    let mut shop = folder.open();
    shop.document.settle_left_over(true);
    assert!(shop.save());
    assert_eq!(std::fs::read_to_string(folder.path(&path)).unwrap(), edited);
}

#[test]
fn a_save_that_is_cut_short_anywhere_leaves_both_files_old_or_both_new() {
    let outcomes = [0, 1, 2].map(|mut steps: i32| {
        let folder = Folder::with(SCENE);
        let mut shop = folder.open();
        raise(&mut shop, DVec2::ZERO);
        shift(&mut shop, "crate");
        _ = shop.document.save_in_steps(|| {
            steps -= 1;
            if steps < 0 { Err(Error::new("the power is cut")) } else { Ok(()) }
        });
        drop(shop);
        drop(Document::open(&folder.files()).unwrap());
        [folder.scene() != SCENE, folder.edited_chunks() > 0]
    });
    assert_eq!(outcomes, [[false; 2], [true; 2], [true; 2]]);
}

#[test]
fn a_file_changed_outside_is_reloaded_or_raises_a_choice() {
    let folder = Folder::with(SCENE);
    let mut shop = folder.open();
    let theirs = SCENE.replace("nobody", "somebody");
    folder.write("scenes/main.toml", &theirs);
    shop.document.look_outside();
    assert_eq!(shop.scene().text(), theirs);

    for keeps_mine in [true, false] {
        shift(&mut shop, "lid");
        let mine = shop.scene().text().replace("somebody", "nobody");
        folder.write("scenes/main.toml", SCENE);
        assert!(!shop.save() && folder.scene() == SCENE);
        assert_eq!(shop.document.conflicts, ["scenes/main.toml"]);
        shop.document.choose(keeps_mine);
        assert!(shop.save());
        assert_eq!(folder.scene(), if keeps_mine { &*mine } else { SCENE });
    }
}

#[test]
fn a_merge_conflict_or_a_typo_is_reported_by_line_and_never_overwritten() {
    for fault in ["<<<<<<< HEAD", "at = [0, 1 0]"] {
        let broken = SCENE.replace("at = [0, 1, 0]", fault);
        let folder = Folder::with(&broken);
        let mut shop = folder.open();
        let said = shop.document.faults["scenes/main.toml"].to_string();
        assert!(said.contains("main.toml:14"), "{said}");
        shop.place("shape = 'box'".parse().unwrap(), glam::DVec3::ZERO);
        assert!(!shop.save());
        assert_eq!(folder.scene(), broken);

        folder.write("scenes/main.toml", SCENE);
        shop.document.look_outside();
        shop.document.choose(true);
        assert!(shop.save());
        assert!(folder.scene().strip_prefix(SCENE).unwrap().contains("[objects.box-"));
    }
}

#[test]
fn a_second_editor_is_turned_away() {
    let folder = Folder::with(SCENE);
    let _first = folder.open();
    assert!(Document::open(&folder.files()).err().unwrap().to_string().contains("another editor"));
}

#[test]
fn work_that_was_given_up_for_the_file_is_not_offered_back() {
    let folder = Folder::with(SCENE);
    let mut shop = folder.open();
    shift(&mut shop, "crate");
    shop.document.write_journal().unwrap();
    folder.write("scenes/main.toml", &SCENE.replace("nobody", "somebody"));
    shop.document.look_outside();
    shop.document.choose(false);
    shop.document.write_journal().unwrap();
    drop(shop);
    assert!(!folder.open().document.has_left_over());
}

#[test]
fn a_scene_s_name_must_suit_every_system() {
    let folder = Folder::with(SCENE);
    let document = Document::open(&folder.files()).unwrap();
    assert_eq!(document.scene_named("cave-2").unwrap(), "scenes/cave-2.toml");
    for name in ["con", "NUL", "com1", "../up", "a b", ""] {
        assert!(document.scene_named(name).is_err(), "{name}");
    }
}
