use bus::{Buttons, CpuMode};

use crate::program::*;

/// Every vector stops the run.
fn with_handlers() -> Program {
    [0, 0x40, 0x48, 0x50, 0x58, 0x60]
        .into_iter()
        .fold(Program::new(), |program, vector| {
            program.data(vector, &[LD_B_B])
        })
}

fn vector_and_return_address(program: Program) -> (u16, u16) {
    let machine = program.run();
    let bus::Registers { pc, sp, .. } = machine.registers();
    (
        pc - 1,
        u16::from_le_bytes([machine.peek(sp), machine.peek(sp.wrapping_add(1))]),
    )
}

#[test]
fn the_lowest_pending_bit_goes_first_one_instruction_after_ei() {
    let program = with_handlers().set(IE, 0x1C).set(IF, 0x1A).code(&[EI, NOP]);
    let after = program.here();
    assert_eq!(vector_and_return_address(program.clone()), (0x58, after));
    assert_eq!(program.run().peek(0xFF0F), 0xF2);
}

#[test]
fn di_straight_after_ei_lets_nothing_in() {
    assert!(
        with_handlers()
            .set(IE, 1)
            .code(&[EI, DI, NOP])
            .run()
            .registers()
            .pc
            > START
    );
}

#[test]
fn halt_with_a_request_pending_runs_the_next_byte_twice() {
    assert_eq!(Program::new().set(IE, 1).code(&[HALT, INC_A]).result(), 3);
}

#[test]
fn after_ei_such_a_halt_is_returned_to() {
    let program = with_handlers().set(IE, 1).code(&[EI]);
    let halt = program.here();
    assert_eq!(
        vector_and_return_address(program.code(&[HALT])),
        (0x40, halt)
    );
}

#[test]
fn a_push_onto_ie_can_cancel_the_interrupt() {
    // LD SP,0. The high byte of PC is 1, which leaves only VBlank enabled.
    let program = with_handlers()
        .code(&[0x31, 0, 0])
        .set(IE, 4)
        .set(IF, 4)
        .code(&[EI, NOP]);
    assert_eq!(vector_and_return_address(program).0, 0);
}

#[test]
fn a_halted_cpu_sees_hblank_two_dots_later_than_a_running_one() {
    let delays = |wait: &[u8]| {
        let arrival = |scx| {
            let line = with_handlers()
                .wait_for(LY, 0xFF, 5)
                .set(SCX, scx)
                .set(STAT, 8)
                .set(IF, 0)
                .set(IE, 2);
            line.wait_for(STAT, 3, 3)
                .code(&[EI])
                .code(wait)
                .run()
                .dots()
        };
        [1, 2, 3, 4, 5, 6, 7].map(|scx| (arrival(scx) - arrival(0)) / 4)
    };
    assert_eq!(delays(&[HALT]), [1, 1, 1, 1, 2, 2, 2]);
    assert_eq!(delays(&[NOP; 100]), [0, 0, 1, 1, 1, 1, 2]);
}

#[test]
fn a_press_in_a_selected_row_requests_the_joypad_interrupt() {
    let mut machine = Program::new().set(P1, 0x10).set(IF, 0).run();
    machine.set_buttons(Buttons::LEFT);
    assert_eq!((machine.peek(0xFF00), machine.peek(0xFF0F)), (0xDF, 0xE0));
    machine.set_buttons(Buttons::START);
    assert_eq!((machine.peek(0xFF00), machine.peek(0xFF0F)), (0xD7, 0xF0));
}

#[test]
fn stop_holds_the_divider_and_blanks_the_screen_until_a_press() {
    let mut machine = Program::new()
        .set(P1, 0x10)
        .set(0x47, 0xFF)
        .code(&[STOP, INC_A])
        .machine();
    for _ in 0..3 {
        machine.run_frame(&mut ());
    }
    assert_eq!(
        (machine.cpu_mode(), machine.peek(0xFF04)),
        (CpuMode::Stopped, 0)
    );
    assert_eq!(machine.picture().shade(0, 0), 0);
    machine.set_buttons(Buttons::A);
    for _ in 0..3 {
        machine.run_frame(&mut ());
    }
    assert_eq!(
        (machine.registers().a, machine.picture().shade(0, 0)),
        (0xFF, 3)
    );
}

#[test]
fn an_illegal_opcode_hangs_only_the_cpu() {
    for opcode in [
        0xD3, 0xDB, 0xDD, 0xE3, 0xE4, 0xEB, 0xEC, 0xED, 0xF4, 0xFC, 0xFD,
    ] {
        let program = with_handlers().set(IF, 0).set(IE, 1).code(&[EI, opcode]);
        let (after, mut machine) = (program.here(), program.machine());
        machine.run_frame(&mut ());
        assert_eq!(
            (machine.cpu_mode(), machine.registers().pc),
            (CpuMode::Locked, after)
        );
        assert!(machine.picture().lcd_on());
    }
}
