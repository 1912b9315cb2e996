//! Uses every public item of each release. If this crate compiles, so does a program that was
//! written against one.
#![allow(
    deprecated,
    unused,
    clippy::all,
    reason = "the modules are generated, and are only compiled"
)]

#[rustfmt::skip]
mod ad58074;
