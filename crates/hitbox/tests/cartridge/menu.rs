//! The cartridge as a whole: its header, menu and sound.

use std::collections::BTreeSet;

use bus::Buttons;

use crate::console::{Console, SECOND, profiles, symbols};
use crate::referee::{ARENA, LAB, MENU, PONG};

#[test]
fn the_header_is_in_order() {
    let console = Console::at_menu();
    assert!(console.machine.cartridge().oddities().is_empty());
}

#[test]
fn the_profile_finds_all_its_symbols() {
    let profiles = profiles();
    let profile = profiles.iter().find(|profile| profile.name() == "playroom");
    assert!(profile.unwrap().unresolved(&symbols()).is_empty());
}

#[test]
fn select_leaves_every_scene() {
    for scene in [ARENA, LAB, PONG] {
        let mut console = Console::at_menu().enter(scene);
        assert_eq!(console.scene().profile.as_deref(), Some("playroom"));
        console.tap(Buttons::SELECT);
        console.wait_for(MENU, SECOND);
    }
}

#[test]
fn any_button_ends_the_demo() {
    let mut console = Console::at_menu();
    console.wait_for(ARENA, 5 * SECOND);
    console.tap(Buttons::B);
    console.wait_for(MENU, SECOND);
}

#[test]
fn the_verdicts_hold_from_scene_to_scene() {
    let mut console = Console::at_menu();
    for seed in 0..40 {
        let all = Buttons::from_bits(u8::MAX);
        console.mash(seed, all, SECOND / 2);
        console.mash(seed, all.without(Buttons::SELECT), 3 * SECOND);
    }
    assert!(console.tally().hits > 0, "{:?}", console.tally());
}

#[test]
fn the_music_uses_every_channel() {
    const CHANNELS: usize = 4;
    for channel in 0..CHANNELS {
        let mut console = Console::at_menu();
        let apu = console.machine.apu_mut();
        apu.set_sample_rate(Some(48_000.0));
        (0..CHANNELS).for_each(|other| apu.set_muted(other, other != channel));
        console.hold(Buttons::NONE, 2 * SECOND);

        let mut samples = Vec::new();
        console.machine.apu_mut().take_samples(&mut samples);
        // The first second may hold the click of the muting.
        let later = &samples[samples.len() / 2..];
        let loudest = later.iter().map(|sample| sample.unsigned_abs()).max();
        assert!(loudest > Some(500), "channel {channel}: {loudest:?}");
    }
}

#[test]
fn the_effects_use_every_channel() {
    const VOLUME_REGISTERS: [u16; 4] = [0xFF12, 0xFF17, 0xFF1C, 0xFF21];
    let mut console = Console::at_menu();
    let mut volumes_during = |frames| {
        let mut seen = BTreeSet::new();
        for _ in 0..frames {
            console.hold(Buttons::NONE, 1);
            seen.extend(VOLUME_REGISTERS.map(|at| (at, console.machine.peek(at))));
        }
        seen
    };
    // All songs share their instruments, so what the demo adds to the idle menu is effects.
    let music = volumes_during(3 * SECOND);
    let demo = volumes_during(20 * SECOND);
    // A volume of 0 only ends a note.
    let effects = demo
        .difference(&music)
        .filter(|(_, volume)| volume >> 4 != 0);
    let channels: BTreeSet<_> = effects.map(|&(at, _)| at).collect();
    assert_eq!(channels, VOLUME_REGISTERS.into());
}
