//! A recording that is on disk before each tick runs, so that it outlasts any crash. It starts again at each load.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread::JoinHandle;

use karst_core::{Error, Result};
use karst_sim::PlayerId;

use crate::recording::FULL_BYTES;
use crate::{CHECKPOINT, Header, Inputs, Recorder, Session};

/// The header keeps room for so many, and is written over.
const TICK_DIGITS: usize = 10;

pub struct CrashReplay {
    file: File,
    recorder: Recorder,
    ticks: u64,
    /// In the file.
    ticks_at: u64,
    end: u64,
    checkpoint: Option<JoinHandle<Result<()>>>,
}

impl CrashReplay {
    pub const FILE: &str = "replay.txt";

    pub fn begin(folder: &Path, header: Header, session: &mut Session, players: &[PlayerId]) -> Result<Self> {
        let (recorder, path, start) =
            (Recorder::new(header, players, 0), folder.join(Self::FILE), folder.join(CHECKPOINT));
        let heading = format!("{}# from: {CHECKPOINT}\n# ticks: ", recorder.heading());
        let text = format!("{heading}{:<TICK_DIGITS$}\n{}", 0, recorder.lines);
        _ = std::fs::remove_file(&start);
        let file = File::create(&path).and_then(|mut own| own.write_all(text.as_bytes()).map(|()| own));
        let file =
            file.map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(path.display()))?;
        let checkpoint = session.checkpoint()?;
        let checkpoint = Some(std::thread::spawn(move || checkpoint.write(&start)));
        let mut own = Self {
            file,
            recorder,
            ticks: 0,
            ticks_at: heading.len() as u64,
            end: text.len() as u64,
            checkpoint,
        };
        own.recorder.lines.clear();
        Ok(own)
    }

    pub fn record(&mut self, inputs: &Inputs) -> io::Result<()> {
        self.recorder.record(self.ticks, inputs);
        if self.end > FULL_BYTES as u64 || self.recorder.is_full() {
            return Err(io::Error::other("it is full"));
        }
        self.ticks += 1;
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(self.recorder.lines.as_bytes())?;
        self.end += self.recorder.lines.len() as u64;
        self.recorder.lines.clear();
        let mut digits = [b' '; TICK_DIGITS];
        write!(&mut digits[..], "{}", self.ticks)?;
        self.file.seek(SeekFrom::Start(self.ticks_at))?;
        self.file.write_all(&digits)
    }
}

impl Drop for CrashReplay {
    fn drop(&mut self) {
        if let Some(Ok(Err(error))) = self.checkpoint.take().map(JoinHandle::join) {
            tracing::warn!("a crash could not be replayed: {error}");
        }
    }
}
