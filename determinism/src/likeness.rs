//! Tells the parts of a URL that select content from those that differ by chance. The word lists
//! are model-labelled, and a part that fits none of them selects content.

use std::collections::BTreeSet;

use url::Url;

use crate::Closeness;

/// Edit distance takes quadratic time, and a longer difference is no near miss.
const MAX_DIFFERENCE: usize = 400;

const CODE_ENDINGS: &str = "js mjs css wasm";
const MEDIA_ENDINGS: &str =
    "avif eot gif ico jpeg jpg mp3 mp4 ogg otf png svg ttf webm webp woff woff2";

/// Names of parameters, by any of their words. Those that select win.
const SELECTING: &str = "after before continuation cursor file hl lang language locale name next offset operation \
                         page path post query search sha256 sku slug src start uri url";
const IDENTIFYING: &str = "guid id ids key p q uid uuid v";
const PASSING: &str = "buster cache cachebust cachebuster callback cb correlator csrf fbclid gclid jsessionid jsonp \
                       nocache nonce ord phpsessid rand random request rnd session sessionid sid timestamp token \
                       trace visitor xsrf";
const OF_THE_READER: &str = "dpr screen timezone tz utm viewport";
const OF_A_FILE: &str = "build h hash height q quality rev t ts v ver version w width";

fn lists(words: &str, word: &str) -> bool {
    words
        .split(' ')
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Seconds or milliseconds since 1970.
pub(crate) fn is_time(text: &str) -> bool {
    matches!(text.len(), 10 | 13) && text.starts_with(['1', '2']) && is_number(text)
}

/// What `Math.random` gives.
pub(crate) fn is_fraction(text: &str) -> bool {
    text.len() > 8 && text.strip_prefix("0.").is_some_and(is_number)
}

/// Letters and digits mixed as no word with a number is.
fn is_token(text: &str) -> bool {
    let is_plain = text
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let turns = text.as_bytes().windows(2).filter(|pair| {
        pair.iter().all(u8::is_ascii_alphanumeric)
            && pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
    });
    is_plain && text.len() >= 6 && turns.count() >= 2
}

fn is_noise(text: &str) -> bool {
    is_token(text) || is_fraction(text) || (text.len() == 13 && is_time(text))
}

fn has_ending(url: &Url, endings: &str) -> bool {
    url.path()
        .rsplit_once('.')
        .is_some_and(|(_, ending)| lists(endings, ending))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Selects,
    /// It selects nothing, going by its name.
    Passes,
    /// Its value looks random.
    Noise,
    /// It is an unknown one on a plain file, which most servers ignore.
    Spare,
}

/// The words of `pageToken` or `session_id`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        spaced.extend((letter.is_uppercase() && !before.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphanumeric() {
            letter
        } else {
            ' '
        });
    }
    spaced.split_whitespace().map(Into::into).collect()
}

fn role(parameter: &str, is_file: bool) -> Role {
    let (name, value) = parameter.split_once('=').unwrap_or(("", parameter));
    let words = words(name);
    let says = |list| words.iter().any(|word| lists(list, word));
    if says(SELECTING) {
        Role::Selects
    } else if says(OF_THE_READER)
        || (is_file && (words.is_empty() || lists(OF_A_FILE, name)))
        || (says(PASSING) && value.len() >= 6)
    {
        Role::Passes
    } else if says(IDENTIFYING) || name.ends_with("id") {
        Role::Selects
    } else if is_noise(value) {
        Role::Noise
    } else if is_file {
        Role::Spare
    } else {
        Role::Selects
    }
}

fn parameters(url: &Url) -> impl Iterator<Item = (&str, Role)> {
    let is_file = has_ending(url, CODE_ENDINGS) || has_ending(url, MEDIA_ENDINGS);
    let all = url
        .query()
        .unwrap_or_default()
        .split('&')
        .filter(|parameter| !parameter.is_empty());
    all.map(move |parameter| (parameter, role(parameter, is_file)))
}

fn name_of(parameter: &str) -> &str {
    parameter.split('=').next().unwrap_or_default()
}

