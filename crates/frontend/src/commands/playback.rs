//! Running a game from an input file, which is what every headless command does.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bus::{BREAK, Buttons, CONTINUE, Flow, Machine, Marker, Probe};
use session::Session;

use super::SAMPLE_RATE;
use super::progress::Progress;
use crate::disk::input::InputScript;
use crate::disk::{self, refuse_overlap};
use crate::game::{self, Game, Loaded, Sources};

/// What to run, and for how long.
#[derive(clap::Args)]
#[group(id = "playback")]
pub struct Options {
    /// How many frames to run, at 59.73 to a second
    #[arg(long, value_name = "N")]
    pub frames: u64,

    /// Buttons to press: lines such as `200 start`, `210 -` and `240 right+a`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    #[command(flatten)]
    pub game: Sources,

    /// Start from a state; --frames and --input count from there
    #[arg(long, value_name = "FILE")]
    pub load_state: Option<PathBuf>,

    /// Turn every speed shortcut off; all output is the same
    #[arg(long)]
    reference: bool,
}

/// The work that a command needs besides running the console. The rest is left undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    pub hitboxes: bool,
    /// The command must take the samples after each frame.
    pub sound: bool,
}

impl Needs {
    pub const HITBOXES: Self = Self {
        hitboxes: true,
        sound: false,
    };
}

/// What a command does along the way.
#[allow(unused_variables)]
pub trait Observer {
    /// Whether [`picture`](Self::picture) is to be called, which interrupts the machine.
    fn wants_pictures(&self) -> bool {
        false
    }

    /// Whether `LD B,B` ends the run.
    fn stops_at_breakpoint(&self) -> bool {
        false
    }

    /// Whether it is worth a measurement to know which of two built-in profiles is the game's.
    fn minds_the_version(&self) -> bool {
        true
    }

    /// Called for each finished picture, with the machine's number for the frame that it fell in.
    fn picture(&mut self, frame: u64, session: &mut Session) -> Result<()> {
        Ok(())
    }

    /// Called after each frame, and after the part of one that a breakpoint ended.
    fn frame(&mut self, session: &mut Session) -> Result<Flow> {
        Ok(CONTINUE)
    }
}

impl Observer for () {}

/// How a run ended.
pub struct Ending {
    /// How many frames it completed.
    pub frames: u64,
    pub at_breakpoint: bool,
}

/// A game that is ready to run.
pub struct Playback<'a> {
    pub game: Game,
    options: &'a Options,
    script: InputScript,
}

impl<'a> Playback<'a> {
    /// Reads the inputs, and makes sure that none of `outputs` is among them.
    pub fn open(options: &'a Options, needs: Needs, outputs: &[&Path]) -> Result<Self> {
        let mut loaded = match needs.hitboxes {
            true => Loaded::read_strictly(options.game.clone())?,
            false => Loaded::read(options.game.clone())?,
        };
        loaded.setup.keeps_past = false;
        let mut game = loaded.start();
        let session = &mut game.session;
        session.set_tracking(needs.hitboxes);
        session.set_sample_rate(needs.sound.then_some(SAMPLE_RATE.into()));
        session.set_reference(options.reference);
        let script = options
            .input
            .as_deref()
            .map(InputScript::read)
            .transpose()?;

        let mut inputs = game.files.paths();
        inputs.extend(options.input.iter().chain(&options.load_state).cloned());
        refuse_overlap(&inputs, outputs)?;
        if let Some(path) = &options.load_state {
            disk::state::load(path, session)?;
        }
        Ok(Self {
            game,
            options,
            script: script.unwrap_or_default(),
        })
    }

    /// The frames that are yet to be run, for the learner to run as often as it needs.
    pub fn to_play(&self) -> Result<learn::Play> {
        /// Two hours.
        const MAX_FRAMES: u64 = 432_000;
        let frames = self.options.frames;
        anyhow::ensure!(
            frames <= MAX_FRAMES,
            "--frames: at most {MAX_FRAMES} can be measured"
        );
        let buttons = (0..frames).map(|frame| self.script.buttons_at(frame));
        Ok(learn::Play::new(
            self.game.session.machine().clone(),
            buttons.collect(),
        ))
    }

    /// Runs the frames, unless the observer stops it early.
    pub fn play(&mut self, observer: &mut impl Observer) -> Result<Ending> {
        let progress = Progress::new(self.options.frames);
        let first = self.game.session.machine().frame_number();
        let mut lookout = Lookout {
            wants_pictures: observer.wants_pictures(),
            wants_breakpoint: observer.stops_at_breakpoint(),
            ..Lookout::default()
        };
        for done in 0..self.options.frames {
            progress.show(done);
            let buttons = self.script.buttons_at(done);
            self.run_frame(buttons, &mut lookout, observer)?;
            if observer.frame(&mut self.game.session)?.is_break() || lookout.saw_breakpoint {
                break;
            }
        }
        drop(progress);
        self.warn_if_locked();
        self.warn_of_unused_profiles();
        Ok(Ending {
            frames: self.game.session.machine().frame_number() - first,
            at_breakpoint: lookout.saw_breakpoint,
        })
    }

    fn run_frame(
        &mut self,
        buttons: Buttons,
        lookout: &mut Lookout,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let frame = self.game.session.machine().frame_number();
        while self.game.session.machine().frame_number() == frame && !lookout.saw_breakpoint {
            let session = &mut self.game.session;
            game::log_messages(&session.run_frame_with(buttons, lookout).messages);
            lookout.saw_breakpoint |= session.debugger().cause(session.machine()).is_some();
            if self.game.session.is_tracking() && observer.minds_the_version() {
                self.settle_version();
            }
            if std::mem::take(&mut lookout.saw_picture) {
                observer.picture(frame, &mut self.game.session)?;
            }
        }
        Ok(())
    }

    fn settle_version(&mut self) {
        let verdict = self.game.version_trial().and_then(|trial| trial.run(&()));
        if let Some(warning) = verdict.and_then(|verdict| self.game.accept_verdict(verdict)) {
            log::warn!("{warning}");
        }
    }

    fn warn_of_unused_profiles(&self) {
        if self.game.session.is_tracking() && self.options.frames > 0 {
            for warning in self.game.unused_profiles() {
                log::warn!("{warning}");
            }
        }
    }

    fn warn_if_locked(&self) {
        if let Some(lock_up) = self.game.session.lock_up() {
            log::warn!("{}: {lock_up}", self.game.files.sources.rom_name());
        }
    }
}

/// Hands control back when something happens that the observer wants to see.
#[derive(Default)]
struct Lookout {
    wants_pictures: bool,
    wants_breakpoint: bool,
    saw_picture: bool,
    saw_breakpoint: bool,
}

impl Probe for Lookout {
    fn marker(&mut self, marker: Marker, _: &Machine) -> Flow {
        self.saw_breakpoint |= self.wants_breakpoint && marker == Marker::Breakpoint;
        if self.saw_breakpoint { BREAK } else { CONTINUE }
    }

    fn picture_finished(&mut self, _: &Machine) -> Flow {
        self.saw_picture = self.wants_pictures;
        if self.saw_picture { BREAK } else { CONTINUE }
    }
}
