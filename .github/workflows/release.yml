name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --release --out dist
      - name: Pack the wheel's binary as an archive too
        run: |
          mkdir staging packages
          unzip -j dist/*.whl '*.data/scripts/*' -d staging/bin
          cp README.md LICENSE staging/
          cp dist/*.whl packages/
          tar -czf "packages/git-memtriage-$GITHUB_REF_NAME-$TARGET.tar.gz" -C staging .
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: packages/

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
          path: dist
      - name: Pack the npm packages
        run: |
          for archive in dist/*.tar.gz; do
            target=$(basename "$archive" .tar.gz)
            target=${target#"git-memtriage-$GITHUB_REF_NAME-"}
            mkdir -p "$RUNNER_TEMP/$target"
            tar -xzf "$archive" -C "$RUNNER_TEMP/$target"
            binaries+=("$target=$(find "$RUNNER_TEMP/$target/bin" -type f)")
          done
          npm/pack.py --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "${binaries[@]}"
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: dist/
      - env:
          GH_TOKEN: ${{ github.token }}
        working-directory: dist
        run: |
          sha256sum -- *.tar.gz *.whl *.tgz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes -- *.tar.gz *.whl *.tgz SHA256SUMS

  # Each of these runs once the repository's owner has set it up: see docs/install.md.
  npm:
    if: vars.PUBLISH_NPM == 'true'
    needs: release
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Publish the launcher last, since it needs the others
        run: |
          for package in ./git-memtriage-[a-z]*.tgz ./git-memtriage-[0-9]*.tgz; do
            npm publish "$package" --access public
          done

  pypi:
    if: vars.PUBLISH_PYPI == 'true'
    needs: release
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - run: mkdir dist && mv ./*.whl dist/
      - uses: pypa/gh-action-pypi-publish@release/v1

  crates:
    if: vars.PUBLISH_CRATES == 'true'
    needs: release
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - id: login
        uses: rust-lang/crates-io-auth-action@v1
      - run: cargo publish --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.login.outputs.token }}
