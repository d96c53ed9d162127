//! What can be placed: the game's models and blueprints, and Karst's own shapes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant, SystemTime};

use egui::{
    Align2, Color32, ColorImage, DragAndDrop, FontId, Rect, ScrollArea, Sense, TextEdit, TextureHandle, Ui,
    pos2, vec2,
};
use karst_assets::Files;
use karst_assets::is_model;
use karst_core::{Error, Result};
use toml::Table;

use super::theme::{ACCENT, FAINT, RAISED, WELL};
use super::{palette, thumbnail};
use crate::Workshop;
use crate::objects::{stem, table};

const TILE: egui::Vec2 = vec2(78.0, 92.0);
const LOOK_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Asset {
    /// Its path, or a shape's name.
    key: String,
    fields: Table,
}

/// When its file was written, and its picture once that has been drawn.
type Thumbnail = (Option<SystemTime>, Option<TextureHandle>);

pub struct Assets {
    all: Vec<Asset>,
    looked: Option<Instant>,
    search: String,
    thumbnails: BTreeMap<String, Thumbnail>,
    /// To the thread that draws them, and from it, with how many it has.
    wanted: Sender<(String, Table)>,
    drawn: Receiver<(String, Option<ColorImage>)>,
    pending: usize,
    /// For a screenshot, which should have them all.
    pub waits: bool,
}

/// An image, or the sheet that is beside it.
fn is_sprite(files: &Files, path: &str) -> bool {
    let (stem, ending) = path.rsplit_once('.').unwrap_or_default();
    match &*ending.to_lowercase() {
        "json" => files.exists(&format!("{stem}.png")) && !karst_assets::tiled::is_tiled_map(files, path),
        "png" | "jpg" | "jpeg" | "webp" => {
            !path.starts_with("tests/") && !files.exists(&format!("{stem}.json"))
        }
        _ => false,
    }
}

pub fn models_of(files: &Files) -> Vec<String> {
    files.below("").into_iter().filter(|path| is_model(path)).collect()
}

impl Assets {
    pub fn new(files: &Files) -> Self {
        let ((wanted, orders), (finished, drawn), files) =
            (channel::<(String, Table)>(), channel(), files.clone());
        std::thread::spawn(move || {
            orders
                .into_iter()
                .try_for_each(|(key, fields)| finished.send((key, thumbnail::of(&files, &fields))))
        });
        Self {
            all: Vec::new(),
            looked: None,
            search: String::new(),
            thumbnails: BTreeMap::new(),
            wanted,
            drawn,
            pending: 0,
            waits: false,
        }
    }

    pub fn forget_blueprints(&mut self) {
        self.thumbnails.retain(|key, _| !key.ends_with(".luau"));
    }

