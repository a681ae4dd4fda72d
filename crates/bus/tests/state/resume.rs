//! A loaded machine goes on exactly as the saved one does.

use bus::{Buttons, DOTS_PER_FRAME};

use crate::*;

#[test]
fn a_state_from_any_instant_resumes_bit_for_bit() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let mut original = busy_machine(seed);
        for round in 0..10 {
            original.set_buttons(Buttons::from_bits(rng.u8(..)));
            run_dots(&mut original, rng.u64(..DOTS_PER_FRAME));
            let state = original.save_state(&[]);
            let mut loaded = busy_machine(seed);
            loaded.set_reference(round == 0);
            loaded.load_state(&state).unwrap();
            assert!(loaded.save_state(&[]) == state, "seed {seed}");

            let [expected, actual] = [&mut original, &mut loaded].map(|machine| {
                machine.apu_mut().set_sample_rate(Some(48_000.0));
                run(machine, 2);
                let mut samples = Vec::new();
                machine.apu_mut().take_samples(&mut samples);
                machine.apu_mut().set_sample_rate(None);
                (machine.save_state(&[]), samples)
            });
            assert!(actual == expected, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn a_load_restores_the_rom_bank() {
    let mut rom = rom_with(0x19, &[]);
    rom.resize(0x10000, 0x77);
    let mut machine = machine(rom);
    machine.poke(0x2000, 3);
    let state = machine.save_state(&[]);
    machine.poke(0x2000, 1);
    machine.load_state(&state).unwrap();
    assert_eq!(machine.peek(0x4000), 0x77);
}

#[test]
fn a_load_keeps_the_hosts_settings_and_is_no_write_to_the_save() {
    let mut machine = busy_machine(4);
    let state = machine.save_state(b"mine");
    run(&mut machine, 5);
    let writes = machine.cartridge().ram_writes();
    machine.set_reference(true);
    machine.apu_mut().set_muted(1, true);

    assert_eq!(machine.load_state(&state), Ok(b"mine".to_vec()));
    assert!(machine.is_reference() && machine.apu().is_muted(1));
    assert!(writes > 0 && machine.cartridge().ram_writes() == writes);
}
