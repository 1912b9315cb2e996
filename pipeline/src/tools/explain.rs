//! Says what a finished run has done with a script, and why it has kept a function.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use leanwarc_eval::Report;
use leanwarc_filters::Rule;
use leanwarc_js_prune::{ByteOffset, Reason};
use url::{Position, Url};

use crate::error::Error;
use crate::state::explanations::{Explanation, read_explanations};
use crate::state::finished::read_report;

/// What a run has done with a script.
pub enum Treatment {
    /// It has cuts.
    Pruned(Box<Explanation>),
    /// It has cuts, by a release that saved no explanations.
    Unexplained,
    /// It is stored whole, for this reason.
    Whole(String),
    /// It is left out by this rule.
    Dropped(Rule),
}

/// Answers questions about the run in a folder.
pub struct Explainer {
    dir: PathBuf,
    report: Report,
}

impl Explainer {
    /// `dir` is the output folder of a run.
    pub fn open(dir: &Path) -> Result<Self, Error> {
        Ok(Self {
            dir: dir.into(),
            report: read_report(dir)?,
        })
    }

    fn explanations_of(&self, url: &str) -> Result<Vec<Explanation>, Error> {
        let mut found = Vec::new();
        read_explanations(&self.dir, |one| {
            found.extend((one.url == url).then_some(one))
        })?;
        Ok(found)
    }

    /// The URL under which the report has the scripts of `url`. The query may be left out.
    fn listed_url(&self, url: &Url) -> Option<&str> {
        let kept = self.report.scripts.iter().map(|row| row.url.as_str());
        let dropped = self
            .report
            .dropped
            .iter()
            .map(|row| row.filtered.url.as_str());
        let mut all = kept.chain(dropped);
        let exact = &url[..Position::AfterQuery];
        all.clone()
            .find(|own| *own == exact)
            .or_else(|| all.find(|own| own.split_once('?').is_some_and(|(path, _)| path == exact)))
    }

    /// One for each distinct script at `url`, or in the document there.
    pub fn treatments(&self, url: &Url) -> Result<Vec<Treatment>, Error> {
        let Some(url) = self.listed_url(url) else {
            return Ok(Vec::new());
        };
        let explanations = self.explanations_of(url)?;
        let rows = self.report.scripts.iter().filter(|row| row.url == url);
        let kept = rows.map(|row| {
            match (
                explanations.iter().find(|one| one.digest == row.digest),
                &row.kept_whole,
            ) {
                (Some(explanation), _) => Treatment::Pruned(explanation.clone().into()),
                (None, Some(reason)) => Treatment::Whole(reason.clone()),
                (None, None) if row.after == row.before => {
                    Treatment::Whole("nothing in it was cut".into())
                }
                (None, None) => Treatment::Unexplained,
            }
        });
        let dropped = self
            .report
            .dropped
            .iter()
            .map(|row| &row.filtered)
            .find(|row| row.url == url);
        let dropped = dropped.map(|row| Treatment::Dropped(row.rule.clone()));
        Ok(kept.chain(dropped).collect())
    }

    /// The links that lead to a function of the margin of `script`, each with the URL of its own
    /// script. The first starts at a handler or in code that ran, and the last is `reason`.
    pub fn chain(
        &self,
        script: &Explanation,
        reason: &Reason,
    ) -> Result<Vec<(String, Reason)>, Error> {
        let mut margins = HashMap::from([(script.url.clone(), script.margin.clone())]);
        let mut passed = BTreeSet::<(String, ByteOffset)>::new();
        let mut chain = Vec::new();
        let mut next = Some((script.url.clone(), reason.clone()));
        // Pages may disagree on which of two functions leads to the other.
        while let Some((url, reason)) = next.take()
            && passed.insert((url.clone(), reason.function.offset))
        {
            if let Some(link) = &reason.from
                && let Some(source) = &link.function
            {
                let url = link.url.as_ref().unwrap_or(&url);
                if !margins.contains_key(url) {
                    let all = self.explanations_of(url)?.into_iter();
                    margins.insert(url.clone(), all.flat_map(|one| one.margin).collect());
                }
                let earlier = margins[url].iter().find(|other| other.function == *source);
                next = earlier.map(|earlier| (url.clone(), earlier.clone()));
            }
            chain.push((url, reason));
        }
        chain.reverse();
        Ok(chain)
    }
}
