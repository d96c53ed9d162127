//! Heightmaps from other tools, read a band of rows at a time.

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::Path;

use karst_core::{Error, Result};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

const MAX_SIDE: u32 = 262_144;
/// Of what must be held at once: an interlaced PNG, or one strip of a TIFF.
const MAX_HELD_BYTES: usize = 600 << 20;
const MAX_SRTM_BYTES: u64 = 150 << 20;
const SRTM_VOID: i16 = i16::MIN;

/// Gives the next rows, one or more, or none at the end. A void is NaN.
type Rows = Box<dyn FnMut() -> Result<Vec<f32>, Box<dyn std::error::Error>>>;

pub struct Heightmap {
    /// Columns and rows.
    pub size: [u32; 2],
    path: String,
    rows: Rows,
    /// Read, but not yet given out.
    held: Vec<f32>,
    rows_left: usize,
    last_row: Vec<f32>,
}

impl Heightmap {
    /// `size` is for a raw file that is not square.
    pub fn open(path: &Path, size: Option<[u32; 2]>) -> Result<Self> {
        let fail = |error: Box<dyn std::error::Error>| {
            let plain = |error| {
                Error::new(format!("cannot be read as a heightmap: {error}"))
                    .remedy("use a PNG, TIFF, `.r16` or `.hgt` file")
            };
            error.downcast::<Error>().map_or_else(plain, |error| *error).in_file(path.display())
        };
        let open = || -> Result<([u32; 2], Rows), Box<dyn std::error::Error>> {
            let bytes = path
                .metadata()
                .map(|metadata| metadata.is_file().then_some(metadata.len()))?
                .ok_or("it is not a file")?;
            let (mut file, mut signature) = (BufReader::new(File::open(path)?), [0; 2]);
            file.read_exact(&mut signature).and_then(|()| file.rewind())?;
            match (path.extension().unwrap_or_default().to_ascii_lowercase().to_str(), &signature) {
                (Some("hgt"), _) => srtm(file, raw_size(bytes, size)?),
                (Some("r16" | "raw"), _) => Ok(raw(file, raw_size(bytes, size)?)),
                (_, b"\x89P") => png(file),
                (_, b"II" | b"MM") => tiff(file),
                _ => Err("it is of no known kind".into()),
            }
        };
        let (size, rows) = open().map_err(fail)?;
        check_size(size).map_err(|error| fail(error.into()))?;
        Ok(Self {
            size,
            path: path.display().to_string(),
            rows,
            held: Vec::new(),
            rows_left: size[1] as usize,
            last_row: Vec::new(),
        })
    }

    /// The next `count` rows, or as many as are left, with voids filled.
    pub fn read_rows(&mut self, count: usize) -> Result<Vec<f32>> {
        let (count, width) = (count.min(self.rows_left), self.size[0] as usize);
        while self.held.len() < count * width {
            let more = (self.rows)()
                .and_then(|more| if more.is_empty() { Err("it ends early".into()) } else { Ok(more) });
            self.held.extend(more.map_err(|error| {
                Error::new(format!("its samples cannot be read: {error}"))
                    .in_file(&self.path)
                    .remedy("export it again; a TIFF may be plain, LZW or Deflate")
            })?);
        }
        self.rows_left -= count;
        let mut band: Vec<f32> = self.held.drain(..count * width).collect();
        if band.iter().any(|value| !value.is_finite()) {
            // The row above leads into the voids, so that bands join up.
            band.splice(..0, self.last_row.iter().copied());
            fill_voids(&mut band, width);
            band.drain(..self.last_row.len());
        }
        self.last_row = band[band.len().saturating_sub(width)..].to_vec();
        Ok(band)
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let is_fit = [width, height].iter().all(|side| (2..=MAX_SIDE).contains(side));
    is_fit.then_some(()).ok_or_else(|| {
        Error::new(format!("it is {width} by {height} samples"))
            .remedy(format!("use from 2 to {MAX_SIDE} on each side"))
    })
}

fn raw_size(bytes: u64, given: Option<[u32; 2]>) -> Result<[u32; 2]> {
    let [width, height] = given.unwrap_or([(bytes / 2).isqrt() as u32; 2]);
    if 2 * u64::from(width) * u64::from(height) != bytes {
        return Err(Error::new(format!("its {bytes} bytes are not {width} by {height} samples of 16 bits"))
            .remedy("give its columns and rows, as in `--size 1024x512`"));
    }
    check_size([width, height]).map(|()| [width, height])
}

fn raw(mut file: BufReader<File>, size: [u32; 2]) -> ([u32; 2], Rows) {
    let mut row = vec![0; 2 * size[0] as usize];
    (
        size,
        Box::new(move || {
            Ok(file
                .read_exact(&mut row)
                .map(|()| row.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair).into()).collect())?)
        }),
    )
}

/// These are small, so their voids are filled from all sides at once.
fn srtm(file: BufReader<File>, size: [u32; 2]) -> Result<([u32; 2], Rows), Box<dyn std::error::Error>> {
    let (mut bytes, length) = (Vec::new(), 2 * u64::from(size[0]) * u64::from(size[1]));
    crate::files::check_size(length, MAX_SRTM_BYTES)?;
    file.take(length).read_to_end(&mut bytes)?;
    let value = |pair: &[u8; 2]| {
        Some(i16::from_be_bytes(*pair)).filter(|value| *value != SRTM_VOID).map_or(f32::NAN, f32::from)
    };
    let mut all: Vec<f32> = bytes.as_chunks().0.iter().map(value).collect();
    all.truncate(all.len() / size[0] as usize * size[0] as usize);
    fill_voids(&mut all, size[0] as usize);
    Ok((size, Box::new(move || Ok(std::mem::take(&mut all)))))
}

