//! The flag that `reduce`, `eval` and `convert` share for mirrored sites.

use std::path::PathBuf;

use clap::Args;
use leanwarc_archive::Mirror;
use leanwarc_pipeline::Archives;

#[derive(Args)]
pub struct MirrorFlags {
    /// Read a site as wget or HTTrack has mirrored it: DIR if each folder in it is a host, or
    /// DIR=URL for one site's own folder (repeatable)
    #[arg(long = "mirror", value_name = "DIR[=URL]")]
    pub mirrors: Vec<Mirror>,
}

impl MirrorFlags {
    /// These mirrors, and the archive `files`.
    pub fn beside(self, files: Vec<PathBuf>) -> Archives {
        Archives {
            files,
            mirrors: self.mirrors,
            ..Archives::default()
        }
    }
}
