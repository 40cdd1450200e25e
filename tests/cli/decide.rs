use crate::world::*;

const PRUNED: [&str; 4] = [
    "Archive project_freeze.md",
    "Archive project_import.md",
    "Take project_plan.md out of the index",
    "List reference_board.md in the index",
];

#[test]
fn prune_sync_undo_gives_back_every_byte() {
    for world in [World::new(), World::hosted()] {
        let world = world.rotten().initialized();
        let before = world.notes();
        world.ok("prune").says("Memory pruned: 2/5 reviewed").says("At sync, MEMORY.md changes by +1/-3 lines");
        assert_eq!(world.decisions(), PRUNED);
        assert_eq!((world.notes(), world.git("branch --show-current")), (before.clone(), "main".into()));
        world.ok("prune").says("Nothing to prune").says("past-dated");
        world.ok("diff 2").says("+Archived because: dead-reference").says("-- [project_import]").omits("+- [board]");
        let message = world.git(&format!("log -1 --format=%B {BRANCH}~2"));
        assert!(
            message.contains("Memtriage-Action: archive\n")
                && message.contains("Memtriage-Note: project_import.md")
                && message.contains("Memtriage-Rule: dead-reference")
        );
        world.ok("sync").says("Landed 4 decisions").says("no remote");
        assert!(
            world.has("archive/archived-2026-12-25-project_import.md")
                && world.has("archive/.ignore")
                && !world.has("project_import.md")
        );
        assert_eq!(world.git("status --porcelain ."), "");
        world.ok("log").says("review 2026-12-25").says("- project_import.md");
        world.ok("undo");
        assert_eq!(world.notes(), before);
        world.ok("prune").says("Nothing to prune");
    }
}

#[test]
fn plain_reverts_apply_in_any_order() {
    let world = World::new().rotten().initialized();
    let before = world.notes();
    world.land("prune");
    let commits = world.git("rev-list -4 HEAD");
    for number in [2, 0, 3, 1] {
        world.git(&format!("revert --no-edit {}", commits.lines().nth(number).unwrap()));
    }
    assert_eq!(world.notes(), before);
}

#[test]
fn a_dropped_proposal_returns_only_when_the_note_changes() {
    let world = World::new().rotten().initialized();
    world.ok("prune");
    world.run("drop 9").exits(2).says("no decision 9");
    world.ok("drop 2");
    assert_eq!(world.decisions(), [PRUNED[0], "Keep project_import.md", PRUNED[2], PRUNED[3]]);
    world.ok("sync");
    world.ok("prune").says("Nothing to prune");
    world.write("project_import.md", note_text("project_import.md", "Every import starts in `scripts/import.py`."));
    world.ok("prune").says("Archive project_import.md");
    world.ok("drop --all");
    assert_eq!(world.git("branch --list memory-review/*"), "");
    world.ok("prune").says("Archive project_import.md");
}

#[test]
fn drop_and_undo_name_what_depends_on_a_decision() {
    let world = World::new().rotten().initialized();
    world.ok("archive user_role");
    world.ok("restore user_role");
    world.ok("verify user_role");
    world.ok("drop 2").says("\"Verify user_role.md\" too");
    world.ok("drop --all");
    world.land("verify user_role");
    let verified = world.git("rev-parse HEAD");
    world.land("archive user_role");
    world.run(&format!("undo {verified}")).exits(3).says("Archive user_role.md");
}

#[test]
fn restore_gives_back_bytes_name_and_index_line() {
    let world = World::new().rotten().initialized();
    let before = world.notes();
    world.land("archive feedback_auth.md --reason 'not needed'");
    world.land("restore feedback_auth.md");
    assert_eq!(world.notes(), before);
    world.run("restore feedback_auth.md").exits(2).says("neither in the archive");
}

#[test]
fn apply_keep_and_delete() {
    let world = World::new().rotten().initialized();
    let id = |rule: &str| world.finding(rule)["id"].as_str().unwrap().to_string();
    world.ok(&format!("apply {}", id("moved-reference")));
    world.ok(&format!("apply {} --action keep", id("past-dated")));
    world.run(&format!("apply {} --action compact", id("dead-reference"))).exits(2).says("archive, fix, edit, keep");
    world.run("apply 0000000").exits(2);
    world.ok("keep reference_board.md");
    world.land("prune --delete");
    assert!(world.read("feedback_auth.md").contains("`src/session.rs`") && world.has("project_freeze.md"));
    assert!(!world.notes().keys().any(|path| path.contains("import")));
    world.ok("audit").says("2 kept");
}

#[test]
fn prune_asks_per_item_and_a_skip_is_a_keep() {
    let world = World::new().rotten().initialized();
    world.append("MEMORY.md", "- [two](project_two.md)\n");
    world.answer("prune -i", "s\ny\na\n").exits(0).says("(project)");
    assert_eq!(
        world.decisions(),
        ["Keep project_freeze.md", PRUNED[1], PRUNED[2], "Take project_two.md out of the index"]
    );
}

