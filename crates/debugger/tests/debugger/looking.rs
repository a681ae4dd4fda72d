//! Looking never changes the run.

use bus::{Buttons, Cartridge, Machine, Stop};
use debugger::{Debugger, Place, Step, Trap, Trigger, listing};
use hitbox::Symbols;

const FRAMES: u64 = 240;

fn buttons_of(frame: u64) -> Buttons {
    [Buttons::NONE, Buttons::START, Buttons::RIGHT, Buttons::A][(frame / 20 % 4) as usize]
}

fn samples_of(machine: &mut Machine) -> Vec<i16> {
    let mut samples = Vec::new();
    machine.apu_mut().take_samples(&mut samples);
    samples
}

#[test]
fn a_run_that_is_stopped_and_stepped_equals_a_plain_one() {
    let mut plain = Machine::new(Cartridge::new(assets::CARTRIDGE.to_vec()).unwrap());
    let mut watched = plain.clone();
    for machine in [&mut plain, &mut watched] {
        machine.apu_mut().set_sample_rate(Some(48_000.0));
    }
    let symbols = Symbols::default();
    let mut debugger = Debugger::default();
    for (trigger, text) in [
        (Trigger::Execute, "40"),
        (Trigger::ReadOrWrite, "FF00..FF4B"),
    ] {
        debugger
            .traps
            .push(Trap::new(trigger, text, &symbols).unwrap());
    }
    let mut steps = [Step::Into, Step::Over, Step::Out].into_iter().cycle();
    let mut stops = 0;
    for frame in 0..FRAMES {
        plain.set_buttons(buttons_of(frame));
        plain.run_frame(&mut ());
        watched.set_buttons(buttons_of(frame));
        while watched.frame_number() == frame {
            if watched.run_frame(&mut debugger) == Stop::Probe {
                stops += 1;
                listing::before(&watched, Place::of_pc(&watched), 1);
                (0xFE00..=0xFFFF).for_each(|address| _ = watched.peek(address));
                if stops % 4 != 0 {
                    debugger.step(steps.next().unwrap(), &watched);
                }
            }
        }
        assert!(plain.picture() == watched.picture(), "picture {frame}");
        assert!(
            samples_of(&mut plain) == samples_of(&mut watched),
            "audio {frame}"
        );
        assert!(
            plain.save_state(&[]) == watched.save_state(&[]),
            "state {frame}"
        );
    }
    assert!(stops > FRAMES * 4, "only {stops} stops");
}
