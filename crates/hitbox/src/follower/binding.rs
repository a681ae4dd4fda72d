//! A profile joined to one build of a game: symbols turned into addresses, arrays into members.

use std::collections::HashMap;
use std::fmt::Write;

use crate::profile::notation::Address;
use crate::profile::schema::{Document, Kind, Moment};
use crate::profile::value::{Cells, Value};
use crate::{Label, Location, Profile, Symbols};

/// A set of OAM slots, one bit each.
pub(super) type Slots = u64;
pub(super) const ALL_SLOTS: Slots = (1 << ppu::Object::SLOTS) - 1;

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub profile: Profile,
    /// The address of each byte of a sample.
    pub addresses: Vec<u16>,
    /// Every entity that there can be, those of one kind side by side.
    pub members: Vec<Member>,
    /// Where each probe's routine is, if known.
    pub routines: Vec<Option<Location>>,
    pub sample_at: Option<Location>,
    pub moment: Moment,
}

/// One entity of a kind.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub kind: usize,
    /// Its place among those of its kind.
    pub index: usize,
    pub label: Label,
    /// The slots that its art may be in.
    pub slots: Slots,
    /// The first one that the profile lists for it.
    pub first_slot: Option<u8>,
}

impl Binding {
    pub fn new(mut profile: Profile, symbols: &Symbols) -> Self {
        let mut document = profile.document.clone();
        let resolve = |address: &Address| profile.resolve(address, symbols);

        let mut addresses = Vec::new();
        let mut runs = HashMap::new();
        let mut run = |first: u16, stride: u16, count: usize| {
            *runs.entry((first, stride, count)).or_insert_with(|| {
                addresses
                    .extend((0..count as u16).map(|n| first.wrapping_add(n.wrapping_mul(stride))));
                addresses.len() - count
            })
        };
        document.visit_values(|_, value, array| {
            let bytes = u16::from(value.number_type().bytes());
            let size = if value.high.is_some() { 1 } else { bytes };
            let stride = value.stride.or(array.stride).unwrap_or(size);
            let low = resolve(&value.at).map(|at| at.address);
            let high = match &value.high {
                Some(high) => resolve(high).map(|at| at.address),
                None => low.map(|low| low.wrapping_add(bytes - 1)),
            };
            value.cells = low.zip(high).map(|(low, high)| Cells {
                low: run(low, stride, array.members),
                high: run(high, stride, array.members),
                is_shared: array.members == 1,
            });
        });

        let routines = document
            .probes
            .iter()
            .map(|probe| resolve(&probe.routine))
            .collect();
        let sample_at = document.timing.sample_at.as_ref().and_then(resolve);
        let moment = sample_at
            .map(|_| Moment::Routine)
            .or(document.timing.sample);
        let members = document
            .entities
            .iter()
            .enumerate()
            .flat_map(members_of)
            .collect();
        profile.document = document;
        Self {
            profile,
            addresses,
            members,
            routines,
            sample_at,
            moment: moment.unwrap_or_default(),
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

    /// The address of a member's own copy of a value.
    pub fn address_of(&self, value: Option<&Value>, member: &Member) -> Option<u16> {
        Some(self.addresses[value?.cells?.of_member(member.index)[0]])
    }

    /// Equal for two bindings if the history of one makes sense to the other. Boxes and rules
    /// may differ, so that editing them while paused keeps the tick on show.
    pub fn fingerprint(&self) -> u32 {
        let mut layout = format!("{:?}{:?}{:?}", self.addresses, self.routines, self.moment);
        for member in &self.members {
            let offset = self.kind_of(member).offset();
            // Writing to a string cannot fail.
            let _ = write!(layout, "{}{}{offset:?}", member.label, member.slots);
        }
        crc32fast::hash(layout.as_bytes())
    }
}

fn members_of((kind, table): (usize, &Kind)) -> impl Iterator<Item = Member> {
    let listed: Vec<i32> = table.slots.iter().flat_map(|slots| slots.iter()).collect();
    let count = usize::from(table.count.unwrap_or(1));
    let each = listed.len() / count;
    (0..table.members()).map(move |index| {
        let own = &listed[index % count * each..][..each];
        let mut label = table.name.0;
        if table.count.is_some() || table.objects.is_some() {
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
