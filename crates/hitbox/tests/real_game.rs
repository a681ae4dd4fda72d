//! Pocket League itself, from the builds in `POCKET_LEAGUE_ROMS`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bus::{AddressSet, Buttons, CONTINUE, Cartridge, Flow, Machine, Probe};
use fastrand::Rng;
use hitbox::{Audit, Contact, Profile, Scene, Symbols, Tracker, ZoneKind};
use not_run::Missing;

const FRAMES: u64 = 6000;
const CARS: [&str; 2] = ["cpu", "player"];
/// The first slots of the player, the computer and the ball.
const SLOTS: [usize; 3] = [0, 5, 10];
/// Where the cars are when the computer player is only predicting the ball.
const LOOK_AHEAD: [u8; 2] = [255; 2];

fn main() -> ExitCode {
    not_run::run(vec![
        not_run::case("the_profile_applies_once_a_match_is_on", roms, recognition),
        not_run::case(
            "game_equals_detect_collision_in_every_tick",
            roms_with_symbols,
            verdicts,
        ),
        not_run::case("the_audit_tells_the_two_rules_apart", roms, audits),
        not_run::case("goals_are_entered_with_each_score_alone", roms, goals),
        not_run::case(
            "the_ball_leaves_at_twice_the_cars_speed",
            roms_with_symbols,
            rebounds,
        ),
    ])
}

fn roms() -> Result<Vec<PathBuf>, Missing> {
    let folder = not_run::folder_from_env("POCKET_LEAGUE_ROMS", "builds of Pocket League")?;
    let files = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut roms: Vec<_> = files
        .filter(|path| path.extension() == Some("gb".as_ref()))
        .collect();
    assert!(!roms.is_empty(), "{folder:?} has no .gb file");
    roms.sort();
    Ok(roms)
}

/// A ROM with its symbols, and the profile and collision routine of its version.
struct Build {
    rom: PathBuf,
    symbols: Symbols,
    profile: &'static str,
    routine: &'static str,
}

fn roms_with_symbols() -> Result<Vec<Build>, Missing> {
    let with_symbols = roms()?.into_iter().filter_map(|rom| {
        let file = ["sym", "noi"]
            .iter()
            .find_map(|end| fs::read(rom.with_extension(end)).ok())?;
        let symbols = Symbols::parse(&file).unwrap();
        let (profile, routine) = match symbols.get("detect_collision") {
            Some(_) => ("pocket-league", "detect_collision"),
            None => ("pocket-league-0.0.1", "calculate_ball_velocity_vectors"),
        };
        Some(Build {
            rom,
            symbols,
            profile,
            routine,
        })
    });
    let builds: Vec<_> = with_symbols.collect();
    if builds.is_empty() {
        let remedy = "put each build's .sym or .noi beside it";
        return Err(Missing::new("no ROM has symbols", remedy));
    }
    Ok(builds)
}

fn start(rom: &Path, profile: &str, symbols: &Symbols) -> (Machine, Tracker) {
    let machine = Machine::new(Cartridge::new(fs::read(rom).unwrap()).unwrap());
    let built_in = assets::PROFILES
        .iter()
        .find(|built_in| built_in.name == profile)
        .unwrap();
    let profile = Profile::parse(built_in.text.as_bytes()).unwrap();
    let tracker = Tracker::new(vec![profile], symbols, &machine);
    (machine, tracker)
}

/// Holds the buttons that the recorded match held in the coming frame.
fn press(machine: &mut Machine) {
    let frame = format!("{} ", machine.frame_number());
    let mut lines = include_str!("fixtures/pocket-league/match.input").lines();
    if let Some(names) = lines.find_map(|line| line.strip_prefix(&frame)) {
        let held = Buttons::NAMED
            .iter()
            .filter(|(name, _)| names.split('+').any(|n| n == *name));
        machine.set_buttons(held.fold(Buttons::NONE, |all, &(_, button)| all | button));
    }
}

/// Mashes the buttons, and so starts another match whenever one is over.
fn press_at_random(machine: &mut Machine, rng: &mut Rng) {
    if rng.u8(..12) == 0 {
        let held = Buttons::NAMED.iter().filter(|_| rng.u8(..3) == 0);
        machine.set_buttons(held.fold(Buttons::NONE, |all, &(_, button)| all | button));
    }
}

fn recognition(roms: Vec<PathBuf>) {
    for rom in roms {
        let (mut machine, mut tracker) = start(&rom, "pocket-league", &Symbols::default());
        for frame in 0..300 {
            press(&mut machine);
            machine.run_frame(&mut tracker);
            let scene = tracker.scene();
            if frame < 200 {
                assert_eq!(scene.profile, None, "{rom:?} in frame {frame}");
            } else if frame > 220 {
                let labels: Vec<_> = scene.entities.iter().map(|e| e.label.as_str()).collect();
                assert_eq!(
                    labels,
                    ["player", "cpu", "ball"],
                    "{rom:?} in frame {frame}"
                );
            }
        }
    }
}

