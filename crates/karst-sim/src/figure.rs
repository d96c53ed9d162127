//! What the editor needs to know of an entity: where it came from, and what there is to click on.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use karst_core::model::Model;
use karst_core::{Bounds, Result};

use crate::entity::Appearance;
use crate::{EntityId, Identity, Placing, World};

pub struct Figure {
    /// A level has none.
    pub model: Option<Arc<Model>>,
    pub bounds: Bounds,
    pub world_from_model: DAffine3,
}

impl World {
    /// `None` for what is not drawn.
    pub fn figure(&self, id: EntityId) -> Option<Figure> {
        if let Ok(level) = self.level(id) {
            let bounds =
                level.outline.waters.iter().fold(level.outline.bounds, |all, water| all.union(water.bounds));
            return (!bounds.is_empty()).then_some(Figure {
                model: None,
                bounds,
                world_from_model: level.world_from_level,
            });
        }
        let (look, pose) = (self.entity(id).ok()?.get::<&Appearance>()?, self.pose(id).ok()?);
        let pivot = self.as_sprite(id).map_or(glam::Vec2::splat(0.5), |sprite| sprite.pivot);
        let shift = pose.rotation * ((0.5 - pivot).extend(0.0) * look.fit * pose.scale).as_dvec3();
        // In 2D, what is in front is nearer.
        let order = self.as_sprite(id).map_or(0.0, |sprite| 1e-4 * f64::from(sprite.order));
        let position =
            pose.position + shift + DVec3::new(0.0, f64::from(look.lift_m * pose.scale.y.abs()), order);
        Some(Figure {
            model: Some(Arc::clone(self.models.get(look.model))),
            bounds: self.models.bounds(look.model),
            world_from_model: DAffine3::from_scale_rotation_translation(
                (pose.scale * look.fit).as_dvec3(),
                pose.rotation,
                position,
            ),
        })
    }

    pub fn set_placing(&mut self, id: EntityId, placing: Placing) -> Result<()> {
        let mut identity = self.entity(id)?.get::<&mut Arc<Identity>>().expect("every entity has one");
        Arc::make_mut(&mut identity).placing = Some(Box::new(placing));
        Ok(())
    }
}
