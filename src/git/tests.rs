//! What we read of history and trees, against what git reads.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Repo, program};

/// Names that sort differently as files and as folders.
const PATHS: [&str; 10] = ["a", "a/b", "a/b/c", "a.b", "a-", "a0", "d/é f", "d/e", "d/e/f", "z"];
const MODES: [&str; 4] = ["100644", "100644", "100755", "120000"];

/// How far back each parent is, and each change as a path and a mode or a deletion.
type Plan = Vec<(Vec<usize>, Vec<(usize, usize)>)>;

fn git(folder: &Path, arguments: &str, input: &str) -> String {
    let mut command = program::clean();
    command.current_dir(folder).env("HOME", folder).env("GIT_CONFIG_NOSYSTEM", "1").args(arguments.split(' '));
    String::from_utf8(program::output(&mut command, input.as_bytes()).unwrap()).unwrap()
}

fn import(folder: &Path, plan: &Plan) {
    let mut stream = String::new();
    for (number, (parents, changes)) in plan.iter().enumerate() {
        let mark = number + 1;
        writeln!(stream, "commit refs/heads/main\nmark :{mark}\ncommitter T <t@example.com> {mark} +0000\ndata 0")
            .unwrap();
        parents
            .iter()
            .filter(|back| **back < mark)
            .for_each(|back| writeln!(stream, "merge :{}", mark - back).unwrap());
        for (path, mode) in changes {
            let text = format!("{}{}", "A line that every version has.\n".repeat(20), number % 5);
            match MODES.get(*mode) {
                Some(mode) => writeln!(stream, "M {mode} inline {}\ndata {}\n{text}", PATHS[*path], text.len()),
                None => writeln!(stream, "D {}", PATHS[*path]),
            }
            .unwrap();
        }
    }
    git(folder, "init -q -b main", "");
    git(folder, "-c fastimport.unpackLimit=0 fast-import --quiet", &stream);
}

fn changes_by_git(folder: &Path) -> Vec<String> {
    let commits = git(folder, "rev-list --date-order HEAD", "");
    let listing = git(folder, "-c core.quotepath=off diff-tree --stdin --root -r -c --raw --no-renames", &commits);
    let (mut changes, mut commit) = (Vec::new(), "");
    for line in listing.lines() {
        match line.split_once('\t') {
            Some((summary, path)) => {
                let (parents, parts) = (summary.matches(':').count(), summary.split(' ').collect::<Vec<_>>());
                changes.push(format!("{commit} {} {} {path}", parts[parents + 1], parts[2 * parents + 1]));
            }
            None => commit = line,
        }
    }
    changes
}

fn our_changes(folder: &Path) -> Vec<String> {
    let repo = Repo::around(folder).unwrap().unwrap();
    let commits = repo.history(None, repo.head().unwrap().unwrap()).unwrap();
    let changes = repo.file_changes(&Vec::from_iter(commits.iter().map(|commit| commit.id))).unwrap();
    for commit in commits.iter().map(|listed| repo.commit(listed.id).unwrap()).filter(|commit| commit.parents.len() < 2)
    {
        let by_trees = repo.changes_of(&commit).unwrap().into_iter().map(|change| change.path);
        let in_history = changes.iter().filter(|change| change.commit == commit.id).map(|change| change.path.clone());
        assert_eq!(by_trees.collect::<BTreeSet<_>>(), in_history.collect());
    }
    let shown = |blob: Option<super::Id>| blob.map_or("0".repeat(40), |blob| blob.to_string());
    changes
        .iter()
        .map(|change| format!("{} {} {} {}", change.commit, shown(change.old), shown(change.new), change.path))
        .collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn history_reads_as_git_reads_it(plan in vec((vec(2..9usize, 0..3), vec((0..PATHS.len(), 0..6usize), 0..5)), 40..80)) {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path();
        import(folder, &plan);
        let expected = changes_by_git(folder);
        prop_assert_eq!(&our_changes(folder), &expected);
        for repacking in ["repack -qadf", "-c repack.useDeltaBaseOffset=false repack -qadf"] {
            git(folder, repacking, "");
            prop_assert_eq!(&our_changes(folder), &expected);
        }
        git(folder, "clone -q --shared . borrower", "");
        prop_assert_eq!(&our_changes(&folder.join("borrower")), &expected);
    }
}
