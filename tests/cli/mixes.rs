//! Decide, `judge`, `publish`, `sync` and `undo` under random mixes of git set-ups, with plain git as the oracle.

use serde_json::json;

use crate::world::*;

/// The note that is ignored or encrypted while a review is open.
const LATE: &str = "reference_late.md";

/// Each stands only in text that must never be readable on a remote.
const HIDDEN: [&str; 5] = ["Zebra", "Okapi", "Lemur", "Tapir", "Quokka"];

struct Mix {
    world: World,
    /// The checkout that keeps the store, and the store's path in it.
    root: String,
    prefix: &'static str,
    /// What was chosen, for the message of a failure.
    steps: Vec<String>,
}

impl Mix {
    fn sh(&mut self, script: &str) -> String {
        self.steps.push(script.to_string());
        let ran = self.world.shell(&format!("set -e; S={}; cd {}; {script}", self.world.store.display(), self.root));
        assert_eq!(ran.code, 0, "{}\n{}", ran.all(), self.steps.join("\n"));
        ran.out.trim().to_string()
    }

    fn one_of(&mut self, dice: &mut Dice, scripts: &[&str]) -> usize {
        let chosen = dice.below(scripts.len());
        self.sh(scripts[chosen]);
        chosen
    }

    fn ours(&mut self, command: &str) {
        self.sh(&format!("cd {}; git memtriage {command}", self.world.project.display()));
    }

    fn new(dice: &mut Dice) -> Self {
        let is_hosted = dice.below(3) > 0;
        let world = if is_hosted { World::hosted() } else { World::new() }.rotten();
        world.note("topics/user_far.md", "Lives in a folder.");
        world.note("reference_login.md", "A login has a lifetime of 5 minutes.");
        world.note("user_marked.md", "Has local edits.");
        world.note("user_gone.md", "Will be deleted by the agent.");
        let root = if is_hosted { &world.project } else { &world.store }.display().to_string();
        let prefix = if is_hosted { ".claude/memory" } else { "." };
        let mut mix = Self { world, root, prefix, steps: Vec::new() };
        mix.world.cipher(false);
        let patterns = ["", "/*.md", "project_*.md"];
        if let Some(pattern) = Some(patterns[dice.below(3)]).filter(|pattern| !pattern.is_empty()) {
            mix.sh(&format!("echo '{pattern} filter=crypt' > $S/.gitattributes"));
            mix.world.note("project_hidden.md", "Okapi hiring is on hold until 2026-03-01.");
            mix.world.write("project_unlisted.md", "---\nname: Lemur\ndescription: Lemur plans\n---\n\nLemur it is.\n");
        }
        mix.one_of(dice, &[":", ":", "sed -i 's/$/\\r/' $S/user_role.md $S/project_import.md $S/MEMORY.md"]);
        if !is_hosted {
            mix.sh("git init -q");
        }
        mix.one_of(
            dice,
            &[
                ":",
                "git config core.autocrlf true",
                "git config core.autocrlf input",
                "echo '* text=auto' >> .git/info/attributes",
            ],
        );
        mix.sh("git add -A 2>&1; git commit -qm Notes; for r in origin fork; do git init -q --bare ~/$r.git; git remote add $r ~/$r.git; done; git push -qu origin main");
        mix
    }

    fn set_up(&mut self, dice: &mut Dice) {
        let ignoring = [
            "echo '*.local.md' > $S/.gitignore",
            "echo '*.local.md' >> .git/info/exclude",
            "echo '*.local.md' > ~/ignored; git config --global core.excludesFile '~/ignored'",
            "mkdir -p ~/.config/git; echo '*.local.md' > ~/.config/git/ignore",
            "echo '*.local.md' > ~/ignored; git config -f ~/more core.excludesFile '~/ignored'; git config --global includeIf.onbranch:main.path '~/more'",
        ];
        self.one_of(dice, &ignoring);
        let pushing = [
            ":",
            "git config remote.pushDefault fork; git push -q",
            "git config branch.main.pushRemote fork",
            "git config remote.origin.pushurl ~/fork.git; git push -q",
            "git config remote.origin.push refs/heads/main:refs/heads/notes; git push -q",
            "git config push.default current",
        ];
        self.one_of(dice, &pushing);
        let cone = format!("src {}/other", self.prefix).replace("./", "");
        let (sparse, sparse_index) =
            (format!("git sparse-checkout set {cone}"), format!("git sparse-checkout set --sparse-index {cone}"));
        let staging = [
            ":",
            "git config core.splitIndex true; git update-index --split-index",
            "git update-index --index-version 4",
            &sparse,
            &sparse_index,
        ];
        let is_sparse = self.one_of(dice, &staging) >= 3;
        let mark = |flag| format!("git update-index --{flag} $S/user_marked.md; echo Tapir >> $S/user_marked.md");
        // In a sparse checkout git itself takes the mark from a file that is there.
        self.one_of(
            dice,
            &[":", &mark("assume-unchanged"), &mark(if is_sparse { "assume-unchanged" } else { "skip-worktree" })],
        );
        self.world.write("me.local.md", note_text("project_me.md", "Zebra talks are on hold until 2026-02-01."));
        self.world.note("user_new.md", "Written just now.");
        self.sh("rm $S/user_gone.md; echo 'One more line.' >> $S/feedback_auth.md");
    }

