//! Each agent's own habits.

use crate::world::*;

fn hook(world: &World, event: &str, session: &str, source: &str) {
    let input = format!(r#"{{"session_id":"{session}","hook_event_name":"{event}","source":"{source}"}}"#);
    world.answer("hook snapshot", &input).exits(0);
}

#[test]
fn a_session_keeps_its_writes_through_compaction_and_another_start() {
    let world = World::new().rotten().initialized();
    hook(&world, "SessionStart", "aaaa", "startup");
    world.note("project_one.md", "Written first.");
    hook(&world, "SessionStart", "aaaa", "compact");
    world.note("project_two.md", "Written later.");
    hook(&world, "SessionStart", "bbbb", "startup");
    hook(&world, "Stop", "aaaa", "");
    world.ok("undo aaaa");
    assert!(!world.has("project_one.md") && !world.has("project_two.md"));
}

#[test]
fn a_store_for_several_projects_is_judged_by_none() {
    let world = World::new().rotten();
    let is_judged = || world.warnings().contains(&"dead-reference project_import.md".into());
    write(world.project.join(".claude/settings.json"), r#"{"autoMemoryDirectory": "./notes"}"#);
    assert!(is_judged());
    let twin = world.home.join("code.shop");
    std::fs::create_dir(&twin).unwrap();
    for (name, folder) in [("a", &world.project), ("b", &twin)] {
        write(world.store.with_file_name(format!("{name}.jsonl")), format!("{{\"cwd\":\"{}\"}}\n", folder.display()));
    }
    assert!(!is_judged());
    std::fs::rename(&world.store, world.home.join("all")).unwrap();
    write(world.home.join(".claude/settings.json"), r#"{"autoMemoryDirectory": "~/all"}"#);
    assert!(!is_judged() && world.warnings().contains(&"past-dated project_freeze.md".into()));
}

#[test]
fn what_the_agent_or_a_skill_opens_is_no_orphan() {
    let world = World::new();
    write(world.project.join(".claude/skills/resume/SKILL.md"), "Start with STATE.md in the memory folder.\n");
    world.commit("Add a skill");
    world.note("user_role.md", "Leads the payments team.");
    for path in ["STATE.md", "MEMORY_older.md", "logs/today.md", "team/a.md", "lost.md"] {
        world.write(path, format!("A line of its own in {}.\n", path.len()));
    }
    assert_eq!(world.findings(|finding| finding["rule"] == "orphan-note"), ["orphan-note lost.md"]);
}

#[test]
fn serenas_links_are_checked_and_its_archive_is_not_listed() {
    let world = World::with_store(".serena/memories");
    world.write("core.md", "Read `mem:tax` and `mem:global/style`.\n");
    world.write("tax.md", "Prices are stored net.\n");
    world.write("style.md", "Link to a note, e.g. `mem:web/core`.\n\nAvoid a link like `mem:web/bugs` alone.\n");
    world.commit("Add notes");
    world.ok("");
    world.land("archive tax");
    assert_eq!(world.warnings(), ["broken-link core.md"]);
    assert!(!files_under(&world.store).keys().any(|path| path.contains("tax") && path.ends_with(".md")));
    world.land("restore tax");
    assert_eq!(world.read("tax.md"), "Prices are stored net.\n");
}

#[test]
fn a_subagents_index_counts_its_comments_and_openclaw_cuts_a_file() {
    let index = format!("{}- A fact.\n", "<!-- aside -->\n".repeat(200));
    let world = World::with_store(".claude/agent-memory");
    world.write("tester/MEMORY.md", &index);
    assert_eq!(world.warnings(), ["over-budget tester/MEMORY.md"]);
    let mut world = World::new();
    write(world.home.join(".openclaw-work/workspace/USER.md"), "Likes tea.\n".repeat(2000));
    world.env.push(("OPENCLAW_PROFILE", "work".into()));
    assert_eq!(world.warnings(), ["over-budget USER.md"]);
}

#[test]
fn stores_are_found_by_a_bare_repository_and_by_geminis_marker() {
    let world = World::new();
    world.sh("git clone -q --bare . ~/shop.git; git -C ~/shop.git worktree add -q ~/work main");
    let store = world.home.join(".claude/projects").join(slug(&world.home.join("shop.git"))).join("memory");
    write(store.join("MEMORY.md"), "- A fact.\n");
    assert_eq!(world.json(&format!("--project {}/work", world.home.display()))["store"], store.to_str().unwrap());
    write(world.home.join(".gemini/tmp/shop/.project_root"), world.project.to_str().unwrap());
    write(world.home.join(".gemini/tmp/shop/memory/GEMINI.md"), "- A fact.\n");
    world.ok("").says(".gemini/tmp/shop/memory");
}

#[test]
fn a_stray_index_above_the_subagents_makes_no_orphan_and_nor_does_a_retired_one() {
    let world = World::with_store(".claude/agent-memory");
    world.write("MEMORY.md", "- A fact.\n");
    world.write("tester/MEMORY.md", "- [Tea](tea.md)\n");
    world.write("tester/tea.md", "Likes tea.\n");
    world.write("tester/cake.md", "Bakes on Fridays.\n");
    assert_eq!(world.warnings(), ["orphan-note tester/cake.md"]);
    world.write("tester/MEMORY.md", "<!-- DEPRECATED: see the wiki -->\n");
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn a_folder_that_the_index_names_has_no_orphans() {
    let world = World::new();
    world.note("user_a.md", "Likes tea.");
    world.write("old/user_b.md", note_text("user_b.md", "Liked coffee."));
    assert_eq!(world.warnings(), ["orphan-note old/user_b.md"]);
    world.append("MEMORY.md", "Older notes are in `old/`.\n");
    assert_eq!(world.warnings(), [""; 0]);
}
