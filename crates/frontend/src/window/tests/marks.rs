//! The overlay's switches, and pausing on a zone.

use hitbox::ZoneKind;

use super::*;

#[test]
fn each_switch_changes_its_own_mark_and_says_so() {
    let mut rig = Rig::arena();
    rig.run(200);
    let usual = rig.moment();
    assert_eq!(rig.act(&[Action::Zones]), "Zones: off");
    assert!(rig.moment() != usual && rig.player.is_on(Action::Touches));
    assert_eq!(rig.act(&[Action::Zones]), "Zones: on");
    assert!(rig.moment() == usual);
}

#[test]
fn pause_on_a_trigger_stops_on_the_goal_and_lists_it() {
    let mut rig = Rig::arena();
    rig.act(&[Action::PauseOnZone]);
    rig.run(3600);
    assert!(rig.player.transport.is_paused && rig.player.notices.text().contains("a trigger"));
    let mut records = rig.player.play.game.session.contacts().records();
    let goal = records
        .find(|it| it.zone == Some(ZoneKind::Trigger))
        .unwrap()
        .event;
    assert_eq!((goal.a.as_str(), goal.frame), ("ball", rig.frame() - 1));
}
