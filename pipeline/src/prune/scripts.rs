//! Ties the texts that V8 ran to the bytes that the archive holds, and unites their coverage.
//! The order in which observations are added does not matter.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use itertools::Itertools;
use leanwarc_archive::{
    Blob, Digest, MediaKind, Record, Saved, Store, declared_encodings, fingerprint,
};
use leanwarc_crawler::{Observation, Origin, ScriptUse, Use};
use leanwarc_determinism::{Markup, canonical};
use leanwarc_js_prune::{Coverage, Goal, Source, Span, Utf16Offset};

use crate::pages::results::{Decoding, ScriptKey};
use crate::state::verdicts::READ_DIFFERENTLY;

impl ScriptKey {
    /// A small inline script saves less than the provenance of its document costs.
    pub fn is_worth_cutting(&self) -> bool {
        !self.inline || self.body.len >= 2048
    }
}

impl Decoding {
    pub fn source(&self, body: Blob, store: &Store) -> io::Result<Source> {
        let encoding = Encoding::for_label(self.charset.as_bytes()).unwrap_or(UTF_8);
        Ok(if self.inline {
            Source::inline
        } else {
            Source::file
        }(store.get(body)?, encoding))
    }
}

/// A script that ran.
pub(crate) struct RanScript {
    pub url: String,
    pub decoding: Decoding,
    text: Digest,
    pub coverage: Saved<Coverage>,
}

#[derive(Default)]
pub(crate) struct Scripts {
    pub ran: BTreeMap<ScriptKey, RanScript>,
    /// Those whose coverage has grown since this was last emptied.
    pub grown: HashSet<ScriptKey>,
    /// The inline scripts of each document that was shown.
    pub documents: HashMap<Blob, Vec<(Range<usize>, ScriptKey)>>,
    /// The [canonical] URLs that pages have loaded scripts and documents from.
    pub code_urls: HashSet<String>,
    attribute_code: HashMap<Blob, ScriptKey>,
    /// Bodies that must not be cut, and why. For a document, that goes for its inline scripts.
    pub whole: HashMap<Blob, String>,
    /// The scripts that a page has fetched ahead, or that its router may have loaded.
    maybe_of_routes: BTreeSet<ScriptKey>,
    /// The scripts that have run code while a page loaded for the first time.
    at_load: HashSet<ScriptKey>,
    /// The scripts that are the code of a page's other routes. Any of their functions may run.
    pub of_other_routes: HashSet<ScriptKey>,
    /// The fingerprints of the uses that have been noted. The pages of a template mostly repeat
    /// them.
    noted: HashSet<u64>,
}

/// Coverage in the offsets of `source`'s bytes.
pub(crate) fn coverage_of(used: &ScriptUse, source: &Source) -> Coverage {
    let spans = |ranges: &BTreeSet<(u32, u32)>| {
        ranges
            .iter()
            .map(|&(start, end)| source.span_of_utf16(Utf16Offset(start), Utf16Offset(end)))
            .collect()
    };
    Coverage {
        ran: spans(&used.ran),
        active: spans(&used.active),
        forced: spans(&used.forced),
        ..Coverage::default()
    }
}

/// Where the functions with these texts are. Equal functions cannot be told apart, so all count.
fn occurrences(texts: &BTreeSet<String>, source: &Source) -> BTreeSet<Span> {
    let places = texts.iter().flat_map(|text| {
        memchr::memmem::find_iter(source.text().as_bytes(), text.as_bytes())
            .map(|at| at..at + text.len())
    });
    places.map(|range| source.span_of_text(range)).collect()
}

/// Whether any script has run from the URL of `record`.
fn has_run_from(seen: &Observation, record: &Record) -> bool {
    record
        .target_uri()
        .is_some_and(|uri| seen.scripts.values().any(|used| used.urls.contains(uri)))
}

/// Whether `record` is the script of a worker, or one that a worker has imported.
fn is_of_worker(seen: &Observation, record: &Record) -> bool {
    let uri = record.target_uri().unwrap_or_default();
    let loaders = seen.initiators.get(uri).into_iter().flatten();
    let mut urls = loaders.map(String::as_str).chain([uri]);
    urls.any(|url| url.parse().is_ok_and(|url| seen.workers.contains(&url)))
}

/// Whether a script was prefetched, or was asked for by the code of a page with a router.
fn may_be_of_route(seen: &Observation, record: &Record, purpose: Use) -> bool {
    let is_late = |uri| seen.has_router && seen.late_scripts.contains(uri);
    (purpose == Use::Other || record.target_uri().is_some_and(is_late))
        && !is_of_worker(seen, record)
}

impl Scripts {
    pub fn keep_whole(&mut self, body: Blob, reason: impl Into<String>) {
        self.whole.entry(body).or_insert_with(|| reason.into());
    }

