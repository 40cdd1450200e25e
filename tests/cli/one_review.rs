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

#[test]
fn a_decision_whose_proof_was_reverted_since_does_not_land() {
    for between in ["status", "fix"] {
        for world in both_kinds() {
            world.ok("fix");
            world.sh("git mv src/basket.rs src/cart.rs; git commit -qm Back");
            let said = world.ok(between).all() + &world.ok("sync").all();
            assert!(said.contains("the code does not prove it now"), "{said}");
            assert!(world.guide().contains("src/cart.rs") && world.read("feedback_auth.md").contains("src/session.rs"));
        }
    }
}

#[test]
fn after_a_wipe_undo_brings_back_the_notes_and_nothing_else() {
    for world in both_kinds() {
        world.land("fix");
        let before = (world.notes(), world.guide());
        world.sh(&format!("rm '{}'/*.md", world.store.display()));
        world.run("audit").says("bring them back: git memtriage undo");
        world.ok("undo");
        assert!(before == (world.notes(), world.guide()));
    }
}

#[test]
fn undo_takes_the_later_of_two_reviews_within_one_second() {
    let mut world = World::new().rotten().guided().initialized();
    world.env.push(("GIT_COMMITTER_DATE", format!("{TODAY}T12:00:00Z")));
    world.land("fix --notes");
    world.land("fix --instructions");
    world.ok("undo");
    assert!(world.guide().contains("src/cart.rs") && !world.has("project_import.md"));
}

#[test]
fn a_squashed_review_is_known_whatever_the_clock_and_whoever_else_edited_the_file() {
    for mut world in [World::hosted(), World::new()].map(|world| world.rotten().guided().initialized()) {
        world.env.push(("GIT_COMMITTER_DATE", format!("{TODAY}T12:00:00Z")));
        world.project_remote();
        world.ok("fix");
        world.ok("publish");
        world.sh(&format!(
            "git clone -q ~/project.git ~/forge; cd ~/forge; sed -i.old 's/# Shop/# The shop/' CLAUDE.md; git commit -qam Title
            git merge -q --squash origin/memory-review/{TODAY}; git commit -qm 'Tidy (#7)'; git push -q"
        ));
        world.in_project("fetch -q");
        world.ok("sync").says("The review was merged");
        world.in_project("pull -q --ff-only");
        world.ok("undo");
        assert!(world.guide().contains("The shop") && world.guide().contains("src/cart.rs"));
        assert!(world.has("project_import.md"));
    }
}

#[test]
fn an_agents_own_verdict_brings_no_private_note_into_the_project() {
    let world = World::new().rotten().guided().initialized();
    let verdict = |new: &str| {
        let receipts = serde_json::json!([{ "path": "src/basket.rs", "quote": "pub fn add_to_cart() {}" }]);
        let reason = "As user_role.md says: leads the payments team.";
        let verdict = serde_json::json!({ "note": "CLAUDE.md", "verdict": "false", "old": "Totals are in `src/cart.rs`.", "new": new, "reason": reason, "receipts": receipts });
        world.answer("judge --verdicts -", &format!("{{\"verdicts\": [{verdict}]}}"))
    };
    verdict("Totals are in `src/basket.rs`; see user_role.md.").says("names a private note");
    verdict("Totals are in `src/basket.rs`.").exits(0);
    let history = world.in_project("log --all -p");
    assert!(
        history.contains("+Totals are in `src/basket.rs`.")
            && !history.contains("user_role")
            && !history.contains("payments")
    );
}
