//! Takes geometry back out of a level: one node to move, or all that is solid.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use karst_core::level::{Attributes, Span};
use karst_core::model::{Mesh, Model, Part, Vertex};
use rustc_hash::FxHashMap;

use super::Level;

impl Level {
    /// Round the node's own origin, and turned as it is. It shares the level's images.
    pub fn node_model(&self, node: u32) -> Model {
        let (position, rotation) = self.outline.nodes[node as usize].pose();
        let node_from_level = Affine3A::from_rotation_translation(rotation, position).inverse();
        let mut model = Model { name: self.model.name.clone(), ..Model::default() };
        let (mut materials, mut images) = (FxHashMap::default(), FxHashMap::default());
        let spans: Vec<&Span> = self.still.spans.iter().filter(|span| span.node == node).collect();
        let merged = spans
            .chunk_by(|a, b| a.material == b.material)
            .map(|same| (self.mesh_of(same), same[0].material as usize, Affine3A::IDENTITY));
        let others = self.loose_parts().filter(|(.., own)| *own == node).map(|(mesh, part, _)| {
            (Mesh { deform: None, ..mesh.clone() }, part.material, part.model_from_mesh)
        });
        for (mesh, material, level_from_mesh) in merged.chain(others) {
            let material = *materials.entry(material).or_insert_with(|| {
                let mut own = self.model.materials[material].clone();
                for texture in own.textures_mut().into_iter().flatten() {
                    texture.image = *images.entry(texture.image).or_insert_with(|| {
                        model.images.push(Arc::clone(&self.model.images[texture.image]));
                        model.images.len() - 1
                    });
                }
                model.materials.push(own);
                model.materials.len() - 1
            });
            model.parts.push(Part {
                mesh: model.meshes.len(),
                material,
                model_from_mesh: node_from_level * level_from_mesh,
            });
            model.meshes.push(mesh);
        }
        model.lightmap =
            self.model.lightmap.clone().filter(|_| model.materials.iter().any(|own| own.baking.is_some()));
        model
    }

    /// Each part, with its mesh and its node.
    fn loose_parts(&self) -> impl Iterator<Item = (&Mesh, &Part, u32)> {
        [(&*self.model, &self.still.part_nodes), (&self.unseen.0, &self.unseen.1)].into_iter().flat_map(
            |(model, nodes)| {
                model.parts.iter().zip(nodes).map(|(part, node)| (&model.meshes[part.mesh], part, *node))
            },
        )
    }

    fn mesh_of(&self, spans: &[&Span]) -> Mesh {
        let (mut mesh, mut known, soup) =
            (Mesh::default(), FxHashMap::default(), &self.still.soups[spans[0].soup]);
        let is_baked = self.model.materials[spans[0].material as usize].baking.is_some();
        for corner in spans
            .iter()
            .flat_map(|span| span.indices.clone())
            .map(|index| soup.indices[index as usize] as usize)
        {
            mesh.indices.push(*known.entry(corner).or_insert_with(|| {
                let slim = || {
                    Attributes::of(&Vertex { normal: soup.normals[corner].get().into(), ..Vertex::default() })
                };
                let attributes = soup.attributes.get(corner).copied().unwrap_or_else(slim);
                mesh.vertices.push(attributes.vertex(soup.positions[corner]));
                mesh.lightmap.extend(is_baked.then(|| attributes.lightmap_place()));
                mesh.vertices.len() as u32 - 1
            }));
        }
        mesh
    }

    /// The triangles of the solid nodes that are still in it. Corners in one place are one vertex.
    pub fn solid_triangles(&self, is_taken: impl Fn(u32) -> bool) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let is_solid = |node: u32| self.outline.nodes[node as usize].is_solid && !is_taken(node);
        let (mut points, mut triangles, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut add = |corners: [Vec3; 3]| {
            let [a, b, c] = corners;
            if (b - a).cross(c - a).length_squared() > 1e-18 {
                triangles.push(corners.map(|point| {
                    *known.entry(crate::geometry::bits(point.into())).or_insert_with(|| {
                        points.push(point);
                        points.len() as u32 - 1
                    })
                }));
            }
        };
        for span in self.still.spans.iter().filter(|span| is_solid(span.node)) {
            let soup = &self.still.soups[span.soup];
            let own = soup.indices[span.indices.start as usize..span.indices.end as usize].as_chunks().0;
            own.iter().for_each(|corners| add(corners.map(|corner| soup.positions[corner as usize])));
        }
        for (mesh, part, _) in self.loose_parts().filter(|(.., node)| is_solid(*node)) {
            let place = |corner: u32| {
                part.model_from_mesh.transform_point3(mesh.vertices[corner as usize].position.into())
            };
            mesh.indices.as_chunks().0.iter().for_each(|corners| add(corners.map(place)));
        }
        (points, triangles)
    }
}
