//! Which request belongs to which response.

use std::io;

use crate::store::digest::fingerprint;
use crate::warc::fields::RecordType;
use crate::warc::record::Record;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Request,
    Answer,
    Neither,
}

/// The requests and responses of a list of records that belong together, by their places in the
/// list.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    partners: Vec<u32>,
    is_answer: Vec<bool>,
}

/// What pairing needs of a record: the fingerprints of its ID, of those that it names and of its URI.
pub(crate) struct PairKey {
    id: u64,
    links: Vec<u64>,
    uri: u64,
    side: Side,
}

impl Pairs {
    pub(crate) fn key_of(record: &Record) -> PairKey {
        let side = if record.is(RecordType::Request) {
            Side::Request
        } else if record.is_response_or_revisit() {
            Side::Answer
        } else {
            Side::Neither
        };
        PairKey {
            id: fingerprint(record.record_id()),
            links: record.concurrent_to().map(fingerprint).collect(),
            uri: fingerprint(record.target_uri()),
            side,
        }
    }

    /// Writers link the two in either direction, or only put them side by side, in either order.
    pub(crate) fn of_keys(keys: impl Iterator<Item = io::Result<PairKey>>) -> io::Result<Self> {
        let mut ids = Vec::new();
        let mut links = Vec::new();
        let mut sides = Vec::new();
        let mut uris = Vec::new();
        for (at, key) in keys.enumerate() {
            let key = key?;
            ids.push((key.id, at));
            links.extend(key.links.into_iter().map(|id| (at, id)));
            uris.push(key.uri);
            sides.push(key.side);
        }
        ids.sort_unstable();
        let first_with = |id: u64| {
            let (found, at) = ids.get(ids.partition_point(|(other, _)| *other < id))?;
            (*found == id).then_some(*at)
        };
        let linked = links
            .into_iter()
            .filter_map(|(at, id)| Some((at, first_with(id)?)));
        let neighbours = (1..sides.len()).map(|at| (at - 1, at));
        let mut partners = vec![NONE; sides.len()];
        for (a, b) in linked.chain(neighbours) {
            let fits = matches!(
                (sides[a], sides[b]),
                (Side::Request, Side::Answer) | (Side::Answer, Side::Request)
            );
            if fits && uris[a] == uris[b] && partners[a] == NONE && partners[b] == NONE {
                partners[a] = b as u32;
                partners[b] = a as u32;
            }
        }
        Ok(Self {
            partners,
            is_answer: sides.into_iter().map(|side| side == Side::Answer).collect(),
        })
    }

    /// Notes that a response and then its request have been added to the list.
    pub fn push_pair(&mut self) {
        let response = self.partners.len() as u32;
        self.partners.extend([response + 1, response]);
        self.is_answer.extend([true, false]);
    }

    /// The request of the response at `at`, or the response of the request there.
    pub fn partner(&self, at: usize) -> Option<usize> {
        self.partners
            .get(at)
            .filter(|partner| **partner != NONE)
            .map(|partner| *partner as usize)
    }

    /// The request of the response or the revisit at `at`.
    pub fn request(&self, at: usize) -> Option<usize> {
        let partner = self.partner(at)?;
        self.is_answer[at].then_some(partner)
    }
}
