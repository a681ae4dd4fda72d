//! Checks a `[[pair]]` table: its sides, and its own boxes or region.

use super::boxes::{BoxTable, near_its_entity};
use super::{Checked, at_most, known, require, select};
use crate::Rect;
use crate::profile::boxes::{Boxes, MAX_EDGE};
use crate::profile::error::Key;
use crate::profile::notation::Name;
use crate::profile::schema::{Kind, Pair, Selection};
use crate::scene::mirror;

const MAX_REGION: usize = 256;
const MAX_POSES: usize = 256;

pub(super) fn pair(
    key: &Key,
    pair: &mut Pair,
    kinds: &mut [Kind],
    boxes: &mut BoxTable,
) -> Checked {
    let names: Vec<Name> = kinds.iter().map(|kind| kind.name).collect();
    select(&key.field("a"), &mut pair.a, &names)?;
    select(&key.field("b"), &mut pair.b, &names)?;
    let sides = [&pair.a.names[..], &pair.b.names[..]].concat();
    known(
        &key.field("previous"),
        pair.previous,
        "entity of this pair",
        &sides,
    )?;
    if let Some(region) = &pair.region {
        let key = key.field("region");
        require(
            pair.a_boxes.is_none() && pair.b_boxes.is_none() && pair.edges_count.is_none(),
            &key,
            "a region is the whole rule",
            "remove `a_boxes`, `b_boxes` and `edges_count`",
        )?;
        at_most(region.len(), MAX_REGION, "rectangles", &key)?;
        for (key, area) in key.each(region.iter()) {
            near_its_entity(&key, area.0)?;
        }
        let reach = region.iter().map(|area| area.0.reach()).max();
        for &kind in pair.a.kinds.iter().chain(&pair.b.kinds) {
            kinds[kind].pair_reach = kinds[kind].pair_reach.max(reach);
        }
    }

    for (side, selection, poses, own_boxes) in [
        ("a", &pair.a, &pair.a_pose, &mut pair.a_boxes),
        ("b", &pair.b, &pair.b_pose, &mut pair.b_boxes),
    ] {
        known_poses(&key.field(&format!("{side}_pose")), poses, selection, kinds)?;
        let reads_boxes = own_boxes.iter().flat_map(Boxes::variable).next().is_some();
        let family = |&kind: &usize| kinds[kind].parent.unwrap_or(kind);
        let mut families = selection.kinds.iter().map(family);
        require(
            !(reads_boxes || pair.shares.is_some())
                || families.all(|it| it == family(&selection.kinds[0])),
            &key.field(side),
            "this pair reads a member's values, and these are members of different tables",
            "write a [[pair]] for each table",
        )?;
        if let Some(own_boxes) = own_boxes {
            boxes.add(&key.field(&format!("{side}_boxes")), own_boxes)?;
            let read = reads_boxes.then(|| Rect::default().grown(MAX_EDGE));
            let extent = Rect::around(own_boxes.ids().map(|id| boxes.all[id].0).chain(read));
            for &kind in &selection.kinds {
                let sizes = kinds[kind].mirror_sizes([true; 2]);
                let reach = extent.map(|rect| rect.union(mirror(rect, sizes)).reach());
                kinds[kind].pair_reach = kinds[kind].pair_reach.max(reach);
            }
        }
    }
    Ok(())
}

fn known_poses(key: &Key, wanted: &[Name], selection: &Selection, kinds: &[Kind]) -> Checked {
    if wanted.is_empty() {
        return Ok(());
    }
    at_most(wanted.len(), MAX_POSES, "poses", key)?;
    let poses = selection
        .kinds
        .iter()
        .flat_map(|&kind| kinds[kind].poses.iter());
    let mut names: Vec<Name> = poses.map(|pose| Name(pose.label)).collect();
    names.sort_unstable_by_key(|name| name.0);
    let is_unknown = |name: &&Name| names.binary_search_by_key(&name.0, |it| it.0).is_err();
    known(
        key,
        wanted.iter().find(is_unknown).copied(),
        "pose of this entity",
        &names,
    )
}
