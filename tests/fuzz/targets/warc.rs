//! See [`leanwarc_fuzz::WARC`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::WARC.check)(bytes);
});
