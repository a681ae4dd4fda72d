//! Choosing a ROM: in the system's dialog, or where there is none, in a list of our own.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{self, Poll, Waker};
use std::time::{Duration, Instant};

use egui::{Context, Key, TextEdit, Ui};
use rfd::{AsyncFileDialog, FileDialog, FileHandle};

use super::desk::Desk;
use super::dialog;
use crate::window::command::{Command, Dialog};

const EXTENSIONS: [&str; 6] = ["gb", "gbc", "zip", "GB", "GBC", "ZIP"];
const POLL_EVERY: Duration = Duration::from_millis(50);
/// A dialog that gives nothing sooner than a person could cancel it never appeared.
const TOO_SOON_TO_CANCEL: Duration = Duration::from_millis(700);

/// A choice being made.
pub enum Chooser {
    /// It is polled rather than waited for, so that the window still draws and hears signals.
    System {
        answer: Pin<Box<dyn Future<Output = Option<FileHandle>>>>,
        since: Instant,
    },
    Own(Browser),
    /// The player has yet to hear of it.
    Done,
}

/// Starts, carries on or ends the choice, as the player says.
pub fn show(context: &Context, desk: &mut Desk, chooser: &mut Option<Chooser>) {
    if !desk.player.dialogs.contains(&Dialog::ChooseRom) {
        *chooser = None;
        return;
    }
    let recent = desk
        .player
        .settings
        .recent
        .first()
        .and_then(|rom| rom.parent());
    let folder = recent.filter(|folder| folder.is_dir()).map(Path::to_owned);
    let folder = folder.or(std::env::current_dir().ok()).unwrap_or_default();
    let chosen = match chooser.get_or_insert_with(|| ask_the_system(&folder)) {
        Chooser::System { answer, since } => {
            context.request_repaint_after(POLL_EVERY);
            match answer
                .as_mut()
                .poll(&mut task::Context::from_waker(Waker::noop()))
            {
                Poll::Pending => return,
                Poll::Ready(None) if since.elapsed() < TOO_SOON_TO_CANCEL => {
                    *chooser = Some(Chooser::Own(Browser::new(&folder)));
                    return;
                }
                Poll::Ready(file) => file.map(PathBuf::from),
            }
        }
        Chooser::Done => return,
        Chooser::Own(browser) => {
            let list = |ui: &mut Ui, _: &mut Desk| browser.show(ui);
            match dialog::show(context, desk, Dialog::ChooseRom, "Open a ROM", list).flatten() {
                None => return,
                chosen => chosen,
            }
        }
    };
    *chooser = Some(Chooser::Done);
    desk.send(Command::Close(Dialog::ChooseRom));
    desk.commands.extend(chosen.map(Command::Open));
}

fn ask_the_system(folder: &Path) -> Chooser {
    // The blocking dialog and the other have these methods, but share no trait.
    macro_rules! pick_file {
        ($dialog:ty) => {
            <$dialog>::new()
                .set_title("Open a ROM")
                .set_directory(folder)
                .add_filter("Game Boy ROMs", &EXTENSIONS)
                .add_filter("All files", &["*"])
                .pick_file()
        };
    }
    Chooser::System {
        since: Instant::now(),
        // On macOS a dialog belongs to the main thread, which is this one, and holds it until it ends.
        answer: match cfg!(target_os = "macos") {
            true => Box::pin(std::future::ready(
                pick_file!(FileDialog).map(FileHandle::from),
            )),
            false => Box::pin(pick_file!(AsyncFileDialog)),
        },
    }
}

/// One folder's ROMs and folders, under a path that can be typed over.
pub struct Browser {
    typed: String,
    folder: PathBuf,
    /// Whether each is a file, so that folders sort first, and its path.
    entries: Vec<(bool, PathBuf)>,
}

impl Browser {
    fn new(folder: &Path) -> Self {
        let is_listed = |(is_file, path): &(bool, PathBuf)| {
            let is_hidden = name_of(path).starts_with('.');
            let is_rom = EXTENSIONS.iter().any(|&rom| {
                path.extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case(rom))
            });
            !is_hidden && (is_rom || !is_file)
        };
        let paths = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut entries: Vec<_> = paths
            .map(|path| (!path.is_dir(), path))
            .filter(is_listed)
            .collect();
        entries.sort();
        Self {
            typed: String::new(),
            folder: folder.to_owned(),
            entries,
        }
    }

    /// Gives the file that was chosen, if one was.
    fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        // Otherwise the dialog would jump about from one folder to the next.
        ui.set_min_height(ui.available_height());
        ui.strong(self.folder.to_string_lossy());
        let field = TextEdit::singleline(&mut self.typed).hint_text("Type a name or a path");
        let field = ui.add(field.desired_width(f32::INFINITY));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let mut picked = is_entered.then(|| self.folder.join(&self.typed));
        if !field.has_focus() {
            field.request_focus();
        }

        let up = self
            .folder
            .parent()
            .map(|parent| ("../".to_owned(), parent));
        let entries = self.entries.iter().map(|(is_file, path)| {
            let slash = if *is_file { "" } else { "/" };
            (name_of(path) + slash, path.as_path())
        });
        for (name, path) in up.into_iter().chain(entries) {
            if ui.selectable_label(false, name).clicked() {
                picked = Some(path.to_owned());
            }
        }
        if let Some(folder) = picked.take_if(|path| path.is_dir()) {
            *self = Self::new(&folder);
        }
        picked
    }
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
