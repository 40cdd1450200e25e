//! Git decides: what is ignored, filtered, checked out and pushed, and where to.

use crate::world::*;

/// A store in a code repository, committed and pushed to `~/remote.git`.
fn published(prepare: impl FnOnce(&World)) -> World {
    let world = World::hosted().rotten();
    prepare(&world);
    world.commit("Notes");
    world.sh("git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin main");
    world
}

fn encrypted(pattern: &str) -> World {
    published(|world| {
        world.cipher(true);
        write(world.project.join(".gitattributes"), format!(".claude/memory/{pattern} filter=crypt\n"));
    })
}

impl World {
    fn all_on_remote(&self) -> Ran {
        self.shell("git -C ~/remote.git cat-file --batch-all-objects --batch").exits(0)
    }

    fn require_ordinary_note_arrives(&self) {
        self.note("user_plain.md", "An ordinary note.");
        self.ok("sync");
        self.sh("git -C ~/remote.git cat-file -e main:.claude/memory/user_plain.md");
    }
}

#[test]
fn an_encrypted_note_shows_through_no_move_message_report_or_index() {
    let world = encrypted("[pruf]*.md");
    ["prune", "sweep", "quarantine user_role --reason 'Seems odd'", "audit --save --exit-zero"]
        .iter()
        .for_each(|command| drop(world.ok(command)));
    world.ok("status").says("Seems odd");
    world.ok("diff").says("Archived because: past-dated");
    world.run("promote feedback_auth").exits(2).says("encrypts feedback_auth.md");
    world.require_ordinary_note_arrives();
    world.all_on_remote().omits("2026-11-30").omits("payments").omits("About board").omits("src/auth.rs is now");
    world.land("restore user_role");
    assert!(world.read("user_role.md").contains("payments"));
}

#[test]
fn another_machine_reads_what_was_put_away_encrypted() {
    let world = encrypted("*.md");
    world.sh("git clone -q ~/remote.git ~/second");
    world.land("archive user_role");
    world.sh("cd ~/second; git memtriage sync; grep -q payments .claude/memory/archive/*user_role.md");
}

#[test]
fn a_plain_revert_merges_an_encrypted_index() {
    let world = published(|world| {
        world.cipher(false);
        write(world.project.join(".gitattributes"), "*.md filter=crypt\n");
    });
    world.land("archive project_freeze user_role");
    world.in_project("revert --no-edit HEAD~1");
    let index = world.read("MEMORY.md");
    assert!(index.contains("(project_freeze.md)") && !index.contains("(user_role.md)"), "{index}");
}

#[test]
fn a_filter_that_fails_or_comes_late_lets_no_plain_text_through() {
    let world = published(|_| {});
    world.note("user_late.md", "The gecko is secret.");
    world.ok("verify user_late");
    world.cipher(true);
    world.sh("echo 'user_late.md filter=crypt' > .git/info/attributes; git config filter.crypt.clean false");
    world.run("sync").exits(2).says("filter").omits("disk has room");
    world.in_project("config --unset filter.crypt.clean");
    world.ok("sync").says("was not applied");
    world.all_on_remote().omits("gecko").says("user_late.md");
}

#[test]
fn an_ignored_note_gets_no_line_and_no_decision() {
    let world = published(|_| {});
    world.sh("echo '*.local.md' >> .git/info/exclude");
    world.write("project_me.local.md", note_text("project_me.md", "Salary talks are on hold until 2026-02-01."));
    assert_eq!(world.findings(|finding| finding["note"] == "project_me.local.md"), ["past-dated project_me.local.md"]);
    ["archive", "keep", "verify", "promote"]
        .iter()
        .for_each(|verb| drop(world.run(&format!("{verb} project_me.local.md")).exits(2).says("git ignores")));
    world.land("prune");
    world.all_on_remote().omits("me.local").omits("Salary");
}