/// The first label of a subdomain, and the rest of the host.
fn subdomain(url: &Url) -> (&str, &str) {
    let split = url
        .domain()
        .and_then(|domain| domain.split_once('.'))
        .filter(|(_, rest)| rest.contains('.'));
    split.unwrap_or(("", url.host_str().unwrap_or_default()))
}

/// What all URLs have in common that may stand in for `url` at any [`Closeness`].
pub fn near_form(url: &Url) -> String {
    let (folders, file) = url.path().rsplit_once('/').unwrap_or_default();
    // In a file's name, or in the folder of an image or of data, a token is most often its
    // identity.
    let is_code = has_ending(url, CODE_ENDINGS);
    let is_chance =
        |folder: &str| is_time(folder) || is_fraction(folder) || (is_code && is_token(folder));
    let folders: Vec<_> = folders
        .split('/')
        .map(|folder| if is_chance(folder) { "*" } else { folder })
        .collect();
    let mut selecting: Vec<_> = parameters(url)
        .filter(|(_, role)| *role == Role::Selects)
        .map(|(parameter, _)| parameter)
        .collect();
    selecting.sort_by_key(|parameter| name_of(parameter));
    format!(
        "{}:{:?}{}/{file}?{}",
        subdomain(url).1,
        url.port(),
        folders.join("/"),
        selecting.join("&")
    )
}

/// Whether two subdomains are random, or numbered copies of one server such as `img1` and `img2`.
fn are_twins(a: &str, b: &str) -> bool {
    let [stem_a, stem_b] = [a, b].map(|label| label.trim_end_matches(|c: char| c.is_ascii_digit()));
    let [digits_a, digits_b] = [a.len() - stem_a.len(), b.len() - stem_b.len()];
    let are_numbered = stem_a == stem_b
        && [digits_a, digits_b]
            .iter()
            .all(|digits| matches!(digits, 1..=2 | 5..));
    are_numbered || ((is_token(a) || is_token(b)) && a.len().abs_diff(b.len()) <= 2)
}

/// How one URL differs from another with the same [`near_form`].
pub(crate) struct Likeness {
    pub closeness: Closeness,
    /// Whether only its looks say that the difference does not matter.
    pub is_doubtful: bool,
    pub distance: usize,
}

/// `None` if `recorded` must not stand in for `asked`.
pub(crate) fn likeness(asked: &Url, recorded: &Url) -> Option<Likeness> {
    let label_a = subdomain(asked).0;
    let label_b = subdomain(recorded).0;
    if label_a != label_b && !are_twins(label_a, label_b) {
        return None;
    }
    let of_role = |url, wanted| -> BTreeSet<_> {
        parameters(url)
            .filter(|(_, role)| *role == wanted)
            .map(|(parameter, _)| parameter)
            .collect()
    };
    let [spare_a, spare_b] = [asked, recorded].map(|url| of_role(url, Role::Spare));
    if spare_a
        .difference(&spare_b)
        .any(|own| spare_b.iter().any(|other| name_of(own) == name_of(other)))
    {
        return None;
    }
    let [noise_a, noise_b] = [asked, recorded].map(|url| of_role(url, Role::Noise));
    let is_near = label_a != label_b || asked.path() != recorded.path() || noise_a != noise_b;
    let closeness = if is_near {
        Closeness::Near
    } else {
        Closeness::WithoutQuery
    };
    let [a, b] =
        [asked, recorded].map(|url| &url[url::Position::BeforeHost..url::Position::AfterQuery]);
    let distance = edit_distance(a, b);
    let is_within_reach = distance <= a.len().max(b.len()) / 2;
    (!is_near || is_within_reach).then_some(Likeness {
        closeness,
        is_doubtful: is_near || spare_a != spare_b,
        distance,
    })
}

/// Levenshtein's, for ASCII.
fn edit_distance(a: &str, b: &str) -> usize {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let a = &a[start..];
    let b = &b[start..];
    let end = a
        .bytes()
        .rev()
        .zip(b.bytes().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let a = &a[..a.len() - end];
    let b = &b[..b.len() - end];
    if a.len().max(b.len()) > MAX_DIFFERENCE {
        usize::MAX
    } else {
        strsim::levenshtein(a, b)
    }
}