    /// Whether a script is worth cutting, and nothing keeps it whole.
    pub fn may_cut(&self, key: ScriptKey) -> bool {
        key.is_worth_cutting() && !self.whole.contains_key(&key.body)
    }

    /// Adds what visits of the recorded bodies saw, and gives the scripts that ran in them.
    pub fn add(&mut self, seen: &Observation, origin: &Origin) -> io::Result<BTreeSet<ScriptKey>> {
        let by_text: HashMap<_, _> = seen
            .scripts
            .values()
            .filter_map(|used| Some((used.text?, used)))
            .collect();
        let mut keys = BTreeSet::new();
        let texts = fingerprint((&seen.read, &seen.registered));
        for &(id, purpose) in &seen.served {
            let record = origin.recording.record(id)?;
            let is_markup = record.media_kind() == MediaKind::Html;
            let candidates = match purpose {
                _ if record.payload.len == 0 => continue,
                Use::Data => {
                    self.keep_whole(record.payload, "a page reads it as text");
                    continue;
                }
                Use::Page | Use::Frame if is_markup => {
                    self.inline_scripts(record.payload, origin)?
                }
                // The second is a worker's script, or a prefetch.
                Use::Script | Use::Other
                    if purpose == Use::Script || record.media_kind() == MediaKind::Script =>
                {
                    let key = ScriptKey {
                        body: record.payload,
                        inline: false,
                    };
                    if may_be_of_route(seen, &record, purpose) {
                        self.maybe_of_routes.insert(key);
                    }
                    vec![key]
                }
                _ => continue,
            };
            self.code_urls.extend(record.url().as_ref().map(canonical));
            keys.extend(self.attribute_code.get(&record.payload));
            let encodings = encodings(&record, seen, origin)?;
            for key in candidates {
                match self.identify(key, &record, &encodings, &by_text, &origin.store)? {
                    Some(used) => {
                        self.note(key, used, seen, texts, &origin.store)?;
                        keys.insert(key);
                    }
                    None if !key.inline && has_run_from(seen, &record) => {
                        // Two bodies may have been served for one URL; then the other one ran.
                        self.keep_whole(key.body, "the browser ran another text than we decode");
                    }
                    None => {}
                }
            }
            if record.status() == Some(206) || record.is_truncated() {
                self.keep_whole(record.payload, "the recording holds only a part of it");
            }
        }
        Ok(keys)
    }

    /// To be called when the first visits of all pages have been added, and no other.
    pub fn end_first_visits(&mut self, store: &Store) -> io::Result<()> {
        for (key, script) in &self.ran {
            let Coverage { ran, active, .. } = store.load(script.coverage)?;
            self.at_load
                .extend((!ran.is_subset(&active)).then_some(key));
        }
        Ok(())
    }

    /// A script that a single-page app runs only after its load may be the code of another route.
    /// Exploring sees those only in passing.
    pub fn keep_other_routes_whole(&mut self) {
        for key in std::mem::take(&mut self.maybe_of_routes) {
            let is_late = self.ran.contains_key(&key) && !self.at_load.contains(&key);
            if is_late && self.of_other_routes.insert(key) {
                self.keep_whole(key.body, "a page may need it for another of its routes");
                self.grown.insert(key);
            }
        }
    }

    fn inline_scripts(&mut self, document: Blob, origin: &Origin) -> io::Result<Vec<ScriptKey>> {
        if let Entry::Vacant(entry) = self.documents.entry(document) {
            let html = origin.store.get(document)?;
            let markup = Markup::scan(&html);
            let stage = |range: Range<usize>| {
                Ok((
                    range.clone(),
                    ScriptKey {
                        body: origin.store.put(&html[range])?,
                        inline: true,
                    },
                ))
            };
            entry.insert(
                markup
                    .inline_scripts
                    .into_iter()
                    .map(stage)
                    .collect::<io::Result<_>>()?,
            );
            self.add_attribute_code(document, &markup.handler_words, &origin.store)?;
        }
        Ok(self.documents[&document]
            .iter()
            .map(|(_, key)| *key)
            .collect())
    }

    /// The code in a document's attributes is never cut, but what it names has to stay within the
    /// margin. It counts as one handler that calls each of its words.
    fn add_attribute_code(
        &mut self,
        document: Blob,
        words: &BTreeSet<String>,
        store: &Store,
    ) -> io::Result<()> {
        if words.is_empty() {
            return Ok(());
        }
        let code = format!(
            "()=>{{{}}}",
            words
                .iter()
                .map(|word| format!("this.{word}();"))
                .collect::<String>()
        );
        let key = ScriptKey {
            body: store.put(code.as_bytes())?,
            inline: true,
        };
        self.enter(
            key.body,
            "",
            Decoding {
                inline: true,
                charset: UTF_8.name().into(),
                goal: Goal::Script,
            },
            store,
        )?;
        self.unite(
            key,
            &Coverage {
                registered: [Span::of(0..code.len())].into(),
                ..Coverage::default()
            },
            store,
        )?;
        self.attribute_code.insert(document, key);
        Ok(())
    }

