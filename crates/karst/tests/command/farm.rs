//! Each test has its own `nats-server` on loopback.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};

use crate::baking::{desk_with, hall, wait_for};
use crate::support::{Desk, texts};

const BAKE: &str = "bake level.glb --density 4 --samples 512 --noise 0.005";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Farm {
    desk: Desk,
    port: u16,
}

impl Drop for Farm {
    fn drop(&mut self) {
        for log in ["coordinator", "late", "server"].into_iter().filter(|_| std::thread::panicking()) {
            eprintln!("{log}: {}", std::fs::read_to_string(self.desk.path(log)).unwrap_or_default());
        }
    }
}

impl Farm {
    fn new() -> Self {
        Self {
            desk: desk_with(&hall(40.0)),
            port: TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port(),
        }
    }

    fn start(&self, mut command: Command, log: &str) -> Running {
        Running(
            command
                .current_dir(self.desk.path(""))
                .stderr(File::create(self.desk.path(log)).unwrap())
                .spawn()
                .unwrap(),
        )
    }

    fn server(&self, options: &str) -> Running {
        let mut command = Command::new("nats-server");
        command.args(format!("-a 127.0.0.1 -p {} {options}", self.port).split_whitespace());
        let server = self.start(command, "server");
        wait_for(|| self.desk.read("server").contains("Server is ready"));
        server
    }

    fn karst(&self, words: &str, log: &str) -> Running {
        self.start(self.desk.command(&format!("{words} --farm nats://127.0.0.1:{}", self.port)), log)
    }

    fn worker(&self, name: &str) -> Running {
        self.karst(&format!("bake worker --threads 1 --name {name}"), name)
    }

    fn journal_bytes(&self) -> u64 {
        self.desk
            .path("karst/bakes")
            .read_dir()
            .into_iter()
            .flatten()
            .map(|own| own.unwrap().metadata().unwrap().len())
            .sum()
    }

    fn wait_for_progress(&self) {
        let before = self.journal_bytes();
        // On a fast machine the bake may end before all the kills are done.
        wait_for(|| self.journal_bytes() > before + 20_000 || self.desk.path("level.glb.bake").exists());
    }

    fn finish(&self, mut coordinator: Running, words: &str) -> String {
        wait_for(|| coordinator.0.try_wait().unwrap().is_some());
        assert!(coordinator.0.wait().unwrap().success(), "{}", self.desk.read("coordinator"));
        self.desk.run(&format!("{words} --out local.bake"));
        assert!(
            std::fs::read(self.desk.path("level.glb.bake")).unwrap()
                == std::fs::read(self.desk.path("local.bake")).unwrap()
        );
        self.desk.read("coordinator")
    }
}

#[test]
fn whatever_is_killed_the_result_is_that_of_a_local_bake() {
    let farm = Farm::new();
    let (server, coordinator) = (farm.server("-js -sd store"), farm.karst(BAKE, "coordinator"));
    let early = farm.worker("early");
    farm.wait_for_progress();
    drop(early);
    let _late = farm.worker("late");
    farm.wait_for_progress();
    drop(coordinator);
    let coordinator = farm.karst(BAKE, "coordinator");
    farm.wait_for_progress();
    drop(server);
    let server = farm.server("-js -sd store");
    farm.wait_for_progress();
    drop(server);
    let _server = farm.server("-js -sd empty");
    let said = farm.finish(coordinator, BAKE);
    assert!(said.contains("1. late") && said.contains("rays a second") && said.contains("reused"), "{said}");
}

/// Speaks the protocol by hand, as a faulty worker would.
struct Stranger(BufReader<TcpStream>);

impl Stranger {
    fn new(port: u16, subject: &str) -> Self {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        write!(stream, "CONNECT {{\"headers\":true,\"verbose\":false}}\r\nSUB {subject} 1\r\nPING\r\n")
            .unwrap();
        let mut stranger = Self(BufReader::new(stream));
        stranger.line("PONG");
        stranger
    }

    fn line(&mut self, start: &str) -> String {
        (&mut self.0).lines().map(Result::unwrap).find(|line| line.starts_with(start)).unwrap()
    }

