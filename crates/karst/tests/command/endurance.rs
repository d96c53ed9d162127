//! Each sample under random input: ten seconds of it, or in a soak an hour.

use std::fmt::Write;
use std::time::Duration;

use crate::support::{Desk, repository};

fn random_input(settings: &str, ticks: u64) -> String {
    let bound =
        settings.lines().skip_while(|own| *own != "[input]").skip(1).take_while(|own| !own.starts_with('['));
    let bound = bound
        .filter_map(|own| Some(own.split_once(" = ")?.0))
        .filter(|own| !["pause", "menu"].contains(own) && !own.starts_with('#'));
    let (actions, mut random) = (
        bound.chain(["forward", "forward", "right", "right", "jump"]).collect::<Vec<_>>(),
        fastrand::Rng::with_seed(7),
    );
    (0..ticks).step_by(9).fold(String::new(), |mut text, tick| {
        let (action, value) = (random.choice(&actions).unwrap(), random.choice([0, 0, 1, 1, -1]).unwrap());
        let turn = (tick % 180 == 0)
            .then(|| format!("look_yaw {} look_pitch {}", random.i32(-180..180), random.i32(-40..20)));
        let [x, y] = [(); 2].map(|()| random.f64() - 0.5);
        writeln!(
            text,
            "{tick} {action} {value} pointer_x {x:.2} pointer_y {y:.2} {}",
            turn.unwrap_or_default()
        )
        .unwrap();
        text
    })
}

#[test]
fn every_sample_survives_random_input_with_flat_memory() {
    let is_soak = std::env::var_os("KARST_SOAK").is_some();
    let ticks = if is_soak { 216_000 } else { 600 };
    for sample in ["starter", "burrow", "hopper", "orbit", "playground", "towers", "valley"] {
        let (desk, game) = (Desk::with(""), repository().join("games").join(sample));
        desk.write(
            "input.txt",
            random_input(&std::fs::read_to_string(game.join("karst.toml")).unwrap_or_default(), ticks),
        );
        let mut run = desk
            .command(&format!("run {} --headless --input input.txt --ticks {ticks}", game.display()))
            .spawn()
            .unwrap();
        let mut pages = Vec::new();
        let status = loop {
            let sizes = std::fs::read_to_string(format!("/proc/{}/statm", run.id())).unwrap_or_default();
            pages.extend(sizes.split(' ').nth(1).and_then(|own| own.parse::<u64>().ok()));
            match run.try_wait().unwrap() {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        };
        assert!(status.success(), "{sample}");
        let [half_mb, whole_mb] =
            [&pages[..pages.len().div_ceil(2)], &pages].map(|own| own.iter().max().unwrap() / 256);
        println!("{sample}: at most {half_mb} MB in the first half, and {whole_mb} MB in all");
        assert!(!is_soak || whole_mb <= half_mb + half_mb / 10 + 4, "{sample}");
    }
}
