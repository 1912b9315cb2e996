//! Makes a record of each file of a mirror, and redirects for the other URLs by which its pages may
//! name that file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use url::{Position, Url};
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;
use crate::files::head::Head;
use crate::http::media::essence;
use crate::import::contents::{Contents, Skipped};
use crate::mirror::folder::{Home, Mirror};
use crate::mirror::names::{FileName, segment};
use crate::mirror::types::content_type;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::warc::fields;
use crate::warc::record::Record;

/// So much of a file is looked at for its type, and for links to the folders of other hosts.
const MAX_SCANNED: u64 = 4 << 20;

/// The first folder in a relative link, as in `src="../cdn.example.org/app.js"`.
static LINKED_FOLDER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?-u)["'(=\s]/?(?:\.\.?/)*([\w+:.-]+)/"#).ok());

/// A link to a file with a query, as in `src="app.js?ver=3"`.
static QUERIED_LINK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?-u)["'(=,\s]([^"'()<>=,?\s]+\.\w{2,5}\?(?:&\#\w+;|[^"'()<>\#\s])*)"#).ok()
});

/// A file that has a record.
struct Rebuilt {
    url: String,
    /// Other URLs that a link to it may have.
    aliases: Vec<String>,
    /// If it lies in the folder of a host: that folder's name, and its path from the mirror's
    /// folder.
    in_host: Option<(String, String)>,
}

struct Rebuilder<'a> {
    mirror: &'a Mirror,
    store: &'a Store,
    /// When the mirror was made.
    date: Timestamp,
    contents: Contents,
    files: Vec<Rebuilt>,
    urls: HashSet<String>,
    /// By the name of a folder, the roots of the sites whose documents or styles have a relative
    /// link into it.
    linked_from: HashMap<String, BTreeSet<Url>>,
    /// The URLs with a query that its documents and styles name.
    queried: BTreeSet<Url>,
}

impl Mirror {
    /// Reads all its files but those under `passed_over`, staging them in `store`. A file that
    /// cannot be read counts as [damage](Contents::damage).
    pub fn read(&self, passed_over: &[&Path], store: &Store) -> Result<Contents, Error> {
        let unreadable = Error::unreadable(self.dir());
        let dir = self.dir().canonicalize().map_err(unreadable)?;
        fs::read_dir(&dir).map_err(unreadable)?;
        let passed_over: Vec<_> = passed_over
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let is_wanted = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".")
                && entry.file_name() != ".well-known";
            entry.depth() == 0
                || !(is_hidden || passed_over.iter().any(|path| entry.path() == path))
        };
        // A site's own files come before the folders, so they win if a host's folder has the same
        // URL.
        let walk = || {
            let all = WalkDir::new(&dir).min_depth(1);
            let all =
                all.sort_by_key(|entry| (entry.file_type().is_dir(), entry.file_name().to_owned()));
            all.into_iter().filter_entry(is_wanted)
        };
        // wget gives each file the time that its server states. Folders, and files without such a time, have
        // that of the download. Making the output has touched the folders above it.
        let is_untouched = |entry: &DirEntry| {
            !passed_over
                .iter()
                .any(|path| path.starts_with(entry.path()))
        };
        let times = walk()
            .flatten()
            .filter(is_untouched)
            .filter_map(|entry| time_of(&entry.metadata().ok()?));
        let mut rebuilder = Rebuilder {
            mirror: self,
            store,
            date: times.max().unwrap_or_default().min(Timestamp::now()),
            queried: BTreeSet::new(),
            contents: Contents::new(store),
            files: Vec::new(),
            urls: HashSet::new(),
            linked_from: HashMap::new(),
        };
        for entry in walk() {
            let outcome = match entry {
                Ok(entry) if entry.file_type().is_dir() => Ok(()),
                Ok(entry) => rebuilder.add_file(entry.path(), &dir),
                Err(fault) => Err(Error::Unreadable {
                    path: fault.path().unwrap_or(&dir).into(),
                    cause: fault.into(),
                }),
            };
            match outcome {
                Err(fault @ Error::Unreadable { .. }) => rebuilder.contents.damage.push(fault),
                outcome => outcome?,
            }
        }
        if rebuilder.files.is_empty() && rebuilder.contents.damage.is_empty() {
            let cause = "it has no file in a folder that is named after a host. If it is one site's own folder, give its URL as DIR=URL";
            return Err(Error::format(self.dir(), cause));
        }
        rebuilder.add_redirects().map_err(Error::Staging)?;
        Ok(rebuilder.contents)
    }
}

fn time_of(about: &fs::Metadata) -> Option<Timestamp> {
    Timestamp::from_second(
        Timestamp::try_from(about.modified().ok()?)
            .ok()?
            .as_second(),
    )
    .ok()
}

fn rebuilt_record(url: &str, date: Timestamp, http: Head, body: Blob) -> Record {
    let mut record = Record::response(url, date, http, body);
    record.warc.push(fields::REBUILT, "mirror");
    record
}

/// The record that leads from `alias` to the file of a mirror that is at `url`.
pub fn mirror_redirect(alias: &str, url: &str, date: Timestamp) -> Record {
    rebuilt_record(
        alias,
        date,
        Head::status(302).with("Location", url),
        Blob::default(),
    )
}

