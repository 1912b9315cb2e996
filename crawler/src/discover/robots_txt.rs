//! The rules of one robots.txt, by RFC 9309. No I/O happens here.
//!
//! The `texting_robots` crate fails a whole file on one bad rule, and does not compare percent
//! escapes as the RFC says.

use std::time::Duration;

use url::{Position, Url};

struct Rule {
    allows: bool,
    /// The text between the wildcards.
    parts: Vec<String>,
    /// Whether it ends with `$`.
    is_anchored: bool,
}

#[derive(Default)]
struct Group {
    rules: Vec<Rule>,
    delay: Option<Duration>,
}

/// What a robots.txt says to one crawler.
pub(crate) struct RobotsTxt {
    group: Group,
    pub sitemaps: Vec<String>,
}

/// One spelling for all that mean the same path. Escapes of letters and digits are undone, and
/// bytes that are not printable ASCII get one. So do `*` and `$`, which a rule has to escape to
/// mean them literally.
fn normalised(mut bytes: &[u8]) -> String {
    let mut text = String::new();
    while let [first, rest @ ..] = bytes {
        let digits = rest
            .get(..2)
            .filter(|digits| *first == b'%' && digits.iter().all(u8::is_ascii_hexdigit));
        let escaped =
            digits.and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
        let byte = escaped.unwrap_or(*first);
        // An escaped delimiter means something else than the delimiter itself.
        let is_delimiter = escaped.is_none() && b":/?#[]@!&()+,;=".contains(&byte);
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) || is_delimiter {
            text.push(byte.into());
        } else {
            text += &format!("%{byte:02X}");
        }
        bytes = if escaped.is_some() { &rest[2..] } else { rest };
    }
    text
}

/// The path and the query of a URL or a rule, in one spelling. A URL within a query is the same
/// with or without escapes.
fn target(bytes: &[u8], is_in_query: &mut bool) -> String {
    let text = normalised(bytes);
    let (path, query) = text.split_at(if *is_in_query {
        0
    } else {
        text.find('?').unwrap_or(text.len())
    });
    *is_in_query |= !query.is_empty();
    format!("{path}{}", query.replace("%3A", ":").replace("%2F", "/"))
}

impl Rule {
    fn new(allows: bool, pattern: &[u8]) -> Self {
        let body = pattern.strip_suffix(b"$");
        let mut is_in_query = false;
        let parts = body
            .unwrap_or(pattern)
            .split(|byte| *byte == b'*')
            .map(|part| target(part, &mut is_in_query));
        Self {
            allows,
            parts: parts.collect(),
            is_anchored: body.is_some(),
        }
    }

    /// The length of its pattern. The longest rule that matches decides.
    fn len(&self) -> usize {
        self.parts.iter().map(|part| part.len() + 1).sum::<usize>() + usize::from(self.is_anchored)
    }

    fn matches(&self, target: &str) -> bool {
        let Some(rest) = target.strip_prefix(&self.parts[0]) else {
            return false;
        };
        let Some((last, middle)) = self.parts[1..].split_last() else {
            return !self.is_anchored || rest.is_empty();
        };
        let rest = middle
            .iter()
            .try_fold(rest, |rest, part| Some(rest.split_once(part.as_str())?.1));
        rest.is_some_and(|rest| {
            if self.is_anchored {
                rest.ends_with(last)
            } else {
                rest.contains(last)
            }
        })
    }
}

