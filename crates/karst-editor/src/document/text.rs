//! Changes one key in a TOML text, and leaves its comments and layout as they are.

use toml::Value;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

/// `None` removes it, and an inline table that this leaves empty. Returns `None` if the text is not TOML, or has
/// something other than a table on the way.
pub fn with_key(text: &str, path: &[&str], value: Option<Value>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let value = value.map(|value| value.to_string().parse()).transpose().ok()?;
    set(document.as_table_mut(), path, value, true)?;
    Some(document.to_string())
}

fn set(
    table: &mut dyn TableLike,
    path: &[&str],
    value: Option<toml_edit::Value>,
    is_top: bool,
) -> Option<()> {
    match (path, value) {
        ([key], Some(mut value)) => match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => {
                value.decor_mut().clear();
                table.insert(key, value.into());
            }
        },
        ([key], None) => _ = table.remove(key),
        ([key, ..], None) if !table.contains_key(key) => {}
        ([key, rest @ ..], value) => {
            let inner = table.entry(key).or_insert(if is_top {
                toml_edit::table()
            } else {
                InlineTable::new().into()
            });
            set(inner.as_table_like_mut()?, rest, value, false)?;
            inner.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
            // An empty `light` is still a light.
            if *key != "light" && inner.as_inline_table().is_some_and(InlineTable::is_empty) {
                table.remove(key);
            }
        }
        ([], _) => return None,
    }
    Some(())
}
