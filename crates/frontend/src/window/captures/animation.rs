//! Records an animation while the game plays. A thread encodes it, so the sound does not break.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use hitbox::{Findings, Scene};
use overlay::{Compositor, MarkedView, Marks, Overlay, Palette, Size, View};
use ppu::Frame;

use crate::record::Recorder;

/// How many pictures the encoder may fall behind before the game waits for it.
const BACKLOG: usize = 600;

/// A copy of a [`MarkedView`], which is far smaller than the image that it becomes.
struct Shot {
    picture: Frame,
    blend_with: Option<Frame>,
    scene: Option<Scene>,
    overlay: Overlay,
    findings: Option<Findings>,
    marks: Marks,
}

/// An animation being recorded.
pub struct Animation {
    shots: SyncSender<Shot>,
    encoder: JoinHandle<Result<PathBuf>>,
}

impl Animation {
    /// Starts a GIF or an APNG, by the extension of `path`.
    pub fn start(path: &Path, size: Size, palette: Palette) -> Result<Self> {
        let mut recorder = Recorder::create(path, size)?;
        let (shots, backlog) = mpsc::sync_channel::<Shot>(BACKLOG);
        let path = path.to_owned();
        let encoder = thread::spawn(move || {
            let mut compositor = Compositor::new(palette);
            for shot in backlog {
                let view = View {
                    picture: &shot.picture,
                    blend_with: shot.blend_with.as_ref(),
                    scene: shot.scene.as_ref(),
                    overlay: shot.overlay,
                };
                let marked = view.marked(shot.findings.as_ref(), shot.marks);
                recorder.push(compositor.compose_marked(&marked, size))?;
            }
            recorder.finish().map(|()| path)
        });
        Ok(Self { shots, encoder })
    }

    /// Adds a frame. False if the encoder has failed; [`finish`](Self::finish) says why.
    pub fn push(&self, marked: &MarkedView) -> bool {
        let view = marked.view;
        let shot = Shot {
            picture: view.picture.clone(),
            blend_with: view.blend_with.cloned(),
            scene: view.scene.cloned(),
            overlay: view.overlay,
            findings: marked.findings.cloned(),
            marks: marked.marks,
        };
        self.shots.send(shot).is_ok()
    }

    /// Completes the file, and gives its path.
    pub fn finish(self) -> Result<PathBuf> {
        drop(self.shots);
        let finished = self.encoder.join();
        finished.unwrap_or_else(|_| Err(anyhow!("the animation could not be encoded")))
    }
}
