//! Which scripts are stored under marked URLs, and how documents are made to ask for those.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;

use jiff::Timestamp;
use leanwarc_archive::{Blob, Digest, Head, MediaKind, Record, RecordType, Store};
use leanwarc_crawler::{Origin, RecordId, Use, is_readable};
use leanwarc_determinism::{
    MARKERS_URL, Markup, host_and_path, marker_of, markers_script, with_marker,
};
use leanwarc_js_prune::{Cut, Span};
use url::Url;

use crate::pages::row::site_of;
use crate::pages::table::PageTable;

/// So many in a row are led to a marked URL.
const MAX_REDIRECTS: usize = 5;

/// The markers of an archive.
#[derive(Default)]
pub(crate) struct Markers {
    /// By host and path. A marker follows from the pruned bodies there, so two runs share a URL only
    /// if they store the same.
    by_path: BTreeMap<String, String>,
    /// The pruned scripts, and their requests.
    moved: HashSet<RecordId>,
    /// The documents that stay without markers.
    unmarked: HashSet<RecordId>,
    /// For the document of each page, the script that follows the markers of its site.
    scripts: HashMap<RecordId, Blob>,
}

/// What the pages of a site have been seen to load.
#[derive(Default)]
struct SiteUse {
    documents: BTreeSet<RecordId>,
    /// A reader may load other scripts from these than any visit has.
    folders: BTreeSet<String>,
    /// The URLs that it has asked for, of those that get markers.
    urls: BTreeSet<Url>,
    has_modules: bool,
}

fn url_of_script(script: Blob) -> String {
    format!("{MARKERS_URL}{:.16}.js", script.digest.hex())
}

/// The record of a script that follows markers.
pub(crate) fn script_record(script: Blob, date: Timestamp) -> Record {
    let http = Head::status(200).with("Content-Type", "text/javascript; charset=utf-8");
    let mut record = Record::response(&url_of_script(script), date, http, script);
    record.mark_added("markers");
    record
}

fn folder_of(url: &Url) -> String {
    let (folder, _) = host_and_path(url).rsplit_once('/').unwrap_or_default();
    format!("{folder}/")
}

fn uses_by_site(
    pages: &PageTable,
    origin: &Origin,
    is_marked: impl Fn(&Url) -> bool,
) -> io::Result<HashMap<String, SiteUse>> {
    let mut sites = HashMap::<_, SiteUse>::new();
    for (_, row) in pages.shown() {
        let site = sites.entry(site_of(row.url()).to_owned()).or_default();
        site.documents.extend(row.documents(&origin.recording)?);
        for id in row.served_ids() {
            let record = origin.recording.record(id)?;
            let is_script = record.is_script() || row.served.contains(&(id, Use::Script));
            if let (true, Some(url)) = (is_script, record.url()) {
                site.folders.insert(folder_of(&url));
            }
        }
        for seen in row.observations(&origin.store) {
            let seen = seen?;
            // What the filters have blocked here may have been spared for another page since.
            site.folders
                .extend(seen.lacking_scripts.iter().map(folder_of));
            site.has_modules |= seen.scripts.values().any(|used| used.is_module);
            site.urls
                .extend(seen.answered.into_iter().filter(&is_marked));
        }
    }
    Ok(sites)
}

