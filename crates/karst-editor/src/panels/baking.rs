//! Runs `karst bake` beside the editor. The game takes in each rough result as it would any changed file.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use egui::{ProgressBar, Ui};
use karst_core::{Error, Result};

use crate::Workshop;

#[derive(Default)]
pub struct Baker(Option<Running>);

struct Running {
    path: String,
    process: Child,
    lines: Receiver<String>,
    /// The last that told how far it is.
    progress: String,
}

/// A bake resumes, so stopping one loses nothing.
impl Drop for Running {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Running {
    fn start(shop: &Workshop, path: &str) -> Result<Self> {
        // One core is left for the editor.
        let threads = std::thread::available_parallelism().map_or(1, |count| usize::from(count).max(2) - 1);
        let level = shop.play.files.place_for(&shop.play.files.find(path)?)?;
        let spawn = |karst| {
            Command::new(karst)
                .args(["bake", "--threads", &threads.to_string()])
                .arg(level)
                .stdin(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
        };
        let mut process = std::env::current_exe()
            .and_then(spawn)
            .map_err(|error| Error::new(format!("the bake cannot be started: {error}")))?;
        let (said, (sender, lines)) = (process.stderr.take().expect("it is piped"), channel());
        std::thread::spawn(move || {
            BufReader::new(said).lines().map_while(std::io::Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Self { path: path.to_owned(), process, lines, progress: "0%, unwrapping".to_owned() })
    }
}

impl Baker {
    pub fn listen(&mut self) {
        let Some(running) = &mut self.0 else { return };
        loop {
            match running.lines.try_recv() {
                Ok(line) if share(&line).is_some() => running.progress = line,
                Ok(line) => match line.split_once(": ") {
                    Some(("error", text)) => tracing::error!("{text}"),
                    Some(("warning", text)) => tracing::warn!("{text}"),
                    _ => tracing::info!("{line}"),
                },
                Err(std::sync::mpsc::TryRecvError::Empty) => return,
                Err(std::sync::mpsc::TryRecvError::Disconnected) => return self.0 = None,
            }
        }
    }

    pub fn show(&mut self, shop: &mut Workshop, ui: &mut Ui, path: &str) {
        ui.horizontal(|ui| match self.0.as_ref().filter(|running| running.path == path) {
            Some(Running { progress, .. }) => {
                let stops = ui.button("Stop").clicked();
                ui.add(ProgressBar::new(share(progress).unwrap_or(0.0)).text(progress).corner_radius(4));
                self.0.take_if(|_| stops);
            }
            None if ui.add_enabled(self.0.is_none(), egui::Button::new("Bake its light")).clicked() => {
                let started = Running::start(shop, path);
                self.0 = shop.report(started);
            }
            None => {}
        });
    }
}

fn share(line: &str) -> Option<f32> {
    Some(f32::from(line.split_once("%, ")?.0.parse::<u8>().ok()?) / 100.0)
}
