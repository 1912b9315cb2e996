//! What a run or a shard has decided about scripts and their URLs, as a sorted file that merges
//! with others of its kind in constant memory. It has the ranges that may be cut and no coverage,
//! since those merge without the script or a parser. `pipeline/STATE.md` lists the lines.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::Timestamp;
use leanwarc_archive::{Blob, Framing, check_version};
use leanwarc_determinism::ClientProfile;
use leanwarc_js_prune::Kept;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::pages::results::Decoding;
use crate::state::json_lines::{read_lines, write_lines};
use crate::state::known_page::KnownPage;

/// Version 3 has the lines on pages.
const VERSION: u64 = 3;
/// Most systems let a process have 1,024.
const OPEN_FILES: usize = 900;

pub(crate) const READ_DIFFERENTLY: &str =
    "pages decode it in different charsets, or run it in different ways";

/// What responses have in common that can stand for each other: the body and the status.
pub(crate) type Content = (Blob, u16);

/// How the revisits of other shards name a response.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredOriginal {
    pub uri: String,
    pub date: String,
    /// Its payload digest as it is written. The first release wrote only SHA-256, and left this
    /// out.
    #[serde(default)]
    pub digest: Option<String>,
    #[serde(default)]
    pub framing: Framing,
    #[serde(default)]
    pub unchecked: Option<Blob>,
}

