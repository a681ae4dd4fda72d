//! What comes out: pitch, aliasing, stereo, clicks and the high-pass filter.

use std::f64::consts::TAU;

use apu::Apu;

use crate::rig::*;

const RATE: f64 = 48_000.0;

/// The left and right samples of the next `dots`.
fn record(rig: &mut Rig, dots: u64) -> [Vec<f64>; 2] {
    let mut samples = Vec::new();
    rig.wait(dots);
    rig.apu.take_samples(&mut samples);
    [0, 1].map(|side| {
        let side = samples.iter().skip(side).step_by(2);
        side.map(|&sample| f64::from(sample)).collect()
    })
}

/// A quarter of a second, after the filter has settled.
fn steady(rig: &mut Rig) -> [Vec<f64>; 2] {
    record(rig, SECOND / 4);
    record(rig, SECOND / 4)
}

fn listening() -> Rig {
    let mut rig = Rig::new();
    rig.apu.set_sample_rate(Some(RATE));
    rig
}

/// A square wave of 131,072 / `counts` hertz.
fn square(counts: u16) -> Rig {
    let mut rig = listening();
    rig.write(&[(NR11, 0x80), (NR12, 0xF0)]);
    rig.trigger(0, 2048 - counts);
    rig
}

fn power(samples: &[f64]) -> f64 {
    samples.iter().map(|sample| sample * sample).sum::<f64>() / samples.len() as f64
}

fn power_at(samples: &[f64], hertz: f64) -> f64 {
    let correlate = |wave: fn(f64) -> f64| {
        let terms = (0..).zip(samples);
        let terms = terms.map(|(at, sample)| sample * wave(TAU * hertz * f64::from(at) / RATE));
        terms.sum::<f64>() / samples.len() as f64
    };
    2.0 * (correlate(f64::sin).powi(2) + correlate(f64::cos).powi(2))
}

#[test]
fn a_second_has_as_many_samples_as_the_rate() {
    for rate in [8_000, 44_100, 48_000, 384_000] {
        let mut rig = square(100);
        rig.apu.set_sample_rate(Some(rate as f64));
        assert_eq!(record(&mut rig, 3 * SECOND)[0].len(), 3 * rate);
    }
}

#[test]
fn no_rate_makes_no_samples_and_a_wild_one_is_held_in_range() {
    for (rate, count) in [(None, 0), (Some(f64::NAN), 8_000), (Some(1e30), 384_000)] {
        let mut rig = square(100);
        rig.apu.set_sample_rate(rate);
        assert_eq!(record(&mut rig, SECOND)[0].len(), count);
    }
}

#[test]
fn a_high_square_wave_has_its_own_harmonics_and_no_aliases() {
    let [left, _] = steady(&mut square(32));
    let harmonics = [1.0, 3.0, 5.0].map(|harmonic| power_at(&left, 4096.0 * harmonic));
    assert!((harmonics[0] / harmonics[1] - 9.0).abs() < 0.2);
    // Taking plain samples would leave 5% here.
    let rest = 1.0 - harmonics.iter().sum::<f64>() / power(&left);
    assert!(rest < 1e-5, "{rest}");
}

#[test]
fn ultrasonic_tones_are_silent() {
    assert_eq!(power(&steady(&mut square(1))[0]), 0.0);

    let mut rig = listening();
    rig.write(&[(NR30, 0x80), (NR32, 0x20)]);
    rig.trigger(2, 2047);
    assert_eq!(power(&steady(&mut rig)[0]), 0.0);
}

#[test]
fn noise_keeps_its_density_where_clocks_are_heard_in_groups() {
    // White noise spreads the same power over a band that grows with its clock.
    for (setting, period) in [(0x00, 8.0), (0x10, 16.0), (0x03, 48.0), (0x40, 128.0)] {
        let mut rig = listening();
        rig.write(&[(NR42, 0xF0), (NR43, setting), (NR44, TRIGGER)]);
        let [left, _] = steady(&mut rig);
        let band = (250..750).map(|bin| power_at(&left, 4.0 * f64::from(bin)));
        let expected = 3840.0_f64.powi(2) * 2.0 * 2000.0 * period / SECOND as f64;
        let ratio = band.sum::<f64>() / expected;
        assert!((0.8..1.2).contains(&ratio), "{setting:02X}: {ratio}");
    }
}

#[test]
fn panning_and_master_volume_act_on_each_side() {
    let powers = |panning, volume| {
        let mut rig = square(128);
        rig.write(&[(NR51, panning), (NR50, volume)]);
        steady(&mut rig).map(|side| power(&side).sqrt())
    };
    let [full, _] = powers(0x11, 0x77);
    assert_eq!(powers(0x10, 0x77), [full, 0.0]);
    assert_eq!(powers(0x01, 0x77), [0.0, full]);
    let [left, right] = powers(0x11, 0x30);
    assert!((full / left - 2.0).abs() < 0.01 && (full / right - 8.0).abs() < 0.01);
}

