//! The memory log. Any thread adds records to one list, in the order in which things happened, and a thread of its own writes them.

mod file;
mod ledger;
mod program;
mod record;
#[cfg_attr(all(target_os = "linux", target_arch = "x86_64"), path = "stack_by_tables.rs")]
mod stack;

use std::cell::Cell;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub use file::{Ending, Reader};
pub use ledger::{Held, Ledger, Moment, Snapshot};
pub use program::identity_of;
pub use record::{Header, Kind, Record, Site};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::counts::{self, AT_WORK, Counts};
use crate::{Subsystem, locked, pools};

const MOST_FRAMES: usize = 48;
/// The writer wakes this often, or when so many records wait. With many more, the game waits for it.
const WRITE_EVERY: Duration = Duration::from_millis(200);
const BATCH: usize = 1 << 15;
const MOST_WAITING: usize = 16 * BATCH;

static IS_ON: AtomicBool = AtomicBool::new(false);
static RECORDER: Mutex<Option<Recorder>> = Mutex::new(None);
static STACKS: OnceLock<stack::Walker> = OnceLock::new();

thread_local! {
    static IS_HELD_OFF: Cell<bool> = const { Cell::new(false) };
}

struct Recorder {
    waiting: Vec<Record>,
    /// By the hash of all that a site is.
    sites: FxHashMap<u64, (u32, Kind)>,
    /// Of the last record.
    thread: usize,
    began: Instant,
    /// The places in Luau's own allocator that call ours, and while those are being found, its start.
    page_callers: Vec<u32>,
    page_allocator: Option<u32>,
    writer: JoinHandle<()>,
    /// Takes the last records to the writer.
    last: Arc<OnceLock<Vec<Record>>>,
}

#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

/// Leaves what `work` allocates out of the log. It must also free all of that, and nothing else.
pub fn unlogged<T>(work: impl FnOnce() -> T) -> T {
    let before = (IS_HELD_OFF.replace(true), AT_WORK.replace(Subsystem::Log));
    let outcome = work();
    _ = (IS_HELD_OFF.replace(before.0), AT_WORK.replace(before.1));
    outcome
}

/// Does nothing if there is no log, or if it is the log itself that is allocating.
#[inline]
fn recording<T>(prepare: impl FnOnce() -> T, add: impl FnOnce(&mut Recorder, T)) {
    if !is_on() || IS_HELD_OFF.get() {
        return;
    }
    unlogged(|| {
        let (prepared, mut recorder) = (prepare(), locked(&RECORDER));
        let Some(own) = &mut *recorder else { return };
        let before = own.waiting.len();
        add(own, prepared);
        if before < BATCH && own.waiting.len() >= BATCH {
            own.writer.thread().unpark();
        }
        while is_on() && recorder.as_ref().is_some_and(|own| own.waiting.len() >= MOST_WAITING) {
            drop(recorder);
            std::thread::sleep(Duration::from_millis(1));
            recorder = locked(&RECORDER);
        }
    });
}

impl Recorder {
    fn push(&mut self, record: Record) {
        let thread = counts::thread_number();
        if std::mem::replace(&mut self.thread, thread) != thread {
            self.waiting.push(Record::Thread(thread as u32));
        }
        self.waiting.push(record);
    }

    fn site(&mut self, key: u64, describe: impl FnOnce(&mut Self) -> Site) -> (u32, Kind) {
        self.sites.get(&key).copied().unwrap_or_else(|| {
            let site = describe(self);
            let known = (self.sites.len() as u32, site.kind);
            self.sites.insert(key, known);
            self.waiting.push(Record::Site(Box::new(site)));
            known
        })
    }

    fn made(&mut self, (site, kind): (u32, Kind), address: u64, size: u64, is_resized: bool) {
        self.push(Record::Made { block: kind.block(address), size, site, is_resized });
    }

    fn measure(&mut self, resident: u64) {
        let (ms, own) =
            (self.began.elapsed().as_millis() as u64, Counts::now().bytes[Subsystem::Log as usize]);
        self.waiting.push(Record::Size(Box::new([ms, resident, own])));
    }
}

/// The calls under way, innermost first, as places in the program.
struct Stack([u32; MOST_FRAMES], usize);

impl Stack {
    #[inline(always)]
    fn here() -> Self {
        let mut frames = [0; MOST_FRAMES];
        let count = STACKS.get().map_or(0, |walker| walker.walk(&mut frames));
        Self(frames, count)
    }

    fn frames(&self) -> &[u32] {
        &self.0[..self.1]
    }
}

#[inline(never)]
pub(crate) fn heap_made(address: usize, size: usize, is_resized: bool) {
    recording(Stack::here, |own, stack| {
        let site = own.site(FxBuildHasher.hash_one(stack.frames()), |own| {
            let after =
                |start: u32| stack.frames().iter().filter(|own| (start..start + 4_096).contains(*own)).min();
            own.page_callers.extend(own.page_allocator.and_then(after));
            let is_page = stack.frames().iter().any(|frame| own.page_callers.contains(frame));
            let (kind, frames) =
                if is_page { (Kind::ScriptPages, Vec::new()) } else { (Kind::Heap, stack.frames().into()) };
            Site { kind, frames, ..Site::default() }
        });
        own.made(site, address as u64, size as u64, is_resized);
    });
}

