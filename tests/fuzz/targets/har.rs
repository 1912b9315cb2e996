//! See [`leanwarc_fuzz::HAR`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::HAR.check)(bytes);
});
