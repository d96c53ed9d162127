//! One tile of a navigation mesh, built by Recast's method from the triangles that stand in it.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh, RegionId,
};

use super::Agent;

const CELLS: u16 = 64;
const MOST_CORNERS: u16 = 6;
/// Recast's heights have 16 bits.
const MOST_LEVELS: f64 = 60_000.0;
/// In the order in which Recast numbers a tile's sides.
pub const SIDES: [glam::IVec2; 4] = [glam::IVec2::NEG_X, glam::IVec2::Y, glam::IVec2::X, glam::IVec2::NEG_Y];

/// How finely the world is cut for one agent.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Grain {
    pub cell_m: f64,
    level_m: f64,
    pub climb_m: f64,
    radius_cells: u16,
    height_m: f64,
    /// The least upward part of a normal that it can walk on.
    floor_normal_y: f64,
    /// It cannot stand lower than this.
    lowest_m: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Wall,
    Polygon(u16),
    /// The tile on one of `SIDES`.
    Side(usize),
}

pub struct Edge {
    pub ends: [DVec3; 2],
    pub beyond: Beyond,
}

pub struct Polygon {
    pub edges: Vec<Edge>,
    /// They follow the ground more closely than its corners do.
    detail: Vec<[DVec3; 3]>,
}

pub struct Tile {
    pub corner: DVec2,
    pub polygons: Vec<Polygon>,
}

impl Grain {
    pub fn new(agent: &Agent, has_blocks: bool, water_level_m: Option<f64>) -> Self {
        let (cell_m, climb_m) = (
            (agent.radius_m / 2.0).clamp(0.02, 2.0),
            agent.climb_m.unwrap_or(if has_blocks { 1.05 } else { 0.4 }),
        );
        Self {
            cell_m,
            level_m: cell_m / 2.0,
            climb_m,
            radius_cells: (agent.radius_m / cell_m - 1e-6).ceil().min(32.0) as u16,
            height_m: agent.height_m,
            floor_normal_y: agent.max_slope_deg.to_radians().cos(),
            lowest_m: water_level_m.map_or(f64::MIN, |own| own - agent.height_m / 2.0),
        }
    }

    pub fn tile_m(&self) -> f64 {
        self.cell_m * f64::from(CELLS)
    }

    fn border(&self) -> u16 {
        self.radius_cells + 3
    }

    /// A tile depends on all that is within this of it.
    pub fn border_m(&self) -> f64 {
        self.cell_m * f64::from(self.border())
    }

    /// It is empty if Recast can make nothing of them.
    pub fn build(&self, corner: DVec2, triangles: &[[DVec3; 3]]) -> Tile {
        let heights_m = || triangles.as_flattened().iter().map(|own| own.y);
        let floor_m =
            (heights_m().fold(f64::MAX, f64::min) / self.level_m).floor() * self.level_m - self.level_m;
        let top_m =
            (heights_m().fold(f64::MIN, f64::max) - floor_m + self.level_m).min(MOST_LEVELS * self.level_m);
        let origin = DVec3::new(corner.x, floor_m, corner.y);
        // The library's clipping overruns its buffer on some edges that lie just on a cell's, as those of built things do.
        let nudged = |share: f64| {
            karst_core::caught(|| {
                self.recast(origin + DVec3::new(1.0, 0.0, 0.71) * share * self.cell_m, top_m, triangles)
            })
        };
        let meshes = (!triangles.is_empty())
            .then(|| [0.0037, -0.0113].into_iter().find_map(nudged))
            .flatten()
            .flatten();
        Tile {
            corner,
            polygons: meshes.map(|(mesh, detail)| self.polygons(origin, &mesh, &detail)).unwrap_or_default(),
        }
    }

