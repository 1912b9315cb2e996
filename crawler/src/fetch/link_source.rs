//! The cookies that a click on a link would send.

use std::collections::HashSet;
use std::sync::Arc;

use url::Url;

use crate::discover::reference::Role;
use crate::fetch::headers::{headers_of, referrer};
use crate::origin::live::cookies::{Cookie, Jar};

/// A page that has links, with the cookies that it was given.
pub struct LinkSource {
    url: Url,
    jar: Jar,
}

impl LinkSource {
    /// `None` for a page without cookies, whose links need nothing of it.
    pub fn new(url: &Url, cookies: &[Cookie]) -> Option<Arc<Self>> {
        let jar = Jar::default();
        cookies
            .iter()
            .for_each(|(sender, header)| _ = jar.set(header, sender));
        (!jar.is_empty()).then(|| {
            Arc::new(Self {
                url: url.clone(),
                jar,
            })
        })
    }

    /// Whether a click on a link to `url` sends any of its cookies.
    pub fn has_cookies_for(&self, url: &Url) -> bool {
        !self.jar.pairs(url).is_empty()
    }

    /// The headers of such a click, if it does. The cookies in `own` prevail.
    pub(super) fn headers_of_click(&self, url: &Url, own: &Jar) -> Option<Vec<(String, String)>> {
        let linked = Some(self.jar.pairs(url)).filter(|pairs| !pairs.is_empty())?;
        let mut cookies = own.pairs(url);
        let name = |cookie: &String| cookie.split('=').next().map(String::from);
        let taken: HashSet<_> = cookies.iter().map(name).collect();
        cookies.extend(
            linked
                .into_iter()
                .filter(|pair| !taken.contains(&name(pair))),
        );
        Some(headers_of(Role::Link, referrer(&self.url, url), &cookies))
    }
}
