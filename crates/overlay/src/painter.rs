//! What every mark is drawn with, and drawn from.

use hitbox::{Findings, Point, Rebound, Rect, Scene, Source};

use super::canvas::{Canvas, Ink};
use super::image::Image;
use super::marks::{Mark, Marks};
use super::style::{DARK, HIT, Style, entity_ink};

/// How many shared areas and tunnels are drawn. A heap of entities, such as an array whose profile
/// lacks `active`, has a hundred thousand, which would take seconds and show nothing more.
pub(super) const MOST_PAIR_MARKS: usize = 128;

/// For how many pictures a hit's rebounds stay on show.
const REBOUND_PICTURES: u8 = 20;
/// Of how many hits, the latest first.
const MOST_IMPACTS: usize = 2;

/// How closely an entity is involved with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    Apart,
    /// Boxes or pixels overlap, but the game is not known to count a hit.
    Contact,
    Hit,
}

/// All that is known about the picture, and which of it is wanted.
pub(super) struct Subject<'a> {
    pub scene: &'a Scene,
    pub findings: &'a Findings,
    pub marks: Marks,
    /// Whether boxes are drawn around objects instead of entities.
    pub shows_objects: bool,
    /// Each entity's closest involvement. Pairs that the game never tests do not count.
    pub closeness: Vec<Closeness>,
    /// The rebounds to show, each with the index of its entity.
    pub rebounds: Vec<(usize, Rebound)>,
}

impl<'a> Subject<'a> {
    pub fn new(
        scene: &'a Scene,
        findings: &'a Findings,
        marks: Marks,
        shows_objects: bool,
    ) -> Self {
        let closeness = vec![Closeness::Apart; scene.entities.len()];
        let mut subject = Self {
            scene,
            findings,
            marks,
            shows_objects,
            closeness,
            rebounds: Vec::new(),
        };
        for contact in scene.contacts.iter().filter(|contact| contact.collides) {
            let pair = [contact.a, contact.b];
            let is_hit = contact
                .game
                .unwrap_or(contact.hit && !subject.involves_guess(pair));
            let closeness = if is_hit {
                Closeness::Hit
            } else {
                Closeness::Contact
            };
            for entity in pair {
                subject.closeness[entity] = subject.closeness[entity].max(closeness);
            }
        }
        subject.rebounds = subject.fresh_rebounds();
        subject
    }

    /// Each entity's latest rebound, if it is fresh and the entity moved at all.
    fn fresh_rebounds(&self) -> Vec<(usize, Rebound)> {
        let mut rebounds: Vec<(usize, Rebound)> = Vec::new();
        let fresh = self
            .findings
            .impacts()
            .iter()
            .rev()
            .filter(|it| it.age < REBOUND_PICTURES);
        for impact in fresh.take(if self.shows(Mark::Rebounds) {
            MOST_IMPACTS
        } else {
            0
        }) {
            let entities = impact.parties.map(|it| self.findings.entity_of(&it));
            if entities
                .iter()
                .flatten()
                .any(|&entity| self.is_guess(entity))
            {
                continue;
            }
            for (entity, party) in entities.into_iter().zip(impact.parties) {
                let has_moved =
                    [party.before, party.after.unwrap_or_default()] != [Point::default(); 2];
                let is_new =
                    |entity: &usize| has_moved && rebounds.iter().all(|known| known.0 != *entity);
                // Once it has bounced off something else, the arrows would mislead.
                let keeps_course = |&entity: &usize| {
                    let (step, after) = (
                        self.scene.entities[entity].step,
                        party.after.unwrap_or_default(),
                    );
                    step.x.signum() * after.x + step.y.signum() * after.y >= 0
                };
                rebounds.extend(
                    entity
                        .filter(is_new)
                        .filter(keeps_course)
                        .map(|entity| (entity, party)),
                );
            }
        }
        rebounds
    }

    pub fn is_guess(&self, entity: usize) -> bool {
        let basis = self.findings.entities.get(entity);
        basis.map_or(self.scene.profile.is_none(), |basis| {
            basis.source == Source::Sprites
        })
    }

    pub fn involves_guess(&self, pair: [usize; 2]) -> bool {
        pair.into_iter().any(|entity| self.is_guess(entity))
    }

    pub fn is_shown(&self, entity: usize) -> bool {
        self.shows_objects || self.marks.has(Mark::Guesses) || !self.is_guess(entity)
    }

    /// Whether a mark of the `game` overlay is wanted.
    pub fn shows(&self, mark: Mark) -> bool {
        !self.shows_objects && self.marks.has(mark)
    }

    pub fn ink_of(&self, entity: usize) -> Ink {
        match self.closeness[entity] {
            Closeness::Hit => HIT,
            _ => entity_ink(self.scene.entities[entity].kind),
        }
    }

    /// The bounds of an entity's boxes, or failing those its art.
    pub fn body_of(&self, entity: usize) -> Option<Rect> {
        let art = || Rect::around(self.scene.art_of(entity).map(Rect::of_object));
        self.scene
            .bounds_of(&self.scene.entities[entity])
            .or_else(art)
    }
}

/// A canvas that takes game coordinates.
pub(super) struct Painter<'a> {
    pub canvas: Canvas<'a>,
    pub style: Style,
}

impl<'a> Painter<'a> {
    pub fn new(image: &'a mut Image) -> Self {
        Self {
            style: Style::new(image.size()),
            canvas: Canvas(image),
        }
    }

    pub fn dashed(&mut self, area: Rect, ink: Ink) {
        let (line, rhythm) = (self.style.line, self.style.rhythm());
        self.canvas.dashes(area, line, rhythm, ink);
    }

    /// An arrow between two output pixels.
    pub fn arrow(&mut self, tail: Point, tip: Point, ink: Ink) {
        let back = f64::from(tail.y - tip.y).atan2(f64::from(tail.x - tip.x));
        let barb = f64::from((self.style.rhythm() * 3 / 2).min((tip - tail).reach()));
        let barb_end =
            |angle: f64| tip + Point::new((barb * angle.cos()) as i32, (barb * angle.sin()) as i32);
        let ends = [tail, barb_end(back - 0.6), barb_end(back + 0.6)];
        if self.style.has_casing() {
            ends.iter()
                .for_each(|&end| self.canvas.line(end, tip, self.style.line + 2, DARK.at(55)));
        }
        ends.iter()
            .for_each(|&end| self.canvas.line(end, tip, self.style.line, ink));
    }
}
