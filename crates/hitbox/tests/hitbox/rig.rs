//! A console with a tiny game in it, whose sprites and variables the tests set.

use bus::{AddressSet, BREAK, Cartridge, Flow, Machine, Probe};
use hitbox::{Profile, Rect, Scene, Symbols, Tracker};

/// The game's copy of OAM.
pub const OAM_COPY: u16 = 0xC000;
/// The routine that the game calls after each VBlank's DMA.
pub const TICK: usize = 0x200;
/// A tile with every pixel opaque. So are the next fifteen.
pub const SOLID: u8 = 0x20;
pub const FLIP_X: u8 = 0x20;
pub const FLIP_Y: u8 = 0x40;

const MAIN_LOOP: [u8; 15] = [
    0x3E, 0x01, // ld a, 1
    0xE0, 0xFF, // ldh [IE], a
    0xAF, // xor a
    0xE0, 0x0F, // ldh [IF], a
    0x76, // halt
    0xCD, 0x80, 0xFF, // call DMA
    0xCD, 0x00, 0x02, // call TICK
    0xC7, // rst 0, which starts over
];
const RESTART: [u8; 6] = [0x31, 0x00, 0xE0, 0xC3, 0x50, 0x01]; // ld sp, $E000; jp MAIN_LOOP
const DMA: [u8; 10] = [
    0x3E, 0xC0, // ld a, $C0
    0xE0, 0x46, // ldh [DMA], a
    0x3E, 0x28, 0x3D, 0x20, 0xFD, // wait 160 cycles
    0xC9, // ret
];

#[derive(Clone)]
pub struct Rig {
    pub machine: Machine,
    pub tracker: Tracker,
}

/// A profile with these tables.
pub fn profile(tables: &str) -> Profile {
    let text = format!("version = 1\nname = \"test\"\n{tables}");
    Profile::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

impl Rig {
    pub fn new(tables: &str) -> Self {
        Self::with_code(tables, &[])
    }

    pub fn without_profile() -> Self {
        Self::build(Vec::new(), &[])
    }

    /// `code` is pieces of the ROM by their place in the file.
    pub fn with_code(tables: &str, code: &[(usize, &[u8])]) -> Self {
        Self::build(vec![profile(tables)], code)
    }

    pub fn build(profiles: Vec<Profile>, code: &[(usize, &[u8])]) -> Self {
        let mut rom = vec![0; 0x10000];
        let fixed: [(usize, &[u8]); 6] = [
            (0, &RESTART),
            (0x100, &[0xC7]),
            (0x134, b"RIG"),
            (0x147, &[0x19, 0x01]), // MBC5, four banks
            (0x150, &MAIN_LOOP),
            (TICK, &[0xC9]),
        ];
        for &(at, bytes) in fixed.iter().chain(code) {
            rom[at..][..bytes.len()].copy_from_slice(bytes);
        }
        let machine = Machine::new(Cartridge::new(rom).unwrap());
        let tracker = Tracker::new(profiles, &Symbols::default(), &machine);
        let mut rig = Self { machine, tracker };
        rig.set(0xFF80, &DMA);
        rig.set(OAM_COPY, &[0; 0x200]);
        rig.set(0xFE00, &[0; 160]);
        rig.set(0x8000 + 16 * u16::from(SOLID), &[0xFF; 16 * 16]);
        rig.set(0xFF48, &[0xE4]);
        rig.set(0xFF40, &[0x93]);
        rig.show();
        rig.show();
        rig
    }

    pub fn set(&mut self, address: u16, bytes: &[u8]) {
        for (address, &byte) in (address..).zip(bytes) {
            self.machine.poke(address, byte);
        }
    }

    /// Gives a tile these rows of darkest pixels.
    pub fn draw_tile(&mut self, tile: u8, rows: [u8; 8]) {
        self.set(
            0x8000 + 16 * u16::from(tile),
            rows.map(|row| [row; 2]).as_flattened(),
        );
    }

    /// Puts an object's top left at a screen position.
    pub fn object(&mut self, slot: u16, (x, y): (i32, i32), tile: u8, flags: u8) {
        self.set(
            OAM_COPY + 4 * slot,
            &[(y + 16) as u8, (x + 8) as u8, tile, flags],
        );
    }

    pub fn solid(&mut self, slot: u16, position: (i32, i32)) {
        self.object(slot, position, SOLID, 0);
    }

    /// Sixteen pixels square, in four slots from `first`, row by row.
    pub fn square(&mut self, first: u16, (x, y): (i32, i32)) {
        for part in 0..4 {
            self.solid(first + part as u16, (x + part % 2 * 8, y + part / 2 * 8));
        }
    }

    pub fn hide(&mut self, slot: u16) {
        self.set(OAM_COPY + 4 * slot, &[0, 0]);
    }

    /// Runs to the end of the next picture, which has what was set before this call.
    pub fn show(&mut self) -> &Scene {
        let mut probe = UntilPicture(&mut self.tracker);
        while self.machine.run_frame(&mut probe) != bus::Stop::Probe {}
        self.tracker.scene()
    }

    pub fn log_line(&mut self) -> String {
        let mut line = Vec::new();
        self.tracker.write_log_line(7, &mut line);
        String::from_utf8(line).unwrap()
    }
}

struct UntilPicture<'a>(&'a mut Tracker);

impl Probe for UntilPicture<'_> {
    fn watched(&self) -> Option<&AddressSet> {
        self.0.watched()
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        self.0.instruction(machine)
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        self.0.oam_dma_started(machine);
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.0.picture_started(machine);
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        self.0.picture_finished(machine)?;
        BREAK
    }
}

/// The boxes of the entity with this label, as x1, y1, x2 and y2.
pub fn boxes(scene: &Scene, label: &str) -> Vec<[i32; 4]> {
    let boxes = scene
        .entity(label)
        .map(|entity| scene.boxes_of(entity))
        .unwrap_or_default();
    boxes
        .iter()
        .map(|hitbox| hitbox.rect)
        .map(|Rect { x1, y1, x2, y2 }| [x1, y1, x2, y2])
        .collect()
}

pub fn position(scene: &Scene, label: &str) -> Option<(i32, i32)> {
    scene
        .entity(label)
        .map(|entity| (entity.position.x, entity.position.y))
}

pub fn labels(scene: &Scene) -> Vec<&str> {
    scene
        .entities
        .iter()
        .map(|entity| entity.label.as_str())
        .collect()
}

/// `box`, `pixel` and `hit`.
pub fn verdicts(scene: &Scene, one: &str, other: &str) -> [bool; 3] {
    scene
        .contact(one, other)
        .map_or([false; 3], |c| [c.boxes, c.pixel, c.hit])
}
