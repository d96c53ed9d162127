//! Typed tickets for things that must be given back once, and only once.

use std::marker::PhantomData;
use std::panic::Location;
use std::sync::Mutex;

use crate::locked;

static LEAKS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Those that have been logged since this was last asked.
pub fn take_leaks() -> Vec<String> {
    std::mem::take(&mut locked(&LEAKS))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Misuse {
    /// It has been released already.
    Double,
    /// Its place has since been used for something else.
    Stale,
}

impl std::fmt::Display for Misuse {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Double {
            "the ticket was released twice"
        } else {
            "the ticket is stale"
        })
    }
}

pub struct Ticket<T>(u64, PhantomData<fn() -> T>);

impl<T> Clone for Ticket<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ticket<T> {}

impl<T> Ticket<T> {
    /// No two from one `Tickets` are alike until a place has been used 2³⁰ times.
    pub fn number(self) -> u64 {
        self.0
    }
}

struct Slot<T> {
    uses: u32,
    held: Option<(T, &'static Location<'static>)>,
}

pub struct Tickets<T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
}

impl<T> Default for Tickets<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

fn ticket<T>(index: usize, uses: u32) -> Ticket<T> {
    Ticket(u64::from(uses) << 32 | index as u64, PhantomData)
}

impl<T> Tickets<T> {
    #[track_caller]
    pub fn take(&mut self, thing: T) -> Ticket<T> {
        let index = self.free.pop().map_or(self.slots.len(), |own| own as usize);
        self.slots.extend((index == self.slots.len()).then_some(Slot { uses: 0, held: None }));
        let slot = &mut self.slots[index];
        *slot = Slot { uses: (slot.uses + 1) % (1 << 30), held: Some((thing, Location::caller())) };
        ticket(index, slot.uses)
    }

    pub fn release(&mut self, Ticket(number, _): Ticket<T>) -> Result<T, Misuse> {
        let slot =
            self.slots.get_mut(number as u32 as usize).filter(|own| u64::from(own.uses) == number >> 32);
        let (thing, _) = slot.ok_or(Misuse::Stale)?.held.take().ok_or(Misuse::Double)?;
        self.free.push(number as u32);
        Ok(thing)
    }

    /// Those that have not been released.
    pub fn out(&self) -> impl Iterator<Item = (Ticket<T>, &T)> {
        self.slots
            .iter()
            .enumerate()
            .filter_map(|(index, own)| Some((ticket(index, own.uses), &own.held.as_ref()?.0)))
    }

    /// For when all should be back. Each that is not is logged with the place that took it, and is not named again.
    pub fn name_leaks(&mut self, describe: impl Fn(&T) -> String) {
        for (thing, place) in self.slots.iter_mut().filter_map(|own| own.held.take()) {
            let leak = format!(
                "{}, taken at {}:{}, was never released",
                describe(&thing),
                place.file(),
                place.line()
            );
            tracing::warn!("{leak}");
            crate::log::note(&leak);
            locked(&LEAKS).push(leak);
        }
    }
}
