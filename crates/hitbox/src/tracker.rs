//! The probe that turns a running machine into scenes.

use bus::{AddressSet, CONTINUE, Flow, Machine, Probe};
use ppu::DrawnObject;

use crate::contacts::Referee;
use crate::follower::{Follower, History, dma_source};
use crate::grouping::Grouping;
use crate::log::LogLines;
use crate::{Profile, Scene, Symbols};

/// The first byte of a saved history. Any other makes the tracker start afresh.
const HISTORY_VERSION: u8 = 2;

type Saved<Grouped, Followed> = (u8, u64, Option<u16>, Grouped, Vec<Followed>);

/// Keeps the [`Scene`] of the picture on show. Pass it to [`Machine::run_frame`].
///
/// It never stops or changes the run, and once warm it allocates nothing.
#[derive(Clone, Debug)]
pub struct Tracker {
    /// One for each profile that fits the cartridge. The first that applies describes a picture.
    followers: Vec<Follower>,
    /// Describes the pictures that no profile does.
    grouping: Grouping,
    watched: Option<AddressSet>,
    oam_copy: Option<u16>,
    referee: Referee,
    scene: Scene,
    /// The objects of a new picture, until they replace the scene's.
    objects: Vec<DrawnObject>,
    log: LogLines,
}

impl Tracker {
    /// Starts from the picture that `machine` is showing.
    pub fn new(profiles: Vec<Profile>, symbols: &Symbols, machine: &Machine) -> Self {
        let mut tracker = Self {
            followers: Vec::new(),
            grouping: Grouping::default(),
            watched: None,
            oam_copy: None,
            referee: Referee::default(),
            scene: Scene::default(),
            objects: Vec::new(),
            log: LogLines::default(),
        };
        tracker.set_profiles(profiles, symbols, machine);
        tracker
    }

    /// What belongs to the last finished picture.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The profile that applies to it.
    pub fn profile(&self) -> Option<&Profile> {
        self.followers
            .iter()
            .find(|follower| follower.applies())
            .map(Follower::profile)
    }

    /// Changes the profiles and rebuilds the scene. A profile whose boxes or rules were edited
    /// keeps its history.
    pub fn set_profiles(&mut self, profiles: Vec<Profile>, symbols: &Symbols, machine: &Machine) {
        let history = self.save();
        let fitting = profiles
            .into_iter()
            .filter(|profile| profile.fits(machine.cartridge()));
        self.followers = fitting
            .map(|profile| Follower::new(profile, symbols, machine))
            .collect();
        self.restore(&history, machine);
    }

    /// Its history, to keep beside a state of the machine.
    pub fn save(&self) -> Vec<u8> {
        let histories = self.followers.iter().map(Follower::history).collect();
        let saved: Saved<&Grouping, &History> = (
            HISTORY_VERSION,
            self.scene.tick,
            self.oam_copy,
            &self.grouping,
            histories,
        );
        postcard::to_allocvec(&saved).expect("plain data can always be serialised")
    }

    /// Goes back to a saved history, once `machine` has the state that it was saved with.
    ///
    /// With bytes that are empty, damaged or from other profiles it starts afresh from the picture
    /// on show, which is also the way to resume after the machine has run without it.
    pub fn restore(&mut self, history: &[u8], machine: &Machine) {
        let saved = postcard::from_bytes::<Saved<Grouping, History>>(history).ok();
        let (_, tick, oam_copy, grouping, mut histories) = saved
            .filter(|saved| saved.0 == HISTORY_VERSION)
            .unwrap_or_default();
        (self.scene.tick, self.oam_copy, self.grouping) = (tick, oam_copy, grouping);
        self.watched = None;
        self.take_objects(machine);
        for follower in &mut self.followers {
            follower.restore(&mut histories, machine, &self.objects);
        }
        self.watch();

        if self.profile().is_some() {
            self.grouping.forget();
        } else if !self.grouping.is_valid() {
            self.grouping.forget();
            self.grouping.advance(&self.objects);
        }
        self.describe();
    }

    /// Appends the scene to `out` as one line of the hitbox log.
    pub fn write_log_line(&mut self, frame: u64, out: &mut Vec<u8>) {
        self.log.write(frame, &self.scene, out);
    }

    fn watch(&mut self) {
        for address in self.followers.iter().flat_map(Follower::watched) {
            self.watched.get_or_insert_default().insert(address);
        }
    }

    /// In the order of their slots, which unlike the order of drawing holds as they move.
    fn take_objects(&mut self, machine: &Machine) {
        self.objects.clear();
        self.objects.extend_from_slice(machine.picture().objects());
        self.objects.sort_by_key(|drawn| drawn.slot);
    }

    fn describe(&mut self) {
        std::mem::swap(&mut self.scene.objects, &mut self.objects);
        self.scene.clear_findings();
        match self.followers.iter().find(|follower| follower.applies()) {
            Some(follower) => follower.describe(&mut self.scene, &mut self.referee),
            None => self
                .grouping
                .describe(&mut self.scene, &mut self.referee, self.oam_copy),
        }
        self.log.scene_changed();
    }
}

impl Probe for Tracker {
    #[inline]
    fn watched(&self) -> Option<&AddressSet> {
        self.watched.as_ref()
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        // A probe that wraps this one may pass on instructions that only it asked for.
        if self
            .watched
            .as_ref()
            .is_some_and(|watched| watched.contains(machine.registers().pc))
        {
            self.followers
                .iter_mut()
                .for_each(|follower| follower.instruction(machine));
            self.watch();
        }
        CONTINUE
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        self.oam_copy = Some(dma_source(machine));
        self.followers
            .iter_mut()
            .for_each(|follower| follower.oam_dma_started(machine));
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.followers
            .iter_mut()
            .for_each(|follower| follower.picture_started(machine));
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        self.take_objects(machine);
        let mut is_new_tick = None;
        for follower in &mut self.followers {
            let ticked = follower.picture_finished(machine, &self.objects);
            is_new_tick = is_new_tick.or(follower.applies().then_some(ticked));
        }
        self.scene.tick = self
            .scene
            .tick
            .wrapping_add(is_new_tick.unwrap_or(true).into());

        if is_new_tick.is_some() {
            self.grouping.forget();
        } else if self.grouping.is_settled() && self.scene.objects == self.objects {
            return CONTINUE;
        } else {
            self.grouping.advance(&self.objects);
        }
        self.describe();
        CONTINUE
    }
}
