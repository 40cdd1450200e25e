//! Kills, failing disks and races. `MEMTRIAGE_LONG=1` runs the long versions.

use std::collections::BTreeSet;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::world::*;

/// A word that only one note has.
fn mark(number: usize) -> String {
    format!("mark{number}x")
}

#[track_caller]
fn assert_nothing_lost(world: &World, marks: impl Iterator<Item = usize>) {
    world.try_git(&world.store, "fsck --no-dangling").exits(0).omits("error").omits("missing");
    let on_disk: String = world.notes().values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    let missing: Vec<String> = marks.map(mark).filter(|mark| !on_disk.contains(mark)).collect();
    let in_git = if missing.is_empty() { String::new() } else { world.git("log --all -p") };
    assert!(missing.iter().all(|mark| in_git.contains(mark)), "lost one of {missing:?}");
    assert!(!on_disk.contains("<<<<<<<"));
}

/// Runs a command, and takes the one step that it may name. Returns whether it named one.
fn go_on(world: &World, command: &str) -> bool {
    let ran = world.run(command);
    let Some((_, lock)) = ran.err.split_once("is running: ").filter(|_| ran.code != 0) else {
        return ran.exits(0).code != 0;
    };
    world.shell(lock.trim()).exits(0);
    world.ok(command);
    true
}

#[test]
fn a_kill_at_any_moment_loses_nothing() {
    let (mut dice, mut killed, mut steps, mut tries) = (Dice(7), 0, 0, 0);
    while killed < rounds(16, 1000) {
        let world = if tries % 2 == 0 { World::new() } else { World::hosted() }.rotten().initialized();
        for number in 0..10 {
            tries += 1;
            world.note(&format!("project_n{number}.md"), &format!("Frozen until 2026-01-01, for {}.", mark(number)));
            let command = ["prune", "review", "sync", "undo"][dice.below(4)];
            let start = Instant::now();
            world.ok(if command == "prune" || command == "review" { "prune --dry-run" } else { "prune" });
            let span = start.elapsed().as_micros() as usize * 3 / 2;
            if command == "undo" {
                world.ok("sync");
            }
            let mut child = world
                .command(PROGRAM)
                .arg(command)
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            child.stdin.take().unwrap().write_all(b"y\nn\ny\nn\ny\ny\n").ok();
            std::thread::sleep(Duration::from_micros(dice.below(span) as u64));
            // Its own group, so the git that it has started dies with it.
            world.shell(&format!("kill -s KILL -- -{}", child.id()));
            killed += usize::from(child.wait().unwrap().code().is_none());
            assert_nothing_lost(&world, 0..=number);
            steps += usize::from(go_on(&world, "sync"));
            assert_eq!(world.git("status --porcelain ."), "", "after a killed {command}");
        }
        tries += 1;
    }
    println!("{killed} kills; {steps} times the next command named a step");
}

#[test]
fn a_kill_between_two_repositories_loses_nothing() {
    let (mut dice, mut killed) = (Dice(11), 0);
    while killed < rounds(4, 300) {
        let world = World::new().rotten().guided().initialized();
        let before = (world.notes(), world.guide());
        let start = Instant::now();
        world.ok("fix");
        let span = start.elapsed().as_micros() as usize / 2;
        for command in ["sync", "undo"] {
            let mut child = world.command(PROGRAM);
            let mut child =
                child.arg(command).process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(Duration::from_micros(dice.below(span) as u64));
            world.shell(&format!("kill -s KILL -- -{}", child.id()));
            let was_killed = child.wait().unwrap().code().is_none();
            killed += usize::from(was_killed);
            // A kill at the very end leaves nothing to finish.
            if was_killed {
                let ran = world.run(command);
                if let Some((_, step)) = ran.err.split_once("is running: ") {
                    world.shell(step.lines().next().unwrap()).exits(0);
                    world.ok(command);
                } else if !ran.err.contains("no landed review") {
                    ran.exits(0);
                }
            }
            assert_eq!(world.guide().contains("basket"), command == "sync", "after a killed {command}");
            assert_eq!(world.has("project_import.md"), command == "undo", "after a killed {command}");
        }
        assert!(before == (world.notes(), world.guide()));
        assert_eq!(world.in_project("status --porcelain"), "");
    }
    println!("{killed} kills in two repositories");
}

