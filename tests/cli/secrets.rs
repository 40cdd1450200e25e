//! A labelled secret reaches no remote, report or brief. Every value is made up, and put together at run time.

use crate::world::*;

const HALVES: [&str; 2] = ["Tq7mZx2k", "Wb9rNc4vHy6d"];

#[test]
fn a_labelled_secret_stays_here_and_the_other_notes_arrive() {
    let forms = [
        "Log in to Grafana as ops, with the passphrase §.",
        "| Host | User | Password |\n|---|---|---|\n| db1 | ops | § |",
        "Run `PGPASSWORD=§ psql -h db1`.",
        "Run `vault login -token=§`.",
        "Das Passwort lautet `§`.",
        "管理者のパスワードは **§** です。",
        "Use amqps://ops:$§@mq.shopcorp.io/jobs.",
        "- Signing secret (webhooks): _§_",
        "```yaml\nsmtp:\n  auth_token: \"§\"\n```",
        "The key for the maps API is §, from the console.",
    ];
    let world = World::new().rotten().initialized();
    let other = world.second_machine();
    for (number, form) in forms.iter().enumerate() {
        world.note(&format!("reference_login{number}.md"), &form.replace('§', &HALVES.concat()));
    }
    world.note(
        "reference_vault.md",
        "The password is in the vault, as `DB_PASSWORD`. The cache key is `cart_v2_totals`.",
    );
    let found = world.findings(|finding| finding["rule"] == "secret");
    assert_eq!(found, Vec::from_iter((0..forms.len()).map(|number| format!("secret reference_login{number}.md"))));
    for command in ["audit", "show reference_login1.md", "brief --all", "fix", "diff", "sync"] {
        world.run(command).omits(HALVES[1]);
    }
    world.shell("git -C ~/remote.git cat-file --batch-all-objects --batch").exits(0).omits(HALVES[1]);
    other.ok("sync");
    assert!(other.has("reference_vault.md") && world.has("reference_login0.md"));
}

#[test]
fn publish_sends_no_secret_from_a_snapshot_or_an_edit() {
    let world = World::hosted().rotten();
    world.commit("Notes");
    world.sh("git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin main");
    world.append("user_role.md", &format!("Her VPN password: {}\n", HALVES.concat()));
    world.ok("fix");
    let edit = format!("edit reference_board.md --replace 'team board' 'board, token {}'", HALVES.concat());
    assert_ne!(world.run(&edit).omits(HALVES[1]).code, 0);
    world.run("publish").omits(HALVES[1]);
    world.shell("git -C ~/remote.git cat-file --batch-all-objects --batch").says("src/session.rs`").omits(HALVES[1]);
}

#[test]
fn under_strict_any_long_base64_warns() {
    let world = World::new();
    world.note("reference_logo.md", &format!("The logo, as the mailer wants it: {}", "QUJD".repeat(30)));
    world.write(".memtriage.toml", "strict = true\n");
    assert_eq!(world.findings(|finding| finding["rule"] == "injection"), ["injection reference_logo.md"]);
}
