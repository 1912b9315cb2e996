//! Finds the column of seeds in a table whose delimiter is not known, and which may have a title and a header.

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;
use url::Url;

use super::seed_list::{Line, SAMPLE, rank_of, seed_in};

const DELIMITERS: [u8; 5] = *b"\t,;| ";
const MAX_LINES_A_ROW: usize = 100;

pub(super) struct Table {
    delimiter: u8,
    column: usize,
    width: usize,
    /// The place of its header among the lines. What is above that is a title.
    pub header: Option<usize>,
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
    let tight = plain().map(|piece| Some(piece.trim_start()).filter(|rest| rest.starts_with('"')).unwrap_or(piece));
    let tight = Vec::from_iter(tight).join(&char::from(delimiter).to_string());
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).from_reader(tight.as_bytes());
    reader.records().next().and_then(Result::ok).iter().flatten().map(|cell| cell.to_owned().into()).collect()
}

impl Table {
    /// The reading of `lines` with this delimiter, and how many of them it gives a seed.
    fn with(delimiter: u8, lines: &[Line]) -> Option<(Self, usize)> {
        let rows: Vec<_> = lines.iter().map(|(_, line)| cells(line, delimiter)).collect();
        let seeds: Vec<Vec<_>> =
            rows.iter().map(|row| row.iter().take(500).map(|cell| seed_in(cell).is_ok()).collect()).collect();
        let count = |column: usize| seeds.iter().filter(|row| row.len() > 1 && row.get(column) == Some(&true)).count();
        let widths = rows.iter().map(Vec::len).filter(|len| *len > 1).counts();
        let (width, _) = widths.into_iter().max_by_key(|(len, count)| (*count, Reverse(*len)))?;
        // A title may name a site, but it does not fill a row.
        let filled = |at: usize| rows[at].iter().filter(|cell| !cell.trim().is_empty()).count();
        let is_data = |at: usize| seeds[at].contains(&true) && (filled(at) > 1 || lines[at].1.contains("://"));
        let first = (0..rows.len()).find(|at| is_data(*at) && rows[*at].len() * 2 > width)?;
        let named = |at: usize| {
            let columns = rows[at].iter().enumerate().filter(|(column, _)| count(*column) > 0);
            let ranked = columns.filter_map(|(column, name)| Some((rank_of(name)?, column)));
            ranked.min().filter(|_| filled(at) > 1 && delimiter != b' ').map(|(_, column)| (at, column))
        };
        let table = match (0..first).rev().find_map(named) {
            Some((at, column)) => Self { delimiter, column, width: rows[at].len(), header: Some(at) },
            None => {
                let full = |column: usize| {
                    rows.iter().filter(|row| row.get(column).is_some_and(|cell| cell.contains("://"))).count()
                };
                let column = (0..width.min(500)).rev().max_by_key(|column| count(*column) + full(*column))?;
                let is_header = |at: &usize| {
                    filled(*at) > 1
                        && rows[*at].len() == width
                        && !lines[*at].1.contains(|c: char| c.is_ascii_digit() || c == '/')
                };
                Self {
                    delimiter,
                    column,
                    width,
                    header: first.checked_sub(1).filter(is_header).filter(|_| delimiter != b' '),
                }
            }
        };
        let count = count(table.column);
        Some((table, count))
    }

    /// `None` for a plain list, whose URLs may have commas in them.
    pub fn of(lines: &[Line], doubt: &mut Option<String>) -> Option<Self> {
        let lines = &lines[..lines.len().min(SAMPLE)];
        let readings = DELIMITERS.into_iter().rev().filter_map(|delimiter| Self::with(delimiter, lines));
        let (table, count) =
            readings.max_by_key(|(table, count)| (*count, table.header.is_some(), table.delimiter != b' '))?;
        let is_plain = |line: &str| {
            seed_in(line).is_ok_and(|_| !line.contains("\",") && !line.contains(", ") && !line.contains("; "))
        };
        let plain = lines.iter().filter(|(_, line)| is_plain(line)).count();
        if count > plain || (table.header.is_some() && count * 2 > plain) {
            return Some(table);
        }
        let is_even = |(_, line): &Line| {
            let row = cells(line, table.delimiter);
            row.len() == table.width && !row[0].contains('?') && row[1..].iter().any(|cell| !cell.trim().is_empty())
        };
        let is_table = count > 1 && table.delimiter != b' ' && lines.iter().all(is_even);
        *doubt = is_table.then(|| {
            let delimiter = char::from(table.delimiter);
            format!("each line has a {delimiter:?}, so it is read as a table. If that is part of the URLs, put them in quotes")
        });
        is_table.then_some(table)
    }

    pub fn seed_in(&self, row: &str) -> Result<Url, String> {
        let cells = cells(row, self.delimiter);
        match cells.get(self.column..).unwrap_or_default() {
            [] if cells.len() == 1 => seed_in(&cells[0]),
            [] => Err("it has too few columns".into()),
            // Writers forget the quotes around a URL with a comma.
            rest if self.column + 1 == self.width => seed_in(&rest.join(&char::from(self.delimiter).to_string())),
            [cell, ..] => seed_in(cell),
        }
    }

    /// The row that starts with the first of `lines`, and how many it takes: a cell in quotes may have line breaks.
    pub fn row<'a>(&self, lines: &[Line<'a>]) -> (Cow<'a, str>, usize) {
        let has_odd_quotes = |(_, line): &Line| line.matches('"').count() % 2 == 1;
        let more = has_odd_quotes(&lines[0]).then(|| lines[1..].iter().take(MAX_LINES_A_ROW).position(has_odd_quotes));
        let joined = more
            .flatten()
            .map(|more| (Vec::from_iter(lines[..more + 2].iter().map(|(_, line)| *line)).join("\n"), more + 2));
        // Two stray quotes must not hide the rows between them.
        let is_row = |line: &str| cells(line, self.delimiter).len() >= self.width && self.seed_in(line).is_ok();
        let joined = joined.filter(|(row, count)| {
            is_row(row)
                && !lines[1..*count - 1].iter().any(|(_, line)| is_row(line))
                && !(is_row(lines[0].1) && is_row(lines[*count - 1].1))
        });
        joined.map_or((lines[0].1.into(), 1), |(row, count)| (row.into(), count))
    }
}
