#!/usr/bin/env python3
"""Times the release binary on generated stores and real checkouts, with no cache unless a row says so. Prints a Markdown table."""

import argparse
import json
import multiprocessing
import os
import pty
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import worlds
from worlds import World

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = str(ROOT / "target/release/git-memtriage")

# A peer that takes longer on one project is stopped.
PEER_SECONDS = 60
TIMED_OUT = 124


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms, {self.megabytes:.0f} MB"

    def beside(self, tenth: "Cost") -> str:
        return f"{self.seconds / tenth.seconds:.1f} times the time and {self.megabytes / tenth.megabytes:.1f} times the memory of a tenth"


def apart(make: Callable[..., None], *arguments: object) -> None:
    """A child starts with its parent's peak memory, so the large work is done in another process."""
    process = multiprocessing.Process(target=make, args=arguments)
    process.start()
    process.join()
    if process.exitcode != 0:
        raise SystemExit(f"{make.__name__} failed")


def environment(world: World) -> dict[str, str]:
    return {"HOME": str(world.home), "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}


def once(world: World, command: list[str], folder: Path | None = None, cached: bool = False) -> Cost:
    if not cached:
        shutil.rmtree(world.home / ".cache", ignore_errors=True)
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=folder or world.project, env=environment(world), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, TIMED_OUT):
        raise SystemExit(f"{shlex.join(command)} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def median_of(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def median(runs: int, measure: Callable[[], Cost]) -> Cost:
    return median_of([measure() for _ in range(runs)])


def in_turns(runs: int, world: World, commands: list[list[str]]) -> list[Cost]:
    """A shared machine changes its pace, so what is compared takes turns."""
    turns = [[once(world, command) for command in commands] for _ in range(runs)]
    return [median_of(costs) for costs in zip(*turns)]


def row(work: str, result: object, remark: str = "") -> None:
    print(f"| {work} | {result} | {remark} |", flush=True)


def at_end_of_turn(world: World, event: str) -> float:
    given = json.dumps({"session_id": "bench", "cwd": str(world.project), "hook_event_name": event})
    start = time.perf_counter()
    subprocess.run([PROGRAM, "hook", "turn"], input=given, text=True, cwd=world.project, env=environment(world), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


class Bench:
    def __init__(self, folder: Path, peers: list[str], checkouts: list[str], turns: int) -> None:
        self.folder, self.peers, self.checkouts, self.turns = folder, peers, checkouts, turns

    def real(self) -> None:
        world = World(self.folder / "real")
        for checkout, _, store in (given.partition("=") for given in self.checkouts):
            worlds.copy_project(world, Path(checkout))
            name = Path(checkout).resolve().name
            audit = [PROGRAM, *(["--store", store, "--project", "."] if store else ["--instructions"])]
            peers = [] if store else [["timeout", "--foreground", str(PEER_SECONDS), "sh", "-c", peer] for peer in self.peers]
            *peer_costs, cold = in_turns(self.turns, world, [*peers, audit])
            again = median(5, lambda: once(world, audit, cached=True))
            beside = (f"; {peer.split()[0]} {cost.seconds:.2f} s" for peer, cost in zip(self.peers, peer_costs))
            row(f"`audit`, {name}", cold, f"again: {again}{''.join(beside)}")

            at_end_of_turn(world, "SessionStart")
            idle = statistics.median(at_end_of_turn(world, "Stop") for _ in range(5))
            status = median(5, lambda: once(world, ["git", "status"], cached=True))
            impact = median(3, lambda: once(world, [PROGRAM, "impact", "HEAD"], cached=True))
            worlds.commit_to_code(world, store)
            busy = at_end_of_turn(world, "Stop")
            row(f"`impact HEAD`, {name}", impact, f"`hook turn`: {idle / status.seconds:.1f} times `git status`; after an edit {busy * 1000:.0f} ms")

    def world(self, notes: int, files: int = 2000, commits: int = 200, expired: bool = False) -> World:
        world = World(self.folder / f"{notes}-{files}-{commits}-{expired}")
        if not world.home.exists():
            apart(worlds.make_project, world, files, commits)
            apart(worlds.make_store, world, notes, files, expired)
        return world

    def audit(self) -> None:
        audit = [PROGRAM, "--format", "json"]
        for notes in (100, 1000, 10_000):
            world = self.world(notes)
            cold = median(self.turns, lambda: once(world, audit))
            row(f"`audit`, {notes:,} notes over 2,000 files", cold, f"again: {median(5, lambda: once(world, audit, cached=True))}")
        self.growth("`audit`, 100,000 notes over 2,000 files", [self.world(10_000), self.world(100_000)], audit)

    def growth(self, work: str, small_and_large: list[World], command: list[str]) -> None:
        turns = [[once(world, command) for world in small_and_large] for _ in range(3)]
        tenth, most = (median_of(costs) for costs in zip(*turns))
        row(work, most, most.beside(tenth))

    def history(self) -> None:
        self.growth("`audit`, 200 notes, 5,000 files, 50,000 commits", [self.world(200, 5000, commits) for commits in (5000, 50_000)], [PROGRAM])
        world = self.world(200, 50_000, 50_000)
        cold = median(3, lambda: once(world, [PROGRAM]))
        row("`audit`, 200 notes, 50,000 files and commits", cold, f"again, from the cache: {median(5, lambda: once(world, [PROGRAM], cached=True))}")

    def instructions(self) -> None:
        def with_rules(count: int) -> World:
            world = World(self.folder / f"instructions-{count}")
            if not world.home.exists():
                apart(worlds.make_project, world, 2000, 200)
                apart(worlds.make_instructions, world, count, 2000)
            return world

        self.growth("`audit`, 5,000 instruction files", [with_rules(500), with_rules(5000)], [PROGRAM, "--instructions"])

    def validate(self) -> None:
        world = self.world(1000)
        row("`validate`, 1,000 notes", median(9, lambda: once(world, [PROGRAM, "validate"])))

    def hook(self) -> None:
        for notes in (200, 10_000):
            world = self.world(notes)
            once(world, [PROGRAM, "init"])
            with open(world.store / "user_topic3.md", "a") as note:
                note.write("One more line.\n")
            once(world, ["git", "add", "user_topic3.md"], world.store)
            git_dir = (world.store / ".git").read_text().removeprefix("gitdir: ").strip()
            row(f"the hook, one staged note of {notes:,}", median(21, lambda: once(world, [f"{git_dir}/hooks/pre-commit"], world.store)))
        shutil.copytree(self.world(100).store, world.project / ".claude/memory", dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git"))
        once(world, [PROGRAM, "--store", ".claude/memory", "init"])
        row("the hook, on a commit to the code", median(21, lambda: once(world, [".git/hooks/pre-commit"])))

    def prune(self) -> None:
        def cost(notes: int) -> Cost:
            world = self.world(notes, expired=True)
            once(world, [PROGRAM, "init"])
            prune, sync = (once(world, [PROGRAM, command]) for command in ("prune", "sync"))
            if len(list((world.store / "archive").glob("*.md"))) != notes:
                raise SystemExit("prune left some notes in place")
            once(world, [PROGRAM, "undo"])
            return Cost(prune.seconds + sync.seconds, max(prune.megabytes, sync.megabytes))

        tenth, most = cost(100), cost(1000)
        row("`prune` with 1,000 decisions, then `sync`", most, most.beside(tenth))

    def review(self) -> None:
        world = self.world(1000, expired=True)
        once(world, [PROGRAM, "init"])
        ours, theirs = pty.openpty()
        child = subprocess.Popen([PROGRAM, "review", "--category", "stale"], cwd=world.project, env=environment(world), stdin=theirs, stdout=theirs, stderr=theirs)

        def press(key: bytes) -> float:
            start, seen = time.perf_counter(), b""
            os.write(ours, key)
            while b"quit" not in seen:
                seen += os.read(ours, 65536)
            return time.perf_counter() - start

        press(b"")
        waits = [press(key) for key in [b"y", b"n", b"k"] * 10]
        child.kill()
        child.wait()
        row("a keystroke in `review`, 1,000 notes", f"{statistics.median(waits) * 1000:.0f} ms", f"slowest of 30: {max(waits) * 1000:.0f} ms")

    def classify(self) -> None:
        world = self.world(100)
        apart(worlds.make_transcripts, world, 1024)
        row("`classify`, 1 GB of transcripts", median(3, lambda: once(world, [PROGRAM, "classify"])))


def main() -> None:
    parts = ["real", "audit", "history", "instructions", "validate", "hook", "prune", "review", "classify"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", action="append", default=[], help="a shell command to compare `audit --instructions` with, in each checkout")
    parser.add_argument("--checkout", action="append", default=[], metavar="DIR[=STORE]", help="a real project: its store, or else its instruction files")
    parser.add_argument("--turns", type=int, default=9, help="how often to time each audit that has no cache, and its peer")
    parser.add_argument("--only", choices=parts, action="append", help="run only this part")
    parser.add_argument("--keep", type=Path, help="make the stores in this folder and leave them, for a profiler")
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    print("| Work | Time, peak memory | |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench((arguments.keep or Path(scratch)).resolve(), arguments.peer, arguments.checkout, arguments.turns)
        for part in arguments.only or parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
