//! Written by `generate.mjs`. Do not edit it: each line is something that a user's program may do.

const _: () = { use leanwarc_archive::chunk_framing; };
const _: () = { fn f(a0: leanwarc_archive::Blob, a1: &leanwarc_archive::Store) -> std::io::Result<std::option::Option<std::vec::Vec<std::ops::Range<u64>>>> { leanwarc_archive::chunk_framing(a0, a1) } };

const _: () = { use leanwarc_archive::decode_response; };
const _: () = { fn f(a0: &mut leanwarc_archive::Head, a1: leanwarc_archive::Blob, a2: &leanwarc_archive::Store) -> std::io::Result<leanwarc_archive::Blob> { leanwarc_archive::decode_response(a0, a1, a2) } };

const _: () = { use leanwarc_archive::decode_response_within; };
const _: () = { fn f(a0: &mut leanwarc_archive::Head, a1: leanwarc_archive::Blob, a2: u64, a3: &leanwarc_archive::Store) -> std::io::Result<leanwarc_archive::Blob> { leanwarc_archive::decode_response_within(a0, a1, a2, a3) } };

const _: () = { use leanwarc_archive::Capture; };
const _: () = { fn f(x: &leanwarc_archive::Capture) { match x { leanwarc_archive::Capture { uri: f0, date: f1, method: f2, posted: f3, referrer: f4, content_type: f5, status: f6, digest: f7 } => { let _: &std::string::String = f0; let _: &jiff::Timestamp = f1; let _: &std::string::String = f2; let _: &std::string::String = f3; let _: &std::option::Option<std::string::String> = f4; let _: &std::string::String = f5; let _: &u16 = f6; let _: &std::string::String = f7; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Capture) -> bool { <leanwarc_archive::Capture>::is_hollow(a0) } };
const _: () = { fn f(a0: &leanwarc_archive::Record, a1: std::option::Option<&leanwarc_archive::Record>, a2: &leanwarc_archive::Store) -> std::io::Result<std::option::Option<leanwarc_archive::Capture>> { <leanwarc_archive::Capture>::of(a0, a1, a2) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Capture) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Capture) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Capture) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Capture) { is::<_>(x) } };

