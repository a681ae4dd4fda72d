//! The probe that turns a running machine into scenes.

use std::borrow::Cow;
use std::sync::Arc;

use bus::{AddressSet, CONTINUE, Flow, Machine, Probe};
use ppu::DrawnObject;
use serde::{Deserialize, Serialize};
use symbols::Place;

use crate::contacts::{Referee, Rulebook};
use crate::follower::{Follower, History, dma_source};
use crate::grouping::Grouping;
use crate::log::LogLines;
use crate::motion::Motion;
use crate::profile::unused;
use crate::{Findings, Profile, ProfileError, Reach, Scene, Symbols, released};

/// The first byte of a saved history.
const HISTORY_VERSION: u8 = 3;

/// What follows it.
#[derive(Default, Serialize, Deserialize)]
struct Saved<'a> {
    tick: u64,
    oam_copy: Option<u16>,
    grouping: Cow<'a, Grouping>,
    histories: Vec<Cow<'a, History>>,
    motion: Cow<'a, Motion>,
}

/// Keeps the [`Scene`] of the picture on show. Pass it to [`Machine::run_frame`].
///
/// It never stops or changes the run, and once warm it allocates nothing.
#[derive(Clone, Debug)]
pub struct Tracker {
    /// One for each profile that fits the cartridge. The first that applies describes a picture.
    followers: Vec<Follower>,
    /// The profiles that do not.
    misfits: Arc<[Profile]>,
    /// Describes the pictures that no profile does.
    grouping: Grouping,
    watched: Option<AddressSet>,
    oam_copy: Option<u16>,
    referee: Referee,
    scene: Scene,
    findings: Findings,
    /// The objects of a new picture, until they replace the scene's.
    objects: Vec<DrawnObject>,
    log: LogLines,
}

