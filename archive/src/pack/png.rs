//! Codes a PNG as lossless WebP of its pixels, with all that it takes to make the same file again.

use std::io::Cursor;

use serde::{Deserialize, Serialize};

use crate::remainder::deflate::{MAX_PLAIN_LEN, deflate, take_apart};

pub(crate) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const MAX_SIDE: usize = 16_383;
/// libwebp's `method` and `quality`. On real pages this is 6% smaller than the quickest that
/// searches at all, for an eighth more time.
const EFFORT: (i32, f32) = (4, 50.0);

/// The first line of what is stored.
#[derive(Serialize, Deserialize)]
struct Layout {
    /// The length of each `IDAT` chunk.
    chunks: Vec<usize>,
    /// The lengths of the parts that follow: all before those chunks, the header of their zlib stream,
    /// the filter of each row, the corrections of the stream, its trailer, and all after the chunks.
    /// The rest is the WebP.
    parts: [usize; 6],
}

/// The rows of a picture as PNG's filters see them.
#[derive(Clone, Copy)]
struct Shape {
    /// The bytes of a pixel, or 1 if it has fewer.
    step: usize,
    row: usize,
    height: usize,
}

impl Shape {
    /// `None` for a picture that is interlaced, or that WebP cannot hold.
    fn of(png: &[u8]) -> Option<Self> {
        let &[w0, w1, w2, w3, h0, h1, h2, h3, depth, colour, _, _, 0] = png.get(16..29)? else {
            return None;
        };
        let [width, height] =
            [[w0, w1, w2, w3], [h0, h1, h2, h3]].map(|side| u32::from_be_bytes(side) as usize);
        let bits = usize::from(depth) * [1, 0, 3, 1, 2, 0, 4].get(usize::from(colour))?;
        let shape = Self {
            step: (bits / 8).max(1),
            row: (width * bits).div_ceil(8),
            height,
        };
        let fits = shape.step <= 4
            && [shape.row / shape.step, height]
                .iter()
                .all(|side| (1..=MAX_SIDE).contains(side));
        (fits
            && shape.row.is_multiple_of(shape.step)
            && (shape.row * height) as u64 <= MAX_PLAIN_LEN)
            .then_some(shape)
    }
}

#[inline]
fn prediction(filter: u8, left: u8, above: u8, corner: u8) -> u8 {
    let [a, b, c] = [left, above, corner].map(i16::from);
    let (to_left, to_above, to_corner) = ((b - c).abs(), (a - c).abs(), (a + b - 2 * c).abs());
    match filter {
        1 => left,
        2 => above,
        3 => ((a + b) / 2) as u8,
        4 if to_left <= to_above && to_left <= to_corner => left,
        4 if to_above <= to_corner => above,
        4 => corner,
        _ => 0,
    }
}

/// The filter of each row, and the rows without them.
fn unfiltered(lines: &[u8], Shape { step, row, height }: Shape) -> (Vec<u8>, Vec<u8>) {
    let (mut filters, mut pixels) = (Vec::new(), Vec::with_capacity(row * height));
    let (mut above, mut own) = (vec![0; step + row], vec![0; step + row]);
    for line in lines.chunks_exact(row + 1) {
        for at in 0..row {
            own[at + step] = line[at + 1].wrapping_add(prediction(
                line[0],
                own[at],
                above[at + step],
                above[at],
            ));
        }
        filters.push(line[0]);
        pixels.extend_from_slice(&own[step..]);
        std::mem::swap(&mut above, &mut own);
    }
    (filters, pixels)
}

fn filtered(pixels: &[u8], filters: &[u8], Shape { step, row, height }: Shape) -> Vec<u8> {
    let mut lines = Vec::with_capacity((row + 1) * height);
    let (mut above, mut own) = (vec![0; step + row], vec![0; step + row]);
    for (pixels, &filter) in pixels.chunks_exact(row).zip(filters) {
        own[step..].copy_from_slice(pixels);
        let around = own.iter().zip(&above[step..]).zip(&above);
        let differences = pixels
            .iter()
            .zip(around)
            .map(|(byte, ((left, above), corner))| {
                byte.wrapping_sub(prediction(filter, *left, *above, *corner))
            });
        lines.push(filter);
        lines.extend(differences);
        std::mem::swap(&mut above, &mut own);
    }
    lines
}

