use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, mpsc};

use fastrand::Rng;
use karst_mem::counts::Counts;
use karst_mem::log::{self, Ending, Kind, Ledger, Reader, Record};
use karst_mem::pools::{self, Pool};
use karst_mem::{Arena, Gather, Misuse, Scratch, Subsystem, Tickets, stage, take_leaks};

#[global_allocator]
static ALLOCATOR: karst_mem::Allocator = karst_mem::Allocator;

/// The log and the counts belong to the whole process.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn rounds(usual: usize) -> usize {
    usual * if std::env::var_os("KARST_SOAK").is_some() { 100 } else { 1 }
}

fn read(path: &Path) -> (Ledger, Ending) {
    Reader::open(path).unwrap().read(|_, _| ())
}

/// Every block that is kept has a size that nothing else asks for.
const MARK: usize = 7_919;

/// Threads make, grow, shrink and check blocks, and pass them on to be freed by the next. Returns those that they keep.
fn churn(rounds: usize) -> Vec<Vec<u8>> {
    let (mut senders, receivers): (Vec<_>, Vec<_>) = (0..6).map(|_| mpsc::channel::<Vec<u8>>()).unzip();
    senders.rotate_left(1);
    let work = move |seed: u64, next: mpsc::Sender<Vec<u8>>, own: mpsc::Receiver<Vec<u8>>| {
        let (mut rng, mut kept) = (Rng::with_seed(seed), Vec::new());
        // The thread's pools are set up here, outside the stage that is counted.
        pools::empty();
        let check = |block: Vec<u8>| assert!(block.iter().all(|byte| *byte == block[0]));
        for round in 0..rounds {
            let _stage = stage("churn", Subsystem::Sound);
            let byte = rng.u8(..);
            let mut block = vec![byte; rng.usize(1..300)];
            block.resize(rng.usize(1..2_000), byte);
            block.shrink_to_fit();
            let copy = block.iter().copied().gather();
            assert_eq!(copy[..], block[..]);
            drop(_stage);
            next.send(block).unwrap();
            own.try_iter().for_each(check);
            kept.extend((round % (rounds / 10) == 0).then(|| vec![byte; MARK]));
            (round % 100 == 0).then(log::tick);
        }
        drop(next);
        own.into_iter().for_each(check);
        kept
    };
    let threads: Vec<_> = (0..)
        .zip(senders.into_iter().zip(receivers))
        .map(|(seed, (next, own))| std::thread::spawn(move || work(seed, next, own)))
        .collect();
    threads.into_iter().flat_map(|own| own.join().unwrap()).collect()
}

fn marked(ledger: &Ledger) -> u64 {
    let held = ledger.snapshot().held;
    held.iter().filter(|own| own.bytes == own.count * MARK as u64).map(|own| own.count).sum()
}

#[test]
fn threads_that_free_each_other_s_blocks_leave_the_counts_and_the_log_exact() {
    let (_turn, folder) = (alone(), tempfile::tempdir().unwrap());
    for most_bytes in [1 << 40, 40_000] {
        let (path, before) = (folder.path().join("log"), Counts::now());
        log::start(&path, "churn", most_bytes).unwrap();
        let kept = churn(rounds(10_000));
        log::close();
        let (ledger, ending) = read(&path);
        assert_eq!((ending, marked(&ledger)), (Ending::Whole, kept.len() as u64));
        assert!(ledger.now.total() < (kept.len() * MARK + 20_000) as u64, "{:?}", ledger.now);
        assert_eq!(ledger.now.ticks, 6 * rounds(100) as u64);
        assert_eq!(ledger.folded_ticks > 0, most_bytes < 1 << 40);
        assert!(path.metadata().unwrap().len() <= most_bytes.saturating_mul(4));
        let sound = Subsystem::Sound as usize;
        assert_eq!(Counts::now().bytes[sound], before.bytes[sound]);
    }
}

#[test]
fn threads_past_those_with_counters_of_their_own_are_counted_too() {
    let (_turn, sound) = (alone(), Subsystem::Sound as usize);
    let before = Counts::now().bytes[sound];
    let make = || {
        let _stage = stage("many", Subsystem::Sound);
        (0..1_000).map(|_| black_box(vec![0u8; 100])).reduce(|_, last| last)
    };
    let kept = [(); 100].map(|()| std::thread::spawn(make)).map(|own| own.join().unwrap());
    assert_eq!(Counts::now().bytes[sound], before + 10_000);
    drop(kept);
    assert_eq!(Counts::now().bytes[sound], before);
}

#[test]
fn a_log_that_is_cut_or_damaged_anywhere_is_read_as_far_as_it_is_sound() {
    let (_turn, folder) = (alone(), tempfile::tempdir().unwrap());
    let path = folder.path().join("log");
    log::start(&path, "cut", 1 << 40).unwrap();
    let secret = black_box("an unusual secret ".repeat(100));
    churn(3_000);
    log::close();
    let (whole, mut rng) = (std::fs::read(&path).unwrap(), Rng::with_seed(1));
    let mut records = Vec::new();
    Reader::open(&path).unwrap().read(|_, record| records.push(record.clone()));
    assert!(!format!("{records:?}").contains(&secret[..17]));
    for round in 0..rounds(20) {
        let (mut bytes, place) = (whole.clone(), rng.usize(..whole.len() >> (round % 12)));
        if round % 2 == 0 {
            bytes.truncate(place)
        } else {
            bytes[place] ^= 1 << rng.u8(..8)
        }
        std::fs::write(&path, bytes).unwrap();
        let Ok(reader) = Reader::open(&path) else {
            assert!(place < 100);
            continue;
        };
        let mut expected = records.iter();
        let (_, ending) = reader.read(|_, record| assert_eq!(Some(record), expected.next()));
        assert!(ending != Ending::Whole && (round % 2 == 1 || ending == Ending::CutOff));
    }
}

