//! What the parser adds: definitions in any of its languages, names that were renamed, and any wording of a value or a home.

use crate::world::*;

/// The messages of the warnings on a note that was true before the changes.
fn after(start: &[(&str, &str)], note: &str, changes: &[&[(&str, &str)]]) -> Vec<String> {
    let world = World::hosted();
    world.bare_note("project_a.md", note);
    world.change(start);
    assert_eq!(world.warnings(), [""; 0], "{note}");
    changes.iter().for_each(|change| world.change(change));
    let audit = world.json("audit");
    let warnings = audit["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "warning");
    warnings.map(|finding| finding["message"].as_str().unwrap().rsplit_once(" (").unwrap().0.to_string()).collect()
}

fn function(name: &str) -> String {
    format!(
        "def {name}(order):\n    weight = sum(line.weight for line in order.lines)\n    return weight * RATE + BASE_FEE\n"
    )
}

#[test]
fn a_plain_function_of_c_is_a_definition() {
    let start = [("src/stock.c", "static int\nreserve_stock(int sku) {\n  return sku;\n}\n")];
    let found = after(&start, "Stock is held by `reserve_stock()`.", &[&[("src/stock.c", "int other;\n")]]);
    assert_eq!(found, ["reserve_stock() was removed from src/stock.c"]);
}

#[test]
fn the_uses_that_go_with_a_definition_do_not_hide_it() {
    let users = Vec::from_iter((0..20).map(|number| format!("src/a{number}.rs")));
    let with =
        |text, definition| Vec::from_iter(users.iter().map(|path| (&**path, text)).chain([("src/z.rs", definition)]));
    let start = with("fn a() {\n    spawn(\n        StockMarker,\n    );\n}\n", "pub struct StockMarker;\n");
    let found = after(&start, "Shelves have a `StockMarker`.", &[&with("fn a() {}\n", "\n")]);
    assert_eq!(found, ["StockMarker was removed from src/z.rs"]);
}

#[test]
fn a_comment_a_message_of_a_test_or_a_longer_name_keeps_no_name_alive() {
    let left = [
        ("src/fees.py", "# shipping_fee is gone\nshipping_fee_table = {}\n"),
        ("tests/test_fees.py", "assert True, 'shipping_fee must not come back'\n"),
    ];
    let found = after(&[("src/fees.py", &function("shipping_fee"))], "The price is from `shipping_fee()`.", &[&left]);
    assert_eq!(found, ["shipping_fee() was removed from src/fees.py"]);
}

#[test]
fn a_name_is_followed_through_two_renames_and_a_deprecation() {
    let [first, second, third] = ["shipping_fee", "delivery_fee", "freight_fee"].map(function);
    let note = "The price is from `shipping_fee()`.";
    let renames: [&[_]; 2] = [&[("src/fees.py", &*second)], &[("src/fees.py", &*third)]];
    assert_eq!(after(&[("src/fees.py", &first)], note, &renames), ["shipping_fee() is now called freight_fee"]);
    let forwarding = format!("{second}\n\ndef shipping_fee(order):\n    return delivery_fee(order)\n");
    let deprecation: [&[_]; 2] = [&[("src/fees.py", &*forwarding)], &[("src/fees.py", &*second)]];
    assert_eq!(after(&[("src/fees.py", &first)], note, &deprecation), ["shipping_fee() is now called delivery_fee"]);
}

#[test]
fn a_value_is_read_in_any_wording() {
    let wordings = [
        "`MAX_TRIES` defaults to 30.",
        "We stop after `MAX_TRIES` (30).",
        "| Setting | Default |\n|---|---|\n| `MAX_TRIES` | 30 |",
    ];
    for note in wordings {
        let found = after(&[("src/a.py", "MAX_TRIES = 30\n")], note, &[&[("src/a.py", "MAX_TRIES = 50\n")]]);
        assert!(matches!(&found[..], [only] if only.contains("50")), "{note}: {found:?}");
    }
}

#[test]
fn a_home_is_read_in_any_wording() {
    let wordings = [
        "`src/fees.py` defines `shipping_fee()`.",
        "`shipping_fee()` lives in `src/fees.py`.",
        "| Function | File |\n|---|---|\n| `shipping_fee()` | `src/fees.py` |",
    ];
    let text = function("shipping_fee");
    for note in wordings {
        let found = after(&[("src/fees.py", &text)], note, &[&[("src/fees.py", "RATE = 2\n"), ("src/post.py", &text)]]);
        assert!(matches!(&found[..], [only] if only.contains("src/post.py")), "{note}: {found:?}");
    }
}

#[test]
fn a_file_that_does_not_parse_gives_no_warning_that_needs_a_definition() {
    let text = function("shipping_fee");
    let change = [("src/fees.py", "def (:\n    ) ] shipping_fee\n"), ("src/post.py", &*text)];
    assert_eq!(after(&[("src/fees.py", &text)], "`shipping_fee()` is defined in `src/fees.py`.", &[&change]), [""; 0]);
}

#[test]
fn show_and_the_log_name_each_guard_that_spoke() {
    let mut world = World::new();
    world.note("project_a.md", "Never use ~~`src/auth.rs`~~.");
    world.change(&[("src/auth.rs", "")]);
    assert_eq!(world.json("show project_a.md")["claims"][0]["guards"], serde_json::json!(["struck", "forbidden"]));
    world.run("show project_a.md").says("[struck, forbidden]");
    world.env.push(("MEMTRIAGE_LOG", "debug".into()));
    world.run("").says("src/auth.rs (gone) is capped by struck, forbidden");
}
