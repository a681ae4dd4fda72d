//! Channel 1's sweep, to the cycle.

use crate::rig::*;

fn sweeping(sweep: u8, frequency: u16) -> Rig {
    let mut rig = Rig::new();
    rig.write(&[(NR10, sweep), (NR12, 0xF0)]);
    rig.trigger(0, frequency);
    rig
}

fn frequency(rig: &Rig) -> u16 {
    2048 - (131_072.0 / rig.apu.channels()[0].hertz).round() as u16
}

#[test]
fn the_sweep_adds_or_subtracts_at_its_pace() {
    for (sweep, expected) in [(0x22, [0x100, 0x140, 0x190]), (0x2A, [0x100, 0xC0, 0x90])] {
        let mut rig = sweeping(sweep, 0x100);
        let seen = [7 * STEP - 4, 4, 8 * STEP].map(|dots| {
            rig.wait(dots);
            frequency(&rig)
        });
        assert_eq!(seen, expected);
    }
}

#[test]
fn the_sweep_ignores_frequency_writes_until_a_trigger() {
    let mut rig = sweeping(0x12, 0x100);
    rig.wait(12);
    rig.write(&[(NR13, 0xFF)]);
    rig.wait(3 * STEP);
    assert_eq!(frequency(&rig), 0x140);
}

#[test]
fn an_overflow_stops_the_channel_once_the_sum_is_done() {
    assert_eq!(sweeping(0x01, 0x556).dots_until_stop(0), 16);
    assert_eq!(sweeping(0x10, 0x400).dots_until_stop(0), 3 * STEP + 4);
    // The first sum fits, and the look-ahead after it does not.
    assert_eq!(sweeping(0x17, 0x7F0).dots_until_stop(0), 3 * STEP + 32);
}

#[test]
fn clearing_the_shift_in_time_averts_an_overflow() {
    for (sweep, survives) in [(0x00, true), (0x11, false)] {
        let mut rig = sweeping(0x17, 0x7E8);
        rig.wait(3 * STEP + 4);
        rig.write(&[(NR10, sweep)]);
        rig.wait(STEP);
        assert_eq!(rig.is_playing(0), survives);
    }
}

#[test]
fn a_trigger_one_cycle_before_a_sweep_step_misses_it() {
    for (lead, stop_after) in [(8, 12), (4, 4 * STEP + 8)] {
        let mut rig = Rig::new();
        rig.wait(3 * STEP - lead);
        rig.write(&[(NR10, 0x10), (NR12, 0xF0)]);
        rig.trigger(0, 0x700);
        assert_eq!(rig.dots_until_stop(0), stop_after);
    }
}

#[test]
fn leaving_subtraction_stops_the_channel_only_after_a_sum() {
    for (sweep, survives) in [(0x18, true), (0x19, false)] {
        let mut rig = sweeping(sweep, 0x100);
        rig.wait(16);
        rig.write(&[(NR10, 0x11)]);
        assert_eq!(rig.is_playing(0), survives);
    }
}

#[test]
fn a_sum_of_7ff_overflows_after_a_step_or_a_write_but_not_after_a_trigger() {
    let mut rig = sweeping(0x16, 0x7E0);
    rig.wait(100);
    assert!(rig.is_playing(0));
    rig.write(&[(NR10, 0x16)]);
    assert!(!rig.is_playing(0));
    // These become $7E0 and $7DF at the first step.
    assert_eq!(sweeping(0x16, 0x7C1).dots_until_stop(0), 3 * STEP + 28);
    assert_eq!(sweeping(0x16, 0x7C0).dots_until_stop(0), 7 * STEP + 28);
}

#[test]
fn a_new_shift_acts_one_step_late() {
    let mut rig = sweeping(0x14, 0x100);
    rig.wait(100);
    rig.write(&[(NR10, 0x11)]);
    let seen = [(); 2].map(|()| {
        rig.wait(4 * STEP);
        frequency(&rig)
    });
    assert_eq!(seen, [0x110, 0x198]);
}

#[test]
fn a_step_with_no_sum_ready_writes_a_frequency_of_0() {
    for (lead, expected) in [(32, 0x210), (28, 0)] {
        let mut rig = sweeping(0x15, 0x200);
        rig.wait(3 * STEP - lead);
        rig.trigger(0, 0x200);
        rig.wait(STEP);
        assert_eq!(frequency(&rig), expected);
    }
}

#[test]
fn a_pace_given_while_the_timer_is_at_0_steps_at_once() {
    for (wait, stops_after) in [(3 * STEP - 4, 4), (3 * STEP, 28 * STEP + 4)] {
        let mut rig = sweeping(0x00, 0x500);
        rig.wait(wait);
        rig.write(&[(NR10, 0x30)]);
        assert_eq!(rig.dots_until_stop(0), stops_after);
    }
}

#[test]
fn a_paused_sum_goes_on_with_one_shift_done() {
    let mut rig = sweeping(0x15, 0x7FF);
    rig.write(&[(NR10, 0x10)]);
    rig.wait(1000);
    rig.write(&[(NR10, 0x15)]);
    assert_eq!(rig.dots_until_stop(0), 16);
}

#[test]
fn a_second_trigger_is_a_cycle_quicker_unless_the_sum_is_beginning_or_ending() {
    for (gap, stops_after) in [(8, 28), (12, 24), (20, 24), (24, 28)] {
        let mut rig = sweeping(0x14, 0x7FF);
        rig.wait(gap);
        rig.trigger(0, 0x7FF);
        assert_eq!(rig.dots_until_stop(0), stops_after, "{gap}");
    }
}
