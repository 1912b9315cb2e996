//! How a recording changes on its way to a browser, at capture and at replay alike.

use std::ops::Range;

use url::Url;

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
    WITHHELD.iter().any(|withheld| name.eq_ignore_ascii_case(withheld))
}

/// Lets any origin read a response, as in replay tools, where all hosts share one. `asked` gives
/// the headers of the request.
pub fn open_to_all<'a>(headers: &mut Vec<(String, String)>, asked: impl Fn(&str) -> Option<&'a str>) {
    let Some(origin) = asked("origin") else { return };
    headers.retain(|(name, _)| !name.to_ascii_lowercase().starts_with("access-control-allow-"));
    let allowed = [
        ("Origin", origin),
        ("Credentials", "true"),
        ("Methods", asked("access-control-request-method").unwrap_or("*")),
        ("Headers", asked("access-control-request-headers").unwrap_or("*")),
    ];
    headers.extend(allowed.map(|(name, value)| (format!("Access-Control-Allow-{name}"), value.into())));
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
            let is_callback =
                |name: &str| ["callback", "jsonp", "cb"].iter().any(|word| name.to_lowercase().contains(word));
            url.query_pairs().find(|(name, _)| is_callback(name)).map(|(_, value)| value.into_owned())
        };
        let (recorded, asked) = (name_in(recorded)?, name_in(asked)?);
        (recorded != asked && !recorded.is_empty()).then_some(Self { recorded, asked })
    }

    /// Makes `code` call the function that is waiting.
    pub fn rename(&self, code: &mut Vec<u8>) {
        if let Some(at) = memchr::memmem::find(&code[..code.len().min(512)], format!("{}(", self.recorded).as_bytes()) {
            code.splice(at..at + self.recorded.len(), self.asked.bytes());
        }
    }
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
