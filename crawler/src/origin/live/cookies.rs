//! A jar of cookies, for a login and for the requests that no browser makes. The crate parses, matches
//! and expires them. This adds what RFC 6265bis says of their order and of `SameSite`.

use std::cmp::Reverse;

use cookie_store::CookieStore;
use leanwarc_archive::Record;
use parking_lot::Mutex;
use url::Url;

/// A `Set-Cookie` header, with the URL that sent it.
pub type Cookie = (Url, String);

/// The cookies that a response sets.
pub(crate) fn cookies_set_by(response: &Record) -> Vec<Cookie> {
    let Some((url, http)) = response.url().zip(response.http.as_ref()) else {
        return Vec::new();
    };
    http.all("set-cookie")
        .map(|header| (url.clone(), header.into()))
        .collect()
}

/// Where a request comes from, as `SameSite` tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Same,
    /// Another site sends the whole tab here, with a `GET`.
    CrossNavigation,
    Cross,
}

impl Site {
    /// A cookie that does not state `SameSite` counts as `Lax`.
    fn admits(self, cookie: &Stored) -> bool {
        match self {
            Self::Same => true,
            Self::CrossNavigation => !cookie.same_site().is_some_and(|rule| rule.is_strict()),
            Self::Cross => cookie.same_site().is_some_and(|rule| rule.is_none()),
        }
    }
}

pub(crate) type Stored = cookie_store::Cookie<'static>;

/// A `Set-Cookie` header from `url`, unless a browser would refuse it.
pub(crate) fn parse_cookie(header: &str, url: &Url) -> Option<Stored> {
    let cookie = cookie_store::Cookie::parse(header, url).ok()?.into_owned();
    let is_too_wide = |domain| psl::domain_str(domain).is_none() && url.host_str() != Some(domain);
    (!cookie.domain().is_some_and(is_too_wide)).then_some(cookie)
}

#[derive(Default)]
pub(crate) struct Jar(Mutex<CookieStore>);

impl Jar {
    /// Takes a `Set-Cookie` header. False if it is malformed or has expired.
    pub fn set(&self, header: &str, url: &Url) -> bool {
        self.set_from(header, url, Site::Same)
    }

    /// The same for the response to a request from `site`.
    pub fn set_from(&self, header: &str, url: &Url, site: Site) -> bool {
        let cookie =
            parse_cookie(header, url).filter(|cookie| site != Site::Cross || site.admits(cookie));
        cookie.is_some_and(|cookie| self.0.lock().insert(cookie, url).is_ok())
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().iter_unexpired().next().is_none()
    }

    pub fn take_from(&self, response: &Record) {
        cookies_set_by(response)
            .iter()
            .for_each(|(url, header)| _ = self.set(header, url));
    }

    /// The cookies for a request from `site`: those with longer paths first, and then the older ones.
    pub fn matching(&self, url: &Url, site: Site) -> Vec<Stored> {
        let mut all = Vec::from_iter(self.0.lock().matches(url).into_iter().cloned());
        all.retain(|cookie| site.admits(cookie));
        all.sort_by_key(|cookie| Reverse(cookie.path.len()));
        all
    }

    /// Those of a page for its own requests, each as `name=value`.
    pub fn pairs(&self, url: &Url) -> Vec<String> {
        let all = self.matching(url, Site::Same).into_iter();
        all.map(|cookie| cookie.stripped().to_string()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cookies_go_where_and_in_the_order_that_a_browser_sends_them() {
        let (jar, url) = (
            Jar::default(),
            "https://www.a.co.uk/in/side".parse().unwrap(),
        );
        for header in [
            "z=1; Path=/",
            "strict=1; Path=/; SameSite=Strict",
            "none=1; Path=/; SameSite=None; Secure",
            "deep=1; Path=/in",
            "z=2; Path=/",
            "wide=1; Path=/; Domain=co.uk",
        ] {
            jar.set(header, &url);
        }
        jar.set_from("foreign=1", &url, Site::Cross);
        assert_eq!(jar.pairs(&url), ["deep=1", "z=2", "strict=1", "none=1"]);
        for (site, expect) in [
            (Site::CrossNavigation, "deep z none"),
            (Site::Cross, "none"),
        ] {
            let sent = jar.matching(&url, site);
            assert_eq!(
                Vec::from_iter(sent.iter().map(|own| own.name())).join(" "),
                expect
            );
        }
    }
}
