//! What in a level is baked, and how a bake is put on it.

use glam::Vec3;
use karst_core::material::{Alpha, Baking};
use karst_core::model::Mesh;
use karst_core::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::{Bake, Node, Source};
use crate::text::excerpt;
use crate::{Files, limits, load};

const LIGHT_WORDS: [&str; 3] = ["baked", "bounce", "live"];
const MESH_WORDS: [&str; 3] = ["lightmap", "probes", "none"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LightBaking {
    Whole,
    Bounce,
    Live,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartBaking {
    Lightmap,
    /// It shades and colours the rest, but takes its own light from the probes.
    Probes,
    Absent,
}

impl Node {
    pub fn light_baking(&self) -> LightBaking {
        match self.text("bake") {
            Some("bounce") => LightBaking::Bounce,
            Some("live") => LightBaking::Live,
            Some("baked") => LightBaking::Whole,
            _ if self.moves || self.flag("bake") == Some(false) => LightBaking::Live,
            _ => LightBaking::Whole,
        }
    }
}

/// The bake of a level, and what is wrong with its files. One that is under way comes second.
pub(super) fn read_beside(files: &Files, level: &str, warnings: &mut Vec<Error>) -> Vec<Bake> {
    let path = Bake::path_beside(level);
    let read = |path: &String| {
        let bytes = files.find(path).ok().map(|_| files.read(path, limits::BAKE_BYTES))?;
        // A rough one goes when its bake ends.
        let bake =
            bytes.and_then(|bytes| Bake::decode(&bytes)).map_err(|error| error.in_file(files.display(path)));
        bake.map_err(|error| warnings.extend(files.exists(path).then_some(error))).ok()
    };
    [path.clone(), Bake::rough_path(&path)].iter().filter_map(read).collect()
}

pub(super) fn is_beside(files: &Files, level: &str) -> bool {
    let path = Bake::path_beside(level);
    files.exists(&path) || files.exists(&Bake::rough_path(&path))
}

impl Source {
    /// Marked, and without any bake that it has.
    pub fn to_bake(files: &Files, path: &str) -> Result<Self> {
        if load::is_map(path) {
            let error = Error::new("a Quake III map has lightmaps of its own").in_file(files.display(path));
            return Err(error.remedy("play it as it is with `karst run`"));
        }
        let mut source = load::read(files, path, true)?.finish_level();
        source.mark(true);
        Ok(source)
    }

    /// The node and its ancestors, nearest first.
    fn lineage<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        std::iter::successors(Some(node), |own| own.parent.map(|parent| &self.nodes[parent as usize]))
    }

    pub fn sun_baking(&self) -> LightBaking {
        self.sun_node.map_or(LightBaking::Whole, |node| self.nodes[node].light_baking())
    }

    pub fn part_bakings(&self) -> Vec<PartBaking> {
        let (animated, instanced) = (self.animated_parts(), self.instanced_parts());
        let mut words: Vec<Option<&str>> = Vec::new();
        for node in &self.nodes {
            let own = node
                .text("bake")
                .filter(|word| MESH_WORDS.contains(word))
                .or((node.flag("bake") == Some(false)).then_some("none"));
            words.push(own.or(node.parent.and_then(|parent| words[parent as usize])));
        }
        let bakings = self.parts().enumerate().map(|(index, (part, node))| {
            let (material, word) =
                (&self.model.materials[part.material], words[self.part_nodes[index] as usize]);
            let bends = self.model.meshes.get(part.mesh).is_some_and(|mesh| mesh.deform.is_some());
            if !node.is_visible
                || node.moves
                || animated[index]
                || material.alpha == Alpha::Add
                || word == Some("none")
            {
                PartBaking::Absent
            } else if word == Some("probes")
                || instanced[index]
                || bends
                || material.unlit
                || material.alpha.blends()
            {
                PartBaking::Probes
            } else {
                PartBaking::Lightmap
            }
        });
        bakings.collect()
    }

    /// Multiplies the density of a node's lightmap.
    pub fn bake_detail(&self, node: &Node) -> f32 {
        self.lineage(node)
            .find_map(|own| own.extra("bake_detail").as_f64())
            .map_or(1.0, |own| own.clamp(1e-3, 1e3) as f32)
    }

    /// In texels a metre, if its scene states one.
    pub fn bake_density(&self) -> Option<f32> {
        self.extras["bake_density"].as_f64().filter(|own| *own > 0.0).map(|own| own.clamp(1e-6, 1e6) as f32)
    }

    pub fn bake_warnings(&self) -> Vec<Error> {
        let misspelt = self.nodes.iter().enumerate().filter_map(|(index, node)| {
            let known =
                if node.light.is_some() || self.sun_node == Some(index) { LIGHT_WORDS } else { MESH_WORDS };
            let word = node.text("bake").filter(|word| !known.contains(word))?;
            Some(
                Error::unknown("`bake` property", &excerpt(word), known)
                    .within(format_args!("node `{}`", excerpt(&node.name))),
            )
        });
        misspelt.take(limits::WARNINGS).collect()
    }

    /// It changes with a part's shape and place, and with whether it has a normal map.
    pub fn part_key(&self, index: usize) -> u64 {
        let (part, mut key) = (self.model.parts[index], Xxh3::new());
        let mesh = self.meshes.get(part.mesh);
        key.update(bytemuck::cast_slice(mesh.positions));
        key.update(bytemuck::cast_slice(mesh.triangles));
        // Rounded, since a transform is a product whose last bits may differ between processors.
        key.update(bytemuck::cast_slice(
            &part.model_from_mesh.to_cols_array().map(|own| own.to_bits().wrapping_add(32) >> 6),
        ));
        key.update(&[self.model.materials[part.material].normal_texture.is_some().into()]);
        key.digest()
    }

    /// It changes with all that a bake depends on. Stored bakes hold it, so what goes in may never change.
    pub fn bake_digest(&self) -> u64 {
        let mut digest = Xxh3::new();
        let (mut meshes, mut materials, mut images) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        let mut numbers: Vec<f32> = Vec::new();
        for (index, ((part, node), baking)) in
            self.parts().zip(self.part_bakings()).enumerate().filter(|(_, own)| own.1 != PartBaking::Absent)
        {
            let material = &self.model.materials[part.material];
            digest.update(&self.part_key(index).to_le_bytes());
            numbers.extend([f32::from(baking as u8), self.bake_detail(node), material.double_sided.into()]);
            numbers.extend(material.base_color.to_array().into_iter().chain(material.emissive.to_array()));
            numbers.push(if let Alpha::Cutout(cutoff) = material.alpha {
                cutoff
            } else {
                -1.0 - f32::from(material.alpha.blends())
            });
            if meshes.insert(part.mesh) {
                digest.update(self.meshes.get(part.mesh).attribute_bytes());
            }
            let textures = [material.base_color_texture, material.emissive_texture];
            for texture in textures.into_iter().flatten().filter(|_| !materials.contains(&part.material)) {
                numbers
                    .extend(texture.uv_transform.to_cols_array().into_iter().chain([texture.uv_set.into()]));
                if images.insert(texture.image) {
                    digest.update(self.model.images[texture.image].pixels.as_flattened());
                }
            }
            materials.insert(part.material);
        }
        let stated = |node: Option<&Node>, key: &str| {
            node.and_then(|own| own.extra(key).as_f64()).unwrap_or(-1.0) as f32
        };
        for node in self.nodes.iter().filter(|node| node.light_baking() != LightBaking::Live) {
            let Some(own) = node.light.map(|light| self.model.lights[light as usize]) else { continue };
            digest.update(node.name.as_bytes());
            numbers.extend([own.position, own.direction, own.light.candela].iter().flat_map(Vec3::to_array));
            numbers.extend(own.light.cone_rad.into_iter().flatten());
            numbers.extend([
                own.light.range_m,
                f32::from(node.light_baking() as u8),
                stated(Some(node), "radius_m"),
            ]);
        }
        let sun = self.model.sun.iter().flat_map(|sun| [sun.lux, sun.direction]);
        numbers.extend(sun.chain(self.sky_nits()).flat_map(|own| own.to_array()));
        numbers.extend([
            f32::from(self.sun_baking() as u8),
            stated(self.sun_node.map(|node| &self.nodes[node]), "radius_deg"),
        ]);
        numbers
            .extend(self.has_atmosphere().then(|| self.cloud_cover()).into_iter().chain(self.bake_density()));
        numbers.iter().for_each(|own| digest.update(&(own.to_bits().wrapping_add(32) >> 6).to_le_bytes()));
        digest.digest()
    }

    /// Uses the best of its bakes. One that is stale still lights the parts that have not changed.
    pub(super) fn put_on_bake(&mut self) {
        let mut bakes = std::mem::take(&mut self.bakes);
        let Some(digest) = (!bakes.is_empty()).then(|| self.bake_digest()) else { return };
        let bake = bakes.swap_remove(bakes.iter().position(|bake| bake.level_digest == digest).unwrap_or(0));
        let fault = match (bake.level_digest == digest, bake.is_finished) {
            (false, _) => Some(("its bake is stale: the level has changed since", "run `karst bake` again")),
            (true, false) => {
                Some(("its bake is not finished", "if `karst bake` has stopped, run it again to resume"))
            }
            (true, true) => None,
        };
        self.warnings
            .extend(fault.map(|(cause, remedy)| Error::new(cause).in_file(&self.file).remedy(remedy)));
        let baking = if bake.has_sun { Baking::WithSun } else { Baking::WithoutSun };
        let (places, mut materials): (FxHashMap<_, _>, _) =
            (bake.parts.into_iter().collect(), FxHashMap::default());

        for (index, _) in
            self.part_bakings().into_iter().enumerate().filter(|(_, own)| *own == PartBaking::Lightmap)
        {
            let part = self.model.parts[index];
            let whole = self.meshes.get(part.mesh);
            let Some(places) =
                places.get(&self.part_key(index)).filter(|own| own.len() == 3 * whole.triangles.len())
            else {
                continue;
            };
            let (mut mesh, mut known) = (Mesh::default(), FxHashMap::default());
            for (corner, place) in whole.triangles.as_flattened().iter().zip(places) {
                mesh.indices.push(*known.entry((*corner, *place)).or_insert_with(|| {
                    mesh.vertices.push(whole.vertex(*corner as usize));
                    mesh.lightmap.push(*place);
                    mesh.vertices.len() as u32 - 1
                }));
            }
            let material = *materials.entry(part.material).or_insert_with(|| {
                self.model.materials.push(karst_core::material::Material {
                    baking: Some(baking),
                    ..self.model.materials[part.material].clone()
                });
                self.model.materials.len() - 1
            });
            let mesh = self.meshes.add(&mesh, &self.model.materials[material]);
            self.model.parts[index] = karst_core::model::Part { mesh, material, ..part };
        }
        let baked: FxHashSet<&str> = bake.lights.iter().map(String::as_str).collect();
        for light in
            self.nodes.iter().filter(|node| baked.contains(&*node.name)).filter_map(|node| node.light)
        {
            self.model.lights[light as usize].light.candela = Vec3::ZERO;
        }
        (self.model.lightmap, self.volume) = (Some(bake.lightmap.into()), Some(bake.volume));
    }
}
