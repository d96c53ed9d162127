//! Roots, paths, text and images.

use std::fs;
use std::path::Path;

use image::ImageFormat;
use karst_assets::{Files, Heightmap, decode_image, decode_text, load_model, read_text_file};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Gltf, assert_mentions, encode, load, png, without_warnings};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn folder_with(paths: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for path in paths {
        let file = folder.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, path).unwrap();
    }
    folder
}

fn textured(uri: &str) -> Vec<u8> {
    let mut gltf = Gltf::triangle();
    gltf.material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }), uri);
    gltf.glb()
}

#[test]
fn a_game_reads_the_same_on_disk_and_embedded() {
    let folder = folder_with(&["Assets/Tree.txt"]);
    let embedded =
        Files::embedded("valley", vec![("Assets/Tree.txt".to_owned(), "Assets/Tree.txt".as_bytes())]);
    for files in [Files::game(folder.path()).unwrap(), embedded] {
        for path in ["Assets/Tree.txt", "assets\\TREE.TXT", "./assets/../Assets//tree.txt"] {
            assert_eq!(files.read_text(path, 100).unwrap(), "Assets/Tree.txt");
        }
        assert!(!files.exists("Assets") && !files.exists("Assets/Bush.txt"));
        assert_eq!(files.modified("assets/tree.txt").is_some(), files.folder().is_some());
        let error = |path: &str, limit_bytes: u64| files.read(path, limit_bytes).unwrap_err().to_string();
        assert_mentions(
            &error("Assets/Tre.txt", 100),
            &["/Assets/Tre.txt: ", "did you mean `Assets/Tree.txt`"],
        );
        assert_mentions(&error("Assets/Tree.txt", 5), &["limit of 5 bytes"]);
    }
}

