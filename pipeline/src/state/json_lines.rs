//! Files of JSON lines under gzip. Several can be joined end to end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use leanwarc_archive::write_whole;
use serde::Serialize;
use serde::de::DeserializeOwned;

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
    fill: impl FnOnce(&mut dyn FnMut(&T) -> io::Result<()>) -> io::Result<()>,
) -> io::Result<()> {
    write_whole(path, |out| {
        let mut out = BufWriter::with_capacity(1 << 16, GzEncoder::new(out, Compression::new(3)));
        fill(&mut |line| {
            serde_json::to_writer(&mut out, line)?;
            out.write_all(b"\n")
        })?;
        let encoder = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        encoder.finish().map(drop)
    })
}