    fn look(&mut self, files: &Files, is_flat: bool) {
        let asset = |key: &str, field: &str, value: toml::Value| Asset {
            key: key.to_owned(),
            fields: table([(field, value)]),
        };
        let paths = files.below("");
        let blueprints = paths
            .iter()
            .filter(|path| path.starts_with("blueprints/"))
            .filter_map(|path| Some(asset(path, "blueprint", path.strip_suffix(".luau")?.into())));
        self.all = paths
            .iter()
            .filter(|path| if is_flat { is_sprite(files, path) } else { is_model(path) })
            .map(|path| asset(path, if is_flat { "sprite" } else { "model" }, path.as_str().into()))
            .chain(blueprints)
            .collect();
        // A 2D game's objects are mostly its blueprints.
        self.all.sort_by_key(|own| is_flat && !own.fields.contains_key("blueprint"));
        self.all.extend(["box", "sphere", "capsule"].map(|shape| asset(shape, "shape", shape.into())));
        self.all.extend([
            asset("light", "light", table([("lumens", 1_500.into())]).into()),
            Asset { key: "empty".to_owned(), fields: Table::new() },
        ]);
        self.thumbnails.retain(|key, (written, _)| files.modified(key) == *written);
        self.looked = Some(Instant::now());
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|asset| &*asset.key)
    }

    pub fn place_ahead(&self, shop: &mut Workshop, index: usize) {
        let at = shop.looked_at();
        shop.place(self.all[index].fields.clone(), at);
    }

    pub fn search_box(&mut self, ui: &mut Ui, takes_keys: bool) {
        let response =
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(200.0));
        takes_keys.then(|| response.request_focus());
        ui.add(
            egui::Label::new(
                egui::RichText::new("Drag one into the view, or drop a file on the window").color(FAINT),
            )
            .truncate(),
        );
    }

    pub fn show(&mut self, shop: &mut Workshop, ui: &mut Ui) {
        if self.looked.is_none_or(|when| when.elapsed() > LOOK_EVERY) {
            self.look(&shop.play.files, shop.eye.is_flat);
        }
        while let Some((key, image)) = (self.pending > 0)
            .then(|| if self.waits { self.drawn.recv().ok() } else { self.drawn.try_recv().ok() })
            .flatten()
        {
            self.pending -= 1;
            let picture = image.map(|image| ui.ctx().load_texture(&key, image, Default::default()));
            self.thumbnails.entry(key).or_default().1 = picture;
        }
        let found: Vec<usize> = (0..self.all.len())
            .filter(|index| palette::matches(&self.all[*index].key, &self.search))
            .collect();
        let across =
            (((ui.available_width() - 10.0) / (TILE.x + ui.spacing().item_spacing.x)) as usize).max(1);
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
            ui,
            TILE.y,
            found.len().div_ceil(across),
            |ui, rows| {
                for row in found.chunks(across).take(rows.end).skip(rows.start) {
                    ui.horizontal(|ui| row.iter().for_each(|index| self.tile(shop, ui, *index)));
                }
            },
        );
    }

    fn tile(&mut self, shop: &mut Workshop, ui: &mut Ui, index: usize) {
        let (asset, (area, tile)) = (&self.all[index], ui.allocate_exact_size(TILE, Sense::click_and_drag()));
        let (_, picture) = self.thumbnails.entry(asset.key.clone()).or_insert_with(|| {
            self.pending +=
                usize::from(self.wanted.send((asset.key.clone(), shop.resolved(&asset.fields))).is_ok());
            (shop.play.files.modified(&asset.key), None)
        });
        let (painter, square) =
            (ui.painter_at(area), Rect::from_min_size(area.min, egui::Vec2::splat(TILE.x)).shrink(4.0));
        painter.rect_filled(area, 5.0, if tile.hovered() { RAISED } else { WELL });
        match picture {
            Some(picture) => {
                _ = painter.image(
                    picture.id(),
                    square,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                )
            }
            None => super::theme::sign(&painter, square.center(), 16.0, asset.key == "light", FAINT),
        }
        let color = if asset.fields.contains_key("blueprint") { ACCENT } else { ui.visuals().text_color() };
        painter.text(
            area.center_bottom() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            stem(&asset.key),
            FontId::proportional(11.5),
            color,
        );
        tile.dnd_set_drag_payload(asset.clone());
        if tile.on_hover_text(&asset.key).double_clicked() {
            self.place_ahead(shop, index);
        }
    }

    pub fn drop_in_view(&mut self, shop: &mut Workshop, ui: &mut Ui) {
        let Some((asset, pointer)) =
            DragAndDrop::payload::<Asset>(ui.ctx()).zip(ui.input(|input| input.pointer.latest_pos()))
        else {
            return;
        };
        let painter =
            ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("dragged")));
        if let Some((_, Some(picture))) = self.thumbnails.get(&asset.key) {
            painter.image(
                picture.id(),
                Align2::CENTER_BOTTOM.anchor_size(pointer, vec2(72.0, 72.0)),
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        painter.circle_filled(pointer, 3.0, ACCENT);
        if shop.eye.area.contains(pointer) && ui.input(|input| input.pointer.any_released()) {
            let ray = shop.eye.ray(pointer);
            let at = shop.surface_under(ray, None).unwrap_or(ray.at(shop.eye.distance_m));
            shop.place(asset.fields.clone(), at);
        }
    }

    /// Places a file that was dropped on the window, copying it into the game if it is not there.
    pub fn import(&mut self, shop: &mut Workshop, file: &Path) {
        let copied = copy_in(&shop.play.files, file);
        match shop.report(copied) {
            Some(path)
                if if shop.eye.is_flat { is_sprite(&shop.play.files, &path) } else { is_model(&path) } =>
            {
                let at = shop.looked_at();
                shop.place(table([(if shop.eye.is_flat { "sprite" } else { "model" }, path.into())]), at);
                shop.settle();
            }
            Some(path) => shop.say(format!("Copied to {path}")),
            None => {}
        }
        self.looked = None;
    }
}

/// Returns its path in the game. A model's textures and buffers come too, and nothing is overwritten.
fn copy_in(game: &Files, file: &Path) -> Result<String> {
    let (real, stamps) = (file.canonicalize().unwrap_or(file.to_owned()), karst_assets::Stamps::default());
    if let Some(inside) =
        game.folder().and_then(|folder| real.strip_prefix(folder).ok()).filter(|_| real.is_file())
    {
        return Ok(inside.to_string_lossy().replace('\\', "/"));
    }
    let (files, path) = Files::lone_file(file)?;
    is_model(&path).then(|| karst_assets::load_model(&files.noting(&stamps), &path)).transpose()?;
    let mut paths: Vec<String> =
        stamps.paths().into_iter().chain([path.clone()]).filter_map(|own| files.find(&own).ok()).collect();
    paths.sort();
    paths.dedup();
    let folders = path
        .split_inclusive('/')
        .filter(|own| own.ends_with('/'))
        .scan(String::new(), |all, own| Some(std::mem::take(all) + own).inspect(|own| all.clone_from(own)));
    let shared = folders
        .take_while(|folder| paths.iter().all(|own| own.starts_with(folder)))
        .last()
        .unwrap_or_default();
    let contents = paths
        .iter()
        .map(|own| Ok((&own[shared.len()..], files.read(own, u64::MAX)?)))
        .collect::<Result<Vec<_>>>()?;
    let homes = (paths.len() == 1)
        .then(|| "assets".to_owned())
        .into_iter()
        .chain([format!("assets/{}", stem(&path))])
        .chain((2..100).map(|count| format!("assets/{}-{count}", stem(&path))));
    let is_free = |home: &String| {
        contents.iter().all(|(own, bytes)| {
            let path = format!("{home}/{own}");
            !game.exists(&path) || game.read(&path, u64::MAX).is_ok_and(|old| old == *bytes)
        })
    };
    let home = homes.into_iter().find(is_free).ok_or_else(|| {
        Error::new("the game has many others of this name").in_file(file.display()).remedy("rename it")
    })?;
    contents.iter().try_for_each(|(own, bytes)| {
        karst_game::output::write_file(&game.place_for(&format!("{home}/{own}"))?, bytes)
    })?;
    Ok(format!("{home}/{}", &path[shared.len()..]))
}
