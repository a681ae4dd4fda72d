//! What the last image was drawn from. Most games show each tick for several pictures, and a
//! paused one for thousands, so the same image can often be shown again.

use hitbox::{Findings, Rebound, Scene};
use ppu::Frame;

use super::image::Size;
use super::marks::{Mark, Marks};
use super::painter::Subject;

/// All that an image depends on, but for the palette.
pub(super) struct Recipe<'a> {
    pub picture: &'a Frame,
    pub blend_with: Option<&'a Frame>,
    pub size: Size,
    pub subject: Option<&'a Subject<'a>>,
}

/// A copy of a [`Recipe`].
pub(super) struct Memory {
    picture: Frame,
    blend_with: Option<Frame>,
    size: Size,
    overlaid: Option<Overlaid>,
}

struct Overlaid {
    scene: Scene,
    /// Without the motion, which differs in every picture.
    findings: Findings,
    rebounds: Vec<(usize, Rebound)>,
    marks: Marks,
    shows_objects: bool,
}

impl Memory {
    pub fn of(recipe: &Recipe<'_>) -> Self {
        Self {
            picture: recipe.picture.clone(),
            blend_with: recipe.blend_with.cloned(),
            size: recipe.size,
            overlaid: recipe.subject.map(Overlaid::of),
        }
    }

    pub fn is_of(&self, recipe: &Recipe<'_>) -> bool {
        let has_same_marks = match (&self.overlaid, recipe.subject) {
            (Some(overlaid), Some(subject)) => overlaid.is_of(subject),
            (overlaid, subject) => overlaid.is_none() && subject.is_none(),
        };
        has_same_marks
            && self.size == recipe.size
            && self.picture == *recipe.picture
            && self.blend_with.as_ref() == recipe.blend_with
    }
}

impl Overlaid {
    fn of(subject: &Subject<'_>) -> Self {
        let mut findings = Findings::default();
        findings.entities.clone_from(&subject.findings.entities);
        findings.zones.clone_from(&subject.findings.zones);
        findings.touches.clone_from(&subject.findings.touches);
        findings
            .wall_tunnels
            .clone_from(&subject.findings.wall_tunnels);
        Self {
            scene: subject.scene.clone(),
            findings,
            rebounds: subject.rebounds.clone(),
            marks: subject.marks,
            shows_objects: subject.shows_objects,
        }
    }

    fn is_of(&self, subject: &Subject<'_>) -> bool {
        let (ours, theirs) = (&self.findings, subject.findings);
        let moves = |(entity, it): &(usize, Rebound)| (*entity, it.before, it.after);
        // A trail fades from picture to picture.
        !subject.shows(Mark::Trails)
            && (self.marks, self.shows_objects) == (subject.marks, subject.shows_objects)
            && look_alike(&self.scene, subject.scene)
            && self
                .rebounds
                .iter()
                .map(moves)
                .eq(subject.rebounds.iter().map(moves))
            && ours.entities == theirs.entities
            && ours.zones == theirs.zones
            && ours.touches == theirs.touches
            && ours.wall_tunnels == theirs.wall_tunnels
    }
}

/// Whether two scenes are equal but for the number of their tick.
fn look_alike(ours: &Scene, theirs: &Scene) -> bool {
    let Scene {
        tick: _,
        profile,
        objects,
        owners,
        entities,
        boxes,
        contacts,
        overlap,
        tunnels,
    } = ours;
    (profile, objects, owners) == (&theirs.profile, &theirs.objects, &theirs.owners)
        && (entities, boxes, contacts) == (&theirs.entities, &theirs.boxes, &theirs.contacts)
        && (overlap, tunnels) == (&theirs.overlap, &theirs.tunnels)
}
