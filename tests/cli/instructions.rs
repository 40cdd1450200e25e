//! `CLAUDE.md`, `AGENTS.md`, rules and skills.

use crate::world::*;

/// A project with these files and no store, after `src/auth.rs` has moved and the importer has gone.
fn project_with(files: &[(&str, &str)]) -> World {
    let world = World::new();
    files.iter().for_each(|(path, text)| write(world.project.join(path), text));
    world.commit("Add instructions");
    world.sh("mkdir lib; git mv src/auth.rs lib/session.rs; git rm -q scripts/import.py; git commit -qm Tidy");
    world
}

/// The files that have the hint for a claim that a guard has capped.
fn hinted(world: &World) -> Vec<String> {
    let mut found =
        world.findings(|finding| finding["rule"] == "unproven-reference" && finding["evidence"]["commit"].is_string());
    found.dedup();
    found.iter().map(|finding| finding.replace("unproven-reference ", "")).collect()
}

const STALE: &str = "Sessions are opened in `src/auth.rs`.\n";

#[test]
fn every_kind_of_file_is_found_and_other_peoples_are_not() {
    let ours = [
        ".claude/CLAUDE.md",
        ".claude/agents/a.md",
        ".claude/commands/git/c.md",
        ".claude/rules/r.md",
        ".claude/skills/ship/SKILL.md",
        ".clinerules",
        ".cursor/rules/a.mdc",
        ".cursorrules",
        ".github/copilot-instructions.md",
        ".github/instructions/a.instructions.md",
        ".windsurfrules",
        "AGENTS.override.md",
        "CLAUDE.local.md",
        "GEMINI.md",
        "web/AGENTS.md",
    ];
    let others = [
        "vendor/x/CLAUDE.md",
        "templates/AGENTS.md",
        "tests/__fixtures__/a/CLAUDE.md",
        "docs/_archive/CLAUDE.md",
        "docs/guide.md",
    ];
    let files: Vec<_> = ours.iter().chain(&others).map(|path| (*path, STALE)).collect();
    let world = project_with(&[&files[..], &[(".gitignore", "CLAUDE.local.md\n")]].concat());
    assert_eq!(world.warnings(), ours.map(|path| format!("moved-reference {path}")));
    world.run("").exits(1).says("no memory store");
}

#[test]
fn a_correction_lands_in_place_and_is_taken_back() {
    let world = project_with(&[("AGENTS.md", &format!("---\nname: guide\n---\n{STALE}"))]);
    world.sh("ln -s AGENTS.md CLAUDE.md; git add -A; git commit -qm Link; echo '// mine' >> src/cart.rs");
    let before = read(world.project.join("AGENTS.md"));
    assert_eq!(world.warnings(), ["moved-reference AGENTS.md"]);
    world.ok("sync").says("nothing to land");
    world.run("sync --keep-review").exits(2);
    world.land("sweep");
    assert_eq!(read(world.project.join("CLAUDE.md")), before.replace("src/auth.rs", "lib/session.rs"));
    assert_eq!(world.in_project("diff --name-only HEAD~1 HEAD"), "AGENTS.md");
    assert_eq!(world.in_project("status --porcelain").trim(), "M src/cart.rs");
    world.ok("undo");
    assert_eq!(read(world.project.join("AGENTS.md")), before);
}

#[test]
fn no_command_is_advised_that_a_project_with_only_instruction_files_would_refuse() {
    let world = project_with(&[("CLAUDE.md", STALE)]);
    world.ok("init").says("need no set-up");
    world.run("archive CLAUDE.md").exits(2).says("for instruction files use fix");
    world.sh("echo Unsaved. >> CLAUDE.md");
    world.ok("fix").says("The file has uncommitted changes").omits("memtriage apply").omits("undone");
}

#[test]
fn a_persons_own_work_is_neither_committed_nor_pushed() {
    let world = project_with(&[("CLAUDE.md", STALE), ("AGENTS.md", STALE)]);
    world.sh("git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin main");
    let pushed = world.in_project("rev-parse origin/main");
    world.sh("echo Draft. >> AGENTS.md; git commit -qam Draft; echo Unsaved. >> CLAUDE.md");
    world.ok("sweep").says("CLAUDE.md has uncommitted changes");
    world.ok("sync").says("Not pushed");
    assert_eq!(world.in_project("ls-remote origin main").split('\t').next(), Some(&*pushed));
    assert_eq!(read(world.project.join("CLAUDE.md")), format!("{STALE}Unsaved.\n"));
    assert!(read(world.project.join("AGENTS.md")).contains("lib/session.rs"));
    assert!(!world.in_project("log --all -p").contains("Unsaved"));
}

