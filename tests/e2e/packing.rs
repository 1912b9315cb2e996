//! A store gives back the files that went in, to us, to pywb and to a reader of its format.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use fastrand::Rng;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageFormat, RgbaImage};
use serde_json::{Value, json};

use crate::auditing::files_in;
use crate::other_tools::{start_pywb_with, succeed, tool};
use crate::per_file::unpacked;
use crate::replaying::{Replay, send, text};
use crate::run::{Run, command, home_with, leanwarc};
use crate::samples::{UNALTERED, capture, gzip, in_chunks, noise, zip};
use crate::site::{Site, response, typed};

/// A bundle whose short names are dealt out anew in each `build`, and that gains a function in each.
fn bundle(build: u64) -> String {
    let letters = || ('a'..='z').chain('A'..='Z');
    let mut names = Vec::from_iter(
        letters().flat_map(|first| ('0'..='9').map(move |last| format!("{first}{last}"))),
    );
    Rng::with_seed(build).shuffle(&mut names);
    let mut random = Rng::with_seed(0);
    let function = |number: u64| {
        let [a, b, c, d] = [(); 4].map(|()| &names[random.usize(..names.len())]);
        let word = &noise(&number.to_string(), 64)[..8];
        format!("function task{word}({a}){{return {b}({a}.size,{{key:{c}}})+{d}*{number}}}")
    };
    (0..1500 + build).map(function).collect::<String>() + "document.title='Built'"
}

/// As in a photograph, the colours of a pixel share their light and their grain.
fn picture(format: ImageFormat, shape: fn(DynamicImage) -> DynamicImage) -> Vec<u8> {
    let mut random = Rng::with_seed(2);
    let pixel = |x: u32, y: u32| {
        let light = (x * y / 400) as u8 + random.u8(..8);
        image::Rgba([light + x as u8 / 4, light, light + 40, (x * 2) as u8])
    };
    let mut bytes = Cursor::new(Vec::new());
    let picture = shape(RgbaImage::from_fn(250, 200, pixel).into());
    // The crate's quick way of deflating is not one that the web's pictures have.
    let deflating = CompressionType::Default;
    match format {
        ImageFormat::Png => picture.write_with_encoder(PngEncoder::new_with_quality(
            &mut bytes,
            deflating,
            FilterType::Adaptive,
        )),
        _ => picture.write_to(&mut bytes, format),
    }
    .unwrap();
    bytes.into_inner()
}

/// The WARC of one crawl. Only `with_gzip` does it have a body that takes a codec to make again.
fn crawl(build: u64, with_gzip: bool) -> Vec<u8> {
    let page = format!(
        "<!doctype html><p>Build {build}</p><img src=a.png><script src=app-{build}.js></script>"
    );
    let rows = noise("rows", 6400);
    let (coding, sent) = if with_gzip {
        ("Content-Encoding: gzip\r\n", gzip(rows.as_bytes()))
    } else {
        ("", rows.into())
    };
    let chunked = [
        format!("HTTP/1.1 200 OK\r\n{coding}Transfer-Encoding: chunked\r\n\r\n").as_bytes(),
        &in_chunks(&sent, 999),
    ]
    .concat();
    let parts = [
        (String::new(), typed("a.html", page)),
        (format!("app-{build}.js"), typed("a.js", bundle(build))),
        (
            "a.png".into(),
            response(200, "", picture(ImageFormat::Png, |all| all)),
        ),
        (
            "b.png".into(),
            response(
                200,
                "",
                picture(ImageFormat::Png, |all| all.to_luma_alpha8().into()),
            ),
        ),
        (
            "c.jpg".into(),
            response(
                200,
                "",
                picture(ImageFormat::Jpeg, |all| all.to_rgb8().into()),
            ),
        ),
        ("rows".into(), chunked),
        (
            format!("{build}.bin"),
            response(
                200,
                "",
                gzip(noise(&format!("media {build}"), 200_000).as_bytes()),
            ),
        ),
    ];
    let record = |(name, block): (String, Vec<u8>)| {
        let digest = format!(
            "WARC-Block-Digest: {}\r\n",
            leanwarc_archive::Digest::of(&block)
        );
        gzip(&capture(
            "response",
            &format!("https://a.test/{name}"),
            &format!("2024-0{build}-01T00:00:00Z"),
            &digest,
            &block,
        ))
    };
    parts.map(record).concat()
}

