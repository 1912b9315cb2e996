//! See [`leanwarc_fuzz::STORE`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::STORE.check)(bytes);
});
