//! See [`leanwarc_fuzz::WACZ`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::WACZ.check)(bytes);
});
