//! FBX's takes, whose layers, pivots and curves ufbx bakes down to straight lines between keys.

use karst_core::rig::{Channel, Clip, Interpolation, Property, Rig};
use karst_core::{Error, Result};

use super::{allocator, fault, meshes, rotation, vector};
use crate::builder::Builder;
use crate::limits::{self, Budget};
use crate::text::excerpt;

/// Takes that move nothing are left out: most tools write one into every file.
pub fn read(scene: &ufbx::Scene, rig: &Rig, builder: &mut Builder) -> Vec<Clip> {
    let (mut clips, numbers) = (Vec::<Clip>::new(), Budget::new(limits::NUMBERS_READ));
    for stack in &scene.anim_stacks {
        let whole = stack.element.name.to_string();
        match channels(scene, stack, rig, &numbers) {
            Ok((channels, _))
                if channels.iter().all(|channel| channel.times_s.len() == 1)
                    && scene.skin_deformers.is_empty() => {}
            Ok((channels, _)) if channels.is_empty() => {}
            Ok((channels, duration_s)) => {
                // Blender writes `Armature|Walk`.
                let short =
                    whole.rsplit('|').next().filter(|name| clips.iter().all(|clip| clip.name != *name));
                clips.push(Clip { name: short.unwrap_or(&whole).to_owned(), duration_s, channels });
            }
            Err(error) => builder.warn(
                error.within(format!("take `{}`", excerpt(&whole))).remedy("it is left out; export it again"),
            ),
        }
    }
    clips
}

fn channels(
    scene: &ufbx::Scene,
    stack: &ufbx::AnimStack,
    rig: &Rig,
    numbers: &Budget,
) -> Result<(Vec<Channel>, f32)> {
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        trim_start_time: true,
        key_reduction_enabled: true,
        key_reduction_rotation: true,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(fault)?;
    let mut channels = Vec::new();
    let mut add = |node: usize, property, times_s: Vec<f32>, values: Vec<f32>| {
        numbers.spend(values.len())?;
        if !times_s.is_sorted() || times_s.iter().any(|time_s| !time_s.is_finite()) {
            return Err(Error::new("its keys are out of order"));
        }
        let width = values.len() / times_s.len().max(1);
        channels.extend((width > 0).then_some(Channel {
            node,
            property,
            interpolation: Interpolation::Linear,
            times_s,
            values,
            width,
        }));
        Ok(())
    };
    for node in &baked.nodes {
        for (property, keys) in
            [(Property::Translation, &node.translation_keys), (Property::Scale, &node.scale_keys)]
        {
            let values = keys
                .iter()
                .map(|key| vector(key.value).map(|value| value.to_array()))
                .collect::<Result<Vec<_>>>()?;
            add(
                node.typed_id as usize,
                property,
                keys.iter().map(|key| key.time as f32).collect(),
                values.concat(),
            )?;
        }
        let values = node.rotation_keys.iter().flat_map(|key| rotation(key.value).to_array()).collect();
        add(
            node.typed_id as usize,
            Property::Rotation,
            node.rotation_keys.iter().map(|key| key.time as f32).collect(),
            values,
        )?;
    }
    let percents = |channel: &ufbx::BlendChannel| {
        let element =
            baked.elements.iter().find(|element| element.element_id == channel.element.element_id)?;
        element.props.iter().find(|prop| prop.name == "DeformPercent").map(|prop| &*prop.keys)
    };
    for (index, node) in
        scene.nodes.iter().enumerate().filter(|(index, _)| !rig.node_weights[*index].is_empty())
    {
        let targets: Vec<_> = node
            .mesh
            .iter()
            .flat_map(|mesh| meshes::targets(mesh))
            .map(|(channel, key)| (channel, key, percents(channel)))
            .collect();
        let mut times_s: Vec<f64> =
            targets.iter().flat_map(|(.., keys)| keys.unwrap_or_default()).map(|key| key.time).collect();
        times_s.sort_by(f64::total_cmp);
        times_s.dedup();
        limits::KEYS.check(times_s.len() * targets.len())?;
        let weights = times_s.iter().flat_map(|time_s| {
            targets.iter().map(|(channel, key, keys)| {
                let weight = keys
                    .and_then(|keys| percent_at(keys, *time_s))
                    .map_or(channel.weight, |percent| percent / 100.0);
                meshes::target_weight(channel, *key, weight)
            })
        });
        add(
            index,
            Property::Weights,
            times_s.iter().map(|time_s| *time_s as f32).collect(),
            weights.collect(),
        )?;
    }
    let last_s = channels
        .iter()
        .filter_map(|channel| channel.times_s.last())
        .fold(0.0f32, |most, time_s| most.max(*time_s));
    let stated_s = baked.playback_duration as f32;
    Ok((channels, if stated_s > 0.0 { stated_s.min(last_s) } else { last_s }))
}

fn percent_at(keys: &[ufbx::BakedVec3], time_s: f64) -> Option<f64> {
    let next = keys.partition_point(|key| key.time <= time_s);
    let (before, after) = (keys.get(next.saturating_sub(1))?, keys.get(next).or(keys.last())?);
    let share =
        if after.time > before.time { (time_s - before.time) / (after.time - before.time) } else { 0.0 };
    Some(before.value.x + (after.value.x - before.value.x) * share)
}