    fn recast(
        &self,
        origin: DVec3,
        top_m: f64,
        triangles: &[[DVec3; 3]],
    ) -> Option<(PolygonNavmesh, DetailNavmesh)> {
        let (near, far) = (-self.border_m() as f32, (self.tile_m() + self.border_m()) as f32);
        let aabb = Aabb3d { min: [near, 0.0, near].into(), max: [far, top_m as f32, far].into() };
        let mut field =
            HeightfieldBuilder { aabb, cell_size: self.cell_m as f32, cell_height: self.level_m as f32 }
                .build()
                .ok()?;
        let (height, climb) = (
            (self.height_m / self.level_m).ceil().clamp(3.0, 250.0) as u16,
            (self.climb_m / self.level_m - 1e-6).ceil().clamp(1.0, 250.0) as u16,
        );
        for corners @ [a, b, c] in triangles {
            // A level's triangles may face either way.
            let is_floor = (b - a).cross(c - a).normalize_or_zero().y.abs() >= self.floor_normal_y
                && a.y.max(b.y).max(c.y) >= self.lowest_m;
            let area = if is_floor { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            field
                .rasterize_triangle(
                    corners.map(|own| (own - origin).as_vec3().to_array().into()),
                    area,
                    climb,
                )
                .ok()?;
        }
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_ledge_spans(height, climb);
        field.filter_walkable_low_height_spans(height);
        let mut open = field.into_compact(height, climb).ok()?;
        open.erode_walkable_area(self.radius_cells);
        open.build_distance_field();
        open.build_regions(self.border(), 4, 400).ok()?;
        let mesh =
            open.build_contours(1.0, 32, BuildContoursFlags::DEFAULT).into_polygon_mesh(MOST_CORNERS).ok()?;
        let detail =
            DetailNavmesh::new(&mesh, &open, 12.0 * self.cell_m as f32, 3.0 * self.level_m as f32).ok()?;
        Some((mesh, detail))
    }

    fn polygons(&self, origin: DVec3, mesh: &PolygonNavmesh, detail: &DetailNavmesh) -> Vec<Polygon> {
        // Recast rounds the ground up to a whole level, and lifts the detail by another.
        let corner = |index: u16| {
            let [x, y, z] = mesh.vertices[usize::from(index)].to_array().map(f64::from);
            origin + DVec3::new(x * self.cell_m, (y - 0.5) * self.level_m, z * self.cell_m)
        };
        let polygon = |((corners, beyond), part): ((Vec<u16>, &[u16]), &rerecast::SubMesh)| {
            let edge = |index: usize| Edge {
                ends: [corner(corners[index]), corner(corners[(index + 1) % corners.len()])],
                beyond: match beyond[index] {
                    PolygonNavmesh::NO_CONNECTION => Beyond::Wall,
                    own if own & RegionId::BORDER_REGION.bits() != 0 => Beyond::Side(usize::from(own & 3)),
                    own => Beyond::Polygon(own),
                },
            };
            let point = |index: u8| {
                origin
                    + glam::Vec3::from(
                        detail.vertices[part.base_vertex_index as usize + usize::from(index)].to_array(),
                    )
                    .as_dvec3()
                    - DVec3::Y * 1.5 * self.level_m
            };
            let triangles =
                &detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
            Polygon {
                edges: (0..corners.len()).map(edge).collect(),
                detail: triangles.iter().map(|own| own.map(point)).collect(),
            }
        };
        mesh.polygons()
            .map(Iterator::collect)
            .zip(mesh.polygon_neighbors.chunks(MOST_CORNERS.into()))
            .zip(&detail.meshes)
            .map(polygon)
            .collect()
    }
}

/// On the level: the share of the way along a line that is nearest to a point.
pub fn share_along([a, b]: [DVec3; 2], point: DVec3) -> f64 {
    ((point - a).xz().dot((b - a).xz()) / (b - a).xz().length_squared().max(1e-18)).clamp(0.0, 1.0)
}

impl Polygon {
    /// The point of it that is straight over or under a place, or else the nearest on its edge.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        let over = |[a, b, c]: &[DVec3; 3]| {
            let (first, second, own) = ((b - a).xz(), (c - a).xz(), (point - a).xz());
            let shares = DVec2::new(own.perp_dot(second), first.perp_dot(own)) / first.perp_dot(second);
            (shares.min_element() >= -1e-4 && shares.element_sum() <= 1.0 + 1e-4)
                .then(|| point.with_y(a.y + shares.x * (b.y - a.y) + shares.y * (c.y - a.y)))
        };
        let on_edges =
            self.edges.iter().map(|own| own.ends[0].lerp(own.ends[1], share_along(own.ends, point)));
        self.detail
            .iter()
            .find_map(over)
            .or_else(|| on_edges.min_by_key(|own| own.xz().distance(point.xz()).to_bits()))
            .unwrap_or(point)
    }
}
