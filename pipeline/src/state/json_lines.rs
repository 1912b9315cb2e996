//! Files of JSON lines under gzip. Several can be joined end to end.

use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use fs_err::File;
use leanwarc_archive::write_whole;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;

pub(crate) fn read_lines<T: DeserializeOwned>(
    path: &Path,
) -> io::Result<impl Iterator<Item = io::Result<T>> + use<T>> {
    let text = MultiGzDecoder::new(BufReader::new(File::open(path)?));
    let lines = BufReader::new(text).lines();
    Ok(lines.map(|line| Ok(serde_json::from_str(&line?)?)))
}

/// Writes the lines that `fill` puts. The file appears only once it is whole.
pub(crate) fn write_lines<T: Serialize>(
    path: &Path,
    fill: impl FnOnce(&mut dyn FnMut(&T) -> io::Result<()>) -> Result<(), Error>,
) -> Result<(), Error> {
    // Only faults of the disk can pass through the writer of whole files.
    let mut refusal = None;
    let written = write_whole(path, |out| {
        let mut out = BufWriter::with_capacity(1 << 16, GzEncoder::new(out, Compression::new(3)));
        fill(&mut |line| {
            serde_json::to_writer(&mut out, line)?;
            out.write_all(b"\n")
        })
        .map_err(|fault| io::Error::other(refusal.insert(fault).to_string()))?;
        let encoder = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        encoder.finish().map(drop)
    });
    refusal.map_or(Ok(written?), Err)
}
