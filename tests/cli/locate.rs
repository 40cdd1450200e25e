use std::path::Path;

use crate::world::*;

#[track_caller]
fn finds_from(world: &World, folder: &Path) {
    let found = World::finish(world.command(PROGRAM).current_dir(folder).args(["--format", "json"]), "").json();
    assert_eq!(found["store"], world.store.to_str().unwrap());
}

#[test]
fn from_subfolders_worktrees_and_the_store_itself() {
    let world = World::new().rotten();
    world.in_project("worktree add -q ../side");
    for folder in [world.project.join("src"), world.home.join("code/side"), world.store.clone()] {
        finds_from(&world, &folder);
    }
}

#[test]
fn where_settings_put_it() {
    let mut world = World::new();
    world.store = world.home.join("config/projects").join(slug(&world.project)).join("memory");
    world.env.push(("CLAUDE_CONFIG_DIR", world.home.join("config").display().to_string()));
    world.note("user_role.md", "Leads payments.");
    finds_from(&world, &world.project);
    world.store = world.home.join("notes");
    world.note("user_role.md", "Leads payments.");
    write(world.project.join(".claude/settings.local.json"), r#"{"autoMemoryDirectory": "~/notes"}"#);
    finds_from(&world, &world.project);
}

#[test]
fn every_agents_layout() {
    let layouts = [
        ("docs/memory", "MEMORY.md"),
        (".claude/agent-memory", "tester/MEMORY.md"),
        (".serena/memories", "style.md"),
        ("memory-bank", "progress.md"),
        ("../../.gemini", "GEMINI.md"),
        ("../../.openclaw/workspace", "MEMORY.md"),
        ("../../.hermes/memories", "USER.md"),
        ("../../.codex/memories", "MEMORY.md"),
        ("../../.letta/agents/one/memory", "human.md"),
        ("../../.claude/memory-shared", "memories/user_role.md"),
    ];
    for (store, file) in layouts {
        let mut world = World::with_store(store);
        world.write(file, "Likes short answers.\n");
        world.store = world.store.canonicalize().unwrap();
        finds_from(&world, &world.project);
    }
}

#[test]
fn each_agent_gets_its_own_care() {
    let serena = World::with_store(".serena/memories");
    serena.write("style.md", "Use tabs.\n");
    assert!(serena.warnings().is_empty());
    let cline = World::with_store("memory-bank");
    cline.write("progress.md", "The import runs from `scripts/import.py`.\n");
    cline.in_project("rm -q scripts/import.py");
    cline.in_project("commit -qm Drop");
    cline.ok("prune").says("Nothing to prune");
    cline.run("archive progress.md").exits(2);
    let codex = World::with_store("../../.codex/memories");
    codex.write("MEMORY.md", "Likes short answers.\n");
    codex.run("init").exits(2).says("only looked at");
}

#[test]
fn an_empty_or_wrong_folder_is_an_error() {
    let world = World::new();
    world.run("").exits(2).says("found no agent memory").says("--store");
    std::fs::create_dir_all(&world.store).unwrap();
    for command in ["audit", "init", "validate", "classify", "prune --dry-run"] {
        world.run(command).exits(2).says("holds no notes");
    }
    world.run("--store nowhere").exits(2).says("there is no store at");
}

#[test]
fn a_store_that_its_repository_ignores_gets_its_own() {
    let world = World::hosted().rotten();
    write(world.project.join(".gitignore"), ".claude/\n");
    let world = world.initialized();
    assert!(world.has(".git"));
    world.land("prune");
    assert_eq!(world.in_project("log -1 --format=%s"), "Drop the importer");
}

#[test]
fn a_stranded_store_is_listed_and_adopted() {
    let mut world = World::new().rotten();
    world.note("user_desk.md", "Sits by `src/cart.rs`.");
    let (old, before, moved) = (world.store.clone(), world.notes(), world.home.join("work/shop"));
    std::fs::create_dir(world.home.join("work")).unwrap();
    std::fs::rename(&world.project, &moved).unwrap();
    (world.store, world.project) = (world.home.join(".claude/projects").join(slug(&moved)).join("memory"), moved);
    let listed = &world.json("stores")["stores"][0];
    assert_eq!(
        (&listed["stranded"], &listed["notes"], &listed["likely_home"]),
        (&true.into(), &6.into(), &world.project.to_str().unwrap().into())
    );
    world.ok(&format!("adopt {}", old.display())).says("6 notes to adopt");
    world.ok("drop --all");
    world.note("user_role.md", "Another text under the same name.");
    world.land(&format!("adopt {}", old.display()));
    assert!(world.read("user_role.md").contains("Another") && world.read("user_role-2.md").contains("payments"));
    assert!(world.read("MEMORY.md").contains("(user_role-2.md)"));
    world.ok(&format!("adopt {}", old.display())).says("0 notes to adopt");
    assert_eq!(files_under(&old), before);
    assert_eq!(world.json("audit --all")["stores"].as_array().unwrap().len(), 2);
}

#[test]
fn only_memory_is_committed_from_an_agents_config_folder() {
    let world = World::with_store("../../.gemini");
    ["GEMINI.md", ".env", "tmp/chat.json", "extensions/notes.md"]
        .iter()
        .for_each(|file| world.write(file, "Private.\n"));
    assert_eq!(world.initialized().git("ls-files"), ".gitattributes\nGEMINI.md\narchive/.ignore\nquarantine/.ignore");
}

#[test]
fn undoing_the_first_adoption_is_no_loss() {
    let (old, world) = (World::new().rotten(), World::new());
    world.land(&format!("adopt {}", old.store.display()));
    world.ok("undo");
    world.run("audit").exits(2).says("holds no notes").omits("undo");
    world.run("sync").exits(2).says("holds no notes");
    world.git("revert --no-edit HEAD");
    std::fs::remove_dir_all(&world.store).unwrap();
    world.run("sync").exits(2).says("git memtriage undo");
}
