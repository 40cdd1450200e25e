//! A case for each guard, in one small project. To add a guard, add its row to `CASES`.

use std::path::Path;

use super::table::GUARDS;
use crate::agents::{claude, instructions};
use crate::claims::{Checked, Evidence};
use crate::clock::Clock;
use crate::git::fixture;
use crate::project::Project;
use crate::settings::Settings;
use crate::store::{Files, Page, Place, Store, policy};

const AUTH: &str = "pub fn open_session() {\n    let lifetime = 30;\n}\n";
const TAX: &str = "pub fn add_tax(total: u32) -> u32 {\n    total * 2\n}\n";
const HOOK: &str = "export const useCart = () => cart;\n";

const START: &[(&str, &str)] = &[
    ("memory/user_role.md", "Leads the team.\n"),
    ("docs/news.md", "Carts\n"),
    ("app/icon.svg", "<svg>icon</svg>\n"),
    ("app/logo.svg", "<svg>the logo</svg>\n"),
    ("app/main.ts", "start()\n"),
    ("tools/mend.sh", "mend all\n"),
    ("package.json", r#"{"dependencies": {"bugjar": "1.0.0"}}"#),
    ("src/x.rs", "pub fn load_rows() {}\npub struct Context;\npub struct BugJar;\n"),
    ("src/y.rs", "pub fn save_rows() {}\n"),
    ("src/auth.rs", AUTH),
    ("src/tax.rs", TAX),
    ("src/main.rs", "const MAX_TRIES: u32 = 30;\nfn main() { open(\"rates.json\") }\n"),
    ("data/rates.json", "{}\n"),
    ("tests/test_cart.py", "def test_adds_rows():\n    pass\n"),
    ("web/hooks/cart.ts", HOOK),
    ("web/app.ts", "run()\n"),
    ("out/report.md", "Totals\n"),
    ("notes/deep/plan.md", "A plan\n"),
    ("docs/drafts/a.md", "A draft\n"),
    ("src/Order.java", "class Order {\n    long getTotal() { return total; }\n}\n"),
];

const ADDED_LATER: &[(&str, &str)] = &[("specs/one/tasks.md", "Steps\n"), ("docs/news.md", "Coupons\n")];

const CHANGE: &[(&str, &str)] = &[
    ("tools/mend.sh", ""),
    ("archive/mend.sh", "mend all\n"),
    ("docs/news.md", ""),
    ("app/icon.svg", ""),
    ("app/logo.svg", ""),
    ("app/main.ts", ""),
    ("public/icon.svg", "<svg>icon</svg>\n"),
    ("public/logo.svg", "<svg>the logo</svg>\n"),
    ("src/x.rs", ""),
    ("src/y.rs", ""),
    ("src/auth.rs", ""),
    ("src/session.rs", AUTH),
    ("src/tax.rs", ""),
    ("src/tax/mod.rs", "mod rates;\n"),
    ("src/tax/rates.rs", "pub fn rate() {}\n"),
    ("src/main.rs", "const MAX_TRIES: u32 = 50;\nfn main() { open(\"rates.json\") }\n"),
    ("data/rates.json", ""),
    ("tests/test_cart.py", ""),
    ("web/hooks/cart.ts", ""),
    ("web/state/cart.ts", HOOK),
    ("out/report.md", ""),
    ("notes/deep/plan.md", ""),
    ("docs/drafts/a.md", ""),
    ("specs/one/tasks.md", ""),
    ("src/Order.java", "import lombok.Getter;\n@Getter\nclass Order {\n    long total;\n}\n"),
];

const NOTE: &str = "memory/project_a.md";

/// The guard, the page and its text. The guard must speak to the page's last false claim. With `LATER ` before it, the
/// text is committed after the change.
const CASES: &[(&str, &str, &str)] = &[
    ("ignored", NOTE, "<!-- memtriage: ignore -->\nRows are loaded in `src/x.rs`."),
    ("marked", NOTE, "Rows load in `src/x.rs` (removed in b77d0e2, 2026-03-22)."),
    ("struck", NOTE, "Rows load in ~~`src/x.rs`~~."),
    ("called-gone", NOTE, "`src/x.rs` was deleted."),
    ("forbidden", NOTE, "Never use `src/x.rs`."),
    ("elsewhere", NOTE, "In the other repository, rows load in `src/x.rs`."),
    ("example", NOTE, "Name it well, for example `src/x.rs`."),
    ("example-name", NOTE, "Name it well, for example `load_rows()`."),
    ("story", NOTE, "The build broke because `src/x.rs` had a loop."),
    ("past-section", NOTE, "## Old layout\n\nRows load in `src/x.rs`."),
    ("quotation", NOTE, "The error is \"cannot open `src/x.rs` for now\"."),
    ("log", NOTE, "- 2026-01-01: rows load in `src/x.rs`."),
    ("finished-plan", "memory/project_rows_plan.md", "Create `src/y.rs`.\n\nRows load in `src/x.rs`."),
    ("names-new-place", NOTE, "See `src/session.rs` and `src/auth.rs`."),
    ("written-after", NOTE, "LATER Rows: `src/x.rs`."),
    ("went-along", NOTE, "`src/y.rs` was deleted.\n\nRows load in `src/x.rs`."),
    ("other-checkout", NOTE, "The repo is ~/code/mail.\n\nRows load in `src/x.rs`."),
    ("other-folder", NOTE, "Run `npm run -w web lint src/auth.rs`."),
    ("still-used", NOTE, "Rates are in `data/rates.json`."),
    ("other-part", "web/CLAUDE.md", "Rows load in `x.rs`."),
    ("said-more-exactly", NOTE, "We stop at `MAX_TRIES = 30`."),
    ("generated", NOTE, "Read amounts with `getTotal()`."),
    ("generated", NOTE, "The build generates `out/report.md`."),
    ("dependency", NOTE, "Errors go to BugJar today."),
    ("stand-in", NOTE, "Run `pytest tests/test_any.py::test_adds_rows`."),
    ("code-block", NOTE, "```\nsrc/x.rs\n```"),
    ("plain-word", "CLAUDE.md", "Keep the user in a `Context`."),
    ("any-project", ".claude/commands/a.md", "Rows load in `x.rs`."),
    ("other-symbol", "CLAUDE.md", "- `test_adds_rows()` covers it."),
    ("output", "CLAUDE.md", "Totals are in `out/report.md`."),
    ("sample", "CLAUDE.md", "Lint one file: `lint src/x.rs`."),
    ("sample", "CLAUDE.md", "- `lint src/x.rs` - Lints a single file"),
    ("form", "CLAUDE.md", "## Naming\n\nFunctions: `load_rows()`."),
    ("other-file", "CLAUDE.md", "Read `plan.md`."),
    ("empty-folder", "CLAUDE.md", "Drafts are in `docs/drafts/`."),
    ("comes-and-goes", NOTE, "News is in `docs/news.md`."),
    ("older-than-file", "CLAUDE.md", "Steps are in `one/tasks.md`."),
    ("newer-than-change", "CLAUDE.md", "LATER - `load_rows()` reads a file."),
    ("folder-for-file", NOTE, "Tax is added in `tax.rs`."),
    ("split-folder", NOTE, "The popup is in `app/`."),
    ("put-away", NOTE, "Run `tools/mend.sh`."),
    ("any-folder", NOTE, "State is kept in `hooks/`."),
    ("tells-of-move", NOTE, "Read `src/session.rs`.\n\nSign-in is in `src/auth.rs`."),
    ("reasoned", NOTE, "`MAX_TRIES` is 30 because the bank locks a card after that."),
];

/// No guard may speak to these.
const PLAINLY_FALSE: &[(&str, &str)] = &[
    (NOTE, "Rows load in `src/x.rs`."),
    (NOTE, "Sign-in is in `src/auth.rs`."),
    (NOTE, "Totals are in `out/report.md`."),
    ("CLAUDE.md", "Rows load in `src/x.rs`."),
    ("CLAUDE.md", "- `load_rows()` reads a file."),
];

/// The claims of some pages that the project makes false or doubtful.
fn faults_in(root: &Path, pages: &[(&str, &str)]) -> Vec<Vec<Checked>> {
    let (later, earlier): (Vec<_>, Vec<_>) = pages.iter().copied().partition(|(_, text)| text.starts_with("LATER "));
    let later = Vec::from_iter(later.into_iter().map(|(path, text)| (path, text.trim_start_matches("LATER "))));
    fixture::repository(
        root,
        &[[START, &earlier].concat(), vec![("docs/news.md", "")], ADDED_LATER.to_vec(), CHANGE.to_vec(), later],
    );
    let is_note = pages[0].0.starts_with("memory/");
    let place = Place {
        root: if is_note { root.join("memory") } else { root.to_path_buf() },
        project: Some(root.to_path_buf()),
        agent: if is_note { &claude::AGENT } else { &instructions::AGENT },
        settings: Settings::default(),
        policy: if is_note { &policy::NOTES } else { &policy::INSTRUCTIONS },
        instructions: (!is_note)
            .then(|| crate::store::instructions::Instructions::of(root, &mut Settings::default()).unwrap().into()),
    };
    let store = Store::load(&place, &Files::on_disk(&place.root)).unwrap();
    let pages = Vec::from_iter(pages.iter().map(|(path, _)| store.page(path.trim_start_matches("memory/")).unwrap()));
    let clock = Clock::new(chrono::NaiveDate::from_ymd_opt(2026, 12, 25), None);
    let evidence = Evidence::gather(&store, &pages, Project::open(&place).as_ref(), &clock);
    let faults = |page: &&Page| {
        evidence.records.of(page).claims.iter().filter(|checked| super::may_give_finding(checked)).cloned().collect()
    };
    pages.iter().map(faults).collect()
}

fn guards_for(path: &str, text: &str) -> Option<Vec<&'static str>> {
    let folder = tempfile::tempdir().unwrap();
    let faults = faults_in(&folder.path().canonicalize().unwrap(), &[(path, text)]).remove(0);
    let last = faults.last()?.claim.range.start;
    Some(faults.iter().filter(|checked| checked.claim.range.start == last).flat_map(Checked::guards).collect())
}