#[test]
fn a_note_that_becomes_private_is_not_pushed_again_or_overwritten() {
    let world = published(|_| {});
    world.sh("git clone -q ~/remote.git ~/second; git rm -q --cached .claude/memory/user_role.md; echo 'user_*.md' >> .git/info/exclude");
    world.append("user_role.md", "Earns a lot.\n");
    world.ok("sync");
    world.write("user_mine.md", "Mine alone.\n");
    world.sh("cd ~/second; git pull -q; echo 'Theirs.' > .claude/memory/user_mine.md; git memtriage sync");
    world.run("sync").exits(3).says("user_mine.md is not in git here");
    world.all_on_remote().omits("Earns").omits("Mine alone");
    assert!(world.has("user_role.md"));
}

#[test]
fn marked_and_unmerged_files_stay_out_of_git() {
    let world = published(|_| {});
    world
        .sh("cd .claude/memory; git update-index --skip-worktree MEMORY.md project_import.md; echo Local >> MEMORY.md");
    world.sh("cd .claude/memory; sed -i s/payments/billing/ user_role.md; git stash -q; sed -i s/payments/search/ user_role.md");
    world.sh("git commit -qam Search; git stash pop >/dev/null || :");
    world.run("verify project_import").exits(2).says("skip-worktree");
    world.land("prune");
    world.all_on_remote().omits("<<<<<<<").omits("Local");
    assert!(
        world.has("project_import.md") && !world.has("project_freeze.md") && world.read("MEMORY.md").contains("Local")
    );
    assert!(world.in_project("ls-files -v").contains("S .claude/memory/MEMORY.md"));
    assert_eq!(world.in_project("status --porcelain"), "UU .claude/memory/user_role.md");
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_neither_deleted_nor_unlisted() {
    let world = published(|world| world.note("topics/user_far.md", "Lives in a folder."));
    world.sh("git clone -q ~/remote.git ~/second; git sparse-checkout set src .claude/memory/other");
    world.sh("cd ~/second; echo 'Also far.' > .claude/memory/topics/user_next.md; git memtriage sync");
    world.land("prune");
    assert!(world.read("MEMORY.md").contains("user_far.md") && !world.has("topics"));
    world.sh("git -C ~/remote.git cat-file -e main:.claude/memory/topics/user_far.md");
    assert_eq!(world.in_project("status --porcelain"), "");
}

#[test]
fn what_cannot_be_read_is_not_called_gone() {
    let moving_the_cart = |script: &str| {
        let world = World::new();
        world.note("project_cart.md", "Items go in through `add_to_cart()`.");
        world.sh(script);
        world.warnings()
    };
    let into_library = "git init -q ~/lib; cp src/cart.rs ~/lib; git -C ~/lib add .; git -C ~/lib commit -qm Cart; \
        git -c protocol.file.allow=always submodule -q add ~/lib lib; git rm -q src/cart.rs; git commit -qm Out";
    let away = "mkdir lib; git mv src/cart.rs lib; echo '// more' >> lib/cart.rs; git commit -qam Move";
    let lose_blob = "b=$(git rev-parse HEAD:lib/cart.rs); rm -f lib/cart.rs .git/objects/$(echo $b | sed 's,..,&/,')";
    assert_eq!(moving_the_cart("git rm -q src/cart.rs; git commit -qm Out"), ["dead-reference project_cart.md"]);
    for script in [
        into_library,
        &format!("{into_library}; git submodule -q deinit lib"),
        &format!("{away}; git sparse-checkout set src"),
        &format!("{away}; {lose_blob}"),
    ] {
        assert_eq!(moving_the_cart(script), [""; 0], "{script}");
    }
}

#[test]
fn a_partial_clone_fetches_the_notes_that_come_in() {
    let world = published(|_| {});
    world.sh("git -C ~/remote.git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$HOME/remote.git ~/second");
    world.require_ordinary_note_arrives();
    world.sh("cd ~/second; git memtriage sync; grep -q ordinary .claude/memory/user_plain.md");
}

#[test]
fn line_ends_come_back_as_they_were() {
    let world = published(|world| {
        world.in_project("config core.autocrlf true");
        world.write("project_freeze.md", world.read("project_freeze.md").replacen('\n', "\r\n", 2));
        world.write("user_role.md", world.read("user_role.md").replace('\n', "\r\n"));
    });
    let (before, objects) = (world.notes(), files_under(&world.project.join(".git")));
    world.run("audit").exits(1);
    assert_eq!(files_under(&world.project.join(".git")), objects);
    world.ok("prune --delete");
    world.land("archive user_role");
    assert!(world.read(&format!("archive/archived-{TODAY}-user_role.md")).ends_with("\r\n"));
    world.ok("undo");
    assert_eq!(world.notes(), before);
}

#[test]
fn a_fork_is_pushed_to_and_pulled_from() {
    let world = published(|_| {});
    world.sh("git init -q --bare ~/fork.git; git remote add fork ~/fork.git; git config remote.pushDefault fork");
    world.note("user_mine.md", "My own note.");
    world.ok("sync").says("fork/main");
    world.sh("git clone -q ~/fork.git ~/second; cd ~/second; echo Second. > .claude/memory/user_second.md; git memtriage sync");
    world.ok("sync");
    assert!(world.has("user_second.md"));
    world.all_on_remote().omits("My own note");
}

#[test]
fn the_screen_sees_what_the_push_sends() {
    let leak = format!("echo {} > .claude/memory/key.md; git add -A; git commit -qm Key", token());
    let cleaned = format!("{leak}; echo Gone > .claude/memory/key.md; git commit -qam Clean");
    for hiding in [
        format!("{cleaned}; git replace --graft HEAD HEAD~2"),
        format!("{cleaned}; git switch -qc topic; git update-ref refs/remotes/origin/deleted HEAD"),
        format!("ln -s {} .claude/memory/link; git add -A; git commit -qm Link", token()),
    ] {
        let world = published(|_| {});
        world.sh(&hiding);
        world.note("user_plain.md", "An ordinary note.");
        world.run("sync --push-only").exits(1).says("a GitHub token");
        world.all_on_remote().omits(&token());
    }
}

#[test]
fn a_rewritten_remote_is_not_given_the_old_commits_again() {
    for looking in [":", "git fetch -q"] {
        let world = published(|_| {});
        world.note("user_lease.md", "The lease is being renegotiated.");
        world.ok("sync");
        world.sh(&format!("git -C ~/remote.git update-ref refs/heads/main main~1; {looking}"));
        world.write("user_after.md", "Written afterwards.");
        world.run("sync --push-only").exits(3);
        let refusal = world.run("sync").exits(3).says("was rewritten").all();
        world.sh("! git -C ~/remote.git cat-file -e main:.claude/memory/user_lease.md");
        let advice = refusal.lines().find_map(|line| line.split_once("here too: ")).unwrap().1;
        world.sh(&format!("{advice} -q"));
        world.ok("sync");
        world.sh("cd ~/remote.git; git cat-file -e main:.claude/memory/user_after.md; ! git cat-file -e main:.claude/memory/user_lease.md");
    }
}

#[test]
fn a_decision_lands_whole_or_leaves_nothing() {
    let world = World::new().rotten();
    world.note("project_hold.md", "Hiring is on hold until 2026-02-20.");
    world.write("local-index.md", "- [freeze](project_freeze.md)\n");
    world.append("MEMORY.md", "- [local](local-index.md)\n");
    world.write(".gitignore", "local-index.md\n");
    world.ok("init");
    world.ok("prune").says("passed over");
    world.append("project_import.md", &format!("Now the API is used, with {}\n", token()));
    world.ok("sync").says("was not applied");
    let index = world.read("MEMORY.md");
    assert!(index.contains("(project_freeze.md)") && index.contains("(project_import.md)") && !index.contains("hold"));
}

#[test]
fn only_the_tick_of_a_diary_is_committed() {
    let item =
        "# Day\n\n## Suggested Memory Updates\n\n- [ ] Deploys need two approvals (target: memory/topics/deploys.md)\n";
    let world = published(|world| write(world.project.join("vault/Daily/2026-12-20.md"), item));
    let diary = world.project.join("vault/Daily/2026-12-20.md");
    write(&diary, format!("{item}\n## Private\n\nfirst wording\n"));
    world.in_project("add vault");
    write(&diary, format!("{item}\n## Private\n\nsecond wording\n"));
    write(
        world.project.join("vault/Daily/2026-12-21.md"),
        item.replace("Deploys need", "Refunds need") + "\nuntracked wording\n",
    );
    world.answer("debt apply", "a\na\n").exits(0);
    world.ok("sync");
    world.all_on_remote().says("[x] Deploys").omits("wording");
    assert!(read(&diary).contains("[x]") && read(&diary).contains("second wording"));
    assert!(read(world.project.join("vault/Daily/2026-12-21.md")).contains("[x]"));
    assert!(world.in_project("diff --cached").contains("+first wording"));
}

#[test]
fn a_revert_is_known_by_what_it_does() {
    let undone = |world: &World| {
        let log = world.json("log");
        let reviews = log["entries"].as_array().unwrap().iter().filter(|entry| entry["kind"] == "review");
        reviews.map(|entry| entry["undone"] == true).collect::<Vec<_>>()
    };
    let world = published(|_| {}).initialized();
    world.land("archive user_role");
    let archive = world.in_project("rev-parse HEAD");
    world.land(&format!("verify feedback_auth --reason 'This reverts commit {archive}.'"));
    assert_eq!(undone(&world), [false, false]);
    world.sh(&format!("git revert -n {archive}; git commit -qm 'Bring it back'"));
    assert_eq!(undone(&world), [false, true]);
    world.in_project("revert --no-edit HEAD");
    world.ok("undo");
    world.sh("git rebase -q --force-rebase --reset-author-date HEAD~6");
    assert_eq!(undone(&world), [true, false]);
    world.ok("undo");
    assert!(world.has("user_role.md"));
}

#[test]
fn a_retried_undo_takes_back_the_same_review() {
    let world = World::new().rotten().initialized();
    world.land("archive user_role");
    world.land("archive feedback_auth");
    write(
        world.home.join("bin/git"),
        "#!/bin/sh\ncase \"$*\" in *update-index*) exit 1;; esac\nPATH=${PATH#*:} exec git \"$@\"\n",
    );
    world.shell("chmod +x ~/bin/git; PATH=~/bin:$PATH git-memtriage undo").exits(2);
    world.ok("undo").says("Archive feedback_auth.md");
    assert!(world.has("feedback_auth.md") && !world.has("user_role.md"));
}

#[test]
fn each_worktree_has_its_own_sessions_and_review() {
    let world = published(|_| {});
    world.sh("git worktree add -q ~/other -b other; cd ~/other; echo Other. > .claude/memory/user_other.md; git memtriage snapshot --session there");
    world.ok("snapshot --session here").says("Nothing has changed");
    world.ok("archive user_role");
    world.sh("cd ~/other; git memtriage sync 2>&1 | grep -q 'lands there'; test -f .claude/memory/user_role.md");
    world.ok("sync").says("Landed 1");
}

#[test]
fn two_stores_and_two_branches_keep_apart() {
    let world = published(|world| write(world.project.join("docs/memory/user_docs.md"), "Writes the docs.\n"));
    world.in_project("branch memory-review-tooling");
    world.ok("promote feedback_auth");
    world.ok("sync --pull-only");
    world.ok("--store docs/memory archive user_docs");
    world.ok("--store docs/memory sync").says("Pushed");
    world.in_project("switch -q memory-review-tooling");
    world.land("verify user_role");
    assert!(read(world.home.join(".claude/CLAUDE.md")).contains("Hard Overrides"));
}

#[test]
fn a_store_that_is_copied_or_moved_has_one_history_of_its_own() {
    let world = World::new().rotten().initialized();
    let folder = |project: &str| world.home.join(".claude/projects").join(slug(&world.home.join(project)));
    let (shop, blog, moved) = (folder("code/shop"), folder("blog"), folder("moved"));
    let [shop, blog, moved] = [shop, blog, moved].map(|folder| folder.display().to_string());
    world.sh(&format!(
        "cp -r . ~/blog; cp -r {shop} {blog}; cd ~/blog; git memtriage init; git memtriage archive user_role"
    ));
    assert!(world.decisions().is_empty());
    world.sh(&format!("cp -r . ~/moved; mv {shop} {moved}"));
    world.note("user_fresh.md", "Another project.");
    world.ok("init");
    assert!(!world.git("log --stat").contains("user_role"));
    world.sh(&format!("cd ~/moved; rm -r {moved}; git memtriage undo; test -f {moved}/memory/user_role.md"));
}

#[test]
fn init_mends_a_store_whose_history_is_missing_and_undo_brings_back_a_withheld_note() {
    let world = World::new().rotten().initialized();
    world.sh("rm -r ~/.local/share/memtriage");
    world.run("prune").exits(2).says("git memtriage init");
    world.note("reference_key.md", &format!("CI uses {}", token()));
    world.ok("init");
    let before = world.notes();
    std::fs::remove_dir_all(&world.store).unwrap();
    world.ok("undo");
    assert_eq!(world.notes(), before);
    assert!(!world.git("log -p main").contains(&token()));
}

#[test]
fn advice_fits_the_complaint() {
    let world = published(|_| {});
    world.in_project("branch memory-review");
    world.run("prune").exits(2).says(&format!("git -C {} branch -m memory-review", world.project.display()));
    world.sh("git branch -qD memory-review; git config core.autocrlf input; git config core.safecrlf true");
    world.append("user_role.md", "A line from elsewhere.\r\n");
    world.ok("prune").says("CRLF would be replaced by LF").says("core.safecrlf").omits("disk has room");
    world.sh("mkdir -p ~/.claude; ln -s ~/dotfiles/CLAUDE.md ~/.claude/CLAUDE.md");
    world.land("promote feedback_auth");
    assert!(read(world.home.join("dotfiles/CLAUDE.md")).contains("Hard Overrides"));
}

#[test]
fn a_long_review_is_replayed_into_packs() {
    let world = World::new();
    (0..60).for_each(|number| {
        world.note(&format!("project_{number}.md"), &format!("Freeze {number} ends on 2026-01-02."))
    });
    world.ok("init");
    world.ok("prune");
    world.note("user_new.md", "Written meanwhile.");
    world.ok("sync").says("Landed 60");
    let loose: usize = world.git("count-objects").split(' ').next().unwrap().parse().unwrap();
    assert!(loose < 60 && world.read("MEMORY.md") == "- [user_new](user_new.md) — a note\n", "{loose}");
    world.git("fsck --strict");
}

#[test]
fn a_password_is_a_secret_where_it_looks_like_one() {
    let world = World::new();
    world.note("reference_box.md", &format!("The box: user=backup pass={}", ["Hv4n", "Qx8bLd3w"].concat()));
    world.note(
        "reference_rules.md",
        "Each password: required. Tests use PASSWORD=Password123! or `password: getUserPass2`.",
    );
    world.note("reference_env.md", &format!("export DB_PASSWORD={}", ["k9x2", "mq7vt4"].concat()));
    world.note("reference_nas.md", &format!("密码：{}，不要外传", ["Hv4n", "Qx8bLd3w"].concat()));
    world.note(
        "reference_api.md",
        &format!("Send `Bearer {}`, not `Bearer YOUR_ACCESS_TOKEN_GOES_HERE`.", "a8Kd02Lq".repeat(3)),
    );
    assert_eq!(world.warnings(), ["api", "box", "env", "nas"].map(|name| format!("secret reference_{name}.md")));
}

#[test]
fn a_git_that_is_too_old_is_refused() {
    let world = World::new().rotten().initialized();
    write(
        world.home.join("bin/git"),
        "#!/bin/sh\n[ $1 = version ] && exec echo git version 2.9.5\nPATH=${PATH#*:} exec git \"$@\"\n",
    );
    world.shell("chmod +x ~/bin/git; PATH=~/bin:$PATH git-memtriage fix").exits(2).says("install git 2.29 or later");
    assert_eq!(world.decisions(), [""; 0]);
}
