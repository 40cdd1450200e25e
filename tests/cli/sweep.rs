use crate::world::*;

fn swept_world() -> World {
    let world = World::new().rotten();
    world.note("reference_cart.md", "Carts are in `src/cart.rs`.");
    world.note("reference_mixed.md", "Carts are in `src/cart.rs`; see PAY-12.");
    world.note("project_half.md", "Totals are in `src/cart.rs`. Rows come from `scripts/import.py`.");
    write(
        world.project.join("01-daily/2026-11-25-memory-hygiene.md"),
        "## What is measured?\nverified: 5, unverifiable: 1, drifted: 0, propose-archive: 0\n",
    );
    write(
        world.project.join("05-knowledge/auth.md"),
        "---\ntype: framework\ntags: [a]\n---\nSessions start in `src/auth.rs`. See [[elsewhere]].\n",
    );
    world.initialized()
}

#[test]
fn corrects_stamps_and_reports_but_archives_nothing() {
    let world = swept_world();
    let before = world.read("feedback_auth.md");
    world.ok("sweep");
    let repairs = ["Take project_plan.md out of the index", "List reference_board.md in the index"];
    assert_eq!(
        world.decisions(),
        [
            "Correct src/auth.rs in feedback_auth.md",
            "Correct src/auth.rs in 05-knowledge/auth.md",
            repairs[0],
            repairs[1],
            "Stamp 5 notes"
        ]
    );
    let (tip, report) =
        (world.git(&format!("rev-parse {BRANCH}")), read(world.project.join("01-daily/2026-12-25-memory-hygiene.md")));
    insta::assert_snapshot!(regex::Regex::new(r" \([0-9a-f]{7}, .*\)|<!--.*").unwrap().replace_all(&report, ""));
    world.ok("sweep").says("Nothing has changed");
    assert_eq!(
        (tip, report),
        (world.git(&format!("rev-parse {BRANCH}")), read(world.project.join("01-daily/2026-12-25-memory-hygiene.md")))
    );
    world.ok("sync");
    let stamp = "metadata:\n  last_verified: 2026-12-25\n  confidence: medium\n---\n\n";
    assert_eq!(world.read("feedback_auth.md"), before.replace("auth.rs", "session.rs").replace("---\n\n", stamp));
    assert!(read(world.project.join("05-knowledge/auth.md")).ends_with(
        "tags: [a]\nmetadata:\n  last_verified: \
        2026-12-25\n  confidence: medium\n---\nSessions start in `src/session.rs`. See [[elsewhere]].\n"
    ));
    world.ok("sweep");
    assert!(world.decisions().is_empty() && world.has("project_import.md"));
    world.ok("undo");
    assert!(!read(world.project.join("05-knowledge/auth.md")).contains("metadata"));
}

#[test]
fn knowledge_notes_in_the_stores_own_repository_are_committed() {
    let world = World::hosted().rotten().initialized();
    let file = world.project.join("05-knowledge/cart.md");
    write(&file, "Carts are in `src/cart.rs`.\n");
    world.commit("Knowledge");
    world.land("sweep");
    assert!(
        read(&file).contains("confidence: medium") && world.in_project("status --porcelain 05-knowledge").is_empty()
    );
    world.ok("undo");
    assert_eq!(read(&file), "Carts are in `src/cart.rs`.\n");
}

#[test]
fn a_part_can_be_swept_and_an_unverifiable_note_keeps_its_confidence() {
    let world = swept_world();
    world.write(
        "reference_board.md",
        "---\nmetadata:\n  type: reference\n  confidence: low # doubted\n---\nSee PAY-12.\n",
    );
    world.land("sweep --type reference");
    assert!(
        world.read("reference_board.md").contains("confidence: low # doubted\n  last_verified")
            && !world.read("user_role.md").contains("confidence")
    );
    world.ok("sweep feedback_auth");
    assert_eq!(world.decisions(), ["Correct src/auth.rs in feedback_auth.md"]);
}
