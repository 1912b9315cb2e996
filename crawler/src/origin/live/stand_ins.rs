//! Stand-ins for the secrets that a page's own scripts have to read, such as a token in its storage.
//!
//! The page gets a stand-in, and so does the archive. The secret takes its place only in a request
//! that is leaving. A page therefore replays as signed in, and its requests match their records.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use leanwarc_archive::Digest;
use regex::Regex;
use serde_json::Value;
use url::Url;
use url::form_urlencoded::byte_serialize;

/// Anything shorter could turn up in a request by chance.
const MIN_LEN: usize = 4;
/// A word of this length is a secret under any name: the first if it has a digit in it.
const MIXED_LEN: usize = 8;
const PLAIN_LEN: usize = 16;

fn pattern(text: &str) -> Option<Regex> {
    Regex::new(text).ok()
}

static WORD: LazyLock<Option<Regex>> = LazyLock::new(|| pattern(r#"[[:graph:]--["\\,;<>]]+"#));
/// Numbers, dates, versions, locales, URLs, and the words of protocols. A page has to understand
/// these.
static HARMLESS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    pattern(
        r"(?i)^([-+.:\dTZ]{1,15}|\d{4}-\d\d-\d\dT[-+.:\dZ]+|[a-z]{2}[-_][a-z]{2}|(https?:/)?/[^?#@]*|true|false|null|bearer)$",
    )
});

/// Whether a header, a cookie or an entry of this name is likely to prove who the user is.
pub fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [
        "auth", "cookie", "token", "key", "secret", "password", "session",
    ]
    .iter()
    .any(|word| name.contains(word))
}

fn is_secret_word(word: &str, has_secret_name: bool) -> bool {
    let least = match word.contains(|c: char| c.is_ascii_digit()) {
        _ if has_secret_name => MIN_LEN,
        true => MIXED_LEN,
        false => PLAIN_LEN,
    };
    word.len() >= least && !HARMLESS.iter().any(|harmless| harmless.is_match(word))
}

/// Adds the secret words of a stored `value` to `found`. In JSON, each value counts by its own name.
fn find_secrets(name: &str, value: &Value, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, value)| find_secrets(name, value, found)),
        Value::Array(items) => items
            .iter()
            .for_each(|item| find_secrets(name, item, found)),
        Value::String(text) => match serde_json::from_str(text) {
            Ok(inner @ (Value::Object(_) | Value::Array(_))) => find_secrets(name, &inner, found),
            _ => {
                let words = WORD.iter().flat_map(|word| word.find_iter(text));
                let secrets = words.filter(|word| is_secret_word(word.as_str(), is_secret(name)));
                found.extend(secrets.map(|word| secret_part(word.as_str()).to_owned()));
            }
        },
        _ => {}
    }
}

/// Of a JSON Web Token, only the signature. Pages read the rest, to learn when it expires.
fn secret_part(word: &str) -> &str {
    match word.split('.').collect::<Vec<_>>()[..] {
        [head, _, signature] if head.starts_with("eyJ") && signature.len() >= MIN_LEN => signature,
        _ => word,
    }
}

/// Other letters and digits, with the same length and punctuation. It depends on `salt`, so that
/// nobody can guess it or tell the secret from it.
fn stand_in_for(secret: &str, salt: Digest) -> String {
    let is_hex = secret.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let alphabet: &[u8] = match is_hex {
        true => b"0123456789abcdef",
        false => b"0123456789abcdefghijklmnopqrstuvwxyz",
    };
    let seed = Digest::of(format!("{salt} {secret}").as_bytes());
    let blocks = (0..).map(|block| Digest::of(format!("{seed} {block}").as_bytes()).hex());
    let numbers = blocks.flat_map(|hex| {
        let pairs = (0..hex.len()).step_by(2);
        Vec::from_iter(pairs.flat_map(|at| usize::from_str_radix(&hex[at..at + 2], 16)))
    });
    // An escape such as `%3A` has to stay one.
    let is_escaped = |at: usize| secret.as_bytes()[at.saturating_sub(2)..at].contains(&b'%');
    let replace = |((at, c), number): ((usize, char), usize)| {
        if c.is_ascii_alphanumeric() && !is_escaped(at) {
            char::from(alphabet[number % alphabet.len()])
        } else {
            c
        }
    };
    secret.char_indices().zip(numbers).map(replace).collect()
}

/// The registered domain, such as `example.org` for `app.example.org`.
fn domain_of(url: &Url) -> &str {
    let domain = url.domain().and_then(psl::domain_str);
    domain.or(url.host_str()).unwrap_or_default()
}