    /// The store's files in a tree, without those that are ours.
    fn listing(&mut self, git: &str, tree: &str) -> Vec<String> {
        let listing = self.sh(&format!("{git} ls-tree -r {tree} -- {}", self.prefix));
        listing
            .lines()
            .filter(|row| !row.ends_with(".ignore") && !row.ends_with(".gitattributes"))
            .map(String::from)
            .collect()
    }

    /// What `git add` and `git commit` would make of the working tree.
    fn as_git_would_commit(&mut self) -> Vec<String> {
        let add = format!(
            "cp .git/index .git/oracle; export GIT_INDEX_FILE=.git/oracle; git add -A -- {} 2>/dev/null || :",
            self.prefix
        );
        let tree = self.sh(&format!("{add}; git write-tree"));
        self.listing("git", &tree)
    }

    fn require_arrived(&mut self, expected: &[String]) {
        let said = self.sh("git push --dry-run --porcelain");
        let (url, refs) = said.strip_prefix("To ").unwrap().split_once('\n').unwrap();
        assert!(refs.starts_with('='), "git has more to push: {said}\n{}", self.steps.join("\n"));
        let branch = refs.split(['\t', ':']).nth(2).unwrap();
        assert_eq!(self.listing(&format!("git -C {url}"), branch), expected, "{}", self.steps.join("\n"));
        self.require_nothing_hidden_sent();
    }

    fn require_nothing_hidden_sent(&mut self) {
        let sent = self
            .sh("for r in origin fork; do git -C ~/$r.git cat-file --batch-all-objects --batch; done")
            .to_lowercase();
        for word in HIDDEN.iter().chain(&["me.local"]) {
            assert!(!sent.contains(&word.to_lowercase()), "{word} was pushed\n{}", self.steps.join("\n"));
        }
    }

    /// The marked files. In a sparse checkout git itself marks those of ours that lie outside it.
    fn marks(&mut self) -> String {
        self.sh("git ls-files -v | grep -v -e ^H -e '\\.memtriage/' || :")
    }

    /// A judge that corrects one note, with a receipt.
    fn judge(&mut self, note: &str, old: &str) {
        let receipts = json!([{ "path": "src/session.rs", "quote": "let lifetime = 30" }]);
        let verdict =
            json!({ "note": note, "verdict": "false", "old": old, "new": "30 minutes", "receipts": receipts });
        write(self.world.home.join("answer"), json!({ "verdicts": [verdict] }).to_string());
        self.ours(&format!("judge {note} --with 'cat ~/answer' | grep -e 'Correct 1 statement' -e 'Judge {note}'"));
    }

    /// Has a new note decided on, and then makes it private while the review is open.
    fn make_a_note_private(&mut self, dice: &mut Dice) {
        self.world.write(LATE, note_text(LATE, "A Quokka session has a lifetime of 10 minutes."));
        match dice.below(4) {
            0 => self.judge(LATE, "10 minutes"),
            1 => self.ours(&format!("archive {LATE}")),
            2 => self.ours(&format!("edit {LATE} --replace 'A Quokka' 'Each Quokka'")),
            _ => self.ours("prune"),
        }
        let changes = [
            format!("echo {LATE} >> .git/info/exclude"),
            format!("echo {LATE} >> $S/.gitignore"),
            format!("echo '{LATE} filter=crypt' >> $S/.gitattributes"),
            format!("echo '{LATE} filter=crypt' >> .git/info/attributes"),
        ];
        self.one_of(dice, &changes.each_ref().map(String::as_str));
    }
}

fn try_mix(seed: u64) {
    let dice = &mut Dice(seed);
    let mut mix = Mix::new(dice);
    mix.set_up(dice);
    let (mut before, on_disk) = (mix.as_git_would_commit(), mix.world.notes());
    let marks = mix.marks();
    if dice.below(2) == 0 {
        mix.ours("sync");
        mix.require_arrived(&before);
    }
    for command in ["prune", "sweep", "quarantine user_new", "verify user_role", "archive reference_board"] {
        if command == "prune" || dice.below(2) == 0 {
            mix.ours(command);
        }
    }
    if dice.below(2) == 0 {
        mix.judge("reference_login.md", "5 minutes");
    }
    let has_late_note = dice.below(2) == 0;
    if has_late_note {
        mix.make_a_note_private(dice);
    }
    if dice.below(2) == 0 {
        mix.ours("publish");
        mix.require_nothing_hidden_sent();
        mix.sh("for r in origin fork; do git -C ~/$r.git branch; done | grep memory-review/");
    }
    mix.ours("sync");
    assert!(!mix.world.has("project_import.md"), "nothing landed\n{}", mix.steps.join("\n"));
    let decided = mix.as_git_would_commit();
    mix.require_arrived(&decided);
    mix.ours("undo");
    mix.ours("sync");
    let mut notes = mix.world.notes();
    if has_late_note {
        let late = notes.remove(LATE).unwrap_or_default();
        assert!(String::from_utf8_lossy(&late).contains("A Quokka"), "the note is lost\n{}", mix.steps.join("\n"));
        before = mix.as_git_would_commit();
    }
    mix.require_arrived(&before);
    assert_eq!(notes, on_disk, "{}", mix.steps.join("\n"));
    assert_eq!(mix.marks(), marks, "{}", mix.steps.join("\n"));
}

#[test]
fn what_arrives_is_what_git_would_have_sent() {
    let mixes = rounds(8, 1000) as u64;
    std::thread::scope(|scope| {
        for first in 0..2 {
            scope.spawn(move || (first..mixes).step_by(2).for_each(try_mix));
        }
    });
    println!("{mixes} mixes");
}
