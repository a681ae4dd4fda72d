//! Reaches the verdicts on each pair of entities, and finds tunnels.

use std::ops::Range;

use crate::pixels::Overlap;
use crate::{Contact, Point, Rect, Scene, Sweep, Tunnel};

/// How a game tests one pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    /// Whether the profile names the two in the other order.
    pub is_reversed: bool,
    pub edges_count: bool,
    /// Whether each is tested before it moves.
    pub previous: [bool; 2],
}

impl Rule {
    /// Any overlap is a hit.
    pub const PLAIN: Self = Self {
        is_reversed: false,
        edges_count: true,
        previous: [false; 2],
    };

    fn counts(self, a: Rect, b: Rect) -> bool {
        if self.edges_count {
            a.overlaps(b)
        } else {
            a.x1 < b.x2 && b.x1 < a.x2 && a.y1 < b.y2 && b.y1 < a.y2
        }
    }
}

/// What is known of the game, for pairs of the ids that were given to [`Referee::enter`].
pub(crate) trait Rules {
    /// None if the game never tests this pair.
    fn rule(&self, ids: [usize; 2]) -> Option<Rule>;
    /// The game's own verdict.
    fn game(&self, ids: [usize; 2]) -> Option<bool>;
}

/// With no profile, boxes that overlap are a hit.
impl Rules for () {
    fn rule(&self, _: [usize; 2]) -> Option<Rule> {
        Some(Rule::PLAIN)
    }

    fn game(&self, _: [usize; 2]) -> Option<bool> {
        None
    }
}

/// An entity's boxes in one tick.
#[derive(Clone, Debug)]
pub(crate) struct Stance {
    offsets: Range<usize>,
    bounds: Option<Rect>,
    /// After it moved, and before.
    positions: [Point; 2],
}

impl Stance {
    fn position(&self, previous: bool) -> Point {
        self.positions[usize::from(previous)]
    }
}

#[derive(Clone, Debug)]
struct Body {
    id: usize,
    this_tick: Option<Stance>,
    last_tick: Option<Stance>,
    /// Its part of [`Referee::art`].
    art: Range<usize>,
}

/// Judges one scene after another in the same memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Referee {
    /// One for each entity of the scene.
    bodies: Vec<Body>,
    /// For each, an area outside which it can have no contact or tunnel.
    reaches: Vec<Rect>,
    offsets: Vec<Rect>,
    /// Indexes of objects, those of one entity side by side.
    art: Vec<usize>,
    overlap: Overlap,
}

/// Overlaps nothing, and vanishes in a union.
const NOWHERE: Rect = Rect::new(i32::MAX, i32::MAX, i32::MIN, i32::MIN);
const EVERYWHERE: Rect = Rect::new(i32::MIN, i32::MIN, i32::MAX, i32::MAX);

impl Referee {
    /// Boxes with these offsets from `position`, or from `previous` if a rule says so.
    pub fn stance(
        &mut self,
        offsets: impl Iterator<Item = Rect>,
        position: Point,
        previous: Point,
    ) -> Stance {
        let first = self.offsets.len();
        self.offsets.extend(offsets);
        Stance {
            offsets: first..self.offsets.len(),
            bounds: Rect::around(self.offsets[first..].iter().copied()),
            positions: [position, previous],
        }
    }

    /// Adds the scene's next entity. One that the game says was hit is judged against all.
    pub fn enter(&mut self, id: usize, [this_tick, last_tick]: [Option<Stance>; 2], was_hit: bool) {
        let mut reach = if was_hit { EVERYWHERE } else { NOWHERE };
        for stance in [&this_tick, &last_tick].into_iter().flatten() {
            if let Some(bounds) = stance.bounds {
                reach = stance
                    .positions
                    .iter()
                    .fold(reach, |all, &at| all.union(bounds.moved(at)));
            }
        }
        self.reaches.push(reach);
        self.bodies.push(Body {
            id,
            this_tick,
            last_tick,
            art: 0..0,
        });
    }

    /// Fills in the scene's contacts, overlap and tunnels, and gets ready for the next scene.
    pub fn judge(&mut self, scene: &mut Scene, rules: &impl Rules) {
        self.take_in_what_is_drawn(scene);
        for a in 0..self.bodies.len() {
            for b in a + 1..self.bodies.len() {
                if self.reaches[a].overlaps(self.reaches[b]) {
                    self.judge_pair(scene, rules, [a, b]);
                }
            }
        }
        self.bodies.clear();
        self.reaches.clear();
        self.offsets.clear();
        self.art.clear();
        self.overlap.clear();
    }

