//! What a program that was written against a release relies on: flags, exit codes, report fields
//! and routes. `tests/released` has the lists, which are never edited. Exit code 130 is pinned
//! where Ctrl-C is tested.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::replaying::{Replay, header, send, text};
use crate::run::{QUICK, Run, home_with};
use crate::samples::APRIL;
use crate::site::{Site, content_type, fixture, response};
use crate::stored::stored;

/// Each line is a command; a command and a flag, with `VALUE` if that takes one; or a flag with a
/// value that it lists. The list of a release has what those before it lack.
const FLAGS: [&str; 2] = [
    include_str!("../released/ad58074/flags.txt"),
    include_str!("../released/023b5d6/flags.txt"),
];
/// Each line is a field with its type. Its first word names the output that has it, which one test
/// gives to [`assert_has_released_fields`]. `report` is the evaluation of
/// `tests/stored/input-1.warc.gz`.
const REPORT_FIELDS: [&str; 2] = [
    include_str!("../released/ad58074/report-fields.txt"),
    include_str!("../released/023b5d6/report-fields.txt"),
];

#[test]
fn each_released_command_and_flag_is_still_taken_or_is_in_the_changelog() {
    let changelog = concat!(env!("CARGO_MANIFEST_DIR"), "/CHANGELOG.md");
    let is_announced = |flag: &str| {
        let changes = std::fs::read_to_string(changelog).unwrap();
        changes.contains(&format!("`{flag}`"))
    };
    for line in FLAGS.into_iter().flat_map(str::lines) {
        // Without its value, a flag that takes one is refused in other words than a flag that is
        // unknown.
        let (words, code, said) = match line.strip_suffix(" VALUE") {
            Some(words) => (words.to_owned(), 2, "a value is required"),
            None => (format!("{line} --help"), 0, "Usage:"),
        };
        let run = Run::of(|command| command.args(words.split(' ')));
        let all = run.stdout + &run.stderr;
        let flag = line.split(' ').find(|word| word.starts_with('-'));
        let is_removed = flag.is_some_and(|flag| {
            let refusal = match flag.split_once('=') {
                Some((_, value)) => format!("invalid value '{value}'"),
                None => format!("unexpected argument '{flag}'"),
            };
            run.code == 2 && all.contains(&refusal) && is_announced(&flag.replace('=', " "))
        });
        assert!(
            is_removed || (run.code == code && all.contains(said)),
            "{line}: {all}"
        );
    }
}

#[test]
fn exit_codes_keep_their_meanings() {
    let whole = std::fs::read(stored("input-1.warc.gz")).unwrap();
    for (code, input, flag) in [
        (0, "whole", "--wacz"),
        (1, "absent", "--wacz"),
        (2, "whole", "--unknown"),
        (3, "cut", "--wacz"),
    ] {
        let home = home_with(&[("whole", &whole), ("cut", &whole[..whole.len() - 99])]);
        let args = [
            "reduce",
            &format!("in/{input}"),
            "--no-filter",
            "--no-prune",
            "--no-pins",
            flag,
            "-o",
            "out",
        ];
        Run::within(home, |command| command.args(args)).exits(code);
    }
}

fn add_fields(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(object) => {
            // The names in these two are URLs and digests.
            let is_map = path.ends_with(".actions") || path.ends_with(".splits");
            for (name, value) in object {
                let name = if is_map { "*" } else { name };
                add_fields(value, &format!("{path}.{name}"), fields);
            }
            "object"
        }
        Value::Array(items) => {
            items
                .iter()
                .for_each(|item| add_fields(item, &format!("{path}[]"), fields));
            "array"
        }
        Value::String(_) => "string",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    fields.insert(format!("{path} {kind}"));
}

/// Asserts that `output` has each field that a release lists under `name`.
#[track_caller]
pub fn assert_has_released_fields(name: &str, output: &Value) {
    let mut fields = BTreeSet::new();
    add_fields(output, name, &mut fields);
    let listed = REPORT_FIELDS.into_iter().flat_map(str::lines);
    let mut lost =
        Vec::from_iter(listed.filter(|line| line.split(['.', ' ']).next() == Some(name)));
    assert!(!lost.is_empty(), "no release lists {name}");
    lost.retain(|field| !fields.contains(*field));
    assert!(lost.is_empty(), "{lost:#?}");
}

/// The names of the columns in each table of an evaluation, by the table's name.
pub fn columns(run: &Run) -> Value {
    let tables = run.path("out/csv").read_dir().unwrap();
    let files = tables.map(|entry| entry.unwrap().path());
    let columns_of = |file: std::path::PathBuf| {
        let mut table = csv::Reader::from_path(&file).unwrap();
        let names = table.headers().unwrap().iter().map(|name| (name, name));
        (
            file.file_stem().unwrap().display().to_string(),
            Value::from_iter(names),
        )
    };
    files
        .chain([run.path("out/summary.csv")])
        .map(columns_of)
        .collect()
}

