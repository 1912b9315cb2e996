//! What a library needs is much the same on every site, so what exploring has found in one bundle
//! is kept in the others too. A file can carry that from run to run.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::path::Path;

use leanwarc_archive::{Digest, Journal, JournalFormat};
use leanwarc_js_prune::Signature;
use serde::{Deserialize, Serialize};

use crate::error::Error;

const FORMAT: JournalFormat = JournalFormat {
    name: "leanwarc-known-functions",
    version: 1,
};

/// What is learnt from one script. This is a line of the file, so it must not change.
#[derive(Serialize, Deserialize)]
pub(crate) struct ScriptLesson {
    pub script: Digest,
    /// The functions that input has run. Any visit shows those that run at load.
    pub ran: BTreeSet<Signature>,
    pub idle: BTreeSet<Signature>,
}

/// In how many distinct scripts a function has run, and in how many it has not.
#[derive(Clone, Copy, Default)]
struct Tally {
    ran: u32,
    idle: u32,
}

#[derive(Default)]
pub(crate) struct KnownFunctions {
    file: Option<Journal>,
    scripts: HashSet<Digest>,
    tallies: HashMap<Signature, Tally>,
}

impl KnownFunctions {
    /// Reads `path`, or creates it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut known = Self::default();
        let file = Journal::open(path, FORMAT, |lesson| {
            known.count(&lesson);
            Ok(true)
        });
        let unusable = |fault: io::Error| Error::KnownFunctions(path.into(), fault.to_string());
        known.file = Some(file.map_err(unusable)?);
        Ok(known)
    }

    /// False if this script has been counted before.
    fn count(&mut self, lesson: &ScriptLesson) -> bool {
        let is_new = self.scripts.insert(lesson.script);
        if is_new {
            for signature in &lesson.ran {
                self.tallies.entry(*signature).or_default().ran += 1;
            }
            for signature in &lesson.idle {
                self.tallies.entry(*signature).or_default().idle += 1;
            }
        }
        is_new
    }

    pub fn learn(&mut self, lesson: &ScriptLesson) -> io::Result<()> {
        match (self.count(lesson), &mut self.file) {
            (true, Some(file)) => file.append(lesson),
            _ => Ok(()),
        }
    }

    /// For a function that is idle in one script: whether it has run in at least half of the others
    /// that have it. Any one site's use would in the end keep all of a library everywhere.
    pub fn is_needed(&self, signature: Signature) -> bool {
        let Tally { ran, idle } = self.tallies.get(&signature).copied().unwrap_or_default();
        ran > 0 && ran + 1 >= idle
    }
}
