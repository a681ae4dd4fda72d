//! The C files of a program. The compiler records their names, but not where they are.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use symbols::{SourceFile, Symbols};

use super::text::read_loose_text;

const MAX_BYTES: u64 = 4 << 20;
/// How many files and folders are looked at, so that a ROM in a home folder opens quickly.
const MAX_ENTRIES: usize = 20_000;
const MAX_DEPTH: usize = 5;
/// A ROM is often built in `build/` or `build/gb/`, beside `src/`.
const LEVELS_UP: usize = 2;

/// Where each of the program's files is, in the order of its list: in or under the ROM's folder, or
/// failing that, under one of the folders just above.
pub fn find(symbols: &Symbols, rom: Option<&Path>) -> Vec<Option<PathBuf>> {
    let files = symbols.program().map_or(&[][..], |it| it.files());
    let mut found = vec![None; files.len()];
    let rom = rom.and_then(|rom| std::path::absolute(rom).ok());
    let Some(folder) = rom
        .as_deref()
        .and_then(Path::parent)
        .filter(|_| !files.is_empty())
    else {
        return found;
    };
    let mut paths = nearest_first(folder);
    // Headers of the toolchain are never found, and must not make every search a long one.
    let is_missing = |(file, path): (&SourceFile, &Option<_>)| path.is_none() && !is_header(file);
    let mut depth_wanted = None;
    while let Some((distance, path)) = paths.next()
        && depth_wanted.is_none_or(|last| distance <= last)
    {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(index) = files.iter().position(|file| file.is_named(&name)) {
            found[index].get_or_insert(path);
        }
        if !files.iter().zip(&found).any(is_missing) {
            depth_wanted = Some(distance);
        }
    }
    found
}

/// The same symbols, with the text of each file that can be found.
pub fn attach(symbols: Symbols, rom: Option<&Path>) -> Symbols {
    if symbols.program().is_none() {
        return symbols;
    }
    let mut paths = find(&symbols, rom).into_iter();
    symbols.with_sources(|_| read_loose_text(&paths.next()??, MAX_BYTES).ok())
}

fn is_header(file: &SourceFile) -> bool {
    file.name().ends_with(".h")
}

/// The files around `folder`, each with how many levels up the search had to go.
fn nearest_first(folder: &Path) -> impl Iterator<Item = (usize, PathBuf)> {
    let roots = folder.ancestors().take(LEVELS_UP + 1).enumerate();
    let all = roots.flat_map(move |(up, root)| {
        let searched = up.checked_sub(1).and_then(|it| folder.ancestors().nth(it));
        under(root, searched).map(move |path| (up, path))
    });
    all.take(MAX_ENTRIES)
}

/// What is under `root`, the shallowest first, apart from hidden folders and one that is `searched`.
fn under(root: &Path, searched: Option<&Path>) -> impl Iterator<Item = PathBuf> {
    let mut queue = VecDeque::from([(0, root.to_owned())]);
    std::iter::from_fn(move || {
        let (depth, path) = queue.pop_front()?;
        let is_hidden = path
            .file_name()
            .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        if depth < MAX_DEPTH && Some(&*path) != searched && (depth == 0 || !is_hidden) {
            let entries = path
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .take(MAX_ENTRIES);
            let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
            paths.sort();
            queue.extend(paths.into_iter().map(|path| (depth + 1, path)));
        }
        Some(path)
    })
}
