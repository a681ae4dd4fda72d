//! Scenes made by hand, drawn on a blank picture.

use hitbox::{Contact, Entity, Hitbox, Label, Rect, Sweep, Tunnel};
use ppu::{DrawnObject, Object};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const WHITE: Pixel = [0xFF; 4];
const A: Rect = Rect::new(40, 60, 55, 75);
const B: Rect = Rect::new(50, 70, 65, 85);

fn scene_of(rects: &[Rect]) -> Scene {
    let entity = |index| Entity {
        label: Label::from("thing").unwrap(),
        kind: index,
        boxes: index..index + 1,
        ..Entity::default()
    };
    let hitbox = |&rect| Hitbox { rect, source: None };
    Scene {
        profile: Label::from("any").ok(),
        entities: (0..rects.len()).map(entity).collect(),
        boxes: rects.iter().map(hitbox).collect(),
        ..Scene::default()
    }
}

fn in_contact(pixel: bool, hit: bool) -> Scene {
    Scene {
        contacts: vec![Contact {
            b: 1,
            collides: true,
            boxes: true,
            pixel,
            hit,
            ..Contact::default()
        }],
        ..scene_of(&[A, B])
    }
}

fn object_at(corner: Point, dropped_rows: u16) -> DrawnObject {
    DrawnObject {
        object: Object {
            x: (corner.x + 8) as u8,
            y: (corner.y + 16) as u8,
            ..Object::default()
        },
        height: 16,
        drawn_rows: !dropped_rows,
        dropped_rows,
        ..DrawnObject::default()
    }
}

fn draw_view(scene: &Scene, overlay: Overlay, size: Size) -> Image {
    draw_marked(scene, overlay, size, Marks::default())
}

fn draw_marked(scene: &Scene, overlay: Overlay, size: Size, marks: Marks) -> Image {
    let view = View {
        picture: &Frame::default(),
        blend_with: None,
        scene: Some(scene),
        overlay,
    };
    Compositor::new(Palette::GREY)
        .compose_marked(&view.marked(None, marks), size)
        .clone()
}

fn draw(scene: &Scene, scale: u32) -> Image {
    draw_view(scene, Overlay::Game, Size::scaled(scale))
}

#[test]
fn tunnels_beyond_the_limit_are_not_drawn() {
    let tunnel = |from: Rect| {
        let to = from.moved(Point::new(9, 0));
        let sweep = |entity| Sweep { entity, from, to };
        let [a, b] = [0, 1].map(sweep);
        Tunnel { a, b }
    };
    let last_one_shows = |others| {
        let mut scene = scene_of(&[A, B]);
        scene.tunnels = vec![tunnel(Rect::new(0, 0, 1, 1)); others];
        let without = draw(&scene, 1);
        scene.tunnels.push(tunnel(Rect::new(100, 20, 101, 21)));
        draw(&scene, 1) != without
    };
    assert!(last_one_shows(painter::MOST_PAIR_MARKS - 1));
    assert!(!last_one_shows(painter::MOST_PAIR_MARKS));
}

fn points(rect: Rect) -> impl Iterator<Item = Point> {
    (rect.y1..=rect.y2).flat_map(move |y| (rect.x1..=rect.x2).map(move |x| Point::new(x, y)))
}

fn at(image: &Image, point: Point) -> Pixel {
    image.row(point.y as usize)[point.x as usize]
}

/// The smallest rectangle around the pixels in which two images differ.
fn difference(a: &Image, b: &Image) -> Option<Rect> {
    let all = Style::new(a.size()).area_of(Rect::SCREEN);
    let changed = points(all).filter(|&point| at(a, point) != at(b, point));
    Rect::around(changed.map(|Point { x, y }| Rect::new(x, y, x, y)))
}

/// How many pixels of an area differ plainly to an eye that sees no hue.
fn lightness_changes(a: &Image, b: &Image, area: Rect) -> usize {
    let lightness = |[r, g, b, _]: Pixel| (3 * u32::from(r) + 6 * u32::from(g) + u32::from(b)) / 10;
    let differs = |&point: &Point| lightness(at(a, point)).abs_diff(lightness(at(b, point))) > 24;
    points(area).filter(differs).count()
}

