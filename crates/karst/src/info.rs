//! `karst info`.

use std::path::Path;

use karst_assets::Files;
use karst_core::Result;
use karst_game::Settings;
use serde_json::json;

pub fn describe(file: &Path, as_json: bool) -> Result<String> {
    karst_app::start_log(&Settings::default().log, "info")?;
    let (files, path) = Files::lone_file(file)?;
    let loaded = karst_assets::load_model(&files, &path)?;
    loaded.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let model = &loaded.model;
    let bounds = Some(model.bounds()).filter(|bounds| !bounds.is_empty());
    let counts = [
        ("triangles", model.triangles()),
        ("parts", model.parts.len()),
        ("meshes", model.meshes.len()),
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
        facts["warnings"] = loaded.warnings.iter().map(ToString::to_string).collect();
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
