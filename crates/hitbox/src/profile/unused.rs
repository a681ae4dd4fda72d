//! Says why a profile never applied, or a probe never gave a verdict.

use bus::{Cartridge, Machine};

use super::address::Seat;
use super::document::Checksum;
use super::error::{Key, Mistake};
use super::{Profile, ProfileError};

/// Locating each one reads the text again, and a wrong file would give one for every line.
pub(crate) const MOST_WARNINGS: usize = 8;

/// How far a probe that has given no verdict has got, the least far first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Silence {
    NoAddress,
    NeverRan,
    NeverReturned,
    LeftOut,
    NeverInForce,
}

const NEVER: &str = "this profile never applied";

/// Why a profile is not for this cartridge, if it is not.
pub(crate) fn misfit(profile: &Profile, cartridge: &Cartridge) -> Option<ProfileError> {
    let (key, when) = (Key::root("when"), &profile.document.when);
    let title = cartridge.header().title.as_deref().unwrap_or_default();
    let mistake = if when.fits_title(title) {
        let mut sums = key.field("rom").each(when.rom.iter());
        let (key, sum) = sums.find(|(_, sum)| !sum.matches(cartridge.rom(), 0))?;
        wrong_sum(&key, *sum, "ROM", sum.of(cartridge.rom(), 0))
    } else {
        let message = format!("{NEVER}: the cartridge's title is \"{title}\"");
        key.field("title")
            .mistake(message, "correct the title, or remove it")
    };
    Some(profile.locate(mistake))
}

/// Names the first `[when]` test that never held, given which of them ever did.
pub(crate) fn never_applied(
    profile: &Profile,
    machine: &Machine,
    vram: &[bool],
    ram: &[bool],
) -> ProfileError {
    let (key, when) = (Key::root("when"), &profile.document.when);
    let never = |held: &[bool]| held.iter().position(|held| !held);
    let item = |name, index, of: usize| match of {
        1 => key.field(name),
        _ => key.field(name).index(index),
    };
    profile.locate(if let Some(index) = never(vram) {
        let sum = when.vram[index];
        let now = sum.of(machine.vram(), Checksum::VRAM.start);
        wrong_sum(&item("vram", index, vram.len()), sum, "VRAM", now)
    } else if let Some(index) = never(ram) {
        let test = &when.ram[index];
        let hint = match test.peek(machine, Seat::default()) {
            Some(number) => format!("the value at {} is now {number}", test.at),
            None => format!("the address of {} is not known", test.at),
        };
        item("ram", index, ram.len()).mistake(format!("{NEVER}: this test never held"), hint)
    } else {
        let message = format!("{NEVER}: each of its tests held, but never all at once");
        key.mistake(message, "remove the tests that are not needed")
    })
}

fn wrong_sum(key: &Key, sum: Checksum, memory: &str, now: Option<u32>) -> Mistake {
    let Checksum { from, to, .. } = sum;
    let message = format!("{NEVER}: {memory} from {from:#06X} to {to:#06X} never had this CRC-32");
    key.mistake(
        message,
        match now {
            Some(now) => format!(
                "it now has {now:#010X}; if the game has changed, update this test or remove it"
            ),
            None => "the ROM is shorter than that".to_owned(),
        },
    )
}

pub(crate) fn silent_probe(profile: &Profile, probe: usize, why: Silence) -> ProfileError {
    let routine = &profile.document.probes[probe].routine;
    let (field, reason, hint) = match why {
        Silence::NoAddress => (
            "routine",
            format!("no symbol is called `{routine}`"),
            "put the game's symbol file beside it, or give the address under [symbols]",
        ),
        Silence::NeverRan => (
            "routine",
            format!("the routine at {routine} was never called"),
            "check its address and bank, and that the compiler has not inlined it",
        ),
        Silence::NeverReturned => (
            "routine",
            format!("the code at {routine} ran, but never returned to its caller"),
            "give the address of a routine's first instruction",
        ),
        Silence::LeftOut => (
            "arguments",
            "`only` or `ignore` left out every call".to_owned(),
            "check the arguments and the convention",
        ),
        Silence::NeverInForce => (
            "when",
            "its `when` never held".to_owned(),
            "correct the tests, or remove them",
        ),
    };
    let key = Key::root("probe").index(probe).field(field);
    profile.locate(key.mistake(format!("this probe never gave a verdict: {reason}"), hint))
}
