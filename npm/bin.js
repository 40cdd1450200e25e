#!/usr/bin/env node
// @ts-check
// Runs the binary of this platform's package.
"use strict";

const { spawnSync } = require("node:child_process");

/** @returns {string | undefined} */
function findBinary() {
  const file = process.platform === "win32" ? "git-memtriage.exe" : "git-memtriage";
  try {
    return require.resolve(`git-memtriage-${process.platform}-${process.arch}/bin/${file}`);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  console.error(`git memtriage: ${cause}`);
  process.exit(2);
}

const binary =
  findBinary() ??
  fail(
    `no binary is installed for ${process.platform}-${process.arch}. ` +
      "Install again without --omit=optional, or build it with cargo.",
  );

// After npx the program is not on PATH, so the commands that it advises must start with npx too.
const env = process.env.npm_command === "exec" ? { ...process.env, MEMTRIAGE_CALLED_AS: "npx" } : process.env;

// Ctrl-C reaches the binary too, which then decides how to end.
process.on("SIGINT", () => {});
const done = spawnSync(binary, process.argv.slice(2), { stdio: "inherit", env });
if (done.error) {
  fail(`cannot run ${binary}: ${done.error.message}`);
}
process.exit(done.status ?? 128 + require("node:os").constants.signals[done.signal ?? "SIGTERM"]);
