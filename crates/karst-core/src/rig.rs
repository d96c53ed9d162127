//! A model's moving parts: its nodes, skins, morph targets and clips.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3, Vec4};
use karst_mem::{Arena, Misuse, Scratch, Slice};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub fn matrix(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// In `f64`, whose sine is the same on every platform here: bones can affect a game.
fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    from.as_dquat().slerp(to.as_dquat(), share.into()).as_quat()
}

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub name: String,
    /// It comes before this one.
    pub parent: Option<usize>,
    pub rest: Transform,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Skin {
    /// Each joint's node, and the transform from the mesh into it.
    pub joints: Vec<(usize, Affine3A)>,
}

/// What moves one part of a model.
#[derive(Debug, Clone, PartialEq)]
pub struct Binding {
    pub node: usize,
    pub node_from_mesh: Affine3A,
    /// A skin's joints place the part, and its node does not.
    pub skin: Option<usize>,
    /// Among a pose's weights, those of its mesh's morph targets.
    pub weights: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Rig {
    pub nodes: Vec<Node>,
    pub rest_weights: Vec<f32>,
    /// For each node, the weights of its morph targets.
    pub node_weights: Vec<Range<usize>>,
    pub skins: Vec<Skin>,
    /// One for each part.
    pub bindings: Vec<Binding>,
    pub clips: Vec<Clip>,
}

/// How a mesh's vertices bend. Each list has one entry for each vertex.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Deform {
    /// The position, normal and tangent before any morph or joint.
    pub unposed: Vec<(Vec3, Vec3, Vec4)>,
    /// Four joints of the part's skin, and weights that add up to 1. Empty without a skin.
    pub influences: Vec<([u16; 4], [f32; 4])>,
    /// For each morph target, what it adds to the position and the normal.
    pub targets: Vec<Vec<[Vec3; 2]>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub name: String,
    pub duration_s: f32,
    pub channels: Vec<Channel>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key is the slope into it, its value and the slope out.
    Cubic,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never empty, and never falling.
    pub times_s: Vec<f32>,
    /// `width` numbers for each value.
    pub values: Vec<f32>,
    pub width: usize,
}

impl Channel {
    /// Fills as much of `out` as it has numbers for. It holds its first and last values beyond its keys.
    pub fn sample(&self, time_s: f32, out: &mut [f32]) {
        let last = self.times_s.len() - 1;
        let before = self.times_s.partition_point(|key_s| *key_s <= time_s).saturating_sub(1);
        let after = (before + 1).min(last);
        let span_s = self.times_s[after] - self.times_s[before];
        let t = if span_s > 0.0 { ((time_s - self.times_s[before]) / span_s).clamp(0.0, 1.0) } else { 0.0 };
        let value = |index: usize| &self.values[index * self.width..][..self.width];
        if self.interpolation == Interpolation::Linear && self.property == Property::Rotation {
            let [from, to] = [before, after].map(|key| unit(value(key)));
            return out.copy_from_slice(&slerp(from, to, t).to_array());
        }
        let (t2, t3) = (t * t, t * t * t);
        let terms: &[(usize, f32)] = match self.interpolation {
            Interpolation::Step => &[(before, 1.0)],
            Interpolation::Linear => &[(before, 1.0 - t), (after, t)],
            Interpolation::Cubic => &[
                (3 * before + 1, 2.0 * t3 - 3.0 * t2 + 1.0),
                (3 * before + 2, (t3 - 2.0 * t2 + t) * span_s),
                (3 * after + 1, 3.0 * t2 - 2.0 * t3),
                (3 * after, (t3 - t2) * span_s),
            ],
        };
        for (out, number) in out.iter_mut().zip(0..self.width) {
            *out = terms.iter().map(|(index, share)| value(*index)[number] * share).sum();
        }
    }
}

fn unit(numbers: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W))
}

/// Where each node is in its parent, and the weight of each morph target.
#[derive(Debug, Clone, PartialEq)]
pub struct Pose {
    pub locals: Scratch<Transform>,
    pub weights: Scratch<f32>,
}

