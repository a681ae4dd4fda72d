//! A profile joined to one build of a game: symbols turned into addresses, arrays into members,
//! and values into the cells of a sample.

use std::collections::HashMap;
use std::ops::Range;

use bus::Machine;
use symbols::Place;

use crate::profile::address::{Address, Seat, Start};
use crate::profile::document::Document;
use crate::profile::roster::Roster;
use crate::profile::schema::{Kind, Moment};
use crate::profile::value::{Byte, Cells, Sample, Value};
use crate::profile::visit::{Item, Owner};
use crate::{Label, Profile, Symbols};

/// A set of OAM slots, one bit each.
pub(super) type Slots = u64;
pub(super) const ALL_SLOTS: Slots = (1 << ppu::Object::SLOTS) - 1;

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub profile: Profile,
    pub plan: Plan,
    /// Every entity that there can be, those of one kind side by side.
    pub members: Vec<Member>,
    /// Where each probe's routine is, if known.
    pub routines: Vec<Option<Place>>,
}

/// One entity of a kind.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub kind: usize,
    /// Its number in its array or list.
    pub index: usize,
    pub label: Label,
    /// The slots that its art may be in.
    pub slots: Slots,
    /// The first one that the profile lists for it.
    pub first_slot: Option<u8>,
}

/// What goes into a sample, and when.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    /// The first is the profile's own, and the others those of entities or the camera.
    pub occasions: Vec<Occasion>,
    pub rosters: Vec<Roster>,
    /// Which of them each entity table has.
    pub roster_of_kind: Vec<usize>,
    /// The length of a sample.
    pub cells: usize,
    /// Equal for two plans if a sample of one is a sample of the other.
    pub fingerprint: u32,
}

/// A moment in each tick, and what is read then.
#[derive(Clone, Debug)]
pub(super) struct Occasion {
    pub moment: Moment,
    pub routine: Option<Place>,
    pub readings: Vec<Reading>,
    /// The rosters of those readings whose members come and go.
    pub rosters: Vec<usize>,
}

/// A value, for each member of a roster.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    value: Value,
    pub roster: usize,
    pub cells: Range<usize>,
}

impl Reading {
    pub fn cells_of(&self, number: usize) -> Range<usize> {
        let first = self.cells.start + number * self.value.bytes();
        first..first + self.value.bytes()
    }

    /// Puts the bytes of member `number`, which is in `seat`, into `sample`.
    pub fn take(&self, machine: &Machine, number: usize, seat: Option<Seat>, sample: &mut Sample) {
        let places = seat.and_then(|seat| self.value.locate(machine, seat));
        for (half, cell) in sample[self.cells_of(number)].iter_mut().enumerate() {
            *cell = places.map(|places| Byte {
                address: places[half].address,
                bits: places[half].peek(machine),
            });
        }
    }
}

impl Binding {
    pub fn new(mut profile: Profile, symbols: &Symbols) -> Self {
        profile.document = profile.resolved(symbols);
        let document = &mut profile.document;
        let plan = Planner::plan(document);
        let routines = document
            .probes
            .iter()
            .map(|probe| probe.routine.fixed())
            .collect();
        let members = document
            .entities
            .iter()
            .enumerate()
            .flat_map(members_of)
            .collect();
        Self {
            profile,
            plan,
            members,
            routines,
        }
    }

    pub fn document(&self) -> &Document {
        &self.profile.document
    }

    pub fn kind_of(&self, member: &Member) -> &Kind {
        &self.document().entities[member.kind]
    }

    /// The members of these kinds, in the order of `kinds`, with their indexes in `members`.
    pub fn members_of(&self, kinds: &[usize]) -> impl Iterator<Item = (usize, &Member)> + Clone {
        kinds.iter().flat_map(|&kind| {
            let first = self.members.partition_point(|member| member.kind < kind);
            (first..)
                .zip(&self.members[first..])
                .take_while(move |(_, member)| member.kind == kind)
        })
    }

    /// Equal for two bindings if the tracks and calls of one make sense to the other. Boxes and
    /// rules may differ, so that editing them while paused keeps the tick on show.
    pub fn fingerprint(&self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        for routine in &self.routines {
            sum.update(&routine.unwrap_or_default().address.to_le_bytes());
        }
        for member in &self.members {
            let offset = self.kind_of(member).offset();
            sum.update(member.label.as_bytes());
            sum.update(&member.slots.to_le_bytes());
            sum.update([offset.x, offset.y].map(i32::to_le_bytes).as_flattened());
        }
        sum.finalize()
    }
}

pub(super) fn is_about_to_run(routine: Place, machine: &Machine) -> bool {
    routine.address == machine.registers().pc && routine.is_mapped(machine.cartridge())
}

/// Gives each value of a profile its cells.
#[derive(Default)]
struct Planner {
    plan: Plan,
    /// The occasion and the roster of each owner's values.
    owners: HashMap<Owner, [usize; 2]>,
    /// The first cell of each reading, by its description.
    known: HashMap<String, usize>,
    sum: crc32fast::Hasher,
}