const _: () = { use leanwarc_archive::Catalog; };
const _: () = { fn f(x: &leanwarc_archive::Catalog) { match x { leanwarc_archive::Catalog { pages: f0, damage: f1, store: f2, .. } => { let _: &std::vec::Vec<leanwarc_archive::ListedPage> = f0; let _: &std::vec::Vec<leanwarc_archive::Error> = f1; let _: &leanwarc_archive::Store = f2; } } } };
const _: () = { fn f(a0: &std::path::Path, a1: leanwarc_archive::Store) -> std::result::Result<(leanwarc_archive::Catalog, std::vec::Vec<leanwarc_archive::Capture>,), leanwarc_archive::Error> { <leanwarc_archive::Catalog>::open(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Catalog, a1: usize) -> std::result::Result<leanwarc_archive::Record, leanwarc_archive::Error> { <leanwarc_archive::Catalog>::record(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Catalog) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Catalog) { is::<_>(x) } };

const _: () = { use leanwarc_archive::copied_index_line; };
const _: () = { fn f(a0: &leanwarc_archive::Record, a1: std::option::Option<&leanwarc_archive::Record>, a2: &str, a3: leanwarc_archive::Placement, a4: &leanwarc_archive::Store) -> std::io::Result<std::option::Option<std::string::String>> { leanwarc_archive::copied_index_line(a0, a1, a2, a3, a4) } };

const _: () = { use leanwarc_archive::index_line; };
const _: () = { fn f(a0: &leanwarc_archive::Record, a1: std::option::Option<&leanwarc_archive::Record>, a2: &str, a3: leanwarc_archive::Placement, a4: &leanwarc_archive::Store) -> std::io::Result<std::option::Option<std::string::String>> { leanwarc_archive::index_line(a0, a1, a2, a3, a4) } };

const _: () = { use leanwarc_archive::parse_timestamp14; };
const _: () = { fn f(a0: &str) -> std::option::Option<jiff::Timestamp> { leanwarc_archive::parse_timestamp14(a0) } };

const _: () = { use leanwarc_archive::timestamp14; };
const _: () = { fn f(a0: jiff::Timestamp) -> std::string::String { leanwarc_archive::timestamp14(a0) } };

const _: () = { use leanwarc_archive::Codec; };
const _: () = { fn f(x: &leanwarc_archive::Codec) { match x { leanwarc_archive::Codec::Gzip {  } => {  } leanwarc_archive::Codec::Zstd {  } => {  } } } };
const _: () = { fn f(a0: leanwarc_archive::Codec) -> &'static str { <leanwarc_archive::Codec>::name(a0) } };
const _: () = { fn f(a0: leanwarc_archive::Codec) -> &'static str { <leanwarc_archive::Codec>::extension(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Codec) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Codec) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Codec) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_archive::Codec) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Codec) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_archive::Codec) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_archive::Codec) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_archive::Codec) { is::<_>(x) } };

const _: () = { use leanwarc_archive::Compression; };
const _: () = { fn f(x: &leanwarc_archive::Compression) { match x { leanwarc_archive::Compression { .. } => {  } } } };
const _: () = { fn f(a0: leanwarc_archive::Codec, a1: &leanwarc_archive::Records) -> std::io::Result<leanwarc_archive::Compression> { <leanwarc_archive::Compression>::new(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Compression) -> leanwarc_archive::Codec { <leanwarc_archive::Compression>::codec(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Compression, a1: &leanwarc_archive::Record, a2: &leanwarc_archive::Store) -> std::io::Result<u64> { <leanwarc_archive::Compression>::len_of(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Compression, a1: &leanwarc_archive::Record, a2: &leanwarc_archive::Store) -> std::io::Result<std::vec::Vec<u8>> { <leanwarc_archive::Compression>::packed(a0, a1, a2) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Compression) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Compression) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_archive::Compression) { is::<_>(x) } };

const _: () = { use leanwarc_archive::Digest; };
const _: () = { fn f(x: &leanwarc_archive::Digest) { match x { leanwarc_archive::Digest { .. } => {  } } } };
const _: () = { fn f(a0: &[u8]) -> leanwarc_archive::Digest { <leanwarc_archive::Digest>::of(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Digest) -> u64 { <leanwarc_archive::Digest>::short(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Digest) -> std::string::String { <leanwarc_archive::Digest>::hex(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: std::str::FromStr>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_archive::Digest) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_archive::Digest) { is::<_>(x) } };

const _: () = { use leanwarc_archive::fingerprint; };
const _: () = { fn f(a0: impl std::hash::Hash) -> u64 { leanwarc_archive::fingerprint(a0) } };

const _: () = { use leanwarc_archive::Error; };
const _: () = { fn f(x: &leanwarc_archive::Error) { match x { leanwarc_archive::Error::Unreadable { path: f0, cause: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::io::Error = f1; } leanwarc_archive::Error::Format { path: f0, cause: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_archive::Error::Damaged { file: f0, offset: f1, cause: f2 } => { let _: &std::string::String = f0; let _: &u64 = f1; let _: &std::string::String = f2; } leanwarc_archive::Error::NoAncestor { note: f0, named: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_archive::Error::Staging { 0: f0 } => { let _: &std::io::Error = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::error::Error>(_: &X) {} fn f(x: &leanwarc_archive::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_archive::Error) { is::<_>(x) } };

const _: () = { use leanwarc_archive::write_whole; };
const _: () = { fn f(a0: &std::path::Path, a1: impl std::ops::FnOnce(&mut (dyn std::io::Write)) -> std::io::Result<()>) -> std::io::Result<()> { leanwarc_archive::write_whole(a0, a1) } };

const _: () = { use leanwarc_archive::files_in; };
const _: () = { fn f(a0: &std::path::Path) -> std::vec::Vec<std::path::PathBuf> { leanwarc_archive::files_in(a0) } };

const _: () = { use leanwarc_archive::is_run_folder; };
const _: () = { fn f(a0: &std::path::Path) -> bool { leanwarc_archive::is_run_folder(a0) } };

const _: () = { use leanwarc_archive::passed_over; };
const _: () = { fn f(a0: &leanwarc_archive::Error) -> std::option::Option<std::string::String> { leanwarc_archive::passed_over(a0) } };

const _: () = { use leanwarc_archive::Head; };
const _: () = { fn f(x: &leanwarc_archive::Head) { match x { leanwarc_archive::Head { first_line: f0, fields: f1 } => { let _: &std::string::String = f0; let _: &std::vec::Vec<(std::string::String, std::string::String,)> = f1; } } } };
const _: () = { fn f(a0: impl std::convert::Into<std::string::String>) -> leanwarc_archive::Head { <leanwarc_archive::Head>::new(a0) } };
const _: () = { fn f(a0: u16) -> leanwarc_archive::Head { <leanwarc_archive::Head>::status(a0) } };
const _: () = { fn f(a0: &str, a1: &url::Url) -> leanwarc_archive::Head { <leanwarc_archive::Head>::request(a0, a1) } };
const _: () = { fn f(a0: &[u8]) -> leanwarc_archive::Head { <leanwarc_archive::Head>::parse(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Head, a1: &str) -> std::option::Option<&'this str> { <leanwarc_archive::Head>::get(a0, a1) } };
const _: () = { fn f<'a>(a0: &'a leanwarc_archive::Head, a1: &str) -> impl std::iter::Iterator<Item = &'a str> { <leanwarc_archive::Head>::all(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Head, a1: &str, a2: impl std::string::ToString) { <leanwarc_archive::Head>::push(a0, a1, a2) } };
const _: () = { fn f(a0: leanwarc_archive::Head, a1: &str, a2: impl std::string::ToString) -> leanwarc_archive::Head { <leanwarc_archive::Head>::with(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Head, a1: &str, a2: impl std::string::ToString) { <leanwarc_archive::Head>::set(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Head, a1: &str) { <leanwarc_archive::Head>::remove(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Head, a1: &str) { <leanwarc_archive::Head>::retire(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Head) -> std::option::Option<u16> { <leanwarc_archive::Head>::status_code(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Head) -> &'this str { <leanwarc_archive::Head>::method(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Head) -> std::vec::Vec<u8> { <leanwarc_archive::Head>::field_bytes(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Head) -> std::vec::Vec<u8> { <leanwarc_archive::Head>::to_bytes(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_archive::Head) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_archive::Head) { is::<_>(x) } };

const _: () = { use leanwarc_archive::field_bytes; };
const _: () = { fn f(a0: &str) -> std::vec::Vec<u8> { leanwarc_archive::field_bytes(a0) } };

const _: () = { use leanwarc_archive::Index; };
const _: () = { fn f(x: &leanwarc_archive::Index) { match x { leanwarc_archive::Index { .. } => {  } } } };
const _: () = { fn f(a0: &std::path::Path) -> leanwarc_archive::Index { <leanwarc_archive::Index>::new(a0) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Index, a1: impl std::iter::IntoIterator<Item = std::string::String>) -> std::io::Result<()> { <leanwarc_archive::Index>::add(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Index, a1: std::fs::File) -> std::io::Result<()> { <leanwarc_archive::Index>::add_sorted(a0, a1) } };
const _: () = { fn f(a0: leanwarc_archive::Index) -> std::io::Result<()> { <leanwarc_archive::Index>::finish(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Index) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Index) { is::<_>(x) } };

const _: () = { use leanwarc_archive::Contents; };
const _: () = { fn f(x: &leanwarc_archive::Contents) { match x { leanwarc_archive::Contents { records: f0, pages: f1, skipped: f2, damage: f3 } => { let _: &leanwarc_archive::Records = f0; let _: &std::vec::Vec<leanwarc_archive::ListedPage> = f1; let _: &std::vec::Vec<leanwarc_archive::Skipped> = f2; let _: &std::vec::Vec<leanwarc_archive::Error> = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Contents) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Contents) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Contents) { is::<_>(x) } };

const _: () = { use leanwarc_archive::ListedPage; };
const _: () = { fn f(x: &leanwarc_archive::ListedPage) { match x { leanwarc_archive::ListedPage { url: f0, date: f1, title: f2 } => { let _: &std::string::String = f0; let _: &std::option::Option<jiff::Timestamp> = f1; let _: &std::option::Option<std::string::String> = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::ListedPage) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::ListedPage) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::ListedPage) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::ListedPage) { is::<_>(x) } };

const _: () = { use leanwarc_archive::Skipped; };
const _: () = { fn f(x: &leanwarc_archive::Skipped) { match x { leanwarc_archive::Skipped { url: f0, reason: f1 } => { let _: &std::string::String = f0; let _: &&'static str = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Skipped) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Skipped) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Skipped) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Skipped) { is::<_>(x) } };

const _: () = { use leanwarc_archive::read; };
const _: () = { fn f(a0: &std::path::Path, a1: &leanwarc_archive::Store) -> std::result::Result<leanwarc_archive::Contents, leanwarc_archive::Error> { leanwarc_archive::read(a0, a1) } };

const _: () = { use leanwarc_archive::Journal; };
const _: () = { fn f(x: &leanwarc_archive::Journal) { match x { leanwarc_archive::Journal { .. } => {  } } } };
const _: () = { fn f<T: serde::de::DeserializeOwned>(a0: &std::path::Path, a1: (&str, u64,), a2: impl std::ops::FnMut(T) -> std::io::Result<bool>) -> std::io::Result<leanwarc_archive::Journal> { <leanwarc_archive::Journal>::open(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Journal, a1: &impl serde::Serialize) -> std::io::Result<()> { <leanwarc_archive::Journal>::append(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Journal) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Journal) { is::<_>(x) } };

const _: () = { use leanwarc_archive::allow_unpacking; };
const _: () = { fn f(a0: u64) { leanwarc_archive::allow_unpacking(a0) } };

const _: () = { use leanwarc_archive::BUILDS_ON_NAME; };
const _: () = { fn f() -> &'static str { leanwarc_archive::BUILDS_ON_NAME } };

const _: () = { use leanwarc_archive::ancestors; };
const _: () = { fn f(a0: &std::path::Path) -> std::result::Result<std::vec::Vec<std::path::PathBuf>, leanwarc_archive::Error> { leanwarc_archive::ancestors(a0) } };

const _: () = { use leanwarc_archive::note_builds_on; };
const _: () = { fn f(a0: &std::path::Path, a1: &std::path::Path) -> std::io::Result<()> { leanwarc_archive::note_builds_on(a0, a1) } };

const _: () = { use leanwarc_archive::read_responses; };
const _: () = { fn f(a0: &std::path::Path, a1: &leanwarc_archive::Store, a2: impl std::ops::FnMut(&leanwarc_archive::Capture) -> bool, a3: impl std::ops::FnMut(std::result::Result<leanwarc_archive::Record, leanwarc_archive::Error>) -> std::result::Result<(), leanwarc_archive::Error>) -> std::result::Result<(), leanwarc_archive::Error> { leanwarc_archive::read_responses(a0, a1, a2, a3) } };

const _: () = { use leanwarc_archive::MediaKind; };
const _: () = { fn f(x: &leanwarc_archive::MediaKind) { match x { leanwarc_archive::MediaKind::Html {  } => {  } leanwarc_archive::MediaKind::Script {  } => {  } leanwarc_archive::MediaKind::Other {  } => {  } } } };
const _: () = { fn f(a0: &str) -> leanwarc_archive::MediaKind { <leanwarc_archive::MediaKind>::of(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::MediaKind) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::MediaKind) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::MediaKind) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_archive::MediaKind) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::MediaKind) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_archive::MediaKind) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_archive::MediaKind) { is::<_>(x) } };

const _: () = { use leanwarc_archive::declared_charset; };
const _: () = { fn f(a0: &str) -> std::option::Option<&'static encoding_rs::Encoding> { leanwarc_archive::declared_charset(a0) } };

const _: () = { use leanwarc_archive::essence; };
const _: () = { fn f(a0: &str) -> std::string::String { leanwarc_archive::essence(a0) } };

const _: () = { use leanwarc_archive::meta_charset; };
const _: () = { fn f(a0: &[u8]) -> std::option::Option<&'static encoding_rs::Encoding> { leanwarc_archive::meta_charset(a0) } };

const _: () = { use leanwarc_archive::posted; };
const _: () = { fn f(a0: &str, a1: &[u8]) -> std::string::String { leanwarc_archive::posted(a0, a1) } };

const _: () = { use leanwarc_archive::AsRead; };
const _: () = { fn f(x: &leanwarc_archive::AsRead) { match x { leanwarc_archive::AsRead { heads: f0, body: f1 } => { let _: &std::vec::Vec<u8> = f0; let _: &leanwarc_archive::Blob = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::AsRead) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::AsRead) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::AsRead) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::AsRead) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_archive::AsRead) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_archive::AsRead) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_archive::AsRead) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_archive::AsRead) { is::<_>(x) } };

const _: () = { use leanwarc_archive::Record; };
const _: () = { fn f(x: &leanwarc_archive::Record) { match x { leanwarc_archive::Record { warc: f0, http: f1, payload: f2, as_read: f3 } => { let _: &leanwarc_archive::Head = f0; let _: &std::option::Option<leanwarc_archive::Head> = f1; let _: &leanwarc_archive::Blob = f2; let _: &std::option::Option<leanwarc_archive::AsRead> = f3; } } } };
const _: () = { fn f(a0: &str, a1: std::option::Option<&str>, a2: jiff::Timestamp, a3: &str, a4: leanwarc_archive::Blob) -> leanwarc_archive::Record { <leanwarc_archive::Record>::new(a0, a1, a2, a3, a4) } };
const _: () = { fn f(a0: &str, a1: jiff::Timestamp, a2: leanwarc_archive::Head, a3: leanwarc_archive::Blob) -> leanwarc_archive::Record { <leanwarc_archive::Record>::response(a0, a1, a2, a3) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record, a1: leanwarc_archive::Head, a2: leanwarc_archive::Blob) -> leanwarc_archive::Record { <leanwarc_archive::Record>::with_request(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record, a1: &str) -> bool { <leanwarc_archive::Record>::is(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record) -> &'this str { <leanwarc_archive::Record>::id(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record, a1: &str) -> std::string::String { <leanwarc_archive::Record>::derived_id(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record) -> std::option::Option<&'this str> { <leanwarc_archive::Record>::uri(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record) -> std::option::Option<url::Url> { <leanwarc_archive::Record>::url(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record) -> std::option::Option<jiff::Timestamp> { <leanwarc_archive::Record>::date(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record) -> std::option::Option<u16> { <leanwarc_archive::Record>::status(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record) -> bool { <leanwarc_archive::Record>::is_server_failure(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record, a1: &str) -> std::option::Option<&'this str> { <leanwarc_archive::Record>::header(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record) -> &'this str { <leanwarc_archive::Record>::content_type(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Record) -> leanwarc_archive::MediaKind { <leanwarc_archive::Record>::media_kind(a0) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Record, a1: leanwarc_archive::Blob) { <leanwarc_archive::Record>::set_payload(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Record) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Record) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Record) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Record) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_archive::Record) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_archive::Record) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_archive::Record) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_archive::Record) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_archive::Record) { is::<_>(x) } };

const _: () = { use leanwarc_archive::request_of; };
const _: () = { fn f(a0: impl std::iter::IntoIterator<Item = impl std::borrow::Borrow<leanwarc_archive::Record>>) -> std::vec::Vec<std::option::Option<usize>> { leanwarc_archive::request_of(a0) } };

const _: () = { use leanwarc_archive::Records; };
const _: () = { fn f(x: &leanwarc_archive::Records) { match x { leanwarc_archive::Records { .. } => {  } } } };
const _: () = { fn f(a0: &leanwarc_archive::Store) -> leanwarc_archive::Records { <leanwarc_archive::Records>::new(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Records) -> &'this leanwarc_archive::Store { <leanwarc_archive::Records>::store(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Records) -> usize { <leanwarc_archive::Records>::len(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Records) -> bool { <leanwarc_archive::Records>::is_empty(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Records, a1: usize) -> leanwarc_archive::Record { <leanwarc_archive::Records>::get(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Records) -> impl std::iter::Iterator<Item = leanwarc_archive::Record> { <leanwarc_archive::Records>::iter(a0) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Records, a1: usize, a2: &leanwarc_archive::Record) { <leanwarc_archive::Records>::set(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Records, a1: &leanwarc_archive::Record) { <leanwarc_archive::Records>::push(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Records, a1: &leanwarc_archive::Records, a2: impl std::iter::IntoIterator<Item = usize>) { <leanwarc_archive::Records>::take_from(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::Records, a1: &leanwarc_archive::Records) { <leanwarc_archive::Records>::append(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Records) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Records) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Records) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Records) { is::<_>(x) } };
const _: () = { fn is<R: std::borrow::Borrow<leanwarc_archive::Record>, X: std::iter::Extend<R>>(_: &X) {} fn f<R: std::borrow::Borrow<leanwarc_archive::Record>>(x: &leanwarc_archive::Records) { is::<R, _>(x) } };

const _: () = { use leanwarc_archive::own_names; };
const _: () = { fn f(a0: &leanwarc_archive::Record) -> impl std::iter::Iterator<Item = std::string::String> { leanwarc_archive::own_names(a0) } };

const _: () = { use leanwarc_archive::resolve_revisits; };
const _: () = { fn f(a0: &mut leanwarc_archive::Records, a1: std::option::Option<&leanwarc_archive::Records>) { leanwarc_archive::resolve_revisits(a0, a1) } };

const _: () = { use leanwarc_archive::sought_names; };
const _: () = { fn f(a0: &leanwarc_archive::Record) -> impl std::iter::Iterator<Item = std::string::String> { leanwarc_archive::sought_names(a0) } };

const _: () = { use leanwarc_archive::Shelved; };
const _: () = { fn f<T>(x: &leanwarc_archive::Shelved<T>) { match x { leanwarc_archive::Shelved { .. } => {  } } } };
const _: () = { fn is<T, X: std::marker::Send>(_: &X) {} fn f<T>(x: &leanwarc_archive::Shelved<T>) { is::<T, _>(x) } };
const _: () = { fn is<T, X: std::marker::Sync>(_: &X) {} fn f<T>(x: &leanwarc_archive::Shelved<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::fmt::Debug, X: std::fmt::Debug>(_: &X) {} fn f<T: std::fmt::Debug>(x: &leanwarc_archive::Shelved<T>) { is::<T, _>(x) } };
const _: () = { fn is<T, X: std::clone::Clone>(_: &X) {} fn f<T>(x: &leanwarc_archive::Shelved<T>) { is::<T, _>(x) } };
const _: () = { fn is<T, X: std::marker::Copy>(_: &X) {} fn f<T>(x: &leanwarc_archive::Shelved<T>) { is::<T, _>(x) } };

const _: () = { use leanwarc_archive::Blob; };
const _: () = { fn f(x: &leanwarc_archive::Blob) { match x { leanwarc_archive::Blob { digest: f0, len: f1 } => { let _: &leanwarc_archive::Digest = f0; let _: &u64 = f1; } } } };
const _: () = { fn f(a0: &[u8]) -> leanwarc_archive::Blob { <leanwarc_archive::Blob>::of(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_archive::Blob) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_archive::Blob) { is::<_>(x) } };

const _: () = { use leanwarc_archive::BlobWriter; };
const _: () = { fn f<'a>(x: &leanwarc_archive::BlobWriter<'a>) { match x { leanwarc_archive::BlobWriter { .. } => {  } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::BlobWriter<'_>) -> u64 { <leanwarc_archive::BlobWriter<'_>>::written(a0) } };
const _: () = { fn f(a0: leanwarc_archive::BlobWriter<'_>) -> std::io::Result<leanwarc_archive::Blob> { <leanwarc_archive::BlobWriter<'_>>::finish(a0) } };
const _: () = { fn is<'a, X: std::marker::Send>(_: &X) {} fn f<'a>(x: &leanwarc_archive::BlobWriter<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Sync>(_: &X) {} fn f<'a>(x: &leanwarc_archive::BlobWriter<'a>) { is::<_>(x) } };
const _: () = { fn is<X: std::io::Write>(_: &X) {} fn f(x: &leanwarc_archive::BlobWriter<'_>) { is::<_>(x) } };

const _: () = { use leanwarc_archive::Store; };
const _: () = { fn f(x: &leanwarc_archive::Store) { match x { leanwarc_archive::Store { .. } => {  } } } };
const _: () = { fn f(a0: impl std::convert::Into<std::path::PathBuf>) -> std::io::Result<leanwarc_archive::Store> { <leanwarc_archive::Store>::create(a0) } };
const _: () = { fn f<'this, T: serde::Serialize>(a0: &'this leanwarc_archive::Store, a1: &T) -> leanwarc_archive::Shelved<T> { <leanwarc_archive::Store>::shelve(a0, a1) } };
const _: () = { fn f<'this, T: serde::de::DeserializeOwned + std::default::Default>(a0: &'this leanwarc_archive::Store, a1: leanwarc_archive::Shelved<T>) -> T { <leanwarc_archive::Store>::unshelve(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Store) -> std::io::Result<()> { <leanwarc_archive::Store>::check(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Store) -> std::io::Result<()> { <leanwarc_archive::Store>::sweep(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Store, a1: leanwarc_archive::Blob) -> bool { <leanwarc_archive::Store>::contains(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Store, a1: &[u8]) -> std::io::Result<leanwarc_archive::Blob> { <leanwarc_archive::Store>::put(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Store) -> leanwarc_archive::BlobWriter<'this> { <leanwarc_archive::Store>::writer(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Store, a1: leanwarc_archive::Blob) -> std::io::Result<std::vec::Vec<u8>> { <leanwarc_archive::Store>::get(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::Store, a1: leanwarc_archive::Blob) -> std::io::Result<std::io::BufReader<std::fs::File>> { <leanwarc_archive::Store>::open(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Store) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Store) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Store) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Store) { is::<_>(x) } };

const _: () = { use leanwarc_archive::write_wacz; };
const _: () = { fn f(a0: &std::path::Path, a1: &[std::path::PathBuf], a2: &std::path::Path, a3: &[leanwarc_archive::ListedPage], a4: &str) -> std::io::Result<()> { leanwarc_archive::write_wacz(a0, a1, a2, a3, a4) } };

const _: () = { use leanwarc_archive::Placement; };
const _: () = { fn f(x: &leanwarc_archive::Placement) { match x { leanwarc_archive::Placement { offset: f0, len: f1 } => { let _: &u64 = f0; let _: &u64 = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::Placement) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::Placement) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_archive::Placement) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_archive::Placement) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_archive::Placement) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_archive::Placement) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_archive::Placement) { is::<_>(x) } };

const _: () = { use leanwarc_archive::WarcWriter; };
const _: () = { fn f(x: &leanwarc_archive::WarcWriter) { match x { leanwarc_archive::WarcWriter { .. } => {  } } } };
const _: () = { fn f(a0: &std::path::Path) -> std::io::Result<leanwarc_archive::WarcWriter> { <leanwarc_archive::WarcWriter>::create(a0) } };
const _: () = { fn f(a0: &std::path::Path, a1: std::sync::Arc<leanwarc_archive::Compression>) -> std::io::Result<leanwarc_archive::WarcWriter> { <leanwarc_archive::WarcWriter>::compressed(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_archive::WarcWriter) -> u64 { <leanwarc_archive::WarcWriter>::written(a0) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::WarcWriter, a1: &leanwarc_archive::Record, a2: &leanwarc_archive::Store) -> std::io::Result<leanwarc_archive::Placement> { <leanwarc_archive::WarcWriter>::write(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::WarcWriter, a1: &[u8]) -> std::io::Result<leanwarc_archive::Placement> { <leanwarc_archive::WarcWriter>::write_packed(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::WarcWriter, a1: &[u8], a2: leanwarc_archive::Blob, a3: &leanwarc_archive::Store) -> std::io::Result<()> { <leanwarc_archive::WarcWriter>::write_exact(a0, a1, a2, a3) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_archive::WarcWriter, a1: &leanwarc_archive::Record, a2: &leanwarc_archive::Store) -> std::io::Result<std::option::Option<leanwarc_archive::Placement>> { <leanwarc_archive::WarcWriter>::copy(a0, a1, a2) } };
const _: () = { fn f(a0: leanwarc_archive::WarcWriter) -> std::io::Result<()> { <leanwarc_archive::WarcWriter>::finish(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_archive::WarcWriter) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_archive::WarcWriter) { is::<_>(x) } };

const _: () = { use leanwarc_archive::compressed_len; };
const _: () = { fn f(a0: &leanwarc_archive::Record, a1: &leanwarc_archive::Store) -> std::io::Result<u64> { leanwarc_archive::compressed_len(a0, a1) } };

const _: () = { use leanwarc_archive::gzip_len; };
const _: () = { fn f(a0: leanwarc_archive::Blob, a1: &leanwarc_archive::Store) -> std::io::Result<u64> { leanwarc_archive::gzip_len(a0, a1) } };

const _: () = { use leanwarc_archive::serialized_heads; };
const _: () = { fn f(a0: &leanwarc_archive::Record, a1: &leanwarc_archive::Store) -> std::io::Result<std::vec::Vec<u8>> { leanwarc_archive::serialized_heads(a0, a1) } };

const _: () = { use leanwarc_browser::Browser; };
const _: () = { fn f(x: &leanwarc_browser::Browser) { match x { leanwarc_browser::Browser { .. } => {  } } } };
const _: () = { async fn f(a0: &leanwarc_browser::Executable) -> std::result::Result<leanwarc_browser::Browser, leanwarc_browser::Error> { <leanwarc_browser::Browser>::launch(a0).await } };
const _: () = { async fn f(a0: &leanwarc_browser::Executable) -> std::result::Result<leanwarc_browser::Browser, leanwarc_browser::Error> { <leanwarc_browser::Browser>::launch_drawing(a0).await } };
const _: () = { fn f<'this>(a0: &'this leanwarc_browser::Browser) -> &'this str { <leanwarc_browser::Browser>::product(a0) } };
const _: () = { async fn f<'this>(a0: &'this mut leanwarc_browser::Browser, a1: leanwarc_browser::TabOptions, a2: impl std::ops::Fn(leanwarc_browser::PausedRequest) + std::marker::Send + std::marker::Sync + 'static) -> std::result::Result<leanwarc_browser::Tab, leanwarc_browser::Error> { <leanwarc_browser::Browser>::open(a0, a1, a2).await } };
const _: () = { async fn f<'this>(a0: &'this mut leanwarc_browser::Browser) -> std::result::Result<(), leanwarc_browser::Error> { <leanwarc_browser::Browser>::close_tab(a0).await } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Browser) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Browser) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Script; };
const _: () = { fn f(x: &leanwarc_browser::Script) { match x { leanwarc_browser::Script { hash: f0, url: f1, is_module: f2, .. } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &bool = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Script) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Script) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Script) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Script) { is::<_>(x) } };

const _: () = { use leanwarc_browser::ScriptRun; };
const _: () = { fn f(x: &leanwarc_browser::ScriptRun) { match x { leanwarc_browser::ScriptRun { script: f0, functions: f1, is_complete: f2 } => { let _: &leanwarc_browser::Script = f0; let _: &std::vec::Vec<(u32, u32,)> = f1; let _: &bool = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::ScriptRun) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::ScriptRun) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::ScriptRun) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::ScriptRun) { is::<_>(x) } };

const _: () = { use leanwarc_browser::cpu_time; };
const _: () = { fn f() -> std::option::Option<std::time::Duration> { leanwarc_browser::cpu_time() } };

const _: () = { use leanwarc_browser::Error; };
const _: () = { fn f(x: &leanwarc_browser::Error) { match x { leanwarc_browser::Error::NotFound {  } => {  } leanwarc_browser::Error::NoWindow {  } => {  } leanwarc_browser::Error::Launch { path: f0, cause: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_browser::Error::Crashed {  } => {  } leanwarc_browser::Error::Hung { 0: f0 } => { let _: &&'static str = f0; } leanwarc_browser::Error::Refused { 0: f0, 1: f1 } => { let _: &&'static str = f0; let _: &std::string::String = f1; } leanwarc_browser::Error::Navigation { 0: f0 } => { let _: &std::string::String = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::error::Error>(_: &X) {} fn f(x: &leanwarc_browser::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_browser::Error) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Input; };
const _: () = { fn f(x: &leanwarc_browser::Input) { match x { leanwarc_browser::Input::Move { 0: f0 } => { let _: &leanwarc_browser::Point = f0; } leanwarc_browser::Input::Click { 0: f0 } => { let _: &leanwarc_browser::Point = f0; } leanwarc_browser::Input::DoubleClick { 0: f0 } => { let _: &leanwarc_browser::Point = f0; } leanwarc_browser::Input::RightClick { 0: f0 } => { let _: &leanwarc_browser::Point = f0; } leanwarc_browser::Input::Drag { 0: f0, 1: f1 } => { let _: &leanwarc_browser::Point = f0; let _: &leanwarc_browser::Point = f1; } leanwarc_browser::Input::Wheel { 0: f0, 1: f1, 2: f2 } => { let _: &leanwarc_browser::Point = f0; let _: &f64 = f1; let _: &f64 = f2; } leanwarc_browser::Input::Tap { 0: f0 } => { let _: &leanwarc_browser::Point = f0; } leanwarc_browser::Input::Swipe { 0: f0, 1: f1 } => { let _: &leanwarc_browser::Point = f0; let _: &leanwarc_browser::Point = f1; } leanwarc_browser::Input::Press { 0: f0 } => { let _: &leanwarc_browser::Key = f0; } leanwarc_browser::Input::Type { 0: f0 } => { let _: &std::string::String = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Input) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Input) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Input) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Input) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_browser::Input) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Key; };
const _: () = { fn f(x: &leanwarc_browser::Key) { match x { leanwarc_browser::Key::Enter {  } => {  } leanwarc_browser::Key::Escape {  } => {  } leanwarc_browser::Key::Tab {  } => {  } leanwarc_browser::Key::ShiftTab {  } => {  } leanwarc_browser::Key::Backspace {  } => {  } leanwarc_browser::Key::Delete {  } => {  } leanwarc_browser::Key::ArrowLeft {  } => {  } leanwarc_browser::Key::ArrowUp {  } => {  } leanwarc_browser::Key::ArrowRight {  } => {  } leanwarc_browser::Key::ArrowDown {  } => {  } leanwarc_browser::Key::PageUp {  } => {  } leanwarc_browser::Key::PageDown {  } => {  } leanwarc_browser::Key::Home {  } => {  } leanwarc_browser::Key::End {  } => {  } leanwarc_browser::Key::SelectAll {  } => {  } leanwarc_browser::Key::Char { 0: f0 } => { let _: &char = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Key) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Key) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Key) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_browser::Key) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Key) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_browser::Key) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_browser::Key) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Point; };
const _: () = { fn f(x: &leanwarc_browser::Point) { match x { leanwarc_browser::Point { x: f0, y: f1 } => { let _: &f64 = f0; let _: &f64 = f1; } } } };
const _: () = { fn f(a0: leanwarc_browser::Point, a1: f64, a2: f64) -> leanwarc_browser::Point { <leanwarc_browser::Point>::moved(a0, a1, a2) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Point) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Point) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Point) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_browser::Point) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Point) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_browser::Point) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_browser::Point) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_browser::Point) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Executable; };
const _: () = { fn f(x: &leanwarc_browser::Executable) { match x { leanwarc_browser::Executable { .. } => {  } } } };
const _: () = { fn f(a0: std::option::Option<&std::path::Path>) -> std::result::Result<leanwarc_browser::Executable, leanwarc_browser::Error> { <leanwarc_browser::Executable>::find(a0) } };
const _: () = { fn f(a0: std::option::Option<&std::path::Path>) -> std::result::Result<leanwarc_browser::Executable, leanwarc_browser::Error> { <leanwarc_browser::Executable>::find_windowed(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_browser::Executable) -> &'this std::path::Path { <leanwarc_browser::Executable>::path(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Executable) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Executable) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Executable) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Executable) { is::<_>(x) } };

const _: () = { use leanwarc_browser::exit_now; };
const _: () = { fn f(a0: i32) -> ! { leanwarc_browser::exit_now(a0) } };

const _: () = { use leanwarc_browser::Destination; };
const _: () = { fn f(x: &leanwarc_browser::Destination) { match x { leanwarc_browser::Destination::Page {  } => {  } leanwarc_browser::Destination::Frame {  } => {  } leanwarc_browser::Destination::Away {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Destination) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Destination) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Destination) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_browser::Destination) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Destination) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_browser::Destination) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_browser::Destination) { is::<_>(x) } };

const _: () = { use leanwarc_browser::PausedRequest; };
const _: () = { fn f(x: &leanwarc_browser::PausedRequest) { match x { leanwarc_browser::PausedRequest { id: f0, redirected_from: f1, url: f2, method: f3, headers: f4, body: f5, resource_type: f6, destination: f7, frame: f8, is_background: f9, .. } => { let _: &std::string::String = f0; let _: &std::option::Option<std::string::String> = f1; let _: &std::string::String = f2; let _: &std::string::String = f3; let _: &std::vec::Vec<(std::string::String, std::string::String,)> = f4; let _: &std::vec::Vec<u8> = f5; let _: &std::string::String = f6; let _: &std::option::Option<leanwarc_browser::Destination> = f7; let _: &std::string::String = f8; let _: &bool = f9; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_browser::PausedRequest, a1: &str) -> std::option::Option<&'this str> { <leanwarc_browser::PausedRequest>::header(a0, a1) } };
const _: () = { fn f(a0: leanwarc_browser::PausedRequest, a1: u16, a2: &[(std::string::String, std::string::String,)], a3: &[u8]) { <leanwarc_browser::PausedRequest>::respond(a0, a1, a2, a3) } };
const _: () = { fn f(a0: leanwarc_browser::PausedRequest) { <leanwarc_browser::PausedRequest>::fail(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::PausedRequest) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::PausedRequest) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Frame; };
const _: () = { fn f(x: &leanwarc_browser::Frame) { match x { leanwarc_browser::Frame { is_top: f0, .. } => { let _: &bool = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Frame) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Frame) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Frame) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Frame) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_browser::Frame) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_browser::Frame) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Log; };
const _: () = { fn f(x: &leanwarc_browser::Log) { match x { leanwarc_browser::Log { errors: f0, warnings: f1, notes: f2, workers: f3, initiators: f4, late_scripts: f5, reused: f6 } => { let _: &std::collections::BTreeSet<std::string::String> = f0; let _: &std::collections::BTreeSet<std::string::String> = f1; let _: &std::collections::BTreeSet<std::string::String> = f2; let _: &std::collections::BTreeSet<std::string::String> = f3; let _: &std::collections::BTreeMap<std::string::String, std::collections::BTreeSet<std::string::String>> = f4; let _: &std::collections::BTreeSet<std::string::String> = f5; let _: &std::collections::BTreeSet<(std::string::String, bool,)> = f6; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Log) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Log) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Log) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Log) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_browser::Log) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Device; };
const _: () = { fn f(x: &leanwarc_browser::Device) { match x { leanwarc_browser::Device { width: f0, height: f1, touch: f2 } => { let _: &u32 = f0; let _: &u32 = f1; let _: &bool = f2; } } } };
const _: () = { fn f() -> leanwarc_browser::Device { <leanwarc_browser::Device>::DESKTOP } };
const _: () = { fn f() -> leanwarc_browser::Device { <leanwarc_browser::Device>::PHONE } };
const _: () = { fn f() -> leanwarc_browser::Device { <leanwarc_browser::Device>::NARROW } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Device) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Device) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Device) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_browser::Device) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Device) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_browser::Device) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_browser::Device) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_browser::Device) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Kin; };
const _: () = { fn f(x: &leanwarc_browser::Kin) { match x { leanwarc_browser::Kin { name: f0, shares_cache: f1 } => { let _: &std::string::String = f0; let _: &bool = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Kin) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Kin) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::Kin) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::Kin) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_browser::Kin) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_browser::Kin) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Tab; };
const _: () = { fn f(x: &leanwarc_browser::Tab) { match x { leanwarc_browser::Tab { .. } => {  } } } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab) -> std::result::Result<std::vec::Vec<leanwarc_browser::ScriptRun>, leanwarc_browser::Error> { <leanwarc_browser::Tab>::take_coverage(a0).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: &leanwarc_browser::Script) -> std::option::Option<std::string::String> { <leanwarc_browser::Tab>::source(a0, a1).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: &[leanwarc_browser::Input]) -> std::result::Result<(), leanwarc_browser::Error> { <leanwarc_browser::Tab>::perform(a0, a1).await } };
const _: () = { fn f<'this>(a0: &'this leanwarc_browser::Tab) { <leanwarc_browser::Tab>::offer(a0) } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab) -> std::result::Result<(), leanwarc_browser::Error> { <leanwarc_browser::Tab>::trace_requests(a0).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: leanwarc_browser::Device) -> std::result::Result<(), leanwarc_browser::Error> { <leanwarc_browser::Tab>::resize(a0, a1).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: &str) -> std::result::Result<(), leanwarc_browser::Error> { <leanwarc_browser::Tab>::navigate(a0, a1).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: std::time::Duration) -> bool { <leanwarc_browser::Tab>::loaded(a0, a1).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab) -> std::result::Result<(), leanwarc_browser::Error> { <leanwarc_browser::Tab>::forget_history(a0).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: std::time::Duration) -> bool { <leanwarc_browser::Tab>::requests_done(a0, a1).await } };
const _: () = { fn f<'this>(a0: &'this leanwarc_browser::Tab) { <leanwarc_browser::Tab>::renew_patience(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_browser::Tab) -> usize { <leanwarc_browser::Tab>::open_requests(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_browser::Tab) -> std::vec::Vec<leanwarc_browser::Frame> { <leanwarc_browser::Tab>::frames(a0) } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: &leanwarc_browser::Frame, a2: &str) -> std::result::Result<serde_json::Value, leanwarc_browser::Error> { <leanwarc_browser::Tab>::evaluate(a0, a1, a2).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: &leanwarc_browser::Frame) -> std::result::Result<leanwarc_browser::Point, leanwarc_browser::Error> { <leanwarc_browser::Tab>::frame_origin(a0, a1).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab, a1: u32) -> std::result::Result<std::vec::Vec<u8>, leanwarc_browser::Error> { <leanwarc_browser::Tab>::thumbnail(a0, a1).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_browser::Tab) -> std::result::Result<std::vec::Vec<u8>, leanwarc_browser::Error> { <leanwarc_browser::Tab>::screenshot(a0).await } };
const _: () = { fn f<'this>(a0: &'this leanwarc_browser::Tab) -> leanwarc_browser::Log { <leanwarc_browser::Tab>::take_log(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Tab) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Tab) { is::<_>(x) } };

