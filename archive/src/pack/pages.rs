//! The outer layer of a pack file: its data in pages with checksums, and Reed-Solomon parity for them.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use fs_err::File;
use parking_lot::Mutex;

use crate::files::ranges::FileRange;

/// The bytes of data in a page. Its checksum follows them.
pub(crate) const PAGE_DATA: u64 = 2048;
const PAGE: u64 = PAGE_DATA + 4;
/// So many pages of data share their parity, which follows them.
const STRIPE: u64 = 8192;
/// Any 4,096 bytes lie in at most so many pages.
const MIN_PARITY: u64 = 3;

type Page = Vec<u8>;

fn parity_for(data_pages: u64) -> u64 {
    data_pages.div_ceil(256).max(MIN_PARITY)
}

/// The size of the file that holds so many pages of data.
pub(crate) fn file_len(data_pages: u64) -> u64 {
    let (full, rest) = (data_pages / STRIPE, data_pages % STRIPE);
    (data_pages + full * parity_for(STRIPE) + if rest > 0 { parity_for(rest) } else { 0 }) * PAGE
}

/// The numbers of pages of data that a file of `len` bytes may have, if it has lost no more than its
/// parity can mend.
pub(crate) fn likely_page_counts(len: u64) -> impl Iterator<Item = u64> {
    let most = len / PAGE + 1;
    let least = (most - most / 100).saturating_sub(2 * MIN_PARITY).max(1);
    (least..=most + MIN_PARITY)
        .filter(move |count| (len..=len + MIN_PARITY * PAGE).contains(&file_len(*count)))
}

/// The page's number is part of it, so that a page in the wrong place shows.
fn checksum(page: &[u8], number: u64) -> [u8; 4] {
    (crc32fast::hash(page) ^ number as u32).to_le_bytes()
}

/// Writes all of `data`, whose length is a multiple of [`PAGE_DATA`], as pages with parity.
pub(crate) fn write_pages(mut data: impl Read, out: &mut impl Write) -> io::Result<()> {
    let mut number = 0;
    loop {
        let mut stripe = Vec::new();
        if data
            .by_ref()
            .take(STRIPE * PAGE_DATA)
            .read_to_end(&mut stripe)?
            == 0
        {
            return Ok(());
        }
        let pages = stripe.chunks(PAGE_DATA as usize);
        let parity = reed_solomon_simd::encode(
            pages.len(),
            parity_for(pages.len() as u64) as usize,
            pages.clone(),
        );
        for page in pages.chain(parity.map_err(io::Error::other)?.iter().map(Vec::as_slice)) {
            out.write_all(page)?;
            out.write_all(&checksum(page, number))?;
            number += 1;
        }
    }
}

/// A pack file that mends what it can as it is read.
pub(crate) struct PagedFile {
    pub path: PathBuf,
    /// How many pages of data it has.
    pub count: u64,
    /// The last stripe that had to be mended, by its number. Its pages that are lost are `None`.
    mended: Mutex<Option<(u64, Vec<Option<Page>>)>>,
    pub was_mended: AtomicBool,
}

/// What checking all pages of a file has shown.
#[derive(Clone, Copy, Default)]
pub(crate) struct PageCheck {
    /// The offset of the first page that is not as it was written, if there is one.
    pub first_bad: Option<u64>,
    /// Whether more are bad than the parity can mend.
    pub is_beyond_repair: bool,
}

impl PagedFile {
    pub fn new(path: PathBuf, count: u64) -> Self {
        Self {
            path,
            count,
            mended: Mutex::default(),
            was_mended: AtomicBool::default(),
        }
    }

    /// The pages with these numbers in the file, each unless its checksum is wrong. They are sought
    /// `shift` bytes before their places.
    fn pages_at(file: &File, numbers: Range<u64>, shift: u64) -> Vec<Option<Page>> {
        let read = |numbers: &Range<u64>| {
            let start = (numbers.start * PAGE).saturating_sub(shift);
            let gone = vec![
                0;
                (start + shift - numbers.start * PAGE).min((numbers.end - numbers.start) * PAGE)
                    as usize
            ];
            FileRange(file, start..(numbers.end * PAGE).saturating_sub(shift))
                .into_bytes()
                .map(|bytes| [gone, bytes].concat())
        };
        let bytes = match read(&numbers) {
            Ok(bytes) => bytes,
            // A disk refuses to read a bad sector, and all that is asked for with it.
            Err(_) if numbers.end - numbers.start > 1 => {
                return numbers
                    .flat_map(|number| Self::pages_at(file, number..number + 1, shift))
                    .collect();
            }
            Err(_) => Vec::new(),
        };
        let mut pages = bytes
            .chunks_exact(PAGE as usize)
            .map(|page| page.split_at(PAGE_DATA as usize));
        let checked = |number| {
            pages
                .next()
                .filter(|(data, sum)| checksum(data, number) == **sum)
                .map(|(data, _)| data.into())
        };
        numbers.map(checked).collect()
    }

    /// The numbers in the file of the pages of a stripe, and how many of them are data.
    fn stripe(&self, stripe: u64) -> (Range<u64>, usize) {
        let data = (self.count - stripe * STRIPE).min(STRIPE);
        let first = stripe * (STRIPE + parity_for(STRIPE));
        (first..first + data + parity_for(data), data as usize)
    }

