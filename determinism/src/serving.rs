//! How a recording changes on its way to a browser, at capture and at replay alike.

use std::ops::Range;

use url::Url;

use crate::Kind;

/// A JSONP response calls its function within so many bytes.
const MAX_PREAMBLE: usize = 1024;

/// Replay tools take these off too. They would block altered scripts, frames and parts, move the
/// page to another process, ask for a password, or outlast the visit.
const WITHHELD: [&str; 20] = [
    "alt-svc",
    "clear-site-data",
    "connection",
    "content-length",
    "content-security-policy",
    "content-security-policy-report-only",
    "cross-origin-embedder-policy",
    "cross-origin-opener-policy",
    "cross-origin-resource-policy",
    "integrity-policy",
    "keep-alive",
    "nel",
    "proxy-authenticate",
    "report-to",
    "reporting-endpoints",
    "strict-transport-security",
    "transfer-encoding",
    "upgrade",
    "www-authenticate",
    "x-frame-options",
];

/// Whether a recorded header is kept from the browser.
pub fn is_withheld(name: &str) -> bool {
    WITHHELD
        .iter()
        .any(|withheld| name.eq_ignore_ascii_case(withheld))
}

/// Lets any origin read a response, as in replay tools, where all hosts share one. `asked` gives
/// the headers of the request.
pub fn open_to_all<'a>(
    headers: &mut Vec<(String, String)>,
    asked: impl Fn(&str) -> Option<&'a str>,
) {
    let Some(origin) = asked("origin") else {
        return;
    };
    headers.retain(|(name, _)| {
        !name
            .to_ascii_lowercase()
            .starts_with("access-control-allow-")
    });
    let allowed = [
        ("Origin", origin),
        ("Credentials", "true"),
        (
            "Methods",
            asked("access-control-request-method").unwrap_or("*"),
        ),
        (
            "Headers",
            asked("access-control-request-headers").unwrap_or("*"),
        ),
    ];
    headers.extend(
        allowed.map(|(name, value)| (format!("Access-Control-Allow-{name}"), value.into())),
    );
}

/// The function that a JSONP response calls, and the other one that is waiting for it now.
#[derive(Clone, Debug)]
pub struct Callback {
    recorded: String,
    asked: String,
}

impl Callback {
    /// `None` unless the two URLs name different functions.
    pub fn between(recorded: &Url, asked: &Url) -> Option<Self> {
        let name_in = |url: &Url| {
            let is_callback = |name: &str| {
                ["callback", "jsonp", "cb"]
                    .iter()
                    .any(|word| name.to_lowercase().contains(word))
            };
            url.query_pairs()
                .find(|(name, _)| is_callback(name))
                .map(|(_, value)| value.into_owned())
        };
        let recorded = name_in(recorded)?;
        let asked = name_in(asked)?;
        (recorded != asked && !recorded.is_empty()).then_some(Self { recorded, asked })
    }

    /// Makes `code` call the function that is waiting. That includes any test before the call, as
    /// in `typeof cb === 'function' && cb(...)`, and leaves the data alone.
    pub fn rename(&self, code: &mut Vec<u8>) {
        let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte);
        let start = &code[..code.len().min(MAX_PREAMBLE)];
        let len = self.recorded.len();
        let mentions = memchr::memmem::find_iter(start, &self.recorded).filter(|at| {
            !(code[..*at].last().is_some_and(is_of_name)
                || code.get(at + len).is_some_and(is_of_name))
        });
        let mentions: Vec<_> = mentions.collect();
        let Some(call) = mentions.iter().position(|at| is_call(&code[at + len..])) else {
            return;
        };
        for at in mentions[..=call].iter().rev() {
            code.splice(*at..at + len, self.asked.bytes());
        }
    }
}

/// Whether `rest` calls the name before it, as in `cb(`, `window["cb"](` and `cb.call(`.
fn is_call(rest: &[u8]) -> bool {
    let rest = [b"\"]", b"']"]
        .iter()
        .find_map(|end| rest.strip_prefix(*end))
        .unwrap_or(rest)
        .trim_ascii_start();
    [&b"("[..], b"?.(", b".call(", b".apply("]
        .iter()
        .any(|call| rest.starts_with(call))
}