const _: () = { use leanwarc_browser::TabOptions; };
const _: () = { fn f(x: &leanwarc_browser::TabOptions) { match x { leanwarc_browser::TabOptions { device: f0, user_agent: f1, frame_script: f2, worker_script: f3, skips_coverage: f4, kin: f5 } => { let _: &leanwarc_browser::Device = f0; let _: &std::string::String = f1; let _: &std::string::String = f2; let _: &std::string::String = f3; let _: &bool = f4; let _: &std::option::Option<leanwarc_browser::Kin> = f5; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::TabOptions) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::TabOptions) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_browser::TabOptions) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_browser::TabOptions) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_browser::TabOptions) { is::<_>(x) } };

const _: () = { use leanwarc_browser::Window; };
const _: () = { fn f(x: &leanwarc_browser::Window) { match x { leanwarc_browser::Window { .. } => {  } } } };
const _: () = { fn f(a0: &leanwarc_browser::Executable, a1: std::net::SocketAddr, a2: &str, a3: &str) -> std::result::Result<leanwarc_browser::Window, leanwarc_browser::Error> { <leanwarc_browser::Window>::open(a0, a1, a2, a3) } };
const _: () = { async fn f(a0: leanwarc_browser::Window) -> std::result::Result<(), leanwarc_browser::Error> { <leanwarc_browser::Window>::closed(a0).await } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_browser::Window) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_browser::Window) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::VisitError; };
const _: () = { fn f(x: &leanwarc_crawler::VisitError) { match x { leanwarc_crawler::VisitError::Unavailable { 0: f0 } => { let _: &std::string::String = f0; } leanwarc_crawler::VisitError::NotAPage {  } => {  } leanwarc_crawler::VisitError::Browser { 0: f0 } => { let _: &leanwarc_browser::Error = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::VisitError) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::VisitError) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::VisitError) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::VisitError) { is::<_>(x) } };
const _: () = { fn is<X: std::error::Error>(_: &X) {} fn f(x: &leanwarc_crawler::VisitError) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_crawler::VisitError) { is::<_>(x) } };
const _: () = { fn is<X: std::convert::From<leanwarc_browser::Error>>(_: &X) {} fn f(x: &leanwarc_crawler::VisitError) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Explored; };
const _: () = { fn f(x: &leanwarc_crawler::Explored) { match x { leanwarc_crawler::Explored { actions: f0, loads: f1, cut_short: f2, thoroughness: f3 } => { let _: &u32 = f0; let _: &u32 = f1; let _: &bool = f2; let _: &leanwarc_crawler::Thoroughness = f3; } } } };
const _: () = { fn f(a0: leanwarc_crawler::Explored, a1: leanwarc_crawler::Explored) -> leanwarc_crawler::Explored { <leanwarc_crawler::Explored>::and(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Explored) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::Explored) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::Explored) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Portion; };
const _: () = { fn f(x: &leanwarc_crawler::Portion) { match x { leanwarc_crawler::Portion::Whole {  } => {  } leanwarc_crawler::Portion::Desktop {  } => {  } leanwarc_crawler::Portion::Small {  } => {  } leanwarc_crawler::Portion::Rest {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Portion) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Portion) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Portion) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Portion) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Portion) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Portion) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Portion) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Strategy; };
const _: () = { fn f(x: &leanwarc_crawler::Strategy) { match x { leanwarc_crawler::Strategy::Once {  } => {  } leanwarc_crawler::Strategy::Full { 0: f0 } => { let _: &std::time::Duration = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Strategy) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Strategy) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Strategy) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Strategy) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Strategy) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Strategy) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Strategy) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Thoroughness; };
const _: () = { fn f(x: &leanwarc_crawler::Thoroughness) { match x { leanwarc_crawler::Thoroughness::Shared {  } => {  } leanwarc_crawler::Thoroughness::Thwarted {  } => {  } leanwarc_crawler::Thoroughness::Brief {  } => {  } leanwarc_crawler::Thoroughness::Full {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::Thoroughness) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::explore; };
const _: () = { async fn f(a0: &mut leanwarc_browser::Browser, a1: &std::sync::Arc<leanwarc_crawler::Setting>, a2: &leanwarc_crawler::Page, a3: &leanwarc_crawler::Conditions, a4: (leanwarc_crawler::Strategy, leanwarc_crawler::Portion,), a5: &leanwarc_crawler::Notebook) -> std::result::Result<leanwarc_crawler::Explored, leanwarc_crawler::VisitError> { leanwarc_crawler::explore(a0, a1, a2, a3, a4, a5).await } };

const _: () = { use leanwarc_crawler::explore_features; };
const _: () = { async fn f(a0: &mut leanwarc_browser::Browser, a1: &std::sync::Arc<leanwarc_crawler::Setting>, a2: &leanwarc_crawler::Page, a3: &leanwarc_crawler::Conditions, a4: (&std::collections::BTreeSet<leanwarc_crawler::Feature>, std::time::Duration,), a5: &leanwarc_crawler::Notebook) -> std::result::Result<leanwarc_crawler::Explored, leanwarc_crawler::VisitError> { leanwarc_crawler::explore_features(a0, a1, a2, a3, a4, a5).await } };

const _: () = { use leanwarc_crawler::Feature; };
const _: () = { fn f(x: &leanwarc_crawler::Feature) { match x { leanwarc_crawler::Feature { hash: f0, is_widget: f1 } => { let _: &u64 = f0; let _: &bool = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::Feature) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::Feature) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Arrived; };
const _: () = { fn f(x: &leanwarc_crawler::Arrived) { match x { leanwarc_crawler::Arrived { url: f0, id: f1, is_trusted: f2 } => { let _: &url::Url = f0; let _: &leanwarc_crawler::RecordId = f1; let _: &bool = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Arrived) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Arrived) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Arrived) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Arrived) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Fetcher; };
const _: () = { fn f<'a>(x: &leanwarc_crawler::Fetcher<'a>) { match x { leanwarc_crawler::Fetcher { .. } => {  } } } };
const _: () = { fn f<'a>(a0: &'a std::sync::Arc<leanwarc_crawler::Setting>, a1: leanwarc_crawler::Page) -> leanwarc_crawler::Fetcher<'a> { <leanwarc_crawler::Fetcher<'a>>::new(a0, a1) } };
const _: () = { fn f<'a>(a0: leanwarc_crawler::Fetcher<'a>) -> std::vec::Vec<leanwarc_crawler::RecordId> { <leanwarc_crawler::Fetcher<'a>>::into_answers(a0) } };
const _: () = { fn f<'this, 'a>(a0: &'this leanwarc_crawler::Fetcher<'a>, a1: impl std::iter::IntoIterator<Item = leanwarc_crawler::RecordId>) { <leanwarc_crawler::Fetcher<'a>>::take_cookies(a0, a1) } };
const _: () = { async fn f<'this, 'a>(a0: &'this leanwarc_crawler::Fetcher<'a>, a1: bool, a2: impl std::ops::AsyncFn(&url::Url, bool) -> std::result::Result<(), leanwarc_crawler::Stop>) -> std::result::Result<leanwarc_crawler::Arrived, leanwarc_crawler::Stop> { <leanwarc_crawler::Fetcher<'a>>::document(a0, a1, a2).await } };
const _: () = { async fn f<'this, 'a>(a0: &'this leanwarc_crawler::Fetcher<'a>, a1: bool) -> std::result::Result<leanwarc_crawler::Arrived, leanwarc_crawler::Stop> { <leanwarc_crawler::Fetcher<'a>>::file(a0, a1).await } };
const _: () = { fn f<'this, 'a>(a0: &'this leanwarc_crawler::Fetcher<'a>, a1: &leanwarc_crawler::Arrived) -> (std::option::Option<std::string::String>, std::vec::Vec<leanwarc_crawler::Reference>,) { <leanwarc_crawler::Fetcher<'a>>::read(a0, a1) } };
const _: () = { fn f<'this, 'a>(a0: &'this leanwarc_crawler::Fetcher<'a>, a1: &leanwarc_crawler::Arrived) -> std::vec::Vec<leanwarc_crawler::Reference> { <leanwarc_crawler::Fetcher<'a>>::refresh(a0, a1) } };
const _: () = { async fn f<'this, 'a>(a0: &'this leanwarc_crawler::Fetcher<'a>, a1: impl std::iter::IntoIterator<Item = leanwarc_crawler::Reference>, a2: std::option::Option<&leanwarc_crawler::Screen>) -> leanwarc_crawler::Parts { <leanwarc_crawler::Fetcher<'a>>::parts(a0, a1, a2).await } };
const _: () = { fn is<'a, X: std::marker::Send>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Fetcher<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Sync>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Fetcher<'a>) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Parts; };
const _: () = { fn f(x: &leanwarc_crawler::Parts) { match x { leanwarc_crawler::Parts { got: f0, missing: f1, links: f2 } => { let _: &std::vec::Vec<leanwarc_crawler::RecordId> = f0; let _: &std::collections::BTreeMap<url::Url, std::string::String> = f1; let _: &std::vec::Vec<leanwarc_crawler::Reference> = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Parts) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Parts) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Parts) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Parts) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Stop; };
const _: () = { fn f(x: &leanwarc_crawler::Stop) { match x { leanwarc_crawler::Stop::Failed { 0: f0 } => { let _: &std::string::String = f0; } leanwarc_crawler::Stop::Refused { 0: f0 } => { let _: &std::string::String = f0; } } } };
const _: () = { fn f(a0: leanwarc_crawler::Stop) -> std::string::String { <leanwarc_crawler::Stop>::into_text(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Stop) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Stop) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Stop) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Stop) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Step; };
const _: () = { fn f(x: &leanwarc_crawler::Step) { match x { leanwarc_crawler::Step { .. } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Step) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Step) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Step) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Step) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Step) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Layout; };
const _: () = { fn f(x: leanwarc_crawler::Layout) -> std::sync::Arc<[(std::sync::Arc<str>, [i32; 4],)]> { x } };

const _: () = { use leanwarc_crawler::Markup; };

const _: () = { use leanwarc_crawler::Entry; };
const _: () = { fn f(x: &leanwarc_crawler::Entry) { match x { leanwarc_crawler::Entry { url: f0, is_seed: f1, is_trusted: f2, .. } => { let _: &url::Url = f0; let _: &bool = f1; let _: &bool = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Entry) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Entry) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Entry) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Entry) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Extent; };
const _: () = { fn f(x: &leanwarc_crawler::Extent) { match x { leanwarc_crawler::Extent::Page {  } => {  } leanwarc_crawler::Extent::Prefix {  } => {  } leanwarc_crawler::Extent::Host {  } => {  } leanwarc_crawler::Extent::Domain {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Extent) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Frontier; };
const _: () = { fn f<'a>(x: &leanwarc_crawler::Frontier<'a>) { match x { leanwarc_crawler::Frontier { .. } => {  } } } };
const _: () = { fn f<'a>(a0: &[url::Url], a1: &'a leanwarc_crawler::Scope, a2: std::option::Option<u32>, a3: usize) -> leanwarc_crawler::Frontier<'a> { <leanwarc_crawler::Frontier<'a>>::new(a0, a1, a2, a3) } };
const _: () = { fn f<'this, 'a>(a0: &'this mut leanwarc_crawler::Frontier<'a>, a1: url::Url, a2: bool) { <leanwarc_crawler::Frontier<'a>>::add_listed(a0, a1, a2) } };
const _: () = { fn f<'this, 'a>(a0: &'this leanwarc_crawler::Frontier<'a>) -> bool { <leanwarc_crawler::Frontier<'a>>::is_ready(a0) } };
const _: () = { fn f<'this, 'a>(a0: &'this mut leanwarc_crawler::Frontier<'a>) -> std::option::Option<leanwarc_crawler::Entry> { <leanwarc_crawler::Frontier<'a>>::take(a0) } };
const _: () = { fn f<'this, 'a>(a0: &'this mut leanwarc_crawler::Frontier<'a>, a1: &url::Url, a2: &leanwarc_crawler::Onward) { <leanwarc_crawler::Frontier<'a>>::finish(a0, a1, a2) } };
const _: () = { fn f<'this, 'a>(a0: &'this mut leanwarc_crawler::Frontier<'a>, a1: &url::Url, a2: std::string::String) { <leanwarc_crawler::Frontier<'a>>::leave_out(a0, a1, a2) } };
const _: () = { fn f<'this, 'a>(a0: &'this mut leanwarc_crawler::Frontier<'a>, a1: &url::Url) { <leanwarc_crawler::Frontier<'a>>::put_back(a0, a1) } };
const _: () = { fn f<'this, 'a>(a0: &'this leanwarc_crawler::Frontier<'a>, a1: &url::Url) -> std::option::Option<usize> { <leanwarc_crawler::Frontier<'a>>::place(a0, a1) } };
const _: () = { fn f<'this, 'a>(a0: &'this leanwarc_crawler::Frontier<'a>) -> usize { <leanwarc_crawler::Frontier<'a>>::waiting(a0) } };
const _: () = { fn f<'this, 'a>(a0: &'this leanwarc_crawler::Frontier<'a>) -> impl std::iter::Iterator<Item = (&'this url::Url, std::option::Option<&'this str>,)> { <leanwarc_crawler::Frontier<'a>>::unvisited(a0) } };
const _: () = { fn is<'a, X: std::marker::Send>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Frontier<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Sync>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Frontier<'a>) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Onward; };
const _: () = { fn f(x: &leanwarc_crawler::Onward) { match x { leanwarc_crawler::Onward { links: f0, forward: f1 } => { let _: &std::vec::Vec<(url::Url, bool,)> = f0; let _: &std::option::Option<(url::Url, bool,)> = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Onward) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Onward) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Onward) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Onward) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Onward) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::Onward) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::Onward) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Robots; };
const _: () = { fn f<'a>(x: &leanwarc_crawler::Robots<'a>) { match x { leanwarc_crawler::Robots { .. } => {  } } } };
const _: () = { fn f<'a>(a0: &'a std::sync::Arc<leanwarc_crawler::Setting>) -> leanwarc_crawler::Robots<'a> { <leanwarc_crawler::Robots<'a>>::new(a0) } };
const _: () = { async fn f<'this, 'a>(a0: &'this leanwarc_crawler::Robots<'a>, a1: &url::Url, a2: bool) -> std::result::Result<(), leanwarc_crawler::Stop> { <leanwarc_crawler::Robots<'a>>::check(a0, a1, a2).await } };
const _: () = { async fn f<'this, 'a>(a0: &'this leanwarc_crawler::Robots<'a>, a1: &url::Url) -> std::vec::Vec<url::Url> { <leanwarc_crawler::Robots<'a>>::sitemaps(a0, a1).await } };
const _: () = { fn is<'a, X: std::marker::Send>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Robots<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Sync>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Robots<'a>) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Scope; };
const _: () = { fn f(x: &leanwarc_crawler::Scope) { match x { leanwarc_crawler::Scope { .. } => {  } } } };
const _: () = { fn f(a0: &[url::Url], a1: leanwarc_crawler::Extent, a2: std::vec::Vec<regex::Regex>, a3: std::vec::Vec<regex::Regex>) -> leanwarc_crawler::Scope { <leanwarc_crawler::Scope>::new(a0, a1, a2, a3) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Scope, a1: &[url::Url]) -> leanwarc_crawler::Scope { <leanwarc_crawler::Scope>::around(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Scope, a1: &url::Url) -> bool { <leanwarc_crawler::Scope>::excludes(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Scope, a1: &url::Url) -> bool { <leanwarc_crawler::Scope>::contains(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Scope) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Scope) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Scope) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Scope) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Scope) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::SeedList; };
const _: () = { fn f(x: &leanwarc_crawler::SeedList) { match x { leanwarc_crawler::SeedList { urls: f0, bad_lines: f1, doubt: f2 } => { let _: &std::vec::Vec<url::Url> = f0; let _: &std::vec::Vec<(usize, std::string::String,)> = f1; let _: &std::option::Option<std::string::String> = f2; } } } };
const _: () = { fn f(a0: &str) -> leanwarc_crawler::SeedList { <leanwarc_crawler::SeedList>::parse(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::SeedList) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::SeedList) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::SeedList) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::SeedList) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::parse_seed; };
const _: () = { fn f(a0: &str) -> std::result::Result<url::Url, std::string::String> { leanwarc_crawler::parse_seed(a0) } };

const _: () = { use leanwarc_crawler::read_sitemaps; };
const _: () = { async fn f(a0: &std::sync::Arc<leanwarc_crawler::Setting>, a1: std::vec::Vec<(url::Url, bool,)>, a2: impl std::ops::FnMut(url::Url, bool)) -> std::vec::Vec<std::string::String> { leanwarc_crawler::read_sitemaps(a0, a1, a2).await } };

const _: () = { use leanwarc_crawler::sitemap_urls; };
const _: () = { fn f(a0: &str) -> [std::vec::Vec<std::string::String>; 2] { leanwarc_crawler::sitemap_urls(a0) } };

const _: () = { use leanwarc_crawler::Credentials; };
const _: () = { fn f(x: &leanwarc_crawler::Credentials) { match x { leanwarc_crawler::Credentials { are_recorded: f0, .. } => { let _: &bool = f0; } } } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_crawler::Credentials, a1: &str, a2: &str) { <leanwarc_crawler::Credentials>::add_header(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_crawler::Credentials, a1: &mut url::Url) { <leanwarc_crawler::Credentials>::add_seed(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_crawler::Credentials, a1: &str) -> std::result::Result<usize, usize> { <leanwarc_crawler::Credentials>::add_cookie_file(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Credentials) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Credentials) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Credentials) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Credentials) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Network; };
const _: () = { fn f(x: &leanwarc_crawler::Network) { match x { leanwarc_crawler::Network { proxy: f0, resolver: f1, authorities: f2, is_insecure: f3, allows_private: f4, only: f5, credentials: f6, retries: f7, host_concurrency: f8, delay: f9, max_body: f10, stream_time: f11, deadline: f12, room: f13 } => { let _: &std::option::Option<url::Url> = f0; let _: &leanwarc_crawler::Resolver = f1; let _: &std::vec::Vec<u8> = f2; let _: &bool = f3; let _: &bool = f4; let _: &std::option::Option<url::Origin> = f5; let _: &leanwarc_crawler::Credentials = f6; let _: &u32 = f7; let _: &usize = f8; let _: &std::time::Duration = f9; let _: &u64 = f10; let _: &std::time::Duration = f11; let _: &std::option::Option<std::time::Instant> = f12; let _: &leanwarc_crawler::Room = f13; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Network) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Network) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Network) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Network) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Resolver; };
const _: () = { fn f(x: leanwarc_crawler::Resolver) -> std::sync::Arc<(dyn std::ops::Fn(&str) -> std::option::Option<std::vec::Vec<std::net::IpAddr>> + std::marker::Send + std::marker::Sync)> { x } };

const _: () = { use leanwarc_crawler::Room; };
const _: () = { fn f(x: &leanwarc_crawler::Room) { match x { leanwarc_crawler::Room { .. } => {  } } } };
const _: () = { fn f(a0: u64, a1: impl std::ops::Fn() -> u64 + std::marker::Send + std::marker::Sync + 'static) -> leanwarc_crawler::Room { <leanwarc_crawler::Room>::new(a0, a1) } };
const _: () = { fn f(a0: std::path::PathBuf, a1: u64) -> leanwarc_crawler::Room { <leanwarc_crawler::Room>::at(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Room) -> std::option::Option<(u64, u64,)> { <leanwarc_crawler::Room>::shortage(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Room) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Room) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Room) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Room) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::download; };
const _: () = { async fn f(a0: &url::Url, a1: &leanwarc_archive::Store) -> std::io::Result<std::vec::Vec<u8>> { leanwarc_crawler::download(a0, a1).await } };

const _: () = { use leanwarc_crawler::free_space; };
const _: () = { fn f(a0: &std::path::Path) -> std::option::Option<u64> { leanwarc_crawler::free_space(a0) } };

const _: () = { use leanwarc_crawler::is_secret; };
const _: () = { fn f(a0: &str) -> bool { leanwarc_crawler::is_secret(a0) } };

const _: () = { use leanwarc_crawler::server_name; };
const _: () = { async fn f(a0: &url::Url, a1: &leanwarc_archive::Store) -> std::io::Result<std::string::String> { leanwarc_crawler::server_name(a0, a1).await } };

const _: () = { use leanwarc_crawler::Notebook; };
const _: () = { fn f(x: &leanwarc_crawler::Notebook) { match x { leanwarc_crawler::Notebook { .. } => {  } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Notebook) -> leanwarc_crawler::Observation { <leanwarc_crawler::Notebook>::take(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Notebook) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Notebook) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Notebook) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Notebook) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Observation; };
const _: () = { fn f(x: &leanwarc_crawler::Observation) { match x { leanwarc_crawler::Observation { loads: f0, served: f1, answered: f2, workers: f3, blocked: f4, missing: f5, scripts: f6, charsets: f7, read: f8, registered: f9, errors: f10, warnings: f11, initiators: f12, late_scripts: f13, lacking_scripts: f14, features: f15, matches: f16, references: f17 } => { let _: &u32 = f0; let _: &std::collections::BTreeSet<(leanwarc_crawler::RecordId, leanwarc_crawler::Use,)> = f1; let _: &std::collections::BTreeSet<url::Url> = f2; let _: &std::collections::BTreeSet<url::Url> = f3; let _: &std::collections::BTreeMap<url::Url, leanwarc_filters::Rule> = f4; let _: &std::collections::BTreeMap<url::Url, std::string::String> = f5; let _: &std::collections::BTreeMap<std::string::String, leanwarc_crawler::ScriptUse> = f6; let _: &std::collections::BTreeSet<std::string::String> = f7; let _: &std::collections::BTreeSet<std::string::String> = f8; let _: &std::collections::BTreeSet<std::string::String> = f9; let _: &std::collections::BTreeSet<std::string::String> = f10; let _: &std::collections::BTreeSet<std::string::String> = f11; let _: &std::collections::BTreeMap<std::string::String, std::collections::BTreeSet<std::string::String>> = f12; let _: &std::collections::BTreeSet<std::string::String> = f13; let _: &std::collections::BTreeSet<url::Url> = f14; let _: &std::option::Option<std::collections::BTreeSet<leanwarc_crawler::Feature>> = f15; let _: &std::collections::BTreeSet<leanwarc_determinism::Closeness> = f16; let _: &std::vec::Vec<leanwarc_crawler::Reference> = f17; } } } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_crawler::Observation, a1: &leanwarc_crawler::Observation) { <leanwarc_crawler::Observation>::unite_coverage(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Observation) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Observation) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Observation) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Observation) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Observation) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::Observation) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::Observation) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::ScriptUse; };
const _: () = { fn f(x: &leanwarc_crawler::ScriptUse) { match x { leanwarc_crawler::ScriptUse { text: f0, urls: f1, is_module: f2, is_incomplete: f3, ran: f4, active: f5, forced: f6 } => { let _: &std::option::Option<leanwarc_archive::Digest> = f0; let _: &std::collections::BTreeSet<std::string::String> = f1; let _: &bool = f2; let _: &bool = f3; let _: &std::collections::BTreeSet<(u32, u32,)> = f4; let _: &std::collections::BTreeSet<(u32, u32,)> = f5; let _: &std::collections::BTreeSet<(u32, u32,)> = f6; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::ScriptUse) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::ScriptUse) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::ScriptUse) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::ScriptUse) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::ScriptUse) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::ScriptUse) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::ScriptUse) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Use; };
const _: () = { fn f(x: &leanwarc_crawler::Use) { match x { leanwarc_crawler::Use::Page {  } => {  } leanwarc_crawler::Use::Frame {  } => {  } leanwarc_crawler::Use::Script {  } => {  } leanwarc_crawler::Use::Data {  } => {  } leanwarc_crawler::Use::Other {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::Use) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::Use) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Order; };
const _: () = { fn f(x: &leanwarc_crawler::Order) { match x { leanwarc_crawler::Order::Any {  } => {  } leanwarc_crawler::Order::FirstToLast {  } => {  } leanwarc_crawler::Order::LastToFirst {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Order) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Order) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Order) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Order) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Order) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Order) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Order) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Order) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Origin; };
const _: () = { fn f(x: &leanwarc_crawler::Origin) { match x { leanwarc_crawler::Origin { recording: f0, store: f1, .. } => { let _: &leanwarc_crawler::Recording = f0; let _: &leanwarc_archive::Store = f1; } } } };
const _: () = { fn f(a0: leanwarc_crawler::Recording, a1: leanwarc_archive::Store) -> leanwarc_crawler::Origin { <leanwarc_crawler::Origin>::archive(a0, a1) } };
const _: () = { fn f(a0: leanwarc_crawler::Recording, a1: leanwarc_archive::Store, a2: std::sync::Arc<leanwarc_crawler::Wire>) -> leanwarc_crawler::Origin { <leanwarc_crawler::Origin>::simulated(a0, a1, a2) } };
const _: () = { fn f(a0: &leanwarc_determinism::ClientProfile, a1: leanwarc_crawler::Network, a2: leanwarc_archive::Store) -> std::io::Result<leanwarc_crawler::Origin> { <leanwarc_crawler::Origin>::live(a0, a1, a2) } };
const _: () = { fn f(a0: &leanwarc_determinism::ClientProfile, a1: leanwarc_archive::Store, a2: &url::Url, a3: bool) -> std::io::Result<leanwarc_crawler::Origin> { <leanwarc_crawler::Origin>::replayer(a0, a1, a2, a3) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Origin, a1: &std::path::Path) -> std::io::Result<()> { <leanwarc_crawler::Origin>::keep_journal(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Origin) -> bool { <leanwarc_crawler::Origin>::is_live(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Origin) -> u64 { <leanwarc_crawler::Origin>::fetched_bytes(a0) } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_crawler::Origin, a1: &url::Url) -> std::option::Option<std::string::String> { <leanwarc_crawler::Origin>::refusal(a0, a1).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_crawler::Origin, a1: &url::Url) -> std::collections::BTreeMap<url::Url, std::string::String> { <leanwarc_crawler::Origin>::finish(a0, a1).await } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_crawler::Origin) -> std::io::Result<()> { <leanwarc_crawler::Origin>::drain(a0).await } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Origin) -> std::io::Result<()> { <leanwarc_crawler::Origin>::check_disk(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Origin, a1: std::io::Error) -> std::string::String { <leanwarc_crawler::Origin>::note_disk_fault(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Origin) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Origin) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::View; };
const _: () = { fn f(x: &leanwarc_crawler::View) { match x { leanwarc_crawler::View { lines: f0, content: f1, layout: f2, images: f3 } => { let _: &std::vec::Vec<std::string::String> = f0; let _: &std::vec::Vec<std::string::String> = f1; let _: &i64 = f2; let _: &usize = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::View) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::View) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::View) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::View) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::View) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::View) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::View) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::View) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Itinerary; };
const _: () = { fn f<'a>(x: &leanwarc_crawler::Itinerary<'a>) { match x { leanwarc_crawler::Itinerary::Random { 0: f0 } => { let _: &u64 = f0; } leanwarc_crawler::Itinerary::Repeat { 0: f0 } => { let _: &&'a leanwarc_crawler::Reading = f0; } } } };
const _: () = { fn is<'a, X: std::marker::Send>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Itinerary<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Sync>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Itinerary<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::clone::Clone>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Itinerary<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Copy>(_: &X) {} fn f<'a>(x: &leanwarc_crawler::Itinerary<'a>) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Portrait; };
const _: () = { fn f(x: &leanwarc_crawler::Portrait) { match x { leanwarc_crawler::Portrait { picture: f0, text: f1 } => { let _: &std::option::Option<std::vec::Vec<u8>> = f0; let _: &std::string::String = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Portrait) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Portrait) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Portrait) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Portrait) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Preview; };
const _: () = { fn f(x: &leanwarc_crawler::Preview) { match x { leanwarc_crawler::Preview { document: f0, title: f1, leads_to: f2, view: f3, outward: f4, load_errors: f5 } => { let _: &leanwarc_crawler::RecordId = f0; let _: &std::string::String = f1; let _: &std::option::Option<url::Url> = f2; let _: &std::option::Option<leanwarc_crawler::View> = f3; let _: &std::option::Option<i64> = f4; let _: &std::collections::BTreeSet<std::string::String> = f5; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Preview) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Preview) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Preview) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Preview) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Reading; };
const _: () = { fn f(x: &leanwarc_crawler::Reading) { match x { leanwarc_crawler::Reading { steps: f0, views: f1, layouts: f2 } => { let _: &std::vec::Vec<leanwarc_crawler::Step> = f0; let _: &std::vec::Vec<leanwarc_crawler::View> = f1; let _: &std::vec::Vec<leanwarc_crawler::Layout> = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Reading) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Reading) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Reading) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Reading) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Reading) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Scrutiny; };
const _: () = { fn f(x: &leanwarc_crawler::Scrutiny) { match x { leanwarc_crawler::Scrutiny { view: f0, outward: f1, features: f2, fire: f3 } => { let _: &bool = f0; let _: &bool = f1; let _: &bool = f2; let _: &bool = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Scrutiny) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Scrutiny) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Scrutiny) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Scrutiny) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Scrutiny) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Scrutiny) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::look; };
const _: () = { async fn f(a0: &mut leanwarc_browser::Browser, a1: &std::sync::Arc<leanwarc_crawler::Setting>, a2: &leanwarc_crawler::Page, a3: leanwarc_crawler::Conditions, a4: &leanwarc_crawler::Notebook) -> std::result::Result<leanwarc_crawler::View, leanwarc_crawler::VisitError> { leanwarc_crawler::look(a0, a1, a2, a3, a4).await } };

