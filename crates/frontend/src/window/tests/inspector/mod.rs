//! The inspector's panels, drawn and clicked.

mod screen;
mod source;

use egui::{Vec2, vec2};
use hitbox::Point;

use self::screen::Screen;
use super::*;

const SMALL: Vec2 = vec2(640.0, 340.0);
const USUAL: Vec2 = vec2(1060.0, 600.0);
const LARGE: Vec2 = vec2(1920.0, 1080.0);
/// Each panel's name, and something that only it says.
const PANELS: [(&str, &str); 9] = [
    ("Tiles", "Viewport on map"),
    ("Contacts", "Click a frame"),
    ("Boxes", "entity, pose"),
    ("Source", "sdcc --debug"),
    ("Search", "New search"),
    ("CPU", "Show PC"),
    ("Memory", "Watch writes"),
    ("I/O", "Mute 1"),
    ("Objects", "of the 10 allowed"),
];
const BREAKPOINT_FIELD: &str = "add at PLACE";

/// The Arena with its symbols, paused on the first hit.
fn at_a_hit() -> Rig {
    let mut rig = Rig::arena();
    fs::write(rig.path("game.sym"), assets::CARTRIDGE_SYMBOLS).unwrap();
    rig.player.play.game.reload_profiles().unwrap();
    rig.act(&[Action::PauseOnHit]);
    rig.run(2000);
    rig.act(&[Action::PauseOnHit]);
    assert!(rig.player.play.game.session.scene().has_hit());
    rig
}

/// A program of a few instructions, paused before its first.
fn before(code: &[u8]) -> Screen {
    let mut rig = Rig::new(&rom_with(0, 0, code));
    rig.act(&[Action::Pause]);
    Screen::new(rig)
}

impl Screen {
    fn session(&self) -> &Session {
        &self.rig.player.play.game.session
    }

    fn ball_box(&self) -> hitbox::Rect {
        let scene = self.session().scene();
        scene.bounds_of(scene.entity("ball").unwrap()).unwrap()
    }

    fn resume(&mut self, frames: u32) {
        self.click("Run");
        self.rig.run(frames);
    }
}

#[test]
fn every_panel_is_drawn_at_every_size_and_changes_nothing() {
    let mut screen = Screen::new(at_a_hit());
    let moment = screen.rig.moment();
    for (name, words) in PANELS {
        for size in [LARGE, SMALL, USUAL] {
            screen.size = size;
            screen.click(name);
            screen.expect(words);
        }
        for size in [Vec2::splat(1.0), vec2(160.0, 144.0)] {
            screen.size = size;
            screen.draw();
        }
    }
    screen.size = LARGE;
    for words in ["Tiles", "Map 9800", "Map 9C00"] {
        screen.click(words);
    }
    assert_eq!(screen.text().matches("\nMemory\n").count(), 2, "two panels");
    assert!(screen.rig.moment() == moment);
    screen.rig.act(&[Action::Inspector]);
    screen.draw();
    assert!(!screen.text().contains("Memory"));
}

#[test]
fn breakpoints_and_steps_leave_the_run_its_verdicts_and_its_contacts_as_they_were() {
    let (mut plain, mut screen) = (at_a_hit(), Screen::new(at_a_hit()));
    screen.click("CPU");
    screen.enter(BREAKPOINT_FIELD, "car_hits_ball");
    let end = plain.frame() + 40;
    for rig in [&mut plain, &mut screen.rig] {
        rig.player
            .handle(&key_down(Scancode::Right, Mod::NOMOD, false));
    }
    plain.act(&[Action::Pause]);
    plain.run(40);

    use Action::{StepForward, StepInto, StepOut, StepOver};
    let mut steps = [StepForward, StepInto, StepOver, StepOut]
        .into_iter()
        .cycle();
    let mut stops = 0;
    while screen.rig.frame() < end {
        let is_near_end = screen.rig.frame() + 5 > end;
        let step = steps.next().filter(|_| !is_near_end);
        screen.rig.act(&[step.unwrap_or(StepForward)]);
        screen.rig.player.transport.is_paused = true;
        screen.send([]);
        stops += usize::from(screen.text().contains("Breakpoint at"));
    }
    assert!(stops > 10, "only {stops} stops");
    assert!(screen.rig.moment() == plain.moment());
    assert!(screen.session().save_state() == plain.player.play.game.session.save_state());
    let [watched, plain] =
        [&screen.rig, &plain].map(|rig| rig.player.play.game.session.contacts().iter());
    assert!(watched.eq(plain));
}

