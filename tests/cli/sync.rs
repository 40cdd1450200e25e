use crate::world::*;

fn pair() -> (World, World) {
    let laptop = World::new().rotten().initialized();
    let desktop = laptop.second_machine();
    (laptop, desktop)
}

#[test]
fn additions_survive_and_removals_stay() {
    let (laptop, desktop) = pair();
    laptop.note("user_laptop.md", "From the laptop.");
    laptop.land("archive project_import");
    desktop.note("user_desktop.md", "From the desktop.");
    desktop.ok("sync").says("From origin/main").says("Pushed");
    laptop.ok("sync");
    assert_eq!(laptop.notes(), desktop.notes());
    let index = laptop.read("MEMORY.md");
    assert!(index.contains("user_laptop") && index.contains("user_desktop") && !index.contains("project_import"));
    assert!(desktop.git("config merge.memtriage.driver").contains("merge-driver"));
}

#[test]
fn each_flag_leaves_out_its_part() {
    let (laptop, desktop) = pair();
    let remote = || laptop.git("ls-remote origin main");
    let (before, refs) = (remote(), laptop.ok("verify user_role").all());
    laptop.ok("sync --dry-run").says("Would land 1 decision");
    laptop.note("user_more.md", "More.");
    laptop.ok("sync --pull-only --keep-review");
    assert_eq!((remote(), laptop.decisions().len()), (before, 1), "{refs}");
    desktop.note("user_other.md", "Other.");
    desktop.ok("sync");
    laptop.run("sync --push-only").exits(4);
    assert!(!laptop.has("user_other.md"));
    laptop.git("remote set-url origin /nowhere");
    laptop.ok("verify feedback_auth");
    laptop.run("sync").exits(4).says("Landed 1").says("safe on this machine");
}

#[test]
fn a_push_that_loses_a_race_is_tried_again() {
    let (laptop, desktop) = pair();
    desktop.note("user_racer.md", "First.");
    desktop.ok("snapshot");
    let hook = format!("{}/hooks/pre-push", laptop.git("rev-parse --absolute-git-dir"));
    write(
        &hook,
        format!("#!/bin/sh\nrm \"$0\"\nenv -u GIT_DIR -u GIT_WORK_TREE git -C {} push -q\n", desktop.store.display()),
    );
    laptop.shell(&format!("chmod +x {hook}"));
    laptop.land("verify user_role");
    assert!(
        laptop.has("user_racer.md") && laptop.git("ls-remote origin main").starts_with(&laptop.git("rev-parse HEAD"))
    );
}

#[test]
fn a_true_conflict_keeps_both_texts_and_says_how_to_choose() {
    let (laptop, desktop) = pair();
    laptop.write("user_role.md", note_text("user_role.md", "Leads search."));
    desktop.write("user_role.md", note_text("user_role.md", "Leads billing."));
    laptop.ok("sync");
    let before = desktop.notes();
    desktop.run("sync").exits(3).says("user_role.md").says("--keep-theirs user_role.md");
    assert_eq!((desktop.notes(), desktop.git("status --porcelain")), (before, String::new()));
    desktop.ok("sync --keep-theirs user_role.md");
    assert!(desktop.read("user_role.md").contains("search") && desktop.git("log -p --all").contains("billing"));
}

#[test]
fn a_bad_note_is_held_back_and_no_secret_goes_out() {
    let (laptop, desktop) = pair();
    let good = laptop.read("user_role.md");
    desktop.write("user_role.md", "---\nname: x\ntype: user\n\nNever closed.\n");
    desktop.write("project_key.md", note_text("project_key.md", &token()));
    desktop.git("add -A");
    desktop.git("commit -qm Careless");
    desktop.run("sync").exits(1).says("nothing was pushed").omits(&token());
    desktop.git("push -q");
    laptop.run("sync").exits(1).says("project_key.md").says("user_role.md").omits(&token());
    assert!(!laptop.has("project_key.md") && laptop.read("user_role.md") == good);
}

#[test]
fn a_decision_about_a_rewritten_note_is_asked_again() {
    for world in [World::new(), World::hosted()] {
        let world = world.rotten().initialized();
        world.ok("prune");
        world.write("project_import.md", note_text("project_import.md", "Imports now come by mail."));
        world.note("user_late.md", "Written during the review.");
        world.ok("sync").says("\"Archive project_import.md\" was not applied").says("Landed 3");
        assert!(
            world.read("project_import.md").contains("mail")
                && world.has("user_late.md")
                && world.read("MEMORY.md").contains("project_import")
        );
    }
}

