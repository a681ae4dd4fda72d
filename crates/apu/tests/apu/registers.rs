//! What reads back, and what power does to it.

use apu::Apu;

use crate::rig::*;

/// The bits of NR10 to NR51 that always read as ones.
const UNREADABLE: [u8; 22] = [
    0x80, 0x3F, 0x00, 0xFF, 0xBF, 0xFF, 0x3F, 0x00, 0xFF, 0xBF, 0x7F, 0xFF, 0x9F, 0xFF, 0xBF, 0xFF,
    0xFF, 0x00, 0x00, 0xBF, 0x00, 0x00,
];

#[test]
fn registers_read_back_all_but_their_unreadable_bits() {
    let mut rig = Rig::new();
    for (address, unreadable) in (NR10..).zip(UNREADABLE) {
        for value in 0..=0xFF {
            rig.write(&[(address, value)]);
            assert_eq!(rig.read(address), value | unreadable, "{address:04X}");
        }
    }
    assert!((NR52 + 1..WAVE_RAM).all(|address| rig.read(address) == 0xFF));
}

#[test]
fn power_off_clears_and_locks_the_registers_but_not_wave_ram() {
    let mut rig = Rig::new();
    rig.write(&[(WAVE_RAM, 0x12)]);
    let all_ones: Vec<_> = (NR10..NR52).map(|address| (address, 0xFF)).collect();
    rig.write(&all_ones);
    rig.write(&[(NR52, 0), (WAVE_RAM + 1, 0x34)]);
    rig.write(&all_ones);

    for (address, unreadable) in (NR10..).zip(UNREADABLE) {
        assert_eq!(rig.read(address), unreadable, "{address:04X}");
    }
    assert_eq!(rig.read(NR52), 0x70);
    assert_eq!([rig.read(WAVE_RAM), rig.read(WAVE_RAM + 1)], [0x12, 0x34]);
}

#[test]
fn the_boot_rom_leaves_channel_1_playing_in_silence() {
    let mut rig = Rig::with(Apu::post_boot(0xABC8));
    let values = [NR10, NR11, NR12, NR14, NR50, NR51, NR52].map(|address| rig.read(address));
    assert_eq!(values, [0x80, 0xBF, 0xF3, 0xBF, 0x77, 0xF3, 0xF1]);
    rig.wait(SECOND);
    assert!(rig.is_playing(0));
    assert_eq!(rig.volume(0), 0);
}

#[test]
fn a_channel_plays_only_while_its_dac_is_on() {
    for (channel, dac) in [NR12, register(1, 2), NR30, NR42].into_iter().enumerate() {
        let mut rig = Rig::new();
        rig.write(&[(dac, 0x07)]);
        rig.trigger(channel, 0);
        assert!(!rig.is_playing(channel));
        rig.write(&[(dac, 0x80)]);
        assert!(!rig.is_playing(channel));
        rig.trigger(channel, 0);
        assert_eq!(rig.read(NR52), 0xF0 | 1 << channel);
        rig.write(&[(dac, 0x07)]);
        assert!(!rig.is_playing(channel));
    }
}
