//! `bots GAME ADDRESS COUNT SECONDS SPACING_M`: plays `bench/arena` with many clients, and prints what one of them saw.
//!
//! That one runs the whole game, and shoots at another, which runs in a circle. The rest only read and answer.

use std::time::{Duration, Instant};

use glam::{DVec3, Vec3Swizzles};
use karst_assets::Files;
use karst_core::view::Look;
use karst_core::{Result, TICK_SECONDS};
use karst_game::settings::Conditions;
use karst_game::{Session, SessionOptions};
use karst_net::Terms;
use karst_net::client::{Client, Line};
use karst_net::transport::address::Destination;
use karst_net::transport::identity::Identity;
use karst_net::transport::quic::Quic;
use karst_sim::{Input, LOOK_PITCH, LOOK_YAW, PlayerId};

const CONDITIONS: Conditions = Conditions { delay_ms: 150.0, jitter_ms: 30.0, loss: 0.05 };
/// Clear of the crowd, and in sight of it.
const RANGE: DVec3 = DVec3::new(-120.0, 0.0, 0.0);
const RADIUS_M: f64 = 30.0;
const SPEED: f64 = 6.0;
const WARM_TICKS: u64 = 300;

#[derive(Default)]
struct Tally {
    ticks: u64,
    backward_steps: u64,
    /// By how much a step of the target was longer or shorter than it should be, as a share.
    unevenness: Vec<f64>,
    starts: u64,
    prompt_starts: u64,
    /// Where the target and the shooter were last shown.
    last: Option<[DVec3; 2]>,
}

fn place_of(session: &Session, player: Option<PlayerId>) -> Option<DVec3> {
    let name = format!("player {}", player?.0);
    session.game.world().named_entities().find(|own| own.0 == name).map(|own| own.1.position)
}

fn travel(input: &mut Input, turn: u64, to: DVec3) {
    let is_due = f64::from((30..40).contains(&turn));
    [("travel", 1.0), ("x", to.x), ("z", to.z)]
        .into_iter()
        .for_each(|(action, value)| input.set(action, value * is_due));
}

/// The first is the target.
fn steer(input: &mut Input, number: usize, turn: u64, spacing_m: f64, random: &mut fastrand::Rng) {
    if number == 0 {
        travel(input, turn, RANGE + DVec3::X * RADIUS_M);
        input.set("forward", 1.0);
        return input.set(
            LOOK_YAW,
            (turn.saturating_sub(30) as f64 * TICK_SECONDS * SPEED / RADIUS_M).to_degrees() % 360.0,
        );
    }
    travel(input, turn, DVec3::new((number % 16) as f64, 0.0, (number / 16) as f64) * spacing_m);
    input.set("forward", 1.0);
    input.set(LOOK_YAW, (input.value(LOOK_YAW) + 0.5 + random.f64()) % 360.0);
    input.set("jump", f64::from(random.u32(..120) == 0));
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [count, seconds, spacing_m] =
        [2, 3, 4].map(|place| arguments[place].parse::<f64>().expect("it is a number"));
    let mut session = Session::new(Files::game(arguments[0].as_ref())?, SessionOptions::default())?;
    let terms = Terms::of("arena", &mut session.game)?;
    let connect = || -> Result<Line> {
        let quic = Quic::connect(Destination::parse(&arguments[1], None)?, Identity::default(), CONDITIONS)?;
        Ok(Line::new(Box::new(quic), terms.clone(), None))
    };
    let (mut client, mut bots, mut random) =
        (Client::new(connect()?), Vec::<(Line, Input)>::new(), fastrand::Rng::with_seed(1));
    let (mut tally, mut input, mut began, clock) = (Tally::default(), Input::default(), None, Instant::now());
    for tick in 0u64.. {
        std::thread::sleep(
            Duration::from_secs_f64(tick as f64 * TICK_SECONDS).saturating_sub(clock.elapsed()),
        );
        if bots.len() + 1 < count as usize {
            bots.push((connect()?, Input::default()));
        }
        for (number, (line, input)) in bots.iter_mut().enumerate() {
            line.poll()?;
            assert_eq!(line.ending, None);
            steer(input, number, line.turns, spacing_m, &mut random);
            if line.beat() > 0 { line.play(input.clone(), line.beat() as f64) } else { line.send() }
        }
        if client.player.is_none() {
            client.try_to_enter(&mut session)?;
            continue;
        }
        let is_warm = bots.len() + 1 == count as usize && bots.iter().all(|own| own.0.turns > WARM_TICKS);
        if is_warm && began.is_none() {
            began = Some((client.corrections, bots.iter().map(|own| own.0.traffic()).collect::<Vec<_>>()));
            println!("measuring");
        }
        // It steps to each side in turn, and rests between.
        let (turn, was_right) = (client.line.turns, input.value("right"));
        travel(&mut input, turn, RANGE);
        input.set("right", [1.0, 0.0, -1.0, 0.0][turn as usize / 25 % 4]);
        input.set("jump", f64::from(turn % 170 == 0));
        // The last second has none, so that the count is the server's own.
        input.set(
            "fire",
            f64::from(is_warm && turn % 6 == 0 && tally.ticks as f64 * TICK_SECONDS + 1.0 < seconds),
        );
        if let Some([target, own]) = tally.last {
            let look = Look::along((target - own - DVec3::Y * 0.3).normalize_or(DVec3::X));
            [(LOOK_YAW, look.yaw_deg), (LOOK_PITCH, look.pitch_deg)]
                .into_iter()
                .for_each(|(action, value)| input.set(action, value));
        }
        client.tick(&mut session, &input)?;
        let now = place_of(&session, bots[0].0.player)
            .zip(place_of(&session, client.player))
            .map(<[DVec3; 2]>::from);
        if let Some(([target, own], [target_was, own_was])) = now.zip(tally.last).filter(|_| is_warm) {
            let step_m = (target - target_was).dot(DVec3::Y.cross(target - RANGE).normalize());
            tally.backward_steps += u64::from(step_m < 0.0);
            tally.unevenness.push((target.distance(target_was) / (SPEED * TICK_SECONDS) - 1.0).abs());
            let has_started = was_right == 0.0 && input.value("right") != 0.0;
            tally.starts += u64::from(has_started);
            tally.prompt_starts += u64::from(has_started && own.xz().distance(own_was.xz()) > 0.05);
            tally.ticks += 1;
        }
        tally.last = now;
        if tally.ticks as f64 * TICK_SECONDS >= seconds {
            break;
        }
    }
    let ((corrections, before), state) = (began.unwrap_or_default(), session.game.state_json()?);
    let each = bots.iter().zip(before).map(|(own, before)| (own.0.traffic(), before));
    let [received, sent] = each.fold([0; 2], |most, (now, then)| {
        [most[0].max(now.received_bytes - then.received_bytes), most[1].max(now.sent_bytes - then.sent_bytes)]
    });
    tally.unevenness.sort_by(f64::total_cmp);
    let figures = serde_json::json!({
        "ticks": tally.ticks, "corrections": client.corrections - corrections, "starts": tally.starts, "prompt_starts": tally.prompt_starts,
        "backward_steps": tally.backward_steps, "unevenness_p99": tally.unevenness[tally.unevenness.len() * 99 / 100],
        "shots": state["shots"], "hits": state["hits"], "ping_ms": client.line.traffic().round_trip_ms,
        "most_received_bytes": received, "most_sent_bytes": sent,
    });
    println!("{figures}");
    // Each would wait a moment to say goodbye.
    std::process::exit(0)
}