    fn take_in_what_is_drawn(&mut self, scene: &Scene) {
        // A counting sort of the objects by owner.
        scene
            .owners
            .iter()
            .flatten()
            .for_each(|&owner| self.bodies[owner].art.end += 1);
        let mut total = 0;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            let first = total;
            total += body.art.end;
            body.art = first..first;
            let bounds = scene.bounds_of(&scene.entities[index]).unwrap_or(NOWHERE);
            self.reaches[index] = self.reaches[index].union(bounds);
        }
        self.art.resize(total, 0);
        for (index, (drawn, owner)) in scene.objects.iter().zip(&scene.owners).enumerate() {
            if let &Some(owner) = owner {
                self.art[self.bodies[owner].art.end] = index;
                self.bodies[owner].art.end += 1;
                self.reaches[owner] = self.reaches[owner].union(Rect::of_object(drawn));
            }
        }
    }

    fn judge_pair(&mut self, scene: &mut Scene, rules: &impl Rules, pair: [usize; 2]) {
        let bodies = pair.map(|index| &self.bodies[index]);
        let ids = bodies.map(|body| body.id);
        let (rule, game) = (rules.rule(ids), rules.game(ids));

        let [ours, theirs] = pair.map(|index| scene.boxes_of(&scene.entities[index]));
        let boxes = ours
            .iter()
            .any(|a| theirs.iter().any(|b| a.rect.overlaps(b.rect)));
        let mut pixel = false;
        for &one in &self.art[bodies[0].art.clone()] {
            for &other in &self.art[bodies[1].art.clone()] {
                let objects = &scene.objects;
                pixel |= self
                    .overlap
                    .add(&objects[one], &objects[other], &mut scene.overlap);
            }
        }
        let this_tick = rule.and_then(|rule| Test::new(rule, bodies.map(|b| &b.this_tick)));
        let hit = this_tick.is_some_and(|test| test.hits(&self.offsets));

        let [first, second] = if rule.is_some_and(|rule| rule.is_reversed) {
            [1, 0]
        } else {
            [0, 1]
        };
        if boxes || pixel || hit || game == Some(true) {
            let (a, b, collides) = (pair[first], pair[second], rule.is_some());
            scene.contacts.push(Contact {
                a,
                b,
                collides,
                boxes,
                pixel,
                hit,
                game,
            });
        }
        if !hit
            && game != Some(true)
            && let Some(this_tick) = this_tick
            && let Some(last_tick) = Test::new(this_tick.rule, bodies.map(|b| &b.last_tick))
            && this_tick.tunnels_from(last_tick, &self.offsets)
        {
            let sweep = |side: usize| {
                let bounds = this_tick.stances[side].bounds.unwrap_or_default();
                let [from, to] = [last_tick, this_tick].map(|test| bounds.moved(test.at[side]));
                Sweep {
                    entity: pair[side],
                    from,
                    to,
                }
            };
            scene.tunnels.push(Tunnel {
                a: sweep(first),
                b: sweep(second),
            });
        }
    }
}

/// A pair as the game tested it in one tick.
#[derive(Clone, Copy)]
struct Test<'a> {
    rule: Rule,
    stances: [&'a Stance; 2],
    at: [Point; 2],
}

impl<'a> Test<'a> {
    fn new(rule: Rule, [one, other]: [&'a Option<Stance>; 2]) -> Option<Self> {
        let stances = [one.as_ref()?, other.as_ref()?];
        let at = [0, 1].map(|side| stances[side].position(rule.previous[side]));
        Some(Self { rule, stances, at })
    }

    /// The first's position, seen from the second.
    fn gap(self) -> Point {
        self.at[0] - self.at[1]
    }

    /// Whether any box of the first, moved by `gap`, and any box of the second pass `test`.
    fn any(self, offsets: &[Rect], gap: Point, test: impl Fn(Rect, Rect) -> bool) -> bool {
        let [ours, theirs] = self.stances.map(|stance| &offsets[stance.offsets.clone()]);
        ours.iter()
            .any(|a| theirs.iter().any(|&b| test(a.moved(gap), b)))
    }

    fn hits(self, offsets: &[Rect]) -> bool {
        self.any(offsets, self.gap(), |a, b| self.rule.counts(a, b))
    }

    /// Whether this miss and the one before had a hit on the way between them.
    fn tunnels_from(self, last: Self, offsets: &[Rect]) -> bool {
        let step = self.gap() - last.gap();
        // Where edges do not count, the second box is in effect a pixel smaller all round.
        let margin = -i32::from(!self.rule.edges_count);
        step.reach() > 1
            && self.any(offsets, last.gap(), |a, b| a.sweeps(step, b.grown(margin)))
            && !last.hits(offsets)
            // A new pose that would have touched at the old place has not passed through.
            && !self.any(offsets, last.gap(), |a, b| self.rule.counts(a, b))
    }
}
