//! The hitbox log: one line of JSON for each picture.
//!
//! It is written by hand because it is on the path of every frame, and most of a line is usually
//! the same as in the last.

use ppu::{DrawnObject, Object};

use crate::Scene;

/// The parts of the last line that are still right.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogLines {
    objects: Vec<ObjectText>,
    /// All that follows the frame number; empty when stale.
    rest: Vec<u8>,
}

/// One object of the last line.
#[derive(Clone, Debug, Default)]
struct ObjectText {
    written: Option<(u8, Object)>,
    text: Vec<u8>,
}

/// Appends each item: text, a number or a verdict.
macro_rules! put {
    ($out:expr, $($item:expr),+) => {{ $($item.put($out);)+ }};
}

impl LogLines {
    pub fn scene_changed(&mut self) {
        self.rest.clear();
    }

    pub fn write(&mut self, frame: u64, scene: &Scene, out: &mut Vec<u8>) {
        if self.rest.is_empty() {
            self.write_rest(scene);
        }
        put!(out, r#"{"frame":"#, itoa::Buffer::new().format(frame));
        out.extend_from_slice(&self.rest);
    }

    // Labels hold nothing that JSON would need to escape.
    fn write_rest(&mut self, scene: &Scene) {
        let out = &mut self.rest;
        match &scene.profile {
            Some(name) => put!(out, r#","profile":""#, name, r#"","objects":["#),
            None => put!(out, r#","profile":null,"objects":["#),
        }
        self.objects.resize_with(
            self.objects.len().max(scene.objects.len()),
            Default::default,
        );
        for (&DrawnObject { slot, object, .. }, ObjectText { written, text }) in
            scene.objects.iter().zip(&mut self.objects)
        {
            if written.replace((slot, object)) != Some((slot, object)) {
                text.clear();
                put!(text, r#"{"slot":"#, i32::from(slot));
                put!(text, r#","x":"#, object.left(), r#","y":"#, object.top());
                put!(text, r#","tile":"#, i32::from(object.tile));
                put!(text, r#","flags":"#, i32::from(object.flags), "},");
            }
            out.extend_from_slice(text);
        }
        end_list(out);

        put!(out, r#","boxes":["#);
        for entity in &scene.entities {
            for rect in scene.boxes_of(entity).iter().map(|hitbox| hitbox.rect) {
                put!(out, r#"{"entity":""#, entity.label);
                put!(out, r#"","x1":"#, rect.x1, r#","y1":"#, rect.y1);
                put!(out, r#","x2":"#, rect.x2, r#","y2":"#, rect.y2, "},");
            }
        }
        end_list(out);

        let start_pair = |out: &mut Vec<u8>, pair: [usize; 2]| {
            let [a, b] = pair.map(|entity| &scene.entities[entity].label);
            put!(out, r#"{"a":""#, a, r#"","b":""#, b, "\"");
        };
        put!(out, r#","contacts":["#);
        for contact in &scene.contacts {
            start_pair(out, [contact.a, contact.b]);
            put!(out, r#","box":"#, contact.boxes);
            put!(out, r#","pixel":"#, contact.pixel);
            put!(out, r#","hit":"#, contact.hit);
            put!(out, r#","game":"#, contact.game, "},");
        }
        end_list(out);

        put!(out, r#","tunnels":["#);
        for tunnel in &scene.tunnels {
            start_pair(out, [tunnel.a.entity, tunnel.b.entity]);
            put!(out, "},");
        }
        end_list(out);
        put!(out, "}\n");
    }
}

fn end_list(out: &mut Vec<u8>) {
    out.pop_if(|last| *last == b',');
    out.push(b']');
}

trait Put {
    fn put(&self, out: &mut Vec<u8>);
}

impl Put for str {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

impl Put for i32 {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        let digit = |place: i32| b'0' + (self / place % 10) as u8;
        // Copies of a known length need no call, and nearly every number is one of these.
        match self {
            0..10 => out.push(digit(1)),
            10..100 => out.extend_from_slice(&[digit(10), digit(1)]),
            100..1000 => out.extend_from_slice(&[digit(100), digit(10), digit(1)]),
            _ => itoa::Buffer::new().format(*self).put(out),
        }
    }
}

impl Put for bool {
    fn put(&self, out: &mut Vec<u8>) {
        if *self {
            "true".put(out)
        } else {
            "false".put(out)
        }
    }
}

impl Put for Option<bool> {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Some(verdict) => verdict.put(out),
            None => "null".put(out),
        }
    }
}
