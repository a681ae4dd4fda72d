use std::fs;

use super::*;
use crate::window::input::Action;

const VERSION_1: &str = r#"version = 1
recent = ["/games/deseo_español.gb"]

[video]
scale = 3 # fits the laptop
fullscreen = true
whole_number_scaling = false
palette = "e0f8d0,88c070,346856,081820"
frame_blending = true
hide_menu = true
interface_size = 150
vsync = true

[sound]
volume = 50
muted = false
latency_ms = 80

[play]
fast_forward = 8
slow_motion = 2
allow_opposite_directions = true

[capture]
scale = 2
apng = true

[keys]
a = ["K", "Ctrl+J"]
slot3 = []

[pad]
fast_forward = ["righttrigger+"]
"#;

fn file_with(text: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    fs::write(&path, text).unwrap();
    (folder, path)
}

#[test]
fn version_1_is_read_even_as_windows_saves_it() {
    let (_folder, path) = file_with(&format!("\u{FEFF}{}", VERSION_1.replace('\n', "\r\n")));
    let settings = SettingsFile::read(&path).unwrap().0;
    assert_eq!(settings.video.scale.0, 3);
    assert_eq!(settings.video.palette.0[3], [0x08, 0x18, 0x20]);
    assert_eq!(settings.sound.gain(), 0.25);
    assert_eq!(settings.keys.of(Action::A).len(), 2);
    assert_eq!(settings.pad.label(Action::FastForward), "Right trigger");
}

#[test]
fn a_broken_file_gives_its_line_and_is_never_overwritten() {
    for (text, expected) in [
        ("[video]\nscale = = 3", ":2: "),
        ("version = 2", ":1: this Pocketbox reads only 1"),
    ] {
        let (_folder, path) = file_with(text);
        let error = SettingsFile::read(&path).unwrap_err().to_string();
        assert!(
            error.contains(&format!("settings.toml{expected}")),
            "{error}"
        );

        let mut settings = Settings::default();
        let mut file = SettingsFile::new(path.clone(), settings.clone());
        settings.sound.muted = true;
        assert!(file.store(&settings).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_mistake_in_one_entry_gives_its_line_and_costs_only_itself() {
    let good = "[capture]\nscale = 2\n";
    let (_folder, path) = file_with(good);
    let expected = SettingsFile::read(&path).unwrap().0;
    assert_eq!(expected.capture.scale.0, 2);
    for (text, warning) in [
        ("[video]\n\nscale = 0", ":3: expected a number from 1 to 16"),
        ("[sound]\nvolum = 3", ":2: unknown field `volum`"),
        ("[keys]\n\n\na = [\"Kay\"]", ":4: \"Kay\" is not a key"),
        ("[keys]\na = [\"Kay\", \"x\"]", ":2: \"Kay\" is not a key"),
        ("[pad]\njump = []", ":2: unknown variant `jump`"),
        ("[vidoe]\nscale = 3", ":1: unknown field `vidoe`"),
    ] {
        let (_folder, path) = file_with(&format!("{text}\n{good}"));
        let (settings, warnings) = SettingsFile::read(&path).unwrap();
        assert_eq!(settings, expected, "{text}");
        assert!(
            matches!(&warnings[..], [only] if only.contains(warning)),
            "{warnings:?}"
        );
    }
}

#[test]
fn only_what_the_player_changed_is_written() {
    let (_folder, path) = file_with(VERSION_1);
    let mut settings = SettingsFile::read(&path).unwrap().0;
    settings.video.palette = Palette::GREEN;
    let mut file = SettingsFile::new(path.clone(), settings.clone());
    let edited_meanwhile = VERSION_1.replace("volume = 50", "volume = 20");
    fs::write(&path, &edited_meanwhile).unwrap();

    settings.video.scale.nudge(2);
    file.store(&settings).unwrap();
    let expected = edited_meanwhile.replace("scale = 3 #", "scale = 5 #");
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
}

#[test]
fn changes_survive_in_a_new_file_and_in_a_sparse_one() {
    let (folder, sparse) = file_with("video = { scale = 4 }");
    for path in [sparse, folder.path().join("new/settings.toml")] {
        let mut settings = SettingsFile::read(&path).unwrap().0;
        let mut file = SettingsFile::new(path.clone(), settings.clone());
        settings.video.hide_menu = true;
        settings
            .keys
            .bind(Action::Start, settings.keys.of(Action::Quit).to_vec());
        (0..12).for_each(|n| settings.remember(Path::new(&format!("{}.gb", n % 11))));
        file.store(&settings).unwrap();
        assert_eq!(SettingsFile::read(&path).unwrap().0, settings);
        assert_eq!(settings.recent.len(), MOST_RECENT);
        assert!(settings.recent[0].is_absolute() && settings.recent[0].ends_with("0.gb"));
    }
}

#[test]
fn a_change_that_could_not_be_written_goes_with_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    let mut settings = Settings::default();
    let mut file = SettingsFile::new(path.clone(), settings.clone());
    std::fs::write(&path, "[half edited").unwrap();
    settings.sound.muted = true;
    assert!(file.store(&settings).is_err() && file.store(&settings).is_ok());

    std::fs::write(&path, "").unwrap();
    settings.video.vsync = true;
    file.store(&settings).unwrap();
    assert_eq!(SettingsFile::read(&path).unwrap().0, settings);
}
