//! The cartridge and hitbox profiles built into Pocketbox.

/// The ROM of the Playroom, the cartridge that runs when no other is given.
///
/// `scripts/build-cartridge` makes it from the source in `cartridge/src`.
pub const CARTRIDGE: &[u8] = include_bytes!("../cartridge/playroom.gb");

/// The symbol file of [`CARTRIDGE`].
pub const CARTRIDGE_SYMBOLS: &str = include_str!("../cartridge/playroom.sym");

/// A hitbox profile that is part of the program.
#[derive(Clone, Copy, Debug)]
pub struct BuiltInProfile {
    /// What `--profile` calls it.
    pub name: &'static str,
    /// Its TOML.
    pub text: &'static str,
    /// False if it cannot be told from another by looking at the game, and so must be asked for.
    pub automatic: bool,
}

/// The built-in profiles, in the order in which they are tried.
pub const PROFILES: &[BuiltInProfile] = &[
    BuiltInProfile {
        name: "playroom",
        text: include_str!("../profiles/playroom.toml"),
        automatic: true,
    },
    BuiltInProfile {
        name: "pocket-league",
        text: include_str!("../profiles/pocket-league.toml"),
        automatic: true,
    },
    BuiltInProfile {
        name: "pocket-league-0.0.1",
        text: include_str!("../profiles/pocket-league-0.0.1.toml"),
        automatic: false,
    },
];
