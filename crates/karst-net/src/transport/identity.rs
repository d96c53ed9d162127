//! What a machine keeps between games: its key as a server, its secret as a player, and the servers that it has met.

use std::io::Write;
use std::path::{Path, PathBuf};

use karst_core::{Error, Result};
use ring::rand::{SecureRandom, SystemRandom};
use ring::{digest, hmac};

const KEY_FILE: &str = "server.key";
const SECRET_FILE: &str = "player.key";
const KNOWN_FILE: &str = "known_servers";

#[derive(Debug, Clone, Default)]
pub struct Identity {
    /// Without one, nothing is kept.
    pub folder: Option<PathBuf>,
    /// Tells apart those who share it.
    pub person: String,
}

pub fn random_bytes() -> [u8; 32] {
    let mut bytes = [0; 32];
    SystemRandom::new().fill(&mut bytes).expect("the system has random numbers");
    bytes
}

pub fn sha256(bytes: &[u8]) -> [u8; 32] {
    digest::digest(&digest::SHA256, bytes).as_ref().try_into().expect("that is its length")
}

/// Whoever is first to make it wins, so that two programs which start together agree. Only its owner can read it.
fn read_or_make(path: &Path, made: &[u8]) -> std::io::Result<Vec<u8>> {
    std::fs::read(path).or_else(|_| {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(made).and_then(|()| file.as_file().sync_all())?;
        _ = file.persist_noclobber(path);
        std::fs::read(path)
    })
}

impl Identity {
    fn kept(&self, name: &str, made: Vec<u8>) -> Vec<u8> {
        let Some(path) = self.folder.as_ref().map(|own| own.join(name)) else { return made };
        let warn = |error: &_| {
            tracing::warn!(
                "{}: it cannot be kept, so others will not know this machine again: {error}",
                path.display()
            )
        };
        read_or_make(&path, &made).inspect_err(warn).unwrap_or(made)
    }

    /// A certificate and its key. With Ed25519, the same key always gives the same certificate.
    pub fn certificate(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        let made = || {
            let key =
                self.kept(KEY_FILE, rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519)?.serialize_der());
            let certificate = rcgen::CertificateParams::new(["karst".to_owned()])?
                .self_signed(&rcgen::KeyPair::try_from(&key[..])?)?;
            Ok((certificate.der().to_vec(), key))
        };
        made().map_err(|error: rcgen::Error| {
            let path = self.folder.clone().unwrap_or_default().join(KEY_FILE);
            Error::new(format!("this is not a key: {error}"))
                .in_file(path.display())
                .remedy("put it back from a copy, or delete it to get a new one")
        })
    }

    /// Remembers a server at first, and refuses it if it has changed. Each gets a token that is no use at any other.
    pub fn token_for(&self, server: &str, certificate: &[u8]) -> Result<[u8; 32]> {
        let fingerprint: String = sha256(certificate).iter().map(|own| format!("{own:02x}")).collect();
        if let Some(path) = self.folder.as_ref().map(|own| own.join(KNOWN_FILE)) {
            let known = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
            let entries = known
                .trim_start_matches('\u{feff}')
                .lines()
                .map(|own| own.split_whitespace().collect::<Vec<_>>());
            match entries.zip(1..).find(|(words, _)| words.len() == 2 && words[0] == server) {
                Some((words, _)) if words[1] == fingerprint => {}
                Some((_, line)) => {
                    let error = Error::new(format!(
                        "the certificate of {server} is not the one that it had before, so it may be an impostor"
                    ));
                    return Err(error
                        .in_file(path.display())
                        .at_line(line)
                        .remedy("if the server has really changed, delete that line"));
                }
                None => {
                    let line = format!(
                        "{}{server} {fingerprint}\n",
                        if known.is_empty() || known.ends_with('\n') { "" } else { "\n" }
                    );
                    let add = || {
                        std::fs::File::options()
                            .create(true)
                            .append(true)
                            .open(&path)?
                            .write_all(line.as_bytes())
                    };
                    let added = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| add());
                    added.unwrap_or_else(|error| {
                        tracing::warn!("{}: the server cannot be remembered: {error}", path.display())
                    });
                }
            }
        }
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.kept(SECRET_FILE, random_bytes().into()));
        Ok(hmac::sign(&key, format!("{fingerprint} {}", self.person).as_bytes())
            .as_ref()
            .try_into()
            .expect("that is its length"))
    }
}

/// It is compared in constant time.
pub struct Password(hmac::Key, hmac::Tag);

impl Password {
    pub fn new(text: &str) -> Self {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &random_bytes());
        let tag = hmac::sign(&key, text.as_bytes());
        Self(key, tag)
    }

    pub fn is(&self, text: &str) -> bool {
        hmac::verify(&self.0, text.as_bytes(), self.1.as_ref()).is_ok()
    }
}
