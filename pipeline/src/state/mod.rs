//! The output folder, and every format that a run saves in it for a later process. Each format is
//! frozen by its version, and has types of its own.

pub(crate) mod archive_folder;
pub(crate) mod checkpoint;
pub(crate) mod commands;
pub(crate) mod coverage_v1;
pub(crate) mod damage;
pub(crate) mod explanations;
pub(crate) mod finished;
pub(crate) mod finished_crawl;
mod json_lines;
pub(crate) mod known_page;
pub(crate) mod manifest;
pub(crate) mod output;
pub(crate) mod scraps;
pub(crate) mod scrubbing;
pub(crate) mod settings;
pub(crate) mod steps_v1;
pub(crate) mod verdicts;