#[test]
fn prune_spares_what_is_still_worth_something() {
    let world = World::new();
    world.note("project_tools.md", "Rows come from `scripts/import.py`. Carts live in `src/cart.rs`.");
    world.note("feedback_calm.md", "Ask before long jobs. One is `scripts/import.py`.");
    world.note("project_choice.md", "We chose Postgres for its transactions, see `scripts/import.py`.");
    world.note("project_import.md", "Rows come from `scripts/import.py`. The ERP allows ten requests a minute.");
    world.note("project_logs.md", "Never log addresses. Legal asked for that, with a deadline of 2026-06-15.");
    world.note("user_trip.md", "Is away until 2026-01-01.");
    world.note("feedback_import.md", "Back up before `scripts/import.py` or any other import.");
    world.note("project_facts.md", "Frozen until 2026-01-01.\n\nStock is a view. Prices are in cents. Mail is queued.");
    world.note("reference_far.md", "The runbook is `/srv/ops/runbook.md`.");
    world.in_project("rm -q scripts/import.py");
    world.commit("Drop it");
    world.initialized().ok("prune").says("Nothing to prune");
}

#[test]
fn a_missing_index_is_one_finding_and_prune_writes_it() {
    let world = World::new().rotten();
    std::fs::remove_file(world.store.join("MEMORY.md")).unwrap();
    assert_eq!(world.json("audit")["findings"][0]["note"], "MEMORY.md");
    let world = world.initialized();
    world.land("prune");
    assert_eq!(world.read("MEMORY.md").lines().count(), 3);
}

#[test]
fn an_earlier_days_review_goes_on() {
    let world = World::new().rotten().initialized();
    world.ok("verify user_role --today 2026-12-20");
    world.ok("prune").says("5 decisions on memory-review/2026-12-20");
}

#[test]
fn nothing_outside_the_store_is_touched() {
    let world = World::hosted().rotten().initialized();
    write(world.project.join("src/cart.rs"), "// staged\n");
    world.in_project("add src/cart.rs");
    write(world.project.join("src/cart.rs"), "// not staged\n");
    world.land("prune");
    assert_eq!(world.in_project("status --porcelain"), "MM src/cart.rs");
}

#[test]
fn each_obstacle_names_its_next_step() {
    let world = World::new().rotten();
    world.run("prune").exits(2).says("git memtriage init");
    let world = world.initialized();
    world.git("checkout -q --detach");
    world.run("prune").exits(2).says(&format!("git -C {} switch", world.store.display()));
    world.git("checkout -q main");
    write(world.home.join(".gitconfig"), "[user]\nuseConfigOnly = true\n");
    world.run("prune").exits(2).says("user.name");
}

#[test]
fn any_decisions_are_undone_byte_for_byte() {
    for seed in 0..6 {
        let (world, mut dice) =
            (if seed % 2 == 0 { World::new() } else { World::hosted() }.rotten().initialized(), Dice(seed));
        let before = world.notes();
        for _ in 0..6 {
            let note = ["user_role", "feedback_auth", "project_import", "reference_board"][dice.below(4)];
            let verb =
                ["verify", "quarantine", "archive", "restore", "keep", "promote", "graduate", "sweep"][dice.below(8)];
            world.run(&if dice.below(6) == 0 { "prune".into() } else { format!("{verb} {note}") });
        }
        world.ok("sync");
        world.ok("undo");
        assert_eq!(world.notes(), before, "seed {seed}");
        assert!(!world.home.join(".claude/CLAUDE.md").exists());
    }
}

#[test]
fn plain_answers_do_and_a_drop_outlasts_an_undo() {
    let world = World::new().rotten().initialized();
    world.answer("prune -i", "yes\narchive\ny\ny\n").exits(0);
    assert_eq!(world.decisions(), PRUNED);
    world.land("drop 4");
    world.ok("undo");
    world.ok("prune").says("Nothing to prune");
    world.run("--hints prune").exits(2);
}

#[test]
fn a_full_screen_editor_is_not_started_without_a_terminal() {
    let mut world = World::new().rotten().initialized();
    world.env.push(("GIT_EDITOR", "vi".into()));
    world
        .run(&format!("apply {} --action edit", world.finding("past-dated")["id"].as_str().unwrap()))
        .exits(2)
        .says("needs a terminal");
}

#[test]
fn a_review_that_was_merged_by_hand_is_known_for_what_it_is() {
    let world = World::new().rotten().initialized();
    world.ok("prune");
    world.ok("status").omits("to close it");
    world.git(&format!("merge -q --no-ff --no-edit {BRANCH}"));
    world.git("revert -m1 --no-edit HEAD");
    world.run("undo").exits(2).says("no landed review is left");
    world.git("revert --no-edit HEAD");
    world.ok("undo");
    assert!(world.has("project_import.md"));

    world.ok("archive user_role.md");
    world.git(&format!("merge -q --squash {BRANCH}"));
    world.git("commit -qm Squashed");
    world.ok("status").says("to close it: git memtriage sync");
    world.ok("sync");
    world.ok("status").says("No review is open");
}

#[test]
fn an_example_in_a_fence_of_any_kind_is_no_entry() {
    let world = World::new();
    let entry = "- [role](user_role.md) — an example\n";
    let examples =
        format!("```inline```\n\n~~~\n```\n{entry}~~~\n\n````md\n```\n{entry}````\n\n- ```\n  {entry}  ```\n\n");
    world.write("MEMORY.md", &examples);
    world.note("user_role.md", "Leads the payments team.");
    let world = world.initialized();
    world.land("archive user_role.md");
    assert_eq!(world.read("MEMORY.md"), examples);
}

#[test]
fn a_note_is_restored_by_its_name() {
    let world = World::new().rotten().initialized();
    let text = "---\nname: Tea habits\ndescription: What to serve\ntype: user\n---\nLikes green tea.\n";
    world.write("user_drinks.md", text);
    world.land("archive tea-habits");
    world.land("restore tea-habits");
    assert_eq!(world.read("user_drinks.md"), text);
}
