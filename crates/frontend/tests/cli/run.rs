//! `run`: the report, input files, sound, states and repeatability.

use serde_json::json;

use crate::support::{Desk, assert_mentions, rom};

const EVERY_OUTPUT: &str = "--overlay game --screenshot s.png --record r.gif --wav w.wav \
    --hitbox-log l.jsonl --save-state s.state --peek C000:64 --report r.json";

#[test]
fn the_report_gives_registers_serial_output_and_memory() {
    // ld bc, $0305; ld de, $080D; ld hl, $1522
    let registers = vec![0x01, 5, 3, 0x11, 13, 8, 0x21, 34, 21];
    let code = [rom::send(b"Passed\n\xFF"), registers, rom::store(0xFF82, 1)].concat();
    let desk = Desk::with_game(&rom::running(&code));
    let mut report = desk.report("game.gb --frames 16 --peek ff82:1 --peek 134:4 --peek 134:2");
    assert!(report["registers"]["f"].take().is_u64());
    assert_eq!(
        report,
        json!({
            "frames": 16, "stopped": "frames", "serial": "Passed\n\u{FF}",
            "registers": {"a": 1, "f": null, "b": 3, "c": 5, "d": 8, "e": 13, "h": 21, "l": 34,
                "sp": 0xFFFE, "pc": 0x150 + code.len()},
            "peek": {"FF82": [1], "0134": b"TEST"},
        })
    );
}

#[test]
fn a_peek_with_no_report_is_pointed_out() {
    let (_, errors) = Desk::new().expect(0, "run --frames 0 --peek C000:1");
    assert_mentions(&errors, &["warning", "--report"]);
}

#[test]
fn frame_0_starts_at_0100() {
    let report = Desk::new().report("--frames 0");
    assert_eq!(report["frames"], 0);
    assert_eq!(report["registers"]["pc"], 0x100);
}

#[test]
fn a_breakpoint_stops_the_run_only_when_asked_and_a_state_goes_on_from_it() {
    let code = [
        rom::store(0xC000, 1),
        vec![rom::LD_B_B],
        rom::store(0xC000, 2),
    ]
    .concat();
    let desk = Desk::with_game(&rom::running(&code));
    let outcome = |options| {
        let report = desk.report(&format!("game.gb --frames 9 --peek C000:1 {options}"));
        json!([
            report["stopped"],
            report["frames"],
            report["peek"]["C000"][0]
        ])
    };
    assert_eq!(outcome(""), json!(["frames", 9, 2]));
    assert_eq!(
        outcome("--until-breakpoint --save-state s"),
        json!(["breakpoint", 0, 1])
    );
    let stop = desk.report("game.gb --frames 9 --until-breakpoint");
    assert_eq!(stop["registers"]["pc"], 0x156);
    assert_eq!(
        outcome("--until-breakpoint --load-state s"),
        json!(["frames", 9, 2])
    );
}

#[test]
fn buttons_change_on_their_frame_counted_from_the_start_or_the_load() {
    let desk = Desk::with_game(&rom::echoing_buttons());
    desk.write("moves", "3 start+a # both\n5 -\n");
    desk.run("run game.gb --frames 4 --input moves --save-state held");
    for start in ["", "--load-state held"] {
        let held = [3, 4, 5, 6].map(|frames| {
            let line = format!("game.gb --input moves --frames {frames} --peek FF80:1 {start}");
            desk.report(&line)["peek"]["FF80"][0].clone()
        });
        assert_eq!(held, [0, 9, 9, 0]);
    }
}

#[test]
fn a_mistake_in_an_input_file_gives_its_line() {
    let desk = Desk::new();
    desk.write("moves", "1 a\n2 jump\n");
    desk.refuses("run --frames 1 --input moves", &["moves:2", "jump"]);
}

