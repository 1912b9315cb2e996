//! What the user asks for: the command line, config files, seed lists and filter lists.

pub mod actions;
pub(crate) mod cli;
pub(crate) mod cluster;
pub(crate) mod collection;
pub(crate) mod config;
pub(crate) mod config_file;
pub(crate) mod crawl;
pub(crate) mod earlier_evaluation;
pub(crate) mod estimate;
pub(crate) mod evaluate;
pub(crate) mod finished;
pub(crate) mod lists;
pub mod login;
pub(crate) mod mirror;
pub mod network;
pub(crate) mod pack;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod seeds;
pub(crate) mod text;
pub(crate) mod units;