impl Planner {
    fn plan(document: &mut Document) -> Plan {
        let mut planner = Self::default();
        planner.add_owners(document);
        document.visit(&mut |_, item| {
            if let Item::Value(value, owner) = item {
                let size = if value.high.is_some() {
                    1
                } else {
                    value.bytes()
                };
                let roster = &planner.plan.rosters[planner.owners[&owner][1]];
                value.stride = value.stride.or(roster.stride).or(Some(size as u16));
            }
        });
        // A reading copies its value, so the amounts inside that needed their strides first.
        document.visit(&mut |_, item| {
            if let Item::Value(value, owner) = item {
                planner.add_value(value, owner);
            }
        });
        for (index, kind) in document.entities.0.iter_mut().enumerate() {
            if kind.roster().varies() {
                let first_byte = Address {
                    start: Start::Member,
                    offset: 0,
                };
                planner.add_value(
                    kind.first_byte.insert(first_byte.into()),
                    Owner::Entity(index),
                );
            }
        }
        Plan {
            fingerprint: planner.sum.finalize(),
            ..planner.plan
        }
    }

    fn add_owners(&mut self, document: &Document) {
        let (timing, camera) = (&document.timing, &document.camera);
        let moment = timing.sample.or(Some(Moment::default()));
        let game = [
            self.occasion(moment, timing.sample_at.as_ref()),
            self.roster(Roster::default()),
        ];
        self.owners.insert(Owner::Game, game);
        let occasion = self.occasion(camera.sample, camera.sample_at.as_ref());
        self.owners.insert(Owner::Camera, [occasion, game[1]]);
        for (index, kind) in document.entities.iter().enumerate() {
            let moment = kind
                .sample
                .or(kind.roster().is_drawn().then_some(Moment::Drawn));
            let occasion = self.occasion(moment, kind.sample_at.as_ref());
            let roster = match kind.parent {
                Some(parent) => self.owners[&Owner::Entity(parent)][1],
                None => self.roster(kind.roster()),
            };
            self.owners.insert(Owner::Entity(index), [occasion, roster]);
            self.plan.roster_of_kind.push(roster);
        }
        for (index, zone) in document.zones.iter().enumerate() {
            let roster = self.roster(zone.roster());
            self.owners.insert(Owner::Zone(index), [game[0], roster]);
        }
    }

    /// With neither a moment nor a routine, that is the profile's own.
    fn occasion(&mut self, moment: Option<Moment>, routine: Option<&Address>) -> usize {
        let routine = routine.and_then(Address::fixed);
        let Some(moment) = routine.map(|_| Moment::Routine).or(moment) else {
            return 0;
        };
        let occasions = &mut self.plan.occasions;
        let is_same = |known: &Occasion| (known.moment, known.routine) == (moment, routine);
        occasions.iter().position(is_same).unwrap_or_else(|| {
            let (readings, rosters) = Default::default();
            occasions.push(Occasion {
                moment,
                routine,
                readings,
                rosters,
            });
            occasions.len() - 1
        })
    }

    fn roster(&mut self, roster: Roster) -> usize {
        if roster.count.is_none() && !roster.varies() && !self.plan.rosters.is_empty() {
            return 0;
        }
        let links = roster
            .list
            .iter()
            .flat_map(|links| [&links.first, &links.next]);
        let indices = roster.live.iter().flat_map(|live| &live.indices);
        for address in roster
            .base
            .iter()
            .chain(&roster.pointers)
            .chain(links)
            .chain(indices)
            .chain(&roster.drawn_by)
        {
            self.sum.update(address.to_string().as_bytes());
        }
        self.plan.rosters.push(roster);
        self.plan.rosters.len() - 1
    }

    fn add_value(&mut self, value: &mut Value, owner: Owner) {
        let [occasion, roster] = self.owners[&owner];
        let (bytes, members) = (value.bytes(), self.plan.rosters[roster].len());
        let high = value
            .high
            .as_ref()
            .map(Address::to_string)
            .unwrap_or_default();
        let stride = value.stride.unwrap_or_default();
        let description = format!(
            "{} {high} {bytes} {stride} {occasion} {roster} {members};",
            value.at
        );
        let step = if members == 1 { 0 } else { bytes };
        let first = self.plan.cells;
        self.sum.update(description.as_bytes());
        if value.bank.is_none() && value.index.is_none() {
            let known = *self.known.entry(description).or_insert(first);
            if known != first {
                value.cells = Some(Cells { first: known, step });
                return;
            }
        }
        value.cells = Some(Cells { first, step });
        self.plan.cells += members * bytes;
        let occasion = &mut self.plan.occasions[occasion];
        let (value, cells) = (value.clone(), first..self.plan.cells);
        occasion.readings.push(Reading {
            value,
            roster,
            cells,
        });
        if self.plan.rosters[roster].varies() && !occasion.rosters.contains(&roster) {
            occasion.rosters.push(roster);
        }
    }
}

fn members_of((kind, table): (usize, &Kind)) -> impl Iterator<Item = Member> {
    let listed: Vec<i32> = table.slots.iter().flat_map(|slots| slots.iter()).collect();
    let count = usize::from(table.count.unwrap_or(1));
    let each = listed.len() / count;
    let is_picked_out =
        table.address.is_some() || (table.only.is_some() && table.members().count() == 1);
    table.members().map(move |index| {
        let own = &listed[index % count * each..][..each];
        let mut label = table.name.0;
        if (table.count.is_some() || table.objects.is_some()) && !is_picked_out {
            label.push_str(&format!("[{index}]"));
        }
        let slots = own
            .iter()
            .map(|slot| 1 << slot)
            .reduce(|all, slot| all | slot);
        let first_slot = own.first().map(|&slot| slot as u8);
        Member {
            kind,
            index,
            label,
            slots: slots.unwrap_or(ALL_SLOTS),
            first_slot,
        }
    })
}