#[test]
fn an_object_is_selected_on_screen_or_in_the_list_and_leads_to_its_code() {
    let mut screen = Screen::new(at_a_hit());
    let ball = screen.place_of(screen.ball_box().centre());
    assert!(screen.outlines().is_empty());
    screen.click("  player");
    let player = screen.session().scene().entity("player").unwrap().position;
    assert!(screen.outlines()[0].contains(screen.place_of(player)));

    screen.click("Memory");
    screen.drag(ball, ball);
    assert!(screen.outlines()[0].contains(ball));
    screen.click("Break when the position of ball");
    screen.rig.run(10);
    screen.expect(" (ball)");
    screen.expect("Call stack");
}

#[test]
fn a_contact_rewinds_to_its_picture() {
    let mut screen = Screen::new(at_a_hit());
    let (frame, moment) = (screen.rig.frame(), screen.rig.moment());
    screen.resume(20);
    screen.click("Contacts");
    screen.click(&(frame - 1).to_string());
    assert!(screen.rig.moment() == moment && screen.rig.player.transport.is_paused);
}

/// Pulls the top edge of the ball's box up by three pixels.
fn stretch_the_ball(screen: &mut Screen) {
    screen.click("Boxes");
    let rect = screen.ball_box();
    let top = Point::new(rect.centre().x, rect.y1);
    screen.drag(
        screen.place_of(top),
        screen.place_of(top - Point::new(0, 3)),
    );
    assert_eq!(
        screen.ball_box(),
        hitbox::Rect {
            y1: rect.y1 - 3,
            ..rect
        }
    );
}

#[test]
fn a_dragged_box_is_saved_with_no_other_change_to_the_profile() {
    let mut screen = Screen::new(at_a_hit());
    let (original, rect) = (assets::PROFILES[0].text, screen.ball_box());
    stretch_the_ball(&mut screen);
    screen.click("Undo");
    assert_eq!(screen.ball_box(), rect);

    for top in ["-2", "-5"] {
        stretch_the_ball(&mut screen);
        screen.click("Save");
        let edited = format!("x = [1, 14], y = [{top}, 14]");
        assert_eq!(
            fs::read_to_string(screen.rig.path("game.toml")).unwrap(),
            original.replace("x = [1, 14], y = [1, 14]", &edited)
        );
    }
}

#[test]
fn a_profile_that_was_changed_meanwhile_is_not_overwritten() {
    let mut screen = Screen::new(at_a_hit());
    stretch_the_ball(&mut screen);
    let path = screen.rig.path("game.toml");
    fs::write(&path, "# hours of work").unwrap();
    screen.click("Save");
    screen.expect("was not overwritten");
    screen.expect("not saved");
    assert_eq!(fs::read_to_string(path).unwrap(), "# hours of work");
}

#[test]
fn unsaved_boxes_are_set_aside_on_every_way_out_and_saved_ones_are_not() {
    let edited = assets::PROFILES[0]
        .text
        .replace("x = [1, 14], y = [1, 14]", "x = [1, 14], y = [-2, 14]");
    let ways_out: [fn(&mut Rig); 3] = [
        |rig| rig.player.close().unwrap(),
        |rig| rig.player.open(&rig.path("game.gb")),
        |rig| {
            // No profile applies just after a reset.
            rig.act(&[Action::Reset]);
            rig.player.close().unwrap();
        },
    ];
    for (leave, is_saved) in ways_out.iter().flat_map(|way| [(way, false), (way, true)]) {
        let mut screen = Screen::new(at_a_hit());
        stretch_the_ball(&mut screen);
        if is_saved {
            screen.click("Save");
        }
        leave(&mut screen.rig);
        let read = |name| fs::read_to_string(screen.rig.path(name)).ok();
        assert_eq!(read("game.toml"), is_saved.then(|| edited.clone()));
        assert_eq!(read("game.1.toml"), (!is_saved).then(|| edited.clone()));
        assert_eq!(
            screen.rig.player.notices.text().contains("game.1.toml"),
            !is_saved
        );
    }
}

