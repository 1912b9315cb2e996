//! See [`leanwarc_fuzz::SCRIPT`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::SCRIPT.check)(bytes);
});
