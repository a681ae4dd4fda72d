//! The panels beside the game, which lead from a collision on screen to the code behind it.
//!
//! The logic is in the `debugger` crate, and each panel has a file of its own. The window lends
//! the [`Inspector`] a [`Subject`], and gets back [`Request`]s.

mod boxes;
mod canvas;
mod code;
mod contacts;
mod cpu;
mod io;
mod memory;
mod objects;
mod status;
mod tabs;
mod tiles;
mod traps;
mod widgets;

use bus::{Both, HEIGHT, Stop, WIDTH};
use debugger::{Debugger, Step};
use egui::{Response, Ui};
use hitbox::RecentContacts;

use self::canvas::Canvas;
pub use self::contacts::contact_list;
use self::tabs::{Tab, Tabs};
use crate::messages::Messages;
use crate::session::Session;

/// What the inspector looks at.
pub struct Subject<'a> {
    pub session: &'a mut Session,
    pub contacts: &'a RecentContacts,
    pub is_paused: bool,
}

/// What the inspector asks of the window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Stop running frames.
    Pause,
    /// Run frames again.
    Resume,
    /// Go back to this frame.
    RewindTo(u64),
    /// Note that the machine was changed by hand.
    Edited,
    /// Show this notice.
    Tell(String),
    /// Show this warning.
    Warn(String),
}

/// What every panel works on.
struct Desk<'a> {
    session: &'a mut Session,
    contacts: &'a RecentContacts,
    debugger: &'a mut Debugger,
    messages: &'a mut Messages,
    is_paused: bool,
    requests: Vec<Request>,
}

/// The inspector. While it is closed it watches nothing, and only passes on the game's messages.
#[derive(Default)]
pub struct Inspector {
    is_open: bool,
    debugger: Debugger,
    messages: Messages,
    tabs: Tabs,
}

impl Inspector {
    /// Whether its panels are on show and its breakpoints armed.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Opens or closes it. Breakpoints and unsaved boxes are kept.
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
        self.debugger.forget_run();
    }

    /// Drops all that belonged to one game, for when another has been opened.
    pub fn forget_game(&mut self) {
        *self = Self {
            is_open: self.is_open,
            ..Self::default()
        };
    }

    /// Shows the code, and makes the next run end after `step`.
    pub fn step(&mut self, step: Step, session: &Session) {
        if !self.is_open {
            self.toggle();
            self.tabs.reveal(Tab::Cpu);
        }
        self.debugger.catch_up(session.machine(), session.symbols());
        self.debugger.step(step, session.machine());
    }

    /// Runs to the end of the frame, or to a breakpoint or the end of a step.
    pub fn run_frame(&mut self, session: &mut Session) -> Stop {
        if !self.is_open {
            return session.run_frame_with(&mut self.messages);
        }
        self.debugger.catch_up(session.machine(), session.symbols());
        let stop = session.run_frame_with(&mut Both::new(&mut self.messages, &mut self.debugger));
        self.debugger.keep_up(session.machine());
        if let Some(cause) = self.debugger.cause(session.machine()) {
            self.tabs.show_stop(cause);
        }
        stop
    }

    /// Fills `ui` with one panel, or two side by side.
    pub fn panels(&mut self, ui: &mut Ui, columns: usize, subject: Subject) -> Vec<Request> {
        self.work(subject, |tabs, desk| {
            ui.spacing_mut().item_spacing.y = 5.0;
            status::show(ui, desk);
            ui.separator();
            tabs.show(ui, columns, desk);
        })
    }

    /// Marks things on the game's picture, and takes the clicks and drags there.
    pub fn over_picture(&mut self, ui: &Ui, picture: &Response, subject: Subject) -> Vec<Request> {
        let screen = Canvas::over(ui, picture.clone(), [WIDTH, HEIGHT]);
        self.work(subject, |tabs, desk| {
            let is_editing = tabs.is_shown(Tab::Boxes);
            if !is_editing && tabs.objects.pick(&screen, desk) {
                tabs.reveal(Tab::Objects);
            }
            if tabs.is_shown(Tab::Objects) {
                tabs.objects.mark(&screen, desk);
            }
            if is_editing {
                tabs.boxes.drag(&screen, desk);
            }
        })
    }

    fn work(&mut self, subject: Subject, job: impl FnOnce(&mut Tabs, &mut Desk)) -> Vec<Request> {
        let session = subject.session;
        self.debugger.catch_up(session.machine(), session.symbols());
        if subject.is_paused {
            self.debugger.cancel_step();
        }
        let mut desk = Desk {
            session,
            contacts: subject.contacts,
            debugger: &mut self.debugger,
            messages: &mut self.messages,
            is_paused: subject.is_paused,
            requests: Vec::new(),
        };
        job(&mut self.tabs, &mut desk);
        if desk.requests.contains(&Request::Edited) {
            desk.debugger.note_edit(desk.session.machine());
        }
        desk.debugger.keep_up(desk.session.machine());
        desk.requests
    }
}
