//! Words that the configuration defines, in each ecosystem.

use crate::world::*;

/// A statement, the file that makes it true, and three texts of that file: then, after a change that makes it false, and
/// after one that does not.
type Case = (&'static str, &'static str, [&'static str; 3]);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("Run `npm run seed`.", "package.json", [r#"{"scripts": {"seed": "x"}}"#, "{}", r#"{"scripts": {"#]),
    ("Run `yarn tidy`.", "package.json", [r#"{"scripts": {"tidy": "x"}}"#, "{}", r#"{"devDependencies": {"tidy": "1"}}"#]),
    ("Run `make clean pack`.", "Makefile", ["pack:\n\tx\n", "all:\n\tpack\n", "JOBS = all pack\n$(JOBS):\n\tx\n"]),
    ("Run `make -C web pack`.", "web/Makefile", ["pack:\n\tx\n", "all:\n", "include Makefile\n"]),
    ("Run `make check`.", "Makefile", ["include $(KIT)\ncheck:\n", "all:\n", "include $(KIT)\n"]),
    ("Run `make ship`.", "Makefile", ["ship:\n", "all:\n", ".DEFAULT:\n\t./run $@\n"]),
    ("Run `just pack`.", "justfile", ["pack dir='a':\n  x\n", "all:\n  pack\n", "alias pack := all\nall:\n  x\n"]),
    ("Run `mise run pack`.", "mise.toml", ["[tasks]\npack = 'x'\n", "[tasks]\n", "[tasks.all]\nalias = 'pack'\n"]),
    ("Run `mise run ship`.", "mise.toml", ["[tasks]\nship = 'x'\n", "[tasks]\n", "task_config.includes = ['jobs']\n"]),
    ("Run `task pack`.", "Taskfile.yml", ["tasks:\n  pack: x\n", "tasks: {}\n", "includes:\n  a: b.yml\n"]),
    ("Run `uv run nox -s pack`.", "noxfile.py", ["@nox.session\ndef pack(s): x\n", "x = 1\n", "for n in N:\n    nox.session(name=n)(f)\n"]),
    ("Run `tox -e py312,pack`.", "tox.ini", ["[testenv:pack]\n", "[testenv]\n", "[testenv:{pack,ship}]\n"]),
    ("Run `poetry run pack`.", "pyproject.toml", ["[tool.poetry.scripts]\npack = 'a:b'\n", "[tool.poetry]\n", "[tool.poetry.dependencies]\npack = '1'\n"]),
    ("Run `./gradlew :app:pack`.", "build.gradle", ["task pack {\n}\n", "group = 'a'\n", "plugins {\n  id 'packer'\n}\n"]),
    ("Run `./gradlew distZip`.", "build.gradle.kts", ["tasks.register(\"distZip\")\n", "\n", "plugins {\n  application\n}\n"]),
    ("Run `./gradlew ship`.", "build.gradle", ["task ship {\n}\n", "\n", "plugins { id 'shipper' }\n"]),
    ("Run `./gradlew :web:build`.", "settings.gradle", ["include ':app', ':web'\n", "include ':app'\n", "dirs.each { include \":$it\" }\n"]),
    ("Run `bun pack:all`.", "package.json", [r#"{"scripts": {"pack:all": "x"}}"#, "{}", r#"{"scripts": {"pack:all": "y"}}"#]),
    ("Run `deno task pack`.", "deno.jsonc", ["{ // a\n\"pack\": \"x\",\n}", "{}", "{\n\"pack\": {},\n}"]),
    ("Run `task web:pack`.", "taskfiles/web.yml", ["tasks:\n  pack: x\n", "tasks: {}\n", "tasks: {a: {aliases: [pack]}}\n"]),
    ("Run `hatch run lint:types`.", "hatch.toml", ["envs.lint.scripts.types = 'x'\n", "[envs.lint]\n", "envs.all.scripts.types = 'x'\n"]),
    ("Run `mix data.reset`.", "mix.exs", ["[\n\"data.reset\": [\"a\"]\n]\n", "[]\n", "[\n\"data.reset\": &reset/1\n]\n"]),
    ("Run `cmake --build out --target pack`.", "CMakeLists.txt", ["add_custom_target(pack)\n", "project(a)\n", "own_target(pack)\n"]),
    ("Run `cargo build -F \"a gzip\"`.", "Cargo.toml", ["features.gzip = []\n", "[features]\n", "features.gzip = ['a']\n"]),
    ("The CI job `pack` is slow.", ".circleci/config.yml", ["jobs: {pack: {}}\n", "jobs: {}\n", "workflows: {a: {jobs: [{orb/run: {name: pack}}]}}\n"]),
    ("We use logjar here.", "go.mod", ["require a.test/b/logjar v1.0.0\n", "go 1.22\n", "require a.test/c/logjar/v2 v2.0.0\n"]),
    ("You need Python 3.10+.", "pyproject.toml", ["tool.poetry.dependencies.python = '^3.10'", "tool.poetry.dependencies.python = '^3.12'", "tool.poetry.dependencies.python = '^3.10.2'"]),
    ("This is a Rails 7.1 app.", "Gemfile", ["gem 'rails', '~> 7.1.3'\n", "gem 'rails', '~> 7.2.0'\n", "gem 'rails', '~> 7.1'\n"]),
    ("| Tool | Version |\n|---|---|\n| Java | 17 |", "build.gradle", ["jvmToolchain(17)", "jvmToolchain(21)", "jvmToolchain(21)\noptions.release = 17"]),
    ("Dart 3.2+ is required.", "pubspec.yaml", ["environment: {sdk: ^3.2.0}", "environment: {sdk: ^3.6.0}", "environment: {sdk: '>=3.2.0 <4.0.0'}"]),
    ("`MOST_BYTES` is 4096.", "limits.h", ["#define MOST_BYTES 4096\n", "#define MOST_BYTES 0x2000\n", "#define MOST_BYTES 0x1000u\n"]),
    ("We use Spring Boot 2.7.", "build.gradle", ["id 'org.springframework.boot' version '2.7.1'", "id 'org.springframework.boot' version '3.3.1'", "id 'org.springframework.boot' version '2.7.9'"]),
    ("Code is formatted with `black`.", "requirements.txt", ["black\n", "ruff\n", "black==24\n"]),
    ("- `mark_paid!` closes an order.", "order.rb", ["def mark_paid!\nend\n", "\n", "def mark_paid!\n  1\nend\n"]),
    ("- `skip_spaces()` trims a line.", "lex.c", ["char *\nskip_spaces(char *p)\n{\n}\n", "\n", "char *skip_spaces(char *p) {}\n"]),
    ("Run `composer pack`.", "composer.json", [r#"{"scripts": {"pack": "x"}}"#, "{}", r#"{"scripts-aliases": {"a": ["pack"]}}"#]),
    ("Run `bundle exec rake gem:pack`.", "Rakefile", ["namespace :gem do\n  task :pack\nend\n", "task :all\n", "require 'packer/tasks'\n"]),
    ("Run `cargo test -p packer`.", "a/Cargo.toml", ["package.name = 'packer'\n", "package.name = 'b'\n", "package.name = 'packer'\n\n"]),
    ("Run `cargo run --bin pack`.", "Cargo.toml", ["[[bin]]\nname = 'pack'\n", "[lib]\n", "package.name = 'pack'\n"]),
    ("Run `cargo test --features a,zip`.", "Cargo.toml", ["features.zip = []\n", "[features]\n", "dependencies.zip.optional = true\n"]),
    ("Run `pnpm --filter site build`.", "a/package.json", [r#"{"name": "site"}"#, r#"{"name": "b"}"#, r#"{"name": "@shop/site"}"#]),
    ("Run `./mvnw verify -Pslow`.", "pom.xml", ["<a><profiles><profile><id>slow</id></profile></profiles></a>", "<a/>", "<a>\n<parent></parent></a>"]),
    ("Run `pip install -e '.[docs]'`.", "pyproject.toml", ["project.optional-dependencies.docs = []\n", "[project]\n", "[project]\ndynamic = ['optional-dependencies']\n"]),
    ("Run `poetry install --with docs`.", "pyproject.toml", ["[tool.poetry.group.docs]\n", "[tool.poetry]\n", "dependency-groups.docs = []\n"]),
    ("Run `cmake --preset asan`.", "CMakePresets.json", [r#"{"configurePresets": [{"name": "asan"}]}"#, "{}", r#"{"include": ["a.json"]}"#]),
    ("Run `ctest -R smoke`.", "CMakeLists.txt", ["add_test(NAME smoke COMMAND a)\n", "project(a)\n", "add_test(NAME ${name} COMMAND a)\n"]),
    ("Run `meson test smoke`.", "meson.build", ["test('smoke', a)\n", "project('a')\n", "foreach n : all\n  test(n, a)\nendforeach\n"]),
    ("Run `docker compose up -d cache`.", "compose.yaml", ["services:\n  cache: {}\n", "services: {}\n", "include: [a.yaml]\n"]),
    ("The `audit` job in GitLab must pass.", ".gitlab-ci.yml", ["audit:\n  script: x\n", "a:\n  script: x\n", "include: a.yml\n"]),
    ("Ask `mcp__wiki__search`.", ".mcp.json", [r#"{"mcpServers": {"wiki": {}}}"#, "{}", r#"{"wiki": {}}"#]),
    ("Run `npm ci`.", "package.json", [r#"{"packageManager": "npm@10"}"#, r#"{"packageManager": "pnpm@9"}"#, "{}"]),
    ("Read [this](docs/a.md#the-steps).", "docs/a.md", ["# The steps\n", "# Steps\n", "# Steps {#the-steps}\n"]),
    ("We use rubocop here.", "Gemfile", ["gem 'rubocop'\n", "gem 'standard'\n", "gem 'rubocop-rails'\n"]),
    ("The API is on port 8040.", "application.properties", ["server.port=8040\n", "server.port=8050\n", "server.name=a\n"]),
    ("Open localhost:4310.", "vite.config.ts", ["server: {\n  port: 4310\n}\n", "server: {\n  open: true,\n  port: 4720\n}\n", "preview: {\n  port: 4720\n}\n"]),
    ("Requires Ruby 3.1 or later.", "a.gemspec", ["s.required_ruby_version = '>= 3.1'", "s.required_ruby_version = '>= 3.3'", "s.required_ruby_version = '>= 3.1.0'"]),
    ("We use Rust 1.80.", "rust-toolchain", ["1.80.0\n", "1.84.0\n", "1.80.1\n"]),
    ("We use Java 17.", "build.gradle.kts", ["jvmToolchain(17)", "jvmToolchain(21)", "jvmToolchain(21)\njvmToolchain(17)"]),
    ("The Go toolchain is 1.22.", "go.mod", ["go 1.22\n", "go 1.24\n", "go 1.22.5\n"]),
    ("We use Node\u{a0}20.", "mise.toml", ["tools.node = '20'\n", "tools.node = '22'\n", "tools.node = '20.9'\n"]),
    ("We use PostgreSQL 15.", "compose.yaml", ["services: {a: {image: 'postgres:15'}}", "services: {a: {image: 'postgres:17'}}", "services: {a: {image: 'postgres:15-alpine'}}"]),
    ("Version: 2.3.1", "package.json", [r#"{"version": "2.3.1"}"#, r#"{"version": "2.6.0"}"#, r#"{"version": "2.3.4"}"#]),
];

fn warnings_after(statement: &str, before: &[(&str, &str)], after: &[(&str, &str)]) -> Vec<String> {
    let world = World::new();
    world.change(before);
    world.change(&[("CLAUDE.md", &format!("# Shop\n\n{statement}\n"))]);
    world.change(after);
    world.warnings()
}

#[test]
fn an_entry_that_a_commit_ended_is_false_and_a_near_miss_is_silent() {
    let mut wrong = Vec::new();
    for (statement, file, [then, ended, kept]) in CASES {
        let counts = [ended, kept].map(|today| warnings_after(statement, &[(file, then)], &[(file, today)]).len());
        if counts != [1, 0] {
            wrong.push(format!("{statement}: {counts:?}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_statement_about_what_has_not_changed_is_left_alone() {
    let pin = |version| [(".nvmrc", version)];
    assert_eq!(warnings_after("In production we use Node 20.", &pin("20\n"), &pin("22\n")), [""; 0]);
    let inline = [("ring.h", "static int ring_len(void) {\n    return 1;\n}\n")];
    let split = [("ring.h", "int ring_len(void);\n"), ("ring.c", "int ring_len(void) {\n    return 1;\n}\n")];
    assert_eq!(warnings_after("`ring_len()` is declared in `ring.h`.", &inline, &split), [""; 0]);
    assert_eq!(warnings_after("`ring_len()` is defined in `ring.h`.", &inline, &split).len(), 1);
}

#[test]
fn a_count_or_a_lack_is_false_only_if_it_was_exactly_so() {
    let three = [("hooks/a.sh", "a"), ("hooks/b.sh", "b"), ("hooks/c.sh", "c")];
    let counted = |statement: &str, added: &str| warnings_after(statement, &three, &[(added, "x")]).len();
    assert_eq!(counted("`hooks/` holds 3 scripts.", "hooks/d.sh"), 1);
    assert_eq!(counted("`hooks/` holds 3 scripts.", "hooks/README.md"), 0);
    assert_eq!(counted("`hooks/` holds 5 scripts.", "hooks/d.sh"), 0);
    assert_eq!(counted("3 scripts in `hooks/` need root.", "hooks/d.sh"), 0);
    assert_eq!(counted("There is no CI.", ".gitlab-ci.yml"), 1);
    assert_eq!(counted("There are no tests yet.", "tests/cart.rs"), 1);
    assert_eq!(counted("There are no tests yet.", "web/cart.test.ts"), 1);
    assert_eq!(counted("There are no tests yet.", "web/__tests__/cart.ts"), 1);
    assert_eq!(counted("There are no tests yet.", "scripts/send-test-mail.js"), 0);
    assert_eq!(counted("There are no tests for refunds.", "tests/cart.rs"), 0);
}

#[test]
fn fix_follows_a_port_and_a_workflow() {
    let world = World::new();
    world.change(&[("vite.config.ts", "port: 4310\n"), (".github/workflows/cut.yml", "name: Cut a release\n")]);
    world.change(&[("CLAUDE.md", "Open http://localhost:4310 first.\n\nThen run `gh workflow run cut.yml`.\n")]);
    world.sh("cd .github/workflows; git mv cut.yml release.yml");
    world.change(&[("vite.config.ts", "port: 4720\n")]);
    world.land("fix");
    assert_eq!(world.guide(), "Open http://localhost:4720 first.\n\nThen run `gh workflow run release.yml`.\n");
}

#[test]
fn a_stopgap_says_what_has_come_instead() {
    let world = World::new();
    world.change(&[("package.json", r#"{"name": "kiln"}"#), ("yarn.lock", "#\n")]);
    world.change(&[("CLAUDE.md", "Run `yarn install`.\n\nUsers run `yarn add kiln`.\n\nNo CI is configured.\n")]);
    world.change(&[("yarn.lock", ""), ("pnpm-lock.yaml", "a: 1\n"), (".gitlab-ci.yml", "a: 1\n")]);
    world.land("fix");
    let guide = world.guide();
    assert!(guide.contains("replaced by `pnpm` in") && guide.contains("`yarn add kiln`."), "{guide}");
    assert!(guide.contains("No CI is configured (ended by `.gitlab-ci.yml` in"), "{guide}");
    assert_eq!((world.warnings(), &world.json("audit")["stopgaps"]), (vec![], &2.into()));
}
