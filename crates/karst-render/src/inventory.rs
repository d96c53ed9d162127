//! The GPU's buffers and textures, from their making until the driver no longer has them.
//!
//! wgpu frees one when its last view and its last command have gone, and tells nobody. So each has its ticket's number in
//! its label, and the driver's allocator is asked which are left. Only Vulkan and Direct3D 12 can say.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use karst_mem::counts::GPU_BYTES;
use karst_mem::log::{self, Kind};
use karst_mem::{Gather, Tickets};
use rustc_hash::FxHashSet;

/// It looks after so many frames, and sooner if any have been made.
const LOOKS_EVERY: u32 = 60;

struct Resource {
    label: String,
    bytes: u64,
}

#[derive(Default)]
struct Stock {
    tickets: Tickets<Resource>,
    since_look: u32,
}

pub struct Inventory(Option<Mutex<Stock>>);

impl Inventory {
    pub fn new(device: &wgpu::Device) -> Self {
        Self(device.generate_allocator_report().map(|_| Mutex::default()))
    }

    fn stock(&self) -> Option<MutexGuard<'_, Stock>> {
        self.0.as_ref().map(|own| own.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// `make` is given the label to use.
    #[track_caller]
    pub fn add<T>(&self, label: &str, bytes: u64, make: impl FnOnce(&str) -> T) -> T {
        let Some(mut stock) = self.stock() else { return make(label) };
        let number = stock.tickets.take(Resource { label: label.to_owned(), bytes }).number();
        stock.since_look += LOOKS_EVERY / 4;
        GPU_BYTES.fetch_add(bytes, Relaxed);
        log::gpu_made(number, bytes, label);
        make(&format!("{label} #{number}"))
    }

    /// Notes those that have gone. `is_due` does so at once.
    pub fn look(&self, device: &wgpu::Device, is_due: bool) {
        let Some(mut stock) = self.stock() else { return };
        stock.since_look += 1;
        if !is_due && stock.since_look < LOOKS_EVERY {
            return;
        }
        stock.since_look = 0;
        let left: FxHashSet<u64> = log::unlogged(|| {
            let all = device.generate_allocator_report().into_iter().flat_map(|own| own.allocations);
            all.filter_map(|own| own.name.rsplit_once('#')?.1.parse().ok()).collect()
        });
        for ticket in
            stock.tickets.out().map(|(own, _)| own).filter(|own| !left.contains(&own.number())).gather()
        {
            GPU_BYTES.fetch_sub(stock.tickets.release(ticket).expect("it was just listed").bytes, Relaxed);
            log::freed(Kind::Gpu, ticket.number());
        }
    }

    pub fn name_leaks(&self) {
        let describe = |own: &Resource| {
            format!("`{}`, of {} on the GPU", own.label, karst_mem::amount(own.bytes as i64))
        };
        self.stock().into_iter().for_each(|mut own| own.tickets.name_leaks(describe));
    }
}
