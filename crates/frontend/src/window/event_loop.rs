//! The loop that joins the devices to the player: events go in, and pictures and sound come out.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};
use bus::Flow;
use overlay::Compositor;
use sdl2::event::Event;
use sdl2::{EventPump, Sdl};

use super::audio::Audio;
use super::display::Display;
use super::input::{Chord, Pads};
use super::pace::{FRAME, Pacer};
use super::player::Player;
use super::rescue;
use super::settings::SettingsFile;
use super::transport::Motion;
use super::ui::{self, Interface};
use crate::game::Host;

/// How often saves, settings and watched files are seen to. It is all that wakes a paused window.
const TEND_EVERY: Duration = Duration::from_millis(200);

/// Something that controls the game from outside, and says whether to go on.
pub type Remote<'a> = &'a mut dyn FnMut(&mut dyn Host) -> Flow;

/// The player and the devices.
pub struct Window {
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
    pub fn open(player: Player, settings_file: Option<SettingsFile>) -> Result<Self> {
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

    /// Plays until the player quits or `signalled` is set, and then writes all that is unwritten.
    pub fn run(mut self, signalled: &AtomicBool, remote: Option<Remote>) -> Result<()> {
        let played = self.play(signalled, remote);
        self.store_settings();
        self.player.borrow_mut().close().and(played)
    }

    fn play(&mut self, signalled: &AtomicBool, mut remote: Option<Remote>) -> Result<()> {
        let mut tend_at = Instant::now();
        while !self.player.borrow().is_quitting && !signalled.load(Ordering::Relaxed) {
            match remote.as_mut().map(|remote| self.heed(remote)) {
                Some(Flow::Break(())) => break,
                Some(_) => self.wait(tend_at.min(Instant::now() + FRAME)),
                None => self.wait(tend_at),
            }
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

    fn heed(&mut self, remote: &mut Remote) -> Flow {
        let position =
            |player: &Player| (player.play.game.session.machine().dots(), player.motion());
        let before = position(&self.player.borrow());
        let flow = remote(&mut *self.player.borrow_mut());
        if position(&self.player.borrow()) != before {
            self.redraw_soon();
        }
        flow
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
        let frame = self.player.borrow().play.frame();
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
        let (mut picture, mut commands) = (egui::Rect::ZERO, Vec::new());
        let delay = self
            .display
            .run_interface(|ui| picture = interface.show(ui, &player.borrow(), &mut commands));
        // What the commands change is yet to be drawn.
        let delay = if commands.is_empty() { delay } else { FRAME };
        self.redraw_at = Instant::now().checked_add(delay.max(FRAME));
        for command in commands {
            player.borrow_mut().obey(command);
        }
        self.sdl.mouse().show_cursor(interface.wants_pointer());
        self.compositor.set_palette(video.palette);
        let overlay = player.borrow().overlay;
        let size = self.display.picture_size(picture, overlay);
        let image = size.map(|size| {
            self.compositor
                .compose_marked(&player.borrow().view(), size)
        });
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
    format!("{} - Pocketbox", player.play.game.files.name)
}
