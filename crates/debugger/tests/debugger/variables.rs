//! The stack and the variables of a real C program.

use debugger::{LineStep, Step, Trigger};

use crate::bounce::{Bounce, CDB};

#[test]
fn globals_have_their_types() {
    Bounce::at("bounce.c:74").check(&[
        (
            "balls[1]",
            "{x = 0, speed = 7, trail = {0, 0}, is_lit = 1, spin = -2}",
        ),
        ("balls[0].speed", "-3"),
        ("leader->speed", "7"),
        ("leader - balls", "1"),
        ("(leader - 1)->x", "10"),
        ("grid", "{{0, 0, 0}, {0, 0, 12}}"),
        ("distance", "-100000"),
        ("gravity * 3", "4.5"),
        ("rule == clamp", "1"),
        ("((int16_t *)limits)[1]", "300"),
    ]);
}

#[test]
fn a_static_is_that_of_the_file_or_function_in_question() {
    let bounce = Bounce::at("score.c:15");
    bounce.check(&[
        ("calls", "0"),
        ("score::calls", "0"),
        ("bounce::calls", "21"),
        ("clamp::count", "20"),
    ]);
    assert!(
        Bounce::new()
            .print("calls")
            .contains("`bounce::calls` or `score::calls`")
    );
}

#[test]
fn arguments_are_right_from_the_first_instruction() {
    Bounce::at("move").check(&[("wall", "-20"), ("ball->x", "10"), ("x", "unavailable")]);
    Bounce::at("clamp").check(&[("value", "7"), ("low", "-20"), ("high", "300")]);
    // The store of `wall` is filed under this line.
    Bounce::at("bounce.c:33").check(&[("wall", "-20"), ("x", "unavailable")]);
}

#[test]
fn the_stack_crosses_banks_and_calls_through_pointers_even_if_it_was_not_watched() {
    for (breakpoint, stack) in [
        ("record.c:14", "record:14 score:13 move:37 main:74"),
        ("bounce.c:27", "clamp:27 move:39 main:74"),
        ("bounce.c:40", "move:40 main:74"),
    ] {
        let mut bounce = Bounce::at(breakpoint);
        assert_eq!(bounce.stack(), stack);
        bounce.debugger.forget_run();
        assert_eq!(bounce.stack(), stack);
        bounce.check(&[("move::wall", "-20"), ("main::i", "0")]);
    }
    Bounce::at("record.c:14").check(&[
        ("points", "-23"),
        ("player", "1"),
        ("score::sides", "{0, 1}"),
        ("x", "-23"),
    ]);
}

#[test]
fn the_stack_goes_on_below_an_interrupt() {
    let mut bounce = Bounce::at("bounce.c:74");
    let mut interrupted = std::collections::BTreeSet::new();
    for _ in 0..200 {
        assert!(bounce.run_to(Trigger::Execute, "timer_handler+5"));
        let watched = bounce.stack();
        let mut unwatched = bounce.debugger.clone();
        std::mem::swap(&mut unwatched, &mut bounce.debugger);
        bounce.debugger.forget_run();
        // Between popping its return address and jumping to it, a function has none on the stack.
        assert!(
            watched.starts_with(&bounce.stack()) && watched.contains("main:"),
            "{watched}"
        );
        interrupted.insert(bounce.stack());
        bounce.debugger = unwatched;
    }
    assert!(interrupted.len() >= 3, "{interrupted:?}");
}

/// What `move` must hold at each line follows from the ball as it was when the call began.
#[test]
fn a_local_is_right_or_unavailable_at_every_line() {
    for has_sources in [true, false] {
        let mut bounce = Bounce::with(CDB, has_sources);
        let (mut x, mut known) = (String::new(), 0);
        assert!(bounce.run_to(Trigger::Execute, "move"));
        for _ in 0..1500 {
            let stack = bounce.stack();
            if stack.starts_with("move:32") {
                x = bounce.print("ball->x + ball->speed");
            }
            for (name, right) in [
                ("move::x", &*x),
                ("move::wall", "-20"),
                ("clamp::value", &x),
                ("record::points", &x),
            ] {
                let value = bounce.print(name);
                assert!(
                    value == right || value == "unavailable",
                    "{name} = {value} in {stack}"
                );
                known += usize::from(value == right);
            }
            bounce.step(LineStep::Into);
        }
        assert!(known > 1500, "{known}");
    }
}

#[test]
fn a_register_is_not_believed_once_it_holds_something_else() {
    let mut bounce = Bounce::at("shade");
    bounce.check(&[("level", "3")]);
    assert!(bounce.run_to(Trigger::Execute, "bounce.c:55"));
    bounce.check(&[("tone", "3"), ("level", "3")]);
    bounce.debugger.step(Step::Out, &bounce.machine);
    assert!(bounce.resume());
    bounce.check(&[("tone", "unavailable"), ("i", "unavailable")]);
}