const _: () = { use leanwarc_crawler::portray; };
const _: () = { async fn f(a0: &mut leanwarc_browser::Browser, a1: &std::sync::Arc<leanwarc_crawler::Setting>, a2: &leanwarc_crawler::Page, a3: leanwarc_crawler::Conditions, a4: bool, a5: &leanwarc_crawler::Notebook) -> std::result::Result<leanwarc_crawler::Portrait, leanwarc_crawler::VisitError> { leanwarc_crawler::portray(a0, a1, a2, a3, a4, a5).await } };

const _: () = { use leanwarc_crawler::preview; };
const _: () = { async fn f(a0: &mut leanwarc_browser::Browser, a1: &std::sync::Arc<leanwarc_crawler::Setting>, a2: &leanwarc_crawler::Page, a3: leanwarc_crawler::Conditions, a4: leanwarc_crawler::Scrutiny, a5: &leanwarc_crawler::Notebook) -> std::result::Result<leanwarc_crawler::Preview, leanwarc_crawler::VisitError> { leanwarc_crawler::preview(a0, a1, a2, a3, a4, a5).await } };

const _: () = { use leanwarc_crawler::read; };
const _: () = { async fn f(a0: &mut leanwarc_browser::Browser, a1: &std::sync::Arc<leanwarc_crawler::Setting>, a2: &leanwarc_crawler::Page, a3: leanwarc_crawler::Conditions, a4: leanwarc_crawler::Itinerary<'_>, a5: &leanwarc_crawler::Notebook) -> std::result::Result<leanwarc_crawler::Reading, leanwarc_crawler::VisitError> { leanwarc_crawler::read(a0, a1, a2, a3, a4, a5).await } };

const _: () = { use leanwarc_crawler::RecordId; };
const _: () = { fn f(x: &leanwarc_crawler::RecordId) { match x { leanwarc_crawler::RecordId { 0: f0 } => { let _: &usize = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::RecordId) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Recording; };
const _: () = { fn f(x: &leanwarc_crawler::Recording) { match x { leanwarc_crawler::Recording { .. } => {  } } } };
const _: () = { fn f(a0: &leanwarc_archive::Records) -> std::io::Result<leanwarc_crawler::Recording> { <leanwarc_crawler::Recording>::new(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Recording, a1: leanwarc_crawler::RecordId) -> leanwarc_archive::Record { <leanwarc_crawler::Recording>::get(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Recording) -> leanwarc_archive::Records { <leanwarc_crawler::Recording>::records(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Recording, a1: &url::Url, a2: &leanwarc_crawler::Page) -> std::option::Option<leanwarc_crawler::RecordId> { <leanwarc_crawler::Recording>::lookup(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Recording, a1: &url::Url) -> std::vec::Vec<leanwarc_crawler::RecordId> { <leanwarc_crawler::Recording>::lookup_all(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Recording) -> std::vec::Vec<(std::string::String, std::string::String,)> { <leanwarc_crawler::Recording>::script_referrers(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Recording) -> usize { <leanwarc_crawler::Recording>::count(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Recording, a1: leanwarc_crawler::RecordId) -> std::option::Option<url::Url> { <leanwarc_crawler::Recording>::owner(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Recording) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Recording) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Reference; };
const _: () = { fn f(x: &leanwarc_crawler::Reference) { match x { leanwarc_crawler::Reference { role: f0, url: f1, is_trusted: f2, .. } => { let _: &leanwarc_crawler::Role = f0; let _: &url::Url = f1; let _: &bool = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Reference) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Reference) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Reference) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Reference) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Reference) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Reference) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_crawler::Reference) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_crawler::Reference) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Role; };
const _: () = { fn f(x: &leanwarc_crawler::Role) { match x { leanwarc_crawler::Role::Link {  } => {  } leanwarc_crawler::Role::Forward {  } => {  } leanwarc_crawler::Role::Frame {  } => {  } leanwarc_crawler::Role::Script {  } => {  } leanwarc_crawler::Role::Sheet {  } => {  } leanwarc_crawler::Role::Image {  } => {  } leanwarc_crawler::Role::Other {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_crawler::Role) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::named_in_html; };
const _: () = { fn f(a0: &[u8], a1: &url::Url) -> std::vec::Vec<leanwarc_crawler::Reference> { leanwarc_crawler::named_in_html(a0, a1) } };

const _: () = { use leanwarc_crawler::Screen; };
const _: () = { fn f(x: &leanwarc_crawler::Screen) { match x { leanwarc_crawler::Screen { .. } => {  } } } };
const _: () = { fn f(a0: std::sync::Arc<leanwarc_filters::Filters>) -> leanwarc_crawler::Screen { <leanwarc_crawler::Screen>::new(a0) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_crawler::Screen, a1: &url::Url) { <leanwarc_crawler::Screen>::spare(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_crawler::Screen, a1: std::string::String) { <leanwarc_crawler::Screen>::spare_canonical(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Screen, a1: &url::Url) -> bool { <leanwarc_crawler::Screen>::spares(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Screen, a1: &leanwarc_filters::Query<'_>) -> std::option::Option<leanwarc_filters::Rule> { <leanwarc_crawler::Screen>::blocks(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Screen) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Screen) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Screen) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Conditions; };
const _: () = { fn f(x: &leanwarc_crawler::Conditions) { match x { leanwarc_crawler::Conditions { device: f0, screen: f1, pinned: f2, substitutes: f3, reach: f4, failure: f5, withhold_data: f6, withheld: f7, matching: f8, guesses: f9, takes_hollow: f10, recorded_cookies: f11, order: f12, time_shift: f13, notes_layout: f14, skips_coverage: f15, series: f16 } => { let _: &leanwarc_browser::Device = f0; let _: &std::option::Option<std::sync::Arc<leanwarc_crawler::Screen>> = f1; let _: &bool = f2; let _: &std::sync::Arc<std::collections::HashMap<leanwarc_archive::Blob, leanwarc_archive::Blob>> = f3; let _: &leanwarc_crawler::Reach = f4; let _: &leanwarc_crawler::Failure = f5; let _: &bool = f6; let _: &std::collections::BTreeSet<std::string::String> = f7; let _: &leanwarc_determinism::Closeness = f8; let _: &bool = f9; let _: &bool = f10; let _: &bool = f11; let _: &leanwarc_crawler::Order = f12; let _: &i64 = f13; let _: &bool = f14; let _: &bool = f15; let _: &std::option::Option<u32> = f16; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Conditions) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Conditions) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Conditions) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Conditions) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Failure; };
const _: () = { fn f(x: &leanwarc_crawler::Failure) { match x { leanwarc_crawler::Failure::NotFound {  } => {  } leanwarc_crawler::Failure::Aborted {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Failure) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Failure) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Failure) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Failure) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Failure) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Failure) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Failure) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Failure) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Page; };
const _: () = { fn f(x: &leanwarc_crawler::Page) { match x { leanwarc_crawler::Page { url: f0, date: f1 } => { let _: &url::Url = f0; let _: &jiff::Timestamp = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_crawler::Page) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_crawler::Page) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_crawler::Page) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Reach; };
const _: () = { fn f(x: &leanwarc_crawler::Reach) { match x { leanwarc_crawler::Reach::Recorded {  } => {  } leanwarc_crawler::Reach::Safe {  } => {  } leanwarc_crawler::Reach::AnyAtLoad {  } => {  } leanwarc_crawler::Reach::Any {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_crawler::Reach) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::Setting; };
const _: () = { fn f(x: &leanwarc_crawler::Setting) { match x { leanwarc_crawler::Setting { origin: f0, profile: f1, .. } => { let _: &leanwarc_crawler::Origin = f0; let _: &leanwarc_determinism::ClientProfile = f1; } } } };
const _: () = { fn f(a0: leanwarc_crawler::Origin, a1: leanwarc_determinism::ClientProfile) -> std::sync::Arc<leanwarc_crawler::Setting> { <leanwarc_crawler::Setting>::new(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Setting, a1: &leanwarc_crawler::Observation) { <leanwarc_crawler::Setting>::recall(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Setting) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Setting) { is::<_>(x) } };

const _: () = { use leanwarc_crawler::MAX_SHOWN; };
const _: () = { fn f() -> u64 { leanwarc_crawler::MAX_SHOWN } };

const _: () = { use leanwarc_crawler::is_page; };
const _: () = { fn f(a0: &leanwarc_archive::Record, a1: &leanwarc_archive::Store) -> std::io::Result<bool> { leanwarc_crawler::is_page(a0, a1) } };

const _: () = { use leanwarc_crawler::Wire; };
const _: () = { fn f(x: &leanwarc_crawler::Wire) { match x { leanwarc_crawler::Wire { .. } => {  } } } };
const _: () = { fn f(a0: std::time::Duration, a1: std::option::Option<u64>, a2: std::sync::Arc<std::collections::HashMap<leanwarc_archive::Blob, u64>>) -> leanwarc_crawler::Wire { <leanwarc_crawler::Wire>::new(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_crawler::Wire) -> (u64, u64,) { <leanwarc_crawler::Wire>::traffic(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_crawler::Wire) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_crawler::Wire) { is::<_>(x) } };

const _: () = { use leanwarc_determinism::Fit; };
const _: () = { fn f(x: &leanwarc_determinism::Fit) { match x { leanwarc_determinism::Fit::Own {  } => {  } leanwarc_determinism::Fit::Plain {  } => {  } leanwarc_determinism::Fit::Poor {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_determinism::Fit) { is::<_>(x) } };

const _: () = { use leanwarc_determinism::Kind; };
const _: () = { fn f(x: &leanwarc_determinism::Kind) { match x { leanwarc_determinism::Kind::Document {  } => {  } leanwarc_determinism::Kind::Script {  } => {  } leanwarc_determinism::Kind::Style {  } => {  } leanwarc_determinism::Kind::Image {  } => {  } leanwarc_determinism::Kind::Other {  } => {  } } } };
const _: () = { fn f(a0: &str) -> leanwarc_determinism::Kind { <leanwarc_determinism::Kind>::of(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_determinism::Kind) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_determinism::Kind) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_determinism::Kind) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_determinism::Kind) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_determinism::Kind) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_determinism::Kind) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_determinism::Kind) { is::<_>(x) } };

const _: () = { use leanwarc_determinism::Matcher; };
const _: () = { fn f<T>(x: &leanwarc_determinism::Matcher<T>) { match x { leanwarc_determinism::Matcher { .. } => {  } } } };
const _: () = { fn f<'this, T>(a0: &'this mut leanwarc_determinism::Matcher<T>, a1: &leanwarc_determinism::Request<'_>, a2: impl std::hash::Hash, a3: T) { <leanwarc_determinism::Matcher<T>>::insert(a0, a1, a2, a3) } };
const _: () = { fn f<'this, T>(a0: &'this leanwarc_determinism::Matcher<T>, a1: &url::Url) -> std::vec::Vec<(leanwarc_determinism::Closeness, &'this T,)> { <leanwarc_determinism::Matcher<T>>::all(a0, a1) } };
const _: () = { fn f<'this, T>(a0: &'this leanwarc_determinism::Matcher<T>, a1: &leanwarc_determinism::Request<'_>, a2: leanwarc_determinism::Closeness, a3: impl std::ops::Fn(&T) -> std::option::Option<leanwarc_determinism::Fit>) -> std::option::Option<(leanwarc_determinism::Closeness, &'this T,)> { <leanwarc_determinism::Matcher<T>>::best(a0, a1, a2, a3) } };
const _: () = { fn is<T: std::marker::Send, X: std::marker::Send>(_: &X) {} fn f<T: std::marker::Send>(x: &leanwarc_determinism::Matcher<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::marker::Sync, X: std::marker::Sync>(_: &X) {} fn f<T: std::marker::Sync>(x: &leanwarc_determinism::Matcher<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::clone::Clone, X: std::clone::Clone>(_: &X) {} fn f<T: std::clone::Clone>(x: &leanwarc_determinism::Matcher<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::fmt::Debug, X: std::fmt::Debug>(_: &X) {} fn f<T: std::fmt::Debug>(x: &leanwarc_determinism::Matcher<T>) { is::<T, _>(x) } };
const _: () = { fn is<T, X: std::default::Default>(_: &X) {} fn f<T>(x: &leanwarc_determinism::Matcher<T>) { is::<T, _>(x) } };

const _: () = { use leanwarc_determinism::Request; };
const _: () = { fn f<'a>(x: &leanwarc_determinism::Request<'a>) { match x { leanwarc_determinism::Request { url: f0, method: f1, posted: f2, referrer: f3, kind: f4, time: f5 } => { let _: &&'a url::Url = f0; let _: &&'a str = f1; let _: &&'a str = f2; let _: &std::option::Option<&'a str> = f3; let _: &leanwarc_determinism::Kind = f4; let _: &i64 = f5; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_determinism::Request<'_>) -> std::borrow::Cow<'this, url::Url> { <leanwarc_determinism::Request<'_>>::key(a0) } };
const _: () = { fn is<'a, X: std::marker::Send>(_: &X) {} fn f<'a>(x: &leanwarc_determinism::Request<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Sync>(_: &X) {} fn f<'a>(x: &leanwarc_determinism::Request<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::clone::Clone>(_: &X) {} fn f<'a>(x: &leanwarc_determinism::Request<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Copy>(_: &X) {} fn f<'a>(x: &leanwarc_determinism::Request<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::fmt::Debug>(_: &X) {} fn f<'a>(x: &leanwarc_determinism::Request<'a>) { is::<_>(x) } };

const _: () = { use leanwarc_determinism::DROP_INTEGRITY; };
const _: () = { fn f() -> &'static str { leanwarc_determinism::DROP_INTEGRITY } };

const _: () = { use leanwarc_determinism::Markup; };
const _: () = { fn f(x: &leanwarc_determinism::Markup) { match x { leanwarc_determinism::Markup { inline_scripts: f0, script_urls: f1, frame_urls: f2, handler_words: f3, base: f4, .. } => { let _: &std::vec::Vec<std::ops::Range<usize>> = f0; let _: &std::vec::Vec<std::string::String> = f1; let _: &std::vec::Vec<std::string::String> = f2; let _: &std::collections::BTreeSet<std::string::String> = f3; let _: &std::option::Option<std::string::String> = f4; } } } };
const _: () = { fn f(a0: &[u8]) -> leanwarc_determinism::Markup { <leanwarc_determinism::Markup>::scan(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_determinism::Markup) -> std::option::Option<usize> { <leanwarc_determinism::Markup>::before_scripts(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_determinism::Markup) -> std::option::Option<usize> { <leanwarc_determinism::Markup>::pins_place(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_determinism::Markup, a1: &mut [u8]) { <leanwarc_determinism::Markup>::unlock(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_determinism::Markup, a1: &mut std::vec::Vec<u8>) { <leanwarc_determinism::Markup>::pin(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_determinism::Markup) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_determinism::Markup) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_determinism::Markup) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_determinism::Markup) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_determinism::Markup) { is::<_>(x) } };

const _: () = { use leanwarc_determinism::Closeness; };
const _: () = { fn f(x: &leanwarc_determinism::Closeness) { match x { leanwarc_determinism::Closeness::Exact {  } => {  } leanwarc_determinism::Closeness::OtherScheme {  } => {  } leanwarc_determinism::Closeness::Canonical {  } => {  } leanwarc_determinism::Closeness::WithoutQuery {  } => {  } leanwarc_determinism::Closeness::Near {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_determinism::Closeness) { is::<_>(x) } };

const _: () = { use leanwarc_determinism::UrlIndex; };
const _: () = { fn f<T>(x: &leanwarc_determinism::UrlIndex<T>) { match x { leanwarc_determinism::UrlIndex { .. } => {  } } } };
const _: () = { fn f<'this, T>(a0: &'this mut leanwarc_determinism::UrlIndex<T>, a1: &url::Url, a2: T) { <leanwarc_determinism::UrlIndex<T>>::insert(a0, a1, a2) } };
const _: () = { fn f<'this, T>(a0: &'this leanwarc_determinism::UrlIndex<T>, a1: &url::Url) -> impl std::iter::Iterator<Item = (leanwarc_determinism::Closeness, &'this T,)> { <leanwarc_determinism::UrlIndex<T>>::find(a0, a1) } };
const _: () = { fn is<T: std::marker::Send, X: std::marker::Send>(_: &X) {} fn f<T: std::marker::Send>(x: &leanwarc_determinism::UrlIndex<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::marker::Sync, X: std::marker::Sync>(_: &X) {} fn f<T: std::marker::Sync>(x: &leanwarc_determinism::UrlIndex<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::clone::Clone, X: std::clone::Clone>(_: &X) {} fn f<T: std::clone::Clone>(x: &leanwarc_determinism::UrlIndex<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::fmt::Debug, X: std::fmt::Debug>(_: &X) {} fn f<T: std::fmt::Debug>(x: &leanwarc_determinism::UrlIndex<T>) { is::<T, _>(x) } };
const _: () = { fn is<T, X: std::default::Default>(_: &X) {} fn f<T>(x: &leanwarc_determinism::UrlIndex<T>) { is::<T, _>(x) } };

const _: () = { use leanwarc_determinism::canonical; };
const _: () = { fn f(a0: &url::Url) -> std::string::String { leanwarc_determinism::canonical(a0) } };

const _: () = { use leanwarc_determinism::PINS_TAG; };
const _: () = { fn f() -> &'static str { leanwarc_determinism::PINS_TAG } };

const _: () = { use leanwarc_determinism::PINS_URL; };
const _: () = { fn f() -> &'static str { leanwarc_determinism::PINS_URL } };

const _: () = { use leanwarc_determinism::epoch_header; };
const _: () = { fn f(a0: i64) -> (&'static str, std::string::String,) { leanwarc_determinism::epoch_header(a0) } };

const _: () = { use leanwarc_determinism::pins_script; };
const _: () = { fn f(a0: &leanwarc_determinism::ClientProfile, a1: i64) -> std::string::String { leanwarc_determinism::pins_script(a0, a1) } };

const _: () = { use leanwarc_determinism::worker_pins; };
const _: () = { fn f(a0: &leanwarc_determinism::ClientProfile, a1: &[u8]) -> std::option::Option<(usize, std::string::String,)> { leanwarc_determinism::worker_pins(a0, a1) } };

const _: () = { use leanwarc_determinism::ClientProfile; };
const _: () = { fn f(x: &leanwarc_determinism::ClientProfile) { match x { leanwarc_determinism::ClientProfile { user_agent: f0, version: f1, platform: f2, languages: f3, cores: f4, memory_gb: f5, screen: f6, pixel_ratio: f7 } => { let _: &std::string::String = f0; let _: &u32 = f1; let _: &std::string::String = f2; let _: &std::vec::Vec<std::string::String> = f3; let _: &u32 = f4; let _: &u32 = f5; let _: &(u32, u32,) = f6; let _: &u32 = f7; } } } };
const _: () = { fn f(a0: &str) -> leanwarc_determinism::ClientProfile { <leanwarc_determinism::ClientProfile>::for_browser(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_determinism::ClientProfile) -> std::string::String { <leanwarc_determinism::ClientProfile>::phone_user_agent(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_determinism::ClientProfile) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_determinism::ClientProfile) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_determinism::ClientProfile) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_determinism::ClientProfile) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_determinism::ClientProfile) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_determinism::ClientProfile) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_determinism::ClientProfile) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_determinism::ClientProfile) { is::<_>(x) } };

const _: () = { use leanwarc_determinism::BYTEWISE; };
const _: () = { fn f() -> &'static encoding_rs::Encoding { leanwarc_determinism::BYTEWISE } };

const _: () = { use leanwarc_determinism::scan_html; };
const _: () = { fn f<'a>(a0: &[u8], a1: &'static encoding_rs::Encoding, a2: [(std::borrow::Cow<'a, lol_html::Selector>, lol_html::ElementContentHandlers<'a>,); 2]) { leanwarc_determinism::scan_html(a0, a1, a2) } };

const _: () = { use leanwarc_determinism::srcset_candidates; };
const _: () = { fn f(a0: &[u8]) -> std::vec::Vec<(&[u8], &[u8],)> { leanwarc_determinism::srcset_candidates(a0) } };

const _: () = { use leanwarc_determinism::Callback; };
const _: () = { fn f(x: &leanwarc_determinism::Callback) { match x { leanwarc_determinism::Callback { .. } => {  } } } };
const _: () = { fn f(a0: &url::Url, a1: &url::Url) -> std::option::Option<leanwarc_determinism::Callback> { <leanwarc_determinism::Callback>::between(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_determinism::Callback, a1: &mut std::vec::Vec<u8>) { <leanwarc_determinism::Callback>::rename(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_determinism::Callback) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_determinism::Callback) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_determinism::Callback) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_determinism::Callback) { is::<_>(x) } };

const _: () = { use leanwarc_determinism::is_withheld; };
const _: () = { fn f(a0: &str) -> bool { leanwarc_determinism::is_withheld(a0) } };

const _: () = { use leanwarc_determinism::open_to_all; };
const _: () = { fn f<'a>(a0: &mut std::vec::Vec<(std::string::String, std::string::String,)>, a1: impl std::ops::Fn(&str) -> std::option::Option<&'a str>) { leanwarc_determinism::open_to_all(a0, a1) } };

const _: () = { use leanwarc_determinism::parse_range; };
const _: () = { fn f(a0: &str, a1: u64) -> std::option::Option<std::ops::Range<u64>> { leanwarc_determinism::parse_range(a0, a1) } };

const _: () = { use leanwarc_eval::Element; };
const _: () = { fn f(x: leanwarc_eval::Element) -> (std::sync::Arc<str>, [i32; 4],) { x } };

const _: () = { use leanwarc_eval::compare_layouts; };
const _: () = { fn f(a0: &[&[std::sync::Arc<[leanwarc_eval::Element]>]], a1: &[&[std::sync::Arc<[leanwarc_eval::Element]>]]) -> leanwarc_eval::LayoutScore { leanwarc_eval::compare_layouts(a0, a1) } };

const _: () = { use leanwarc_eval::Bytes; };
const _: () = { fn f<T>(x: &leanwarc_eval::Bytes<T>) { match x { leanwarc_eval::Bytes { 0: f0 } => { let _: &T = f0; } } } };
const _: () = { fn is<T: std::marker::Send, X: std::marker::Send>(_: &X) {} fn f<T: std::marker::Send>(x: &leanwarc_eval::Bytes<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::marker::Sync, X: std::marker::Sync>(_: &X) {} fn f<T: std::marker::Sync>(x: &leanwarc_eval::Bytes<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::clone::Clone, X: std::clone::Clone>(_: &X) {} fn f<T: std::clone::Clone>(x: &leanwarc_eval::Bytes<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::marker::Copy, X: std::marker::Copy>(_: &X) {} fn f<T: std::marker::Copy>(x: &leanwarc_eval::Bytes<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::fmt::Debug, X: std::fmt::Debug>(_: &X) {} fn f<T: std::fmt::Debug>(x: &leanwarc_eval::Bytes<T>) { is::<T, _>(x) } };
const _: () = { fn is<T: std::marker::Copy + std::convert::Into<i128>, X: std::fmt::Display>(_: &X) {} fn f<T: std::marker::Copy + std::convert::Into<i128>>(x: &leanwarc_eval::Bytes<T>) { is::<T, _>(x) } };

const _: () = { use leanwarc_eval::compare_screenshots; };
const _: () = { fn f(a0: &[u8], a1: &[&[u8]], a2: &[u8]) -> std::io::Result<leanwarc_eval::PictureScore> { leanwarc_eval::compare_screenshots(a0, a1, a2) } };

const _: () = { use leanwarc_eval::draw_difference; };
const _: () = { fn f(a0: &[u8], a1: &[&[u8]], a2: &[u8]) -> std::io::Result<std::vec::Vec<u8>> { leanwarc_eval::draw_difference(a0, a1, a2) } };

const _: () = { use leanwarc_eval::shrink; };
const _: () = { fn f(a0: &[u8]) -> std::io::Result<std::vec::Vec<u8>> { leanwarc_eval::shrink(a0) } };

const _: () = { use leanwarc_eval::RuleSaving; };
const _: () = { fn f(x: &leanwarc_eval::RuleSaving) { match x { leanwarc_eval::RuleSaving { category: f0, list: f1, rule: f2, records: f3, bytes: f4, loaded_records: f5, loaded_bytes: f6 } => { let _: &std::string::String = f0; let _: &std::option::Option<std::string::String> = f1; let _: &std::option::Option<std::string::String> = f2; let _: &usize = f3; let _: &u64 = f4; let _: &usize = f5; let _: &u64 = f6; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::RuleSaving) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::RuleSaving) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::RuleSaving) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::RuleSaving) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::RuleSaving) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::RuleSaving) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::RuleSaving) { is::<_>(x) } };

const _: () = { use leanwarc_eval::savings_by_category; };
const _: () = { fn f(a0: &[leanwarc_eval::Dropped]) -> std::vec::Vec<leanwarc_eval::RuleSaving> { leanwarc_eval::savings_by_category(a0) } };

const _: () = { use leanwarc_eval::savings_by_rule; };
const _: () = { fn f(a0: &[leanwarc_eval::Dropped]) -> std::vec::Vec<leanwarc_eval::RuleSaving> { leanwarc_eval::savings_by_rule(a0) } };

const _: () = { use leanwarc_eval::Distribution; };
const _: () = { fn f(x: &leanwarc_eval::Distribution) { match x { leanwarc_eval::Distribution { mean: f0, median: f1, min: f2, max: f3 } => { let _: &leanwarc_eval::Estimate = f0; let _: &leanwarc_eval::Estimate = f1; let _: &f64 = f2; let _: &f64 = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Distribution) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Distribution) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Distribution) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Distribution) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Distribution) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Distribution) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Estimate; };
const _: () = { fn f(x: &leanwarc_eval::Estimate) { match x { leanwarc_eval::Estimate { value: f0, low: f1, high: f2 } => { let _: &f64 = f0; let _: &std::option::Option<f64> = f1; let _: &std::option::Option<f64> = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Estimate) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Estimate) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Estimate) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Estimate) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Estimate) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Estimate) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Estimate) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Spread; };
const _: () = { fn f(x: &leanwarc_eval::Spread) { match x { leanwarc_eval::Spread { median: f0, min: f1, max: f2, mean: f3 } => { let _: &f64 = f0; let _: &f64 = f1; let _: &f64 = f2; let _: &leanwarc_eval::Estimate = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Spread) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Spread) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Spread) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Spread) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Spread) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Spread) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Spread) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Evaluation; };
const _: () = { fn f(x: &leanwarc_eval::Evaluation) { match x { leanwarc_eval::Evaluation { method: f0, summary: f1, storage: f2, trials: f3, stages: f4, pages: f5, unmeasured: f6 } => { let _: &leanwarc_eval::Method = f0; let _: &leanwarc_eval::Summary = f1; let _: &std::vec::Vec<leanwarc_eval::ArmStorage> = f2; let _: &std::vec::Vec<leanwarc_eval::Trial> = f3; let _: &std::vec::Vec<leanwarc_eval::StageCost> = f4; let _: &std::vec::Vec<leanwarc_eval::PageScores> = f5; let _: &std::vec::Vec<leanwarc_eval::Unmeasured> = f6; } } } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_eval::Evaluation, a1: &[leanwarc_eval::Page]) { <leanwarc_eval::Evaluation>::summarise(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Evaluation) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Evaluation) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Evaluation) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Evaluation) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Evaluation) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Method; };
const _: () = { fn f(x: &leanwarc_eval::Method) { match x { leanwarc_eval::Method { command: f0, date: f1, seed: f2, seeds: f3, recording: f4, repeats: f5, visits: f6, latency_ms: f7, bytes_a_second: f8, workers: f9, explore_seconds: f10, machine: f11 } => { let _: &std::vec::Vec<std::string::String> = f0; let _: &std::string::String = f1; let _: &u64 = f2; let _: &std::vec::Vec<std::string::String> = f3; let _: &std::string::String = f4; let _: &u32 = f5; let _: &u32 = f6; let _: &f64 = f7; let _: &std::option::Option<u64> = f8; let _: &usize = f9; let _: &std::option::Option<u64> = f10; let _: &leanwarc_eval::Machine = f11; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Method) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Method) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Method) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Method) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Method) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Machine; };
const _: () = { fn f(x: &leanwarc_eval::Machine) { match x { leanwarc_eval::Machine { system: f0, kernel: f1, processor: f2, cores: f3, memory_bytes: f4 } => { let _: &std::string::String = f0; let _: &std::option::Option<std::string::String> = f1; let _: &std::option::Option<std::string::String> = f2; let _: &usize = f3; let _: &std::option::Option<u64> = f4; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Machine) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Machine) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Machine) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Machine) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Machine) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Arm; };
const _: () = { fn f(x: &leanwarc_eval::Arm) { match x { leanwarc_eval::Arm::NoBrowser {  } => {  } leanwarc_eval::Arm::Baseline {  } => {  } leanwarc_eval::Arm::OwnLists {  } => {  } leanwarc_eval::Arm::AllLists {  } => {  } leanwarc_eval::Arm::Pruned {  } => {  } } } };
const _: () = { fn f(a0: leanwarc_eval::Arm) -> &'static str { <leanwarc_eval::Arm>::name(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Arm) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Arm) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Arm) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Arm) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Arm) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Arm) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::Arm) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Arm) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Arm) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Stored; };
const _: () = { fn f(x: &leanwarc_eval::Stored) { match x { leanwarc_eval::Stored { bytes: f0, undeduped_bytes: f1, js_bytes: f2 } => { let _: &u64 = f0; let _: &u64 = f1; let _: &u64 = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };
const _: () = { fn is<X: std::ops::AddAssign>(_: &X) {} fn f(x: &leanwarc_eval::Stored) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Breakdown; };
const _: () = { fn f(x: &leanwarc_eval::Breakdown) { match x { leanwarc_eval::Breakdown { total: f0, by_type: f1, by_site: f2, by_page: f3 } => { let _: &leanwarc_eval::Stored = f0; let _: &std::collections::BTreeMap<leanwarc_eval::ResourceType, leanwarc_eval::Stored> = f1; let _: &std::collections::BTreeMap<std::string::String, leanwarc_eval::Stored> = f2; let _: &std::vec::Vec<leanwarc_eval::Stored> = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Breakdown) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Breakdown) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Breakdown) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Breakdown) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Breakdown) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Breakdown) { is::<_>(x) } };

const _: () = { use leanwarc_eval::ArmStorage; };
const _: () = { fn f(x: &leanwarc_eval::ArmStorage) { match x { leanwarc_eval::ArmStorage { arm: f0, folder: f1, stored: f2 } => { let _: &leanwarc_eval::Arm = f0; let _: &std::string::String = f1; let _: &leanwarc_eval::Breakdown = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::ArmStorage) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::ArmStorage) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::ArmStorage) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::ArmStorage) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::ArmStorage) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Cost; };
const _: () = { fn f(x: &leanwarc_eval::Cost) { match x { leanwarc_eval::Cost { seconds: f0, cpu_seconds: f1 } => { let _: &f64 = f0; let _: &std::option::Option<f64> = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Cost) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Cost) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Cost) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Cost) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Cost) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Cost) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Cost) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Cost) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Trial; };
const _: () = { fn f(x: &leanwarc_eval::Trial) { match x { leanwarc_eval::Trial { arm: f0, repeat: f1, pages: f2, failed_pages: f3, cost: f4, requests: f5, fetched_bytes: f6 } => { let _: &leanwarc_eval::Arm = f0; let _: &u32 = f1; let _: &usize = f2; let _: &usize = f3; let _: &leanwarc_eval::Cost = f4; let _: &u64 = f5; let _: &u64 = f6; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Trial) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Trial) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Trial) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Trial) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Trial) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Trial) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Stage; };
const _: () = { fn f(x: &leanwarc_eval::Stage) { match x { leanwarc_eval::Stage::Screening {  } => {  } leanwarc_eval::Stage::Exploring {  } => {  } leanwarc_eval::Stage::Pruning {  } => {  } leanwarc_eval::Stage::Verifying {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Stage) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Stage) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Stage) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Stage) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Stage) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Stage) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::Stage) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Stage) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Stage) { is::<_>(x) } };

