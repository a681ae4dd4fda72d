//! The I/O registers in words, and a mute for each sound channel.

use bus::Machine;
use debugger::io::{PICTURE, Register, SOUND, SYSTEM, TIMER};
use egui::{Grid, Label, RichText, ScrollArea, Ui};
use session::Command;

use crate::desk::Desk;
use crate::widgets::{NAMED, section};

const CHANNELS: [&str; 4] = ["1, pulse with sweep", "2, pulse", "3, wave", "4, noise"];
const WAVE_RAM: std::ops::Range<u16> = 0xFF30..0xFF40;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let machine = desk.session.machine();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        section(ui, "Sound channels", |ui| channels(ui, desk));
        for (title, group) in [
            ("Picture", PICTURE),
            ("Timer", TIMER),
            ("Sound", SOUND),
            ("Interrupts, joypad and serial port", SYSTEM),
        ] {
            section(ui, title, |ui| registers(ui, machine, group));
        }
    });
}

fn channels(ui: &mut Ui, desk: &mut Desk) {
    let machine = desk.session.machine();
    Grid::new("channels").show(ui, |ui| {
        for (channel, status) in machine.apu().channels().into_iter().enumerate() {
            let mut is_muted = machine.apu().is_muted(channel);
            if ui
                .checkbox(&mut is_muted, format!("Mute {}", CHANNELS[channel]))
                .changed()
            {
                desk.send(Command::Mute { channel, is_muted });
            }
            match status.playing {
                true => ui.monospace(format!(
                    "volume {:2} {:8.1} Hz",
                    status.volume, status.hertz
                )),
                false => ui.weak("off"),
            };
            ui.end_row();
        }
    });
    let wave: String = WAVE_RAM
        .map(|address| format!("{:02X}", machine.peek(address)))
        .collect();
    ui.monospace(format!("wave {wave}"));
}

fn registers(ui: &mut Ui, machine: &Machine, group: &[Register]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for register in group {
        let value = machine.peek(register.address);
        ui.horizontal_top(|ui| {
            let name = format!("{:04X} {:4}", register.address, register.name);
            ui.label(RichText::new(name).monospace().color(NAMED));
            ui.label(RichText::new(format!("{value:02X}")).monospace().strong());
            ui.add(Label::new(register.describe(value)).wrap());
        });
    }
}
