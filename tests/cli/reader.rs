//! What is due for a reader, `fix --with`, and records.

use serde_json::{Value, json};

use crate::world::*;

fn shop() -> World {
    let world = World::hosted();
    world.change(&[("scripts/retry.py", "def charge():\n    return retry(pay, attempts=3)\n")]);
    world.note(
        "project_retry.md",
        "`charge()` calls `retry` with `attempts=3`.\n\nRefunds are approved by the shop's owner.",
    );
    world.note("user_role.md", "Leads the payments team.");
    world.commit("Notes");
    world
}

/// A judge that has read what it is asked about, and can show nothing.
const UNSURE: &str =
    r#"'sed -n "s/^## The note \(.*\), version .*/{\"verdicts\": [{\"note\": \"\1\", \"verdict\": \"unknown\"}]}/p"'"#;

fn share(world: &World) -> Value {
    world.json("audit")["read"].clone()
}

#[test]
fn a_note_is_read_once_and_then_only_where_the_code_has_moved() {
    let world = shop();
    assert_eq!(share(&world), json!({ "current": 0, "lapsed": 0, "never": 3 }));
    world.land(&format!("fix --with {UNSURE}"));
    assert_eq!(share(&world), json!({ "current": 3, "lapsed": 0, "never": 0 }));
    world.ok("").says("100% read and current");
    assert_eq!(world.json("judge --dry-run")["briefs"], json!([]));
    world.change(&[("scripts/retry.py", "def charge():\n    return pay()\n")]);
    assert_eq!(share(&world)["lapsed"], 1);
    world.ok("brief").says("`attempts=3`").omits("Refunds are approved").omits("user_role.md");
}

#[test]
fn a_repair_is_no_reading_and_a_person_is_a_reader() {
    let world = shop();
    world.note("project_cart.md", "Totals are in `src/cart.rs`.");
    world.commit("Note");
    world.sh("git mv src/cart.rs src/basket.rs; git commit -qm Basket");
    world.land("fix");
    assert_eq!(share(&world)["current"], 0);
    world.land("verify user_role.md --today 2099-01-01");
    assert_eq!(share(&world)["current"], 1);
}

#[test]
fn a_stopgap_is_written_only_where_the_judge_left_the_fault() {
    let world = shop();
    world.note("user_rows.md", "Totals are in `src/cart.rs`. Rows come from `scripts/import.py`.");
    world.note("user_jobs.md", "Totals are in `src/cart.rs`. The nightly job runs `scripts/import.py`.");
    world.commit("Notes");
    world.change(&[("scripts/import.py", "")]);
    let verdict = json!({ "note": "user_rows.md", "verdict": "false", "old": "`scripts/import.py`", "new": "`scripts/retry.py`",
        "receipts": [{ "commit": world.in_project("rev-parse HEAD") }] });
    write(world.home.join("answer"), json!({ "verdicts": [verdict] }).to_string());
    world.land("fix --with 'cat ~/answer'");
    assert!(!world.read("user_rows.md").contains("Out of date") && world.read("user_jobs.md").contains("Out of date"));
    assert_eq!(world.json("audit")["stopgaps"], 1);
}

#[test]
fn receipts_are_kept_where_json_files_are_ignored() {
    let world = shop();
    world.change(&[(".gitignore", "*.json\n")]);
    world.land(&format!("judge user_role.md --with {UNSURE}"));
    assert!(world.in_project("ls-files").contains(".memtriage/receipts/"));
    assert_eq!(share(&world)["current"], 1);
}

#[test]
fn a_record_is_left_as_it_is_and_prune_offers_it_once_its_code_is_gone() {
    let world = shop();
    let text =
        note_text("project_import_completion_report.md", "Rows come from `scripts/import.py`, for `src/cart.rs`.");
    world.write("project_import_completion_report.md", &text);
    world.commit("Report");
    world.change(&[("scripts/import.py", "")]);
    assert_eq!((world.warnings(), &world.json("prune --dry-run")["proposals"]), (vec![], &json!([])));
    world.change(&[("src/cart.rs", "")]);
    world.land("fix");
    assert_eq!(world.read("project_import_completion_report.md"), text);
    world.ok("prune").says("Archive project_import_completion_report.md");
}

#[test]
fn a_verified_note_lapses_for_a_change_later_that_day() {
    let mut world = shop();
    let at = |time: &str| ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, format!("{TODAY}T{time}Z")));
    world.env.extend(at("09:00:00"));
    world.land("verify project_retry.md");
    assert_eq!(share(&world)["current"], 1);
    world.env.extend(at("18:00:00"));
    world.change(&[("scripts/retry.py", "def charge():\n    return pay()\n")]);
    assert_eq!(share(&world)["lapsed"], 1);
}

#[test]
fn a_heading_makes_a_record_whatever_the_note_is_named() {
    let world = shop();
    world.note("project_cart.md", "# Cart completion report\n\nBuilt the totals in `src/cart.rs`.");
    world.commit("Report");
    world.sh("git mv src/cart.rs src/basket.rs; git commit -qm Basket");
    assert_eq!(world.warnings(), [""; 0]);
}
