//! The folder of a mirror, and the URL of each folder in it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use url::Url;

use crate::mirror::names::{host_root, is_public_host};

/// A mirrored site, as wget and HTTrack leave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mirror {
    dir: PathBuf,
    /// The URL of the folder, which ends in a slash, if it is one site's own. Otherwise each folder
    /// in it is a host.
    base: Option<Url>,
}

/// Where a file's top folder puts it.
pub(crate) struct Home {
    /// The URL of that folder, or of the mirror's if the file is one of the site's own.
    pub root: Url,
    /// Whether that folder is named after a host.
    pub is_host: bool,
}

impl Mirror {
    /// `dir` is the folder at `url`. A folder in it that is named like a public host is that host.
    fn of_site(dir: impl Into<PathBuf>, mut url: Url) -> Self {
        let path = url.path().strip_suffix("/index.html").unwrap_or(url.path());
        url.set_path(&format!("{}/", path.trim_end_matches('/')));
        url.set_query(None);
        url.set_fragment(None);
        Self {
            dir: dir.into(),
            base: Some(url),
        }
    }

    /// Its folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// `top` is the name of a file's top folder, unless it lies in the mirror's own. `None` if it
    /// then has no URL.
    pub(crate) fn home_of(&self, top: Option<&str>) -> Option<Home> {
        let host = top.filter(|name| *name != "hts-cache").and_then(host_root);
        match (host, &self.base) {
            (Some(root), base) if base.is_none() || is_public_host(&root) => Some(Home {
                root,
                is_host: true,
            }),
            (_, base) => base.clone().map(|root| Home {
                root,
                is_host: false,
            }),
        }
    }
}

impl FromStr for Mirror {
    type Err = String;

    /// Reads `DIR` or `DIR=URL`.
    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase();
        match lower.find("=http://").or_else(|| lower.find("=https://")) {
            Some(at) => {
                let url = Url::parse(&text[at + 1..])
                    .map_err(|fault| format!("what follows the = is no URL: {fault}"))?;
                Ok(Self::of_site(&text[..at], url))
            }
            None if text.contains('=') && !Path::new(text).exists() => {
                Err("the URL after the = has to start with http:// or https://".into())
            }
            None => Ok(Self {
                dir: text.into(),
                base: None,
            }),
        }
    }
}
