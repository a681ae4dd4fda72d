//! The cartridge and hitbox profiles built into Pocketbox.
