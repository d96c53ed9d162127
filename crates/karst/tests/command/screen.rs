//! Xvfb with a window manager, and a run of Karst in a window on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::support::Desk;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    pub display: String,
    _processes: [Process; 2],
}

impl Screen {
    pub fn new() -> Self {
        Self::of_size("400x300x24")
    }

    pub fn of_size(size: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset"]);
        let mut server = Process(
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("`./dev test` installs Xvfb"),
        );
        let display =
            format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut manager = Command::new("openbox");
        manager.args(["--startup", "echo ready"]).env("DISPLAY", &display);
        let mut manager = Process(manager.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        BufReader::new(manager.0.stdout.as_mut().unwrap())
            .lines()
            .find(|line| line.as_ref().unwrap() == "ready");
        Self { display, _processes: [manager, server] }
    }

    pub fn xdotool(&self, words: &str) -> String {
        let output = Command::new("timeout")
            .args(["120", "xdotool"])
            .args(words.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        assert!(output.status.success(), "xdotool {words}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }
}

pub struct Playing {
    pub process: Process,
    pub lines: Receiver<String>,
    pub window: String,
}

impl Playing {
    pub fn start(desk: &Desk, screen: &Screen, words: &str) -> Self {
        desk.write(
            "game/karst.toml",
            "format = 1\nwindow.title = 'Trial'\nrender = { shadows = false, view_distance_m = 250 }",
        );
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = desk.command(words);
        command.env("DISPLAY", &screen.display).stdout(writer.try_clone().unwrap()).stderr(writer);
        let process = Process(command.spawn().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines, window: screen.xdotool("search --sync --onlyvisible --name ^Trial$") }
    }

    pub fn wait_for(&self, text: &str) {
        let (deadline, mut seen) = (Instant::now() + PATIENCE, Vec::new());
        let cause = loop {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if line.contains(text) => return,
                Ok(line) => seen.push(line),
                Err(RecvTimeoutError::Timeout) => break "the game is still running",
                Err(RecvTimeoutError::Disconnected) => break "the game has ended or crashed",
            }
        };
        panic!("`{text}` never came, only {seen:?}, and {cause}");
    }

    /// Until frames that began after now have been drawn.
    pub fn wait_for_frames(&self) {
        self.lines.try_iter().for_each(drop);
        (0..3).for_each(|_| self.wait_for("drew"));
    }

    pub fn close(mut self, screen: &Screen) -> Option<i32> {
        screen.xdotool("key alt+F4");
        self.process.0.wait().unwrap().code()
    }
}
