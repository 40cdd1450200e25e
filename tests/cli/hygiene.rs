use serde_json::{Value, json};

use crate::world::*;

fn record(world: &World, session: &str, day: &str, mut line: Value) {
    line["timestamp"] = format!("{day}T10:00:00.000Z").into();
    line["cwd"] = world.project.to_str().into();
    world.append(&format!("../{session}.jsonl"), &format!("{line}\n"));
}

fn used(world: &World, session: &str, day: &str, note: &str) {
    let block = json!({ "type": "tool_use", "name": "Read", "input": { "file_path": world.store.join(note) } });
    record(world, session, day, json!({ "type": "assistant", "message": { "content": [block] } }));
}

fn said(world: &World, session: &str, day: &str, words: &str) {
    record(world, session, day, json!({ "type": "user", "message": { "role": "user", "content": words } }));
}

fn rule(world: &World, name: &str, description: &str) {
    world.note(name, "");
    let body = format!(
        "{description}. I want my reviews short.\n\n**Why:** we lost a day in May.\n**How to apply:** when you open \
            a pull request."
    );
    world.write(name, format!("---\nname: {description}\ndescription: {description}\ntype: feedback\n---\n{body}\n"));
}

fn standing(world: &World, note: &str) -> Value {
    world.json("classify")["notes"].as_array().unwrap().iter().find(|row| row["note"] == note).unwrap().clone()
}

fn lived_in() -> World {
    let world = World::new().rotten();
    rule(&world, "feedback_tests.md", "Never mock the database in integration tests");
    used(&world, "a", "2026-12-24", "user_role.md");
    record(
        &world,
        "a",
        "2026-12-10",
        json!({
            "type": "attachment",
            "attachment": { "memories": [{ "path": world.store.join("project_freeze.md") }] },
        }),
    );
    let our_output = json!([{ "type": "tool_result", "content": format!("{}/project_import.md: dead-reference", world.store.display()) }]);
    record(&world, "a", "2026-12-24", json!({ "type": "user", "message": { "content": our_output } }));
    said(&world, "a", "2026-12-10", "No, don't mock the database here.");
    said(&world, "b", "2026-12-20", "I told you not to mock the database in tests!");
    world.append("../b.jsonl", "{\"type\":\"from-the-future\"}\n{\"type\":\"assistant\",\"mess");
    world.initialized()
}

#[test]
fn classes_come_from_real_use() {
    let world = lived_in();
    let classified = world.json("classify");
    let rows = column(&classified["notes"], "note")
        .into_iter()
        .zip(column(&classified["notes"], "class"))
        .map(|(note, class)| format!("{class} {note}"));
    let expected = [
        "WARM feedback_auth.md",
        "ENFORCE feedback_tests.md",
        "WARM project_freeze.md",
        "STALE project_import.md",
        "WARM reference_board.md",
        "HOT user_role.md",
        "STALE project_plan.md",
    ];
    assert_eq!(
        (rows.collect::<Vec<_>>(), &classified["skipped_lines"]),
        (expected.map(String::from).to_vec(), &1.into())
    );
    world.ok("classify").says("\"No, don't mock the database here.\" (2026-12-10)").says("healthy in size");
    let saved =
        world.ok("classify --save").out.lines().last().unwrap().replace("Saved ~", world.home.to_str().unwrap());
    insta::assert_snapshot!(read(saved).split("\n<!--").next().unwrap());
    world.run("audit --format markdown").says("## 5. Unused\n\n- [feedback_auth.md]");
    world.land("archive --stale");
    assert!(!world.has("project_import.md") && world.has("project_freeze.md"));
}

#[test]
fn without_a_record_of_the_last_weeks_nothing_is_stale() {
    let world = World::new().rotten().initialized();
    used(&world, "a", "2026-10-01", "user_role.md");
    assert_eq!(standing(&world, "project_import.md")["class"], "UNKNOWN");
    world.ok("archive --stale").says("No note is STALE");
    world.write("sessions/2026-12-10.md", "Talked about the freeze.\n");
    assert_eq!(
        (&standing(&world, "project_import.md")["class"], &standing(&world, "project_freeze.md")["class"]),
        (&"STALE".into(), &"HOT".into())
    );
}

