//! The RAM search.

use debugger::{Filter, Place, RamSearch, Trigger};
use symbols::Type;

use crate::bounce::Bounce;

fn places(search: &RamSearch) -> Vec<Place> {
    search.candidates().iter().map(|it| it.place).collect()
}

#[test]
fn a_variable_is_found_by_how_it_moves() {
    let mut bounce = Bounce::at("bounce.c:76");
    let mut search = RamSearch::new(Type::integer(2, true), &bounce.machine);
    for filter in [
        Filter::Changed,
        Filter::Less,
        Filter::ChangedBy(-3),
        Filter::Equals(-5),
    ] {
        assert!(bounce.run_to(Trigger::Execute, "bounce.c:76"));
        search.filter(filter, &bounce.machine);
    }
    let balls = bounce.context().code().symbols().place("balls").unwrap();
    assert_eq!(places(&search), [balls]);
    search.filter(Filter::Unchanged, &bounce.machine);
    assert_eq!(places(&search), [balls]);
    search.filter(Filter::Greater, &bounce.machine);
    assert_eq!(places(&search), []);
}

#[test]
fn every_bank_of_cartridge_ram_is_searched() {
    let bounce = Bounce::at("score.c:15");
    let found = |value| {
        let mut search = RamSearch::new(Type::BYTE, &bounce.machine);
        search.filter(Filter::Equals(value), &bounce.machine);
        places(&search).contains(&Place::in_bank(1, 0xA000))
    };
    assert_eq!([-23, 233, 233 + 256].map(found), [true, true, false]);
}
