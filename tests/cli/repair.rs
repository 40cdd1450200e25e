//! `fix` and `edit`.

use crate::world::*;

const BANNER: &str = "> Out of date (git memtriage): ";

fn mark(world: &World) -> String {
    world.in_project("log -1 --format='%h, %as' --abbrev=7")
}

#[test]
fn fix_then_sync_leaves_no_warning_and_undo_gives_back_every_byte() {
    let world = World::new().rotten();
    let before = world.notes();
    world.run("").says("Next: git memtriage fix");
    world.ok("fix --dry-run").says("src/auth.rs -> src/session.rs");
    world.ok("fix").says("Correct src/auth.rs in feedback_auth.md");
    assert_eq!(world.notes(), before);
    assert_eq!(world.json("fix")["decisions"], serde_json::json!([]));
    world.ok("sync");
    assert_eq!(world.warnings(), [""; 0]);
    world.ok("undo");
    assert_eq!(world.notes(), before);
    world.ok("fix").says("a repair that was undone").says("Left for you");
}

#[test]
fn a_banner_keeps_the_words_and_goes_when_the_thing_is_back() {
    let world = World::hosted();
    let text = "---\r\nname: a\r\ndescription: Rows come by `scripts/import.py`\r\ntype: user\r\n---\r\n# Rows by `load_rows()`\r\n\r\n\
        | File | Use |\r\n|---|---|\r\n| [it](../../scripts/import.py) | rows |\r\n\r\nThe cart is `src/cart.rs`; caf\u{e9}.\r\n";
    world.note("user_a.md", "");
    world.write("user_a.md", text);
    world.commit("Note");
    world.change(&[("scripts/import.py", "")]);
    let banner = format!(
        "{BANNER}`scripts/import.py`, `load_rows()`, `../../scripts/import.py` were removed ({}).",
        mark(&world)
    );
    world.land("fix");
    let wanted = text.replace("| File", &format!("{banner}\r\n\r\n| File"));
    assert_eq!((world.read("user_a.md"), world.warnings()), (wanted, vec![]));
    world.ok("brief").says("is marked so");
    world.change(&[("scripts/import.py", "def load_rows():\n    return []\n")]);
    world.run("audit").says("holds again");
    world.land("fix");
    assert_eq!(world.read("user_a.md"), text);
}

