//! Reaches the verdicts on each pair of entities, and finds tunnels.

use std::ops::Range;

use crate::motion::Hit;
use crate::pixels::Overlap;
use crate::{Contact, Point, Rect, Scene, Sweep, Tunnel};

/// How a game tests one pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    /// The index of its table among the profile's pairs.
    pub table: Option<usize>,
    /// Whether the profile names the two in the other order.
    pub is_reversed: bool,
    /// Whether each is tested before it moves.
    pub previous: [bool; 2],
}

impl Rule {
    /// Any overlap is a hit.
    pub const PLAIN: Self = Self {
        table: None,
        is_reversed: false,
        previous: [false; 2],
    };

    /// What belongs to each of the pair, with `a`'s first.
    pub fn in_order<T>(self, [one, other]: [T; 2]) -> [T; 2] {
        if self.is_reversed {
            [other, one]
        } else {
            [one, other]
        }
    }
}

/// A picture may show part of a tick, and so differ from the last whole one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instant {
    Drawn,
    ThisTick,
    LastTick,
}

/// What is known of how the game tests pairs of a scene's entities.
pub(crate) trait Rulebook {
    /// None if the game does not test this pair.
    fn rule(&self, entities: [usize; 2], instant: Instant) -> Option<Rule>;
    /// Sets `region` to the positions of `b`, seen from `a`, that are a hit.
    fn region(&self, entities: [usize; 2], rule: Rule, instant: Instant, region: &mut Vec<Rect>);
    /// The game's own verdict.
    fn game(&self, entities: [usize; 2]) -> Option<bool>;
}

/// The moves of `theirs` at which it shares a pixel with `ours`.
pub(crate) fn meeting_region(ours: Rect, theirs: Rect) -> Rect {
    Rect::new(
        ours.x1 - theirs.x2,
        ours.y1 - theirs.y2,
        ours.x2 - theirs.x1,
        ours.y2 - theirs.y1,
    )
}

/// An entity in one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    /// The bounds of its boxes, from its position.
    pub bounds: Option<Rect>,
    /// After it moved, and before.
    pub positions: [Point; 2],
}

#[derive(Clone, Debug)]
struct Body {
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
    region: Vec<Rect>,
    /// Indexes of objects, those of one entity side by side.
    art: Vec<usize>,
    overlap: Overlap,
}

/// Overlaps nothing, and vanishes in a union.
const NOWHERE: Rect = Rect::new(i32::MAX, i32::MAX, i32::MIN, i32::MIN);
const EVERYWHERE: Rect = Rect::new(i32::MIN, i32::MIN, i32::MAX, i32::MAX);

impl Referee {
    /// Adds the scene's next entity. Its pairs' own boxes and regions lie within `pair_reach` of
    /// its position. One that the game says was hit is judged against all.
    pub fn enter(&mut self, stances: [Option<Stance>; 2], pair_reach: Option<i32>, was_hit: bool) {
        let mut reach = if was_hit { EVERYWHERE } else { NOWHERE };
        let in_pairs = pair_reach.map(|reach| Rect::default().grown(reach));
        for stance in stances.iter().flatten() {
            if let Some(bounds) = Rect::around(stance.bounds.into_iter().chain(in_pairs)) {
                let places = stance.positions.iter().map(|&at| bounds.moved(at));
                reach = places.fold(reach, Rect::union);
            }
        }
        let [this_tick, last_tick] = stances;
        self.reaches.push(reach);
        self.bodies.push(Body {
            this_tick,
            last_tick,
            art: 0..0,
        });
    }

