//! The three forms in which an evaluation shows each page.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use leanwarc_crawler::{Conditions, Origin, Recording, Setting};
use leanwarc_eval::{Arm, Report};
use url::Url;

use super::arms;
use crate::comparing::place;
use crate::restoring::read_resolved;

/// A third of the period of the pins' generator. So many seconds later, each of its numbers is another by a third,
/// and the hour and the minute are others too.
const TIME_SHIFT: i64 = 77_760;
/// How many further loads of a reference may be made to explain a difference.
pub(super) const FURTHER_LOADS: i64 = 2;

/// An archive, and how it is shown.
#[derive(Clone)]
pub(super) struct Form {
    pub setting: Arc<Setting>,
    pub conditions: Conditions,
}

impl Form {
    /// A blocked script takes no time and draws no random numbers, which changes the clocks and the carousels of the
    /// others. So the further loads of the baseline are at other times, to show what follows from those.
    pub fn further(&self, load: i64) -> Conditions {
        Conditions { time_shift: if self.conditions.pinned { load * TIME_SHIFT } else { 0 }, ..self.conditions.clone() }
    }

    pub fn with(&self, change: impl FnOnce(Conditions) -> Conditions) -> Self {
        Self { setting: Arc::clone(&self.setting), conditions: change(self.conditions.clone()) }
    }
}

pub(super) struct Forms {
    /// The recording, with pins added as it is served.
    pub baseline: Form,
    /// The two others are read back from their files, and have the pins that those hold.
    pub filtered: Form,
    pub pruned: Form,
    /// The places of the requests that are meant to fail.
    pub dropped: HashSet<String>,
}

impl Forms {
    pub fn open(recording: &Arc<Setting>, dir: &Path, report: &Report) -> io::Result<Self> {
        let stored = |dir: &Path| {
            let store = recording.origin.store.clone();
            let records = read_resolved(dir, &store).map_err(io::Error::other)?;
            let setting = Setting::new(Origin::archive(Recording::new(&records)?, store), recording.profile.clone());
            io::Result::Ok(Form { setting, conditions: Conditions::default() })
        };
        let rules = report
            .dropped
            .iter()
            .map(|record| &record.filtered)
            .chain(report.pages.iter().flat_map(|page| &page.blocked));
        Ok(Self {
            baseline: Form {
                setting: Arc::clone(recording),
                conditions: Conditions { pinned: true, ..Conditions::default() },
            },
            filtered: stored(&dir.join(arms::FOLDER).join(Arm::AllLists.name()))?,
            pruned: stored(dir)?,
            dropped: rules.filter_map(|rule| Some(place(&Url::parse(&rule.url).ok()?))).collect(),
        })
    }

    /// A visit that could not read a body has seen less than there is.
    pub fn check_disk(&self) -> io::Result<()> {
        [&self.baseline, &self.filtered, &self.pruned].iter().try_for_each(|form| form.setting.origin.check_disk())
    }
}
