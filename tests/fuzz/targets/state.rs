//! See [`leanwarc_fuzz::STATE`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    (leanwarc_fuzz::STATE.check)(bytes);
});
