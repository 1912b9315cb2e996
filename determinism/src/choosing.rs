//! Chooses the recording that answers a request. It refuses rather than guesses.
//!
//! Exploring and replay use this one matcher, so what replay answers, exploring has seen answered.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use url::Url;

use crate::likeness::{Likeness, likeness};
use crate::matching::{Closeness, Family, UrlIndex, sameness};

/// A beacon may be recorded under a million URLs that are all alike. So many of them are weighed.
pub const MAX_CANDIDATES: usize = 200;
/// Telling a variant takes reading its record, so only the likeliest few are looked at.
const MAX_VARIANTS: usize = 24;

/// Answers to one request of a page that follow each other within so many milliseconds are given in
/// turn.
pub const MAX_TURN_GAP: u64 = 60_000;
/// About the length of a crawl, in milliseconds. Recordings that lie further apart belong to other
/// snapshots.
const HOUR: u64 = 3_600_000;

/// The types of resource that cannot stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// HTML.
    Document,
    /// JavaScript.
    Script,
    /// CSS.
    Style,
    /// A picture.
    Image,
    /// Anything else.
    Other,
}

impl Kind {
    /// The kind that a `Content-Type` or the start of an `Accept` header names.
    pub fn of(media_type: &str) -> Self {
        match media_type
            .split([';', ','])
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase()
        {
            name if name.starts_with("image/") => Self::Image,
            name if name.contains("html") => Self::Document,
            name if name.contains("javascript") || name.contains("ecmascript") => Self::Script,
            name if name.ends_with("/css") => Self::Style,
            _ => Self::Other,
        }
    }
}

/// A request, as it was recorded or as it is made now.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Its URL.
    pub url: &'a Url,
    /// Its method.
    pub method: &'a str,
    /// Its body as a query string.
    pub posted: &'a str,
    /// Its `Referer`, which tells the page.
    pub referrer: Option<&'a str>,
    /// The type that it got or wants. [`Kind::Other`] takes any.
    pub kind: Kind,
    /// Its time, or that of its page, in milliseconds.
    pub time: i64,
}

impl Request<'_> {
    /// The URL that it is indexed by. The method and the body are parameters of it.
    pub fn key(&self) -> Cow<'_, Url> {
        if self.method == "GET" {
            return Cow::Borrowed(self.url);
        }
        let mut url = self.url.clone();
        url.set_query(Some(&format!(
            "{}&__method_id={}&{}",
            self.url.query().unwrap_or_default(),
            self.method,
            self.posted
        )));
        Cow::Owned(url)
    }

    fn page(&self) -> Option<Page> {
        self.referrer.map(|page| Page {
            url: hash(page),
            site: hash(page.split('/').nth(2)),
        })
    }
}

/// The page that makes a request, in hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Page {
    url: u64,
    site: u64,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A recording that answers a request, with its URL.
type Found<'a, T> = (Closeness, &'a str, &'a Offer<T>);

#[derive(Clone, Debug)]
struct Offer<T> {
    value: T,
    kind: Kind,
    time: i64,
    page: Option<Page>,
    content: u64,
}

/// How well a recording suits a request by its time and its page. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// A site's pages all send one `Referer` to other hosts, and so do its snapshots. So time
    /// decides first, in steps of about a crawl's length.
    hours_apart: u64,
    is_of_other_page: bool,
    apart: u64,
}

impl<T> Offer<T> {
    fn rank(&self, request: &Request, page: Option<Page>) -> Rank {
        let apart = self.time.abs_diff(request.time);
        Rank {
            hours_apart: apart / HOUR,
            is_of_other_page: page.is_none() || self.page != page,
            apart,
        }
    }
}

/// A recording whose URL is only like the one that is asked for.
struct NearMiss<'a, T> {
    likeness: Likeness,
    fit: Fit,
    rank: Rank,
    url: &'a str,
    offer: &'a Offer<T>,
}

