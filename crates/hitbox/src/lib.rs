//! Hitboxes and contacts from the pictures of a running Game Boy.
