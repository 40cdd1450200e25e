//! The shape of the source: a layer uses only those before it, and only the last knows of a terminal.

use std::path::Path;

use crate::world::*;

/// From the ground up, as in `docs/architecture.md`.
const LAYERS: [&str; 26] = [
    "text",
    "advice",
    "error",
    "clock",
    "folders",
    "disk",
    "once_map",
    "cache",
    "shell",
    "ui",
    "settings",
    "git",
    "agents",
    "store",
    "project",
    "claims",
    "change",
    "rules",
    "audit",
    "hygiene",
    "debt",
    "decision",
    "review",
    "sync",
    "operations",
    "cli",
];

/// Each file's path, its layer and its code without comments.
fn sources() -> Vec<(String, usize, String)> {
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).into_iter();
    let above_all = |path: &str| ["lib.rs", "main.rs"].contains(&path) || path.starts_with("properties");
    let source = |(path, bytes): (String, Vec<u8>)| {
        let top = path.split(['/', '.']).next().unwrap();
        let layer = LAYERS.iter().position(|layer| *layer == top).unwrap_or_else(|| panic!("{path} is in no layer"));
        let text = String::from_utf8(bytes).unwrap();
        (path, layer, text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    };
    files.filter(|(path, _)| path.ends_with(".rs") && !above_all(path)).map(source).collect()
}

/// The modules that code names from the crate's root, by `crate::` or by enough of `super::`.
fn used_by(path: &str, code: &str) -> Vec<String> {
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let starts = ["crate::".to_string(), "super::".repeat(depth)];
    let rests = starts.iter().flat_map(|start| code.split(start.as_str()).skip(1));
    let names = rests.flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    names.map(|name| name.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()).collect()
}

#[test]
fn no_layer_uses_a_later_one() {
    assert_eq!(
        used_by("git/refs.rs", "use crate::{text, store::Page};\nsuper::super::cli::run()"),
        ["text", "store", "cli"]
    );
    let mut faults = Vec::new();
    for (path, layer, code) in sources() {
        let later = used_by(&path, &code).into_iter().filter(|name| LAYERS[layer + 1..].contains(&name.as_str()));
        faults.extend(later.map(|name| format!("{path} uses {name}")));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn each_outside_thing_has_one_owner() {
    let owners = [
        ("git2::", "git/"),
        ("Command::new(\"git\")", "git/"),
        ("clap::", "cli/"),
        ("println!", "cli/"),
        ("std::io::std", "cli/"),
        ("::now()", "clock.rs"),
        ("refs/memtriage", "review/private.rs"),
    ];
    let sources = sources();
    for (sign, owner) in owners {
        let others = sources.iter().filter(|(path, _, code)| code.contains(sign) && !path.starts_with(owner));
        assert_eq!(others.map(|(path, ..)| path.as_str()).collect::<Vec<_>>(), [""; 0], "{sign}");
    }
}

/// The files of its own layer that a file imports: the longest start of each path that is a file.
fn imports_of(path: &str, code: &str, files: &[String]) -> Vec<String> {
    let own: Vec<&str> = path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let mut imported = Vec::new();
    for statement in code.split(';').filter_map(|statement| statement.split_once("use ")).map(|(_, rest)| rest) {
        let (start, list) = statement.split_once('{').unwrap_or((statement, ""));
        for item in list.trim_end_matches(['}', ',', '\n']).split(',').map(|item| format!("{start}{}", item.trim())) {
            let mut module = own.clone();
            for part in item.split("::") {
                match part {
                    "crate" => module.clear(),
                    "super" => _ = module.pop(),
                    name => module.push(name),
                }
            }
            let names = (1..=module.len()).rev().map(|length| module[..length].join("/"));
            let mut spellings = names.flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")]);
            imported.extend(spellings.find(|file| files.contains(file)).filter(|file| file != path));
        }
    }
    imported
}

#[test]
fn no_files_of_the_half_that_reads_import_each_other_in_a_circle() {
    let mut sources = sources();
    sources.retain(|(path, ..)| {
        ["claims/", "rules/", "store/"].iter().any(|layer| path.starts_with(layer)) && !path.ends_with("tests.rs")
    });
    let files = Vec::from_iter(sources.iter().map(|(path, ..)| path.clone()));
    let mut left = Vec::from_iter(sources.iter().map(|(path, _, code)| (path.clone(), imports_of(path, code, &files))));
    assert!(left.iter().any(|(path, imports)| path == "rules/apply.rs" && imports.contains(&"rules/table.rs".into())));
    // Files that import none of those that are left are taken away, until only circles stay.
    while let Some(leaf) = left.iter().position(|(_, imports)| left.iter().all(|(other, _)| !imports.contains(other))) {
        left.remove(leaf);
    }
    assert_eq!(Vec::from_iter(left.iter().map(|(path, _)| path.as_str())), [""; 0]);
}
