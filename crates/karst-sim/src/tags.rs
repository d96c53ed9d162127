//! Names that a game gives to kinds of entity, and to the layers of physics.

use karst_core::Text;
use karst_core::{Error, Result};
use karst_mem::Scratch;

use crate::{EntityId, World};

const MAX_TAGS: usize = 64;

/// Sorted.
#[derive(Clone, Default)]
pub(crate) struct Tags(pub Vec<String>);

impl World {
    pub fn has_tag(&self, id: EntityId, tag: &str) -> Result<bool> {
        self.entity(id).map(|_| self.tagged.get(tag).is_some_and(|all| all.contains(&id)))
    }

    pub fn set_tag(&mut self, id: EntityId, tag: &str, is_on: bool) -> Result<()> {
        if self.has_tag(id, tag)? == is_on {
            return Ok(());
        }
        let Tags(mut tags) = self.copy_of(id).unwrap_or_default();
        match tags.binary_search_by(|own| own.as_str().cmp(tag)) {
            Ok(index) => self.unlist(id, &tags.remove(index)),
            Err(_) if tags.len() == MAX_TAGS => {
                return Err(Error::new(format!("it has {MAX_TAGS} tags already"))
                    .remedy("keep the rest in its `data`"));
            }
            Err(index) => {
                tags.insert(index, tag.to_owned());
                self.tagged.entry(tag.to_owned()).or_default().insert(id);
            }
        }
        self.add(id, Tags(tags));
        Ok(())
    }

    /// In order of id.
    pub fn tagged(&self, tag: &str) -> Scratch<EntityId> {
        self.tagged.get(tag).into_iter().flatten().copied().collect()
    }

    pub(crate) fn untag(&mut self, id: EntityId) {
        self.take::<Tags>(id).into_iter().flat_map(|tags| tags.0).for_each(|tag| self.unlist(id, &tag));
    }

    fn unlist(&mut self, id: EntityId, tag: &str) {
        if self.tagged.get_mut(tag).is_some_and(|all| all.remove(&id) && all.is_empty()) {
            self.tagged.remove(tag);
        }
    }

    /// The bits of the layers of these names. A name that nothing uses has none.
    pub fn layer_bits(&self, names: &[Text]) -> u32 {
        self.layers
            .iter()
            .enumerate()
            .filter(|(_, name)| names.iter().any(|own| own == *name))
            .map(|(bit, _)| 1 << bit)
            .sum()
    }

    /// The same, giving each new name a bit.
    pub fn claim_layers(&mut self, names: &[Text]) -> Result<u32> {
        for name in names {
            if !self.layers.iter().any(|own| own == name) {
                if self.layers.len() == u32::BITS as usize {
                    return Err(Error::new("there are already 32 layers")
                        .remedy("use tags for what does not affect collision"));
                }
                self.layers.push(name.to_string());
            }
        }
        Ok(self.layer_bits(names))
    }
}