/// Pixels of one byte become grey, and those of two grey with alpha.
fn to_webp(pixels: &[u8], shape: Shape) -> Option<Vec<u8>> {
    let widened: Vec<_> = match shape.step {
        1 => pixels.iter().flat_map(|grey| [*grey; 3]).collect(),
        2 => pixels
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[grey, alpha]| [grey, grey, grey, alpha])
            .collect(),
        _ => pixels.into(),
    };
    let layout = if shape.step.is_multiple_of(2) {
        webp::PixelLayout::Rgba
    } else {
        webp::PixelLayout::Rgb
    };
    let mut config = webp::WebPConfig::new().ok()?;
    (
        config.lossless,
        config.exact,
        (config.method, config.quality),
    ) = (1, 1, EFFORT);
    let encoder = webp::Encoder::new(
        &widened,
        layout,
        (shape.row / shape.step) as u32,
        shape.height as u32,
    );
    Some(encoder.encode_advanced(&config).ok()?.to_vec())
}

fn from_webp(webp: &[u8], shape: Shape) -> Option<Vec<u8>> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(webp)).ok()?;
    if decoder.dimensions() != ((shape.row / shape.step) as u32, shape.height as u32)
        || decoder.is_animated()
    {
        return None;
    }
    let mut wide = vec![0; decoder.output_buffer_size()?];
    decoder.read_image(&mut wide).ok()?;
    let step = if decoder.has_alpha() { 4 } else { 3 };
    if step == shape.step {
        return Some(wide);
    }
    let mut pixels = Vec::with_capacity(shape.row * shape.height);
    for pixel in wide.chunks_exact(step) {
        let alpha = pixel.get(3).copied().unwrap_or(u8::MAX);
        let full = if shape.step == 2 {
            [pixel[0], alpha, 0, 0]
        } else {
            [pixel[0], pixel[1], pixel[2], alpha]
        };
        pixels.extend_from_slice(&full[..shape.step]);
    }
    Some(pixels)
}

/// `None` for a file that this form cannot hold.
pub(crate) fn encode(png: &[u8]) -> Option<Vec<u8>> {
    let shape = Shape::of(png)?;
    let (mut at, mut start) = (SIGNATURE.len(), None);
    let (mut chunks, mut stream) = (Vec::new(), Vec::new());
    while let Some((len, rest)) = png.get(at..)?.split_first_chunk() {
        let len = u32::from_be_bytes(*len) as usize;
        if rest.starts_with(b"IDAT") {
            start.get_or_insert(at);
            chunks.push(len);
            stream.extend_from_slice(rest.get(4..4 + len)?);
        } else if start.is_some() {
            break;
        }
        at += 12 + len;
    }

    let (header, deflated) = stream.split_at_checked(2)?;
    let inflated = take_apart(deflated)
        .filter(|inflated| inflated.plain.len() == (shape.row + 1) * shape.height)?;
    let (filters, pixels) = unfiltered(&inflated.plain, shape);
    let parts = [
        &png[..start?],
        header,
        &filters,
        &inflated.corrections,
        deflated.get(inflated.len..)?,
        &png[at..],
    ];
    let line = serde_json::to_vec(&Layout {
        chunks,
        parts: parts.map(<[u8]>::len),
    })
    .ok()?;
    Some([&line[..], b"\n", &parts.concat(), &to_webp(&pixels, shape)?].concat())
}

pub(crate) fn decode(stored: &[u8]) -> Option<Vec<u8>> {
    let (line, mut rest) = stored.split_at(memchr::memchr(b'\n', stored)? + 1);
    let layout: Layout = serde_json::from_slice(line).ok()?;
    let [before, header, filters, corrections, trailer, after] =
        layout.parts.map(|len| rest.split_off(..len));
    let shape = Shape::of(before?)?;
    let lines = filtered(&from_webp(rest, shape)?, filters?, shape);
    let stream = [header?, &deflate(&lines, corrections?).ok()?, trailer?].concat();

    let (mut png, mut stream) = (before?.to_vec(), &stream[..]);
    for len in layout.chunks {
        let chunk = [b"IDAT", stream.split_off(..len)?].concat();
        png.extend(
            [
                &(len as u32).to_be_bytes()[..],
                &chunk,
                &crc32fast::hash(&chunk).to_be_bytes(),
            ]
            .concat(),
        );
    }
    Some([&png[..], after?].concat())
}
