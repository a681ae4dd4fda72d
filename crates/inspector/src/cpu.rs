//! The CPU's panel: registers, code, calls, traps and messages.

use debugger::Entry;
use egui::{Button, DragValue, RichText, ScrollArea, TextStyle, Ui};
use session::{Command, Edit, Message};

use crate::code::Code;
use crate::desk::Desk;
use crate::traps::TrapList;
use crate::widgets::section;

const FLAGS: [(&str, u8); 4] = [("Z", 0x80), ("N", 0x40), ("H", 0x20), ("C", 0x10)];
/// The part of the height below the registers that the code takes.
const CODE_SHARE: f32 = 0.5;

#[derive(Default)]
pub struct Cpu {
    code: Code,
    traps: TrapList,
}

impl Cpu {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.add_enabled_ui(desk.is_paused, |ui| registers(ui, desk));
        self.code.show(ui, desk, ui.available_height() * CODE_SHARE);
        ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| {
                section(ui, "Breakpoints and watchpoints", |ui| {
                    self.traps.show(ui, desk, &desk.session.context())
                });
                section(ui, "Call stack", |ui| self.calls(ui, desk));
                section(ui, "Messages", |ui| messages(ui, desk));
            });
    }

    /// The innermost first. Clicking one shows where it was called from.
    fn calls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if !desk.is_paused {
            ui.weak("Pause to see it.");
            return;
        }
        let symbols = desk.session.symbols();
        ui.spacing_mut().item_spacing.y = 0.0;
        let calls = desk.session.calls();
        if calls.is_empty() {
            ui.weak("No calls are under way.");
        }
        for call in calls.iter().rev() {
            let how = match call.entry {
                Entry::Called => "from",
                Entry::Interrupted => "interrupting",
                Entry::Guessed => "perhaps from",
            };
            // A static function has no symbol, and must not pass for the one before it.
            let label = call.routine.label(symbols);
            let routine = label.map_or_else(|| call.routine.to_string(), str::to_owned);
            let text = RichText::new(format!("{routine} {how} {}", call.site.brief(symbols)));
            let row = Button::new(text.monospace()).frame(false).truncate();
            if ui.add(row).clicked() {
                self.code.go_to(call.site, desk.session.machine());
            }
        }
    }
}

fn registers(ui: &mut Ui, desk: &mut Desk) {
    let machine = desk.session.machine();
    let mut r = machine.registers();
    ui.style_mut().drag_value_text_style = TextStyle::Monospace;
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.horizontal(|ui| {
        for (name, high, low) in [
            ("AF", &mut r.a, &mut r.f),
            ("BC", &mut r.b, &mut r.c),
            ("DE", &mut r.d, &mut r.e),
            ("HL", &mut r.h, &mut r.l),
        ] {
            let mut pair = u16::from_be_bytes([*high, *low]);
            word(ui, name, &mut pair);
            [*high, *low] = pair.to_be_bytes();
        }
    });
    ui.horizontal(|ui| {
        word(ui, "SP", &mut r.sp);
        word(ui, "PC", &mut r.pc);
        for (name, flag) in FLAGS {
            let lamp = Button::new(RichText::new(name).monospace()).selected(r.f & flag != 0);
            if ui.add(lamp).clicked() {
                r.f ^= flag;
            }
        }
        ui.add_space(6.0);
        ui.monospace(format!("IME {}", u8::from(machine.interrupts_enabled())));
    });
    if r != machine.registers() {
        desk.send(Edit::Registers(r));
    }
}

/// It takes typing only: a stray drag must not change a register.
fn word(ui: &mut Ui, name: &str, value: &mut u16) {
    ui.monospace(name);
    ui.add(
        DragValue::new(value)
            .hexadecimal(4, false, true)
            .speed(0)
            .update_while_editing(false),
    );
    ui.add_space(6.0);
}

fn messages(ui: &mut Ui, desk: &mut Desk) {
    if desk.session.messages().next().is_none() {
        ui.weak("The game has sent none with LD D,D.");
    } else if ui.button("Clear").clicked() {
        desk.send(Command::ClearMessages);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for Message { frame, text, .. } in desk.session.messages().rev() {
        ui.monospace(format!("{frame:6}  {text}"));
    }
}
