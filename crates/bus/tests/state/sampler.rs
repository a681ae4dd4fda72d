//! The ROMs of the sample states. A state names its ROM, so never change a byte of them.
//!
//! The program shows every device in its picture or its sound, so that a state which loses
//! anything goes on differently.

use crate::{RAM_SIZE, TYPE, store};

/// A cartridge: its type, its banks of ROM, and its RAM size byte.
pub type Board = (u8, usize, u8);

/// Where the program has its `LD B,B`, which it first meets in frame 40 or so.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    VBlank,
    MidLine,
    DuringDma,
}

const START: u16 = 0x0150;
const DMA_ROUTINE: u16 = 0xFF80;
/// The low byte of a count of frames in high RAM.
const TURN: u8 = 0xF0;

/// `LDH A,[register]`.
fn get(register: u8) -> [u8; 2] {
    [0xF0, register]
}

/// `LDH [register],A`.
fn put(register: u8) -> [u8; 2] {
    [0xE0, register]
}

/// Spins until LY is `line`.
fn wait_for(line: u8) -> [u8; 6] {
    [0xF0, 0x44, 0xFE, line, 0x20, 0xFA]
}

/// Copies from $1000 to `start`, up to the page `end`.
fn fill(start: u8, end: u8) -> [u8; 14] {
    [
        0x21, 0x00, 0x10, 0x11, 0x00, start, 0x2A, 0x12, 0x13, 0x7A, 0xFE, end, 0x20, 0xF8,
    ]
}

/// `LD B,B` on turn 32, if this is the `wanted` moment.
fn mark(here: Moment, wanted: Moment) -> [u8; 7] {
    let marker = if here == wanted { 0x40 } else { 0x00 };
    [0xF0, TURN, 0xFE, 32, 0x20, 0x01, marker]
}

fn set_up(moment: Moment) -> Vec<u8> {
    // Start DMA from $C000, wait it out, and return.
    let wait = [0x3E, 0x28, 0x3D, 0x20, 0xFD, 0xC9];
    let marker = mark(Moment::DuringDma, moment);
    let routine = [&[0x3E, 0xC0][..], &put(0x46), &marker, &wait].concat();
    let sound = [
        0x7F, 0x80, 0xA7, 0x00, 0x85, 0x00, 0x40, 0x1F, 0x30, 0x86, 0x80, 0x00, 0x20, 0x55, 0x86,
        0x00, 0x00, 0xC7, 0x45, 0x80, 0x75, 0xDB,
    ];
    let others = [
        (0x0000, 0x0A),
        (0x6000, 0x01),
        (0xFF06, 0x33),
        (0xFF07, 0x04),
        (0xFF48, 0xE4),
        (0xFF49, 0x1B),
        (0xFF4A, 0x30),
        (0xFFF0, 0x00),
        (0xFFFF, 0x04),
        (0xFF40, 0xF7),
    ];
    let writes = (DMA_ROUTINE..).zip(routine).chain((0xFF10..).zip(sound));
    let writes = writes.chain(others);
    let mut code = [&wait_for(144)[..], &store(0xFF40, 0)].concat();
    code.extend([fill(0x80, 0xA0), fill(0xC0, 0xC1)].as_flattened());
    code.extend(writes.flat_map(|(address, value)| store(address, value)));
    code
}

fn turn(moment: Moment) -> Vec<u8> {
    let [low, high] = DMA_ROUTINE.to_le_bytes();
    let parts: [&[u8]; _] = [
        // Change the palette to the timer, and then to the divider, in the middle of a line.
        &wait_for(70),
        &[0; 12],
        &[get(0x05), put(0x47)].concat(),
        &mark(Moment::MidLine, moment),
        &[get(0x04), put(0x47)].concat(),
        &wait_for(144),
        &mark(Moment::VBlank, moment),
        &[0xCD, low, high],
        // Add a byte of the banked ROM to one of the banked RAM, and scroll by the sum.
        &[0xFA, 0x00, 0x40, 0x21, 0x00, 0xA0, 0x86, 0x77],
        &put(0x43),
        // Move an object by the link port's byte, the window by IF, and send another byte.
        &[0xF0, 0x01, 0xEA, 0x01, 0xC0, 0xF0, 0x0F, 0xE6, 0x1F],
        &put(0x4B),
        &[get(TURN), put(0x01)].concat(),
        &store(0xFF02, 0x81),
        // Latch the clock and scroll by its seconds.
        &store(0x4000, 0x08),
        &store(0x6000, 0x01),
        &[0x7E],
        &put(0x42),
        // Count the turn, and choose the next banks by it.
        &[0xF0, TURN, 0x3C, 0xE0, TURN, 0xEA, 0x00, 0x21],
        &[0xE6, 0x03, 0xEA, 0x00, 0x40],
    ];
    parts.concat()
}

pub fn rom((type_code, banks, ram_size_code): Board, moment: Moment) -> Vec<u8> {
    let pattern = |at: u32| ((at ^ at >> 7).wrapping_mul(0x9E37_79B1) >> 24) as u8;
    let mut rom: Vec<u8> = (0..banks as u32 * 0x4000).map(pattern).collect();
    let mut code = set_up(moment);
    let jump_to = |address: u16| [0xC3, address as u8, (address >> 8) as u8];
    let again = jump_to(START + code.len() as u16);
    code.extend(turn(moment).into_iter().chain(again));

    // A mapper may bring any sixteenth bank to $0000.
    for part in rom.chunks_mut(16 * 0x4000) {
        part[0x100..START.into()].fill(0);
        part[0x100..0x103].copy_from_slice(&jump_to(START));
        // Stands in for the logo, which marks a multicart: with zeros, it has the same CRC-32.
        part[0x104..0x108].copy_from_slice(&[0xA9, 0xEC, 0x0E, 0x1A]);
        (part[TYPE], part[RAM_SIZE]) = (type_code, ram_size_code);
        part[START.into()..][..code.len()].copy_from_slice(&code);
    }
    rom
}
