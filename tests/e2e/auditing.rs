//! Damage to a finished run is found, is never passed on, and costs only what it has touched.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::Value;

use crate::per_file::unpacked;
use crate::run::{Run, home_with, read_warc};
use crate::samples::{APRIL, UNALTERED, capture, digest_field, file, gzip, noise};
use crate::site::typed;

const OCTOBER: &str = "2024-10-01T12:00:00Z";

fn in_members(records: &[Vec<u8>]) -> Vec<u8> {
    records.iter().flat_map(|record| gzip(record)).collect()
}

fn site(date: &str) -> Vec<Vec<u8>> {
    let page = "<!doctype html><link rel=stylesheet href=a.css><img src=b.png><p>One page";
    let bodies = [
        ("index.html", page.to_owned()),
        ("other.html", "<!doctype html><p>Another".to_owned()),
        ("a.css", noise("style", 3200)),
        ("b.png", noise(date, 6400)),
        ("c.txt", noise("text", 3200)),
    ];
    let record = |(name, body): (&str, String)| {
        let url = format!("https://a.test/{name}");
        capture(
            "response",
            &url,
            date,
            &digest_field(body.as_bytes()),
            &typed(name, &body),
        )
    };
    bodies.map(record).into()
}

/// The runs `april` and `out`, of which the second builds on the first.
fn chain() -> Run {
    let [april, october] = [APRIL, OCTOBER].map(|date| in_members(&site(date)));
    let home = home_with(&[("april.warc.gz", &april), ("october.warc.gz", &october)]);
    let reduce = |more: &[&'static str]| [&["reduce", "--no-pins"][..], &UNALTERED, more].concat();
    Run::within(home, |command| {
        command.args(reduce(&["in/april.warc.gz", "-o", "april"]))
    })
    .exits(0)
    .then(&reduce(&[
        "in/october.warc.gz",
        "--since",
        "april",
        "-o",
        "out",
    ]))
    .exits(0)
}

pub fn files_in(dir: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(dir)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = paths.collect::<BTreeSet<_>>().into_iter();
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn any_damage_to_a_chain_is_found_and_no_wrong_byte_is_restored() {
    let mut run = chain().then(&["audit", "out"]).exits(0);
    assert!(
        run.stdout.ends_with("The originals can be rebuilt.\n"),
        "{}",
        run.stdout
    );
    let home = run.home.path().to_owned();
    let mut files = [files_in(&home.join("april")), files_in(&home.join("out"))].concat();
    // The WARC files have the most ways to go wrong.
    let warcs = Vec::from_iter(
        files
            .iter()
            .filter(|path| path.extension().unwrap() == "gz")
            .cloned(),
    );
    files.extend([&warcs[..]; 4].concat());
    let originals = site(OCTOBER);

    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let path = rng.choice(&files).unwrap();
        let whole = fs::read(path).unwrap();
        let (mut bytes, at) = (
            whole.clone(),
            rng.usize(..whole.len().saturating_sub(1).max(1)),
        );
        match rng.u8(..3) {
            0 if !bytes.is_empty() => bytes[at] ^= 1 << rng.u8(..8),
            1 => bytes.truncate(at),
            _ => bytes = whole.clone(),
        }
        if bytes == whole {
            fs::remove_file(path)
        } else {
            fs::write(path, bytes)
        }
        .unwrap();

        let case = format!("seed {seed}, byte {at} of {}", path.display());
        run = run.then(&["audit", "out", "--json"]);
        assert_eq!(run.code, 3, "{case}: {}{}", run.stdout, run.stderr);
        let found: Value = serde_json::from_str(&run.stdout).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(
            found["damage"].to_string().contains(name),
            "{case}: {found}"
        );

        run = run.then(&["restore", "out", "-o", "back"]);
        assert!([0, 3].contains(&run.code), "{case}: {}", run.stderr);
        let back = Some(home.join("back/archive/restored.warc.gz")).filter(|path| path.exists());
        let mut rest = &back.map(|path| unpacked(&path)).unwrap_or_default()[..];
        let mut count = 0;
        while !rest.is_empty() {
            let next = originals
                .iter()
                .find_map(|record| rest.strip_prefix(&record[..]));
            (rest, count) = (
                next.unwrap_or_else(|| panic!("{case}: a record is wrong")),
                count + 1,
            );
        }
        let is_whole = count == originals.len();
        assert!(is_whole || run.code == 3, "{case}: {}", run.stdout);
        assert!(
            is_whole || found["runs"][0]["originals"] != "whole",
            "{case}: {found}"
        );
        fs::remove_dir_all(home.join("back")).unwrap();
        fs::write(path, whole).unwrap();
    }
}

/// Flips a bit in the record of `name` in the run `dir`.
fn decay(run: &Run, dir: &str, name: &str) {
    let dir = run.home.path().join(dir);
    let index = fs::read_to_string(dir.join("index.cdxj")).unwrap();
    let line = index.lines().find(|line| line.contains(name)).unwrap();
    let entry: Value = serde_json::from_str(&line[line.find('{').unwrap()..]).unwrap();
    let number = |field: &str| entry[field].as_str().unwrap().parse::<usize>().unwrap();
    let warc = dir
        .join("archive")
        .join(entry["filename"].as_str().unwrap());
    let mut bytes = fs::read(&warc).unwrap();
    bytes[number("offset") + number("length") / 2] ^= 4;
    fs::write(warc, bytes).unwrap();
}

#[test]
fn damage_to_an_earlier_run_names_the_pages_and_stops_each_command() {
    let run = chain();
    decay(&run, "april", "/a.css");
    let run = run.then(&["audit", "out"]).exits(3);
    let pages = Vec::from_iter(run.stdout.lines().filter(|line| line.starts_with("Page ")));
    assert_eq!(pages, ["Page       https://a.test/index.html"]);
    let warc = "april/archive/leanwarc-";
    let run = run.says(&[
        warc,
        "Lost       https://a.test/a.css",
        "cannot all be rebuilt",
    ]);

    let run = run.then(&["verify", "out"]).exits(3).says(&[warc]);
    let run = run
        .then(&["convert", "april", "-o", "cold"])
        .exits(1)
        .says(&[warc]);
    let run = run
        .then(&["convert", "out", "-o", "cold"])
        .exits(1)
        .says(&[warc]);
    let again = [
        "reduce",
        "in/october.warc.gz",
        "--no-pins",
        "--since",
        "april",
        "-o",
        "next",
    ];
    let run = run
        .then(&[&again[..], &UNALTERED].concat())
        .exits(0)
        .says(&[warc]);
    let run = run
        .then(&["restore", "next", "-o", "whole"])
        .says(&["all digests match"]);

    let run = run
        .then(&["restore", "out", "-o", "back"])
        .exits(3)
        .says(&[warc]);
    let back = run.home.path().join("back");
    assert_eq!(read_warc(&back.join("archive/restored.warc.gz")).len(), 4);
    assert_eq!(
        fs::read_to_string(back.join("lost.txt")).unwrap(),
        "https://a.test/a.css\n"
    );
}

#[test]
fn a_run_that_is_moved_as_the_manual_says_passes() {
    let run = chain()
        .then(&["verify", "out"])
        .exits(0)
        .says(&["needed no browser: 2"]);
    let saved = fs::read_to_string(run.path("out/verified.json")).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&saved).unwrap()["pages"][1]["visited"],
        false
    );

    let home = run.home.path().to_owned();
    fs::rename(home.join("april"), home.join("old")).unwrap();
    fs::write(home.join("out/builds-on.txt"), "../old\r\n").unwrap();
    fs::rename(home.join("out/remainder.zst"), home.join("cold.zst")).unwrap();
    run.then(&["audit", "out", "--remainder", "cold.zst"])
        .exits(0)
        .says(&["can be rebuilt"])
        .then(&["audit", "out", "--no-remainder"])
        .exits(0)
        .says(&["has no remainder"])
        .then(&["audit", "out"])
        .exits(3)
        .says(&["out/remainder.zst is missing"]);
}

#[test]
fn a_changed_record_is_found_though_the_manifest_was_made_anew() {
    let records = [
        file("a.txt", "the first text"),
        file("b.txt", "the other text"),
    ];
    let run = crate::samples::reduce(&records, &[&UNALTERED[..], &["--no-pins"]].concat()).exits(0);
    let (warc, manifest) = (run.warcs().remove(0), run.path("out/manifest-sha256.txt"));
    let old = fs::read(&warc).unwrap();
    let last = old
        .windows(4)
        .rposition(|bytes| bytes == b"\x1f\x8b\x08\0")
        .unwrap();
    let forged = String::from_utf8_lossy(&records[1]).replace("other", "wrong");
    let new = [&old[..last], &gzip(forged.as_bytes())].concat();
    let [from, to] = [&old, &new].map(|bytes| leanwarc_archive::Digest::of(bytes).hex());
    fs::write(&warc, new).unwrap();
    fs::write(
        &manifest,
        fs::read_to_string(&manifest).unwrap().replace(&from, &to),
    )
    .unwrap();
    run.then(&["audit", "out"])
        .exits(3)
        .says(&["b.txt does not have its digest"]);
}
