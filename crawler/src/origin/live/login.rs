//! The state of a login while a crawl goes on: its cookies, its storage, and the secrets among them.
//! All pages share it, as the tabs of a browser do.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use url::Url;

use crate::discover::site::domain_of;
use crate::origin::live::cookies::{Jar, Site, Stored, parse_cookie};
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::live::vault::{Issued, Keys, Vault};
use crate::secrets::judging::{Secret, Sign, secrets_in, tokens_in};
use crate::secrets::registry::Secrets;

#[derive(Default)]
pub(crate) struct Login {
    pub secrets: Secrets,
    pub jar: Jar,
    /// The local storage of each origin, as pages are to see it.
    pub storage: HashMap<url::Origin, Vec<(String, String)>>,
    /// Whether the user wants its secrets archived, so that none gets a stand-in.
    are_recorded: bool,
    /// The seeds. They are the addresses of the archive, so what stands in them is public.
    seeds: String,
    keys: Keys,
    vault: Mutex<Option<Vault>>,
    /// The registered domains that have been given credentials.
    domains: Mutex<HashSet<String>>,
    /// Where each page has ended up that redirects to another site.
    moved: Mutex<HashMap<Url, Url>>,
    has_news: AtomicBool,
}

fn is_same_site(a: &Url, b: &Url) -> bool {
    a.scheme() == b.scheme() && domain_of(a) == domain_of(b)
}

fn name_of(pair: &str) -> &str {
    pair.split('=').next().unwrap_or_default().trim()
}

fn secrets_of(cookie: &Stored) -> Vec<Secret> {
    let sign = if cookie.http_only() == Some(true) {
        Sign::Name
    } else {
        Sign::Nothing
    };
    secrets_in(cookie.name(), cookie.value(), sign)
}

impl Login {
    pub(super) fn new(keys: Keys, are_recorded: bool, seeds: String) -> Self {
        Self {
            secrets: Secrets::new(keys.salt),
            keys,
            are_recorded,
            seeds,
            ..Self::default()
        }
    }

    /// Whether `url` is on a domain that has been given credentials.
    pub fn covers(&self, url: &Url) -> bool {
        self.domains.lock().contains(domain_of(url))
    }

    pub fn cover(&self, url: &Url) {
        self.domains.lock().insert(domain_of(url).into());
    }

    /// Those of `found` that get a stand-in. What only looks like a secret is none if a seed or the
    /// `address` that it has come from spells it out, as with the number of the last order that was shown.
    fn private(&self, mut found: Vec<Secret>, address: &str) -> Vec<Secret> {
        let is_public = |text: &str| self.seeds.contains(text) || address.contains(text);
        found.retain(|own| {
            !self.are_recorded && (own.sign > Sign::Nothing || !is_public(&own.text))
        });
        found
    }

    /// Takes the secrets in what the user has given for `url`.
    pub fn add_given(&self, found: Vec<Secret>, url: &Url) {
        for secret in self.private(found, url.as_str()) {
            self.secrets.add(&secret, Some(domain_of(url)));
        }
    }

    pub fn add_given_cookie(&self, header: &str, site: &Url) {
        self.add_given(
            parse_cookie(header, site)
                .iter()
                .flat_map(secrets_of)
                .collect(),
            site,
        );
    }

    /// A `value` of the user's or a site's, with a stand-in for each of the secrets `found` in it.
    pub fn shown(&self, value: &str, found: Vec<Secret>, url: &Url) -> String {
        let mut shown = value.to_owned();
        self.secrets.mask_str(&mut shown, None);
        let secrets = self.private(found, url.as_str());
        self.secrets.hide(
            &shown,
            &Vec::from_iter(secrets.iter().map(|own| &*own.text)),
        )
    }

    /// A cookie's value as the browser and the archive get it. One that no script can read has no use there.
    fn shown_value(&self, cookie: &Stored, url: &Url) -> String {
        if cookie.http_only() == Some(true) && !self.are_recorded {
            self.secrets.hide(cookie.value(), &[cookie.value()])
        } else {
            self.shown(cookie.value(), secrets_of(cookie), url)
        }
    }

    /// Takes up what earlier processes have been issued, and keeps what this one is at `path`.
    pub fn keep_vault(&self, path: &Path) -> io::Result<()> {
        let take = |issued| match issued {
            Issued::Cookie { sender, header } => {
                self.cover(&sender);
                self.jar.set(&header, &sender);
                let found = parse_cookie(&header, &sender)
                    .iter()
                    .flat_map(secrets_of)
                    .collect();
                self.add_issued(found, sender.as_str(), domain_of(&sender));
            }
            Issued::Token { text, holder } => {
                let secret = Secret {
                    text,
                    sign: Sign::Name,
                    is_distinct: true,
                };
                self.secrets.add(&secret, Some(&holder));
            }
        };
        let mut vault = self.vault.lock();
        // An earlier opening of this run has the file's lock.
        *vault = None;
        *vault = Some(Vault::open(path, self.keys, take)?);
        Ok(())
    }

    fn keep(&self, issued: &Issued) -> io::Result<()> {
        self.vault
            .lock()
            .iter_mut()
            .try_for_each(|vault| vault.add(issued))
    }