impl Pose {
    /// `node` is the one of `rig` that the channel is to move.
    pub fn follow(&mut self, rig: &Rig, node: usize, channel: &Channel, time_s: f32) {
        if channel.property == Property::Weights {
            return channel.sample(time_s, &mut self.weights[rig.node_weights[node].clone()]);
        }
        let (mut numbers, local) = ([0.0; 4], &mut self.locals[node]);
        channel.sample(time_s, &mut numbers);
        match channel.property {
            Property::Translation => local.translation = Vec3::from_slice(&numbers),
            Property::Rotation => local.rotation = unit(&numbers),
            _ => local.scale = Vec3::from_slice(&numbers),
        }
    }

    /// Takes one property of one node `share` of the way to where it is in `other`.
    pub fn approach(&mut self, rig: &Rig, node: usize, property: Property, other: &Self, share: f32) {
        let (own, goal) = (&mut self.locals[node], other.locals[node]);
        match property {
            Property::Translation => own.translation = own.translation.lerp(goal.translation, share),
            Property::Rotation if share >= 1.0 => own.rotation = goal.rotation,
            Property::Rotation => own.rotation = slerp(own.rotation, goal.rotation, share),
            Property::Scale => own.scale = own.scale.lerp(goal.scale, share),
            Property::Weights => rig.node_weights[node].clone().for_each(|index| {
                self.weights[index] += (other.weights[index] - self.weights[index]) * share
            }),
        }
    }
}

/// A pose as the renderer takes it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Posed {
    pub model_from_node: Scratch<Affine3A>,
    pub weights: Scratch<f32>,
}

/// Those of one frame, on their way to the renderer.
#[derive(Debug, Default)]
pub struct Poses {
    nodes: Arena<Affine3A>,
    weights: Arena<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PoseTicket(Slice<Affine3A>, Slice<f32>);

/// As a `Posed` has them.
pub type NodesAndWeights<'a> = (&'a [Affine3A], &'a [f32]);

impl Poses {
    pub fn put(&mut self, posed: &Posed) -> PoseTicket {
        PoseTicket(
            self.nodes.put(posed.model_from_node.iter().copied()),
            self.weights.put(posed.weights.iter().copied()),
        )
    }

    pub fn get(&self, PoseTicket(nodes, weights): PoseTicket) -> Result<NodesAndWeights<'_>, Misuse> {
        Ok((self.nodes.get(nodes)?, self.weights.get(weights)?))
    }

    pub fn reset(&mut self) {
        self.nodes.reset();
        self.weights.reset();
    }
}

impl Rig {
    pub fn rest_pose(&self) -> Pose {
        Pose {
            locals: self.nodes.iter().map(|node| node.rest).collect(),
            weights: self.rest_weights.iter().copied().collect(),
        }
    }

    pub fn resolve(&self, pose: Pose) -> Posed {
        let mut model_from_node = Scratch::<Affine3A>::with_capacity(self.nodes.len());
        for (node, local) in self.nodes.iter().zip(&pose.locals) {
            let own = node.parent.map_or(local.matrix(), |parent| model_from_node[parent] * local.matrix());
            model_from_node.push(own);
        }
        Posed { model_from_node, weights: pose.weights }
    }

    pub fn node_named(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(interpolation: Interpolation, values: &[f32], time_s: f32) -> f32 {
        let (property, times_s) = (Property::Weights, vec![1.0, 3.0]);
        let mut out = [0.0];
        Channel { node: 0, property, interpolation, times_s, values: values.to_vec(), width: 1 }
            .sample(time_s, &mut out);
        out[0]
    }

    #[test]
    fn each_interpolation_gives_the_curve_that_it_should_and_holds_its_ends() {
        let times = [0.0, 1.0, 1.5, 2.0, 3.0, 9.0];
        assert_eq!(
            times.map(|time_s| at(Interpolation::Step, &[2.0, 6.0], time_s)),
            [2.0, 2.0, 2.0, 2.0, 6.0, 6.0]
        );
        assert_eq!(
            times.map(|time_s| at(Interpolation::Linear, &[2.0, 6.0], time_s)),
            [2.0, 2.0, 3.0, 4.0, 6.0, 6.0]
        );
        // The values and slopes of t³.
        let cube = [3.0, 1.0, 3.0, 27.0, 27.0, 27.0];
        assert_eq!(
            times.map(|time_s| at(Interpolation::Cubic, &cube, time_s)),
            [1.0, 1.0, 3.375, 8.0, 27.0, 27.0]
        );
    }
}
