//! Tells the program which commit it is built from, so that an evaluation can record that.

use std::process::Command;

fn git(args: &[&str]) -> Option<String> {
    let output = Command::new("git").args(args).output().ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

fn main() {
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"])
        .filter(|path| std::path::Path::new(path).exists());
    println!(
        "cargo::rerun-if-changed={}",
        log.as_deref().unwrap_or("build.rs")
    );
    if let Some(commit) = git(&[
        "describe",
        "--always",
        "--dirty",
        "--abbrev=12",
        "--exclude=*",
    ]) {
        println!("cargo::rustc-env=LEANWARC_COMMIT={commit}");
    }
}
