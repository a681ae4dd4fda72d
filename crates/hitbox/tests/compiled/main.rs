//! Probes on what SDCC makes of a small game, for each way of calling its collision routine.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use bus::{Cartridge, Machine};
use hitbox::{Profile, Symbols, Tracker};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compiled");
const ARGUMENTS: &str = "arguments = ['margin', 'x', 'foe']";

fn main() -> ExitCode {
    let mut cases = Vec::new();
    for convention in [0, 1] {
        for banked in ["", "__banked"] {
            for result in ["char", "int"] {
                let name = format!("sdcccall{convention}_{result}{banked}");
                let flags = format!("-DRESULT={result} -DCALL=__sdcccall({convention}){banked}");
                let test = move |_| {
                    let game = Game::build(&flags);
                    game.check(&format!("convention = 'sdcccall{convention}'\n{ARGUMENTS}"));
                    game.check(&format!("convention = 'sdcc'\n{ARGUMENTS}"));
                };
                cases.push(not_run::case(name, sdcc, test));
            }
        }
    }
    cases.push(not_run::case(
        "an_int_that_the_caller_ignores_needs_a_key",
        sdcc,
        |_| {
            let game = Game::build("-DRESULT=int -DCALL= -DIGNORE_RESULT");
            game.check(&format!(
                "convention = 'sdcccall1'\nreturns = 'i16'\n{ARGUMENTS}"
            ));
        },
    ));
    cases.push(not_run::case(
        "a_profile_may_step_over_the_trampoline_itself",
        sdcc,
        |_| {
            let game = Game::build("-DRESULT=char -DCALL=__sdcccall(0)__banked");
            game.check(
                "convention = 'sdcccall0'\narguments = ['p', 'q', 'r', 's', 'margin', 'x', 'foe']",
            );
            game.check("convention = 'sdcccall0'\narguments = { name = 'foe', in = 'sp+8' }");
        },
    ));
    not_run::run(cases)
}

fn sdcc() -> Result<std::path::PathBuf, not_run::Missing> {
    not_run::program("sdcc", "sdcc")
}

struct Game {
    rom: Vec<u8>,
    symbols: Symbols,
}

impl Game {
    fn build(flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["start.s", "game.h", "game.c", "overlaps.c"] {
            fs::copy(Path::new(SOURCES).join(name), folder.path().join(name)).unwrap();
        }
        let bank = if flags.contains("__banked") {
            "-bo2"
        } else {
            ""
        };
        for line in [
            "sdasgb -o start.rel start.s",
            &format!("sdcc -msm83 -c {flags} game.c"),
            &format!("sdcc -msm83 -c {flags} {bank} overlaps.c"),
            &format!(
                "sdldgb -n -m -j -i -b _CODE=0x200 -b _DATA=0xC200 {} game.ihx start.rel game.rel overlaps.rel",
                if bank.is_empty() {
                    ""
                } else {
                    "-b _CODE_2=0x24000"
                }
            ),
            "makebin -Z -yo 4 -yt 0x19 game.ihx game.gb",
        ] {
            let words: Vec<&str> = line.split_whitespace().collect();
            let output = Command::new(words[0])
                .args(&words[1..])
                .current_dir(&folder)
                .output()
                .unwrap();
            assert!(output.status.success(), "{line}: {output:?}");
        }
        let read = |name| fs::read(folder.path().join(name)).unwrap();
        Self {
            rom: read("game.gb"),
            symbols: Symbols::parse(&read("game.noi")).unwrap(),
        }
    }

    /// A probe with these keys gives the game's own answers in every picture.
    fn check(&self, keys: &str) {
        let text = format!(
            "version = 1\nname = 'game'\nshapes.all = {{ x = [0, 9], y = [0, 9] }}
             entity = [{{ name = 'hero', offset = [0, 0], boxes = 'all' }},
                       {{ name = 'foe', count = 3, x = 0xC100, boxes = 'all' }}]
             [[probe]]\nroutine = 'overlaps'\na = 'hero'\nb = {{ entity = 'foe', index = 'foe' }}\n{keys}"
        );
        let mut machine = Machine::new(Cartridge::new(self.rom.clone()).unwrap());
        (0..3).for_each(|foe| machine.poke(0xC100 + foe, 0));
        let profile = Profile::parse(text.as_bytes()).unwrap();
        let mut tracker = Tracker::new(vec![profile], &self.symbols, &machine);
        let mut hits = 0;
        for frame in 0..24 {
            machine.run_frame(&mut tracker);
            let scene = tracker.scene();
            // Each foe's x is the game's answer about it.
            for foe in scene.entities.iter().skip(1) {
                let said = scene.contact("hero", &foe.label).unwrap().game;
                assert_eq!(
                    said,
                    Some(foe.position.x == 1),
                    "{} in frame {frame}: {keys}",
                    foe.label
                );
                hits += foe.position.x;
            }
        }
        assert!(hits > 12, "{hits}");
    }
}
