//! The clips that an entity is playing, and the pose that they add up to.

use std::sync::Arc;

use glam::Vec3;
use karst_core::Text;
use karst_core::rig::{Channel, Clip, Pose, Posed, Property, Rig};
use karst_mem::Gather;
use serde::{Deserialize, Serialize};

/// How to play a clip.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Playing {
    pub clip: Text,
    /// The file that has the clip, if not the entity's own.
    pub from: Option<Text>,
    /// It moves only this bone and those below it, over what the others do.
    pub bone: Option<Text>,
    pub loops: bool,
    pub speed: f64,
    pub weight: f64,
    pub fade_s: f64,
    pub root_motion: bool,
}

/// A clip, matched to the nodes of the rig that plays it.
#[derive(Default)]
pub(crate) struct Source {
    pub rig: Arc<Rig>,
    pub clip: usize,
    /// For each channel, the node that it moves, if that is there and within the mask.
    pub targets: Vec<Option<usize>>,
}

impl Source {
    fn clip(&self) -> &Clip {
        &self.rig.clips[self.clip]
    }

    fn channels(&self) -> impl Iterator<Item = (usize, &Channel)> {
        self.targets.iter().zip(&self.clip().channels).filter_map(|(node, channel)| Some(((*node)?, channel)))
    }

    /// The highest node that the clip carries from one place to another.
    fn root(&self) -> Option<(usize, &Channel)> {
        let travels = |channel: &Channel| {
            translation(channel, 0.0).distance(translation(channel, self.clip().duration_s.into())) > 1e-5
        };
        self.channels()
            .filter(|(_, channel)| channel.property == Property::Translation && travels(channel))
            .min_by_key(|(node, _)| *node)
    }
}

fn translation(channel: &Channel, time_s: f64) -> Vec3 {
    let mut numbers = [0.0; 3];
    channel.sample(time_s as f32, &mut numbers);
    numbers.into()
}

#[derive(Clone, Serialize, Deserialize)]
struct Track {
    playing: Playing,
    /// Before the last tick and after it. Time runs on through loops.
    times_s: [f64; 2],
    weights: [f64; 2],
    /// It has been stopped or replaced, and goes once it has faded.
    is_leaving: bool,
    /// Empty after a restore, until `bind`.
    #[serde(skip)]
    source: Arc<Source>,
}

impl Track {
    fn duration_s(&self) -> f64 {
        self.source.clip().duration_s.into()
    }

    /// The number of whole loops, and the time within the clip.
    fn wrapped(&self, time_s: f64) -> (f64, f64) {
        let duration_s = self.duration_s();
        if self.playing.loops && duration_s > 0.0 {
            (time_s.div_euclid(duration_s), time_s.rem_euclid(duration_s))
        } else {
            (0.0, time_s)
        }
    }

    fn leave(&mut self, fade_s: f64) {
        (self.is_leaving, self.playing.weight, self.playing.fade_s) = (true, 0.0, fade_s);
    }

