//! The words on the overlay: names, slot numbers and the lamps.

use std::borrow::Cow;

use hitbox::{Contact, Point, Rect, Scene, ZoneKind};

use super::boxes::dropped_part;
use super::canvas::{Ink, rect_at};
use super::level::{beyond_edge, zone_ink};
use super::marks::Mark;
use super::painter::{Closeness, Painter, Subject};
use super::style::{BOX, DARK, FAULT, HIT, LIGHT, MUTED, PIXEL, entity_ink, font_at};

/// In a picture with more entities than this, only one of each kind and those in contact are named.
const CROWD: usize = 5;
/// From this scale on, a slot's number leaves most of its object in view.
const SLOT_NUMBER_SCALE: i32 = 4;
const GUESSES: &str = "GUESSES";

/// A word to put next to something.
struct Tag<'a> {
    text: Cow<'a, str>,
    /// What it names, in output pixels.
    subject: Rect,
    ink: Ink,
}

/// How brightly a verdict's lamp shines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lamp {
    Out,
    /// True, but only of pairs that the game never tests.
    Dim,
    Lit,
}

impl Painter<'_> {
    pub fn words(&mut self, subject: &Subject<'_>) {
        if subject.shows_objects && self.style.scale >= SLOT_NUMBER_SCALE {
            self.slot_numbers(subject.scene);
        }
        let mut taken = Vec::from_iter(self.lamps(subject));
        let tags = self.tags(subject);
        let boxes = subject
            .scene
            .boxes
            .iter()
            .map(|it| self.style.area_of(it.rect));
        let marked = Vec::from_iter(tags.iter().map(|tag| tag.subject).chain(boxes));
        for tag in &tags {
            if let Some(place) = self.place(tag, &marked, &taken) {
                self.chip(place, &tag.text, tag.ink, DARK);
                taken.push(place);
            }
        }
    }

    fn slot_numbers(&mut self, scene: &Scene) {
        let font = font_at((self.style.scale / 3).min(3) + self.style.scale / 12);
        for drawn in &scene.objects {
            let text = drawn.slot.to_string();
            let corner = self
                .style
                .area_of(Rect::of_object(drawn))
                .grown(-self.style.line)
                .corner();
            let plate = rect_at(corner, font.width(&text) + 1, font.height() + 1);
            self.canvas.fill(plate, DARK.at(70));
            self.canvas
                .text(corner + Point::new(1, 1), &text, font, LIGHT);
        }
    }

    /// Faults first, since the first tags get the best places.
    fn tags<'a>(&self, subject: &Subject<'a>) -> Vec<Tag<'a>> {
        let (scene, mut tags) = (subject.scene, Vec::new());
        let mut add = |text: Cow<'a, str>, rect: Option<Rect>, ink| {
            if let Some(rect) = rect.and_then(|rect| rect.intersection(Rect::SCREEN)) {
                let subject = self.style.area_of(rect);
                tags.push(Tag { text, subject, ink });
            }
        };
        for ways in subject.tunnels() {
            add(
                if subject.involves_guess(ways.map(|way| way.entity)) {
                    "tunnel?"
                } else {
                    "tunnel"
                }
                .into(),
                Rect::around(ways.map(|way| way.from.union(way.to))),
                FAULT,
            );
        }
        add(
            "dropped".into(),
            scene.objects.iter().find_map(dropped_part),
            FAULT,
        );
        // Art holds still while poses change the boxes, so a tag does too.
        let whole = |index: usize| {
            let boxes = scene
                .bounds_of(&scene.entities[index])
                .filter(|_| !subject.shows_objects);
            let art = scene.art_of(index).map(Rect::of_object);
            boxes
                .filter(|_| subject.is_guess(index))
                .or_else(|| Rect::around(art.chain(boxes)))
        };
        let marked_if_estimated =
            |index: usize, text: Cow<'a, str>| match subject.findings.entities.get(index) {
                Some(basis) if basis.is_estimated => format!("~{text}").into(),
                _ => text,
            };
        // At the game's own resolution, numbers would bury the picture.
        let rebounds = if self.style.scale > 1 {
            &subject.rebounds[..]
        } else {
            &[]
        };
        for (index, rebound) in rebounds {
            add(
                marked_if_estimated(*index, rebound.to_string().into()),
                whole(*index),
                subject.ink_of(*index),
            );
        }
        if !subject.marks.has(Mark::Names) {
            return tags;
        }
        for index in self
            .named(subject)
            .filter(|&index| rebounds.iter().all(|it| it.0 != index))
        {
            let entity = &scene.entities[index];
            // At the game's own resolution, a member's number would double the width of its name.
            // In a crowd, the name of one that hits nothing is there for its whole kind.
            let is_for_kind =
                scene.entities.len() > CROWD && subject.closeness[index] != Closeness::Hit;
            let label = match self.style.scale == 1 || is_for_kind {
                true => entity.name(),
                false => entity.label.as_str(),
            };
            let text = match subject.is_guess(index) && !subject.shows_objects {
                true => format!("{label}?").into(),
                false => marked_if_estimated(index, label.into()),
            };
            add(text, whole(index), subject.ink_of(index));
        }
        let is_entered = |kind: ZoneKind| !kind.stops() && subject.shows(Mark::Touches);
        for touch in subject
            .findings
            .touches
            .iter()
            .filter(|touch| is_entered(touch.kind))
            .take(CROWD)
        {
            let zones = subject.findings.zones.iter();
            let at_edge = zones
                .filter(|zone| zone.rect.overlaps(touch.area))
                .find_map(beyond_edge);
            let area = at_edge.map_or(touch.area, |(_, facing)| facing);
            add(touch.zone.as_str().into(), Some(area), zone_ink(touch.kind));
        }
        // A ghost that has come apart from its entity does not explain itself.
        for entity in scene.entities.iter().filter(|_| !subject.shows_objects) {
            let is_apart = |ghost: &Rect| {
                scene
                    .bounds_of(entity)
                    .is_none_or(|it| !it.overlaps(*ghost))
            };
            let ghost = Rect::around(scene.ghost_of(entity)).filter(is_apart);
            add("tested here".into(), ghost, entity_ink(entity.kind));
        }
        tags
    }

    /// The entities whose names are worth the room. Hovering tells the rest.
    fn named(&self, subject: &Subject<'_>) -> impl Iterator<Item = usize> {
        let (entities, is_tiny) = (&subject.scene.entities, self.style.scale == 1);
        let is_crowded = entities.len() > CROWD;
        (0..entities.len()).filter(move |&index| {
            let leads_its_kind = index == 0 || entities[index - 1].kind != entities[index].kind;
            match subject.is_guess(index) {
                true => {
                    subject.is_shown(index) && !is_tiny && (!is_crowded || subject.shows_objects)
                }
                false => {
                    !is_crowded
                        || (leads_its_kind && !is_tiny)
                        || subject.closeness[index] == Closeness::Hit
                }
            }
        })
    }

    /// Above its subject if that hides nothing `marked`, or else below or beside it. A tag that would
    /// cover another wherever it went is left out.
    fn place(&self, tag: &Tag, marked: &[Rect], taken: &[Rect]) -> Option<Rect> {
        let (width, height) = self.chip_size(&tag.text);
        let (around, screen) = (tag.subject.grown(self.style.line), self.canvas.bounds());
        let centred = (tag.subject.centre().x - width / 2)
            .min(screen.x2 + 1 - width)
            .max(0);
        let corners = [
            Point::new(centred, around.y1 - height),
            Point::new(centred, around.y2 + 1),
            Point::new(centred, around.y1 - 2 * height - 1),
            Point::new(around.x2 + 1, tag.subject.y1),
            Point::new(around.x1 - width, tag.subject.y1),
            Point::new(centred, tag.subject.y1),
        ];
        let places = corners
            .into_iter()
            .map(|corner| rect_at(corner, width, height));
        let mut free = places.filter(|&place| {
            screen.union(place) == screen && !taken.iter().any(|other| other.overlaps(place))
        });
        let hides_nothing = |place: &Rect| !marked.iter().any(|it| it.overlaps(*place));
        free.clone().find(hides_nothing).or_else(|| free.next())
    }

    fn padding(&self) -> i32 {
        self.style.font.height() / 4
    }

    fn chip_size(&self, text: &str) -> (i32, i32) {
        let font = self.style.font;
        let width = font.width(text) + 2 * self.padding();
        (width, font.height() + font.zoom)
    }

    /// A word on a rounded plate.
    fn chip(&mut self, place: Rect, text: &str, plate: Ink, ink: Ink) {
        let (font, padding) = (self.style.font, self.padding());
        self.canvas.fill_rounded(place, padding, plate);
        let corner = place.corner() + Point::new(padding, font.zoom);
        self.canvas.text(corner, text, font, ink);
    }

    /// A lamp for each verdict, in the bottom right corner. Gives the room that they take.
    fn lamps(&mut self, subject: &Subject<'_>) -> Option<Rect> {
        let scene = subject.scene;
        let lamp = |verdict: fn(&Contact) -> bool| {
            let contacts = scene.contacts.iter().filter(|contact| verdict(contact));
            let lamps = contacts.map(|it| if it.collides { Lamp::Lit } else { Lamp::Dim });
            lamps.max().unwrap_or(Lamp::Out)
        };
        // Those that come and go are on the left, so that the usual ones keep their places.
        let mut lamps = Vec::with_capacity(5);
        if subject.shows(Mark::Guesses) && (0..scene.entities.len()).any(|it| subject.is_guess(it))
        {
            lamps.push((GUESSES, LIGHT, Lamp::Dim));
        }
        if scene.contacts.iter().any(|contact| contact.game.is_some()) {
            lamps.push(("GAME", LIGHT, lamp(|contact| contact.game == Some(true))));
        }
        // With fewer than two entities, there is nothing for a lamp to tell.
        if (0..scene.entities.len())
            .filter(|&it| subject.is_shown(it))
            .nth(1)
            .is_some()
        {
            lamps.push(("BOX", BOX, lamp(|contact| contact.boxes)));
            lamps.push(("PIXEL", PIXEL, lamp(|contact| contact.pixel)));
            if scene.profile.is_some() {
                lamps.push(("HIT", HIT, lamp(|contact| contact.hit)));
            }
        }
        // At the game's own resolution, words would cover half of a status bar.
        if self.style.scale == 1 {
            lamps.retain(|&(.., lamp)| lamp != Lamp::Out);
            for (text, ..) in &mut lamps {
                *text = if *text == GUESSES { "?" } else { &text[..1] };
            }
        }
        if lamps.is_empty() {
            return None;
        }

        let (gap, screen) = (self.style.line, self.canvas.bounds());
        let margin = self.style.scale / 2;
        let widths = lamps.iter().map(|(text, ..)| self.chip_size(text).0 + gap);
        let (width, height) = (widths.sum::<i32>() + gap, self.chip_size("").1 + 2 * gap);
        let corner = Point::new(
            screen.x2 + 1 - margin - width,
            screen.y2 + 1 - margin - height,
        );
        let panel = rect_at(corner, width, height);
        self.canvas.fill_rounded(panel, self.padding(), DARK.at(82));

        let mut corner = corner + Point::new(gap, gap);
        for (text, colour, lamp) in lamps {
            let (plate, ink) = match lamp {
                Lamp::Out => (colour.at(0), MUTED),
                Lamp::Dim => (colour.at(25), colour),
                Lamp::Lit => (colour, DARK),
            };
            let (width, height) = self.chip_size(text);
            self.chip(rect_at(corner, width, height), text, plate, ink);
            corner.x += width + gap;
        }
        Some(panel)
    }
}