#[inline(never)]
pub(crate) fn heap_freed(address: usize) {
    freed(Kind::Heap, address as u64);
}

pub fn freed(kind: Kind, address: u64) {
    recording(|| (), |own, ()| own.push(Record::Freed(kind.block(address))));
}

/// `place` is a script's file, its line and its function.
pub fn script_made(
    address: usize,
    size: usize,
    is_resized: bool,
    place @ (file, line, function): (&[u8], u32, &[u8]),
) {
    recording(
        || FxBuildHasher.hash_one(place),
        |own, key| {
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            let site = own.site(key, |_| Site {
                kind: Kind::Script,
                name: text(file),
                line,
                function: text(function),
                frames: Vec::new(),
            });
            own.made(site, address as u64, size as u64, is_resized);
        },
    );
}

/// `number` stands for its address.
pub fn gpu_made(number: u64, size: u64, label: &str) {
    recording(Stack::here, |own, stack| {
        let describe = |_: &mut Recorder| Site {
            kind: Kind::Gpu,
            name: label.to_owned(),
            frames: stack.frames().into(),
            ..Site::default()
        };
        let site = own.site(FxBuildHasher.hash_one((label, stack.frames())), describe);
        own.made(site, number, size, false);
    });
}

/// Luau cuts its objects from pages that it gets through the function at `address`, and those must not count twice.
/// `exercise` has that allocate and reallocate, so that its calls are known from then on.
pub fn know_script_pages(address: usize, exercise: impl FnOnce()) {
    let watch = |start: Option<u32>| recording(|| (), |own, ()| own.page_allocator = start);
    watch(STACKS.get().and_then(|walker| walker.place_of(address)));
    exercise();
    watch(None);
}

/// One has ended.
pub fn tick() {
    recording(|| (), |own, ()| own.waiting.push(Record::Tick));
    crate::stages::trace_memory();
}

pub fn frame() {
    recording(|| (), |own, ()| own.waiting.push(Record::Frame));
}

pub fn note(text: &str) {
    recording(|| (), |own, ()| own.waiting.push(Record::Note(Box::new(text.to_owned()))));
}

/// The game is over, and nothing has been put away yet.
pub fn exit() {
    recording(
        || (counts::resident_bytes(), pools::usage()),
        |own, (resident, pools)| {
            own.measure(resident);
            own.waiting.extend([Record::Pools(Box::new(pools)), Record::Exit]);
        },
    );
}

/// When the file outgrows `most_bytes`, all that it has is folded into what is then live.
pub fn start(path: &Path, game: &str, most_bytes: u64) -> std::io::Result<()> {
    unlogged(|| {
        let program = program::Program::own()?;
        let header = Header {
            program: program.identity()?,
            engine: env!("CARGO_PKG_VERSION").to_owned(),
            game: game.to_owned(),
        };
        let walker = stack::Walker::new(&program)?;
        let (writer, last) = (file::Writer::create(path, header, most_bytes)?, Arc::new(OnceLock::new()));
        STACKS.get_or_init(|| walker);
        let (mut recorder, own_last) = (locked(&RECORDER), Arc::clone(&last));
        let thread = std::thread::Builder::new().name("karst-memory-log".to_owned());
        *recorder = Some(Recorder {
            writer: thread.spawn(move || write(writer, &own_last))?,
            waiting: Vec::new(),
            sites: FxHashMap::default(),
            thread: 0,
            began: Instant::now(),
            page_callers: Vec::new(),
            page_allocator: None,
            last,
        });
        IS_ON.store(true, Relaxed);
        Ok(())
    })
}

fn write(mut writer: file::Writer, last: &OnceLock<Vec<Record>>) {
    IS_HELD_OFF.set(true);
    AT_WORK.set(Subsystem::Log);
    let (mut records, mut measured) = (Vec::new(), None::<Instant>);
    let outcome = loop {
        let resident =
            measured.is_none_or(|own| own.elapsed() > WRITE_EVERY / 4).then(counts::resident_bytes);
        if let Some(own) = &mut *locked(&RECORDER) {
            resident.into_iter().for_each(|bytes| own.measure(bytes));
            std::mem::swap(&mut own.waiting, &mut records);
        }
        measured = resident.map(|_| Instant::now()).or(measured);
        match (writer.write(&records), last.get()) {
            (Ok(()), None) => records.clear(),
            (written, last) => break written.and_then(|()| writer.write(last.map_or(&[], Vec::as_slice))),
        }
        std::thread::park_timeout(WRITE_EVERY);
    };
    if let Err(error) = outcome {
        IS_ON.store(false, Relaxed);
        tracing::warn!(
            "{}: the memory log has stopped, and the game goes on: {error}",
            writer.path.display()
        );
    }
}

/// What is live now was never freed.
pub fn close() {
    pools::empty();
    IS_ON.store(false, Relaxed);
    let Some(Recorder { mut waiting, writer, last, .. }) = locked(&RECORDER).take() else { return };
    waiting.push(Record::Closed);
    _ = last.set(waiting);
    writer.thread().unpark();
    _ = writer.join();
}