#[test]
fn each_guard_speaks_to_its_case() {
    let mut silent = Vec::new();
    for (guard, path, text) in CASES {
        let spoke = guards_for(path, text);
        if !spoke.as_ref().is_some_and(|spoke| spoke.contains(guard)) {
            silent.push(format!("{guard}: {text}: {spoke:?}"));
        }
    }
    assert_eq!(silent, [""; 0]);
}

#[test]
fn each_guard_has_a_case() {
    let without = GUARDS.iter().map(|guard| guard.name).filter(|name| CASES.iter().all(|(guard, ..)| guard != name));
    assert_eq!(Vec::from_iter(without), [""; 0]);
}

#[test]
fn no_guard_speaks_to_a_plain_fault() {
    for (path, text) in PLAINLY_FALSE {
        assert_eq!(guards_for(path, text), Some(Vec::new()), "{text}");
    }
}

#[test]
fn each_sentence_gets_its_reading() {
    let rows =
        Vec::from_iter(include_str!("../../../tests/sentences.tsv").lines().filter_map(|row| row.split_once('\t')));
    let notes = Vec::from_iter(
        (0..).zip(&rows).map(|(number, (_, text))| (format!("memory/project_a{number}.md"), text.replace("\\n", "\n"))),
    );
    let folder = tempfile::tempdir().unwrap();
    let pages = Vec::from_iter(notes.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    let mut misread = Vec::new();
    for ((wanted, sentence), faults) in rows.iter().zip(faults_in(&folder.path().canonicalize().unwrap(), &pages)) {
        let reading =
            match faults.iter().find(|checked| checked.claim.is_deadline() || checked.claim.path() == Some("src/x.rs"))
            {
                Some(checked) if checked.claim.is_deadline() => "deadline",
                Some(checked) => checked.guards().first().copied().unwrap_or("claim"),
                None => "no-claim",
            };
        if reading != *wanted {
            misread.push(format!("{reading}, not {wanted}: {sentence}"));
        }
    }
    assert_eq!(misread, [""; 0]);
}