/// A store of three crawls, which were added one at a time.
fn store(flags: &[&str], with_gzip: bool) -> Run {
    let crawls = [1, 2, 3].map(|build| (format!("{build}.warc.gz"), crawl(build, with_gzip)));
    let home = home_with(
        &crawls
            .each_ref()
            .map(|(name, bytes)| (name.as_str(), &bytes[..])),
    );
    let mut run = Run::within(home, |command| command.arg("--version"));
    for (name, _) in &crawls {
        run = run
            .then(&[&["pack", &format!("in/{name}"), "-o", "store"], flags].concat())
            .exits(0);
    }
    run
}

fn contents(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |path: PathBuf| {
        (
            path.strip_prefix(dir).unwrap().into(),
            fs::read(path).unwrap(),
        )
    };
    files_in(dir).into_iter().map(read).collect()
}

#[track_caller]
fn assert_restores(run: Run) -> Run {
    let run = run.then(&["restore", "store", "-o", "back"]).exits(0);
    assert!(
        contents(&run.path("back/archive")) == contents(&run.path("in")),
        "{}",
        run.stdout
    );
    fs::remove_dir_all(run.path("back")).unwrap();
    run
}

/// The share that the row `name` of the summary has saved.
fn saving(run: &Run, name: &str) -> f64 {
    let row = run
        .stdout
        .lines()
        .find(|line| line.starts_with(name))
        .unwrap();
    row.strip_suffix("% less")
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn a_renamed_bundle_costs_little_and_adding_changes_no_file() {
    let run = store(&[], true);
    assert!(saving(&run, "Scripts") > 88.0, "{}", run.stdout);
    let before = contents(&run.path("store"));
    let run = run
        .then(&["pack", "in", "-o", "store"])
        .exits(0)
        .says(&["store: 0. It had 3 already"]);
    assert!(contents(&run.path("store")) == before);

    let run = run.then(&["pack", "in/1.warc.gz", "-o", "first"]).exits(0);
    assert!(
        saving(&run, "JPEG") > 10.0 && saving(&run, "PNG") > 10.0,
        "{}",
        run.stdout
    );
    let run = run.then(&["estimate", "in", "--json"]).exits(0);
    let predicted = serde_json::from_str::<Value>(&run.stdout).unwrap()["scan"]["packed_bytes"]
        .as_f64()
        .unwrap();
    let share = predicted / before.values().map(Vec::len).sum::<usize>() as f64;
    assert!((0.9..1.1).contains(&share), "{share}");

    fs::write(run.path("1.warc.gz"), crawl(4, true)).unwrap();
    let run = run
        .then(&["pack", "1.warc.gz", "-o", "store"])
        .exits(0)
        .says(&["packed as 1-2.warc.gz"]);
    let after = contents(&run.path("store"));
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
    fs::rename(run.path("1.warc.gz"), run.path("in/1-2.warc.gz")).unwrap();
    assert_restores(run).then(&["audit", "store"]).exits(0);
}

#[test]
fn each_kind_of_input_comes_back_also_to_a_reader_of_the_format() {
    let run = store(&["--keep-images"], false);
    let body = bundle(5);
    let entry = json!({"startedDateTime": "2024-05-01T00:00:00Z", "request": {"url": "https://a.test/b.js"}, "response": {"status": 200, "content": {"text": format!("\"{body}\n")}}});
    let message = typed("a.js", &body);
    let arc = format!(
        "filedesc://a.arc 0.0.0.0 20140216050221 text/plain 3\nabc\nhttp://a.test/ 192.0.2.1 20140216050221 text/html {}\n",
        message.len()
    );
    for (name, bytes) in [
        (
            "a.har",
            json!({"log": {"entries": [entry]}}).to_string().into(),
        ),
        ("a.arc", [arc.as_bytes(), &message, b"\n"].concat()),
        (
            "a.wacz",
            zip([("archive/data.warc.gz".into(), crawl(6, false))]),
        ),
    ] {
        fs::write(run.path("in").join(name), bytes).unwrap();
    }
    let reduce = [
        &[
            "reduce",
            "in/2.warc.gz",
            "--wacz",
            "-o",
            "in/run",
            "--pack",
            "other",
        ],
        &UNALTERED[..],
    ]
    .concat();
    let run = run.then(&reduce).exits(0).says(&["Files added to other"]);
    let run = assert_restores(
        run.then(&["pack", "in", "--keep-images", "-o", "store"])
            .exits(0),
    );

    let reader = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/read_store.py");
    succeed(tool("python", &run).args([reader, "store", "plain"]));
    for name in [
        "3.warc.gz",
        "run/verdicts.jsonl.gz",
        "run/report.json",
        "a.har",
        "a.arc",
    ] {
        let path = run.path("in").join(name);
        let plain = if name.ends_with("warc.gz") {
            unpacked(&path)
        } else {
            fs::read(path).unwrap()
        };
        assert!(
            fs::read(run.path("plain").join(name)).unwrap() == plain,
            "{name}"
        );
    }

    let run = run
        .then(&["restore", "store", "--file", "run", "-o", "one"])
        .exits(0);
    let run = run.then(&["audit", "one/archive/run"]).exits(0);
    let run = run
        .then(&[
            "restore",
            "store",
            "--url",
            "https://a.test/app-3.js",
            "-o",
            "app",
        ])
        .exits(0);
    assert_eq!(
        fs::read_to_string(run.path("app/1-20240301000000-app-3.js")).unwrap(),
        bundle(3)
    );
    let run = run
        .then(&[&["reduce", "store", "-o", "out"], &UNALTERED[..]].concat())
        .exits(0);
    assert_eq!(run.text("app-6.js"), bundle(6));
}

#[test]
fn any_4_kb_of_a_file_are_mended_and_a_lost_index_is_made_again() {
    let mut run = store(&[], true);
    let whole = contents(&run.path("store"));
    for (seed, (name, bytes)) in whole.iter().cycle().take(18).enumerate() {
        let path = run.path("store").join(name);
        let at = [
            0,
            bytes.len().saturating_sub(4096),
            Rng::with_seed(seed as u64).usize(..bytes.len()),
        ][seed / 6];
        let rest = &bytes[bytes.len().min(at + 4096)..];
        let filling = vec![0; (bytes.len() - at - rest.len()) * (seed % 2)];
        fs::write(&path, [&bytes[..at], &filling, rest].concat()).unwrap();
        let run_audit = assert_restores(run).then(&["audit", "store"]).exits(3);
        run = run_audit
            .says(&[name.to_str().unwrap(), "can be rebuilt"])
            .then(&["audit", "store", "--repair"])
            .exits(0);
        assert!(contents(&run.path("store")) == whole, "{seed}");
    }
    fs::remove_dir_all(run.path("store/index")).unwrap();
    let run = assert_restores(run)
        .then(&["pack", "in", "-o", "store"])
        .exits(0);
    assert!(contents(&run.path("store")) == whole);
}

#[test]
fn beyond_repair_exactly_the_lost_records_are_named_and_packing_them_again_heals() {
    let run = store(&[], true);
    let second = files_in(&run.path("store/packs")).remove(1);
    let mut bytes = fs::read(&second).unwrap();
    bytes[30_000..70_000].fill(0);
    fs::write(&second, bytes).unwrap();

    let run = run.then(&["audit", "store", "--repair", "--json"]).exits(3);
    let found: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        (&found["lost"], &found["lost_files"]),
        (&json!(["https://a.test/2.bin"]), &json!(["2.warc.gz"]))
    );
    let run = run.then(&["restore", "store", "-o", "some"]).exits(3);
    let intact = unpacked(&run.path("some/archive/2.warc.gz.intact.warc.gz"));
    assert!(unpacked(&run.path("in/2.warc.gz")).starts_with(&intact) && intact.len() > 100_000);
    assert!(fs::read(run.path("some/archive/3.warc.gz")).unwrap() == crawl(3, true));

    // The third bundle rests on the second, and the index still names all that is lost.
    fs::remove_file(second).unwrap();
    let run = run
        .then(&["audit", "store"])
        .exits(3)
        .says(&["https://a.test/app-2.js (record 1 of 2.warc.gz)"]);
    assert_restores(run.then(&["pack", "in", "-o", "store"]).exits(0));
}