/// What may be done to a body.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    /// Nothing, for this reason.
    Whole(String),
    Cut {
        reading: Decoding,
        kept: Kept,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Line {
    LeanwarcVerdicts {
        version: u64,
    },
    /// What all shards have to agree on, and the time of their first page.
    #[serde(rename = "terms")]
    Client {
        profile: ClientProfile,
        first_date: Option<Timestamp>,
    },
    Script {
        body: Blob,
        verdict: Verdict,
    },
    /// The canonical URL of a script: whether it is stored, and whether a page asks for it in vain.
    Url {
        url: String,
        held: bool,
        lacked: bool,
    },
    /// How a revisit in the inputs names an original that its shard lacks.
    Sought(String),
    /// The first shard that has a body in one of its drafts, and whether others have it too.
    Stored {
        draft: usize,
        content: Content,
        shard: u32,
        original: Option<StoredOriginal>,
        shared: bool,
    },
    Page(Box<KnownPage>),
    /// What version 2 has in place of [`Page`](Self::Page). Such a page is explored again.
    #[serde(skip_serializing)]
    Explored(IgnoredAny),
}

pub(crate) type Lines<'a> = Box<dyn Iterator<Item = Result<Line, Error>> + 'a>;

impl Line {
    /// Lines are in the order of this, and those with the same are about the same thing.
    fn key(&self) -> (usize, Option<Content>, &str) {
        match self {
            Self::LeanwarcVerdicts { .. } => (0, None, ""),
            Self::Client { .. } => (1, None, ""),
            Self::Script { body, .. } => (2, Some((*body, 0)), ""),
            Self::Url { url, .. } => (3, None, url),
            Self::Sought(name) => (4, None, name),
            Self::Page(page) => (usize::MAX, None, &page.name),
            Self::Explored(_) => (usize::MAX, None, ""),
            Self::Stored { draft, content, .. } => (draft.saturating_add(5), Some(*content), ""),
        }
    }

    fn unite(&mut self, other: Self) -> Result<(), &'static str> {
        match (self, other) {
            (
                Self::Client {
                    profile,
                    first_date,
                },
                Self::Client {
                    profile: client,
                    first_date: date,
                },
            ) => {
                if *profile != client {
                    return Err("the shards have different browsers");
                }
                *first_date = first_date.iter().copied().chain(date).min();
            }
            (Self::Script { verdict, .. }, Self::Script { verdict: other, .. }) => {
                match (&mut *verdict, other) {
                    (Verdict::Whole(_), _) => {}
                    (
                        Verdict::Cut { reading, kept },
                        Verdict::Cut {
                            reading: same,
                            kept: more,
                        },
                    ) if *reading == same => kept.unite(&more),
                    (_, Verdict::Cut { .. }) => *verdict = Verdict::Whole(READ_DIFFERENTLY.into()),
                    (_, whole) => *verdict = whole,
                }
            }
            (
                Self::Url { held, lacked, .. },
                Self::Url {
                    held: is_held,
                    lacked: is_lacked,
                    ..
                },
            ) => {
                (*held, *lacked) = (*held || is_held, *lacked || is_lacked);
            }
            (
                Self::Stored {
                    shard,
                    original,
                    shared,
                    ..
                },
                Self::Stored {
                    shard: other,
                    original: its_own,
                    ..
                },
            ) => {
                *shared = true;
                if other < *shard {
                    (*shard, *original) = (other, its_own);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The lines of a file, after the first.
pub(crate) fn read(path: &Path) -> Result<Lines<'static>, Error> {
    let own = path.to_owned();
    let named = move |fault: io::Error| Error::Unusable(own.clone(), fault.to_string());
    let mut lines = read_lines(path).map_err(&named)?;
    match lines.next() {
        Some(Ok(Line::LeanwarcVerdicts { version })) => {
            check_version(version, VERSION).map_err(&named)?;
            let lines = lines.filter(|line| !matches!(line, Ok(Line::Explored(_))));
            Ok(Box::new(lines.map(move |line| line.map_err(&named))))
        }
        _ => Err(named(io::Error::other("it holds no verdicts"))),
    }
}

/// Writes the lines of `sources`, each of which is in order, as one file. Only those that are
/// `wanted` go in.
pub(crate) fn write(
    path: &Path,
    sources: Vec<Lines>,
    wanted: impl Fn(&Line) -> bool,
) -> Result<(), Error> {
    let unmergeable =
        |cause: &str| Error::Cluster(path.into(), format!("it cannot be merged, since {cause}"));
    let is_before = |a: &Result<Line, Error>, b: &Result<Line, Error>| {
        a.as_ref().ok().map(Line::key) < b.as_ref().ok().map(Line::key)
    };
    write_lines(path, |put_any| {
        let mut put = |line: &Line| if wanted(line) { put_any(line) } else { Ok(()) };
        let mut last = Line::LeanwarcVerdicts { version: VERSION };
        for line in sources.into_iter().kmerge_by(is_before) {
            let line = line?;
            match last.key().cmp(&line.key()) {
                std::cmp::Ordering::Equal => last.unite(line).map_err(unmergeable)?,
                std::cmp::Ordering::Less => put(&std::mem::replace(&mut last, line))?,
                std::cmp::Ordering::Greater => {
                    return Err(unmergeable("a file of verdicts is out of order"));
                }
            }
        }
        Ok(put(&last)?)
    })
}

/// Merges any number of files. A body that only one shard has is of no use to the others.
pub(crate) fn merge(files: &[PathBuf], path: &Path) -> Result<(), Error> {
    merge_within(OPEN_FILES, files, path)
}

fn merge_within(open_files: usize, files: &[PathBuf], path: &Path) -> Result<(), Error> {
    let open = |files: &[PathBuf]| {
        files
            .iter()
            .map(|file| read(file))
            .collect::<Result<Vec<_>, _>>()
    };
    if files.len() <= open_files {
        return write(path, open(files)?, |line| {
            !matches!(line, Line::Stored { shared: false, .. })
        });
    }
    let scratch = tempfile::tempdir_in(path.with_file_name("."))?;
    let mut parts = Vec::new();
    for batch in files.chunks(open_files) {
        let part = scratch.path().join(parts.len().to_string());
        write(&part, open(batch)?, |_| true)?;
        parts.push(part);
    }
    merge_within(open_files, &parts, path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_files_merge_and_a_cut_one_is_an_error() {
        let home = tempfile::tempdir().unwrap();
        let merged = home.path().join("merged");
        let body = Blob::of(b"script");
        let share = |shard: u32| {
            let reading = Decoding {
                inline: false,
                charset: "UTF-8".into(),
                goal: Default::default(),
            };
            let verdict = if shard == 333 {
                Verdict::Whole("why".into())
            } else {
                Verdict::Cut {
                    reading,
                    kept: Kept::default(),
                }
            };
            let stored = |draft, status| Line::Stored {
                draft,
                content: (body, status),
                shard,
                original: None,
                shared: false,
            };
            let url = Line::Url {
                url: "a".into(),
                held: shard == 7,
                lacked: shard == 400,
            };
            let lines = [
                Line::Script { body, verdict },
                url,
                stored(0, 200),
                stored(1, shard as u16 % 450),
            ];
            let path = home.path().join(shard.to_string());
            write(&path, vec![Box::new(lines.into_iter().map(Ok))], |_| true).unwrap();
            path
        };
        let files: Vec<_> = (0..=450).rev().map(share).collect();
        merge_within(20, &files, &merged).unwrap();
        let lines: Vec<_> = read(&merged).unwrap().map(Result::unwrap).collect();
        assert!(matches!(
            &lines[..],
            [
                Line::Script {
                    verdict: Verdict::Whole(_),
                    ..
                },
                Line::Url {
                    held: true,
                    lacked: true,
                    ..
                },
                Line::Stored {
                    draft: 0,
                    shard: 0,
                    ..
                },
                Line::Stored {
                    draft: 1,
                    shard: 0,
                    content: (_, 0),
                    ..
                },
            ]
        ));
        let bytes = std::fs::read(&files[3]).unwrap();
        std::fs::write(&files[3], &bytes[..bytes.len() - 9]).unwrap();
        assert!(
            merge(&files, &merged)
                .unwrap_err()
                .to_string()
                .contains("447")
        );
    }
}
