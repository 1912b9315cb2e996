//! Finds the scripts that a page loads in a way which cannot be led to a marked URL, and those that
//! would see their marker.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::LazyLock;

use leanwarc_archive::{Blob, MediaKind};
use leanwarc_crawler::{Origin, Use, is_readable};
use leanwarc_determinism::{host_and_path, is_of_markers};
use regex::bytes::Regex;
use url::Url;

use crate::pages::row::{PageRow, site_of};
use crate::pages::table::PageTable;
use crate::write::markers::has_import_map;

const IN_FRAME: &str = "a frame or a worker loads it, and pages outside the run may have that too";
const IMPORTED: &str = "it is a module on a site that has an import map of its own";
const NEAR: &str = "a page asks for it under another path, which would have no marker";
const MARKED: &str = "it has a marked URL from an earlier run";
const SEES_MARKER: &str = "it reads its own URL in a way that would show the marker";

/// How the initiators start that follow no markers: blank frames, workers and worklets. A preload has
/// `about:client`, and is the page's own.
const WITHOUT_MARKERS: [&str; 5] = [
    "about:blank",
    "about:srcdoc",
    "about:worker",
    "blob:",
    "data:",
];

/// The bodies that have to stay whole, each with the reason.
pub(crate) type Unmarkable = HashMap<Blob, &'static str>;

/// How far back the start of a call is looked for, in bytes.
const MAX_ARGUMENTS: usize = 10_000;

/// `import.meta.url`, or all of `import.meta` as a value.
static OWN_URL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bimport\.meta(\??\.url\b|\s*[,;)}\[])"));

/// What stands before a use of the URL that cannot show its end. These patterns are model-labelled.
static HARMLESS_BEFORE: LazyLock<Regex> = LazyLock::new(|| {
    // A test of its type; Vite's test for modules; the last argument of Vite's preloader.
    pattern(r"(typeof|legacy_guard\(\)\s*\{|(void 0|\]\)|\[\]|\.(js|css).\])\s*,)\s*$")
});

/// Unlike a selector, XPath cannot be made to overlook a marker.
static XPATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"/script(\[[^\]]{0,40}|/)@src"));

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("a valid pattern")
}

/// Whether `code` ends where the base of a `new URL` starts, whose first argument replaces the
/// file's name.
fn ends_at_base(code: &[u8]) -> bool {
    let Some(code) = code.trim_ascii_end().strip_suffix(b",") else {
        return false;
    };
    let mut depth = 1;
    let open = code.iter().rposition(|byte| {
        depth += i32::from(*byte == b')') - i32::from(*byte == b'(');
        depth == 0
    });
    open.is_some_and(|at| {
        let keeps_name = matches!(
            code[at + 1..].trim_ascii(),
            [b'"' | b'\'' | b'`', b'"' | b'\'' | b'`' | b'?' | b'#', ..]
        );
        code[..at].ends_with(b"URL") && !keeps_name
    })
}

/// Whether a script may read its URL in a way that the script of the markers cannot intercept.
fn sees_marker(code: &[u8], is_module: bool) -> bool {
    let shows_name = |found: regex::bytes::Match| {
        let before = |bytes| &code[found.start().saturating_sub(bytes)..found.start()];
        let after = &code[found.end()..code.len().min(found.end() + 200)];
        // webpack takes the folder of the URL, and says this if there is none.
        let is_webpack = memchr::memmem::find(after, b"Automatic publicPath").is_some();
        !(is_webpack || HARMLESS_BEFORE.is_match(before(40)) || ends_at_base(before(MAX_ARGUMENTS)))
    };
    XPATH.is_match(code) || (is_module && OWN_URL.find_iter(code).any(shows_name))
}

fn path_of(url: &str) -> Option<String> {
    Some(host_and_path(&Url::parse(url).ok()?).into())
}

fn sites_with_import_maps<'a>(
    pages: &'a PageTable,
    origin: &Origin,
) -> io::Result<HashSet<&'a str>> {
    let mut sites = HashSet::new();
    for (_, row) in pages.shown() {
        if has_import_map(&row.served_as(Use::Page).collect(), origin)? {
            sites.insert(site_of(row.url()));
        }
    }
    Ok(sites)
}

