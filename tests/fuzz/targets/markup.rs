//! See [`leanwarc_fuzz::MARKUP`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::MARKUP.check)(bytes);
});
