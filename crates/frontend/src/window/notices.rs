//! Short messages on screen about what just happened. Each also goes to the log.

use std::time::{Duration, Instant};

/// The log target of notices that are printed by default, although they are no warnings.
pub const PRINTED: &str = "frontend::printed";

const BRIEF: Duration = Duration::from_millis(2500);
const LONG_ENOUGH_TO_READ: Duration = Duration::from_secs(10);
const MOST_AT_ONCE: usize = 4;

/// One message.
#[derive(Debug)]
pub struct Notice {
    /// What it says.
    pub text: String,
    /// Whether something went wrong.
    pub is_warning: bool,
    /// It is about the player's progress, and nothing else may push it off the screen.
    is_vital: bool,
    until: Instant,
}

impl Notice {
    /// What comes before the colon, as in "Volume: 80%". A notice replaces those of its topic.
    fn topic(&self) -> &str {
        self.text.split(": ").next().unwrap_or_default()
    }
}

/// The messages on show, oldest first.
#[derive(Debug, Default)]
pub struct Notices {
    shown: Vec<Notice>,
    count: u64,
}

impl Notices {
    /// Says that something happened.
    pub fn tell(&mut self, text: impl Into<String>) {
        self.add(text.into(), false, BRIEF);
    }

    /// Says something that takes a while to read, such as where a file went.
    pub fn explain(&mut self, text: impl Into<String>) {
        self.add(text.into(), false, LONG_ENOUGH_TO_READ);
    }

    /// Says something on the terminal too, where it can be copied and outlasts the window.
    pub fn print(&mut self, text: String) {
        log::info!(target: PRINTED, "{text}");
        self.show(text, false, LONG_ENOUGH_TO_READ);
    }

    /// Says that something went wrong.
    pub fn warn(&mut self, text: impl Into<String>) {
        self.add(text.into(), true, LONG_ENOUGH_TO_READ);
    }

    /// Says that something went wrong which the player need not act on.
    pub fn warn_briefly(&mut self, text: impl Into<String>) {
        self.add(text.into(), true, BRIEF);
    }

    /// Shows the error, if there is one.
    pub fn report<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result.map_err(|error| self.warn(format!("{error:#}"))).ok()
    }

    /// Shows a warning that is already in the log.
    pub fn repeat_warning(&mut self, text: impl Into<String>) {
        self.show(text.into(), true, LONG_ENOUGH_TO_READ);
    }

    /// Shows what has happened to the save, which is already in the log.
    pub fn repeat_vital(&mut self, text: impl Into<String>) {
        self.repeat_warning(text);
        if let Some(notice) = self.shown.last_mut() {
            notice.is_vital = true;
        }
    }

    /// Takes down the warnings, once their cause is mended.
    pub fn clear_warnings(&mut self) {
        self.shown
            .retain(|notice| !notice.is_warning || notice.is_vital);
    }

    /// Takes down those whose time is up, and says whether there were any.
    pub fn expire(&mut self, now: Instant) -> bool {
        self.shown
            .extract_if(.., |notice| notice.until <= now)
            .count()
            > 0
    }

    /// How many there have ever been.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Those on show.
    pub fn iter(&self) -> impl Iterator<Item = &Notice> {
        self.shown.iter()
    }

    /// All that is on show, a notice to a line.
    #[cfg(test)]
    pub fn text(&self) -> String {
        let lines: Vec<_> = self.iter().map(|notice| notice.text.as_str()).collect();
        lines.join("\n")
    }

    fn add(&mut self, text: String, is_warning: bool, lasts: Duration) {
        if is_warning {
            log::warn!("{text}");
        } else {
            log::info!("{text}");
        }
        self.show(text, is_warning, lasts);
    }

    fn show(&mut self, text: String, is_warning: bool, lasts: Duration) {
        let new = Notice {
            text,
            is_warning,
            is_vital: false,
            until: Instant::now() + lasts,
        };
        self.shown
            .retain(|old| old.text != new.text && (old.is_warning || old.topic() != new.topic()));
        if self.shown.len() == MOST_AT_ONCE {
            let weight =
                |&index: &usize| (self.shown[index].is_vital, self.shown[index].is_warning);
            let least_pressing = (0..MOST_AT_ONCE).min_by_key(weight);
            self.shown.remove(least_pressing.unwrap_or(0));
        }
        self.shown.push(new);
        self.count += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notice_replaces_the_last_of_its_topic() {
        let mut notices = Notices::default();
        for text in ["Volume: 90%", "Saved slot 1", "Volume: 80%"] {
            notices.tell(text);
        }
        assert_eq!(notices.text(), "Saved slot 1\nVolume: 80%");
    }

    #[test]
    fn a_word_about_the_save_outlasts_other_warnings() {
        let mut notices = Notices::default();
        notices.repeat_vital("The save went elsewhere");
        (0..9).for_each(|line| notices.warn(format!("Line {line} is wrong")));
        notices.clear_warnings();
        assert_eq!(notices.text(), "The save went elsewhere");
    }

    #[test]
    fn a_warning_outlasts_the_chatter() {
        let mut notices = Notices::default();
        notices.warn("The disk is full");
        (0..9).for_each(|slot| notices.tell(format!("Saved slot {slot}")));
        assert_eq!(notices.iter().count(), MOST_AT_ONCE);
        assert!(notices.expire(Instant::now() + BRIEF));
        assert_eq!(notices.text(), "The disk is full");
    }
}