    fn is_finished(&self) -> bool {
        !self.playing.loops
            && self.times_s[1] == if self.playing.speed < 0.0 { 0.0 } else { self.duration_s() }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Animator {
    /// Those without a mask first, and the rest together by their bone.
    tracks: Vec<Track>,
    has_run: bool,
    #[serde(skip)]
    rig: Arc<Rig>,
}

impl Animator {
    pub(crate) fn new(rig: Arc<Rig>) -> Self {
        Self { tracks: Vec::new(), has_run: false, rig }
    }

    /// Finds its clips anew, and drops those that are gone.
    pub(crate) fn bind(&mut self, rig: Arc<Rig>, mut source: impl FnMut(&Playing) -> Option<Source>) {
        self.rig = rig;
        self.tracks.retain_mut(|track| {
            source(&track.playing).map(|source| track.source = Arc::new(source)).is_some()
        });
    }

    pub(crate) fn track_count(&self) -> usize {
        self.tracks.len()
    }

    /// Whether the last tick changed its pose.
    pub(crate) fn is_moving(&self) -> bool {
        self.tracks
            .iter()
            .any(|track| track.times_s[0] != track.times_s[1] || track.weights[0] != track.weights[1])
    }

    /// Changes how a clip is playing, and returns whether it was. Unless it `blends`, the others on its bone fade out.
    pub(crate) fn adjust(&mut self, playing: &Playing, blends: bool, restarts: bool) -> bool {
        let mut found = false;
        for track in self.tracks.iter_mut().filter(|track| track.playing.bone == playing.bone) {
            let is_same = (&track.playing.clip, &track.playing.from) == (&playing.clip, &playing.from);
            if is_same && !restarts && !found && (!track.is_leaving || playing.loops) {
                (found, track.is_leaving, track.playing) = (true, false, playing.clone());
            } else if (is_same || !blends) && !track.is_leaving {
                track.leave(playing.fade_s);
            }
        }
        found
    }

    pub(crate) fn start(&mut self, playing: Playing, source: Source) {
        let time_s = if playing.speed < 0.0 { source.clip().duration_s.into() } else { 0.0 };
        // An entity's first clips have nothing but the rest pose to fade from, and nobody wants to see that.
        let is_first = !self.has_run && self.tracks.iter().all(|track| !track.is_leaving);
        let weight = if is_first && playing.bone.is_none() { playing.weight } else { 0.0 };
        let place =
            self.tracks.iter().rposition(|track| track.playing.bone == playing.bone).map(|last| last + 1);
        let place = place.unwrap_or(if playing.bone.is_none() { 0 } else { self.tracks.len() });
        self.tracks.insert(
            place,
            Track {
                playing,
                times_s: [time_s; 2],
                weights: [weight; 2],
                is_leaving: false,
                source: Arc::new(source),
            },
        );
    }

    /// The clips that it wants, coarsely, each with its time unless it loops.
    pub(crate) fn outward(&self) -> Vec<(Playing, f32)> {
        let coarse = |value: f64| (value * 16.0).round() / 16.0;
        let shown = |Track { playing, times_s, .. }: &Track| {
            let time_s = if playing.loops { 0.0 } else { times_s[1] as f32 };
            (
                Playing { speed: coarse(playing.speed), weight: coarse(playing.weight), ..playing.clone() },
                time_s,
            )
        };
        self.tracks.iter().filter(|own| !own.is_leaving).map(shown).collect()
    }

    /// The others fade as fast as the newest comes in.
    pub(crate) fn stop_all_but(&mut self, wanted: &[(Playing, f32)]) {
        for track in self.tracks.iter_mut().filter(|own| !own.is_leaving) {
            let mut alike = wanted.iter().map(|own| &own.0).filter(|own| own.bone == track.playing.bone);
            if !alike.clone().any(|own| (&own.clip, &own.from) == (&track.playing.clip, &track.playing.from))
            {
                track.leave(alike.next_back().unwrap_or(&track.playing).fade_s);
            }
        }
    }

    pub(crate) fn skip_to(&mut self, clip: &str, time_s: f64) {
        let own = self.tracks.iter_mut().filter(|own| own.playing.clip == clip && !own.is_leaving);
        own.for_each(|own| own.times_s = [time_s.clamp(0.0, own.duration_s()); 2]);
    }

    /// `None` stops all.
    pub fn stop(&mut self, clip: Option<&str>, fade_s: f64) {
        for track in self.tracks.iter_mut().filter(|track| clip.is_none_or(|clip| track.playing.clip == clip))
        {
            track.leave(fade_s);
        }
    }

    /// Runs one tick. Returns how far root motion carries the model, in its own space.
    pub(crate) fn advance(&mut self, step_s: f64) -> Vec3 {
        // A save or a server may have given any weight.
        self.tracks
            .retain(|track| track.weights[1].is_finite() && (track.weights[1] > 0.0 || !track.is_leaving));
        self.has_run = true;
        for track in &mut self.tracks {
            let (Playing { speed, weight, fade_s, loops, .. }, [_, time_s], [_, now]) =
                (&track.playing, track.times_s, track.weights);
            let (next_s, most_change) = (time_s + speed * step_s, step_s / fade_s.max(1e-9));
            track.times_s = [time_s, if *loops { next_s } else { next_s.clamp(0.0, track.duration_s()) }];
            track.weights = [now, weight.clamp(now - most_change, now + most_change)];
        }
        let total: f64 = self
            .tracks
            .iter()
            .filter(|track| track.playing.bone.is_none())
            .map(|track| track.weights[1])
            .sum();
        let carried = |track: &Track| {
            let (node, channel) = track.playing.root_motion.then(|| track.source.root())??;
            let lap = translation(channel, track.duration_s()) - translation(channel, 0.0);
            let [(laps_before, before_s), (laps_after, after_s)] =
                track.times_s.map(|time_s| track.wrapped(time_s));
            let moved = translation(channel, after_s) - translation(channel, before_s)
                + lap * (laps_after - laps_before) as f32;
            Some(
                (model_from_parent(&self.rig, node) * moved).with_y(0.0)
                    * (track.weights[1] / total.max(1.0)) as f32,
            )
        };
        self.tracks.iter().filter_map(carried).sum()
    }

    /// How far into a clip it is, unless that is not playing or is fading out.
    pub fn time_s(&self, clip: &str) -> Option<f64> {
        self.wanted(clip).map(|track| track.wrapped(track.times_s[1]).1)
    }

    pub fn is_finished(&self, clip: &str) -> bool {
        self.wanted(clip).is_some_and(Track::is_finished)
    }

    /// Whether the last tick took a clip past this moment.
    pub fn passed(&self, clip: &str, moment_s: f64) -> bool {
        self.wanted(clip).is_some_and(|track| {
            let [before_s, after_s] = track.times_s;
            if track.is_finished() && moment_s == after_s {
                return before_s != after_s;
            }
            // Counted in the direction of play, a moment belongs to the tick that starts on or before it.
            let [from_s, to_s] =
                [before_s, after_s].map(|time_s| (time_s - moment_s) * track.playing.speed.signum() - 1e-9);
            let laps = |time_s: f64| {
                if track.playing.loops && track.duration_s() > 0.0 {
                    (time_s / track.duration_s()).floor()
                } else {
                    time_s.signum()
                }
            };
            laps(from_s) != laps(to_s)
        })
    }

    /// The pose `progress` of the way through the last tick.
    pub fn pose(&self, progress: f64) -> Posed {
        let between = |[before, after]: [f64; 2]| before + (after - before) * progress;
        let mut pose = self.rig.rest_pose();
        let mut own = pose.clone();
        // For each node and property, so that clips which move different things do not thin each other.
        let mut totals = pose.locals.iter().map(|_| [0.0; 4]).gather();
        for layer in self.tracks.chunk_by(|a, b| a.playing.bone == b.playing.bone) {
            let tracks = || {
                layer.iter().map(|track| (track, between(track.weights))).filter(|(_, weight)| *weight > 0.0)
            };
            // What the layer's weights leave over goes to what lies under it.
            totals.fill([1.0; 4]);
            for (track, weight) in tracks() {
                for (node, channel) in track.source.channels() {
                    let total = &mut totals[node][channel.property as usize];
                    *total = f64::max(*total - weight, 0.0);
                }
            }
            for (track, weight) in tracks() {
                self.sample(track, track.wrapped(between(track.times_s)).1, &mut own);
                for (node, channel) in track.source.channels() {
                    let total = &mut totals[node][channel.property as usize];
                    *total += weight;
                    pose.approach(&self.rig, node, channel.property, &own, (weight / *total) as f32);
                }
            }
        }
        self.rig.resolve(pose)
    }

    fn sample(&self, track: &Track, time_s: f64, pose: &mut Pose) {
        for (node, channel) in track.source.channels() {
            pose.follow(&self.rig, node, channel, time_s as f32);
        }
        if let Some((node, channel)) = track.playing.root_motion.then(|| track.source.root()).flatten() {
            let turn = model_from_parent(&self.rig, node);
            let level = turn.inverse()
                * (turn * (translation(channel, time_s) - translation(channel, 0.0))).with_y(0.0);
            pose.locals[node].translation -= if level.is_finite() { level } else { Vec3::ZERO };
        }
    }

    fn wanted(&self, clip: &str) -> Option<&Track> {
        self.tracks.iter().find(|track| track.playing.clip == clip && !track.is_leaving)
    }
}

/// At rest, without its translation.
fn model_from_parent(rig: &Rig, node: usize) -> glam::Mat3A {
    let ancestors = std::iter::successors(rig.nodes[node].parent, |node| rig.nodes[*node].parent);
    ancestors.fold(glam::Mat3A::IDENTITY, |below, node| rig.nodes[node].rest.matrix().matrix3 * below)
}
