#!/usr/bin/env python3
"""Packs the npm packages: `git-memtriage`, which holds only a launcher, and one with the binary for each platform."""

import argparse
import json
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "git-memtriage"

# Node's `process.platform` and `process.arch` for each of Rust's targets.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": ("linux", "x64"),
    "aarch64-unknown-linux-gnu": ("linux", "arm64"),
    "x86_64-apple-darwin": ("darwin", "x64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-pc-windows-msvc": ("win32", "x64"),
}


def pack(manifest: dict[str, object], files: dict[str, Path], out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "bin").mkdir()
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        for name, source in {"LICENSE": ROOT / "LICENSE", **files}.items():
            shutil.copyfile(source, folder / name)
        for program in (folder / "bin").iterdir():
            program.chmod(0o755)
        subprocess.run([shutil.which("npm") or "npm", "pack", "--silent", "--pack-destination", out], cwd=folder, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", nargs="+", metavar="TARGET=BINARY", help=f"TARGET is one of {', '.join(PLATFORMS)}")
    parser.add_argument("--out", type=Path, default=Path("dist"))
    parser.add_argument("--repository", help="the URL of the repository, which npm needs to publish with provenance")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    crate = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
    common: dict[str, object] = {key: crate[key] for key in ("version", "description", "license", "keywords")}
    if arguments.repository:
        common["repository"] = {"type": "git", "url": f"git+{arguments.repository}.git"}

    for target, _, binary in (given.partition("=") for given in arguments.binaries):
        if target not in PLATFORMS or not Path(binary).is_file():
            parser.error(f"{target}={binary} is not a known target and a file")
        system, cpu = PLATFORMS[target]
        manifest = {"name": f"{NAME}-{system}-{cpu}", **common, "os": [system], "cpu": [cpu], "preferUnplugged": True}
        pack(manifest, {f"bin/{NAME}{'.exe' if system == 'win32' else ''}": Path(binary)}, out)

    launcher = {
        "name": NAME,
        **common,
        "bin": {NAME: f"bin/{NAME}.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {f"{NAME}-{system}-{cpu}": crate["version"] for system, cpu in PLATFORMS.values()},
    }
    pack(launcher, {f"bin/{NAME}.js": ROOT / "npm/bin.js", "README.md": ROOT / "README.md"}, out)


if __name__ == "__main__":
    main()
