//! Where one entity would have to be to hit another, and by how much it missed.

use serde::{Serialize, Serializer};

use crate::contacts::{Instant, Rulebook};
use crate::{Findings, Label, Point, Rect, Scene, Source};

/// A pair that the rule covers. It serialises as an item of the report's `reach`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reach {
    /// The entity that stays.
    pub a: Label,
    /// The entity that is moved.
    pub b: Label,
    /// The indexes of the two among the scene's entities.
    #[serde(skip)]
    pub entities: [usize; 2],
    /// The OAM slots of `a`'s art.
    pub a_slots: Vec<u8>,
    /// Those of `b`'s.
    pub b_slots: Vec<u8>,
    /// The moves of `b` at which the rule would count a hit, with both taken to be tested where
    /// they are drawn. They may overlap.
    #[serde(serialize_with = "as_ranges")]
    pub moves: Vec<Rect>,
    /// The shortest move of `b`, from where the game tested it, that would have been a hit. It is
    /// (0, 0) for a hit, and None if no move would do.
    #[serde(serialize_with = "as_pair")]
    pub miss: Option<Point>,
    /// The less sure of the sources of their boxes.
    pub source: Source,
}

impl Reach {
    /// None if the rule does not cover the pair.
    pub(crate) fn of(
        pair: [usize; 2],
        scene: &Scene,
        findings: &Findings,
        rules: &dyn Rulebook,
    ) -> Option<Self> {
        let rule = rules.rule(pair, Instant::Drawn)?;
        let mut moves = Vec::new();
        rules.region(pair, rule, Instant::Drawn, &mut moves);
        let entities = rule.in_order(pair);
        let [a, b] = entities.map(|index| &scene.entities[index]);
        moves
            .iter_mut()
            .for_each(|rect| *rect = rect.moved(a.position - b.position));

        let [a_early, b_early] = rule.in_order(rule.previous);
        let [a_back, b_back] = [(a, a_early), (b, b_early)].map(|(entity, is_early)| {
            entity.ghost.filter(|_| is_early).unwrap_or(entity.position) - entity.position
        });
        let tested = b_back - a_back;
        let misses = moves.iter().map(|rect| rect.nearest_to(tested) - tested);
        let [a_slots, b_slots] = entities.map(|index| scene.slots_of(index).collect());
        let [a_source, b_source] = entities.map(|index| findings.entities[index].source);
        Some(Self {
            a: a.label,
            b: b.label,
            entities,
            a_slots,
            b_slots,
            miss: misses.min_by_key(|miss| i64::from(miss.x).pow(2) + i64::from(miss.y).pow(2)),
            moves,
            source: a_source.min(b_source),
        })
    }
}

fn as_ranges<S: Serializer>(moves: &[Rect], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Ranges {
        dx: [i32; 2],
        dy: [i32; 2],
    }
    serializer.collect_seq(moves.iter().map(|rect| Ranges {
        dx: [rect.x1, rect.x2],
        dy: [rect.y1, rect.y2],
    }))
}

fn as_pair<S: Serializer>(step: &Option<Point>, serializer: S) -> Result<S::Ok, S::Error> {
    step.map(|step| [step.x, step.y]).serialize(serializer)
}
