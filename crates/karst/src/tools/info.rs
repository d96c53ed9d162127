//! `karst info`.

use karst_assets::Gallery;
use karst_assets::level::Source;
use karst_assets::tiled::{TiledMap, is_tiled_map};
use karst_core::Result;
use karst_game::Settings;
use serde_json::json;

pub fn describe(file: &crate::tools::arguments::Place, as_json: bool) -> Result<String> {
    karst_app::start_log(&Settings::default().log, "info")?;
    let subject = super::subject::model(file)?;
    if let Some(path) = subject.model.as_deref().filter(|path| is_tiled_map(&subject.files, path)) {
        return Gallery::new(&subject.files).map(path).map(|map| describe_map(&map, as_json));
    }
    let mut source = Source::load(&subject.files, subject.model.as_deref().unwrap_or_default())?;
    source.mark(source.is_level());
    source.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let (model, drawn) = (&source.model, || {
        source
            .parts()
            .filter(|(_, node)| node.is_visible)
            .map(|(part, _)| (part, source.meshes.get(part.mesh)))
    });
    let points = drawn().flat_map(|(part, mesh)| {
        mesh.positions.iter().map(|point| part.model_from_mesh.transform_point3(*point))
    });
    let bounds = Some(karst_core::Bounds::of(points)).filter(|bounds| !bounds.is_empty());
    let counts = [
        ("triangles", drawn().map(|(_, mesh)| mesh.triangles.len()).sum()),
        ("parts", drawn().count()),
        ("meshes", source.meshes.len()),
        ("rooms", source.nodes.iter().filter(|node| node.role == karst_assets::level::Role::Room).count()),
        ("materials", model.materials.len()),
        ("images", model.images.len()),
        ("cameras", model.cameras.len()),
        ("lights", model.lights.len() + usize::from(model.sun.is_some())),
    ];
    let clips: Vec<&str> =
        model.rig.iter().flat_map(|rig| &rig.clips).map(|clip| clip.name.as_str()).collect();
    if as_json {
        let mut facts: serde_json::Value = counts.into_iter().collect();
        // By way of its shortest digits, so that 0.1 does not become 0.10000000149.
        let number = |value: f32| value.to_string().parse::<f64>().ok();
        facts["bounds"] =
            json!(bounds.map(|bounds| [bounds.min, bounds.max].map(|corner| corner.to_array().map(number))));
        facts["clips"] = json!(clips);
        facts["warnings"] = source.warnings.iter().map(ToString::to_string).collect();
        return Ok(format!("{facts}\n"));
    }
    let mut text: String = counts.map(|(name, count)| format!("{name:<10} {count}\n")).concat();
    if let Some(bounds) = bounds {
        text += &format!(
            "size       {:.3} m\nbounds     {:.3} to {:.3}\n",
            bounds.size(),
            bounds.min,
            bounds.max
        );
    }
    if !clips.is_empty() {
        text += &format!("clips      {}\n", clips.join(", ").replace(char::is_control, " "));
    }
    Ok(text)
}

fn describe_map(map: &TiledMap, as_json: bool) -> String {
    let cells = map.layers.iter().flat_map(|layer| &layer.blocks).flat_map(|(.., cells)| cells);
    let facts = [
        ("size_px", json!((map.picture[1] - map.picture[0]).as_u64vec2().to_array())),
        ("tile_px", json!(map.tile_px.to_array())),
        ("layers", map.layers.iter().map(|layer| layer.dress.layer.as_str()).collect()),
        ("tiles", json!(cells.filter(|cell| cell.id() != 0).count())),
        ("kinds", json!(map.kinds.len())),
        ("objects", json!(map.objects.len())),
    ];
    if as_json {
        format!("{}\n", serde_json::Value::from_iter(facts))
    } else {
        facts.map(|(name, fact)| format!("{name:<10} {fact}\n")).concat()
    }
}
