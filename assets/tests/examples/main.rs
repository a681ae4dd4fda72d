//! The example profiles, against their games from the folder in `HOMEBREW_ROMS`.

mod carazu;
mod game;
mod rex_runner;

use std::fs;
use std::process::ExitCode;

use hitbox::Symbols;
use not_run::case;

fn main() -> ExitCode {
    not_run::run(vec![
        case("every_example_loads", || Ok(()), |()| every_example_loads()),
        case(
            "carazu_boxes_are_the_games_rectangles",
            carazu::open,
            carazu::boxes_are_the_games_rectangles,
        ),
        case(
            "carazu_hit_is_the_games_verdict",
            carazu::open,
            carazu::hit_is_the_games_verdict,
        ),
        case(
            "rex_runner_ends_at_the_first_hit",
            rex_runner::open,
            rex_runner::ends_at_the_first_hit,
        ),
    ])
}

/// Neither game has a symbol file, so each profile must give all its addresses.
fn every_example_loads() {
    let files = fs::read_dir(game::EXAMPLES).unwrap();
    let paths = files.map(|entry| entry.unwrap().path());
    let names: Vec<_> = paths
        .filter(|path| path.extension() == Some("toml".as_ref()))
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect();
    assert!(names.len() >= 2, "{names:?}");
    for name in names {
        let profile = game::profile(&name);
        assert_eq!(profile.name(), name);
        assert!(profile.unresolved(&Symbols::default()).is_empty(), "{name}");
    }
}
