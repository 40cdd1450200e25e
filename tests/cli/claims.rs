//! Each case is a sentence, and the verdict on its first claim after the project has changed.

use crate::world::*;

#[track_caller]
fn expect(world: &World, cases: &[(&str, &str)]) {
    for (number, (sentence, _)) in cases.iter().enumerate() {
        world.note(&format!("project_n{number}.md"), sentence);
    }
    let verdict = |number: usize| {
        column(&world.json(&format!("show project_n{number}.md"))["claims"], "verdict")
            .first()
            .cloned()
            .unwrap_or("none".into())
    };
    let wrong: Vec<_> = cases
        .iter()
        .enumerate()
        .map(|(number, case)| (case, verdict(number)))
        .filter(|(case, found)| case.1 != found)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn put(world: &World, files: &[(&str, &str)]) {
    files.iter().for_each(|(path, text)| write(world.project.join(path), text));
}

#[test]
fn paths_in_every_spelling() {
    let world = World::new();
    put(
        &world,
        &[
            ("lib/big.rs", "fn one() {}\n"),
            ("docs/old/a.txt", "a"),
            ("data/users.json", "{}"),
            ("local.cfg", "x"),
            ("src/db.js", "open('data/users.json')"),
        ],
    );
    world.commit("More");
    world.in_project("rm -rq scripts docs lib data local.cfg");
    put(
        &world,
        &[("lib/big/one.rs", "fn one() {}\n"), ("lib/big/two.rs", "fn two() {}\n"), (".gitignore", "local.cfg\n")],
    );
    world.in_project("mv src/auth.rs src/login.rs");
    world.commit("Reshape");
    let absolute = format!("See {}/scripts/import.py here.", world.project.display());
    expect(
        &world,
        &[
            ("See `src/cart.rs`.", "holds"),
            ("See `cart.rs`.", "holds"),
            ("See `src/*.rs`.", "holds"),
            ("See scripts/import.py for it.", "gone"),
            ("See `./scripts/import.py:12`.", "gone"),
            ("See `scripts\\import.py`.", "gone"),
            ("See `scripts/import.py::load_rows`.", "gone"),
            ("See `docs/old/`.", "gone"),
            ("导入脚本在scripts/import.py里。", "gone"),
            (&absolute, "gone"),
            ("See `/Users/someone/dev/shop/scripts/import.py`.", "gone"),
            ("See `src/auth.rs#L2`.", "moved"),
            ("See `lib/big.rs`.", "moved"),
            ("See `src/planned.rs`.", "unverifiable"),
            ("See `local.cfg`.", "unverifiable"),
            ("See `data/users.json`.", "unverifiable"),
            ("```\npython scripts/import.py\n```", "unverifiable"),
            ("Send it as `text/html`.", "none"),
        ],
    );
}

#[test]
fn a_note_that_knows_misleads_no_one() {
    let world = World::new().rotten();
    expect(
        &world,
        &[
            ("We deleted `scripts/import.py` in May.", "historical"),
            ("`scripts/import.py` no longer exists.", "historical"),
            ("~~`scripts/import.py`~~", "historical"),
            ("Never run `scripts/import.py`.", "historical"),
            ("`scripts/import.py` must not be used.", "historical"),
            ("Rows came by `scripts/import.py`. That script has since been deleted.", "historical"),
            ("The billing repository has its own `scripts/import.py`.", "historical"),
            ("The legacy loader reads its rows in `scripts/import.py`.", "historical"),
            ("`src/auth.rs` → `src/session.rs`", "historical"),
            ("删 scripts/import.py,不留别名。", "historical"),
            ("`scripts/import.py` wurde gelöscht.", "historical"),
            ("## Removed\n\n- `scripts/import.py`", "historical"),
            ("Before you finish:\n\n- Run `scripts/import.py`.", "gone"),
            ("The manual step no longer exists, replaced by `scripts/import.py`.", "gone"),
        ],
    );
    world.note(
        "project_other.md",
        "The other repo is `/Users/someone/dev/warehouse`. It loads with `scripts/import.py`.",
    );
    assert_eq!(column(&world.json("show project_other.md")["claims"], "verdict").last().unwrap(), "unverifiable");
}

#[test]
fn among_many_missing_files_an_ignored_one_is_still_left_alone() {
    let world = World::new();
    let files = Vec::from_iter((0..60).map(|number| format!("lib/part{number}.{}", ["rs", "py"][number % 2])));
    files.iter().for_each(|file| write(world.project.join(file), file));
    world.commit("Add the parts");
    world.in_project("rm -rq lib");
    put(&world, &[(".gitignore", "*.py\n!part1.py\n")]);
    world.commit("Make the parts at run time");
    world.note("project_parts.md", &String::from_iter(files.iter().map(|file| format!("- Read `{file}`.\n"))));
    let wanted = (0..60).map(|number| if number % 2 == 0 || number == 1 { "gone" } else { "unverifiable" });
    assert_eq!(column(&world.json("show project_parts.md")["claims"], "verdict"), Vec::from_iter(wanted));
}

#[test]
fn names_commands_versions_and_lines() {
    let world = World::new();
    let package = |scripts: &str| format!(r#"{{"scripts": {{{scripts}}}, "dependencies": {{"react": "^19.0.0"}}}}"#);
    put(
        &world,
        &[("package.json", &package(r#""seed": "x", "test": "x""#)), ("Makefile", "deploy:\n\ttrue\nall:\n\ttrue\n")],
    );
    put(
        &world,
        &[
            ("cli.py", "parser.add_argument('--force-sync')\nkey = os.environ['SHOP_KEY']\n"),
            ("node_modules/x/package.json", &package(r#""dev": "x""#)),
            ("scripts/Check.java", "class Check { void run() {\n    assertThrows(boom);\n} }\n"),
        ],
    );
    world.commit("More");
    world.in_project("rm -rq cli.py scripts node_modules");
    put(
        &world,
        &[
            ("package.json", &package(r#""test": "x""#)),
            ("Makefile", "all:\n\ttrue\n"),
            ("CHANGELOG.md", "load_rows"),
            (".claude/skills/ship-it/SKILL.md", "x"),
        ],
    );
    world.commit("Less");
    expect(
        &world,
        &[
            ("Call `add_to_cart()`.", "holds"),
            ("Call `load_rows()`.", "gone"),
            ("Call `useEffect`.", "unverifiable"),
            ("Write names in `snake_case`.", "none"),
            ("Call `assertThrows()`.", "unverifiable"),
            ("Pass `--force-sync`.", "gone"),
            ("Set `SHOP_KEY`.", "gone"),
            ("Run `npm run seed`.", "gone"),
            ("Run `npm run dev`.", "unverifiable"),
            ("Run `make deploy`.", "gone"),
            ("Run `make all`.", "holds"),
            ("We use React 17.", "contradicted"),
            ("We use React 19.", "holds"),
            ("Use the `/ship-it` skill.", "holds"),
            ("Work on the branch `feature/elsewhere`.", "unverifiable"),
        ],
    );
    for (sentence, is_gone) in [
        ("Run `bun run sync --force-sync`.", true),
        ("Run `bun run react --force-sync`.", false),
        ("Run `pytest lib/cli.py::load_rows`.", true),
        ("Run `pytest tests/test_any.py::load_rows`.", false),
    ] {
        world.note("project_run.md", sentence);
        let claims = &world.json("show project_run.md")["claims"];
        assert_eq!(column(claims, "verdict").last().unwrap() == "gone", is_gone, "{sentence}: {claims}");
    }
    world.note("project_line.md", "See `src/cart.rs:400`.");
    assert!(world.warnings().contains(&"contradicted project_line.md".into()));
}

#[test]
fn only_a_deadline_expires_and_an_ambiguous_one_waits() {
    expect(
        &World::new(),
        &[
            ("The freeze lasts until 2026-12-01.", "gone"),
            ("The deadline is 3 March 2026.", "gone"),
            ("The deadline is 2027-01-01.", "holds"),
            ("Sprint 14 ends 2026-11-20.", "gone"),
            ("Frozen until Friday, 2026-06-19.", "gone"),
            ("Frozen until the end of June 2026.", "gone"),
            ("Decided on 2026-03-01.", "none"),
        ],
    );
    let world = World::new();
    world.note("project_due.md", "The report is due 03/04/2026.");
    world.ok("--today 2026-03-20");
    world.run("--today 2026-04-04").exits(1).says("past-dated");
}

#[test]
fn a_line_written_after_the_deletion_is_about_it_but_an_import_dates_nothing() {
    let world = World::hosted().rotten();
    world.commit("Import the notes");
    world.append("user_role.md", "Wrote `scripts/import.py`.\n");
    world.commit("Note more");
    let warnings = world.warnings();
    assert!(
        warnings.contains(&"dead-reference project_import.md".into())
            && !warnings.contains(&"dead-reference user_role.md".into()),
        "{warnings:?}"
    );
    let world = World::new().rotten();
    assert_eq!(world.warnings(), world.initialized().warnings());
}

#[test]
fn nothing_that_a_note_names_is_run_or_opened() {
    let world = World::new();
    world.shell("mkfifo pipe.txt").exits(0);
    world.note(
        "project_trap.md",
        "Run `touch ran` and `$(touch ran)`; read `pipe.txt:3`, `/dev/zero` and [it](/dev/stdin).",
    );
    world.ok("audit");
    assert!(!world.project.join("ran").exists());
}

#[test]
fn a_product_that_is_still_a_dependency_is_no_dead_symbol() {
    let world = World::new();
    let manifest = r#"{"dependencies": {"bugjar": "^2.1.0"}}"#;
    world.change(&[("package.json", manifest), ("src/report.ts", "export class BugJar {}\nexport class LogJar {}\n")]);
    world.change(&[
        ("pyproject.toml", "[tool.shop]\nrequest_timeout = 30\n"),
        ("src/wait.py", "REQUEST_TIMEOUT = 30\n"),
    ]);
    world.note("user_product.md", "Errors go to BugJar.");
    world.note("user_class.md", "Errors go through `BugJar`.");
    world.note("user_other.md", "Logs go to LogJar.");
    world.note("user_wait.md", "Set REQUEST_TIMEOUT first.");
    world.age_notes();
    world.change(&[("src/report.ts", "import 'bugjar';\n"), ("src/wait.py", "pass\n")]);
    assert_eq!(world.warnings(), ["class", "other", "wait"].map(|note| format!("dead-reference user_{note}.md")));
}

#[test]
fn a_source_file_that_has_become_a_pipe_or_a_device_is_not_read() {
    let world = World::new().rotten();
    let warnings = world.warnings();
    world.change(&[("src/piped.rs", "fn piped() {}\n"), ("src/endless.rs", "fn endless() {}\n")]);
    world.sh("rm src/piped.rs; mkfifo src/piped.rs; ln -sf /dev/zero src/endless.rs");
    world.note("user_rows.md", "Rows come from `piped()`.");
    assert_eq!(world.warnings(), warnings);
}

#[test]
fn a_cue_about_something_else_excuses_nothing() {
    expect(
        &World::new().rotten(),
        &[
            ("- `scripts/import.py` → the row loader", "gone"),
            ("## Order history\nThe page is fed by `scripts/import.py`.", "gone"),
            ("- `scripts/import.py` - removed items are purged here", "gone"),
            ("使用 `scripts/import.py` 删除重复的行。", "gone"),
            ("`scripts/import.py` no longer reads the header.", "gone"),
            ("## OldLoader — removed\n\nRows come from `scripts/import.py`.", "gone"),
            ("`scripts/import.py` 已删除。", "historical"),
            ("In the upstream repo, `src/auth.rs` sets the timeout.", "historical"),
            ("On the `release/1.x` branch it is in `src/auth.rs`.", "historical"),
            ("A stray line was placed in `scripts/import.py`.", "historical"),
            ("Examples seen:\n- `load_rows()` passes on an empty file", "historical"),
        ],
    );
}

#[test]
fn a_date_or_a_version_that_is_no_premise_gives_no_warning() {
    let world = World::new();
    put(&world, &[("package.json", r#"{"dependencies": {"react": "19.0.0"}}"#)]);
    world.commit("More");
    let sentences = [
        "Orders created until 2026-02-01 have no currency.",
        "Queries must use the old table for rows dated before 2026-02-01.",
        "Rechnungen bis zum 31.01.2026 liegen im alten Schema.",
        "Deploys are frozen until 2026-03-15.\n\nUpdate: extended, and still in force.",
        "Until 2026-03-01 we billed in dollars.",
        "The deadline of 2026-06-30 was met.",
        "The fiscal year ends 2026-03-31, as every year.",
        "The carrier's service uses React 16.",
        "Once we are on React 20, remove the shim.",
        "The vendor is slow because their frontend uses React 16.",
    ];
    sentences.iter().enumerate().for_each(|(number, sentence)| world.note(&format!("project_n{number}.md"), sentence));
    world.note("project_ship.md", "We are aiming to ship by 2026-04-15.");
    world.note("project_stopp.md", "Keine Merges bis zum 31.01.2026.");
    assert_eq!(world.warnings(), ["past-dated project_ship.md", "past-dated project_stopp.md"]);
}

#[test]
fn a_split_is_followed_and_an_ambiguous_name_is_not_corrected() {
    let world = World::new();
    put(&world, &[("lib/big.rs", "fn big() {}\n"), ("a/conf.py", "a = 1\n"), ("b/conf.py", "b = 2\n")]);
    world.commit("More");
    world.in_project("rm -q lib/big.rs b/conf.py");
    put(&world, &[("lib/big/one.rs", "fn one() {}\n"), ("lib/big/two.rs", "fn two() {}\n")]);
    world.commit("Split");
    world.in_project("mv lib core");
    world.in_project("mv a/conf.py a/settings.py");
    world.commit("Move");
    world.note("project_paths.md", "See `lib/big.rs` and `conf.py`.");
    world.run("").says("lib/big.rs is now the folder core/big/").says("fits several old files");
    assert_eq!(world.initialized().json("sweep")["corrections"].as_array().unwrap().len(), 1);
}

#[test]
fn a_namespace_is_no_folder_and_a_file_of_keys_may_be_ignored_in_a_new_place() {
    let world = World::new();
    world.change(&[("app/Forms/Fields/Phone.php", "<?php\n"), ("old/keys.json", "a\n"), ("old/menu.json", "b\n")]);
    world.in_project("rm -rq app old");
    world.change(&[(".gitignore", "ios/config/keys.json\n")]);
    expect(
        &world,
        &[
            (r"Fields come from `Forms\Fields\`.", "none"),
            (r"Fields are in `app\Forms\Fields\`.", "gone"),
            ("Keys are in `keys.json`.", "unverifiable"),
            ("Menus are in `menu.json`.", "gone"),
        ],
    );
}

#[test]
fn a_name_that_only_a_diagram_had_was_never_code() {
    let world = World::new();
    world
        .change(&[("docs/flow.mermaid", "graph TD\n  CartStore --> Till\n"), ("src/till.ts", "class TillDrawer {}\n")]);
    world.in_project("rm -q docs/flow.mermaid src/till.ts");
    world.commit("Tidy");
    expect(&world, &[("Carts are kept in `CartStore`.", "unverifiable"), ("Cash is in `TillDrawer`.", "gone")]);
}

#[test]
fn a_folder_whose_last_file_joined_another_is_only_empty_wherever_the_file_went_later() {
    let world = World::new();
    world.change(&[
        ("CLAUDE.md", "Held orders: `orders/held/`.\n\nSent orders: `orders/sent/`.\n"),
        ("orders/held/a.yaml", "item: lamp\n"),
        ("orders/open/b.yaml", "item: desk\n"),
        ("orders/sent/c.yaml", "item: chair\n"),
    ]);
    for step in ["orders/held/a.yaml orders/open/a.yaml", "orders/open orders/march", "orders/sent orders/shipped"] {
        world.in_project(&format!("mv {step}"));
        world.commit("Move");
    }
    let audit = world.json("audit --instructions");
    let warnings = audit["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "warning");
    assert_eq!(Vec::from_iter(warnings.map(|finding| &finding["line"])), [3]);
}
