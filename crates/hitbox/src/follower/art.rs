//! Finds the objects that draw entities whose position is in memory.
//!
//! A game that deals its slots afresh still draws one thing at a time, so a thing's objects are
//! neighbours both in OAM and on screen. Each entity gets one such run, and no run goes to two.

use arrayvec::ArrayVec;
use ppu::{DrawnObject, Object};

use super::binding::{Member, Slots};
use super::survey::{Survey, allows_tile, each_slot, is_among};
use super::ticks::Track;
use crate::profile::schema::Anchor;
use crate::scene::mirror;
use crate::{Point, Rect};

/// How far from its boxes and position an entity's art may be, and with its own `tiles`, may be.
const MARGINS: [i32; 2] = [8, 16];
/// How far out of its `art` an entity may be drawn, as when it has moved since.
const SLACK: i32 = 4;
/// Art nearly always lies on a grid of tiles from the position, so it costs this much not to.
const OFF_GRID: i64 = 400;
/// Hidden parts leave gaps in a run's slots.
const LONGEST_STEP: u8 = 2;

/// An entity that needs art.
#[derive(Clone, Copy, Debug)]
struct Seeker {
    id: usize,
    position: Point,
    /// The bounds of its boxes, on screen.
    body: Rect,
    /// Whether the profile says where its art is.
    is_described: bool,
    /// The slots that could be its own.
    candidates: Slots,
    taken: Slots,
}

/// Matches one picture after another in the same memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Matcher {
    seekers: Vec<Seeker>,
    /// How badly some slots suit a seeker, that seeker's index, and the slots.
    bids: Vec<(i64, usize, Slots)>,
}

/// The objects that have no owner yet.
struct Free<'a> {
    survey: &'a Survey<'a>,
    slots: Slots,
    /// By slot. One that a status bar uses too has the use nearest to the middle of the screen.
    cells: [Rect; Object::SLOTS],
    objects: [Object; Object::SLOTS],
}

impl Matcher {
    /// Gives the objects that have no owner to the entities that are drawn and have no `slots`.
    pub fn share_out(
        &mut self,
        survey: &Survey<'_>,
        tracks: &[Track],
        owners: &mut [Option<usize>],
    ) {
        let free = Free::new(survey, owners);
        self.seekers.clear();
        self.seekers.extend(
            tracks
                .iter()
                .enumerate()
                .filter_map(|(id, track)| free.seeker(id, track)),
        );
        self.bid(&free);
        self.untangle(&free);
        while self.split_one(&free) {}
        for (drawn, owner) in survey
            .objects
            .iter()
            .zip(owners)
            .filter(|(_, owner)| owner.is_none())
        {
            let cell = Rect::of_object(drawn);
            let has_it = |it: &&Seeker| is_among(drawn, it.taken) && cell == free.cell(drawn.slot);
            let claims = self
                .seekers
                .iter()
                .filter_map(|it| Some((free.claim(it, drawn)?, it.id)));
            let taker = self.seekers.iter().find(has_it).map(|seeker| seeker.id);
            *owner = taker.or_else(|| Some(claims.min()?.1));
        }
    }

    /// Gives each seeker the run that suits it best, the best fits first.
    fn bid(&mut self, free: &Free<'_>) {
        let runs = free.runs();
        self.bids.clear();
        for (index, seeker) in self.seekers.iter().enumerate() {
            let mut bid = |slots| {
                self.bids
                    .extend(free.misfit(seeker, slots).map(|it| (it, index, slots)))
            };
            if seeker.is_described {
                let runs = each_slot(seeker.candidates).flat_map(|it| free.runs_in_art(seeker, it));
                runs.for_each(bid);
            } else {
                let near = runs.iter().filter(|&run| run & seeker.candidates != 0);
                near.for_each(|&run| bid(free.allowed(seeker, run)));
            }
        }
        self.bids.sort_unstable();
        let mut taken = 0;
        for &(_, index, slots) in &self.bids {
            if self.seekers[index].taken == 0 && taken & slots == 0 {
                self.seekers[index].taken = slots;
                taken |= slots;
            }
        }
    }

