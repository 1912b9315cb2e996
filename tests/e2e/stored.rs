//! Archives of format 1, which every later version has to open. `tests/stored` is never made again.

use std::io::Read;

use leanwarc_archive::{Digest, Store};
use leanwarc_replay::{Asked, Library, Replay, Settings};

use crate::run::{Run, read_warc};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/archive-1");
/// The same run in zstd.
const COLD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/archive-1-zstd");
/// That of its original records, as `zcat | sha256sum` gives it.
const ORIGINALS: &str = "73d0e20ab41fb6afd9002c73e014addd9e6afd835327356ded8b96f12b452a85";

#[test]
fn a_stored_archive_is_restored_replayed_verified_and_built_on() {
    for dir in [STORED, COLD] {
        let run = Run::of(|command| command.args(["restore", dir, "-o", "back"])).exits(0);
        let (restored, mut bytes) = (run.path("back/archive/restored.warc.gz"), Vec::new());
        flate2::read::MultiGzDecoder::new(std::fs::File::open(&restored).unwrap()).read_to_end(&mut bytes).unwrap();
        assert_eq!(Digest::of(&bytes).hex(), ORIGINALS);

        let script = read_warc(&restored)
            .into_iter()
            .find(|record| record.field("WARC-Target-URI").ends_with("/widgets.js"))
            .unwrap();
        let asked = Asked {
            url: script.field("WARC-Target-URI").parse().unwrap(),
            method: "GET".into(),
            headers: vec![],
            body: vec![],
        };
        for path in [dir.into(), format!("{STORED}/archive.wacz")] {
            let library = Library::open(path.as_ref(), Store::create(run.path("store")).unwrap()).unwrap();
            assert_eq!((library.pages().len(), library.damage().len()), (2, 0));
            let served =
                std::io::read_to_string(Replay::new(library, Settings::default()).answer(&asked, None)).unwrap();
            assert!(served.contains("leanwarc: pruned") && served.len() < script.body().len());
        }
    }
    let run = Run::of(|command| command.args(["verify", STORED])).exits(0).says(&["2 of 2"]);
    let run = run.then(&["reduce", COLD, "--no-filter", "--no-prune", "--since", STORED, "-o", "out"]).exits(0);
    assert_eq!(run.capture("/widgets.js").unwrap().field("WARC-Type"), "revisit");
}
