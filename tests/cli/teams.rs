//! `publish`, a review that a forge merges, and `sync --squash`.

use crate::world::*;

fn team() -> World {
    let world = World::hosted().rotten();
    world.commit("Notes");
    world.sh("git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin main");
    world
}

#[test]
fn a_merged_review_is_closed_and_can_be_undone() {
    let merges = [
        "git merge -q --no-ff --no-edit $B",
        "git cherry-pick main~1..$B",
        "git merge -q --squash $B; git commit -qm 'Tidy (#7)'",
        "git merge -q --squash $B; git log --format=%B --reverse main..$B | git commit -qF -",
    ];
    for (merge, pulls) in merges.into_iter().flat_map(|merge| [(merge, "git pull -q"), (merge, "true")]) {
        let world = team();
        let before = world.notes();
        world.ok("fix");
        world.ok("publish").says("- `Archive project_import.md`");
        assert_eq!(world.notes(), before);
        world.sh(&format!("git clone -q ~/remote.git ~/forge; cd ~/forge; B=origin/memory-review/{TODAY}; git commit -q --allow-empty -m Other; {merge}; git push -q"));
        world.sh(pulls);
        world.ok("sync").omits("no longer");
        assert_eq!((world.decisions(), world.warnings()), (vec![], vec![]), "{merge}");
        world.ok("undo");
        assert_eq!(world.notes(), before, "{merge}");
    }
}

#[test]
fn publish_sends_no_unpushed_code_and_forces_nothing() {
    let world = team();
    world.change(&[("src/cart.rs", "// unfinished\n")]);
    world.ok("fix");
    world.run("publish").exits(4).says("1 unpushed commit");
    assert_eq!(world.in_project("ls-remote --heads origin").lines().count(), 1);
    world.in_project("push -q");
    world.ok("publish");
    world.ok("drop 1");
    assert_eq!(world.json("publish")["branch"], format!("memory-review/{TODAY}-v2"));
}

#[test]
fn squash_lands_one_commit_that_undo_takes_back() {
    let world = team();
    let (before, start) = (world.notes(), world.in_project("rev-parse HEAD"));
    world.ok("fix");
    world.ok("sync --squash");
    assert_eq!(world.in_project(&format!("rev-list --count {start}..")), "1");
    assert!(world.warnings().is_empty() && world.has("archive/.ignore") && !world.has("quarantine"));
    world.ok("undo");
    assert_eq!(world.notes(), before);
}

#[test]
fn a_review_that_was_merged_among_commits_to_pull_does_not_land_twice() {
    let world = World::new();
    world.change(&[("CLAUDE.md", "Totals are in `src/cart.rs`.\n")]);
    world.sh("git mv src/cart.rs src/basket.rs; git commit -qm Rename");
    world.sh("git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin main");
    world.ok("fix --instructions");
    world.ok("publish --instructions");
    world.sh(&format!("git clone -q ~/remote.git ~/forge; cd ~/forge; git merge -q --squash origin/memory-review/{TODAY}; git commit -qm 'Tidy (#7)'; git push -q"));
    world.ok("sync --instructions").says("The review was merged").says("git pull").omits("Landed");
    world.in_project("pull -q --ff-only");
    assert_eq!(world.guide(), "Totals are in `src/basket.rs`.\n");
    world.ok("undo --instructions");
    assert_eq!(world.guide(), "Totals are in `src/cart.rs`.\n");
}

#[test]
fn publish_sends_no_commit_that_was_amended_away() {
    let world = team();
    world.change(&[("payroll.txt", "Zebra\n"), ("src/tax.rs", "\n")]);
    world.ok("fix");
    world.sh("git rm -q payroll.txt; git commit -q --amend --no-edit; git push -q");
    world.ok("publish");
    assert!(!world.in_project("-C ../../remote.git log --all -p").contains("Zebra"));
}
