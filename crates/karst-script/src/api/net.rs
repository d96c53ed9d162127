//! Multiplayer.

use karst_core::{Error, Result};
use karst_sim::PlayerId;

use super::app::request;
use crate::ScriptData;
use crate::compound::Name;
use crate::convert::{named, vm_error};
use crate::declare::{Call, declare, options};
use crate::host::Request;
use crate::network::{Letter, NetRequest, NetRole};
use crate::raw::Val;
use crate::watchdog::spend_steps;

const MAX_LETTERS: usize = 1_000;
const MAX_LETTER_BYTES: usize = 64 << 10;

named!(
    NetRole,
    "role",
    [
        ("alone", NetRole::Alone),
        ("host", NetRole::Host),
        ("joining", NetRole::Joining),
        ("guest", NetRole::Guest)
    ]
);

options! {
    struct HostOptions {
        /// For `net.games`. The game's name by default.
        title: Option<Name>,
        /// Lets other machines join. Without this or `relay`, only this machine can.
        open: Option<bool>,
        /// Asks the relay that `net.relay` names for a code, which `net.status` then has.
        relay: Option<bool>,
        /// That of `net.password` by default.
        password: Option<Name>,
    }
}

options! {
    struct JoinOptions {
        /// `HOST`, `HOST:PORT` or a relay's code.
        address: Name,
        /// That of `net.password` by default.
        password: Option<Name>,
    }
}

options! {
    struct SendOptions {
        /// For the `receive` hook.
        name: Name,
        /// Anything that `state` could hold, up to 64 kB. It is copied.
        value: Val,
        /// Everyone by default.
        to: Option<PlayerId>,
    }
}

options! {
    record NetworkStatus {
        /// Of this machine.
        role: NetRole,
        /// The one that it listens on, or has joined.
        address: Option<String>,
        /// From the relay, for others to join by.
        code: Option<String>,
        /// Why the last attempt failed, or the last game ended.
        error: Option<String>,
        /// A guest's round trip.
        ping_ms: Option<f64>,
    }
}

options! {
    record ListedGame {
        /// As its host gave it.
        title: String,
        /// For `net.join`.
        address: String,
        /// How many are in it.
        players: f64,
        /// Whether it needs one.
        has_password: bool,
    }
}

fn ask(call: &mut Call, own: NetRequest) -> Result<()> {
    request(call, Request::Net(own))
}

fn text(name: Option<Name>) -> Option<String> {
    name.map(|own| own.0.into())
}

declare! {
    /// [Multiplayer](multiplayer.md).
    net = "net";

    /// Lets others join this game, from the end of this tick.
    Changes host(call, options: Option<HostOptions>) -> () {
        let (title, open, relay, password) = options.map(|own| (own.title, own.open, own.relay, own.password)).unwrap_or_default();
        ask(call, NetRequest::Host { title: text(title), is_open: open == Some(true), uses_relay: relay == Some(true), password: text(password) })
    }

    /// Asks to join another game. This one goes on until that works, and then waits.
    Changes join(call, options: JoinOptions) -> () {
        ask(call, NetRequest::Join { address: options.address.0.trim().to_owned(), password: text(options.password) })
    }

    /// Stops hosting, or goes back to the game from which this one was joined.
    Changes leave(call) -> () { ask(call, NetRequest::Leave) }

    /// Sends a remote player away. They are told the reason.
    Changes kick(call, player: PlayerId, reason: Name) -> () { ask(call, NetRequest::Kick { player, reason: reason.0.into() }) }

    /// Whether they play from another machine than the one that runs the game.
    Reads is_remote(call, player: PlayerId) -> bool {
        Ok(call.host.world.players.get(&player).map_or(call.host.world.is_mirror, |own| own.is_remote))
    }

    /// Tells players' screens of something, once and in order, through the `receive` hook.
    Changes send(call, options: SendOptions) -> () {
        let holder = call.lua.create_sequence_from([options.value]).map_err(vm_error)?;
        let value = ScriptData::capture("value", &[&holder], call.roots)?;
        let bytes = postcard::experimental::serialized_size(&value).unwrap_or(usize::MAX);
        if bytes > MAX_LETTER_BYTES || call.host.letters.len() >= MAX_LETTERS {
            let error = Error::new(format!("the value is over 64 kB, or more than {MAX_LETTERS} were sent in one tick"));
            return Err(error.remedy("keep it in `state`, which players see too"));
        }
        spend_steps(200 + bytes);
        call.host.letters.push(Letter { name: options.name.0.into(), to: options.to, value });
        Ok(())
    }

    /// How this machine stands.
    Draws status(call) -> NetworkStatus {
        let own = &call.host.net;
        Ok(NetworkStatus { role: own.role, address: own.address.clone(), code: own.code.clone(), error: own.error.clone(), ping_ms: own.ping_ms })
    }

    /// The copies of this game that are hosted on the local network. It looks only while this is being called.
    Draws games(call) -> Vec<ListedGame> {
        call.host.net.wants_games = true;
        let all = call.host.net.games.iter().cloned();
        Ok(all.map(|own| ListedGame { title: own.title, address: own.address, players: own.players.into(), has_password: own.has_password }).collect())
    }
}
