//! Writing files: whole and atomically, or as a stream.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::paths::follow_links;
use super::replacement::Replacement;

/// The context for any error in writing `path`.
pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Replaces a file so that a kill or a full disk leaves the old one or the new one, whole.
///
/// A link is followed and permissions are kept. A pipe or device is simply written to.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_stream(path) {
        let written = create(path)?.write_all(bytes);
        return written.with_context(|| cannot_write(path));
    }
    replace(&follow_links(path), bytes).with_context(|| cannot_write(path))
}

/// Puts a new file in the place of `target`, be that a link.
pub(super) fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    Replacement::new(target)?.finish(bytes)
}

/// Fails if `path` could not be written, and changes nothing. It spares a long run its bad end.
pub fn check_writable(path: &Path) -> Result<()> {
    if !is_stream(path) {
        Replacement::new(&follow_links(path)).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

/// Opens a file to be written bit by bit.
pub fn create(path: &Path) -> Result<File> {
    let file = match is_stream(path) {
        true => File::options().append(true).open(path),
        false => File::create(path),
    };
    file.with_context(|| cannot_write(path))
}

/// A streamed file whose header is completed last. A pipe gets it by way of a temporary file.
pub struct Draft {
    file: File,
    pipe: Option<File>,
}

impl Draft {
    /// Starts the file.
    pub fn create(path: &Path) -> Result<Self> {
        let file = create(path)?;
        if !is_stream(path) {
            return Ok(Self { file, pipe: None });
        }
        Ok(Self {
            pipe: Some(file),
            file: tempfile::tempfile().with_context(|| cannot_write(path))?,
        })
    }

    /// A handle that can seek. Flush it before [`finish`](Self::finish).
    pub fn writer(&self) -> io::Result<BufWriter<File>> {
        self.file.try_clone().map(BufWriter::new)
    }

    /// Delivers the file.
    pub fn finish(mut self) -> io::Result<()> {
        if let Some(pipe) = &mut self.pipe {
            self.file.rewind()?;
            io::copy(&mut self.file, pipe)?;
        }
        Ok(())
    }
}

/// Whether `path` is a pipe, a device or a descriptor of this process: none may be replaced.
pub(super) fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    descriptors.iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_replaced_file_keeps_its_link_and_permissions_and_leaves_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        symlink("file", &link).unwrap();
        write_atomically(&link, b"old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomically(&link, b"new").unwrap();
        check_writable(&link).unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_reader_of_the_old_file_never_sees_the_new_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, b"old").unwrap();
        let old = File::open(&path).unwrap();
        write_atomically(&path, b"new").unwrap();
        assert_eq!(io::read_to_string(old).unwrap(), "old");
    }
}