    /// The best fit of all may leave a neighbour with a bad one, or none, where both could do well.
    fn untangle(&mut self, free: &Free<'_>) {
        let misfit = |bids: &[(i64, usize, Slots)], index: usize, slots: Slots| {
            let bid = bids.iter().find(|bid| (bid.1, bid.2) == (index, slots));
            bid.map(|bid| bid.0)
        };
        for &(new_misfit, one, wanted) in &self.bids {
            let Seeker {
                taken: ours,
                is_described,
                ..
            } = self.seekers[one];
            if ours == wanted || ours == 0 || is_described {
                continue;
            }
            if let Some(other) = self.seekers.iter().position(|it| it.taken == wanted)
                && let Some(their_new) = misfit(&self.bids, other, ours)
                && let Some(our_old) = free.misfit(&self.seekers[one], ours)
                && let Some(their_old) = free.misfit(&self.seekers[other], wanted)
                && new_misfit + their_new < our_old + their_old
            {
                (self.seekers[one].taken, self.seekers[other].taken) = (wanted, ours);
            }
        }
    }

    /// Things that stand side by side make one run. Gives an end of one to a seeker that has
    /// nothing, if the owner's boxes stay as well covered. False if there is none to split.
    fn split_one(&mut self, free: &Free<'_>) -> bool {
        let seekers = || {
            self.seekers
                .iter()
                .enumerate()
                .filter(|(_, it)| !it.is_described)
        };
        let mut splits = seekers()
            .filter(|(_, it)| it.taken == 0)
            .filter_map(|(taker, theirs)| {
                let owners = seekers().filter(|(_, owner)| owner.taken & theirs.candidates != 0);
                let ways = owners.flat_map(|(owner, ours)| {
                    let heads = each_slot(ours.taken)
                        .skip(1)
                        .map(|slot| ours.taken & ((1 << slot) - 1));
                    let ends = heads.flat_map(|head| [head, ours.taken ^ head]);
                    ends.filter_map(move |end| {
                        Some((free.split_misfit(ours, theirs, end)?, owner, taker, end))
                    })
                });
                ways.min()
            });
        let Some((_, owner, taker, end)) = splits.next() else {
            return false;
        };
        self.seekers[owner].taken ^= end;
        self.seekers[taker].taken = end;
        true
    }
}

impl<'a> Free<'a> {
    fn new(survey: &'a Survey<'a>, owners: &[Option<usize>]) -> Self {
        let (mut slots, mut cells) = (0, [Rect::default(); Object::SLOTS]);
        let mut objects = [Object::default(); Object::SLOTS];
        let owned = survey.objects.iter().zip(owners);
        for (drawn, _) in owned.filter(|(_, it)| it.is_none()) {
            let (slot, cell) = (usize::from(drawn.slot), Rect::of_object(drawn));
            if !is_among(drawn, slots) || cell.lines_from_middle() < cells[slot].lines_from_middle()
            {
                (cells[slot], objects[slot]) = (cell, drawn.object);
            }
            slots |= 1 << drawn.slot;
        }
        Self {
            survey,
            slots,
            cells,
            objects,
        }
    }

    fn cell(&self, slot: u8) -> Rect {
        self.cells[usize::from(slot)]
    }

    fn bounds(&self, slots: Slots) -> Option<Rect> {
        Rect::around(each_slot(slots).map(|slot| self.cell(slot)))
    }

    fn member(&self, seeker: &Seeker) -> &Member {
        &self.survey.binding.members[seeker.id]
    }

