//! `.warc.zst` is smaller, every command reads it, and `convert` gives the same records back.

use std::fs::{self, File};
use std::io::Read;

use flate2::read::MultiGzDecoder;
use zstd::zstd_safe::{
    find_frame_compressed_size, get_dict_id_from_dict, get_dict_id_from_frame,
    get_frame_content_size,
};

use crate::other_tools::{show, succeed, tool};
use crate::run::{PLAIN, QUICK, Run, leanwarc, read_warc};
use crate::samples::noise;
use crate::site::{Site, typed};

/// The records of a file, read by the words of the proposal and with none of our code.
fn frames(file: &[u8]) -> Vec<Vec<u8>> {
    assert_eq!(file[..4], [0x5d, 0x2a, 0x4d, 0x18]);
    let (packed, mut rest) =
        file[8..].split_at(u32::from_le_bytes(file[4..8].try_into().unwrap()) as usize);
    let (dictionary, mut records) = (zstd::decode_all(packed).unwrap(), Vec::new());
    while !rest.is_empty() {
        let frame = rest
            .split_off(..find_frame_compressed_size(rest).unwrap())
            .unwrap();
        assert!(frame[4] & 4 != 0, "it has a checksum");
        assert_eq!(
            get_dict_id_from_frame(frame).unwrap(),
            get_dict_id_from_dict(&dictionary).unwrap()
        );
        let len = get_frame_content_size(frame).unwrap().unwrap() as usize;
        records.push(
            zstd::bulk::Decompressor::with_dictionary(&dictionary)
                .unwrap()
                .decompress(frame, len)
                .unwrap(),
        );
    }
    assert!(
        records
            .iter()
            .all(|record| record.starts_with(b"WARC/1.1\r\n") && record.ends_with(b"\r\n\r\n"))
    );
    records
}

fn only_warc(run: &Run, folder: &str) -> std::path::PathBuf {
    run.path(folder)
        .join("archive")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
}

#[test]
fn pages_of_one_template_shrink_and_come_back_byte_for_byte() {
    let site = Site::with_routes("none", |request| {
        let number: u32 = request.path.strip_prefix("/page")?.parse().ok()?;
        let own = format!("<p>Page {number}<a href=page{}>Next</a>", (number + 1) % 80);
        Some(typed(
            "html",
            format!("<!doctype html>{}{own}", noise("template", 3000)),
        ))
    });
    let run = leanwarc(
        &["crawl", &site.url("/page0"), PLAIN, "--scope", "host"],
        &["--compress", "zstd"],
    )
    .exits(0);
    let (name, packed) = (run.warc(), fs::read(run.warc()).unwrap());
    assert!(name.ends_with(".warc.zst"));
    assert_eq!(
        run.report()["storage"]["total_bytes"]["after"],
        packed.len()
    );
    assert_eq!(
        run.report()["storage"]["total_bytes"]["before"],
        packed.len()
    );

    succeed(tool("fastwarc", &run).args(["check", "-p", "-q", &name]));

    let run = run.then(&["convert", "out", "--wacz", "-o", "gz"]).exits(0);
    let (gzipped, mut plain) = (only_warc(&run, "gz"), Vec::new());
    MultiGzDecoder::new(File::open(&gzipped).unwrap())
        .read_to_end(&mut plain)
        .unwrap();
    let records = frames(&packed);
    assert!(records.len() > 160 && plain.ends_with(&records[1..].concat()));
    assert_eq!(
        read_warc(&gzipped)[0].field("WARC-Filename"),
        gzipped.file_name().unwrap()
    );
    assert!(packed.len() as u64 * 4 < gzipped.metadata().unwrap().len());
    succeed(tool("wacz", &run).args(["validate", "-f", "gz/archive.wacz"]));
    let run = run
        .then(&[
            "convert",
            gzipped.to_str().unwrap(),
            "--compress",
            "zstd",
            "-o",
            "again",
        ])
        .exits(0);
    assert_eq!(
        frames(&fs::read(only_warc(&run, "again")).unwrap())[1..],
        records[1..]
    );

    fs::write(run.path("cut"), &packed[..packed.len() - 9]).unwrap();
    fs::write(run.path("stump"), &packed[..100]).unwrap();
    let run = run
        .then(&["convert", "cut", "-o", "rest"])
        .exits(3)
        .says(&["cut is damaged at byte"]);
    assert_eq!(read_warc(&only_warc(&run, "rest")).len(), records.len() - 1);
    let run = run
        .then(&["convert", "stump", "-o", "none"])
        .exits(1)
        .says(&["stump", "dictionary is unusable"]);
    assert!(!run.path("none").exists());
    run.then(&[
        "reduce",
        &name,
        "--compress",
        "zstd",
        "--wacz",
        "-o",
        "none",
    ])
    .exits(2)
    .says(&["--wacz", "gzip"]);
}

#[test]
fn a_pruned_archive_in_zstd_replays_verifies_and_restores() {
    let site = Site::serve("pins");
    let url = site.url("/race.html");
    let whole = leanwarc(
        &[
            "crawl",
            &url,
            "--capture-only",
            "--no-filter",
            "--compress",
            "zstd",
        ],
        &[],
    )
    .exits(0);
    drop(site);
    let run = leanwarc(&["reduce", &whole.warc(), "--compress", "zstd"], &QUICK)
        .exits(0)
        .says(&["1 ok"]);
    assert_ne!(run.report()["splits"].as_object().unwrap().len(), 0);
    assert!(
        show(&run, "leanwarc", &url, &[])[0]["texts"]
            .to_string()
            .contains("Shown: hello")
    );
    let run = run.then(&["verify", "out"]).exits(0).says(&["1 of 1"]);
    let run = run.then(&["restore", "out", "-o", "original"]).exits(0);
    let run = run
        .then(&["convert", "out", "-o", "gz"])
        .exits(0)
        .then(&["restore", "gz", "-o", "converted"])
        .exits(0);
    assert_eq!(
        fs::read(only_warc(&run, "original")).unwrap(),
        fs::read(only_warc(&run, "converted")).unwrap()
    );
    fs::rename(run.path("out"), run.path("zst"))
        .and_then(|()| fs::rename(run.path("gz"), run.path("out")))
        .unwrap();
    assert!(
        show(&run, "pywb", &url, &[])[0]["texts"]
            .to_string()
            .contains("Shown: hello")
    );
}
