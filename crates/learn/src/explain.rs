//! What each stage made of a game, for the debug log.

use log::debug;

use crate::cast::{Body, Cast};
use crate::draft::Draft;
use crate::experiment::Measurement;
use crate::region::describe;
use crate::tally::{Tally, grouped, tallies};
use crate::trace::{PIXEL, Record, Terms};

/// How many lines each list gets.
const LONGEST_LIST: usize = 32;

pub(crate) fn study(record: &Record, cast: &Cast, measurements: &[Measurement]) {
    if log::log_enabled!(log::Level::Debug) {
        slots(record);
        bodies(record, cast);
        comparisons(record);
        tests(record, cast, measurements);
    }
}

pub(crate) fn draft(draft: &Draft) {
    draft
        .findings
        .iter()
        .for_each(|finding| debug!("{finding}"));
    draft
        .tables
        .iter()
        .for_each(|table| debug!("table {}", table.replace('\n', "; ")));
}

/// The variables that most often placed each slot's object, with their weights.
fn slots(record: &Record) {
    let objects = record.pictures.iter().flat_map(|picture| &picture.objects);
    let by_slot = tallies(objects.map(|shown| {
        let weights =
            |terms: &Terms| Vec::from_iter(terms.iter().map(|it| (it.address, it.weight)));
        (shown.slot, shown.terms.each_ref().map(weights))
    }));
    for (slot, votes) in by_slot {
        for (axes, times) in votes.ranking().into_iter().take(3) {
            let [x, y] = axes.map(|terms| {
                let spell = |(at, weight): (u16, i16)| {
                    format!(" {at:04X}*{}", f32::from(weight) / f32::from(PIXEL))
                };
                String::from_iter(terms.into_iter().map(spell))
            });
            debug!("slot {slot}: {times} times, x{x}, y{y}");
        }
    }
}

fn bodies(record: &Record, cast: &Cast) {
    let objects = record.pictures.iter().map(|picture| picture.objects.len());
    let all = cast.sightings.iter().flatten();
    let owned: usize = all.clone().map(|one| one.objects.len()).sum();
    debug!("{owned} of {} objects have a body", objects.sum::<usize>());
    let mut bodies = Vec::from_iter(grouped(all.map(|one| (one.body, one))));
    bodies.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.len()));
    for (body, seen) in bodies.iter().take(LONGEST_LIST) {
        let kinds = Tally::from_iter(seen.iter().filter_map(|one| one.kind)).ranking();
        let (count, one) = (seen.len(), seen[seen.len() / 2]);
        let camera = spell(one.placements.map(|placed| placed.camera));
        let parts = body
            .iter()
            .flatten()
            .flat_map(|&whole| cast.parts_of(whole));
        let parts = Vec::from_iter(parts.map(|part| part.low));
        let (body, slots, tile) = (spell(*body), one.slots, one.look.tile);
        debug!(
            "body {body} less {camera}: {count} times, slots {slots:X}, tile {tile}, parts {parts:04X?}, kinds {kinds:?}"
        );
    }
}

fn comparisons(record: &Record) {
    let mixed = record.branches.iter().filter(|it| it.label.is_mixed());
    let mut sites = Vec::from_iter(tallies(mixed.map(|branch| (branch.site, branch.label))));
    sites.sort_by_key(|(_, labels)| std::cmp::Reverse(labels.total()));
    for (site, labels) in sites.iter().take(LONGEST_LIST) {
        let address = record.sites[*site as usize].place.address;
        let usual = labels.winner().unwrap_or_default();
        let variables = Vec::from_iter(record.labels.variables(usual));
        debug!(
            "branch {address:04X}: {} times, on {variables:04X?}",
            labels.total()
        );
    }
}

fn tests(record: &Record, cast: &Cast, measurements: &[Measurement]) {
    let test = |index: usize| {
        let encounter = &cast.encounters[index];
        (cast.kinds_in(encounter), encounter.site)
    };
    let found = tallies(
        measurements
            .iter()
            .map(|it| (test(it.encounter), &it.region)),
    );
    let runs = Tally::from_iter((0..cast.encounters.len()).map(test)).ranking();
    for (test @ (kinds, site), count) in runs.into_iter().take(2 * LONGEST_LIST) {
        let regions = found.get(&test).map(Tally::ranking).unwrap_or_default();
        let regions = regions.iter().take(4);
        let regions =
            regions.map(|(region, times)| format!("; {times} at {}", describe(&region.rects())));
        let address = record.sites[site as usize].place.address;
        debug!(
            "test {address:04X} of {kinds:?}: {count} runs{}",
            String::from_iter(regions)
        );
    }
}

fn spell(body: Body) -> String {
    let axes = body.map(|axis| {
        axis.map_or("-".into(), |at| {
            let high = at
                .high
                .map(|high| format!(":{high:04X}>>{}", at.fraction_bits));
            let scale = (at.scale != 1).then(|| format!("*{}", at.scale));
            format!(
                "{:04X}{}{}",
                at.low,
                high.unwrap_or_default(),
                scale.unwrap_or_default()
            )
        })
    });
    axes.join(",")
}
