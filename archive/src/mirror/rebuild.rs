//! Makes a record of each file of a mirror, and redirects for the other URLs by which its pages may
//! name that file.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use url::Url;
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

/// A file that has a record.
struct Rebuilt {
    url: String,
    date: Timestamp,
    /// Other URLs that a link to it may have.
    aliases: Vec<String>,
    /// If it lies in the folder of a host: that folder's name, and its path from the mirror's
    /// folder.
    in_host: Option<(String, String)>,
}

struct Rebuilder<'a> {
    mirror: &'a Mirror,
    store: &'a Store,
    contents: Contents,
    files: Vec<Rebuilt>,
    urls: HashSet<String>,
    /// By the name of a folder, the roots of the sites whose documents or styles have a relative
    /// link into it.
    linked_from: HashMap<String, BTreeSet<Url>>,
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
        let walk = WalkDir::new(&dir)
            .min_depth(1)
            .sort_by_key(|entry| (entry.file_type().is_dir(), entry.file_name().to_owned()));
        let mut rebuilder = Rebuilder {
            mirror: self,
            store,
            contents: Contents::new(store),
            files: Vec::new(),
            urls: HashSet::new(),
            linked_from: HashMap::new(),
        };
        for entry in walk.into_iter().filter_entry(is_wanted) {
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

fn rebuilt_record(url: &str, date: Timestamp, http: Head, body: Blob) -> Record {
    let mut record = Record::response(url, date, http, body);
    record.warc.push(fields::REBUILT, "mirror");
    record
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
        let (date, start, body) = self.stage(path)?;
        let content_type = content_type(file_name.typed, &start);
        if matches!(essence(&content_type).as_str(), "text/html" | "text/css") {
            self.note_links(&start, &root);
        }
        let http = Head::status(200).with("Content-Type", content_type);
        self.contents
            .records
            .add(&rebuilt_record(&url, date, http, body))
            .map_err(Error::Staging)?;
        let in_host = is_host.then(|| (parts[0].clone(), parts.join("/")));
        self.files.push(Rebuilt {
            aliases: aliases_of(&folder, name, &url),
            url,
            date,
            in_host,
        });
        Ok(())
    }

    /// The time of a file, its first part, and all of it as a body.
    fn stage(&self, path: &Path) -> Result<(Timestamp, Vec<u8>, Blob), Error> {
        let unreadable = Error::unreadable(path);
        let file = File::open(path).map_err(unreadable)?;
        let modified = file
            .metadata()
            .and_then(|about| about.modified())
            .map_err(unreadable)?;
        let date =
            Timestamp::try_from(modified).and_then(|time| Timestamp::from_second(time.as_second()));
        let date = date.map_err(|fault| unreadable(io::Error::other(fault)))?;
        let mut start = Vec::new();
        (&file)
            .take(MAX_SCANNED)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        let mut writer = self.store.writer();
        let copied = writer.fill(start.chain(file)).map_err(Error::Staging)?;
        copied.map_err(unreadable)?;
        let body = writer.finish().map_err(Error::Staging)?;
        Ok((date, start, body))
    }

    fn note_links(&mut self, text: &[u8], root: &Url) {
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
        for Rebuilt {
            url,
            date,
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
            for alias in aliases {
                if self.urls.insert(alias.clone()) {
                    let http = Head::status(302).with("Location", &url);
                    self.contents.records.add(&rebuilt_record(
                        &alias,
                        date,
                        http,
                        self.store.put(b"")?,
                    ))?;
                }
            }
        }
        Ok(())
    }
}
