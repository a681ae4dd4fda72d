//! Takes up the histories that release bfcca49 saved.

use std::collections::HashMap;
use std::fmt::Write;

use bus::{Machine, Registers};

use super::binding::Binding;
use super::calls::{Call, Clue, Entry, OpenCalls};
use super::samples::Samples;
use super::ticks::{Clock, Sighting, Tested, Track};
use super::verdicts::Verdicts;
use super::{Follower, History};
use crate::profile::probe::STACK_BYTES;
use crate::profile::schema::Moment;
use crate::profile::visit::{Item, Owner};
use crate::{Location, Point, released};

impl Follower {
    /// The first of `saved` that this profile wrote, if it has not changed since but for its level.
    pub fn convert(&self, saved: &[released::Follower], machine: &Machine) -> Option<History> {
        let addresses = sampled_addresses(&self.binding);
        let fingerprint = fingerprint(&self.binding, &addresses);
        let saved = saved.iter().find(|it| it.fingerprint == fingerprint)?;

        // What that release did not read is taken as it is now.
        let mut samples = Samples::new(&self.binding.plan, machine);
        for (stage, (bytes, calls)) in samples.stages.iter_mut().zip(&saved.samples) {
            let known: HashMap<_, _> = addresses.iter().zip(bytes).collect();
            for byte in stage.bytes.iter_mut().flatten() {
                byte.bits = known.get(&byte.address).map_or(byte.bits, |&&bits| bits);
            }
            stage.calls = *calls;
        }
        samples.dma = saved.dma;
        samples.calls = saved.calls.iter().map(call).collect();
        let (hits, age, postponed) = saved.verdicts.clone();
        let verdicts = Verdicts {
            calls: Vec::new(),
            hits,
            age,
            postponed,
        };
        let (age, is_half_drawn, sees_ahead) = saved.clock;
        Some(History {
            applies: saved.applies,
            samples,
            open_calls: OpenCalls(saved.open_calls.iter().map(entry).collect()),
            verdicts,
            clock: Clock {
                age,
                is_half_drawn,
                sees_ahead,
            },
            camera: point(saved.camera),
            tracks: saved.tracks.iter().map(track).collect(),
            ..History::new(&self.binding, machine)
        })
    }
}

/// The address of each byte of that release's samples.
fn sampled_addresses(binding: &Binding) -> Vec<u16> {
    let (document, mut runs, mut addresses) = (binding.document(), Vec::new(), Vec::new());
    document.clone().visit_actors(&mut |_, item| {
        let Item::Value(value, owner) = item else {
            return;
        };
        let count = match owner {
            Owner::Entity(index) => document.entities[index].count.unwrap_or(1),
            _ => 1,
        };
        let low = value.at.fixed();
        let next = low.map(|low| low.offset(value.bytes() as i16 - 1));
        let high = value.high.as_ref().map_or(next, |high| high.fixed());
        let (Some(low), Some(high), Some(stride)) = (low, high, value.stride) else {
            return;
        };
        runs.extend([low, high].map(|first| (first.address, stride, count)));
    });
    let mut seen = std::collections::HashSet::new();
    for (first, stride, count) in runs.into_iter().filter(|&run| seen.insert(run)) {
        addresses.extend((0..count).map(|n| first.wrapping_add(n.wrapping_mul(stride))));
    }
    addresses
}

/// That release summed up this text, to the letter.
fn fingerprint(binding: &Binding, addresses: &[u16]) -> u32 {
    let addresses: Vec<String> = addresses.iter().map(u16::to_string).collect();
    let routines = binding
        .routines
        .iter()
        .map(|routine| match routine.map(Location::from) {
            Some(Location { bank, address }) => {
                format!("Some(Location {{ bank: {bank}, address: {address} }})")
            }
            None => "None".to_owned(),
        });
    let routines: Vec<String> = routines.collect();
    let moment = match binding.plan.occasions[0].moment {
        Moment::Dma | Moment::Drawn => "Dma",
        Moment::PreviousDma => "PreviousDma",
        Moment::Picture => "Picture",
        Moment::Routine => "Routine",
    };
    let mut text = format!(
        "[{}][{}]{moment}",
        addresses.join(", "),
        routines.join(", ")
    );
    for member in &binding.members {
        let Point { x, y } = binding.kind_of(member).offset();
        // Writing to a string cannot fail.
        let _ = write!(
            text,
            "{}{}Point {{ x: {x}, y: {y} }}",
            member.label, member.slots
        );
    }
    crc32fast::hash(text.as_bytes())
}

fn point([x, y]: [i32; 2]) -> Point {
    Point::new(x, y)
}

fn call(saved: &released::Call) -> Call {
    let clue = |clue| match clue {
        released::Clue::Pointer(pointer) => Clue::Pointer(pointer),
        released::Clue::Index(index) => Clue::Index(index),
        released::Clue::Position(x, y) => Clue::Position(x, y),
    };
    Call {
        began: None,
        probe: saved.probe,
        sides: saved.sides.map(clue),
        hit: saved.hit,
    }
}

fn entry(saved: &released::OpenCall) -> Entry {
    let ([a, f, b, c, d, e, h, l], sp, pc) = saved.registers;
    Entry {
        began: None,
        probe: saved.probe,
        registers: Registers {
            a,
            f,
            b,
            c,
            d,
            e,
            h,
            l,
            sp,
            pc,
        },
        stack: saved
            .stack
            .iter()
            .copied()
            .chain(std::iter::repeat(0))
            .take(STACK_BYTES)
            .collect(),
        behind_trampoline: None,
    }
}

fn track(saved: &released::Track) -> Track {
    let sighting = |saved: released::Sighting| Sighting {
        position: point(saved.position),
        pose: saved.pose,
        flipped: saved.flipped,
        object: saved.object,
    };
    let tested = |(saved, previous)| Tested {
        sighting: sighting(saved),
        previous: point(previous),
    };
    Track {
        drawn: saved.drawn.map(sighting),
        this_tick: saved.this_tick.map(tested),
        last_tick: saved.last_tick.map(tested),
    }
}
