//! Finds the recorded pages whose files are all as an earlier run had them.
//!
//! Such a page needs no check of its filters and no list of its controls. It is still loaded once,
//! since what it runs may depend on its date.

use std::io;
use std::path::Path;

use leanwarc_archive::{Digest, Table};
use leanwarc_crawler::{Observation, Origin, Page, Use};

use crate::context::config::Config;
use crate::context::software::SOFTWARE;
use crate::error::Error;
use crate::pages::results::{FirstVisit, PageFacts, Spared};
use crate::state::known_page::{KnownPage, KnownResponse, Served, are_among};
use crate::state::verdicts::{self, Line};

/// The settings that decide what exploring finds.
pub(crate) fn exploring_settings(config: &Config) -> String {
    let level = config.pruning.level.map(|level| level.to_string());
    let effort = config.exploring.effort_name();
    let switches = [config.pins, config.verify, config.pruning.pywb.is_some()];
    format!("{effort:?} {level:?} {switches:?}")
}

/// The digest of those, and of all that decides what is blocked.
pub(crate) fn screening_settings(config: &Config) -> Digest {
    let lists = config.filters.iter().flat_map(|filters| filters.lists());
    let lists = Vec::from_iter(lists.map(|list| list.digest));
    let exempt = Vec::from_iter(config.keep_whole.iter().map(ToString::to_string));
    let (exploring, checks) = (exploring_settings(config), config.checks_filters);
    let needs_coverage = config.needs_coverage();
    let all = format!("{SOFTWARE} {exploring} {checks} {needs_coverage} {lists:?} {exempt:?}");
    Digest::of(all.as_bytes())
}

/// A page with all the files that it had in the earlier run.
pub(crate) struct Repeat {
    pub known: KnownPage,
    /// What its first load was served then, in the records of this run.
    served: Served,
    /// The same for all its later visits.
    pub loaded: Served,
    /// The same for what was blocked.
    unused: Served,
}

impl Repeat {
    /// The blocked scripts that it cannot do without.
    pub fn spared(&self) -> impl Iterator<Item = &Spared> {
        self.known.screening.iter().flat_map(|own| &own.spared)
    }

    /// Whether a load has asked for no code or data that is new to the page, blocked or not.
    pub fn covers(&self, seen: &Observation, page: &Page, origin: &Origin) -> io::Result<bool> {
        let (recording, screening) = (&origin.recording, self.known.screening.iter());
        let used = screening.clone().flat_map(|own| &own.served);
        let used = used.chain(&self.known.loaded);
        let unused = screening.flat_map(|own| &own.unused);
        let code = seen.served.iter().filter(|own| own.1 != Use::Other);
        let mut blocked = Vec::new();
        for url in seen.blocked.keys() {
            blocked.extend(recording.find_near(url, page)?);
        }
        Ok(are_among(code.map(|own| own.0), used.clone(), recording)?
            && are_among(blocked, used.chain(unused), recording)?)
    }

    /// Adds to one load of the page what the earlier run has found beyond that.
    pub fn complete(self, visit: &mut FirstVisit) {
        let Some(screening) = self.known.screening else {
            return;
        };
        visit.facts.spared.extend(screening.spared);
        if let Some(first) = visit.seen.first_mut() {
            first.served.extend(self.served);
            first.blocked.extend(screening.blocked);
        }
        visit.trials.push(Observation {
            served: self.unused,
            initiators: screening.initiators,
            ..Observation::default()
        });
    }
}

/// The pages of an earlier run that was screened with the same settings, by their names.
pub(crate) struct Repeats(Table<String, KnownPage>);

impl Repeats {
    /// Reads the `verdicts` of the earlier run. `None` if this run cannot use any of its pages.
    pub fn read(
        verdicts: Option<&Path>,
        config: &Config,
        origin: &Origin,
    ) -> Result<Option<Self>, Error> {
        let is_usable = !origin.is_live() && !config.exploring.every_page;
        let Some(path) = verdicts.filter(|_| is_usable) else {
            return Ok(None);
        };
        let (settings, by_name) = (screening_settings(config), origin.store.table());
        for line in verdicts::read(path)? {
            if let Line::Page(known) = line?
                && known.screening.as_ref().map(|own| own.settings) == Some(settings)
            {
                by_name.insert(&known.name, &*known)?;
            }
        }
        Ok(Some(Self(by_name)))
    }

    pub fn find(&self, facts: &PageFacts, origin: &Origin) -> io::Result<Option<Repeat>> {
        let (page, recording) = (&facts.page, &origin.recording);
        let Some(document) = facts.document else {
            return Ok(None);
        };
        let name = KnownPage::name_of(&page.url, recording.record(document)?.payload);
        let Some(known) = self.0.get(&name)? else {
            return Ok(None);
        };
        let Some(screening) = &known.screening else {
            return Ok(None);
        };
        let served = KnownResponse::find_all(&screening.served, page, recording)?;
        let unused = KnownResponse::find_all(&screening.unused, page, recording)?;
        let found = served.zip(unused).zip(known.find_loaded(page, recording)?);
        Ok(found.map(|((served, unused), loaded)| Repeat {
            known,
            served,
            loaded,
            unused,
        }))
    }
}
