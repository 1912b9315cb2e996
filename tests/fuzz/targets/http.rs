//! See [`leanwarc_fuzz::HTTP`].
#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = (leanwarc_fuzz::HTTP.check)(bytes));
