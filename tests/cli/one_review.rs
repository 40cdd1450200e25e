//! Notes and instruction files as one review, in one repository and in two.

use crate::world::*;

fn both_kinds() -> [World; 2] {
    [World::hosted(), World::new()].map(|world| world.rotten().guided().initialized())
}

fn numbers(world: &World) -> Vec<u64> {
    let status = world.json("status");
    status["decisions"].as_array().unwrap().iter().map(|decision| decision["number"].as_u64().unwrap()).collect()
}

fn branches(world: &World) -> usize {
    world.in_project("branch --list memory-review/*").lines().count()
}

#[test]
fn one_fix_one_sync_and_one_undo_cover_both() {
    for world in both_kinds() {
        let before = (world.notes(), world.guide());
        world.ok("fix");
        assert_eq!(numbers(&world), [1, 2, 3, 4, 5, 6]);
        assert_eq!(branches(&world), 1);
        world.ok("diff").says("+Totals are in `src/basket.rs`.").says("src/session.rs");
        world.ok("sync");
        world.ok("audit");
        let log = world.json("log");
        let reviews =
            Vec::from_iter(log["entries"].as_array().unwrap().iter().filter(|entry| entry["kind"] == "review"));
        assert_eq!(reviews.len(), 1);
        assert_eq!(reviews[0]["instructions"]["changed"][0], "CLAUDE.md");
        world.ok(&format!("diff {}", reviews[0]["id"].as_str().unwrap())).says("basket").says("session.rs");
        world.ok("undo");
        assert!(before == (world.notes(), world.guide()));
        world.ok("fix").says("nothing to fix by itself");
    }
}

#[test]
fn either_part_may_open_the_review_and_land_alone() {
    for (first, second) in [("--notes", "--instructions"), ("--instructions", "--notes")] {
        for world in both_kinds() {
            world.ok(&format!("fix {first}"));
            world.ok(&format!("fix {second}")).says(&format!("git memtriage sync {second}"));
            assert_eq!((numbers(&world), branches(&world)), (vec![1, 2, 3, 4, 5, 6], 1));
            world.ok(&format!("sync {first}"));
            assert_eq!(world.guide().contains("basket"), first == "--instructions");
            assert_eq!(world.has("project_import.md"), first == "--instructions");
            world.ok("sync");
            world.ok("audit");
            world.ok("undo");
            assert!(world.guide().contains("cart") && world.has("project_import.md"));
        }
    }
}

#[test]
fn a_decision_of_either_part_is_dropped_and_the_others_keep_their_numbers() {
    for world in both_kinds() {
        world.ok("fix");
        world.ok("drop 1 6").says("CLAUDE.md");
        assert_eq!(numbers(&world), [1, 2, 3, 4, 5, 6]);
        world.ok("sync");
        assert!(world.guide().contains("cart") && world.has("project_freeze.md") && !world.has("project_import.md"));
        world.ok("audit").says("2 kept");
    }
    for world in both_kinds() {
        world.ok("fix");
        world.ok("drop --all --instructions");
        assert_eq!(numbers(&world), [1, 2, 3, 4, 5]);
        world.ok("drop --all");
        world.ok("status").says("No review is open");
    }
}

#[test]
fn a_private_store_stays_out_of_the_project_and_its_sync_pushes_no_code_branch() {
    let world = World::new().rotten().guided().initialized();
    let remote = world.project_remote();
    let pushed = |name: &str| world.try_git(&remote, &format!("log -p {name}")).out;
    world.ok("fix");
    world.ok("publish").says("publish --notes");
    assert!(pushed(BRANCH).contains("+Totals are in `src/basket.rs`"));
    world.ok("sync").says("git memtriage sync --instructions");
    assert!(!pushed("main").contains("Memtriage"));
    assert!(!world.in_project("log -p --all").contains("feedback_auth"));
    world.ok("sync --push-all");
    assert!(pushed("main").contains("Correct src/cart.rs"));
    world.ok("publish").says("nothing to publish");
}

#[test]
fn a_part_that_cannot_land_is_named_and_the_next_run_finishes() {
    let world = World::new().rotten().guided().initialized();
    world.ok("fix");
    world.sh("mkdir .git/rebase-merge");
    world.run("sync").exits(2).says("Landed 5 decisions on the notes").says("nothing landed on the instruction files");
    world.sh("rmdir .git/rebase-merge");
    world.ok("sync");
    world.ok("audit");
    world.ok("undo");
    assert!(world.guide().contains("cart") && world.has("project_import.md"));
}

#[test]
fn uncommitted_words_stay_and_only_a_clash_holds_the_review() {
    for world in both_kinds() {
        world.ok("fix");
        world.sh("sed -i 's,src/cart.rs,lib/sums.rs,' CLAUDE.md");
        world.run("sync").exits(3).says("CLAUDE.md has uncommitted changes to the same words");
        world.sh("git checkout -q CLAUDE.md; echo 'A draft.' >> CLAUDE.md");
        world.ok("sync");
        assert!(world.guide().ends_with("`src/basket.rs`.\nA draft.\n"));
        assert!(!world.in_project("show HEAD:CLAUDE.md").contains("draft"));
    }
}

#[test]
fn a_squashed_review_is_taken_back_whole_and_not_proposed_again() {
    let world = World::hosted().rotten().guided().initialized();
    (0..6).for_each(|number| world.note(&format!("user_n{number}.md"), &format!("Owns `src/auth.rs` {number}.")));
    world.age_notes();
    world.ok("fix").says("git memtriage sync --squash");
    world.ok("sync --squash");
    assert!(world.guide().contains("basket"));
    world.ok("undo");
    assert!(world.guide().contains("cart") && world.has("project_import.md"));
    world.ok("fix").says("nothing to fix by itself");
}

#[test]
fn advice_carries_the_flags_that_chose_the_store() {
    let world = World::with_store("my notes").rotten();
    let ran = world.run("--store 'my notes'").exits(1);
    let advice = ran.out.lines().last().unwrap().split_once("Next: ").unwrap().1;
    world.shell(advice).exits(0).says("git memtriage sync --store 'my notes'");
}

#[test]
fn a_diff_marks_the_changed_words_only_in_colour() {
    let world = World::new().guided();
    world.ok("fix").omits("found no memory store");
    world.ok("diff").says("-Totals are in `src/cart.rs`.\n+Totals are in `src/basket.rs`.\n");
    world.ok("diff --color always").says("\u{1b}[7mbasket\u{1b}[0m").omits("\u{1b}[7mTotals");
}

#[test]
fn a_session_is_read_before_it_is_undone_and_what_was_left_is_not_called_undone() {
    let world = World::new().rotten().initialized();
    world.append("user_role.md", "Never checks refunds.\n");
    world.append("feedback_auth.md", "Ask twice.\n");
    world.ok("snapshot --session aaaa");
    world.append("user_role.md", "Owns the search too.\n");
    world.ok("snapshot --session bbbb");
    world.ok("diff aaaa").says("+Never checks refunds.").omits("search");
    world.run("undo aaaa").exits(3);
    world.ok("log").says("(partly undone)").omits("(undone)");
    world.ok("undo bbbb");
    world.ok("undo aaaa");
    assert!(!world.read("user_role.md").contains("refunds"));
}