#[test]
fn no_path_leaves_the_root() {
    let folder = folder_with(&["game/main.luau", "secret.txt"]);
    let files = Files::game(&folder.path().join("game")).unwrap();
    let absolute = folder.path().join("secret.txt");
    for path in ["../secret.txt", "..\\secret.txt", "a/../../secret.txt", absolute.to_str().unwrap()] {
        assert!(!files.exists(path));
        assert_mentions(&files.read(path, 100).unwrap_err().to_string(), &["outside"]);
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_root() {
    let folder = folder_with(&["game/main.luau", "private/secret.txt"]);
    let game = folder.path().join("game");
    for (link, target) in [("file", "../private/secret.txt"), ("folder", "../private"), ("own", "main.luau")]
    {
        std::os::unix::fs::symlink(target, game.join(link)).unwrap();
    }
    let files = Files::game(&game).unwrap();
    assert!(files.exists("own"));
    for path in ["file", "folder/secret.txt", "folder/secrte.txt"] {
        assert_mentions(&files.read(path, 100).unwrap_err().to_string(), &["outside"]);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_a_game_is_refused_without_waiting() {
    let folder = folder_with(&[]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    let error = Files::game(folder.path()).unwrap().read("pipe", 100).unwrap_err();
    assert_mentions(&error.cause, &["not an ordinary file"]);
}

#[test]
fn a_lone_file_belongs_to_the_nearest_marked_folder() {
    let folder = folder_with(&["karst.toml", "game/main.luau", "game/art/ships/sloop.obj"]);
    let file = folder.path().join("game/art/ships/sloop.obj");
    let (files, path) = Files::lone_file(&file).unwrap();
    assert_eq!(path, "art/ships/sloop.obj");
    assert_eq!(Path::new(&files.display(&path)), file);
    assert_eq!(Path::new(&files.display("art/wood.png")), folder.path().join("game/art/wood.png"));
}

#[test]
fn an_unmarked_project_reaches_one_folder_up_but_never_into_a_shared_one() {
    let folder = folder_with(&["models/a.obj", "b.obj"]);
    for name in ["models/a.obj", "b.obj"] {
        assert_eq!(Files::lone_file(&folder.path().join(name)).unwrap().1, name);
    }
}

#[test]
fn a_texture_is_found_however_its_path_is_spelled() {
    for uri in [
        "../art/Old%20Oak/bark.png",
        "../art/Old Oak/bark.png",
        "..\\ART\\old oak\\BARK.PNG",
        "C:\\Users\\ann\\art\\Old Oak\\bark.png",
        "file:///home/ann/art/Old%20Oak/bark.png",
        "/Volumes/art/moss.png",
        "100%25.png",
        "leaf.png",
    ] {
        let model = without_warnings(load(vec![
            ("models/tree.GLB", textured(uri)),
            ("art/Birch/bark.png", png(1, &[GREEN])),
            ("art/Old Oak/bark.png", png(1, &[RED])),
            ("art/Old Oak/moss.png", png(1, &[RED])),
            ("models/100%25.png", png(1, &[RED])),
            ("models/Textures/leaf.png", png(1, &[RED])),
        ]));
        assert_eq!(model.images[0].pixels, [RED], "{uri}");
    }
}

#[test]
fn a_texture_outside_the_root_is_never_shown() {
    let folder = folder_with(&["game/main.luau"]);
    let secret = folder.path().join("secret.png");
    fs::write(&secret, png(1, &[RED])).unwrap();
    for uri in ["../secret.png", "%2e%2e/secret.png", secret.to_str().unwrap()] {
        fs::write(folder.path().join("game/a.glb"), textured(uri)).unwrap();
        let loaded = load_model(&Files::game(&folder.path().join("game")).unwrap(), "a.glb").unwrap();
        assert_mentions(&loaded.warnings[0].to_string(), &["a.glb", "secret.png", "outside"]);
        assert!(!loaded.model.images[0].pixels.contains(&RED));
    }
}

#[test]
fn encodings_and_line_endings_give_the_same_model() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl é\nf 1 2 \\\n 3\n".to_owned();
    for (path, text) in [("a.obj", obj), ("a.gltf", Gltf::triangle().text())] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let variants: [Vec<u8>; 4] = [
            text.replace('\n', "\r").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
        ];
        let plain = load(vec![(path, text.clone().into_bytes())]).unwrap();
        for bytes in variants {
            assert_eq!(decode_text(&bytes), text);
            assert_eq!(load(vec![(path, bytes)]).unwrap(), plain);
        }
    }
}

#[test]
fn a_file_that_the_player_names_is_read_within_its_limit() {
    let folder = folder_with(&["walk.txt"]);
    let read = |name: &str, limit_bytes: u64| read_text_file(&folder.path().join(name), limit_bytes);
    assert_eq!(read("walk.txt", 8).unwrap(), "walk.txt");
    assert_mentions(&read("walk.txt", 7).unwrap_err().to_string(), &["walk.txt", "limit"]);
    assert_mentions(&read("wlak.txt", 8).unwrap_err().to_string(), &["did you mean `walk.txt`"]);
}

#[test]
fn images_are_known_by_content_and_start_at_the_top() {
    for (format, name) in [
        (ImageFormat::Png, "a.jpg"),
        (ImageFormat::Bmp, "a"),
        (ImageFormat::WebP, "a.tga"),
        (ImageFormat::Tga, "a.TGA"),
    ] {
        let image = decode_image(name, &encode(format, 1, &[RED, GREEN])).unwrap();
        assert_eq!((image.width, image.pixels), (1, vec![RED, GREEN]), "{format:?}");
    }
}

#[test]
fn an_image_that_claims_a_huge_size_is_refused_by_its_header() {
    let mut tga = encode(ImageFormat::Tga, 1, &[RED]);
    tga[12..16].fill(0xff);
    assert_mentions(&decode_image("huge.tga", &tga).unwrap_err().to_string(), &["huge.tga", "16384"]);
}

#[test]
fn a_file_past_the_limit_of_its_kind_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [("a.vox", 257 << 20), ("a.hgt", 2 * 9_000 * 9_000)] {
        fs::File::create(folder.path().join(name)).unwrap().set_len(bytes).unwrap();
    }
    let vox = load_model(&Files::game(folder.path()).unwrap(), "a.vox").unwrap_err();
    assert_mentions(&vox.to_string(), &["a.vox", "over the limit of 268435456 bytes"]);
    let hgt = Heightmap::open(&folder.path().join("a.hgt"), None).map(drop).unwrap_err();
    assert_mentions(&hgt.to_string(), &["a.hgt", "over the limit of 157286400 bytes"]);
}

#[test]
fn added_files_hide_only_those_of_their_own_paths() {
    let first = Files::embedded("game", Vec::new()).with(&[("a", vec![1]), ("b", vec![2])]);
    let second = first.with(&[("a", vec![3])]);
    assert_eq!(["a", "b"].map(|path| second.read(path, 1).unwrap()), [[3], [2]]);
}
