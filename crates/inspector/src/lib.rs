//! The panels beside the game, which lead from a collision on screen to the code behind it.
//!
//! A panel reads a session and changes nothing. The host shows the [`Inspector`] a [`Subject`],
//! gets back [`Request`]s, and carries them out. Each panel has a file of its own.

#![forbid(unsafe_code)]

mod boxes;
mod canvas;
mod code;
mod contacts;
mod cpu;
mod desk;
mod io;
mod memory;
mod objects;
mod search;
mod source;
mod speed_plot;
mod status;
mod tabs;
mod tiles;
mod traps;
mod variables;
mod widgets;

use bus::{HEIGHT, WIDTH};
use debugger::Cause;
use egui::{Response, Ui};
use session::Session;

use self::canvas::Canvas;
pub use self::contacts::contact_list;
use self::desk::Desk;
pub use self::desk::{Request, Subject};
use self::tabs::{Tab, Tabs};
pub use self::widgets::ATTENTION;

/// Which panels are on show, and what is selected or typed in them.
#[derive(Default)]
pub struct Inspector {
    tabs: Tabs,
    /// The moment of the last stop that brought the code into view.
    shown_stop: Option<u64>,
    /// Whether it has asked to go back to some code, which is to be shown on arrival.
    is_retreating: bool,
}

impl Inspector {
    /// Brings the code that is running into view: its C if it has any, or else its assembly.
    pub fn reveal_code(&mut self, session: &Session) {
        let is_in_c = session.context().first_frame_in_c() == Some(0);
        self.tabs
            .reveal(if is_in_c { Tab::Source } else { Tab::Cpu });
    }

    /// Whether steps should go by instruction, as the only code on show is assembly.
    pub fn steps_by_instruction(&self) -> bool {
        self.tabs.is_shown(Tab::Cpu) && !self.tabs.is_shown(Tab::Source)
    }

    /// Brings the recent contacts into view.
    pub fn reveal_contacts(&mut self) {
        self.tabs.reveal(Tab::Contacts);
    }

    /// Fills `ui` with one panel, or two side by side.
    pub fn panels(&mut self, ui: &mut Ui, columns: usize, subject: Subject) -> Vec<Request> {
        self.follow_stops(subject);
        let mut desk = Desk::new(subject);
        ui.spacing_mut().item_spacing.y = 5.0;
        status::show(ui, &desk);
        ui.separator();
        self.tabs.show(ui, columns, &mut desk);
        self.is_retreating = desk
            .requests
            .iter()
            .any(|it| matches!(it, Request::Retreat(_)));
        desk.requests
    }

    /// Marks things on the game's picture, and takes the clicks and drags there.
    pub fn over_picture(&mut self, ui: &Ui, picture: &Response, subject: Subject) -> Vec<Request> {
        let screen = Canvas::over(ui, picture.clone(), [WIDTH, HEIGHT]);
        let (tabs, mut desk) = (&mut self.tabs, Desk::new(subject));
        let is_editing = tabs.is_shown(Tab::Boxes);
        if !is_editing && tabs.objects.pick(&screen, &desk) {
            tabs.reveal(Tab::Objects);
        }
        if tabs.is_shown(Tab::Objects) {
            tabs.objects.mark(&screen, &desk);
        }
        if is_editing {
            tabs.boxes.drag(&screen, &mut desk);
        }
        desk.requests
    }

    /// Shows the code where a trap has stopped. A step leaves memory or objects in view.
    fn follow_stops(&mut self, Subject { session, .. }: Subject) {
        let cause = session.debugger().cause(session.machine());
        let is_trapped = cause.is_some_and(|cause| *cause != Cause::Step);
        let stop = is_trapped.then(|| session.machine().dots());
        let is_new = std::mem::replace(&mut self.shown_stop, stop) != stop && is_trapped;
        if is_new && !self.steps_by_instruction() || self.is_retreating && cause.is_some() {
            self.reveal_code(session);
        }
    }
}
