//! The scene's objects as a tree. Only the rows that are in sight are laid out, so any number are as quick as a few.

use std::collections::BTreeSet;

use egui::{Align2, FontId, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::palette::matches;
use super::theme::{self, CHOSEN, FAINT, FAULT, RAISED};
use crate::Workshop;
use crate::document::Id;

const ROW: f32 = 20.0;
const INDENT: f32 = 14.0;

struct Row {
    id: Id,
    depth: u8,
    has_children: bool,
}

#[derive(Default)]
pub struct Outliner {
    search: String,
    folded: BTreeSet<Id>,
    rows: Vec<Row>,
    /// The stage's count of changes when the rows were made.
    made_at: Option<u64>,
    /// The one that was last scrolled to.
    revealed: Option<Id>,
}

impl Outliner {
    fn make_rows(&mut self, shop: &Workshop) {
        let (scene, families) = (shop.scene(), shop.scene().families());
        let is_top = |piece: &&std::sync::Arc<crate::document::Piece>| match &*self.search {
            "" => piece.text_of("parent").is_none_or(|parent| scene.object(parent).is_none()),
            typed => matches(piece.title(), typed) || piece.id().is_some_and(|id| matches(id, typed)),
        };
        let mut waiting: Vec<(&Id, u8)> =
            scene.pieces().filter(is_top).filter_map(|piece| Some((piece.id()?, 0))).collect();
        waiting.reverse();
        self.rows.clear();
        while let Some((id, depth)) = waiting.pop() {
            let children = families.get(&**id).filter(|_| self.search.is_empty());
            self.rows.push(Row { id: id.clone(), depth, has_children: children.is_some() });
            waiting.extend(
                children
                    .filter(|_| !self.folded.contains(id))
                    .into_iter()
                    .flatten()
                    .rev()
                    .map(|child| (*child, depth + 1)),
            );
        }
    }

    pub fn show(&mut self, shop: &mut Workshop, ui: &mut Ui) {
        ui.horizontal(|ui| {
            theme::heading(ui, &format!("{} objects", shop.stage.actors.len()));
            let has_changed = ui
                .add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY))
                .changed();
            self.made_at.take_if(|_| has_changed);
        });
        if self.made_at.replace(shop.stage.cast_changes) != Some(shop.stage.cast_changes) {
            self.make_rows(shop);
        }
        let mut area = ScrollArea::vertical().id_salt("rows").auto_shrink(false).min_scrolled_height(0.0);
        if std::mem::replace(&mut self.revealed, shop.active.clone()) != shop.active {
            let row = shop.active.as_ref().and_then(|id| self.rows.iter().position(|row| row.id == *id));
            area = row.into_iter().fold(area, |area, row| {
                area.vertical_scroll_offset((row as f32 * ROW - ui.available_height() / 2.0).max(0.0))
            });
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let shown = area.show_rows(ui, ROW, self.rows.len(), |ui, range| {
            range.for_each(|index| self.row(shop, ui, index))
        });
        self.rows.is_empty().then(|| {
            ui.painter().text(
                shown.inner_rect.center(),
                Align2::CENTER_CENTER,
                "Drag something in from Assets",
                FontId::proportional(13.0),
                FAINT,
            )
        });
    }

    fn row(&mut self, shop: &mut Workshop, ui: &mut Ui, index: usize) {
        let Row { id, depth, has_children } = &self.rows[index];
        let (area, row) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click_and_drag());
        let (start, painter, font) = (
            area.left_center() + vec2(INDENT * f32::from(*depth + 1), 0.0),
            ui.painter_at(area),
            FontId::proportional(13.0),
        );
        let is_selected = shop.selection.contains(id);
        (is_selected || row.contains_pointer())
            .then(|| painter.rect_filled(area, 3.0, if is_selected { CHOSEN } else { RAISED }));
        has_children.then(|| super::theme::arrow(&painter, start - vec2(7.0, 0.0), self.folded.contains(id)));
        let color = if shop.stage.marked.get(id).is_some_and(Option::is_some) {
            FAULT
        } else {
            ui.visuals().text_color()
        };
        painter.text(
            start + vec2(2.0, 0.0),
            Align2::LEFT_CENTER,
            shop.scene().object(id).map_or("", |own| own.title()),
            font,
            color,
        );
        painter.text(
            area.right_center() - vec2(12.0, 0.0),
            Align2::RIGHT_CENTER,
            id.rsplit('-').next().unwrap_or(id),
            FontId::monospace(10.5),
            FAINT,
        );
        row.dnd_set_drag_payload(id.clone());
        if let Some(dragged) = row.dnd_release_payload::<Id>().filter(|dragged| **dragged != *id) {
            let children = if shop.selection.contains(&*dragged) {
                shop.scene().tops(&shop.selection)
            } else {
                vec![Id::clone(&dragged)]
            };
            children.iter().for_each(|child| shop.edit("Change parent").set_parent(child, Some(id)));
        }
        if !row.clicked() {
            return;
        }
        let (keys, anchor) = (
            ui.input(|input| input.modifiers),
            shop.active.as_ref().and_then(|active| self.rows.iter().position(|own| own.id == *active)),
        );
        if *has_children && row.interact_pointer_pos().is_some_and(|pointer| pointer.x < start.x) {
            _ = self.folded.remove(id) || self.folded.insert(id.clone());
            self.made_at = None;
        } else if let Some(anchor) = anchor.filter(|_| keys.shift) {
            shop.select(self.rows[anchor.min(index)..=anchor.max(index)].iter().map(|own| own.id.clone()));
        } else if keys.ctrl {
            shop.toggle(id.clone());
        } else {
            shop.select([id.clone()]);
        }
        self.revealed.clone_from(&shop.active);
        row.double_clicked().then(|| shop.focus());
    }
}
