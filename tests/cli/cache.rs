//! The cache saves time, and changes no result.

use crate::world::*;

const PARTS: usize = 4;

fn part(number: usize, limit: usize, padding: usize) -> String {
    let lead = "// Room for more.\n".repeat(padding);
    format!(
        "{lead}pub const LIMIT_{number}: u32 = {limit};\n\npub fn price_{number}(sum: u32) -> u32 {{\n    sum * {limit}\n}}\n"
    )
}

/// A store in a project, and both large enough to be cached.
fn large() -> World {
    let world = World::hosted();
    (0..120).for_each(|number| write(world.project.join(format!("src/rest/r{number}.rs")), "fn rest() {}\n"));
    write(world.project.join("package.json"), r#"{"dependencies": {"react": "18.2.0"}}"#);
    for number in 0..PARTS {
        write(world.project.join(format!("src/part{number}.rs")), part(number, 30, 10));
        let facts = format!(
            "`LIMIT_{number} = 30` is in `src/part{number}.rs` (15 lines). We use React 18.\n\n\
             `price_{number}` multiplies by 30, at `src/part{number}.rs:13`. It reads `price_{number}(sum: u32)`."
        );
        world.note(&format!("project_part{number}.md"), &facts);
    }
    world.commit("Add the parts");
    world
}

fn cached(world: &World) -> Vec<u8> {
    files_under(&world.home.join(".cache")).into_values().flatten().collect()
}

fn without_cache(world: &World) -> String {
    world.shell("XDG_CACHE_HOME=/dev/null git-memtriage --format json").out
}

#[test]
fn after_any_change_the_cache_gives_what_a_first_run_does() {
    let (world, mut dice, mut rules) = (large(), Dice(7), String::new());
    for _ in 0..rounds(40, 400) {
        let number = dice.below(PARTS);
        let (file, note) = (format!("src/part{number}.rs"), format!("project_part{number}.md"));
        let step = dice.below(10);
        match step {
            0..=2 => write(world.project.join(&file), part(number, 30 + dice.below(2), 10 + 30 * dice.below(2))),
            3 => write(world.project.join(&file), part(number, 30, 10).replace("price", "cost")),
            4 => _ = world.shell(&format!("git mv -f {file} src/moved{number}.rs")),
            5 => write(
                world.project.join("package.json"),
                format!(r#"{{"dependencies": {{"react": "{}.2.0"}}}}"#, 18 + number % 2),
            ),
            6 => world.write(&note, world.read(&note).replace("We use", "So we use")),
            7 => _ = world.shell("test $(git rev-list --count HEAD) -gt 2 && git reset -q --hard HEAD~"),
            _ => world.sh("git checkout -q ."),
        }
        if dice.below(3) > 0 {
            world.sh("git add -A; git commit -q --allow-empty -m Step");
        }
        let found = world.run("--format json").out;
        assert_eq!(found, without_cache(&world), "step {step}");
        rules += &found;
    }
    assert!(String::from_utf8_lossy(&cached(&world)).contains("src/part0.rs"));
    for rule in ["contradicted", "changed", "moved-reference", "has slid"] {
        assert!(rules.contains(rule), "{rule}");
    }
}

#[test]
fn a_damaged_or_unwritable_cache_changes_no_result() {
    let world = large();
    world.change(&[("src/part0.rs", "")]);
    let expected = world.run("").says("src/part0.rs was deleted").out;
    assert!(!cached(&world).is_empty());
    for damage in [
        "for file in ~/.cache/memtriage/*; do LC_ALL=C tr 0 1 < $file > ~/t; mv ~/t $file; done",
        "for file in ~/.cache/memtriage/*; do head -c 70 $file > ~/t; mv ~/t $file; done",
        "rm -r ~/.cache; touch ~/.cache",
    ] {
        world.sh(damage);
        assert_eq!(world.run("").out, expected);
    }
}

#[test]
fn it_is_private_and_holds_no_word_of_a_note() {
    let world = large();
    world.note("reference_key.md", &format!("`DEPLOY_KEY = \"{}\"` opens `src/auth.rs`.", token()));
    world.note("project_deal.md", "The plan is in `src/merger_terms.rs`.");
    let holds = |words: &str| String::from_utf8_lossy(&cached(&world)).contains(words);
    world.run("");
    assert!(holds("src/auth.rs") && !holds(&token()) && !holds("merger_terms") && !holds("DEPLOY_KEY"));
    world.shell("ls -ld ~/.cache/memtriage").says("drwx------");
}
