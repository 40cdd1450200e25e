//! The main job with SHA-256 and with a reftable. `MEMTRIAGE_GIT_DEFAULTS` runs all other tests with them too.

use crate::world::*;

fn formats() -> Vec<&'static str> {
    let mut formats = vec!["sha256"];
    // Git has had reftables since 2.45.
    if World::new().shell("git init -q --ref-format=reftable ~/trial").code == 0 {
        formats.extend(["reftable", "sha256 reftable"]);
    }
    formats
}

#[test]
fn a_private_store_is_fixed_pushed_and_taken_back() {
    for format in formats() {
        let world = World::with_git_defaults(format).rotten().initialized();
        assert_eq!(world.git("rev-parse HEAD").len() == 64, format.contains("sha256"));
        let (other, before) = (world.second_machine(), world.notes());
        world.ok("fix");
        world.ok("drop 1");
        world.ok("diff").says("src/session.rs");
        world.ok("sync");
        assert_eq!(world.warnings(), [""; 0], "{format}");
        other.ok("sync");
        assert_eq!(other.notes(), world.notes());
        world.ok("undo");
        assert_eq!(world.notes(), before);
        world.git("fsck --strict");
    }
}

#[test]
fn a_change_is_judged_and_repaired_in_a_linked_worktree() {
    for format in formats() {
        let mut world = World::with_git_defaults(format);
        world.change(&[("CLAUDE.md", "Totals are in `src/cart.rs`.\n")]);
        world.in_project("worktree add -q ../topic");
        world.project = world.home.join("code/topic");
        world.in_project("mv src/cart.rs src/basket.rs");
        world.run("impact").exits(1).says("is now src/basket.rs");
        world.commit("Basket");
        world.land("fix --range main..HEAD");
        assert_eq!(world.guide(), "Totals are in `src/basket.rs`.\n", "{format}");
        world.in_project("revert --no-commit HEAD");
        world.run("undo").exits(2).says("revert");
        world.in_project("fsck --strict");
    }
}
