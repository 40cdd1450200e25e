#!/usr/bin/env python3
"""Measures how often the program is right, from the labels beside this file. They are model-labelled.

CHECKOUTS is a folder with a full clone of each labelled project, named `owner-name`. The clones are only read.
"""

import argparse
import csv
import json
import os
import re
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ABOUT_CODE = {"dead-reference", "moved-reference", "contradicted"}
INSTRUCTIONS = re.compile(r"(?:^|/)(?:CLAUDE|AGENTS|GEMINI)\.md$|^\.(?:claude|cursor|agents|serena)/.*\.mdc?$|copilot-instructions\.md$")

Label = dict[str, str]
Json = dict[str, Any]


class Copy:
    """A scratch clone of one project, under a home folder of its own."""

    def __init__(self, checkout: Path, home: Path, program: Path) -> None:
        self.root, self.program = home / checkout.name, program
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home)}
        (home / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", checkout, self.root], env=self.env, check=True)
        self.git("remote", "remove", "origin")

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=self.root, env=self.env, text=True, errors="replace")

    def go_to(self, commit: str) -> None:
        self.git("update-ref", "HEAD", commit)
        self.git("read-tree", commit)
        self.git("clean", "-ffdxq")
        # A copy of a project may lack some large files.
        subprocess.run(["git", "checkout-index", "-afu"], cwd=self.root, env=self.env, stderr=subprocess.DEVNULL, check=False)

    def ask(self, *arguments: str) -> Json:
        done = subprocess.run([self.program, *arguments, "--format", "json"], cwd=self.root, env=self.env, capture_output=True, text=True, check=False)
        if done.returncode > 1 and "found no" not in done.stderr:
            raise SystemExit(f"{self.root.name}: {done.stderr}")
        answer: Json = json.loads(done.stdout or "{}")
        return answer

    def entries(self, answer: Json, key: str) -> list[Json]:
        """Those of the store and of the instruction files, each with its `file` from the project's root."""
        store = os.path.relpath(answer.get("store", self.root), self.root.resolve())
        parts = [(store, answer), (".", answer.get("instructions", {}))]
        return [{**entry, "file": os.path.normpath(f"{folder}/{entry['note']}"), "is_note": folder != "."} for folder, part in parts for entry in part.get(key, [])]


def labelled(name: str, checkouts: Path, program: Path) -> Iterator[tuple[Copy, str, list[Label]]]:
    """Each commit that has labels. A row without a file names only the commit."""
    by_project: dict[str, dict[str, list[Label]]] = defaultdict(lambda: defaultdict(list))
    with (ROOT / "bench/labels" / name).open() as file:
        for label in csv.DictReader(file, delimiter="\t"):
            by_project[label["repository"]][label["commit"]].extend([label] if label["file"] else [])
    for repository, commits in by_project.items():
        checkout = checkouts / repository.replace("/", "-")
        if not checkout.is_dir():
            raise SystemExit(f"{checkout} is missing: clone {repository} there")
        with tempfile.TemporaryDirectory() as home:
            copy = Copy(checkout, Path(home), program)
            for commit, labels in commits.items():
                yield copy, commit, labels


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


def warnings(checkouts: Path, program: Path) -> None:
    results: dict[str, list[bool]] = defaultdict(list)
    for copy, commit, labels in labelled("warnings.tsv", checkouts, program):
        copy.go_to(commit)
        known = {(label["file"], label["finding"]): label["misleads"] == "yes" for label in labels}
        for finding in copy.entries(copy.ask("audit"), "findings"):
            if finding["severity"] != "warning" or finding["rule"] not in ABOUT_CODE:
                continue
            if (finding["file"], finding["id"]) in known:
                results["notes" if finding["is_note"] else "instruction files"].append(known.pop((finding["file"], finding["id"])))
            else:
                print(f"has no label: {copy.root.name} {finding['file']}:{finding['line']} {finding['id']}")
        for (file, _), misleads in known.items():
            print(f"is no longer given: a {'true' if misleads else 'false'} warning on {copy.root.name} {file}")
    for kind, verdicts in results.items():
        print(f"warnings on {kind} that would mislead: {share(sum(verdicts), len(verdicts))}")


