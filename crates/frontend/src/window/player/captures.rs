//! Screenshots, animations and recorded buttons.

use std::path::{Path, PathBuf};

use anyhow::Result;
use overlay::{Compositor, Size};

use super::{Animation, Player};
use crate::record::save_screenshot;
use crate::window::outputs;

impl Player {
    pub(super) fn take_screenshot(&mut self) -> Result<()> {
        let mut compositor = Compositor::new(self.settings.video.palette);
        let image = compositor.compose(&self.view(), self.capture_size());
        let places = outputs::unused_places(&self.game.session, "png");
        let save = |path: &Path| save_screenshot(path, image).map(|()| path.to_owned());
        let path = outputs::try_each(places, &mut self.notices, save)?;
        self.announce_file("Screenshot", path);
        Ok(())
    }

    pub(super) fn toggle_animation(&mut self) -> Result<()> {
        if self.animation.is_some() {
            self.finish_animation();
            return Ok(());
        }
        let extension = if self.settings.capture.apng {
            "png"
        } else {
            "gif"
        };
        let places = outputs::unused_places(&self.game.session, extension);
        let (size, palette) = (self.capture_size(), self.settings.video.palette);
        let start = |path: &Path| Animation::start(path, size, palette);
        self.animation = Some(outputs::try_each(places, &mut self.notices, start)?);
        self.notices.tell("Animation: recording");
        self.add_to_animation();
        Ok(())
    }

    pub(super) fn add_to_animation(&mut self) {
        let animation = self.animation.as_ref();
        if animation.is_some_and(|animation| !animation.push(&self.view())) {
            self.finish_animation();
        }
    }

    pub(super) fn finish_animation(&mut self) {
        let finished = self.animation.take().map(Animation::finish);
        if let Some(path) = self.notices.report(finished.transpose()).flatten() {
            self.announce_file("Animation", path);
        }
    }

    pub(super) fn toggle_button_recording(&mut self) -> Result<()> {
        if self.game.is_recording_buttons() {
            self.game.stop_recording_buttons(&mut self.notices);
            return Ok(());
        }
        let places = outputs::unused_places(&self.game.session, "input");
        let start = |path: &Path| self.game.record_buttons(path).map(|()| path.to_owned());
        let path = outputs::try_each(places, &mut self.notices, start)?;
        self.notices
            .explain(format!("Buttons: recording to {}", path.display()));
        Ok(())
    }

    fn capture_size(&self) -> Size {
        Size::scaled(self.settings.capture.scale.0)
    }

    fn announce_file(&mut self, topic: &str, path: PathBuf) {
        self.notices.explain(format!("{topic}: {}", path.display()));
    }
}
