//! See [`leanwarc_fuzz::HTTP`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::HTTP.check)(bytes);
});
