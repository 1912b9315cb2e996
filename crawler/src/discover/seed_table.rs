//! Finds the column of seeds in a table whose delimiter is not known, and which may have a title
//! and a header.

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;
use url::Url;

use crate::discover::seed_list::{Line, rank_of, seed_in};

const DELIMITERS: [u8; 5] = *b"\t,;| ";
const MAX_COLUMNS: usize = 500;
const MAX_LINES_A_ROW: usize = 100;

pub(super) struct SeedTable {
    delimiter: u8,
    column: usize,
    width: usize,
    /// The place of its header among the lines. What is above that is a title.
    pub header: Option<usize>,
    /// Why it may have been meant as a plain list.
    pub doubt: Option<String>,
}

fn cells(row: &str, delimiter: u8) -> Vec<Cow<'_, str>> {
    if delimiter == b' ' {
        return row.split_whitespace().map(Cow::from).collect();
    }
    let plain = || row.split(char::from(delimiter));
    // A reader costs more than a line, and most lines have no quotes.
    if !row.contains('"') {
        return plain().map(Cow::from).collect();
    }
    let tight = plain().map(|piece| {
        Some(piece.trim_start())
            .filter(|rest| rest.starts_with('"'))
            .unwrap_or(piece)
    });
    let tight = Vec::from_iter(tight).join(&char::from(delimiter).to_string());
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .from_reader(tight.as_bytes());
    reader
        .records()
        .next()
        .and_then(Result::ok)
        .iter()
        .flatten()
        .map(|cell| cell.to_owned().into())
        .collect()
}

/// The first lines of a list, as one delimiter divides them.
struct Reading<'a> {
    delimiter: u8,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    line: &'a str,
    cells: Vec<Cow<'a, str>>,
    /// Which of its cells are seeds.
    seeds: Vec<bool>,
}

impl Row<'_> {
    fn has_several_values(&self) -> bool {
        self.cells
            .iter()
            .filter(|cell| !cell.trim().is_empty())
            .count()
            > 1
    }

    /// A title may name a site, but it does not fill a row.
    fn is_data(&self, width: usize) -> bool {
        let is_filled = self.has_several_values() || self.line.contains("://");
        self.seeds.contains(&true) && is_filled && self.cells.len() * 2 > width
    }

    /// For a header in a language whose names we do not know.
    fn looks_like_header(&self, width: usize) -> bool {
        let has_only_words = !self.line.contains(|c: char| c.is_ascii_digit() || c == '/');
        self.has_several_values() && self.cells.len() == width && has_only_words
    }
}