#[test]
fn a_box_covers_exactly_its_pixels_and_leaves_the_art_readable() {
    let blank = draw(&Scene::default(), 1);
    let image = draw_marked(
        &scene_of(&[A]),
        Overlay::Game,
        Size::scaled(1),
        Marks::from_iter([]),
    );
    assert!(blank.pixels().iter().all(|&pixel| pixel == WHITE));
    assert_eq!(difference(&image, &blank), Some(A));
    assert!(at(&image, A.centre()).iter().all(|&channel| channel > 200));
}

#[test]
fn outlines_stay_on_the_pixel_grid_at_any_size() {
    let outline = at(&draw(&scene_of(&[A]), 1), A.corner());
    for (width, height) in [(480, 432), (1000, 900), (333, 500)] {
        let size = Size { width, height };
        let image = draw_view(&scene_of(&[A]), Overlay::Game, size);
        let (right, bottom) = (56 * width as i32 / 160, 76 * height as i32 / 144);
        assert_eq!(at(&image, Point::new(right - 1, bottom - 1)), outline);
        assert_ne!(at(&image, Point::new(right, bottom)), outline);
    }
}

#[test]
fn off_draws_nothing() {
    let size = Size::scaled(3);
    let plain = draw_view(&in_contact(true, true), Overlay::Off, size);
    assert_eq!(plain, draw(&Scene::default(), 3));
}

#[test]
fn apart_contact_and_hit_differ_without_hue() {
    for scale in [1, 2, 3, 6] {
        let scenes = [
            scene_of(&[A, B]),
            in_contact(false, false),
            in_contact(false, true),
        ];
        let [apart, contact, hit] = scenes.map(|scene| draw(&scene, scale));
        // The half of the first box that the second does not reach.
        let area = Style::new(apart.size()).area_of(Rect { y2: 67, ..A });
        for (a, b) in [(&apart, &contact), (&contact, &hit), (&apart, &hit)] {
            assert!(lightness_changes(a, b, area) > 8, "scale {scale}");
        }
    }
}

#[test]
fn a_guess_has_only_corners_and_is_never_drawn_as_a_hit() {
    let guessed = |hit| Scene {
        profile: None,
        ..in_contact(false, hit)
    };
    assert_eq!(draw(&guessed(true), 3), draw(&guessed(false), 3));
    let image = draw(&guessed(true), 1);
    assert_ne!(at(&image, A.corner()), WHITE);
    assert_eq!(
        [Point::new(A.centre().x, A.y1), A.centre()].map(|it| at(&image, it)),
        [WHITE; 2]
    );
}

#[test]
fn the_legend_has_a_different_sample_for_each_meaning() {
    let items = legend();
    for (at, item) in items.iter().enumerate() {
        assert!(
            items[..at].iter().all(|other| other.sample != item.sample),
            "{}",
            item.meaning
        );
    }
}

#[test]
fn each_lamp_follows_its_own_verdict() {
    let scenes = [
        scene_of(&[A, B]),
        in_contact(false, false),
        in_contact(true, false),
    ];
    let [apart, nested, touching] = scenes.map(|scene| draw(&scene, 2));
    let pixel_lamp = difference(&nested, &touching).unwrap();
    let box_lamp = pixel_lamp.moved(Point::new(-pixel_lamp.width(), 0));
    assert_eq!(lightness_changes(&apart, &nested, pixel_lamp), 0);
    assert!(lightness_changes(&apart, &nested, box_lamp) > 50);
}

#[test]
fn at_scale_1_the_lamps_leave_a_status_bar_in_view() {
    let is_covered = |scene: &Scene, area| {
        let image = draw(scene, 1);
        points(area).any(|point| at(&image, point) != WHITE)
    };
    let (bar, corner) = (Rect::new(0, 128, 135, 143), Rect::new(136, 128, 159, 143));
    assert!(!is_covered(&scene_of(&[A, B]), bar.union(corner)));
    assert!(!is_covered(&in_contact(true, true), bar));
    assert!(is_covered(&in_contact(true, true), corner));
}

