- id: memtriage-validate
  name: git memtriage validate
  description: Refuses a staged memory note that is damaged or holds a secret.
  entry: git-memtriage validate --staged
  language: rust
  stages: [pre-commit]
  always_run: true
  pass_filenames: false

- id: memtriage-impact
  name: git memtriage impact
  description: Names the memory notes that the staged change makes false. Add --exit-zero to warn only.
  entry: git-memtriage impact
  language: rust
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