#[test]
fn imports_globs_links_and_commands_are_claims() {
    let world = World::new();
    let files = [
        ("Makefile", "seed:\n\ttrue\n"),
        ("docs/style.md", "Short functions. @../CLAUDE.md @../../outside.md\n\nTotals are in `src/cart.rs`.\n"),
        ("docs/old.md", "Rounding is always done at the very end.\n"),
        (
            "CLAUDE.md",
            "@docs/style.md @docs/old.md `@docs/no.md`\n\n```sh\nmake seed\n```\n\n```text\nsrc/auth.rs\n```\n",
        ),
        (".cursor/rules/a.mdc", "---\nglobs: *.py,src/**/*.{rs,toml}\n---\nBe brief.\n"),
        ("web/AGENTS.md", "See [the cart](../src/cart.rs), and `scripts/import.py`.\n"),
        ("web/scripts/import.py", "print('the web one')\n"),
    ];
    files.iter().for_each(|(path, text)| write(world.project.join(path), text));
    world.commit("Add instructions");
    world.sh("git mv src lib; git mv docs/old.md docs/new.md; git rm -q scripts/import.py; echo all: > Makefile");
    world.commit("Tidy");
    world.land("sweep");
    let now = |path: &str| read(world.project.join(path));
    assert!(now("CLAUDE.md").starts_with("@docs/style.md @docs/new.md ") && now("CLAUDE.md").contains("\nsrc/auth.rs"));
    assert!(now("docs/style.md").contains("`lib/cart.rs`"));
    assert!(now(".cursor/rules/a.mdc").contains("globs: *.py,lib/**/*.{rs,toml}\n"));
    assert!(now("web/AGENTS.md").contains("(../lib/cart.rs)"));
    assert_eq!(world.warnings(), ["dead-reference CLAUDE.md"]);
    world.land("keep CLAUDE.md");
    world.ok("").says("no findings, 2 kept");
}

#[test]
fn a_dead_glob_is_left_to_a_person_and_a_dead_import_is_marked() {
    let rule = "---\ndescription: Importing\npaths:\n  - \"scripts/**/*.py\"\n---\nBe brief.\n";
    let world = project_with(&[(".claude/rules/a.md", rule), ("CLAUDE.md", "@scripts/import.py\n")]);
    world.run("").exits(1).says("scripts/import.py was deleted");
    world.ok("fix").says("git memtriage edit .claude/rules/a.md");
    world.ok("sync");
    assert_eq!(read(world.project.join(".claude/rules/a.md")), rule);
    assert_eq!(world.warnings(), ["dead-reference .claude/rules/a.md"]);
}

#[test]
fn the_advice_after_an_undo_pushes_it() {
    let world = project_with(&[("CLAUDE.md", STALE)]);
    world.sh("git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin HEAD");
    world.land("fix");
    let said = world.ok("undo").all();
    world.sh(said.lines().find_map(|line| line.strip_prefix("To push it: ")).unwrap());
    assert_eq!(world.in_project("rev-parse HEAD"), world.in_project("rev-parse @{upstream}"));
}

#[test]
fn a_look_covers_both_and_a_flag_narrows_a_decision() {
    let world = World::new();
    write(world.project.join("CLAUDE.md"), STALE);
    world.commit("Add instructions");
    let world = world.rotten().initialized();
    for command in ["audit", "impact HEAD"] {
        let both = world.json(command);
        assert_eq!(column(&both["instructions"]["findings"], "note"), ["CLAUDE.md"]);
        assert!(!column(&both["findings"], "note").contains(&"CLAUDE.md".into()));
    }
    assert!(world.json(&format!("--store {}", world.store.display()))["instructions"].is_null());
    world.ok("hook warn").says("- CLAUDE.md:1: src/auth.rs is now src/session.rs");
    world.ok("prune");
    world.ok("sweep --instructions").says("diff --instructions");
    world.run("archive CLAUDE.md --instructions").exits(2).says("never stamped, moved");
    world.ok("sync --instructions").says("To take back: git memtriage undo --instructions");
    world.run("drop 1 --instructions").exits(2).says("`git memtriage undo --instructions`");
    assert!(read(world.project.join("CLAUDE.md")).contains("src/session.rs") && world.has("project_import.md"));
}

