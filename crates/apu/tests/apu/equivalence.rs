//! Seeded random register scripts give one result, however they are run.

use apu::Apu;
use fastrand::Rng;

use crate::rig::*;

const SEEDS: u64 = 150;
const ACTIONS: usize = 300;

/// All that can be seen of a run.
#[derive(Default)]
struct Outcome {
    reads: Vec<u8>,
    states: Vec<Vec<u8>>,
    samples: Vec<i16>,
}

fn state(apu: &Apu) -> Vec<u8> {
    postcard::to_allocvec(apu).unwrap()
}

fn act(rig: &mut Rig, rng: &mut Rng, reads: &mut Vec<u8>) {
    let channel = rng.usize(..4);
    match rng.u32(..100) {
        0 => rig.write(&[(NR52, 0)]),
        1..8 => rig.write(&[(NR52, 0x80), (NR51, rng.u8(..))]),
        8..10 => rig.reset_divider(),
        10..12 => rig.apu.set_muted(channel, rng.u8(..4) == 0),
        12..14 => rig.set_stopped(rng.u8(..8) == 0),
        14..25 => reads.push(rig.read(rng.u16(NR10..WAVE_RAM + 16))),
        25..55 => {
            // The highest notes and the fastest noise have paths of their own.
            let counts = 1 + (rng.u16(..2048) >> rng.u32(..11));
            let noise = rng.u8(..) >> rng.u32(..4);
            rig.write(&[(NR30, 0x80), (register(channel, 2), rng.u8(..))]);
            rig.trigger(channel, 2048 - counts);
            rig.write(&[(NR43, noise)]);
        }
        _ => rig.write(&[(rng.u16(NR10..WAVE_RAM + 16), rng.u8(..))]),
    }
}

/// Runs a script, calling `wait` to let time pass between its actions.
fn run(seed: u64, mut wait: impl FnMut(&mut Rig, u64, &mut Vec<i16>)) -> Outcome {
    let mut rng = Rng::with_seed(seed);
    let mut rig = Rig::with(Apu::post_boot(rng.u16(..) & !3));
    rig.apu
        .set_sample_rate(Some(rng.u32(8_000..100_000).into()));
    let mut outcome = Outcome::default();
    for _ in 0..ACTIONS {
        let cycles = rng.u64(..1 << 14) >> rng.u32(..14);
        wait(&mut rig, 4 * cycles, &mut outcome.samples);
        act(&mut rig, &mut rng, &mut outcome.reads);
        assert!(rig.apu.is_valid());
        outcome.states.push(state(&rig.apu));
    }
    rig.apu.take_samples(&mut outcome.samples);
    outcome
}

/// Checks that `wait` is as good as plain waiting, with or without the same audio.
fn assert_same(with_audio: bool, mut wait: impl FnMut(&mut Rig, u64, &mut Vec<i16>)) {
    for seed in 0..SEEDS {
        let expected = run(seed, |rig, dots, _| rig.wait(dots));
        let actual = run(seed, &mut wait);
        assert!(expected.samples.iter().any(|&sample| sample != 0));
        assert!(actual.reads == expected.reads, "reads of seed {seed}");
        assert!(actual.states == expected.states, "states of seed {seed}");
        let same_audio = actual.samples == expected.samples;
        assert!(same_audio || !with_audio, "samples of seed {seed}");
    }
}

#[test]
fn reference_mode_is_the_same() {
    assert_same(true, |rig, dots, _| {
        rig.apu.set_reference(true);
        rig.wait(dots);
    });
}

#[test]
fn extra_syncs_and_takes_change_nothing() {
    let mut rng = Rng::with_seed(0);
    assert_same(true, |rig, mut dots, samples| {
        while dots > 0 {
            let part = rng.u64(..=dots);
            rig.wait(part);
            dots -= part;
            if rng.bool() {
                rig.apu.take_samples(samples);
            }
        }
    });
}

#[test]
fn reads_catch_up_by_themselves_whenever_it_matters() {
    assert_same(true, |rig, dots, _| {
        let mut synced = rig.clone();
        synced.wait(dots);
        rig.wait_unsynced(dots);
        for address in NR10..=WAVE_RAM {
            assert_eq!(rig.read(address), synced.read(address));
        }
    });
}

#[test]
fn saving_and_loading_changes_nothing() {
    assert_same(true, |rig, dots, _| {
        let mut loaded: Apu = postcard::from_bytes(&state(&rig.apu)).unwrap();
        loaded.adopt_host_settings(&mut rig.apu);
        rig.apu = loaded;
        rig.wait(dots);
    });
}

#[test]
fn a_new_stream_goes_on_exactly_from_the_old_ones_tail() {
    let at_one_rate = |rig: &mut Rig| rig.apu.set_sample_rate(Some(48_000.0));
    for seed in 0..SEEDS {
        let [unbroken, resumed] = [false, true].map(|is_broken| {
            run(seed, |rig, dots, samples| {
                at_one_rate(rig);
                if is_broken {
                    let tail = rig.apu.audio_tail(rig.apu.now()).unwrap();
                    rig.apu.take_samples(samples);
                    rig.apu.set_sample_rate(None);
                    at_one_rate(rig);
                    rig.apu.resume_audio(&tail);
                }
                rig.wait(dots);
            })
        });
        assert!(resumed.samples == unbroken.samples, "seed {seed}");
    }
}

#[test]
fn the_game_cannot_tell_whether_audio_is_made() {
    assert_same(false, |rig, dots, _| {
        rig.apu.set_sample_rate(None);
        rig.wait(dots);
    });
}
