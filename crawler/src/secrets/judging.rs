//! Tells secrets from the values that a page has to understand, such as a language. The names and the
//! patterns are model-labelled.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::Value;

/// Anything shorter could turn up in a request by chance.
const MIN_LEN: usize = 4;
/// The same for a response.
const SEARCHED_LEN: usize = 6;
/// A word of this length is a secret under any name: the first if it has a digit in it.
const MIXED_LEN: usize = 8;
const PLAIN_LEN: usize = 16;

/// The ends of the names of tokens.
const TOKEN: &str = "(?:token|secret|jwt|sess(?:ion)?(?:[-_]?(?:id|key))?|csrf|xsrf|api[-_]?key|password|auth(?:orization)?|credentials?|\\bsid|_sid)";

type Pattern = LazyLock<Option<Regex>>;

static WORD: Pattern = LazyLock::new(|| Regex::new(r#"[[:graph:]--["\\,;<>]]+"#).ok());
static SECRET_NAME: Pattern = LazyLock::new(|| {
    let anywhere =
        "token|secret|passw|sess|csrf|xsrf|jwt|credential|remember|authori[sz]|auth($|[^o])";
    Regex::new(&format!("(?i){anywhere}|(key|sid|login)([^a-z]|$)")).ok()
});
/// Numbers, dates, versions, sizes, locales, addresses, and the words of protocols.
static HARMLESS: Pattern = LazyLock::new(|| {
    let numbers =
        r"[-+.:\dTZ]{1,15}|\d{4}-\d\d-\d\dT[-+.:\dZ]+|\(?[a-z]+/[\d.]+\)?|\d+x\d+|#[0-9a-f]{6,8}";
    let names = r"[a-z]{2}([-_][a-z]{2,4}){1,2}(\.utf-?8)?|(https?:/)?/[^?#@+=]*|true|false|null|bearer|basic";
    Regex::new(&format!(r"(?i)^({numbers}|{names})$")).ok()
});
/// Words of a language, as in `signedIn`, `Europe/Paris` and `ada@example.org`.
static WORDY: Pattern = LazyLock::new(|| {
    let further = "[-_/.:|@][A-Z]?[a-z]{1,14}|[A-Z][a-z]{2,14}|In|On";
    Regex::new(&format!(
        "^([A-Z]?[a-z]{{1,14}}({further})*|[A-Z]{{1,14}})$"
    ))
    .ok()
});
/// A value in JSON, in code, in a header, in a query, or in a tag that has its name; and a JSON Web Token anywhere.
static ISSUED: LazyLock<Option<regex::bytes::Regex>> = LazyLock::new(|| {
    let quote = r#"(?:\\*["']|&quot;)"#;
    let value = r"(?:bearer |basic |token )?((?:[\w.~+/=%:|-]|\\+/|\\+u00[0-9a-f]{2}){8,})";
    let forms = [
        format!(r"{TOKEN}{quote}?\s*[:=]\s*{quote}{value}"),
        format!(r"(?:[?&#]|&amp;)[\w-]*{TOKEN}={value}"),
        format!(r"^[\w-]*{TOKEN}={value}(?:&|$)"),
        format!(r"name={quote}?[\w-]*{TOKEN}[^<>]*?\s(?:content|value)={quote}?{value}"),
        format!(r"\s(?:content|value)={quote}?{value}[^<>]*?\sname={quote}?[\w-]*{TOKEN}"),
        format!(r"<[\w-]*{TOKEN}>{value}"),
        r"((?-i:eyJ)[\w-]+\.(?-i:eyJ)[\w-]+\.[\w-]{8,})".into(),
    ];
    regex::bytes::Regex::new(&format!("(?i-u){}", forms.join("|"))).ok()
});

fn fits(pattern: &Pattern, text: &str) -> bool {
    pattern.iter().any(|pattern| pattern.is_match(text))
}

/// Whether a header of this name is likely to prove who the user is.
pub fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [
        "auth", "cookie", "token", "key", "secret", "password", "session",
    ]
    .iter()
    .any(|word| name.contains(word))
}

/// What speaks for a value being a secret, beside its looks. Least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    Nothing,
    /// Its name, or that scripts may not read it.
    Name,
    /// The user has given it as a password or in a secret header.
    Declared,
}

/// A word that gets a stand-in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Secret {
    pub text: String,
    pub sign: Sign,
    /// Whether it is replaced wherever it appears. A short or common word is replaced only where it is
    /// stored, since anywhere else it most likely means something else.
    pub is_distinct: bool,
}

/// `word` if it is a secret. Of a JSON Web Token only the signature is one: pages read the rest.
pub(crate) fn judge(word: &str, sign: Sign) -> Option<Secret> {
    let text = match word.split('.').collect::<Vec<_>>()[..] {
        [head, _, signature] if head.starts_with("eyJ") && signature.len() >= MIN_LEN => signature,
        _ => word,
    };
    let (len, is_wordy) = (text.len(), fits(&WORDY, text));
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    let is_time = text.starts_with('1') && matches!(len, 10 | 13);
    let is_distinct = match sign {
        _ if len < MIN_LEN => return None,
        Sign::Declared if is_wordy || is_number => len >= MIXED_LEN + usize::from(is_wordy),
        Sign::Declared => len >= SEARCHED_LEN,
        Sign::Name if is_number && !is_time && len >= MIXED_LEN => true,
        _ if fits(&HARMLESS, text) => return None,
        Sign::Name if is_wordy => len >= 12 && text.contains(['-', '_']),
        Sign::Name => len >= SEARCHED_LEN,
        Sign::Nothing => {
            let has_digit = text.contains(|c: char| c.is_ascii_digit());
            (!is_wordy && len >= if has_digit { MIXED_LEN } else { PLAIN_LEN }).then_some(true)?
        }
    };
    Some(Secret {
        text: text.into(),
        sign,
        is_distinct,
    })
}

