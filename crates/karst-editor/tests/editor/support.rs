use std::path::PathBuf;

use glam::DVec2;
use karst_app::{Play, PlayOptions, Show, Subject};
use karst_assets::Files;
use karst_editor::Workshop;
use karst_editor::document::Document;
use karst_game::Settings;
use karst_sim::SpaceId;
use karst_world::{Authored, Brush, Stroke};

pub const SCENE: &str = r#"# The camp.
format = 1

# Keep this by the fire.
[objects.crate]
name = "crate"
shape = 'box'   # for now
at = [ 1.0, 0.5, -2 ]
owner = "nobody"

[objects.lid]
shape = "box"
parent = "crate"
at = [0, 1, 0]

[notes]
text = """
[objects.not-one]
"""

[objects.lost]
model = "assets/lost.glb"
at = [9, 0, 9]
"#;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(scene: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("main.luau", "return { start = function() terrain.generate { preset = 'flat' } end }");
        folder.write("scenes/main.toml", scene);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The file's time changes, however coarse the clock is.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        let before = path.metadata().and_then(|own| own.modified());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        if let Ok(before) = before {
            let file = std::fs::File::options().write(true).open(path).unwrap();
            file.set_modified(before + std::time::Duration::from_secs(5)).unwrap();
        }
    }

    pub fn scene(&self) -> String {
        std::fs::read_to_string(self.path("scenes/main.toml")).unwrap()
    }

    pub fn edited_chunks(&self) -> usize {
        let layer = Authored::open(&self.path("world.karst")).unwrap_or_default().layer;
        layer.keys().filter(|key| key.level == 0).count()
    }

    pub fn files(&self) -> Files {
        Files::game(self.0.path()).unwrap()
    }

    pub fn open(&self) -> Workshop {
        let subject = Subject { name: "trial".to_owned(), files: self.files(), model: None };
        let document = Document::open(&subject.files).unwrap();
        let options = PlayOptions { is_attended: true, ..PlayOptions::default() };
        let mut play = Play::new(&subject, &Settings::default(), options).unwrap();
        play.session.game.world_mut().lend_authored(document.authored()).unwrap();
        let mut shop = Workshop::new(play, document);
        shop.play.start().unwrap();
        shop.settle();
        shop
    }
}

pub fn raise(shop: &mut Workshop, at: DVec2) {
    shop.stroke("Raise", Brush { at, radius_m: 6.0, hardness: 0.5, strength: 1.0 }, Stroke::Raise(2.0));
    shop.settle();
}

pub fn height_m(shop: &Workshop, at: DVec2) -> f32 {
    shop.play.session.game.world().terrain(SpaceId::default()).unwrap().heights_m(&[at.x], &[at.y])[0]
}

pub fn shift(shop: &mut Workshop, id: &str) {
    let mut pose = shop.scene().pose(id).unwrap();
    pose.position.x += 3.0;
    shop.edit("Move").set_pose(&id.into(), pose);
    shop.settle();
}
