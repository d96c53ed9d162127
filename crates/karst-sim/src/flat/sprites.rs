//! How an entity looks in 2D, and the clips that it plays.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3};
use karst_assets::{SheetSource, TILE_CLIP, check_frame};
use karst_core::Text;
use karst_core::sheet::{Clip, Sheet};
use karst_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{EntityId, Form, Identity, SpaceId, World};

/// In one tick, however fast it plays.
const MOST_LAPS: f64 = 8.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Art {
    Sheet(SheetSource),
    /// In metres from its position.
    Polygon(Vec<Vec2>),
    /// Its sprite has the words.
    Text(Lettering),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lettering {
    pub font: Option<String>,
    pub size_m: f32,
    /// Lines are broken to fit it.
    pub width_m: Option<f32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Sprite {
    /// From 0.
    pub frame: u32,
    pub clip: Option<ClipPlay>,
    pub flips: [bool; 2],
    /// Higher is in front.
    pub order: f32,
    pub opacity: f32,
    /// The point that is at its position, in shares from the bottom left.
    pub pivot: Vec2,
    /// The share of the camera's motion that shows in it, from where the camera is at `parallax_origin`.
    pub parallax: Vec2,
    pub parallax_origin: DVec2,
    /// Whether it goes on for ever, along X and Y.
    pub repeats: [bool; 2],
    pub is_lit: bool,
    pub adds: bool,
    /// Its edges are not smoothed, so that copies meet with no line.
    pub is_hard: bool,
    /// For a shape: the width of its outline or 0, and the radius of a box's corners.
    pub outline_m: f32,
    pub corner_m: f32,
    pub text: Option<Arc<str>>,
    #[serde(skip)]
    pub sheet: Option<Arc<Sheet>>,
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            frame: 0,
            clip: None,
            flips: [false; 2],
            order: 0.0,
            opacity: 1.0,
            pivot: Vec2::splat(0.5),
            parallax: Vec2::ONE,
            parallax_origin: DVec2::ZERO,
            repeats: [false; 2],
            is_lit: true,
            adds: false,
            is_hard: false,
            outline_m: 0.0,
            corner_m: 0.0,
            text: None,
            sheet: None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClipPlay {
    pub name: Text,
    pub speed: f64,
    pub loops: bool,
    /// Before the last tick and after it, with every lap counted. Backward, it goes below 0.
    times_s: [f64; 2],
}

impl ClipPlay {
    pub fn time_s(&self, clip: &Clip) -> f64 {
        if self.loops { self.times_s[1].rem_euclid(clip.duration_s()) } else { self.times_s[1] }
    }

    pub fn is_finished(&self, clip: &Clip) -> bool {
        !self.loops && self.times_s[1] == if self.speed < 0.0 { 0.0 } else { clip.duration_s() }
    }

    /// How often the last tick took it past a moment. That belongs to the tick which starts on or before it.
    pub fn passes(&self, clip: &Clip, moment_s: f64) -> usize {
        let laps = |time_s: f64| {
            let past_s = (time_s - moment_s) * self.speed.signum() - 1e-9;
            if self.loops { (past_s / clip.duration_s()).floor() } else { past_s.signum().max(0.0) }
        };
        let has_just_ended =
            self.is_finished(clip) && moment_s == self.times_s[1] && self.times_s[0] != moment_s;
        (laps(self.times_s[1]) - laps(self.times_s[0])).clamp(0.0, MOST_LAPS) as usize
            + usize::from(has_just_ended)
    }
}

impl Sprite {
    pub fn sheet(&self) -> Result<&Arc<Sheet>> {
        self.sheet.as_ref().ok_or_else(|| Error::new("it has no frames").remedy("spawn it with a `sprite`"))
    }

    pub fn clip_named(&self, name: &str) -> Result<&Clip> {
        let clips = &self.sheet()?.clips;
        clips.get(name).ok_or_else(|| match clips.len() {
            0 => Error::new("the sprite has no clips")
                .remedy("give it `clips`, or use Aseprite's JSON with tags"),
            _ => Error::unknown("clip", name, clips.keys().map(String::as_str)),
        })
    }

    /// `None` unless that is the one.
    pub fn playing(&self, name: &str) -> Option<(&ClipPlay, &Clip)> {
        self.clip.as_ref().filter(|own| own.name == name).zip(self.clip_named(name).ok())
    }

    /// One that is playing already goes on, unless it `restarts`.
    pub fn play(&mut self, name: Text, speed: f64, loops: Option<bool>, restarts: bool) -> Result<()> {
        let clip = self.clip_named(&name)?;
        let (loops, start_s) =
            (loops.unwrap_or(!clip.plays_once), if speed < 0.0 { clip.duration_s() } else { 0.0 });
        let going = self.playing(&name).filter(|_| !restarts);
        let times_s =
            going.map_or(
                [start_s; 2],
                |(own, _)| if own.loops == loops { own.times_s } else { [own.time_s(clip); 2] },
            );
        let play = ClipPlay { name, speed, loops, times_s };
        (self.frame, self.clip) = (clip.frame_at(play.time_s(clip)), Some(play));
        Ok(())
    }

    /// What others need of it. They keep the time of a clip that loops themselves.
    pub(crate) fn outward(&self) -> Self {
        let clip = self
            .clip
            .clone()
            .map(|own| ClipPlay { times_s: [if own.loops { 0.0 } else { own.times_s[1] }; 2], ..own });
        Self { frame: if clip.is_some() { 0 } else { self.frame }, clip, ..self.clone() }
    }

    /// For one from `outward`.
    pub(crate) fn go_on_from(&mut self, old: &Self) {
        if let Some((new, own)) =
            self.clip.as_mut().zip(old.clip.as_ref()).filter(|(new, own)| new.name == own.name)
        {
            let has_restarted =
                !new.loops && (own.times_s[1] - new.times_s[1]).abs() > crate::sharing::RESTARTED_S;
            if !has_restarted {
                (new.times_s, self.frame) = (own.times_s, old.frame);
            }
        }
    }

    /// It stops any clip.
    pub fn show_frame(&mut self, frame: u32) -> Result<()> {
        check_frame(frame, self.sheet()?.frames.len())?;
        (self.frame, self.clip) = (frame, None);
        Ok(())
    }

    /// Its file may have changed since it was saved.
    pub fn bind(&mut self, sheet: Option<Arc<Sheet>>) {
        self.frame = self.frame.min(sheet.as_ref().map_or(0, |sheet| sheet.frames.len() as u32 - 1));
        self.clip.take_if(|own| sheet.as_ref().is_none_or(|sheet| !sheet.clips.contains_key(&*own.name)));
        self.sheet = sheet;
    }
}

impl World {
    pub fn as_sprite(&self, id: EntityId) -> Option<hecs::RefMut<'_, Sprite>> {
        self.optional(id)
    }

    pub fn sprite(&self, id: EntityId) -> Result<hecs::RefMut<'_, Sprite>> {
        self.entity(id)?.get::<&mut Sprite>().ok_or_else(|| {
            Error::new(format!("entity {} is not drawn in 2D", id.0))
                .remedy("spawn it with a `sprite`, a `shape`, a `polygon` or `text`")
        })
    }

    pub fn sheet_of(&mut self, form: Option<&Form>) -> Result<Option<Arc<Sheet>>> {
        let Some(Form::Flat(art)) = form else { return Ok(None) };
        match &**art {
            Art::Sheet(source) => self.gallery.sheet(source).map(Some),
            Art::Text(Lettering { font: Some(path), .. }) => self.files.find(path).map(|_| None),
            _ => Ok(None),
        }
    }

    /// In metres. One number is its longest side. Text has no size until it is drawn, so this is a guess.
    pub fn art_size_m(&mut self, space: SpaceId, form: &Form, size_m: Option<Vec3>) -> Result<Vec2> {
        let pixels_per_m = self.flat(space)?.canvas.pixels_per_m as f32;
        let own_m = match (self.sheet_of(Some(form))?, form) {
            (Some(sheet), _) => sheet.frames[0].whole.as_vec2() / pixels_per_m,
            (None, Form::Flat(art)) => match &**art {
                Art::Polygon(points) => {
                    2.0 * points.iter().fold(Vec2::splat(1e-3), |most, own| most.max(own.abs()))
                }
                Art::Text(Lettering { size_m, width_m, .. }) => {
                    Vec2::new(width_m.unwrap_or(3.0 * size_m), *size_m)
                }
                Art::Sheet(_) => Vec2::ONE,
            },
            (None, Form::Shape(karst_assets::Shape::Capsule)) => Vec2::new(0.5, 1.0),
            (None, _) => Vec2::ONE,
        };
        Ok(match size_m {
            None => own_m,
            Some(size_m) if size_m.min_element() == size_m.max_element() => {
                own_m * size_m.x / own_m.max_element()
            }
            Some(size_m) => size_m.truncate(),
        })
    }

    /// Gives a new or a restored entity its sprite, if it is drawn.
    pub(crate) fn dress(&mut self, id: EntityId, identity: &Identity, mut sprite: Sprite) -> Result<()> {
        if identity.form.is_some() {
            sprite.bind(self.sheet_of(identity.form.as_ref())?);
            if sprite.clip.is_none() && sprite.clip_named(TILE_CLIP).is_ok() {
                sprite.play(TILE_CLIP.into(), 1.0, None, false)?;
            }
            self.add(id, sprite);
        }
        Ok(())
    }

    /// Its body stays as it is until that is next built.
    pub fn set_art(&mut self, id: EntityId, art: Art, mut sprite: Sprite) -> Result<()> {
        let mut identity = Identity::clone(&*self.identity(id)?);
        self.flat(identity.space)?;
        let size_m = self.collider_size_m(id);
        identity.physique.flat.size_m = identity.physique.flat.size_m.or(self.has_body(id).then_some(size_m));
        identity.form = Some(Form::Flat(Arc::new(art)));
        let look = self.appearance(&identity, false)?.expect("it has a form");
        let old = self.take::<crate::entity::Appearance>(id);
        self.add(
            id,
            old.map_or(look, |old| crate::entity::Appearance {
                color: old.color,
                visible: old.visible,
                ..look
            }),
        );
        sprite.sheet = None;
        self.dress(id, &identity, sprite)?;
        self.add(id, Arc::new(identity));
        Ok(())
    }

    /// Lists their events in `cues`.
    pub(crate) fn step_sprites(&mut self, step_s: f64) {
        let all = self
            .entities
            .query_mut::<(&EntityId, &mut Sprite, &Arc<Identity>, hecs::Satisfies<&crate::sharing::Remote>)>()
            .into_iter();
        for (id, Sprite { clip: play, sheet, frame, .. }, ..) in all.filter(|(.., own, is_remote)| {
            !(self.spaces[own.space.0 as usize].is_still || *is_remote && self.is_correcting)
        }) {
            let Some((clip, play)) =
                play.as_mut().and_then(|play| Some((sheet.as_ref()?.clips.get(&*play.name)?, play)))
            else {
                continue;
            };
            let (end_s, time_s) = (clip.duration_s(), play.times_s[1] + step_s * play.speed);
            let time_s = if play.loops {
                time_s
            } else if time_s > end_s - 1e-9 {
                end_s
            } else {
                time_s.max(0.0)
            };
            play.times_s = [play.times_s[1], time_s];
            *frame = clip.frame_at(play.time_s(clip));
            for (step, name) in &clip.events {
                let count = play.passes(clip, clip.start_s(step + usize::from(play.speed < 0.0)));
                self.cues.extend(std::iter::repeat_n((*id, name.into()), count));
            }
        }
        self.cues.sort_by_key(|(id, _)| *id);
    }
}
