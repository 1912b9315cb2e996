//! The stage that shows each page in the user's pywb, and puts back the functions that it needs
//! there. pywb rewrites scripts and runs one of its own, so a page may take other paths in it.

pub(crate) mod collection;
pub(crate) mod healing;
