//! Writes `docs/rules.md` from the table of rules. `UPDATE_DOCS=1 cargo test` saves it.

use super::table::RULES;

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from src/rules. To update it: UPDATE_DOCS=1 cargo test -->

An **error** harms the agent, and the hook refuses it. A **warning** is proven. A **hint** is not proven, and never
changes an exit code. `--category` selects by the name beside each severity. [Evidence](evidence.md) says what counts
as proof.
";

#[test]
fn the_page_of_rules_is_current() {
    let sections = RULES.iter().map(|rule| {
        let (severity, category) = (rule.severity.name(), rule.category.name());
        format!(
            "\n## {}\n\n*{severity}, `{category}`*\n\n{} {}\n\n```text\n{}\n```\n",
            rule.name, rule.finds, rule.why, rule.example
        )
    });
    let (page, file) = (
        INTRODUCTION.to_string() + &sections.collect::<String>(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md"),
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(file, &page).unwrap();
    }
    assert_eq!(std::fs::read_to_string(file).unwrap(), page);
}
