//! Files as people really save them, and files that no one should.

use std::os::unix::ffi::OsStrExt;

use crate::world::*;

type Form = (&'static str, fn(&str) -> Vec<u8>);

const FORMS: [Form; 9] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("UTF-16", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("no last newline", |text| text.trim_end().into()),
    ("blank lines above", |text| format!("\n\n{text}").into()),
    ("a title above", |text| format!("# Title\n{text}").into()),
    ("tabs and case", |text| text.replace("type: project", "Type:\tProject").replace("name: ", "Name:\t").into()),
    ("angle brackets", |text| text.replace("](", "](<").replace(".md)", ".md>)").into()),
];

#[test]
fn every_form_gives_the_same_findings_and_survives_an_edit() {
    let clean = World::new().rotten();
    for (name, save) in FORMS {
        let world = World::new().rotten();
        world.notes().iter().for_each(|(path, bytes)| world.write(path, save(str::from_utf8(bytes).unwrap())));
        world.write(
            ".memtriage.toml",
            if name.contains("title") { Vec::new() } else { save("# é\nstale_after_days = 9999\n") },
        );
        assert_eq!(world.warnings(), clean.warnings(), "{name}");
        let (before, world) = (world.notes(), world.initialized());
        world.ok(&format!("apply {}", world.finding("moved-reference")["id"].as_str().unwrap()));
        world.land("prune");
        assert_eq!(
            world.notes()["feedback_auth.md"],
            save(&clean.read("feedback_auth.md").replace("auth.rs", "session.rs")),
            "{name}"
        );
        world.land("restore project_import");
        assert_eq!(world.notes()["project_import.md"], before["project_import.md"], "{name}");
    }
}

fn in_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

#[test]
fn nothing_is_concluded_from_a_line_that_does_not_decode() {
    let world = World::new();
    world.write("café.md", "The café closes at five.\n");
    world.write("MEMORY.md", in_1252("- [Hours](café.md)\n- [Old](gone.md) — déjà vu\n"));
    world.ok("--hints").says("1 hint").says("MEMORY.md").says("not UTF-8");
    let (before, world) = (world.notes(), world.initialized());
    world.ok("prune");
    world.ok("sync");
    assert_eq!(world.notes(), before);
}

#[test]
fn bytes_that_do_not_decode_survive_every_edit() {
    let world = World::new().rotten();
    let with_tail = |path: &str| [world.read(path).into_bytes(), in_1252("\nVoilà, c'est déjà prêt.\n")].concat();
    for path in ["feedback_auth.md", "MEMORY.md", "project_import.md"] {
        world.write(path, with_tail(path));
    }
    world.write(".memtriage.toml", in_1252("# é\nstale_after_days = 9999\n"));
    assert_eq!(world.warnings(), World::new().rotten().warnings());
    let world = world.initialized();
    world.land("sweep");
    let before = world.notes();
    world.land("archive project_import");
    let has = |path: &str, text: &str| memchr::memmem::find(&world.notes()[path], &in_1252(text)).is_some();
    assert!(has("feedback_auth.md", "session.rs") && has("feedback_auth.md", "last_verified"));
    assert!(!has("MEMORY.md", "project_import.md"));
    assert!(has("feedback_auth.md", "\nVoilà, c'est déjà prêt.\n") && has("MEMORY.md", "\nVoilà, c'est déjà prêt.\n"));
    world.land("restore project_import");
    assert_eq!(world.notes()["project_import.md"], before["project_import.md"]);
}

#[test]
fn utf_16_without_a_bom_is_named_never_changed_and_synced_whole() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        let world = World::new().rotten().initialized();
        world.second_machine();
        let bytes = wide(&world.read("feedback_auth.md"));
        world.write("feedback_auth.md", &bytes);
        world.run("").exits(1).says("UTF-16 without a BOM").says("iconv");
        world.run("verify feedback_auth").exits(1).says("never changed");
        world.ok("sweep");
        world.land("prune");
        assert_eq!(world.notes()["feedback_auth.md"], bytes);
        assert_eq!(world.git("status --porcelain"), "");
        assert_eq!(world.git("rev-parse HEAD"), world.git("rev-parse origin/main"));
        world.land("quarantine feedback_auth");
        world.land("restore feedback_auth");
        assert_eq!(world.notes()["feedback_auth.md"], bytes);

        world.write("reference_key.md", wide(&format!("The key is {}.\n", token())));
        world.run("sync").says("reference_key.md");
        assert!(!world.git("log --format= --name-only origin/main").contains("reference_key"));
    }
}

#[test]
fn names_and_dates_in_other_spellings() {
    let world = World::new();
    world.write("cafe\u{301} note.md", "---\nlast-verified: \"Dec 20, 2026\"\n---\nOne.\n");
    world.write("other note.md", "---\nmetadata:\n  last_verified: '2026/12/20'\n---\nTwo.\n");
    world.write("memory.md", "- [a](café%20note.md)\n- [b](other note.md)\n");
    world.ok("--today 2027-03-01").says("no findings");
    world.ok("--today 2027-04-01").says("2 hints");
}

