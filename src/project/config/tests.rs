use super::read::entries;
use super::{row, rows};

#[test]
fn each_row_has_valid_globs_and_patterns() {
    for row in rows() {
        assert!(!row.reads("src/main.c") && !row.sources.is_empty(), "{}", row.id);
        let of_sources = row.sources.iter().flat_map(|source| source.path.iter().chain(&source.pattern));
        let naming = row.spelled.iter().chain(row.calls.iter().filter_map(|call| call.argument.as_ref()));
        assert!(of_sources.chain(&row.open).all(|pattern| !pattern.get().as_str().is_empty()));
        assert!(naming.into_iter().all(|pattern| pattern.get().captures_len() > 1), "{}", row.id);
    }
}

#[test]
fn a_file_that_does_not_parse_has_no_entries_to_go_by() {
    let names = |id: &str, path: &str, text: &str| {
        let found = entries(row(id), path, || Some(text.to_string()))?;
        Some(Vec::from_iter(found.into_iter().map(|entry| entry.name)).join(" "))
    };
    assert_eq!(names("npm script", "web/package.json", r#"{"scripts": {"a": "x", "b:c": "y"}}"#).unwrap(), "a b:c");
    assert_eq!(names("npm script", "package.json", r#"{"scripts": {"a": "#), None);
    assert_eq!(names("Task", "Taskfile.yml", "tasks:\n  a: [\n"), None);
    assert_eq!(names("Maven profile", "pom.xml", "<project><profiles>"), None);
    assert_eq!(names("CI job", ".gitlab-ci.yml", "a:\n  script: !reference [.b, script]\n").unwrap(), "a");
    let deep = format!("{}{}", "<a>".repeat(100_000), "</a>".repeat(100_000));
    assert_eq!(names("Maven profile", "pom.xml", &deep).unwrap_or_default(), "");
}
