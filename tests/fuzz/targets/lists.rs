//! See [`leanwarc_fuzz::LISTS`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::LISTS.check)(bytes);
});