/// Firefox takes only the first import map of a document, so ours must not come before another.
pub(crate) fn has_import_map(documents: &BTreeSet<RecordId>, origin: &Origin) -> io::Result<bool> {
    for id in documents {
        let document = origin.recording.record(*id)?;
        if document.media_kind() == MediaKind::Html
            && is_readable(&document)
            && Markup::scan(&origin.store.get(document.payload)?).has_import_map()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Where a response redirects to, if it does.
fn target_of(record: &Record) -> Option<Url> {
    let is_redirect = matches!(record.status(), Some(300..400));
    is_redirect.then(|| record.location(&record.url()?))?
}

/// Gives the path of each of `redirects` the `bodies` of the path that it leads to.
fn follow_redirects(redirects: &[[String; 2]], bodies: &mut BTreeMap<String, BTreeSet<String>>) {
    for _ in 0..MAX_REDIRECTS {
        for [from, to] in redirects {
            if let Some(there) = bodies.get(to).cloned() {
                bodies.entry(from.clone()).or_default().extend(there);
            }
        }
    }
}

impl Markers {
    /// `pruned` gives the stored body of a record if it is a script that gets a marker. The
    /// documents among `exempt` stay as they are.
    pub fn new(
        pruned: impl Fn(&Record) -> Option<Blob>,
        exempt: &BTreeSet<RecordId>,
        pages: &PageTable,
        origin: &Origin,
    ) -> io::Result<Self> {
        let recording = &origin.recording;
        let mut markers = Self::default();
        let mut bodies = BTreeMap::<_, BTreeSet<_>>::new();
        let mut redirects = Vec::new();
        for found in recording.records().without_requests() {
            let (at, record) = found?;
            if let Some((from, to)) = record.url().zip(target_of(&record)) {
                redirects.push([from, to].map(|url| host_and_path(&url).to_owned()));
            }
            if let Some((url, body)) = record.url().zip(pruned(&record)) {
                let path = host_and_path(&url).to_owned();
                bodies.entry(path).or_default().insert(body.digest.hex());
                let id = RecordId(at);
                markers
                    .moved
                    .extend([id].into_iter().chain(recording.partner(id)));
            }
        }
        follow_redirects(&redirects, &mut bodies);
        for (path, digests) in bodies {
            let digest = Digest::of(String::from_iter(digests).as_bytes());
            markers.by_path.insert(path, marker_of(&digest.hex()));
        }
        // A page outside the run may have the same frame, or read the same markup.
        let served_as = |purpose| {
            pages
                .rows()
                .iter()
                .flat_map(move |row| row.served_as(purpose))
        };
        let sites = uses_by_site(pages, origin, |url| markers.is_marked(url))?;
        let shown: HashSet<_> = sites.values().flat_map(|site| &site.documents).collect();
        let only_read = served_as(Use::Data).filter(|id| !shown.contains(id));
        markers
            .unmarked
            .extend(served_as(Use::Frame).chain(only_read));
        markers.unmarked.extend(exempt);
        for site in sites.into_values() {
            markers.add_site(&site, origin)?;
        }
        Ok(markers)
    }

    fn add_site(&mut self, site: &SiteUse, origin: &Origin) -> io::Result<()> {
        let mut table = BTreeMap::new();
        for folder in &site.folders {
            let within = self.by_path.range(folder.clone()..);
            for (path, marker) in within.take_while(|(path, _)| path.starts_with(folder)) {
                if !path[folder.len()..].contains('/') {
                    table.insert(path.as_str(), marker.as_str());
                }
            }
        }
        if table.is_empty() {
            return Ok(());
        }
        let imports = site.has_modules && !has_import_map(&site.documents, origin)?;
        let mut modules = BTreeSet::new();
        if imports {
            modules.extend(site.urls.iter().map(Url::as_str));
        }
        let script = markers_script(&table, &modules);
        let script = origin.store.put(script.as_bytes())?;
        let documents = site
            .documents
            .iter()
            .filter(|id| !self.unmarked.contains(id));
        self.scripts.extend(documents.map(|id| (*id, script)));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.by_path.is_empty()
    }

    /// Whether our pages are to ask for `url` with a marker.
    pub fn is_marked(&self, url: &Url) -> bool {
        self.by_path.contains_key(host_and_path(url))
    }

    /// Whether an original is stored only under its marked URL.
    pub fn moves(&self, id: RecordId) -> bool {
        self.moved.contains(&id)
    }

    /// The script that follows markers in a document, if that gets one.
    pub fn script_of(&self, id: RecordId) -> Option<Blob> {
        self.scripts.get(&id).copied()
    }

    fn marked_url(&self, url: &Url) -> Option<String> {
        Some(with_marker(url, self.by_path.get(host_and_path(url))?))
    }

    /// `record` under its marked URL, if it has one.
    pub fn marked(&self, record: &Record) -> Option<Record> {
        let url = self.marked_url(&record.url()?)?;
        let mut marked = record.clone();
        marked.move_to(url);
        Some(marked)
    }

    /// A marker holds for all queries. So a response that is not pruned, and has the path of one
    /// that is or redirects to such a one, needs this copy under the marked URL.
    pub fn alias_of(&self, record: &Record) -> Option<Record> {
        let mut alias = record
            .is(RecordType::Response)
            .then(|| self.marked(record))??;
        alias.make_alias();
        let target = target_of(record).and_then(|target| self.marked_url(&target));
        if let Some((http, target)) = alias.http.as_mut().zip(target) {
            http.set("Location", target);
        }
        Some(alias)
    }

    /// What to add to a record's body, if it is a document that may load pruned scripts.
    pub fn insertions(&self, id: RecordId, record: &Record, store: &Store) -> io::Result<Vec<Cut>> {
        let is_document = record.media_kind() == MediaKind::Html
            && record.is_response_or_resource()
            && is_readable(record)
            && record.status() != Some(206);
        let is_due = is_document && !self.unmarked.contains(&id) && !self.moves(id);
        let (true, Some(url)) = (is_due, record.url()) else {
            return Ok(Vec::new());
        };
        let html = store.get(record.payload)?;
        let markup = Markup::scan(&html);
        let insertion = |at: usize, text: String| Cut {
            span: Span::of(at..at),
            stub: text.into(),
        };
        let mut cuts = Vec::new();
        if let Some((script, at)) = self.script_of(id).zip(markup.before_scripts()) {
            let tag = format!(r#"<script src="{}"></script>"#, url_of_script(script));
            cuts.push(insertion(at, tag));
        }
        for (script, at) in markup.path_ends(&html, &url) {
            let marker = self.by_path.get(host_and_path(&script));
            cuts.extend(marker.map(|marker| insertion(at, marker.clone())));
        }
        Ok(cuts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_gets_the_marker_of_where_it_ends() {
        // "ab" is a redirect from a to b, and only z has a pruned body.
        for (redirects, expect) in [
            ("az", "az"),
            ("ab bc cz", "abcz"),
            ("ab ba", "z"),
            ("za", "z"),
        ] {
            let pair = |pair: &str| [pair[..1].to_owned(), pair[1..].to_owned()];
            let mut bodies = BTreeMap::from([("z".into(), BTreeSet::from(["digest".into()]))]);
            follow_redirects(&Vec::from_iter(redirects.split(' ').map(pair)), &mut bodies);
            assert_eq!(String::from_iter(bodies.into_keys()), expect, "{redirects}");
        }
    }
}
