//! The action, and the weekly job of the manual, as a runner would run them.

use std::path::Path;

use crate::world::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn team() -> World {
    let world = World::new();
    world.change(&[("CLAUDE.md", "# Shop\n\nTotals are in `src/cart.rs`.\n\nLogins are in `src/auth.rs`.\n")]);
    world.project_remote();
    world
}

/// Runs the action's check in a checkout of one commit, as `actions/checkout` makes it.
fn action(world: &World, variables: &str) -> Ran {
    world.shell(&format!(
        "rm -rf ~/runner ~/summary; git clone -q --depth 1 -b merged file://$HOME/project.git ~/runner; cd ~/runner
        git switch -q --detach; export RUNNER_TEMP=$HOME GITHUB_OUTPUT=$HOME/output GITHUB_STEP_SUMMARY=$HOME/summary
        export RANGE= STORE= FAIL=true TRUNK=main BASE=$(git -C ~/code/shop rev-parse main~) PULL_HEAD=$(git -C ~/code/shop rev-parse topic)
        {variables}; bash {ROOT}/.github/action/impact.sh"
    ))
}

#[test]
fn the_action_blames_a_pull_request_for_its_own_change_and_gives_the_patch() {
    let world = team();
    world.sh("git switch -qc topic; git mv src/cart.rs src/basket.rs; git commit -qm Basket
        git switch -q main; git mv src/auth.rs src/session.rs; git commit -qm Session
        git switch -qc merged; git merge -q --no-edit topic; git push -q origin main merged");
    action(&world, "true").exits(1).says("file=CLAUDE.md,line=3").omits("line=5");
    let summary = read(world.home.join("summary"));
    assert!(summary.contains("\n    +Totals are in `src/basket.rs`.") && !summary.contains("session.rs"), "{summary}");
    world.sh(
        "cd ~/runner; test -z \"$(git status --porcelain; git branch --list 'memory*')\"; git apply ~/memtriage.patch",
    );
    assert!(read(world.home.join("memtriage.sarif")).contains("src/session.rs"));
    action(&world, "FAIL=false").exits(0);
    action(&world, "git remote set-url origin ~/nowhere").exits(2).says("::error::This checkout is shallow");
}

#[test]
fn the_weekly_job_keeps_one_pull_request_open() {
    let manual = read(Path::new(ROOT).join("docs/team.md"));
    let sample =
        manual.split("```yaml\n").find(|block| block.contains("schedule:")).unwrap().split("```").next().unwrap();
    let workflow: serde_yaml::Value = serde_yaml::from_str(sample).unwrap();
    let script = workflow["jobs"]["fix"]["steps"].as_sequence().unwrap().last().unwrap()["run"].as_str().unwrap();
    let world = team();
    write(world.home.join("job"), script);
    write(
        world.home.join("bin/gh"),
        "#!/bin/sh\ncase $2 in list) cat ~/pulls 2>/dev/null || true;; create) echo \"$4\" >>~/pulls;; esac\n",
    );
    let week = |day: &str| {
        world.sh(&format!(
            "chmod +x ~/bin/gh; rm -rf ~/runner; git clone -q ~/project.git ~/runner; cd ~/runner
            PATH=~/bin:$PATH MEMTRIAGE_TODAY={day} bash -e ~/job"
        ));
        std::fs::read_to_string(world.home.join("pulls")).unwrap_or_default()
    };
    assert_eq!(week("2027-01-04"), "");
    for (old, new, day) in [("cart", "basket", "2027-01-11"), ("auth", "session", "2027-01-18")] {
        world.sh(&format!("git mv src/{old}.rs src/{new}.rs; git commit -qm Move; git push -q"));
        assert_eq!(week(day), "memory-review/2027-01-11\n");
    }
    world.in_project("fetch -q");
    let guide = world.in_project("show origin/memory-review/2027-01-11:CLAUDE.md");
    assert!(guide.contains("src/basket.rs") && guide.contains("src/session.rs"), "{guide}");
    assert_eq!(world.in_project("ls-remote --heads origin").lines().count(), 2);
}
