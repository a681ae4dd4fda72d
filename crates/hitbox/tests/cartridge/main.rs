//! Plays the bundled cartridge, and holds the overlay to what the cartridge itself decided.

mod arena;
mod console;
mod lab;
mod menu;
mod pong;
mod referee;
