//! Ties the texts that V8 ran to the bytes that the archive holds, and unites their coverage.
//! The order in which observations are added does not matter.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use leanwarc_archive::{Blob, Digest, MediaKind, Record, declared_charset, meta_charset};
use leanwarc_crawler::{Markup, Observation, Origin, ScriptUse, Use};
use leanwarc_js_prune::{Coverage, Goal, Source, Span, Utf16Offset};
use serde::{Deserialize, Serialize};

/// A distinct script: the same bytes have the same key on every page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct ScriptKey {
    pub body: Blob,
    pub inline: bool,
}

impl ScriptKey {
    /// A small inline script saves less than the provenance of its document costs.
    pub fn is_worth_cutting(&self) -> bool {
        !self.inline || self.body.len >= 2048
    }
}

/// A script that ran.
pub(crate) struct Script {
    pub url: String,
    pub source: Source,
    text: Digest,
    pub goal: Goal,
    pub coverage: Coverage,
}

#[derive(Default)]
pub(crate) struct Scripts {
    pub ran: BTreeMap<ScriptKey, Script>,
    /// The inline scripts of each document that was shown.
    pub documents: HashMap<Blob, Vec<(Range<usize>, ScriptKey)>>,
    attribute_code: HashMap<Blob, ScriptKey>,
    /// Bodies that must not be cut, and why. For a document, that goes for its inline scripts.
    pub whole: HashMap<Blob, String>,
}

/// Coverage in the offsets of `source`'s bytes.
pub(crate) fn coverage_of(used: &ScriptUse, source: &Source) -> Coverage {
    let spans = |ranges: &BTreeSet<(u32, u32)>| {
        ranges.iter().map(|&(start, end)| source.span_of_utf16(Utf16Offset(start), Utf16Offset(end))).collect()
    };
    Coverage { ran: spans(&used.ran), active: spans(&used.active), forced: spans(&used.forced), ..Coverage::default() }
}

/// Where the functions with these texts are. Equal functions cannot be told apart, so all count.
fn occurrences(texts: &BTreeSet<String>, source: &Source) -> BTreeSet<Span> {
    let places = texts.iter().flat_map(|text| {
        memchr::memmem::find_iter(source.text().as_bytes(), text.as_bytes()).map(|at| at..at + text.len())
    });
    places.map(|range| source.span_of_text(range)).collect()
}

impl Scripts {
    pub fn keep_whole(&mut self, body: Blob, reason: impl Into<String>) {
        self.whole.entry(body).or_insert_with(|| reason.into());
    }

    /// Adds what visits of the recorded bodies saw, and gives the scripts that ran in them.
    pub fn add(&mut self, seen: &Observation, origin: &Origin) -> io::Result<BTreeSet<ScriptKey>> {
        let by_text: HashMap<_, _> = seen.scripts.values().filter_map(|used| Some((used.text?, used))).collect();
        let mut keys = BTreeSet::new();
        for &(id, purpose) in &seen.served {
            let record = origin.recording.get(id);
            let is_markup = record.media_kind() == MediaKind::Html;
            let candidates = match purpose {
                _ if record.payload.len == 0 => continue,
                Use::Data => {
                    self.keep_whole(record.payload, "a page reads it as text");
                    continue;
                }
                Use::Page | Use::Frame if is_markup => self.inline_scripts(record.payload, origin)?,
                Use::Script => vec![ScriptKey { body: record.payload, inline: false }],
                // A worker's script, or a prefetch.
                Use::Other if record.media_kind() == MediaKind::Script => {
                    vec![ScriptKey { body: record.payload, inline: false }]
                }
                _ => continue,
            };
            keys.extend(self.attribute_code.get(&record.payload));
            let encodings = encodings(&record, seen, origin)?;
            for key in candidates {
                match self.identify(key, &record, &encodings, &by_text, origin)? {
                    Some(used) => {
                        self.note(key, used, seen);
                        keys.insert(key);
                    }
                    None if !key.inline
                        && seen
                            .scripts
                            .values()
                            .any(|used| record.uri().is_some_and(|uri| used.urls.contains(uri))) =>
                    {
                        // Two bodies may have been served for one URL; then the other one ran.
                        self.keep_whole(key.body, "the browser ran another text than we decode");
                    }
                    None => {}
                }
            }
            if record.status() == Some(206) || record.warc.get("WARC-Truncated").is_some() {
                self.keep_whole(record.payload, "the recording holds only a part of it");
            }
        }
        Ok(keys)
    }

