//! A ladder stops a fall as a ledge does, but it stands in columns and is no surface.

use std::collections::BTreeMap;

use super::lineup::Lineup;
use super::passage::{Passage, Passages};
use crate::tally::tallies;

/// The values of a picture's one-way cells, by column and row.
type Cells = BTreeMap<(i32, i32), u8>;

/// Frees the one-way values that are ladders.
pub(super) fn free(passages: &mut Passages, lineups: &[Lineup]) {
    let one_way_cells = |lineup: &Lineup| -> Cells {
        let cells = lineup.placed_matches();
        let one_way = cells.filter(|(_, it)| passages[&it.value] == Passage::OneWay);
        one_way.map(|(at, it)| ((at.x, at.y), it.value)).collect()
    };
    let pictures = Vec::from_iter(lineups.iter().map(one_way_cells));
    passages.extend(ladders(&pictures).map(|value| (value, Passage::Free)));
}

fn ladders(pictures: &[Cells]) -> impl Iterator<Item = u8> {
    let cells = pictures.iter().flat_map(|cells| {
        let stance = |(&at, &value)| (value, is_upright(cells, at));
        cells.iter().map(stance)
    });
    // A ladder's top may be part of a ledge.
    let votes = tallies(cells).into_iter();
    votes.filter_map(|(value, it)| (it.count(&true) >= it.count(&false)).then_some(value))
}

/// Whether the cell's column of one value is at least as long as its row, which may be of several.
fn is_upright(cells: &Cells, (x, y): (i32, i32)) -> bool {
    let run = |belongs: &dyn Fn(i32) -> bool| {
        let side = |sign: i32| (1..).take_while(|step| belongs(sign * step)).count();
        1 + side(1) + side(-1)
    };
    let height = run(&|step| cells.get(&(x, y + step)) == cells.get(&(x, y)));
    height > 1 && height >= run(&|step| cells.contains_key(&(x + step, y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_stands_in_columns_is_a_ladder() {
        let cases: [(&[&str], &str); 6] = [
            (&["H", "H", "H"], "H"),
            (&["[]", "[]", "[]"], "[]"),
            (&["==H==", "  H  "], "H"),
            (&["=====", "====="], ""),
            (&["=-=-=-", "=-=-=-"], ""),
            (&["= =", "   ", " = "], ""),
        ];
        for (rows, expected) in cases {
            let row = |(y, row): (i32, &&'static str)| (0..).map(move |x| (x, y)).zip(row.bytes());
            let cells = (0..).zip(rows).flat_map(row).filter(|it| it.1 != b' ');
            let found = Vec::from_iter(ladders(&[cells.collect()]));
            assert_eq!(found, expected.as_bytes(), "{rows:?}");
        }
    }
}