impl<T> NearMiss<'_, T> {
    /// The same for two that only a few characters or minutes set apart. Less is better.
    fn tier(&self) -> impl Ord + use<T> {
        let url = (self.likeness.closeness, self.likeness.is_doubtful);
        (
            url,
            self.fit,
            self.rank.hours_apart,
            self.rank.is_of_other_page,
        )
    }
}

/// What a caller knows of a recording, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The page that asks is known to have loaded it.
    Own,
    /// Nothing speaks for or against it.
    Plain,
    /// It will do if there is no other: it is cut short, say.
    Poor,
}

/// Recordings by their requests.
#[derive(Clone, Debug)]
pub struct Matcher<T>(UrlIndex<Offer<T>>);

impl<T> Default for Matcher<T> {
    fn default() -> Self {
        Self(UrlIndex::default())
    }
}

impl<T> Matcher<T> {
    /// Adds a recording. `content` is the same for equal bodies.
    pub fn insert(&mut self, request: &Request, content: impl Hash, value: T) {
        let offer = Offer {
            value,
            kind: request.kind,
            time: request.time,
            page: request.page(),
            content: hash(content),
        };
        self.0.insert(&request.key(), offer);
    }

    /// Every recording of a request, up to [`Closeness::Canonical`] and in the order of insertion.
    pub fn all(&self, key: &Url) -> Vec<(Closeness, &T)> {
        let family = self.0.family(Family::Canonical, key);
        let mut all = Vec::from_iter(family.map(|(url, offer)| (sameness(url, key), &offer.value)));
        all.reverse();
        all
    }

    /// The best answer that is at least as close as `loosest`: by its URL, then its page, then its
    /// time. `fit` rules a recording out with `None`. The recording of a `GET` also answers a
    /// `HEAD`.
    pub fn best(
        &self,
        request: &Request,
        loosest: Closeness,
        fit: impl Fn(&T) -> Option<Fit>,
    ) -> Option<(Closeness, &T)> {
        self.find(request, loosest, &fit)
            .map(|(closeness, _, offer)| (closeness, &offer.value))
    }

    /// As [`best`](Self::best), for a URL that has had several answers in one crawl.
    ///
    /// A recording that is the `variant` asked for comes before one that is not. If the reader
    /// `has_had` the answer already, it gets the next one that its page got at capture, and in the
    /// end the last one again.
    pub fn best_in_turn(
        &self,
        request: &Request,
        loosest: Closeness,
        fit: impl Fn(&T) -> Option<Fit>,
        variant: impl Fn(&T) -> bool,
        has_had: impl Fn(&T) -> bool,
    ) -> Option<(Closeness, &T)> {
        let (closeness, url, best) = self.find(request, loosest, &fit)?;
        let page = request.page();
        let is_poor = fit(&best.value) == Some(Fit::Poor);
        let is_sibling = |(other, offer): &(&str, &Offer<T>)| {
            *other == url
                && offer.time.abs_diff(best.time) < HOUR
                && fit(&offer.value).is_some_and(|fit| is_poor || fit != Fit::Poor)
        };
        let mut siblings: Vec<_> = self
            .0
            .family(Family::Same, &Url::parse(url).ok()?)
            .filter(is_sibling)
            .map(|(_, offer)| offer)
            .collect();
        if siblings.len() < 2 {
            return Some((closeness, &best.value));
        }
        siblings.reverse();
        siblings.sort_by_key(|offer| offer.time);

        let mut ranked: Vec<_> = (0..siblings.len()).collect();
        ranked.sort_by_cached_key(|at| {
            (fit(&siblings[*at].value), siblings[*at].rank(request, page))
        });
        let suited = ranked
            .iter()
            .take(MAX_VARIANTS)
            .find(|at| variant(&siblings[**at].value));
        let nearest = siblings[*suited.unwrap_or(&ranked[0])];
        // A crawl fetches a document before a browser is free for it, so the page may reload itself
        // much later.
        let longest_gap = if nearest.kind == Kind::Document {
            HOUR
        } else {
            MAX_TURN_GAP
        };
        siblings.retain(|offer| {
            [nearest.page, page].contains(&offer.page) && fit(&offer.value) == fit(&nearest.value)
        });
        let mut series =
            siblings.chunk_by(|before, next| next.time.abs_diff(before.time) <= longest_gap);
        let is_nearest = |offer: &&Offer<T>| std::ptr::eq(*offer, nearest);
        let turns = series.find(|turns| turns.iter().any(is_nearest))?;
        // The last answer is the nearest to a page that is later than all of them, but it is not
        // that page's first.
        let is_over = page.is_some()
            && nearest.page == page
            && turns.iter().all(|offer| offer.time < request.time);
        let start = if is_over && nearest.kind != Kind::Document {
            0
        } else {
            turns.iter().position(is_nearest)?
        };
        let mut answer = nearest;
        for next in turns[start..]
            .iter()
            .filter(|offer| suited.is_none() || variant(&offer.value))
        {
            answer = next;
            if !has_had(&answer.value) {
                break;
            }
        }
        Some((closeness, &answer.value))
    }