/// The secrets in the `value` of a cookie, a header or an entry of storage, which has `sign` at least.
pub(crate) fn secrets_in(name: &str, value: &str, sign: Sign) -> Vec<Secret> {
    let mut found = Vec::new();
    add_secrets(name, &value.into(), sign, &mut found);
    found
}

/// In JSON, each value counts by its own name.
fn add_secrets(name: &str, value: &Value, sign: Sign, found: &mut Vec<Secret>) {
    match value {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, value)| add_secrets(name, value, Sign::Nothing, found)),
        Value::Array(items) => items
            .iter()
            .for_each(|item| add_secrets(name, item, sign, found)),
        Value::String(text) => {
            let text = percent_decode_str(text)
                .decode_utf8()
                .unwrap_or(text.into());
            if let Ok(inner @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(&text) {
                return add_secrets(name, &inner, sign, found);
            }
            let sign = if fits(&SECRET_NAME, name) {
                sign.max(Sign::Name)
            } else {
                sign
            };
            let words = WORD.iter().flat_map(|word| word.find_iter(&text));
            let words = words.map(|word| word.as_str());
            let is_scheme = |word: &str| {
                ["basic", "bearer", "token", "digest"].contains(&&*word.to_ascii_lowercase())
            };
            found.extend(
                words
                    .filter(|word| !is_scheme(word))
                    .filter_map(|word| judge(word, sign)),
            );
        }
        _ => {}
    }
}

/// The tokens that a text names as such. Code has many strings under such names, so each has to look
/// random too.
pub(crate) fn tokens_in(text: &[u8]) -> Vec<Secret> {
    let all = ISSUED.iter().flat_map(|issued| issued.captures_iter(text));
    let values = all.filter_map(|groups| groups.iter().skip(1).flatten().next());
    let looks_random = |word: &&str| {
        let mut runs = word.split(|c: char| !c.is_ascii_alphabetic());
        word.contains(|c: char| c.is_ascii_digit()) || runs.any(|run| run.len() >= PLAIN_LEN)
    };
    let words = values.filter_map(|value| str::from_utf8(value.as_bytes()).ok());
    words
        .filter(looks_random)
        .filter_map(|word| judge(word, Sign::Nothing))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(secrets: Vec<Secret>) -> String {
        let mark = |own: Secret| {
            if own.is_distinct {
                own.text
            } else {
                format!("({})", own.text)
            }
        };
        Vec::from_iter(secrets.into_iter().map(mark)).join(" ")
    }

    #[test]
    fn a_value_is_a_secret_by_its_name_or_its_looks() {
        for (name, value, expect) in [
            ("lang", "de-DE", ""),
            ("zone", "America/Los_Angeles", ""),
            ("cookie_consent", "accepted", ""),
            ("author", "lovelace", ""),
            ("agent", "AppleWebKit/537.36 1366x768", ""),
            (
                "prefs",
                "%7B%22layout%22%3A%22sidebar-collapsed%22%2C%22k%22%3A%220a1b2c3d%22%7D",
                "0a1b2c3d",
            ),
            ("t", "s3cr3t+9/9=", "s3cr3t+9/9="),
            ("token", "hunter", "(hunter)"),
            ("auth_state", "authenticated", "(authenticated)"),
            ("PHPSESSID", "83920184", "83920184"),
            ("token_expiry", "1700000000", ""),
            (
                "id",
                "eyJhbGciOiJIUzI1NiJ9.eyJleHAiOjF9.c2lnbmF0dXJl",
                "c2lnbmF0dXJl",
            ),
            (
                "persist:auth",
                r#"{"state":"signedIn","inner":"{\"refreshToken\":\"Bearer abc123\"}"}"#,
                "abc123",
            ),
        ] {
            assert_eq!(
                listed(secrets_in(name, value, Sign::Nothing)),
                expect,
                "{name}"
            );
        }
    }

    #[test]
    fn a_text_gives_up_the_tokens_that_it_names() {
        for (text, expect) in [
            (
                r#"{"access_token": "a1b2c3d4e5", "id": "f6a7b8c9d0"}"#,
                "a1b2c3d4e5",
            ),
            (r#"push("{\"csrfToken\":\"a1b2\/c3d4\"}")"#, r"a1b2\/c3d4"),
            (
                "<meta name=\"csrf-token\" content=\"a1b2c3d4==\">",
                "a1b2c3d4==",
            ),
            (
                "<input value='a1b2c3d4' type=hidden name=authenticity_token>",
                "a1b2c3d4",
            ),
            (
                "/next?page=a1b2c3d4&amp;session_id=e5f6a7b8&x=1",
                "e5f6a7b8",
            ),
            (
                "f('eyJhbGciOiJIUzI1NiJ9.eyJleHAiOjF9.c2lnbmF0dXJl')",
                "c2lnbmF0dXJl",
            ),
            (
                "token=this.oauth2.value;({token:'constant.language.JSON',key:'render2dCanvas'})",
                "",
            ),
        ] {
            assert_eq!(listed(tokens_in(text.as_bytes())), expect, "{text}");
        }
    }
}
