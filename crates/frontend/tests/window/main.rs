//! The real window, under Xvfb.

#[cfg(unix)]
mod desktop;
#[cfg(unix)]
mod play;
#[cfg(unix)]
mod saves;

use std::process::ExitCode;

#[cfg(not(unix))]
fn main() -> ExitCode {
    let lacking = || {
        Err(not_run::Missing::new(
            "there is no X server",
            "run it on Linux",
        ))
    };
    not_run::run(vec![not_run::case("the_window", lacking, |()| {})])
}

#[cfg(unix)]
fn main() -> ExitCode {
    use desktop::Desktop;

    let desktop = || {
        not_run::program("Xvfb", "xvfb")?;
        not_run::program("xdotool", "xdotool")?;
        Ok(Desktop::start())
    };
    let case = |name, test: fn(Desktop)| not_run::case(name, desktop, test);
    not_run::run(vec![
        case(
            "play_toggle_the_overlay_save_load_and_quit",
            play::first_session,
        ),
        case("recorded_buttons_replay_to_the_same_picture", play::replay),
        case("a_sound_device_is_used_once_it_appears", play::sound),
        case("quitting_prints_the_replay_command", play::replay_command),
        case("settings_are_kept_unless_broken", play::settings),
        case("a_signal_saves_the_game", saves::signals),
        case("a_lost_display_saves_the_game", saves::lost_display),
        case("a_kill_leaves_a_whole_save", saves::kill),
        case("a_full_disk_sends_the_save_elsewhere", saves::full_disk),
        not_run::case(
            "what_a_read_only_folder_refused_is_found_again",
            move || Ok((desktop()?, saves::heeding_permissions()?)),
            saves::read_only_folder,
        ),
    ])
}
