//! Works out URLs from the names that wget and HTTrack give to files and folders.

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use url::Url;

/// What a browser escapes in a path, and the brackets that bundlers do. A `%` stays, since wget
/// escapes some characters too.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b']')
    .add(b'\\');

/// The name of a file or a folder, as a part of a URL's path.
pub(crate) fn segment(name: &[u8]) -> String {
    percent_encode(name, ESCAPED).to_string()
}

/// The root of the host that a folder is named after. A port follows a `:`, a `+` or a `_`.
pub(crate) fn host_root(folder: &str) -> Option<Url> {
    let with_port = folder
        .rsplit_once([':', '+', '_'])
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let (host, port) = with_port.unwrap_or((folder, "443"));
    let is_label = |label: &str| {
        label.starts_with(char::is_alphanumeric)
            && label
                .chars()
                .all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    if !host.split('.').all(is_label) {
        return None;
    }
    Url::parse(&format!("https://{host}:{port}/")).ok()
}

/// Whether a folder among a site's own is named like another host, and not like `jquery.ui` or
/// `v1.2`.
pub(crate) fn is_public_host(root: &Url) -> bool {
    root.domain()
        .and_then(|name| psl::domain(name.as_bytes()))
        .is_some_and(|domain| domain.suffix().is_known())
}

/// The name of a file, taken apart.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FileName<'a> {
    /// The last part of its URL's path, which is empty for an `index.html`.
    pub last: &'a str,
    pub query: Option<&'a str>,
    /// The name that tells its type.
    pub typed: &'a str,
}

impl<'a> FileName<'a> {
    /// `name` is a [segment]. wget writes a query after a `?`, or on Windows after a `@`, and may
    /// add `.html` or `.css`.
    pub fn of(name: &'a str) -> Self {
        let is_query = |(_, rest): &(&str, &str)| rest.contains('=');
        let split = name
            .split_once("%3F")
            .or_else(|| name.rsplit_once('@').filter(is_query));
        let (own, query) = split.map_or((name, None), |(own, query)| (own, Some(query)));
        let without_ending =
            query.and_then(|query| query.strip_suffix(".html").or(query.strip_suffix(".css")));
        Self {
            last: if own == "index.html" { "" } else { own },
            query: without_ending.or(query),
            typed: if without_ending.is_some() { name } else { own },
        }
    }

    /// Its URL, in the folder with the URL `folder`.
    pub fn url_in(&self, folder: &str) -> String {
        let query = self
            .query
            .map(|query| format!("?{query}"))
            .unwrap_or_default();
        format!("{folder}{}{query}", self.last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_the_url_that_it_was_saved_from() {
        for (file, url, typed) in [
            ("index.html", "/", "index.html"),
            ("index.html?p=1.html", "/?p=1", "index.html%3Fp=1.html"),
            ("app.js?ver=1.2", "/app.js?ver=1.2", "app.js"),
            ("app.js@ver=1.2", "/app.js?ver=1.2", "app.js"),
            ("css2?family=A.css", "/css2?family=A", "css2%3Ffamily=A.css"),
            ("logo@2x.png", "/logo@2x.png", "logo@2x.png"),
            (
                "[slug] #é.js",
                "/%5Bslug%5D%20%23%C3%A9.js",
                "%5Bslug%5D%20%23%C3%A9.js",
            ),
        ] {
            let name = segment(file.as_bytes());
            let name = FileName::of(&name);
            assert_eq!((name.url_in("/").as_str(), name.typed), (url, typed));
        }
    }

    #[test]
    fn a_folder_may_be_named_after_a_host() {
        for (folder, root, is_public) in [
            ("www.example.org", Some("https://www.example.org/"), true),
            ("example.org+8080", Some("https://example.org:8080/"), true),
            ("localhost_8000", Some("https://localhost:8000/"), false),
            ("jquery.ui", Some("https://jquery.ui/"), false),
            ("_next", None, false),
            ("my files", None, false),
        ] {
            let found = host_root(folder);
            assert_eq!(
                (
                    found.as_ref().map(Url::as_str),
                    found.as_ref().is_some_and(is_public_host)
                ),
                (root, is_public),
                "{folder}"
            );
        }
    }
}