    /// The subject and the payload of the next message.
    fn hear(&mut self) -> (String, Vec<u8>) {
        let line = self.line("HMSG");
        let words: Vec<&str> = line.split(' ').collect();
        let [headers, all] = [2, 1].map(|back| words[words.len() - back].parse::<usize>().unwrap());
        let mut bytes = vec![0; all];
        std::io::Read::read_exact(&mut self.0, &mut bytes).unwrap();
        (words[1].to_owned(), bytes.split_off(headers))
    }

    fn say(&mut self, subject: &str, version: &str, name: &str, payload: &[u8]) {
        let worker = if name.is_empty() { String::new() } else { format!("Karst-Worker: {name}\r\n") };
        let headers = format!("NATS/1.0\r\nKarst-Version: {version}\r\n{worker}\r\n");
        let start =
            format!("HPUB {subject} {} {}\r\n{headers}", headers.len(), headers.len() + payload.len());
        self.0.get_mut().write_all(&[start.as_bytes(), payload, b"\r\n"].concat()).unwrap();
    }
}

#[test]
fn repeats_count_once_and_what_is_malformed_or_of_another_version_is_rejected() {
    let farm = Farm::new();
    let _server = farm.server("-js -sd store");
    let mut stranger = Stranger::new(farm.port, "karst.results.>");
    let (_worker, coordinator) = (farm.worker("true"), farm.karst(BAKE, "coordinator"));
    let (subject, result) = stranger.hear();
    stranger.say(&subject, karst_bake::VERSION, "echo", &result);
    stranger.say(&subject, karst_bake::VERSION, "garbled", &result[1..]);
    stranger.say(&subject, "0.0.1", "old", &result);
    stranger.say("karst.greetings", "9.0", "", b"");
    stranger.say("karst.greetings", "0.0.2", "older", b"");
    stranger.say(
        &format!("karst.units.{}.noise", subject.split('.').nth(2).unwrap()),
        karst_bake::VERSION,
        "",
        b"?",
    );
    let said = farm.finish(coordinator, BAKE);
    assert!(
        said.contains("`garbled` is rejected")
            && said.contains("`old` is rejected: it is version 0.0.1")
            && said.contains("`older` is rejected")
            && !said.contains("echo"),
        "{said}"
    );
    wait_for(|| {
        ["from version 9.0", "job noise is rejected"].iter().all(|own| farm.desk.read("true").contains(own))
    });
}

#[test]
fn a_password_and_tls_are_passed_through_and_each_refusal_is_named() {
    let farm = Farm::new();
    let refusal = |options: &str| {
        texts(farm.desk.command(&format!("bake level.glb --farm {options}")).output().unwrap(), 1).1
    };
    let address = format!("127.0.0.1:{}", farm.port);
    let said = refusal(&format!("nats://ann:secret@{address}"));
    assert!(
        said.contains("cannot be reached") && said.contains(&address) && !said.contains("secret"),
        "{said}"
    );
    let plain = farm.server("");
    assert!(refusal(&address).contains("`-js`"));
    drop(plain);
    for (name, more) in [
        ("ca", ""),
        (
            "own",
            "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1",
        ),
    ] {
        let words = format!(
            "req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem {more}"
        );
        assert!(
            Command::new("openssl")
                .args(words.split_whitespace())
                .current_dir(farm.desk.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let _server = farm.server("-js -sd store --user ann --pass p@ss --tlsverify --tlscert own.pem --tlskey own.key --tlscacert ca.pem");
    let keys = "--tls-ca ca.pem --tls-cert own.pem --tls-key own.key";
    assert!(refusal(&format!("tls://ann:wrong@{address} {keys}")).contains("refused entry"));
    assert!(refusal(&format!("tls://ann:p%40ss@{address}")).contains("certificate"));
    let (access, words) =
        (format!("--farm tls://ann:p%40ss@{address} {keys}"), "bake level.glb --density 1 --samples 16");
    let _worker = farm.start(farm.desk.command(&format!("bake worker {access}")), "worker");
    farm.finish(farm.start(farm.desk.command(&format!("{words} {access}")), "coordinator"), words);
}
