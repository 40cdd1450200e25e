use rexpect::session::{PtySession, spawn_command};

use crate::world::*;

fn in_terminal(world: &World, script: &str) -> PtySession {
    let mut command = world.command("sh");
    command.args(["-c", script]);
    spawn_command(command, Some(60_000)).unwrap()
}

fn press(terminal: &mut PtySession, prompt: &str, key: &str) {
    terminal.exp_string(prompt).unwrap();
    terminal.send(key).unwrap();
    terminal.flush().unwrap();
}

#[test]
fn one_keystroke_each_then_the_counts_and_a_sync() {
    let world = World::new().rotten().initialized();
    let mut terminal = in_terminal(&world, "git memtriage review");
    terminal.exp_string("[stale 1/5] project_freeze.md").unwrap();
    terminal.exp_string("> \"About freeze\"").unwrap();
    for key in ["y", "s", "f", "n", "f"] {
        press(&mut terminal, "(q) quit", key);
    }
    terminal.exp_string("verified:    1").unwrap();
    press(&mut terminal, "(n) no", "y");
    terminal.exp_string("Landed 4 decisions").unwrap();
    // To verify a note does not hide that its date has passed.
    assert_eq!(world.warnings(), ["orphan-link MEMORY.md", "past-dated project_freeze.md"]);
}

#[test]
fn one_cause_gets_one_answer() {
    let world = World::hosted();
    (0..6).for_each(|number| world.note(&format!("user_n{number}.md"), &format!("Job {number}: `src/auth.rs`.")));
    world.commit("Notes");
    world.sh("git mv src/auth.rs src/session.rs; git commit -qm Rename");
    let mut terminal = in_terminal(&world, "git memtriage review");
    terminal.exp_string("6 warnings in 6 notes").unwrap();
    press(&mut terminal, "(q) quit", "f");
    press(&mut terminal, "(n) no", "y");
    terminal.exp_string("Landed 6 decisions").unwrap();
    terminal.exp_eof().unwrap();

    // `fix` passes over what was undone, but here the user asks for it.
    world.ok("undo");
    let mut terminal = in_terminal(&world, "git memtriage review");
    press(&mut terminal, "(q) quit", "f");
    press(&mut terminal, "(n) no", "y");
    terminal.exp_string("Landed 6 decisions").unwrap();
}

#[test]
fn ctrl_c_leaves_a_sane_terminal_and_the_next_run_goes_on() {
    let world = World::new().rotten().initialized();
    let mut terminal = in_terminal(&world, "trap : INT; git memtriage review; stty -a; echo ended");
    press(&mut terminal, "(q) quit", "a");
    press(&mut terminal, "(q) quit", "\u{3}");
    assert!(terminal.exp_string("ended").unwrap().contains(" icanon"));
    assert_eq!(world.decisions(), ["Archive project_freeze.md"]);
    world.answer("review", "q\nn\n").exits(0).says("Reviewing 4 entries").says("Reviewed 0 entries").omits("Landed");
}

#[test]
fn a_second_review_waits_for_the_lock_and_a_dead_one_blocks_nothing() {
    let world = World::new().rotten().initialized();
    let mut terminal = in_terminal(&world, "exec git-memtriage review");
    terminal.exp_string("(q) quit").unwrap();
    world.run("sync --lock-timeout 0").exits(5).says("another");
    terminal.process_mut().kill(rexpect::process::Signal::SIGKILL).unwrap();
    world.ok("sync --lock-timeout 0");
}

#[test]
fn an_invalid_edit_can_be_retried() {
    let mut world = World::new().rotten().initialized();
    world.editor(
        "if grep -q '<<<' \"$2\"; then grep -v '^[<>]' \"$2\" > \"$2.new\"; mv \"$2.new\" \"$2\"; else \
        printf '<<<<<<< a\\nMine.\\n>>>>>>> b\\n' >> \"$2\"; fi",
    );
    let mut terminal = in_terminal(&world, "git memtriage review --limit 1");
    press(&mut terminal, "(q) quit", "e");
    press(&mut terminal, "(r) retry", "r");
    press(&mut terminal, "(n) no", "y");
    terminal.exp_string("Landed").unwrap();
    let note = world.read("project_freeze.md");
    assert!(note.ends_with("Mine.\n") && note.contains("last-verified: 2026-12-25"), "{note}");
}

#[test]
fn three_failures_stop_the_walk_and_the_text_is_kept() {
    let mut world = World::new().rotten().initialized();
    world.editor("printf '<<<<<<< a\\nMine.\\n>>>>>>> b\\n' >> \"$2\"");
    world.answer("review", "e\nr\nr\ny\n").exits(0).says("failed three times").says("its text is in").omits("2/5");
    assert!(world.git("show refs/memtriage/saved:project_freeze.md").contains("Mine.") && world.decisions().is_empty());
    world.answer("review --limit 1", "e\ns\n").says("skipped:     1").says("its text is in");
}

