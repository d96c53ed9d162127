use std::io::{BufRead, BufReader, Lines};
use std::net::UdpSocket;
use std::process::{Child, ChildStderr, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::support::{Desk, WALKER, texts};

const GAME: &str = r#"local game = { defaults = { bodies = {}, places = {}, visits = {} } }
function game.start()
	terrain.generate { preset = "flat" }
end
function game.join(state, player)
	state.bodies[player.id] = world.spawn { name = "walker", shape = "capsule", character = true, owner = player, at = state.places[player.id] or position(9 * player.id, 0, 0) }
	state.visits[player.id] = (state.visits[player.id] or 0) + 1
	camera.follow(state.bodies[player.id])
end
function game.leave(state, player)
	state.places[player.id] = state.bodies[player.id].position
	state.bodies[player.id]:despawn()
	state.bodies[player.id] = nil
	app.save { wait = true }
	state.left = time.tick
end
function game.control(state, player)
	state.bodies[player.id]:walk(camera.heading(0, input.axis("forward")) * 6)
end
function game.tick(state)
	if state.left == time.tick - 1 then
		print("saved")
	end
end
return game
"#;

/// It is killed when it is dropped.
struct Service {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
    address: String,
}

impl Service {
    fn start(desk: &Desk, words: &str) -> Self {
        let mut child = desk.command(words).stderr(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut own =
            Self { log: BufReader::new(child.stderr.take().unwrap()).lines(), child, address: String::new() };
        own.address = own.last_word_after("listening on");
        own
    }

    fn last_word_after(&mut self, text: &str) -> String {
        let line = self.log.by_ref().map(Result::unwrap).find(|own| own.contains(text)).expect(text);
        line.rsplit(' ').next().unwrap().to_owned()
    }

    fn await_print(&mut self) {
        BufReader::new(self.child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    }

    fn stop(mut self) {
        assert!(
            std::process::Command::new("kill").arg(self.child.id().to_string()).status().unwrap().success()
        );
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}

fn desk() -> Desk {
    let desk = Desk::with(GAME);
    desk.write("walk.txt", "0 forward 1\n30 forward 0");
    desk
}

fn refusal(desk: &Desk, words: &str) -> String {
    texts(desk.command(&format!("run {words} --headless --ticks 1")).output().unwrap(), 1).1
}

#[test]
fn a_client_plays_on_a_server_which_is_killed_and_has_its_save_and_knows_them_again() {
    let desk = desk();
    let mut server = Service::start(&desk, "serve game --listen 127.0.0.1:0 --save world");
    let walk = format!(
        "run game --connect {} --input walk.txt --ticks 90 --set net.delay_ms=60 --set net.loss=0.05",
        server.address
    );
    let (first, address) = (desk.stats(&walk), server.address.clone());
    assert_eq!((&first["ticks"], &first["network"]["player"]), (&90.into(), &1.into()));
    server.await_print();
    drop(server);

    let server =
        Service::start(&desk, &format!("serve game --listen {address} --save world --stats server.json"));
    let second = desk.stats(&walk);
    assert_eq!(second["state"]["visits"], serde_json::json!([2]));
    let z = |place: &Value| place[2].as_f64().unwrap();
    assert!(
        z(&second["state"]["places"][0]) <= -2.9 && z(&second["entities"]["walker"]["position"]) <= -5.8,
        "{second}"
    );
    assert_eq!(desk.stats(&format!("{walk} --set net.identity=other"))["network"]["player"], 2);
    server.stop();
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read("server.json")).unwrap()["state"]["visits"],
        serde_json::json!([2, 1])
    );
}

#[test]
fn a_server_s_recording_replays_exactly_even_for_a_game_that_was_written_for_one() {
    let desk = desk();
    desk.write("game/main.luau", WALKER);
    let server =
        Service::start(&desk, "serve game --listen 127.0.0.1:0 --record all.txt --stats server.json");
    desk.run(&format!("run game --headless --connect {} --input walk.txt --ticks 60", server.address));
    server.stop();
    let (served, replayed): (Value, _) =
        (serde_json::from_str(&desk.read("server.json")).unwrap(), desk.stats("run game --input all.txt"));
    assert_eq!(replayed["state_hash"], served["state_hash"]);
    assert!(served["entities"]["player"]["position"][2].as_f64().unwrap() < -1.0);
}

#[test]
fn a_wrong_game_password_or_certificate_is_refused_and_a_stranger_gets_less_than_it_sent() {
    let desk = desk();
    desk.write("other/main.luau", "return {}");
    let server = Service::start(&desk, "serve game --listen 127.0.0.1:0 --set net.password=sesame");
    let address = server.address.clone();
    assert!(refusal(&desk, &format!("other --connect {address}")).contains("a different game"));
    assert!(
        refusal(&desk, &format!("game --connect {address} --set net.password=x"))
            .contains("password is wrong")
    );
    assert!(
        texts(desk.command(&format!("serve game --listen {address}")).output().unwrap(), 1)
            .1
            .contains("choose another")
    );

    // A real first packet, caught on its way, and then cut and mutated.
    let (socket, mut buffer, mut random) =
        (UdpSocket::bind("127.0.0.1:0").unwrap(), [0; 2_000], fastrand::Rng::with_seed(1));
    let mut caller = desk
        .command(&format!("run game --headless --connect {}", socket.local_addr().unwrap()))
        .spawn()
        .unwrap();
    let length = socket.recv(&mut buffer).unwrap();
    _ = (caller.kill(), caller.wait());
    let (initial, stranger, mut answers) =
        (buffer[..length].to_vec(), UdpSocket::bind("127.0.0.1:0").unwrap(), 0);
    stranger.set_read_timeout(Some(Duration::from_millis(700))).unwrap();
    let packets: Vec<Vec<u8>> = (0..120)
        .map(|round| {
            let mut own = initial[..if round % 2 == 0 { length } else { random.usize(1..length) }].to_vec();
            own.get_mut(random.usize(..12))
                .filter(|_| round % 4 > 0)
                .into_iter()
                .for_each(|own| *own = random.u8(..));
            own
        })
        .collect();
    packets.iter().for_each(|own| _ = stranger.send_to(own, &address).unwrap());
    let mut received = 0;
    while let Ok(count) = stranger.recv(&mut buffer) {
        (answers, received) = (answers + 1, received + count);
        assert!(count < length);
    }
    assert!(
        (1..=packets.len()).contains(&answers) && received < packets.iter().map(Vec::len).sum::<usize>() / 4
    );

    desk.run(&format!("run game --headless --ticks 1 --connect {address} --set net.password=sesame"));
    server.stop();
    std::fs::remove_file(desk.path("karst/network/server.key")).unwrap();
    let _impostor = Service::start(&desk, &format!("serve game --listen {address}"));
    assert!(
        refusal(&desk, &format!("game --connect {address}")).contains("known_servers:1: the certificate")
    );
}

#[test]
fn a_relay_joins_players_by_a_code() {
    let desk = desk();
    let relay = Service::start(&desk, "relay --listen 127.0.0.1:0");
    let mut server = Service::start(
        &desk,
        &format!("serve game --listen 127.0.0.1:0 --relay --set net.relay={}", relay.address),
    );
    let code = server.last_word_after("code is").to_lowercase();
    let stats =
        desk.stats(&format!("run game --connect {code}@{} --input walk.txt --ticks 60", relay.address));
    assert!(stats["entities"]["walker"]["position"][2].as_f64().unwrap() < -2.9);
    assert!(
        refusal(&desk, &format!("game --connect 222-222 --set net.relay={}", relay.address))
            .contains("no game with that code")
    );
}

#[test]
fn a_script_hosts_and_another_joins_and_goes_home_again() {
    let script = "local game = { defaults = { joins = 0 } }
        function game.join(state) state.joins += 1 end
        function game.control(state, player)
            if input.pressed('host') then net.host {} end
            if input.pressed('join') then net.join { address = input.sent('to') } state.has_asked = true end
            if net.is_remote(player) then
                profile.was_a_guest = true
                net.leave()
            end
        end
        function game.tick(state) if profile.was_a_guest and state.has_asked then app.quit() end end
        return game";
    let desk = Desk::with(script);
    desk.write("host.txt", "0 host 1");
    let host = Service::start(&desk, "run game --headless --input host.txt");
    desk.write("join.txt", format!("0 join 1 to \"{}\"\n1 join 0", host.address));
    let stats = desk.stats("run game --input join.txt --ticks 900");
    assert_eq!(stats["state"], serde_json::json!({ "joins": 1, "has_asked": true }));
    assert!(stats["ticks"].as_u64().unwrap() < 800);

    let files = karst_assets::Files::game(&desk.path("game")).unwrap();
    let digest = karst_net::Terms::of("game", &mut karst_game::Game::new(files, 0)).unwrap().digest;
    let mut search = karst_net::transport::lan::Search::new("127.0.0.1", digest).unwrap();
    let found = (0..500)
        .find_map(|_| (std::thread::sleep(Duration::from_millis(20)), search.poll().pop()).1)
        .unwrap();
    assert_eq!((&*found.title, &found.address, found.has_password), ("game", &host.address, false));
}

#[test]
fn a_game_s_own_tests_can_have_clients() {
    let desk = desk();
    desk.write("game/tests/online.luau", "return { walks = function(state)
        local first, second = test.connect { delay_ms = 150, jitter_ms = 30, loss = 0.05 }, test.connect()
        test.expect({ first, second }, { 2, 3 })
        test.hold('forward', 1, first)
        test.step(3)
        assert(test.client(first).positions[state.bodies[first]].z < -0.29 and state.bodies[first].position.z == 0)
        test.hold('forward', 0, first)
        test.step(90)
        test.expect(test.client(second).positions[state.bodies[first]], state.bodies[first].position, 0.002)
        test.disconnect(first)
        test.expect(test.connect { returning = first }, first)
        test.expect(test.client(first).state.visits, { 1, 2, 1 })
    end }");
    assert!(desk.run("test game --verify-state").0.contains("1 passed"));
}
