//! The store: it keeps archive files in far fewer bytes, and gives the same files back.
//!
//! Each call of `pack` adds one pack file and changes no other. `docs/store-format.md` has the format.

pub(crate) mod adding;
pub(crate) mod blocks;
pub(crate) mod bodies;
pub(crate) mod catalogue;
pub(crate) mod checking;
pub(crate) mod encoding;
pub(crate) mod files;
pub(crate) mod heads;
pub(crate) mod intake;
pub(crate) mod jpeg;
pub(crate) mod likeness;
pub(crate) mod opening;
pub(crate) mod pages;
pub(crate) mod planning;
pub(crate) mod png;
pub(crate) mod renaming;
pub(crate) mod sizes;