impl Tracker {
    /// Starts from the picture that `machine` is showing.
    pub fn new(profiles: Vec<Profile>, symbols: &Symbols, machine: &Machine) -> Self {
        let mut tracker = Self {
            followers: Vec::new(),
            misfits: Arc::default(),
            grouping: Grouping::default(),
            watched: None,
            oam_copy: None,
            referee: Referee::default(),
            scene: Scene::default(),
            findings: Findings::default(),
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

    /// What else is known about that picture.
    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// The profile that applies to it.
    pub fn profile(&self) -> Option<&Profile> {
        self.follower().map(Follower::profile)
    }

    /// Each pair of the scene's entities that the rule covers, whether it hit or not.
    pub fn reach(&self) -> Vec<Reach> {
        let count = self.scene.entities.len();
        let pairs = (0..count).flat_map(|one| (one + 1..count).map(move |other| (one, other)));
        pairs
            .filter_map(|(one, other)| self.reach_between(one, other))
            .collect()
    }

    /// The same for the entities with these two indexes, in either order.
    pub fn reach_between(&self, one: usize, other: usize) -> Option<Reach> {
        let rules: &dyn Rulebook = match self.follower() {
            Some(follower) => follower,
            None => &self.grouping,
        };
        Reach::of(self.pair(one, other)?, &self.scene, &self.findings, rules)
    }

    /// The moment, in dots, at which a probe's routine began to test the entities with these two
    /// indexes in the tick on show. None if no probe saw that, or a state has been loaded since.
    pub fn tested_at(&self, one: usize, other: usize) -> Option<u64> {
        self.follower()?.tested_at(self.pair(one, other)?)
    }

    /// The instructions at which the game tests the entities with these two indexes: their pair's
    /// `test`, then the routines of their probes. Empty if the profile names none.
    pub fn tests_of(&self, one: usize, other: usize) -> Vec<Place> {
        let known = self.follower().zip(self.pair(one, other));
        known
            .map(|(follower, pair)| follower.tests_of(pair))
            .unwrap_or_default()
    }

    /// Why the profile with this name has not applied to any picture so far, or if it has, why each
    /// probe that has given no verdict is silent. It is for the end of a run, or a while into one.
    pub fn unused(&self, profile: &str, machine: &Machine) -> Vec<ProfileError> {
        if let Some(follower) = self
            .followers
            .iter()
            .find(|it| it.profile().name() == profile)
        {
            return follower.warnings(machine);
        }
        let misfit = self.misfits.iter().find(|misfit| misfit.name() == profile);
        Vec::from_iter(misfit.and_then(|misfit| unused::misfit(misfit, machine.cartridge())))
    }

    /// The name of each kind of entity in its profiles, whether or not one is in the picture.
    pub fn entity_names(&self) -> impl Iterator<Item = &str> {
        let tables = self
            .followers
            .iter()
            .flat_map(|it| it.profile().document.entities.iter());
        tables.map(|table| table.name.0.as_str())
    }

    /// The same for zones.
    pub fn zone_names(&self) -> impl Iterator<Item = &str> {
        let tables = self
            .followers
            .iter()
            .flat_map(|it| it.profile().document.zones.iter());
        tables.map(|table| table.name.0.as_str())
    }

    fn applying(&self) -> Option<usize> {
        self.followers.iter().position(Follower::applies)
    }

    fn describer(&self) -> Option<u32> {
        self.follower().map(Follower::fingerprint)
    }

    fn pair(&self, one: usize, other: usize) -> Option<[usize; 2]> {
        let pair = [one.min(other), one.max(other)];
        (one != other && pair[1] < self.scene.entities.len()).then_some(pair)
    }

    fn follower(&self) -> Option<&Follower> {
        self.followers.iter().find(|follower| follower.applies())
    }

    /// Changes the profiles and rebuilds the scene. A profile whose boxes or rules were edited
    /// keeps its history.
    pub fn set_profiles(&mut self, profiles: Vec<Profile>, symbols: &Symbols, machine: &Machine) {
        let history = self.save();
        let fits = |profile: &Profile| profile.fits(machine.cartridge());
        let (fitting, misfits): (Vec<_>, Vec<_>) = profiles.into_iter().partition(fits);
        self.misfits = misfits.into();
        self.followers = fitting
            .into_iter()
            .map(|profile| Follower::new(profile, symbols, machine))
            .collect();
        self.restore(&history, machine);
    }

    /// Its history, to keep beside a state of the machine.
    pub fn save(&self) -> Vec<u8> {
        let saved = Saved {
            tick: self.scene.tick,
            oam_copy: self.oam_copy,
            grouping: Cow::Borrowed(&self.grouping),
            motion: Cow::Borrowed(&self.findings.motion),
            histories: self
                .followers
                .iter()
                .map(|it| Cow::Borrowed(it.history()))
                .collect(),
        };
        postcard::to_extend(&saved, vec![HISTORY_VERSION]).expect("it is plain data")
    }

    /// Goes back to a saved history, once `machine` has the state that it was saved with.
    ///
    /// With bytes that are empty, damaged or from other profiles it starts afresh from the picture
    /// on show, which is also the way to resume after the machine has run without it.
    pub fn restore(&mut self, history: &[u8], machine: &Machine) {
        let saved = self.decode(history, machine).unwrap_or_default();
        let mut histories = saved.histories.into_iter().map(Cow::into_owned).collect();
        (self.scene.tick, self.oam_copy) = (saved.tick, saved.oam_copy);
        self.grouping = saved.grouping.into_owned();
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
        self.describe(machine);
        let (describer, found) = (self.describer(), &mut self.findings);
        found.motion = Some(saved.motion.into_owned())
            .filter(Motion::is_valid)
            .unwrap_or_default();
        found
            .motion
            .resume(describer, &self.scene, &found.traces, &found.hits);
    }

    fn decode(&self, history: &[u8], machine: &Machine) -> Option<Saved<'static>> {
        match history.split_first()? {
            (&HISTORY_VERSION, rest) => postcard::from_bytes(rest).ok(),
            (&released::VERSION, rest) => {
                let old: released::History = postcard::from_bytes(rest).ok()?;
                let histories = self
                    .followers
                    .iter()
                    .filter_map(|it| it.convert(&old.followers, machine));
                Some(Saved {
                    tick: old.tick,
                    oam_copy: old.oam_copy,
                    histories: histories.map(Cow::Owned).collect(),
                    grouping: Cow::Owned(old.grouping.into()),
                    motion: Cow::default(),
                })
            }
            _ => None,
        }
    }

    /// Appends the scene to `out` as one line of the hitbox log.
    pub fn write_log_line(&mut self, frame: u64, out: &mut Vec<u8>) {
        self.log.write(frame, &self.scene, &self.findings, out);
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

    fn describe(&mut self, machine: &Machine) {
        std::mem::swap(&mut self.scene.objects, &mut self.objects);
        self.scene.clear_findings();
        self.findings.clear();
        let Self {
            scene,
            findings,
            referee,
            ..
        } = self;
        match self
            .followers
            .iter_mut()
            .find(|follower| follower.applies())
        {
            Some(follower) => follower.describe(machine, scene, findings, referee),
            None => self
                .grouping
                .describe(scene, findings, referee, self.oam_copy),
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
        let pc = machine.registers().pc;
        if let Some(watched) = self.watched.as_mut().filter(|watched| watched.contains(pc)) {
            for follower in &mut self.followers {
                follower.instruction(machine);
                follower
                    .awaited()
                    .for_each(|address| watched.insert(address));
            }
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
        let (described_by, mut is_new_tick) = (self.applying(), None);
        for follower in &mut self.followers {
            let ticked = follower.picture_finished(machine, &self.objects);
            is_new_tick = is_new_tick.or(follower.applies().then_some(ticked));
        }
        self.scene.tick = self
            .scene
            .tick
            .wrapping_add(is_new_tick.unwrap_or(true).into());

        let is_described = match self.follower() {
            Some(follower) => described_by == self.applying() && follower.is_described(machine),
            None => self.grouping.is_settled(),
        };
        if !is_described || self.scene.objects != self.objects {
            match is_new_tick {
                Some(_) => self.grouping.forget(),
                None => self.grouping.advance(&self.objects),
            }
            self.describe(machine);
        }
        let had_news = self.findings.motion.has_news();
        let (describer, found) = (self.describer(), &mut self.findings);
        let frame = machine.frame_number();
        found
            .motion
            .advance(describer, frame, &self.scene, &found.traces, &found.hits);
        if had_news || found.motion.has_news() {
            self.log.scene_changed();
        }
        CONTINUE
    }
}
