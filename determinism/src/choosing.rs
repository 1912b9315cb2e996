//! Chooses the recording that answers a request. It refuses rather than guesses.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use url::Url;

use crate::likeness::likeness;
use crate::matching::{Family, sameness};
use crate::{Closeness, UrlIndex};

/// A beacon may be recorded under a million URLs that are all alike. So many of them are weighed.
const MAX_CANDIDATES: usize = 200;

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
        match media_type.split([';', ',']).next().unwrap_or_default().to_ascii_lowercase() {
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

    /// The hashes of its page's URL and site.
    fn page(&self) -> Option<(u64, u64)> {
        self.referrer.map(|page| (hash(page), hash(page.split('/').nth(2))))
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

#[derive(Clone, Debug)]
struct Offer<T> {
    value: T,
    kind: Kind,
    time: i64,
    page: Option<(u64, u64)>,
    content: u64,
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
        let offer =
            Offer { value, kind: request.kind, time: request.time, page: request.page(), content: hash(content) };
        self.0.insert(&request.key(), offer);
    }

    /// Every recording of a request, up to [`Closeness::Canonical`] and in the order of insertion.
    pub fn all(&self, key: &Url) -> Vec<(Closeness, &T)> {
        self.0.find(key).map(|(closeness, offer)| (closeness, &offer.value)).collect()
    }

    /// The best answer that is at least as close as `loosest`: by its URL, then its page, then its time.
    /// `fit` rules a recording out with `None`. The recording of a `GET` also answers a `HEAD`.
    pub fn best(
        &self,
        request: &Request,
        loosest: Closeness,
        fit: impl Fn(&T) -> Option<Fit>,
    ) -> Option<(Closeness, &T)> {
        let find = |method| self.best_of_method(&Request { method, ..*request }, loosest, &fit);
        find(request.method).or_else(|| find(Some("GET").filter(|_| request.method == "HEAD")?))
    }

    fn best_of_method(
        &self,
        request: &Request,
        loosest: Closeness,
        fit: &impl Fn(&T) -> Option<Fit>,
    ) -> Option<(Closeness, &T)> {
        let (key, page) = (request.key(), request.page());
        let rank = |offer: &Offer<T>| {
            // A site's pages all send one `Referer` to other hosts, and so do its snapshots. So time
            // decides first, in steps of about a crawl's length.
            let apart = offer.time.abs_diff(request.time);
            (apart / 3_600_000, page.is_none() || offer.page != page, apart)
        };
        let same = |family, limit| {
            let found = self.0.family(family, &key).take(limit).filter_map(|(url, offer)| {
                let closeness = Some(sameness(url, &key)).filter(|closeness| *closeness <= loosest)?;
                let fit = fit(&offer.value)?;
                Some(((fit == Fit::Poor, closeness, fit, rank(offer)), offer))
            });
            // Of equals, the last in the chain is the first that was recorded.
            found.reduce(|best, next| if next.0 <= best.0 { next } else { best })
        };
        let exact = same(Family::Same, usize::MAX);
        let whole = exact.filter(|((is_poor, ..), _)| !is_poor);
        if let Some(((_, closeness, ..), offer)) = whole.or_else(|| same(Family::Canonical, MAX_CANDIDATES)).or(exact) {
            return Some((closeness, &offer.value));
        }
        if loosest <= Closeness::Canonical {
            return None;
        }

        let alike = self.0.family(Family::Alike, &key).take(MAX_CANDIDATES).filter_map(|(url, offer)| {
            let fit = fit(&offer.value).filter(|_| [Kind::Other, offer.kind].contains(&request.kind))?;
            let likeness = likeness(&key, &Url::parse(url).ok()?).filter(|found| found.closeness <= loosest)?;
            let is_foreign = page.zip(offer.page).is_some_and(|(own, other)| own.1 != other.1);
            let is_guess = likeness.is_doubtful && (is_foreign || request.kind == Kind::Document);
            (!is_guess).then_some((
                (likeness.closeness, likeness.is_doubtful, fit, rank(offer)),
                likeness.distance,
                offer,
            ))
        });
        let alike: Vec<_> = alike.collect();
        let tier = |&((closeness, is_doubtful, fit, (hours, is_other_page, _)), ..): &(_, usize, &Offer<T>)| {
            (closeness, is_doubtful, fit, hours, is_other_page)
        };
        let best = alike.iter().min_by_key(|found| (tier(found), found.1, found.0))?;
        // If URLs that differ in this way have had other bodies, the difference selects content.
        let is_disproved =
            best.0.1 && alike.iter().any(|other| tier(other) == tier(best) && other.2.content != best.2.content);
        (!is_disproved).then_some((best.0.0, &best.2.value))
    }
}
