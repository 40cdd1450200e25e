//! Where a judge runs, what it is shown, and which of its verdicts count.

use serde_json::{Value, json};

use crate::world::*;

const UNKNOWN: &str = r#"{"verdicts": [{"note": "project_retry.md", "verdict": "unknown"}]}"#;

fn shop(world: World) -> World {
    world.change(&[("scripts/retry.py", "MAX_TRIES = 8\n\ndef retry_charge():\n    return MAX_TRIES\n")]);
    world.note("project_retry.md", "A failed charge is tried eight times by `retry_charge()` in `scripts/retry.py`.");
    world.note("feedback_retry.md", "Never retry a charge more than 3 times; see `scripts/retry.py`.");
    write(world.home.join("answer"), UNKNOWN);
    world.initialized()
}

fn judge(world: &World, mut verdict: Value) -> Value {
    let fields = verdict.as_object_mut().unwrap();
    fields.entry("note").or_insert(json!("project_retry.md"));
    fields.entry("receipts").or_insert(json!([{ "path": "scripts/retry.py", "quote": "MAX_TRIES = 8" }]));
    world.answer("judge --verdicts - --format json", &json!({ "verdicts": [verdict] }).to_string()).exits(0).json()
}

fn version(world: &World) -> Value {
    world.json("brief project_retry.md")["briefs"][0]["version"].clone()
}

#[test]
fn a_judge_gets_a_copy_of_the_committed_code_and_its_writes_are_lost() {
    for world in [World::hosted(), World::new()].map(shop) {
        world.change(&[
            ("api/AGENTS.md", "Otter rules.\n"),
            (".cursor/rules/a.mdc", "Otter rules.\n"),
            (".mcp.json", "{\"otter\": 1}\n"),
            (".codex/config.toml", "otter = 1\n"),
            ("deploy/.npmrc", "otter\n"),
            (
                "tools/judge.sh",
                "grep -rih -e otter -e MAX_TRIES -e failed . > ~/seen; git log --oneline >> ~/seen; pwd > ~/where\n\
                echo ruin > src/cart.rs; git memtriage init; cat ~/answer\n",
            ),
        ]);
        world.sh("echo '# otter' >> scripts/retry.py; git add scripts; echo otter > untracked.py");
        let before = world.in_project("status --porcelain");
        world.ok("judge project_retry.md --with 'sh tools/judge.sh'");
        let seen = read(world.home.join("seen")).to_lowercase().replace("-e otter -e max_tries -e failed", "");
        assert!(seen.contains("max_tries = 8"), "{seen}");
        assert!(["otter", "failed", "shop"].iter().all(|word| !seen.contains(word)), "{seen}");
        assert_eq!(world.in_project("status --porcelain"), before);
        assert!(!std::path::Path::new(read(world.home.join("where")).trim()).exists());
    }
}

#[test]
fn an_agents_name_stands_for_its_safe_command_line() {
    let mut world = shop(World::new());
    world.env.push(("PATH", format!("{}/bin:{}", world.home.display(), std::env::var("PATH").unwrap())));
    for (agent, restriction) in [("claude", "--tools"), ("codex", "read-only"), ("gemini", "policy")] {
        write(world.home.join("bin").join(agent), "#!/bin/sh\necho \"$@\" > ~/arguments; cat ~/answer\n");
        world.sh("chmod +x ~/bin/*");
        world.ok(&format!("judge project_retry.md --with {agent}"));
        let arguments = read(world.home.join("arguments"));
        assert!(arguments.contains(restriction), "{arguments}");
    }
}

#[test]
fn what_a_judge_leaves_running_ends_with_its_answer() {
    let world = shop(World::new());
    world.ok("judge project_retry.md --with '(sleep 1; touch ~/late) & cat ~/answer'");
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert!(!world.home.join("late").exists());
}

#[test]
fn three_answers_without_json_stop_the_run() {
    let world = shop(World::new());
    (0..6)
        .for_each(|number| world.note(&format!("project_{number}.md"), &format!("Step {number} is in `src/cart.rs`.")));
    world.run("judge --all --jobs 1 --with 'echo >> ~/asked; echo Quota reached {sorry}'").exits(2);
    assert!(read(world.home.join("asked")).len() <= 4);
}

#[test]
fn a_receipt_that_shows_nothing_is_none() {
    let world = shop(World::new());
    for receipt in [
        json!({ "path": "scripts/retry.py", "quote": "return" }),
        json!({ "path": "src/auth.rs", "quote": "let lifetime = 30" }),
        json!({ "absent": "quantum_ledger" }),
        json!({ "commit": world.in_project("rev-parse HEAD") }),
    ] {
        let judged = judge(&world, json!({ "verdict": "true", "version": version(&world), "receipts": [receipt] }));
        assert_eq!(column(&judged["rejected"], "note"), ["project_retry.md"], "{receipt}");
    }
    world.sh("echo 'CHARGE_TRIES = 2' >> scripts/retry.py; git add -A");
    let staged = json!([{ "path": "scripts/retry.py", "quote": "CHARGE_TRIES = 2" }]);
    judge(&world, json!({ "verdict": "false", "old": "eight", "new": "two", "receipts": staged }));
    assert_eq!(world.decisions(), [""; 0]);
}

