//! Shader scripts: text that says how a texture's name is drawn.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// The engine itself allows eight.
const MOST_STAGES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Factor {
    Zero,
    One,
    /// Of what is being drawn, and of what is there already.
    Color,
    InverseColor,
    Alpha,
    InverseAlpha,
    Behind,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stage {
    /// A path, `$lightmap` or `$whiteimage`.
    pub map: String,
    pub is_clamped: bool,
    /// For what is being drawn, and for what is there already.
    pub blend: [Factor; 2],
    pub cutoff: Option<f32>,
    pub tint: Vec3,
    pub opacity: f32,
    pub is_vertex_lit: bool,
    /// It is mapped by the view, so only its mean colour can be kept.
    pub is_mirrored: bool,
    pub scale: Vec2,
    pub scroll: Vec2,
}

impl Stage {
    pub fn new(map: &str, blend: [Factor; 2]) -> Self {
        Self {
            map: map.to_owned(),
            is_clamped: false,
            blend,
            cutoff: None,
            tint: Vec3::ONE,
            opacity: 1.0,
            is_vertex_lit: false,
            is_mirrored: false,
            scale: Vec2::ONE,
            scroll: Vec2::ZERO,
        }
    }

    fn hear(&mut self, words: &[&str]) {
        let number = |index: usize| {
            words.get(index).and_then(|word| word.parse::<f32>().ok()).filter(|value| value.abs() < 1e4)
        };
        // A wave is stood in for by about its mean.
        let mean = || {
            (number(3).unwrap_or(1.0)
                + number(4).unwrap_or(0.0)
                    * if words.get(2).is_some_and(|form| form.ends_with("tooth")) { 0.5 } else { 0.2 })
            .clamp(0.0, 1.0)
        };
        match words {
            ["map" | "clampmap", map, ..] | ["animmap", _, map, ..] => {
                (self.map, self.is_clamped) = ((*map).to_owned(), words[0] == "clampmap")
            }
            ["blendfunc", "add" | "gl_add", ..] => self.blend = [Factor::One, Factor::One],
            ["blendfunc", "filter", ..] => self.blend = [Factor::Behind, Factor::Zero],
            ["blendfunc", "blend", ..] => self.blend = [Factor::Alpha, Factor::InverseAlpha],
            ["blendfunc", own, behind, ..] => self.blend = [factor(own), factor(behind)],
            ["alphafunc", test, ..] => self.cutoff = Some(if *test == "gt0" { 0.05 } else { 0.5 }),
            ["rgbgen", "const", ..] => {
                self.tint = Vec3::from([2, 3, 4].map(|index| number(index).unwrap_or(1.0).clamp(0.0, 1.0)))
            }
            ["rgbgen", "wave", ..] => self.tint = Vec3::splat(mean()),
            ["rgbgen", "vertex" | "exactvertex" | "lightingdiffuse", ..] => self.is_vertex_lit = true,
            ["alphagen", "const", ..] => self.opacity = number(2).unwrap_or(1.0).clamp(0.0, 1.0),
            ["alphagen", "wave", ..] => self.opacity = mean(),
            ["alphagen", "vertex" | "oneminusvertex" | "portal", ..] => self.opacity = 0.5,
            ["alphagen", "lightingspecular", ..] => self.opacity = 0.05,
            ["tcgen" | "texgen", "environment", ..] => self.is_mirrored = true,
            ["tcmod", "scale", ..] => {
                let scale = Vec2::from([2, 3].map(|index| number(index).unwrap_or(1.0)));
                (self.scale, self.scroll) = (self.scale * scale, self.scroll * scale);
            }
            ["tcmod", "scroll", ..] => {
                self.scroll += Vec2::from([2, 3].map(|index| number(index).unwrap_or(0.0)))
            }
            _ => {}
        }
    }
}

fn factor(word: &str) -> Factor {
    match word {
        "gl_zero" | "gl_one_minus_dst_alpha" | "gl_one_minus_dst_color" => Factor::Zero,
        "gl_src_color" => Factor::Color,
        "gl_one_minus_src_color" => Factor::InverseColor,
        "gl_src_alpha" => Factor::Alpha,
        "gl_one_minus_src_alpha" => Factor::InverseAlpha,
        "gl_dst_color" => Factor::Behind,
        _ => Factor::One,
    }
}

#[derive(Debug, Clone, Default)]
pub struct Script {
    pub stages: Vec<Stage>,
    pub is_two_sided: bool,
    /// It lies on another surface.
    pub is_decal: bool,
    /// It turns to face the camera.
    pub is_sprite: bool,
    pub is_sky: bool,
    /// What the names of the sky's six pictures begin with.
    pub sky_box: Option<String>,
    pub cloud_height: f32,
}

/// Later ones replace earlier ones. Whatever is not understood is passed over, as the engine does.
pub fn parse(text: &str, scripts: &mut FxHashMap<String, Script>) {
    let (text, mut depth) = (text.to_lowercase().replace('\\', "/"), 0usize);
    let (mut name, mut script) = (String::new(), Script::default());
    for line in text.lines().map(|line| line.split("//").next().unwrap_or_default()) {
        for piece in line.split_inclusive(['{', '}']) {
            let words: Vec<&str> = piece
                .split(|c: char| c.is_whitespace() || "{}()\"".contains(c))
                .filter(|word| !word.is_empty())
                .collect();
            match (depth, &words[..]) {
                (0, [.., last]) => name = (*last).to_owned(),
                (1, ["cull", "none" | "disable" | "twosided" | "back" | "backside" | "backsided", ..]) => {
                    script.is_two_sided = true
                }
                (1, ["polygonoffset", ..]) => script.is_decal = true,
                (1, ["deformvertexes", "autosprite", ..]) => script.is_sprite = true,
                (1, ["skyparms", far, rest @ ..]) => {
                    script.is_sky = true;
                    script.sky_box = (!["-", "full", "half"].contains(far)).then(|| (*far).to_owned());
                    script.cloud_height = rest
                        .first()
                        .and_then(|height| height.parse().ok())
                        .filter(|height| (1.0..1e6).contains(height))
                        .unwrap_or(512.0);
                }
                (2, words) => script.stages.last_mut().into_iter().for_each(|stage| stage.hear(words)),
                _ => {}
            }
            if piece.ends_with('{') {
                depth += 1;
                script
                    .stages
                    .extend((depth == 2).then(|| Stage::new("$whiteimage", [Factor::One, Factor::Zero])));
            } else if piece.ends_with('}') && depth > 0 {
                depth -= 1;
                script.stages.truncate(MOST_STAGES);
                scripts.extend((depth == 0).then(|| (name.clone(), std::mem::take(&mut script))));
            }
        }
    }
}