/// The other URLs of a file that is called `name` and is at `url`, in the folder at `folder`.
fn aliases_of(folder: &str, name: &str, url: &str) -> Vec<String> {
    let literal = format!("{folder}{name}");
    let short = if url == folder {
        folder.strip_suffix('/')
    } else {
        url.strip_suffix(".html")
    };
    let mut aliases = Vec::from_iter(
        short
            .filter(|short| short.matches('/').count() > 2)
            .map(String::from),
    );
    if literal != url {
        aliases.push(literal);
    }
    aliases
}

impl Rebuilder<'_> {
    fn skip(&mut self, path: &Path, reason: &'static str) {
        self.contents.skipped.push(Skipped {
            url: path.display().to_string(),
            reason,
        });
    }

    fn add_file(&mut self, path: &Path, dir: &Path) -> Result<(), Error> {
        let inner = path.strip_prefix(dir).unwrap_or(path);
        // A mirror may be a stranger's, and must not lead us to archive other files of this
        // machine.
        if !path
            .canonicalize()
            .is_ok_and(|real| real.starts_with(dir) && real.is_file())
        {
            self.skip(
                inner,
                "it is neither a file nor a link to one in the mirror",
            );
            return Ok(());
        }
        let parts: Vec<_> = inner
            .iter()
            .map(|part| segment(part.as_encoded_bytes()))
            .collect();
        let Some((name, folders)) = parts.split_last() else {
            return Ok(());
        };
        let top = folders
            .first()
            .and(inner.iter().next())
            .map(|top| top.to_string_lossy());
        let Some(Home { root, is_host }) = self.mirror.home_of(top.as_deref()) else {
            self.skip(inner, "it is in no folder that is named after a host");
            return Ok(());
        };
        let below_root = &folders[usize::from(is_host)..];
        let folder = below_root
            .iter()
            .fold(root.to_string(), |url, folder| url + folder + "/");
        let file_name = FileName::of(name);
        let url = file_name.url_in(&folder);
        if !self.urls.insert(url.clone()) {
            self.skip(inner, "another file has the same URL");
            return Ok(());
        }
        let (modified, start, body) = self.stage(path)?;
        let content_type = content_type(file_name.typed, &start);
        if matches!(essence(&content_type).as_str(), "text/html" | "text/css") {
            self.note_links(&start, &root, &url);
        }
        let mut http = Head::status(200).with("Content-Type", content_type);
        if let Some(modified) = modified {
            http.push("Last-Modified", modified.strftime("%a, %d %b %Y %T GMT"));
        }
        self.contents
            .records
            .add(&rebuilt_record(&url, self.date, http, body))
            .map_err(Error::Staging)?;
        let in_host = is_host.then(|| (parts[0].clone(), parts.join("/")));
        self.files.push(Rebuilt {
            aliases: aliases_of(&folder, name, &url),
            url,
            in_host,
        });
        Ok(())
    }

    /// The time of a file, its first part, and all of it as a body.
    fn stage(&self, path: &Path) -> Result<(Option<Timestamp>, Vec<u8>, Blob), Error> {
        let unreadable = Error::unreadable(path);
        let file = File::open(path).map_err(unreadable)?;
        let modified = time_of(&file.metadata().map_err(unreadable)?);
        let mut start = Vec::new();
        (&file)
            .take(MAX_SCANNED)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        let mut writer = self.store.writer();
        let copied = writer.fill(start.chain(file)).map_err(Error::Staging)?;
        copied.map_err(unreadable)?;
        let body = writer.finish().map_err(Error::Staging)?;
        Ok((modified, start, body))
    }

    fn note_links(&mut self, text: &[u8], root: &Url, url: &str) {
        let base = Url::parse(url).unwrap_or_else(|_| root.clone());
        for link in QUERIED_LINK
            .iter()
            .flat_map(|pattern| pattern.captures_iter(text))
        {
            let link = String::from_utf8_lossy(&link[1]);
            self.queried
                .extend(base.join(&html_escape::decode_html_entities(&link)));
        }

        let links = LINKED_FOLDER
            .iter()
            .flat_map(|pattern| pattern.captures_iter(text));
        for folder in links.map(|link| segment(&link[1])).collect::<HashSet<_>>() {
            self.linked_from
                .entry(folder)
                .or_default()
                .insert(root.clone());
        }
    }

    /// Mirroring tools turn links into paths between files. From a page's own URL,
    /// `../cdn.example.org/app.js` leads to a path on that page's host.
    fn add_redirects(&mut self) -> io::Result<()> {
        let mut redirects = BTreeMap::new();
        for Rebuilt {
            url,
            mut aliases,
            in_host,
        } in std::mem::take(&mut self.files)
        {
            if let Some((folder, path)) = in_host {
                aliases.extend(
                    self.linked_from
                        .get(&folder)
                        .into_iter()
                        .flatten()
                        .map(|root| format!("{root}{path}")),
                );
            }
            for alias in aliases
                .into_iter()
                .filter(|alias| !self.urls.contains(alias))
            {
                redirects.entry(alias).or_insert_with(|| url.clone());
            }
        }
        // Mirroring tools drop the query from the name of a file, and other replay tools do not from a URL.
        for asked in self
            .queried
            .iter()
            .filter(|asked| !self.urls.contains(asked.as_str()))
        {
            let bare = &asked[..Position::AfterPath];
            if let Some(file) = self.urls.get(bare).or(redirects.get(bare)).cloned() {
                redirects.insert(asked.to_string(), file);
            }
        }
        for (alias, url) in redirects {
            self.contents
                .records
                .add(&mirror_redirect(&alias, &url, self.date))?;
        }
        Ok(())
    }
}
