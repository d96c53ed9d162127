//! Who is let in, and as which player.

use std::net::IpAddr;

use karst_game::{MAX_PLAYER, Roster};
use karst_sim::PlayerId;
use rustc_hash::FxHashMap;

use crate::Terms;
use crate::transport::identity::{Password, sha256};
use crate::wire::messages::Hello;

/// From one address, in one period.
const MAX_WRONG_PASSWORDS: u32 = 5;
const PERIOD_TICKS: u64 = 1_200;
/// Past this, the one who came first and is not here is forgotten.
const MAX_ROSTER: usize = 50_000;
/// From one address, in an hour. Each takes a place in the roster for good.
const MAX_NEWCOMERS: u32 = 1_024;
const HOUR_TICKS: u64 = 216_000;

pub struct Door {
    pub terms: Terms,
    password: Option<Password>,
    /// The numbers below it are for those who play at this machine.
    first_player: u32,
    wrong: Tally,
    newcomers: Tally,
}

/// A count for each address, which starts again in each period.
#[derive(Default)]
struct Tally(u64, FxHashMap<Option<IpAddr>, u32>);

impl Tally {
    fn of(&mut self, ip: Option<IpAddr>, period: u64) -> &mut u32 {
        if self.0 != period {
            *self = Self(period, FxHashMap::default());
        }
        self.1.entry(ip).or_default()
    }
}

impl Door {
    pub fn new(terms: Terms, password: Option<&str>, first_player: u32) -> Self {
        Self {
            terms,
            password: password.filter(|own| !own.is_empty()).map(Password::new),
            first_player,
            wrong: Tally::default(),
            newcomers: Tally::default(),
        }
    }

    pub fn has_password(&self) -> bool {
        self.password.is_some()
    }

    /// Reads a client's first message. It returns what the roster knows them by, or why they are refused.
    pub fn check(&mut self, bytes: &[u8], ip: Option<IpAddr>, beat: u64) -> Result<[u8; 32], String> {
        let unreadable = |_| "it could not read this client's greeting".to_owned();
        let (terms, rest) = postcard::take_from_bytes::<Terms>(bytes).map_err(unreadable)?;
        self.terms.objection(&terms).map_or(Ok(()), Err)?;
        let hello: Hello = postcard::from_bytes(rest).map_err(unreadable)?;
        if let Some(password) = &self.password {
            let (wrong, given) = (
                self.wrong.of(ip, beat / PERIOD_TICKS),
                hello.password.ok_or("it needs a password, which the setting `net.password` gives")?,
            );
            if *wrong >= MAX_WRONG_PASSWORDS {
                return Err("too many wrong passwords came from this address; wait 20 seconds".to_owned());
            } else if !password.is(&given) {
                *wrong += 1;
                return Err("the password is wrong".to_owned());
            }
        }
        // A save that is passed round must not let anyone play as another.
        Ok(sha256(&hello.token))
    }

    /// The number that they had before, if that is free, or else one that nobody has had.
    pub fn seat(
        &mut self,
        person: [u8; 32],
        (ip, beat): (Option<IpAddr>, u64),
        roster: &mut Roster,
        is_taken: impl Fn(PlayerId) -> bool,
    ) -> Option<PlayerId> {
        let known =
            roster.iter().find(|(own, id)| *own == person && id.0 >= self.first_player && !is_taken(*id));
        known.map(|own| own.1).or_else(|| {
            let newcomers = self.newcomers.of(ip, beat / HOUR_TICKS);
            *newcomers = Some(*newcomers + 1).filter(|own| *own <= MAX_NEWCOMERS)?;
            let first = roster.iter().map(|own| own.1.0.saturating_add(1)).fold(self.first_player, u32::max);
            let id = (first..=MAX_PLAYER).map(PlayerId).find(|own| !is_taken(*own))?;
            roster.push((person, id));
            roster
                .iter()
                .position(|own| roster.len() > MAX_ROSTER && own.1 != id && !is_taken(own.1))
                .map(|place| roster.remove(place));
            Some(id)
        })
    }
}
