//! A fault in restoring is laid to the file that has it.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;

use leanwarc_archive::{
    Error, Head, Record, Records, RemainderFault, RemainderWriter, Restored, SoundRecords, Store,
    WarcWriter, check_indexed_warcs, index_line, read_originals,
};

fn response(body: &[u8], store: &Store) -> Record {
    let body = store.put(body).unwrap();
    Record::response(
        "http://a.test/",
        Default::default(),
        Head::status(200),
        body,
    )
}

/// Writes the remainder of an archive that holds the body "kept", and lacks another.
fn write_remainder(home: &Path) -> Vec<u8> {
    let store = Store::create(home.join("first")).unwrap();
    let path = home.join("remainder");
    let file = fs_err::File::create(&path).unwrap();
    let mut writer = RemainderWriter::new(file, &archive_of(b"kept", &store)).unwrap();
    for body in [b"lost", b"kept"] {
        writer.add_record(&response(body, &store), None).unwrap();
    }
    writer.finish().unwrap();
    fs::read(path).unwrap()
}

fn archive_of(body: &[u8], store: &Store) -> Records {
    let mut archive = Records::new(store);
    archive.add(&response(body, store)).unwrap();
    archive
}

/// How many records come back.
fn restore(home: &Path, remainder: &[u8], archive: &Records) -> Result<usize, Error> {
    let path = home.join("given");
    fs::write(&path, remainder).unwrap();
    let mut sound = SoundRecords::read(&[], archive.store())?;
    sound.records = archive.clone();
    let all = read_originals(&path, &sound, false)?;
    all.map(|item| Ok(usize::from(matches!(item?, Restored::Record(_)))))
        .sum()
}

#[test]
fn each_fault_of_a_remainder_has_its_own_error() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let whole = write_remainder(home);
    let other = archive_of(b"other", &Store::create(home.join("other")).unwrap());
    let fault = |remainder: &[u8]| match restore(home, remainder, &other) {
        Err(Error::Remainder { fault, .. }) => fault,
        outcome => panic!("{outcome:?}"),
    };
    let packed = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
    assert_eq!(restore(home, &whole, &other).unwrap(), 1);
    assert!(matches!(fault(b"notes"), RemainderFault::Foreign));
    assert!(matches!(fault(&packed("notes")), RemainderFault::Foreign));
    let later = packed(r#"{"leanwarc-remainder":{"version":99}}"#);
    assert!(matches!(fault(&later), RemainderFault::TooNew(99)));
    for len in 0..whole.len() {
        let found = fault(&whole[..len]);
        assert!(
            matches!(found, RemainderFault::Damaged(_)),
            "{len}: {found}"
        );
    }
}

#[test]
fn a_fault_of_our_disk_is_not_laid_to_the_remainder() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let whole = write_remainder(home);
    let archive = |name| archive_of(b"kept", &Store::create(home.join(name)).unwrap());
    assert_eq!(restore(home, &whole, &archive("sound")).unwrap(), 2);
    let archive = archive("gone");
    fs::remove_dir_all(home.join("gone")).unwrap();
    let fault = restore(home, &whole, &archive).unwrap_err();
    assert!(matches!(fault, Error::Staging(_)), "{fault}");
    assert!(fault.to_string().contains("/gone"), "{fault}");
}

#[test]
fn a_warc_that_is_cut_or_missing_is_named() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let store = Store::create(home.join("store")).unwrap();
    fs::create_dir(home.join("archive")).unwrap();
    let warc = home.join("archive/a.warc.gz");
    let mut writer = WarcWriter::create(&warc, Default::default()).unwrap();
    let record = response(b"kept", &store);
    writer.write(&record, &store).unwrap();
    let last = writer.write(&record, &store).unwrap();
    writer.finish().unwrap();
    let line = index_line(&record, None, "a.warc.gz", last, &store).unwrap();
    fs::write(home.join("index.cdxj"), line.unwrap()).unwrap();
    check_indexed_warcs(home).unwrap();
    let read = || SoundRecords::read(std::slice::from_ref(&warc), &store).unwrap();
    assert_eq!((read().records.len(), read().damage.len()), (2, 0));

    let says = |fault: Error, cause: &str| {
        let message = fault.to_string();
        assert!(message.contains(&format!("a.warc.gz {cause}")), "{message}");
    };
    let file = fs::File::options().write(true).open(&warc).unwrap();
    file.set_len(last.offset + 30).unwrap();
    says(read().damage.remove(0), "is damaged");
    assert_eq!(read().records.len(), 1);
    file.set_len(last.offset).unwrap();
    says(check_indexed_warcs(home).unwrap_err(), "ends at byte");
    fs::remove_file(&warc).unwrap();
    says(check_indexed_warcs(home).unwrap_err(), "is missing");
}
