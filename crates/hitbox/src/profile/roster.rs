//! Which members of an array or list there are, and where.

use arrayvec::ArrayVec;
use bus::Machine;
use serde::Deserialize;

use super::address::{Address, Seat};
use super::value::Amount;

/// How many entities a profile may have, counting each member.
pub(crate) const MAX_MEMBERS: usize = 512;
const POINTER_BYTES: u16 = 2;

/// A linked list.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Links {
    pub first: Address,
    pub next: Address,
}

/// Which elements of an array are in use.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Live {
    /// A list of their indexes. Without it they are the first ones.
    pub indices: Option<Address>,
    pub length: Option<Amount>,
    /// The byte that ends the list.
    pub end: Option<u8>,
}

/// The keys of a table that say where its members are. The default is one member, with no address.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    pub count: Option<u16>,
    pub stride: Option<u16>,
    pub base: Option<Address>,
    pub pointers: Option<Address>,
    pub list: Option<Links>,
    pub live: Option<Live>,
    /// The instructions that read a member to draw it. With these, it is there only when drawn.
    pub drawn_by: Vec<Address>,
}

impl Roster {
    pub fn len(&self) -> usize {
        self.count.unwrap_or(1).into()
    }

    pub fn gives_addresses(&self) -> bool {
        self.base.is_some() || self.pointers.is_some() || self.list.is_some() || self.is_drawn()
    }

    pub fn is_drawn(&self) -> bool {
        !self.drawn_by.is_empty()
    }

    /// Whether a member can be absent.
    pub fn varies(&self) -> bool {
        self.gives_addresses() || self.live.is_some()
    }

    /// Finds the members. `seats` has them by number, as they were last found.
    pub fn call(&self, machine: &Machine, seats: &mut [Option<Seat>]) {
        if self.is_drawn() {
            return;
        }
        let mut found = ArrayVec::<Seat, MAX_MEMBERS>::new();
        let base = self.base.as_ref().map(|base| locate(base, machine));
        match &self.list {
            _ if base == Some(None) => {}
            Some(links) => self.follow(links, machine, &mut found),
            None => {
                let seat = |index| self.seat(index, base.flatten(), machine);
                found.extend(self.live_indexes(machine).filter_map(seat));
            }
        }
        if self.list.is_none() && self.pointers.is_none() {
            return number_by_index(found, seats);
        }
        match base.flatten() {
            Some(base) => {
                let size = self.stride.unwrap_or(1).max(1);
                let in_array = found.into_iter().map(|Seat { address, .. }| Seat {
                    index: address.wrapping_sub(base) / size,
                    address,
                });
                number_by_index(in_array, seats);
            }
            None => number_by_address(&mut found, seats),
        }
    }

    fn follow(&self, links: &Links, machine: &Machine, found: &mut ArrayVec<Seat, MAX_MEMBERS>) {
        let mut next = locate(&links.first, machine);
        while let Some(address) = next
            && found.len() < self.len()
            && found.iter().all(|seat| seat.address != address)
        {
            let index = found.len() as u16;
            let seat = Seat { index, address };
            found.push(seat);
            next = links
                .next
                .locate(machine, seat, None)
                .map(|place| place.address);
        }
    }

    fn live_indexes(&self, machine: &Machine) -> impl Iterator<Item = u16> {
        let live = self.live.as_ref();
        let length = live.and_then(|live| live.length.as_ref());
        let length = length.map_or(i32::MAX, |it| {
            it.peek(machine, Seat::default()).unwrap_or(0)
        });
        (0..length.clamp(0, self.len() as i32) as u16).map_while(move |at| {
            let Some(Live {
                indices: Some(indices),
                end,
                ..
            }) = live
            else {
                return Some(at);
            };
            let index = machine.peek(locate(indices, machine)?.wrapping_add(at));
            (Some(index) != *end).then_some(index.into())
        })
    }

    fn seat(&self, index: u16, base: Option<u16>, machine: &Machine) -> Option<Seat> {
        let element = |first: u16, size: u16| first.wrapping_add(index.wrapping_mul(size));
        let address = match &self.pointers {
            Some(pointers) => {
                // Beside `base`, the stride is that of the array that they point into.
                let size = self
                    .stride
                    .filter(|_| base.is_none())
                    .unwrap_or(POINTER_BYTES);
                let pointer = symbols::Place::from(element(locate(pointers, machine)?, size));
                Some(pointer.peek_word(machine)).filter(|&address| address != 0)?
            }
            None => element(base.unwrap_or(0), self.stride.unwrap_or(0)),
        };
        Some(Seat { index, address })
    }
}

fn locate(address: &Address, machine: &Machine) -> Option<u16> {
    Some(address.locate(machine, Seat::default(), None)?.address)
}

fn number_by_index(found: impl IntoIterator<Item = Seat>, seats: &mut [Option<Seat>]) {
    seats.fill(None);
    for seat in found {
        if let Some(numbered) = seats.get_mut(usize::from(seat.index)) {
            *numbered = Some(seat);
        }
    }
}

/// A member keeps its number for as long as its address is listed, wherever in the list that is.
fn number_by_address(found: &mut ArrayVec<Seat, MAX_MEMBERS>, seats: &mut [Option<Seat>]) {
    for numbered in seats.iter_mut() {
        let old = numbered.map(|seat| seat.address);
        let at = found.iter().position(|seat| Some(seat.address) == old);
        *numbered = at.map(|at| found.remove(at));
    }
    for &seat in found.iter() {
        let own = Some(seat.index.into()).filter(|&own| seats.get(own) == Some(&None));
        if let Some(free) = own.or_else(|| seats.iter().position(Option::is_none)) {
            seats[free] = Some(seat);
        }
    }
}
