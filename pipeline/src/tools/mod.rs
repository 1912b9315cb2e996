//! The commands that work on a finished archive.

pub(crate) mod check;
pub(crate) mod convert;
pub(crate) mod explain;
pub(crate) mod replayer;
pub(crate) mod resource;
pub(crate) mod restore;
pub(crate) mod salvage;
pub(crate) mod thumbnails;
