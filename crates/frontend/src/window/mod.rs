//! Playing in a window.
//!
//! This file is the loop that joins the devices to the `Player`, which holds the logic and
//! needs none of them: events go in, and pictures and sound come out.

mod audio;
mod display;
mod game;
mod icon;
mod input;
mod layout;
mod notices;
mod outputs;
mod pace;
mod player;
mod rescue;
mod settings;
mod ui;
mod watch;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};
use overlay::Palette;
use overlay::{Compositor, Overlay};
use sdl2::event::Event;
use sdl2::{EventPump, Sdl};

use self::audio::Audio;
use self::display::Display;
use self::input::{Chord, Pads};
pub use self::notices::PRINTED;
use self::pace::{FRAME, Pacer};
use self::player::{Motion, Player};
use self::settings::{Settings, SettingsFile};
use self::ui::Interface;
use crate::files::places;
use crate::session::Sources;

/// How often saves, settings and watched files are seen to. It is all that wakes a paused window.
const TEND_EVERY: Duration = Duration::from_millis(200);

/// The command line of the window. What is left out comes from the settings.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct PlayOptions {
    /// The game and the files that go with it.
    #[command(flatten)]
    pub game: Sources,
    /// What to draw over the game [default: off, or game for the bundled cartridge]
    #[arg(long, value_enum)]
    pub overlay: Option<Overlay>,
    /// grey, green, pocket, or four hex colours with commas between, lightest first
    #[arg(long)]
    pub palette: Option<Palette>,
    /// The window's size, as a multiple of 160x144
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=16))]
    pub scale: Option<u32>,
    /// Reload the ROM, symbols and profile when they change
    #[arg(long)]
    pub watch: bool,
    /// Write the buttons that you press to an input file, which `run` can replay
    #[arg(long, value_name = "FILE")]
    pub record_input: Option<PathBuf>,
}

/// Plays until the player quits or a signal asks to.
pub fn play(mut options: PlayOptions) -> Result<()> {
    options.game.profile_folder = places::profile_folder();
    let settings_path = places::settings_file();
    let read = settings_path.as_deref().map(SettingsFile::read).transpose();
    let mut settings: Settings = read.as_ref().ok().cloned().flatten().unwrap_or_default();
    settings.video.palette = options.palette.unwrap_or(settings.video.palette);
    settings.video.scale.0 = options.scale.unwrap_or(settings.video.scale.0);
    let settings_file = settings_path.filter(|_| read.is_ok());
    let settings_file = settings_file.map(|path| SettingsFile::new(path, settings.clone()));

    let mut player = Player::new(&options, settings)?;
    if let Err(error) = read {
        let outcome = "Using the default settings, and leaving the file as it is.";
        player.notices.warn(format!("{error:#}\n{outcome}"));
    }
    let signalled = catch_signals()?;
    let mut window = Window::open(player, settings_file).context("cannot open a window")?;
    let played = window.run(&signalled);
    window.store_settings();
    window.player.borrow_mut().close().and(played)
}

/// Makes the signals that would end the program set a flag instead, so that it can save first.
fn catch_signals() -> Result<Arc<AtomicBool>> {
    use signal_hook::consts;

    let signalled = Arc::<AtomicBool>::default();
    #[cfg(unix)]
    signal_hook::flag::register(consts::SIGHUP, signalled.clone())?;
    for &signal in consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, signalled.clone())?;
    }
    Ok(signalled)
}

/// The player and the devices.
struct Window {
    /// Shared with [`rescue`], and so never borrowed over a call to the display or its events.
    player: Rc<RefCell<Player>>,
    settings_file: Option<SettingsFile>,
    interface: Interface,
    compositor: Compositor,
    display: Display,
    audio: Audio,
    pads: Pads,
    events: EventPump,
    sdl: Sdl,
    pacer: Pacer,
    opened: Instant,
    draws: u64,
    redraw_at: Option<Instant>,
}