#[test]
fn the_ledger_s_peak_is_what_was_live_at_the_fullest_moment() {
    let _turn = alone();
    for seed in 0..rounds(20) as u64 {
        let (mut rng, mut ledger) = (Rng::with_seed(seed), Ledger::default());
        let (mut live, mut peak) = (BTreeMap::<u64, (usize, u64)>::new(), [0; 5]);
        (0..5).for_each(|_| ledger.add(&Record::Site(Box::default())).unwrap());
        for _ in 0..2_000 {
            let (block, site, size) = (rng.u64(..60), rng.usize(..5), rng.u64(1..1_000));
            let record = if live.remove(&block).is_some() {
                Record::Freed(block)
            } else {
                live.insert(block, (site, size));
                Record::Made { block, size, site: site as u32, is_resized: false }
            };
            ledger.add(&record).and(ledger.add(&Record::Tick)).unwrap();
            let mut now = [0; 5];
            live.values().for_each(|(site, size)| now[*site] += size);
            assert_eq!(ledger.now.bytes[Kind::Heap as usize], now.iter().sum::<u64>());
            peak = if ledger.now.total() > peak.iter().sum() { now } else { peak };
        }
        assert_eq!(ledger.at_peak().held.iter().map(|own| own.bytes).collect::<Vec<_>>(), peak);
        assert_eq!(ledger.timeline.iter().map(|own| own.total()).max(), Some(peak.iter().sum()));
    }
}

#[test]
fn a_ticket_is_good_once_and_one_that_is_kept_is_named() {
    let (_turn, mut tickets) = (alone(), Tickets::default());
    let first = tickets.take("lamp");
    assert_eq!([tickets.release(first), tickets.release(first)], [Ok("lamp"), Err(Misuse::Double)]);
    let (_kept, line) = (tickets.take("rope"), line!());
    assert_eq!(tickets.release(first), Err(Misuse::Stale));
    tickets.name_leaks(|own| own.to_string());
    tickets.name_leaks(|own| own.to_string());
    assert_eq!(take_leaks(), [format!("rope, taken at {}:{line}, was never released", file!())]);
}

#[test]
fn a_slice_is_good_only_in_its_own_arena_and_frame() {
    let (_turn, mut arena, mut other) = (alone(), Arena::default(), Arena::default());
    let (first, second) = (arena.put([1, 2]), arena.put([3]));
    other.put([4, 5, 6]);
    assert_eq!((arena.get(first), arena.get(second)), (Ok(&[1, 2][..]), Ok(&[3][..])));
    assert_eq!(other.get(first), Err(Misuse::Stale));
    arena.reset();
    arena.put([7, 8, 9]);
    assert_eq!(arena.get(first), Err(Misuse::Stale));
}

#[test]
fn scratch_lists_hold_what_vectors_do_and_reuse_their_blocks() {
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[repr(align(64))]
    struct Wide(u64);
    let (_turn, mut rng) = (alone(), Rng::with_seed(2));
    let mut pairs: Vec<(Scratch<u64>, Vec<u64>)> = vec![Default::default(); 8];
    for _ in 0..rounds(2_000) {
        let ((own, plain), most) = (&mut pairs[rng.usize(..8)], 1 << rng.u32(..13));
        let items = rng.u64(..most)..most;
        match rng.u8(..4) {
            0 => (*own, *plain) = Default::default(),
            1 => own.shrink_to_fit(),
            _ => (own.extend(items.clone()), plain.extend(items)).0,
        }
        assert_eq!(own[..], plain[..]);
    }
    drop(pairs);
    assert!((0..9).map(Wide).gather().as_ptr().is_aligned());
    assert_eq!((0..1u64 << 18).gather().len(), 1 << 18);
    let address = (0..100u64).gather().as_ptr();
    let again = (0..90u64).gather();
    assert_eq!(again.as_ptr(), address);
    let usage = pools::usage()[&Pool::Blocks(1_024)];
    assert_eq!((usage.used, usage.free()), (1_024, usage.allocated - 1_024));
}

#[test]
fn the_pooled_sort_agrees_with_the_standard_one() {
    let mut random = fastrand::Rng::with_seed(5);
    for count in 0..200 {
        let mut own: Vec<(u8, usize)> = (0..count).map(|index| (random.u8(..9), index)).collect();
        let mut standard = own.clone();
        karst_mem::sort_by_key(&mut own, |item| item.0);
        standard.sort_by_key(|item| item.0);
        assert_eq!(own, standard);
    }
}

#[test]
fn keys_that_are_nan_are_sorted_last() {
    let key = |item: &u8| if item.is_multiple_of(3) { f32::NAN } else { -f32::from(*item) };
    let mut items: Vec<u8> = (0..100).collect();
    karst_mem::sort_by_key(&mut items, key);
    let numbers = (0..100u8).rev().filter(|item| !item.is_multiple_of(3));
    assert_eq!(items, numbers.chain((0..100).step_by(3)).collect::<Vec<u8>>());
}
