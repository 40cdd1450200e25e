//! Repairs, `drop`, `edit` and `undo` break nothing that worked, and take back nothing that was not asked for.

use crate::world::*;

#[test]
fn a_corrected_command_runs_the_file_that_moved() {
    let world = World::hosted();
    let guide = "Load with `cat scripts/import.py | wc -l`.\n\n```sh\ncat \"scripts/import.py\"\ncat ./scripts/import.py\n```\n";
    world.change(&[("CLAUDE.md", guide)]);
    world.sh("git mv scripts/import.py 'scripts/load (v2) & go.py'; git commit -qm Rename");
    world.ok("fix --instructions");
    world.ok("sync --instructions");
    let guide = read(world.project.join("CLAUDE.md"));
    world.shell(guide.split('`').nth(1).unwrap()).exits(0).says("2");
    for command in guide.lines().filter(|line| line.starts_with("cat")) {
        world.shell(command).exits(0).says("load_rows");
    }
}

#[test]
fn links_follow_a_corrected_heading() {
    let world = World::new();
    world.note("topics/project_login.md", "See [below](#in-srcauthrs).\n\n## In `src/auth.rs`\n\nSessions last a day.");
    world.note("user_role.md", "Owns [logins](topics/project_login.md#in-srcauthrs).");
    world.sh("git mv src/auth.rs src/session.rs; git commit -qm Rename");
    world.land("fix");
    assert!(world.read("topics/project_login.md").contains("(#in-srcsessionrs)"));
    assert!(world.read("user_role.md").contains("project_login.md#in-srcsessionrs"));
}

#[test]
fn a_persons_own_warning_stays() {
    let world = World::hosted();
    let commit = world.in_project("rev-parse --short HEAD");
    world.note(
        "project_cart.md",
        &format!("Carts are in `src/cart.rs`.\n\n> Moved in {commit}, 2026-01-01: `src/cart.rs`."),
    );
    world
        .note("project_login.md", "```sh\ncat src/auth.rs\n```\n\n> Out of date: `src/auth.rs`.\n\nSee `src/auth.rs`.");
    world.note("user_role.md", "Owns `src/cart.rs` (no longer true).");
    world.commit("Notes");
    let before = world.notes();
    world.land("fix");
    assert_eq!(world.notes(), before);
}

#[test]
fn a_note_that_is_imported_through_another_file_is_not_archived() {
    let world = World::hosted().rotten();
    world.change(&[("CLAUDE.md", "@docs/more.md\n"), ("docs/more.md", "Read @../.claude/memory/project_freeze.md\n")]);
    world.land("prune --delete");
    world.land("fix");
    assert!(world.has("project_freeze.md") && !world.has("project_import.md"));
}

#[test]
fn a_cited_subject_does_not_act_again_in_a_commit_or_a_pull_request() {
    let world = World::hosted().rotten();
    world.in_project("commit -q --amend -m 'Resolves shop/app#41 [no ci]'");
    world.commit("Notes");
    world.sh("git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin main");
    world.ok("fix");
    let published = world.json("publish");
    world.ok("sync --squash");
    world.ok("undo");
    let written = format!(
        "{} {}",
        published["body"],
        world.in_project(&format!("log --format=%B origin/{BRANCH} main --not main~2"))
    );
    assert!(written.contains("Resolves") && !written.contains("#41") && !written.contains("[no ci]"), "{written}");
}

#[test]
fn a_decision_keeps_its_number_until_the_review_ends() {
    let world = World::hosted().rotten();
    world.ok("fix");
    let numbered = |world: &World| {
        let decisions = world.json("status")["decisions"].as_array().unwrap().clone();
        Vec::from_iter(decisions.iter().map(|decision| format!("{} {}", decision["number"], decision["subject"])))
    };
    let first = numbered(&world);
    world.ok("drop 1");
    world.note("user_desk.md", "Sits by the window.");
    world.change(&[("src/cart.rs", "// more\n")]);
    world.ok("verify user_role.md");
    world.ok("drop 3");
    let last = numbered(&world);
    assert!([1, 3, 4].iter().all(|place| last.contains(&first[*place])), "{first:#?} {last:#?}");
    assert!(!last.contains(&first[0]) && !last.contains(&first[2]), "{last:#?}");
}

#[test]
fn edit_from_stdin_keeps_the_form_of_the_file_and_the_open_repair() {
    let world = World::new();
    let text = note_text("feedback_auth.md", "Ask before you change `src/auth.rs`.\n\nZoë knows why.");
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes))
    };
    world.note("feedback_auth.md", "");
    world.write("feedback_auth.md", utf16(&text));
    world.sh("git mv src/auth.rs src/session.rs; git commit -qm Rename");
    world.ok("fix");
    let edited = text.replace("knows why", "wrote it");
    world.answer("edit feedback_auth.md --stdin", &edited).exits(0);
    world.ok("sync");
    assert_eq!(world.notes()["feedback_auth.md"], utf16(&edited.replace("auth.rs", "session.rs")));
}

#[test]
fn undo_takes_no_older_review_for_one_that_a_teammate_squashed() {
    let world = World::hosted().rotten();
    world.commit("Notes");
    world.sh("git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin main");
    world.land("archive user_role.md");
    world.sh("git clone -q ~/remote.git ~/mate; cd ~/mate; git memtriage fix");
    world.sh("cd ~/mate; git merge -q --squash $(git branch --list 'memory-review/*'); git commit -qm 'Tidy (#9)'; git push -q");
    world.in_project("pull -q");
    world.run("undo");
    assert!(!world.has("user_role.md"));
}

#[test]
fn a_note_with_more_claims_than_are_checked_says_so() {
    let world = World::new();
    world.note("reference_map.md", &String::from_iter((0..21_000).map(|number| format!("- `src/m{number}.rs`\n"))));
    assert_eq!(world.findings(|finding| finding["rule"] == "advice"), ["advice reference_map.md"]);
}

#[test]
fn a_warm_cache_gives_the_findings_of_a_cold_one() {
    let world = World::new();
    world.change(&[("src/cart.rs", "pub fn empty_cart() {}\n")]);
    for words in ["The `add_to_cart` table.", "Call `add_to_cart()`.", "See `cart::add_to_cart` in `src/cart.rs`."] {
        world.bare_note("project_cart.md", words);
        let warm = world.json("audit")["findings"].clone();
        world.sh("rm -rf ~/.cache");
        assert_eq!(warm, world.json("audit")["findings"]);
    }
}
