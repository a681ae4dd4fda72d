//! Zones and motion, drawn over the bundled cartridge's match.

use bus::{Cartridge, Machine};
use hitbox::{Profile, Symbols, Tracker};
use overlay::{Compositor, Image, Mark, MarkedView, Marks, Overlay, Palette, Size, View};

struct Match {
    machine: Machine,
    tracker: Tracker,
}

impl Match {
    /// The cartridge's own demonstration, at the first picture that passes `is_wanted`.
    fn until(profiles: &[&str], is_wanted: impl Fn(&Tracker) -> bool) -> Self {
        let mut machine = Machine::new(Cartridge::new(assets::CARTRIDGE.to_vec()).unwrap());
        let profiles = profiles
            .iter()
            .map(|text| Profile::parse(text.as_bytes()).unwrap());
        let mut tracker = Tracker::new(profiles.collect(), &Symbols::default(), &machine);
        while !is_wanted(&tracker) {
            assert!(machine.frame_number() < 4000);
            machine.run_frame(&mut tracker);
        }
        Self { machine, tracker }
    }

    fn view(&self, marks: &[Mark]) -> MarkedView<'_> {
        let (picture, scene) = (self.machine.picture(), Some(self.tracker.scene()));
        let view = View {
            picture,
            blend_with: None,
            scene,
            overlay: Overlay::Game,
        };
        view.marked(
            Some(self.tracker.findings()),
            Marks::from_iter(marks.iter().copied()),
        )
    }

    fn draw(&self, marks: &[Mark], scale: u32) -> Image {
        Compositor::new(Palette::GREY)
            .compose_marked(&self.view(marks), Size::scaled(scale))
            .clone()
    }

    /// The pixels that one mark changes at the game's own resolution.
    fn marked_by(&self, mark: Mark) -> Vec<(usize, usize)> {
        let (with, without) = (self.draw(&[mark], 1), self.draw(&[], 1));
        let all = (0..144).flat_map(|y| (0..160).map(move |x| (x, y)));
        all.filter(|&(x, y)| with.row(y)[x] != without.row(y)[x])
            .collect()
    }
}

#[test]
fn each_mark_can_be_shown_alone() {
    let game = Match::until(&[assets::PROFILES[0].text], |tracker| {
        let findings = tracker.findings();
        findings.impacts().iter().any(|it| it.age == 1) && !findings.touches.is_empty()
    });
    for scale in [1, 3, 6] {
        let mut seen = vec![game.draw(&[], scale)];
        for mark in [
            Mark::Zones,
            Mark::Touches,
            Mark::Rebounds,
            Mark::Arrows,
            Mark::Trails,
            Mark::Names,
        ] {
            let image = game.draw(&[mark], scale);
            assert!(!seen.contains(&image), "{mark:?} at scale {scale}");
            seen.push(image);
        }
    }
    let guessed = Match::until(&[], |tracker| tracker.scene().entities.len() > 2);
    assert!(!guessed.marked_by(Mark::Guesses).is_empty());
}

#[test]
fn a_compositor_that_runs_on_draws_what_a_fresh_one_does() {
    let mut game = Match::until(&[assets::PROFILES[0].text], |tracker| {
        tracker.scene().has_hit()
    });
    let (mut compositor, size) = (Compositor::new(Palette::GREY), Size::scaled(2));
    let choices: [&[Mark]; 3] = [&[Mark::Rebounds], &[Mark::Rebounds], &[Mark::Trails]];
    for round in 0..120 {
        if round % 4 == 0 {
            game.machine.run_frame(&mut game.tracker);
        }
        let marks = choices[round % choices.len()];
        assert!(*compositor.compose_marked(&game.view(marks), size) == game.draw(marks, 2));
    }
    compositor.compose_marked(&game.view(&[]), size);
    compositor.set_palette("green".parse().unwrap());
    assert!(*compositor.compose_marked(&game.view(&[]), size) != game.draw(&[], 2));
}

fn with_zone(keys: &str) -> Match {
    let text = format!("version = 1\nname = 'a'\n[[zone]]\nname = 'z'\n{keys}");
    Match::until(&[&text], |tracker| !tracker.findings().zones.is_empty())
}

#[test]
fn neighbouring_zones_have_one_outline() {
    let outline =
        |boxes| with_zone(&format!("kind = 'solid'\nboxes = {boxes}")).marked_by(Mark::Zones);
    let whole = outline("{ x = [10, 29], y = [10, 19] }");
    assert_eq!(whole.len(), 2 * 20 + 2 * 8);
    assert_eq!(
        outline("[{ x = [10, 14], y = [10, 19] }, { x = [15, 29], y = [10, 19] }]"),
        whole
    );
}

#[test]
fn a_trigger_just_off_screen_is_marked_at_the_edge() {
    let marked = with_zone("kind = 'trigger'\nboxes = { x = [-8, -1], y = [38, 81] }")
        .marked_by(Mark::Zones);
    assert!((38..=81).all(|y| marked.contains(&(0, y))));
    assert!(marked.iter().all(|&(x, y)| x < 6 && (38..=81).contains(&y)));
}
