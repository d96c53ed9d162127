//! What a server and a client must have in common.

use karst_assets::Files;
use karst_core::Result;
use karst_game::settings::SETTINGS_FILE;
use karst_game::{ENGINE_VERSION, Game};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// It goes up with any change to what is sent.
const PROTOCOL: u32 = 1;
const MAX_TEXT_BYTES: u64 = 256 << 20;
/// The files that decide how a game plays. Other art may differ.
const DECISIVE: [&str; 6] = [".luau", ".toml", ".tmx", ".tsx", ".tmj", ".tsj"];

/// It begins a client's first message, and keeps this form in every version, so that a refusal can give its reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub protocol: u32,
    pub engine: String,
    pub name: String,
    pub digest: u64,
}

impl Terms {
    pub fn of(name: &str, game: &mut Game) -> Result<Self> {
        let (files, mut digest): (Files, _) = (game.host().files.clone(), Xxh3::new());
        let is_decisive = |path: &String| {
            let is_aside = path == SETTINGS_FILE || karst_assets::is_author_s_own(path);
            !is_aside && DECISIVE.iter().any(|ending| path.ends_with(ending))
        };
        for path in files.all()?.into_iter().filter(is_decisive) {
            let text = files.read_text(&path, MAX_TEXT_BYTES).unwrap_or_default();
            [&*path]
                .into_iter()
                .chain(text.lines())
                .for_each(|line| [line.as_bytes(), b"\n"].iter().for_each(|own| digest.update(own)));
        }
        digest.update(&game.world_mut().authored()?.layer.summary.digest.to_le_bytes());
        Ok(Self {
            protocol: PROTOCOL,
            engine: ENGINE_VERSION.to_owned(),
            name: name.to_owned(),
            digest: digest.digest(),
        })
    }

    /// Why a server with these cannot take a client with those.
    pub fn objection(&self, theirs: &Self) -> Option<String> {
        let quoted = karst_sim::quoted;
        if (self.protocol, &self.engine) != (theirs.protocol, &theirs.engine) {
            let [own, other] =
                [self, theirs].map(|own| format!("{} (protocol {})", quoted(&own.engine), own.protocol));
            Some(format!("it runs another version of Karst: {own}, and this is {other}"))
        } else if self.digest == theirs.digest {
            None
        } else if self.name == theirs.name {
            Some(format!(
                "it runs a different version of the game {}, whose scripts, scenes or maps are not these",
                quoted(&self.name)
            ))
        } else {
            Some(format!(
                "it runs a different game: {}, and this is {}",
                quoted(&self.name),
                quoted(&theirs.name)
            ))
        }
    }
}
