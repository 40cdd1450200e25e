use crate::world::*;

fn cited() -> World {
    let world = World::hosted().rotten();
    world.note("project_my cart.md", "");
    world.write(
        "project_my cart.md",
        note_text("project_cart.md", "Carts live in `src/cart.rs`.\nSessions start with `open_session()`."),
    );
    world.commit("Notes");
    world
}

#[test]
fn a_staged_change_is_judged_as_staged_and_nothing_is_written() {
    let world = cited();
    world.ok("impact").says("Nothing is proven false");
    world.in_project("mv src/cart.rs src/basket.rs");
    write(world.project.join("src/session.rs"), "pub fn begin() {}\n");
    assert_eq!(column(&world.json("impact")["findings"], "subject"), ["src/cart.rs"]);
    world.in_project("add src");
    let before = files_under(&world.project);
    world
        .run("impact")
        .exits(1)
        .says("project_my cart.md:7")
        .says("is now src/basket.rs")
        .says("open_session() was removed")
        .omits("import.py");
    assert_eq!(files_under(&world.project), before);
    world.ok("init --impact-hook");
    world.try_git(&world.project, "commit -m Rename").exits(0).says("makes 1 note false");
    world.land("sweep");
    assert!(world.read("project_my cart.md").contains("src/basket.rs"));
}

#[test]
fn a_range_as_sarif_and_markdown() {
    let world = cited();
    world.in_project("switch -qc change");
    world.in_project("rm -q src/cart.rs");
    world.commit("Drop carts");
    world.in_project("switch -q main");
    let sarif = world.run("impact main...change --format sarif").exits(1).json();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert_eq!((results.len(), &sarif["version"]), (1, &"2.1.0".into()));
    assert_eq!(
        results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        ".claude/memory/project_my%20cart.md"
    );
    world.run("impact main..change --format markdown").says("| project_my cart.md:7 | dead-reference |");
    world.ok("impact HEAD");
    world.run("impact --output=x..y").exits(2);
    world.run("impact nothing..HEAD").exits(2).says("nothing is not a commit");
}
