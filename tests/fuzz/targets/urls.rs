//! See [`leanwarc_fuzz::URLS`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::URLS.check)(bytes);
});
