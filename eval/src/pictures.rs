//! Compares full-page screenshots, and draws them for the report. They come as PNGs.

use std::io;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{grayscale, replace, thumbnail};
use image::{ImageFormat, Rgb, RgbImage};

use crate::PictureScore;
use crate::ssim::ssim;

/// A pixel has changed if a channel is off by more than this, of 255.
const TOLERANCE: u8 = 8;
/// Noise is set aside in squares of this many pixels a side, each with those around it.
const SQUARE: u32 = 16;
const WHITE: Rgb<u8> = Rgb([255; 3]);
const CHANGED: Rgb<u8> = Rgb([220, 20, 60]);
const NOISY: Rgb<u8> = Rgb([240, 190, 60]);

fn decode(png: &[u8]) -> io::Result<RgbImage> {
    Ok(image::load_from_memory_with_format(png, ImageFormat::Png)
        .map_err(io::Error::other)?
        .into_rgb8())
}

/// Two pictures, the shorter one made up with white.
struct Pair {
    pictures: [RgbImage; 2],
    /// The part that both have.
    common: (u32, u32),
}

impl Pair {
    fn new(a: &[u8], b: &[u8]) -> io::Result<Self> {
        let a = decode(a)?;
        let b = decode(b)?;
        let common = (a.width().min(b.width()), a.height().min(b.height()));
        let size = (a.width().max(b.width()), a.height().max(b.height()));
        let pictures = [a, b].map(|picture| {
            if picture.dimensions() == size {
                return picture;
            }
            let mut whole = RgbImage::from_pixel(size.0, size.1, WHITE);
            replace(&mut whole, &picture, 0, 0);
            whole
        });
        Ok(Self { pictures, common })
    }

    /// A pixel that only one of them has counts too.
    fn changes(&self) -> impl Iterator<Item = (u32, u32)> {
        let [a, b] = &self.pictures;
        let (width, height) = self.common;
        let changed = a
            .enumerate_pixels()
            .zip(b.pixels())
            .filter(move |((x, y, a), b)| {
                *x >= width
                    || *y >= height
                    || a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > TOLERANCE)
            });
        changed.map(|((x, y, _), _)| (x, y))
    }
}

/// Where the references differ among themselves, by rows of squares.
#[derive(Default)]
struct Noise(Vec<Vec<bool>>);

impl Noise {
    fn among(first: &[u8], others: &[&[u8]]) -> io::Result<Self> {
        let mut squares = Vec::<Vec<_>>::new();
        for other in others.iter().filter(|other| **other != first) {
            for (x, y) in Pair::new(first, other)?.changes() {
                let x = (x / SQUARE) as usize;
                let y = (y / SQUARE) as usize;
                squares.resize(squares.len().max(y + 2), Vec::new());
                for row in &mut squares[y.saturating_sub(1)..=y + 1] {
                    row.resize(row.len().max(x + 2), false);
                    row[x.saturating_sub(1)..=x + 1].fill(true);
                }
            }
        }
        Ok(Self(squares))
    }

    fn covers(&self, x: u32, y: u32) -> bool {
        self.0
            .get((y / SQUARE) as usize)
            .and_then(|row| row.get((x / SQUARE) as usize))
            == Some(&true)
    }
}

/// Scores `candidate` against `reference`. `repeats` are further loads of the reference, which show
/// its noise.
pub fn compare_screenshots(
    reference: &[u8],
    repeats: &[&[u8]],
    candidate: &[u8],
) -> io::Result<PictureScore> {
    if reference == candidate {
        return Ok(PictureScore {
            changed: 0.0,
            ssim: 1.0,
            pixels_beyond_noise: 0,
        });
    }
    let noise = Noise::among(reference, repeats)?;
    let pair = Pair::new(reference, candidate)?;
    let (changed, pixels_beyond_noise) =
        pair.changes().fold((0_u64, 0), |(all, beyond), (x, y)| {
            (all + 1, beyond + u64::from(!noise.covers(x, y)))
        });
    let [a, b] = pair.pictures.map(|picture| grayscale(&picture));
    Ok(PictureScore {
        changed: changed as f64 / a.len().max(1) as f64,
        ssim: ssim(&a, &b),
        pixels_beyond_noise,
    })
}

fn half_size_jpeg(picture: &RgbImage) -> io::Result<Vec<u8>> {
    let half = thumbnail(
        picture,
        picture.width().div_ceil(2),
        picture.height().div_ceil(2),
    );
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 80)
        .encode_image(&half)
        .map_err(io::Error::other)?;
    Ok(jpeg)
}

/// A screenshot as a JPEG of half its width.
pub fn shrink(png: &[u8]) -> io::Result<Vec<u8>> {
    half_size_jpeg(&decode(png)?)
}

/// `reference`, faded, with the changed pixels in red, or in amber where it differs from its
/// `repeats` too. It is a JPEG of half the width.
pub fn draw_difference(
    reference: &[u8],
    repeats: &[&[u8]],
    candidate: &[u8],
) -> io::Result<Vec<u8>> {
    let noise = Noise::among(reference, repeats)?;
    let pair = Pair::new(reference, candidate)?;
    let mut picture = pair.pictures[0].clone();
    picture
        .pixels_mut()
        .for_each(|pixel| *pixel = Rgb([192 + pixel[1] / 4; 3]));
    pair.changes()
        .for_each(|(x, y)| picture[(x, y)] = if noise.covers(x, y) { NOISY } else { CHANGED });
    half_size_jpeg(&picture)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A page that is 200 wide, with black squares of 10 pixels a side at these left edges.
    fn page(height: u32, squares: &[u32]) -> Vec<u8> {
        let is_black =
            |x: u32, y| y < 10 && squares.iter().any(|left| (*left..left + 10).contains(&x));
        let picture = RgbImage::from_fn(200, height, |x, y| {
            if is_black(x, y) { Rgb([0; 3]) } else { WHITE }
        });
        let mut png = io::Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png).unwrap();
        png.into_inner()
    }

    #[test]
    fn changes_are_counted_and_noise_is_set_aside() {
        let score = |candidate: Vec<u8>| {
            let score =
                compare_screenshots(&page(50, &[0, 150]), &[&page(50, &[10, 150])], &candidate)
                    .unwrap();
            (score.changed, score.pixels_beyond_noise, score.ssim < 1.0)
        };
        assert_eq!(score(page(50, &[0, 150])), (0.0, 0, false));
        assert_eq!(score(page(50, &[20, 150])), (0.02, 0, true));
        assert_eq!(score(page(50, &[0])), (0.01, 100, true));
        assert_eq!(score(page(100, &[0, 150])), (0.5, 10_000, false));
        assert!(compare_screenshots(b"no picture", &[], &page(50, &[])).is_err());
    }
}
