//! What can be done to a scene's objects. A child's place and turn are from its parent's.

use std::collections::BTreeSet;

use glam::{DQuat, DVec3, EulerRot, Vec3};
use karst_core::WORLD_LIMIT_M;
use karst_sim::Pose;
use rustc_hash::FxHashMap;
use toml::{Table, Value};

use crate::document::{Id, Key, Piece, Scene};

const MOST_ANCESTORS: usize = 60;
/// A new object's keys come in this order, and then the rest.
const FIRST_KEYS: [&str; 10] =
    ["name", "blueprint", "model", "sprite", "shape", "water", "parent", "at", "rotation_deg", "scale"];

pub fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|own| own as f64)).filter(|own| own.is_finite())
}

/// One number stands for all three.
pub fn triple(value: &Value) -> Option<DVec3> {
    match value.as_array().map(Vec::as_slice) {
        Some([x, y, z]) => Some(DVec3::new(number(x)?, number(y)?, number(z)?)),
        _ => number(value).map(DVec3::splat),
    }
}

/// To a thousandth, which is finer than a hand, and reads well.
pub fn written(number: f64) -> Value {
    let number = (number * 1e3).round() / 1e3 + 0.0;
    if number.fract() == 0.0 && number.abs() < 1e15 {
        Value::Integer(number as i64)
    } else {
        Value::Float(number)
    }
}

pub fn written_triple(numbers: DVec3) -> Value {
    Value::Array(numbers.to_array().map(written).into())
}