#[test]
fn unsaved_boxes_outlast_a_new_build_and_are_set_aside_when_their_file_changes() {
    let mut screen = Screen::new(at_a_hit());
    stretch_the_ball(&mut screen);
    screen.click("Save");
    stretch_the_ball(&mut screen);
    screen.rig.act(&[Action::Watch]);
    let mut append = |name, more: &[u8]| {
        let path = screen.rig.path(name);
        fs::write(&path, [&fs::read(&path).unwrap(), more].concat()).unwrap();
        (0..3).for_each(|_| _ = screen.rig.player.tend(Instant::now()));
        let aside = fs::read_to_string(screen.rig.path("game.1.toml")).ok();
        (screen.rig.player.play.game.unsaved_profiles().len(), aside)
    };
    assert_eq!(append("game.sym", b"\n"), (1, None));
    assert_eq!(append("game.gb", b"\0"), (1, None));
    let (unsaved, aside) = append("game.toml", b"# more\n");
    assert_eq!(unsaved, 0);
    assert!(aside.unwrap().contains("y = [-5, 14]"));
}

#[test]
fn a_breakpoint_is_found_by_part_of_its_name_and_sleeps_while_the_inspector_is_closed() {
    let mut screen = Screen::new(at_a_hit());
    screen.click("CPU");
    screen.enter(BREAKPOINT_FIELD, "hits_ba");
    screen.expect("`hits_ba` is neither a symbol nor");
    screen.click("_car_hits_ball");
    screen.resume(10);
    screen.expect("Breakpoint at");
    screen.expect("_car_hits_ball from _match.");

    let frame = screen.rig.frame();
    screen.rig.act(&[Action::Inspector, Action::Pause]);
    screen.rig.run(10);
    assert_eq!(screen.rig.frame(), frame + 10);
    screen.rig.act(&[Action::Inspector]);
    screen.rig.run(10);
    screen.expect("Breakpoint at");
}

#[test]
fn memory_and_registers_are_edited_and_watched() {
    // ld a, [$C001]; add a, b; ld [$C001], a; jr to itself
    let mut screen = before(&[0xFA, 0x01, 0xC0, 0x80, 0xEA, 0x01, 0xC0, 0x18, 0xFE]);
    screen.click("CPU");
    screen.enter("0013", "0500");
    screen.click("Memory");
    screen.enter("new hex bytes", "11 22");
    screen.enter("go to a symbol or address", "c001");
    screen.expect("C001 = 34");
    screen.click("Watch writes");
    screen.resume(1);
    screen.expect("0154 wrote $27 to C001");

    screen.click("Memory");
    screen.enter("new hex bytes", "1 123");
    screen.expect("`123` is not a hex byte");
    assert_eq!(screen.session().machine().peek(0xC001), 0x27);
}

#[test]
fn a_message_is_listed_and_ld_b_b_stops_on_request() {
    let code = b"\x52\x18\x09\x64\x64\x00\x00c=%C%\x40\x18\xFE";
    let mut screen = before(code);
    screen.click("CPU");
    screen.click("Break at LD B,B");
    screen.resume(1);
    screen.expect("LD B,B before 015D");
    screen.expect("c=$13");
}

#[test]
fn a_mute_outlasts_a_rewind_and_a_reset() {
    let mut screen = Screen::new(at_a_hit());
    screen.click("I/O");
    screen.click("Mute 3");
    screen.rig.act(&[Action::StepBack, Action::Reset]);
    let muted = [0, 1, 2, 3].map(|channel| screen.session().machine().apu().is_muted(channel));
    assert_eq!(muted, [false, false, true, false]);
}

#[test]
fn the_list_of_keys_says_when_one_is_taken_from_another_action() {
    let mut screen = before(&[]);
    screen.rig.act(&[Action::Inspector, Action::Keys]);
    for (old, new, is_taken) in [("X", Scancode::S, true), ("Z", Scancode::J, false)] {
        screen.click(old);
        screen.rig.hold(new, 0);
        screen.draw();
        assert_eq!(
            screen.text().contains("taken from \"Slow motion\""),
            is_taken
        );
    }
}

#[test]
fn a_contact_leads_to_its_test_in_assembly_if_there_is_no_source() {
    let mut screen = Screen::new(at_a_hit());
    screen.click("Contacts");
    screen.click("why?");
    screen.expect("Show PC");
    screen.expect("_car_hits_ball:");
}