#[test]
fn a_verdict_changes_only_the_names_and_numbers_of_a_users_rule() {
    let world = shop(World::hosted());
    for verdict in [
        json!({ "note": "feedback_retry.md", "verdict": "false", "old": "more than", "new": "fewer than" }),
        json!({ "note": "feedback_retry.md", "verdict": "false", "old": "Never retry a charge more than 3 times;", "new": "" }),
        json!({ "note": "feedback_retry.md", "verdict": "obsolete", "successor": "project_retry.md" }),
        json!({ "note": "feedback_retry.md", "verdict": "duplicate", "successor": "project_retry.md" }),
    ] {
        assert_eq!(column(&judge(&world, verdict.clone())["remarks"], "note"), ["feedback_retry.md"], "{verdict}");
    }
    assert_eq!(world.decisions(), ["Record that feedback_retry.md was read"]);
    judge(&world, json!({ "note": "feedback_retry.md", "verdict": "false", "old": "3 times", "new": "8 times" }));
    assert_eq!(world.decisions()[1..], ["Correct 1 statement in feedback_retry.md"]);
}

#[test]
fn only_a_reader_of_the_whole_text_gives_high_confidence() {
    let world = shop(World::new());
    let is_high = || world.read("project_retry.md").contains("confidence: high");
    world.land("sweep");
    assert!(!is_high());
    let earlier = version(&world);
    world.append("project_retry.md", "Refunds are never tried again.\n");
    for version in [earlier, Value::Null] {
        assert_eq!(
            column(&judge(&world, json!({ "verdict": "true", "version": version }))["rejected"], "note").len(),
            1
        );
    }
    judge(&world, json!({ "verdict": "true", "version": version(&world) }));
    world.land("sweep");
    assert!(is_high());
    world.append("project_retry.md", "Disputes are tried for ever.\n");
    world.land("sweep");
    assert!(!is_high());
}

#[test]
fn a_note_that_changes_while_the_judge_thinks_is_not_stamped() {
    let world = shop(World::new());
    let receipts = json!([{ "path": "scripts/retry.py", "quote": "MAX_TRIES = 8" }]);
    let answer = json!({ "verdicts": [{ "note": "project_retry.md", "verdict": "true", "receipts": receipts }] });
    write(world.home.join("answer"), answer.to_string());
    let command = format!("echo Refunds too. >> {}/project_retry.md; cat ~/answer", world.store.display());
    world.run(&format!("judge project_retry.md --with '{command}'")).says("changed since");
    assert_eq!(world.decisions(), [""; 0]);
}

#[test]
fn a_brief_quotes_no_credentials_local_change_or_ignored_guide() {
    let world = shop(World::new());
    world.change(&[("infra/prod.tfvars", "retry_charge = \"otter\"\n"), (".gitignore", "CLAUDE.local.md\n")]);
    world.append("project_retry.md", "Its settings are in `infra/prod.tfvars` and `CLAUDE.local.md`.\n");
    world.change(&[("infra/prod.tfvars", "retry_charge = \"otter two\"\n")]);
    write(world.project.join("CLAUDE.local.md"), "The otter says `retry_charge()` in `scripts/retry.py` fails.\n");
    world.sh("sed -i 's/return MAX_TRIES/return otter/' scripts/retry.py; echo 'retry_charge(otter)' > src/new.py; git add -A");
    world.ok("brief project_retry.md").says("def retry_charge").omits("otter");
}

#[test]
fn a_longer_number_and_the_absence_of_prose_show_nothing() {
    let world = World::hosted();
    world.note("project_retry.md", "A failed charge is tried twice.");
    world.change(&[("scripts/retry.py", "MAX_TRIES = 80\n")]);
    let version = &world.json("brief project_retry.md")["briefs"][0]["version"];
    let verdicts = [
        r#""verdict": "false", "old": "twice", "new": "8 times", "receipts": [{"path": "scripts/retry.py", "quote": "MAX_TRIES = 8"}]"#,
        r#""verdict": "true", "receipts": [{"absent": "is tried"}]"#,
    ];
    for verdict in verdicts {
        let answer = format!(r#"{{"verdicts": [{{"note": "project_retry.md", "version": {version}, {verdict}}}]}}"#);
        world.answer("judge --verdicts -", &answer).says("rejected");
    }
    assert_eq!(world.decisions(), [""; 0]);
}
