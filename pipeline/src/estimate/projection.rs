//! Projects the reduction of a sample to all inputs. `docs/report.md` has the method.

use leanwarc_archive::Digest;
use leanwarc_eval::{Estimate, NamedCost, Report};
use serde::Serialize;

use crate::estimate::scan::{Scan, ScannedInput};

/// The remainder's share of the savings is measured once, and so has no interval of its own. It falls
/// as more of the same trackers lie side by side. These are allowances for that, not statistics.
const REMAINDER_RANGE: [f64; 2] = [0.7, 1.15];

/// The standard deviation of the share that a page saves, among the mirrors of the benchmarks. A few
/// pages may happen to be alike, and their own spread would then give too narrow an interval.
const USUAL_SPREAD: f64 = 0.17;

/// What a reduction of all inputs would save and cost, with 95% intervals.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Projection {
    /// How many pages were reduced.
    pub sampled_pages: usize,
    /// The bytes by which the archive would be smaller.
    pub gross_saving: Estimate,
    /// That less the remainder.
    pub net_saving: Estimate,
    /// The CPU time, if the system tells it.
    pub core_hours: Option<Estimate>,
    /// The most bytes that the output folder would hold.
    pub scratch_bytes: Estimate,
}

/// The reduction of a sample.
pub(crate) struct SampleRun<'a> {
    pub report: Report,
    /// The inputs that it has read.
    pub inputs: Vec<&'a ScannedInput>,
}

/// For each page: the bytes that it has saved beyond what the scan expects of the filters, and the
/// bytes of its scripts that no filter matches. Pages that share a script share its bytes.
fn savings_by_page(scan: &Scan, report: &Report) -> Vec<(f64, f64)> {
    let mut users = vec![0.0; report.scripts.len()];
    let mut droppers = vec![0.0; report.dropped.len()];
    for page in &report.pages {
        page.scripts.iter().for_each(|at| users[*at] += 1.0);
        page.dropped.iter().for_each(|at| droppers[*at] += 1.0);
    }
    let added = report.storage.total_bytes.added as f64 / report.pages.len() as f64;
    let is_listed = |digest: &str| {
        let digest = digest.parse::<Digest>();
        digest.is_ok_and(|digest| scan.listed.contains(&digest.short()))
    };
    let mut pages = Vec::new();
    for page in &report.pages {
        let (mut saved, mut size) = (-added, 0.0);
        for &at in &page.scripts {
            let script = &report.scripts[at];
            let before = script.before as f64 / users[at];
            saved += before - script.after as f64 / users[at];
            if is_listed(&script.digest) {
                saved -= before;
            } else if !script.inline {
                size += before;
            }
        }
        for &at in &page.dropped {
            let dropped = &report.dropped[at];
            if dropped.loaded_by.is_some() {
                saved += dropped.stored_bytes as f64 / droppers[at];
            }
        }
        pages.push((saved, size));
    }
    pages
}

fn gross_saving(scan: &Scan, report: &Report) -> Estimate {
    let listed = scan.listed_bytes as f64;
    let unlisted = scan.script_bytes() as f64 - listed;
    let share = Estimate::ratio(&savings_by_page(scan, report), scan.pages);
    let saving = |share: f64| (listed + share * unlisted).min(scan.total_bytes as f64);
    let Some(share) = share else {
        return Estimate::single(saving(0.0));
    };
    let count = report.pages.len() as f64;
    let unsampled = (1.0 - count / scan.pages as f64).max(0.0);
    let least = 1.96 * USUAL_SPREAD * (unsampled / count).sqrt();
    let widened = Estimate {
        low: share.low.map(|low| low.min(share.value - least)),
        high: share.high.map(|high| high.max(share.value + least)),
        ..share
    };
    widened.map(saving)
}

fn net_saving(run: &SampleRun, gross: Estimate) -> Estimate {
    let storage = &run.report.storage;
    let total = storage.total_bytes;
    let removed = total.removed_by_filtering.unwrap_or(0) + total.removed_by_pruning;
    let of_code = storage.remainder_bytes.unwrap_or(0);
    let share = (of_code as f64 / (removed - total.added).max(1) as f64).min(2.0);
    let net = |gross: f64, factor: f64| gross - gross.max(0.0) * share * factor;
    let ends = [gross.low, gross.high].into_iter().flatten();
    let corners = ends.flat_map(|end| REMAINDER_RANGE.map(|factor| net(end, factor)));
    Estimate {
        value: net(gross.value, 1.0),
        low: corners.clone().reduce(f64::min),
        high: corners.reduce(f64::max),
    }
}

/// Reading and writing grow with the bytes, and the other stages with the pages. Each page gets a
/// share of those by its loads and its actions.
fn core_hours(scan: &Scan, run: &SampleRun) -> Option<Estimate> {
    /// A load costs about as much as so many actions.
    const LOAD: u32 = 20;
    let (mut by_bytes, mut by_pages) = (0.0, 0.0);
    for NamedCost { stage, cost } in &run.report.costs.as_ref()?.stages {
        match stage.as_str() {
            "reading" | "writing" => by_bytes += cost.cpu_seconds?,
            _ => by_pages += cost.cpu_seconds?,
        }
    }
    let read: u64 = run.inputs.iter().map(|input| input.body_bytes).sum();
    let all: u64 = scan.inputs.iter().map(|input| input.body_bytes).sum();
    let explorings = run.report.pages.iter().map(|page| page.explored);
    let work = explorings.map(|done| done.map_or(0, |done| done.loads * LOAD + done.actions));
    let work: Vec<_> = work.map(|work| f64::from(work + LOAD)).collect();
    let unit = by_pages / work.iter().sum::<f64>();
    let seconds: Vec<_> = work.iter().map(|work| (work * unit, 1.0)).collect();
    let for_bytes = by_bytes * all as f64 / read.max(1) as f64;
    let hours = |a_page: f64| ((a_page * scan.pages as f64).max(by_pages) + for_bytes) / 3600.0;
    Some(Estimate::ratio(&seconds, scan.pages)?.map(hours))
}

impl Projection {
    pub(crate) fn of(scan: &Scan, run: &SampleRun) -> Self {
        let gross = gross_saving(scan, &run.report);
        // Staged bodies are deleted as the archive takes them in, but not all at once.
        let (staged, archive) = (scan.staged_bytes as f64, scan.total_bytes as f64);
        Self {
            sampled_pages: run.report.pages.len(),
            gross_saving: gross,
            net_saving: net_saving(run, gross),
            core_hours: core_hours(scan, run),
            scratch_bytes: Estimate {
                value: staged + scan.script_bytes() as f64,
                low: Some(staged),
                high: Some(staged + archive),
            },
        }
    }
}
