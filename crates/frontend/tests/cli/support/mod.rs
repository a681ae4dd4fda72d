//! A folder to run the program in, and small cartridges to give it.

pub mod picture;
pub mod rom;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_pocketbox");

/// An empty working folder that is also the program's home. Command lines are split at spaces.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A desk with `game.gb` on it.
    pub fn with_game(rom: &[u8]) -> Self {
        let desk = Self::new();
        desk.write("game.gb", rom);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Any program, confined to the desk.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0);
        for name in ["HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
            command.env(name, self.0.path());
        }
        for name in ["RUST_LOG", "DISPLAY", "WAYLAND_DISPLAY"] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(line.split_whitespace());
        command
    }

    /// Runs a command that must end with `status`, and gives its standard output and error.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let (out, errors) = texts(&output);
        assert_eq!(output.status.code(), Some(status), "{line}\n{errors}");
        (out, errors)
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        self.expect(0, line).0
    }

    /// Checks that a command ends with status 1, and prints only an error with these words.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let (out, errors) = self.expect(1, line);
        assert_eq!(out, "");
        assert_mentions(&errors, words);
    }

    /// The report of `run` with these arguments.
    #[track_caller]
    pub fn report(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("run {arguments} --report -"))).unwrap()
    }

    /// The hitbox log of `run` with these arguments.
    #[track_caller]
    pub fn log(&self, arguments: &str) -> Vec<Value> {
        let text = self.run(&format!("run {arguments} --hitbox-log -"));
        text.lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

pub fn texts(output: &Output) -> (String, String) {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (text(&output.stdout), text(&output.stderr))
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no `{word}` in:\n{text}");
    }
}
