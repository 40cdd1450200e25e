//! What `sync` and `publish` hold back as things stand at the push, for a store in the code and for one with its own repository.

use crate::world::*;

/// A store whose notes are on `~/remote.git`.
fn pushed(world: World) -> World {
    let world = world.rotten();
    if world.store.starts_with(&world.project) {
        world.commit("Notes");
    } else {
        world.ok("init");
    }
    world.git(&format!("init -q --bare {}/remote.git", world.home.display()));
    world.git(&format!("remote add origin {}/remote.git", world.home.display()));
    world.git("push -qu origin main");
    world
}

/// Tries a case with each layout and each command that pushes.
fn in_each_way(case: impl Fn(&World, &str) + Sync) {
    std::thread::scope(|scope| {
        for (layout, make) in [("hosted", World::hosted as fn() -> World), ("own", World::new)] {
            let case = &case;
            let both = move || ["sync", "publish"].map(|push| case(&pushed(make()), push));
            std::thread::Builder::new().name(layout.into()).spawn_scoped(scope, both).unwrap();
        }
    });
}

/// Every object of the remote, in small letters.
fn sent(world: &World) -> String {
    world.shell("git -C ~/remote.git cat-file --batch-all-objects --batch").exits(0).out.to_lowercase()
}

/// A note as it stands on the branch that the command pushes to.
fn arrived(world: &World, push: &str, note: &str) -> String {
    let branch = if push == "sync" { "main" } else { BRANCH };
    let folder = world.git("rev-parse --show-prefix");
    world.shell(&format!("git -C ~/remote.git show {branch}:{folder}{note}")).out
}

#[track_caller]
fn require_ordinary_work(world: &World, push: &str) {
    assert!(arrived(world, push, "feedback_auth.md").contains("src/session.rs"), "{push}");
    assert!(arrived(world, push, "user_desk.md").contains("window"), "{push}");
    assert!(arrived(world, push, "MEMORY.md").contains("user_desk.md"), "{push}");
}

#[test]
fn a_note_that_is_withdrawn_after_its_repair_stays_here() {
    for withdrawal in ["echo 'project_offer.md' >> $(git rev-parse --git-path info/exclude)", "rm project_offer.md"] {
        in_each_way(|world, push| {
            world.note("user_desk.md", "Sits by the window.");
            world.note("project_offer.md", "The walrus offer is signed in `src/auth.rs`. It is not public yet.");
            world.age_notes();
            world.ok("fix");
            world.sh(&format!("cd {}; {withdrawal}", world.store.display()));
            world.ok(push);
            require_ordinary_work(world, push);
            assert!(!sent(world).contains("walrus"), "{push}: {withdrawal}");
            if withdrawal.starts_with("echo") {
                world.ok("sync");
                assert!(world.has("project_offer.md") && world.read("MEMORY.md").contains("project_offer"));
                assert!(!sent(world).contains("project_offer"), "{push}");
            }
        });
    }
}

#[test]
fn a_note_that_is_ignored_after_it_was_put_away_stays_here() {
    in_each_way(|world, push| {
        world.note("user_desk.md", "Sits by the window.");
        world.note("project_offer.md", "The walrus offer is on hold until 2026-03-01.");
        world.note("user_pay.md", "Earns a narwhal a year.");
        world.ok("fix");
        world.ok("quarantine user_pay.md");
        world.write(".gitignore", "project_offer.md\nuser_pay.md\n");
        world.ok(push);
        require_ordinary_work(world, push);
        assert!(!sent(world).contains("walrus") && !sent(world).contains("narwhal"), "{push}");
    });
}

#[test]
fn a_filter_that_is_set_during_a_review_covers_its_archives_and_messages() {
    in_each_way(|world, push| {
        world.note("user_desk.md", "Sits by the window.");
        world.note("project_offer.md", "The walrus offer is on hold until 2026-03-01.");
        world.note("user_pay.md", "Earns a narwhal a year.");
        world.ok("fix");
        world.ok("edit user_pay.md --replace 'a narwhal' 'two narwhals'");
        world.cipher(true);
        world.append(".gitattributes", "project_offer.md filter=crypt\nuser_pay.md filter=crypt\n");
        world.ok(push);
        require_ordinary_work(world, push);
        assert!(!sent(world).contains("walrus") && !sent(world).contains("narwhal"), "{push}");
        assert_eq!(arrived(world, push, "project_freeze.md"), "", "the archive of a plain note was lost");
        assert!(
            arrived(world, push, "user_pay.md").starts_with("ENC") && world.read("user_pay.md").contains("narwhal")
        );
    });
}