#[test]
fn writers_at_once_a_kill_and_a_full_disk_do_no_harm() {
    let run = store(&[], true);
    let before = contents(&run.path("store"));
    for build in 4..8 {
        fs::write(run.path(&format!("in/{build}.warc.gz")), crawl(build, true)).unwrap();
    }
    let script = "trap '' XFSZ; ulimit -f 800; exec \"$0\" pack in -o store";
    let mut small_disk = std::process::Command::new("sh");
    let output = small_disk
        .args(["-c", script, env!("CARGO_BIN_EXE_leanwarc")])
        .current_dir(run.home.path())
        .output();
    let run = Run::ended(run.home, output.unwrap())
        .exits(1)
        .says(&["too large"]);
    assert!(contents(&run.path("store")) == before);

    let start = |args: &[&str]| {
        command(run.home.path())
            .arg("pack")
            .args(args)
            .args(["-o", "store"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let mut killed = start(&["in"]);
    let is_working = || fs::read_dir(run.path("store")).unwrap().count() > 2;
    assert!(
        (0..5000)
            .inspect(|_| std::thread::sleep(std::time::Duration::from_millis(2)))
            .any(|_| is_working())
    );
    killed.kill().and_then(|()| killed.wait()).unwrap();
    for mut writer in [
        start(&["in", "--shard", "0/2"]),
        start(&["in", "--shard", "1/2"]),
        start(&["in"]),
    ] {
        assert!(writer.wait().unwrap().success());
    }
    assert_restores(run)
        .then(&["audit", "store"])
        .exits(0)
        .says(&["7 files"]);
}

#[tokio::test]
async fn stock_pywb_serves_from_a_store_with_the_index_that_it_had() {
    let site = Site::with_routes("none", |request| {
        Some(match request.path.as_str() {
            "/app.js" => typed("a.js", "document.body.append('Drawn by a script')"),
            "/a.png" => typed("a.png", picture(ImageFormat::Png, |all| all)),
            _ => typed(
                "a.html",
                "<!doctype html><body><img src=a.png><script src=app.js></script>",
            ),
        })
    });
    let run = leanwarc(&["crawl", &site.url("/"), "--raw", "--pack", "store"], &[]).exits(0);
    let replay = Replay::start(run.home.path(), &["store"]).await;
    assert!(text(replay.own("/")).await.contains(&site.url("/")));
    let name = run.warcs()[0].file_name().unwrap().display().to_string();
    let whole = send(replay.own(&format!("/warcs/{name}")))
        .await
        .bytes()
        .await
        .unwrap();
    assert!(whole == fs::read(run.warc()).unwrap());
    assert_eq!(send(replay.own("/warcs/none.warc.gz")).await.status(), 404);

    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let paths = json!({"index_paths": "out/index.cdxj", "archive_paths": format!("{}/warcs/", replay.base)});
    let _pywb = start_pywb_with(&run, &paths, address);
    // Both show the page in a browser, and fail if any of its parts does.
    let run = run
        .then(&[
            "verify",
            "out",
            "--replayer",
            &format!("http://{address}/lean/"),
        ])
        .exits(0)
        .says(&["1 of 1"]);
    let run = run
        .then(&["verify", "out", "--replayer", &replay.base])
        .exits(0)
        .says(&["1 of 1"]);

    let index = fs::read_to_string(run.path("out/index.cdxj")).unwrap();
    let broken = index.lines().map(|line| {
        if line.contains("a.png") {
            line.replace(&name, "gone.warc.gz")
        } else {
            line.into()
        }
    });
    fs::write(
        run.path("out/other.cdxj"),
        Vec::from_iter(broken).join("\n"),
    )
    .unwrap();
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let _broken = start_pywb_with(
        &run,
        &json!({"index_paths": "out/other.cdxj", "archive_paths": "out/archive/"}),
        address,
    );
    run.then(&[
        "verify",
        "out",
        "--replayer",
        &format!("http://{address}/lean/"),
    ])
    .exits(3)
    .says(&["answers 503", "a.png"]);
}

#[test]
fn a_stored_store_opens_and_its_parity_mends_it() {
    let stored = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/store-1"));
    let run = Run::of(|command| command.arg("--version"));
    for (name, mut bytes) in contents(stored) {
        let path = run.path("store").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        bytes[100] ^= 1;
        fs::write(path, bytes).unwrap();
    }
    let run = run.then(&["restore", "store", "-o", "back"]).exits(0);
    assert_eq!(
        run.stdout.matches("Same checksum").count(),
        2,
        "{}",
        run.stdout
    );
    let run = run.then(&["audit", "store", "--repair"]).exits(0);
    assert!(contents(&run.path("store")) == contents(stored));
}
