//! A list of seeds as people save it: plain lines, a table with a column of URLs, or JSON. No I/O
//! happens here.

use serde_json::Value;
use serde_json::value::RawValue;
use url::Url;

use crate::discover::seed::parse_seed;
use crate::discover::seed_table::SeedTable;

/// A word in the name of the column or the key that has the seeds, likeliest first.
const NAMES: [&str; 14] = [
    "url", "urls", "uri", "seed", "seeds", "link", "href", "website", "homepage", "domain",
    "origin", "host", "hostname", "site",
];
/// So many lines decide what kind of list it is.
const SAMPLE: usize = 200;

/// What a seed list holds.
#[derive(Debug, Default)]
pub struct SeedList {
    /// Its URLs in order, repeats too.
    pub urls: Vec<Url>,
    /// The number of each line that has none, with its start and what is wrong with it.
    pub bad_lines: Vec<(usize, String)>,
    /// How it was read, if it could have been meant otherwise.
    pub doubt: Option<String>,
}

pub(super) type Line<'a> = (usize, &'a str);

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn is_blank_or_comment(line: &str) -> bool {
    let start = line.trim_start_matches(|c| is_padding(c) || c == '"');
    let is_blank = start.chars().all(|c| is_padding(c) || ",;|\"".contains(c));
    let is_failed_formula = [
        "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!",
    ]
    .iter()
    .any(|mark| start.starts_with(mark));
    is_blank
        || (!is_failed_formula
            && ["#", "// ", "sep="]
                .iter()
                .any(|mark| start.starts_with(mark)))
}

pub(super) fn seed_in(cell: &str) -> Result<Url, String> {
    let mut text = [" #", "\t#"]
        .iter()
        .fold(cell, |text, mark| text.split(mark).next().unwrap_or(text));
    text = text
        .trim_start_matches(is_padding)
        .trim_end_matches(|c| is_padding(c) || ",;".contains(c));
    let is_quote = |c| is_padding(c) || "\"“”„‘’«»<>`".contains(c);
    text = text.trim_start_matches("=\"").trim_matches(is_quote);
    // A URL may end in an apostrophe.
    text = text.strip_prefix('\'').map_or(text, |rest| {
        rest.trim_end_matches('\'').trim_matches(is_quote)
    });
    match text {
        "" => Err("it has no URL".into()),
        _ if text.contains('\u{fffd}') => Err("it is not in UTF-8; save the list as that".into()),
        _ if text.contains(['\t', '\n'])
            || text.contains(" http://")
            || text.contains(" https://") =>
        {
            Err("it has more than a URL".into())
        }
        _ => parse_seed(text),
    }
}

/// Lower for a name that is likelier to be that of the seeds.
pub(super) fn rank_of(name: &str) -> Option<(bool, usize)> {
    let name = name
        .replace("Url", " url")
        .replace("URL", " url")
        .to_lowercase();
    let words: Vec<_> = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let rank = NAMES.iter().position(|known| words.contains(known))?;
    // A plain `url` goes before `image url`, but `page url` goes before a plain `domain`.
    Some((rank > 2, rank * 8 + words.len().min(7)))
}

/// `None` for the header of a WACZ's list of pages.
fn seed_of_json(value: &Value) -> Option<Result<Url, String>> {
    let members = value.as_object().into_iter().flatten();
    let named = members
        .filter_map(|(key, value)| Some((rank_of(key)?, value.as_str()?)))
        .min();
    match named.map(|(_, text)| text).or(value.as_str()) {
        Some(text) => Some(seed_in(text)),
        None if value["format"].is_string() => None,
        None => Some(Err("it has no \"url\"".into())),
    }
}

fn is_json(line: &str) -> bool {
    let is_escaped_string = line.starts_with("\"http") && line.contains("\\/");
    line.trim_start_matches(is_padding).starts_with('{') || is_escaped_string
}

/// Whether a line is the name of a single column, such as `Page URL`.
fn names_seeds(line: &str) -> bool {
    line.split_whitespace().count() <= 2
        && !line.contains([':', '/', '.'])
        && rank_of(line).is_some()
}

impl SeedList {
    /// Reads a list whose lines end in LF.
    pub fn parse(text: &str) -> Self {
        let mut list = Self::default();
        if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) {
            list.add_array(text, &items);
            return list;
        }
        let all = Vec::from_iter((1..).zip(text.lines()));
        let lines: Vec<_> = all
            .iter()
            .copied()
            .filter(|(_, line)| !is_blank_or_comment(line))
            .collect();
        let sample = &lines[..lines.len().min(SAMPLE)];
        let has_objects = sample
            .iter()
            .any(|(_, line)| line.trim_start().starts_with("{\""));
        let table = if has_objects {
            None
        } else {
            SeedTable::of(sample)
        };
        match table {
            Some(table) => {
                list.add_table(&table, &all, table.header.map(|at| lines[at]));
                list.doubt = table.doubt;
            }
            None => list.add_lines(&lines),
        }
        list
    }

    /// `items` are slices of `text`, whose places give their lines.
    fn add_array(&mut self, text: &str, items: &[&RawValue]) {
        let mut number = 1;
        let mut counted = 0;
        for item in items.iter().map(|item| item.get()) {
            let start = item.as_ptr().addr() - text.as_ptr().addr();
            number += text[counted..start].matches('\n').count();
            counted = start;
            self.add_json((number, item));
        }
    }

    /// One seed a line, as text or as JSON. A header may stand above them, and a title above that.
    fn add_lines(&mut self, lines: &[Line]) {
        let first_seed = lines
            .iter()
            .take_while(|(_, line)| seed_in(line).is_err() && !is_json(line))
            .count();
        let header = lines[..first_seed]
            .iter()
            .rposition(|(_, line)| names_seeds(line));
        for &(number, line) in &lines[header.map_or(0, |at| at + 1)..] {
            if is_json(line) {
                self.add_json((number, line));
            } else if header.is_none_or(|at| lines[at].1 != line) {
                self.add((number, line), seed_in(line));
            }
        }
    }

    fn add_table(&mut self, table: &SeedTable, all: &[Line], header: Option<Line>) {
        let mut rest = &all[header.map_or(0, |(number, _)| number)..];
        while let Some(&(number, line)) = rest.first() {
            let (row, count) = table.row(rest);
            let is_header = header.is_some_and(|(_, header)| {
                header.trim_matches(is_padding) == line.trim_matches(is_padding)
            });
            if !(is_header || is_blank_or_comment(line)) {
                self.add((number, line), table.seed_in(&row));
            }
            rest = &rest[count..];
        }
    }

    fn add_json(&mut self, line: Line) {
        let value = serde_json::from_str(line.1.trim_matches(|c| is_padding(c) || c == ','));
        let seed = value.map_or_else(
            |_| Some(Err("it is not one whole JSON object".into())),
            |value| seed_of_json(&value),
        );
        if let Some(seed) = seed {
            self.add(line, seed);
        }
    }

    fn add(&mut self, (number, line): Line, seed: Result<Url, String>) {
        match seed {
            Ok(url) => self.urls.push(url),
            Err(cause) => {
                let start = String::from_iter(line.trim().chars().take(120));
                self.bad_lines
                    .push((number, format!("{start:?} is left out: {cause}")));
            }
        }
    }
}
