//! What a change bears on: `to_read`, `--range`, and the hook at the end of an agent's turn.

use serde_json::{Value, json};

use crate::world::*;

const FEES: &str = "def shipping_fee(weight):\n    return math.floor(weight * RATE_PER_KILO)\n";
const GUIDE: &str =
    "# Shop\n\nBe brief.\n\n`shipping_fee()` rounds down with `math.floor`.\n\nTotals are in `src/cart.rs`.\n";

fn shop() -> World {
    let world = World::new();
    world.change(&[("scripts/fees.py", FEES)]);
    world.change(&[("CLAUDE.md", GUIDE)]);
    world
}

fn round_up(world: &World) {
    write(world.project.join("scripts/fees.py"), FEES.replace("floor", "ceil"));
}

fn hook(world: &World, name: &str, session: &str, event: &str, more: Value) -> String {
    let mut input = json!({ "session_id": session, "cwd": world.project, "hook_event_name": event });
    input.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    world.answer(&format!("hook {name}"), &input.to_string()).exits(0).out
}

fn start(world: &World, session: &str) {
    assert_eq!(hook(world, "turn", session, "SessionStart", Value::Null), "");
}

fn stop(world: &World, session: &str) -> String {
    hook(world, "turn", session, "Stop", Value::Null)
}

#[test]
fn a_task_with_a_colon_is_one_name() {
    let world = shop();
    world.change(&[("package.json", "{\"scripts\": {\n\"test\": \"a\",\n\"test:web\": \"b\"\n}}\n")]);
    world.change(&[("CLAUDE.md", &format!("{GUIDE}\nRun `npm run test:web` first.\n"))]);
    start(&world, "one");
    write(world.project.join("package.json"), "{\"scripts\": {\n\"test\": \"a\",\n\"test:site\": \"b\"\n}}\n");
    assert!(stop(&world, "one").contains("test:web"));
}

#[test]
fn impact_lists_what_a_change_of_behaviour_bears_on() {
    let world = shop();
    round_up(&world);
    world.commit("Round up");
    let first = &world.json("impact HEAD")["to_read"][0];
    assert_eq!(
        (&first["line"], &first["likely"], &first["because"][0]["path"]),
        (&5.into(), &true.into(), &"scripts/fees.py".into())
    );
    world.ok("impact HEAD --format github").says("file=CLAUDE.md,line=5");
    world.ok("brief --range HEAD").says("rounds down").says("math.ceil").omits("Be brief");
    world.change(&[("src/auth.rs", "pub fn open_session() {}\n")]);
    world.ok("impact HEAD").says("Nothing is proven false by this change");
}

#[test]
fn fix_with_a_range_leaves_what_is_older() {
    let world = shop();
    world.change(&[("CLAUDE.md", &format!("{GUIDE}\nLogins are in `src/auth.rs`.\n"))]);
    world.sh("git mv src/auth.rs src/session.rs; git commit -qm Session; git mv src/cart.rs src/basket.rs; git commit -qm Basket");
    world.run("impact HEAD").says("Next: git memtriage fix --range HEAD");
    world.land("fix --range HEAD");
    assert!(world.guide().contains("src/basket.rs") && world.guide().contains("src/auth.rs"));
}

#[test]
fn the_agent_is_told_once_and_the_project_is_not_touched() {
    let world = shop();
    assert_eq!(stop(&world, "unknown"), "");
    start(&world, "one");
    assert_eq!(stop(&world, "one"), "");
    round_up(&world);
    let before = files_under(&world.project);
    assert_eq!(hook(&world, "turn", "one", "Stop", json!({ "stop_hook_active": true })), "");
    let said: Value = serde_json::from_str(&stop(&world, "one")).unwrap();
    assert!(said["decision"] == "block" && said["reason"].as_str().unwrap().contains("CLAUDE.md:5"), "{said}");
    assert_eq!((stop(&world, "one"), files_under(&world.project)), (String::new(), before));
}

#[test]
fn a_statement_that_the_agent_rewrote_and_a_setting_keep_it_silent() {
    let mut world = shop();
    start(&world, "one");
    round_up(&world);
    world.env.push(("MEMTRIAGE_END_OF_TURN", "false".into()));
    assert_eq!(stop(&world, "one"), "");
    world.env.pop();
    write(world.project.join("CLAUDE.md"), GUIDE.replace("down with `math.floor`", "up"));
    assert_eq!(stop(&world, "one"), "");
}

#[test]
fn a_pull_or_a_rebase_is_not_the_agents_work_and_its_own_commit_is() {
    for pull in ["git pull -q --no-rebase --no-edit", "git pull -q --rebase"] {
        let world = shop();
        world.project_remote();
        world.sh("git clone -q ~/project.git ~/other; cd ~/other; git mv src/cart.rs src/basket.rs; git commit -qm Basket; git push -q");
        start(&world, "one");
        round_up(&world);
        world.commit("Round up");
        world.sh(pull);
        let said = stop(&world, "one");
        assert!(said.contains("CLAUDE.md:5") && !said.contains("cart.rs"), "{pull}: {said}");
    }
}

