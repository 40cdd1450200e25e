//! A store that all branches share is decided on only by what the trunk proves.

use serde_json::json;

use crate::world::*;

fn shop() -> World {
    let world = World::new();
    world.change(&[("scripts/retry.py", "MAX_TRIES = 3\n")]);
    world.note("project_import.md", "The import runs from `scripts/import.py`.");
    world.note("feedback_auth.md", "Ask before you change `src/auth.rs`.");
    world.note("project_retry.md", "A charge is tried again while under `MAX_TRIES = 3`, and then it fails.");
    world.note("project_freeze.md", "Merges are frozen until 2026-11-30.");
    world.initialized()
}

const EXPERIMENT: &str = "git rm -q scripts/import.py; git mv src/auth.rs src/session.rs; echo 'MAX_TRIES = 8' > scripts/retry.py; \
    git add -A";

#[track_caller]
fn require_true_notes_whole(world: &World, why: &str) {
    assert!(world.has("project_import.md") && !world.read("project_import.md").contains("emoved"), "{why}");
    assert!(world.read("feedback_auth.md").contains("`src/auth.rs`."), "{why}");
    assert!(world.read("project_retry.md").contains("`MAX_TRIES = 3`,"), "{why}");
    assert!(world.notes().values().all(|note| !String::from_utf8_lossy(note).contains("confidence: low")), "{why}");
}

#[test]
fn what_only_a_branch_a_detached_head_or_the_staging_area_shows_must_wait() {
    for (before, after) in
        [("git switch -qc try", "git commit -qm Try"), ("git switch -q --detach", "git commit -qm Try"), (":", ":")]
    {
        let world = shop();
        world.sh(&format!("{before}; {EXPERIMENT}; {after}"));
        for command in ["sweep", "prune", "fix", "archive --stale"] {
            world.ok(command);
        }
        world.ok("sync");
        require_true_notes_whole(&world, before);
        assert!(!world.has("project_freeze.md"));
    }
}

#[test]
fn a_finding_waits_until_the_remote_trunk_has_its_commit() {
    let world = shop();
    world.sh("git init -q --bare ~/code.git; git remote add origin ~/code.git; git push -qu origin main");
    world.sh(&format!("git switch -qc try; {EXPERIMENT}; git commit -qm Try"));
    let id = world.finding("moved-reference")["id"].as_str().unwrap().to_string();
    world.run(&format!("apply {id}"));
    world.ok("fix").says("must wait until main");
    world.ok("sync");
    require_true_notes_whole(&world, "before the merge");
    world.in_project("push -q origin try:main");
    world.land("fix");
    assert!(!world.has("project_import.md") && world.read("feedback_auth.md").contains("src/session.rs"));
}

#[test]
fn a_decision_does_not_land_once_the_trunk_has_taken_its_proof_back() {
    for taking_back in ["git reset -q --hard HEAD~", "git revert --no-edit HEAD"] {
        let world = shop();
        world.sh(&format!("{EXPERIMENT}; git commit -qm Try"));
        world.ok("fix");
        world.sh(taking_back);
        world.ok("sync").says("does not prove it now");
        require_true_notes_whole(&world, taking_back);
        assert!(!world.has("project_freeze.md"));
    }
}

#[test]
fn publish_sends_no_decision_that_the_trunk_has_stopped_proving() {
    let world = shop();
    world.second_machine();
    world.sh(&format!("{EXPERIMENT}; git commit -qm Try"));
    world.ok("fix");
    world.in_project("revert --no-edit HEAD");
    world.ok("publish").says("Archive project_freeze.md");
    world.shell(&format!("git -C ~/remote.git show {BRANCH}:project_import.md")).exits(0);
}

#[test]
fn the_setting_names_a_trunk_of_another_name() {
    let world = shop();
    world.sh(&format!("git switch -qc develop; {EXPERIMENT}; git commit -qm Try"));
    world.write(".memtriage.toml", "trunk = \"devel\"\n");
    world.run("fix").exits(2).says("no such branch");
    world.write(".memtriage.toml", "trunk = \"develop\"\n");
    world.land("fix");
    assert!(world.read("feedback_auth.md").contains("src/session.rs"));
}

#[test]
fn a_receipt_must_hold_on_the_trunk_when_it_is_given_and_when_it_lands() {
    let world = shop();
    let receipts = json!([{ "path": "scripts/retry.py", "quote": "MAX_TRIES = 8" }]);
    let verdict =
        json!({ "note": "project_retry.md", "verdict": "false", "old": "= 3", "new": "= 8", "receipts": receipts });
    let answer = json!({ "verdicts": [verdict] }).to_string();
    world.sh(&format!("git switch -qc try; {EXPERIMENT}; git commit -qm Try"));
    world.answer("judge --verdicts -", &answer).says("does not hold on the trunk");
    world.in_project("branch -f main try");
    world.answer("judge --verdicts -", &answer).exits(0).says("Correct 1 statement");
    world.in_project("branch -f main try~");
    world.ok("sync");
    require_true_notes_whole(&world, "after the reset");
}

#[test]
fn a_value_that_has_changed_again_does_not_land_and_a_reworded_proof_does() {
    for world in [World::new(), World::hosted()] {
        world.change(&[("scripts/retry.py", "MAX_TRIES = 3\n")]);
        world.note("project_retry.md", "The limit is `MAX_TRIES = 3`.");
        world.note("project_cart.md", "Totals are in `src/cart.rs`.");
        world.change(&[("scripts/retry.py", "MAX_TRIES = 8\n")]);
        world.sh("git mv src/cart.rs src/basket.rs; git commit -qm Basket");
        world.ok("fix");
        world.in_project("commit -q --amend -m 'Call it a basket'");
        world.change(&[("scripts/retry.py", "MAX_TRIES = 5\n")]);
        world.ok("sync").says("does not prove it now");
        assert!(world.read("project_retry.md").contains("= 3") && world.read("project_cart.md").contains("basket"));
    }
}