#[test]
fn a_cut_file_and_a_link_out_get_findings() {
    let long = "Keep each function short and plain.\n".repeat(600);
    let world = project_with(&[("AGENTS.md", &long), ("web/AGENTS.md", &long), ("CLAUDE.md", "")]);
    world.sh("echo 'A private `src/auth.rs`.' > ~/private.md; ln -s ~/private.md GEMINI.md");
    assert_eq!(world.warnings(), ["invalid GEMINI.md", "over-budget web/AGENTS.md"]);
    world.run("").omits("A private");
    world.sh("rm ~/private.md");
    world.run("").says("is a link to a file that is not there");
}

#[test]
fn a_teammate_without_a_store_can_commit() {
    let world = World::new();
    world.sh("git rm -q src/auth.rs");
    world.ok("validate --staged").says("nothing to check");
    world.ok("impact").says("nothing to check");
}

#[test]
fn sarif_points_at_the_changed_line_too() {
    let world = project_with(&[("CLAUDE.md", "Always go through `add_to_cart()`.\n")]);
    world.sh("echo 'pub fn put() {}' > src/cart.rs; git commit -qam Rename");
    let run = &world.run("impact HEAD --format sarif").exits(1).json()["runs"][0];
    let file = |number: usize| &run["results"][number]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!([file(0), file(1)], ["CLAUDE.md", "src/cart.rs"]);
    assert!(run["tool"]["driver"]["rules"][0]["fullDescription"]["text"].is_string());
}

#[test]
fn a_name_that_lives_on_elsewhere_is_not_dead() {
    let world = project_with(&[
        (".claude/commands/ship.md", "Tag it.\n"),
        (".claude/commands/basket.md", "List the basket.\n"),
        (".claude/commands/lint.md", "Run every linter.\n"),
        ("src/chat.rs", "const USAGE: &str = \"/basket add ITEM\";\n"),
        ("CLAUDE.md", "Use the `ship` skill. Shoppers type `/basket`. Run `/lint` often.\n"),
        ("web/AGENTS.md", "Users keep their own files in `scripts/`.\n"),
    ]);
    world
        .sh("git rm -qr .claude; mkdir -p .agents/skills/ship; echo Release with care. > .agents/skills/ship/SKILL.md");
    world.commit("Clear the commands");
    assert_eq!(column(&world.json("audit")["findings"], "subject"), ["/lint"]);
}

#[test]
fn a_line_is_as_old_as_it_was_in_the_file_that_it_came_from() {
    let world = project_with(&[("CLAUDE.md", "Prices come in through `scripts/import.py` each night.\n")]);
    world.sh("git mv CLAUDE.md AGENTS.md; git commit -qm Rename");
    assert_eq!(world.warnings(), ["dead-reference AGENTS.md"]);
}

#[test]
fn the_name_of_the_package_is_no_file() {
    let package = r#"{"name": "tally.js", "bin": {"tally": "cli.js"}}"#;
    let text = "Install it with `npm i -g tally.js`.\nTotals are in `sums.js`.\n";
    let world = project_with(&[("package.json", package), ("tally.js", "a"), ("sums.js", "b"), ("AGENTS.md", text)]);
    world.sh("git rm -q tally.js sums.js; git commit -qm 'Drop both'");
    assert_eq!(world.warnings(), ["dead-reference AGENTS.md"]);
    world.run("").says("sums.js");
}

#[test]
fn a_skill_may_speak_of_any_project() {
    let text = "Start from `import.py`.\nSessions are opened in `src/auth.rs`.\n";
    let long = "A rule for any project.\n".repeat(2000);
    let files = [(".claude/skills/a/SKILL.md", text), (".claude/skills/a/AGENTS.md", &long), ("CLAUDE.md", text)];
    assert_eq!(
        project_with(&files).warnings(),
        ["dead-reference CLAUDE.md", "moved-reference .claude/skills/a/SKILL.md", "moved-reference CLAUDE.md"]
    );
}

#[test]
fn a_review_offers_no_stamp_against_a_proof() {
    project_with(&[("CLAUDE.md", STALE)]).answer("review", "q\n").says("(f) fix").omits("(y) verify");
}