    fn find(
        &self,
        request: &Request,
        loosest: Closeness,
        fit: &impl Fn(&T) -> Option<Fit>,
    ) -> Option<Found<'_, T>> {
        let find = |method| self.best_of_method(&Request { method, ..*request }, loosest, fit);
        find(request.method).or_else(|| find(Some("GET").filter(|_| request.method == "HEAD")?))
    }

    fn best_of_method(
        &self,
        request: &Request,
        loosest: Closeness,
        fit: &impl Fn(&T) -> Option<Fit>,
    ) -> Option<Found<'_, T>> {
        let key = request.key();
        let page = request.page();
        let rank = |offer: &Offer<T>| offer.rank(request, page);
        let same = |family, limit| {
            let found = self
                .0
                .family(family, &key)
                .take(limit)
                .filter_map(|(url, offer)| {
                    let closeness =
                        Some(sameness(url, &key)).filter(|closeness| *closeness <= loosest)?;
                    let fit = fit(&offer.value)?;
                    Some(((fit == Fit::Poor, closeness, fit, rank(offer)), url, offer))
                });
            // Of equals, the last in the chain is the first that was recorded.
            found.reduce(|best, next| if next.0 <= best.0 { next } else { best })
        };
        let exact = same(Family::Same, usize::MAX);
        let whole = exact.filter(|((is_poor, ..), ..)| !is_poor);
        if let Some(((_, closeness, ..), url, offer)) = whole
            .or_else(|| same(Family::Canonical, MAX_CANDIDATES))
            .or(exact)
        {
            return Some((closeness, url, offer));
        }
        if loosest <= Closeness::Canonical {
            return None;
        }

        let alike = self
            .0
            .family(Family::Alike, &key)
            .take(MAX_CANDIDATES)
            .filter_map(|(url, offer)| {
                let fit = fit(&offer.value)
                    .filter(|_| [Kind::Other, offer.kind].contains(&request.kind))?;
                let likeness = likeness(&key, &Url::parse(url).ok()?)
                    .filter(|found| found.closeness <= loosest)?;
                let is_foreign = page
                    .zip(offer.page)
                    .is_some_and(|(own, other)| own.site != other.site);
                let is_guess =
                    likeness.is_doubtful && (is_foreign || request.kind == Kind::Document);
                (!is_guess).then(|| NearMiss {
                    likeness,
                    fit,
                    rank: rank(offer),
                    url,
                    offer,
                })
            });
        let alike: Vec<_> = alike.collect();
        let order = |miss: &&NearMiss<T>| (miss.tier(), miss.likeness.distance, miss.rank);
        let best = alike.iter().min_by_key(order)?;
        // If URLs that differ in this way have had other bodies, the difference selects content.
        let differs = |other: &NearMiss<T>| {
            other.tier() == best.tier() && other.offer.content != best.offer.content
        };
        let is_disproved = best.likeness.is_doubtful && alike.iter().any(differs);
        (!is_disproved).then_some((best.likeness.closeness, best.url, best.offer))
    }
}
