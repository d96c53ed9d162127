//! `karst export`: a folder and an archive that play a game with nothing installed.

mod contents;
mod prepare;
mod program;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use contents::Contents;
use karst_app::Subject;
use karst_assets::{Archiver, Files, PACK_FILE, is_fit_name, prepared_path};
use karst_core::{Error, Result};
use karst_game::{Session, SessionOptions};
use program::Program;

const NOTICES: (&str, &str) = ("THIRD-PARTY-LICENCES.txt", include_str!("notices.txt"));

#[derive(Args)]
pub struct Arguments {
    /// The game's folder
    path: PathBuf,
    /// Where NAME/ and NAME.zip go
    #[arg(long, value_name = "DIR", default_value = "dist")]
    out: PathBuf,
    /// The name of the program, and of the folder for its saves [default: that of the game's folder]
    #[arg(long)]
    name: Option<String>,
    /// The program to copy, such as another system's [default: the `karst-player` that came with this]
    #[arg(long, value_name = "PROGRAM")]
    player: Option<PathBuf>,
    /// Leaves out the compressed copies of textures, for a smaller download that takes more of the GPU's memory
    #[arg(long)]
    plain_textures: bool,
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        Error::new(format!("cannot be written: {error}"))
            .in_file(path.display())
            .remedy("choose a place that you can write in, with room")
    }
}

/// Returns what to tell the user.
pub fn run(arguments: &Arguments) -> Result<String> {
    let game = crate::subject::game(&arguments.path)?;
    let (name, out) = (arguments.name.as_ref().unwrap_or(&game.name), &arguments.out);
    if !is_fit_name(name) || [PACK_FILE, karst_world::WORLD_FILE].contains(&&**name) {
        return Err(Error::new(format!("a program cannot be named {name:?} on every system"))
            .remedy("give another with `--name`"));
    }
    let (folder, archive) = (out.join(name), out.join(format!("{name}.zip")));
    let is_export = folder.join(PACK_FILE).is_file() && !folder.join(karst_assets::MAIN_SCRIPT).exists();
    if !is_export
        && [&folder, &archive].iter().any(|own| own.symlink_metadata().is_ok())
        && !holds_export(&archive, &folder)
    {
        return Err(Error::new("there is something here that is not an export")
            .in_file(if folder.exists() { folder.display() } else { archive.display() })
            .remedy("choose another `--out`"));
    }
    let program = Program::read(arguments.player.as_deref())?;
    super::check::check(&game)?;
    let contents = Contents::of(&game.files, arguments.plain_textures)?;

    // It is made aside and tried, so that one which fails leaves the last as it was.
    let work = std::fs::create_dir_all(out)
        .and_then(|()| tempfile::Builder::new().prefix(".karst-").tempdir_in(out));
    let work = work.map_err(unwritable(out))?;
    let (new_folder, new_archive) = (work.path().join("folder"), work.path().join("archive"));
    let program_name = format!("{name}{}", program.ending());
    std::fs::create_dir(&new_folder).map_err(unwritable(out))?;
    write_pack(&new_folder.join(PACK_FILE), name, &game, &contents)?;
    let fill = || {
        program.write(&new_folder.join(&program_name))?;
        std::fs::write(new_folder.join(NOTICES.0), NOTICES.1)?;
        contents.beside.iter().try_for_each(|(name, from)| {
            io::copy(&mut File::open(from)?, &mut File::create(new_folder.join(name))?).map(drop)
        })
    };
    fill().map_err(unwritable(out))?;
    try_out(&new_folder.join(PACK_FILE))?;
    let finish = || {
        write_archive(&new_archive, &new_folder, name, &program_name)?;
        std::fs::create_dir_all(&folder)?;
        // Only what an export makes is replaced, so a player's own files there are safe.
        _ = std::fs::remove_file(folder.join(karst_world::WORLD_FILE));
        new_folder.read_dir()?.try_for_each(|entry| {
            entry.and_then(|own| std::fs::rename(own.path(), folder.join(own.file_name())))
        })?;
        std::fs::rename(&new_archive, &archive).and_then(|()| archive.metadata())
    };
    let megabytes = finish().map_err(unwritable(out))?.len() as f64 / 1e6;
    Ok(format!(
        "Made {}, and {} of {megabytes:.1} MB.\n",
        folder.join(program_name).display(),
        archive.display()
    ))
}

/// Whether all that is there is the archive of an earlier export.
fn holds_export(archive: &Path, folder: &Path) -> bool {
    !folder.exists() && karst_assets::is_export_archive(archive)
}

fn write_pack(path: &Path, name: &str, game: &Subject, contents: &Contents) -> Result<()> {
    let mut pack = File::create(path)
        .and_then(|own| Archiver::pack(BufWriter::new(own), name))
        .map_err(unwritable(path))?;
    let own = contents.files.iter().map(|own| Ok::<_, Error>((own.clone(), game.files.read(own, u64::MAX)?)));
    let prepared = contents.prepared.iter().map(|(key, piece)| Ok((prepared_path(*key), piece.bytes()?)));
    for entry in own.chain(prepared) {
        let (name, bytes): (String, Vec<u8>) = entry?;
        pack.add(&name, bytes.len() as u64, false, &bytes[..]).map_err(unwritable(path))?;
    }
    pack.finish().and_then(|mut own| own.flush()).map_err(unwritable(path))
}

/// A path that a script puts together is found only by running it.
fn try_out(pack: &Path) -> Result<()> {
    let (files, name) = Files::packed(pack)?;
    let mut session = Session::new(
        files,
        SessionOptions { name, players: vec![karst_game::PlayerId::FIRST], ..SessionOptions::default() },
    )?;
    session.game.host_mut().is_silent = true;
    session.start()
}

fn write_archive(path: &Path, folder: &Path, name: &str, program: &str) -> io::Result<()> {
    let mut names = folder
        .read_dir()?
        .map(|own| Ok(own?.file_name().to_string_lossy().into_owned()))
        .collect::<io::Result<Vec<_>>>()?;
    names.sort_unstable();
    let mut archive = Archiver::plain(BufWriter::new(File::create(path)?));
    for own in names {
        let file = File::open(folder.join(&own))?;
        archive.add(&format!("{name}/{own}"), file.metadata()?.len(), own == program, file)?;
    }
    archive.finish()?.flush()
}
