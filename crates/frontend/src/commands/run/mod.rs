//! `pocketbox run`: a game run as fast as it goes, into files.

mod checks;
pub(super) mod interrupt;
mod options;
mod peek;
mod report;
mod streams;
mod values;

use std::path::Path;

use anyhow::{Result, bail};
use bus::{BREAK, CONTINUE, Flow};
use debugger::Context;
use overlay::{Compositor, Size};
use ppu::Frame;
use session::Session;

use self::checks::Checks;
use self::interrupt::Interrupt;
pub use self::options::Options;
use self::report::{Report, Serial, Stopped};
use self::streams::{HitboxLog, Wav};
use super::playback::{Ending, Observer, Playback};
use super::{print, write_or_print};
use crate::disk::battery::{BatteryFile, Clock, Stored};
use crate::disk::{self, check_writable};
use crate::game;
use crate::record::{Recorder, save_screenshot};

pub fn execute(options: &Options) -> Result<()> {
    if !options.peek.is_empty() && options.report.is_none() {
        log::warn!("--peek adds to the report, and there is none; add `--report -`");
    }
    if options.reach && options.report.is_none() {
        log::warn!("--reach adds to the report, and there is none; add `--report -`");
    }
    if options.overlay_goes_nowhere() {
        log::warn!(
            "`run` has no window; add `--screenshot FILE.png` or `--record FILE.gif` to see the overlay"
        );
    }
    // Nothing is written until every input has been read and every output looks possible.
    let outputs = options.outputs();
    let written = [&outputs, options.battery.as_deref().as_slice()].concat();
    let mut playback = Playback::open(&options.playback, options.needs(), &written)?;
    let has_state = options.playback.load_state.is_some();
    let mut battery = match &options.battery {
        Some(path) => open_battery(path, &mut playback.game.session, has_state)?,
        None => None,
    };
    outputs.into_iter().try_for_each(check_writable)?;
    for peek in &options.peek {
        peek.check(&playback.game.session.context())?;
    }
    let checks = Checks::start(&options.checks, &mut playback.game.session)?;

    let mut run = Run::start(options, checks, &playback.game.session)?;
    let ending = playback.play(&mut run);

    // However the run ended, every file is completed before any error is reported.
    let session = &playback.game.session;
    let stored = match &mut battery {
        Some(file) if !has_state || file.has_changes(session.machine()) => store(file, session),
        _ => Ok(()),
    };
    let closed = run.close_streams();
    let concluded = ending.and_then(|ending| match run.interrupt.has_come() {
        true => Ok(()),
        false => run.conclude(session, &ending),
    });
    stored.and(concluded).and(closed)?;
    if run.interrupt.has_come() {
        run.interrupt.deliver()?;
    }
    Ok(())
}

fn open_battery(
    path: &Path,
    session: &mut Session,
    has_state: bool,
) -> Result<Option<BatteryFile>> {
    let cartridge = session.machine().cartridge();
    if cartridge.ram().is_empty() && !cartridge.has_battery() {
        log::warn!("{}: not used, as the cartridge has no RAM", path.display());
        return Ok(None);
    }
    // A state has its own cartridge RAM, which the save must not replace.
    let mut spare = has_state.then(|| session.machine().clone());
    let machine = spare.as_mut().unwrap_or(session.machine_mut());
    let mut file = BatteryFile::open(path, machine, Clock::Emulated)?;
    let ram = session.machine().cartridge().ram();
    if spare.is_some_and(|saved| saved.cartridge().ram() != ram) {
        file.note_load();
    }
    Ok(Some(file))
}

fn store(file: &mut BatteryFile, session: &Session) -> Result<()> {
    match file.store(session.machine())? {
        Stored::InPlace => Ok(()),
        elsewhere => bail!("{elsewhere}"),
    }
}

/// The outputs of a run in progress.
struct Run<'a> {
    options: &'a Options,
    checks: Checks<'a>,
    compositor: Compositor,
    log: Option<HitboxLog>,
    wav: Option<Wav>,
    recorder: Option<Recorder>,
    /// The last picture recorded, when blending.
    earlier: Option<Frame>,
    /// The sound of the latest frame.
    samples: Vec<i16>,
    serial: Serial,
    has_hit: bool,
    interrupt: Interrupt,
}