pub fn table<const N: usize>(fields: [(&str, Value); N]) -> Table {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn kind_of(fields: &Table) -> &str {
    let named =
        ["blueprint", "model", "sprite", "shape"].into_iter().find_map(|key| fields.get(key)?.as_str());
    named
        .map(stem)
        .or(["water", "light"].into_iter().find(|key| fields.contains_key(*key)))
        .unwrap_or("empty")
}

impl Piece {
    pub fn title(&self) -> &str {
        self.text_of("name").unwrap_or_else(|| kind_of(&self.fields))
    }

    pub fn own_pose(&self) -> Pose {
        let field = |key: &str| self.fields.get(key).and_then(triple);
        let DVec3 { x: yaw, y: pitch, z: roll } =
            field("rotation_deg").unwrap_or_default().map(f64::to_radians);
        let scale = field("scale").map_or(Vec3::ONE, |own| own.as_vec3());
        Pose {
            position: field("at").unwrap_or_default(),
            rotation: DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
            scale,
        }
    }
}

impl Scene {
    /// Nearest first.
    pub fn ancestors(&self, id: &str) -> impl Iterator<Item = &Piece> {
        let parent = |piece: &&Piece| self.object(piece.text_of("parent")?).map(|own| &**own);
        std::iter::successors(self.object(id).map(|own| &**own), parent).skip(1).take(MOST_ANCESTORS)
    }

    fn parent_pose(&self, id: &str) -> (DVec3, DQuat) {
        let outward = |(position, rotation): (DVec3, DQuat), own: Pose| {
            (own.position + own.rotation * position, own.rotation * rotation)
        };
        self.ancestors(id).map(Piece::own_pose).fold((DVec3::ZERO, DQuat::IDENTITY), outward)
    }

    /// In the world.
    pub fn pose(&self, id: &str) -> Option<Pose> {
        let (own, (position, rotation)) = (self.object(id)?.own_pose(), self.parent_pose(id));
        Some(Pose { position: position + rotation * own.position, rotation: rotation * own.rotation, ..own })
    }

    /// Writes only the keys that differ.
    pub fn set_pose(&mut self, id: &Id, pose: Pose) {
        let Some(old) = self.object(id).map(|own| own.own_pose()) else { return };
        let (key, (position, rotation)) = (Key::Object(id.clone()), self.parent_pose(id));
        let at = rotation.inverse()
            * (pose.position.clamp(DVec3::splat(-WORLD_LIMIT_M), DVec3::splat(WORLD_LIMIT_M)) - position);
        if !at.abs_diff_eq(old.position, 5e-4) {
            self.set(&key, &["at"], Some(written_triple(at)));
        }
        let turn = (rotation.inverse() * pose.rotation).normalize();
        if turn.dot(old.rotation).abs() < 1.0 - 1e-12 {
            self.set(
                &key,
                &["rotation_deg"],
                Some(written_triple(DVec3::from(turn.to_euler(EulerRot::YXZ)).map(f64::to_degrees))),
            );
        }
        if pose.scale != old.scale {
            let scale = pose.scale.as_dvec3().map(|own| own.abs().clamp(1e-3, 1e5).copysign(own));
            self.set(
                &key,
                &["scale"],
                Some(if scale == DVec3::splat(scale.x) { written(scale.x) } else { written_triple(scale) }),
            );
        }
    }

    /// Its end is random, so that two people's additions do not clash.
    fn new_id(&self, kind: &str) -> Id {
        let word: String =
            kind.chars().filter(|own| own.is_ascii_alphanumeric() || *own == '_').take(24).collect();
        let fresh = || {
            format!(
                "{}-{}",
                if word.is_empty() { "object" } else { &word },
                (0..4).map(|_| fastrand::digit(36)).collect::<String>()
            )
        };
        std::iter::repeat_with(fresh).find(|id| self.object(id).is_none()).expect("it never ends").into()
    }

    pub fn add(&mut self, fields: Table) -> Id {
        let id = self.new_id(kind_of(&fields));
        let mut fields: Vec<_> = fields.into_iter().collect();
        fields
            .sort_by_key(|(key, _)| FIRST_KEYS.iter().position(|own| own == key).unwrap_or(FIRST_KEYS.len()));
        let lines: String =
            fields.iter().map(|(key, value)| format!("{} = {value}\n", toml_edit::Key::new(key))).collect();
        self.put(
            Piece::new(Key::Object(id.clone()), format!("\n[objects.{id}]\n{lines}"))
                .expect("it was just written as TOML"),
        );
        id
    }

    /// After two people's edits have been put together, an object may have lost its parent, or be its own.
    pub fn mend(&mut self) {
        let children = self.pieces().filter(|piece| piece.fields.contains_key("parent"));
        for id in children.filter_map(|piece| piece.id().cloned()).collect::<Vec<_>>() {
            if self.ancestors(&id).next().is_none() || self.ancestors(&id).any(|own| own.id() == Some(&id)) {
                self.set(&Key::Object(id), &["parent"], None);
            }
        }
    }

    /// Those whose parents are not among them.
    pub fn tops(&self, ids: &BTreeSet<Id>) -> Vec<Id> {
        let is_top = |id: &&Id| {
            self.object(id).is_some()
                && !self.ancestors(id).filter_map(Piece::id).any(|own| ids.contains(own))
        };
        ids.iter().filter(is_top).cloned().collect()
    }

    /// By their parent's id, in the file's order.
    pub fn families(&self) -> FxHashMap<&str, Vec<&Id>> {
        let mut families: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (parent, id) in self.pieces().filter_map(|piece| Some((piece.text_of("parent")?, piece.id()?))) {
            families.entry(parent).or_default().push(id);
        }
        families
    }

    /// Each comes before its children.
    pub fn with_children(&self, ids: &BTreeSet<Id>) -> Vec<Id> {
        let (families, mut all, mut done) = (self.families(), self.tops(ids), 0);
        let mut seen: BTreeSet<Id> = all.iter().cloned().collect();
        while done < all.len() {
            let children = families.get(&*all[done]).into_iter().flatten().map(|id| Id::clone(id));
            all.extend(children.filter(|id| seen.insert(id.clone())).collect::<Vec<_>>());
            done += 1;
        }
        all
    }

    pub fn delete(&mut self, ids: &BTreeSet<Id>) {
        self.with_children(ids).into_iter().for_each(|id| self.remove(&Key::Object(id)));
    }

    /// With their children. Returns the copies of `tops`.
    pub fn duplicate(&mut self, ids: &BTreeSet<Id>) -> BTreeSet<Id> {
        let (tops, mut copies): (_, FxHashMap<Id, Id>) = (self.tops(ids), FxHashMap::default());
        for id in self.with_children(ids) {
            let mut fields = self.object(&id).map(|own| own.fields.clone()).unwrap_or_default();
            let parent =
                fields.get("parent").and_then(|own| copies.get(own.as_str()?)).map(|own| Value::from(&**own));
            fields.extend(parent.map(|parent| ("parent".to_owned(), parent)));
            copies.insert(id, self.add(fields));
        }
        tops.iter().map(|id| copies[id].clone()).collect()
    }

    /// It stays where it is. Nothing becomes a child of its own children.
    pub fn set_parent(&mut self, id: &Id, parent: Option<&Id>) {
        let is_fine = |parent: &Id| {
            let line: Vec<_> = self.ancestors(parent).filter_map(Piece::id).collect();
            parent != id
                && self.object(parent).is_some()
                && !line.contains(&id)
                && line.len() < MOST_ANCESTORS / 4
        };
        if let Some(pose) = self.pose(id).filter(|_| parent.is_none_or(is_fine)) {
            self.set(&Key::Object(id.clone()), &["parent"], parent.map(|own| Value::from(&**own)));
            self.set_pose(id, pose);
        }
    }
}
