//! What reading one input gives.

use jiff::Timestamp;

use crate::error::Error;
use crate::store::bodies::Store;
use crate::warc::records::Records;

const MAX_DAMAGE: usize = 100;

/// What one input holds.
#[derive(Debug)]
pub struct Contents {
    /// Its records, in order.
    pub records: Records,
    /// The pages that it lists. A bare WARC lists none.
    pub pages: Vec<ListedPage>,
    /// HAR entries that cannot be records.
    pub skipped: Vec<Skipped>,
    /// Places where it is cut or corrupt.
    pub damage: Vec<Error>,
    /// Where each record starts in its WARC or ARC, as an index would say, as far as that is known.
    pub(crate) offsets: Vec<Option<u64>>,
    /// For a package, the name of each WARC in it with the place of its first record.
    pub(crate) parts: Vec<(String, usize)>,
}

impl Contents {
    pub(crate) fn new(store: &Store) -> Self {
        Self {
            records: Records::new(store),
            pages: Vec::new(),
            skipped: Vec::new(),
            damage: Vec::new(),
            offsets: Vec::new(),
            parts: Vec::new(),
        }
    }

    pub(crate) fn note_damage(&mut self, file: &str, offset: u64, cause: impl ToString) {
        let cause = match self.damage.len() {
            ..MAX_DAMAGE => cause.to_string(),
            MAX_DAMAGE => "this and any further places are not described".into(),
            _ => return,
        };
        self.damage.push(Error::Damaged {
            file: file.into(),
            offset,
            cause,
        });
    }
}

/// A page that a WACZ or a HAR lists.
#[derive(Clone, Debug)]
pub struct ListedPage {
    /// Its URL.
    pub url: String,
    /// When it was captured.
    pub date: Option<Timestamp>,
    /// Its title.
    pub title: Option<String>,
}

/// A HAR entry that was not turned into records.
#[derive(Clone, Debug)]
pub struct Skipped {
    /// What was requested.
    pub url: String,
    /// Why there is no record.
    pub reason: &'static str,
}

/// The file in our packages that holds revisits for ReplayWeb.page, and no captures.
pub(crate) const ALIASES_NAME: &str = "leanwarc-aliases.warc.gz";