    fn seeker(&self, id: usize, track: &Track) -> Option<Seeker> {
        let (drawn, binding) = (track.drawn?, self.survey.binding);
        let member = &binding.members[id];
        let kind = binding.kind_of(member);
        // A wall or goal has no art, and must not take that of whatever touches it.
        if kind.anchor() != Anchor::Memory || (kind.x.is_none() && kind.y.is_none()) {
            return None;
        }
        if self.survey.slots_filled(member) != 0 {
            return None;
        }
        let boxes = self.survey.boxes(member, drawn).map(|(_, rect)| rect);
        let body = Rect::around(boxes.chain(kind.extent)).unwrap_or_default();
        let arts = kind
            .poses
            .iter()
            .map(|pose| &pose.art)
            .chain([&kind.art])
            .flatten();
        let is_described = kind.art.is_some() || kind.art_in(drawn.pose).is_some();
        let art = Rect::around(arts.flat_map(|art| art.iter().map(|area| area.0)));
        let art = art.map(|art| art.union(mirror(art, kind.mirror_sizes([true; 2]))));
        let near = match is_described {
            true => art?.grown(SLACK),
            false => body
                .union(Rect::default())
                .grown(MARGINS[usize::from(kind.tiles.is_some())]),
        };
        let mut seeker = Seeker {
            id,
            position: drawn.position,
            body: body.moved(drawn.position),
            is_described,
            candidates: 0,
            taken: 0,
        };
        let near = near.moved(drawn.position);
        let nearby = set_of(each_slot(self.slots).filter(|&slot| near.overlaps(self.cell(slot))));
        seeker.candidates = self.allowed(&seeker, nearby);
        Some(seeker)
    }

    /// Those of `slots` that a seeker's `slots` and `tiles` admit.
    fn allowed(&self, seeker: &Seeker, slots: Slots) -> Slots {
        let member = self.member(seeker);
        let kind = self.survey.binding.kind_of(member);
        if kind.tiles.is_none() {
            return slots & member.slots;
        }
        let has_tile = |&slot: &u8| allows_tile(kind, self.objects[usize::from(slot)]);
        set_of(each_slot(slots & member.slots).filter(has_tile))
    }

    /// Each set of objects that follow each other in OAM and are laid side by side.
    fn runs(&self) -> ArrayVec<Slots, { Object::SLOTS }> {
        let mut runs = ArrayVec::<Slots, { Object::SLOTS }>::new();
        for slot in each_slot(self.slots) {
            match runs.last_mut() {
                Some(run) if self.continues(*run, slot) && self.adjoins(*run, self.cell(slot)) => {
                    *run |= 1 << slot;
                }
                _ => runs.push(1 << slot),
            }
        }
        runs
    }

    /// Whether `slot` comes next after `run`, and is not on top of one of its objects.
    fn continues(&self, run: Slots, slot: u8) -> bool {
        slot - run.ilog2() as u8 <= LONGEST_STEP
            && each_slot(run).all(|it| self.cell(it) != self.cell(slot))
    }

    fn adjoins(&self, run: Slots, cell: Rect) -> bool {
        let mut cells = each_slot(run).map(|slot| self.cell(slot));
        cells.any(|other| {
            other.grown(1).overlaps(cell) && is_on_grid(other.corner() - cell.corner())
        })
    }

    /// Where a seeker's art is if its first object is in `slot`, which may decide its pose.
    fn art(&self, seeker: &Seeker, slot: u8) -> Option<Rect> {
        let (member, first) = (self.member(seeker), (slot, self.objects[usize::from(slot)]));
        let sighting = self.survey.sighting(member, (seeker.position, Some(first)));
        let kind = self.survey.binding.kind_of(member);
        let art = Rect::around(kind.art_in(sighting.pose)?.iter().map(|area| area.0))?;
        Some(mirror(art, kind.mirror_sizes(sighting.flipped)).moved(seeker.position))
    }

    /// The slot `first`, then that with the next, and so on, for as long as they fit in a
    /// seeker's art.
    fn runs_in_art(&self, seeker: &Seeker, first: u8) -> impl Iterator<Item = Slots> {
        let art = self.art(seeker, first).map(|art| art.grown(SLACK));
        each_slot(seeker.candidates >> first << first).scan(0, move |run, slot| {
            let fits = art?.holds(self.cell(slot)) && (*run == 0 || self.continues(*run, slot));
            *run |= 1 << slot;
            fits.then_some(*run)
        })
    }