/// The events of a log in JSON, in a list for each kind.
fn events(run: &Run) -> Value {
    let mut kinds = BTreeMap::<String, Vec<Value>>::new();
    for line in run.stderr.lines() {
        let event: Value = serde_json::from_str(line).unwrap();
        let kind = event["event"].as_str().unwrap().to_owned();
        kinds.entry(kind).or_default().push(event);
    }
    json!(kinds)
}

#[test]
fn the_report_and_the_log_of_a_crawl_keep_their_fields() {
    let site = Site::with_routes("reported", |request| match request.path.as_str() {
        "/members" => Some(response(302, "Location: /login\r\n", "")),
        "/login" | "/1.ts" => Some(response(200, "Content-Type: text/html\r\n", "Sign in")),
        "/live.m3u8" => Some(response(
            200,
            "Content-Type: application/x-mpegURL\r\n",
            "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n1.ts\n#EXTINF:1,\n2.ts\n",
        )),
        _ => None,
    });
    let behavior = b"class { static isMatch() { return true } async *run() { yield { msg: 'Begun' }; throw 1 } }";
    let flags = "--capture-only --depth=1 --max-pages=2 --ignore-robots --max-content-length=2kB \
        --text --screenshots --click=button --behavior=in/fails.js --consent=reject --log-format=json -o out";
    let run = Run::within(home_with(&[("fails.js", behavior)]), |command| {
        command.args(["crawl", &site.url("/"), &site.url("/members")]);
        command.args(["--consent-rules", env!("CARGO_MANIFEST_DIR")]);
        command.args(flags.split(' '))
    });
    let run = run.exits(0);
    assert_has_released_fields("crawl", &run.report());
    assert_has_released_fields("crawl-log", &events(&run));
}

#[test]
fn the_report_and_the_log_of_a_reduction_keep_their_fields() {
    let names = "index.html needs.html other.html app.js matomo.js survey.js listed-library.js";
    let entry = |name: &str| {
        let content =
            json!({"mimeType": content_type(name), "text": fixture(&format!("filtered/{name}"))});
        let request = json!({"method": "GET", "url": format!("https://a.test/{name}")});
        json!({"startedDateTime": APRIL, "request": request, "response": {"status": 200, "content": content}})
    };
    let mut entries = Vec::from_iter(names.split(' ').map(entry));
    entries.push(entry("pixel.svg"));
    entries[7]["response"]["status"] = 0.into();
    let har = json!({"log": {"entries": entries}}).to_string();
    let flags = "reduce in/a.har in/absent.warc --page=https://a.test/index.html \
        --page=https://a.test/needs.html --filter-rule=/listed- --log-format=json -o out";
    let args = [&Vec::from_iter(flags.split(' '))[..], &QUICK].concat();
    let run = Run::within(home_with(&[("a.har", har.as_bytes())]), |command| {
        command.args(&args)
    })
    .exits(3);
    assert_has_released_fields("reduce", &run.report());
    assert_has_released_fields("reduce-log", &events(&run));

    let run = run.then(&args).exits(1);
    assert_has_released_fields("refusal-log", &events(&run));
    let run = run.then(&["convert", "out", "-o", "copy"]).exits(0);
    let report = std::fs::read(run.path("copy/report.json")).unwrap();
    assert_has_released_fields("convert", &serde_json::from_slice(&report).unwrap());
}

#[tokio::test]
async fn each_released_route_still_answers() {
    let home = home_with(&[]);
    let replay = Replay::start(home.path(), &[&stored("archive-1")]).await;
    let url = "http://127.0.0.1:40699/birds.json";
    let found = text(replay.own("/?q=log.html")).await;
    assert!(
        found.contains("40699/log.html")
            && !text(replay.own("/?q=nothing"))
                .await
                .contains("40699/log.html")
    );
    let memento = send(replay.own(&format!("/2026id_/{url}"))).await;
    assert!(
        memento.status() == 200 && header(&memento, "memento-datetime").contains("26 Dec 2026")
    );
    let gate = send(replay.own(&format!("/id_/{url}"))).await;
    assert!(
        header(&gate, "vary")
            .to_lowercase()
            .contains("accept-datetime")
    );
    assert!(
        text(replay.own(&format!("/timemap/link/{url}")))
            .await
            .contains(&format!("id_/{url}"))
    );
    assert!(
        text(replay.own("/ca.pem"))
            .await
            .starts_with("-----BEGIN CERTIFICATE-----")
    );
}
