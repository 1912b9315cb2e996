//! What the server shows on its own origin: the list of pages, and their thumbnails.

use std::sync::Arc;

use askama::Template;
use futures_util::future::BoxFuture;
use leanwarc_archive::{ListedPage, timestamp14};
use url::Position;

use crate::answer::Replay;
use crate::message::{ClientRequest, Reply};
use crate::wayback::{parse_time, split_route};
use crate::{SERVER_NAME, warcs};

/// The host through which the list opens a page. Only the proxy answers for it, so a browser that
/// is not set up gets an error there, and not the live page.
pub const DOOR: &str = "open.leanwarc.invalid";

const PAGE_SIZE: usize = 48;
const POLICY: &str =
    "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; form-action 'self'";
const NO_PICTURE: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 9'/>";

/// Takes pictures of pages that the archive has none of. They are drawn on demand, because stored
/// ones would cost more bytes than pruning saves on a small page.
pub trait Thumbnailer: Send + Sync {
    /// A JPEG of the page, if one can be made.
    fn picture<'a>(&'a self, page: &'a ListedPage) -> BoxFuture<'a, Option<Vec<u8>>>;
}

pub(crate) struct Front {
    pub replay: Arc<Replay>,
    pub thumbnailer: Option<Box<dyn Thumbnailer>>,
    pub certificate: String,
}

struct Card<'a> {
    number: usize,
    url: &'a str,
    title: &'a str,
    timestamp: String,
    date: String,
}

#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    name: &'a str,
    proxy: &'a str,
    is_proxied: bool,
    search: String,
    all: usize,
    found: usize,
    cards: Vec<Card<'a>>,
    earlier: Option<usize>,
    later: Option<usize>,
}

/// Whether a page of another origin caused the request. Browsers let no script hide that.
fn is_foreign(asked: &ClientRequest) -> bool {
    let own = asked.url.origin();
    let names_other = |header| {
        asked
            .header(header)
            .is_some_and(|url| url::Url::parse(url).map(|url| url.origin()) != Ok(own.clone()))
    };
    matches!(
        asked.header("sec-fetch-site"),
        Some("cross-site" | "same-site")
    ) || names_other("origin")
        || names_other("referer")
}

impl Front {
    pub async fn answer(&self, asked: ClientRequest, is_proxied: bool) -> Reply {
        let thumbnail = asked
            .url
            .path()
            .strip_prefix("/thumbnail/")
            .and_then(|number| number.parse().ok());
        let mut reply = match (asked.url.path(), thumbnail) {
            _ if is_foreign(&asked) => Reply::text(
                403,
                "Other pages cannot use this address. Type it into the address bar.",
            ),
            ("/", _) => self.list(&asked, is_proxied),
            ("/ca.pem", _) => Reply::new(200, "application/x-pem-file", self.certificate.as_str()),
            (_, Some(number)) => self.thumbnail(number).await,
            (path, _)
                if let Some((name, packs)) = path
                    .strip_prefix("/warcs/")
                    .zip(self.replay.library.packs()) =>
            {
                let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
                let answer = || warcs::answer(packs, &name, &asked, self.replay.library.store());
                tokio::task::block_in_place(answer).unwrap_or_else(|fault| Reply::text(500, fault))
            }
            _ => tokio::task::block_in_place(|| self.replay.answer_route(&asked)).unwrap_or_else(
                || {
                    Reply::text(
                        404,
                        "There is no such route. Captures are at /<timestamp>id_/<url>.",
                    )
                },
            ),
        };
        if reply.head.get("content-security-policy").is_none() {
            reply.head.set("Content-Security-Policy", POLICY);
        }
        let guards = [
            ("Server", SERVER_NAME),
            ("Cache-Control", "no-store"),
            ("X-Frame-Options", "DENY"),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("Referrer-Policy", "no-referrer"),
        ];
        guards
            .into_iter()
            .fold(reply, |reply, (name, value)| reply.with(name, value))
    }

    /// Answers for [`DOOR`]: notes the time that the reader chose, and sends them to the page.
    pub fn open(&self, asked: &ClientRequest) -> Reply {
        let route = split_route(&asked.url[Position::BeforePath..Position::AfterQuery][1..]);
        let Some((time, url)) = route.and_then(|(digits, url)| Some((parse_time(digits)?, url)))
        else {
            return Reply::text(
                404,
                format!("Pages are at http://{DOOR}/<timestamp>/<url>."),
            );
        };
        self.replay.snapshots.lock().choose(&url, time);
        Reply::redirect(url).with("Cache-Control", "no-store")
    }

    fn list(&self, asked: &ClientRequest, is_proxied: bool) -> Reply {
        let library = &self.replay.library;
        let search = asked.parameter("q").unwrap_or_default();
        let words: Vec<_> = search.split_whitespace().map(str::to_lowercase).collect();
        let cards = library.pages.iter().enumerate().map(|(number, page)| Card {
            number,
            url: &page.url,
            title: page.title.as_ref().unwrap_or(&page.url),
            timestamp: timestamp14(page.date.unwrap_or_else(jiff::Timestamp::now)),
            date: page
                .date
                .map(|date| date.strftime("%Y-%m-%d %H:%M UTC").to_string())
                .unwrap_or_default(),
        });
        let is_found = |card: &Card| {
            let text = format!("{} {} {}", card.title, card.url, card.date).to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        let cards: Vec<_> = cards.filter(is_found).collect();
        let from = asked
            .parameter("from")
            .and_then(|from| from.parse().ok())
            .unwrap_or(0)
            .min(cards.len());
        let list = List {
            name: &library.name,
            proxy: &asked.url[Position::BeforeHost..Position::AfterPort],
            is_proxied,
            all: library.pages.len(),
            found: cards.len(),
            earlier: (from > 0).then(|| from.saturating_sub(PAGE_SIZE)),
            later: Some(from + PAGE_SIZE).filter(|next| *next < cards.len()),
            cards: cards.into_iter().skip(from).take(PAGE_SIZE).collect(),
            search,
        };
        list.render().map_or_else(
            |fault| Reply::text(500, fault),
            |html| Reply::new(200, "text/html; charset=utf-8", html),
        )
    }

    async fn thumbnail(&self, number: usize) -> Reply {
        let library = &self.replay.library;
        let Some(page) = library.pages.get(number) else {
            return Reply::text(404, "There is no such page.");
        };
        let apart = |at: &&usize| {
            library.captures[**at]
                .date
                .duration_since(page.date.unwrap_or_default())
                .abs()
        };
        let stored = library
            .pictures
            .get(&page.url)
            .and_then(|pictures| pictures.iter().min_by_key(apart));
        let stored =
            stored.and_then(|&at| library.store().get(library.record(at).ok()?.payload).ok());
        let picture = match (stored, &self.thumbnailer) {
            (None, Some(thumbnailer)) => thumbnailer.picture(page).await,
            (stored, _) => stored,
        };
        picture.map_or_else(
            || Reply::new(200, "image/svg+xml", NO_PICTURE),
            |picture| Reply::new(200, "image/jpeg", picture),
        )
    }
}