/// Of a colour picture, the first channel counts.
fn png(file: BufReader<File>) -> Result<([u32; 2], Rows), Box<dyn std::error::Error>> {
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let ((color, depth), size) = (reader.output_color_type(), <[u32; 2]>::from(reader.info().size()));
    let is_deep = depth == png::BitDepth::Sixteen;
    let pixel_bytes = color.samples() << u8::from(is_deep);
    let values =
        move |row: &[u8]| {
            row.chunks(pixel_bytes)
                .map(|pixel| {
                    if is_deep {
                        u16::from_be_bytes([pixel[0], pixel[1]]).into()
                    } else {
                        f32::from(pixel[0])
                    }
                })
                .collect()
        };
    if !reader.info().interlaced {
        return Ok((
            size,
            Box::new(move || Ok(reader.next_row()?.map(|row| values(row.data())).unwrap_or_default())),
        ));
    }
    let too_large = || {
        Error::new("an interlaced PNG this large cannot be read in parts")
            .remedy("save it without interlacing")
    };
    let mut whole =
        vec![0; reader.output_buffer_size().filter(|bytes| *bytes <= MAX_HELD_BYTES).ok_or_else(too_large)?];
    let (row_bytes, mut next) = (reader.next_frame(&mut whole)?.line_size, 0..);
    Ok((
        size,
        Box::new(move || {
            Ok(whole.chunks(row_bytes).nth(next.next().unwrap_or(0)).map(values).unwrap_or_default())
        }),
    ))
}

fn tiff(file: BufReader<File>) -> Result<([u32; 2], Rows), Box<dyn std::error::Error>> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size, limits.ifd_value_size) =
        (MAX_HELD_BYTES, MAX_HELD_BYTES, 64 << 20);
    let mut decoder = Decoder::new(file)?.with_limits(limits);
    let (size, (chunk_width, chunk_height)) =
        (<[u32; 2]>::from(decoder.dimensions()?), decoder.chunk_dimensions());
    let void = decoder
        .get_tag_ascii_string(Tag::GdalNodata)
        .ok()
        .and_then(|text| text.trim().parse::<f64>().ok())
        .map(|void| void as f32);
    let (across, mut row, mut band) = (size[0].div_ceil(chunk_width.max(1)), 0, Vec::new());
    let rows = move || {
        let (first, within) = (row / chunk_height.max(1) * across, (row % chunk_height.max(1)) as usize);
        if within == 0 {
            band.clear();
            let sample_bytes = usize::from(decoder.colortype()?.bit_depth()).div_ceil(8);
            let texels = size[0] as usize * chunk_height.min(size[1]) as usize;
            if texels * sample_bytes * usize::from(decoder.colortype()?.num_samples()) > MAX_HELD_BYTES {
                return Err("one row of its tiles is over 600 MiB".into());
            }
            for chunk in first..first + across {
                band.push((decoder.read_chunk(chunk)?, decoder.chunk_data_dimensions(chunk)));
            }
        }
        row += 1;
        let mut values = Vec::with_capacity(size[0] as usize);
        for (chunk, (width, height)) in &band {
            macro_rules! first_channel {
                ($($kind:ident)+) => {
                    match chunk {
                        $(DecodingResult::$kind(all) => {
                            let channels = (all.len() / (*width as usize * *height as usize).max(1)).max(1);
                            values.extend(all.iter().skip(within * channels * *width as usize).step_by(channels).take(*width as usize).map(|value| *value as f64 as f32));
                        })+
                        _ => return Err("its samples are of an unusual type".into()),
                    }
                };
            }
            first_channel!(U8 U16 U32 I8 I16 I32 F32 F64);
        }
        values
            .iter_mut()
            .filter(|value| Some(**value) == void || value.abs() > 1e30)
            .for_each(|value| *value = f32::NAN);
        if values.len() == size[0] as usize { Ok(values) } else { Err("a row is short".into()) }
    };
    Ok((size, Box::new(rows)))
}

/// Inward from their edges, each from the mean of its neighbours that have a value.
fn fill_voids(values: &mut [f32], width: usize) {
    let count = values.len();
    let neighbours = move |at: usize| {
        let beside = [
            at.checked_sub(1).filter(|_| !at.is_multiple_of(width)),
            Some(at + 1).filter(|next| !next.is_multiple_of(width)),
            at.checked_sub(width),
            Some(at + width),
        ];
        beside.into_iter().flatten().filter(move |other| *other < count)
    };
    let mut edge: Vec<usize> = (0..count)
        .filter(|at| !values[*at].is_finite() && neighbours(*at).any(|other| values[other].is_finite()))
        .collect();
    while !edge.is_empty() {
        let known = |at: usize| neighbours(at).map(|other| values[other]).filter(|value| value.is_finite());
        let means: Vec<f32> =
            edge.iter().map(|at| known(*at).sum::<f32>() / known(*at).count() as f32).collect();
        edge.iter().zip(means).for_each(|(at, mean)| values[*at] = if mean.is_finite() { mean } else { 0.0 });
        edge = edge.into_iter().flat_map(neighbours).filter(|other| !values[*other].is_finite()).collect();
        edge.sort_unstable();
        edge.dedup();
    }
    values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
}
