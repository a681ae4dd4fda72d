//! Reading that always ends: a limit on size for endless files, and on silence for pipes.

use std::fs::{self, File};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::MIB;

/// How long a pipe or device may send nothing.
const PATIENCE: Duration = Duration::from_secs(5);
const CHUNK_SIZE: usize = 64 << 10;

/// The whole of a file that has at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    Reader::open(path)
        .and_then(|reader| reader.limited(limit)?.into_bytes())
        .with_context(|| cannot_read(path))
}

pub(super) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// The context for an error in making use of what `path` holds.
pub(super) fn cannot_load(path: &Path) -> String {
    format!("cannot load {}", path.display())
}

pub(super) fn too_large(limit: u64) -> io::Error {
    let message = match limit % MIB {
        0 => format!("it is larger than the limit of {} MiB", limit / MIB),
        _ => format!("it is larger than the limit of {limit} bytes"),
    };
    io::Error::new(ErrorKind::FileTooLarge, message)
}

/// An open input.
pub(super) enum Reader {
    File(File),
    Pipe(Pipe),
}

impl Reader {
    pub fn open(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"))
        } else if metadata.is_file() {
            File::open(path).map(Self::File)
        } else {
            Ok(Self::Pipe(Pipe::open(path)))
        }
    }

    /// Whether it can be told, without reading, to have more than `limit` bytes.
    pub fn is_known_to_exceed(&self, limit: u64) -> io::Result<bool> {
        Ok(matches!(self, Self::File(file) if file.metadata()?.len() > limit))
    }

    /// Fails at once if the file is known to be over `limit`, and otherwise on passing it.
    pub fn limited(self, limit: u64) -> io::Result<Limited<Self>> {
        match self.is_known_to_exceed(limit)? {
            true => Err(too_large(limit)),
            false => Ok(Limited::new(self, limit)),
        }
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Pipe(pipe) => pipe.read(buffer),
        }
    }
}

/// A pipe or device. Opening and reading one can block for ever, so a thread does both.
pub(super) struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl Pipe {
    fn open(path: &Path) -> Self {
        let path = path.to_owned();
        let (sender, chunks) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let pump = || {
                let mut file = File::open(path)?;
                let mut buffer = vec![0; CHUNK_SIZE];
                loop {
                    let count = file.read(&mut buffer)?;
                    if count == 0 || sender.send(Ok(buffer[..count].to_vec())).is_err() {
                        return Ok(());
                    }
                }
            };
            pump().or_else(|error| sender.send(Err(error)))
        });
        let current = Cursor::default();
        Self { chunks, current }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            match self.chunks.recv_timeout(PATIENCE) {
                Ok(chunk) => self.current = Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => {}
                Err(RecvTimeoutError::Timeout) => {
                    let message = format!("it sent nothing for {} seconds", PATIENCE.as_secs());
                    return Err(io::Error::new(ErrorKind::TimedOut, message));
                }
            }
        }
        self.current.read(buffer)
    }
}

/// Like [`Read::take`], except that passing the limit is an error.
pub(super) struct Limited<R> {
    inner: io::Take<R>,
    limit: u64,
}

impl<R: Read> Limited<R> {
    pub fn new(inner: R, limit: u64) -> Self {
        let inner = inner.take(limit + 1);
        Self { inner, limit }
    }

    pub fn into_bytes(mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        match self.inner.limit() {
            0 => Err(too_large(self.limit)),
            _ => Ok(count),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_itself_is_allowed() {
        let read = |length| Limited::new(io::repeat(7).take(length), 100).into_bytes();
        assert_eq!(read(100).unwrap(), [7; 100]);
        assert_eq!(read(101).unwrap_err().kind(), ErrorKind::FileTooLarge);
    }
}
