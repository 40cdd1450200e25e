use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::rules::{self, Category};

const PIECES: &str = "---\n¦\n¦\r\n¦\r¦ ¦  ¦\t¦name: ¦description: ¦metadata:¦type: project¦\"¦'¦`¦```¦- ¦- [ ] ¦\
    [a](a.md)¦[[b]]¦[¦]¦(¦)¦|¦# ¦## Memory Debt\n¦## 2. Stale\n¦src/a.rs¦:12¦until 2026-01-01¦é¦한¦😀¦<!--¦-->¦~~¦\
    {¦}¦#¦Why: ¦I ¦word";

const ANSWER: &str =
    r#"{¦}¦[¦]¦,¦"note": "a.md"¦"verdict": ¦"false"¦true¦null¦"receipts": [¦"commit": "é"¦"verdicts": [¦1e999"#;

fn markdown() -> impl Strategy<Value = String> {
    vec(prop::sample::select(PIECES.split('¦').collect::<Vec<_>>()), 0..40).prop_map(|pieces| pieces.concat())
}

fn listing(numbers: impl IntoIterator<Item = u8>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| format!("- [n](n{number}.md) — text\n").into_bytes()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_parser_takes_any_markdown(text in markdown()) {
        [frontmatter, index, statements, claims, report, diary, repair].iter().for_each(|check| check(text.as_bytes()));
    }

    #[test]
    fn any_answer_is_read_or_refused(pieces in vec(prop::sample::select(Vec::from_iter(ANSWER.split('¦'))), 0..30)) {
        answer(format!("{{\"verdicts\": [{}", pieces.concat()).as_bytes());
    }

    #[test]
    fn any_bytes_survive_an_edit(mark in "(\u{feff})?", head in vec(any::<u8>(), 0..20), tail in "[\u{10ff80}a\r\n]{0,4}") {
        let before = [mark.as_bytes(), b"a", &head, tail.as_bytes(), b"\xe9\n"].concat();
        let mut document = Document::open(&before);
        document.push("more");
        prop_assert!(document.bytes().starts_with(&before));
    }

    #[test]
    fn a_stamp_changes_only_its_own_line(keys in btree_set("[a-k]{1,5}", 1..5), end in "\n|\r\n|\r", body in markdown()) {
        let fields: String = keys.iter().map(|key| format!("{key}:  'x' # kept{end}")).collect();
        let before = format!("\u{feff}---{end}type: user{end}{fields}---{end}{body}");
        let mut document = Document::open(before.as_bytes());
        front::set(&mut document, Level::Top, "last-verified", "2026-12-25");
        prop_assert_eq!(String::from_utf8(document.bytes())?.replacen(&format!("last-verified: 2026-12-25{end}"), "", 1), before);
    }

    #[test]
    fn the_index_merge_loses_and_doubles_no_entry(base in btree_set(0..20u8, 0..12), ours in btree_set(0..20u8, 0..12), theirs in btree_set(0..20u8, 0..12)) {
        let merged = String::from_utf8(index_merge::merge(&listing(base.clone()), &listing(ours.clone()), &listing(theirs.clone())))?;
        for number in 0..20 {
            let [was, we, they] = [&base, &ours, &theirs].map(|side| side.contains(&number));
            prop_assert_eq!(merged.matches(&format!("(n{number}.md)")).count(), usize::from(if was { we && they } else { we || they }));
        }
    }

    #[test]
    fn every_report_reads_back(names in vec("[a-z \\[\\]()|`*<>%#&é한\\\\\n-]{1,12}\\.md", 1..5), message in markdown()) {
        let finding = |name: &String| rules::Finding { message: message.clone(), ..rules::validate(&Page::from_bytes(name, b""), &Settings::default()).remove(0) };
        let text = crate::cli::report::markdown::audit(chrono::NaiveDate::MIN, names.len(), &names.iter().map(finding).collect::<Vec<_>>(), None);
        let read: Vec<_> = saved::read(&text).unwrap().into_iter().map(|entry| (entry.category, entry.note)).collect();
        prop_assert_eq!(read, names.into_iter().map(|name| (Category::Flagged, name)).collect::<Vec<_>>());
    }

    #[test]
    fn every_scorecard_reads_back(scores in any::<[u16; 4]>(), last in any::<Option<[usize; 4]>>()) {
        let swept = sweep::Sweep { scores: scores.map(usize::from), ..Default::default() };
        prop_assert_eq!(sweep::read_scores(&swept.report(chrono::NaiveDate::MIN, "branch", last)), Some(swept.scores));
    }
}

#[test]
fn what_the_fuzzers_found() {
    frontmatter(b"---\nname:-\n0h\nconfidence:   a:\n  ");
    repair(b"- [-/a.rs:1(us)Role](u import](project_importsrc/a.rs:12` [Launch plan](project_launch.md)");
    repair(b"- [-/a.rs:1(us)Role](u import](rc/a.rs:12` [Plan](proje`ct_plan.md) fr-`src/a.rs:12` [Plan](plan.md)");
    repair(b"---\nname: a\n- [Sign-in](project_`uth.md) \x90\n- [Freeze](proj](totals.md) \n- [Plan](plan.m durd)i");
}
