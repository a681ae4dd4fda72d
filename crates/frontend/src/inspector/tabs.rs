//! Which panels are on show.

use debugger::Cause;
use egui::Ui;

use super::boxes::BoxEditor;
use super::cpu::Cpu;
use super::memory::Memory;
use super::objects::Objects;
use super::tiles::Tiles;
use super::{Desk, Request, contact_list, io};

/// One of the panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    Objects,
    Tiles,
    Contacts,
    Boxes,
    Cpu,
    Memory,
    Io,
}

impl Tab {
    pub const NAMED: [(&str, Self); 7] = [
        ("Objects", Self::Objects),
        ("Tiles", Self::Tiles),
        ("Contacts", Self::Contacts),
        ("Boxes", Self::Boxes),
        ("CPU", Self::Cpu),
        ("Memory", Self::Memory),
        ("I/O", Self::Io),
    ];
}

/// The panels, and the two columns that show them. No panel is in both.
#[derive(Default)]
pub struct Tabs {
    columns: Columns,
    pub objects: Objects,
    pub boxes: BoxEditor,
    tiles: Tiles,
    cpu: Cpu,
    memory: Memory,
}

struct Columns {
    tabs: [Tab; 2],
    /// How many the window has room for.
    count: usize,
}

impl Default for Columns {
    fn default() -> Self {
        Self {
            tabs: [Tab::Objects, Tab::Cpu],
            count: 1,
        }
    }
}

impl Columns {
    fn choose(&mut self, column: usize, tab: Tab) {
        if self.tabs[1 - column] == tab {
            self.tabs.reverse();
        }
        self.tabs[column] = tab;
    }
}

impl Tabs {
    pub fn is_shown(&self, tab: Tab) -> bool {
        self.columns.tabs[..self.columns.count].contains(&tab)
    }

    /// Brings a panel into view: the code on the right, and the rest beside the picture.
    pub fn reveal(&mut self, tab: Tab) {
        if !self.is_shown(tab) {
            let column = if tab == Tab::Cpu {
                self.columns.count - 1
            } else {
                0
            };
            self.columns.choose(column, tab);
        }
    }

    /// Shows the code where a trap has stopped. A step leaves memory or objects in view.
    pub fn show_stop(&mut self, cause: &Cause) {
        if *cause != Cause::Step {
            self.reveal(Tab::Cpu);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, count: usize, desk: &mut Desk) {
        self.columns.count = count;
        ui.columns(count, |columns| {
            for (column, ui) in columns.iter_mut().enumerate() {
                ui.shrink_clip_rect(ui.max_rect().expand(2.0));
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    for (name, tab) in Tab::NAMED {
                        if ui
                            .selectable_label(self.columns.tabs[column] == tab, name)
                            .clicked()
                        {
                            self.choose(column, tab, desk);
                        }
                    }
                });
                ui.separator();
                let tab = self.columns.tabs[column];
                let left = egui::Layout::top_down(egui::Align::Min);
                let scope = egui::UiBuilder::new().id_salt(tab).layout(left);
                ui.scope_builder(scope, |ui| self.show_panel(ui, tab, desk));
            }
        });
    }

    fn choose(&mut self, column: usize, tab: Tab, desk: &mut Desk) {
        self.columns.choose(column, tab);
        if tab == Tab::Boxes {
            desk.requests.push(Request::Pause);
        }
    }

    fn show_panel(&mut self, ui: &mut Ui, tab: Tab, desk: &mut Desk) {
        match tab {
            Tab::Objects => self.objects.show(ui, desk),
            Tab::Tiles => self.tiles.show(ui, desk.session.machine()),
            Tab::Contacts => desk
                .requests
                .extend(contact_list(ui, desk.contacts).map(Request::RewindTo)),
            Tab::Boxes => self.boxes.show(ui, desk),
            Tab::Cpu => self.cpu.show(ui, desk),
            Tab::Memory => self.memory.show(ui, desk),
            Tab::Io => io::show(ui, desk.session.machine_mut()),
        }
    }
}
