//! Keeps a client's game like the newest picture.

use std::collections::BTreeSet;

use karst_core::{Error, Result};
use karst_game::Game;
use karst_script::network::assemble;
use karst_sim::sharing::Role;
use karst_sim::{EntityId, PlayerId, World};
use rustc_hash::FxHashMap;

use super::timeline::Track;
use crate::wire::messages;
use crate::wire::motion::Sample;
use crate::wire::picture::{Kind, Picture};

#[derive(Default)]
pub struct Mirror {
    picture: Picture,
    entities: FxHashMap<EntityId, (Role, Track)>,
    /// Those that have yet to reach their last sample.
    moving: BTreeSet<EntityId>,
    pub predicted: Vec<EntityId>,
}

/// `None` for one that has gone.
fn role_in(picture: &Picture, EntityId(id): EntityId) -> Option<(Role, Sample)> {
    let get = |kind| picture.get(kind, id);
    get(Kind::Identity).and(get(Kind::Look))?;
    let near = get(Kind::Motion)
        .map(|own| Sample::read(own))
        .or_else(|| messages::read::<Sample>(get(Kind::Rest)?).filter(|own| own.beat < 1 << 48));
    let near = near.map(|own| (if get(Kind::Exact).is_some() { Role::Predicted } else { Role::Near }, own));
    near.or_else(|| Some((Role::Distant, Sample::read(get(Kind::Place)?))))
}

impl Mirror {
    /// It undoes all that was predicted.
    pub fn adopt(&mut self, game: &mut Game, player: PlayerId, picture: Picture) -> Result<()> {
        let old = std::mem::take(&mut self.picture);
        let owners = self.adopt_world(&mut game.world_mut(), player, &old, &picture)?;
        let data = picture.all(Kind::Data).filter_map(|(id, own)| Some((EntityId(id), messages::read(own)?)));
        let (data, script) =
            (assemble(|number| picture.get(Kind::Piece, number).map(|own| &**own), data)?, game.script()?);
        owners.into_iter().try_for_each(|id| script.know_player(id))?;
        self.picture = picture;
        script.restore(Some(&data))
    }

    /// Returns the owners of new entities.
    fn adopt_world(
        &mut self,
        world: &mut World,
        player: PlayerId,
        old: &Picture,
        new: &Picture,
    ) -> Result<Vec<PlayerId>> {
        const OF_ENTITIES: [Kind; 6] =
            [Kind::Motion, Kind::Place, Kind::Rest, Kind::Look, Kind::Identity, Kind::Exact];
        let changes: Vec<_> = old.changes_to(new).map(|(key, _, bytes)| (key, bytes)).collect();
        let changed = |kind: Kind| {
            changes.iter().filter(move |own| own.0.is(kind)).map(|(key, bytes)| (key.number(), *bytes))
        };
        let has_changed = |kind, id: EntityId| old.get(kind, id.0) != new.get(kind, id.0);
        world.forget_guesses();
        changed(Kind::SpaceNames)
            .filter_map(|own| own.1)
            .try_for_each(|own| world.mirror_space_names(own))?;
        let grounds: Vec<_> = changed(Kind::Ground)
            .map(|(number, bytes)| Ok((world.space_numbered(number)?, bytes)))
            .collect::<Result<_>>()?;
        let uprooted: BTreeSet<EntityId> = grounds.iter().flat_map(|own| world.ids_in(own.0)).collect();
        let touched = OF_ENTITIES.into_iter().flat_map(changed).map(|own| EntityId(own.0));
        let touched = karst_mem::distinct(touched.chain(uprooted.iter().chain(&self.predicted).copied()));

        let (mut present, mut own_identity) = (Vec::new(), Vec::new());
        for id in touched {
            let (was, is) = (self.entities.get(&id).map(|own| own.0), role_in(new, id));
            own_identity.clear();
            (was == Some(Role::Predicted)).then(|| world.write_identity(id, &mut own_identity));
            let was_altered = !own_identity.is_empty()
                && new.get(Kind::Identity, id.0).is_some_and(|own| **own != *own_identity);
            let is_new = was != is.map(|own| own.0)
                || has_changed(Kind::Identity, id)
                || uprooted.contains(&id)
                || was_altered
                || !world.exists(id);
            is_new.then(|| world.remove(id));
            match (is, self.entities.get_mut(&id)) {
                (None, _) => drop(self.entities.remove(&id)),
                (Some((role, sample)), Some(own)) if own.0 != Role::Distant && role != Role::Distant => {
                    (own.0 = role, own.1.add(sample)).1
                }
                (Some((role, sample)), _) => drop(self.entities.insert(id, (role, Track::new(sample)))),
            }
            present.extend(is.map(|own| (id, own.0, is_new)));
        }
        for (space, bytes) in &grounds {
            world.mirror_ground(*space, bytes.map(|own| &**own))?;
        }
        for (number, bytes) in new
            .all(Kind::Air)
            .filter(|(number, _)| !grounds.is_empty() || has_changed(Kind::Air, EntityId(*number)))
        {
            world.mirror_air(world.space_numbered(number)?, bytes)?;
        }

        let (part, mut owners) =
            (|kind, id: EntityId| new.get(kind, id.0).map_or(&[][..], |own| own), Vec::new());
        for &(id, role, _) in present.iter().filter(|own| own.2) {
            world.mirror_add(
                id,
                part(Kind::Identity, id),
                self.entities[&id].1.newest().stance.pose,
                role,
            )?;
            owners.extend(world.identity(id)?.owner);
        }
        self.predicted.clear();
        // Until a parent that has become a child is reached, the two seem to make a circle. So those are tried twice.
        let mut restyled = present.clone();
        restyled
            .retain(|&(id, role, is_new)| is_new || role == Role::Predicted || has_changed(Kind::Look, id));
        restyled.retain(|&(id, _, is_new)| world.mirror_look(id, part(Kind::Look, id), is_new).is_err());
        restyled
            .iter()
            .try_for_each(|&(id, _, is_new)| world.mirror_look(id, part(Kind::Look, id), is_new))?;
        for &(id, role, is_new) in &present {
            if role == Role::Predicted {
                world.mirror_exact(id, part(Kind::Exact, id))?;
                self.predicted.push(id);
            } else if let Some((_, track)) = self.entities.get_mut(&id) {
                is_new
                    .then(|| world.mirror_place(id, track.newest().stance, true).map(|()| track.cut()))
                    .transpose()?;
                self.moving.insert(id);
            }
        }
        world.mirror_player(
            player,
            new.get(Kind::Player, 0).ok_or_else(|| Error::new("the server sent no player"))?,
        )?;
        new.get(Kind::Loops, 0).into_iter().try_for_each(|own| world.mirror_loops(own))?;
        world.step_attachments();
        Ok(owners)
    }

    /// Puts what others move where it was at a beat.
    pub fn place(&mut self, world: &mut World, view: f64) -> Result<()> {
        let mut outcome = Ok(());
        self.moving.retain(|id| {
            let Some((_, track)) = self.entities.get_mut(id).filter(|own| own.0 != Role::Predicted) else {
                return false;
            };
            let (stance, cuts, stays) = track.at(view);
            world.mirror_place(*id, stance, cuts).unwrap_or_else(|error| outcome = Err(error));
            !stays
        });
        outcome
    }
}
