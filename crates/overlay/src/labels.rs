//! The words on the overlay: names, slot numbers and the lamps.

use hitbox::{Contact, Point, Rect, Scene};

use super::Overlay;
use super::canvas::{Ink, rect_at};
use super::marks::{MOST_PAIR_MARKS, Painter, Touch, dropped_part, touches};
use super::style::{BOX, DARK, FAULT, HIT, LIGHT, MUTED, PIXEL, entity_ink, font_at};

/// From this scale on, a slot's number leaves most of its object in view.
const SLOT_NUMBER_SCALE: i32 = 4;

/// A word to put next to something.
struct Tag<'a> {
    text: &'a str,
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
    pub fn words(&mut self, scene: &Scene, overlay: Overlay) {
        if overlay == Overlay::Sprites && self.style.scale >= SLOT_NUMBER_SCALE {
            self.slot_numbers(scene);
        }
        // With fewer than two entities, there is nothing for a lamp to tell.
        let lamps = (scene.entities.len() > 1).then(|| self.lamps(scene));
        let mut taken: Vec<Rect> = lamps.into_iter().collect();
        let tags = self.tags(scene, overlay);
        for tag in &tags {
            if let Some(place) = self.place(tag, &tags, &taken) {
                self.chip(place, tag.text, tag.ink, DARK);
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
    fn tags<'a>(&self, scene: &'a Scene, overlay: Overlay) -> Vec<Tag<'a>> {
        let mut tags = Vec::new();
        let mut add = |text, rect: Option<Rect>, ink| {
            if let Some(rect) = rect.and_then(|rect| rect.intersection(Rect::SCREEN)) {
                let subject = self.style.area_of(rect);
                tags.push(Tag { text, subject, ink });
            }
        };
        for tunnel in scene.tunnels.iter().take(MOST_PAIR_MARKS) {
            let paths = [tunnel.a, tunnel.b].map(|sweep| sweep.from.union(sweep.to));
            add("tunnel", Rect::around(paths), FAULT);
        }
        add(
            "dropped",
            scene.objects.iter().find_map(dropped_part),
            FAULT,
        );
        // At the game's own resolution, a tag for every nameless group would bury the picture.
        if scene.profile.is_none() && self.style.scale == 1 {
            return tags;
        }
        for (index, (entity, touch)) in scene.entities.iter().zip(touches(scene)).enumerate() {
            let cells = scene.art_of(index).map(Rect::of_object);
            // Art holds still while poses change the boxes, so the tag does too.
            let boxes = scene.bounds_of(entity).filter(|_| overlay == Overlay::Game);
            let ink = if touch == Touch::Hit {
                HIT
            } else {
                entity_ink(entity.kind)
            };
            add(entity.label.as_str(), Rect::around(cells.chain(boxes)), ink);
        }
        // A ghost that has come apart from its entity does not explain itself.
        for entity in scene.entities.iter().filter(|_| overlay == Overlay::Game) {
            let is_apart = |ghost: &Rect| {
                scene
                    .bounds_of(entity)
                    .is_none_or(|it| !it.overlaps(*ghost))
            };
            let ghost = Rect::around(scene.ghost_of(entity)).filter(is_apart);
            add("tested here", ghost, entity_ink(entity.kind));
        }
        tags
    }

    /// Above its subject if that hides nothing, or else below or beside it. A tag that would
    /// cover another wherever it went is left out.
    fn place(&self, tag: &Tag, tags: &[Tag], taken: &[Rect]) -> Option<Rect> {
        let (width, height) = self.chip_size(tag.text);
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
        let hides_nothing = |place: &Rect| !tags.iter().any(|tag| tag.subject.overlaps(*place));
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
    fn lamps(&mut self, scene: &Scene) -> Rect {
        let lamp = |verdict: fn(&Contact) -> bool| {
            let contacts = scene.contacts.iter().filter(|contact| verdict(contact));
            let lamps = contacts.map(|it| if it.collides { Lamp::Lit } else { Lamp::Dim });
            lamps.max().unwrap_or(Lamp::Out)
        };
        let mut lamps = vec![
            ("BOX", BOX, lamp(|contact| contact.boxes)),
            ("PIXEL", PIXEL, lamp(|contact| contact.pixel)),
        ];
        if scene.profile.is_some() {
            lamps.push(("HIT", HIT, lamp(|contact| contact.hit)));
        }
        if scene.contacts.iter().any(|contact| contact.game.is_some()) {
            let game = ("GAME", LIGHT, lamp(|contact| contact.game == Some(true)));
            // It comes and goes, and on the left it moves no other lamp.
            lamps.insert(0, game);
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
        panel
    }
}
