//! Stage 5: splits the regions into boxes.
//!
//! An experiment shows only the sum of two boxes. The first sum of each kind is split to suit the
//! art, and every other box follows from that one, so the boxes add up to each region exactly.

use std::collections::BTreeMap;

use hitbox::Rect;

use crate::cast::Cast;
use crate::region::Region;
use crate::rules::{self, Cue, Rule, State, States};
use crate::tally::Tally;

/// A region that takes more boxes than this is no sum of boxes.
const MAX_BOXES: usize = 4;

/// The boxes of every kind that a rule names, as offsets from its origin.
pub(crate) struct Boxes {
    pub cues: BTreeMap<usize, Cue>,
    pub of_kind: BTreeMap<usize, KindBoxes>,
}

#[derive(Default)]
pub(crate) struct KindBoxes {
    /// Those of the state that was solved first, which serve for any that was not measured.
    pub usual: Option<Vec<Rect>>,
    pub by_state: BTreeMap<Option<State>, Vec<Rect>>,
}

/// The bounds of a kind's objects, and of their opaque pixels, as it most often looks.
#[derive(Clone, Copy)]
pub(crate) struct Art {
    pub cells: Rect,
    pub ink: Rect,
}

impl Art {
    pub fn of(cast: &Cast, kind: usize) -> Self {
        let edges = |rect: Rect| [rect.x1, rect.y1, rect.x2, rect.y2];
        let arts = cast
            .sightings_of(kind)
            .map(|(_, one)| [one.cells, one.ink].map(|rect| edges(one.offsets_of(rect))));
        let usual = Tally::from_iter(arts).winner().unwrap_or_default();
        let [cells, ink] = usual.map(|[x1, y1, x2, y2]| Rect::new(x1, y1, x2, y2));
        Self { cells, ink }
    }
}

impl Boxes {
    pub fn solve(cast: &Cast, rules: &[Rule]) -> Self {
        let mut boxes = Self {
            cues: rules::cues(rules),
            of_kind: BTreeMap::new(),
        };
        for rule in rules.iter().filter(|rule| !rule.account.usual.is_open()) {
            let arts = rule.kinds.map(|kind| Art::of(cast, kind));
            let mut cases = boxes.cases(cast, rule);
            // Two plain boxes are the safest start, and a case with a known side needs no guess.
            cases.sort_by_key(|(_, region)| region.rects().len() > 1);
            while !cases.is_empty() {
                let is_started = |(states, _): &(States, _)| {
                    (0..2).any(|side| boxes.known(rule, *states, side).is_some())
                };
                let (states, region) = cases.remove(cases.iter().position(is_started).unwrap_or(0));
                boxes.solve_case(rule, states, region, arts);
            }
        }
        for kind in rules.iter().flat_map(|rule| rule.kinds) {
            let usual = &mut boxes.of_kind.entry(kind).or_default().usual;
            usual.get_or_insert_with(|| vec![Art::of(cast, kind).ink]);
        }
        boxes
    }

    /// Whether the boxes give every region that was measured for a rule.
    pub fn add_up_to(&self, cast: &Cast, rule: &Rule) -> bool {
        self.cases(cast, rule).into_iter().all(|(states, region)| {
            let [mut a, b] = [0, 1].map(|side| self.possible(rule.kinds[side], states[side]));
            a.all(|a| b.clone().all(|b| Region::between(a, b) == *region))
        })
    }

    /// The boxes that a kind may have had. A test that did not read its cue holds in any state.
    fn possible(&self, kind: usize, state: Option<State>) -> impl Iterator<Item = &[Rect]> + Clone {
        let others = self.of_kind[&kind]
            .by_state
            .values()
            .filter(move |_| state.is_none());
        others.map(Vec::as_slice).chain([self.get(kind, state)])
    }

    pub fn get(&self, kind: usize, state: Option<State>) -> &[Rect] {
        let boxes = &self.of_kind[&kind];
        boxes
            .by_state
            .get(&state)
            .or(boxes.usual.as_ref())
            .map_or(&[], Vec::as_slice)
    }