#[test]
fn one_slip_or_the_users_word_is_enough_and_a_snapshot_remembers() {
    let world = World::new().rotten();
    rule(&world, "feedback_force.md", "Never force push a shared branch");
    rule(&world, "feedback_logs.md", "Keep customer names out of logs");
    world.shell(&format!("touch -t 202601010000 {}/feedback_logs.md", world.store.display()));
    said(&world, "a", "2026-12-20", "That force push to a shared branch must not happen again.");
    said(&world, "a", "2026-12-21", "You forgot: no customer names in logs.");
    let world = world.initialized();
    world.ok("snapshot");
    std::fs::remove_file(world.store.join("../a.jsonl")).unwrap();
    world.ok("classify").says("the user said \"That force push").says("a slip despite the note");
}

#[test]
fn promote_and_demote_change_only_their_block() {
    let world = lived_in();
    let rules = world.home.join(".claude/CLAUDE.md");
    write(&rules, "# Mine\r\n\r\n## Hard Overrides\r\n\r\n### Own — rule\r\nStay.\r\n\r\n## Later\r\n");
    world.answer("promote", "n\n").exits(0).says("+### Feedback — Never mock");
    assert!(world.decisions().is_empty());
    world.answer("promote", "y\n").exits(0);
    world.ok("diff").says("+++ ~/.claude/CLAUDE.md");
    let edited = read(&rules) + "Added meanwhile.\r\n";
    write(&rules, &edited);
    world.ok("sync");
    let block = "Stay.\r\n\r\n### Feedback — Never mock the database in integration tests\r\nNever mock the database \
        in integration tests.\r\n**Why:** we lost a day in May.\r\n**How to apply:** when you open a pull \
        request.\r\n";
    assert_eq!(read(&rules), edited.replace("Stay.\r\n", block));
    assert!(
        world.read("enforce-log.md").contains("2026-12-25 promoted feedback_tests.md")
            && world.has("feedback_tests.md")
    );
    world.ok("promote feedback_tests").says("would change nothing");
    world.ok("demote --today 2027-02-01").says("No note is a candidate");
    world.answer("demote --today 2027-03-01", "y\n").exits(0).says("no slip on record");
    world.ok("sync");
    assert_eq!(read(&rules), edited);
    world.git("revert --no-edit HEAD");
    world.ok("sync");
    assert!(read(&rules).contains(block));
}

#[test]
fn a_lesson_of_three_sessions_gets_an_index_line() {
    let world = lived_in();
    world.write("lessons/retry.md", "# Retry uploads\n\nUploads fail at night.\n");
    ["a", "c"].iter().for_each(|session| used(&world, session, "2026-12-20", "lessons/retry.md"));
    world.answer("promote", "n\n").omits("retry");
    used(&world, "d", "2026-12-21", "lessons/retry.md");
    world.answer("promote", "n\ny\n").exits(0).says("seen in 3 sessions");
    world.ok("sync");
    assert!(world.read("MEMORY.md").contains("(lessons/retry.md)"));
}

#[test]
fn graduate_writes_a_document_once() {
    let world = lived_in();
    write(world.project.join("05-knowledge/.keep"), "");
    write(world.project.join("sources/.keep"), "");
    world.run("graduate project_freeze").exits(2).says("deadline");
    world.answer("graduate", "y\n").exits(0);
    assert!(world.git(&format!("log -1 {BRANCH}")).contains("built-in"));
    world.ok("sync");
    let file = world.project.join("sources/memory-graduate-2026-12-25-feedback-tests.md");
    insta::assert_snapshot!(read(&file).replace(&slug(&world.project), "SLUG"));
    assert!(
        world.read("feedback_tests.md").contains("graduated: 2026-12-25")
            && world.read("MEMORY.md").contains("a note (graduated 2026-12-25)")
    );
    world.ok("graduate feedback_tests").says("would change nothing");
    world.ok("undo");
    assert!(!file.exists());
}

