//! The command line of `karst bake`. Its doc comments are the help.

use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};
use glam::Vec3;
use karst_bake::Options;
use karst_bake::farm::Access;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub role: Option<Role>,
    /// A glTF, GLB, FBX or OBJ file
    #[arg(required = true)]
    pub level: Option<PathBuf>,
    /// Where to write it [default: LEVEL.bake, which `karst run` finds]
    #[arg(long, value_name = "F")]
    pub out: Option<PathBuf>,
    /// Prints the lux that the lightmap holds at a point of a surface with this normal; may be repeated
    #[arg(long, value_name = "X,Y,Z,NX,NY,NZ", value_parser = probe, allow_hyphen_values = true)]
    pub probe: Vec<(Vec3, Vec3)>,
    /// Texels a metre [default: the scene's `bake_density`, or one that suits its size]
    #[arg(long, value_name = "N", value_parser = density)]
    density: Option<f32>,
    /// The most paths for a texel, rounded up to a power of two [default: 256, and up to 1024 for a small level]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Options::MOST_SAMPLES)))]
    samples: Option<u32>,
    /// Texels get no more paths once their error is this share of their light; 0 gives all the most
    #[arg(long, value_name = "SHARE", default_value_t = Options::default().noise, value_parser = share)]
    noise: f32,
    /// The most times that light bounces; 0 is direct light only
    #[arg(long, value_name = "N", default_value_t = Options::default().bounces, value_parser = value_parser!(u32).range(..=i64::from(Options::MOST_BOUNCES)))]
    bounces: u32,
    /// Leaves the noise in
    #[arg(long)]
    no_denoise: bool,
    /// Unwraps every mesh, even one that has second UVs
    #[arg(long)]
    unwrap: bool,
    /// Reuses nothing from earlier bakes
    #[arg(long)]
    pub fresh: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    pub farm: FarmArguments,
}

#[derive(Subcommand)]
pub enum Role {
    /// Takes units from a farm until it is stopped; needs no copy of the project
    #[command(mut_arg("farm", |farm| farm.required(true)))]
    Worker {
        /// Its name on the scoreboard
        #[arg(long, default_value = "worker")]
        name: String,
        #[command(flatten)]
        threads: Threads,
        #[command(flatten)]
        farm: FarmArguments,
    },
}

#[derive(Args)]
pub struct Threads {
    /// The result is the same with any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1_024))]
    threads: Option<u16>,
    /// The same, as `karst run` spells it
    #[arg(long, value_name = "threads=N", value_parser = setting, conflicts_with = "threads")]
    set: Option<u16>,
}

#[derive(Args)]
pub struct FarmArguments {
    /// A NATS server with JetStream, such as nats://host:4222 or tls://user:password@host
    #[arg(long, value_name = "URL")]
    farm: Option<String>,
    /// A NATS .creds file, or a file with an NKey's seed
    #[arg(long, value_name = "F", requires = "farm")]
    creds: Option<PathBuf>,
    /// The authority that signed the server's certificate
    #[arg(long, value_name = "F.pem", requires = "farm")]
    tls_ca: Option<PathBuf>,
    /// This machine's certificate, if the server asks for one
    #[arg(long, value_name = "F.pem", requires = "farm", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its key
    #[arg(long, value_name = "F.pem", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl Arguments {
    pub fn options(&self) -> Options {
        Options {
            texels_per_m: self.density,
            samples: self.samples,
            noise: self.noise,
            bounces: self.bounces,
            denoises: !self.no_denoise,
            ignores_own_uvs: self.unwrap,
            threads: self.threads.count(),
        }
    }
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.or(self.set).filter(|count| *count > 0).map_or(Options::default().threads, usize::from)
    }
}

impl FarmArguments {
    pub fn access(&self) -> Option<Access> {
        Some(Access {
            url: self.farm.clone()?,
            credentials: self.creds.clone(),
            tls_authority: self.tls_ca.clone(),
            tls_certificate_and_key: self.tls_cert.clone().zip(self.tls_key.clone()),
        })
    }
}

fn probe(text: &str) -> Result<(Vec3, Vec3), &'static str> {
    let numbers: Option<Vec<f32>> =
        text.split(',').map(|word| word.trim().parse().ok().filter(|own: &f32| own.abs() < 1e12)).collect();
    let Some(&[x, y, z, nx, ny, nz]) = numbers.as_deref() else {
        return Err("write six numbers, like `0,0,0,0,1,0`");
    };
    Ok((Vec3::new(x, y, z), Vec3::new(nx, ny, nz).try_normalize().ok_or("the normal must have a length")?))
}

fn density(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|own| (1e-6..=1e6).contains(own)).ok_or("use a number above 0, up to 1000000")
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|own| (0.0..=1.0).contains(own)).ok_or("use a number from 0 to 1")
}

fn setting(text: &str) -> Result<u16, &'static str> {
    let count = text.strip_prefix("threads=").and_then(|count| count.parse().ok());
    count.filter(|count| *count <= 1_024).ok_or("the only setting here is like `threads=4`")
}
