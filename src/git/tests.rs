//! What we read of packs and trees, against what git reads.

use std::fmt::Write;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Repo, delta, program};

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

fn touches_by_git(folder: &Path) -> Vec<String> {
    let commits = git(folder, "rev-list --date-order HEAD", "");
    let listing = git(folder, "-c core.quotepath=off diff-tree --stdin --root -r -c --raw --no-renames", &commits);
    let (mut touches, mut commit) = (Vec::new(), "");
    for line in listing.lines() {
        match line.split_once('\t') {
            Some((summary, path)) => {
                let (parents, parts) = (summary.matches(':').count(), summary.split(' ').collect::<Vec<_>>());
                touches.push(format!("{commit} {} {} {path}", parts[parents + 1], parts[2 * parents + 1]));
            }
            None => commit = line,
        }
    }
    touches
}

fn our_touches(folder: &Path) -> Vec<String> {
    let repo = Repo::around(folder).unwrap().unwrap();
    let touches = repo.touches(None, repo.head().unwrap()).unwrap();
    let blobs: Vec<_> = touches.iter().filter_map(|touch| touch.new).collect();
    let unpacked = repo.in_parallel(&blobs, |repo, blob| repo.read_small(*blob, 1000).unwrap());
    assert_eq!(unpacked, blobs.iter().map(|blob| repo.read_raw(*blob).unwrap()).collect::<Vec<_>>());
    let shown = |blob: Option<super::Id>| blob.map_or("0".repeat(40), |blob| blob.to_string());
    touches
        .iter()
        .map(|touch| format!("{} {} {} {}", touch.commit, shown(touch.old), shown(touch.new), touch.path))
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
        let expected = touches_by_git(folder);
        prop_assert_eq!(&our_touches(folder), &expected);
        for repacking in ["repack -qadf", "-c repack.useDeltaBaseOffset=false repack -qadf"] {
            git(folder, repacking, "");
            prop_assert_eq!(&our_touches(folder), &expected);
        }
        git(folder, "clone -q --shared . borrower", "");
        prop_assert_eq!(&our_touches(&folder.join("borrower")), &expected);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_delta_gives_back_its_object(start in "a{0,600}", old in "[ab]{0,900}", new in "[ab]{0,900}", end in "b{0,600}") {
        let [old, new] = [old, new].map(|middle| format!("{start}{middle}{end}").into_bytes());
        prop_assert_eq!(delta::apply(&old, &delta::between(&old, &new), new.len()), Some(new));
    }

    #[test]
    fn a_damaged_delta_gives_its_length_or_nothing(orders in vec(any::<u8>(), 0..12)) {
        let result = delta::apply(b"base", &[&[4, 3], &orders[..]].concat(), 10);
        prop_assert!(result.is_none_or(|result| result.len() == 3));
    }
}
