//! Which keys, buttons and sticks send which actions.

use std::collections::BTreeMap;
use std::sync::Arc;

use karst_core::Result;
use karst_sim::{check_own_action, control_named};
use toml::Value;

use super::values::wrong;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Binding {
    pub control: &'static str,
    /// 1, or −1 for a control that was written with a minus.
    pub sign: f64,
}

impl Binding {
    pub fn name(&self) -> String {
        format!("{}{}", if self.sign < 0.0 { "-" } else { "" }, self.control)
    }
}

/// An action's value is the sum of its controls, kept within ±1.
#[derive(Debug, Clone, PartialEq)]
pub struct Bindings(pub Arc<BTreeMap<String, Vec<Binding>>>);

impl Default for Bindings {
    fn default() -> Self {
        let defaults = [
            ("right", "D -A Right -Left LeftStickX PadRight -PadLeft"),
            ("forward", "W -S Up -Down LeftStickY PadUp -PadDown"),
            ("jump", "Space PadSouth"),
        ];
        let parse = |names: &str| {
            names.split(' ').map(|name| binding(name).expect("the defaults are valid")).collect()
        };
        Self(Arc::new(
            defaults.into_iter().map(|(action, names)| (action.to_owned(), parse(names))).collect(),
        ))
    }
}

impl Bindings {
    /// Copies share one map until then, since each frame takes some.
    pub(super) fn change(&mut self) -> &mut BTreeMap<String, Vec<Binding>> {
        Arc::make_mut(&mut self.0)
    }

    pub(super) fn set(&mut self, action: &str, value: &Value) -> Result<()> {
        let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let names = names
            .iter()
            .map(|name| name.as_str().ok_or_else(|| wrong(name, "names in quotes, such as \"Space\"")));
        self.bind(action, &names.collect::<Result<Vec<_>>>()?)
    }

    pub fn bind(&mut self, action: &str, names: &[impl AsRef<str>]) -> Result<()> {
        check_own_action(action)?;
        self.change().insert(
            action.to_owned(),
            names.iter().map(|name| binding(name.as_ref())).collect::<Result<_>>()?,
        );
        Ok(())
    }

    pub fn names(&self) -> BTreeMap<String, Vec<String>> {
        self.0
            .iter()
            .map(|(action, bindings)| (action.clone(), bindings.iter().map(Binding::name).collect()))
            .collect()
    }

    /// Whether that would give these.
    pub fn has_names(&self, names: &BTreeMap<String, Vec<String>>) -> bool {
        let is_named = |(own, name): (&Binding, &String)| {
            name.strip_prefix(if own.sign < 0.0 { "-" } else { "" }) == Some(own.control)
        };
        self.0.keys().eq(names.keys())
            && self
                .0
                .values()
                .zip(names.values())
                .all(|(own, names)| own.len() == names.len() && own.iter().zip(names).all(is_named))
    }

    pub fn uses(&self, control: &str) -> bool {
        self.0.values().flatten().any(|binding| binding.control == control)
    }

    /// The controls of an action once `control` has replaced those of its kind that push the same way.
    /// `-right` is the other way of `right`.
    pub fn with_replaced(&self, action: &str, control: &'static str) -> (String, Vec<String>) {
        let (action, sign) = action.strip_prefix('-').map_or((action, 1.0), |action| (action, -1.0));
        let is_stick = |control: &str| control.ends_with("StickX") || control.ends_with("StickY");
        let stays = |old: &&Binding| {
            old.control != control
                && (old.sign != sign
                    || is_stick(old.control)
                    || is_on_gamepad(old.control) != is_on_gamepad(control))
        };
        let kept = self.0.get(action).into_iter().flatten().filter(stays);
        (action.to_owned(), [&Binding { control, sign }].into_iter().chain(kept).map(Binding::name).collect())
    }
}

pub fn is_on_gamepad(control: &str) -> bool {
    control.starts_with("Pad") || ["Stick", "Bumper", "Trigger"].iter().any(|part| control.contains(part))
}

fn binding(name: &str) -> Result<Binding> {
    let (name, sign) = name.strip_prefix('-').map_or((name, 1.0), |name| (name, -1.0));
    Ok(Binding { control: control_named(name)?, sign })
}
