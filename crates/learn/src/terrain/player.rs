//! Finds the player in the picture, and follows it. Games keep a position in too many ways for
//! RAM to be a better guide.

use bus::{Buttons, HEIGHT, Machine};
use hitbox::{Point, Rect};

use super::heading::Heading;
use super::meter::Meter;
use crate::coordinate::wrapped;

const STEER_FRAMES: usize = 20;
/// Pixels between where opposite buttons lead.
const LEAST_APART: i32 = 5;
/// The pixels that an object may move in a frame, in its own slot and into another.
const LEAP: i32 = 24;
const SHUFFLE: i32 = 10;
/// What a change of slot counts for. It is less than the 8 pixels by which turning round swaps two.
const OTHER_SLOT: i32 = 5;
/// Pixels above or below the middle of the screen, beyond which a status bar may be.
const BAR: i32 = 52;

/// One of the player's objects.
#[derive(Clone, Copy, Debug)]
pub(super) struct Player {
    slot: u8,
    /// Its middle on the background, which does not wrap here.
    pub at: Point,
}

impl Player {
    /// The object that the buttons steer furthest.
    pub fn find(machine: &Machine, meter: &Meter) -> Option<Self> {
        let all: Vec<_> = objects(machine).collect();
        let mut steered = vec![0; all.len()];
        let mut keeps_its_place = vec![true; all.len()];
        for heading in Heading::ALL {
            let (ends, end_scroll) = after(all.clone(), heading.buttons, machine, meter);
            for (index, (start, end)) in all.iter().zip(ends).enumerate() {
                steered[index] += heading.progress(end.at - start.at);
                let moved = end.at - start.at - (end_scroll - scroll(machine));
                keeps_its_place[index] &= [moved.x, moved.y].map(wrapped) == [0, 0];
            }
        }
        let from_middle = |index: usize| all[index].at - Rect::SCREEN.centre() - scroll(machine);
        // A status bar's objects go along with the camera, as the player does.
        let is_on_bar = |index: usize| keeps_its_place[index] && from_middle(index).y.abs() > BAR;
        let steerable = (0..all.len()).filter(|&it| steered[it] >= LEAST_APART && !is_on_bar(it));
        let best = steerable.max_by_key(|&it| 8 * steered[it] - from_middle(it).reach());
        best.map(|index| all[index])
    }

    /// Goes on to the console's latest picture. It stays put while it blinks.
    pub fn follow(&mut self, machine: &Machine) {
        let moves = objects(machine).filter_map(|Self { slot, at }| {
            let step = Point::new(wrapped(at.x - self.at.x), wrapped(at.y - self.at.y));
            let (most, cost) = match slot == self.slot {
                true => (LEAP, 0),
                false => (SHUFFLE, OTHER_SLOT),
            };
            (step.reach() <= most).then_some((step.x.abs() + step.y.abs() + cost, slot, step))
        });
        if let Some((_, slot, step)) = moves.min_by_key(|&(cost, ..)| cost) {
            (self.slot, self.at) = (slot, self.at + step);
        }
    }

    /// Around the opaque pixels of its object and of those that join it, from its position.
    pub fn figure(self, machine: &Machine) -> Rect {
        /// Pixels from its object to the furthest of the others.
        const LARGEST: i32 = 24;
        let middle = self.at - scroll(machine);
        let objects = machine.picture().objects().iter();
        let objects = objects.map(|it| (it, Rect::of_object(it).moved(Point::default() - middle)));
        let near = Vec::from_iter(objects.filter(|it| it.1.centre().reach() <= LARGEST));
        let joined = |whole: Rect| {
            let touching = near.iter().filter(move |it| it.1.overlaps(whole.grown(1)));
            // Another thing that happens to touch it is seldom in line with it.
            touching.filter(|it| it.1.centre().x % 8 == 0 || it.1.centre().y % 8 == 0)
        };
        let grow = |whole, _| Rect::around(joined(whole).map(|it| it.1)).unwrap_or(whole);
        let whole = (0..LARGEST / 8).fold(Rect::default(), grow);
        let rows = joined(whole).flat_map(|(drawn, rect)| {
            let rows = (rect.y1..).zip(drawn.opaque).filter(|it| it.1 != 0);
            rows.map(|(y, pixels)| {
                let [left, right] = [pixels.leading_zeros(), pixels.trailing_zeros()];
                Rect::new(rect.x1 + left as i32, y, rect.x2 - right as i32, y)
            })
        });
        Rect::around(rows).unwrap_or(whole)
    }

    /// Whether the buttons still move it, as they do not while it dies.
    pub fn can_be_steered(self, machine: &Machine, meter: &Meter) -> bool {
        Heading::ALL.chunks(2).any(|opposites| {
            let progress = |heading: &Heading| {
                let (ends, _) = after(vec![self], heading.buttons, machine, meter);
                heading.progress(ends[0].at - self.at)
            };
            opposites.iter().map(progress).sum::<i32>() >= LEAST_APART
        })
    }
}

/// Where they are, and the scroll, when the buttons have been held for a while.
fn after(
    mut objects: Vec<Player>,
    buttons: Buttons,
    machine: &Machine,
    meter: &Meter,
) -> (Vec<Player>, Point) {
    let mut machine = machine.clone();
    machine.set_buttons(buttons);
    for _ in 0..STEER_FRAMES {
        meter.run_frame(&mut machine, &mut ());
        objects.iter_mut().for_each(|it| it.follow(&machine));
    }
    (objects, scroll(&machine))
}

/// That of the middle line, which a status bar leaves alone.
pub(super) fn scroll(machine: &Machine) -> Point {
    let scroll = machine.picture().scroll(HEIGHT / 2);
    Point::new(scroll.x.into(), scroll.y.into())
}

fn objects(machine: &Machine) -> impl Iterator<Item = Player> {
    let scroll = scroll(machine);
    let drawn = machine.picture().objects().iter();
    drawn
        .filter(|drawn| Rect::of_object(drawn).overlaps(Rect::SCREEN))
        .map(move |drawn| Player {
            slot: drawn.slot,
            at: Rect::of_object(drawn).centre() + scroll,
        })
}
