//! The cuts of a run, by the bodies that they apply to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;
use std::ops::Range;

use leanwarc_archive::{Blob, Record, Saved, Store};
use leanwarc_crawler::{RecordId, Recording};
use leanwarc_determinism::{Markup, canonical};
use leanwarc_js_prune::{Cut, Span, apply};

use crate::pages::results::ScriptKey;
use crate::prune::scripts::Scripts;

/// The cuts in a body.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub cuts: Saved<Vec<Cut>>,
    /// How many of them are of functions or of other declarations.
    pub functions: usize,
    /// What they leave.
    pub body: Blob,
}

impl Edit {
    pub fn new(bytes: &[u8], cuts: Vec<Cut>, functions: usize, store: &Store) -> io::Result<Self> {
        Ok(Self {
            cuts: store.save(&cuts)?,
            functions,
            body: store.put(&apply(bytes, &cuts))?,
        })
    }
}

/// The cuts of a run.
#[derive(Default)]
pub(crate) struct Edits {
    /// By the original body.
    pub by_body: HashMap<Blob, Edit>,
    /// The [canonical] URLs that pages have loaded scripts and documents from.
    pub code_urls: HashSet<String>,
    /// The bodies among those with cuts that are documents.
    pub documents: HashSet<Blob>,
}

/// The edit of a `document` that has these `inline` scripts, if any of them has cuts.
fn edit_of_document(
    document: Blob,
    inline: &[(Range<usize>, ScriptKey)],
    by_script: &BTreeMap<ScriptKey, Edit>,
    store: &Store,
) -> io::Result<Option<Edit>> {
    let mut cuts = Vec::new();
    let mut of_code = 0;
    for (range, key) in inline {
        let Some(edit) = by_script.get(key) else {
            continue;
        };
        of_code += edit.functions;
        for cut in store.load(edit.cuts)? {
            let Range { start, end } = cut.span.range();
            let span = Span::of(range.start + start..range.start + end);
            cuts.push(Cut { span, ..cut });
        }
    }
    if cuts.is_empty() {
        return Ok(None);
    }
    // A cut may remove a `<!--` or a `<script` by which the HTML parser finds the script's end.
    let original = store.get(document)?;
    let html = apply(&original, &cuts);
    let found = Markup::scan(&html).inline_scripts.into_iter();
    let found = found.map(|range| Blob::of(&html[range]));
    let body_of = |key: &ScriptKey| by_script.get(key).map_or(key.body, |edit| edit.body);
    if !found.eq(inline.iter().map(|(_, key)| body_of(key))) {
        return Ok(None);
    }
    Edit::new(&original, cuts, of_code, store).map(Some)
}

impl Edits {
    /// Applies the edits of scripts to their files, and to the documents that they lie in.
    pub fn new(
        by_script: &BTreeMap<ScriptKey, Edit>,
        scripts: &Scripts,
        store: &Store,
    ) -> io::Result<Self> {
        let files = by_script.iter().filter(|(key, _)| !key.inline);
        let mut by_body: HashMap<_, _> = files.map(|(key, edit)| (key.body, *edit)).collect();
        let mut documents = HashSet::new();
        for (document, inline) in &scripts.documents {
            if !scripts.whole.contains_key(document)
                && let Some(edit) = edit_of_document(*document, inline, by_script, store)?
            {
                by_body.insert(*document, edit);
                documents.insert(*document);
            }
        }
        Ok(Self {
            by_body,
            code_urls: scripts.code_urls.clone(),
            documents,
        })
    }

    /// Takes the URLs of these records out of the code, so that nothing alters them.
    pub fn exempt(&mut self, ids: &BTreeSet<RecordId>, recording: &Recording) -> io::Result<()> {
        for id in ids {
            if let Some(url) = recording.record(*id)?.url() {
                self.code_urls.remove(&canonical(&url));
            }
        }
        Ok(())
    }

    /// As [`of`](Self::of), for a script file alone.
    pub fn of_script(&self, record: &Record) -> Option<&Edit> {
        let is_document = self.documents.contains(&record.payload);
        if is_document { None } else { self.of(record) }
    }

    /// Whether a page runs `record` as a script or shows it. A download with the same bytes is
    /// neither.
    pub fn is_code(&self, record: &Record) -> bool {
        record.is_response_or_resource()
            && record
                .url()
                .is_some_and(|url| self.code_urls.contains(&canonical(&url)))
    }

    pub fn of(&self, record: &Record) -> Option<&Edit> {
        let edit = self.by_body.get(&record.payload)?;
        self.is_code(record).then_some(edit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inline_script_is_cut_unless_that_moves_its_end() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::create(home.path()).unwrap();
        for (code, gone, expect) in [
            ("a();b()", "b()", Some("<script>a();</script><p>")),
            ("a('<!--');b('<script></script>-->')", "<!--", None),
        ] {
            let document = store
                .put(format!("<script>{code}</script><p>").as_bytes())
                .unwrap();
            let key = ScriptKey {
                body: Blob::of(code.as_bytes()),
                inline: true,
            };
            let at = code.find(gone).unwrap();
            let cut = Cut {
                span: Span::of(at..at + gone.len()),
                stub: Vec::new(),
            };
            let by_script = [(
                key,
                Edit::new(code.as_bytes(), vec![cut], 1, &store).unwrap(),
            )];
            let edit = edit_of_document(
                document,
                &[(8..8 + code.len(), key)],
                &by_script.into(),
                &store,
            )
            .unwrap();
            let html = edit.map(|edit| store.get(edit.body).unwrap());
            assert_eq!(html.as_deref(), expect.map(str::as_bytes), "{code}");
        }
    }
}