    /// Notes that a script has run, here or elsewhere.
    pub fn enter(
        &mut self,
        body: Blob,
        url: &str,
        decoding: Decoding,
        store: &Store,
    ) -> io::Result<ScriptKey> {
        let key = ScriptKey {
            body,
            inline: decoding.inline,
        };
        match self.ran.get(&key) {
            Some(known) if known.decoding != decoding => self.keep_whole(body, READ_DIFFERENTLY),
            Some(_) => {}
            None => {
                let text = Digest::of(decoding.source(body, store)?.text().as_bytes());
                self.ran.insert(
                    key,
                    RanScript {
                        url: url.into(),
                        decoding,
                        text,
                        coverage: store.save(&Coverage::default())?,
                    },
                );
            }
        }
        Ok(key)
    }

    pub fn unite(&mut self, key: ScriptKey, more: &Coverage, store: &Store) -> io::Result<()> {
        let Some(script) = self.ran.get_mut(&key) else {
            return Ok(());
        };
        let before = store.load(script.coverage)?;
        let mut coverage = before.clone();
        coverage.unite(more);
        if coverage != before {
            script.coverage = store.save(&coverage)?;
            self.grown.insert(key);
        }
        Ok(())
    }

    /// Finds the decoding of a script that gives a text which ran.
    fn identify<'a>(
        &mut self,
        key: ScriptKey,
        record: &Record,
        encodings: &[&'static Encoding],
        by_text: &HashMap<Digest, &'a ScriptUse>,
        store: &Store,
    ) -> io::Result<Option<&'a ScriptUse>> {
        if let Some(used) = self
            .ran
            .get(&key)
            .and_then(|known| by_text.get(&known.text))
        {
            return Ok(Some(used));
        }
        let bytes = store.get(key.body)?;
        // ASCII reads the same in nearly all charsets, and all runs have to name the same one for
        // it.
        let candidates = bytes
            .is_ascii()
            .then_some(UTF_8)
            .into_iter()
            .chain(encodings.iter().copied());
        for encoding in candidates.take(if bytes.is_ascii() { 2 } else { usize::MAX }) {
            let source = if key.inline {
                Source::inline
            } else {
                Source::file
            }(bytes.clone(), encoding);
            let Some(used) = by_text.get(&Digest::of(source.text().as_bytes())) else {
                continue;
            };
            let is_known = self.ran.contains_key(&key);
            let goal = if used.is_module {
                Goal::Module
            } else {
                Goal::Script
            };
            let decoding = Decoding {
                inline: key.inline,
                charset: source.encoding().name().into(),
                goal,
            };
            self.enter(
                key.body,
                record.target_uri().unwrap_or_default(),
                decoding,
                store,
            )?;
            return Ok((!is_known).then_some(used));
        }
        Ok(None)
    }

    fn note(
        &mut self,
        key: ScriptKey,
        used: &ScriptUse,
        seen: &Observation,
        texts: u64,
        store: &Store,
    ) -> io::Result<()> {
        if used.is_incomplete {
            self.keep_whole(
                key.body,
                "it runs in a service worker, or in a worker that ended before its coverage was taken",
            );
        }
        if self.noted.insert(fingerprint((
            key,
            &used.ran,
            &used.active,
            &used.forced,
            texts,
        ))) {
            let source = self.ran[&key].decoding.source(key.body, store)?;
            let read = occurrences(&seen.read, &source);
            let registered = occurrences(&seen.registered, &source);
            self.unite(
                key,
                &Coverage {
                    read,
                    registered,
                    ..coverage_of(used, &source)
                },
                store,
            )?;
        }
        Ok(())
    }
}

/// The charsets that the browser may have decoded a record's scripts by, likeliest first.
fn encodings(
    record: &Record,
    seen: &Observation,
    origin: &Origin,
) -> io::Result<Vec<&'static Encoding>> {
    let html = match record.media_kind() {
        MediaKind::Html => origin.store.get(record.payload)?,
        _ => Vec::new(),
    };
    let of_documents = seen
        .charsets
        .iter()
        .filter_map(|name| Encoding::for_label(name.as_bytes()));
    let all = declared_encodings(record.content_type(), &html).chain(of_documents);
    Ok(all.chain([UTF_8, WINDOWS_1252]).unique().collect())
}
