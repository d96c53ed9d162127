//! Selects objects by a click or a box, and drags them by their handles or their bodies.

use egui::{DragValue, Pos2, Rect, StrokeKind, Ui};
use glam::{DQuat, DVec3, Vec3Swizzles};
use karst_sim::Pose;

use super::gizmo::{Gizmo, Handle, Handles};
use super::{Tool, Work};
use crate::document::{Id, Scene};
use crate::panels::theme::ACCENT;
use crate::viewport::Sketch;

/// A pointer that has moved less, in points, has only clicked.
const SLACK: f32 = 4.0;

pub struct Select {
    handles: Option<Handles>,
    /// Where the button went down, and where the pointer last was if it has left there.
    from: Pos2,
    to: Option<Pos2>,
    held: Option<Held>,
}

struct Held {
    gizmo: Gizmo,
    handle: Handle,
    /// As they were, so that a drag which comes back changes nothing.
    scene: Scene,
    poses: Vec<(Id, Pose)>,
}

impl Select {
    pub fn new(handles: Option<Handles>) -> Self {
        Self { handles, from: Pos2::ZERO, to: None, held: None }
    }

    fn gizmo(&self, Work { shop, shared, .. }: &Work) -> Option<Gizmo> {
        let (handles, pose) = (self.handles?, shop.scene().pose(shop.active.as_ref()?)?);
        let rotation =
            if shared.is_local || handles == Handles::Scale { pose.rotation } else { DQuat::IDENTITY };
        let sample: Vec<DVec3> = shop
            .selection
            .iter()
            .step_by(shop.selection.len() / 64 + 1)
            .filter_map(|id| Some(shop.scene().pose(id)?.position))
            .collect();
        Some(Gizmo { handles, centre: sample.iter().sum::<DVec3>() / sample.len().max(1) as f64, rotation })
    }

    fn hold(&mut self, work: &Work, gizmo: Gizmo, handle: Handle) {
        let scene = work.shop.scene().clone();
        // One that has no scale of its own may have its blueprint's.
        let shown = |id: &Id| {
            work.shop
                .play
                .session
                .game
                .world()
                .pose(work.shop.stage.entity(id)?)
                .ok()
                .filter(|_| gizmo.handles == Handles::Scale)
        };
        let pose = |id: &Id| {
            scene.pose(id).map(|own| Pose { scale: shown(id).map_or(own.scale, |shown| shown.scale), ..own })
        };
        let poses = scene
            .tops(&work.shop.selection)
            .into_iter()
            .filter_map(|id| Some((id.clone(), pose(&id)?)))
            .collect();
        self.held = Some(Held { gizmo, handle, scene, poses });
    }
}

impl Tool for Select {
    fn name(&self) -> &str {
        self.handles.map_or("Select", |handles| ["Move", "Rotate", "Scale"][handles as usize])
    }

    fn keys(&self) -> &'static [&'static str] {
        self.handles.map_or(&["Q"], |handles| [&["W", "G"][..], &["E", "R"], &["S"]][handles as usize])
    }

    fn help(&self) -> &str {
        "Click or drag a box to select, and Shift adds. Ctrl snaps. The right and middle buttons move the view."
    }

    fn options(&mut self, ui: &mut Ui, Work { shared, .. }: Work) {
        ui.checkbox(&mut shared.snaps, "Snap to");
        for (step, suffix) in shared.snap_steps.iter_mut().zip([" m", "°", "×"]) {
            let speed = *step / 50.0;
            ui.add(DragValue::new(step).range(0.01..=90.0).speed(speed).max_decimals(2).suffix(suffix));
        }
        ui.checkbox(&mut shared.is_local, "Own axes");
    }

    fn press(&mut self, work: Work) {
        (self.from, self.to, self.held) = (work.hand.pointer, None, None);
        if let Some((gizmo, handle)) =
            self.gizmo(&work).and_then(|own| Some((own, own.handle_at(&work.shop.eye, self.from)?)))
        {
            return self.hold(&work, gizmo, handle);
        }
        let is_moving = self.handles == Some(Handles::Move) && !work.hand.keys.shift;
        let Some(id) = is_moving.then(|| work.shop.object_at(self.from)).flatten() else { return };
        if !work.shop.selection.contains(&id) {
            work.shop.select([id]);
        }
        self.gizmo(&work).into_iter().for_each(|gizmo| self.hold(&work, gizmo, Handle::Middle));
    }

    fn drag(&mut self, Work { shop, shared, hand }: Work, seconds: f64) {
        self.to = Some(hand.pointer).filter(|own| self.to.is_some() || own.distance(self.from) > SLACK);
        // A mouse moves many times in a tick.
        let Some((Held { gizmo, handle, scene, poses }, to)) =
            self.held.as_ref().zip(self.to).filter(|_| seconds > 0.0)
        else {
            return;
        };
        let steps = (shared.snaps != hand.keys.ctrl).then_some(shared.snap_steps);
        let Some(change) = gizmo.change(&shop.eye, *handle, [self.from, to], steps) else { return };
        let mut scene = scene.clone();
        for (id, before) in poses {
            let mut pose = change(*before);
            if (gizmo.handles, *handle) == (Handles::Move, Handle::Middle) {
                // What stands on the ground follows it.
                let heights_m = shop.height_m(before.position.xz()).zip(shop.height_m(pose.position.xz()));
                pose.position.y += heights_m
                    .filter(|(was_m, _)| (before.position.y - shop.lift_m(id) - was_m).abs() < 0.3)
                    .map_or(0.0, |(was_m, is_m)| is_m - was_m);
            }
            scene.set_pose(id, pose);
        }
        *shop.edit(["Move", "Rotate", "Scale"][gizmo.handles as usize]) = scene;
    }

    fn release(&mut self, Work { shop, shared, hand }: Work) {
        self.drag(Work { shop, shared, hand }, 1.0);
        match (self.held.take(), self.to.take(), hand.keys.shift) {
            (Some(_), Some(_), _) | (Some(Held { handle: Handle::Axis(_), .. }), ..) => {}
            (None, Some(to), adds) => {
                let kept = if adds { shop.selection.clone() } else { Default::default() };
                shop.select(kept.into_iter().chain(shop.objects_in(Rect::from_two_pos(self.from, to))));
            }
            (_, None, true) => shop.object_at(self.from).into_iter().for_each(|id| shop.toggle(id)),
            (held, None, false) => {
                let found = shop.object_at(self.from);
                (found.is_some() || held.is_none()).then(|| shop.select(found));
            }
        }
    }

    fn sketch(&mut self, work: Work, sketch: &Sketch) {
        if let (None, Some(to)) = (&self.held, self.to) {
            sketch.painter.rect(
                Rect::from_two_pos(self.from, to),
                0.0,
                ACCENT.gamma_multiply(0.15),
                (1.0, ACCENT),
                StrokeKind::Inside,
            );
        }
        if let Some(gizmo) = self.gizmo(&work) {
            let hovered = || {
                gizmo
                    .handle_at(&work.shop.eye, work.hand.pointer)
                    .filter(|_| work.hand.is_near && !work.hand.is_down)
            };
            gizmo.sketch(&work.shop.eye, self.held.as_ref().map(|held| held.handle).or_else(hovered), sketch);
        }
    }
}
