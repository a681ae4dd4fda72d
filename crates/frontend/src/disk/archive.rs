//! Finding the ROM in a ZIP archive.

use std::cell::Cell;
use std::cmp::Reverse;
use std::ffi::OsStr;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;
use zip::result::ZipResult;

use super::read::{Limited, too_large};
use super::{MIB, printable};

pub(super) const MAX_ROM_SIZE: u64 = bus::cartridge::MAX_ROM_SIZE as u64;
/// How much of a file tells a ROM from an archive.
pub(super) const HEADER_END: u64 = 0x150;
/// Where a ROM's logo starts, and how.
const LOGO: usize = 0x104;
const LOGO_START: [u8; 8] = [0xCE, 0xED, 0x66, 0x66, 0xCC, 0x0D, 0x00, 0x0B];
/// The header's byte for the Game Boy Color, and its value in a game that needs one.
const COLOUR_FLAG: usize = 0x143;
const COLOUR_ONLY: u8 = 0xC0;
/// Room for about 80,000 files. An index takes ten times its size in memory.
const MAX_INDEX_SIZE: u64 = 8 * MIB;
/// How the archives start that are not read, and what they are called.
const OTHER_KINDS: [(&[u8], &str); 4] = [
    (b"\x1F\x8B\x08", "gzip"),
    (b"7z\xBC\xAF\x27\x1C", "7-Zip"),
    (b"Rar!\x1A\x07", "RAR"),
    (b"\xFD7zXZ\0", "xz"),
];

/// A ROM taken from an archive.
pub(super) struct Unpacked {
    pub bytes: Vec<u8>,
    pub name: String,
    /// The names of the ROMs that were passed over.
    pub others: Vec<String>,
}

/// Whether a file that begins like this is a ZIP archive, be it an empty one.
pub(super) fn is_zip(start: &[u8]) -> bool {
    (start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")) && !has_logo(start)
}

/// Fails for a file that begins like any other archive, which could pass for a ROM with a bad header.
pub(super) fn refuse_other_kinds(start: &[u8]) -> Result<()> {
    match OTHER_KINDS.iter().find(|(mark, _)| start.starts_with(mark)) {
        Some((_, kind)) if !has_logo(start) => {
            bail!("it is packed with {kind}, and only ZIP is read; unpack it first")
        }
        _ => Ok(()),
    }
}

fn has_logo(start: &[u8]) -> bool {
    start.get(LOGO..LOGO + LOGO_START.len()) == Some(&LOGO_START)
}

/// What speaks for an entry being the ROM to run, weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    has_logo: bool,
    runs_without_colour: bool,
    named_as_rom: bool,
    named_as_archive: bool,
    /// Sources, web builds and bundled emulators tend to lie deeper.
    depth: Reverse<usize>,
    /// Of equals, the first in the archive wins.
    index: Reverse<usize>,
}

/// Takes out the entry most likely to be the game.
pub(super) fn unpack(file: impl Read + Seek, path: &Path) -> Result<Unpacked> {
    let allowance = &Cell::new(MAX_INDEX_SIZE);
    let opened = ZipArchive::new(Rationed { file, allowance });
    ensure!(
        allowance.replace(u64::MAX) > 0,
        "it is a ZIP archive whose index is damaged, or larger than the limit of {} MiB",
        MAX_INDEX_SIZE / MIB
    );
    let mut archive = opened.context("it is a damaged ZIP archive")?;
    let mut candidates: Vec<_> = (0..archive.len())
        .filter_map(|index| assess(&mut archive, index, path))
        .collect();
    candidates.sort_by_key(|&(merit, _)| Reverse(merit));
    let mut candidates = candidates.into_iter();
    let Some((best, name)) = candidates.next() else {
        let inner = archive
            .file_names()
            .find(|name| name.to_lowercase().ends_with(".zip"));
        let hint = inner.map(|name| format!("; try unpacking {}", printable(name)));
        bail!(
            "it is a ZIP archive with no Game Boy ROM in it{}",
            hint.unwrap_or_default()
        );
    };
    let bytes = extract(&mut archive, best.index.0)
        .with_context(|| format!("{name} in the ZIP archive"))?;
    let others = candidates.map(|(_, name)| name).collect();
    Ok(Unpacked {
        bytes,
        name,
        others,
    })
}

/// An entry's merit and name, unless it is no ROM at all.
fn assess(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    path: &Path,
) -> Option<(Merit, String)> {
    let name = name_of(archive, index)?;
    // macOS stores each file's attributes under the file's own extension.
    let is_decoy = |part: &str| part == "__MACOSX" || part.starts_with("._");
    if name.ends_with('/') || name.split('/').any(is_decoy) {
        return None;
    }
    // An entry that cannot be read may still be chosen by name, and then reports why.
    let header = read_header(archive, index).unwrap_or_default();
    let stem = |path: &Path| path.file_stem().map(OsStr::to_ascii_lowercase);
    let extension = Path::new(&name).extension().unwrap_or_default();
    let merit = Merit {
        has_logo: has_logo(&header),
        runs_without_colour: header.get(COLOUR_FLAG).is_some_and(|&f| f != COLOUR_ONLY),
        named_as_rom: ["gb", "gbc", "sgb"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known)),
        named_as_archive: stem(Path::new(&name)) == stem(path),
        depth: Reverse(name.matches('/').count()),
        index: Reverse(index),
    };
    let is_rom = merit.has_logo || merit.named_as_rom && !is_zip(&header);
    is_rom.then_some((merit, name))
}

/// An entry's name, with `/` between its folders as Windows' tools do not always put it.
fn name_of(archive: &mut ZipArchive<impl Read + Seek>, index: usize) -> Option<String> {
    let stated = archive.name_for_index(index)?.to_owned();
    // Linux's `zip` writes UTF-8 without saying so.
    let raw = archive
        .by_index_raw(index)
        .map(|entry| entry.name_raw().to_vec());
    let name = raw.ok().and_then(|raw| String::from_utf8(raw).ok());
    Some(printable(&name.unwrap_or(stated)).replace('\\', "/"))
}

fn read_header(archive: &mut ZipArchive<impl Read + Seek>, index: usize) -> ZipResult<Vec<u8>> {
    let mut header = Vec::new();
    let entry = archive.by_index(index)?;
    entry.take(HEADER_END).read_to_end(&mut header)?;
    Ok(header)
}

fn extract(archive: &mut ZipArchive<impl Read + Seek>, index: usize) -> Result<Vec<u8>> {
    let entry = archive.by_index(index)?;
    if entry.size() > MAX_ROM_SIZE {
        bail!(too_large(MAX_ROM_SIZE));
    }
    // The stated size may be a lie.
    Ok(Limited::new(entry, MAX_ROM_SIZE).into_bytes()?)
}

/// A file that seems to end once its allowance of bytes has been read, from anywhere in it.
struct Rationed<'a, R> {
    file: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut ration = self.file.by_ref().take(self.allowance.get());
        let count = ration.read(buffer)?;
        self.allowance.set(ration.limit());
        Ok(count)
    }
}

impl<R: Seek> Seek for Rationed<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
