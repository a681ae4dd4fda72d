//! Lengths and envelopes, to the cycle.

use apu::Apu;

use crate::rig::*;

/// Starts channel 1 with a length of `clocks`.
fn play_for(rig: &mut Rig, clocks: u8) {
    rig.write(&[(NR12, 0xF0), (NR11, 64 - clocks)]);
    rig.write(&[(NR14, TRIGGER | USE_LENGTH)]);
}

fn enveloped(envelope: u8) -> Rig {
    let mut rig = Rig::new();
    rig.write(&[(NR12, envelope), (NR14, TRIGGER)]);
    rig
}

#[test]
fn lengths_count_on_every_other_step() {
    for (channel, longest) in [64, 64, 256, 64].into_iter().enumerate() {
        let mut rig = Rig::new();
        rig.write(&[(NR30, 0x80), (register(channel, 2), 0xF0)]);
        rig.write(&[(register(channel, 4), TRIGGER | USE_LENGTH)]);
        assert_eq!(rig.dots_until_stop(channel), (2 * longest - 1) * STEP);
    }
}

#[test]
fn enabling_the_length_after_a_length_step_clocks_it_once_more() {
    let mut rig = Rig::new();
    rig.wait(STEP);
    rig.write(&[(NR12, 0xF0), (NR11, 63), (NR14, TRIGGER)]);
    rig.write(&[(NR14, USE_LENGTH)]);
    assert!(!rig.is_playing(0));

    // The reload from zero is clocked too, which leaves 63.
    rig.write(&[(NR14, TRIGGER | USE_LENGTH)]);
    assert_eq!(rig.dots_until_stop(0), 63 * 2 * STEP);
}

#[test]
fn lengths_survive_and_can_be_written_without_power() {
    let mut rig = Rig::new();
    rig.write(&[(NR11, 62), (NR52, 0), (register(1, 1), 61), (NR52, 0x80)]);
    for channel in [0, 1] {
        rig.write(&[(register(channel, 2), 0xF0)]);
        rig.write(&[(register(channel, 4), TRIGGER | USE_LENGTH)]);
    }
    assert_eq!(rig.dots_until_stop(0), 3 * STEP);
    assert_eq!(rig.dots_until_stop(1), 2 * STEP);
}

#[test]
fn writing_div_steps_the_sequencer_if_its_bit_was_high() {
    for (wait, left) in [(STEP / 2 - 4, STEP), (STEP / 2, 0)] {
        let mut rig = Rig::new();
        play_for(&mut rig, 1);
        rig.wait(wait);
        rig.reset_divider();
        assert_eq!(rig.dots_until_stop(0), left);
    }
}

#[test]
fn powering_on_with_the_dividers_bit_high_loses_a_step() {
    for (power_at, stop_at) in [(STEP / 2 - 8, 5 * STEP), (STEP / 2 - 4, 4 * STEP)] {
        let mut rig = Rig::with(Apu::power_on());
        rig.wait(power_at);
        rig.write(&[(NR52, 0x80)]);
        play_for(&mut rig, 3);
        assert_eq!(power_at + rig.dots_until_stop(0), stop_at);
    }
}

#[test]
fn nothing_counts_while_the_console_is_stopped() {
    let mut rig = Rig::new();
    play_for(&mut rig, 2);
    rig.set_stopped(true);
    rig.wait(SECOND + 100);
    rig.set_stopped(false);
    assert_eq!(rig.dots_until_stop(0), 3 * STEP);
}

#[test]
fn envelopes_move_at_their_pace_and_stop_at_the_ends() {
    for (envelope, next, last) in [(0x32, 2, 0), (0xCA, 13, 15)] {
        let mut rig = enveloped(envelope);
        assert_eq!(rig.dots_until(|rig| rig.volume(0) == next), 16 * STEP);
        rig.wait(SECOND);
        assert_eq!(rig.volume(0), last);
        assert!(rig.is_playing(0));
    }
}

#[test]
fn a_trigger_just_before_the_envelope_step_waits_for_the_next() {
    for (lead, changes_after) in [(8, STEP + 8), (4, 9 * STEP + 4), (0, 9 * STEP)] {
        let mut rig = Rig::new();
        rig.wait(7 * STEP - lead);
        rig.write(&[(NR12, 0x09), (NR14, TRIGGER)]);
        assert_eq!(rig.dots_until(|rig| rig.volume(0) == 1), changes_after);
    }
}

#[test]
fn writing_08_during_a_note_adds_one_to_the_volume() {
    let mut rig = enveloped(0xE8);
    let volumes = [(); 3].map(|()| {
        rig.write(&[(NR12, 0x08)]);
        rig.volume(0)
    });
    assert_eq!(volumes, [15, 0, 1]);
}

#[test]
fn other_envelope_writes_disturb_the_volume_by_the_old_setting() {
    for (old, new, volume) in [(0x59, 0x08, 5), (0x51, 0x51, 7), (0x59, 0x51, 11)] {
        let mut rig = enveloped(old);
        rig.write(&[(NR12, new)]);
        assert_eq!(rig.volume(0), volume, "{old:02X} then {new:02X}");
    }
}

#[test]
fn giving_a_resting_envelope_a_pace_moves_it_early() {
    let mut rig = enveloped(0x58);
    rig.write(&[(NR12, 0x5F)]);
    let before = rig.volume(0);
    assert_eq!(rig.dots_until(|rig| rig.volume(0) != before), 2 * STEP);
}

/// LSDj fades notes this way, and on consoles the volume holds.
#[test]
fn a_software_envelope_holds_its_volume_wherever_its_writes_fall() {
    for (channel, start) in [0, 1, 3]
        .into_iter()
        .flat_map(|it| [(it, 0), (it, 7), (it, 14)])
    {
        let mut rig = Rig::new();
        let envelope = register(channel, 2);
        rig.write(&[
            (envelope, start << 4 | 0x08),
            (register(channel, 4), TRIGGER),
        ]);
        // An odd number of M-cycles in each turn takes the writes through every phase.
        for turn in 0..2 * STEP {
            let write = |rig: &mut Rig, value| {
                rig.write(&[(envelope, value)]);
                rig.wait(20);
            };
            write(&mut rig, 0x08);
            rig.wait(1000);
            assert_eq!(rig.volume(channel), start + 1, "turn {turn}");
            for value in [0x09, 0x11, 0x18] {
                write(&mut rig, value);
            }
            rig.wait(1004);
            assert_eq!(rig.volume(channel), start, "turn {turn}");
        }
    }
}
