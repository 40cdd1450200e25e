//! The manual says what the program does.

use std::path::Path;

use crate::world::*;

fn page(path: &str) -> String {
    read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
}

#[test]
fn the_readmes_commands_give_its_output() {
    let world = World::new();
    let demo = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/demo/run");
    let ran = World::finish(world.command("sh").arg(demo).env("DEMO_PROGRAM", PROGRAM), "").exits(0);
    let readme = page("README.md");
    let (mut printed, mut commands) = (ran.out.lines(), 0);
    for line in readme.split("```console\n").nth(1).unwrap().lines().take_while(|line| *line != "```") {
        let line = line.split("  #").next().unwrap().trim_end();
        assert!(line.is_empty() || printed.any(|real| real == line), "{line:?} is not in:\n{}", ran.out);
        commands += usize::from(line.starts_with('$'));
    }
    assert_eq!(commands, 6);
    assert!(!world.home.join(".claude").exists());
}

#[test]
fn every_setting_in_the_manual_is_known() {
    let (world, manual) = (World::new().rotten(), page("docs/settings.md"));
    let rows = manual.split("\n## ").next().unwrap().lines().filter(|line| line.starts_with("| `"));
    let keys: Vec<&str> = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    assert!(keys.len() > 20);
    for key in keys {
        write(world.home.join(".config/memtriage/config.toml"), format!("{key} = {{}}"));
        world.run("").exits(2).says(&format!("`{key}` cannot be"));
    }
}
