//! Sounds and music.

use karst_core::Text;
use karst_core::{Error, Result};
use karst_sim::{EntityId, Sound, SoundPlace};

use crate::compound::Name;
use crate::convert::{Distance, Gain, Length, Position, Ticks, within};
use crate::declare::{Call, declare, options};

options! {
    struct SoundOptions {
        /// A WAV, OGG, MP3 or FLAC file, as a path from the game's folder.
        file: String,
        /// Where it comes from. Without this or `entity`, it is heard alike everywhere.
        at: Option<Position>,
        /// What it comes from, and moves with.
        entity: Option<EntityId>,
        /// It fades with distance, to nothing here. 50 by default.
        range_m: Option<Length>,
        /// 1 by default.
        volume: Option<Gain>,
        /// 2 is an octave up, and twice as fast. 1 by default.
        pitch: Option<Gain>,
        /// For `set_volume`. `"effects"` by default.
        group: Option<Name>,
        /// Goes on until it is stopped or its entity is despawned, through saves too.
        loops: Option<bool>,
    }
}

options! {
    struct MusicOptions {
        /// It is decoded as it plays, and loops.
        file: Text,
        /// 1 by default.
        volume: Option<Gain>,
        /// How long it takes to come in, and the last to go. 1 by default.
        fade_s: Option<Distance>,
    }
}

options! {
    struct AdjustOptions {
        /// As for `play`.
        volume: Option<Gain>,
        /// As for `play`.
        pitch: Option<Gain>,
    }
}

/// A wrong file is found here, with the script's line, whether or not anything is listening.
fn checked(call: &mut Call, path: String) -> Result<String> {
    if !call.host.sounds.contains(&path) {
        karst_assets::read_sound(&call.host.files, &path)?;
        call.host.sounds.insert(path.clone());
    }
    Ok(path)
}

fn pitch(pitch: Option<Gain>) -> Result<Option<f32>> {
    pitch
        .map(|pitch| within(pitch.0, 0.05, 16.0).map(|pitch| pitch as f32))
        .transpose()
        .map_err(|error| error.within("`pitch`"))
}

declare! {
    /// [Sound](sound.md). With no device all of it is silent, and the game is the same.
    sound = "sound";

    /// Starts a sound, and returns a number for `stop` and `adjust`.
    Changes play(call, options: SoundOptions) -> f64 {
        let place = match (options.at, options.entity) {
            (Some(_), Some(_)) => return Err(Error::new("it has both `at` and `entity`").remedy("leave one out")),
            (_, Some(entity)) => call.host.world.pose(entity).map(|_| SoundPlace::On(entity))?,
            (at, None) => at.map_or(SoundPlace::Everywhere, |at| SoundPlace::At(at.0)),
        };
        let from = options.entity.and_then(|entity| call.host.world.pose(entity).ok()).map(|pose| pose.position);
        let sound = Sound {
            file: checked(call, options.file)?,
            place,
            from: from.unwrap_or_default(),
            space: options.entity.and_then(|own| Some(call.host.world.identity(own).ok()?.space)).unwrap_or_else(|| call.space_id()),
            range_m: options.range_m.map_or(50.0, |range| range.0 as f32),
            volume: options.volume.map_or(1.0, |volume| volume.0 as f32),
            pitch: pitch(options.pitch)?.unwrap_or(1.0),
            group: options.group.map_or("effects".to_owned(), |group| group.0.to_string()),
            loops: options.loops.unwrap_or(false),
            streams: false,
            fade_s: 0.0,
        };
        // A client hears of a loop from the server, with the number that it has there.
        if sound.loops && call.host.world.is_mirror { Ok(0.0) } else { call.host.world.sounds.play(sound).map(|id| id as f64) }
    }

    /// Ends a sound, at once or over `fade_s`.
    Changes stop(call, id: Ticks, fade_s: Option<Distance>) -> () {
        call.host.world.sounds.stop(id.0 as u64, fade_s.map_or(0.0, |fade| fade.0 as f32));
        Ok(())
    }

    /// Changes a sound that is playing.
    Changes adjust(call, id: Ticks, options: AdjustOptions) -> () {
        call.host.world.sounds.adjust(id.0 as u64, options.volume.map(|volume| volume.0 as f32), pitch(options.pitch)?);
        Ok(())
    }

    /// Cross-fades to a piece of music, in the group `"music"`, unless that one is playing. `nil` fades it out.
    Changes music(call, options: Option<MusicOptions>) -> () {
        let fade_s = options.as_ref().and_then(|options| options.fade_s.as_ref()).map_or(1.0, |fade| fade.0 as f32);
        let volume = options.as_ref().and_then(|own| own.volume.as_ref()).map_or(1.0, |volume| volume.0 as f32);
        if options.as_ref().is_some_and(|own| call.host.world.sounds.keep_music(&own.file, volume)) {
            return Ok(());
        }
        let music = |options: MusicOptions| Ok(Sound {
            file: checked(call, options.file.into())?,
            place: SoundPlace::Everywhere,
            from: Default::default(),
            space: Default::default(),
            range_m: 0.0,
            volume,
            pitch: 1.0,
            group: "music".to_owned(),
            loops: true,
            streams: true,
            fade_s,
        });
        let music = options.map(music).transpose()?;
        call.host.world.sounds.set_music(music, fade_s)
    }

    /// Sets the volume of a group, from 0 up. `"master"` multiplies all. It is kept with the profile, through loads and later runs.
    Changes set_volume(call, group: Name, volume: Gain) -> () { call.host.world.sounds.set_volume(group.0.to_string(), volume.0 as f32) }

    /// The volume of a group. 1 at first.
    Reads volume(call, group: String) -> f64 { Ok((f64::from(call.host.world.sounds.volume(&group)) * 1e6).round() / 1e6) }
}
