//! What an agent really loads and runs.

use crate::world::*;

fn hints(world: &World) -> Vec<String> {
    column(&world.json("audit")["findings"], "message")
}

#[test]
fn a_hook_or_a_link_that_leads_nowhere_is_a_warning_that_can_be_kept() {
    let world = World::new();
    let settings = r#"{"hooks": {"Stop": [{"hooks": [
        {"command": "python3 \"$CLAUDE_PROJECT_DIR\"/scripts/import.py"}, {"command": "test -f src/auth.rs && src/auth.rs"}]}]}}"#;
    world.change(&[
        ("CLAUDE.md", "Be brief.\n"),
        (".claude/settings.json", settings),
        ("books/ship/SKILL.md", "Ship it.\n"),
    ]);
    world.sh("mkdir .claude/skills; ln -s ../../books/ship .claude/skills; git add -A; git commit -qm Link");
    assert_eq!((world.warnings(), &world.json("audit")["notes"]), (vec![], &2.into()));
    world.sh("git rm -q scripts/import.py src/auth.rs; git mv books plays; git commit -qm Tidy");
    assert_eq!(world.warnings(), ["dead-reference .claude/settings.json", "moved-reference .claude/skills/ship"]);
    world.run("").says(".claude/settings.json:2").says("so the command fails");
    world.ok("fix");
    assert_eq!(world.decisions(), [""; 0]);
    world.land(&format!("keep {}", world.finding("dead-reference")["id"].as_str().unwrap()));
    assert_eq!(world.warnings(), ["moved-reference .claude/skills/ship"]);
    assert_eq!(read(world.project.join(".claude/settings.json")), settings);
}

#[test]
fn a_file_that_is_hidden_or_left_behind_gets_a_hint() {
    let world = World::new();
    let text = "# Shop\n\n- Write dates as year, month and day.\n- Always squash a pull request.\n";
    world.change(&[("CLAUDE.md", text), ("AGENTS.md", text)]);
    assert_eq!(hints(&world), [""; 0]);
    world.sh("sed -i.old s/Always/Never/ CLAUDE.md; rm CLAUDE.md.old; git commit -qam Keep --date=2099-01-01T00:00:00");
    assert!(matches!(&hints(&world)[..], [hint] if hint.starts_with("was a copy of CLAUDE.md")), "{:?}", hints(&world));
    world.change(&[("AGENTS.md", "Start the database before the tests.\n")]);
    assert!(matches!(&hints(&world)[..], [hint] if hint.contains("loads CLAUDE.md in its place")));
    world.change(&[("CLAUDE.md", "AGENTS.md")]);
    assert!(matches!(&hints(&world)[..], [hint] if hint.contains("write @AGENTS.md")));
    world.change(&[("CLAUDE.md", "@AGENTS.md\n")]);
    assert_eq!(hints(&world), [""; 0]);
    world
        .ok("--verbose")
        .says("Claude Code loads 1 KB at the start: AGENTS.md, CLAUDE.md")
        .says("Codex loads 1 KB at the start: AGENTS.md");
}

#[test]
fn codex_has_a_limit_that_can_be_set_and_an_override() {
    let world = World::new();
    world.change(&[("AGENTS.md", &"Be brief.\n".repeat(300))]);
    assert_eq!(world.warnings(), [""; 0]);
    world.change(&[(".codex/config.toml", "project_doc_max_bytes = 2048\n")]);
    assert_eq!(world.warnings(), ["over-budget AGENTS.md"]);
    world.change(&[("AGENTS.override.md", "Be kind.\n")]);
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn what_kiro_and_opencode_name_is_checked() {
    let world = World::new();
    world.change(&[
        (".kiro/steering/a.md", "See #[[file:docs/kiro.md]] and #[[file:scripts/import.py]].\n"),
        ("opencode.json", r#"{"instructions": ["docs/open*.md"]}"#),
        ("docs/kiro.md", "Totals are in `src/cart.rs`.\n"),
        ("docs/opencode.md", "Totals are in `src/cart.rs`.\n"),
        ("docs/other.md", "Totals are in `src/cart.rs`.\n"),
    ]);
    world.change(&[("src/cart.rs", ""), ("scripts/import.py", "")]);
    let files = [".kiro/steering/a.md", "docs/kiro.md", "docs/opencode.md"];
    assert_eq!(world.warnings(), files.map(|file| format!("dead-reference {file}")));
}

#[test]
fn an_import_of_kiro_is_a_file_of_this_project_whatever_its_name() {
    let world = World::new();
    world.change(&[(".kiro/steering/a.md", "Follow #[[file:api.yaml]].\n"), ("api.yaml", "a: 1\n")]);
    world.change(&[("api.yaml", "")]);
    assert_eq!(world.warnings(), ["dead-reference .kiro/steering/a.md"]);
}

#[test]
fn the_stores_of_gemini_and_of_a_moved_serena_are_found() {
    for (store, setting, text) in [
        (".gemini/tmp/shop/memory", ".gemini/tmp/shop/.project_root", None),
        (
            "serena/shop/memories",
            ".serena/serena_config.yml",
            Some("project_serena_folder_location: ~/serena/$projectFolderName"),
        ),
    ] {
        let mut world = World::new();
        world.store = world.home.join(store);
        write(world.home.join(setting), text.unwrap_or(world.project.to_str().unwrap()));
        write(world.home.join("serena/shop/project.yml"), "");
        world.note("user_cart.md", "Totals are in `src/cart.rs`.");
        world.age_notes();
        world.sh("git mv src/cart.rs src/basket.rs; git commit -qm Basket");
        assert_eq!(world.warnings(), ["moved-reference user_cart.md"], "{store}");
    }
}
