//! Going back gives just what was there, whatever was pressed, edited or stopped on the way.

use bus::{AddressSet, BREAK, Buttons, CONTINUE, Flow, Machine, Probe};
use debugger::{Step, Trap, Trigger};
use hitbox::Profile;
use session::{DebugCommand, Edit, Rerun, Session, Setup};
use symbols::Symbols;

/// The bundled cartridge, in a match.
fn arena() -> Session {
    let mut setup = Setup::from_rom(assets::CARTRIDGE.to_vec()).unwrap();
    setup.symbols = Symbols::parse(assets::CARTRIDGE_SYMBOLS.as_bytes()).unwrap();
    let profile = Profile::parse(assets::PROFILES[0].text.as_bytes()).unwrap();
    setup.profiles.push(profile.into());
    let mut session = Session::new(setup);
    for (frames, buttons) in [
        (90, Buttons::NONE),
        (5, Buttons::START),
        (150, Buttons::RIGHT),
    ] {
        (0..frames).for_each(|_| _ = session.run_frame(buttons));
    }
    session
}

fn state(session: &Session) -> Vec<u8> {
    session.machine().save_state(&[])
}

/// Breaks before the instruction that follows this many.
struct Countdown(u32, AddressSet);

impl Probe for Countdown {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.1)
    }

    fn instruction(&mut self, _: &Machine) -> Flow {
        let Some(left) = self.0.checked_sub(1) else {
            return BREAK;
        };
        self.0 = left;
        CONTINUE
    }
}

fn run_instructions(session: &mut Session, buttons: Buttons, count: u32) {
    let mut countdown = Countdown(count, AddressSet::all());
    while session.run_frame_with(buttons, &mut countdown).stop != bus::Stop::Probe {}
}

#[test]
fn any_moment_comes_back_exactly_through_buttons_edits_and_earlier_rewinds() {
    for seed in 0..4 {
        let (mut random, mut session) = (fastrand::Rng::with_seed(seed), arena());
        let mut moments: Vec<(u64, Vec<u8>, hitbox::Scene)> = Vec::new();
        for _ in 0..120 {
            let buttons =
                Buttons::from_bits(random.u8(..)).without(Buttons::START | Buttons::SELECT);
            run_instructions(&mut session, buttons, random.u32(1..9000));
            // Unused work RAM, and a palette, whose write takes time.
            if let Some(&address) = [0xDE00, 0xFF47].get(random.usize(..6)) {
                let value = random.u8(..);
                session.apply(Edit::Poke { address, value });
                run_instructions(&mut session, buttons, 1);
            }
            let now = session.machine().dots();
            moments.push((now, state(&session), session.scene().clone()));
            if random.u8(..5) == 0 {
                moments.truncate(random.usize(moments.len().saturating_sub(30)..moments.len()) + 1);
                let (moment, expected, scene) = moments.last().unwrap();
                assert!(session.go_back_to(*moment));
                assert_eq!(session.machine().dots(), *moment, "seed {seed}");
                assert!(state(&session) == *expected, "seed {seed}");
                assert_eq!(session.scene(), scene, "seed {seed}");
            }
        }
    }
}

#[test]
fn stepping_back_retraces_each_instruction_across_frames_and_sleep() {
    let mut session = arena();
    let mut trail = Vec::new();
    let end = session.machine().frame_number() + 2;
    while session.machine().frame_number() < end {
        run_instructions(&mut session, Buttons::LEFT, 0);
        trail.push((session.machine().dots(), session.machine().registers()));
    }
    trail.pop();
    for expected in trail.iter().rev().take(40) {
        assert!(session.step_back());
        let machine = session.machine();
        assert_eq!(&(machine.dots(), machine.registers()), expected);
    }
}

#[test]
fn stepping_back_undoes_a_write_to_a_register_and_stops_at_power_on() {
    let mut session = Session::new(Setup::from_rom(vec![0; 0x8000]).unwrap());
    run_instructions(&mut session, Buttons::NONE, 1);
    let (address, value) = (0xFF47, 0x1B);
    session.apply(Edit::Poke { address, value });
    while session.step_back() {}
    assert_eq!(session.machine().registers().pc, 0x100);
    assert_eq!(session.machine().peek(address), 0xFC);
}

#[test]
fn the_call_stack_is_known_after_a_step_back() {
    let mut session = arena();
    session.set_debugging(true);
    let trap = Trap::new(Trigger::Execute, "car_hits_ball", session.symbols()).unwrap();
    session.apply(DebugCommand::AddTrap(trap));
    while session.run_frame(Buttons::NONE).stop != bus::Stop::Probe {}
    let (innermost, before) = (*session.calls().last().unwrap(), state(&session));
    session.apply(DebugCommand::Step(Step::Into));
    session.run_frame(Buttons::NONE);
    assert!(session.step_back());
    assert!(state(&session) == before);
    assert_eq!(session.calls().last(), Some(&innermost));
}

