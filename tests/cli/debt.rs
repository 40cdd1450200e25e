use crate::world::*;

const DIARY: &str = "# Day\n\n- [ ] Buy milk\n\n### Suggested Memory Updates\n\
- [ ] Deploys need two approvals (target: memory/topics/deploys.md)\n\
- [ ] The cache expires after 15 minutes (target: memory/topics/cache.md)\n\
- [ ] Squash commits before merging (target: memory/topics/cache.md)\n\
- [ ] The cache is warmed by the nightly job (target: memory/topics/cache.md)\n\
- [x] Done long ago\n\
- [ ] Something (target: memory/gone.md)\n\
- [ ] Escape (target: memory/../../x.md)\n\n\
## Memory Debt\n\n| Item | Status |\n|---|---|\n| Deploys need two approvals | PENDING |\n";

fn indebted(is_tracked: bool) -> World {
    let world = World::with_store("memory");
    world.write("MEMORY.md", "# Memory\n\n- [[topics/cache]]\n");
    world.write(
        "topics/cache.md",
        "# Cache\n\n- The cache expires after 5 minutes.\n- Never squash commits before \
        merging.\n- The nightly job warms the cache.\n",
    );
    write(world.project.join("vault/Daily/2026-12-20.md"), DIARY);
    write(
        world.project.join("vault/Journal/2026-12-24.md"),
        "## Memory\n\nInvoices: totals are rounded to whole cents.\n",
    );
    write(world.project.join(".gitignore"), if is_tracked { "" } else { "memory/\nvault/\n" });
    world.commit("Notes");
    world.initialized()
}

#[test]
fn each_item_gets_its_status_and_looking_changes_nothing() {
    let world = indebted(true);
    let items = world.json("debt")["items"].clone();
    assert_eq!(column(&items, "status"), ["STALE", "STALE", "STALE", "APPLIED", "OBSOLETE", "OBSOLETE", "PENDING"]);
    assert_eq!(
        (&items[0]["line"], &items[0]["age_days"], &items[6]["target"]),
        (&6.into(), &5.into(), &"memory/topics/invoices.md".into())
    );
    world
        .ok("debt --format markdown")
        .says("| 1 | 2026-12-20 | memory/topics/deploys.md |")
        .says("1 pending, 3 stale, 1 already applied (silent fixes), 2 obsolete");
    assert_eq!(world.in_project("status --porcelain"), "");
    std::fs::remove_file(world.project.join("vault/Daily/2026-12-20.md")).unwrap();
    write(
        world.project.join("vault/Daily/Dec 20, 2026.md"),
        DIARY
            .replace("- [ ] D", "* [ ] D")
            .replace("- [ ] T", "  + [ ] T")
            .replace("[x]", "[X]")
            .replace("### ", "###\u{a0}")
            .replace('\n', "\r\n"),
    );
    for key in ["status", "text", "date"] {
        assert_eq!(column(&world.json("debt")["items"], key), column(&items, key));
    }
}

#[test]
fn one_commit_holds_the_write_the_pointer_and_the_tick() {
    for is_tracked in [true, false] {
        let mut world = indebted(is_tracked);
        let (before, diary) = (world.notes(), world.project.join("vault/Daily/2026-12-20.md"));
        world.editor("echo 'The cache now lasts 15 minutes' > \"$2\"");
        world
            .answer("debt apply", "a\ne\no\na\n")
            .exits(0)
            .says("+- Deploys need two approvals")
            .says("3 applied, 0 skipped, 1 marked obsolete, 1 silent fixes");
        assert_eq!((world.decisions().len(), read(&diary)), (5, DIARY.into()));
        world.ok("debt apply").says("0 applied");
        world.ok("sync");
        assert_eq!(
            read(&diary),
            DIARY
                .replace("[ ] Deploys", "[x] Deploys")
                .replace("[ ] The", "[x] The")
                .replace("[ ] Squash", "[x] Squash")
                .replace("PENDING", "APPLIED")
        );
        assert_eq!(world.read("topics/deploys.md"), "# Deploys\n\n- Deploys need two approvals\n");
        assert!(
            world.read("MEMORY.md").contains("- [[topics/deploys]]\n")
                && world.read("topics/cache.md").ends_with("- The cache now lasts 15 minutes\n")
        );
        world.ok("undo");
        assert_eq!((world.notes(), read(&diary)), (before, DIARY.into()));
    }
}

#[test]
fn targets_outside_are_refused_and_the_index_stays_small() {
    let world = indebted(true);
    world.shell("mkdir ../out; ln -s ../../out memory/link").exits(0);
    world.append("MEMORY.md", &format!("{}\n", "filler ".repeat(1750)));
    let items = [
        "A (target: /tmp/a.md)",
        "B (target: memory/link/b.md)",
        "C (target: ../c.md)",
        "Refunds: they take ten working days to arrive (target: memory/MEMORY.md)",
        "Use `scripts/import.py` for rows",
    ];
    write(
        world.project.join("vault/Daily/2026-12-20.md"),
        items.iter().fold("## Suggested Memory Updates\n".to_string(), |diary, item| format!("{diary}- [ ] {item}\n")),
    );
    world.in_project("rm -q scripts/import.py");
    world.in_project("commit -qm Drop --date 2026-12-22T10:00");
    let listed = world.json("debt")["items"].clone();
    let ids = column(&listed, "id");
    ids[..3]
        .iter()
        .for_each(|id| drop(world.run(&format!("debt apply {id}")).exits(2).says("outside the memory folder")));
    assert_eq!(listed[4]["status"], "OBSOLETE");
    world.land(&format!("debt apply {}", ids[3]));
    assert!(
        world.read("topics/refunds.md").contains("ten working days")
            && !world.read("MEMORY.md").contains("ten working days")
    );
}

#[test]
fn an_item_goes_whole_into_its_section() {
    let world = indebted(true);
    world.write("topics/ops.md", "# Ops\n\n## Releases\n\n- Tag first.\n\n## Deprecated\n\n- Copy by hand.\n");
    write(
        world.project.join("vault/Daily/2026-12-20.md"),
        "## Suggested Memory Updates\n- [ ] To roll back: (target: [[ops]])\n  - stop\n  - revert\n",
    );
    world.answer("debt apply", "a\n").exits(0);
    world.ok("sync");
    assert!(
        world.read("topics/ops.md").contains("- Tag first.\n- To roll back:\n  - stop\n  - revert\n\n## Deprecated")
    );
}
