//! Shares a bake among machines through NATS JetStream. `docs/baking.md` describes what is sent.
//!
//! Nothing rests on the server: the coordinator keeps each result, and sends again whatever goes missing.

mod coordinator;
mod scoreboard;
mod wire;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use async_nats::jetstream::{self, object_store, stream};
use async_nats::{ConnectErrorKind, ConnectOptions, ServerAddr};
use karst_core::{Error, Result};
pub use scoreboard::{Score, Scoreboard};

const PATIENCE: Duration = Duration::from_secs(5);
/// A unit goes to another worker when its own has been silent this long.
const SILENCE: Duration = Duration::from_secs(4);
/// What a coordinator that never came back left behind is dropped after this.
const KEPT: Duration = Duration::from_secs(24 * 3_600);
const RETRY: Duration = Duration::from_millis(500);

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, Clone, Default)]
pub struct Access {
    /// It may hold `user:password@` or `token@`.
    pub url: String,
    /// A `.creds` file, or one with an NKey's seed.
    pub credentials: Option<PathBuf>,
    pub tls_authority: Option<PathBuf>,
    pub tls_certificate_and_key: Option<(PathBuf, PathBuf)>,
}

pub struct Farm {
    runtime: tokio::runtime::Runtime,
    context: jetstream::Context,
    /// Without any secret.
    address: String,
    /// Tells this coordinator's job from another's of the same level.
    owner: String,
}

struct Places {
    units: stream::Stream,
    results: stream::Stream,
    scenes: object_store::ObjectStore,
}

impl Farm {
    /// `owner` is the same each time that one bake is started.
    pub fn connect(access: &Access, owner: &str) -> Result<Self> {
        let server: ServerAddr = access.url.parse().map_err(|_| {
            Error::new("`--farm` is not the address of a NATS server")
                .remedy("write it like `nats://192.168.1.5:4222`")
        })?;
        let address = format!("{}://{}:{}", server.scheme(), server.host(), server.port());
        let failed = |cause: String, remedy: &str| Error::new(cause).in_file(&address).remedy(remedy);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::new(format!("the network cannot be used: {error}")))?;
        let options = options(access, &server)?;
        let connected = runtime.block_on(async {
            let client = tokio::time::timeout(2 * PATIENCE, options.connect(server)).await;
            client.unwrap_or(Err(ConnectErrorKind::TimedOut.into())).map(jetstream::new)
        });
        let context = connected.map_err(|error| match error.kind() {
            ConnectErrorKind::AuthorizationViolation | ConnectErrorKind::Authentication => failed(
                format!("the farm refused entry: {error}"),
                "put `user:password@` or `token@` in the address, or give `--creds`",
            ),
            _ => failed(
                format!("the farm cannot be reached: {error}"),
                "check the address and any `--tls` options, and that `nats-server -js` is running there",
            ),
        })?;
        let farm = Self { runtime, context, address: address.clone(), owner: owner.to_owned() };
        let remedy = "start `nats-server` with `-js`, and let this user make streams";
        farm.runtime
            .block_on(farm.places())
            .map_err(|error| failed(format!("the farm's JetStream cannot be used: {error}"), remedy))?;
        Ok(farm)
    }

    /// Whoever comes first makes them.
    async fn places(&self) -> Result<Places, Failure> {
        let queue = |name: &str, subject: &str| {
            self.context.get_or_create_stream(stream::Config {
                name: name.to_owned(),
                subjects: vec![format!("{subject}.>")],
                retention: stream::RetentionPolicy::WorkQueue,
                max_age: KEPT,
                ..Default::default()
            })
        };
        let (units, results) =
            (queue("KARST_UNITS", wire::UNITS).await?, queue("KARST_RESULTS", wire::RESULTS).await?);
        let scenes = match self.context.get_object_store(wire::SCENES).await {
            Ok(scenes) => scenes,
            Err(_) => {
                let config = object_store::Config {
                    bucket: wire::SCENES.to_owned(),
                    max_age: 7 * KEPT,
                    ..Default::default()
                };
                self.context.create_object_store(config).await?
            }
        };
        Ok(Places { units, results, scenes })
    }
}

fn options(access: &Access, server: &ServerAddr) -> Result<ConnectOptions> {
    let read = |path: &PathBuf| {
        std::fs::read_to_string(path)
            .map_err(|error| Error::new(error.to_string()).in_file(path.display()).remedy("check the path"))
    };
    let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut options = ConnectOptions::new()
        .name("karst bake")
        .connection_timeout(PATIENCE)
        .reconnect_delay_callback(|tries| RETRY * u32::from(tries > 1));
    options = match (server.username(), server.password()) {
        (Some(user), Some(password)) => options.user_and_password(decoded(user), decoded(password)),
        (Some(token), None) => options.token(decoded(token)),
        (None, _) => options,
    };
    if let Some(path) = &access.credentials {
        let text = read(path)?;
        let refused = |error: std::io::Error| {
            Error::new(error.to_string())
                .in_file(path.display())
                .remedy("give a NATS `.creds` file or an NKey's seed")
        };
        options = if text.trim().starts_with("SU") {
            options.nkey(text.trim().to_owned())
        } else {
            options.credentials(&text).map_err(refused)?
        };
    }
    if let Some(path) = &access.tls_authority {
        options = read(path).map(|_| options.add_root_certificates(path.clone()).require_tls(true))?;
    }
    if let Some((certificate, key)) = &access.tls_certificate_and_key {
        options = read(certificate)
            .and(read(key))
            .map(|_| options.add_client_certificate(certificate.clone(), key.clone()).require_tls(true))?;
    }
    Ok(options)
}