    fn inline_scripts(&mut self, document: Blob, origin: &Origin) -> io::Result<Vec<ScriptKey>> {
        if let Entry::Vacant(entry) = self.documents.entry(document) {
            let html = origin.store.get(document)?;
            let markup = Markup::scan(&html);
            let stage = |range: Range<usize>| {
                Ok((range.clone(), ScriptKey { body: origin.store.put(&html[range])?, inline: true }))
            };
            entry.insert(markup.inline_scripts.into_iter().map(stage).collect::<io::Result<_>>()?);
            self.add_attribute_code(document, &markup.handler_words);
        }
        Ok(self.documents[&document].iter().map(|(_, key)| *key).collect())
    }

    /// The code in a document's attributes is never cut, but what it names has to stay within the
    /// margin. It counts as one handler that calls each of its words.
    fn add_attribute_code(&mut self, document: Blob, words: &BTreeSet<String>) {
        if words.is_empty() {
            return;
        }
        let code = format!("()=>{{{}}}", words.iter().map(|word| format!("this.{word}();")).collect::<String>());
        let key = ScriptKey { body: Blob::of(code.as_bytes()), inline: true };
        let coverage = Coverage { registered: [Span::of(0..code.len())].into(), ..Coverage::default() };
        let source = Source::inline(code.into(), UTF_8);
        self.ran
            .insert(key, Script { url: String::new(), source, text: key.body.digest, goal: Goal::Script, coverage });
        self.attribute_code.insert(document, key);
    }

    /// Finds the decoding of a script that gives a text which ran.
    fn identify<'a>(
        &mut self,
        key: ScriptKey,
        record: &Record,
        encodings: &[&'static Encoding],
        by_text: &HashMap<Digest, &'a ScriptUse>,
        origin: &Origin,
    ) -> io::Result<Option<&'a ScriptUse>> {
        if let Some(used) = self.ran.get(&key).and_then(|known| by_text.get(&known.text)) {
            return Ok(Some(used));
        }
        let bytes = origin.store.get(key.body)?;
        for encoding in &encodings[..if bytes.is_ascii() { 1 } else { encodings.len() }] {
            let source = if key.inline { Source::inline } else { Source::file }(bytes.clone(), encoding);
            let text = Digest::of(source.text().as_bytes());
            let Some(used) = by_text.get(&text) else { continue };
            if self.ran.contains_key(&key) {
                self.keep_whole(key.body, "pages decode it in different charsets");
                return Ok(None);
            }
            let goal = if used.is_module { Goal::Module } else { Goal::Script };
            let url = record.uri().unwrap_or_default().into();
            self.ran.insert(key, Script { url, source, text, goal, coverage: Coverage::default() });
            return Ok(Some(used));
        }
        Ok(None)
    }

    fn note(&mut self, key: ScriptKey, used: &ScriptUse, seen: &Observation) {
        let Some(script) = self.ran.get_mut(&key) else { return };
        let (read, registered) =
            (occurrences(&seen.read, &script.source), occurrences(&seen.registered, &script.source));
        script.coverage.unite(&Coverage { read, registered, ..coverage_of(used, &script.source) });
        if used.is_incomplete {
            self.keep_whole(
                key.body,
                "it runs in a service worker, or in a worker that ended before its coverage was taken",
            );
        }
    }
}

/// The charsets that the browser may have decoded a record's scripts by, likeliest first.
fn encodings(record: &Record, seen: &Observation, origin: &Origin) -> io::Result<Vec<&'static Encoding>> {
    let meta =
        if record.media_kind() == MediaKind::Html { meta_charset(&origin.store.get(record.payload)?) } else { None };
    let of_documents = seen.charsets.iter().filter_map(|name| Encoding::for_label(name.as_bytes()));
    let mut encodings = Vec::new();
    for encoding in
        declared_charset(record.content_type()).into_iter().chain(meta).chain(of_documents).chain([UTF_8, WINDOWS_1252])
    {
        if !encodings.contains(&encoding) {
            encodings.push(encoding);
        }
    }
    Ok(encodings)
}
