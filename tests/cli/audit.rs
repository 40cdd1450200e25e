use crate::world::*;

#[test]
fn proves_each_fault_and_changes_nothing() {
    let world = World::new().rotten();
    let before = files_under(&world.home);
    let expected = [
        "dead-reference project_import.md",
        "moved-reference feedback_auth.md",
        "orphan-link MEMORY.md",
        "orphan-note reference_board.md",
        "past-dated project_freeze.md",
    ];
    assert_eq!(world.warnings(), expected);
    let moved = world.finding("moved-reference");
    assert_eq!(moved["evidence"]["commit"], world.in_project("rev-parse HEAD"));
    assert_eq!(
        (&moved["subject"], &moved["line"], &moved["evidence"]["moved_to"]),
        (&"src/auth.rs".into(), &7.into(), &"src/session.rs".into())
    );
    world.shell("git memtriage").exits(1).says("5 notes: 5 warnings").says("Next: git memtriage fix");
    world.ok("audit --exit-zero");
    world.ok("prune --dry-run").says("4 proposals");
    let mut after = files_under(&world.home);
    after.retain(|path, _| !path.starts_with(".cache"));
    assert_eq!(before, after);
}

#[test]
fn a_category_filters_and_hints_are_counted_until_asked_for() {
    let world = World::new().rotten();
    world.write(
        "user_role.md",
        note_text("user_role.md", "Leads payments.").replace("type:", "last-verified: 2026-01-01\ntype:"),
    );
    world.ok("--category duplicate").says("no findings");
    world.run("--category stale").exits(1).says("past-dated").omits("user_role.md").omits("dead-reference");
    world.run("audit --category stale --hints").says("not verified for 358 days");
}

#[test]
fn stale_notes_whose_code_changed_most_come_first() {
    let world = World::new();
    for (name, file) in [("project_a.md", "cart"), ("project_b.md", "auth")] {
        world.note(name, "");
        world.write(
            name,
            note_text(name, &format!("See `src/{file}.rs`.")).replace("type:", "last-verified: 2020-01-01\ntype:"),
        );
    }
    for round in 0..2 {
        write(world.project.join("src/auth.rs"), format!("// {round}\n"));
        world.commit("Change it");
    }
    assert_eq!(column(&world.json("audit")["findings"], "note"), ["project_b.md", "project_a.md"]);
}

#[test]
fn the_budget_counts_lines_and_units_but_no_comment() {
    let world = World::new();
    world.note("user_role.md", "Leads payments.");
    world.append("MEMORY.md", &format!("{}{}", "<!-- unseen -->\n".repeat(50), "prose\n".repeat(199)));
    assert!(world.warnings().is_empty());
    world.append("MEMORY.md", "one more\n");
    assert_eq!(world.finding("over-budget")["line"], 251);
    world.write("MEMORY.md", format!("- [role](user_role.md)\n{}\n", "😀".repeat(12_500)));
    assert_eq!(world.finding("over-budget")["line"], 2);
}

#[test]
fn tables_wikilinks_and_sub_indexes_all_list_notes() {
    let world = World::new();
    for name in ["user_a.md", "user_b.md", "deep/user_c.md", "user_d.md"] {
        world.write(name, note_text(name, &format!("Only {name} knows this.")));
    }
    world.write(
        "MEMORY.md",
        "| Note |\n|---|\n| [a](user_a.md) |\n\nSee [[user_b]] and [more](more.md). Also `user_d.md`.\n",
    );
    world.write("more.md", "- [c](deep/user_c.md)\n");
    assert!(world.warnings().is_empty());
    world.append("user_a.md", "See [gone](user_gone.md) and [[nothing]].\n");
    assert_eq!(world.findings(|finding| finding["rule"] != "stale"), ["advice user_a.md", "broken-link user_a.md"]);
}

#[test]
fn duplicates_are_found_in_any_script_and_siblings_are_not() {
    let world = World::new();
    world.bare_note("feedback_one.md", "커밋하기 전에 항상 전체 테스트를 실행하고 결과를 사용자에게 보고한다.");
    world.bare_note("feedback_two.md", "커밋하기 전에 항상 전체 테스트를 실행하고 결과를 사용자에게 보고한다!");
    world.note(
        "project_staging.md",
        "The staging database runs in the north region, and is backed up each night by the operations job.",
    );
    world.note(
        "project_production.md",
        "The production database runs in the north region, and is backed up each night by the operations job.",
    );
    let found = world.warnings();
    assert!(found.len() == 1 && found[0].starts_with("duplicate feedback_"), "{found:?}");
}

