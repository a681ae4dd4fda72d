//! The source and search panels, on the debugger's C program.

use super::*;

fn bounce() -> Screen {
    let built = Path::new("../debugger/tests/programs");
    let mut rig = Rig::new(&fs::read(built.join("bounce.gb")).unwrap());
    for (from, to) in [("bounce.cdb", "game.cdb"), ("bounce.c", "bounce.c")] {
        fs::copy(built.join(from), rig.path(to)).unwrap();
    }
    rig.player.play.game.reload_profiles().unwrap();
    rig.run(2);
    rig.act(&[Action::Pause]);
    Screen::new(rig)
}

#[test]
fn it_stops_at_a_line_shows_the_variables_and_steps_both_ways() {
    let mut screen = bounce();
    screen.click("Source");
    screen.enter(BREAKPOINT_FIELD, "bounce.c:36 if x > 300");
    screen.resume(20);
    screen.expect("bounce.c:36: Breakpoint");
    screen.expect("ball->speed = -ball->speed;");
    screen.expect("x = 301");
    screen.click("main:74");
    screen.expect("i = 1");
    for (button, line) in [
        ("Over", 37),
        ("Over", 39),
        ("Back over", 37),
        ("Backwards", 36),
    ] {
        screen.click(button);
        screen.expect(&format!("bounce.c:{line}:"));
    }
}

#[test]
fn a_search_finds_a_variable_to_watch_freeze_and_trace_back() {
    let mut screen = bounce();
    screen.click("Search");
    screen.enter("number", "12");
    screen.click("Equal to it");
    screen.expect("1 left");
    screen.click("Watch");
    screen.expect(" = 12");
    screen.click("Freeze");
    screen.expect("Thaw");
    screen.click("Last write");
    screen.expect("bounce.c:67: _main");
}
