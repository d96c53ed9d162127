//! Finds room in the renderer's atlas for each picture when it is first drawn, and takes it back when it is needed.

use std::rc::Rc;
use std::sync::Arc;

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;
use karst_core::flat::{ATLAS_STEP, FlatChange, PAGE_TEXELS};
use karst_core::frame::Change;
use karst_core::sheet::Frame;
use rustc_hash::FxHashMap;

/// Up to 21 MB each.
const MAX_PAGES: usize = 64;
/// What has not been drawn for this many frames gives way before a page is added.
const IDLE_FRAMES: u64 = 2;

/// Whoever holds one keeps its place.
pub struct Region {
    pub page: u32,
    pub corner: UVec2,
    id: AllocId,
    /// So that no other image comes to have its address.
    _frame: Frame,
}

type Key = (usize, UVec2, UVec2);

#[derive(Default)]
pub struct Atlas {
    /// In steps.
    pages: Vec<AtlasAllocator>,
    /// Each with the frame in which it was last drawn.
    regions: FxHashMap<Key, (Rc<Region>, u64)>,
    pub now: u64,
    has_warned: bool,
}

impl Atlas {
    /// For a frame no larger than a page. `None` if there is no room.
    pub fn place(&mut self, frame: &Frame, changes: &mut Vec<Change>) -> Option<&Rc<Region>> {
        let key = (Arc::as_ptr(&frame.image).addr(), frame.corner, frame.size);
        if !self.regions.contains_key(&key) {
            let region = self
                .find_room(frame)
                .or_else(|| self.tidy().then(|| self.find_room(frame))?)
                .or_else(|| self.grow().then(|| self.find_room(frame))?)?;
            changes.push(Change::Flat(FlatChange::Patch(region.page, region.corner, frame.clone())));
            self.regions.insert(key, (Rc::new(region), 0));
        }
        let (region, drawn) = self.regions.get_mut(&key)?;
        *drawn = self.now;
        Some(region)
    }

    fn find_room(&mut self, frame: &Frame) -> Option<Region> {
        let steps = ((frame.size + ATLAS_STEP - 1) / ATLAS_STEP).as_ivec2();
        let (page, room) = (0..)
            .zip(&mut self.pages)
            .find_map(|(page, own)| Some((page, own.allocate(size2(steps.x, steps.y))?)))?;
        let corner = UVec2::new(room.rectangle.min.x as u32, room.rectangle.min.y as u32) * ATLAS_STEP;
        Some(Region { page, corner, id: room.id, _frame: frame.clone() })
    }

    /// Returns whether it made any room.
    fn tidy(&mut self) -> bool {
        let idle = self.regions.extract_if(|_, (region, drawn)| {
            Rc::strong_count(region) == 1 && *drawn + IDLE_FRAMES < self.now
        });
        idle.map(|(_, (region, _))| self.pages[region.page as usize].deallocate(region.id)).count() > 0
    }

    fn grow(&mut self) -> bool {
        let (steps, has_room) = ((PAGE_TEXELS / ATLAS_STEP) as i32, self.pages.len() < MAX_PAGES);
        self.pages.extend(has_room.then(|| AtlasAllocator::new(size2(steps, steps))));
        if !has_room && !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                "the pictures in view do not fit in {MAX_PAGES} pages of the atlas, so some are left out; scale them down"
            );
        }
        has_room
    }
}
