//! ROM files, plain or zipped, told apart by content.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use bus::Cartridge;
pub use session::BootRom;

use super::archive::{self, HEADER_END, MAX_ROM_SIZE};
use super::read::{Limited, Reader, cannot_load, too_large};
use super::{MIB, printable, read_bytes};

const MAX_ARCHIVE_SIZE: u64 = 256 * MIB;
/// How many of an archive's other ROMs a warning names.
const MAX_NAMES: usize = 5;

/// A cartridge, and what is known of the file that it came from.
pub struct Rom {
    /// As it is at power-on.
    pub cartridge: Cartridge,
    /// The title in the header or, failing that, the file's name. Safe to print.
    pub name: String,
    /// Its name within a ZIP archive.
    pub entry: Option<String>,
    /// What is odd about it, short of stopping it from running.
    pub oddities: Vec<String>,
}

impl Rom {
    /// Reads a ROM, or the likeliest ROM in a ZIP archive.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_unnamed(path).with_context(|| cannot_load(path))
    }

    /// The cartridge that comes with the program.
    pub fn bundled() -> Result<Self> {
        let cartridge = Cartridge::new(assets::CARTRIDGE.to_vec())?;
        Ok(Self::new(cartridge, Path::new("Pocketbox")))
    }

    fn new(cartridge: Cartridge, path: &Path) -> Self {
        let file_name = || printable(&path.file_stem().unwrap_or_default().to_string_lossy());
        Self {
            name: cartridge.header().title.clone().unwrap_or_else(file_name),
            entry: None,
            oddities: cartridge.warnings(),
            cartridge,
        }
    }

    fn read_unnamed(path: &Path) -> Result<Self> {
        let mut reader = Reader::open(path)?;
        let mut start = Vec::new();
        reader.by_ref().take(HEADER_END).read_to_end(&mut start)?;
        archive::refuse_other_kinds(&start)?;
        let is_zip = archive::is_zip(&start);
        let limit = if is_zip {
            MAX_ARCHIVE_SIZE
        } else {
            MAX_ROM_SIZE
        };
        if reader.is_known_to_exceed(limit)? {
            return Err(too_large(limit).into());
        }
        let whole = |rest| Limited::new(start.chain(rest), limit);
        if !is_zip {
            let cartridge = Cartridge::new(whole(reader).into_bytes()?)?;
            return Ok(Self::new(cartridge, path));
        }
        let unpacked = match reader {
            Reader::File(file) => archive::unpack(file, path)?,
            // An archive's index is at its end, and a pipe cannot seek.
            Reader::Pipe(_) => {
                let mut copy = tempfile::tempfile()?;
                io::copy(&mut whole(reader), &mut copy)?;
                archive::unpack(copy, path)?
            }
        };
        Self::from_archive(unpacked, path)
    }

    fn from_archive(unpacked: archive::Unpacked, path: &Path) -> Result<Self> {
        let (name, others) = (unpacked.name, unpacked.others);
        let cartridge =
            Cartridge::new(unpacked.bytes).with_context(|| format!("{name} in the ZIP archive"))?;
        let mut rom = Self::new(cartridge, path);
        if !others.is_empty() {
            rom.oddities.push(format!(
                "the archive holds {} ROMs; using {name}, not {}{}",
                others.len() + 1,
                others[..others.len().min(MAX_NAMES)].join(", "),
                if others.len() > MAX_NAMES { "..." } else { "" },
            ));
        }
        rom.entry = Some(name);
        Ok(rom)
    }
}

/// Reads a boot ROM of the user's own.
pub fn read_boot_rom(path: &Path) -> Result<BootRom> {
    read_bytes(path, MIB)?.try_into().map_err(|bytes: Vec<u8>| {
        anyhow!(
            "{}: it has {} bytes, and a Game Boy's boot ROM has {}",
            cannot_load(path),
            bytes.len(),
            size_of::<BootRom>()
        )
    })
}
