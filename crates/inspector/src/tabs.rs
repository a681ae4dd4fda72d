//! Which panels are on show.

use egui::{Align, Layout, Ui, UiBuilder, vec2};

use crate::boxes::BoxEditor;
use crate::contacts::contact_list;
use crate::cpu::Cpu;
use crate::desk::{Desk, Request};
use crate::io;
use crate::memory::Memory;
use crate::objects::Objects;
use crate::search::Search;
use crate::source::Source;
use crate::tiles::Tiles;
use crate::variables::Watches;

/// The room between two panels.
const GUTTER: f32 = 18.0;

/// One of the panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    Objects,
    Tiles,
    Contacts,
    Boxes,
    Source,
    Cpu,
    Memory,
    Search,
    Io,
}

impl Tab {
    const NAMED: [(&str, Self); 9] = [
        ("Objects", Self::Objects),
        ("Tiles", Self::Tiles),
        ("Contacts", Self::Contacts),
        ("Boxes", Self::Boxes),
        ("Source", Self::Source),
        ("CPU", Self::Cpu),
        ("Memory", Self::Memory),
        ("Search", Self::Search),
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
    source: Source,
    search: Search,
    watches: Watches,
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
    /// A panel that is taken from the other column changes places with this one's.
    fn choose(&mut self, column: usize, tab: Tab) {
        if self.count == 2 && self.tabs[1 - column] == tab {
            self.tabs.reverse();
        }
        self.tabs[column] = tab;
    }

    fn set_count(&mut self, count: usize) {
        self.count = count;
        if count == 2 && self.tabs[0] == self.tabs[1] {
            match self.tabs[0] {
                Tab::Cpu => self.tabs[0] = Tab::Objects,
                _ => self.tabs[1] = Tab::Cpu,
            }
        }
    }
}

impl Tabs {
    pub fn is_shown(&self, tab: Tab) -> bool {
        self.columns.tabs[..self.columns.count].contains(&tab)
    }

    /// Brings a panel into view: the code on the right, and the rest beside the picture.
    pub fn reveal(&mut self, tab: Tab) {
        if !self.is_shown(tab) {
            let column = if matches!(tab, Tab::Cpu | Tab::Source) {
                self.columns.count - 1
            } else {
                0
            };
            self.columns.choose(column, tab);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, count: usize, desk: &mut Desk) {
        self.columns.set_count(count);
        let spacing = ui.spacing().item_spacing;
        ui.spacing_mut().item_spacing.x = GUTTER;
        ui.columns(count, |columns| {
            for (column, ui) in columns.iter_mut().enumerate() {
                ui.spacing_mut().item_spacing = spacing;
                ui.shrink_clip_rect(ui.max_rect().expand(2.0));
                ui.horizontal_wrapped(|ui| self.show_names(ui, column, desk));
                ui.separator();
                let tab = self.columns.tabs[column];
                let left = Layout::top_down(Align::Min);
                let scope = UiBuilder::new().id_salt(tab).layout(left);
                ui.scope_builder(scope, |ui| self.show_panel(ui, tab, desk));
            }
        });
    }

    fn show_names(&mut self, ui: &mut Ui, column: usize, desk: &mut Desk) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding = vec2(3.0, 3.0);
        for (name, tab) in Tab::NAMED {
            let is_chosen = self.columns.tabs[column] == tab;
            if ui.selectable_label(is_chosen, name).clicked() {
                self.columns.choose(column, tab);
                if tab == Tab::Boxes {
                    desk.requests.push(Request::Pause);
                }
            }
        }
    }

    fn show_panel(&mut self, ui: &mut Ui, tab: Tab, desk: &mut Desk) {
        match tab {
            Tab::Objects => self.objects.show(ui, desk),
            Tab::Tiles => self.tiles.show(ui, desk.session.machine()),
            Tab::Contacts => {
                ui.weak(
                    "Click a frame to rewind to it, or why? for the code that tested the pair.",
                );
                let clicked = contact_list(ui, desk.session.contacts());
                desk.requests.extend(clicked);
            }
            Tab::Boxes => self.boxes.show(ui, desk),
            Tab::Source => self.source.show(ui, desk, &mut self.watches),
            Tab::Search => self.search.show(ui, desk, &mut self.watches),
            Tab::Cpu => self.cpu.show(ui, desk),
            Tab::Memory => self.memory.show(ui, desk),
            Tab::Io => io::show(ui, desk),
        }
    }
}
