//! Boxes from memory belong to the picture under them, whenever the game moves things.

use crate::rig::{Rig, TICK, position};

const MOVE: [u8; 4] = [0x21, 0x00, 0xC1, 0x34]; // ld hl, $C100; inc [hl]
const DRAW: [u8; 6] = [0xFA, 0x00, 0xC1, 0xEA, 0x01, 0xC0]; // ld a, [$C100]; ld [$C001], a
const RETURN: [u8; 1] = [0xC9];

/// How far ahead of its sprite the box is, in a game with this tick.
fn lead(timing: &str, tick: &[&[u8]]) -> i32 {
    let tables =
        format!("[timing]\n{timing}\n[[entity]]\nname = 'a'\nx = 0xC100\noffset = [-8, 0]");
    let mut rig = Rig::with_code(&tables, &[(TICK, &tick.concat())]);
    rig.solid(0, (0, 0));
    let leads = [(); 6].map(|()| {
        let scene = rig.show();
        position(scene, "a").unwrap().0 - scene.objects[0].object.left()
    });
    assert!(leads[2..].iter().all(|&lead| lead == leads[2]), "{leads:?}");
    leads[2]
}

#[test]
fn memory_is_read_as_sprites_are_copied() {
    assert_eq!(lead("", &[&MOVE, &DRAW, &RETURN]), 0);
    assert_eq!(lead("sample = 'picture'", &[&MOVE, &DRAW, &RETURN]), 1);
}

#[test]
fn a_game_that_draws_before_it_moves_needs_an_earlier_sample() {
    let tick: [&[u8]; 3] = [&DRAW, &MOVE, &RETURN];
    assert_eq!(lead("", &tick), 1);
    assert_eq!(lead("sample = 'previous-dma'", &tick), 0);
    assert_eq!(lead("sample_at = 0x200", &tick), 0);
}

#[test]
fn a_dma_in_the_first_lines_is_the_pictures_own() {
    const WAIT_FOR_LINE_4: [u8; 6] = [0xF0, 0x44, 0xFE, 0x04, 0x20, 0xFA];
    const COPY: [u8; 3] = [0xCD, 0x80, 0xFF]; // call DMA
    let tick: [&[u8]; 5] = [&WAIT_FOR_LINE_4, &MOVE, &DRAW, &COPY, &RETURN];
    let tables = "entity = { name = 'a', x = 0xC100, offset = [-8, 0] }";
    let mut rig = Rig::with_code(tables, &[(TICK, &tick.concat())]);
    rig.solid(0, (0, 60));
    rig.set(0xC100, &[40]);
    rig.show();
    for _ in 0..4 {
        let scene = rig.show();
        assert_eq!(
            position(scene, "a").unwrap().0,
            scene.objects[0].object.left()
        );
    }
}

#[test]
fn a_frame_with_no_dma_keeps_the_last_sample_until_oam_changes() {
    let mut rig = Rig::new("entity = { name = 'a', x = 0xC100 }");
    rig.set(0xC100, &[1]);
    rig.show();
    rig.set(0xFF80, &RETURN);
    rig.set(0xC100, &[2]);
    assert_eq!(position(rig.show(), "a"), Some((1, 0)));
    rig.set(0xFE00, &[50, 50]);
    assert_eq!(position(rig.show(), "a"), Some((2, 0)));
}

#[test]
fn changes_within_a_tick_amend_it_and_stillness_ends_it() {
    let mut rig = Rig::new("timing.tick_frames = [2, 4]\nentity = { name = 'a', x = 0xC100 }");
    rig.show();
    let start = rig.show().tick;
    let seen = [10, 12, 12, 20, 20, 20, 20, 20].map(|x| {
        rig.set(0xC100, &[x]);
        let scene = rig.show();
        (scene.tick - start, scene.entities[0].step.x)
    });
    assert_eq!(
        seen,
        [
            (1, 10),
            (1, 12),
            (1, 12),
            (2, 8),
            (2, 8),
            (2, 8),
            (2, 8),
            (3, 0)
        ]
    );
}

#[test]
fn a_sprite_that_moves_twice_shows_two_ticks_however_close() {
    let mut rig = Rig::new("timing.tick_frames = [2, 4]\nentity = { name = 'a', slots = 0 }");
    let steps = [(0, 0), (0, 0), (10, 0), (10, 5), (10, 5), (20, 5), (23, 5)].map(|place| {
        rig.solid(0, place);
        let step = rig.show().entities[0].step;
        (step.x, step.y)
    });
    assert_eq!(steps[2..], [(10, 0), (10, 5), (10, 5), (10, 0), (3, 0)]);
}

#[test]
fn a_picture_is_half_a_tick_only_if_the_copy_of_oam_has_the_rest() {
    // After each DMA the game moves the sprites in its copy to the x in $C100 and $C101.
    const DRAW_SECOND: [u8; 6] = [0xFA, 0x01, 0xC1, 0xEA, 0x05, 0xC0];
    let mut rig = Rig::with_code(
        "timing = { tick_frames = [2, 9], drawn_last = 'ball' }
         entity = [{ name = 'car', slots = 0 }, { name = 'ball', slots = 1 }]",
        &[(TICK, &[&DRAW[..], &DRAW_SECOND, &RETURN].concat())],
    );
    rig.solid(0, (0, 0));
    rig.solid(1, (0, 0));
    // Whether the picture that shows the first positions is a tick, with the second in the copy.
    let mut is_tick = |positions: [[u8; 2]; 2]| {
        rig.show();
        rig.show();
        let [before, after] = positions.map(|x| {
            rig.set(0xC100, &x);
            rig.show().tick
        });
        after != before
    };
    is_tick([[10, 50], [10, 50]]);
    assert!(!is_tick([[12, 50], [12, 55]]), "the ball is yet to move");
    assert!(is_tick([[14, 55], [14, 55]]), "the ball has stopped");
    assert!(is_tick([[16, 55], [18, 60]]), "the copy has the next tick");
}