impl RobotsTxt {
    /// Reads the groups that name `agent`, or else those for `*`. A line that makes no sense is
    /// passed over.
    pub fn parse(text: &[u8], agent: &str) -> Self {
        let mut own = None::<Group>;
        let mut general = Group::default();
        let mut sitemaps = Vec::new();
        let mut is_own = false;
        let mut is_general = false;
        let mut is_in_heading = false;
        for line in text
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(text)
            .split(|byte| b"\r\n".contains(byte))
        {
            let line = line.split(|byte| *byte == b'#').next().unwrap_or_default();
            let Some(colon) = line.iter().position(|byte| *byte == b':') else {
                continue;
            };
            let key = line[..colon].trim_ascii().to_ascii_lowercase();
            let value = line[colon + 1..].trim_ascii();
            if key == b"user-agent" {
                if !std::mem::replace(&mut is_in_heading, true) {
                    (is_own, is_general) = (false, false);
                }
                let token = value
                    .split(|byte| !byte.is_ascii_alphabetic() && !b"-_".contains(byte))
                    .next();
                if token.is_some_and(|token| token.eq_ignore_ascii_case(agent.as_bytes())) {
                    is_own = true;
                    own.get_or_insert_default();
                }
                is_general |= value.split(u8::is_ascii_whitespace).next() == Some(b"*");
                continue;
            }
            let group = if is_own {
                own.as_mut()
            } else {
                is_general.then_some(&mut general)
            };
            is_in_heading &= !matches!(&key[..], b"allow" | b"disallow" | b"crawl-delay");
            match (&key[..], group) {
                (b"sitemap", _) => sitemaps.push(String::from_utf8_lossy(value).into()),
                (b"allow" | b"disallow", Some(group)) if !value.is_empty() => {
                    group.rules.push(Rule::new(key == b"allow", value));
                }
                (b"crawl-delay", Some(group)) => {
                    let seconds = String::from_utf8_lossy(value).parse().ok();
                    group.delay = group
                        .delay
                        .or(seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()));
                }
                _ => {}
            }
        }
        Self {
            group: own.unwrap_or(general),
            sitemaps,
        }
    }

    pub fn delay(&self) -> Option<Duration> {
        self.group.delay
    }

    pub fn allows(&self, url: &Url) -> bool {
        let target = target(
            url[Position::BeforePath..Position::AfterQuery].as_bytes(),
            &mut false,
        );
        let matching = self.group.rules.iter().filter(|rule| rule.matches(&target));
        target == "/robots.txt"
            || matching
                .max_by_key(|rule| (rule.len(), rule.allows))
                .is_none_or(|rule| rule.allows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_match_as_the_rfc_says() {
        let long = format!("Disallow: /{}\nDisallow: /a", "x*".repeat(100_000));
        for (rules, path, expect) in [
            (&b"Disallow: /foo/bar/%62%61%7A"[..], "/foo/bar/baz", false),
            (b"Disallow: /~joe", "/%7ejoe/x", false),
            (b"Disallow: /%e3%83%84", "/\u{30c4}", false),
            ("Disallow: /\u{30c4}".as_bytes(), "/%e3%83%84", false),
            (b"Disallow: /caf\xe9", "/caf%E9", false),
            (b"Disallow: /a%2Fb", "/a/b", true),
            (b"Disallow: /a?b=https://c.d", "/a?b=https%3A%2F%2Fc.d", false),
            (b"Disallow: /a-%2A.html", "/a-*.html", false),
            (b"Disallow: /a-%2A.html", "/a-b.html", true),
            (b"Disallow: /a-%24", "/a-$", false),
            (b"Disallow: /*.gif$", "/a.gif.gif", false),
            (b"Disallow: /*.gif$", "/a.gif?b", true),
            (b"Disallow: /a\nAllow: /a/b", "/a/b", true),
            (b"Allow: /a\nDisallow: /a", "/a", true),
            (b"Disallow: /", "/robots.txt", true),
            (b"Disallow:", "/", true),
            (b"Disallow: \0(\nnonsense\rDisallow: /a # why", "/a", false),
            (long.as_bytes(), "/a", false),
            (b"Disallow: /\n\nUser-agent: other\nUser-agent: LeanWARC/1.0\nDisallow: /b", "/a", true),
            (
                b"User-agent: leanwarc\nDisallow: /a\nUser-agent: x\nDisallow: /c\nUser-agent: leanwarc\nDisallow: /b",
                "/b",
                false,
            ),
        ] {
            let robots = RobotsTxt::parse(&[b"\xef\xbb\xbfUser-agent: *\n", rules].concat(), "leanwarc");
            let url = format!("http://a.test{path}").parse().unwrap();
            assert_eq!(robots.allows(&url), expect, "{path} under {:.80}", String::from_utf8_lossy(rules));
        }
    }
}