    /// Gives those of `found` that are news.
    fn add_issued(&self, found: Vec<Secret>, address: &str, holder: &str) -> Vec<Secret> {
        let mut news = self.private(found, address);
        news.retain_mut(|secret| {
            secret.is_distinct &= !self.seeds.contains(&secret.text);
            self.secrets.add(secret, Some(holder))
        });
        self.has_news.fetch_or(!news.is_empty(), Ordering::Relaxed);
        news
    }

    /// Whether a secret has become known since the last call. What was saved before may hold it.
    pub fn take_news(&self) -> bool {
        self.has_news.swap(false, Ordering::Relaxed)
    }

    /// Takes the tokens in a `text` that a page of `holder` has exchanged with a site.
    pub fn learn(&self, text: &[u8], holder: &str) -> io::Result<()> {
        let mut news = self.add_issued(tokens_in(text), "", holder).into_iter();
        news.try_for_each(|Secret { text, .. }| {
            self.keep(&Issued::Token {
                text,
                holder: holder.into(),
            })
        })
    }

    /// Takes a `Set-Cookie` header, and puts a stand-in for its secrets in it.
    pub fn take_cookie(&self, header: &mut String, url: &Url, site: Site) -> io::Result<()> {
        // A cookie that a browser refuses may still have a value that the server accepts.
        let bare = || parse_cookie(header.split(';').next()?, url);
        let Some(cookie) = parse_cookie(header, url).or_else(bare) else {
            return Ok(());
        };
        let is_taken = self.jar.set_from(header, url, site);
        let news = self.add_issued(secrets_of(&cookie), url.as_str(), domain_of(url));
        if is_taken || !news.is_empty() {
            self.keep(&Issued::Cookie {
                sender: url.clone(),
                header: header.clone(),
            })?;
        }
        if let Some((name, rest)) = header.split_once('=') {
            let shown = rest.replacen(cookie.value(), &self.shown_value(&cookie, url), 1);
            *header = format!("{name}={shown}");
        }
        Ok(())
    }

    /// The cookies that the scripts of a document at `url` can read, each as a script would set it.
    pub fn readable_cookies(&self, url: &Url, site: Site) -> Vec<String> {
        let mut all = self.jar.matching(url, site);
        all.retain(|cookie| cookie.http_only() != Some(true));
        let spell = |cookie: &Stored| {
            let mut shown = (**cookie).clone();
            shown.set_value(self.shown_value(cookie, url));
            shown.set_path(String::from(&cookie.path));
            // The archive's clock and a reader's differ.
            shown.unset_expires();
            shown.set_max_age(None);
            shown.to_string()
        };
        all.iter().map(spell).collect()
    }

    /// The document in the tab that sends `outgoing`.
    pub fn top_of(&self, outgoing: Outgoing) -> Url {
        let moved = self.moved.lock();
        moved.get(outgoing.page).unwrap_or(outgoing.page).clone()
    }

    /// Where a request for `url` comes from. A page is opened as if its URL had been typed.
    pub fn site_of(&self, url: &Url, outgoing: Outgoing) -> Site {
        if outgoing.urgency != Urgency::Page {
            let top = self.top_of(outgoing);
            let mut around = outgoing.frames.iter().chain([&top]);
            return if around.all(|document| is_same_site(document, url)) {
                Site::Same
            } else {
                Site::Cross
            };
        }
        let mut moved = self.moved.lock();
        if is_same_site(url, outgoing.page) {
            moved.remove(outgoing.page);
        } else {
            moved.insert(outgoing.page.clone(), url.clone());
        }
        if domain_of(url) == domain_of(outgoing.page) {
            Site::Same
        } else {
            Site::CrossNavigation
        }
    }

    /// The cookies of a request, from the jar's, the `given` ones and the browser's `own`. The browser
    /// knows better what a script has set. But the jar has the last secret that any tab was issued, unless
    /// the request `repeats` the browser's, as a guard against forgery does.
    pub fn cookies_for(
        &self,
        url: &Url,
        site: Site,
        given: &[&str],
        own: &[&str],
        repeats: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let mut own = Vec::from_iter(own.iter().map(|pair| {
            let mut real = Vec::from(*pair);
            let is_secret = self.secrets.unmask(&mut real, &[domain_of(url)]);
            let is_current = !is_secret
                || pair
                    .split_once('=')
                    .is_some_and(|(_, value)| repeats(value));
            (String::from_utf8_lossy(&real).into_owned(), is_current)
        }));
        let mut all = Vec::new();
        for cookie in self.jar.matching(url, site) {
            let same = own
                .iter()
                .position(|(pair, _)| name_of(pair) == cookie.name());
            all.push(match same.map(|at| own.remove(at)) {
                Some((pair, true)) if cookie.http_only() != Some(true) => pair,
                _ => cookie.stripped().to_string(),
            });
        }
        let given = given.iter().filter(|_| site != Site::Cross);
        for pair in given
            .map(ToString::to_string)
            .chain(own.into_iter().map(|(pair, _)| pair))
        {
            if all.iter().all(|held| name_of(held) != name_of(&pair)) {
                all.push(pair);
            }
        }
        all
    }
}