#[test]
fn one_cause_is_one_entry_and_one_banner() {
    let world = World::hosted();
    let files = Vec::from_iter((1..=6).map(|number| format!("jobs/job{number}.py")));
    world.change(&Vec::from_iter(files.iter().map(|file| (file.as_str(), file.as_str()))));
    world.note("user_jobs.md", &format!("# Jobs\nThe cart is `src/cart.rs`, and jobs are `{}`.", files.join("`, `")));
    world.note("user_tree.md", "- Layout:\n  ```\n  jobs/\n  └── job1.py\n  ```\n- The cart is `src/cart.rs`.");
    world.commit("Notes");
    world.change(&Vec::from_iter(files.iter().map(|file| (file.as_str(), ""))));
    let mark = mark(&world);
    world.run("").says("7 warnings in 2 notes from").omits("user_jobs.md:");
    world.run("--verbose").says("user_jobs.md:");
    world.ok("fix --cause 0000000").says("nothing to fix");
    world.land(&format!("fix --cause {}", &mark[..7]));
    assert!(
        world
            .read("user_jobs.md")
            .contains(&format!("# Jobs\n\n{BANNER}`{}` were removed ({mark}).\n\nThe cart", files.join("`, `")))
    );
    assert!(world.read("user_tree.md").contains(&format!("{BANNER}`job1.py` was removed ({mark}).\n")));
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn a_folder_is_lent_no_line_and_a_quotation_stays() {
    let world = World::hosted();
    world.note(
        "user_a.md",
        "Carts: `src/cart.rs:1`. Login is `src/auth.rs`.\n\nThe guide says \"open `src/auth.rs` first\".",
    );
    world.commit("Note");
    world.in_project("mv src/auth.rs src/session.rs");
    world.change(&[
        ("src/cart.rs", ""),
        ("src/cart/add.rs", "pub fn add() {}\n"),
        ("src/cart/sum.rs", "pub fn sum() {}\n"),
    ]);
    let mark = mark(&world);
    world.land("fix");
    let wanted = format!(
        "{BANNER}`src/cart.rs` was moved to `src/cart/` ({mark}).\n\nCarts: `src/cart.rs:1`. Login is `src/session.rs`.\n\nThe guide says \"open `src/auth.rs` first\"."
    );
    assert_eq!(world.read("user_a.md"), note_text("user_a.md", &wanted));
    assert!(!world.has("archive") && !world.has(".gitattributes"));
}

#[test]
fn edit_changes_words_that_stand_once() {
    let world = World::new().rotten().initialized();
    world.run("edit user_role.md --replace 'no such' x").exits(2).says("does not have those words");
    world.run("edit user_role.md --replace e x").exits(2).says("times");
    world.run(&format!("edit user_role.md --replace payments {}", token())).exits(1).omits(&token());
    world.answer("edit user_role.md --stdin", " \n").exits(2);
    world.ok("edit user_role.md --replace 'the payments' '-the billing' --reason 'A new team'");
    world.answer("edit feedback_auth.md --stdin", &note_text("feedback_auth.md", "Ask first.")).exits(0);
    world.ok("sync");
    assert_eq!(world.read("user_role.md"), note_text("user_role.md", "Leads -the billing team."));
    assert_eq!(world.read("feedback_auth.md"), note_text("feedback_auth.md", "Ask first."));
}

#[test]
fn conflict_copies_are_named_and_never_listed() {
    let world = World::new();
    world.note("user_rota.md", "Two people work on Saturdays.");
    let copies = [
        "user_rota.sync-conflict-20260301-101500-ABCDEFG.md",
        "user_rota (Ann's conflicted copy 2026-03-01).md",
        "user_rota 2.md",
    ];
    copies.iter().for_each(|copy| world.write(copy, world.read("user_rota.md")));
    world.append(copies[0], "And three in December.\n");
    assert_eq!(world.warnings().len(), 3);
    world.land("fix");
    assert_eq!(world.warnings(), [format!("duplicate {}", copies[0])]);
    assert!(world.has("user_rota.md") && !world.read("MEMORY.md").contains("conflict"));
}

#[test]
fn a_full_index_gets_room_and_no_new_note_is_archived() {
    let world = World::new();
    (0..195).for_each(|number| {
        world.note(&format!("project_shelf{number}.md"), &format!("Shelf {number} holds article {}.", number * 7919))
    });
    world.ok("--hints").says("98% full");
    (195..205)
        .for_each(|number| world.note(&format!("project_shelf{number}.md"), &format!("Shelf {number} is empty.")));
    world.land("fix");
    assert!(
        world.read("MEMORY.md").lines().count() <= 180 && world.notes().keys().all(|path| !path.starts_with("archive"))
    );
}

#[test]
fn a_mark_stands_after_the_code_and_names_its_part() {
    let world = World::hosted();
    let text = |mark: &str| {
        let named = mark.replace(" (", " (load_rows ");
        format!(
            "Carts use `add_to_cart(load_rows())`{named}. Rows come from `load_rows`{mark}, in `Vec<load_rows>`{named}!\n"
        )
    };
    world.write("MEMORY.md", text(""));
    world.commit("Index");
    world.change(&[("scripts/import.py", "")]);
    let mark = format!(" (removed in {})", mark(&world));
    world.land("fix");
    assert_eq!(world.read("MEMORY.md"), text(&mark));
    assert_eq!(world.warnings(), [""; 0]);
}

/// The index's last line after `fix`, where `change` has happened to a project with these files.
fn fixed(files: &[&str], line: &str, change: &str) -> (World, String) {
    let world = World::hosted();
    let texts = Vec::from_iter(files.iter().map(|file| format!("def work():\n    return \"{}\"\n", file.repeat(9))));
    world.change(&Vec::from_iter(files.iter().copied().zip(texts.iter().map(String::as_str))));
    world.write("MEMORY.md", format!("The cart is `src/cart.rs`.\n{line}\n"));
    world.commit("Index");
    world.sh(change);
    world.land("fix");
    assert_eq!(world.warnings(), [""; 0]);
    let last = world.read("MEMORY.md").trim_end().lines().last().unwrap().to_string();
    (world, last)
}

fn mark_at(world: &World, commit: &str) -> String {
    world.in_project(&format!("log -1 --format='%h, %as' --abbrev=7 '{commit}'"))
}

#[test]
fn a_mark_cites_the_removal_that_lasted() {
    let change = "git mv jobs/a.py jobs/b.py; git commit -qm Move; git rm -q jobs/b.py; git commit -qm Early
        git revert --no-edit HEAD; git rm -q jobs/b.py; git commit -qm Final";
    let (world, line) = fixed(&["jobs/a.py"], "Jobs are in `jobs/a.py`.", change);
    assert_eq!(line, format!("Jobs are in `jobs/a.py` (removed in {}).", mark_at(&world, ":/^Final")));
}

#[test]
fn a_pattern_follows_its_files() {
    let change = "mkdir jobs/daily; git mv jobs/run_*.py jobs/daily; git commit -qm Move";
    let (_, line) = fixed(&["jobs/run_a.py", "jobs/run_b.py", "jobs/util.py"], "Jobs are `jobs/run_*.py`.", change);
    assert_eq!(line, "Jobs are `jobs/daily/run_*.py`.");
}

#[test]
fn a_common_name_is_no_sign_of_a_move() {
    let files = ["a/job.py", "b/job.py", "c/job.py", "d/job.py", "e/job.py"];
    let change = "git rm -q a/job.py; mkdir f; echo 'print(1)' > f/job.py; git add f; git commit -qm Swap";
    let (world, line) = fixed(&files, "It starts in `a/job.py`.", change);
    assert_eq!(line, format!("It starts in `a/job.py` (removed in {}).", mark_at(&world, ":/^Swap")));
}

#[test]
fn a_note_that_has_both_names_keeps_them() {
    let change = "git mv jobs/a.py jobs/b.py; git commit -qm Move";
    let (world, line) = fixed(&["jobs/a.py"], "The goal is `jobs/b.py`.\n\nToday it is `jobs/a.py`.", change);
    assert_eq!(line, format!("Today it is `jobs/a.py` (moved to `jobs/b.py` in {}).", mark_at(&world, ":/^Move")));
}

#[test]
fn a_span_with_two_dead_names_gets_one_mark() {
    let change = "printf 'class JobQueue:\\n    def add_job(self):\\n        pass\\n' > q.py; git add q.py
        git commit -qm Add; git rm -q q.py; git commit -qm Drop";
    let (world, line) = fixed(&["jobs/a.py"], "Call `JobQueue.add_job` first.", change);
    assert_eq!(line, format!("Call `JobQueue.add_job` (removed in {}) first.", mark_at(&world, ":/^Drop")));
}

#[test]
fn of_two_old_files_a_note_means_the_one_of_its_day() {
    let change = "git mv jobs/sum.py jobs/total.py; git commit -qm Move; mkdir web; echo 'x = 1' > web/sum.py
        git add web; git commit -qm Add; git rm -q web/sum.py; git commit -qm Drop";
    let (_, line) = fixed(&["jobs/sum.py"], "Totals are in `sum.py`.", change);
    assert_eq!(line, "Totals are in `total.py`.");
}

#[test]
fn a_file_that_was_copied_and_then_deleted_has_moved() {
    let change =
        "mkdir work; cp jobs/nightly.py work; git add work; GIT_COMMITTER_DATE=2099-01-01T00:00:00 git commit -qm Copy
        git rm -q jobs/nightly.py; GIT_COMMITTER_DATE=2099-01-02T00:00:00 git commit -qm Tidy";
    let (_, line) = fixed(&["jobs/nightly.py"], "It starts in `jobs/nightly.py`.", change);
    assert_eq!(line, "It starts in `work/nightly.py`.");
}

#[test]
fn a_drawn_tree_that_moved_whole_into_a_subfolder_is_still_right() {
    let world = World::hosted();
    world.note("user_tree.md", "```\nsrc/\n├── auth.rs\n└── cart.rs\n```");
    world.commit("Note");
    world.sh("mkdir app; git mv src app; git commit -qm Move");
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn a_link_of_cursors_gets_one_mark_after_it() {
    let change = "git rm -q jobs/a.py; git commit -qm Drop";
    let (world, line) = fixed(&["jobs/a.py"], "See [jobs/a.py](mdc:jobs/a.py) first.", change);
    assert_eq!(line, format!("See [jobs/a.py](mdc:jobs/a.py) (removed in {}) first.", mark_at(&world, ":/^Drop")));
}
