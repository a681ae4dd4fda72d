//! Where an object on screen gets its position from.
//!
//! The engines draw a member at its position less the camera. So each variable that was read just
//! before an object was written is raised a little, to see which way the object moves.

use bus::Machine;
use symbols::Place;

use super::members::{POSITION, WORK_RAM, Y_OFFSET};
use crate::clip::{Clip, Step, peek_word, poke_word, run_until};

/// The steps from reading a position to writing an object are fewer than this.
const LOOK_BACK: usize = 500;
/// An object's Y is written within this many steps of its X.
const Y_DELAY: usize = 24;
/// Pixels. One would not tell a unit from a fraction that happened to carry.
const NUDGE: i8 = 2;
/// Whole pixels, as in ZGB and GB Studio 2, and GB Studio's later sixteenths and thirty-seconds.
const FRACTION_BITS: [u8; 3] = [0, 4, 5];

/// How a position in RAM becomes one on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct View {
    /// The addresses of its x and y.
    pub camera: [u16; 2],
    pub fraction_bits: u8,
}

/// The step that read a member's x for an object, and the view that it was drawn in.
pub(super) fn of_object(clip: &Clip, x_write: usize) -> Option<(usize, View)> {
    let object = Object::new(clip, x_write)?;
    let mut latest_first = object.reads.iter().rev();
    let camera_y = latest_first.find(|read| object.moved_by(read, 0) == Some([0, -NUDGE]))?;
    // An offset for a mirrored sprite is subtracted too, but the camera's x is just before its y.
    let moves_left = |read: &&Read| object.moved_by(read, 0) == Some([-NUDGE, 0]);
    let is_beside_y = |read: &&Read| read.address == camera_y.address.wrapping_sub(Y_OFFSET);
    let mut latest_first = object.reads.iter().rev();
    let beside_y = latest_first.clone().filter(is_beside_y).find(moves_left);
    let camera_x = beside_y.or_else(|| latest_first.find(moves_left))?;

    // The difference may be stored and read again, and would then pass for the position.
    let is_difference = |read: &&Read| {
        let since_camera = clip.steps.get(camera_x.step..read.step).unwrap_or(&[]);
        let mut written = since_camera.iter().map(|step| step.written);
        written.any(|address| address == Some(read.address))
    };
    let mut candidates: Vec<_> = object.reads.iter().filter(|r| !is_difference(r)).collect();
    candidates.retain(|read| WORK_RAM.contains(&read.address));
    candidates.sort_by_key(|read| read.step.abs_diff(camera_x.step));
    candidates.into_iter().find_map(|x| {
        let is_position = |&bits: &u8| {
            let is_y = |y: &&Read| y.address == x.address + Y_OFFSET;
            let mut ys = object.reads.iter().filter(is_y);
            ys.any(|y| object.moved_by(y, bits) == Some([0, NUDGE]))
                && object.moved_by(x, bits) == Some([NUDGE, 0])
        };
        let view = View {
            camera: [camera_x.address, camera_y.address],
            fraction_bits: FRACTION_BITS.into_iter().find(is_position)?,
        };
        Some((x.step, view))
    })
}

/// Other instructions that read the member's x for drawing when one of its flags is different, as
/// for an actor that is pinned to the screen.
pub(super) fn other_readers(clip: &Clip, x_read: usize, x_write: usize) -> Vec<Place> {
    const FLAGS_AHEAD: usize = 250;
    let (member, object) = (
        clip.steps[x_read].variable_read(),
        clip.steps[x_write].written,
    );
    let mut readers = Vec::new();
    for step in x_read.saturating_sub(FLAGS_AHEAD)..x_read {
        let Some(flags) = field_read(&clip.steps[step], member) else {
            continue;
        };
        let start = clip.machine_at(step);
        let reader_with = |bit: u8| {
            let mut machine = start.clone();
            machine.poke(flags, start.peek(flags) ^ (1 << bit));
            let steps = run_until(&mut machine, LOOK_BACK, |step| step.written == object);
            steps.last().filter(|last| last.written == object)?;
            let read = steps.iter().rfind(|step| step.variable_read() == member)?;
            let is_other_way = steps.iter().all(|it| it.at != clip.steps[x_read].at);
            is_other_way.then_some(read.at)
        };
        readers.extend((0..8).filter_map(reader_with));
    }
    readers
}

/// Other instructions that write the object when one of the member's fields is different, as for a
/// sprite that is mirrored.
pub(super) fn other_writers(clip: &Clip, x_read: usize, x_write: usize) -> Vec<Place> {
    let (member, object) = (
        clip.steps[x_read].variable_read(),
        clip.steps[x_write].written,
    );
    let mut writers = Vec::new();
    for step in x_read..x_write {
        let Some(field) = field_read(&clip.steps[step], member) else {
            continue;
        };
        let start = clip.machine_at(step);
        for value in [0, 1, 2, 3, 0x20, 0x40, 0x60] {
            let mut machine = start.clone();
            machine.poke(field, value);
            let steps = run_until(&mut machine, LOOK_BACK, |step| step.written == object);
            writers.extend(
                steps
                    .last()
                    .filter(|last| last.written == object)
                    .map(|last| last.at),
            );
        }
    }
    writers
}

/// The address that a step reads, if it is close to a member's position and no part of it.
fn field_read(step: &Step, member: Option<u16>) -> Option<u16> {
    const NEARBY: std::ops::Range<i16> = -1..32;
    let address = step.variable_read()?;
    let offset = address.wrapping_sub(member?) as i16;
    (NEARBY.contains(&offset) && !POSITION.contains(&offset)).then_some(address)
}

/// A variable about to be read.
struct Read {
    step: usize,
    address: u16,
    machine: Machine,
}

/// An object about to be drawn.
struct Object {
    x_address: u16,
    position: [u8; 2],
    reads: Vec<Read>,
}

impl Object {
    fn new(clip: &Clip, x_write: usize) -> Option<Self> {
        let x_address = clip.steps[x_write].written?;
        let mut machine = clip.start.clone();
        let mut reads = Vec::new();
        for step in x_write.saturating_sub(LOOK_BACK)..x_write {
            if let Some(address) = clip.steps[step].variable_read() {
                machine = clip.advance(machine, step);
                let machine = machine.clone();
                reads.push(Read {
                    step,
                    address,
                    machine,
                });
            }
        }
        Some(Self {
            x_address,
            position: draw(reads.first()?.machine.clone(), x_address)?,
            reads,
        })
    }

    /// How far it moves when the word that is read is greater by [`NUDGE`] pixels.
    fn moved_by(&self, read: &Read, fraction_bits: u8) -> Option<[i8; 2]> {
        let mut machine = read.machine.clone();
        let word = peek_word(&machine, read.address);
        let nudged = word.wrapping_add((NUDGE as u16) << fraction_bits);
        poke_word(&mut machine, read.address, nudged);
        let position = draw(machine, self.x_address)?;
        Some([0, 1].map(|axis| position[axis].wrapping_sub(self.position[axis]) as i8))
    }
}

/// The x and y that the object at `x_address` is given next.
fn draw(mut machine: Machine, x_address: u16) -> Option<[u8; 2]> {
    let is_x_write = |step: &Step| step.written == Some(x_address);
    let steps = run_until(&mut machine, 2 * LOOK_BACK, is_x_write);
    steps.last().filter(|step| is_x_write(step))?;
    let x = machine.peek(x_address);
    run_until(&mut machine, Y_DELAY, |_| false);
    Some([x, machine.peek(x_address - 1)])
}
