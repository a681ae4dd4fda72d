//! The headless commands, tested through the real program.

mod as_saved;
mod commands;
mod dap;
mod expressions;
mod hitboxes;
mod learn;
mod pictures;
mod roms;
mod run;
#[cfg(unix)]
mod safety;
mod saves;
mod states;
mod support;