impl<'a> Reading<'a> {
    fn new(delimiter: u8, lines: &[Line<'a>]) -> Self {
        let rows = lines.iter().map(|&(_, line)| {
            let cells = cells(line, delimiter);
            Row {
                line,
                seeds: cells
                    .iter()
                    .take(MAX_COLUMNS)
                    .map(|cell| seed_in(cell).is_ok())
                    .collect(),
                cells,
            }
        });
        Self {
            delimiter,
            rows: rows.collect(),
        }
    }

    fn seed_count(&self, column: usize) -> usize {
        self.rows
            .iter()
            .filter(|row| row.cells.len() > 1 && row.seeds.get(column) == Some(&true))
            .count()
    }

    fn usual_width(&self) -> Option<usize> {
        let widths = self
            .rows
            .iter()
            .map(|row| row.cells.len())
            .filter(|len| *len > 1)
            .counts();
        widths
            .into_iter()
            .max_by_key(|(len, count)| (*count, Reverse(*len)))
            .map(|(len, _)| len)
    }

    /// The column of seeds that `header` has the likeliest name for.
    fn named_column(&self, header: &Row) -> Option<usize> {
        let columns = header
            .cells
            .iter()
            .enumerate()
            .filter(|(column, _)| self.seed_count(*column) > 0);
        let (_, column) = columns
            .filter_map(|(column, name)| Some((rank_of(name)?, column)))
            .min()?;
        header.has_several_values().then_some(column)
    }

    /// The first column with the most seeds. A whole URL counts for more than a bare name.
    fn fullest_column(&self, width: usize) -> Option<usize> {
        let url_count = |column: usize| {
            self.rows
                .iter()
                .filter(|row| {
                    row.cells
                        .get(column)
                        .is_some_and(|cell| cell.contains("://"))
                })
                .count()
        };
        (0..width.min(MAX_COLUMNS))
            .rev()
            .max_by_key(|column| self.seed_count(*column) + url_count(*column))
    }

    /// The table, and how many of the rows give it a seed.
    fn table(&self) -> Option<(SeedTable, usize)> {
        let width = self.usual_width()?;
        let first = self.rows.iter().position(|row| row.is_data(width))?;
        // Any title has spaces, so a table of spaces has no header.
        let above = if self.delimiter == b' ' {
            &[]
        } else {
            &self.rows[..first]
        };
        let named = above
            .iter()
            .enumerate()
            .rev()
            .find_map(|(at, row)| Some((at, self.named_column(row)?)));
        let (header, column, width) = match named {
            Some((at, column)) => (Some(at), column, above[at].cells.len()),
            None => {
                let header = above
                    .last()
                    .filter(|row| row.looks_like_header(width))
                    .map(|_| first - 1);
                (header, self.fullest_column(width)?, width)
            }
        };
        Some((
            SeedTable {
                delimiter: self.delimiter,
                column,
                width,
                header,
                doubt: None,
            },
            self.seed_count(column),
        ))
    }
}

fn is_one_url(line: &str) -> bool {
    seed_in(line).is_ok() && !["\",", ", ", "; "].iter().any(|mark| line.contains(mark))
}

impl SeedTable {
    /// What the first `lines` of a list show. `None` for a plain list, whose URLs may have commas
    /// in them.
    pub fn of(lines: &[Line]) -> Option<Self> {
        let tables = DELIMITERS
            .into_iter()
            .rev()
            .filter_map(|delimiter| Reading::new(delimiter, lines).table());
        let (table, count) = tables.max_by_key(|(table, count)| {
            (*count, table.header.is_some(), table.delimiter != b' ')
        })?;
        let plain_count = lines.iter().filter(|(_, line)| is_one_url(line)).count();
        if count > plain_count || (table.header.is_some() && count * 2 > plain_count) {
            return Some(table);
        }
        let is_even = |(_, line): &Line| {
            let row = cells(line, table.delimiter);
            row.len() == table.width
                && !row[0].contains('?')
                && row[1..].iter().any(|cell| !cell.trim().is_empty())
        };
        (count > 1 && table.delimiter != b' ' && lines.iter().all(is_even)).then(|| {
            let delimiter = char::from(table.delimiter);
            let doubt = format!(
                "each line has a {delimiter:?}, so it is read as a table. If that is part of the URLs, put them in quotes"
            );
            Self { doubt: Some(doubt), ..table }
        })
    }

    pub fn seed_in(&self, row: &str) -> Result<Url, String> {
        let cells = cells(row, self.delimiter);
        match cells.get(self.column..).unwrap_or_default() {
            [] if cells.len() == 1 => seed_in(&cells[0]),
            [] => Err("it has too few columns".into()),
            // Writers forget the quotes around a URL with a comma.
            rest if self.column + 1 == self.width => {
                seed_in(&rest.join(&char::from(self.delimiter).to_string()))
            }
            [cell, ..] => seed_in(cell),
        }
    }

    /// The row that starts with the first of `lines`, and how many it takes: a cell in quotes may
    /// have line breaks.
    pub fn row<'a>(&self, lines: &[Line<'a>]) -> (Cow<'a, str>, usize) {
        let has_odd_quotes = |(_, line): &Line| line.matches('"').count() % 2 == 1;
        let single = (lines[0].1.into(), 1);
        if !has_odd_quotes(&lines[0]) {
            return single;
        }
        let Some(inner_count) = lines[1..]
            .iter()
            .take(MAX_LINES_A_ROW)
            .position(has_odd_quotes)
        else {
            return single;
        };
        let last = inner_count + 1;
        let joined = lines[..=last].iter().map(|(_, line)| line).join("\n");
        // Two stray quotes must not hide the rows between them.
        let is_row = |line: &str| {
            cells(line, self.delimiter).len() >= self.width && self.seed_in(line).is_ok()
        };
        let hides_rows = lines[1..last].iter().any(|(_, line)| is_row(line))
            || (is_row(lines[0].1) && is_row(lines[last].1));
        if is_row(&joined) && !hides_rows {
            (joined.into(), last + 1)
        } else {
            single
        }
    }
}
