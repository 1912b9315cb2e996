//! See [`leanwarc_fuzz::INDEX`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::INDEX.check)(bytes);
});
