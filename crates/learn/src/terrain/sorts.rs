//! Values that the game's code treats alike. One trial then speaks for them all, even for those
//! that the play never showed.

use std::collections::{BTreeMap, BTreeSet};

use bus::Machine;
use rayon::prelude::*;

use super::packing::Packing;
use super::probes::path_after_reading;

/// A console that is about to read a cell.
pub(super) struct Reading {
    pub machine: Machine,
    pub packing: Packing,
}

/// For each value, the least one after which the code takes the same paths.
pub(super) struct Sorts(BTreeMap<u8, u8>);

impl Sorts {
    pub fn of(readings: &[Reading], values: &[u8]) -> Self {
        let paths = |&value: &u8| {
            let path = |it: &Reading| path_after_reading(&it.machine, it.packing.repeated(value));
            (value, Vec::from_iter(readings.iter().map(path)))
        };
        let paths: BTreeMap<_, _> = values.par_iter().map(paths).collect();
        let mut least = BTreeMap::new();
        let sort = |(value, paths)| (value, *least.entry(paths).or_insert(value));
        Self(paths.into_iter().map(sort).collect())
    }

    pub fn first_of_each(&self, values: &[u8]) -> Vec<u8> {
        let mut sorts = BTreeSet::new();
        let is_new = |value: &u8| sorts.insert(self.0[value]);
        values.iter().copied().filter(is_new).collect()
    }

    /// What is `known` of some values, given to all of their sorts. None if two of one sort
    /// differ, as they do when the game makes up its mind later than was looked.
    pub fn spread<T: Copy + Eq>(&self, known: &BTreeMap<u8, T>) -> Option<BTreeMap<u8, T>> {
        let by_sort: BTreeMap<_, _> = known.iter().map(|(it, &fact)| (self.0[it], fact)).collect();
        let agree = known.iter().all(|(it, fact)| by_sort[&self.0[it]] == *fact);
        let fact = |(&value, sort)| Some((value, *by_sort.get(sort)?));
        agree.then(|| self.0.iter().filter_map(fact).collect())
    }
}
