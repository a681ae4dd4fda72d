//! The game's own verdict, from routines in machine code.

use crate::rig::{Rig, TICK};

const ROUTINE: usize = 0x300;
const CALL: [u8; 3] = [0xCD, 0x00, 0x03];
const RETURN: [u8; 1] = [0xC9];
/// `ld a, [$C180]`: what the routine is to say.
const LOAD_ANSWER: [u8; 3] = [0xFA, 0x80, 0xC1];
const FOES: [&str; 3] = ["foe[0]", "foe[1]", "foe[2]"];

/// A hero on top of three foes, so that every pair is listed. Foe `n` is at x = 10 + `n`.
fn game(probe: &str, code: &[(usize, &[u8])]) -> Rig {
    let tables = format!(
        "shapes.all = {{ x = [0, 30], y = [0, 30] }}
         entity = [{{ name = 'hero', offset = [0, 0], boxes = 'all' }},
                   {{ name = 'foe', count = 3, stride = 4, x = 0xC101, boxes = 'all' }}]
         [[probe]]\na = 'hero'\n{probe}"
    );
    let mut rig = Rig::with_code(&tables, code);
    rig.set(0xC100, &[0, 10, 0, 0, 0, 11, 0, 0, 0, 12]);
    rig
}

fn said(rig: &mut Rig) -> [Option<bool>; 3] {
    let scene = rig.show();
    FOES.map(|foe| scene.contact("hero", foe).unwrap().game)
}

/// The foes that are hit when the routine says yes. None may be when it says no.
fn foes_hit(probe: &str, caller: &[&[u8]], routine: &[&[u8]]) -> Vec<usize> {
    let code = [
        (TICK, &[&caller.concat()[..], &RETURN].concat()[..]),
        (ROUTINE, &routine.concat()),
    ];
    let mut rig = game(&format!("routine = 0x300\n{probe}"), &code);
    rig.set(0xC180, &[1]);
    // The tick after this picture's DMA is the first to say yes, and the next picture shows it.
    assert_eq!(said(&mut rig), [Some(false); 3], "{probe}");
    rig.set(0xC180, &[0]);
    let verdicts = said(&mut rig);
    assert_eq!(said(&mut rig), [Some(false); 3], "{probe}");
    (0..3).filter(|&foe| verdicts[foe] == Some(true)).collect()
}

const BY_THIRD: &str = "arguments = ['p', 'q', 'i']\nb = { entity = 'foe', index = 'i' }";
const PUSH_BYTE: [u8; 2] = [0xF5, 0x33]; // push af; inc sp

#[test]
fn sdcccall1_passes_two_in_registers_and_pops_the_rest() {
    let caller: [&[u8]; 4] = [&[0x3E, 2], &PUSH_BYTE, &[0x3E, 1, 0x1E, 0], &CALL];
    let routine: [&[u8]; 2] = [&LOAD_ANSWER, &[0xE1, 0x33, 0xE9]]; // pop hl; inc sp; jp hl
    for convention in ["sdcccall1", "sdcc"] {
        let probe = format!("convention = '{convention}'\n{BY_THIRD}");
        assert_eq!(foes_hit(&probe, &caller, &routine), [2]);
        assert_eq!(
            foes_hit(
                &probe.replace("index = 'i'", "index = 'p'"),
                &caller,
                &routine
            ),
            [1]
        );
        assert_eq!(
            foes_hit(
                &probe.replace("index = 'i'", "index = 'q'"),
                &caller,
                &routine
            ),
            [0]
        );
    }
}

#[test]
fn sdcccall0_passes_all_on_the_stack_and_answers_in_e() {
    let caller: [&[u8]; 7] = [
        &[0x3E, 2],
        &PUSH_BYTE,
        &[0xAF],
        &PUSH_BYTE,
        &PUSH_BYTE,
        &CALL,
        &[0xE8, 3],
    ];
    let routine: [&[u8]; 2] = [&LOAD_ANSWER, &[0x5F, 0xAF, 0xC9]]; // ld e, a; xor a; ret
    for convention in ["sdcccall0", "sdcc"] {
        let probe = format!("convention = '{convention}'\n{BY_THIRD}");
        assert_eq!(foes_hit(&probe, &caller, &routine), [2]);
    }
}