#[test]
fn only_the_users_own_config_names_a_writer() {
    let world = lived_in();
    world.write(".memtriage.toml", "writer = 'touch ran'\n");
    world.ok("graduate user_role");
    assert!(!world.project.join("ran").exists());
    write(world.home.join(".config/memtriage/config.toml"), "writer = 'tr a-z A-Z'\n");
    world.ok("graduate feedback_tests");
    world.ok("diff 2").says("+NEVER MOCK THE DATABASE");
    assert!(world.git(&format!("log -1 {BRANCH}")).contains("`tr a-z A-Z`"));
    write(world.home.join(".config/memtriage/config.toml"), "writer = 'exec sleep 60'\nwriter_timeout = 0\n");
    world.ok("graduate feedback_auth").says("gave no answer");
}

fn crowded(notes: usize) -> World {
    let world = World::new();
    world.write("MEMORY.md", "<!-- generated by a hook -->\n# Memory\n\n## All\n");
    (0..notes).for_each(|number| {
        world.note(
            &format!("{}_n{number}.md", if number % 4 == 0 { "feedback" } else { "project" }),
            &format!("Fact w{number}x."),
        )
    });
    world.initialized()
}

#[test]
fn compact_archives_the_least_valuable_and_stops() {
    crowded(40).ok("compact").says("nothing to compact");
    let world = crowded(210);
    used(&world, "a", "2026-12-24", "project_n1.md");
    world.write("project_n209.md", note_text("project_n209.md", "Frozen until 2026-01-01."));
    world.age_notes();
    world.ok("compact").says("214 -> 181 lines (-33)");
    let decisions = world.decisions();
    assert!(
        decisions[0] == "Archive project_n209.md"
            && decisions.iter().all(|subject| subject.starts_with("Archive project") && !subject.ends_with("_n1.md"))
    );
}

#[test]
fn compact_splits_what_it_may_not_archive() {
    for (world, more) in
        [(crowded(400), String::new()), (crowded(3), format!("- [long](project_n1.md) {}\n", "word ".repeat(6000)))]
    {
        world.append("MEMORY.md", &more);
        let before = world.notes();
        world.land("compact");
        assert_eq!(world.warnings(), [""; 0]);
        assert!(
            world.read("MEMORY.md").starts_with("<!-- generated by a hook -->\n# Memory\n")
                && before.keys().all(|note| world.has(note))
        );
        assert!(
            world.read("MEMORY.md").contains("(feedback_n0.md)")
                && world.read("MEMORY.md").contains("(index-project.md)")
        );
        world.ok("undo");
        assert_eq!(world.notes(), before);
    }
}

#[test]
fn a_rule_keeps_its_meaning_when_it_is_promoted_or_graduates() {
    let world = World::new();
    world.note("feedback_git.md", "These are forbidden:\n\n- Push to main\n- Delete remote branches");
    world.note("feedback_db.md", "Tests must hit a real database in Phase I. Run them at https://example.com/?who=me.");
    let world = world.initialized();
    world.ok("promote feedback_git feedback_db");
    world.ok("graduate feedback_git feedback_db");
    let diff = world
        .ok("diff")
        .says("+These are forbidden: Push to main; Delete remote branches.\n")
        .says("+Tests must hit a real database in Phase I.\n");
    diff.omits("agent delete").omits("Phase the").omits("who=the");
}

#[test]
fn neither_praise_nor_one_dead_path_changes_a_class() {
    let world = World::new().rotten();
    rule(&world, "feedback_tests.md", "Never mock the database in integration tests");
    world.shell(&format!("touch -t 202601010000 {}/feedback_tests.md", world.store.display()));
    world.note(
        "project_shape.md",
        "Orders are events. Stock is a view. Prices are in cents. Mail is queued. A sketch is in `scripts/import.py`.",
    );
    said(&world, "a", "2026-12-20", "Great, the integration tests hit the database. Never mind the mock.");
    assert_eq!(
        ["feedback_tests.md", "project_shape.md"].map(|note| standing(&world, note)["class"].clone()),
        ["WARM", "WARM"]
    );
}
