//! The debugger, driven as the inspector drives it.

mod looking;
mod messages;
mod program;
mod stepping;
mod traps;
mod views;
