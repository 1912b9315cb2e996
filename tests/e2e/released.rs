//! What a program that was written against a release relies on: flags, exit codes, report fields
//! and routes. `tests/released` has the lists, which are never edited. Exit code 130 is pinned
//! where Ctrl-C is tested.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::replaying::{Replay, header, send, text};
use crate::run::{Run, home_with};
use crate::stored::stored;

/// Each line is a command; a command and a flag, with `VALUE` if that takes one; or a flag with a
/// value that it lists.
const FLAGS: &str = include_str!("../released/ad58074/flags.txt");
/// Each field of the evaluation of `tests/stored/input-1.warc.gz`, with its type.
const REPORT_FIELDS: &str = include_str!("../released/ad58074/report-fields.txt");

#[test]
fn each_released_command_and_flag_is_still_taken() {
    for line in FLAGS.lines() {
        // Without its value, a flag that takes one is refused in other words than a flag that is
        // unknown.
        let (words, code, said) = match line.strip_suffix(" VALUE") {
            Some(words) => (words.to_owned(), 2, "a value is required"),
            None => (format!("{line} --help"), 0, "Usage:"),
        };
        let run = Run::of(|command| command.args(words.split(' ')));
        let all = run.stdout + &run.stderr;
        assert!(run.code == code && all.contains(said), "{line}: {all}");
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
            object
                .iter()
                .for_each(|(name, value)| add_fields(value, &format!("{path}.{name}"), fields));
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

pub fn assert_has_released_fields(report: &Value) {
    let mut fields = BTreeSet::new();
    add_fields(report, "report", &mut fields);
    let lost: Vec<_> = REPORT_FIELDS
        .lines()
        .filter(|field| !fields.contains(*field))
        .collect();
    assert!(lost.is_empty(), "{lost:#?}");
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