    /// Fills in the scene's contacts, overlap and tunnels, lists its `hits`, and gets ready for
    /// the next scene.
    pub fn judge(&mut self, scene: &mut Scene, hits: &mut Vec<Hit>, rules: &impl Rulebook) {
        self.take_in_what_is_drawn(scene);
        for a in 0..self.bodies.len() {
            for b in a + 1..self.bodies.len() {
                if self.reaches[a].overlaps(self.reaches[b]) {
                    self.judge_pair(scene, hits, rules, [a, b]);
                }
            }
        }
        self.bodies.clear();
        self.reaches.clear();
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

    fn judge_pair(
        &mut self,
        scene: &mut Scene,
        hits: &mut Vec<Hit>,
        rules: &impl Rulebook,
        pair: [usize; 2],
    ) {
        let [ours, theirs] = pair.map(|index| scene.boxes_of(&scene.entities[index]));
        let boxes = ours
            .iter()
            .any(|a| theirs.iter().any(|b| a.rect.overlaps(b.rect)));
        let pixel = self.add_overlap(scene, pair);
        let (rule, game) = (rules.rule(pair, Instant::ThisTick), rules.game(pair));
        let test = rule.and_then(|rule| Test::new(rule, pair.map(|it| self.bodies[it].this_tick)));
        let hit = test.is_some_and(|test| {
            rules.region(pair, test.rule, Instant::ThisTick, &mut self.region);
            self.is_in_region(test.gap())
        });

        let [a, b] = rule.unwrap_or(Rule::PLAIN).in_order(pair);
        if boxes || pixel || hit || game == Some(true) {
            let collides = rule.is_some();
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
        if let Some(rule) = rule.filter(|_| hit) {
            hits.push(Hit {
                entities: [a, b],
                previous: rule.in_order(rule.previous),
            });
        }
        if let Some(miss) = test.filter(|_| !hit && game != Some(true)) {
            scene.tunnels.extend(self.tunnel(rules, pair, miss));
        }
    }

    /// Adds the pixels on which both are opaque to the scene. True if there are any.
    fn add_overlap(&mut self, scene: &mut Scene, pair: [usize; 2]) -> bool {
        let [ours, theirs] = pair.map(|index| &self.art[self.bodies[index].art.clone()]);
        let (objects, mut met) = (&scene.objects, false);
        for &one in ours {
            for &other in theirs {
                met |= self
                    .overlap
                    .add(&objects[one], &objects[other], &mut scene.overlap);
            }
        }
        met
    }

    fn is_in_region(&self, gap: Point) -> bool {
        self.region.iter().any(|rect| rect.contains(gap))
    }

    /// The way from the last tick's miss to this one's, whose region is at hand, if a hit lay on it.
    fn tunnel(&mut self, rules: &impl Rulebook, pair: [usize; 2], miss: Test) -> Option<Tunnel> {
        let last = Test::new(miss.rule, pair.map(|it| self.bodies[it].last_tick))?;
        let (start, step) = (Rect::default().moved(last.gap()), miss.gap() - last.gap());
        let crosses = step.reach() > 1 && self.region.iter().any(|&rect| start.sweeps(step, rect));
        // A new pose that would have touched at the old place has not passed through.
        if !crosses || self.is_in_region(last.gap()) {
            return None;
        }
        let last_rule = rules.rule(pair, Instant::LastTick)?;
        rules.region(pair, last_rule, Instant::LastTick, &mut self.region);
        let was_hit = self.is_in_region(
            Test {
                rule: last_rule,
                ..last
            }
            .gap(),
        );
        let [a, b] = miss.rule.in_order([0, 1]).map(|side| {
            let bounds = miss.bounds[side].unwrap_or_default();
            let [from, to] = [last, miss].map(|test| bounds.moved(test.at[side]));
            Sweep {
                entity: pair[side],
                from,
                to,
            }
        });
        (!was_hit).then_some(Tunnel { a, b })
    }
}

/// A pair as the game tested it in one tick.
#[derive(Clone, Copy)]
struct Test {
    rule: Rule,
    bounds: [Option<Rect>; 2],
    at: [Point; 2],
}

impl Test {
    fn new(rule: Rule, [one, other]: [Option<Stance>; 2]) -> Option<Self> {
        let stances = [one?, other?];
        Some(Self {
            rule,
            bounds: stances.map(|stance| stance.bounds),
            at: [0, 1].map(|side| stances[side].positions[usize::from(rule.previous[side])]),
        })
    }

    /// The position of `b`, seen from `a`.
    fn gap(self) -> Point {
        let [a, b] = self.rule.in_order(self.at);
        b - a
    }
}
