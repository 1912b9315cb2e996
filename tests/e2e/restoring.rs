//! When `restore` fails, it names the file that is at fault. The remainder may be the only copy of
//! what was removed, so nobody must be led to doubt one that is sound.

use std::fs;
use std::process::Command;

use crate::run::Run;
use crate::samples::{APRIL, UNALTERED, capture, file, in_chunks, noise, reduce};

const RESTORE: [&str; 4] = ["restore", "out", "-o", "back"];

/// A finished run of `count` files with `len` bytes each.
fn reduced(count: usize, len: usize) -> Run {
    let names = (0..count).map(|number| format!("{number}.txt"));
    let records = Vec::from_iter(names.map(|name| file(&name, &noise(&name, len))));
    reduce(&records, &UNALTERED).exits(0)
}

#[track_caller]
fn assert_blames(run: Run, file: &str) -> Run {
    let run = run.says(&[file]);
    let _ = fs::remove_dir_all(run.path("back"));
    let blames = ["cannot use the remainder", "remainder.zst"];
    assert!(
        !blames.iter().any(|words| run.stderr.contains(words)),
        "{}",
        run.stderr
    );
    run
}

/// Restores `out` where no file may grow past 1 MiB, as on a disk that becomes full.
fn restore_on_a_small_disk(run: Run) -> Run {
    let script = "trap '' XFSZ; ulimit -f 2048; exec \"$0\" \"$@\"";
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_leanwarc")])
        .args(RESTORE)
        .current_dir(run.home.path())
        .output();
    Run::ended(run.home, output.unwrap())
        .exits(1)
        .says(&["too large"])
}

#[test]
fn a_damaged_warc_is_named() {
    let mut run = reduced(3, 6400);
    let (warc, whole) = (run.warcs().remove(0), fs::read(run.warc()).unwrap());
    let name = warc.file_name().unwrap().to_str().unwrap();
    let mut decayed = whole.clone();
    decayed[whole.len() / 2] ^= 0x55;
    for bytes in [&decayed[..], &whole[..whole.len() - 99], b"rot"] {
        fs::write(&warc, bytes).unwrap();
        run = assert_blames(run.then(&RESTORE).exits(3), name);
    }
}

/// All that is left of it is sound.
#[test]
fn a_warc_that_has_lost_its_last_record_is_named() {
    let run = reduced(3, 6400);
    let (warc, whole) = (run.warcs().remove(0), fs::read(run.warc()).unwrap());
    let last = whole
        .windows(4)
        .rposition(|bytes| bytes == b"\x1f\x8b\x08\0");
    fs::write(&warc, &whole[..last.unwrap()]).unwrap();
    assert_blames(
        run.then(&RESTORE).exits(3),
        warc.file_name().unwrap().to_str().unwrap(),
    );
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let run = reduced(1, 64).then(&["restore", "out", "-o", "in/a.warc/back"]);
    assert_blames(run, "in/a.warc/back");
}

#[test]
fn a_full_disk_is_named_when_the_warc_is_written() {
    let run = restore_on_a_small_disk(reduced(5, 640_000));
    assert_blames(run, "back/archive/restored.warc.gz");
}

#[test]
fn a_full_disk_is_named_when_a_body_is_rebuilt_from_the_remainder() {
    // The body fits as it is stored, and not in the chunks in which it was sent.
    let head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
    let block = [&head[..], &in_chunks(noise("body", 800_000).as_bytes(), 10)].concat();
    let record = capture("response", "https://a.test/", APRIL, "", &block);
    let run = restore_on_a_small_disk(reduce(&[record], &UNALTERED).exits(0));
    assert_blames(run, "back/");
}

#[test]
fn a_damaged_remainder_is_named() {
    let mut run = reduced(3, 6400);
    let whole = fs::read(run.path("out/remainder.zst")).unwrap();
    let mut decayed = whole.clone();
    decayed[whole.len() / 2] ^= 0x55;
    for bytes in [&decayed[..], &whole[..whole.len() / 2], b"rot"] {
        fs::write(run.path("out/remainder.zst"), bytes).unwrap();
        run = run
            .then(&RESTORE)
            .exits(3)
            .says(&["out/remainder.zst", "Restored 3 records"]);
        fs::remove_dir_all(run.path("back")).unwrap();
        assert!(!run.stderr.contains(".warc.gz"), "{}", run.stderr);
    }
}