/// Whether a response may answer a request, as far as the headers go by which a server chooses
/// among the forms of one URL. `vary` has the names in its `Vary`, in lower case. `then` gives the
/// headers of the request that it answered, and `now` those of the new one.
///
/// Headers that only tell who is asking do not count, since no reader has the crawler's. `Accept`
/// always does: many servers that give a page and its data one URL do not say so.
pub fn is_same_variant<'a>(
    vary: &[String],
    then: impl Fn(&str) -> Option<&'a str>,
    now: impl Fn(&str) -> Option<&'a str>,
) -> bool {
    const OF_THE_CLIENT: [&str; 7] = [
        "*",
        "accept",
        "accept-encoding",
        "authorization",
        "cookie",
        "origin",
        "user-agent",
    ];
    // Browsers list other types, in another order, for the same kind of request.
    let first = |list: &str| {
        list.split([',', ';'])
            .next()
            .unwrap_or_default()
            .trim()
            .to_ascii_lowercase()
    };
    let wanted = |accept: Option<&str>| match accept.map(|types| (Kind::of(types), first(types))) {
        None => (Kind::Other, "*/*".into()),
        Some((Kind::Other, name)) => (Kind::Other, name),
        Some((kind, _)) => (kind, String::new()),
    };
    let is_same = |name: &String| match name.as_str() {
        // A browser adds this one only as a request leaves, after we have seen it.
        "accept-language" => then(name)
            .zip(now(name))
            .is_none_or(|(then, now)| first(then) == first(now)),
        _ => {
            OF_THE_CLIENT.contains(&name.as_str())
                || name.starts_with("sec-")
                || then(name) == now(name)
        }
    };
    wanted(then("accept")) == wanted(now("accept")) && vary.iter().all(is_same)
}

/// The bytes that a `Range` header asks for, of a body of `len`.
///
/// Empty if it lies past the end. `None` for a bad range or for several, which get the whole body.
pub fn parse_range(header: &str, len: u64) -> Option<Range<u64>> {
    match header.strip_prefix("bytes=")?.trim().split_once('-')? {
        ("", count) => Some(len.saturating_sub(count.parse().ok()?)..len),
        (first, "") => Some(first.parse().ok()?..len),
        (first, last) => {
            let (first, last): (u64, u64) = (first.parse().ok()?, last.parse().ok()?);
            (first <= last).then(|| first..last.saturating_add(1).min(len))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_callback_is_renamed_up_to_its_call() {
        let url = |name: &str| format!("http://a.test/?callback={name}").parse().unwrap();
        let callback = Callback::between(&url("cb1"), &url("cb22")).unwrap();
        for (code, expect) in [
            ("cb1({cb1: 1})", "cb22({cb1: 1})"),
            (
                "/**/ typeof cb1 === 'function' && cb1('cb1(')",
                "/**/ typeof cb22 === 'function' && cb22('cb1(')",
            ),
            (
                "if (window['cb1']) window['cb1'] (1)",
                "if (window['cb22']) window['cb22'] (1)",
            ),
            (
                "cb10(); xcb1(); window.cb1 && cb1.call(0, 1)",
                "cb10(); xcb1(); window.cb22 && cb22.call(0, 1)",
            ),
            ("{\"name\": \"cb1\"}", "{\"name\": \"cb1\"}"),
        ] {
            let mut bytes = code.into();
            callback.rename(&mut bytes);
            assert_eq!(String::from_utf8(bytes).unwrap(), expect);
        }
    }

    #[test]
    fn variants_differ_by_what_is_asked_for_and_not_by_who_asks() {
        for (vary, name, then, now, expect) in [
            (
                "",
                "accept",
                "text/html,*/*;q=0.8",
                "application/json",
                false,
            ),
            (
                "accept",
                "accept",
                "image/avif,image/*",
                "image/webp,*/*",
                true,
            ),
            ("accept", "accept", "application/json", "text/csv", false),
            (
                "x-requested-with",
                "x-requested-with",
                "XMLHttpRequest",
                "",
                false,
            ),
            ("", "x-requested-with", "XMLHttpRequest", "", true),
            (
                "accept-language",
                "accept-language",
                "en-US,en;q=0.9",
                "en-US,en;q=0.5",
                true,
            ),
            ("accept-language", "accept-language", "en-US", "nl", false),
            ("user-agent", "user-agent", "Chrome", "Firefox", true),
        ] {
            let only = |value: &'static str| {
                move |asked: &str| (asked == name && !value.is_empty()).then_some(value)
            };
            assert_eq!(
                is_same_variant(&[vary.into()], only(then), only(now)),
                expect,
                "{vary} {then} {now}"
            );
        }
    }
}
