//! The expression language.

use debugger::Expression;

use crate::bounce::Bounce;

#[test]
fn operators_work_as_in_c() {
    Bounce::new().check(&[
        ("1 + 2 * 3 - 8 / 2 % 3", "6"),
        ("10 - 3 - 2", "5"),
        ("010 + 0x10 + $10 + 0b10 + 'A' + 1u", "110"),
        ("1 << 2 + 1", "8"),
        ("6 & 3 == 3", "0"),
        ("1 | 2 ^ 3 & 4", "3"),
        ("-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4", "1"),
        ("!5 || ~0 != -1", "0"),
        ("0 ? 1 : 2 < 3 ? 4 : 5", "4"),
        ("(int8_t)200 + (unsigned char)-1 + (int)2.9", "201"),
    ]);
}

#[test]
fn memory_registers_and_symbols_have_names() {
    Bounce::at("bounce.c:74").check(&[
        ("[0x100] == *$100 && [$100] == 0xC3", "1"),
        ("*(uint16_t *)0x101 == start", "1"),
        (
            "[ticks] == ticks && ticks[0] == ticks && &ticks == 0xC000",
            "1",
        ),
        ("[&balls[1].speed]", "7"),
        ("SP < 0xE000 && hl == H * 256 + L && TAC & 4", "1"),
        ("frame + @frame + crashed", "0"),
    ]);
}

#[test]
fn what_cannot_be_known_spreads_unless_the_other_side_settles_it() {
    Bounce::at("bounce.c:74").check(&[
        ("x + 1", "unavailable"),
        ("1 / 0", "unavailable"),
        ("balls[2].x", "unavailable"),
        ("ball->x > 0 && 1", "unavailable"),
        ("ball->x > 0 && 0", "0"),
        ("1 || x", "1"),
        ("obj3.x", "unavailable"),
        ("hit(obj3, obj4) || visible(obj3)", "0"),
    ]);
}

#[test]
fn a_mistake_points_at_its_column_even_in_a_branch_not_taken() {
    let bounce = Bounce::new();
    for (text, column, message) in [
        ("1 +", 4, "expected a number, a name or `(`"),
        ("(1", 3, "expected `)`"),
        ("1 2", 3, "expected an operator"),
        ("frame = 2", 7, "write `==`"),
        ("\"é\" # 1", 5, "`#` has no meaning"),
        ("1 + 0C000", 5, "hex needs"),
        ("0 && leeder[0]", 6, "did you mean `leader`?"),
        ("balls[0].sped", 10, "there are x, speed"),
        ("balls[0] + 1", 6, "a struct is no number"),
        ("limits[1]", 7, "cast it"),
        ("hit(obj1, ghost)", 11, "no entity is called `ghost`"),
        ("hat(a)", 1, "there is no function `hat`"),
        ("abs(1 + 2)", 1, "there is no function `abs`"),
    ] {
        let printed = bounce.print(text);
        assert!(
            printed.contains(message) && printed.ends_with(&format!("column {column}")),
            "{text}: {printed}"
        );
    }
    let error = "1 + * 2 )".parse::<Expression>().unwrap_err();
    assert!(
        error
            .point_at("1 + * 2 )")
            .ends_with("\n  1 + * 2 )\n          ^")
    );
}

#[test]
fn nesting_and_length_have_limits() {
    let bounce = Bounce::new();
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    bounce.check(&[(&nested(64), "1"), (&["1"; 256].join("+"), "256")]);
    for text in [
        nested(65),
        "-".repeat(999),
        "[".repeat(999),
        ["1"; 999].join("+"),
        ["a"; 999].join("."),
    ] {
        assert!(bounce.print(&text).contains("nests more than"), "{text}");
    }
    assert!(
        bounce
            .print(&" ".repeat(1 << 20))
            .contains("4096 characters")
    );
}
