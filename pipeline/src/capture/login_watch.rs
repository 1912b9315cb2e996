//! Notices the pages of a crawl that end at a login form, and warns of each site that has such.

use std::collections::HashSet;
use std::io;

use leanwarc_eval::LoginWall;
use url::{Position, Url};

use crate::context::run_context::RunContext;
use crate::pages::row::{PageRow, site_of};

const LOGIN_WORDS: [&str; 8] = [
    "login",
    "logon",
    "signin",
    "sso",
    "oauth",
    "oauth2",
    "authorize",
    "servicelogin",
];

/// Whether the host or the path of `url` has a word that logins go by.
fn is_named_as_login(url: &Url) -> bool {
    let name = url[Position::BeforeHost..Position::AfterPath].to_ascii_lowercase();
    let joined = name.replace("-in", "in").replace("_in", "in");
    let mut words = joined.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| LOGIN_WORDS.contains(&word))
}

fn without_query(url: &Url) -> &str {
    &url[..Position::AfterPath]
}

pub(crate) struct LoginWatch<'a> {
    run: &'a RunContext<'a>,
    has_credentials: bool,
    /// The URLs of the documents that ask for a password, without their queries.
    forms: HashSet<String>,
    warned_sites: HashSet<String>,
}

impl<'a> LoginWatch<'a> {
    pub fn new(run: &'a RunContext<'a>, has_credentials: bool) -> Self {
        Self {
            run,
            has_credentials,
            forms: HashSet::new(),
            warned_sites: HashSet::new(),
        }
    }

    /// Marks `row` if it has ended at a login form, as far as is known by now.
    pub fn check(&mut self, row: &mut PageRow) -> io::Result<()> {
        let document = row.document(self.run.recording())?;
        let Some(shown) = document.and_then(|document| document.url()) else {
            return Ok(());
        };
        if row.facts.has_login_form {
            self.forms.insert(without_query(&shown).into());
        }
        let end = row.facts.leads_to.as_ref().unwrap_or(&shown);
        // Many public pages have a small form at their side, which a member would not be shown.
        let is_form = self.has_credentials && self.forms.contains(without_query(end));
        if is_named_as_login(row.url()) || !(is_form || is_named_as_login(end)) {
            return Ok(());
        }
        let (wall, advice) = match self.has_credentials {
            true => (
                LoginWall::Refused,
                "Your login may have expired: sign in again with leanwarc login, and use --retry-failed when this run has ended",
            ),
            false => (
                LoginWall::Needed,
                "To crawl as a member, sign in with leanwarc login, and give its file to --storage-state",
            ),
        };
        let site = site_of(row.url());
        if self.warned_sites.insert(site.into()) {
            let url = row.url();
            let warning = format!("pages of {site} end at a login form, first {url}. {advice}");
            self.run.progress.warn(&warning);
        }
        row.login_wall = Some(wall);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logins_are_known_by_whole_words() {
        for (url, expect) in [
            ("http://a.test/users/sign_in?next=/", true),
            ("http://a.test/wp-login.php", true),
            ("http://sso.a.test/", true),
            ("http://a.test/lessons/bloginfo?from=login", false),
        ] {
            assert_eq!(is_named_as_login(&url.parse().unwrap()), expect, "{url}");
        }
    }
}