const _: () = { use leanwarc_eval::StageCost; };
const _: () = { fn f(x: &leanwarc_eval::StageCost) { match x { leanwarc_eval::StageCost { stage: f0, cost: f1 } => { let _: &leanwarc_eval::Stage = f0; let _: &std::option::Option<leanwarc_eval::Cost> = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::StageCost) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::StageCost) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::StageCost) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::StageCost) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::StageCost) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::StageCost) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Comparison; };
const _: () = { fn f(x: &leanwarc_eval::Comparison) { match x { leanwarc_eval::Comparison::Noise {  } => {  } leanwarc_eval::Comparison::Filtering {  } => {  } leanwarc_eval::Comparison::Pruning {  } => {  } } } };
const _: () = { fn f() -> [leanwarc_eval::Comparison; 3] { <leanwarc_eval::Comparison>::ALL } };
const _: () = { fn f(a0: leanwarc_eval::Comparison) -> &'static str { <leanwarc_eval::Comparison>::name(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Comparison) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Comparison) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Comparison) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Comparison) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Comparison) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Comparison) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::Comparison) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Comparison) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Comparison) { is::<_>(x) } };

const _: () = { use leanwarc_eval::PictureScore; };
const _: () = { fn f(x: &leanwarc_eval::PictureScore) { match x { leanwarc_eval::PictureScore { changed: f0, ssim: f1, pixels_beyond_noise: f2 } => { let _: &f64 = f0; let _: &f64 = f1; let _: &u64 = f2; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_eval::PictureScore) -> bool { <leanwarc_eval::PictureScore>::differs(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::PictureScore) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::PictureScore) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::PictureScore) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::PictureScore) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::PictureScore) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::PictureScore) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::PictureScore) { is::<_>(x) } };

