//! Symbol files.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use symbols::Symbols;

use super::{companion, read_loose_text};

/// The extensions of a symbol file beside a ROM, in order of preference.
pub const EXTENSIONS: [&str; 2] = ["sym", "noi"];
/// Those, and that of SDCC's debug file. Each adds to the ones before it.
const KINDS: [&str; 3] = [EXTENSIONS[0], EXTENSIONS[1], "cdb"];

/// The files that hold a ROM's symbols, or would.
pub fn beside(rom: &Path) -> Vec<PathBuf> {
    KINDS.map(|kind| companion::find(rom, kind)).into()
}

/// A symbol file that was asked for by name, and those beside it that would add to it.
pub fn with_additions(named: &Path) -> Vec<PathBuf> {
    let own = named.extension().unwrap_or_default();
    let later = KINDS
        .iter()
        .skip_while(|kind| !own.eq_ignore_ascii_case(kind))
        .skip(1);
    let later = later.map(|kind| companion::find(named, kind));
    [named.to_owned()].into_iter().chain(later).collect()
}

/// Reads a symbol file of any dialect.
pub fn read(path: &Path) -> Result<Symbols> {
    Ok(read_named(path)?.0)
}

/// Reads a file that was asked for by name, with its additions, and gives any warnings.
pub fn read_named(path: &Path) -> Result<(Symbols, Vec<String>)> {
    let mut texts = vec![(
        path.to_owned(),
        read_loose_text(path, Symbols::MAX_BYTES as u64)?,
    )];
    let mut warnings = read_present(&with_additions(path)[1..], &mut texts);
    let symbols = combine(&texts, &mut warnings);
    match warnings.first().filter(|_| symbols.is_empty()) {
        Some(cause) => Err(anyhow!("cannot load {cause}")),
        None => Ok((symbols, warnings)),
    }
}

/// Reads those of a ROM's symbol files that are there. One that cannot be used is only a warning.
pub fn read_beside(rom: &Path) -> (Symbols, Vec<String>) {
    let mut texts = Vec::new();
    let mut warnings = read_present(&beside(rom), &mut texts);
    (combine(&texts, &mut warnings), warnings)
}

/// Adds to `texts`, and gives the errors.
fn read_present(paths: &[PathBuf], texts: &mut Vec<(PathBuf, String)>) -> Vec<String> {
    let mut errors = Vec::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        match read_loose_text(path, Symbols::MAX_BYTES as u64) {
            Ok(text) => texts.push((path.clone(), text)),
            Err(error) => errors.push(format!("{error:#}")),
        }
    }
    errors
}

fn combine(texts: &[(PathBuf, String)], warnings: &mut Vec<String>) -> Symbols {
    let names: Vec<_> = texts
        .iter()
        .map(|(path, _)| path.to_string_lossy())
        .collect();
    let files = names.iter().zip(texts);
    let files: Vec<_> = files.map(|(name, (_, text))| (&**name, &**text)).collect();
    let (symbols, odd) = Symbols::from_files(&files);
    warnings.extend(odd);
    symbols
}

/// The symbols of the bundled cartridge.
pub fn bundled() -> Result<Symbols> {
    Ok(Symbols::parse(assets::CARTRIDGE_SYMBOLS.as_bytes())?)
}