#[test]
fn a_code_repository_publishes_only_what_it_is_told_to() {
    let world = World::hosted().rotten().initialized();
    world.in_project("init -q --bare ../remote.git");
    world.in_project("remote add origin ../remote.git");
    world.in_project("push -qu origin main");
    write(world.project.join("src/cart.rs"), "// private\n");
    world.in_project("commit -qam 'Not ready'");
    world.ok("prune");
    world.ok("sync").says("Landed").says("--push-all");
    assert_eq!(world.in_project("log -1 --format=%s origin/main"), "Drop the importer");
    world.ok("sync --push-all").says("Pushed");
}

#[test]
fn undoing_a_session_keeps_later_work() {
    for world in [World::new(), World::hosted()] {
        let world = world.rotten().initialized();
        world.ok("snapshot");
        let (before, head) = (world.read("user_role.md"), world.in_project("rev-parse HEAD"));
        world.write("user_role.md", "Nonsense.\n");
        world.note("project_bad.md", "More nonsense.");
        world.ok("snapshot --session bad-one");
        world.note("user_later.md", "Worth keeping.");
        world.ok("snapshot --session good-one");
        assert_eq!(world.in_project("rev-parse HEAD"), head);
        let entry = &world.json("log")["entries"][1];
        assert_eq!((&entry["id"], &entry["added"][0]), (&"bad-one".into(), &"project_bad.md".into()));
        world.ok("undo bad-one");
        assert!(world.read("user_role.md") == before && !world.has("project_bad.md") && world.has("user_later.md"));
        assert!(world.read("MEMORY.md").contains("user_later") && !world.read("MEMORY.md").contains("project_bad"));
    }
}

#[test]
fn a_wiped_store_comes_back() {
    let (world, other) = pair();
    let before = world.notes();
    std::fs::remove_dir_all(world.store.parent().unwrap()).unwrap();
    world.run("audit").exits(2).says("git memtriage undo");
    world.run("sync").exits(2).says("git memtriage undo");
    world.ok("undo");
    assert_eq!(world.notes(), before);
    world.shell(&format!("rm {}/project_*.md {0}/user_role.md", world.store.display()));
    world.ok("snapshot --session tidy");
    world.run("audit").says("deleted 3 notes");
    world.ok("undo");
    world.ok("sync");
    other.ok("sync");
    assert_eq!(other.notes(), before);
}

#[test]
fn commits_are_signed_and_filtered_as_the_user_has_set() {
    let world = World::new().rotten();
    world
        .shell("cd; ssh-keygen -q -t ed25519 -N '' -f key && echo \"tester@example.com $(cat key.pub)\" > signers")
        .exits(0);
    let rot13 = "\"tr A-Za-z N-ZA-Mn-za-m\"";
    let settings = format!(
        "[commit]\ngpgsign = true\n[gpg]\nformat = ssh\n[gpg \"ssh\"]\nallowedSignersFile = ~/signers\n[user]\n\
            signingkey = ~/key\n[filter \"rot\"]\nclean = {rot13}\nsmudge = {rot13}\n"
    );
    write(world.home.join(".gitconfig"), read(world.home.join(".gitconfig")) + &settings);
    world.write(".gitattributes", "*.md filter=rot\n");
    let (before, world) = (world.notes(), world.initialized());
    world.land("prune");
    assert!(world.read("archive/archived-2026-12-25-project_import.md").contains("Archived because"));
    assert!(!world.git("cat-file -p HEAD:archive/archived-2026-12-25-project_import.md").contains("Archived"));
    world.ok("undo");
    assert_eq!(world.notes(), before);
    assert!(world.git("log --format=%G?").lines().all(|signature| signature == "G"));
}

#[test]
fn an_edit_outside_the_store_needs_approval_on_each_machine() {
    let (laptop, desktop) = pair();
    laptop.land("promote feedback_auth");
    desktop.ok("sync").says("sync --approve");
    assert!(!desktop.home.join(".claude/CLAUDE.md").exists());
    desktop.ok("sync --approve");
    assert_eq!(read(desktop.home.join(".claude/CLAUDE.md")), read(laptop.home.join(".claude/CLAUDE.md")));
}

