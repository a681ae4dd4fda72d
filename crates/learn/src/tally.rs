//! Counting votes. Ties go to the least key, so results never depend on the order of counting.

use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub(crate) struct Tally<K>(BTreeMap<K, usize>);

impl<K> Default for Tally<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Clone> Tally<K> {
    pub fn add(&mut self, key: K) {
        *self.0.entry(key).or_default() += 1;
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    pub fn count(&self, key: &K) -> usize {
        self.0.get(key).copied().unwrap_or(0)
    }

    /// The keys and their votes, the most first.
    pub fn ranking(&self) -> Vec<(K, usize)> {
        let mut ranking: Vec<_> = self.0.clone().into_iter().collect();
        ranking.sort_by_key(|&(_, votes)| Reverse(votes));
        ranking
    }

    pub fn winner(&self) -> Option<K> {
        self.winner_with(0)
    }

    /// The winner, if it has this share of the votes.
    pub fn winner_with(&self, percent: usize) -> Option<K> {
        let (key, votes) = self.0.iter().min_by_key(|&(_, votes)| Reverse(votes))?;
        (votes * 100 >= self.total() * percent).then(|| key.clone())
    }

    pub fn winning_votes(&self) -> usize {
        self.0.values().copied().max().unwrap_or(0)
    }
}

impl<K: Ord + Clone> FromIterator<K> for Tally<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut tally = Self::default();
        keys.into_iter().for_each(|key| tally.add(key));
        tally
    }
}

/// A tally for each of several questions.
pub(crate) fn tallies<Q: Ord, K: Ord + Clone>(
    votes: impl IntoIterator<Item = (Q, K)>,
) -> BTreeMap<Q, Tally<K>> {
    let mut tallies = BTreeMap::<Q, Tally<K>>::new();
    for (question, key) in votes {
        tallies.entry(question).or_default().add(key);
    }
    tallies
}

/// The items of each key, in the order that they came.
pub(crate) fn grouped<K: Ord, T>(items: impl IntoIterator<Item = (K, T)>) -> BTreeMap<K, Vec<T>> {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    for (key, item) in items {
        groups.entry(key).or_default().push(item);
    }
    groups
}