#[test]
fn a_broken_note_waits_until_it_is_sent_on_purpose() {
    in_each_way(|world, push| {
        world.note("user_desk.md", "Sits by the window.");
        world.append("user_role.md", "<<<<<<< ours\nLeads sales.\n=======\nLeads support.\n>>>>>>> theirs\n");
        world.note("user_half.md", "");
        world.write("user_half.md", "---\nname: half\ndescription: Cut off\n");
        world.ok("fix");
        let ran = world.run(&format!("{push} --format json")).exits(1).says("--push-held");
        assert_eq!(ran.json()["not_pushed"], serde_json::json!(["user_half.md", "user_role.md"]));
        require_ordinary_work(world, push);
        assert!(!sent(world).contains("leads sales") && !arrived(world, push, "MEMORY.md").contains("user_half"));
        assert!(world.read("user_role.md").contains("Leads sales") && world.read("MEMORY.md").contains("user_half"));
        world.ok(&format!("{push} --push-held"));
        assert!(sent(world).contains("leads sales"), "{push}");
    });
}

#[test]
fn an_emptied_index_stays_on_this_machine_until_its_notes_are_listed_again() {
    for world in [pushed(World::hosted()), pushed(World::new())] {
        world.write("MEMORY.md", "");
        world.write("user_desk.md", "---\nname: desk\ndescription: Where\ntype: user\n---\nSits by the window.\n");
        world.run("sync").exits(1).says("MEMORY.md was not pushed: it is empty");
        assert!(
            arrived(&world, "sync", "MEMORY.md").contains("user_role.md") && sent(&world).contains("by the window")
        );
        world.land("fix");
        assert!(arrived(&world, "sync", "MEMORY.md").contains("user_desk.md"));
    }
}

#[test]
fn a_wipe_stays_on_this_machine_and_what_was_written_since_arrives() {
    in_each_way(|world, push| {
        world.sh(&format!("cd {}; rm project_*.md user_role.md reference_board.md", world.store.display()));
        world.note("user_desk.md", "Sits by the window.");
        world.ok("fix");
        world.run(push).exits(1).says("much of the store");
        require_ordinary_work(world, push);
        assert!(arrived(world, push, "user_role.md").contains("payments"), "{push}");
        assert!(arrived(world, push, "MEMORY.md").contains("user_role.md"), "{push}");
    });
}

#[test]
fn a_review_that_deletes_most_notes_is_no_wipe() {
    in_each_way(|world, push| {
        world.ok("prune --delete");
        world.ok("archive user_role.md reference_board.md");
        world.note("user_desk.md", "Sits by the window.");
        world.ok(push).omits("much of the store");
        assert_eq!(arrived(world, push, "user_role.md") + &arrived(world, push, "project_freeze.md"), "");
        world.ok("snapshot").omits("much of the store");
    });
}

#[test]
fn a_cloned_store_comes_back_with_what_it_had_not_pushed() {
    let first = World::new().rotten().initialized();
    let other = first.second_machine().initialized();
    other.note("user_desk.md", "Sits by the window.");
    other.ok("snapshot");
    let before = other.notes();
    std::fs::remove_dir_all(&other.store).unwrap();
    other.ok("undo");
    assert_eq!(other.notes(), before);
    other.ok("sync");
}

