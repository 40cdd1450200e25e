"""Makes the projects, stores and transcripts that the benchmark runs on. The same sizes give the same files."""

import itertools
import json
import os
import random
import re
import shutil
import subprocess
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

WORDS = ["".join(parts) for parts in itertools.product(["ba", "ke", "li", "mo", "nu", "pra", "sto", "tu", "vi", "wen", "xa", "zo"], repeat=4)]
TYPES = ["project", "reference", "feedback", "user"]

# At the end of each history this many files are deleted, and as many renamed.
CHANGED = 20

# Notes this old each get a `stale` hint, ranked by the commits since.
LONG_AGO = 1_690_000_000


@dataclass(frozen=True)
class World:
    home: Path

    @property
    def project(self) -> Path:
        return self.home / "app"

    @property
    def store(self) -> Path:
        return self.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(self.project)) / "memory"


def module(number: int) -> str:
    return f"src/part{number % 200}/module{number}.ts"


def prose(dice: random.Random, words: int) -> str:
    return " ".join(dice.choices(WORDS, k=words))


def make_project(world: World, files: int, commits: int) -> None:
    dice = random.Random(1)
    world.project.mkdir(parents=True)
    (world.home / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=world.project, check=True)

    def version(number: int) -> str:
        body = "".join(f"  step('{prose(dice, 3)}');\n" for _ in range(25))
        text = f"export function runTask{number}() {{\n{body}}}\n"
        return f"M 100644 inline {module(number)}\ndata {len(text)}\n{text}\n"

    def commit(number: int, changes: str) -> str:
        return f"commit refs/heads/main\ncommitter Bench <bench@example.com> {1_700_000_000 + number * 60} +0000\ndata 5\nWork\n{changes}\n"

    history = [commit(0, "".join(map(version, range(files))))]
    history += [commit(number, version(dice.randrange(files))) for number in range(1, commits - 2 * CHANGED)]
    history += [commit(commits + number, f"D {module(number)}\n") for number in range(CHANGED)]
    history += [commit(commits + number, f"R {module(number)} lib/moved{number}.ts\n") for number in range(CHANGED, 2 * CHANGED)]
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(history).encode(), cwd=world.project, check=True)
    subprocess.run(["git", "checkout", "-q", "main"], cwd=world.project, check=True)


def copy_project(world: World, checkout: Path) -> None:
    """The benchmark commits, so it works on a copy."""
    if not (checkout / ".git").is_dir():
        raise SystemExit(f"{checkout} is not the root of a main worktree")
    shutil.rmtree(world.project, ignore_errors=True)
    shutil.copytree(checkout, world.project, symlinks=True)
    subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=world.project, check=False)


def commit_to_code(world: World, store: str) -> None:
    """Adds a line to the file that changed last, other than notes."""

    def run(*arguments: str) -> str:
        git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", f"core.hooksPath={os.devnull}"]
        return subprocess.check_output([*git, *arguments], cwd=world.project, text=True)

    log = run("log", "-z", "-n50", "--format=", "--name-only", "--no-renames")
    names = [name for name in log.split("\0") if (world.project / name).is_file() and not (world.project / name).is_symlink()]
    name = min(names, key=lambda name: name.endswith(".md") or Path(name).is_relative_to(store or ".claude"))
    with open(world.project / name, "a") as file:
        file.write("\n")
    run("add", "-f", "--", name)
    # `git commit` refuses a checkout that lacks some large files.
    run("update-ref", "HEAD", run("commit-tree", "-p", "HEAD", "-m", "Work", run("write-tree", "--missing-ok").strip()).strip())


def cited_by(number: int, files: int, dice: random.Random) -> int:
    """Of 50 pages, one cites a deleted file and one a renamed file."""
    return {7: dice.randrange(CHANGED), 19: dice.randrange(CHANGED, 2 * CHANGED)}.get(number % 50, dice.randrange(2 * CHANGED, files))


def make_instructions(world: World, count: int, files: int) -> None:
    """Each rule cites a file and a function."""
    dice = random.Random(4)
    rules = world.project / ".claude/rules"
    rules.mkdir(parents=True)
    for number in range(count):
        cited = cited_by(number, files, dice)
        (rules / f"rule{number}.md").write_text(f"# {prose(dice, 2)}\n\nUse `runTask{cited}()` in `{module(cited)}`.\n\n{prose(dice, 60)}.\n")
    for arguments in (["add", "."], ["commit", "-qm", "Add rules"]):
        subprocess.run(["git", *arguments], cwd=world.project, env={**os.environ, "HOME": str(world.home)}, check=True)


def make_store(world: World, notes: int, files: int, expired: bool = False) -> None:
    """Each note cites a file and a function."""
    dice = random.Random(2)
    world.store.mkdir(parents=True)
    index = []
    for number in range(notes):
        kind = "project" if expired else TYPES[number % 4]
        cited = cited_by(number, files, dice)
        claim = "Frozen until 2024-01-31." if expired else f"`runTask{cited}()` in `{module(cited)}` does {prose(dice, 5)}."
        name, description = f"{kind}_topic{number}.md", prose(dice, 8)
        body = f"{claim}\n\n{prose(dice, 35)}.\n\n**Why:** {prose(dice, 12)}.\n**How to apply:** {prose(dice, 12)}.\n"
        (world.store / name).write_text(f"---\nname: {prose(dice, 2)}\ndescription: {description}\ntype: {kind}\n---\n\n{body}")
        if not expired:
            os.utime(world.store / name, (LONG_AGO, LONG_AGO))
        index.append(f"- [Topic {number}]({name}) — {description}\n")
    (world.store / "MEMORY.md").write_text("".join(index))


def make_transcripts(world: World, megabytes: int) -> None:
    """Turns of a prompt, a tool call and 6 KB of output; one call in 50 reads a note."""
    dice = random.Random(3)
    about = {"cwd": str(world.project), "timestamp": datetime.now(timezone.utc).isoformat()}

    def line(kind: str, content: object) -> str:
        return json.dumps({"type": kind, "message": {"role": kind, "content": content}, **about}, separators=(",", ":")) + "\n"

    def turn(number: int) -> str:
        file = world.store / f"project_topic{number // 50 * 4}.md" if number % 50 == 0 else world.project / module(number)
        call = {"type": "tool_use", "name": "Read", "input": {"file_path": str(file)}}
        output = {"type": "tool_result", "content": "\n".join(prose(dice, 10) for _ in range(60))}
        return line("user", prose(dice, 15)) + line("assistant", [{"type": "text", "text": prose(dice, 40)}, call]) + line("user", [output])

    block = "".join(map(turn, range(1000))).encode()
    for session in range(4):
        with open(world.store.parent / f"session{session}.jsonl", "wb") as transcript:
            while transcript.tell() < megabytes * 2**20 // 4:
                transcript.write(block)
