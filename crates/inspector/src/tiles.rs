//! The tiles in VRAM and the two maps, with the viewport and the window marked.

use bus::Machine;
use debugger::video::{Layers, MAP_SIDE, Map, TILE_SIDE, TILES, tile_address, tile_colour};
use egui::{ScrollArea, Ui};
use hitbox::{Point, Rect};

use crate::canvas::{Canvas, GREYS, Sheet};
use crate::widgets::{ATTENTION, NAMED, SELECTED};

const TILES_ACROSS: usize = 16;

#[derive(Default)]
pub struct Tiles {
    /// None for the tiles themselves.
    map: Option<Map>,
    sheet: Sheet,
}

impl Tiles {
    pub fn show(&mut self, ui: &mut Ui, machine: &Machine) {
        let layers = Layers::of(machine);
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.map, None, "All tiles");
            for map in [Map::Low, Map::High] {
                ui.selectable_value(&mut self.map, Some(map), format!("Map {:04X}", map as u16));
            }
        });
        ui.horizontal_wrapped(|ui| legend(ui, layers));
        ScrollArea::both()
            .auto_shrink(false)
            .show(ui, |ui| match self.map {
                None => self.show_tiles(ui, machine),
                Some(map) => self.show_map(ui, machine, layers, map),
            });
    }

    /// A tile has no palette of its own, so these show colour numbers.
    fn show_tiles(&mut self, ui: &mut Ui, machine: &Machine) {
        let size = [TILES_ACROSS, TILES / TILES_ACROSS].map(|tiles| tiles * TILE_SIDE);
        let texture = self.sheet.paint(ui, size, |x, y| {
            let tile = y / TILE_SIDE * TILES_ACROSS + x / TILE_SIDE;
            GREYS[usize::from(tile_colour(machine, tile, x % TILE_SIDE, y % TILE_SIDE))]
        });
        let canvas = Canvas::add(ui, texture);
        canvas.grid(TILE_SIDE);
        point_at(canvas, |column, row| describe(row * TILES_ACROSS + column));
    }

    fn show_map(&mut self, ui: &mut Ui, machine: &Machine, layers: Layers, map: Map) {
        let colour = |x, y| GREYS[usize::from(layers.shade(machine, map, x, y))];
        let texture = self.sheet.paint(ui, [MAP_SIDE; 2], colour);
        let canvas = Canvas::add(ui, texture);
        let (background, pieces) = layers.viewport();
        for piece in pieces.into_iter().filter(|_| background == map) {
            canvas.outline(piece, NAMED);
        }
        if let Some((_, shown)) = layers.window().filter(|&(window, _)| window == map) {
            canvas.outline(shown, ATTENTION);
        }
        point_at(canvas, |column, row| {
            let (address, tile) = layers.entry(machine, map, column, row);
            format!("{column}, {row} at {address:04X}: {}", describe(tile))
        });
    }
}

fn legend(ui: &mut Ui, layers: Layers) {
    let on = |map: Map| format!("on map {:04X}", map as u16);
    ui.colored_label(NAMED, format!("Viewport {}", on(layers.viewport().0)));
    let window = layers
        .window()
        .map_or("not shown".to_owned(), |(map, _)| on(map));
    ui.colored_label(ATTENTION, format!("Window {window}"));
}

fn describe(tile: usize) -> String {
    format!("tile ${:02X} at {:04X}", tile as u8, tile_address(tile))
}

/// Outlines the tile under the pointer, and says what is in its column and row.
fn point_at(canvas: Canvas, describe: impl Fn(usize, usize) -> String) {
    let Some(pixel) = canvas.hovered() else {
        return;
    };
    let side = TILE_SIDE as i32;
    let (column, row) = (pixel.x / side, pixel.y / side);
    let cell = Rect::new(0, 0, side - 1, side - 1).moved(Point::new(column * side, row * side));
    canvas.outline(cell, SELECTED);
    canvas
        .response
        .on_hover_text_at_pointer(describe(column as usize, row as usize));
}