#[test]
fn what_has_landed_but_was_not_pushed_is_screened_too() {
    let receipts = serde_json::json!([{ "path": "src/session.rs", "quote": "let lifetime = 30" }]);
    let verdict = serde_json::json!({
        "note": "project_offer.md", "verdict": "false", "old": "walrus lifetime of 5", "new": "walrus lifetime of 30",
        "reason": "The walrus has more.", "receipts": receipts,
    });
    for change in ["echo project_offer.md >> .gitignore", "echo 'project_offer.md filter=crypt' >> .gitattributes"] {
        in_each_way(|world, push| {
            world.cipher(false);
            world.note("project_offer.md", "The offer has a walrus lifetime of 5 days.");
            world.answer("judge --verdicts -", &serde_json::json!({ "verdicts": [verdict] }).to_string()).exits(0);
            world.ok("sync --pull-only");
            world.sh(&format!("cd {}; {change}", world.store.display()));
            world.note("user_desk.md", "Sits by the window.");
            world.ok("fix");
            world.ok(push);
            require_ordinary_work(world, push);
            assert!(!sent(world).contains("walrus"), "{push}: {change}");
            world.ok("sync");
            assert!(!sent(world).contains("walrus"), "sync after {push}: {change}");
            assert!(world.read("project_offer.md").contains("walrus lifetime of 30"));
        });
    }
}

#[test]
fn sync_after_publish_gives_a_fork_its_branch() {
    let world = pushed(World::hosted());
    world.sh("git init -q --bare ~/fork.git; git remote add fork ~/fork.git; git config remote.pushDefault fork");
    world.in_project("config push.default current");
    world.ok("fix");
    world.ok("publish");
    world.ok("sync");
    world.shell("git -C ~/fork.git rev-parse main").exits(0).says(&world.in_project("rev-parse HEAD"));
}

#[test]
fn a_timer_never_spreads_a_wipe_and_the_other_machines_notes_still_come() {
    let first = World::new().rotten().initialized();
    let second = first.second_machine().initialized();
    std::fs::remove_dir_all(&first.store).unwrap();
    first.note("user_desk.md", "Sits by the window.");
    for round in 0..2 {
        second.note(&format!("user_round{round}.md"), "Written on the other machine.");
        second.ok("sync --keep-review");
        first.run("sync --keep-review").exits(1).says("much of the store");
    }
    second.ok("sync --keep-review");
    for note in ["user_role.md", "user_desk.md", "user_round1.md"] {
        assert!(second.has(note) && second.read("MEMORY.md").contains(note), "{note}");
    }
    first.ok("undo");
    first.ok("sync");
    second.ok("sync");
    assert!(first.has("user_role.md") && first.has("user_desk.md"));
    assert_eq!(first.notes(), second.notes());
}

#[test]
fn a_squashed_review_that_has_landed_is_screened_too() {
    for change in ["echo project_offer.md >> .gitignore", "echo 'project_offer.md filter=crypt' >> .gitattributes"] {
        for world in [World::hosted(), World::new()].map(pushed) {
            world.cipher(false);
            world.note("user_desk.md", "Sits by the window.");
            world.note("project_offer.md", "The walrus offer is open.");
            world.ok("fix");
            world.ok("edit project_offer.md --replace open signed --reason 'The walrus signed'");
            world.ok("sync --squash --pull-only");
            world.sh(&format!("cd {}; {change}", world.store.display()));
            world.ok("sync");
            require_ordinary_work(&world, "sync");
            assert!(!sent(&world).contains("walrus"), "{change}");
            assert!(world.read("project_offer.md").contains("signed"));
        }
    }
}

#[test]
fn the_copy_of_a_note_that_was_ignored_after_it_was_put_away_stays_here() {
    for verb in ["archive", "quarantine"] {
        let world = pushed(World::new());
        world.note("project_deal.md", "The merger with Zebra.");
        world.ok(&format!("{verb} project_deal.md"));
        world.ok("sync --pull-only");
        world.write(".gitignore", "project_deal.md\n");
        world.ok("sync").says("stays on this machine");
        world.ok("sync");
        assert!(!sent(&world).contains("zebra"), "{verb}");
        assert!(world.notes().values().any(|bytes| String::from_utf8_lossy(bytes).contains("Zebra")));
    }
}

#[test]
fn notes_that_were_renamed_inside_too_are_no_wipe() {
    let world = pushed(World::new());
    for name in ["project_import.md", "feedback_auth.md", "project_freeze.md"] {
        world.write(&format!("as_{name}"), world.read(name).replace("name: ", "name: as "));
        std::fs::remove_file(world.store.join(name)).unwrap();
    }
    world.ok("sync").omits("was not pushed");
}