const _: () = { use leanwarc_eval::NamedElement; };
const _: () = { fn f(x: &leanwarc_eval::NamedElement) { match x { leanwarc_eval::NamedElement { name: f0, step: f1, count: f2 } => { let _: &std::string::String = f0; let _: &usize = f1; let _: &usize = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::NamedElement) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::NamedElement) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::NamedElement) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::NamedElement) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::NamedElement) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::NamedElement) { is::<_>(x) } };

const _: () = { use leanwarc_eval::LayoutScore; };
const _: () = { fn f(x: &leanwarc_eval::LayoutScore) { match x { leanwarc_eval::LayoutScore { elements: f0, set_aside: f1, moments: f2, differing_moments: f3, missing_at_load: f4, moved_at_load: f5, missing: f6, moved: f7, added: f8, missing_elements: f9, moved_elements: f10 } => { let _: &usize = f0; let _: &usize = f1; let _: &usize = f2; let _: &usize = f3; let _: &usize = f4; let _: &usize = f5; let _: &usize = f6; let _: &usize = f7; let _: &usize = f8; let _: &std::vec::Vec<leanwarc_eval::NamedElement> = f9; let _: &std::vec::Vec<leanwarc_eval::NamedElement> = f10; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::LayoutScore) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::LayoutScore) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::LayoutScore) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::LayoutScore) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::LayoutScore) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::LayoutScore) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::LayoutScore) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Behaviour; };
const _: () = { fn f(x: &leanwarc_eval::Behaviour) { match x { leanwarc_eval::Behaviour { reached_removed: f0, new_errors: f1, text_difference: f2, broke_off: f3, failed_requests: f4, new_failed_requests: f5 } => { let _: &bool = f0; let _: &std::vec::Vec<std::string::String> = f1; let _: &std::option::Option<std::string::String> = f2; let _: &std::option::Option<std::string::String> = f3; let _: &usize = f4; let _: &std::vec::Vec<std::string::String> = f5; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_eval::Behaviour) -> bool { <leanwarc_eval::Behaviour>::is_intact(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Behaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Behaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Behaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Behaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Behaviour) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Behaviour) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Behaviour) { is::<_>(x) } };

const _: () = { use leanwarc_eval::VisitScore; };
const _: () = { fn f(x: &leanwarc_eval::VisitScore) { match x { leanwarc_eval::VisitScore { comparison: f0, visit: f1, device: f2, layout: f3, behaviour: f4 } => { let _: &leanwarc_eval::Comparison = f0; let _: &u32 = f1; let _: &std::string::String = f2; let _: &leanwarc_eval::LayoutScore = f3; let _: &leanwarc_eval::Behaviour = f4; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::VisitScore) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::VisitScore) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::VisitScore) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::VisitScore) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::VisitScore) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::VisitScore) { is::<_>(x) } };

const _: () = { use leanwarc_eval::SwitchScore; };
const _: () = { fn f(x: &leanwarc_eval::SwitchScore) { match x { leanwarc_eval::SwitchScore { pins: f0, matching: f1, behaviour: f2 } => { let _: &bool = f0; let _: &std::string::String = f1; let _: &leanwarc_eval::Behaviour = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::SwitchScore) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::SwitchScore) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::SwitchScore) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::SwitchScore) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::SwitchScore) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::SwitchScore) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Pictures; };
const _: () = { fn f(x: &leanwarc_eval::Pictures) { match x { leanwarc_eval::Pictures { before: f0, after: f1, difference: f2 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &std::string::String = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Pictures) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Pictures) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Pictures) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Pictures) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Pictures) { is::<_>(x) } };

const _: () = { use leanwarc_eval::ScreenshotScore; };
const _: () = { fn f(x: &leanwarc_eval::ScreenshotScore) { match x { leanwarc_eval::ScreenshotScore { comparison: f0, score: f1 } => { let _: &leanwarc_eval::Comparison = f0; let _: &leanwarc_eval::PictureScore = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotScore) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotScore) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotScore) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotScore) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotScore) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotScore) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::ScreenshotScore) { is::<_>(x) } };

const _: () = { use leanwarc_eval::PageScores; };
const _: () = { fn f(x: &leanwarc_eval::PageScores) { match x { leanwarc_eval::PageScores { alarms: f0, screenshots: f1, pictures: f2, visits: f3, switches: f4 } => { let _: &std::vec::Vec<std::string::String> = f0; let _: &std::vec::Vec<leanwarc_eval::ScreenshotScore> = f1; let _: &std::option::Option<leanwarc_eval::Pictures> = f2; let _: &std::vec::Vec<leanwarc_eval::VisitScore> = f3; let _: &std::vec::Vec<leanwarc_eval::SwitchScore> = f4; } } } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_eval::PageScores) { <leanwarc_eval::PageScores>::raise_alarms(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::PageScores) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::PageScores) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::PageScores) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::PageScores) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::PageScores) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::PageScores) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Unmeasured; };
const _: () = { fn f(x: &leanwarc_eval::Unmeasured) { match x { leanwarc_eval::Unmeasured { page: f0, url: f1, measure: f2, reason: f3, is_failure: f4 } => { let _: &usize = f0; let _: &std::string::String = f1; let _: &std::string::String = f2; let _: &std::string::String = f3; let _: &bool = f4; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Unmeasured) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Unmeasured) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Unmeasured) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Unmeasured) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Unmeasured) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Unmeasured) { is::<_>(x) } };

const _: () = { use leanwarc_eval::REPORT_VERSION; };
const _: () = { fn f() -> u32 { leanwarc_eval::REPORT_VERSION } };

const _: () = { use leanwarc_eval::Report; };
const _: () = { fn f(x: &leanwarc_eval::Report) { match x { leanwarc_eval::Report { version: f0, software: f1, command: f2, browser: f3, settings: f4, filter_lists: f5, inputs: f6, storage: f7, pages: f8, unobserved: f9, stopped_by: f10, left_out: f11, truncated: f12, scripts: f13, dropped: f14, evaluation: f15 } => { let _: &u32 = f0; let _: &std::string::String = f1; let _: &std::string::String = f2; let _: &std::option::Option<std::string::String> = f3; let _: &leanwarc_eval::Settings = f4; let _: &std::vec::Vec<leanwarc_eval::FilterList> = f5; let _: &std::vec::Vec<leanwarc_eval::Input> = f6; let _: &leanwarc_eval::Storage = f7; let _: &std::vec::Vec<leanwarc_eval::Page> = f8; let _: &std::vec::Vec<leanwarc_eval::Unobserved> = f9; let _: &std::option::Option<leanwarc_eval::Limit> = f10; let _: &std::vec::Vec<leanwarc_eval::Missing> = f11; let _: &std::vec::Vec<leanwarc_eval::Truncated> = f12; let _: &std::vec::Vec<leanwarc_eval::Script> = f13; let _: &std::vec::Vec<leanwarc_eval::Dropped> = f14; let _: &std::option::Option<leanwarc_eval::Evaluation> = f15; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_eval::Report) -> std::io::Result<std::string::String> { <leanwarc_eval::Report>::to_html(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_eval::Report, a1: leanwarc_eval::Status) -> usize { <leanwarc_eval::Report>::count(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_eval::Report) -> bool { <leanwarc_eval::Report>::has_failures(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_eval::Report) -> std::io::Result<std::vec::Vec<(&'static str, std::vec::Vec<u8>,)>> { <leanwarc_eval::Report>::to_csv(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Report) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Report) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Report) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Report) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Report) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Report) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Limit; };
const _: () = { fn f(x: &leanwarc_eval::Limit) { match x { leanwarc_eval::Limit::Pages {  } => {  } leanwarc_eval::Limit::Bytes {  } => {  } leanwarc_eval::Limit::Time {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Limit) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Limit) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Truncated; };
const _: () = { fn f(x: &leanwarc_eval::Truncated) { match x { leanwarc_eval::Truncated { url: f0, reason: f1, bytes: f2, page: f3 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &u64 = f2; let _: &std::option::Option<std::string::String> = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Truncated) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Truncated) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Truncated) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Truncated) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Truncated) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Truncated) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Settings; };
const _: () = { fn f(x: &leanwarc_eval::Settings) { match x { leanwarc_eval::Settings { compression: f0, filter: f1, prune: f2, explore: f3, verify: f4, since: f5, pins: f6 } => { let _: &std::string::String = f0; let _: &bool = f1; let _: &std::option::Option<std::string::String> = f2; let _: &std::option::Option<std::string::String> = f3; let _: &bool = f4; let _: &std::option::Option<std::string::String> = f5; let _: &std::option::Option<serde_json::Value> = f6; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Settings) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Settings) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Settings) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Settings) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Settings) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Settings) { is::<_>(x) } };

const _: () = { use leanwarc_eval::FilterList; };
const _: () = { fn f(x: &leanwarc_eval::FilterList) { match x { leanwarc_eval::FilterList { name: f0, digest: f1, rules: f2 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &usize = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::FilterList) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::FilterList) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::FilterList) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::FilterList) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::FilterList) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::FilterList) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Input; };
const _: () = { fn f(x: &leanwarc_eval::Input) { match x { leanwarc_eval::Input { path: f0, records: f1, errors: f2, warnings: f3, skipped: f4 } => { let _: &std::string::String = f0; let _: &usize = f1; let _: &std::vec::Vec<std::string::String> = f2; let _: &std::vec::Vec<std::string::String> = f3; let _: &std::vec::Vec<leanwarc_eval::Missing> = f4; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Input) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Input) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Input) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Input) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Input) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Input) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Input) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Storage; };
const _: () = { fn f(x: &leanwarc_eval::Storage) { match x { leanwarc_eval::Storage { total_bytes: f0, js_bytes: f1, remainder_bytes: f2, by_type: f3, by_rule: f4, by_category: f5 } => { let _: &leanwarc_eval::Size = f0; let _: &leanwarc_eval::Size = f1; let _: &std::option::Option<u64> = f2; let _: &std::collections::BTreeMap<leanwarc_eval::ResourceType, leanwarc_eval::Change> = f3; let _: &std::vec::Vec<leanwarc_eval::RuleSaving> = f4; let _: &std::vec::Vec<leanwarc_eval::RuleSaving> = f5; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Storage) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Storage) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Storage) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Storage) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Storage) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Storage) { is::<_>(x) } };
const _: () = { fn is<X: std::ops::AddAssign>(_: &X) {} fn f(x: &leanwarc_eval::Storage) { is::<_>(x) } };

const _: () = { use leanwarc_eval::ResourceType; };
const _: () = { fn f(x: &leanwarc_eval::ResourceType) { match x { leanwarc_eval::ResourceType::Html {  } => {  } leanwarc_eval::ResourceType::Script {  } => {  } leanwarc_eval::ResourceType::Style {  } => {  } leanwarc_eval::ResourceType::Image {  } => {  } leanwarc_eval::ResourceType::Font {  } => {  } leanwarc_eval::ResourceType::Media {  } => {  } leanwarc_eval::ResourceType::Data {  } => {  } leanwarc_eval::ResourceType::Other {  } => {  } leanwarc_eval::ResourceType::Metadata {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::ResourceType) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Change; };
const _: () = { fn f(x: &leanwarc_eval::Change) { match x { leanwarc_eval::Change { before: f0, after: f1 } => { let _: &u64 = f0; let _: &u64 = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Change) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Change) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Change) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Change) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Change) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Change) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Change) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Change) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Size; };
const _: () = { fn f(x: &leanwarc_eval::Size) { match x { leanwarc_eval::Size { before: f0, after: f1, removed_by_filtering: f2, removed_by_pruning: f3, added: f4, removed_by_earlier_run: f5 } => { let _: &u64 = f0; let _: &u64 = f1; let _: &std::option::Option<i64> = f2; let _: &i64 = f3; let _: &i64 = f4; let _: &i64 = f5; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_eval::Size) -> std::string::String { <leanwarc_eval::Size>::change(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_eval::Size) -> std::string::String { <leanwarc_eval::Size>::stages(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Size) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Size) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Size) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Size) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Size) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Size) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Size) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Size) { is::<_>(x) } };
const _: () = { fn is<X: std::ops::AddAssign>(_: &X) {} fn f(x: &leanwarc_eval::Size) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Status; };
const _: () = { fn f(x: &leanwarc_eval::Status) { match x { leanwarc_eval::Status::Ok {  } => {  } leanwarc_eval::Status::KeptWhole {  } => {  } leanwarc_eval::Status::Failed {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Status) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Status) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Page; };
const _: () = { fn f(x: &leanwarc_eval::Page) { match x { leanwarc_eval::Page { url: f0, site: f1, timestamp: f2, status: f3, reason: f4, title: f5, http_status: f6, screenshot: f7, text: f8, total_bytes: f9, js_bytes: f10, scripts: f11, dropped: f12, held_back_bytes: f13, explored: f14, verified: f15, blocked: f16, spared: f17, missing: f18 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &std::string::String = f2; let _: &leanwarc_eval::Status = f3; let _: &std::option::Option<std::string::String> = f4; let _: &std::option::Option<std::string::String> = f5; let _: &std::option::Option<u16> = f6; let _: &std::option::Option<std::string::String> = f7; let _: &std::option::Option<std::string::String> = f8; let _: &leanwarc_eval::Change = f9; let _: &leanwarc_eval::Change = f10; let _: &std::vec::Vec<usize> = f11; let _: &std::vec::Vec<usize> = f12; let _: &u64 = f13; let _: &std::option::Option<leanwarc_eval::Explored> = f14; let _: &std::option::Option<leanwarc_eval::Verified> = f15; let _: &std::vec::Vec<leanwarc_eval::Filtered> = f16; let _: &std::vec::Vec<leanwarc_eval::Filtered> = f17; let _: &std::vec::Vec<leanwarc_eval::Missing> = f18; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Page) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Page) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Page) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Page) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Explored; };
const _: () = { fn f(x: &leanwarc_eval::Explored) { match x { leanwarc_eval::Explored { actions: f0, loads: f1, cut_short: f2, extent: f3 } => { let _: &u32 = f0; let _: &u32 = f1; let _: &bool = f2; let _: &leanwarc_eval::Extent = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Explored) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Explored) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Explored) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Explored) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Extent; };
const _: () = { fn f(x: &leanwarc_eval::Extent) { match x { leanwarc_eval::Extent::Full {  } => {  } leanwarc_eval::Extent::Brief {  } => {  } leanwarc_eval::Extent::Shared {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_eval::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::Extent) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::Extent) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Extent) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Extent) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Verified; };
const _: () = { fn f(x: &leanwarc_eval::Verified) { match x { leanwarc_eval::Verified { rounds: f0, visits: f1, noisy_visits: f2, loads_only: f3, put_back: f4, kept_whole: f5 } => { let _: &u32 = f0; let _: &u32 = f1; let _: &u32 = f2; let _: &u32 = f3; let _: &std::vec::Vec<leanwarc_eval::PutBack> = f4; let _: &std::vec::Vec<std::string::String> = f5; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Verified) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Verified) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Verified) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Verified) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Verified) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Verified) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Verified) { is::<_>(x) } };

const _: () = { use leanwarc_eval::PutBack; };
const _: () = { fn f(x: &leanwarc_eval::PutBack) { match x { leanwarc_eval::PutBack { url: f0, offset: f1 } => { let _: &std::string::String = f0; let _: &u32 = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::PutBack) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::PutBack) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Filtered; };
const _: () = { fn f(x: &leanwarc_eval::Filtered) { match x { leanwarc_eval::Filtered { url: f0, list: f1, rule: f2, category: f3, reason: f4 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &std::string::String = f2; let _: &std::string::String = f3; let _: &std::string::String = f4; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Filtered) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Filtered) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Filtered) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Filtered) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Filtered) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Filtered) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Missing; };
const _: () = { fn f(x: &leanwarc_eval::Missing) { match x { leanwarc_eval::Missing { url: f0, reason: f1 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Missing) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Missing) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Missing) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Missing) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Missing) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Missing) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Unobserved; };
const _: () = { fn f(x: &leanwarc_eval::Unobserved) { match x { leanwarc_eval::Unobserved { url: f0, timestamp: f1, held_back_bytes: f2 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &u64 = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Unobserved) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Unobserved) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Unobserved) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Unobserved) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Unobserved) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Unobserved) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Script; };
const _: () = { fn f(x: &leanwarc_eval::Script) { match x { leanwarc_eval::Script { url: f0, digest: f1, inline: f2, before: f3, after: f4, cuts: f5, kept_whole: f6 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &bool = f2; let _: &u64 = f3; let _: &u64 = f4; let _: &usize = f5; let _: &std::option::Option<std::string::String> = f6; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Script) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Script) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Script) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Script) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Script) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Script) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Dropped; };
const _: () = { fn f(x: &leanwarc_eval::Dropped) { match x { leanwarc_eval::Dropped { filtered: f0, timestamp: f1, record_id: f2, bytes: f3, stored_bytes: f4, loaded_by: f5 } => { let _: &leanwarc_eval::Filtered = f0; let _: &std::string::String = f1; let _: &std::string::String = f2; let _: &u64 = f3; let _: &u64 = f4; let _: &std::option::Option<std::string::String> = f5; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Dropped) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Dropped) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Dropped) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Dropped) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Dropped) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_eval::Dropped) { is::<_>(x) } };

