//! Screenshots and animations of the window's picture.

mod animation;

use std::path::Path;

use anyhow::Result;
use overlay::{Compositor, MarkedView, Size};

use self::animation::Animation;
use super::notices::Notices;
use super::outputs;
use super::settings::Settings;
use crate::disk::home::Home;
use crate::record::save_screenshot;

/// Writes `view` to a new PNG file.
pub fn take_screenshot(
    view: &MarkedView,
    settings: &Settings,
    home: &Home,
    notices: &mut Notices,
) -> Result<()> {
    let mut compositor = Compositor::new(settings.video.palette);
    let image = compositor.compose_marked(view, Size::scaled(settings.capture.scale.0));
    let save = |path: &Path| save_screenshot(path, image).map(|()| path.to_owned());
    let path = outputs::try_each(&outputs::unused_places(home, "png"), notices, save)?;
    notices.explain(format!("Screenshot: {}", path.display()));
    Ok(())
}

/// The animation that is being recorded, if any is.
#[derive(Default)]
pub struct Captures {
    animation: Option<Animation>,
}

impl Captures {
    pub fn is_animating(&self) -> bool {
        self.animation.is_some()
    }

    /// Finishes the animation, or starts one with `view`.
    pub fn toggle_animation(
        &mut self,
        view: &MarkedView,
        settings: &Settings,
        home: &Home,
        notices: &mut Notices,
    ) -> Result<()> {
        if self.is_animating() {
            self.finish_animation(notices);
            return Ok(());
        }
        let extension = if settings.capture.apng { "png" } else { "gif" };
        let places = outputs::unused_places(home, extension);
        let size = Size::scaled(settings.capture.scale.0);
        let start = |path: &Path| Animation::start(path, size, settings.video.palette);
        self.animation = Some(outputs::try_each(&places, notices, start)?);
        notices.tell("Animation: recording");
        self.add_to_animation(view, notices);
        Ok(())
    }

    pub fn add_to_animation(&mut self, view: &MarkedView, notices: &mut Notices) {
        if self.animation.as_ref().is_some_and(|it| !it.push(view)) {
            self.finish_animation(notices);
        }
    }

    pub fn finish_animation(&mut self, notices: &mut Notices) {
        let finished = self.animation.take().map(Animation::finish);
        if let Some(path) = notices.report(finished.transpose()).flatten() {
            notices.explain(format!("Animation: {}", path.display()));
        }
    }
}