fn goals(roms: Vec<PathBuf>) {
    const SCORES: [(&str, usize); 2] = [("right goal", 17), ("left goal", 18)];
    for rom in roms {
        let (mut machine, mut tracker) = start(&rom, "pocket-league", &Symbols::default());
        let (mut rng, mut before) = (Rng::with_seed(1), [(false, 0); 2]);
        let (mut entered, mut scored) = (Vec::new(), Vec::new());
        for frame in 0..3 * FRAMES {
            press_at_random(&mut machine, &mut rng);
            machine.run_frame(&mut tracker);
            for ((goal, slot), (was_in, last_score)) in SCORES.into_iter().zip(&mut before) {
                let mut triggers = tracker
                    .findings()
                    .touches
                    .iter()
                    .filter(|it| it.kind == ZoneKind::Trigger);
                let is_in = triggers.any(|touch| touch.zone.as_str() == goal);
                let score = machine.picture().oam_entry(slot).tile;
                entered.extend((is_in && !*was_in).then_some((goal, frame)));
                scored.extend((score > 40 && score == *last_score + 1).then_some((goal, frame)));
                (*was_in, *last_score) = (is_in, score);
            }
        }
        println!("{rom:?}: {} goals", scored.len());
        // The score is drawn after the ball, and so may be a picture later.
        let same_tick = |(one, other): (&(&str, u64), &(&str, u64))| {
            one.0 == other.0 && one.1.abs_diff(other.1) <= 1
        };
        let agree = entered.len() == scored.len() && entered.iter().zip(&scored).all(same_tick);
        assert!(agree && scored.len() > 3, "{rom:?}: {entered:?} {scored:?}");
    }
}

fn rebounds(builds: Vec<Build>) {
    for Build {
        rom,
        symbols,
        profile,
        ..
    } in builds
    {
        let (mut machine, mut tracker) = start(&rom, profile, &symbols);
        let (mut hits, mut doubled) = (0, 0);
        for _ in 0..FRAMES {
            press(&mut machine);
            machine.run_frame(&mut tracker);
            let impacts = tracker.findings().impacts().iter();
            for [car, ball] in impacts.filter(|it| it.age == 0).map(|it| it.parties) {
                hits += 1;
                doubled += usize::from(ball.after.map(|after| after.x) == Some(2 * car.before.x));
            }
        }
        // The rest are pinches, and hits against a wall.
        println!("{rom:?}: twice the car's speed in {doubled} of {hits} hits");
        assert!(hits > 10 && 2 * doubled > hits);
    }
}

fn audits(roms: Vec<PathBuf>) {
    let [old, new] = ["pocket-league-0.0.1", "pocket-league"].map(|profile| {
        let (mut machine, mut tracker) = start(&roms[0], profile, &Symbols::default());
        let mut audit = Audit::default();
        for _ in 0..FRAMES {
            press(&mut machine);
            machine.run_frame(&mut tracker);
            audit.observe(tracker.scene(), &machine);
        }
        println!("{}", audit.report());
        audit.report()
    });
    let cars = old
        .poses
        .iter()
        .zip(&new.poses)
        .filter(|(pose, _)| pose.entity != "ball");
    assert!(cars.clone().count() >= 8);
    for (old, new) in cars {
        assert!(
            old.covered < 0.3 && new.covered > 0.6,
            "{} {}",
            old.entity,
            old.pose
        );
    }
    assert!(old.totals.pixel_without_box > new.totals.pixel_without_box);
}

/// What the game did in one tick, as seen without the profile.
#[derive(Debug, Default)]
struct Tick {
    results: Vec<bool>,
    first_test: u64,
    last_test: u64,
    drawn_by: u64,
    sprites: [[u8; 3]; 3],
}

struct Picture {
    /// When its sprites were copied to OAM.
    copied: u64,
    sprites: [[u8; 3]; 3],
    scene: Scene,
}

/// Runs the tracker, and beside it keeps its own account of ticks and pictures.
struct Witness {
    tracker: Tracker,
    everywhere: AddressSet,
    /// The collision routine and `move_ball_sprite`, the last thing that a tick draws.
    routines: [u16; 2],
    returns: [Option<u16>; 2],
    entry_sp: u16,
    /// The tested car's position, by the new calling convention and by the old.
    cars: [[u8; 2]; 2],
    copied: u64,
    tick: Tick,
    ticks: Vec<Tick>,
    pictures: Vec<Picture>,
}

