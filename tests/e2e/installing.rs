//! What helps to set leanwarc up.

use std::process::Command;

use crate::run::Run;

#[test]
fn doctor_says_what_works_and_what_to_do_about_the_rest() {
    let run = Run::of(|command| command.args(["doctor", "not/yet"])).exits(0);
    let run = run.says(&[
        "reports its coverage",
        "warning  EasyList",
        "filters update",
        "Output     ok",
    ]);
    std::fs::write(run.path("list"), "||a.test^").unwrap();
    run.then(&[
        "doctor",
        "list/out",
        "--browser",
        "true",
        "--filter-list",
        "list",
    ])
    .exits(1)
    .says(&[
        "Browser    failed",
        "Lists      ok",
        "Output     failed",
        "Scratch    ok",
    ]);
}

#[test]
fn bash_completes_flags_and_each_command_has_a_man_page() {
    let run = Run::of(|command| command.args(["completions", "bash"])).exits(0);
    std::fs::write(run.path("script"), &run.stdout).unwrap();
    let ask = ". \"$0\"; COMP_WORDS=(leanwarc crawl --dry); COMP_CWORD=2; _leanwarc leanwarc --dry crawl; echo \"${COMPREPLY[@]}\"";
    assert_eq!(
        Command::new("bash")
            .args(["-c", ask])
            .arg(run.path("script"))
            .output()
            .unwrap()
            .stdout,
        b"--dry-run\n"
    );
    assert!(!run.stdout.contains("parse-script"));
    let run = run
        .then(&["man"])
        .exits(0)
        .says(&[".TH leanwarc 1", "Exit codes"])
        .then(&["man", "-o", "man1"])
        .exits(0);
    assert!(
        std::fs::read_to_string(run.path("man1/leanwarc-crawl.1"))
            .unwrap()
            .contains(r"\-\-seeds")
    );
}

#[test]
fn only_a_terminal_gets_a_bar_and_colour_and_no_color_is_heeded() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/archive-1");
    let shown = |args: &[&str], no_color: &str| {
        let home = tempfile::TempDir::new().unwrap();
        let mut python = Command::new("python3");
        python
            .args([
                "-c",
                "import pty, sys; pty.spawn(sys.argv[1:])",
                env!("CARGO_BIN_EXE_leanwarc"),
            ])
            .args(args);
        let output = python
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color)
            .env_remove("CLICOLOR")
            .current_dir(home.path())
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let has_style = |text: &str| regex::Regex::new(r"\x1b\[[0-9;]*m").unwrap().is_match(text);
    let plain = shown(&["--help"], "1");
    assert!(has_style(&shown(&["--help"], "")) && plain.contains("Usage:") && !has_style(&plain));
    let convert = ["convert", stored, "-o", "out"];
    let progress = shown(&convert, "1");
    assert!(
        progress.contains("Wrote") && !progress.contains("Converting (") && !has_style(&progress),
        "{progress}"
    );
    for run in [
        Run::of(|command| command.arg("--help")).says(&["Usage:"]),
        Run::of(|command| command.args(convert)).says(&["Converting ("]),
    ] {
        let run = run.exits(0);
        assert!(!(run.stdout + &run.stderr).contains(['\x1b', '\r']));
    }
}
