//! Names that earlier releases had. Nothing else in the workspace uses them.
//!
//! The methods here cannot report a fault of the disk. They give an empty value then, and make
//! [`Origin::check_disk`](crate::Origin::check_disk) fail.
#![allow(missing_docs)]

use std::io;

use leanwarc_archive::Record;
use url::Url;

use crate::discover::reference::Reference;
use crate::fetch::fetcher::{Arrived, Fetcher};
use crate::origin::recording::Recording;
use crate::origin::request::{Page, RecordId};

#[deprecated = "use `CrawlContext`"]
pub type Setting = crate::CrawlContext;
#[deprecated = "use `VisitOptions`"]
pub type Conditions = crate::VisitOptions;
#[deprecated = "use `ObservationSink`"]
pub type Notebook = crate::ObservationSink;
#[deprecated = "use `DiskSpaceGuard`"]
pub type Room = crate::DiskSpaceGuard;
#[deprecated = "use `PreviewOptions`"]
pub type Scrutiny = crate::PreviewOptions;
#[deprecated = "use `PageLinks`"]
pub type Onward = crate::PageLinks;
#[deprecated = "use `SimulatedNetwork`"]
pub type Wire = crate::SimulatedNetwork;
#[deprecated = "use `BlockPolicy`"]
pub type Screen = crate::BlockPolicy;

// These read only the store's database, which keeps its first fault for the disk check.
#[doc(hidden)]
impl Recording {
    #[deprecated = "use `record`"]
    pub fn get(&self, id: RecordId) -> Record {
        self.record(id).unwrap_or_default()
    }

    #[deprecated = "use `find`"]
    pub fn lookup(&self, url: &Url, page: &Page) -> Option<RecordId> {
        self.find(url, page).unwrap_or_default()
    }

    #[deprecated = "use `find_all`"]
    pub fn lookup_all(&self, url: &Url) -> Vec<RecordId> {
        self.find_all(url).unwrap_or_default()
    }

    #[deprecated = "use `scripts_with_referrers`"]
    pub fn script_referrers(&self) -> Vec<(String, String)> {
        self.scripts_with_referrers().unwrap_or_default()
    }

    #[deprecated = "use `fetched_for`"]
    pub fn owner(&self, id: RecordId) -> Option<Url> {
        self.fetched_for(id).unwrap_or_default()
    }
}

#[doc(hidden)]
impl Fetcher<'_> {
    fn defer<T: Default>(&self, outcome: io::Result<T>) -> T {
        outcome
            .map_err(|fault| self.context.origin.note_disk_fault(fault))
            .unwrap_or_default()
    }

    #[deprecated = "use `add_cookies_of`"]
    pub fn take_cookies(&self, ids: impl IntoIterator<Item = RecordId>) {
        self.defer(self.add_cookies_of(ids));
    }

    #[deprecated = "use `read_markup`"]
    pub fn read(&self, arrived: &Arrived) -> (Option<String>, Vec<Reference>) {
        self.defer(self.read_markup(arrived))
    }

    #[deprecated = "use `read_refresh`"]
    pub fn refresh(&self, arrived: &Arrived) -> Vec<Reference> {
        self.defer(self.read_refresh(arrived))
    }
}