const _: () = { use leanwarc_eval::Summary; };
const _: () = { fn f(x: &leanwarc_eval::Summary) { match x { leanwarc_eval::Summary { resampled: f0, storage: f1, throughput: f2, pruning_pages_a_minute: f3, screenshots: f4, layout: f5, behaviour: f6, switches: f7 } => { let _: &&'static str = f0; let _: &std::vec::Vec<leanwarc_eval::StorageSummary> = f1; let _: &std::vec::Vec<leanwarc_eval::ThroughputSummary> = f2; let _: &std::option::Option<f64> = f3; let _: &std::vec::Vec<leanwarc_eval::ScreenshotSummary> = f4; let _: &std::vec::Vec<leanwarc_eval::LayoutSummary> = f5; let _: &std::vec::Vec<leanwarc_eval::ComparedBehaviour> = f6; let _: &std::vec::Vec<leanwarc_eval::SwitchedBehaviour> = f7; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::Summary) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::Summary) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::Summary) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::Summary) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_eval::Summary) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::Summary) { is::<_>(x) } };

const _: () = { use leanwarc_eval::StorageSummary; };
const _: () = { fn f(x: &leanwarc_eval::StorageSummary) { match x { leanwarc_eval::StorageSummary { arm: f0, stored: f1, saving: f2, undeduped_saving: f3, js_saving: f4, page_saving: f5, page_js_saving: f6 } => { let _: &leanwarc_eval::Arm = f0; let _: &leanwarc_eval::Stored = f1; let _: &std::option::Option<leanwarc_eval::Estimate> = f2; let _: &std::option::Option<leanwarc_eval::Estimate> = f3; let _: &std::option::Option<leanwarc_eval::Estimate> = f4; let _: &std::option::Option<leanwarc_eval::Distribution> = f5; let _: &std::option::Option<leanwarc_eval::Distribution> = f6; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::StorageSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::StorageSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::StorageSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::StorageSummary) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::StorageSummary) { is::<_>(x) } };

const _: () = { use leanwarc_eval::ThroughputSummary; };
const _: () = { fn f(x: &leanwarc_eval::ThroughputSummary) { match x { leanwarc_eval::ThroughputSummary { arm: f0, pages_a_minute: f1, speedup: f2, cpu_seconds: f3, requests: f4, fetched_bytes: f5 } => { let _: &leanwarc_eval::Arm = f0; let _: &leanwarc_eval::Spread = f1; let _: &std::option::Option<leanwarc_eval::Spread> = f2; let _: &std::option::Option<leanwarc_eval::Spread> = f3; let _: &leanwarc_eval::Spread = f4; let _: &leanwarc_eval::Spread = f5; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::ThroughputSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::ThroughputSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::ThroughputSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::ThroughputSummary) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::ThroughputSummary) { is::<_>(x) } };

const _: () = { use leanwarc_eval::ScreenshotSummary; };
const _: () = { fn f(x: &leanwarc_eval::ScreenshotSummary) { match x { leanwarc_eval::ScreenshotSummary { comparison: f0, pages: f1, differing_pages: f2, alike: f3, changed: f4, ssim: f5 } => { let _: &leanwarc_eval::Comparison = f0; let _: &usize = f1; let _: &usize = f2; let _: &leanwarc_eval::Estimate = f3; let _: &leanwarc_eval::Distribution = f4; let _: &leanwarc_eval::Distribution = f5; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotSummary) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::ScreenshotSummary) { is::<_>(x) } };

const _: () = { use leanwarc_eval::LayoutSummary; };
const _: () = { fn f(x: &leanwarc_eval::LayoutSummary) { match x { leanwarc_eval::LayoutSummary { comparison: f0, visits: f1, differing_visits: f2, alike: f3, elements: f4, missing_at_load: f5, missing: f6, moved: f7, page_missing_at_load: f8 } => { let _: &leanwarc_eval::Comparison = f0; let _: &usize = f1; let _: &usize = f2; let _: &leanwarc_eval::Estimate = f3; let _: &usize = f4; let _: &usize = f5; let _: &usize = f6; let _: &usize = f7; let _: &std::option::Option<leanwarc_eval::Distribution> = f8; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::LayoutSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::LayoutSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::LayoutSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::LayoutSummary) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::LayoutSummary) { is::<_>(x) } };

const _: () = { use leanwarc_eval::BehaviourSummary; };
const _: () = { fn f(x: &leanwarc_eval::BehaviourSummary) { match x { leanwarc_eval::BehaviourSummary { visits: f0, intact_visits: f1, intact: f2, reached_removed: f3, new_errors: f4, other_text: f5, broke_off: f6, new_failed_requests: f7, all_failed_requests: f8 } => { let _: &usize = f0; let _: &usize = f1; let _: &leanwarc_eval::Estimate = f2; let _: &usize = f3; let _: &usize = f4; let _: &usize = f5; let _: &usize = f6; let _: &usize = f7; let _: &usize = f8; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::BehaviourSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::BehaviourSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::BehaviourSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::BehaviourSummary) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::BehaviourSummary) { is::<_>(x) } };

const _: () = { use leanwarc_eval::ComparedBehaviour; };
const _: () = { fn f(x: &leanwarc_eval::ComparedBehaviour) { match x { leanwarc_eval::ComparedBehaviour { comparison: f0, summary: f1 } => { let _: &leanwarc_eval::Comparison = f0; let _: &leanwarc_eval::BehaviourSummary = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::ComparedBehaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::ComparedBehaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::ComparedBehaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::ComparedBehaviour) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::ComparedBehaviour) { is::<_>(x) } };

const _: () = { use leanwarc_eval::SwitchedBehaviour; };
const _: () = { fn f(x: &leanwarc_eval::SwitchedBehaviour) { match x { leanwarc_eval::SwitchedBehaviour { pins: f0, matching: f1, summary: f2 } => { let _: &bool = f0; let _: &std::string::String = f1; let _: &leanwarc_eval::BehaviourSummary = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_eval::SwitchedBehaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_eval::SwitchedBehaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_eval::SwitchedBehaviour) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_eval::SwitchedBehaviour) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_eval::SwitchedBehaviour) { is::<_>(x) } };

const _: () = { use leanwarc_filters::Filters; };
const _: () = { fn f(x: &leanwarc_filters::Filters) { match x { leanwarc_filters::Filters { .. } => {  } } } };
const _: () = { fn f(a0: std::vec::Vec<leanwarc_filters::List>, a1: bool) -> leanwarc_filters::Filters { <leanwarc_filters::Filters>::new(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_filters::Filters) -> std::vec::Vec<leanwarc_filters::ListSummary> { <leanwarc_filters::Filters>::lists(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_filters::Filters) -> impl std::iter::Iterator<Item = &'this leanwarc_filters::Rule> { <leanwarc_filters::Filters>::built_in_rules(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_filters::Filters, a1: &leanwarc_filters::Query<'_>) -> leanwarc_filters::Verdict { <leanwarc_filters::Filters>::check(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_filters::Filters) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_filters::Filters) { is::<_>(x) } };

const _: () = { use leanwarc_filters::Query; };
const _: () = { fn f<'a>(x: &leanwarc_filters::Query<'a>) { match x { leanwarc_filters::Query { url: f0, page: f1, kind: f2 } => { let _: &&'a url::Url = f0; let _: &&'a url::Url = f1; let _: &&'a str = f2; } } } };
const _: () = { fn is<'a, X: std::marker::Send>(_: &X) {} fn f<'a>(x: &leanwarc_filters::Query<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Sync>(_: &X) {} fn f<'a>(x: &leanwarc_filters::Query<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::clone::Clone>(_: &X) {} fn f<'a>(x: &leanwarc_filters::Query<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Copy>(_: &X) {} fn f<'a>(x: &leanwarc_filters::Query<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::fmt::Debug>(_: &X) {} fn f<'a>(x: &leanwarc_filters::Query<'a>) { is::<_>(x) } };

const _: () = { use leanwarc_filters::Rule; };
const _: () = { fn f(x: &leanwarc_filters::Rule) { match x { leanwarc_filters::Rule { list: f0, rule: f1, category: f2, reason: f3 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &std::string::String = f2; let _: &std::string::String = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_filters::Rule) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_filters::Rule) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_filters::Rule) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_filters::Rule) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_filters::Rule) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_filters::Rule) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_filters::Rule) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_filters::Rule) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_filters::Rule) { is::<_>(x) } };

const _: () = { use leanwarc_filters::Verdict; };
const _: () = { fn f(x: &leanwarc_filters::Verdict) { match x { leanwarc_filters::Verdict::Allow {  } => {  } leanwarc_filters::Verdict::Excepted { 0: f0 } => { let _: &leanwarc_filters::Rule = f0; } leanwarc_filters::Verdict::Block { 0: f0 } => { let _: &leanwarc_filters::Rule = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_filters::Verdict) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_filters::Verdict) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_filters::Verdict) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_filters::Verdict) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_filters::Verdict) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_filters::Verdict) { is::<_>(x) } };

const _: () = { use leanwarc_filters::List; };
const _: () = { fn f(x: &leanwarc_filters::List) { match x { leanwarc_filters::List { .. } => {  } } } };
const _: () = { fn f(a0: &str, a1: impl std::convert::AsRef<[u8]>) -> leanwarc_filters::List { <leanwarc_filters::List>::new(a0, a1) } };
const _: () = { fn f(a0: leanwarc_filters::List) -> leanwarc_filters::List { <leanwarc_filters::List>::under_built_in(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_filters::List) -> bool { <leanwarc_filters::List>::is_markup(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_filters::List) -> &'this leanwarc_filters::ListSummary { <leanwarc_filters::List>::summary(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_filters::List) -> std::vec::Vec<usize> { <leanwarc_filters::List>::invalid_lines(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_filters::List) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_filters::List) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_filters::List) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_filters::List) { is::<_>(x) } };

const _: () = { use leanwarc_filters::ListSummary; };
const _: () = { fn f(x: &leanwarc_filters::ListSummary) { match x { leanwarc_filters::ListSummary { name: f0, digest: f1, rules: f2 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; let _: &usize = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_filters::ListSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_filters::ListSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_filters::ListSummary) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_filters::ListSummary) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_filters::ListSummary) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::ByteOffset; };
const _: () = { fn f(x: &leanwarc_js_prune::ByteOffset) { match x { leanwarc_js_prune::ByteOffset { 0: f0 } => { let _: &u32 = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_js_prune::ByteOffset) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Coverage; };
const _: () = { fn f(x: &leanwarc_js_prune::Coverage) { match x { leanwarc_js_prune::Coverage { ran: f0, active: f1, forced: f2, read: f3, registered: f4 } => { let _: &std::collections::BTreeSet<leanwarc_js_prune::Span> = f0; let _: &std::collections::BTreeSet<leanwarc_js_prune::Span> = f1; let _: &std::collections::BTreeSet<leanwarc_js_prune::Span> = f2; let _: &std::collections::BTreeSet<leanwarc_js_prune::Span> = f3; let _: &std::collections::BTreeSet<leanwarc_js_prune::Span> = f4; } } } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_js_prune::Coverage, a1: &leanwarc_js_prune::Coverage) { <leanwarc_js_prune::Coverage>::unite(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_js_prune::Coverage) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Span; };
const _: () = { fn f(x: &leanwarc_js_prune::Span) { match x { leanwarc_js_prune::Span { start: f0, end: f1 } => { let _: &leanwarc_js_prune::ByteOffset = f0; let _: &leanwarc_js_prune::ByteOffset = f1; } } } };
const _: () = { fn f(a0: std::ops::Range<usize>) -> leanwarc_js_prune::Span { <leanwarc_js_prune::Span>::of(a0) } };
const _: () = { fn f(a0: leanwarc_js_prune::Span) -> std::ops::Range<usize> { <leanwarc_js_prune::Span>::range(a0) } };
const _: () = { fn f(a0: leanwarc_js_prune::Span, a1: leanwarc_js_prune::Span) -> bool { <leanwarc_js_prune::Span>::contains(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_js_prune::Span) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_js_prune::Span) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Utf16Offset; };
const _: () = { fn f(x: &leanwarc_js_prune::Utf16Offset) { match x { leanwarc_js_prune::Utf16Offset { 0: f0 } => { let _: &u32 = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_js_prune::Utf16Offset) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Cut; };
const _: () = { fn f(x: &leanwarc_js_prune::Cut) { match x { leanwarc_js_prune::Cut { span: f0, stub: f1 } => { let _: &leanwarc_js_prune::Span = f0; let _: &std::vec::Vec<u8> = f1; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Cut) -> bool { <leanwarc_js_prune::Cut>::is_of_function(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Cut) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Cut) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Cut) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Cut) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Cut) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Cut) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_js_prune::Cut) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_js_prune::Cut) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::PRUNED_MESSAGE; };
const _: () = { fn f() -> &'static str { leanwarc_js_prune::PRUNED_MESSAGE } };

const _: () = { use leanwarc_js_prune::apply; };
const _: () = { fn f(a0: &[u8], a1: &[leanwarc_js_prune::Cut]) -> std::vec::Vec<u8> { leanwarc_js_prune::apply(a0, a1) } };

const _: () = { use leanwarc_js_prune::called_cuts; };
const _: () = { fn f<'a>(a0: &leanwarc_js_prune::Outline, a1: &[leanwarc_js_prune::Cut], a2: impl std::iter::IntoIterator<Item = &'a leanwarc_js_prune::Span>) -> std::vec::Vec<leanwarc_js_prune::Span> { leanwarc_js_prune::called_cuts(a0, a1, a2) } };

const _: () = { use leanwarc_js_prune::cut; };
const _: () = { fn f(a0: &leanwarc_js_prune::Source, a1: &leanwarc_js_prune::Outline, a2: &leanwarc_js_prune::Kept, a3: &leanwarc_js_prune::Parser) -> std::result::Result<std::vec::Vec<leanwarc_js_prune::Cut>, leanwarc_js_prune::Refusal> { leanwarc_js_prune::cut(a0, a1, a2, a3) } };

const _: () = { use leanwarc_js_prune::original_spans; };
const _: () = { fn f(a0: &[leanwarc_js_prune::Cut]) -> impl std::ops::Fn(leanwarc_js_prune::Span) -> leanwarc_js_prune::Span { leanwarc_js_prune::original_spans(a0) } };

const _: () = { use leanwarc_js_prune::Kept; };
const _: () = { fn f(x: &leanwarc_js_prune::Kept) { match x { leanwarc_js_prune::Kept { .. } => {  } } } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_js_prune::Kept, a1: &leanwarc_js_prune::Kept) { <leanwarc_js_prune::Kept>::unite(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this mut leanwarc_js_prune::Kept) { <leanwarc_js_prune::Kept>::keep_layout(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_js_prune::Kept) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Goal; };
const _: () = { fn f(x: &leanwarc_js_prune::Goal) { match x { leanwarc_js_prune::Goal::Script {  } => {  } leanwarc_js_prune::Goal::Module {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_js_prune::Goal) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Outline; };
const _: () = { fn f(x: &leanwarc_js_prune::Outline) { match x { leanwarc_js_prune::Outline { .. } => {  } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Outline) -> usize { <leanwarc_js_prune::Outline>::function_count(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Outline) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Outline) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Outline) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Outline) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_js_prune::Outline) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_js_prune::Outline) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_js_prune::Outline) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Parser; };
const _: () = { fn f(x: &leanwarc_js_prune::Parser) { match x { leanwarc_js_prune::Parser::InProcess {  } => {  } leanwarc_js_prune::Parser::Child { program: f0, args: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::vec::Vec<std::ffi::OsString> = f1; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Parser, a1: &leanwarc_js_prune::Source, a2: leanwarc_js_prune::Goal) -> std::result::Result<leanwarc_js_prune::Outline, leanwarc_js_prune::Refusal> { <leanwarc_js_prune::Parser>::outline(a0, a1, a2) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Parser) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Parser) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Parser) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Parser) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Refusal; };
const _: () = { fn f(x: &leanwarc_js_prune::Refusal) { match x { leanwarc_js_prune::Refusal::Syntax { 0: f0 } => { let _: &std::string::String = f0; } leanwarc_js_prune::Refusal::TooLarge {  } => {  } leanwarc_js_prune::Refusal::TooDeep {  } => {  } leanwarc_js_prune::Refusal::TooSlow {  } => {  } leanwarc_js_prune::Refusal::TooDense {  } => {  } leanwarc_js_prune::Refusal::NoParser { 0: f0 } => { let _: &std::string::String = f0; } leanwarc_js_prune::Refusal::Mismatch { 0: f0 } => { let _: &u32 = f0; } leanwarc_js_prune::Refusal::Unsound { 0: f0 } => { let _: &std::string::String = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<X: std::error::Error>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_js_prune::Refusal) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::serve_parser; };
const _: () = { fn f() -> std::io::Result<()> { leanwarc_js_prune::serve_parser() } };

const _: () = { use leanwarc_js_prune::Margin; };
const _: () = { fn f(x: &leanwarc_js_prune::Margin) { match x { leanwarc_js_prune::Margin { from_load: f0, from_use: f1, from_handlers: f2, follows_ambiguous: f3 } => { let _: &leanwarc_js_prune::Steps = f0; let _: &leanwarc_js_prune::Steps = f1; let _: &u32 = f2; let _: &bool = f3; } } } };
const _: () = { fn f() -> leanwarc_js_prune::Margin { <leanwarc_js_prune::Margin>::NONE } };
const _: () = { fn f() -> leanwarc_js_prune::Margin { <leanwarc_js_prune::Margin>::FULL } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Margin) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Margin) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Margin) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_js_prune::Margin) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Margin) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Margin) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Margin) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_js_prune::Margin) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Script; };
const _: () = { fn f<'a>(x: &leanwarc_js_prune::Script<'a>) { match x { leanwarc_js_prune::Script { outline: f0, coverage: f1 } => { let _: &&'a leanwarc_js_prune::Outline = f0; let _: &&'a leanwarc_js_prune::Coverage = f1; } } } };
const _: () = { fn is<'a, X: std::marker::Send>(_: &X) {} fn f<'a>(x: &leanwarc_js_prune::Script<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Sync>(_: &X) {} fn f<'a>(x: &leanwarc_js_prune::Script<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::clone::Clone>(_: &X) {} fn f<'a>(x: &leanwarc_js_prune::Script<'a>) { is::<_>(x) } };
const _: () = { fn is<'a, X: std::marker::Copy>(_: &X) {} fn f<'a>(x: &leanwarc_js_prune::Script<'a>) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::Steps; };
const _: () = { fn f(x: &leanwarc_js_prune::Steps) { match x { leanwarc_js_prune::Steps { calls: f0, mentions: f1 } => { let _: &u32 = f0; let _: &u32 = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Steps) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Steps) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Steps) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_js_prune::Steps) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Steps) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_js_prune::Steps) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_js_prune::Steps) { is::<_>(x) } };
const _: () = { fn is<X: std::hash::Hash>(_: &X) {} fn f(x: &leanwarc_js_prune::Steps) { is::<_>(x) } };

const _: () = { use leanwarc_js_prune::select; };
const _: () = { fn f(a0: &[leanwarc_js_prune::Script<'_>], a1: leanwarc_js_prune::Margin) -> std::vec::Vec<std::result::Result<leanwarc_js_prune::Kept, leanwarc_js_prune::Refusal>> { leanwarc_js_prune::select(a0, a1) } };

const _: () = { use leanwarc_js_prune::Source; };
const _: () = { fn f(x: &leanwarc_js_prune::Source) { match x { leanwarc_js_prune::Source { .. } => {  } } } };
const _: () = { fn f(a0: std::vec::Vec<u8>, a1: &'static encoding_rs::Encoding) -> leanwarc_js_prune::Source { <leanwarc_js_prune::Source>::file(a0, a1) } };
const _: () = { fn f(a0: std::vec::Vec<u8>, a1: &'static encoding_rs::Encoding) -> leanwarc_js_prune::Source { <leanwarc_js_prune::Source>::inline(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Source, a1: std::vec::Vec<u8>) -> leanwarc_js_prune::Source { <leanwarc_js_prune::Source>::with_bytes(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Source) -> &'this [u8] { <leanwarc_js_prune::Source>::bytes(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Source) -> &'this str { <leanwarc_js_prune::Source>::text(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Source) -> &'static encoding_rs::Encoding { <leanwarc_js_prune::Source>::encoding(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Source, a1: leanwarc_js_prune::Utf16Offset, a2: leanwarc_js_prune::Utf16Offset) -> leanwarc_js_prune::Span { <leanwarc_js_prune::Source>::span_of_utf16(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_js_prune::Source, a1: std::ops::Range<usize>) -> leanwarc_js_prune::Span { <leanwarc_js_prune::Source>::span_of_text(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_js_prune::Source) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_js_prune::Source) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_js_prune::Source) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_js_prune::Source) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::CheckedPage; };
const _: () = { fn f(x: &leanwarc_pipeline::CheckedPage) { match x { leanwarc_pipeline::CheckedPage { url: f0, timestamp: f1, fault: f2, .. } => { let _: &url::Url = f0; let _: &std::string::String = f1; let _: &std::option::Option<std::string::String> = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::CheckedPage) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::CheckedPage) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::CheckedPage) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_pipeline::CheckedPage) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_pipeline::CheckedPage) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::check; };
const _: () = { async fn f(a0: &std::path::Path, a1: std::option::Option<&std::path::Path>, a2: u64, a3: &leanwarc_pipeline::Workers, a4: &(dyn leanwarc_pipeline::Progress)) -> std::result::Result<std::vec::Vec<leanwarc_pipeline::CheckedPage>, leanwarc_pipeline::Error> { leanwarc_pipeline::check(a0, a1, a2, a3, a4).await } };

const _: () = { use leanwarc_pipeline::check_through; };
const _: () = { async fn f(a0: &std::path::Path, a1: &url::Url, a2: u64, a3: &leanwarc_pipeline::Workers, a4: &(dyn leanwarc_pipeline::Progress)) -> std::result::Result<std::vec::Vec<leanwarc_pipeline::CheckedPage>, leanwarc_pipeline::Error> { leanwarc_pipeline::check_through(a0, a1, a2, a3, a4).await } };

const _: () = { use leanwarc_pipeline::Cluster; };
const _: () = { fn f(x: &leanwarc_pipeline::Cluster) { match x { leanwarc_pipeline::Cluster { dir: f0, plan: f1 } => { let _: &std::path::PathBuf = f0; let _: &leanwarc_pipeline::ClusterPlan = f1; } } } };
const _: () = { fn f<'this>(a0: &'this leanwarc_pipeline::Cluster, a1: &leanwarc_pipeline::Options) -> std::result::Result<leanwarc_pipeline::Combined, leanwarc_pipeline::Error> { <leanwarc_pipeline::Cluster>::finish(a0, a1) } };
const _: () = { fn f(a0: &leanwarc_pipeline::Source, a1: &leanwarc_pipeline::Options, a2: u32, a3: std::vec::Vec<std::string::String>) -> std::result::Result<leanwarc_pipeline::Cluster, leanwarc_pipeline::Error> { <leanwarc_pipeline::Cluster>::create(a0, a1, a2, a3) } };
const _: () = { fn f(a0: &std::path::Path) -> std::result::Result<leanwarc_pipeline::Cluster, leanwarc_pipeline::Error> { <leanwarc_pipeline::Cluster>::open(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_pipeline::Cluster) -> leanwarc_pipeline::Phase { <leanwarc_pipeline::Cluster>::next_phase(a0) } };
const _: () = { async fn f<'this>(a0: &'this leanwarc_pipeline::Cluster, a1: (leanwarc_pipeline::Phase, u32,), a2: &leanwarc_pipeline::Source, a3: &leanwarc_pipeline::Options, a4: &(dyn leanwarc_pipeline::Progress)) -> std::result::Result<bool, leanwarc_pipeline::Error> { <leanwarc_pipeline::Cluster>::run(a0, a1, a2, a3, a4).await } };
const _: () = { fn f<'this>(a0: &'this leanwarc_pipeline::Cluster) -> std::result::Result<std::option::Option<leanwarc_pipeline::Phase>, leanwarc_pipeline::Error> { <leanwarc_pipeline::Cluster>::merge(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Cluster) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Cluster) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::ClusterPlan; };
const _: () = { fn f(x: &leanwarc_pipeline::ClusterPlan) { match x { leanwarc_pipeline::ClusterPlan { shards: f0, folder: f1, command: f2, .. } => { let _: &u32 = f0; let _: &std::path::PathBuf = f1; let _: &std::vec::Vec<std::string::String> = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::ClusterPlan) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::ClusterPlan) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::ClusterPlan) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_pipeline::ClusterPlan) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_pipeline::ClusterPlan) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_pipeline::ClusterPlan) { is::<_>(x) } };
const _: () = { fn is<X: serde::Serialize>(_: &X) {} fn f(x: &leanwarc_pipeline::ClusterPlan) { is::<_>(x) } };
const _: () = { fn is<'de, X: serde::Deserialize<'de>>(_: &X) {} fn f<'de>(x: &leanwarc_pipeline::ClusterPlan) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Combined; };
const _: () = { fn f(x: &leanwarc_pipeline::Combined) { match x { leanwarc_pipeline::Combined { pages: f0, storage: f1, has_failures: f2 } => { let _: &[(usize, leanwarc_eval::Status,); 3] = f0; let _: &leanwarc_eval::Storage = f1; let _: &bool = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Combined) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Combined) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Phase; };
const _: () = { fn f(x: &leanwarc_pipeline::Phase) { match x { leanwarc_pipeline::Phase::Screen {  } => {  } leanwarc_pipeline::Phase::Observe {  } => {  } leanwarc_pipeline::Phase::Verify { 0: f0 } => { let _: &u32 = f0; } leanwarc_pipeline::Phase::List {  } => {  } leanwarc_pipeline::Phase::Write {  } => {  } } } };
const _: () = { fn f() -> impl std::iter::Iterator<Item = leanwarc_pipeline::Phase> { <leanwarc_pipeline::Phase>::all() } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialOrd>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Ord>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_pipeline::Phase) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Converted; };
const _: () = { fn f(x: &leanwarc_pipeline::Converted) { match x { leanwarc_pipeline::Converted { records: f0, before: f1, after: f2, is_damaged: f3 } => { let _: &usize = f0; let _: &u64 = f1; let _: &u64 = f2; let _: &bool = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Converted) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Converted) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::Converted) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_pipeline::Converted) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_pipeline::Converted) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_pipeline::Converted) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::convert; };
const _: () = { fn f(a0: &std::path::Path, a1: &std::path::Path, a2: leanwarc_archive::Codec, a3: bool, a4: &(dyn leanwarc_pipeline::Progress)) -> std::result::Result<leanwarc_pipeline::Converted, leanwarc_pipeline::Error> { leanwarc_pipeline::convert(a0, a1, a2, a3, a4) } };

const _: () = { use leanwarc_pipeline::Error; };
const _: () = { fn f(x: &leanwarc_pipeline::Error) { match x { leanwarc_pipeline::Error::Occupied { 0: f0 } => { let _: &std::path::PathBuf = f0; } leanwarc_pipeline::Error::Unfinished { 0: f0 } => { let _: &std::path::PathBuf = f0; } leanwarc_pipeline::Error::Clustered { 0: f0 } => { let _: &std::path::PathBuf = f0; } leanwarc_pipeline::Error::Cluster { 0: f0, 1: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_pipeline::Error::Since { 0: f0, 1: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_pipeline::Error::NotSelfContained { 0: f0 } => { let _: &std::path::PathBuf = f0; } leanwarc_pipeline::Error::Busy { 0: f0 } => { let _: &std::path::PathBuf = f0; } leanwarc_pipeline::Error::Changed { 0: f0, 1: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_pipeline::Error::State { 0: f0, 1: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_pipeline::Error::Stopped { 0: f0 } => { let _: &std::io::Error = f0; } leanwarc_pipeline::Error::Network { 0: f0 } => { let _: &std::io::Error = f0; } leanwarc_pipeline::Error::RemainderExists { 0: f0 } => { let _: &std::path::PathBuf = f0; } leanwarc_pipeline::Error::Unwritable { 0: f0, 1: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::io::Error = f1; } leanwarc_pipeline::Error::NoInput {  } => {  } leanwarc_pipeline::Error::NotARun { 0: f0, 1: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_pipeline::Error::Remainder { 0: f0, 1: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_pipeline::Error::Coverage { 0: f0, 1: f1 } => { let _: &std::path::PathBuf = f0; let _: &std::string::String = f1; } leanwarc_pipeline::Error::Replayer { 0: f0, 1: f1 } => { let _: &std::string::String = f0; let _: &std::string::String = f1; } leanwarc_pipeline::Error::Archive { 0: f0 } => { let _: &leanwarc_archive::Error = f0; } leanwarc_pipeline::Error::Browser { 0: f0 } => { let _: &leanwarc_browser::Error = f0; } leanwarc_pipeline::Error::Disk { 0: f0 } => { let _: &std::io::Error = f0; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_pipeline::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::error::Error>(_: &X) {} fn f(x: &leanwarc_pipeline::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_pipeline::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::convert::From<leanwarc_archive::Error>>(_: &X) {} fn f(x: &leanwarc_pipeline::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::convert::From<leanwarc_browser::Error>>(_: &X) {} fn f(x: &leanwarc_pipeline::Error) { is::<_>(x) } };
const _: () = { fn is<X: std::convert::From<std::io::Error>>(_: &X) {} fn f(x: &leanwarc_pipeline::Error) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Plan; };
const _: () = { fn f(x: &leanwarc_pipeline::Plan) { match x { leanwarc_pipeline::Plan { own_filters: f0, repeats: f1, latency: f2, bytes_a_second: f3, visits: f4, seed: f5 } => { let _: &std::sync::Arc<leanwarc_filters::Filters> = f0; let _: &u32 = f1; let _: &std::time::Duration = f2; let _: &std::option::Option<u64> = f3; let _: &u32 = f4; let _: &u64 = f5; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Plan) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Plan) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::Plan) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Bytes; };

const _: () = { use leanwarc_pipeline::Limit; };

const _: () = { use leanwarc_pipeline::Report; };

const _: () = { use leanwarc_pipeline::Status; };

const _: () = { use leanwarc_pipeline::Storage; };

const _: () = { use leanwarc_pipeline::Crawl; };
const _: () = { fn f(x: &leanwarc_pipeline::Crawl) { match x { leanwarc_pipeline::Crawl { seeds: f0, scope: f1, depth: f2, sitemaps: f3, finds_sitemaps: f4, obeys_robots: f5, max_pages: f6, max_bytes: f7, max_time: f8, uses_browser: f9, allows_post: f10, screenshots: f11, text: f12, user_agent: f13, network: f14 } => { let _: &std::vec::Vec<url::Url> = f0; let _: &leanwarc_crawler::Scope = f1; let _: &std::option::Option<u32> = f2; let _: &std::vec::Vec<url::Url> = f3; let _: &bool = f4; let _: &bool = f5; let _: &std::option::Option<usize> = f6; let _: &std::option::Option<u64> = f7; let _: &std::option::Option<std::time::Duration> = f8; let _: &bool = f9; let _: &bool = f10; let _: &bool = f11; let _: &bool = f12; let _: &std::option::Option<std::string::String> = f13; let _: &leanwarc_crawler::Network = f14; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Crawl) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Crawl) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::Crawl) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Level; };
const _: () = { fn f(x: &leanwarc_pipeline::Level) { match x { leanwarc_pipeline::Level::Safe {  } => {  } leanwarc_pipeline::Level::Default {  } => {  } leanwarc_pipeline::Level::Max {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Level) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Level) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::Level) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Copy>(_: &X) {} fn f(x: &leanwarc_pipeline::Level) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_pipeline::Level) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::PartialEq>(_: &X) {} fn f(x: &leanwarc_pipeline::Level) { is::<_>(x) } };
const _: () = { fn is<X: std::cmp::Eq>(_: &X) {} fn f(x: &leanwarc_pipeline::Level) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Display>(_: &X) {} fn f(x: &leanwarc_pipeline::Level) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Options; };
const _: () = { fn f(x: &leanwarc_pipeline::Options) { match x { leanwarc_pipeline::Options { output: f0, resume: f1, command: f2, rollover: f3, codec: f4, filters: f5, explore: f6, shares_exploring: f7, coverage: f8, since: f9, prune: f10, verify: f11, pins: f12, wacz: f13, remainder: f14, workers: f15, parser: f16 } => { let _: &std::path::PathBuf = f0; let _: &bool = f1; let _: &std::vec::Vec<std::string::String> = f2; let _: &u64 = f3; let _: &leanwarc_archive::Codec = f4; let _: &std::option::Option<std::sync::Arc<leanwarc_filters::Filters>> = f5; let _: &std::option::Option<leanwarc_crawler::Strategy> = f6; let _: &bool = f7; let _: &std::option::Option<std::path::PathBuf> = f8; let _: &std::option::Option<std::path::PathBuf> = f9; let _: &std::option::Option<leanwarc_pipeline::Level> = f10; let _: &bool = f11; let _: &bool = f12; let _: &bool = f13; let _: &std::option::Option<std::path::PathBuf> = f14; let _: &leanwarc_pipeline::Workers = f15; let _: &leanwarc_js_prune::Parser = f16; } } } };
const _: () = { fn f(a0: std::path::PathBuf) -> leanwarc_pipeline::Options { <leanwarc_pipeline::Options>::unaltered(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Options) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Options) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::Options) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Progress; };
const _: () = { struct S; impl leanwarc_pipeline::Progress for S { fn stage(self: &Self, _: &str, _: usize) { unreachable!() } fn step(self: &Self) { unreachable!() } fn expect(self: &Self, _: usize) { unreachable!() } fn loaded(self: &Self, _: &url::Url, _: leanwarc_eval::Status, _: std::option::Option<u16>, _: std::option::Option<&str>) { unreachable!() } fn warn(self: &Self, _: &str) { unreachable!() } } };
const _: () = { struct S; impl leanwarc_pipeline::Progress for S { fn stage(self: &Self, _: &str, _: usize) { unreachable!() } fn step(self: &Self) { unreachable!() } fn warn(self: &Self, _: &str) { unreachable!() } } };

const _: () = { use leanwarc_pipeline::Silent; };
const _: () = { fn f(x: &leanwarc_pipeline::Silent) { match x { leanwarc_pipeline::Silent {  } => {  } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Silent) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Silent) { is::<_>(x) } };
const _: () = { fn is<X: leanwarc_pipeline::Progress>(_: &X) {} fn f(x: &leanwarc_pipeline::Silent) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Source; };
const _: () = { fn f(x: &leanwarc_pipeline::Source) { match x { leanwarc_pipeline::Source::Live { 0: f0 } => { let _: &std::boxed::Box<leanwarc_pipeline::Crawl> = f0; } leanwarc_pipeline::Source::Archives { files: f0, pages: f1 } => { let _: &std::vec::Vec<std::path::PathBuf> = f0; let _: &std::vec::Vec<url::Url> = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Source) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Source) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::Source) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::Workers; };
const _: () = { fn f(x: &leanwarc_pipeline::Workers) { match x { leanwarc_pipeline::Workers { browser: f0, count: f1 } => { let _: &std::option::Option<std::path::PathBuf> = f0; let _: &std::num::NonZeroUsize = f1; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Workers) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Workers) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_pipeline::Workers) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_pipeline::Workers) { is::<_>(x) } };

const _: () = { use leanwarc_pipeline::REMAINDER_NAME; };
const _: () = { fn f() -> &'static str { leanwarc_pipeline::REMAINDER_NAME } };

const _: () = { use leanwarc_pipeline::finished_with_failures; };
const _: () = { fn f(a0: &std::path::Path) -> std::option::Option<bool> { leanwarc_pipeline::finished_with_failures(a0) } };

const _: () = { use leanwarc_pipeline::restore; };
const _: () = { fn f(a0: &std::path::Path, a1: &std::path::Path, a2: &std::path::Path) -> std::result::Result<(std::path::PathBuf, usize,), leanwarc_pipeline::Error> { leanwarc_pipeline::restore(a0, a1, a2) } };

const _: () = { use leanwarc_pipeline::whole_bodies; };
const _: () = { fn f(a0: &std::path::Path, a1: &leanwarc_replay::Library) -> std::result::Result<std::collections::HashMap<leanwarc_archive::Blob, leanwarc_archive::Blob>, leanwarc_pipeline::Error> { leanwarc_pipeline::whole_bodies(a0, a1) } };

const _: () = { use leanwarc_pipeline::evaluate; };
const _: () = { async fn f(a0: &leanwarc_pipeline::Source, a1: &leanwarc_pipeline::Options, a2: &leanwarc_pipeline::Plan, a3: &(dyn leanwarc_pipeline::Progress)) -> std::result::Result<leanwarc_eval::Report, leanwarc_pipeline::Error> { leanwarc_pipeline::evaluate(a0, a1, a2, a3).await } };

const _: () = { use leanwarc_pipeline::run; };
const _: () = { async fn f(a0: &leanwarc_pipeline::Source, a1: &leanwarc_pipeline::Options, a2: &(dyn leanwarc_pipeline::Progress)) -> std::result::Result<leanwarc_eval::Report, leanwarc_pipeline::Error> { leanwarc_pipeline::run(a0, a1, a2).await } };

const _: () = { use leanwarc_pipeline::unfinished_command; };
const _: () = { fn f(a0: &std::path::Path) -> std::result::Result<std::option::Option<std::vec::Vec<std::string::String>>, leanwarc_pipeline::Error> { leanwarc_pipeline::unfinished_command(a0) } };

const _: () = { use leanwarc_pipeline::Thumbnails; };
const _: () = { fn f(x: &leanwarc_pipeline::Thumbnails) { match x { leanwarc_pipeline::Thumbnails { .. } => {  } } } };
const _: () = { fn f(a0: std::sync::Arc<leanwarc_replay::Replay>, a1: leanwarc_browser::Executable) -> leanwarc_pipeline::Thumbnails { <leanwarc_pipeline::Thumbnails>::new(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_pipeline::Thumbnails) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_pipeline::Thumbnails) { is::<_>(x) } };
const _: () = { fn is<X: leanwarc_replay::Thumbnailer>(_: &X) {} fn f(x: &leanwarc_pipeline::Thumbnails) { is::<_>(x) } };

const _: () = { use leanwarc_replay::Replay; };
const _: () = { fn f(x: &leanwarc_replay::Replay) { match x { leanwarc_replay::Replay { library: f0, .. } => { let _: &leanwarc_replay::Library = f0; } } } };
const _: () = { fn f(a0: leanwarc_replay::Library, a1: leanwarc_replay::Settings) -> leanwarc_replay::Replay { <leanwarc_replay::Replay>::new(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Replay, a1: &leanwarc_replay::Asked, a2: std::option::Option<jiff::Timestamp>) -> leanwarc_replay::Reply { <leanwarc_replay::Replay>::answer(a0, a1, a2) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Replay, a1: &leanwarc_replay::Asked) -> std::option::Option<leanwarc_replay::Reply> { <leanwarc_replay::Replay>::answer_route(a0, a1) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_replay::Replay) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_replay::Replay) { is::<_>(x) } };

const _: () = { use leanwarc_replay::Settings; };
const _: () = { fn f(x: &leanwarc_replay::Settings) { match x { leanwarc_replay::Settings { matching: f0, no_pins: f1, substitutes: f2 } => { let _: &leanwarc_determinism::Closeness = f0; let _: &bool = f1; let _: &std::collections::HashMap<leanwarc_archive::Blob, leanwarc_archive::Blob> = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_replay::Settings) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_replay::Settings) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_replay::Settings) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_replay::Settings) { is::<_>(x) } };
const _: () = { fn is<X: std::default::Default>(_: &X) {} fn f(x: &leanwarc_replay::Settings) { is::<_>(x) } };

const _: () = { use leanwarc_replay::Authority; };
const _: () = { fn f(x: &leanwarc_replay::Authority) { match x { leanwarc_replay::Authority { .. } => {  } } } };
const _: () = { fn f() -> std::io::Result<leanwarc_replay::Authority> { <leanwarc_replay::Authority>::temporary() } };
const _: () = { fn f(a0: &std::path::Path) -> std::io::Result<leanwarc_replay::Authority> { <leanwarc_replay::Authority>::kept_in(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Authority) -> std::string::String { <leanwarc_replay::Authority>::certificate(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Authority) -> std::string::String { <leanwarc_replay::Authority>::key_digest(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_replay::Authority) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_replay::Authority) { is::<_>(x) } };

const _: () = { use leanwarc_replay::DOOR; };
const _: () = { fn f() -> &'static str { leanwarc_replay::DOOR } };

const _: () = { use leanwarc_replay::Thumbnailer; };
const _: () = { struct S; impl leanwarc_replay::Thumbnailer for S { fn picture<'a>(self: &'a Self, _: &'a leanwarc_archive::ListedPage) -> futures_util::future::BoxFuture<'a, std::option::Option<std::vec::Vec<u8>>> { unreachable!() } } };
const _: () = { struct S; impl leanwarc_replay::Thumbnailer for S { fn picture<'a>(self: &'a Self, _: &'a leanwarc_archive::ListedPage) -> futures_util::future::BoxFuture<'a, std::option::Option<std::vec::Vec<u8>>> { unreachable!() } } };

const _: () = { use leanwarc_replay::Library; };
const _: () = { fn f(x: &leanwarc_replay::Library) { match x { leanwarc_replay::Library { .. } => {  } } } };
const _: () = { fn f(a0: &std::path::Path, a1: leanwarc_archive::Store) -> std::result::Result<leanwarc_replay::Library, leanwarc_archive::Error> { <leanwarc_replay::Library>::open(a0, a1) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Library) -> &'this [leanwarc_archive::ListedPage] { <leanwarc_replay::Library>::pages(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Library) -> &'this [leanwarc_archive::Error] { <leanwarc_replay::Library>::damage(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Library) -> &'this leanwarc_archive::Store { <leanwarc_replay::Library>::store(a0) } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Library) -> impl std::ops::Fn(leanwarc_archive::Blob) -> std::result::Result<(), leanwarc_archive::Error> { <leanwarc_replay::Library>::stager(a0) } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_replay::Library) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_replay::Library) { is::<_>(x) } };

const _: () = { use leanwarc_replay::Asked; };
const _: () = { fn f(x: &leanwarc_replay::Asked) { match x { leanwarc_replay::Asked { url: f0, method: f1, headers: f2, body: f3 } => { let _: &url::Url = f0; let _: &std::string::String = f1; let _: &std::vec::Vec<(std::string::String, std::string::String,)> = f2; let _: &std::vec::Vec<u8> = f3; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_replay::Asked) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_replay::Asked) { is::<_>(x) } };
const _: () = { fn is<X: std::clone::Clone>(_: &X) {} fn f(x: &leanwarc_replay::Asked) { is::<_>(x) } };
const _: () = { fn is<X: std::fmt::Debug>(_: &X) {} fn f(x: &leanwarc_replay::Asked) { is::<_>(x) } };

const _: () = { use leanwarc_replay::Reply; };
const _: () = { fn f(x: &leanwarc_replay::Reply) { match x { leanwarc_replay::Reply { status: f0, head: f1, len: f2, .. } => { let _: &u16 = f0; let _: &leanwarc_archive::Head = f1; let _: &u64 = f2; } } } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_replay::Reply) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_replay::Reply) { is::<_>(x) } };
const _: () = { fn is<X: std::io::Read>(_: &X) {} fn f(x: &leanwarc_replay::Reply) { is::<_>(x) } };

const _: () = { use leanwarc_replay::reported_pages; };
const _: () = { fn f(a0: &std::path::Path) -> std::io::Result<std::vec::Vec<leanwarc_archive::ListedPage>> { leanwarc_replay::reported_pages(a0) } };

const _: () = { use leanwarc_replay::Server; };
const _: () = { fn f(x: &leanwarc_replay::Server) { match x { leanwarc_replay::Server { .. } => {  } } } };
const _: () = { async fn f(a0: u16, a1: std::sync::Arc<leanwarc_replay::Replay>, a2: leanwarc_replay::Authority, a3: std::option::Option<std::boxed::Box<(dyn leanwarc_replay::Thumbnailer)>>) -> std::io::Result<leanwarc_replay::Server> { <leanwarc_replay::Server>::bind(a0, a1, a2, a3).await } };
const _: () = { fn f<'this>(a0: &'this leanwarc_replay::Server) -> std::net::SocketAddr { <leanwarc_replay::Server>::address(a0) } };
const _: () = { async fn f(a0: leanwarc_replay::Server) -> std::convert::Infallible { <leanwarc_replay::Server>::run(a0).await } };
const _: () = { fn is<X: std::marker::Send>(_: &X) {} fn f(x: &leanwarc_replay::Server) { is::<_>(x) } };
const _: () = { fn is<X: std::marker::Sync>(_: &X) {} fn f(x: &leanwarc_replay::Server) { is::<_>(x) } };

const _: () = { use leanwarc_replay::SERVER_NAME; };
const _: () = { fn f() -> &'static str { leanwarc_replay::SERVER_NAME } };
