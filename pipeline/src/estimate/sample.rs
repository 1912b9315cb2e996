//! Draws pages at random, and reduces them.

use std::collections::HashSet;

use fastrand::Rng;

use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::source::{Archives, Source};
use crate::error::Error;
use crate::estimate::file_scan::host_day;
use crate::estimate::projection::{Projection, SampleRun};
use crate::estimate::scan::{InputSource, Scan, ScannedInput};
use crate::run::archive::run;

/// Reduces `count` pages of `scan` with `config`, and projects that to all of them. `seed`
/// chooses the pages. It reads each input that has a capture of such a page's host on its day.
pub async fn project(
    scan: &Scan,
    count: usize,
    seed: u64,
    config: &Config,
    progress: &dyn Progress,
) -> Result<Projection, Error> {
    let pages = scan.inputs.iter().flat_map(|input| &input.pages);
    let sample = Rng::with_seed(seed).choose_multiple(pages, count.min(scan.pages));
    let days: HashSet<_> = sample
        .iter()
        .map(|page| host_day(&page.url, page.date))
        .collect();
    let is_needed = |input: &&ScannedInput| !input.host_days.is_disjoint(&days);
    let inputs: Vec<_> = scan.inputs.iter().filter(is_needed).collect();
    let (mut files, mut mirrors) = (Vec::new(), Vec::new());
    for input in &inputs {
        match &input.source {
            InputSource::File(path) => files.push(path.clone()),
            InputSource::Mirror(mirror) => mirrors.push(mirror.clone()),
        }
    }
    let sample = Some(sample.into_iter().cloned().collect());
    let source = Source::Archives(Archives {
        files,
        mirrors,
        sample,
        pages: Vec::new(),
    });
    let report = run(&source, config, progress).await?;
    Ok(Projection::of(scan, &SampleRun { report, inputs }))
}
