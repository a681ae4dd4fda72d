//! A private X server with Pocketbox on it, worked by xdotool.
//!
//! Nothing here sleeps for a guessed time: each step waits for its effect, in the log, on disk
//! or on the screen.

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
const POLL_EVERY: Duration = Duration::from_millis(30);
/// The window at `--scale 2` fills the screen: the menu bar, and the picture under it.
const SCREEN: &str = "320x312x24";
const PICTURE_BYTES: usize = 320 * 288 * 4;

/// Waits until `look` finds something.
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(POLL_EVERY);
    }
}

/// A process that does not outlive its test.
struct Process(Child);

impl Process {
    fn signal(&self, name: &str) {
        let command = format!("kill -s {name} {}", self.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &command])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A display, and a home folder that is also the working one.
pub struct Desktop {
    server: Process,
    display: String,
    home: TempDir,
}

impl Desktop {
    pub fn start() -> Self {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("alsa.conf"), "").unwrap();
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                SCREEN,
                "-fbdir",
            ])
            .arg(home.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .unwrap();
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        Self {
            server,
            display,
            home,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// The program, with no sound device and none of the user's own files.
    pub fn pocketbox(&self) -> Command {
        self.pocketbox_through(&[])
    }

    fn pocketbox_through(&self, launcher: &[&str]) -> Command {
        let mut command = self.command("env");
        command
            .args(launcher)
            .arg(env!("CARGO_BIN_EXE_pocketbox"))
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("XDG_DATA_HOME", self.path("data"))
            .env("ALSA_CONFIG_PATH", self.path("alsa.conf"))
            .env("TMPDIR", self.home.path())
            .env("SDL_VIDEODRIVER", "x11")
            .env("SDL_RENDER_DRIVER", "software")
            .env("SDL_FRAMEBUFFER_ACCELERATION", "0")
            .env("RUST_LOG", "frontend=trace");
        command
    }

    /// Opens the window, and waits until it has the keyboard.
    pub fn play(&self, arguments: &[&str]) -> Window<'_> {
        self.play_through(&[], arguments)
    }

    /// Like [`play`](Self::play), with the program as the last argument of another.
    pub fn play_through(&self, launcher: &[&str], arguments: &[&str]) -> Window<'_> {
        let mut command = self.pocketbox_through(launcher);
        let mut window = self.launch(command.args(arguments).args(["--scale", "2"]));
        window.reading("frame");
        self.xdotool(&[
            "search",
            "--sync",
            "--onlyvisible",
            "--name",
            "Pocketbox",
            "windowfocus",
            "--sync",
        ]);
        self.xdotool(&["mousemove", "319", "0"]);
        window.run_frames(1);
        window
    }

    /// Starts the program, and waits for nothing.
    pub fn launch(&self, command: &mut Command) -> Window<'_> {
        let mut process = command.stderr(Stdio::piped()).spawn().map(Process).unwrap();
        let (sender, lines) = mpsc::channel();
        let log = BufReader::new(process.0.stderr.take().unwrap());
        thread::spawn(move || {
            log.lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Window {
            desktop: self,
            process,
            lines,
            log: String::new(),
        }
    }

    /// Ends the X server under its clients, as a crash or a logout does.
    pub fn stop_server(&self) {
        self.server.signal("TERM");
    }

    pub fn xdotool(&self, arguments: &[&str]) {
        let status = self.command("xdotool").args(arguments).status().unwrap();
        assert!(status.success(), "xdotool {arguments:?}");
    }

    /// The red, green and blue of each pixel under the menu bar.
    pub fn picture(&self) -> Vec<[u8; 3]> {
        let dump = fs::read(self.path("Xvfb_screen0")).unwrap();
        let (pixels, _) = dump[dump.len() - PICTURE_BYTES..].as_chunks();
        pixels
            .iter()
            .map(|&[blue, green, red, _]| [red, green, blue])
            .collect()
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .current_dir(&self.home);
        command
    }
}

impl Drop for Desktop {
    /// Asked nicely, the server removes its socket.
    fn drop(&mut self) {
        self.server.signal("TERM");
        self.server.0.wait().ok();
    }
}

/// The running program.
pub struct Window<'a> {
    desktop: &'a Desktop,
    process: Process,
    lines: Receiver<String>,
    log: String,
}

impl Window<'_> {
    /// Reads the log up to a line with `text` in it, and gives what follows that.
    pub fn await_log(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(line) = self
            .lines
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            self.log += &format!("{line}\n");
            if let Some((_, rest)) = line.split_once(text) {
                return rest.to_owned();
            }
        }
        panic!("never saw {text:?} in the log:\n{}", self.log);
    }

    /// Like [`await_log`](Self::await_log), for a line that may have been read already.
    pub fn await_past_log(&mut self, text: &str) {
        if !self.log.contains(text) {
            self.await_log(text);
        }
    }

    /// Presses keys, and waits for the notice that they should put up.
    pub fn press(&mut self, keys: &[&str], notice: &str) -> String {
        self.desktop.xdotool(&[&["key"], keys].concat());
        self.await_log(notice)
    }

    /// Holds a key for at least this many frames.
    pub fn hold(&mut self, key: &str, frames: u64) {
        self.desktop.xdotool(&["keydown", key]);
        self.run_frames(frames);
        self.desktop.xdotool(&["keyup", key]);
    }

    /// A figure from the next line of the program's own readings.
    pub fn reading(&mut self, name: &str) -> u64 {
        self.log
            .extend(self.lines.try_iter().map(|line| line + "\n"));
        let rest = self.await_log(&format!(" {name}="));
        rest.split(' ').next().unwrap().parse().unwrap()
    }

    pub fn run_frames(&mut self, frames: u64) {
        let end = self.reading("frame") + frames;
        self.await_frame(end);
    }

    pub fn await_frame(&mut self, end: u64) {
        eventually("frames to run", || {
            (self.reading("frame") >= end).then_some(())
        });
    }

    pub fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    /// Gives it no chance to tidy up.
    pub fn kill(self) {
        drop(self.process);
    }

    /// Waits for a clean exit, and gives the whole log.
    pub fn finish(self) -> String {
        self.finish_with(0)
    }

    /// Waits for an exit with this status, and gives the whole log.
    pub fn finish_with(mut self, code: i32) -> String {
        let status = eventually("the exit", || self.process.0.try_wait().unwrap());
        self.log.extend(self.lines.iter().map(|line| line + "\n"));
        assert_eq!(status.code(), Some(code), "{status}\n{}", self.log);
        self.log
    }
}
