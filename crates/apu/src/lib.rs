//! The Game Boy's sound processor.