    /// The states in which a rule was measured and their regions, the commonest first.
    fn cases<'a>(&self, cast: &Cast, rule: &Rule<'a>) -> Vec<(States, &'a Region)> {
        let cues = rule.kinds.map(|kind| self.cues.get(&kind).copied());
        let cases = rule
            .account
            .trials
            .iter()
            .map(|trial| (rules::states(cast, trial, cues), &trial.region));
        let mut ranking = Tally::from_iter(cases).ranking();
        ranking.sort_by_key(|((_, region), _)| **region != rule.account.usual);
        ranking.into_iter().map(|(case, _)| case).collect()
    }

    fn known(&self, rule: &Rule, states: States, side: usize) -> Option<Vec<Rect>> {
        let boxes = self.of_kind.get(&rule.kinds[side])?;
        let usual = boxes
            .usual
            .as_ref()
            .filter(|_| rule.account.cues[side].is_none());
        boxes.by_state.get(&states[side]).or(usual).cloned()
    }

    fn solve_case(&mut self, rule: &Rule, states: States, region: &Region, arts: [Art; 2]) {
        let few = |boxes: Option<Vec<Rect>>| boxes.filter(|boxes| boxes.len() <= MAX_BOXES);
        let solved = match [0, 1].map(|side| self.known(rule, states, side)) {
            [None, None] if rule.kinds[0] == rule.kinds[1] => [halve(region, arts[0]), None],
            [None, None] => {
                split(region, arts).map_or([None, None], |both| both.map(|one| Some(vec![one])))
            }
            [None, Some(b)] => [few(region.boxes_against(&b)), None],
            [Some(a), None] => [None, few(region.reversed().boxes_against(&a))],
            [Some(_), Some(_)] => [None, None],
        };
        for (side, boxes) in solved.into_iter().enumerate() {
            let Some(boxes) = boxes else { continue };
            let kind = self.of_kind.entry(rule.kinds[side]).or_default();
            kind.usual.get_or_insert_with(|| boxes.clone());
            kind.by_state.insert(states[side], boxes);
        }
    }
}

/// The box that makes a region with itself, in the middle of the art.
fn halve(region: &Region, art: Art) -> Option<Vec<Rect>> {
    let reach = region.bounds()?;
    let [x, y] = [
        art.ink.x1 + art.ink.x2 - reach.x2,
        art.ink.y1 + art.ink.y2 - reach.y2,
    ]
    .map(|sum| sum.div_euclid(2));
    (reach.x2 >= 0 && reach.y2 >= 0).then(|| vec![Rect::new(x, y, x + reach.x2, y + reach.y2)])
}

/// The two boxes nearest to the art whose sum is a region, if that is a rectangle.
fn split(region: &Region, arts: [Art; 2]) -> Option<[Rect; 2]> {
    let [sum] = region.rects()[..] else {
        return None;
    };
    let along = |span: fn(Rect) -> Span| {
        split_span(
            span(sum),
            arts.map(|art| span(art.cells)),
            arts.map(|art| span(art.ink)),
        )
    };
    let (xs, ys) = (
        along(|rect| [rect.x1, rect.x2]),
        along(|rect| [rect.y1, rect.y2]),
    );
    Some([0, 1].map(|side| Rect::new(xs[side][0], ys[side][0], xs[side][1], ys[side][1])))
}

/// The first and last pixel along one axis.
type Span = [i32; 2];

fn split_span(sum: Span, cells: [Span; 2], ink: [Span; 2]) -> [Span; 2] {
    let from_a = |a: Span| [a, [a[1] - sum[1], a[0] - sum[0]]];
    let from_b = |b: Span| [[sum[0] + b[1], sum[1] + b[0]], b];
    let is_within = |split: &[Span; 2]| {
        (0..2).all(|side| cells[side][0] <= split[side][0] && split[side][1] <= cells[side][1])
    };
    let misfit = |split: &[Span; 2]| {
        let edges = split.as_flattened().iter().zip(ink.as_flattened());
        edges.map(|(edge, ink)| (edge - ink).pow(2)).sum::<i32>()
    };
    // Programmers most often give one of the two its whole picture.
    let natural = [
        from_b(cells[1]),
        from_a(cells[0]),
        from_b(ink[1]),
        from_a(ink[0]),
    ];
    let shared = from_b([0, 1].map(|end| (ink[1][end] + from_a(ink[0])[1][end]).div_euclid(2)));
    let point = from_b([ink[1][0].midpoint(ink[1][1]); 2]);
    let is_sound = |split: &[Span; 2]| split.iter().all(|span| span[0] <= span[1]);
    // A shot may be a point, but something larger is seldom a sliver of its art.
    let is_sliver = |(span, ink): (&Span, Span)| {
        const SHOT: i32 = 8;
        let [span, ink] = [*span, ink].map(|[first, last]| last + 1 - first);
        ink > SHOT && 4 * span < ink
    };
    let natural = natural
        .into_iter()
        .filter(|split| !split.iter().zip(ink).any(is_sliver))
        .filter(is_sound)
        .filter(is_within)
        .min_by_key(misfit);
    natural.or(Some(shared).filter(is_sound)).unwrap_or(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_large_things_share_a_small_sum_and_neither_is_a_point() {
        let art = [[0, 15]; 2];
        assert_eq!(split_span([-7, 7], art, art), [[4, 11]; 2]);
    }
}
