//! `pocketbox info`: a ROM's header, and anything odd about it.

use std::fmt::UpperHex;
use std::path::PathBuf;

use anyhow::Result;
use bus::Cartridge;
use bus::cartridge::{Checksum, ColorSupport};
use clap::ValueHint;

use super::print;
use crate::disk::rom::Rom;

const KIB: usize = 1024;

#[derive(clap::Args)]
pub struct Options {
    /// A Game Boy ROM, plain or zipped [default: the bundled cartridge]
    #[arg(value_hint = ValueHint::FilePath)]
    rom: Option<PathBuf>,
}

pub fn execute(options: &Options) -> Result<()> {
    let rom = options
        .rom
        .as_deref()
        .map_or_else(Rom::bundled, Rom::read)?;
    let lines = describe(rom).into_iter();
    let lines = lines.map(|(name, value)| format!("{:17}{value}\n", format!("{name}:")));
    print(lines.collect::<String>())
}

fn describe(rom: Rom) -> Vec<(&'static str, String)> {
    let (cartridge, header) = (&rom.cartridge, rom.cartridge.header());
    let title = match header.title {
        Some(_) => rom.name,
        None => format!("{} (from the file's name; the header has none)", rom.name),
    };
    let console = match header.color {
        ColorSupport::None => "Game Boy",
        ColorSupport::Enhanced => "Game Boy, Game Boy Color",
        ColorSupport::Required => "Game Boy Color only",
    };
    let super_game_boy = if header.super_game_boy {
        ", Super Game Boy"
    } else {
        ""
    };
    let logo = if header.logo_is_right {
        "right"
    } else {
        "wrong"
    };
    let (bytes, ram) = (cartridge.rom(), cartridge.ram());

    let mut lines = vec![("Title", title)];
    lines.extend(rom.entry.map(|entry| ("In the archive", entry)));
    lines.extend([
        ("Mapper", board(cartridge)),
        ("ROM", size(bytes, header.rom_size(), header.rom_size_code)),
        ("RAM", size(ram, header.ram_size(), header.ram_size_code)),
        ("Console", format!("{console}{super_game_boy}")),
        ("Version", header.version.to_string()),
        ("Logo", logo.to_owned()),
        ("Header checksum", checksum(&header.header_checksum)),
        ("Global checksum", checksum(&header.global_checksum)),
        ("CRC-32", format!("{:08X}", cartridge.rom_crc())),
    ]);
    lines.extend(rom.oddities.into_iter().map(|oddity| ("Odd", oddity)));
    lines
}

fn board(cartridge: &Cartridge) -> String {
    let header = cartridge.header();
    let parts = [
        (header.has_ram, " + RAM"),
        (header.has_battery, " + battery"),
        (header.has_clock, " + clock"),
        (header.has_rumble, " + rumble"),
    ];
    let parts = parts.map(|(is_there, part)| if is_there { part } else { "" });
    let (mapper, code) = (cartridge.mapper_name(), header.type_code);
    format!("{mapper}{} (cartridge type ${code:02X})", parts.concat())
}

fn size(memory: &[u8], declared: Option<usize>, code: u8) -> String {
    let words = |bytes: usize| match bytes {
        0 => "none".to_owned(),
        _ if bytes.is_multiple_of(KIB) => format!("{} KiB", bytes / KIB),
        _ => format!("{bytes} bytes"),
    };
    let actual = words(memory.len());
    match declared {
        Some(declared) if declared == memory.len() => actual,
        Some(declared) => format!("{actual} (the header says {})", words(declared)),
        None => format!("{actual} (the header has size code ${code:02X})"),
    }
}

fn checksum<T: PartialEq + UpperHex>(checksum: &Checksum<T>) -> String {
    let (Checksum { stored, computed }, digits) = (checksum, 2 * size_of::<T>());
    match checksum.is_right() {
        true => format!("${stored:0digits$X}, right"),
        false => format!("${stored:0digits$X}, should be ${computed:0digits$X}"),
    }
}