#[test]
fn opposite_rules_contradict_and_a_standing_rule_is_redundant() {
    let world = World::new();
    world.bare_note("feedback_old.md", "Always squash commits before merging a branch.");
    world.bare_note("feedback_new.md", "Never squash commits before merging a branch.");
    world.note("feedback_lint.md", "Run the formatter on every changed file.");
    world.shell(&format!("touch -t 202601010000 {}/feedback_old.md", world.store.display()));
    write(world.project.join("CLAUDE.md"), "- Run the formatter on every changed file.\n");
    assert_eq!(
        world.findings(|finding| finding["rule"] != "stale"),
        ["contradicted feedback_old.md", "redundant feedback_lint.md"]
    );
}

#[test]
fn without_history_it_says_so_once_and_gives_hints() {
    let world = World::new().rotten();
    world.in_project("config uploadpack.allowFilter true");
    for (name, flag) in [("shallow", "--depth 1"), ("partial", "--filter=blob:none")] {
        world.in_project(&format!("clone -q {flag} file://{} ../{name}", world.project.display()));
        let ran = world
            .run(&format!("--store {} --project ../{name} --hints", world.store.display()))
            .omits("dead-reference")
            .says("unproven-reference");
        assert_eq!(ran.err.matches(&format!("{name} clone")).count(), 1, "{}", ran.err);
    }
    world.in_project(&format!("clone -q --filter=blob:limit=1m file://{} ../lean", world.project.display()));
    world.run(&format!("--store {} --project ../lean", world.store.display())).says("dead-reference");
    std::fs::remove_dir_all(world.project.join(".git")).unwrap();
    world.run("--hints").says("not under git").says("unproven-reference");
}

#[test]
fn immutable_material_is_never_checked_or_changed() {
    let world = World::new().rotten();
    world.write("sources/raw.md", "---\nunclosed `scripts/import.py`");
    world.write("project_import.md", world.read("project_import.md").replace("type:", "immutable: true\ntype:"));
    assert!(!world.warnings().iter().any(|found| found.contains("import") || found.contains("raw")));
    let world = world.initialized();
    world.run("archive project_import.md").exits(2).says("immutable");
    world.run("archive MEMORY.md").exits(2).says("index");
    world.ok("classify").omits("import").omits("raw");
}

#[test]
fn show_gives_each_claim_and_the_history() {
    let world = World::new().rotten().initialized();
    world.append("feedback_auth.md", "It calls `open_session()`; see PAY-123.\n");
    let shown = world.json("show feedback_auth");
    assert_eq!(column(&shown["claims"], "verdict"), ["moved", "holds", "unverifiable"]);
    assert_eq!(column(&shown["claims"], "kind"), ["path", "symbol", "ticket"]);
    world.run("show feedback_auth.md").exits(1).says("Snapshot the notes");
    world.run("show feedback_oath").exits(2).says("the nearest name is feedback_auth.md");
}

#[test]
fn a_correction_is_neither_a_duplicate_nor_applied() {
    let pairs = [
        (
            "Use npm instead of pnpm to install packages here, also in CI.",
            "Use pnpm instead of npm to install packages here.",
        ),
        ("Feature flags are enabled in production by default.", "Feature flags are disabled in production by default."),
        ("The request timeout is 30 seconds, with 5 retries.", "The request timeout is 5 seconds, with 30 retries."),
        ("Run the migrations after deploying the backend.", "Run the migrations before deploying the backend."),
        (
            "Write all commit messages in English, with a short subject.",
            "Write all commit messages in German, with a short subject.",
        ),
    ];
    for (old, new) in pairs {
        let world = World::with_store("memory");
        world.bare_note("old.md", old);
        world.bare_note("new.md", new);
        write(
            world.project.join("vault/Daily/2026-12-24.md"),
            format!("## Suggested Memory Updates\n- [ ] {new} (target: memory/old.md)\n"),
        );
        assert!(world.warnings().iter().all(|found| !found.starts_with("duplicate")), "{new}");
        assert_eq!(column(&world.json("debt")["items"], "status"), ["PENDING"], "{new}");
    }
}

#[test]
fn an_index_may_name_notes_by_stem_pattern_or_range() {
    let world = World::new();
    ["p6-a", "p9-b", "p12-c", "p20-d", "setup-steps", "api-one"]
        .iter()
        .for_each(|stem| world.write(&format!("{stem}.md"), stem));
    world.write("MEMORY.md", "See `setup-steps`, `api-*` and the plans `p6-*`…`p12-*`.\n");
    assert_eq!(world.warnings(), ["orphan-note p20-d.md"]);
}

#[test]
fn the_next_step_after_an_undo_says_why_it_is_not_fix() {
    let world = World::new().rotten();
    world.run("audit").says("Next: git memtriage fix").omits("taken back");
    world.land("fix");
    world.ok("undo");
    world.run("audit").says("does not repeat a repair that was taken back").says("Next: git memtriage review");
}
