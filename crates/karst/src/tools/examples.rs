//! The examples under each command's help.

use clap::{Command, CommandFactory};

use super::arguments::Arguments;

const OWN: [&str; 4] = ["new my-game", "run my-game", "edit my-game", "export my-game --out dist"];

/// Each goes under the commands that it begins with.
const EXAMPLES: &[&str] = &[
    "run my-game",
    "run castle.glb",
    "run my-game --record run.txt",
    "run my-game --headless --input run.txt --screenshot end.png",
    "run my-game --connect 127.0.0.1",
    "serve my-game --listen 0.0.0.0 --save world.save",
    "relay --listen 0.0.0.0",
    "edit my-game",
    "new my-game",
    "new frog --template hopper",
    "export my-game --out dist",
    "export my-game --out dist-windows --player karst-player.exe",
    "test my-game",
    "test my-game jumping --verify-state",
    "check my-game",
    "bake castle.glb",
    "bake worker --farm nats://studio:4222",
    "world preview valley --out map.png",
    "world import land.tif my-game --metres-per-sample 30 --metres-per-value 1",
    "world recipe valley",
    "world export my-game --region 0,0,512,512 --out ground.png",
    "world adopt draft.karst my-game",
    "world check world.save --repair",
    "world compact world.save",
    "mem report run.kmem --at peak",
    "mem report run.kmem --html run.html",
    "guide grass.png --tile-px 32",
    "info castle.glb --json",
    "api --definitions",
    "completions bash",
    "completions fish",
    "bench scene castle.glb",
    "bench sprites 100000",
    "bench tiles",
    "bench game my-game --input run.txt",
    "bench fly --km 20",
    "bench brush --radius-m 40",
    "bench editor --objects 10000",
];

fn listed<'a>(all: impl Iterator<Item = &'a str>) -> String {
    all.fold("Examples:".to_owned(), |text, own| format!("{text}\n  karst {own}"))
}

/// `above` is the words between `karst` and this command.
fn with_examples(command: Command, above: &str) -> Command {
    let words = format!("{above}{} ", command.get_name());
    let own = EXAMPLES.iter().copied().filter(|example| format!("{example} ").starts_with(&words));
    command.after_help(listed(own)).mut_subcommands(|below| with_examples(below, &words))
}

pub fn command() -> Command {
    Arguments::command().after_help(listed(OWN.into_iter())).mut_subcommands(|own| with_examples(own, ""))
}