#[test]
fn a_dac_clicks_on_and_off_and_the_filter_drains_the_click() {
    let mut rig = listening();
    rig.write(&[(NR30, 0x80)]);
    record(&mut rig, SECOND / 4);
    for (envelope, sign) in [(0x08, 1.0), (0x00, -1.0)] {
        rig.write(&[(NR12, envelope)]);
        let [left, _] = record(&mut rig, SECOND / 4);
        assert!(sign * left[20] > 3500.0);
        let kept = 0.999_958_f64.powf(200.0 * SECOND as f64 / RATE);
        assert!((left[220] / left[20] - kept).abs() < 0.001);
        assert_eq!(left.last(), Some(&0.0));
    }
}

#[test]
fn the_last_dac_to_go_off_leaves_its_charge_in_the_filter() {
    let mut rig = listening();
    rig.write(&[(NR12, 0x08)]);
    steady(&mut rig);
    for envelope in [0x00, 0x08, 0x00] {
        rig.write(&[(NR12, envelope)]);
        assert_eq!(power(&record(&mut rig, SECOND / 4)[0]), 0.0);
    }
    // Half the volume is half the voltage that the capacitor still holds.
    rig.write(&[(NR50, 0x33), (NR12, 0x08)]);
    assert!((-1920.0..-1750.0).contains(&record(&mut rig, STEP)[0][20]));
}

#[test]
fn a_tail_for_another_rate_or_with_wild_values_is_ignored() {
    let mut playing = square(128);
    playing.wait(STEP);
    let good = postcard::to_allocvec(&playing.apu.audio_tail(STEP).unwrap()).unwrap();
    let wild = [&good[..good.len() - 4], &f32::NAN.to_le_bytes()].concat();
    for (bytes, rate, is_heard) in [
        (&good, RATE, true),
        (&good, 44_100.0, false),
        (&wild, RATE, false),
    ] {
        let mut rig = Rig::new();
        rig.apu.set_sample_rate(Some(rate));
        rig.apu.resume_audio(&postcard::from_bytes(bytes).unwrap());
        assert_eq!(power(&record(&mut rig, STEP)[0]) > 0.0, is_heard);
    }
}

#[test]
fn audio_after_boot_starts_in_silence() {
    let mut rig = Rig::with(Apu::post_boot(0xABC8));
    rig.apu.set_sample_rate(Some(RATE));
    assert_eq!(power(&record(&mut rig, SECOND)[0]), 0.0);
}

#[test]
fn a_muted_channel_is_silent_but_plays_on() {
    let mut rig = square(128);
    rig.apu.set_muted(0, true);
    assert_eq!(power(&steady(&mut rig)[0]), 0.0);
    assert!(rig.is_playing(0) && rig.apu.is_muted(0));
    rig.apu.set_muted(0, false);
    assert!(power(&steady(&mut rig)[0]) > 1e6);
}

#[test]
fn nudging_the_rate_makes_no_click() {
    let mut rig = listening();
    rig.write(&[(NR12, 0x08)]);
    record(&mut rig, STEP);
    let mut decay = Vec::new();
    for nudge in 0..40 {
        rig.apu
            .set_sample_rate(Some(RATE + f64::from(nudge % 5) * 50.0));
        decay.append(&mut record(&mut rig, 1004)[0]);
    }
    let falls_gently = |pair: &[f64]| (0.0..=11.0).contains(&(pair[0] - pair[1]));
    assert!(decay[0] > 2000.0 && decay.windows(2).all(falls_gently));
}

#[test]
fn audio_that_starts_late_joins_the_unbroken_stream() {
    let (mut unbroken, mut late) = (square(77), square(77));
    late.apu.set_sample_rate(None);
    for rig in [&mut unbroken, &mut late] {
        record(rig, 70_224);
        rig.apu.set_sample_rate(Some(RATE));
    }
    let [expected, actual] = [unbroken, late].map(|mut rig| steady(&mut rig));
    assert!(actual == expected);
}

#[test]
fn a_loaded_apu_takes_over_the_audio_stream_and_mutes() {
    let mut old = square(128);
    old.apu.set_muted(2, true);
    old.wait(SECOND / 2);
    let mut new = Rig::new();
    new.apu.adopt_host_settings(&mut old.apu);
    assert_eq!(record(&mut new, SECOND / 2)[0].len(), 48_000);
    assert!(new.apu.is_muted(2));
}
