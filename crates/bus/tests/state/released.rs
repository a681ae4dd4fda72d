//! States as released programs wrote them, each pinned by what that program went on to show and
//! play. Nothing rewrites them: when one fails, players' files have broken.

use bus::Mapper;

use crate::sampler::Moment::{DuringDma, MidLine, VBlank};
use crate::sampler::{self, Board, Moment};
use crate::*;

/// A file's name, its ROM and mapper, and the CRC-32s of its next pictures and of their sound.
type Sample = (&'static str, Board, Moment, Mapper, [u32; 2]);

/// Each is from `pocketbox run ROM --frames 60 --until-breakpoint --wav W --save-state FILE`.
/// Its name starts with its version. All four channels are playing in all of them.
#[rustfmt::skip]
const SAMPLES: [Sample; 9] = [
    ("1-no-mapper", (0x00, 2, 0), VBlank, Mapper::None, [0x9DA9_C7E7, 0x97AC_21F2]),
    ("1-mbc1-mid-line", (0x03, 32, 3), MidLine, Mapper::Mbc1, [0x2D91_024B, 0x6ECE_4890]),
    ("1-multicart", (0x01, 64, 0), VBlank, Mapper::Mbc1Multicart, [0xB780_5E0E, 0x97AC_21F2]),
    ("1-mbc2-during-dma", (0x06, 16, 0), DuringDma, Mapper::Mbc2, [0xB8C5_A4B1, 0x97AC_21F2]),
    ("1-mbc3-clock", (0x10, 8, 2), VBlank, Mapper::Mbc3, [0x1686_3F1D, 0x97AC_21F2]),
    ("1-mbc30", (0x13, 256, 2), MidLine, Mapper::Mbc30, [0x60C5_C4A4, 0x6ECE_4890]),
    ("1-mbc5-during-dma", (0x1B, 64, 2), DuringDma, Mapper::Mbc5, [0x7BE1_D859, 0x97AC_21F2]),
    ("2-clock-mid-line", (0x10, 8, 2), MidLine, Mapper::Mbc3, [0x757D_3D3F, 0x6ECE_4890]),
    ("2-during-dma", (0x06, 16, 0), DuringDma, Mapper::Mbc2, [0xB8C5_A4B1, 0x97AC_21F2]),
];

fn sample(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/state/samples");
    std::fs::read(format!("{folder}/{name}.state")).unwrap()
}

/// Long enough for the cartridge's clock to tick.
fn what_follows(machine: &mut Machine) -> [u32; 2] {
    let colours = bus::RgbPalette::new([0, 1, 2, 3].map(|shade| [shade; 3]));
    let (mut pictures, mut samples) = (crc32fast::Hasher::new(), Vec::new());
    let mut pixels = [0; _];
    machine.apu_mut().set_sample_rate(Some(48_000.0));
    for _ in 0..70 {
        machine.picture().write_rgba(&colours, &mut pixels);
        pictures.update(&pixels);
        run(machine, 1);
    }
    machine.apu_mut().take_samples(&mut samples);
    let sound: Vec<u8> = samples.into_iter().flat_map(i16::to_le_bytes).collect();
    [pictures.finalize(), crc32fast::hash(&sound)]
}

#[test]
fn every_sample_goes_on_as_it_did_and_so_does_its_copy_in_todays_format() {
    for (name, board, moment, mapper, pins) in SAMPLES {
        let mut loaded = machine(sampler::rom(board, moment));
        let mut copy = loaded.clone();
        let state = sample(name);
        assert!(name.starts_with(&state[VERSION_AT].to_string()));
        loaded.load_state(&state).unwrap();
        copy.load_state(&loaded.save_state(&[])).unwrap();

        assert_eq!(loaded.cartridge().mapper(), mapper, "{name}");
        assert_eq!(loaded.peek(0xFF41) & 3 == 3, moment == MidLine, "{name}");
        assert_eq!(
            loaded.registers().pc > 0xFF80,
            moment == DuringDma,
            "{name}"
        );
        assert_eq!(loaded.peek(0xFF26), 0xFF, "{name}");
        assert_eq!(what_follows(&mut loaded), pins, "{name}");
        assert_eq!(what_follows(&mut copy), pins, "{name}");
    }
}

#[test]
fn a_state_of_version_1_gives_back_its_registers_and_its_attachment() {
    let writes = [
        (0x0000, 0x0A),
        (0xA123, 0x11),
        (0xC123, 0x22),
        (0xFF06, 0x33),
        (0xFF17, 0xF4),
        (0xFF43, 0x55),
        (0xFF80, 0x66),
    ];
    let program = writes.map(|(address, value)| store(address, value));
    let mut machine = machine(rom_with(0x10, program.as_flattened()));
    let state = sample("1-registers");
    assert_eq!(machine.load_state(&state), Ok(b"sample".to_vec()));
    assert_eq!(machine.frame_number(), 3);
    for &(address, value) in &writes[1..] {
        assert_eq!(machine.peek(address), value, "{address:04X}");
    }
}

/// `Serialize` has the layout of version 1, so this shows that no field is lost on the way in.
#[test]
fn a_machine_serialises_to_the_bytes_that_it_was_loaded_from() {
    for (name, board, moment, ..) in SAMPLES {
        let (mut loaded, state) = (machine(sampler::rom(board, moment)), sample(name));
        let attachment = loaded.load_state(&state).unwrap();
        if state[VERSION_AT] == 1 {
            let bytes = postcard::to_allocvec(&(&loaded, attachment)).unwrap();
            assert!(bytes == state[PAYLOAD_AT..], "{name}");
        }
    }
}

#[test]
fn each_lines_scroll_is_kept_and_version_1_gives_all_the_present_one() {
    let mut machine = machine(sampler::rom((0x00, 2, 0), VBlank));
    machine.load_state(&sample("1-no-mapper")).unwrap();
    let scroll_x = machine.peek(0xFF43);
    assert_eq!(
        [0, 143].map(|y| machine.picture().scroll(y).x),
        [scroll_x; 2]
    );

    let run_to_line = |machine: &mut Machine, line| {
        while machine.peek(0xFF44) != line {
            run_dots(machine, 100);
        }
    };
    run_to_line(&mut machine, 20);
    machine.poke(0xFF42, 9);
    machine.poke(0xFF40, 0xFF);
    run_to_line(&mut machine, 146);
    machine.load_state(&machine.save_state(&[])).unwrap();
    let picture = machine.picture();
    let scrolls = [10, 30].map(|y| (picture.scroll(y).y, picture.scroll(y).map));
    assert_eq!(scrolls, [(0xFF, 0x9800), (9, 0x9C00)]);
    assert_eq!([10, 60].map(|y| picture.window_start(y)), [None, Some(6)]);
}
