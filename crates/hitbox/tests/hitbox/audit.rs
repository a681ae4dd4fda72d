//! The audit's figures.

use hitbox::{Audit, Counts};

use crate::rig::Rig;

#[test]
fn poses_are_measured_and_contacts_counted() {
    let mut rig = Rig::new(
        "when.ram = 0xC100
         [[entity]]\nname = 'bat'\nslots = 0
         pose = { name = 'flat', boxes = [{ x = [-4, 3], y = [0, 7] }, { x = [0, 3], y = [0, 3] }] }
         [[entity]]\nname = 'ball'\nslots = 1\nboxes = { x = [0, 7], y = [0, 7] }",
    );
    let mut audit = Audit::default();
    rig.solid(0, (80, 40));
    rig.show();
    audit.observe(rig.tracker.scene(), &rig.machine);
    rig.set(0xC100, &[1]);
    for x in [60, 70, 75, 86, 100, 60] {
        rig.solid(1, (x, 40));
        rig.show();
        audit.observe(rig.tracker.scene(), &rig.machine);
    }

    let report = audit.report();
    assert_eq!(
        (report.profile.as_deref(), report.pictures),
        (Some("test"), 6)
    );
    let fits: Vec<_> = report
        .poses
        .iter()
        .map(|p| (&*p.entity, &*p.pose, p.covered, p.empty))
        .collect();
    assert_eq!(
        fits,
        [("bat", "flat", 0.5, 0.5), ("ball", "tile 32", 1.0, 0.0)]
    );
    assert!(report.poses[0].art.iter().all(|&(_, shade)| shade == 3));
    let counts = Counts {
        hits: 2,
        box_without_pixel: 1,
        pixel_without_box: 1,
        tunnels: 1,
        game_disagrees: None,
    };
    assert_eq!((report.totals, report.pairs[0].counts), (counts, counts));

    let text = report.to_string();
    assert!(
        text.contains("bat     flat            6      2          50%          50%"),
        "{text}"
    );
    assert!(text.ends_with("no probe\n"), "{text}");
    assert_eq!(
        serde_json::to_value(&report).unwrap()["pairs"][0]["tunnels"],
        1
    );
}

#[test]
fn a_whole_look_stands_for_a_pose_rather_than_one_cut_by_the_screen() {
    let mut rig =
        Rig::new("entity = { name = 'a', slots = 0, boxes = { x = [0, 7], y = [0, 7] } }");
    let mut audit = Audit::default();
    for y in [-4, -4, -4, 20] {
        rig.solid(0, (20, y));
        rig.show();
        audit.observe(rig.tracker.scene(), &rig.machine);
    }
    assert_eq!(audit.report().poses[0].art_pixels, 64);
}

#[test]
fn poses_are_in_the_profiles_order_and_not_faded() {
    let mut rig = Rig::new(
        "[[entity]]\nname = 'a'\nslots = 0
         pose = [{ name = '90', tiles = 1, boxes = [] }, { name = '135', boxes = [] }]",
    );
    let mut audit = Audit::default();
    // Every pixel is colour 1.
    rig.set(0x8010, [[0xFF, 0x00]; 16].as_flattened());
    for (tile, palette) in [(2, 0xFF), (1, 0xFF), (1, 0xE4), (2, 0xE4), (1, 0x00)] {
        rig.object(0, (20, 20), tile, 0);
        rig.set(0xFF48, &[palette]);
        rig.show();
        audit.observe(rig.tracker.scene(), &rig.machine);
    }
    let poses = audit.report().poses;
    let shades: Vec<_> = poses.iter().map(|p| (&*p.pose, p.art[0].1)).collect();
    assert_eq!(shades, [("90", 1), ("135", 1)]);
}