impl<'a> Run<'a> {
    fn start(options: &'a Options, checks: Checks<'a>, session: &Session) -> Result<Self> {
        let create_recorder = |path| Recorder::create(path, Size::scaled(options.scale));
        let mut run = Self {
            options,
            checks,
            compositor: Compositor::new(options.palette),
            log: options
                .hitbox_log
                .as_deref()
                .map(HitboxLog::create)
                .transpose()?,
            wav: options.wav.as_deref().map(Wav::create).transpose()?,
            recorder: options.record.as_deref().map(create_recorder).transpose()?,
            earlier: None,
            samples: Vec::new(),
            serial: Serial::default(),
            has_hit: false,
            interrupt: Interrupt::default(),
        };
        if options.playback.frames == 0 {
            run.record(session)?;
        }
        // A log is cut at a line's end anyway, but these would be lost or left with no header.
        if run.wav.is_some() || run.recorder.is_some() || options.battery.is_some() {
            run.interrupt.listen()?;
        }
        Ok(run)
    }

    fn record(&mut self, session: &Session) -> Result<()> {
        let Some(recorder) = &mut self.recorder else {
            return Ok(());
        };
        let mut marked = game::view(session, self.options.overlay, self.options.marks());
        marked.view.blend_with = self.earlier.as_ref();
        recorder.push(
            self.compositor
                .compose_marked(&marked, Size::scaled(self.options.scale)),
        )?;
        self.earlier = self.options.blend.then(|| marked.view.picture.clone());
        Ok(())
    }

    fn close_streams(&mut self) -> Result<()> {
        let log = self.log.as_mut().map_or(Ok(()), HitboxLog::flush);
        let wav = self.wav.take().map_or(Ok(()), Wav::finish);
        let recorder = self.recorder.take().map_or(Ok(()), Recorder::finish);
        log.and(wav).and(recorder)
    }

    /// Writes the outputs that describe the end of the run.
    fn conclude(&mut self, session: &Session, ending: &Ending) -> Result<()> {
        let options = self.options;
        let state = options.save_state.as_deref();
        let state = state.map_or(Ok(()), |path| disk::state::save(path, session));
        let screenshot = options.screenshot.as_deref().map_or(Ok(()), |path| {
            let (view, size) = (
                game::view(session, options.overlay, options.marks()),
                Size::scaled(options.scale),
            );
            save_screenshot(path, self.compositor.compose_marked(&view, size))
        });
        let end = self.checks.end(session);
        let context = end.context();
        let report = match options.report.as_deref() {
            Some(path) => (self.report(session, ending, &context))
                .and_then(|report| write_or_print(path, &(serde_json::to_string(&report)? + "\n"))),
            None => self.print_values(&context),
        };
        state.and(screenshot).and(report)?;
        self.checks.judge(session, &context)
    }

    fn report(&self, session: &Session, ending: &Ending, context: &Context) -> Result<Report> {
        let stopped = match (self.checks.stopped(), ending.at_breakpoint, self.has_hit) {
            (Some(stopped), ..) => stopped,
            (_, true, _) => Stopped::Breakpoint,
            (.., true) => Stopped::Hit,
            _ => Stopped::Frames,
        };
        let mut report = Report::new(ending.frames, stopped, session.machine(), &self.serial);
        report.reach = self.options.reach.then(|| session.tracker().reach());
        for peek in &self.options.peek {
            report.add_peek(peek.read(context)?);
        }
        for (text, value) in self.checks.printed(context)? {
            report
                .values
                .insert(text.to_owned(), values::to_json(&value, context));
        }
        report.stack = self
            .checks
            .is_at_breakpoint(session)
            .then(|| values::stack(context));
        Ok(report)
    }

    fn print_values(&self, context: &Context) -> Result<()> {
        self.checks
            .printed(context)?
            .into_iter()
            .try_for_each(|(text, value)| {
                print(format!(
                    "{} = {}\n",
                    text.replace(char::is_control, " "),
                    values::to_json(&value, context)
                ))
            })
    }
}

impl Observer for Run<'_> {
    fn wants_pictures(&self) -> bool {
        self.log.is_some() || self.options.until_hit || self.options.checks.wants_pictures()
    }

    fn stops_at_breakpoint(&self) -> bool {
        self.options.until_breakpoint
    }

    fn picture(&mut self, frame: u64, session: &mut Session) -> Result<()> {
        self.has_hit |= self.options.until_hit && session.scene().has_hit();
        self.checks.picture(frame, session)?;
        self.log
            .as_mut()
            .map_or(Ok(()), |log| log.push(frame, session))
    }

    fn frame(&mut self, session: &mut Session) -> Result<Flow> {
        self.serial.add(&session.take_serial());
        self.samples.clear();
        session.take_samples(&mut self.samples);
        if let Some(wav) = &mut self.wav {
            wav.push(&self.samples)?;
        }
        self.record(session)?;
        let is_unread = self.log.as_ref().is_some_and(|log| log.is_unread);
        let is_in_vain = is_unread && self.options.writes_only_the_log();
        let is_over = self.has_hit
            || self.checks.stopped().is_some()
            || is_in_vain
            || self.interrupt.has_come();
        Ok(if is_over { BREAK } else { CONTINUE })
    }
}