#[test]
fn sdcccall1_passes_pointers_in_de_and_bc() {
    let caller: [&[u8]; 2] = [&[0x11, 0x04, 0xC1, 0x01, 0x08, 0xC1], &CALL];
    for (pointer, foe) in [("p", 1), ("q", 2)] {
        let probe = format!(
            "convention = 'sdcccall1'\nb = {{ entity = 'foe', pointer = '{pointer}' }}
             arguments = [{{ name = 'p', type = 'u16' }}, {{ name = 'q', type = 'u16' }}]"
        );
        assert_eq!(foes_hit(&probe, &caller, &[&LOAD_ANSWER, &RETURN]), [foe]);
    }
}

#[test]
fn assembly_names_its_registers_and_answers_in_a_flag_or_memory() {
    let caller: [&[u8]; 2] = [&[0x06, 19], &CALL]; // ld b, 19
    let routine: [&[u8]; 3] = [&LOAD_ANSWER, &[0xEA, 0x81, 0xC1, 0x4F], &[0xC6, 0xFF, 0xC9]]; // store; ld c, a; add -1
    for result in ["'carry'", "'zero'", "'c'", "{ at = 0xC181, is = 1 }"] {
        let probe = format!(
            "result = {result}\narguments = {{ name = 'x', in = 'b' }}
             b = {{ entity = 'foe', x = 'x', offset = [-8, 0] }}"
        );
        assert_eq!(foes_hit(&probe, &caller, &routine), [1], "{result}");
    }
}

#[test]
fn calls_that_look_alike_take_turns_and_filters_leave_some_out() {
    let caller: [&[u8]; 4] = [&[0x06, 1], &CALL, &[0x06, 255], &CALL];
    for (filter, foes) in [
        ("", &[0, 1][..]),
        ("ignore = { n = 255 }", &[0]),
        ("only = { n = 7 }", &[]),
    ] {
        let probe =
            format!("result = 'a'\narguments = {{ name = 'n', in = 'b' }}\nb = 'foe'\n{filter}");
        assert_eq!(
            foes_hit(&probe, &caller, &[&LOAD_ANSWER, &RETURN]),
            foes,
            "{filter}"
        );
    }
}

#[test]
fn a_loop_back_to_the_first_instruction_is_one_call() {
    let routine: [&[u8]; 3] = [&[0x05, 0x20, 0xFD], &LOAD_ANSWER, &RETURN]; // dec b; jr nz
    let probe =
        "result = 'a'\narguments = { name = 'i', in = 'b' }\nb = { entity = 'foe', index = 'i' }";
    assert_eq!(foes_hit(probe, &[&[0x06, 2], &CALL], &routine), [2]);
}

#[test]
fn a_banked_routine_counts_only_in_its_bank() {
    let say_yes = [0x3E, 1, 0xC9];
    let code = [
        (TICK, &[0xC3, 0x00, 0x40][..]),
        (0x4000, &say_yes),
        (0x8000, &say_yes),
    ];
    let mut rig = game("routine = '02:4000'\nresult = 'a'\nb = 'foe'", &code);
    assert_eq!(said(&mut rig)[0], Some(false));
    rig.set(0x2000, &[2]);
    rig.show();
    assert_eq!(said(&mut rig)[0], Some(true));
}

#[test]
fn without_its_symbol_a_probe_says_nothing() {
    let mut rig = game("routine = 'collide'\nresult = 'a'\nb = 'foe'", &[]);
    assert_eq!(said(&mut rig), [None; 3]);
    assert!(rig.tracker.scene().has_hit());
}

#[test]
fn a_pair_is_listed_on_the_games_word_alone() {
    let code = [(TICK, &[0x3E, 1, 0xC9][..])];
    let mut rig = game("routine = 0x200\nresult = 'a'\nb = 'foe'", &code);
    rig.set(0xC101, &[150]);
    let contact = *rig.show().contact("hero", "foe[0]").unwrap();
    assert_eq!(
        (contact.boxes, contact.hit, contact.game),
        (false, false, Some(true))
    );
}
