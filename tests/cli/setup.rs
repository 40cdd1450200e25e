use serde_json::{Value, json};

use crate::world::*;

fn run_hooks(world: &World, settings: &Value, event: &str) -> String {
    let input = json!({ "session_id": "abc-123", "cwd": world.project, "hook_event_name": event }).to_string();
    let hooks =
        settings["hooks"][event].as_array().unwrap().iter().flat_map(|group| column(&group["hooks"], "command"));
    hooks
        .map(|command| {
            World::finish(world.command("sh").current_dir(&world.home).args(["-c", &command]), &input).exits(0).out
        })
        .collect()
}

#[test]
fn agent_hooks_are_added_once_and_keep_all_else() {
    let world = World::new().rotten();
    let file = world.home.join(".claude/settings.json");
    write(&file, "{ broken");
    world.run("init --agent-hooks").exits(2).says("settings.json");
    write(
        &file,
        json!({ "model": "x", "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "echo mine" }] }] } })
            .to_string(),
    );
    world.ok("init --agent-hooks");
    let once = read(&file);
    world.ok("init --agent-hooks");
    let settings: Value = serde_json::from_str(&once).unwrap();
    assert_eq!((read(&file), &settings["model"]), (once, &"x".into()));
    world.note("user_new.md", "New.");
    assert_eq!(run_hooks(&world, &settings, "Stop"), "mine\n");
    world.ok("log").says("session abc-123");
}

#[test]
fn the_plugin_warns_of_what_is_false_and_never_fails() {
    let hooks: Value = serde_json::from_str(include_str!("../../plugin/hooks/hooks.json")).unwrap();
    assert_eq!(run_hooks(&World::new(), &hooks, "SessionStart"), "");
    let said = run_hooks(&World::new().rotten(), &hooks, "SessionStart");
    assert!(
        said.contains("additionalContext") && said.contains("project_import.md") && !said.contains("user_role.md"),
        "{said}"
    );
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let world = World::new().rotten();
    world.ok("init --man");
    let help = world.ok("-h").out;
    let commands: Vec<&str> = help
        .lines()
        .take_while(|line| *line != "Options:")
        .filter(|line| line.starts_with("  "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 25);
    let completions = ["bash", "zsh", "fish"].map(|shell| world.ok(&format!("completions {shell}")).out);
    for command in commands.into_iter().filter(|command| *command != "help") {
        world.ok(&format!("help {command}")).says(&format!("Example:\n  git memtriage {command}"));
        assert!(world.home.join(format!(".local/share/man/man1/git-memtriage-{command}.1")).exists());
        assert!(completions.iter().all(|script| script.contains(command)));
    }
    let complete = "source <(git memtriage completions bash); COMP_WORDS=(git -C . memtriage prune --dr); \
        COMP_CWORD=5; _git_memtriage; echo $COMPREPLY";
    World::finish(world.command("bash").args(["-c", complete]), "").says("--dry-run");
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let world = World::new().rotten();
    world.shell("env -u NO_COLOR git memtriage").omits("\u{1b}");
    world.run("--color always").says("\u{1b}[");
    world.run("--color always --format json").omits("\u{1b}");
}