    /// The data of a stripe, as far as it can be mended.
    fn mend(&self, file: &File, stripe: u64) -> Vec<Option<Page>> {
        let (numbers, data) = self.stripe(stripe);
        let mut pages = Self::pages_at(file, numbers.clone(), 0);
        // Bytes that have been cut out have moved all that follows them.
        let shift =
            file_len(self.count).saturating_sub(file.metadata().map_or(0, |about| about.len()));
        if shift > 0 {
            for (page, moved) in pages.iter_mut().zip(Self::pages_at(file, numbers, shift)) {
                *page = page.take().or(moved);
            }
        }

        let parity = pages.split_off(data);
        let numbered = |pages: &[Option<Page>]| {
            Vec::from_iter(
                pages
                    .iter()
                    .enumerate()
                    .filter_map(|(at, page)| Some((at, page.clone()?))),
            )
        };
        let restored =
            reed_solomon_simd::decode(data, parity.len(), numbered(&pages), numbered(&parity));
        for (at, page) in restored.unwrap_or_default() {
            pages[at] = Some(page);
        }
        pages
    }

    /// The bytes in a `range` of its data.
    pub fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        if range.start > range.end || range.end > self.count * PAGE_DATA {
            return Err(io::Error::other("it names a place beyond its end"));
        }
        let file = File::open(&self.path)?;
        let mut bytes = Vec::new();
        let (mut next, end) = (range.start / PAGE_DATA, range.end.div_ceil(PAGE_DATA));
        while next < end {
            let (stripe, within) = (next / STRIPE, next % STRIPE);
            let (first, count) = (
                self.stripe(stripe).0.start + within,
                (end - next).min(STRIPE - within),
            );
            for (page, at) in Self::pages_at(&file, first..first + count, 0)
                .into_iter()
                .zip(within as usize..)
            {
                bytes.extend(page.map_or_else(|| self.mended_page(&file, stripe, at), Ok)?);
            }
            next += count;
        }
        bytes.drain(..bytes.len().min((range.start % PAGE_DATA) as usize));
        bytes.truncate((range.end - range.start) as usize);
        Ok(bytes)
    }

    fn mended_page(&self, file: &File, stripe: u64, at: usize) -> io::Result<Page> {
        let mut last = self.mended.lock();
        last.take_if(|(number, _)| *number != stripe);
        let (_, pages) = last.get_or_insert_with(|| (stripe, self.mend(file, stripe)));
        let page = pages[at]
            .clone()
            .ok_or_else(|| io::Error::other("more of it is lost than its parity can mend"))?;
        self.was_mended.store(true, Ordering::Relaxed);
        Ok(page)
    }

    /// Checks every page, those of parity too.
    pub fn check(&self) -> io::Result<PageCheck> {
        let file = File::open(&self.path)?;
        let mut found = PageCheck::default();
        for stripe in 0..self.count.div_ceil(STRIPE) {
            let numbers = self.stripe(stripe).0;
            if let Some(at) = Self::pages_at(&file, numbers.clone(), 0)
                .iter()
                .position(Option::is_none)
            {
                found
                    .first_bad
                    .get_or_insert((numbers.start + at as u64) * PAGE);
                if self.mend(&file, stripe).contains(&None) {
                    return Ok(PageCheck {
                        is_beyond_repair: true,
                        ..found
                    });
                }
            }
        }
        let len = file_len(self.count);
        found.first_bad = found
            .first_bad
            .or((file.metadata()?.len() != len).then_some(len));
        Ok(found)
    }

    /// Writes the file as it was, with all its damage mended.
    pub fn write_mended(&self, out: &mut impl Write) -> io::Result<()> {
        write_pages(PagedReader(self, 0), out)
    }
}

/// All data of a pack file from a place on, as a stream.
pub(crate) struct PagedReader<'a>(pub &'a PagedFile, pub u64);

impl Read for PagedReader<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Self(file, at) = self;
        let bytes = file.read(*at..(*at + out.len() as u64).min(file.count * PAGE_DATA))?;
        out[..bytes.len()].copy_from_slice(&bytes);
        *at += bytes.len() as u64;
        Ok(bytes.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_4_kb_may_be_overwritten_or_cut_out() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("a.pack");
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [1, 2, 7, 400, STRIPE + 2] {
            let mut data = vec![0; (count * PAGE_DATA) as usize];
            rng.fill(&mut data);
            let mut whole = Vec::new();
            write_pages(&data[..], &mut whole).unwrap();
            assert_eq!(whole.len() as u64, file_len(count));

            let last = whole.len() - 4096;
            let around_stripe = (STRIPE + parity_for(STRIPE)) * PAGE - 100;
            let places = [0, last, rng.usize(..last), last.min(around_stripe as usize)];
            for (at, filling) in places.into_iter().flat_map(|at| [(at, 4096), (at, 0)]) {
                let damaged = [&whole[..at], &vec![0; filling], &whole[at + 4096..]].concat();
                assert!(likely_page_counts(damaged.len() as u64).any(|likely| likely == count));
                std::fs::write(&path, damaged).unwrap();
                let file = PagedFile::new(path.clone(), count);
                let found = file.check().unwrap();
                assert!(
                    found.first_bad.is_some() && !found.is_beyond_repair,
                    "{count} {at} {filling}"
                );
                let mut mended = Vec::new();
                file.write_mended(&mut mended).unwrap();
                assert!(mended == whole, "{count} {at} {filling}");
            }
        }
    }
}
