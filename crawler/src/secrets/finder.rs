//! Searches for any of a set of words that keeps growing, as when a site renews a cookie with each response.

use std::cmp::Reverse;

use aho_corasick::{AhoCorasick, MatchKind};

/// Its automata cover runs of the words whose lengths are powers of two. So there are few of them, and
/// a word is built into few.
#[derive(Default)]
pub(crate) struct Finder {
    words: Vec<(Vec<u8>, usize)>,
    /// Each with the place of its first word.
    automata: Vec<(usize, AhoCorasick)>,
}

impl Finder {
    /// Adds a word, which finds tell by its `number`.
    pub fn add(&mut self, word: &[u8], number: usize) {
        self.words.push((word.into(), number));
        let first = self.words.len() - (1 << self.words.len().trailing_zeros());
        let words = self.words[first..].iter().map(|(word, _)| word);
        let built = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(words);
        self.automata.retain(|(start, _)| *start < first);
        // Only gigabytes of words could not be built.
        self.automata
            .extend(built.map(|automaton| (first, automaton)));
    }

    /// The start and the number of each word in `text`. Of two that overlap, the first or else the longer counts.
    pub fn find(&self, text: &[u8]) -> Vec<(usize, usize)> {
        let mut all = Vec::new();
        for (first, automaton) in &self.automata {
            all.extend(automaton.find_iter(text).map(|found| {
                let (_, number) = self.words[first + found.pattern().as_usize()];
                (found.start(), Reverse(found.end()), number)
            }));
        }
        all.sort_unstable();
        let mut free = 0;
        all.retain(|&(start, Reverse(end), _)| {
            let is_free = start >= free;
            free = if is_free { end } else { free };
            is_free
        });
        all.into_iter()
            .map(|(start, _, number)| (start, number))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_is_found_however_many_follow_it() {
        let mut finder = Finder::default();
        for count in 1..40 {
            finder.add(format!("w{count}").as_bytes(), count);
            let text = String::from_iter((1..=count).map(|number| format!("w{number:<3}")));
            let expect = Vec::from_iter((0..count).map(|at| (at * 4, at + 1)));
            assert_eq!(finder.find(text.as_bytes()), expect);
        }
    }
}
