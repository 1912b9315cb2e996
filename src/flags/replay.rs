//! The flags of `replay`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum MatchFlag {
    /// Only the same URL
    Exact,
    /// Also another scheme, order of parameters or cache-buster
    Canonical,
    /// Also URLs that differ in tracking or session parameters, or in random parts
    #[default]
    Near,
}

#[derive(Args)]
pub struct ReplayFlags {
    /// The output folder of a run; a WARC, ARC, WACZ or HAR file; or a folder of those
    #[arg(value_name = "DIR|FILE")]
    pub archive: PathBuf,
    /// The port on 127.0.0.1; 0 takes any [default: 8080, or any if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Start a browser that is set up for the archive, and stop when it is closed
    #[arg(long)]
    pub open: bool,
    /// Serve the original scripts, from this remainder file
    #[arg(long, value_name = "FILE")]
    pub remainder: Option<PathBuf>,
    /// Which recorded URLs may answer a request
    #[arg(long = "match", value_name = "HOW", value_enum, default_value_t)]
    pub matching: MatchFlag,
    /// Do not serve the pins, so that pages see the real time and real random numbers
    #[arg(long)]
    pub no_pins: bool,
    /// The Chromium or Chrome for --open and for thumbnails [default: the best one on PATH]
    #[arg(long, value_name = "PROGRAM", env = "LEANWARC_BROWSER")]
    pub browser: Option<PathBuf>,
}
