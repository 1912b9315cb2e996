//! Shares out a run among its shards: a crawl by site, so that politeness holds, and archives by
//! input.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use leanwarc_archive::Digest;
use leanwarc_crawler::domain_of;
use url::Url;

use crate::context::config::Config;
use crate::context::source::{Crawl, Source};
use crate::read::inputs::files_of;
use crate::state::settings::lists_digest;

/// What no shard splits, with its weight: a site and its seeds, or an input and its bytes.
pub(super) type Units = BTreeMap<String, u64>;

pub(super) fn units(source: &Source, config: &Config) -> Units {
    let mut units = Units::new();
    match source {
        Source::Live(crawl) => crawl
            .seeds
            .iter()
            .for_each(|seed| *units.entry(domain_of(seed).into()).or_default() += 1),
        Source::Archives(archives) => units.extend(archives.files.iter().map(|path| {
            (
                path.display().to_string(),
                files_of(path, &config.written_paths())
                    .iter()
                    .filter_map(|file| Some(file.metadata().ok()?.len()))
                    .sum(),
            )
        })),
    }
    units
}

/// Stands for what all shards have to read alike, in every phase.
pub(super) fn digest(units: &Units, config: &Config) -> Digest {
    Digest::of(format!("{units:?} {}", lists_digest(config.filters.as_deref())).as_bytes())
}

/// The units of one shard. Each goes to the shard that has the least so far, the heaviest first.
fn units_of(units: &Units, index: u32, shards: u32) -> HashSet<&str> {
    let (mut loads, mut units): (BinaryHeap<_>, Vec<_>) = (
        (0..shards).map(|shard| Reverse((0, shard))).collect(),
        units.iter().collect(),
    );
    units.sort_by_key(|(_, weight)| Reverse(**weight));
    let own = units.into_iter().filter(|(_, weight)| {
        let Reverse((load, shard)) = loads.pop().unwrap_or_default();
        loads.push(Reverse((load + (**weight).max(1), shard)));
        shard == index
    });
    own.map(|(name, _)| name.as_str()).collect()
}

pub(super) fn part(source: &Source, units: &Units, index: u32, shards: u32) -> Source {
    let own = units_of(units, index, shards);
    match source {
        Source::Live(crawl) => {
            let seeds: Vec<_> = crawl
                .seeds
                .iter()
                .filter(|seed| own.contains(domain_of(seed)))
                .cloned()
                .collect();
            // A sitemap may lie on a host of no seed, and list the pages of any.
            let is_ours =
                |url: &&Url| own.contains(domain_of(url)) || !units.contains_key(domain_of(url));
            let sitemaps = crawl.sitemaps.iter().filter(is_ours).cloned().collect();
            Source::Live(Box::new(Crawl {
                scope: crawl.scope.around(&seeds),
                seeds,
                sitemaps,
                ..Crawl::clone(crawl)
            }))
        }
        Source::Archives(archives) => {
            let mut part = archives.clone();
            part.files
                .retain(|path| own.contains(&*path.display().to_string()));
            Source::Archives(part)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_in_one_shard_and_shards_weigh_alike() {
        let site = |url: &str| domain_of(&url.parse().unwrap()).to_owned();
        assert_eq!(
            site("https://a.b.example.co.uk:8/"),
            site("http://example.co.uk/x")
        );
        assert_ne!(site("https://a.co.uk/"), site("https://b.co.uk/"));
        assert_ne!(site("http://10.0.0.1/"), site("http://11.0.0.1/"));
        let units: Units = (1..=20)
            .map(|weight| (weight.to_string(), weight))
            .collect();
        let loads = [0, 1, 2].map(|index| {
            units_of(&units, index, 3)
                .iter()
                .map(|name| units[*name])
                .sum::<u64>()
        });
        assert!(
            loads.iter().sum::<u64>() == 210 && loads.iter().all(|load| load.abs_diff(70) <= 2),
            "{loads:?}"
        );
    }
}
