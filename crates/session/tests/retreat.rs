//! Running backwards, in the debugger's C program and in the bundled cartridge.

use bus::{Buttons, Stop};
use debugger::{Cause, Expression, LineStep, Trap, Trigger, Value};
use hitbox::{ContactEvent, Profile};
use session::{Command, DebugCommand, Frozen, Retreat, Session, Setup};
use symbols::{Place, Symbols};

fn bounce() -> Session {
    let rom = include_bytes!("../../debugger/tests/programs/bounce.gb");
    let mut setup = Setup::from_rom(rom.to_vec()).unwrap();
    setup.symbols =
        Symbols::parse(include_bytes!("../../debugger/tests/programs/bounce.cdb")).unwrap();
    let mut session = Session::new(setup);
    (0..40).for_each(|_| _ = session.run_frame(Buttons::NONE));
    session.set_debugging(true);
    session
}

fn set_trap(session: &mut Session, trigger: Trigger, text: &str) {
    let trap = Trap::parse(trigger, text, &session.context()).unwrap();
    session.apply(DebugCommand::SetTraps(vec![trap]));
}

/// Runs to the next stop, and gives the machine's state there.
fn resume(session: &mut Session) -> Vec<u8> {
    assert!((0..60).any(|_| session.run_frame(Buttons::NONE).stop == Stop::Probe));
    session.machine().save_state(&[])
}

fn value(session: &Session, text: &str) -> Value {
    text.parse::<Expression>()
        .unwrap()
        .evaluate(&session.context())
        .unwrap()
}

fn print(session: &Session, text: &str) -> String {
    value(session, text).text(None, session.machine())
}

/// Stops `count` times, and then expects `retreat` to retrace those stops exactly.
fn retrace(mut session: Session, count: usize, forward: Option<DebugCommand>, retreat: Retreat) {
    let mut go_on = |_| {
        forward.iter().for_each(|step| session.apply(step.clone()));
        resume(&mut session)
    };
    let states: Vec<_> = (0..count).map(&mut go_on).collect();
    for (index, state) in states.iter().enumerate().rev().skip(1) {
        assert_eq!(session.retreat(retreat), Ok(None));
        assert!(session.machine().save_state(&[]) == *state, "stop {index}");
    }
    forward.iter().for_each(|step| session.apply(step.clone()));
    assert!(resume(&mut session) == states[1]);
}

#[test]
fn steps_back_by_line_retrace_the_steps_forward() {
    for (step, count) in [(LineStep::Into, 40), (LineStep::Over, 5)] {
        let mut session = bounce();
        set_trap(&mut session, Trigger::Execute, "move");
        resume(&mut session);
        session.apply(DebugCommand::SetTraps(Vec::new()));
        retrace(
            session,
            count,
            Some(DebugCommand::StepLine(step)),
            Retreat::Line(step),
        );
    }
}

#[test]
fn running_backwards_meets_each_trap_that_running_forwards_did() {
    for (trigger, text) in [
        (Trigger::Execute, "record"),
        (Trigger::Execute, "bounce.c:36 if ball == leader && x > 0"),
        (Trigger::Write, "balls[1].speed"),
    ] {
        let mut session = bounce();
        set_trap(&mut session, trigger, text);
        retrace(session, 8, None, Retreat::ToTrap);
    }
}

#[test]
fn a_variable_leads_back_to_its_last_write() {
    let mut session = bounce();
    let span = value(&session, "distance").span().unwrap();
    session.retreat(Retreat::ToWrite(span)).unwrap();
    let context = session.context();
    assert_eq!(
        context.name_of(&context.stack()[0].line.unwrap()),
        "bounce.c:68"
    );
    let cause = session.debugger().cause(session.machine());
    assert!(
        matches!(cause, Some(Cause::Access { by, .. }) if *by == Place::of_pc(session.machine()))
    );

    let now = session.machine().dots();
    let rom = Place::from(0x100).into();
    assert!(
        session.retreat(Retreat::ToWrite(rom)).is_err()
            && session.retreat(Retreat::ToTrap).is_err()
    );
    assert_eq!(session.machine().dots(), now);
}

#[test]
fn frozen_memory_is_put_back_even_in_a_replay() {
    let mut session = bounce();
    let span = value(&session, "grid[1][2]").span().unwrap();
    session.apply(Command::Freeze(Frozen::as_it_is(span, session.machine())));
    session.apply(session::Edit::Poke {
        address: span.last,
        value: 99,
    });
    (0..3).for_each(|_| _ = session.run_frame(Buttons::NONE));
    session.apply(Command::Thaw(span));
    assert!(session.rewind_by(1) && session.frozen().is_empty());
    assert_eq!(print(&session, "grid[1][2]"), "12");
}

/// The Arena under a profile, played until it has had some hits.
fn arena(profile: &str) -> (Session, Vec<ContactEvent>) {
    let mut setup = Setup::from_rom(assets::CARTRIDGE.to_vec()).unwrap();
    setup.symbols = Symbols::parse(assets::CARTRIDGE_SYMBOLS.as_bytes()).unwrap();
    setup
        .profiles
        .push(Profile::parse(profile.as_bytes()).unwrap().into());
    let mut session = Session::new(setup);
    for (frames, buttons) in [
        (90, Buttons::NONE),
        (5, Buttons::START),
        (900, Buttons::RIGHT),
    ] {
        (0..frames).for_each(|_| _ = session.run_frame(buttons));
    }
    let all = || session.contacts().iter().filter(|it| it.hit);
    let begins =
        |hit: &&ContactEvent| !all().any(|it| (hit.frame - 9..hit.frame).contains(&it.last_frame));
    let hits: Vec<_> = all().filter(begins).take(4).copied().collect();
    assert_eq!(hits.len(), 4);
    (session, hits)
}

#[test]
fn a_contact_leads_back_to_the_call_that_found_it() {
    let (played, hits) = arena(assets::PROFILES[0].text);
    for hit in hits {
        let mut session = played.clone();
        assert_eq!(session.retreat(Retreat::ToTest(hit)), Ok(None));
        assert!(hit.frame - session.machine().frame_number() < 4);
        assert!(session.retreat(Retreat::ToTest(hit)).is_err());
        let mut returned = session;
        returned.apply(DebugCommand::Step(debugger::Step::Out));
        resume(&mut returned);
        assert_eq!(print(&returned, "A"), "1", "{hit:?}");
    }
}

#[test]
fn with_no_probe_the_likeliest_run_of_a_pairs_test_is_in_the_tick_that_hit() {
    let probed = assets::PROFILES[0].text;
    let start = probed.find("[[probe]]").unwrap();
    let end = start + probed[start..].find("\n\n").unwrap();
    let bare = format!("{}{}", &probed[..start], &probed[end..]);
    let (mut untold, hits) = arena(&bare);
    let error = untold.retreat(Retreat::ToTest(hits[0])).unwrap_err();
    assert!(error.contains("does not say where"), "{error}");

    let symbols = untold.symbols();
    let test = format!(
        "test = {}\n",
        symbols.place("car_hits_ball").unwrap().address
    );
    let (played, hits) = arena(&bare.replacen("[[pair]]\n", &format!("[[pair]]\n{test}"), 1));
    let (sure, _) = arena(probed);
    for hit in hits {
        let [mut likely, mut sure] = [&played, &sure].map(Session::clone);
        assert!(likely.retreat(Retreat::ToTest(hit)).unwrap().is_some());
        sure.retreat(Retreat::ToTest(hit)).unwrap();
        assert_eq!(
            likely.machine().frame_number(),
            sure.machine().frame_number(),
            "{hit:?}"
        );
    }
}