#[test]
fn of_two_agents_in_one_checkout_only_the_one_that_wrote_is_told() {
    let world = shop();
    start(&world, "one");
    start(&world, "two");
    round_up(&world);
    let edit = json!({ "tool_name": "Edit", "tool_input": { "file_path": world.project.join("scripts/fees.py") } });
    hook(&world, "read", "one", "PostToolUse", edit);
    assert_eq!(stop(&world, "two"), "");
    assert!(stop(&world, "one").contains("CLAUDE.md:5"));
}

#[test]
fn a_command_line_tells_the_author_from_an_idle_agent() {
    let world = shop();
    start(&world, "one");
    start(&world, "two");
    let command = "git mv src/cart.rs src/basket.rs";
    world.sh(command);
    hook(&world, "read", "one", "PostToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": command } }));
    assert_eq!(stop(&world, "two"), "");
    assert!(stop(&world, "one").contains("src/cart.rs"));
}

#[test]
fn the_agents_commit_stays_its_own_wherever_it_goes_then() {
    let rename = "git mv src/cart.rs src/basket.rs; git commit -qm Basket";
    let ways = [
        format!("git switch -qc topic; {rename}; git switch -q main; git merge -q topic"),
        format!("git branch other; {rename}; git switch -q other; git switch -q main"),
        "git revert --no-edit HEAD~".to_string(),
    ];
    for way in ways {
        let world = shop();
        start(&world, "one");
        world.sh(&way);
        assert!(stop(&world, "one").contains("CLAUDE.md:"), "{way}");
    }
}

#[test]
fn the_first_test_ends_the_statement_that_there_is_none() {
    let world = shop();
    world.change(&[("CLAUDE.md", "There are no tests.\n\nThere is no `Dockerfile`.\n\nThere is no CI.\n")]);
    start(&world, "one");
    write(world.project.join("tests/test_fees.py"), "def test_fee(): pass\n");
    write(world.project.join("Dockerfile"), "FROM scratch\n");
    let said = stop(&world, "one");
    assert!(said.contains("CLAUDE.md:1") && said.contains("CLAUDE.md:3") && !said.contains("CLAUDE.md:5"), "{said}");
}

#[test]
fn the_hook_follows_the_agent_into_a_worktree() {
    let mut world = shop();
    world.env.push(("CLAUDE_PROJECT_DIR", world.project.display().to_string()));
    start(&world, "one");
    world.sh("git worktree add -q ~/tree");
    let there = json!({ "cwd": world.home.join("tree") });
    hook(&world, "read", "one", "PostToolUse", there.clone());
    write(world.home.join("tree/scripts/fees.py"), FEES.replace("floor", "ceil"));
    assert!(hook(&world, "turn", "one", "Stop", there).contains("CLAUDE.md:5"));
}

#[test]
fn a_path_that_was_dead_before_a_range_is_not_charged_to_it() {
    let world = shop();
    world.sh(
        "git mv src/cart.rs src/basket.rs; git commit -qm Basket; git mv src/basket.rs src/bag.rs; git commit -qm Bag",
    );
    assert_eq!(world.json("impact HEAD")["findings"], json!([]));
}

#[test]
fn a_forge_gets_no_word_of_a_private_or_an_encrypted_file() {
    let world = shop();
    world.cipher(false);
    world.note("project_deal.md", "Zebra gets `shipping_fee()` with `math.floor`.");
    world.change(&[
        (".gitattributes", "AGENTS.md filter=crypt\n"),
        ("AGENTS.md", "Yak gets `math.floor` in `shipping_fee()`.\n"),
    ]);
    round_up(&world);
    world.commit("Round up");
    world.ok("impact HEAD").says("Zebra").says("Yak");
    world.ok("impact HEAD --format github").says("file=CLAUDE.md").omits("Zebra").omits("Yak");
    world.ok("judge --range HEAD --dry-run").says("--with claude --range HEAD");
}

#[test]
fn no_commit_a_binary_and_a_great_many_files_do_not_fail_a_turn() {
    let world = shop();
    world.sh("rm -rf .git; git init -q");
    start(&world, "one");
    write(world.project.join("logo.bin"), [0, 159, 146, 150]);
    (0..rounds(300, 10_000)).for_each(|number| write(world.project.join(format!("made/{number}.js")), "made()\n"));
    assert_eq!(stop(&world, "one"), "");
}

#[test]
fn the_hooks_go_into_each_host_and_come_out_again() {
    let world = shop();
    let files = [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json"];
    files.iter().for_each(|file| write(world.home.join(file), "{\n  \"mine\": 1\n}\n"));
    world.ok("init --agent-hooks").says("Codex").says("Cursor").omits("Copilot");
    for (file, event) in files.iter().zip(["Stop", "Stop", "AfterAgent", "stop"]) {
        let settings: Value = serde_json::from_str(&read(world.home.join(file))).unwrap();
        assert!(settings["hooks"][event].to_string().contains("hook turn"), "{file}");
    }
    world.ok("init --remove-agent-hooks");
    assert!(
        files
            .iter()
            .map(|file| read(world.home.join(file)))
            .all(|text| text.contains("mine") && !text.contains("memtriage"))
    );
}
