//! Tiled's files, Aseprite's sheets and autotiling guides.

use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use glam::{DVec2, UVec2};
use karst_assets::tiled::{ObjectForm, TiledMap};
use karst_assets::{Cut, Files, Gallery, SheetSource, blank_guide, read_guide};
use karst_core::Result;
use karst_core::sheet::{Cell, Collision};
use serde_json::json;

use crate::support::{assert_mentions, png};

const IDS: [u32; 6] = [1, 0, 4 | Cell::FLIP_X, 2 | Cell::FLIP_DIAGONAL | Cell::FLIP_Y, 3, 3];
const TILESET: &str = r#"<tileset name="set" tilewidth="2" tileheight="2"><image source="../art/set.png" trans="ff00ff"/>
    <tile id="2" type="coin"><properties><property name="worth" type="int" value="5"/></properties>
    <objectgroup><object x="0" y="1" width="2" height="1"/></objectgroup></tile></tileset>"#;
const TEMPLATE: &str = r#"<template><tileset firstgid="10" source="set.tsx"/><object name="gem" gid="12" width="4" height="4">
    <properties><property name="a" value="template"/><property name="b" value="template"/></properties></object></template>"#;

fn gallery(path: &str, text: &str) -> Gallery {
    let entries = [
        ("art/set.png", png(4, &[[255, 0, 255, 255]; 16])),
        ("maps/set.tsx", TILESET.into()),
        ("maps/gem.tx", TEMPLATE.into()),
        (path, text.into()),
    ];
    Gallery::new(&Files::embedded(
        "game",
        entries.map(|(path, bytes)| (path.to_owned(), &*bytes.leak())).into(),
    ))
}

fn read(text: &str) -> Result<Arc<TiledMap>> {
    gallery("maps/map.tmx", text).map("maps/map.tmx")
}

fn map(layers: &str) -> String {
    format!(
        "<map orientation=\"orthogonal\" width=\"3\" height=\"2\" tilewidth=\"2\" tileheight=\"2\">\n<tileset firstgid=\"1\" source=\"set.tsx\"/>\n{layers}</map>"
    )
}

fn layer(data: &str) -> String {
    format!("<layer name=\"ground\" width=\"3\" height=\"2\">\n{data}</layer>")
}

fn packed(compression: &str) -> String {
    let raw = IDS.map(u32::to_le_bytes).concat();
    let bytes = match compression {
        "zlib" => Some(flate2::write::ZlibEncoder::new(Vec::new(), Default::default()))
            .map(|mut own| own.write_all(&raw).and(own.finish()))
            .unwrap(),
        "gzip" => Some(flate2::write::GzEncoder::new(Vec::new(), Default::default()))
            .map(|mut own| own.write_all(&raw).and(own.finish()))
            .unwrap(),
        "zstd" => zstd::encode_all(&*raw, 1),
        _ => Ok(raw),
    };
    base64::engine::general_purpose::STANDARD.encode(bytes.unwrap())
}