impl Probe for Witness {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.everywhere)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let registers = machine.registers();
        let stack = |offset| machine.peek(registers.sp + offset);
        if let Some(routine) = self.routines.iter().position(|&at| at == registers.pc) {
            self.returns[routine] = Some(u16::from_le_bytes([stack(0), stack(1)]));
            self.entry_sp = registers.sp;
            self.cars = [[registers.a, registers.e], [stack(2), stack(3)]];
        }
        if self.returns[0].take_if(|at| *at == registers.pc).is_some() {
            let popped_arguments = registers.sp > self.entry_sp + 2;
            let (car, result) = if popped_arguments {
                (self.cars[0], registers.a)
            } else {
                (self.cars[1], registers.e)
            };
            if car != LOOK_AHEAD {
                if self.tick.results.is_empty() {
                    self.tick.first_test = machine.dots();
                }
                self.tick.results.push(result != 0);
                self.tick.last_test = machine.dots();
            }
        }
        if self.returns[1].take_if(|at| *at == registers.pc).is_some() {
            let entry = |slot| [0, 1, 2].map(|byte| machine.peek(0xC000 + 4 * slot as u16 + byte));
            (self.tick.drawn_by, self.tick.sprites) = (machine.dots(), SLOTS.map(entry));
            self.ticks.push(std::mem::take(&mut self.tick));
        }
        self.tracker.instruction(machine)
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        self.copied = machine.dots();
        self.tracker.oam_dma_started(machine);
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.tracker.picture_started(machine);
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        self.tracker.picture_finished(machine)?;
        let entries = SLOTS.map(|slot| machine.picture().oam_entry(slot));
        self.pictures.push(Picture {
            copied: self.copied,
            sprites: entries.map(|object| [object.y, object.x, object.tile]),
            scene: self.tracker.scene().clone(),
        });
        CONTINUE
    }
}

fn verdicts(builds: Vec<Build>) {
    // First the recorded match's buttons, then random ones.
    let seeds = [None, Some(1), Some(2), Some(3)];
    for (build, seed) in builds.iter().flat_map(|b| seeds.map(|seed| (b, seed))) {
        let Build { rom, symbols, .. } = build;
        let (mut machine, tracker) = start(rom, build.profile, symbols);
        let mut witness = Witness {
            tracker,
            everywhere: AddressSet::all(),
            routines: [build.routine, "move_ball_sprite"]
                .map(|name| symbols.get(name).unwrap().address),
            returns: [None; 2],
            entry_sp: 0,
            cars: [[0; 2]; 2],
            copied: 0,
            tick: Tick::default(),
            ticks: Vec::new(),
            pictures: Vec::new(),
        };
        let mut rng = seed.map(Rng::with_seed);
        for _ in 0..FRAMES {
            match &mut rng {
                Some(rng) => press_at_random(&mut machine, rng),
                None => press(&mut machine),
            }
            machine.run_frame(&mut witness);
        }

        let (mut tests, mut hits, mut wrong_hits) = (0, 0, 0);
        let ticks = witness
            .ticks
            .array_windows()
            .filter(|[_, tick, _]| !tick.results.is_empty());
        for [before, tick, after] in ticks {
            assert_eq!(tick.results.len(), CARS.len());
            let ends = if after.results.is_empty() {
                tick.drawn_by + bus::DOTS_PER_FRAME
            } else {
                after.first_test
            };
            let shows_tick = |picture: &&Picture| {
                let has_new_sprites =
                    picture.sprites == tick.sprites && tick.sprites != before.sprites;
                (tick.last_test..ends).contains(&picture.copied)
                    && (picture.copied > tick.drawn_by || has_new_sprites)
            };
            let pictures: Vec<_> = witness.pictures.iter().filter(shows_tick).collect();
            assert!(!pictures.is_empty(), "{rom:?}: no picture shows {tick:?}");
            for (car, &result) in CARS.iter().zip(&tick.results) {
                for picture in &pictures {
                    let game = picture
                        .scene
                        .contact(car, "ball")
                        .map_or(Some(false), |c| c.game);
                    assert_eq!(game, Some(result), "{rom:?}: {car} in {tick:?}");
                }
                let hit = pictures[0]
                    .scene
                    .contact(car, "ball")
                    .is_some_and(|contact| contact.hit);
                tests += 1;
                hits += usize::from(result);
                wrong_hits += usize::from(hit != result);
            }
        }
        let disagrees = |c: &Contact| c.game == Some(!c.hit);
        let pictures = witness.pictures.iter();
        let at_odds = pictures
            .filter(|p| p.scene.contacts.iter().any(disagrees))
            .count();
        println!(
            "{rom:?}, seed {seed:?}: {tests} tests, {hits} hits; `hit` is wrong in {wrong_hits}, \
             and differs from `game` in {at_odds} pictures"
        );
        assert!(hits > 20 && wrong_hits * 200 <= tests && at_odds * 200 <= FRAMES as usize);
    }
}
