//! Records that nothing can alter are written while a run goes on, and their staged copies are
//! freed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tempfile::TempDir;

use crate::resuming::{kill, payloads, start_until};
use crate::run::{PLAIN, QUICK, Run, leanwarc, read_warc};
use crate::samples::noise;
use crate::site::{Site, fixture, response, typed};

/// A multiple of 64, so that [`noise`] has just this length.
const PICTURE_BYTES: usize = 320_000;

fn wait_until(mut holds: impl FnMut() -> bool) {
    let has_held = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(has_held, "it did not happen within a minute");
}

/// Four pages in a row, each with a picture. The last answers only once `is_open` is set.
fn gallery(is_open: &Arc<AtomicBool>) -> Site {
    let is_open = Arc::clone(is_open);
    Site::with_routes("hostile", move |request| {
        if request.path.ends_with(".png") {
            return Some(response(
                200,
                "Content-Type: image/png\r\n",
                noise(&request.path, PICTURE_BYTES),
            ));
        }
        let number: u32 = request.path.strip_prefix("/page")?.parse().ok()?;
        if number == 3 {
            wait_until(|| is_open.load(Ordering::SeqCst));
        }
        let next = (number + 1).min(3);
        Some(typed(
            "html",
            format!(
                "<!doctype html><script src=shared.js></script><img src={number}.png><a href=page{next}>On</a>"
            ),
        ))
    })
}

fn files_in(dir: &Path) -> Vec<PathBuf> {
    let entries = dir
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut files: Vec<_> = entries
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                vec![path]
            }
        })
        .collect();
    files.sort();
    files
}

/// The finished WARC files that hold a picture.
fn picture_files(home: &TempDir) -> Vec<PathBuf> {
    let mut files = files_in(&home.path().join("out/archive"));
    files.retain(|file| {
        file.extension().unwrap() == "gz"
            && read_warc(file)[1]
                .field("WARC-Target-URI")
                .ends_with(".png")
    });
    files
}

fn staged_pictures(home: &TempDir) -> usize {
    let is_picture = |file: &PathBuf| {
        file.metadata()
            .is_ok_and(|about| about.len() == PICTURE_BYTES as u64)
    };
    let bodies = home.path().join("out/.work/bodies");
    assert!(bodies.is_dir());
    files_in(&bodies).into_iter().filter(is_picture).count()
}

/// Kills a crawl that waits for its last page, once the other pages' pictures are in finished files
/// and nowhere else.
fn killed_before_the_last_page(args: &[&str]) -> TempDir {
    let home = TempDir::new().unwrap();
    let child = start_until(&home, args, "/page2", 1);
    wait_until(|| picture_files(&home).len() == 3 && staged_pictures(&home) == 0);
    kill(child);
    home
}

#[test]
fn a_crawl_writes_pictures_before_its_last_page_and_keeps_those_files_after_a_kill() {
    for flags in [&[PLAIN][..], &QUICK] {
        let is_open = Arc::default();
        let site = gallery(&is_open);
        let seed = site.url("/page0");
        let args = [
            &["crawl", &seed, "--scope=host", "--rollover-size=1"],
            flags,
        ]
        .concat();
        let home = killed_before_the_last_page(&args);
        let early: Vec<_> = picture_files(&home)
            .into_iter()
            .map(|file| (fs::read(&file).unwrap(), file))
            .collect();

        is_open.store(true, Ordering::SeqCst);
        let run = Run::within(home, |command| {
            command.args(["crawl", "--resume", "-o", "out"])
        })
        .exits(0)
        .says(&["4 ok"]);
        assert!(
            early
                .iter()
                .all(|(bytes, file)| fs::read(file).unwrap() == *bytes)
        );
        assert!(
            run.warcs()
                .iter()
                .all(|file| read_warc(file)[0].field("WARC-Type") == "warcinfo")
        );
        assert_eq!(site.asked("/0.png").len(), 1);
        assert_eq!(
            run.text("/shared.js") == fixture("hostile/shared.js"),
            flags == [PLAIN]
        );
        assert_eq!(payloads(&run), payloads(&leanwarc(&args, &[]).exits(0)));
        run.then(&["restore", "out", "-o", "back"]).exits(0);
    }
}

#[test]
fn a_picture_whose_file_was_cut_short_is_fetched_again() {
    let is_open = Arc::default();
    let site = gallery(&is_open);
    let home = killed_before_the_last_page(&[
        "crawl",
        &site.url("/page0"),
        "--scope=host",
        "--rollover-size=1",
        PLAIN,
    ]);
    fs::File::options()
        .write(true)
        .open(&picture_files(&home)[1])
        .unwrap()
        .set_len(50_000)
        .unwrap();
    is_open.store(true, Ordering::SeqCst);
    let run = Run::within(home, |command| {
        command.args(["crawl", "--resume", "-o", "out"])
    })
    .exits(0)
    .says(&["4 ok"]);
    for name in ["/0.png", "/1.png", "/2.png", "/3.png"] {
        assert!(
            run.captures(name).len() == 1 && run.text(name) == noise(name, PICTURE_BYTES),
            "{name}"
        );
    }
    assert_eq!(
        [site.asked("/0.png").len(), site.asked("/1.png").len()],
        [1, 2]
    );
    assert!(run.warcs().iter().all(|file| read_warc(file).len() == 3));
}

#[test]
fn a_crawl_that_fails_after_it_has_freed_a_body_goes_on_without_fetching_again() {
    let script = format!(
        "document.title = 'Ran'; function unused() {{ return '{}' }}",
        noise("script", PICTURE_BYTES)
    );
    for codec in ["--compress=gzip", "--compress=zstd"] {
        let script = script.clone();
        let site = Site::with_routes("none", move |request| match request.path.as_str() {
            "/" => Some(typed(
                "html",
                format!(
                    "<!doctype html><script src=app.js></script><img src=a.png><p hidden>{}",
                    noise("page", PICTURE_BYTES)
                ),
            )),
            "/app.js" => Some(typed("js", &script)),
            "/a.png" => Some(response(
                200,
                "Content-Type: image/png\r\n",
                noise("picture", PICTURE_BYTES),
            )),
            _ => None,
        });
        // The verdicts are written after the archive, and a folder takes the name that they have
        // meanwhile.
        let home = TempDir::new().unwrap();
        let obstacle = home.path().join("out/verdicts.jsonl.gz.open");
        let child = start_until(
            &home,
            &["crawl", &site.url("/"), codec, QUICK[0], QUICK[1]],
            "Loading",
            1,
        );
        fs::create_dir(&obstacle).unwrap();
        let run = Run::ended(home, child.wait_with_output().unwrap())
            .exits(1)
            .says(&["Nothing is overwritten"]);
        assert_eq!(staged_pictures(&run.home), 0);

        fs::remove_dir(obstacle).unwrap();
        let asked = site.requests().len();
        let run = run
            .then(&["crawl", "--resume", "-o", "out"])
            .exits(0)
            .says(&["1 ok"]);
        assert_eq!(
            (
                site.requests().len(),
                run.warcs().len(),
                &run.report()["scripts"][0]["cuts"]
            ),
            (asked, 1, &1.into())
        );
        let run = run
            .then(&["verify", "out"])
            .exits(0)
            .then(&["restore", "out", "-o", "back"])
            .exits(0);
        let restored = read_warc(&run.path("back/archive/restored.warc.gz"));
        assert_eq!(
            restored
                .iter()
                .filter(|record| record.block.len() > PICTURE_BYTES)
                .count(),
            3
        );
    }
}
