//! Steps and the call stack.

use debugger::{Cause, Entry, Step, Trigger};

use crate::program::Bench;

#[test]
fn into_follows_jumps_and_only_the_calls_that_are_taken() {
    let mut bench = Bench::new();
    let stops = [(); 6].map(|()| bench.step(Step::Into));
    assert_eq!(
        stops,
        ["main", "outer", "outer+$1", "outer+$4", "outer+$5", "leaf"]
    );
    assert_eq!(bench.calls(), ["outer < main", "leaf < outer+$5"]);
}

#[test]
fn over_runs_a_whole_call_unless_a_breakpoint_is_in_it() {
    let mut bench = Bench::new();
    bench.run_to("main");
    assert_eq!(bench.step(Step::Over), "main+$3");
    bench.trap(Trigger::Execute, "pops_argument+1");
    let stops = [(); 3].map(|()| bench.step(Step::Over));
    assert_eq!(stops, ["main+$4", "main+$5", "pops_argument+$1"]);
    assert_eq!(bench.resume(), None, "the step ended at the breakpoint");
}

#[test]
fn over_a_recursive_call_comes_back_to_the_same_depth() {
    let mut bench = Bench::new();
    bench.run_to("recurse+1");
    assert_eq!(bench.step(Step::Over), "recurse+$4");
    assert_eq!(bench.calls(), ["recurse < main+$15"]);
}

#[test]
fn out_leaves_one_routine_at_a_time() {
    let mut bench = Bench::new();
    bench.run_to("leaf");
    assert_eq!(
        [Step::Out; 2].map(|out| bench.step(out)),
        ["outer+$8", "main+$3"]
    );
    assert!(bench.calls().is_empty());
}

#[test]
fn a_routine_that_pops_its_arguments_returns_at_its_jump() {
    let mut bench = Bench::new();
    bench.run_to("pops_argument+2");
    assert_eq!(bench.calls(), ["pops_argument < main+$5"]);
    assert_eq!(bench.step(Step::Out), "main+$8");
}

#[test]
fn an_interrupt_is_a_call_that_over_passes_by() {
    let mut bench = Bench::new();
    bench.run_to("idle");
    assert_eq!(bench.step(Step::Over), "idle+$1");
    bench.run_to("idle");
    assert_eq!(
        [Step::Into; 2].map(|into| bench.step(into)),
        ["vblank", "leaf"]
    );
    assert_eq!(bench.calls(), ["vblank < idle+$1", "leaf < vblank"]);
    assert_eq!(
        bench.debugger.calls(&bench.machine)[0].entry,
        Entry::Interrupted
    );
}

#[test]
fn calls_from_before_the_watching_are_guessed() {
    let mut bench = Bench::new();
    bench.run_to("leaf");
    bench.debugger.forget_run();
    assert_eq!(bench.calls(), ["outer < main", "leaf < outer+$5"]);
    assert_eq!(
        bench.debugger.calls(&bench.machine)[1].entry,
        Entry::Guessed
    );
    assert_eq!(bench.step(Step::Out), "outer+$8");
}

#[test]
fn out_leaves_a_routine_whose_entry_was_never_seen() {
    let mut bench = Bench::new();
    bench.run_to("vblank");
    bench.debugger.forget_run();
    assert_eq!(bench.step(Step::Out), "idle+$1");
}

#[test]
fn a_step_from_a_breakpoint_not_yet_reported_moves_on() {
    let mut bench = Bench::new();
    bench.trap(Trigger::Execute, "start");
    assert_eq!(bench.step(Step::Into), "main");
    assert_eq!(bench.debugger.cause(&bench.machine), Some(&Cause::Step));
}

#[test]
fn calls_that_never_return_do_not_pile_up() {
    // ld sp, $D000; call start
    let mut bench = Bench::of(&[("start", 0x100, &[0x31, 0x00, 0xD0, 0xCD, 0x00, 0x01])]);
    assert_eq!(bench.resume(), None);
    assert_eq!(bench.calls(), ["start < start+$3"]);
}

#[test]
fn a_jump_in_time_is_noticed() {
    let mut bench = Bench::new();
    bench.run_to("outer");
    let earlier = bench.machine.clone();
    bench.run_to("leaf");
    bench.debugger.keep_up(&bench.machine);
    bench.debugger.catch_up(&bench.machine, &bench.symbols);
    assert_eq!(bench.debugger.cause(&bench.machine), Some(&Cause::Step));

    bench.machine = earlier;
    bench.debugger.catch_up(&bench.machine, &bench.symbols);
    assert_eq!(bench.calls(), ["outer < main"]);
}
