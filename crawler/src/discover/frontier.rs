//! The pages that a crawl knows of. It hands them out in the order in which they were found, a few
//! of each site at a time. Which pages it comes to does not depend on the order in which they
//! finish.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::discover::reference::{Reference, Role};
use crate::discover::scope::Scope;
use crate::discover::site::site_of;

/// How many times in a row a page may send the reader on, by script or by `<meta>`.
const MAX_FORWARDS: u32 = 3;

/// A page to visit. A finished crawl saves those that have failed, so a new field needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Its URL.
    pub url: Url,
    /// Whether the user has named it, or a page that sends its reader on to it.
    pub is_seed: bool,
    /// Whether it may have a private address.
    pub is_trusted: bool,
    depth: u32,
    forwards: u32,
}

/// Where a page leads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PageLinks {
    /// Its links, each with whether it may lead to a private address.
    pub links: Vec<(Url, bool)>,
    /// The page that it sends its reader on to, likewise.
    pub forward: Option<(Url, bool)>,
    /// Those of its links that would act in the user's name, by their text or their attributes.
    #[serde(default)]
    pub acting: Vec<Url>,
}

impl PageLinks {
    /// Those among `named`. One can only act where the crawl `is_signed_in`.
    pub fn among(named: &[Reference], is_signed_in: impl Fn(&Url) -> bool) -> Self {
        let links = named.iter().filter(|named| named.role == Role::Link);
        let acting = links
            .clone()
            .filter(|link| link.acts && is_signed_in(&link.url));
        Self {
            acting: acting.map(|link| link.url.clone()).collect(),
            links: links
                .map(|link| (link.url.clone(), link.is_trusted))
                .unique()
                .collect(),
            forward: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum State {
    TooDeep,
    Waiting,
    Taken,
    Done,
    LeftOut(String),
}

struct Node {
    entry: Entry,
    state: State,
    /// Its links, and how many steps each is. With them, a shorter way to it that is found later
    /// also counts.
    links: Vec<(usize, u32)>,
}

#[derive(Default)]
struct Site {
    waiting: BTreeSet<usize>,
    taken: usize,
}

/// The pages of a crawl: those to come, and those that are done.
pub struct Frontier<'a> {
    scope: &'a Scope,
    max_depth: Option<u32>,
    per_site: usize,
    nodes: Vec<Node>,
    known: HashMap<Url, usize>,
    sites: HashMap<String, Site>,
    /// The first waiting page of each site that may have another taken.
    ready: BTreeSet<usize>,
    waiting: usize,
}

impl<'a> Frontier<'a> {
    /// A frontier of `seeds` that hands out at most `per_site` pages of one site at a time.
    pub fn new(seeds: &[Url], scope: &'a Scope, max_depth: Option<u32>, per_site: usize) -> Self {
        let (nodes, known, sites, ready) = Default::default();
        let mut frontier = Self {
            scope,
            max_depth,
            per_site,
            nodes,
            known,
            sites,
            ready,
            waiting: 0,
        };
        for url in seeds {
            frontier.add(Entry {
                url: url.clone(),
                is_seed: true,
                is_trusted: true,
                depth: 0,
                forwards: 0,
            });
        }
        frontier
    }

    /// Adds a page that a sitemap lists, if it is in scope.
    pub fn add_listed(&mut self, url: Url, is_trusted: bool) {
        if self.scope.contains(&url) {
            self.add(Entry {
                url,
                is_seed: false,
                is_trusted,
                depth: 0,
                forwards: 0,
            });
        }
    }

    /// How a page was reached, if it is known.
    pub fn entry(&self, url: &Url) -> Option<Entry> {
        Some(self.nodes[self.place(url)?].entry.clone())
    }

    fn set(&mut self, at: usize, state: State) {
        let node = &mut self.nodes[at];
        let site = self.sites.entry(site_of(&node.entry.url)).or_default();
        site.waiting.first().map(|first| self.ready.remove(first));
        site.taken = site.taken + usize::from(state == State::Taken)
            - usize::from(node.state == State::Taken);
        let _ = if state == State::Waiting {
            site.waiting.insert(at)
        } else {
            site.waiting.remove(&at)
        };
        if site.taken < self.per_site {
            self.ready.extend(site.waiting.first());
        }
        self.waiting = self.waiting + usize::from(state == State::Waiting)
            - usize::from(node.state == State::Waiting);
        node.state = state;
    }

    /// Adds a page, such as an [entry](Self::entry) of another frontier, and gives its
    /// [place](Self::place).
    pub fn add(&mut self, entry: Entry) -> usize {
        let at = *self
            .known
            .entry(entry.url.clone())
            .or_insert(self.nodes.len());
        if at == self.nodes.len() {
            self.nodes.push(Node {
                entry: Entry {
                    depth: u32::MAX,
                    ..entry.clone()
                },
                state: State::TooDeep,
                links: Vec::new(),
            });
        }
        let node = &mut self.nodes[at];
        let gains =
            (entry.is_seed && !node.entry.is_seed) || (entry.is_trusted && !node.entry.is_trusted);
        node.entry.is_seed |= entry.is_seed;
        node.entry.is_trusted |= entry.is_trusted;
        if gains && matches!(node.state, State::LeftOut(_)) {
            self.set(at, State::Waiting);
        }
        let mut nearer = vec![(at, entry.depth)];
        while let Some((at, depth)) = nearer.pop() {
            let node = &mut self.nodes[at];
            if depth < node.entry.depth {
                node.entry.depth = depth;
                nearer.extend(
                    node.links
                        .iter()
                        .map(|&(link, steps)| (link, depth.saturating_add(steps))),
                );
                if node.state == State::TooDeep && self.max_depth.is_none_or(|most| depth <= most) {
                    self.set(at, State::Waiting);
                }
            }
        }
        at
    }

    /// Whether [`take`](Self::take) has a page now.
    pub fn is_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    /// The next page. It has to be [finished](Self::finish), [left out](Self::leave_out) or [put
    /// back](Self::put_back).
    pub fn take(&mut self) -> Option<Entry> {
        let at = *self.ready.first()?;
        self.set(at, State::Taken);
        Some(self.nodes[at].entry.clone())
    }

    /// Notes that a page is done, and takes up where it leads. It may be one that an earlier
    /// process took.
    pub fn finish(&mut self, url: &Url, found: &PageLinks) {
        let at = self.add(Entry {
            url: url.clone(),
            is_seed: false,
            is_trusted: false,
            depth: u32::MAX - 1,
            forwards: 0,
        });
        self.set(at, State::Done);
        let from = self.nodes[at].entry.clone();
        let scope = self.scope;
        let forward = found
            .forward
            .iter()
            .filter(|(url, _)| from.forwards < MAX_FORWARDS && !scope.excludes(url));
        let links = found.links.iter().filter(|(url, _)| scope.contains(url));
        for ((url, is_trusted), steps) in forward
            .map(|link| (link, 0))
            .chain(links.map(|link| (link, 1)))
        {
            let link = self.add(Entry {
                url: url.clone(),
                is_seed: from.is_seed && steps == 0,
                is_trusted: *is_trusted,
                depth: from.depth.saturating_add(steps),
                forwards: if steps == 0 { from.forwards + 1 } else { 0 },
            });
            self.nodes[at]
                .links
                .extend(self.max_depth.map(|_| (link, steps)));
        }
    }

    /// Notes that a page is not to be visited.
    pub fn leave_out(&mut self, url: &Url, reason: String) {
        if let Some(at) = self.known.get(url).copied() {
            self.set(at, State::LeftOut(reason));
        }
    }

    /// Makes a page wait again.
    pub fn put_back(&mut self, url: &Url) {
        if let Some(at) = self.known.get(url).copied() {
            self.set(at, State::Waiting);
        }
    }

    /// A page's place in the order in which pages were found.
    pub fn place(&self, url: &Url) -> Option<usize> {
        self.known.get(url).copied()
    }

    /// Whether a page is in scope and within the depth.
    pub fn reaches(&self, url: &Url) -> bool {
        self.place(url)
            .is_some_and(|at| self.nodes[at].state != State::TooDeep)
    }

    /// How many pages are waiting.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// The pages that were left out, each with the reason; and those that are waiting, with none.
    pub fn unvisited(&self) -> impl Iterator<Item = (&Url, Option<&str>)> {
        self.nodes.iter().filter_map(|node| match &node.state {
            State::Waiting => Some((&node.entry.url, None)),
            State::LeftOut(reason) => Some((&node.entry.url, Some(reason.as_str()))),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Extent;

    #[test]
    fn the_depth_of_a_page_does_not_depend_on_which_pages_finish_first() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let urls: Vec<Url> = (0..30)
                .map(|page| {
                    format!("http://h{}.a.test/{page}", page % 3)
                        .parse()
                        .unwrap()
                })
                .collect();
            let links: Vec<[usize; 2]> = (0..30)
                .map(|_| [random.usize(..30), random.usize(..30)])
                .collect();
            let mut expected = BTreeSet::from([0]);
            (0..3).for_each(|_| {
                expected.extend(expected.clone().into_iter().flat_map(|page| links[page]))
            });

            let scope = Scope::new(
                &["http://a.test/".parse().unwrap()],
                Extent::Domain,
                Vec::new(),
                Vec::new(),
            );
            let mut frontier = Frontier::new(&urls[..1], &scope, Some(3), 2);
            let mut taken = Vec::new();
            let mut done = Vec::new();
            loop {
                taken.extend(
                    std::iter::from_fn(|| frontier.take())
                        .map(|entry| urls.iter().position(|url| *url == entry.url).unwrap()),
                );
                assert!(
                    (0..3).all(|site| taken.iter().filter(|page| *page % 3 == site).count() <= 2)
                );
                let Some(at) = random.choice(0..taken.len()) else {
                    break;
                };
                let page = taken.swap_remove(at);
                let onward = PageLinks {
                    links: links[page].map(|link| (urls[link].clone(), false)).into(),
                    ..PageLinks::default()
                };
                frontier.finish(&urls[page], &onward);
                done.push(page);
            }
            done.sort();
            assert_eq!(done, Vec::from_iter(expected), "seed {seed}");
        }
    }
}
