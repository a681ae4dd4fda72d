//! A new file that takes the place of an old one, and that a kill does not leave lying about.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

use super::paths::folder_of;

const PREFIX: &str = ".pocketbox-";
const RANDOM_LETTERS: usize = 6;

/// An empty file beside a target. It is locked, which tells it from litter.
pub(super) struct Replacement<'a> {
    target: &'a Path,
    file: File,
    /// None where the system lets a file go without a name until it is whole.
    name: Option<TempPath>,
}

impl<'a> Replacement<'a> {
    pub fn new(target: &'a Path) -> io::Result<Self> {
        if target.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it names a folder"));
        }
        // Renaming would get round a read-only file, so ask first whether it may be written.
        let permissions = match File::options().write(true).open(target) {
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let (file, name) = match unnamed::create(folder_of(target)) {
            Some(file) => (file, None),
            None => {
                let (file, name) = name_beside(target, |path| File::create_new(path))?;
                (file, Some(name))
            }
        };
        // Some file systems have neither locks nor permissions, and saves must work there too.
        file.try_lock().ok();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions).ok();
        }
        Ok(Self { target, file, name })
    }

    /// Fills it, and puts it in the target's place.
    pub fn finish(mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        self.file.sync_all()?;
        let name = match self.name {
            Some(name) => name,
            None => name_beside(self.target, |path| unnamed::link(&self.file, path))?.1,
        };
        name.persist(self.target).map_err(|error| error.error)
    }
}

/// Unlike `tempfile_in`, this gives the usual permissions, and errors without the random name.
fn name_beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let mut builder = Builder::new();
    let builder = builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS);
    Ok(builder.make_in(folder_of(target), make)?.into_parts())
}

/// Removes the replacements that killed runs have left in `folder`.
pub(super) fn sweep_litter(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let letters = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
        let is_ours = letters.is_some_and(|letters| letters.len() == RANDOM_LETTERS)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_ours && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
        descriptor(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(
            CWD,
            descriptor(file),
            CWD,
            path,
            AtFlags::SYMLINK_FOLLOW,
        )?)
    }

    fn descriptor(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn litter_is_swept_and_a_write_under_way_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let names = [
            ".pocketbox-Ab12Cd",
            ".pocketbox-in0use",
            ".pocketbox-notes.txt",
        ];
        let paths = names.map(|name| folder.path().join(name));
        let files = paths.each_ref().map(|path| File::create(path).unwrap());
        files[1].lock().unwrap();
        sweep_litter(folder.path());
        assert_eq!(paths.map(|path| path.exists()), [false, true, true]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_kill_before_the_file_is_whole_would_leave_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("game.sav");
        let replacement = Replacement::new(&target).unwrap();
        let has_name = usize::from(unnamed::create(folder.path()).is_none());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), has_name);
        replacement.finish(b"whole").unwrap();
        assert_eq!(fs::read(target).unwrap(), b"whole");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
