//! The interface with no window: it is drawn into shapes, and worked by the words on it.

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, Vec2};
use hitbox::Point;

use super::*;
use crate::window::layout::SCREEN;
use crate::window::ui::Interface;

/// A player with the inspector open.
pub struct Screen {
    pub rig: Rig,
    pub size: Vec2,
    context: Context,
    interface: Interface,
    seconds: f64,
    picture: Rect,
    shapes: Vec<(Rect, Shape)>,
}

impl Screen {
    pub fn new(mut rig: Rig) -> Self {
        rig.act(&[Action::Inspector]);
        let context = Context::default();
        let mut screen = Self {
            rig,
            size: USUAL,
            interface: Interface::new(&context, None),
            context,
            seconds: 0.0,
            picture: Rect::ZERO,
            shapes: Vec::new(),
        };
        screen.draw();
        screen
    }

    /// Draws until the layout has settled.
    pub fn draw(&mut self) {
        self.send([]);
        self.send([]);
    }

    pub fn send<const N: usize>(&mut self, events: [Event; N]) {
        self.seconds += 0.1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)),
            time: Some(self.seconds),
            events: events.into(),
            ..RawInput::default()
        };
        let (player, mut commands) = (&mut self.rig.player, Vec::new());
        let show = |ui: &mut _| self.picture = self.interface.show(ui, player, &mut commands);
        let mut output = self.context.run_ui(input, show);
        commands
            .into_iter()
            .for_each(|command| player.obey(command));
        output.textures_delta.clear();
        let shapes = output.shapes.into_iter();
        self.shapes = shapes.map(|it| (it.clip_rect, it.shape)).collect();
    }

    /// Each piece of text that is in view, with a point on it.
    fn texts(&self) -> impl Iterator<Item = (&str, Pos2)> {
        self.shapes.iter().filter_map(|(clip, shape)| {
            let Shape::Text(text) = shape else {
                return None;
            };
            let middle = text.visual_bounding_rect().center();
            clip.contains(middle).then(|| (text.galley.text(), middle))
        })
    }

    pub fn text(&self) -> String {
        self.texts().map(|(text, _)| format!("{text}\n")).collect()
    }

    #[track_caller]
    pub fn expect(&mut self, words: &str) {
        self.draw();
        assert!(
            self.text().contains(words),
            "no {words:?} in:\n{}",
            self.text()
        );
    }

    /// Clicks the first text that is `words`, or failing that, has them in it.
    #[track_caller]
    pub fn click(&mut self, words: &str) {
        self.expect(words);
        let matches = self.texts().filter(|(text, _)| text.contains(words));
        let (_, at) = matches.min_by_key(|&(text, _)| text != words).unwrap();
        self.drag(at, at);
    }

    /// Types a line into the field that shows `words`.
    #[track_caller]
    pub fn enter(&mut self, words: &str, line: &str) {
        self.click(words);
        self.send([Event::Text(line.to_owned())]);
        self.send([true, false].map(|pressed| Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        }));
        self.draw();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        // Long enough after the last click not to be its double.
        self.seconds += 1.0;
        self.send([Event::PointerMoved(from)]);
        self.send([button(from, true)]);
        self.send([Event::PointerMoved(to)]);
        self.send([button(to, false)]);
        self.send([]);
    }

    /// The middle of one of the console's pixels.
    pub fn place_of(&self, Point { x, y }: Point) -> Pos2 {
        let pixel = vec2(x as f32 + 0.5, y as f32 + 0.5);
        self.picture.min + pixel / SCREEN * self.picture.size()
    }

    /// The rectangles that are drawn over the picture with a line and no fill.
    pub fn outlines(&self) -> Vec<Rect> {
        let outline = |(_, shape): &(Rect, Shape)| match shape {
            Shape::Rect(it) if it.fill.a() == 0 && !it.stroke.is_empty() => Some(it.rect),
            _ => None,
        };
        let outlines = self.shapes.iter().filter_map(outline);
        outlines
            .filter(|&rect| self.picture.contains_rect(rect))
            .collect()
    }
}