#[test]
fn a_clone_goes_its_own_way() {
    let mut session = arena();
    let (mut clone, before) = (session.clone(), state(&session));
    (0..20).for_each(|_| _ = clone.run_frame(Buttons::A));
    assert!(state(&session) == before);
    (0..20).for_each(|_| _ = session.run_frame(Buttons::A));
    assert!(session.save_state() == clone.save_state());
    assert!(clone.rewind_by(20) && state(&clone) == before);
}

#[test]
fn the_tape_starts_afresh_at_an_edit_and_leaves_out_what_was_rewound() {
    let mut session = arena();
    let changes =
        |session: &Session| -> Vec<_> { session.timeline().unwrap().tape().changes().collect() };
    assert!(session.timeline().unwrap().tape().state().is_none());
    session.run_frame(Buttons::B);
    session.rewind_by(1);
    let played = [
        (0, Buttons::NONE),
        (90, Buttons::START),
        (95, Buttons::RIGHT),
    ];
    assert_eq!(changes(&session), played);

    let (address, value) = (0xDE00, 1);
    session.apply(Edit::Poke { address, value });
    session.run_frame(Buttons::A);
    assert_eq!(changes(&session), [(0, Buttons::A)]);
    let tape = session.timeline().unwrap().tape();
    assert!(tape.state().is_some() && tape.first_frame() == 245);
}

#[test]
fn the_largest_states_still_reach_back_a_minute() {
    let mut rom = assets::CARTRIDGE.to_vec();
    (rom[0x147], rom[0x149]) = (0x1A, 4); // MBC5 with 128 KiB of RAM
    let mut session = Session::new(Setup::from_rom(rom).unwrap());
    let state_size = session.save_state().len() as u64;
    assert!(state_size > 128 << 10);
    (0..6500).for_each(|_| _ = session.run_frame(Buttons::NONE));

    let frames_kept = 6500 - session.timeline().unwrap().oldest_frame();
    assert!(frames_kept / 15 * state_size < 64 << 20);
    assert!(!session.rewind_to(0) && !session.rewind_to(6501));
    assert!(session.rewind_to(6500 - 3600));
    assert_eq!(session.machine().frame_number(), 2900);
}

#[test]
fn the_recent_play_leads_to_the_present_and_reaches_back_to_the_last_edit() {
    let mut session = arena();
    let (address, value) = (0xDE00, 1);
    for edits in [false, true] {
        if edits {
            session.apply(Edit::Poke { address, value });
        }
        (0..50).for_each(|_| _ = session.run_frame(Buttons::A));
        let (mut machine, buttons) = session.recent_play(200).unwrap();
        let expected = if edits { 35..=50 } else { 185..=200 };
        assert!(expected.contains(&buttons.len()), "{}", buttons.len());
        for held in buttons {
            machine.set_buttons(held);
            machine.run_frame(&mut ());
        }
        assert!(machine.save_state(&[]) == state(&session));
    }
}

#[test]
fn a_new_build_plays_to_the_same_frame_and_says_where_it_first_differs() {
    let earlier = arena();
    let rerun = |change: &dyn Fn(&mut [u8]), earlier: &Session| {
        let mut rom = assets::CARTRIDGE.to_vec();
        change(&mut rom);
        let mut session = Session::new(Setup::from_rom(rom).unwrap());
        (session.rerun(earlier), session.machine().frame_number())
    };
    assert_eq!(rerun(&|rom| rom[0x7FFF] ^= 1, &earlier), (Rerun::Same, 245));

    let routine = earlier.symbols().place("car_hits_ball").unwrap().address;
    // ld a, 1; ret
    let always_hits = |rom: &mut [u8]| rom[routine.into()..][..3].copy_from_slice(&[0x3E, 1, 0xC9]);
    assert!(matches!(
        rerun(&always_hits, &earlier),
        (Rerun::DiffersFrom(95..245), 245)
    ));

    let mut loaded = earlier.clone();
    loaded.load_state(&earlier.save_state()).unwrap();
    assert_eq!(rerun(&|_| {}, &loaded), (Rerun::BeganFromState, 0));
}

#[test]
fn a_new_profile_has_the_picture_on_show_and_those_before_as_if_it_had_always_applied() {
    let mut always = arena();
    let (profiles, symbols) = (always.profiles().to_vec(), always.symbols().clone());
    let mut late = always.clone();
    late.set_profiles(Vec::new(), symbols.clone());
    for session in [&mut always, &mut late] {
        (0..60).for_each(|_| _ = session.run_frame(Buttons::LEFT | Buttons::A));
    }
    late.set_profiles(profiles, symbols);
    for _ in 0..20 {
        assert!(!always.scene().entities.is_empty());
        assert_eq!(late.scene().entities, always.scene().entities);
        assert!(late.rewind_by(1) && always.rewind_by(1));
    }
}
