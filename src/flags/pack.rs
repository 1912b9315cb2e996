//! The flags of the command `pack`.

use std::path::PathBuf;

use clap::Args;

use crate::flags::cluster::parse_shard;

#[derive(Args)]
pub struct PackFlags {
    /// WARC, ARC, WACZ or HAR files, finished runs, or folders of those
    #[arg(value_name = "DIR|FILE", required = true)]
    pub inputs: Vec<PathBuf>,
    /// The store to add to, or to make
    #[arg(short, long, value_name = "STORE")]
    pub output: PathBuf,
    /// Leave JPEG and PNG files as they are. That packs and reads faster, and saves less
    #[arg(long)]
    pub keep_images: bool,
    /// Pack only the sites that fall to this shard, counting from 0, as in 0/8. All may run at once
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<(u32, u32)>,
}
