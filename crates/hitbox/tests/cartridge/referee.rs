//! Compares every picture's scene with the cartridge's own verdicts.

use bus::{AddressSet, CONTINUE, Flow, Machine, Probe};
use hitbox::{Scene, Symbols, Tracker, ZoneKind};

/// The values of the cartridge's variable `scene`.
pub const MENU: u8 = 1;
pub const ARENA: u8 = 2;
pub const LAB: u8 = 3;
pub const PONG: u8 = 4;

/// Columns through the Lab's two lamps, and a row near each end. They are black there unless lit.
const BOX_LAMP: usize = 16;
const PIXEL_LAMP: usize = 96;
const LAMP_ROWS: [usize; 2] = [4, 11];
const BLACK: u8 = 3;

/// What the pictures so far have shown, so that a test can tell that it tested something.
#[derive(Debug, Default)]
pub struct Tally {
    pub hits: u32,
    pub hits_without_box: u32,
    pub boxes_without_hit: u32,
    pub boxes_without_pixel: u32,
    pub pixels: u32,
    pub tunnels: u32,
    pub goals: u32,
    pub walls: u32,
}

/// The cartridge's variables at the end of a tick.
#[derive(Clone, Copy, Default)]
struct Tick {
    scene: u8,
    hits: [bool; 2],
    scores: [u8; 2],
    scores_before: [u8; 2],
    frame_has_passed: bool,
}

/// A tracker that is checked at every picture.
pub struct Referee {
    pub tracker: Tracker,
    pub tally: Tally,
    /// Whether the tracker has the symbols that its probes need.
    has_probes: bool,
    scene_address: u16,
    hits_address: u16,
    scores_address: u16,
    tick: Tick,
}

impl Referee {
    pub fn new(tracker: Tracker, symbols: &Symbols, has_probes: bool) -> Self {
        Self {
            tracker,
            tally: Tally::default(),
            has_probes,
            scene_address: symbols.get("scene").unwrap().address,
            hits_address: symbols.get("hits").unwrap().address,
            scores_address: symbols.get("match.scores").unwrap().address,
            tick: Tick::default(),
        }
    }

    /// Which of the cartridge's scenes is on show.
    pub fn scene_id(&self) -> u8 {
        self.tick.scene
    }

    fn check_hit(&self, [a, b]: [&str; 2], expected: bool, frame: u64) {
        let contact = self.tracker.scene().contact(a, b);
        let hit = contact.is_some_and(|contact| contact.hit);
        assert_eq!(hit, expected, "`hit` of {a} and {b} in frame {frame}");
        if let Some(contact) = contact {
            let game = self.has_probes.then_some(expected);
            assert_eq!(contact.game, game, "`game` of {a} and {b} in frame {frame}");
        }
    }

    fn check_goals(&mut self, frame: u64) {
        let touches = &self.tracker.findings().touches;
        for (side, goal) in ["right goal", "left goal"].into_iter().enumerate() {
            let has_scored =
                self.tick.scores[side] == self.tick.scores_before[side].wrapping_add(1);
            let is_in = touches.iter().any(|touch| touch.zone.as_str() == goal);
            assert_eq!(is_in, has_scored, "{goal} in frame {frame}");
            self.tally.goals += u32::from(is_in);
        }
        let is_ball =
            |entity: usize| self.tracker.scene().entities[entity].label.as_str() == "ball";
        self.tally.walls += u32::from(
            touches
                .iter()
                .any(|it| it.kind == ZoneKind::Solid && is_ball(it.entity)),
        );
    }

    fn check_lamps(&self, machine: &Machine) {
        let frame = machine.frame_number();
        let lit = |x| {
            let [top, bottom] = LAMP_ROWS.map(|y| machine.picture().shade(x, y) != BLACK);
            assert_eq!(top, bottom, "a lamp is half lit in frame {frame}");
            top
        };
        self.check_hit(["shape[0]", "shape[1]"], lit(BOX_LAMP), frame);
        let contact = self.tracker.scene().contact("shape[0]", "shape[1]");
        let verdicts = contact.map_or((false, false), |contact| (contact.boxes, contact.pixel));
        let lamps = (lit(BOX_LAMP), lit(PIXEL_LAMP));
        assert_eq!(verdicts, lamps, "`box` and `pixel` in frame {frame}");
    }
}

impl Tally {
    fn add(&mut self, scene: &Scene) {
        for contact in scene.contacts.iter().filter(|contact| contact.collides) {
            self.hits += u32::from(contact.hit);
            self.hits_without_box += u32::from(contact.hit && !contact.boxes);
            self.boxes_without_hit += u32::from(contact.boxes && !contact.hit);
            self.boxes_without_pixel += u32::from(contact.boxes && !contact.pixel);
            self.pixels += u32::from(contact.pixel);
        }
        self.tunnels += scene.tunnels.len() as u32;
    }
}

impl Probe for Referee {
    fn watched(&self) -> Option<&AddressSet> {
        self.tracker.watched()
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        self.tracker.instruction(machine)
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        self.tracker.oam_dma_started(machine);
        self.tick = Tick {
            scene: machine.peek(self.scene_address),
            hits: [0, 1].map(|side| machine.peek(self.hits_address + side) != 0),
            scores: [0, 1].map(|side| machine.peek(self.scores_address + side)),
            scores_before: self.tick.scores,
            frame_has_passed: false,
        };
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.tracker.picture_started(machine);
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        let _ = self.tracker.picture_finished(machine);
        if !machine.picture().lcd_on() || self.tick.scene == 0 {
            return CONTINUE;
        }
        let frame = machine.frame_number();
        assert!(
            !std::mem::replace(&mut self.tick.frame_has_passed, true),
            "a tick took more than a frame, at frame {frame}"
        );
        let [player, cpu] = self.tick.hits;
        match self.tick.scene {
            ARENA => {
                self.check_hit(["player", "ball"], player, frame);
                self.check_hit(["cpu", "ball"], cpu, frame);
                self.check_goals(frame);
            }
            PONG => {
                self.check_hit(["paddle[0]", "puck"], player, frame);
                self.check_hit(["paddle[1]", "puck"], cpu, frame);
            }
            LAB => self.check_lamps(machine),
            _ => assert_eq!(self.tracker.scene().profile, None),
        }
        self.tally.add(self.tracker.scene());
        CONTINUE
    }
}