#[test]
fn a_monster_gets_a_finding_and_the_rest_are_audited() {
    let world = World::new().rotten();
    let aliases: String =
        (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    world.write("large.md", "word\n".repeat(1 << 20));
    world.write("long.md", "x".repeat(300_000));
    world.write("deep.md", format!("---\nname: {}\n---\nx\n", "[".repeat(5000)));
    world.write("bomb.md", format!("---\nname: x\na0: &a0 [x]\n{aliases}---\nx\n"));
    world.write("binary.md", [0, 0, 0, 159, 146]);
    std::fs::write(world.store.join(std::ffi::OsStr::from_bytes(b"odd\xff.md")), "x").ok();
    world
        .shell(&format!(
            "cd {}; mkfifo pipe.md; ln -s loop.md loop.md; ln -s . again; ln -s ~/.gitconfig out.md",
            world.store.display()
        ))
        .exits(0);
    let found = world.warnings();
    for name in ["large", "long", "deep", "bomb", "binary", "pipe", "loop", "out"] {
        assert!(found.contains(&format!("invalid {name}.md")), "{name}: {found:?}");
    }
    assert!(found.contains(&"dead-reference project_import.md".into()));
    let (config, world) = (read(world.home.join(".gitconfig")), world.initialized());
    world.run("verify out.md").exits(2);
    world.ok("sweep");
    world.land("prune");
    assert_eq!(read(world.home.join(".gitconfig")), config);
}

#[test]
fn no_write_follows_a_link_out_of_the_store() {
    let world = World::new().rotten();
    world.shell(&format!("mkdir ~/out; cd {}; ln -s ~/out archive; ln -s ~/out audit", world.store.display())).exits(0);
    let world = world.initialized();
    world.run("archive user_role").exits(2).says("link");
    world.run("audit --save").exits(2).says("link");
    assert!(files_under(&world.home.join("out")).is_empty());
}

#[test]
fn settings_are_layered_and_a_typo_is_named() {
    let mut world = World::new();
    world.write("MEMORY.md", "- [a](a.md)\n");
    world.write("a.md", "---\nlast-verified: 2026-12-01\n---\nOne.\n");
    write(world.home.join(".config/memtriage/config.toml"), "stale_after_days = 10\n");
    world.ok("").says("1 hint");
    world.write(".memtriage.toml", "stale_after_days = 50\nstale_after_dayz = 1\narchive_dir = '../out'\n");
    world.ok("").says("no findings").says("did you mean `stale_after_days`").says("ignored `archive_dir`");
    world.env.push(("MEMTRIAGE_STALE_AFTER_DAYS", "5".into()));
    world.ok("").says("1 hint");
    world.write(".memtriage.toml", "stale_after_days = = 1");
    world.run("").exits(2).says(".memtriage.toml:1");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let world = World::new();
    world.write("MEMORY.md", (0..3000).map(|number| format!("- [a](gone{number}.md)\n")).collect::<String>());
    assert_eq!(world.shell("git memtriage | head -1").err, "");
}

#[test]
fn a_damaged_pack_is_never_a_crash_or_a_false_proof() {
    let world = World::new().rotten();
    let whole = world.warnings();
    world.in_project("repack -qad");
    assert_eq!(world.warnings(), whole);
    let (folder, mut dice) = (world.project.join(".git/objects/pack"), Dice(7));
    for (name, bytes) in files_under(&folder).into_iter().filter(|(name, _)| name.ends_with(".pack")) {
        for _ in 0..12 {
            let mut damaged = bytes.clone();
            damaged[dice.below(bytes.len())] ^= 0x55;
            std::fs::remove_file(folder.join(&name)).unwrap();
            write(folder.join(&name), damaged);
            assert!(world.warnings().iter().all(|warning| whole.contains(warning)));
        }
    }
}

#[test]
fn the_zone_decides_the_day() {
    let mut world = World::new().rotten();
    world.shell("GIT_AUTHOR_DATE=2026-07-01T22:30:00Z git commit -q --amend --reset-author --no-edit").exits(0);
    for (zone, day) in [("UTC", "2026-07-01"), ("Europe/Berlin", "2026-07-02"), ("US/Pacific", "2026-07-01")] {
        world.env = vec![("MEMTRIAGE_TIMEZONE", zone.into())];
        assert_eq!(world.finding("dead-reference")["evidence"]["date"], day, "{zone}");
    }
    world.env = vec![("MEMTRIAGE_TIMEZONE", "Mars/Olympus".into())];
    world.run("audit").exits(2).says("Asia/Seoul");
}

#[test]
#[cfg(target_os = "linux")]
fn many_cores_and_many_claims_fit_in_a_gigabyte() {
    let world = World::new().rotten();
    world.note("project_many.md", &"Run `scripts/import.py` now.\n".repeat(3000));
    world.shell("ulimit -v 1048576; RAYON_NUM_THREADS=16 git-memtriage").exits(1).says("project_many.md");
}
