//! Short walks and jumps from one moment, with the bytes that the game looks up on the way.

use bus::{AddressSet, Buttons, Machine};
use foldhash::HashSet;
use hitbox::Point;

use super::player::Player;
use super::probes::{Listener, Read};

const FRAMES: usize = 54;
/// For the player to land and stop.
const SETTLE_FRAMES: usize = 16;

/// One frame of a walk.
pub(super) struct Pace {
    /// The player in the latest picture, which is a frame or two behind the reads.
    pub at: Point,
    pub reads: Vec<Read>,
    /// Those that were not made earlier, nor when the player was left alone.
    pub new_reads: Vec<Read>,
}

pub(super) struct Walk {
    pub buttons: Buttons,
    pub paces: Vec<Pace>,
}

/// What is held in a frame of a walk. Some games take one step for each press.
pub(super) fn held(buttons: Buttons, frame: usize) -> Buttons {
    match frame % 18 {
        ..15 => buttons,
        _ if buttons.contains(Buttons::A) => Buttons::A,
        _ if buttons.contains(Buttons::B) => Buttons::B,
        _ => Buttons::NONE,
    }
}

/// A moment at which the player can be steered.
#[derive(Clone)]
pub(super) struct Start {
    pub machine: Machine,
    pub player: Player,
}

impl Start {
    pub fn after(machine: &Machine) -> Option<Self> {
        let mut machine = machine.clone();
        machine.set_buttons(Buttons::NONE);
        for _ in 0..SETTLE_FRAMES {
            machine.run_frame(&mut ());
        }
        let player = Player::find(&machine)?;
        Some(Self { machine, player })
    }
}

pub(super) struct Outing<'a> {
    pub start: &'a Start,
    pub walks: Vec<Walk>,
}

impl<'a> Outing<'a> {
    /// Only the instructions at `watched` are listened to.
    pub fn new(start: &'a Start, watched: &AddressSet) -> Self {
        let mut listener = Listener::new(watched.clone());
        let idle = Walk::new(start, Buttons::NONE, &mut listener, HashSet::default());
        let usual: HashSet<_> = idle.paces.into_iter().flat_map(|it| it.reads).collect();
        let walks = [
            Buttons::RIGHT,
            Buttons::LEFT,
            Buttons::DOWN,
            Buttons::UP,
            Buttons::A,
            Buttons::B,
            Buttons::A | Buttons::RIGHT,
            Buttons::A | Buttons::LEFT,
        ];
        let walks = walks.map(|buttons| Walk::new(start, buttons, &mut listener, usual.clone()));
        Self {
            start,
            walks: walks.into(),
        }
    }

    /// Each with where the player was.
    pub fn new_reads(&self) -> impl Iterator<Item = (Read, Point)> {
        let paces = self.walks.iter().flat_map(|walk| &walk.paces);
        paces.flat_map(|pace| pace.new_reads.iter().map(|&read| (read, pace.at)))
    }
}

impl Walk {
    fn new(
        start: &Start,
        buttons: Buttons,
        listener: &mut Listener,
        mut seen: HashSet<Read>,
    ) -> Self {
        let Start {
            mut machine,
            mut player,
        } = start.clone();
        let pace = |frame| {
            machine.set_buttons(held(buttons, frame));
            let reads = listener.run_frame(&mut machine);
            player.follow(&machine);
            let new_reads = reads.iter().copied().filter(|&read| seen.insert(read));
            Pace {
                at: player.at,
                new_reads: new_reads.collect(),
                reads,
            }
        };
        let paces = (0..FRAMES).map(pace).collect();
        Self { buttons, paces }
    }
}
