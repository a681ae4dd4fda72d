//! Saving when a C library ends the process, as Xlib does when its server dies.
//!
//! `exit` unwinds nothing, but it does drop the calling thread's thread-locals.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::player::Player;

thread_local! {
    static AT_EXIT: Cell<Option<Rescue>> = const { Cell::new(None) };
}

struct Rescue(Weak<RefCell<Player>>);

/// Has the player closed if the process exits while it lives. That works only while it is not
/// borrowed, so no borrow may last over a call that talks to the display.
pub fn close_at_exit(player: &Rc<RefCell<Player>>) {
    AT_EXIT.set(Some(Rescue(Rc::downgrade(player))));
}

impl Drop for Rescue {
    fn drop(&mut self) {
        if let Some(player) = self.0.upgrade()
            && let Ok(mut player) = player.try_borrow_mut()
        {
            let closed = player.close();
            player.notices.report(closed);
        }
    }
}
