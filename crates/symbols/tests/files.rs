//! The files that SDCC wrote for the debugger's test program, alone and together.

use symbols::{Place, Role, Storage, Symbols};

macro_rules! built {
    ($name:literal) => {{
        let bytes = include_bytes!(concat!("../../debugger/tests/programs/", $name));
        ($name, &*String::from_utf8_lossy(bytes).into_owned().leak())
    }};
}

const LEFT: &str = "the_total_of_all_the_points_so_far_left";
const RIGHT: &str = "the_total_of_all_the_points_so_far_right";

fn read(files: &[(&str, &str)]) -> Symbols {
    let (symbols, warnings) = Symbols::from_files(files);
    assert!(warnings.is_empty(), "{warnings:?}");
    symbols
}

fn parse(text: &str) -> Symbols {
    Symbols::parse(text.as_bytes()).unwrap()
}

fn names(symbols: &Symbols) -> Vec<&str> {
    symbols.places().map(|(name, _)| name).collect()
}

#[test]
fn a_debug_build_has_the_names_of_a_plain_one() {
    for (debug, plain) in [
        (built!("bounce.sym"), built!("plain.sym")),
        (built!("bounce.noi"), built!("plain.noi")),
    ] {
        assert_eq!(names(&parse(debug.1)), names(&parse(plain.1)));
    }
}

#[test]
fn numbers_can_be_looked_up_but_name_no_code() {
    let symbols = parse(built!("bounce.noi").1);
    assert_eq!(symbols.place("b_score"), Some(2.into()));
    assert_eq!(symbols.place("rROMB0"), Some(0x2000.into()));
    assert_eq!(Place::from(4).name(&symbols), None);
    assert!(!Place::from(0x2010).brief(&symbols).contains("rROMB0"));
}

#[test]
fn names_that_are_cut_alike_are_told_apart_by_the_noi_or_refused() {
    let (cut, warnings) = Symbols::from_files(&[built!("plain.sym")]);
    assert_eq!([LEFT, RIGHT].map(|name| cut.place(name)), [None, None]);
    assert!(cut.ambiguity(RIGHT).unwrap().contains(".noi"));
    assert!(warnings[0].starts_with("plain.sym: several names start with `_the_total"));

    let whole = read(&[built!("plain.sym"), built!("plain.noi")]);
    let [left, right] = [LEFT, RIGHT].map(|name| whole.place(name).unwrap());
    assert_eq!(left.offset(1), right);
    assert_eq!(names(&whole), names(&parse(built!("plain.noi").1)));
    assert_eq!(whole.ambiguity(RIGHT), None);
}

#[test]
fn what_makebin_leaves_after_a_cut_name_is_dropped() {
    let symbols = Symbols::parse(b"00:1477 _test_the_ball_against_every_ca\xFF\x7F\n").unwrap();
    assert!(symbols.place("test_the_ball_against_every_car").is_some());
}

#[test]
fn the_assemblers_own_table_gives_way_to_the_noi() {
    let symbols = read(&[built!("assembler.sym"), built!("plain.noi")]);
    assert_eq!(symbols.place("record"), Some(Place::in_bank(3, 0x4000)));
    let (alone, warnings) = Symbols::from_files(&[built!("assembler.sym")]);
    assert!(alone.is_empty() && warnings[0].contains("the linker's .noi"));
    assert!(Symbols::parse(built!("assembler.sym").1.as_bytes()).is_err());
}

#[test]
fn lines_need_no_bank() {
    let symbols = parse("C101 wHeroX\n150 Main\nff80 hFlag ; a comment\n");
    assert_eq!(names(&symbols), ["Main", "wHeroX", "hFlag"]);
    let mixed = parse("00:0150 Main\nC101 wHeroX\n0200 BUFFER_SIZE\n2a SPEED\n");
    assert_eq!(names(&mixed), ["Main", "wHeroX"]);
    assert_eq!(mixed.place("BUFFER_SIZE"), Some(0x200.into()));
}

#[test]
fn banks_of_cartridge_ram_are_told_apart() {
    for (_, text) in [built!("plain.sym"), built!("plain.noi")] {
        let symbols = parse(text);
        for (bank, name) in [(0, "_first_save"), (1, "_second_save")] {
            let place = Place::in_bank(bank, 0xA000);
            assert_eq!(symbols.place(name), Some(place));
            assert_eq!(place.offset(1).brief(&symbols), format!("{name}+$1"));
        }
        assert_eq!(Place::in_bank(2, 0xA000).name(&symbols), None);
    }
    assert_eq!(parse("00:A000 sOnly").place("sOnly"), Some(0xA000.into()));
}

#[test]
fn line_ends_and_the_order_of_files_make_no_difference() {
    let files = [
        built!("bounce.sym"),
        built!("bounce.noi"),
        built!("bounce.cdb"),
    ];
    let describe = |it: Symbols| format!("{:?} {:?}", names(&it), it.program());
    let expected = describe(read(&files));
    for end in ["\r\n", "\r", "\n\n"] {
        let texts = files.map(|(_, text)| format!("\u{FEFF}{}", text.replace('\n', end)));
        let files = [2, 1, 0].map(|index| (files[index].0, texts[index].as_str()));
        assert_eq!(describe(read(&files)), expected);
    }
}

#[test]
fn a_file_from_another_build_is_left_out_with_a_warning() {
    let (symbols, warnings) = Symbols::from_files(&[
        built!("bounce.cdb"),
        built!("bounce.noi"),
        ("new.sym", "00:0999 _move"),
    ]);
    assert_eq!(
        (names(&symbols), symbols.program().is_none()),
        (vec!["_move"], true)
    );
    assert!(warnings[0].starts_with("bounce.noi: not used, as it is from another build"));
    assert!(warnings[1].starts_with("bounce.cdb: not used, as it is from another build"));
}

#[test]
fn a_cdb_gives_functions_with_their_lines_and_variables() {
    let symbols = read(&[built!("bounce.cdb")]);
    let functions = symbols.program().unwrap().functions();
    let names: Vec<_> = functions.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["clamp", "move", "shade", "main", "score", "record"]);
    assert_eq!(symbols.place("clamp"), Some(functions[0].start));

    let score = &functions[4];
    let numbers: Vec<_> = score.lines.iter().map(|line| line.number).collect();
    assert_eq!(
        (score.start.bank, numbers),
        (Some(2), vec![9, 11, 12, 13, 14, 15, 16])
    );
    assert_eq!(score.variables[0].storage, Storage::Stack(6));

    let variables = functions[1]
        .variables
        .iter()
        .filter(|it| it.role != Role::Temporary);
    let declared: Vec<_> = variables
        .map(|it| format!("{} {}", it.of_type, it.name))
        .collect();
    assert_eq!(declared, ["struct * ball", "int8_t wall", "int16_t x"]);
}

#[test]
fn a_source_that_is_not_the_builds_is_left_out() {
    let has_text = |text: &str| {
        let symbols = read(&[built!("bounce.cdb")]).with_sources(|_| Some(text.to_owned()));
        let mut files = symbols.program().unwrap().files().iter();
        files
            .find(|it| it.is_named("src/bounce.c"))
            .unwrap()
            .lines()
            .is_some()
    };
    let (_, text) = built!("bounce.c");
    assert!(has_text(text) && has_text(&text.replace('\n', "\r")));
    assert!(!has_text(&format!("// One line more\n{text}")) && !has_text(built!("score.c").1));
}
