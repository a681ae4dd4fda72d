//! Pausing, stepping, speeds and rewind.

use super::*;

#[test]
fn stepping_back_retraces_every_frame_with_its_overlay() {
    let mut rig = Rig::arena();
    rig.run(150);
    let mut moments = Vec::new();
    for key in [Scancode::Right, Scancode::X, Scancode::Z, Scancode::Left].repeat(10) {
        moments.push(rig.moment());
        rig.hold(key, 1);
    }
    assert!(moments[0].1 != moments[39].1, "nothing moved");
    while let Some(moment) = moments.pop() {
        rig.act(&[Action::StepBack]);
        assert!(rig.moment() == moment, "frame {}", rig.frame());
    }
    assert_eq!(rig.player.motion(), Motion::Paused);
}

#[test]
fn play_after_a_rewind_replaces_what_was_rewound() {
    let mut rig = Rig::arena();
    rig.hold(Scancode::Right, 200);
    rig.hold(Scancode::R, 20);
    assert_eq!(rig.frame(), 295 - 20 * REWIND_SPEED);
    rig.hold(Scancode::Left, 7);
    let (frame, moment) = (rig.frame(), rig.moment());
    rig.run(50);
    rig.player.rewind_to_end_of(frame - 1);
    assert!(rig.moment() == moment);

    rig.hold(Scancode::R, 1000);
    assert_eq!(rig.frame(), 0);
    assert_eq!(rig.act(&[Action::StepBack]), "Rewind goes no further back");
}

#[test]
fn an_edit_by_hand_survives_rewinding_to_after_it() {
    let mut rig = Rig::new(&rom_with(0, 0, &[0x76]));
    let byte = |rig: &Rig| rig.player.play.game.session.machine().peek(0xC000);
    rig.run(5);
    let before = byte(&rig);
    let (address, value) = (0xC000, !before);
    rig.player
        .play
        .game
        .session
        .apply(session::Edit::Poke { address, value });
    rig.run(5);
    rig.player.rewind_to_end_of(6);
    assert_eq!(byte(&rig), !before);
    rig.player.rewind_to_end_of(3);
    assert_eq!(byte(&rig), before);
}

#[test]
fn the_overlay_and_frame_advance_work_while_paused() {
    let mut rig = Rig::arena();
    rig.player.overlay = Overlay::Off;
    rig.run(100);
    rig.act(&[Action::StepForward]);
    rig.run(5);
    assert_eq!(rig.frame(), 195);

    let pictures = ["game", "sprites", "off"].map(|mode| {
        assert_eq!(rig.act(&[Action::Overlay]), format!("Overlay: {mode}"));
        rig.moment().1
    });
    assert!(pictures[0] != pictures[1] && pictures[1] != pictures[2] && pictures[2] != pictures[0]);
    rig.act(&[Action::StepForward, Action::StepForward]);
    assert_eq!((rig.frame(), rig.player.motion().period()), (197, None));
}

#[test]
fn pause_on_hit_stops_on_the_hit_and_its_contact_leads_back_there() {
    let mut rig = Rig::arena();
    rig.act(&[Action::PauseOnHit]);
    rig.hold(Scancode::Right, 3000);
    assert!(rig.player.transport.is_paused && rig.player.play.game.session.scene().has_hit());
    let (frame, moment) = (rig.frame(), rig.moment());
    assert!(
        rig.player
            .play
            .game
            .session
            .contacts()
            .iter()
            .any(|c| c.hit && c.frame < frame)
    );

    rig.act(&[Action::PauseOnHit, Action::Pause]);
    rig.run(100);
    rig.player.rewind_to_end_of(frame - 1);
    assert!(rig.player.transport.is_paused && rig.moment() == moment);
    assert!(
        rig.player
            .play
            .game
            .session
            .contacts()
            .iter()
            .all(|c| c.frame < frame)
    );
}

#[test]
fn pause_on_tunnelling_catches_pongs_fast_ball() {
    let rig = Rig::new(assets::CARTRIDGE);
    // Pong's entities are anchored to symbols.
    fs::write(rig.path("game.sym"), assets::CARTRIDGE_SYMBOLS).unwrap();
    let mut rig = rig.restart();
    rig.act(&[Action::PauseOnTunnel]);
    rig.run(90);
    for key in [
        Scancode::Down,
        Scancode::Down,
        Scancode::Return,
        Scancode::X,
    ] {
        rig.hold(key, 5);
        rig.run(20);
    }
    rig.run(6000);
    assert!(rig.player.transport.is_paused);
    assert!(!rig.player.play.game.session.scene().tunnels.is_empty());
}

#[test]
fn a_tick_makes_a_ticks_sound_at_any_speed_and_with_the_lcd_off() {
    // xor a; ldh [LCDC], a; halt
    let mut rig = Rig::new(&rom_with(0, 0, &[0xAF, 0xE0, 0x40, 0x76]));
    let mut second_at = |frames| {
        let start = rig.frame();
        let pairs = rig.player.tick(60, Some(48_000.0)).len() / 2;
        assert!(pairs.abs_diff(48_219) < 40, "{pairs}");
        assert_eq!(rig.frame() - start, frames);
        rig.player
            .handle(&key_down(Scancode::Tab, Mod::NOMOD, false));
    };
    second_at(60);
    second_at(240);
    rig.player.handle(&key_up(Scancode::Tab));
    rig.act(&[Action::SlowMotion]);
    assert_eq!(rig.player.motion().period(), Some(FRAME * 4));
}

#[test]
fn an_illegal_opcode_locks_only_the_games_cpu_and_says_where() {
    let mut rig = Rig::new(&rom_with(0, 0, &[0x00, 0xD3]));
    rig.act(&[]);
    rig.run(10);
    assert_eq!(rig.frame(), 10);
    assert!(rig.player.notices.text().ends_with("$D3 at $0151, bank 0"));
    assert_eq!(rig.player.notices.count(), 1);
}

#[test]
fn blending_mixes_in_the_picture_before() {
    let mut rig = Rig::arena();
    rig.hold(Scancode::Right, 200);
    let before = rig.player.view().view.picture.clone();
    rig.run(1);
    assert!(rig.player.view().view.blend_with.is_none());
    rig.player.settings.video.frame_blending = true;
    assert!(rig.player.view().view.blend_with == Some(&before));
}

#[test]
fn fast_forward_blends_so_that_a_flickering_sprite_is_not_skipped() {
    let mut rig = Rig::arena();
    rig.player
        .handle(&key_down(Scancode::Tab, Mod::NOMOD, false));
    rig.run(1);
    assert!(rig.player.view().view.blend_with.is_some());
    rig.player.handle(&key_up(Scancode::Tab));
    assert!(rig.player.view().view.blend_with.is_none());
}

#[test]
fn a_contact_has_the_frame_that_the_hitbox_log_gives_it() {
    let mut rig = Rig::arena();
    rig.act(&[Action::PauseOnHit]);
    rig.hold(Scancode::Right, 3000);
    // The log numbers a picture by the frame in which it was finished, which has just ended.
    let logged = rig.frame() - 1;
    let contacts = rig.player.play.game.session.contacts();
    assert_eq!(contacts.iter().find(|it| it.hit).unwrap().frame, logged);
    assert!(
        rig.player
            .notices
            .text()
            .ends_with(&format!("in frame {logged}"))
    );
}
