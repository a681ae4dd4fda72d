//! The results, as Markdown tables.

use std::fmt;

/// Each is named, with the share of the ROMs that are slower.
const MARKS: [(&str, f64); 7] = [
    ("Slowest", 0.0),
    ("1%", 0.01),
    ("10%", 0.1),
    ("25%", 0.25),
    ("Median", 0.5),
    ("75%", 0.75),
    ("Fastest", 1.0),
];

/// Both emulators' frames a second on one ROM.
pub struct Speeds {
    pub name: String,
    pub ours: f64,
    pub theirs: f64,
}

impl Speeds {
    fn ratio(&self) -> f64 {
        self.ours / self.theirs
    }
}

impl fmt::Display for Speeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, ours, theirs } = self;
        write!(
            f,
            "{:.2} ({ours:.0} against {theirs:.0}) {name}",
            self.ratio()
        )
    }
}

/// A row for each ROM.
pub fn table(speeds: &[Speeds]) -> String {
    let width = speeds.iter().map(|speed| speed.name.chars().count());
    let width = width.fold("ROM".len(), usize::max);
    let mut text = format!(
        "| {:width$} | Pocketbox, fps | Gambatte, fps | Ratio |\n",
        "ROM"
    );
    text += &format!(
        "|-{:-<width$}-|---------------:|--------------:|------:|\n",
        ""
    );
    for speed @ Speeds { name, ours, theirs } in speeds {
        let ratio = speed.ratio();
        text += &format!("| {name:width$} | {ours:14.0} | {theirs:13.0} | {ratio:5.2} |\n");
    }
    text
}

/// How the ratios of one or more ROMs are spread, and then the `slowest` of them.
pub fn distribution(mut speeds: Vec<Speeds>, slowest: usize) -> String {
    speeds.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let ratio_at = |share: f64| speeds[(share * (speeds.len() - 1) as f64) as usize].ratio();
    let rows = [
        MARKS.map(|(name, _)| format!(" {name:>7} ")),
        MARKS.map(|_| "--------:".to_owned()),
        MARKS.map(|(_, share)| format!(" {:7.2} ", ratio_at(share))),
    ];
    let spread = rows.map(|cells| format!("|{}|\n", cells.join("|")));
    speeds.truncate(slowest);
    format!("{}\n{}", spread.concat(), table(&speeds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distribution_gives_the_spread_and_then_the_slowest() {
        let speeds = (1..=101).rev().map(|ratio| Speeds {
            name: format!("{ratio}.gb"),
            ours: f64::from(ratio) * 50.0,
            theirs: 50.0,
        });
        let expected = "\
| Slowest |      1% |     10% |     25% |  Median |     75% | Fastest |
|--------:|--------:|--------:|--------:|--------:|--------:|--------:|
|    1.00 |    2.00 |   11.00 |   26.00 |   51.00 |   76.00 |  101.00 |

| ROM  | Pocketbox, fps | Gambatte, fps | Ratio |
|------|---------------:|--------------:|------:|
| 1.gb |             50 |            50 |  1.00 |
| 2.gb |            100 |            50 |  2.00 |
";
        assert_eq!(distribution(speeds.collect(), 2), expected);
    }
}
