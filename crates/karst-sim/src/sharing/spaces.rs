//! Spaces, as a server sends them: what is costly to build apart from what changes from tick to tick.

use karst_core::Result;
use karst_core::frame::Sky;
use serde::{Deserialize, Serialize};

use super::{damaged, read, write};
use crate::blocks::BlockSpec;
use crate::flat::{Canvas, LayerLook, LayerSpec};
use crate::{Origin, Scatter, Space, SpaceId, World};

#[derive(Serialize, Deserialize)]
struct Ground {
    terrain: Option<Origin>,
    scatters: Vec<Scatter>,
    blocks: Option<BlockSpec>,
    flat: Option<(Canvas, Vec<LayerSpec>)>,
}

#[derive(Serialize, Deserialize)]
struct Air {
    sky: Sky,
    gravity: Option<f64>,
    flat: Option<(Canvas, Vec<LayerLook>)>,
}

impl SpaceId {
    pub fn number(self) -> u32 {
        self.0
    }
}

impl World {
    pub fn space_numbered(&self, number: u64) -> Result<SpaceId> {
        (number < self.spaces.len() as u64).then_some(SpaceId(number as u32)).ok_or_else(damaged)
    }

    /// Of the spaces, and of the layers of physics.
    pub fn write_space_names(&self, bytes: &mut Vec<u8>) {
        write(&(self.spaces.iter().map(|own| own.name.as_deref()).collect::<Vec<_>>(), &self.layers), bytes);
    }

    /// The list only grows, so that entities which are about to go still have their spaces.
    pub fn mirror_space_names(&mut self, bytes: &[u8]) -> Result<()> {
        let (names, layers) = read::<(Vec<Option<String>>, Vec<String>)>(bytes)?;
        (names.len() <= crate::spaces::MAX_SPACES && layers.len() <= 32).then_some(()).ok_or_else(damaged)?;
        let mut names = names.into_iter();
        self.layers = layers;
        self.spaces.resize_with(self.spaces.len().max(names.len()), Space::default);
        self.spaces.iter_mut().for_each(|own| own.name = names.next().flatten());
        Ok(())
    }

    pub fn write_ground(&self, id: SpaceId, bytes: &mut Vec<u8>) {
        let space = self.space(id);
        let flat = space.flat.as_ref().map(|flat| {
            let Canvas { pixels_per_m, around_m, .. } = flat.canvas;
            let layers =
                flat.layers.iter().map(|own| LayerSpec { look: LayerLook::default(), ..own.spec.clone() });
            (Canvas { pixels_per_m, around_m, ..Canvas::default() }, layers.collect())
        });
        let scatters = space.scatters.iter().map(|own| own.scatter.clone()).collect();
        let blocks = space.blocks.as_ref().map(|(spec, _)| spec.clone());
        write(&Ground { terrain: space.origin.clone(), scatters, blocks, flat }, bytes);
    }

    /// For a space with no entities. `None` leaves it bare.
    pub fn mirror_ground(&mut self, id: SpaceId, bytes: Option<&[u8]>) -> Result<()> {
        let space = self.space_mut(id);
        *space = Space { name: space.name.take(), ..Space::default() };
        let Some(ground) = bytes.map(read::<Ground>).transpose()? else { return Ok(()) };
        self.set_terrain(id, ground.terrain)?;
        self.set_blocks(id, ground.blocks)?;
        if let Some((canvas, layers)) = ground.flat {
            self.set_canvas(id, canvas)?;
            layers.into_iter().try_for_each(|layer| self.add_layer(id, layer))?;
        }
        ground.scatters.into_iter().try_for_each(|scatter| self.scatter(id, scatter))
    }

    pub fn write_air(&self, id: SpaceId, bytes: &mut Vec<u8>) {
        let Space { sky, gravity, flat, .. } = self.space(id);
        let flat = flat
            .as_ref()
            .map(|own| (own.canvas.clone(), own.layers.iter().map(|own| own.spec.look).collect()));
        write(&Air { sky: *sky, gravity: *gravity, flat }, bytes);
    }

    pub fn mirror_air(&mut self, id: SpaceId, bytes: &[u8]) -> Result<()> {
        let (air, space) = (read::<Air>(bytes)?, self.space_mut(id));
        (space.sky, space.gravity) = (air.sky, air.gravity.filter(|own| own.is_finite()));
        if let Some(((canvas, looks), flat)) = air.flat.zip(space.flat.as_mut()) {
            flat.canvas = canvas;
            flat.layers.iter_mut().zip(looks).for_each(|(layer, look)| layer.spec.look = look);
        }
        Ok(())
    }

    pub fn write_loops(&self, bytes: &mut Vec<u8>) {
        write(&self.sounds.loops, bytes);
    }

    pub fn mirror_loops(&mut self, bytes: &[u8]) -> Result<()> {
        self.sounds.loops = read(bytes)?;
        self.sounds.loops.retain(|_, own| (own.space.0 as usize) < self.spaces.len());
        Ok(())
    }
}