impl Window {
    fn open(player: Player, settings_file: Option<SettingsFile>) -> Result<Self> {
        sdl2::hint::set("SDL_APP_NAME", "Pocketbox");
        sdl2::hint::set("SDL_WINDOWS_DPI_SCALING", "1");
        sdl2::hint::set("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
        sdl2::hint::set("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0");
        let sdl = sdl2::init().map_err(Error::msg)?;
        let settings = &player.settings;
        let display = Display::open(&sdl, &title(&player), &settings.video, ui::shape(&player))?;
        // With no display SDL falls back on a driver that shows nothing and hears no key.
        ensure!(
            display.is_visible() || std::env::var_os("SDL_VIDEODRIVER").is_some(),
            "there is no display; `pocketbox run` plays without one"
        );
        let settings_path = settings_file.as_ref().map(SettingsFile::path);
        let compositor = Compositor::new(settings.video.palette);
        let player = Rc::new(RefCell::new(player));
        rescue::close_at_exit(&player);
        Ok(Self {
            compositor,
            interface: Interface::new(display.context(), settings_path),
            display,
            audio: Audio::default(),
            pads: Pads::new(&sdl),
            events: sdl.event_pump().map_err(Error::msg)?,
            sdl,
            pacer: Pacer::default(),
            opened: Instant::now(),
            draws: 0,
            redraw_at: Some(Instant::now()),
            settings_file,
            player,
        })
    }

    fn run(&mut self, signalled: &AtomicBool) -> Result<()> {
        let mut tend_at = Instant::now();
        while !self.player.borrow().switches.quitting && !signalled.load(Ordering::Relaxed) {
            self.wait(tend_at);
            while let Some(event) = self.events.poll_event() {
                self.handle(event);
            }
            let now = Instant::now();
            self.advance(now);
            if now >= tend_at {
                tend_at = now + TEND_EVERY;
                self.tend(now);
            }
            if self.redraw_at.is_some_and(|due| due <= Instant::now()) {
                self.redraw()?;
            }
        }
        Ok(())
    }

    /// Sleeps until the next frame, or while paused, until something happens.
    fn wait(&mut self, tend_at: Instant) {
        let now = Instant::now();
        if let Some(deadline) = self.pacer.deadline() {
            std::thread::sleep(deadline.saturating_duration_since(now));
        } else if self.player.borrow().motion() == Motion::Paused {
            let until = self.redraw_at.map_or(tend_at, |due| due.min(tend_at));
            let time = until.saturating_duration_since(now);
            let milliseconds = time.as_micros().div_ceil(1000);
            if self.pads.any() {
                // With a pad plugged in, SDL would wait by waking every millisecond.
                std::thread::sleep(time.min(FRAME));
            } else if let Some(event) = self.events.wait_event_timeout(milliseconds as u32) {
                self.handle(event);
            }
        }
    }

    fn handle(&mut self, event: Event) {
        // A pad's stick is never quite still, and must not keep a paused window busy.
        if !matches!(
            event,
            Event::JoyAxisMotion { .. } | Event::ControllerAxisMotion { .. }
        ) {
            self.redraw_soon();
        }
        let mut player = self.player.borrow_mut();
        self.pads.handle(&event, &mut player.notices);
        let (for_player, for_interface) = match event {
            Event::KeyDown {
                scancode: Some(key),
                keymod,
                ..
            } => {
                let is_typing = self.display.context().text_edit_focused();
                let is_players = player.wants_key(Chord::new(key, keymod), is_typing);
                (is_players, !is_players)
            }
            _ => (true, true),
        };
        let has_changed = for_player && player.handle(&event);
        drop(player);
        if has_changed {
            self.redraw_soon();
        }
        if for_interface {
            self.display.handle(event);
        }
    }

    /// Runs the frames that are due, and plays their sound.
    fn advance(&mut self, now: Instant) {
        let player = &mut *self.player.borrow_mut();
        let motion = player.motion();
        let ticks = match motion.period() {
            Some(period) => self.pacer.take_due(now, period),
            None => {
                self.pacer.stop();
                0
            }
        };
        if motion.sound_speed().is_none() {
            self.audio.rest();
        }
        if ticks == 0 {
            return;
        }
        let samples = player.tick(ticks, self.audio.sample_rate());
        if motion.sound_speed().is_some() {
            self.audio
                .play(&samples, &player.settings.sound, &mut player.notices);
        }
        self.redraw_at = Some(now);
    }

    fn tend(&mut self, now: Instant) {
        if self.player.borrow_mut().tend(now) {
            self.redraw_soon();
        }
        if !self.display.context().egui_is_using_pointer() {
            self.store_settings();
        }
        let seconds = (now - self.opened).as_secs_f64();
        let frame = self.player.borrow().game.frame();
        log::trace!(
            "seconds={seconds:.3} frame={frame} draws={} {}",
            self.draws,
            self.audio.health()
        );
    }

    fn store_settings(&mut self) {
        let Player {
            settings, notices, ..
        } = &mut *self.player.borrow_mut();
        if let Some(file) = &mut self.settings_file {
            notices.report(file.store(settings).context("The settings were not saved"));
        }
    }

    fn redraw(&mut self) -> Result<()> {
        let (player, interface) = (&self.player, &mut self.interface);
        let (title, video, shape) = {
            let player = &player.borrow();
            (
                title(player),
                player.settings.video.clone(),
                ui::shape(player),
            )
        };
        let followed = self.display.follow(&title, &video, shape);
        player.borrow_mut().notices.report(followed);

        self.draws += 1;
        let mut picture = egui::Rect::ZERO;
        let delay = self
            .display
            .run_interface(|ui| picture = interface.show(ui, &mut player.borrow_mut()));
        self.redraw_at = Instant::now().checked_add(delay.max(FRAME));
        self.sdl.mouse().show_cursor(interface.wants_pointer());
        self.compositor.set_palette(video.palette);
        let overlay = player.borrow().overlay;
        let size = self.display.picture_size(picture, overlay);
        let image = size.map(|size| self.compositor.compose(&player.borrow().view(), size));
        self.display
            .present(image, picture)
            .context("cannot draw in the window")
    }

    /// Events can come far faster than frames, so they share one.
    fn redraw_soon(&mut self) {
        let soon = Instant::now() + FRAME / 4;
        self.redraw_at = Some(self.redraw_at.map_or(soon, |due| due.min(soon)));
    }
}

fn title(player: &Player) -> String {
    format!("{} - Pocketbox", player.game.session.name())
}