/// For the host and path of each request of a page, why it cannot get a marker, if it cannot. Adds
/// those of its modules to `modules`.
fn obstacles(
    row: &PageRow,
    has_import_map: bool,
    modules: &mut HashSet<String>,
    origin: &Origin,
) -> io::Result<HashMap<String, Option<&'static str>>> {
    // The documents of its frames, and the scripts of its workers.
    let mut loaders = HashSet::new();
    for id in row.served_as(Use::Frame) {
        loaders.extend(origin.recording.record(id)?.target_uri().and_then(path_of));
    }
    let mut obstacles = HashMap::<_, Option<_>>::new();
    for seen in row.observations(&origin.store) {
        let seen = seen?;
        for worker in &seen.workers {
            loaders.insert(host_and_path(worker).into());
            obstacles.insert(host_and_path(worker).into(), Some(IN_FRAME));
        }
        let is_loader = |cause: &String| {
            let is_blank = WITHOUT_MARKERS
                .iter()
                .any(|scheme| cause.starts_with(scheme));
            is_blank || path_of(cause).is_some_and(|path| loaders.contains(&path))
        };
        for (url, causes) in &seen.initiators {
            if let Some(path) = path_of(url) {
                let known = obstacles.entry(path).or_default();
                *known = known.or(causes.iter().any(is_loader).then_some(IN_FRAME));
            }
        }
        for used in seen.scripts.values().filter(|used| used.is_module) {
            let paths = used.urls.iter().filter_map(|url| path_of(url));
            modules.extend(paths.clone());
            if has_import_map {
                obstacles.extend(paths.map(|path| (path, Some(IMPORTED))));
            }
        }
    }
    Ok(obstacles)
}

pub(crate) fn find_unmarkable(pages: &PageTable, origin: &Origin) -> io::Result<Unmarkable> {
    let with_maps = sites_with_import_maps(pages, origin)?;
    let mut unmarkable = Unmarkable::new();
    let (mut modules, mut read) = (HashSet::new(), HashSet::new());
    for (_, row) in pages.shown() {
        let has_map = with_maps.contains(site_of(row.url()));
        let obstacles = obstacles(row, has_map, &mut modules, origin)?;
        for &(id, purpose) in &row.served {
            let record = origin.recording.record(id)?;
            let uri = record.target_uri().unwrap_or_default();
            let obstacle = match purpose {
                Use::Frame => Some(IN_FRAME),
                Use::Page | Use::Data => None,
                Use::Other if record.media_kind() != MediaKind::Script => None,
                _ if is_of_markers(uri) => Some(MARKED),
                _ => match path_of(uri).and_then(|path| obstacles.get(&path)) {
                    Some(None) => {
                        let is_module = path_of(uri).is_some_and(|path| modules.contains(&path));
                        let sees = read.insert((record.payload, is_module))
                            && is_readable(&record)
                            && sees_marker(&origin.store.get(record.payload)?, is_module);
                        sees.then_some(SEES_MARKER)
                    }
                    Some(obstacle) => *obstacle,
                    None => Some(NEAR),
                },
            };
            unmarkable.extend(obstacle.map(|reason| (record.payload, reason)));
        }
    }
    Ok(unmarkable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_use_that_can_show_the_name_of_the_file_sees_the_marker() {
        for (code, expect) in [
            ("show(@.url)", true),
            ("show('at', @.url)", true),
            ("new URL(@.url).pathname", true),
            ("new URL('', @.url)", true),
            ("new URL('?v=2', @.url)", true),
            ("const { url } = @;", true),
            ("new URL('a.png', @.url); name = @?.url", true),
            ("new URL('a.png', @.url)", false),
            ("new URL(pick({ a })[f(b)],@.url)", false),
            (
                "p(()=>import('./a.js'),__vite__mapDeps([0,1]),@.url)",
                false,
            ),
            ("p(()=>import('./a.js'),['./a.js','./a.css'],@.url)", false),
            ("p(()=>import('./a.js'),[],@.url);p(f,void 0,@.url)", false),
            ("function __vite_legacy_guard(){@.url;import('_')}", false),
            (
                "if(typeof @.url=='string'&&(e=@.url),!e)throw'Automatic publicPath'",
                false,
            ),
            ("@.env.MODE; @&&@.hot; @.resolve('a')", false),
        ] {
            let code = code.replace('@', "import.meta");
            assert_eq!(sees_marker(code.as_bytes(), true), expect, "{code}");
            assert!(!sees_marker(code.as_bytes(), false), "{code}");
        }
        assert!(sees_marker(b"evaluate('//script[@src=\"a.js\"]')", false));
    }
}
