//! The PPU through its registers and memories, dot by dot, with and without its shortcuts.

mod layers;
mod locks;
mod oam_bug;
mod objects;
mod rig;
mod stat;
mod timing;