#[test]
fn sections_that_share_a_line_both_survive() {
    let (laptop, desktop) = pair();
    let section =
        |name: &str| format!("\n## {name}\n- Ask first\n```\nmake {name}\n```\nFor {name}, read [it](user_role.md).\n");
    for (world, name) in [(&laptop, "deploy"), (&desktop, "backup")] {
        world.append("MEMORY.md", &section(name));
        world.ok("sync");
    }
    assert!(
        ["deploy", "backup"].iter().all(|name| desktop.read("MEMORY.md").contains(&section(name)[1..])),
        "{}",
        desktop.read("MEMORY.md")
    );
}

#[test]
fn a_withheld_note_does_not_erase_the_other_machines_edit() {
    let (laptop, desktop) = pair();
    let clean = laptop.read("user_role.md");
    laptop.append("user_role.md", &token());
    desktop.write("user_role.md", clean.replace("name: role", "name: job"));
    desktop.ok("sync");
    laptop.ok("sync");
    assert_eq!(laptop.read("user_role.md"), clean.replace("name: role", "name: job") + &token());
    desktop.append("user_role.md", "More.\n");
    desktop.ok("sync");
    laptop.run("sync").exits(3).says("take the secret out");
}

#[test]
fn undoing_a_wipe_keeps_what_was_written_since() {
    for world in [World::new(), World::hosted()] {
        let world = world.rotten().initialized();
        world.ok("snapshot");
        world.shell(&format!("rm {}/*.md", world.store.display()));
        world.note("user_fresh.md", "Written after the wipe.");
        world.ok("sync --keep-review").says("much of the store");
        world.ok("undo");
        assert!(
            ["user_fresh.md", "user_role.md"]
                .iter()
                .all(|note| world.has(note) && world.read("MEMORY.md").contains(note))
        );
    }
}

#[test]
fn code_does_not_leave_by_an_amended_decision_or_a_topic_branch() {
    let world = World::hosted().rotten().initialized();
    world.in_project("init -q --bare ../remote.git");
    world.in_project("remote add origin ../remote.git");
    world.in_project("push -qu origin main");
    world.ok("prune");
    world.ok("sync --pull-only");
    write(world.project.join("src/cart.rs"), "// private\n");
    world.in_project("commit -qa --amend --no-edit");
    world.ok("sync").says("Not pushed");
    world.in_project("switch -qc topic");
    world.in_project("branch -qu origin/main");
    world.ok("sync --push-all").says("another name");
    assert_eq!(world.in_project("log -1 --format=%s origin/main"), "Drop the importer");
}

#[test]
fn a_switch_of_branch_is_no_sessions_work_and_uses_up_no_review() {
    let world = World::hosted().rotten().initialized();
    world.commit("Notes");
    world.in_project("switch -qc topic");
    world.note("user_topic.md", "Only here.");
    world.ok("snapshot --session one");
    world.commit("More");
    world.ok("archive user_topic");
    world.in_project("switch -q main");
    world.ok("snapshot --session two").says("Nothing has changed");
    world.run("sync").exits(2).says(&format!("git -C {} switch topic", world.project.display()));
    world.ok("drop --all");
}

#[test]
fn a_private_note_stays_private_when_it_moves() {
    let world = World::new().rotten().initialized();
    world.shell(&format!("chmod 600 {}/user_role.md", world.store.display()));
    world.land("archive user_role");
    world.ok("undo");
    assert!(world.shell(&format!("ls -l {}/user_role.md", world.store.display())).out.starts_with("-rw-------"));
}

#[test]
fn a_note_is_not_put_away_twice() {
    let (laptop, desktop) = pair();
    desktop.ok("archive user_role");
    laptop.land("quarantine user_role");
    desktop.ok("sync").says("was not applied");
    desktop.land("restore user_role");
    assert!(desktop.read("MEMORY.md").contains("(user_role.md)"));
}

#[test]
fn machines_that_name_their_branch_differently_still_meet() {
    let (laptop, desktop) = pair();
    desktop.git("branch -m master");
    desktop.git("branch --unset-upstream");
    desktop.note("user_desktop.md", "From the desktop.");
    desktop.ok("sync").says("origin/main");
    laptop.ok("sync");
    assert!(laptop.has("user_desktop.md"));
}

#[test]
fn a_review_does_not_land_on_a_branch_that_lacks_its_proof() {
    let world = World::hosted();
    world.note("project_cart.md", "Carts are in `src/cart.rs`.");
    world.commit("Notes");
    world.in_project("switch -qc topic");
    world.in_project("rm -q src/cart.rs");
    world.commit("Drop carts");
    world.ok("prune").says("Archive");
    world.in_project("switch -q main");
    world.run("sync").exits(2).says("lacks the commit");
}
