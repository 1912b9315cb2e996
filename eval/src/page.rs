//! The report as people read it.

use std::fmt;

use askama::Template;

use crate::{ArmStorage, Comparison, Limit, Report, Size, Status, Storage, VisitScore};

/// A size that prints in decimal units.
#[derive(Clone, Copy, Debug)]
pub struct Bytes<T>(pub T);

impl<T: Copy + Into<i128>> fmt::Display for Bytes<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.0.into() as f64;
        let unit = [("GB", 1e9), ("MB", 1e6), ("kB", 1e3)]
            .into_iter()
            .find(|(_, size)| bytes.abs() >= *size);
        f.pad(&unit.map_or_else(
            || format!("{bytes} B"),
            |(name, size)| format!("{:.1} {name}", bytes / size),
        ))
    }
}

fn signed(bytes: i64) -> String {
    format!("{}{}", if bytes > 0 { "+" } else { "" }, Bytes(bytes))
}

impl Storage {
    /// The way from what the run has started with to its WARC files, such as
    /// `2.9 MB -> 1.4 MB, 51.7% less (deduplication -1.5 MB, pruning 0 B)`.
    pub fn account(&self) -> String {
        let (before, causes) = self.causes();
        let size = Size {
            before,
            ..self.total_bytes
        };
        let causes = Vec::from_iter(
            causes
                .iter()
                .map(|(name, bytes)| format!("{name} {}", signed(*bytes))),
        );
        format!(
            "{} -> {}, {} ({})",
            Bytes(before),
            Bytes(size.after),
            size.change(),
            causes.join(", ")
        )
    }
}

impl Size {
    /// The change in words, such as `41.2% less`.
    pub fn change(&self) -> String {
        let percent = self.before.abs_diff(self.after) as f64 * 100.0 / self.before as f64;
        match (self.before, self.after) {
            (before, after) if before == after => "no change".into(),
            (0, _) => "all new".into(),
            (before, after) => format!(
                "{percent:.1}% {}",
                if after < before { "less" } else { "more" }
            ),
        }
    }

    /// What each stage did, such as
    /// `filtering -1.2 MB, pruning -300 B, pins and notes +2.0 kB`.
    pub fn stages(&self) -> String {
        let filtering = self
            .removed_by_filtering
            .map_or("not measured".into(), |bytes| signed(-bytes));
        let earlier = (self.removed_by_earlier_run != 0)
            .then(|| format!(", already stored {}", signed(-self.removed_by_earlier_run)));
        format!(
            "filtering {filtering}, pruning {}, pins and notes {}{}",
            signed(-self.removed_by_pruning),
            signed(self.added),
            earlier.unwrap_or_default()
        )
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ok => "ok",
            Self::KeptWhole => "kept-whole",
            Self::Failed => "failed",
        })
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pages => "--max-pages",
            Self::Bytes => "--max-bytes",
            Self::Time => "--max-time",
        })
    }
}

const STYLE: &str = include_str!("../page/report.css");
/// These run as one script.
const SCRIPT: &str = concat!(
    include_str!("../page/elements.js"),
    include_str!("../page/charts.js"),
    include_str!("../page/table.js"),
    include_str!("../page/overview.js"),
    include_str!("../page/measures.js"),
    include_str!("../page/tradeoff.js"),
    include_str!("../page/growth.js"),
    include_str!("../page/actions.js"),
    include_str!("../page/details.js"),
    include_str!("../page/report.js"),
);

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    report: &'a Report,
    /// The report as JSON, with no `<` by which a title could end its element.
    data: String,
}

impl Report {
    /// Without the rows that the page only sums up. They are most of a large evaluation.
    fn shown(&self) -> Self {
        let mut report = self.clone();
        if let Some(evaluation) = &mut report.evaluation {
            for ArmStorage { stored, .. } in &mut evaluation.storage {
                (stored.by_page, stored.by_site) = Default::default();
            }
            for page in &mut evaluation.pages {
                page.switches.clear();
                page.visits.retain(
                    |VisitScore {
                         comparison,
                         layout,
                         behaviour,
                         ..
                     }| {
                        let is_sound =
                            behaviour.is_intact() && behaviour.new_failed_requests.is_empty();
                        *comparison != Comparison::Noise
                            && !(is_sound && layout.differing_moments == 0)
                    },
                );
            }
        }
        report
    }

    /// A page that opens from disk, and loads nothing but the pictures beside it. It draws itself
    /// from embedded JSON, since a page on disk cannot fetch, and a table that has only 25 rows in the
    /// document is quick at any size.
    pub fn to_html(&self) -> std::io::Result<String> {
        let data = serde_json::to_string(&self.shown())?.replace('<', "\\u003c");
        ReportPage { report: self, data }
            .render()
            .map_err(std::io::Error::other)
    }
}
