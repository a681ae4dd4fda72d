use crate::program::*;

fn sending(nops_after_div: usize) -> Program {
    Program::new()
        .set(SB, b'P')
        .set(IF, 0)
        .set(DIV, 0)
        .nops(nops_after_div)
        .set(SC, 0x81)
}

#[test]
fn a_byte_goes_out_and_ones_come_in() {
    let mut machine = sending(0).wait_for(SC, 0x80, 0).run();
    assert_eq!(machine.take_serial(), b"P");
    assert_eq!(machine.take_serial(), b"");
    assert_eq!((machine.peek(0xFF01), machine.peek(0xFF0F) & 8), (0xFF, 8));
}

#[test]
fn a_transfer_ends_on_the_divider_whenever_it_began() {
    for early in [0, 20, 58] {
        let busy_at = |cycle: usize| sending(early).nops(cycle - early - 8).get(SC).result() >> 7;
        assert_eq!(
            [busy_at(1023), busy_at(1024)],
            [1, 0],
            "started after {early}"
        );
    }
}

#[test]
fn zeroing_the_divider_can_clock_the_port() {
    let data = |nops| sending(0).nops(nops).set(DIV, 0).get(SB).result();
    assert_eq!([data(60), data(100)], [b'P', b'P' << 1 | 1]);
}

#[test]
fn without_a_partner_an_outside_clock_never_comes() {
    assert_eq!(
        Program::new().set(SC, 0x80).nops(5000).get(SC).result(),
        0xFE
    );
}

#[test]
fn bytes_that_nobody_takes_stop_piling_up() {
    let mut machine = sending(0).with_address(JP, START).machine();
    for _ in 0..120 {
        machine.run_frame(&mut ());
    }
    assert_eq!(machine.take_serial().len(), 1 << 16);
    machine.run_frame(&mut ());
    assert!(!machine.take_serial().is_empty());
}
