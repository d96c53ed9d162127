//! A box of blocks as plain data, which `state` can hold whatever becomes of the recipe.

use glam::Vec3;
use karst_core::{Error, Result};
use karst_world::blocks::{self, check_area};
use karst_world::generator::{Catalog, Kind};
use mlua::{Buffer, Lua};

use crate::compound::Name;
use crate::convert::{ToScript, vm_error};
use crate::declare::options;
use crate::raw::Val;

options! {
    struct Stamp {
        /// In blocks.
        size: Vec3,
        /// The kinds that it has.
        kinds: Vec<Name>,
        /// A `u16` for each block: its place among `kinds`, from 0. X runs fastest, then Z, then Y.
        cells: Buffer,
    }
}

impl ToScript for Stamp {
    fn to_script(self, lua: &Lua) -> Result<Val> {
        let names: Vec<String> = self.kinds.into_iter().map(|own| own.0.into()).collect();
        let fields = [
            ("size", self.size.to_script(lua)?),
            ("kinds", names.to_script(lua)?),
            ("cells", self.cells.to_script(lua)?),
        ];
        lua.create_table_from(fields).map_err(vm_error)?.to_script(lua)
    }
}

impl Stamp {
    /// Its kinds are in order of name, so that their order in the recipe leaves no mark.
    pub fn of(lua: &Lua, stamp: &blocks::Stamp, kinds: &Catalog) -> Result<Self> {
        let mut numbers = vec![0; kinds.all.len()];
        stamp.cells.iter().for_each(|kind| numbers[usize::from(*kind)] = 1);
        let mut used: Vec<Kind> =
            (0..kinds.all.len() as Kind).filter(|kind| numbers[usize::from(*kind)] == 1).collect();
        used.sort_by_key(|kind| &kinds[*kind].name);
        used.iter().zip(0u16..).for_each(|(kind, number)| numbers[usize::from(*kind)] = number);
        let cells: Vec<u8> =
            stamp.cells.iter().flat_map(|kind| numbers[usize::from(*kind)].to_le_bytes()).collect();
        let kinds = used.into_iter().map(|kind| Name(kinds[kind].name.clone().into())).collect();
        Ok(Self { size: stamp.size.as_vec3(), kinds, cells: lua.create_buffer(cells).map_err(vm_error)? })
    }

    pub fn read(&self, kinds: &Catalog) -> Result<blocks::Stamp> {
        let size = self.size.clamp(Vec3::ONE, Vec3::splat(1e6)).as_ivec3();
        check_area([glam::IVec3::ZERO, size - 1])?;
        let spoilt = || {
            Error::new("its `cells` do not fit its `size` and its `kinds`")
                .remedy("make it with `blocks.copy` or `blocks.read_vox`")
        };
        (size.as_vec3() == self.size && self.cells.len() == 2 * size.element_product() as usize)
            .then_some(())
            .ok_or_else(spoilt)?;
        let own: Vec<Kind> = self.kinds.iter().map(|name| kinds.named(&name.0)).collect::<Result<_>>()?;
        let bytes = self.cells.to_vec();
        let cells = bytes
            .as_chunks()
            .0
            .iter()
            .map(|number| own.get(usize::from(u16::from_le_bytes(*number))).copied());
        Ok(blocks::Stamp { size, cells: cells.collect::<Option<_>>().ok_or_else(spoilt)? })
    }
}
