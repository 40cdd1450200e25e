//! Statements that are false though their names exist, and the hint `changed`.

use crate::world::*;

type Files<'a> = &'a [(&'a str, &'a str)];

/// Writes each sentence as a note between two states of the project. Each wants "rule" or "rule -> correction", or "".
#[track_caller]
fn expect(before: Files, after: Files, cases: &[(&str, &str)]) {
    let world = World::hosted();
    world.change(before);
    cases.iter().enumerate().for_each(|(number, (sentence, _))| world.note(&format!("user_n{number}.md"), sentence));
    world.commit("Write the notes");
    world.change(after);
    check(&world, cases);
}

#[track_caller]
fn check(world: &World, cases: &[(&str, &str)]) {
    let (audit, plan) = (world.json("audit"), world.json("fix --dry-run"));
    let found = |number: usize| {
        let is_own = |row: &&serde_json::Value| {
            row["note"] == format!("user_n{number}.md") && row["rule"] != "duplicate" && row["rule"] != "stale"
        };
        let rules = audit["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(is_own)
            .map(|row| row["rule"].as_str().unwrap().to_string());
        let steps =
            plan["proposals"].as_array().unwrap().iter().filter(is_own).filter(|row| row["action"] == "correct");
        let news = steps.map(|row| format!("-> {}", row["message"].as_str().unwrap().rsplit(" -> ").next().unwrap()));
        rules.chain(news).collect::<Vec<_>>().join(" ")
    };
    let wrong: Vec<_> = cases
        .iter()
        .enumerate()
        .map(|(number, case)| (case, found(number)))
        .filter(|(case, found)| case.1 != found)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn values() {
    let before = [
        (
            "src/limits.ts",
            "export const MAX_TRIES = 3;\nexport const WAIT_MS = 30_000;\nexport const PAGE_SIZE = 20;\n",
        ),
        ("config/live.yml", "hold_minutes: 15\nmode: 'fast'\n"),
        ("config/demo.yml", "hold_minutes: 15\n"),
    ];
    let after = [
        (
            "src/limits.ts",
            "// MAX_TRIES = 3 once\nexport const MAX_TRIES = 8;\nexport const WAIT_MS = 45 * 1000;\nexport const PAGE_SIZE = 20;\n",
        ),
        ("config/live.yml", "hold_minutes: 45\nmode: 'safe'\n"),
    ];
    expect(
        &before,
        &after,
        &[
            ("Charges stop at `MAX_TRIES = 3`.", "contradicted -> 8"),
            ("The pause `WAIT_MS` is 30 s.", "contradicted -> 45"),
            ("The till has `mode: \"fast\"`.", "contradicted -> \"safe\""),
            ("Lists have `PAGE_SIZE = 25`.", "contradicted -> 20"),
            ("Pages hold `PAGE_SIZE = 20`.", ""),
            ("To debug, set `PAGE_SIZE = 1`.", ""),
            ("Stock waits: `hold_minutes` is 15.", ""),
            ("In `live.yml`, `hold_minutes` is 15.", "contradicted -> 45"),
        ],
    );
}

#[test]
fn pins_tools_and_subcommands() {
    let package = |rest: &str| format!(r#"{{"name": "shop", "bin": {{"till": "cli.js"}}, {rest}}}"#);
    let old = package(
        r#""packageManager": "pnpm@9.4.0", "engines": {"node": ">=18"}, "devDependencies": {"jest": "^29.0.0", "vite": "^5.1.0"}"#,
    );
    let new = package(
        r#""packageManager": "pnpm@11.1.0", "engines": {"node": ">=20"}, "devDependencies": {"vite": "^6.0.0"}"#,
    );
    let cli = "program.command('serve');\n";
    expect(
        &[
            ("package.json", &old),
            (".python-version", "3.11.4\n"),
            (".mcp.json", r#"{"mcpServers": {"stock": {}, "mail": {}}}"#),
            ("cli.js", &format!("{cli}program.command('close-day').option('--no-receipt');\n")),
        ],
        &[
            ("package.json", &new),
            (".python-version", "3.11.9\n"),
            (".mcp.json", r#"{"mcpServers": {"mail": {}}}"#),
            ("cli.js", cli),
        ],
        &[
            ("We use pnpm 9.", "contradicted -> 11"),
            ("Python is pinned to 3.11.4.", "contradicted -> 3.11.9"),
            ("We use Python 3.11 here.", ""),
            ("The project needs Node 18 or later.", "contradicted -> 20"),
            ("We run Node 22 on laptops.", ""),
            ("## Stack\n\n- Vite 5", "contradicted -> 6"),
            ("Hot reload is flaky with Vite 5.1 on big pages.", "changed"),
            ("We use Jest for tests.", "dead-reference"),
            ("At night run `till close-day`.", "dead-reference"),
            ("The bank has `bankctl close-day`.", ""),
            ("Quiet sales need `till serve --no-receipt`.", "dead-reference"),
            ("Print with `lpr --no-receipt`.", ""),
            ("Counts come from the `stock` MCP server.", "dead-reference"),
        ],
    );
}

#[test]
fn homes_names_aliases_and_trees() {
    let sum =
        |name: &str| format!("export function {name}(lines) {{\n  return lines.reduce((a, b) => a + b, 0);\n}}\n");
    let before = [
        (
            "src/total.ts",
            &*format!(
                "{}export function roundCents() {{}}\nexport function showTax() {{}}\nexport function oldRate() {{}}\n",
                sum("sumLines")
            ),
        ),
        ("src/lib/coupon.ts", "export const coupons = ['spring', 'summer'];\n"),
        ("src/page.ts", "roundCents();\n"),
        ("scripts/seed.py", "seed()\n"),
    ];
    let after = [
        (
            "src/total.ts",
            &*format!("{}export {{ showTax }} from './money';\n/*\n  oldRate went\n*/\n", sum("addLines")),
        ),
        ("src/money.ts", "export function roundCents() {}\nexport function showTax() {}\n"),
        ("src/total.test.ts", "it('has no oldRate', () => {});\n"),
        ("src/lib/coupon.ts", ""),
        ("src/lib/voucher.ts", "export const coupons = ['spring', 'summer'];\n"),
        ("scripts/import.py", ""),
    ];
    expect(
        &before,
        &after,
        &[
            ("Totals come from `sumLines(cart)`.", "moved-reference -> addLines"),
            ("Cents: `src/total.ts::roundCents`.", "moved-reference -> src/money.ts"),
            ("Prices pass `roundCents()` in `total.ts`.", "moved-reference -> money.ts"),
            ("The page has `roundCents()` in `src/page.ts`.", ""),
            ("Labels use `showTax()` from `src/total.ts`.", ""),
            ("Abroad, `oldRate()` applies.", "dead-reference"),
            ("Discounts come from `@/lib/coupon`.", "moved-reference -> @/lib/voucher"),
            ("```\nshop/\n├── scripts/\n│   └── import.py  # rows\n└── src/\n```", "dead-reference"),
            ("There is no `src/money.ts` yet.", "contradicted"),
            ("There is no `roundCents()` in this module.", ""),
        ],
    );
}

#[test]
fn statuses() {
    let world = World::hosted();
    let cases = [
        ("Coupons: PR #12 is open.", "contradicted"),
        ("Gifts: PR #13 is open.", ""),
        ("While PR #12 is open, hold releases.", ""),
        ("Refunds are on branch `feat/refunds`, not merged yet.", "contradicted"),
        ("The rates are in `src/rates.rs`, not committed yet.", "contradicted"),
        ("`src/rates.rs` writes into `cache/` (not committed).", ""),
        ("My changes to `src/cart.rs` are not committed.", ""),
        ("- 2026-01-05: PR #12 is open.", ""),
    ];
    cases.iter().enumerate().for_each(|(number, (sentence, _))| world.note(&format!("user_n{number}.md"), sentence));
    world.commit("Prepare for #13");
    world.sh(
        "git switch -qc feat/refunds; echo 'fn r() {}' >src/rates.rs; git add -A; git commit -qm 'Add coupons (#12)'",
    );
    world.sh("git switch -q main; git merge -q --no-ff --no-edit feat/refunds");
    check(&world, &cases);
}

#[test]
fn a_file_that_was_tracked_long_before_is_called_uncommitted_for_its_changes() {
    let world = World::hosted();
    let cases = [("A fourth uncommitted pass over `src/cart.rs`.", "")];
    world.note("user_n0.md", cases[0].0);
    world.sh("git add -A; git commit -qm Note --date='2031-01-01 12:00'");
    check(&world, &cases);
}

#[test]
fn changed_is_for_what_bears_on_the_sentence() {
    let tax = |rate: &str, label: &str| {
        format!(
            "export function addTax(net) {{\n  return net * {rate};\n}}\n\nexport function showTax() {{\n{label}\n}}\n"
        )
    };
    let (old, new) = (
        tax("1.2", "  return 'tax';"),
        "const pad = 0;\n".repeat(40) + &tax("rates.of(net)", "  // shown\n    return \"tax\""),
    );
    let minified = |rate: u8| format!("function packTax(){{return {rate}}}{}\n", ";x()".repeat(900));
    expect(
        &[("src/tax.ts", &old), ("src/pack.js", &minified(1)), ("src/page.css", "@media (max-width: 900px) {}\n")],
        &[("src/tax.ts", &new), ("src/pack.js", &minified(2)), ("src/page.css", "@media (max-width: 700px) {}\n")],
        &[
            ("`addTax()` uses one rate everywhere.", "changed"),
            ("`showTax()` gives the label beside a price.", ""),
            ("`showTax()` is at `src/tax.ts:5`.", "changed -> 45"),
            ("Prices are worked out in `src/tax.ts` (7 lines).", "changed"),
            ("`src/tax.ts` is 7 lines long.", "changed"),
            ("`src/tax.ts` has 7 lines of imports.", ""),
            ("The menu folds at `(max-width: 900px)`.", "changed"),
            ("`packTax()` gives one for all.", ""),
        ],
    );
}

#[test]
fn a_note_keeps_its_date_and_only_a_reader_vouches_for_it() {
    let world = World::new();
    world.sh("echo 'MAX_TRIES = 3' >scripts/retry.py; git add -A; GIT_COMMITTER_DATE=2026-01-01T12:00Z git commit -q --amend --no-edit");
    world.note("project_retry.md", "A charge is tried three times; see `MAX_TRIES`.");
    world.note("project_cart.md", "The cart is in `src/cart.rs`.");
    world.note("project_long.md", "The cart is in `src/cart.rs`. It is slow. Nobody likes it. It is blue.");
    world.note("project_count.md", "`src/cart.rs` takes 40 items at most.");
    world.write("user_old.md", "---\nname: old\ndescription: Old\nmetadata:\n  confidence: high\n---\n\nLikes tea.\n");
    world.age_notes();
    world.change(&[("scripts/retry.py", "MAX_TRIES = 8\n")]);
    world.ok("init");
    world.land("sweep");
    for (note, level) in [
        ("project_retry", "medium"),
        ("project_cart", "medium"),
        ("project_long", "medium"),
        ("project_count", "medium"),
        ("user_old", "medium"),
    ] {
        assert!(world.read(&format!("{note}.md")).contains(&format!("confidence: {level}")), "{note}");
    }
    let hints = |world: &World| world.findings(|finding| finding["rule"] == "changed" || finding["rule"] == "stale");
    let wanted = [
        "changed project_retry.md",
        "stale project_cart.md",
        "stale project_count.md",
        "stale project_long.md",
        "stale project_retry.md",
        "stale user_old.md",
    ];
    assert_eq!(hints(&world), wanted);
    assert_eq!(world.ok("hook warn").all(), "");
    world.sh(&format!("cd '{}'; git ls-files -z | xargs -0 touch", world.store.display()));
    assert_eq!(hints(&world), wanted);
    world.land("verify project_retry.md --today 2099-01-01");
    assert_eq!(
        hints(&world),
        ["stale project_cart.md", "stale project_count.md", "stale project_long.md", "stale user_old.md"]
    );
}

#[test]
fn a_reversal_in_other_words_is_a_hint_and_an_exception_is_never_archived() {
    let world = World::new();
    let money = "Never use floats for money in billing code; keep every amount in whole cents and round once.";
    world.note("feedback_history.md", "Squash the commits of a branch before you merge it.");
    world.note("feedback_cents.md", &format!("{money} Charts are exempt."));
    world.age_notes();
    world.note("feedback_merging.md", "When you merge a branch, do not squash: the team wants all commits.");
    world.note("feedback_money.md", &format!("{money} The owner insisted on this after a review."));
    assert_eq!(world.findings(|finding| finding["rule"] == "advice"), ["advice feedback_history.md"]);
    world.ok("fix").says("nothing to fix").says("repeats feedback_money.md");
}

#[test]
fn a_path_after_cd_starts_from_that_folder_and_a_bare_file_is_any_such_file() {
    let world = World::hosted();
    world.change(&[("tools/pack.ts", "pack();\n"), ("plugin.json", "{}\n")]);
    let cases = [
        ("Run `cd web && tsx tools/pack.ts`.", ""),
        ("Run `tsx tools/pack.ts`.", "moved-reference -> web/tools/pack.ts"),
        ("The loader ignores a bare `plugin.json` at the root.", ""),
    ];
    cases.iter().enumerate().for_each(|(number, (sentence, _))| world.note(&format!("user_n{number}.md"), sentence));
    world.commit("Write the notes");
    world.sh("mkdir web; git mv tools web/tools; git rm -q plugin.json; git commit -qm 'Make a monorepo'");
    check(&world, &cases);
}