    /// The lower, the likelier that `slots` are a seeker's art. Art that the profile describes
    /// comes first, and then art known by its tiles.
    fn misfit(&self, seeker: &Seeker, slots: Slots) -> Option<i64> {
        const RANK: i64 = 1 << 32;
        let bounds = self.bounds(slots)?;
        let square = |distance: i32| i64::from(distance).pow(2);
        if seeker.is_described {
            let art = self.art(seeker, slots.trailing_zeros() as u8)?;
            let edges = [
                art.x1 - bounds.x1,
                art.x2 - bounds.x2,
                art.y1 - bounds.y1,
                art.y2 - bounds.y2,
            ];
            // Of runs with the same bounds, the best has all the parts that line up and no others.
            let lines_up = |slot| is_on_grid(self.cell(slot).corner() - bounds.corner());
            let parts: i64 = each_slot(slots)
                .map(|it| if lines_up(it) { -1 } else { 1 })
                .sum();
            return Some(edges.into_iter().map(square).sum::<i64>() * Object::SLOTS as i64 + parts);
        }
        // The sum of squares is least for the true match, whatever offset the arts have in common.
        let Rect { x1, y1, x2, y2 } = seeker.body;
        let apart =
            square(x1 + x2 - bounds.x1 - bounds.x2) + square(y1 + y2 - bounds.y1 - bounds.y2);
        let is_off_grid = !is_on_grid(bounds.corner() - seeker.position);
        let is_guess = self
            .survey
            .binding
            .kind_of(self.member(seeker))
            .tiles
            .is_none();
        Some(RANK * (1 + i64::from(is_guess)) + apart + OFF_GRID * i64::from(is_off_grid))
    }

    /// How badly it suits `taker`, and then `owner`, if the slots `end` change hands.
    fn split_misfit(&self, owner: &Seeker, taker: &Seeker, end: Slots) -> Option<[i64; 2]> {
        let area = |rect: Rect| i64::from(rect.width()) * i64::from(rect.height());
        let covered = |seeker: &Seeker, slots| {
            let shared = self
                .bounds(slots)
                .and_then(|art| art.intersection(seeker.body));
            shared.map_or(0, area)
        };
        let rest = owner.taken ^ end;
        let is_spared = 4 * covered(owner, rest) >= 3 * covered(owner, owner.taken);
        let is_earned = 2 * covered(taker, end) > area(taker.body).min(area(self.bounds(end)?));
        let misfit = [self.misfit(taker, end)?, self.misfit(owner, rest)?];
        let are_apart = !self.bounds(rest)?.overlaps(self.bounds(end)?);
        (are_apart && is_spared && is_earned && self.allowed(taker, end) == end).then_some(misfit)
    }

    /// How weak a seeker's claim is to an object that is in no one's run, if it has one.
    fn claim(&self, seeker: &Seeker, drawn: &DrawnObject) -> Option<(bool, bool, bool, i32)> {
        let (member, cell) = (self.member(seeker), Rect::of_object(drawn));
        let kind = self.survey.binding.kind_of(member);
        if !is_among(drawn, member.slots) || !allows_tile(kind, drawn.object) {
            return None;
        }
        let is_guess = kind.tiles.is_none();
        let own = self.bounds(seeker.taken);
        let is_near_in_oam = (seeker.taken << 1 | seeker.taken >> 1) >> drawn.slot & 1 != 0;
        let is_next = is_near_in_oam && own.is_some_and(|own| own.overlaps(cell));
        let is_in_line = self.adjoins(seeker.taken, cell);
        let suits = match seeker.is_described {
            true => {
                self.art(seeker, each_slot(seeker.taken).next()?)?
                    .grown(SLACK)
                    .holds(cell)
                    && (is_next || is_in_line)
            }
            false => seeker
                .body
                .grown(if is_guess { 0 } else { MARGINS[1] })
                .overlaps(cell),
        };
        let Point { x, y } = seeker.body.centre() - cell.centre();
        suits.then(|| (is_guess, !is_in_line, !is_next, x.abs() + y.abs()))
    }
}

fn set_of(slots: impl Iterator<Item = u8>) -> Slots {
    slots.fold(0, |all, slot| all | 1 << slot)
}

fn is_on_grid(step: Point) -> bool {
    step.x % 8 == 0 && step.y % 8 == 0
}
