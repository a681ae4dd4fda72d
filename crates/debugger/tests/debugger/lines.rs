//! Breakpoints and steps by lines of C.

use debugger::{Cause, LineStep, Trap, Trigger};

use crate::bounce::Bounce;

fn walk(from: &str, step: LineStep, count: usize) -> String {
    let mut bounce = Bounce::at(from);
    let stops: Vec<_> = (0..count).map(|_| bounce.step(step)).collect();
    stops.join(" ")
}

#[test]
fn a_step_over_stays_in_its_function_despite_calls_and_interrupts() {
    let expected =
        "move:33 move:34 move:35 move:39 move:40 move:41 main:73 main:74 main:73 main:76";
    assert_eq!(walk("move", LineStep::Over, 10), expected);
}

#[test]
fn a_step_into_passes_through_the_trampoline() {
    assert_eq!(
        walk("bounce.c:37", LineStep::Into, 5),
        "score:9 score:11 score:12 score:13 record:11"
    );
}

#[test]
fn a_step_out_ends_in_the_caller() {
    assert_eq!(walk("record.c:13", LineStep::Out, 2), "score:13 move:37");
}

#[test]
fn a_line_that_is_only_a_jump_is_only_reached_if_that_is_taken() {
    Bounce::at("bounce.c:28").check(&[("value", "-23")]);
}

#[test]
fn every_case_of_a_switch_is_found() {
    Bounce::at("bounce.c:49").check(&[("level & 7", "3")]);
    Bounce::at("bounce.c:53").check(&[("level & 7", "7")]);
}

#[test]
fn a_condition_lets_the_run_and_a_step_go_on() {
    Bounce::at("src\\BOUNCE.C:34 if wall == -20 && x == 14")
        .check(&[("ball == leader", "1"), ("calls", "3")]);

    let mut bounce = Bounce::at("bounce.c:74");
    let never = Trap::parse(Trigger::Execute, "clamp if high < 0", &bounce.context());
    let unknowable = Trap::parse(Trigger::Execute, "move if x", &bounce.context());
    bounce.debugger.traps = vec![never.unwrap(), unknowable.unwrap()];
    assert_eq!(bounce.step(LineStep::Over), "main:73");
    let doubts: Vec<_> = bounce.debugger.traps.iter().map(Trap::doubt).collect();
    assert_eq!(
        doubts,
        [None, Some("the compiled code does not hold `x` here")]
    );
}

#[test]
fn a_watchpoint_takes_a_variable_and_minds_its_bank() {
    let mut bounce = Bounce::at("main");
    assert!(bounce.run_to(Trigger::Write, "balls[1].speed if balls[1].speed < 0"));
    assert!(bounce.stack().starts_with("move:3"));
    bounce.check(&[("x", "301")]);

    assert!(bounce.run_to(Trigger::Write, "first_save"));
    let Some(Cause::Access { access, .. }) = bounce.debugger.cause(&bounce.machine) else {
        panic!("no access");
    };
    assert_eq!(access.value, 1);
    bounce.check(&[
        ("second_save", "301"),
        ("first_save", "1"),
        ("*(int *)bank(1, $A000)", "301"),
    ]);
}

#[test]
fn a_bad_breakpoint_says_what_is_wrong() {
    let bounce = Bounce::new();
    for (text, expected) in [
        ("bounce.c:999", "bounce.c has no code from line 999 on"),
        ("bonce.c:9", "its files are bounce.c, score.c, record.c"),
        ("bounce.c:x", "expected the number of a line, at column 10"),
        ("mvoe", "did you mean `move`?"),
        ("move if wal < 0", "(did you mean `wall`?), at column 9"),
        ("move if ball->y", "no member `y`"),
        ("move if", "at column 8"),
    ] {
        let error = Trap::parse(Trigger::Execute, text, &bounce.context()).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    let error = Trap::parse(
        Trigger::Execute,
        "bounce.c:9",
        &Bounce::with("", false).context(),
    );
    assert!(error.unwrap_err().message.contains("sdcc --debug"));
}