#[test]
fn a_full_disk_loses_nothing() {
    for blocks in [0, 1, 2] {
        let world = World::new().rotten().initialized();
        let long: String = (0..400).map(mark).collect();
        world.note("user_long.md", &long);
        for command in ["archive user_long", "prune", "sync", "undo"] {
            // Each write past the limit fails, as on a full disk.
            let ran = world.shell(&format!("trap '' XFSZ; ulimit -f {blocks}; exec git-memtriage {command}"));
            assert!(ran.code == 0 || ran.err.contains("help: "), "{}", ran.all());
            assert_nothing_lost(&world, 0..400);
            go_on(&world, "sync");
        }
    }
}

#[test]
fn a_read_only_folder_loses_nothing() {
    let world = World::new().rotten().initialized();
    world.ok("prune");
    let before = world.notes();
    std::fs::copy(PROGRAM, world.home.join("program")).unwrap();
    // No folder is read-only for root.
    let is_root = world.shell("id -u").out.trim() == "0";
    world
        .shell(&format!("{} chmod a-w {}", if is_root { "chown -R 65534 ~/..;" } else { "" }, world.store.display()))
        .exits(0);
    let mut command = world.command("sh");
    World::finish(if is_root { command.uid(65534) } else { &mut command }.args(["-c", "~/program sync"]), "")
        .exits(2)
        .says("permissions");
    world
        .shell(&format!("{} chmod u+w {}", if is_root { "chown -R 0 ~/..;" } else { "" }, world.store.display()))
        .exits(0);
    assert!(before.iter().all(|(path, bytes)| world.notes()[path] == *bytes));
    world.ok("sync");
    assert!(!world.has("project_import.md") && world.git("status --porcelain").is_empty());
}

#[test]
fn three_clones_converge() {
    let first = World::new().rotten().initialized();
    let machines = [first.second_machine(), first.second_machine(), first];
    let (mut dice, mut written, mut conflicts) = (Dice(11), 0, 0);
    let mut sync = |world: &World| {
        let mut ran = world.run("sync");
        if let Some((_, choice)) = ran.err.split_once("both): git memtriage ") {
            conflicts += 1;
            ran = world.run(choice.lines().next().unwrap());
        }
        ran.exits(0);
    };
    for _ in 0..rounds(50, 1000) {
        let (world, known) =
            (&machines[dice.below(3)], format!("user_n{}.md", written - dice.below(written.min(8) + 1)));
        match dice.below(10) {
            0..3 => {
                world.note(&format!("user_n{written}.md"), &mark(written));
                written += 1;
            }
            3 if world.has(&known) => world.append(&known, &format!("Also {}.\n", dice.below(1000))),
            3..7 => {
                drop(world.run(&format!("{} {known}", ["verify", "archive", "quarantine", "restore"][dice.below(4)])))
            }
            _ => sync(world),
        }
    }
    machines.iter().cycle().take(6).for_each(&mut sync);
    let (notes, index) = (machines[0].notes(), machines[0].read("MEMORY.md"));
    assert!(machines.iter().all(|world| world.notes() == notes));
    for number in 0..written {
        let name = format!("user_n{number}.md");
        assert!(notes.values().any(|bytes| String::from_utf8_lossy(bytes).contains(&mark(number))), "{name} is lost");
        assert_eq!(index.matches(&format!("({name})")).count(), usize::from(notes.contains_key(&name)), "{name}");
    }
    println!("{written} notes; {conflicts} true conflicts");
}

#[test]
fn a_writer_during_sync_loses_nothing() {
    let (world, mut written) = (World::new().rotten().initialized(), 0);
    for decision in ["archive user_role", "restore user_role"].into_iter().cycle().take(rounds(4, 40)) {
        world.ok(decision);
        std::thread::scope(|scope| {
            let sync = scope.spawn(|| world.ok("sync"));
            while !sync.is_finished() {
                world.note(&format!("user_w{written}.md"), &mark(written));
                written += 1;
                std::thread::sleep(Duration::from_millis(if written < 2000 { 4 } else { 40 }));
            }
        });
    }
    let index = world.read("MEMORY.md");
    let listed: Vec<&str> = index.lines().filter(|line| line.contains("user_w")).collect();
    assert_eq!((listed.len(), listed.iter().collect::<BTreeSet<_>>().len()), (written, written));
    assert!((0..written).all(|number| world.read(&format!("user_w{number}.md")).contains(&mark(number))));
    println!("{written} notes written");
}

#[test]
fn eight_verifies_at_once_make_eight_commits() {
    let world = World::new();
    (0..8).for_each(|number| world.note(&format!("user_n{number}.md"), &mark(number)));
    let world = &world.initialized();
    std::thread::scope(|scope| {
        (0..8).for_each(|number| drop(scope.spawn(move || world.ok(&format!("verify user_n{number}")))))
    });
    assert_eq!(world.git(&format!("rev-list --count main..{BRANCH}")), "8");
}