#[derive(Clone)]
struct StandIn {
    /// Only the pages of this domain can send the secret.
    domain: String,
    shown: String,
    secret: String,
}

/// All stand-ins of a crawl.
#[derive(Clone, Default)]
pub(crate) struct StandIns(Vec<StandIn>);

impl StandIns {
    /// A `value` that is stored for `origin`, with a stand-in for each secret in it.
    pub fn mask(&mut self, origin: &Url, name: &str, value: &str, salt: Digest) -> String {
        let mut secrets = Vec::new();
        find_secrets(name, &value.into(), &mut secrets);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets.iter().fold(value.into(), |masked: String, secret| {
            let stand_in = self.add(origin, secret, salt);
            masked.replace(secret, &stand_in)
        })
    }

    /// A stand-in for all of a cookie's `value`. `None` if it is too short to have one.
    pub fn mask_all(&mut self, origin: &Url, value: &str, salt: Digest) -> Option<String> {
        let is_long = value.matches(|c: char| c.is_ascii_alphanumeric()).count() >= MIXED_LEN;
        (is_long && value.is_ascii()).then(|| self.add(origin, value, salt))
    }

    fn add(&mut self, origin: &Url, secret: &str, salt: Digest) -> String {
        let stand_in = stand_in_for(secret, salt);
        // A page escapes a value that it puts in a URL, and unescapes one that it reads in a cookie.
        let forms: [fn(&str) -> String; 3] = [
            str::to_owned,
            |text| byte_serialize(text.as_bytes()).collect(),
            |text| {
                percent_encoding::percent_decode_str(text)
                    .decode_utf8_lossy()
                    .into()
            },
        ];
        let pairs = forms.map(|form| (form(&stand_in), form(secret)));
        self.0
            .extend(pairs.into_iter().unique().map(|(shown, secret)| StandIn {
                domain: domain_of(origin).into(),
                shown,
                secret,
            }));
        stand_in
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts the secrets back in `bytes` of a request that `page` sends.
    pub fn unmask<'a>(&self, bytes: &'a [u8], page: &Url) -> Cow<'a, [u8]> {
        let mut unmasked = Cow::Borrowed(bytes);
        let domain = domain_of(page);
        for own in self.0.iter().filter(|own| own.domain == domain) {
            let places = Vec::from_iter(memchr::memmem::find_iter(&unmasked, &own.shown));
            for at in places.into_iter().rev() {
                let place = at..at + own.shown.len();
                unmasked.to_mut().splice(place, own.secret.bytes());
            }
        }
        unmasked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_and_only_their_own_site_gets_them_back() {
        let origin: Url = "https://app.a.test/".parse().unwrap();
        let jwt = "eyJhbGciOiJIUzI1NiJ9.eyJleHAiOjF9.c2lnbmF0dXJl";
        let nested = r#"{"state":"signedIn","inner":"{\"refreshToken\":\"abcd\"}"}"#;
        for (name, value, gone, kept) in [
            ("token", "hunter", "hunter", ""),
            ("t", "s3cr3t+9/9=", "s3cr3t", "+"),
            ("id", jwt, "c2lnbmF0dXJl", "eyJleHAiOjF9."),
            ("auth", "Bearer abcdef", "abcdef", "Bearer "),
            ("persist:auth", nested, "abcd", "signedIn"),
            (
                "u",
                r#"{"at":"2026-01-02T03:04:05Z","k":"0a1b2c3d"}"#,
                "0a1b",
                "05Z",
            ),
            (
                "prefs",
                r#"["comfortable","en-US","0123abcd9"]"#,
                "abcd",
                r#"able","en-US"#,
            ),
        ] {
            let mut stand_ins = StandIns::default();
            let masked = stand_ins.mask(&origin, name, value, Digest::of(b"salt"));
            assert!(!masked.contains(gone) && masked.contains(kept), "{masked}");
            let sent = |text: &str, page: &str| {
                let bytes = stand_ins.unmask(text.as_bytes(), &page.parse().unwrap());
                String::from_utf8(bytes.into()).unwrap()
            };
            let escaped = |text: &str| String::from_iter(byte_serialize(text.as_bytes()));
            assert_eq!(sent(&masked, "https://a.test/"), value);
            assert_eq!(sent(&escaped(&masked), "https://a.test/"), escaped(value));
            assert_eq!(sent(&masked, "https://b.test/"), masked);
        }
    }
}