#[test]
fn the_same_arguments_give_the_same_bytes_with_or_without_shortcuts() {
    let desks = ["", "", "--reference"].map(|extra| {
        let desk = Desk::new();
        desk.write("moves", "70 start\n75 right\n100 right+a\n");
        let (_, errors) = desk.expect(
            0,
            &format!("run --frames 150 --input moves {EVERY_OUTPUT} {extra}"),
        );
        assert_eq!(errors, "");
        desk
    });
    assert_eq!(desks[0].names().len(), 7);
    for name in desks[0].names() {
        assert!(
            desks
                .iter()
                .all(|desk| desk.read(&name) == desks[0].read(&name)),
            "{name}"
        );
    }
}

#[test]
fn a_state_resumes_bit_for_bit_with_its_hitboxes_and_sound() {
    let desk = Desk::new();
    let whole = desk.log("--frames 600 --save-state whole --wav whole.wav");
    let mut parts = desk.log("--frames 450 --save-state half");
    parts.extend(desk.log("--frames 150 --load-state half --save-state parts --wav rest.wav"));
    assert!(whole == parts);
    assert!(desk.read("whole") == desk.read("parts"));
    const WAV_HEADER: usize = 44;
    let rest = desk.read("rest.wav").split_off(WAV_HEADER);
    assert!(rest.len() > 150 * 3200 && desk.read("whole.wav").ends_with(&rest));
}

#[test]
fn a_state_that_is_damaged_or_for_another_rom_is_refused() {
    let desk = Desk::with_game(&rom::running(&[]));
    desk.run("run --frames 1 --save-state good");
    let mut state = desk.read("good");
    desk.write("short", &state[..100]);
    state[1000] ^= 1;
    desk.write("flipped", state);
    for name in ["short", "flipped", "game.gb", "missing"] {
        desk.refuses(&format!("run --frames 1 --load-state {name}"), &[name]);
    }
    desk.refuses("run game.gb --frames 1 --load-state good", &["good", "ROM"]);
}

#[test]
fn the_wav_is_48_khz_stereo_for_as_long_as_the_run() {
    let desk = Desk::new();
    desk.run("run --frames 240 --wav music.wav");
    let wav = hound::WavReader::open(desk.path("music.wav")).unwrap();
    let spec = wav.spec();
    assert_eq!(
        (spec.channels, spec.sample_rate, spec.bits_per_sample),
        (2, 48_000, 16)
    );
    let expected = 240 * 70_224 * 48_000_u64 / 4_194_304;
    assert!(u64::from(wav.duration()).abs_diff(expected) <= 16);
    let mut late = wav.into_samples::<i16>().skip(200_000);
    assert!(late.any(|sample| sample.unwrap() > 1000));
}

#[test]
fn an_illegal_opcode_locks_only_the_emulated_cpu() {
    let desk = Desk::with_game(&rom::running(&[0x00, 0xDD]));
    let (report, errors) = desk.expect(0, "run game.gb --frames 3 --report -");
    assert_mentions(&report, &["\"frames\":3"]);
    assert_mentions(&errors, &["game.gb", "$DD", "$0151"]);
}

#[test]
fn a_boot_rom_runs_first_and_must_have_256_bytes() {
    let desk = Desk::with_game(&rom::running(&[]));
    let mut boot = rom::store(0xC000, 0x42);
    boot.resize(251, 0);
    boot.extend(rom::store(0xFF50, 1));
    desk.write("boot.bin", &boot);
    let report = desk.report("game.gb --frames 1 --boot-rom boot.bin --peek C000:1");
    assert_eq!(report["peek"]["C000"][0], 0x42);
    assert_eq!(report["registers"]["pc"], 0x150);
    desk.write("boot.bin", &boot[1..]);
    desk.refuses(
        "run --frames 1 --boot-rom boot.bin",
        &["boot.bin", "255", "256"],
    );
}

#[test]
fn the_games_debug_messages_go_to_standard_error() {
    // ld d, d; jr over the signature, the kind and the text
    let desk = Desk::with_game(&rom::running(b"\x52\x18\x09\x64\x64\x00\x00c=%C%"));
    let (out, errors) = desk.expect(0, "run game.gb --frames 2");
    assert_eq!((&*out, &*errors), ("", "game: frame 0: c=$13\n"));
}