#[test]
fn an_instruction_that_is_older_than_its_file_is_a_template() {
    let world = World::new();
    write(world.project.join("AGENTS.md"), "The steps of a plan are in its `steps.py`.\n");
    world.sh("git add -A; git commit -q --date=2026-02-01T12:00Z -m Rules
        mkdir plans; echo 1 >plans/steps.py; git add -A; git commit -q --date=2026-03-01T12:00Z -m Plan
        git rm -qr plans; git commit -q --date=2026-04-01T12:00Z -m Done");
    world.ok("--hints").says("was written before there was such a file");
}

#[test]
fn the_installed_hook_covers_them_with_a_store_and_without() {
    for has_store in [false, true] {
        let world = project_with(&[("CLAUDE.md", "The cart is in `src/cart.rs`.\n")]);
        if has_store {
            world.note("user_a.md", "Likes tea.");
        }
        world.ok("init --impact-hook --agent-hooks --man");
        world.shell("git mv src/cart.rs src/basket.rs; git commit -m Rename").exits(0).says("is now src/basket.rs");
    }
}

#[test]
fn a_name_that_any_library_may_have_is_a_hint() {
    let names = "pub struct Context;\npub struct TabsList;\npub fn order_id() {}\n";
    let world = project_with(&[
        ("src/ui.rs", names),
        ("src/list.swift", "var body: some View {\n    LazyStack(spacing: 8) {\n    }\n}\n"),
        (
            "CLAUDE.md",
            "Keep the user in a `Context`.\nHide all keys (order_id, say).\nLong lists are in `LazyStack`.\n",
        ),
        (".claude/skills/any/SKILL.md", "Put each tab in a `TabsList`.\n"),
        ("AGENTS.md", "Tabs are drawn by `TabsList`.\n"),
    ]);
    world.change(&[("src/ui.rs", ""), ("src/list.swift", "")]);
    assert_eq!(world.warnings(), ["dead-reference AGENTS.md"]);
    assert_eq!(hinted(&world), [".claude/skills/any/SKILL.md", "CLAUDE.md"]);
}

#[test]
fn a_tree_that_is_a_sample_is_a_hint() {
    let tree = |more: &str| format!("\n\n```\nsrc/\n├── auth.rs\n{more}└── cart.rs\n```\n");
    let invented = "├── foo.rs\n├── bar.rs\n├── baz.rs\n";
    let world = project_with(&[
        ("CLAUDE.md", &format!("Layout:{}", tree(""))),
        ("AGENTS.md", &format!("Recommended layout:{}", tree(""))),
        ("GEMINI.md", &format!("Layout:{}", tree(invented))),
    ]);
    assert_eq!(world.warnings(), ["moved-reference CLAUDE.md"]);
    assert_eq!(hinted(&world), ["AGENTS.md", "GEMINI.md"]);
}

#[test]
fn a_path_that_was_written_long_after_its_file_went_means_another() {
    let world = project_with(&[("CLAUDE.md", "Run `scripts/import.py` for the prices.\n")]);
    write(world.project.join("AGENTS.md"), "- `src/auth.rs`: where a new service keeps the sign-in, and more.\n");
    write(world.project.join("CLAUDE.md"), "Run `scripts/import.py` for the prices, and for the stock.\n");
    world.sh("git add -A; git commit -q --date=2099-01-01T12:00Z -m Rules");
    assert!(!world.warnings().contains(&"moved-reference AGENTS.md".to_string()));
    world.run("--hints").says("was written after the change");
}

#[test]
fn what_is_built_put_away_or_called_otherwise_is_not_dead() {
    let world = project_with(&[
        ("dist/schema.json", "{\"title\": \"shop\"}\n"),
        (".claude/commands/shop/push.md", "Push the branch.\n"),
        (".claude/agents/a.md", "Look in `.claude/commands/` of the project.\n"),
        ("CLAUDE.md", "The build goes to `dist/`.\nFinish with `/shop:push`.\n"),
        ("archive/plan/CLAUDE.md", STALE),
        ("cli/agent_templates/AGENTS.md", STALE),
    ]);
    world.sh("git mv dist schemas; echo dist/ > .gitignore; git rm -qr .claude/commands");
    world.change(&[(".claude/skills/push/SKILL.md", "---\nname: shop:push\n---\nLint, test and publish.\n")]);
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn a_key_in_another_manifest_and_a_second_version_are_true() {
    let world = project_with(&[
        ("package.json", "{\n  \"wireVersion\": 2,\n  \"dependencies\": {\"react\": \"18.2.0\"}\n}\n"),
        ("CLAUDE.md", "We use React 18/19.\nBump `wireVersion` in `package.json` with care.\n"),
    ]);
    world.change(&[
        ("package.json", "{\n  \"dependencies\": {\"react\": \"19.1.0\"}\n}\n"),
        ("server/package.json", "{\n  \"wireVersion\": 2\n}\n"),
        ("server/check.js", "export const wireVersion = manifest.wireVersion;\n"),
    ]);
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn a_path_that_only_shows_the_form_is_a_hint() {
    let fence = |lines: &str| format!("```sh\n{lines}\n```\n");
    let world = project_with(&[
        ("CLAUDE.md", &fence("# Load the prices\npython scripts/import.py")),
        ("AGENTS.md", &fence("# Check a single file\nruff scripts/import.py\nvim src/auth.rs")),
        ("GEMINI.md", "Lint one file: `ruff scripts/import.py`.\n"),
        (".claude/agents/a.md", "- Code location: src/auth.rs:45\n\nThe tool looks in `./scripts`.\n"),
    ]);
    assert_eq!(world.warnings(), ["dead-reference CLAUDE.md"]);
    assert_eq!(hinted(&world), [".claude/agents/a.md", "AGENTS.md", "GEMINI.md"]);
}

#[test]
fn a_condition_and_a_stand_in_for_a_secret_claim_nothing() {
    let text = "If `cache/a.json` doesn't exist, make it.\n\nAuthorization: Bearer eyJhbGciOiJIUzI1NiIs...\n\n";
    let world = project_with(&[("CLAUDE.md", &format!("{text}Never write postgres://user:password123@host/db.\n"))]);
    world.change(&[("cache/a.json", "{}")]);
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn what_a_command_makes_or_any_project_may_keep_is_a_hint() {
    let records = "Decisions are listed by `docs/adr/index.md`.\n";
    let world = project_with(&[
        ("out/plan/run.js", "start()\n"),
        ("docs/adr/index.md", "We round once.\n"),
        ("api/infra/config/a.py", "DEBUG = False\n"),
        ("api/AGENTS.md", "Keep settings in `infra/config`.\n"),
        (".claude/commands/export.md", "Create the `out/plan/` folder.\n\nThe entry is `out/plan/run.js`.\n"),
        (".claude/commands/any.md", records),
        (".claude/commands/ours.md", &format!("{records}The cart is in `src/cart.rs`.\n")),
    ]);
    world.sh("git rm -qr out docs; mkdir api/src; git mv api/infra api/src; git commit -qm Clear");
    assert_eq!(world.warnings(), ["dead-reference .claude/commands/ours.md"]);
    assert_eq!(hinted(&world), [".claude/commands/any.md", ".claude/commands/export.md"]);
}

#[test]
fn a_folder_that_is_only_empty_for_now_is_a_hint() {
    let world = project_with(&[
        ("docs/drafts/a.md", "A draft.\n"),
        ("src/hooks/a.ts", "one()\n"),
        ("src/jobs/a.ts", "two()\n"),
        ("entities/a.ts", "three()\n"),
        ("AGENTS.md", "Drafts are in `docs/drafts/`.\n\nNew hooks go in `src/hooks/`.\n\nA module has `entities/`.\n"),
        ("CLAUDE.md", "The queue runs `src/jobs/`.\n"),
    ]);
    world.sh("git rm -qr docs src/hooks src/jobs entities; git commit -qm Clear");
    assert_eq!(world.warnings(), ["dead-reference CLAUDE.md"]);
    assert_eq!(hinted(&world), ["AGENTS.md"]);
}

#[test]
fn words_that_came_after_the_change_are_a_hint_unless_they_are_a_whole_path() {
    let world = project_with(&[("README.md", "# Shop\n")]);
    world.change(&[
        ("AGENTS.md", "- `load_rows()` reads a file.\n"),
        ("CLAUDE.md", "- `scripts/import.py` reads a file.\n"),
    ]);
    assert_eq!(world.warnings(), ["dead-reference CLAUDE.md"]);
    assert_eq!(hinted(&world), ["AGENTS.md"]);
}

#[test]
fn a_worked_example_a_sibling_folder_and_a_routine_update_are_no_warning() {
    let manifest = |vite: &str| format!(r#"{{"dependencies": {{"vite": "{vite}"}}}}"#);
    let world = project_with(&[
        ("package.json", &manifest("8.0.10")),
        ("server/app.py", "serve()\n"),
        (".claude/commands/a.md", "The cart is in `src/cart.rs`.\n\n## Example\n\nOpen `src/auth.rs`.\n"),
        ("site/page/AGENTS.md", "It is served by `server/app.py`.\n"),
        ("CLAUDE.md", "We use Vite 8.0.10.\n\nThe database is postgres://shop:local_dev_password@localhost/shop.\n"),
    ]);
    world.sh("git mv server site");
    world.change(&[("package.json", &manifest("8.2.1"))]);
    assert_eq!(world.warnings(), [""; 0]);
    world.change(&[("package.json", &manifest("9.0.0"))]);
    assert_eq!(world.warnings(), ["contradicted CLAUDE.md"]);
}

#[test]
fn a_symbol_or_a_bare_name_is_a_warning_only_where_it_is_surely_meant() {
    let world = project_with(&[
        ("CLAUDE.md", "Rows come from `load_rows()`.\n"),
        ("AGENTS.md", "Always write `load_rows(path, strict=True)`.\n\nGive files short names: `import.py`.\n"),
        ("GEMINI.md", "## Naming\n\n- `load_rows()`\n"),
        ("web/AGENTS.md", "Rows come from `load_rows()`.\n"),
        (".claude/commands/a.md", "The cart is in `src/cart.rs`. Rows come from `load_rows()`.\n"),
        (".cursor/rules/a.mdc", "Rows come from `load_rows()`.\n"),
        (".claude/worktrees/old/CLAUDE.md", STALE),
    ]);
    assert_eq!(world.warnings(), ["dead-reference CLAUDE.md"]);
}

#[test]
fn an_output_and_a_name_that_is_still_in_its_folder_are_no_warning() {
    let world = project_with(&[
        ("output/run/summary.md", "Done.\n"),
        ("config/shop.json", "{}\n"),
        ("hooks/cart.ts", "useCart()\n"),
        ("hooks/AGENTS.md", "- `cart.ts` holds the cart.\n"),
        (
            "AGENTS.md",
            "Timings are in `output/run/summary.md`.\n\nSend `Bearer eyJhbGciOiJub25lIn0.eyJ1c2VyIjoiYTEifQ.`\n",
        ),
        ("CLAUDE.md", "Settings are in `config/shop.json`.\n"),
    ]);
    world.sh("git rm -qr output config; mkdir hooks/shop; git mv hooks/cart.ts hooks/shop; git commit -qm Clear");
    assert_eq!(world.warnings(), ["dead-reference CLAUDE.md"]);
}

#[test]
fn a_path_from_a_packages_root_is_true() {
    let world = project_with(&[
        ("docs/plan.md", "We round once.\n"),
        ("jobs/send.py", "send()\n"),
        ("core/.claude/agents/a.md", "See [the plan](docs/plan.md).\n"),
        ("AGENTS.md", "`apps/mail` has `jobs/send.py`.\n"),
        ("CLAUDE.md", "Mail is sent by `jobs/send.py`.\n"),
    ]);
    world.sh("mkdir -p apps/mail; git mv jobs apps/mail; git mv docs core; git commit -qm Split");
    assert_eq!(world.warnings(), ["moved-reference CLAUDE.md"]);
}

#[test]
fn a_task_that_was_ticked_off_and_a_scratch_file_are_no_warning() {
    let world = project_with(&[
        ("QUESTIONS.md", "Which tax rate?\n"),
        ("GEMINI.md", "When in doubt, flag it in `QUESTIONS.md`.\n"),
        ("AGENTS.md", "- [x] Import (2025-01-02): `scripts/import.py` reads a file.\n"),
        ("CLAUDE.md", "- [x] `scripts/import.py` reads a file.\n"),
    ]);
    world.sh("git rm -q QUESTIONS.md; git commit -qm Clear");
    assert_eq!(world.warnings(), ["dead-reference CLAUDE.md"]);
}

#[test]
fn a_folder_has_not_moved_to_where_its_last_file_was_put_away() {
    let world = project_with(&[
        ("docs/drafts/a.md", "A draft.\n"),
        ("docs/done/b.md", "A plan.\n"),
        ("docs/guide/c.md", "A guide.\n"),
        ("AGENTS.md", "Look at `docs/drafts/` first.\n"),
        ("CLAUDE.md", "Look at `docs/guide/` first.\n"),
    ]);
    world.sh("git mv docs/drafts/a.md docs/done; git mv docs/guide docs/manual; git commit -qm Clear");
    assert_eq!(world.warnings(), ["moved-reference CLAUDE.md"]);
}
