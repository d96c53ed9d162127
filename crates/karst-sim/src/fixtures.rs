//! What an entity casts on its surroundings: a light, a decal and a reflection probe.

use karst_core::Result;
use karst_core::fixture::{Decal, Probe};
use karst_core::frame::{Change, ObjectId, Placement};
use karst_core::light::Light;
use serde::{Deserialize, Serialize};

use crate::{EntityId, World};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Fixtures {
    pub light: Option<Light>,
    pub decal: Option<Decal>,
    /// A path from the game's folder.
    pub decal_image: Option<String>,
    pub probe: Option<Probe>,
}

impl Fixtures {
    pub(crate) fn show(&self, entity: EntityId, placement: Placement, changes: &mut Vec<Change>) {
        let id = ObjectId::Fixtures(entity.0);
        changes.extend(self.light.map(|light| Change::SetLight(id, light, placement)));
        changes.extend(self.decal.map(|decal| Change::SetDecal(id, decal, placement)));
        changes.extend(
            self.probe.map(|probe| Change::SetProbe(id, probe, placement, Some(ObjectId::Entity(entity.0)))),
        );
    }

    fn present(&self) -> [bool; 3] {
        [self.light.is_some(), self.decal.is_some(), self.probe.is_some()]
    }
}

impl World {
    pub fn fixtures(&self, id: EntityId) -> Result<Fixtures> {
        Ok(self.entity(id)?.get::<&Fixtures>().as_deref().cloned().unwrap_or_default())
    }

    pub fn set_fixtures(&mut self, id: EntityId, change: impl FnOnce(&mut Fixtures)) -> Result<()> {
        let (before, handle) = (self.fixtures(id)?, self.handles[&id]);
        let mut fixtures = before.clone();
        change(&mut fixtures);
        if let Some(decal) = &mut fixtures.decal {
            decal.image =
                fixtures.decal_image.as_deref().map(|path| self.models.decal_image(path)).transpose()?;
        }
        if before.present().into_iter().zip(fixtures.present()).any(|(was, is)| was && !is) {
            self.unshown.remove(ObjectId::Fixtures(id.0));
        }
        if fixtures != Fixtures::default() {
            self.entities.insert_one(handle, fixtures).expect("the entity was just looked up");
            self.show_again(id);
        } else if before != fixtures {
            drop(self.entities.remove_one::<Fixtures>(handle));
        }
        Ok(())
    }
}