#[test]
fn in_a_crowd_a_name_keeps_off_the_boxes_that_have_none() {
    let above = (0..6).map(|column| A.moved(Point::new(17 * (column - 2), -18)));
    let rects = Vec::from_iter([A].into_iter().chain(above));
    let mut scene = scene_of(&rects);
    scene.entities.iter_mut().for_each(|it| it.kind = 0);
    let size = Size::scaled(3);
    let unnamed = draw_marked(&scene, Overlay::Game, size, Marks::from_iter([]));
    let name = difference(&draw(&scene, 3), &unnamed).unwrap();
    let is_hidden = |&rect: &Rect| Style::new(size).area_of(rect).overlaps(name);
    assert!(!rects.iter().any(is_hidden));
}

#[test]
fn overlapping_pixels_are_marked_one_by_one() {
    let mut scene = in_contact(true, true);
    let before = draw(&scene, 4);
    scene.overlap.push(Point::new(52, 72));
    let changed = difference(&before, &draw(&scene, 4));
    assert_eq!(changed, Some(Rect::new(208, 288, 211, 291)));
}

#[test]
fn a_ghost_lies_where_the_game_tested_and_is_labelled_once_apart() {
    let mut scene = scene_of(&[A]);
    let before = draw(&scene, 1);
    let mut changed_by = |offset| {
        scene.entities[0].ghost = Some(offset);
        difference(&before, &draw(&scene, 1)).unwrap()
    };
    let (near, far) = (Point::new(10, 5), Point::new(50, -20));
    assert_eq!(changed_by(near), A.moved(near));
    let (with_label, ghost) = (changed_by(far), A.moved(far));
    assert!(with_label.y1 < ghost.y1 && with_label.y2 == ghost.y2);
}

#[test]
fn a_tunnel_shades_the_path_and_nothing_beside_it() {
    let mut scene = scene_of(&[A, B]);
    let sweep = |entity, from, to| Sweep { entity, from, to };
    scene.tunnels.push(Tunnel {
        a: sweep(0, A.moved(Point::new(60, 40)), A),
        b: sweep(1, B, B),
    });
    let image = draw(&scene, 1);
    assert_ne!(at(&image, Point::new(80, 84)), WHITE);
    assert_eq!(at(&image, Point::new(110, 65)), WHITE);
}

#[test]
fn sprites_boxes_each_object_and_dropped_rows_show_in_both_modes() {
    let with = |dropped_rows, overlay| {
        let scene = Scene {
            objects: vec![object_at(Point::new(-3, 50), dropped_rows)],
            owners: vec![None],
            ..Scene::default()
        };
        draw_view(&scene, overlay, Size::scaled(1))
    };
    let changed = difference(&with(0, Overlay::Off), &with(0, Overlay::Sprites));
    assert_eq!(changed, Some(Rect::new(0, 50, 4, 65)));
    for overlay in [Overlay::Game, Overlay::Sprites] {
        let (whole, cut) = (with(0, overlay), with(0xFF00, overlay));
        assert!(lightness_changes(&whole, &cut, Rect::new(0, 58, 4, 65)) > 4);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn any_geometry_fills_any_size_with_opaque_pixels(
        corners in [-70_000..70_000, -20..180, -20..180, -70_000..70_000],
        reach in [0..100_000, 0..20],
        (width, height) in (prop_oneof![0..3u32, 0..700u32], prop_oneof![0..3u32, 0..700u32]),
    ) {
        let [far_x, x, y, far_y] = corners;
        let far = Rect::new(far_x, far_y, far_x + reach[0], far_y + reach[0]);
        let near = Rect::new(x, y, x + reach[1], y + reach[1]);
        let sweep = |entity, from, to| Sweep { entity, from, to };
        let scene = Scene {
            contacts: in_contact(true, true).contacts,
            tunnels: vec![Tunnel { a: sweep(0, near, far), b: sweep(1, far, near) }],
            overlap: vec![near.corner()],
            objects: vec![object_at(near.corner(), 0x00F0)],
            owners: vec![Some(1)],
            ..scene_of(&[far, near])
        };
        for overlay in [Overlay::Game, Overlay::Sprites] {
            let image = draw_view(&scene, overlay, Size { width, height });
            prop_assert_eq!(image.pixels().len() as u32, width * height);
            prop_assert!(image.pixels().iter().all(|pixel| pixel[3] == u8::MAX));
        }
    }
}