def changes(checkouts: Path, program: Path) -> None:
    listed: list[bool] = []
    told: list[bool] = []
    ordinary: list[bool] = []
    for copy, commit, labels in labelled("changes.tsv", checkouts, program):
        # The commit is made again without its author's edits to the memory, and without its message.
        edited = copy.git("diff", "--name-only", "-z", "--no-renames", "--diff-filter=M", f"{commit}^", commit).split("\0")
        memory = [path for path in edited if INSTRUCTIONS.search(path) or any(label["file"] == path for label in labels)]
        copy.git("read-tree", commit)
        if memory:
            copy.git("--literal-pathspecs", "reset", "-q", f"{commit}^", "--", *memory)
        date = copy.git("log", "-1", "--format=%cI", commit).strip()
        copy.env |= {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date, "MEMTRIAGE_TODAY": date[:10]}
        copy.go_to(copy.git("commit-tree", "-p", f"{commit}^", "-m", "Work", copy.git("write-tree", "--missing-ok").strip()).strip())
        answer = copy.ask("impact", "HEAD")
        findings, to_read = copy.entries(answer, "findings"), copy.entries(answer, "to_read")
        likely = findings + [entry for entry in to_read if entry["likely"]]
        if not labels:
            ordinary.append(bool(likely))
        for label in labels:
            for results, entries in [(listed, findings + to_read), (told, likely)]:
                results.append(any(entry["file"] == label["file"] and entry["line"] <= int(label["line"]) <= entry.get("end_line", entry["line"]) for entry in entries))
    for words, results in [("false lines listed", listed), ("false lines told", told), ("ordinary commits told of anything", ordinary)]:
        print(f"{words}: {share(sum(results), len(results))}")


def judge(checkouts: Path, program: Path, agent: str) -> None:
    rewritten: list[bool] = []
    sizes: list[int] = []
    for copy, commit, labels in labelled("statements.tsv", checkouts, program):
        copy.go_to(commit)
        sizes += [brief["bytes"] for brief in copy.ask("judge", "--dry-run", "--limit", "1000")["briefs"]]
        # The agent needs the user's own login.
        copy.env = {**os.environ, "GIT_CONFIG_GLOBAL": f"{copy.root.parent}/.gitconfig"}
        copy.ask("fix", "--with", agent, "--limit", "1000")
        copy.ask("sync")
        for label in labels:
            old = copy.git("show", f"{commit}:{label['file']}").split("\n")[int(label["line"]) - 1]
            file = copy.root / label["file"]
            rewritten.append(not file.exists() or old not in file.read_text().split("\n"))
    print(f"false lines rewritten: {share(sum(rewritten), len(rewritten))}; median brief: {statistics.median(sizes) / 1000:.1f} KB")


def repairs(checkouts: Path, program: Path) -> None:
    """Prints what `fix` does to the projects that have warnings, for a reader to label."""
    for copy, commit, labels in labelled("warnings.tsv", checkouts, program):
        if labels:
            copy.go_to(commit)
            copy.ask("fix")
            copy.ask("sync")
            print(f"# {copy.root.name}\n{copy.git('diff', '-U0', '-M', '--diff-filter=M', commit, 'HEAD', '--', '*.md', '*.mdc')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=["warnings", "changes", "judge", "repairs"])
    parser.add_argument("checkouts", type=Path, metavar="CHECKOUTS")
    parser.add_argument("--with", dest="agent", default="claude", help="the judge, as `fix --with` takes it")
    parser.add_argument("--program", type=Path, help="a binary to measure; without it, the release binary is built")
    arguments = parser.parse_args()
    if not arguments.program:
        subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    checkouts, program = arguments.checkouts.resolve(), (arguments.program or ROOT / "target/release/git-memtriage").resolve()
    if arguments.figure == "judge":
        judge(checkouts, program, arguments.agent)
    else:
        {"warnings": warnings, "changes": changes, "repairs": repairs}[arguments.figure](checkouts, program)


if __name__ == "__main__":
    main()
