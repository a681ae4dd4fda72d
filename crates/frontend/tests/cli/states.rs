//! States that the first release wrote, with what it gave for the twelve frames after each.
//! Nothing rewrites them: when one fails, players' states have lost something.

use serde_json::Value;

use crate::support::Desk;
use crate::support::picture::Picture;

/// The file's name, whether a profile knows its ROM, and the CRC-32s of the last picture's RGB
/// and of the WAV file. The hitbox log is beside the state.
const SAMPLES: [(&str, bool, [u32; 2]); 3] = [
    ("1-in-a-match", true, [0x9247_BF04, 0x5805_48E8]),
    ("1-at-a-hit", true, [0x7CB5_C171, 0xE846_0A9E]),
    ("1-no-profile", false, [0x9247_BF04, 0x5805_48E8]),
];

fn sample(name: &str, extension: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/states");
    std::fs::read(format!("{folder}/{name}.{extension}")).unwrap()
}

/// Whether `new` says all that `old` does. It may have more fields.
fn covers(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(old)) => old.iter().all(|(key, old)| covers(&new[key], old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| covers(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_released_state_goes_on_as_it_did_and_so_does_its_copy_in_todays_format() {
    let mut retitled = assets::CARTRIDGE.to_vec();
    retitled[0x134] = b'X';
    for (name, has_profile, pins) in SAMPLES {
        let desk = Desk::with_game(&retitled);
        let rom = if has_profile { "" } else { "game.gb" };
        let outputs = "--screenshot last.png --wav sound.wav";
        desk.write("old", sample(name, "state"));
        desk.log(&format!(
            "{rom} --frames 0 --load-state old --save-state copy {outputs}"
        ));
        let expected = String::from_utf8(sample(name, "jsonl")).unwrap();
        let expected = expected
            .lines()
            .map(|line| line.parse::<Value>().unwrap())
            .collect();

        for state in ["old", "copy"] {
            let log = desk.log(&format!("{rom} --frames 12 --load-state {state} {outputs}"));
            let picture = Picture::from_png(&desk.read("last.png"));
            let given = [picture.pixels.as_flattened(), &desk.read("sound.wav")];
            assert_eq!(given.map(crc32fast::hash), pins, "{name}, {state}");
            assert!(covers(&log.into(), &expected), "{name}, {state}");
        }
    }
}
