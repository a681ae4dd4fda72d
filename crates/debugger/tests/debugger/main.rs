//! The debugger, driven as the inspector drives it.

mod bounce;
mod expressions;
mod fuzz;
mod lines;
mod looking;
mod messages;
mod program;
mod search;
mod stepping;
mod traps;
mod variables;
mod views;
