//! Seeded random expressions and damaged `.cdb` files. `POCKETBOX_FUZZ=N` runs N times as many.

use debugger::{Expression, Trap, Trigger};
use fastrand::Rng;

use crate::bounce::{Bounce, CDB};

fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let factor = std::env::var("POCKETBOX_FUZZ").map_or(1, |it| it.parse().unwrap());
    (0..count * factor).map(Rng::with_seed)
}

fn pick<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    const ATOMS: &str = "0 1 64 -1 2.5 $FFFF 9223372036854775807 balls leader grid limits rule x \
        wall tone gravity ticks HL obj1 move::ball \"é\" ) ] . @ ' hit";
    const SIGNS: &str = "+ - * / % << >> & | ^ && || == < ?";
    if depth == 0 {
        return pick(rng, ATOMS).to_owned();
    }
    let [one, other] = [(); 2].map(|()| {
        let depth = rng.u32(..depth);
        expression(rng, depth)
    });
    match rng.u8(..8) {
        0 => format!(
            "{}{one}",
            pick(rng, "- ! ~ * & (long) (float) (int*) (char**)")
        ),
        1 => format!("{one}[{other}]"),
        2 => format!("{one}{}", pick(rng, ".x ->spin .trail .dx")),
        3 => format!("({one} ? [{other}] : {one})"),
        4 => format!("{}({one}, {other})", pick(rng, "hit touch visible")),
        _ => format!("({one} {} {other})", pick(rng, SIGNS)),
    }
}

#[test]
fn any_expression_gives_a_value_or_a_column_within_it() {
    let bounce = Bounce::at("record.c:14");
    let context = bounce.context();
    let mut values = 0;
    for mut rng in seeds(20_000) {
        let text = expression(&mut rng, 3);
        match text
            .parse()
            .and_then(|it: Expression| it.evaluate(&context))
        {
            Ok(value) => {
                values += usize::from(!value.text(context.program(), &bounce.machine).is_empty())
            }
            Err(error) => assert!(
                error.column <= text.chars().count() + 1,
                "{}",
                error.point_at(&text)
            ),
        }
        _ = Trap::parse(Trigger::Write, &text, &context);
    }
    assert!(values > 2000, "{values}");
}

#[test]
fn a_damaged_cdb_gives_less_but_breaks_nothing() {
    const PIECES: &str = "0 1 9 -32768 32767 65535 4294967295 $ , ( ) [ { } : é DA9999d, DG, \
        ST__00000000 SB7$32 \n";
    let lines: Vec<_> = CDB
        .lines()
        .filter(|line| !line.starts_with("L:A"))
        .collect();
    let stopped = Bounce::at("record.c:14");
    let mut with_locals = 0;
    for mut rng in seeds(300) {
        let mut lines: Vec<_> = lines.iter().map(|line| line.to_string()).collect();
        for _ in 0..rng.usize(1..40) {
            let line = rng.choice(&mut lines).unwrap();
            let at = line.floor_char_boundary(rng.usize(..=line.len()));
            let end = line.floor_char_boundary(at + rng.usize(..3));
            line.replace_range(at..end, pick(&mut rng, PIECES));
        }
        let mut bounce = Bounce::with(&lines.join("\n"), rng.bool());
        bounce.machine = stopped.machine.clone();
        let context = bounce.context();
        let locals = (0..context.stack().len()).flat_map(|frame| context.locals(frame));
        let locals: Vec<_> = locals.collect();
        with_locals += usize::from(!locals.is_empty());
        for (_, value) in locals.into_iter().chain(context.globals()) {
            assert!(value.text(context.program(), &bounce.machine).len() < 2000);
        }
        _ = Trap::parse(
            Trigger::Execute,
            &format!("bounce.c:{}", rng.u8(..90)),
            &context,
        );
    }
    assert!(with_locals > 100, "{with_locals}");
}