#[test]
fn an_unchanged_file_or_a_missing_editor_is_a_skip() {
    let mut world = World::new().rotten().initialized();
    world.editor("true");
    world.answer("review --limit 1", "e\n").exits(0).says("unchanged").says("skipped:     1");
    world.env = vec![("GIT_EDITOR", "no-such-editor".into())];
    world.answer("review --limit 1", "e\n").exits(0).says("was not found").says("skipped:     1");
}

#[test]
fn verifying_an_invalid_note_fails_and_changes_nothing() {
    let world = World::new().rotten().initialized();
    world.write("user_role.md", "---\nname: x\ntype: user\n\nNever closed.\n");
    world.answer("review", "y\ny\ny\n").exits(0).says("[flagged 1/").says("failed three times");
    assert!(world.decisions().is_empty());
}

#[test]
fn a_duplicate_shows_both_notes_and_an_empty_category_says_so() {
    let world = World::new().rotten().initialized();
    world.ok("review --category duplicate").says("No entries in category duplicate");
    world.bare_note("feedback_one.md", "Run the whole test suite before each commit, and report the result.");
    world.bare_note("feedback_two.md", "Run the whole test suite before each commit, and report the result!");
    world
        .ok("review --category duplicate")
        .says("feedback_one.md")
        .says("feedback_two.md")
        .says("\n-Run the")
        .says("\n+Run the");
}

#[test]
fn our_report_reads_back() {
    let world = World::new().rotten().initialized();
    world.run("review --report").exits(2).says("no audit report");
    world.run("audit --save").exits(1).says("audit/2026-12-25.md");
    let report = world.read("audit/2026-12-25.md");
    assert!(
        report.contains("## 1. Validator Findings\n\n(none)")
            && report.contains("## 4. Broken References\n\n- [")
            && report.contains("## 5. Unused")
    );
    world.run("audit --save");
    world.append("audit/2026-12-25.md", "\nMy own remark.\n");
    world.run("audit --save").says("2026-12-25-2.md");
    world
        .ok("review --report")
        .says("Found audit report")
        .says("2026-12-25-2.md")
        .says("Reviewing 5 entries")
        .says("(a) archive");
}

#[test]
fn the_old_scripts_report_and_its_odd_entries() {
    let world = World::shared();
    world.trusted("user_twin.md", "trust-level: verified");
    world.trusted("user_held.md", "trust-level: verified");
    let world = world.initialized();
    world.land("quarantine user_held");
    let report = "# Memory Audit\r\n## 1. Validator Findings\r\n(none)\r\n## 2. Stale (>90 days)\r\n- [user_role](memories/user_role.md) — old\r\n- [x](../../.gitconfig) — odd\r\n- [y](memories/user_gone.md)\r\n- [z](memories/user_held.md)\r\n\
        ## 3. Duplicate Suspects\r\n| Pair | Why |\r\n|---|---|\r\n| user_twin / user_role | 5 words |\r\n## 4. Broken References\r\n- `user_twin.md` references issue 9\r\n## 5. Unused\r\n- user_role.md\r\n";
    world.write("audit/2026-51/REPORT.md", report);
    for other in ["2026-12-24.md", "semantic-2026-12.md", "2026-12-25.draft.md"] {
        world.write(&format!("audit/{other}"), "## 2. Stale\n(none)\n");
    }
    let ran =
        world.answer("review --report", "y\ns\nn\n").exits(0).says("2026-51/REPORT.md").says("Reviewing 3 entries");
    ran.says("outside the store").says("no longer in the store").says("in quarantine already");
    assert_eq!(world.decisions(), ["Verify memories/user_role.md", "Quarantine memories/user_twin.md"]);
}

#[test]
fn a_narrow_terminal_is_not_overrun_and_wide_characters_line_up() {
    let world = World::new().rotten();
    world.write("메모.md", "메모입니다.\n");
    let columns: Vec<usize> = world
        .run("")
        .out
        .lines()
        .filter_map(|line| Some(console::measure_text_width(&line[..line.find("orphan-")?])))
        .collect();
    assert!(columns.len() == 3 && columns.iter().all(|column| *column == columns[0]));
    let shown = in_terminal(&world, "stty cols 60 rows 50; git memtriage").exp_eof().unwrap();
    assert!(shown.lines().skip(1).all(|line| line.trim_end().chars().count() <= 60), "{shown}");
    let paged =
        in_terminal(&world, "stty cols 60 rows 5; GIT_PAGER='sed s/^/paged:/' git memtriage").exp_eof().unwrap();
    assert!(paged.contains("paged:project_import.md"));
}