fn every_form() -> Vec<String> {
    let as_json = |mut own: serde_json::Value| {
        own.as_object_mut().unwrap().extend(
            [("type", json!("tilelayer")), ("width", json!(3)), ("height", json!(2))]
                .map(|(key, value)| (key.to_owned(), value)),
        );
        json!({ "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 2, "tileheight": 2, "tilesets": [{ "firstgid": 1, "source": "set.tsx" }], "layers": [own] }).to_string()
    };
    let csv = IDS.map(|id| id.to_string()).join(",\n");
    let mut all = vec![
        map(&layer(&format!("<data>{}</data>", IDS.map(|id| format!("<tile gid=\"{id}\"/>")).concat()))),
        map(&layer(&format!("<data encoding=\"csv\">{csv}</data>"))),
        map(&layer(&format!(
            "<data encoding=\"csv\"><chunk x=\"0\" y=\"0\" width=\"3\" height=\"2\">{csv}</chunk></data>"
        ))),
        as_json(json!({ "data": IDS })),
        as_json(json!({ "chunks": [{ "x": 0, "y": 0, "width": 3, "height": 2, "data": IDS }] })),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        all.push(map(&layer(&format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n {}\n</data>",
            packed(compression)
        ))));
        all.push(as_json(
            json!({ "encoding": "base64", "compression": compression, "data": packed(compression) }),
        ));
    }
    all
}

#[test]
fn every_encoding_in_either_form_gives_the_same_tiles() {
    for text in
        every_form().into_iter().flat_map(|own| [format!("\u{feff}{}", own.replace('\n', "\r\n")), own])
    {
        let map = read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let named = |cell: &Cell| {
            (map.kinds.get(&cell.id()).map_or(0, |kind| kind.name[4..].parse::<u32>().unwrap() + 1))
                | cell.0 & Cell::FLIPS
        };
        assert_eq!(map.layers[0].blocks[0].2.iter().map(named).collect::<Vec<_>>(), IDS, "{text}");
    }
}

#[test]
fn groups_templates_and_tiles_hand_down_what_they_say() {
    let map = read(&map(r#"<group offsetx="3" opacity="0.5" parallaxx="0.5"><objectgroup name="things" offsetx="4" opacity="0.5">
        <object id="1" template="gem.tx" x="1" y="9"><properties><property name="b" value="own"/></properties></object>
        <object id="2" x="0" y="2"><polygon points="0,0 1,0 0,1"/></object></objectgroup></group>"#))
    .unwrap();
    let [polygon, gem] = &map.objects[..] else { panic!() };
    assert!(matches!((&polygon.form, &gem.form), (ObjectForm::Polygon(_), ObjectForm::Tile(..))));
    assert_eq!(
        (&*gem.name, &*gem.class, gem.size.x, gem.dress.offset_px.x, gem.dress.color.w, gem.dress.parallax.x),
        ("gem", "coin", 4.0, 7.0, 0.25, 0.5)
    );
    assert_eq!(gem.properties, "a = 'template'\nb = 'own'\nworth = 5.0".parse().unwrap());
    let coin = map.kinds.values().find(|own| own.class == "coin").unwrap();
    assert_eq!(
        (map.kinds.len(), coin.collision, coin.outlines[0][0], coin.frames[0].image.pixels[0][3]),
        (4, Collision::Solid, DVec2::new(0.0, 0.5), 0)
    );
}

#[test]
fn what_cannot_be_drawn_is_named_with_its_place() {
    let good = map(&layer("<data encoding=\"csv\">1,1,1,1,1,1</data>"));
    for (from, to, parts) in [
        ("orthogonal", "isometric", &["map.tmx:1", "`isometric`"][..]),
        ("set.tsx", "sets.tsx", &["map.tmx:2", "tileset is missing", "sets.tsx", "did you mean"]),
        ("1,1</", "9,1</", &["map.tmx:4", "layer `ground`", "column 1, row 1", "unknown tile id 9"]),
        ("1,1</", "1</", &["map.tmx:4", "6 tiles"]),
        ("ground\" width=\"3", "ground\" width=\"2000000000", &["over the limit"]),
        ("</map>", &"<a>".repeat(100_000), &["nesting"]),
        ("</map>", &"<a><!-- </a> -->".repeat(100_000), &["nesting"]),
        ("</map>", &"<a><![CDATA[</a>]]>".repeat(100_000), &["nesting"]),
        ("</map>", &"<a><?note </a> ?>".repeat(100_000), &["nesting"]),
    ] {
        assert_mentions(&read(&good.replace(from, to)).map(drop).unwrap_err().to_string(), parts);
    }
}

#[test]
fn elements_in_comments_add_no_depth() {
    assert_eq!(read(&map(&"<a><!-- <b></b> --></a>".repeat(200))).unwrap().layer_count, 0);
}

#[test]
fn no_damage_to_a_map_makes_its_reader_panic() {
    let (mut random, forms) = (fastrand::Rng::with_seed(1), every_form());
    for _ in 0..if std::env::var_os("KARST_SOAK").is_some() { 200_000 } else { 2_000 } {
        let mut text = forms[random.usize(..forms.len())].clone();
        let digits: Vec<usize> = text
            .match_indices(|own: char| own.is_ascii_digit() || random.u8(..) < 9)
            .map(|(at, _)| at)
            .collect();
        let at = digits[random.usize(..digits.len())];
        text.replace_range(
            at..=at,
            ["0", "-1", "65535", "4294967295", "1e30", "", "NaN", "\"", "999999999"][random.usize(..9)],
        );
        read(&text).err().iter().for_each(|error| assert!(error.file.is_some(), "{error}"));
    }
}

#[test]
fn aseprite_s_hash_keeps_its_order_and_its_tags_directions_events_and_slices() {
    let frame = |x: u32| json!({ "frame": { "x": x, "y": 0, "w": 1, "h": 2 }, "spriteSourceSize": { "x": 2, "y": 1 }, "sourceSize": { "w": 5, "h": 5 }, "duration": 100 * (x + 1) });
    let meta = json!({
        "image": "C:\\Users\\someone\\art\\set.png",
        "frameTags": [{ "name": "sway", "from": 0, "to": 2, "direction": "pingpong" }, { "name": "die", "from": 1, "to": 2, "direction": "reverse", "repeat": "1" }],
        "layers": [{ "cels": [{ "frame": 1, "data": "step" }] }],
        "slices": [{ "keys": [{ "bounds": { "x": 0, "y": 0, "w": 5, "h": 5 }, "center": { "x": 1, "y": 2, "w": 2, "h": 1 } }] }],
    });
    let text = format!(
        r#"{{ "frames": {{ "a 9": {}, "a 10": {}, "a 11": {} }}, "meta": {meta} }}"#,
        frame(0),
        frame(1),
        frame(2)
    );
    let sheet = gallery("art/a.json", &text)
        .sheet(&SheetSource { path: "art/a.json".to_owned(), ..Default::default() })
        .unwrap();
    assert!(
        sheet
            .frames
            .iter()
            .zip(0..)
            .all(|(own, x)| (own.corner.x, own.inset, own.whole) == (x, UVec2::new(2, 1), UVec2::splat(5)))
    );
    let [sway, die] = ["sway", "die"].map(|name| &sheet.clips[name]);
    assert_eq!(
        (sway.frames().collect::<Vec<_>>(), sway.duration_s(), sway.events.len(), sway.plays_once),
        (vec![0, 1, 2, 1], 0.8, 2, false)
    );
    assert_eq!(
        (die.frame_at(0.29), die.frame_at(0.3), die.plays_once, sheet.slice_px),
        (2, 1, true, Some([1, 2, 2, 2]))
    );
}

#[test]
fn a_sheet_that_cannot_be_cut_is_an_error() {
    let turned = json!({ "frame": { "w": 16_384, "h": 16_384 }, "rotated": true });
    let text = json!({ "frames": vec![turned; 5], "meta": { "image": "set.png" } }).to_string();
    let of = |path: &str| SheetSource { path: path.to_owned(), ..Default::default() };
    let cut = Cut { counts: Some(UVec2::X), ..Cut::default() };
    for (source, part) in [
        (of("art/a.json"), "over the limit"),
        (SheetSource { cut, ..of("art/set.png") }, "no rows"),
        (SheetSource { slice_px: Some([u32::MAX, 0, 1, 0]), ..of("art/set.png") }, "no middle"),
    ] {
        assert_mentions(&gallery("art/a.json", &text).sheet(&source).unwrap_err().to_string(), &[part]);
    }
}

/// Worked out from a picture of the neighbourhood, with no mask: which of a tile's nine parts are ground.
fn ground_parts(mask: usize, heeds_corners: bool) -> [[bool; 3]; 3] {
    let [n, ne, e, se, s, sw, w, nw] = std::array::from_fn(|bit| mask & 1 << bit != 0);
    let corner = |own: bool, a: bool, b: bool| a && b && (own || !heeds_corners);
    [[corner(nw, n, w), n, corner(ne, n, e)], [w, true, e], [corner(sw, s, w), s, corner(se, s, e)]]
}

#[test]
fn each_of_the_256_masks_picks_the_cell_that_looks_as_its_neighbourhood_does_in_any_layout() {
    for (heeds_corners, side) in [(true, 7), (false, 4)] {
        let blank = blank_guide(heeds_corners, UVec2::splat(3));
        // The same cells backward, white on black, and in one column.
        let (count, mut other) = (side * side, blank.clone());
        let part = |cell: u32, x: u32, y: u32| {
            blank.pixels[((cell / side * 3 + y) * blank.width + cell % side * 3 + x) as usize][3] == 255
        };
        (other.width, other.height) = (3, 3 * count);
        other.pixels = (0..9 * count)
            .map(|at| if part(count - 1 - at / 9, at % 3, at % 9 / 3) { [255; 4] } else { [0, 0, 0, 255] })
            .collect();
        let [usual, drawn] = [None, Some(&blank)].map(|guide| read_guide(guide, UVec2::splat(side)).unwrap());
        let backward = read_guide(Some(&other), UVec2::new(1, count)).unwrap();
        for mask in 0..256 {
            let [cell] = usual[mask][..] else { panic!("{mask}") };
            assert_eq!(
                [0, 1, 2].map(|y| [0, 1, 2].map(|x| part(cell, x, y))),
                ground_parts(mask, heeds_corners),
                "{mask}"
            );
            assert_eq!((&drawn[mask][..], &backward[mask][..]), (&[cell][..], &[count - 1 - cell][..]));
        }
    }
}

#[test]
fn a_faulty_guide_is_reported_with_what_it_lacks_drawn_out() {
    let mut guide = blank_guide(true, UVec2::splat(3));
    assert_mentions(
        &read_guide(Some(&guide), UVec2::new(8, 6)).unwrap_err().to_string(),
        &["21 × 21 pixels", "8 × 6 tiles", "24 × 18"],
    );
    guide.pixels[21 + 7] = [0; 4];
    assert_mentions(
        &read_guide(Some(&guide), UVec2::splat(7)).unwrap_err().to_string(),
        &["lacks 1 of its 47", "  ...\n  #@#\n  .##"],
    );
    assert_mentions(&read_guide(None, UVec2::new(8, 6)).unwrap_err().to_string(), &["karst guide"]);
}
