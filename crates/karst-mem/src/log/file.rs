//! A memory log's bytes: a heading, and then batches that each stand alone.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{Header, Ledger, Record};

const MAGIC: &[u8; 8] = b"KarstMem";
const FORMAT: u32 = 1;
/// Of a batch, packed or not.
const MOST_BYTES: u64 = 2 << 30;

/// Blocks are stored as the step from the one before, which is short. `map` is given each.
fn with_block(record: &Record, mut map: impl FnMut(u64) -> u64) -> Option<Record> {
    match *record {
        Record::Made { block, size, site, is_resized } => {
            Some(Record::Made { block: map(block), size, site, is_resized })
        }
        Record::Freed(block) => Some(Record::Freed(map(block))),
        _ => None,
    }
}

pub(super) struct Writer {
    pub path: PathBuf,
    file: File,
    header: Header,
    ledger: Ledger,
    written: u64,
    most_bytes: u64,
    /// What the file had when it had just been folded.
    folded_bytes: u64,
    plain: Vec<u8>,
    packer: zstd::bulk::Compressor<'static>,
}

impl Writer {
    pub fn create(path: &Path, header: Header, most_bytes: u64) -> io::Result<Self> {
        let (file, packer) = (File::create(path)?, zstd::bulk::Compressor::new(1)?);
        // A pipe cannot be replaced, and takes no room.
        let most_bytes = if file.metadata()?.is_file() { most_bytes } else { u64::MAX };
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut own = Self {
            path,
            file,
            header,
            ledger: Ledger::default(),
            written: 0,
            most_bytes,
            folded_bytes: 0,
            plain: Vec::new(),
            packer,
        };
        own.begin().map(|()| own)
    }

    fn begin(&mut self) -> io::Result<()> {
        self.file.write_all(&[&MAGIC[..], &FORMAT.to_le_bytes()].concat())?;
        (self.written, self.plain) = (12, postcard::to_allocvec(&self.header).map_err(io::Error::other)?);
        self.pack().and_then(|batch| self.put(&batch))
    }

    fn pack(&mut self) -> io::Result<Vec<u8>> {
        let packed = self.packer.compress(&self.plain)?;
        self.plain.clear();
        self.plain.shrink_to(4 << 20);
        Ok([&(packed.len() as u64).to_le_bytes()[..], &xxh3_64(&packed).to_le_bytes(), &packed].concat())
    }

    fn put(&mut self, batch: &[u8]) -> io::Result<()> {
        self.written += batch.len() as u64;
        self.file.write_all(batch)
    }

    fn encode(&mut self, record: &Record) -> io::Result<()> {
        // Nearly all are short, and one copy of the whole is quicker than one for each field.
        if let Ok(short) = postcard::to_slice(record, &mut [0; 32]) {
            self.plain.extend_from_slice(short);
            return Ok(());
        }
        postcard::to_extend(record, std::mem::take(&mut self.plain))
            .map(|all| self.plain = all)
            .map_err(io::Error::other)
    }

    pub fn write(&mut self, records: &[Record]) -> io::Result<()> {
        let mut last = 0u64;
        for record in records {
            let stepped = with_block(record, |block| {
                let step = block.wrapping_sub(std::mem::replace(&mut last, block)) as i64;
                (step << 1 ^ step >> 63) as u64
            });
            self.encode(stepped.as_ref().unwrap_or(record))?;
            self.ledger.add(record);
        }
        let batch = self.pack()?;
        // What is live has to fit, however much that is.
        if self.written + batch.len() as u64 > self.most_bytes.max(2 * self.folded_bytes) {
            self.fold()
        } else {
            self.put(&batch)
        }
    }

    /// The old file stays whole until the new one is.
    fn fold(&mut self) -> io::Result<()> {
        let (mut new, folded) =
            (self.path.clone().into_os_string(), Record::Folded(Box::new(std::mem::take(&mut self.ledger))));
        new.push(".new");
        let mut all = || {
            self.file = File::create(&new)?;
            self.begin()?;
            self.encode(&folded)?;
            self.pack().and_then(|batch| self.put(&batch))?;
            std::fs::rename(&new, &self.path)
        };
        all().inspect_err(|_| _ = std::fs::remove_file(&new))?;
        if let Record::Folded(ledger) = folded {
            (self.ledger, self.folded_bytes) = (*ledger, self.written);
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Whole,
    CutOff,
    Damaged,
}

/// Holds one batch at a time.
pub struct Reader {
    pub header: Header,
    file: BufReader<File>,
}

fn next_batch(file: &mut impl Read) -> Result<Vec<u8>, Ending> {
    let (mut words, mut packed, mut plain) = ([[0; 8]; 2], Vec::new(), Vec::new());
    file.read_exact(words.as_flattened_mut()).map_err(|_| Ending::CutOff)?;
    let [length, checksum] = words.map(u64::from_le_bytes);
    (length <= MOST_BYTES).then_some(()).ok_or(Ending::Damaged)?;
    file.take(length)
        .read_to_end(&mut packed)
        .ok()
        .filter(|read| *read as u64 == length)
        .ok_or(Ending::CutOff)?;
    let unpacked = (xxh3_64(&packed) == checksum)
        .then(|| zstd::Decoder::new(&*packed)?.take(MOST_BYTES).read_to_end(&mut plain));
    unpacked.and_then(Result::ok).map(|_| plain).ok_or(Ending::Damaged)
}

impl Reader {
    /// Whether it is a file that begins as one does.
    pub fn is_log(path: &Path) -> bool {
        let mut magic = [0; 8];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
            && magic == *MAGIC
    }

    /// An error is a cause and a remedy.
    pub fn open(path: &Path) -> Result<Self, (String, &'static str)> {
        const MAKE_ONE: &str = "write one with `karst run GAME --memory-log FILE`";
        let mut file = BufReader::new(
            File::open(path).map_err(|error| (format!("it cannot be read: {error}"), MAKE_ONE))?,
        );
        let (mut magic, mut format) = ([0; 8], [0; 4]);
        if file.read_exact(&mut magic).and_then(|()| file.read_exact(&mut format)).is_err() || magic != *MAGIC
        {
            return Err(("this is not a memory log".to_owned(), MAKE_ONE));
        } else if u32::from_le_bytes(format) != FORMAT {
            let cause =
                format!("it has format {}, and this Karst reads {FORMAT}", u32::from_le_bytes(format));
            return Err((cause, "read it with the Karst that wrote it"));
        }
        let header = next_batch(&mut file).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        Ok(Self {
            header: header
                .ok_or(("it is cut off or damaged before its first record".to_owned(), MAKE_ONE))?,
            file,
        })
    }

    /// Reads all that is sound. `each` sees the ledger after each record.
    pub fn read(mut self, mut each: impl FnMut(&mut Ledger, &Record)) -> (Ledger, Ending) {
        let mut ledger = Ledger::default();
        let mut all = || {
            while !ledger.is_closed {
                let batch = next_batch(&mut self.file)?;
                let (mut rest, mut last) = (&*batch, 0u64);
                while !rest.is_empty() {
                    let record;
                    (record, rest) = postcard::take_from_bytes(rest).map_err(|_| Ending::Damaged)?;
                    let whole = with_block(&record, |step| {
                        last = last.wrapping_add(step >> 1 ^ (step & 1).wrapping_neg());
                        last
                    });
                    let record = whole.unwrap_or(record);
                    ledger.add(&record).ok_or(Ending::Damaged)?;
                    each(&mut ledger, &record);
                }
            }
            Ok(())
        };
        let ending = all().err().unwrap_or(Ending::Whole);
        (ledger, ending)
    }
}
