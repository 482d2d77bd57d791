name: Release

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
          - { runner: ubuntu-24.04, arch: x86_64 }
          - { runner: ubuntu-24.04-arm, arch: aarch64 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.arch }}-unknown-linux-gnu
      NAME: grade-${{ matrix.arch }}-linux
    steps:
      - uses: actions/checkout@v7
      - name: Build a static binary
        env:
          RUSTFLAGS: -C target-feature=+crt-static
        run: cargo build --release --locked --target "$TARGET"
      - name: Check it
        run: |
          grade="target/$TARGET/release/grade"
          file "$grade" | grep -E 'static(ally|-pie) linked'
          test "$("$grade" --version)" = "grade ${GITHUB_REF_NAME#v}"
          "$grade" solutions/student.rs --problem 1337
      - name: Pack it
        run: |
          mkdir -p pack/completions
          cp "target/$TARGET/release/grade" LICENSE README.md pack/
          cp -r schemas pack/
          pack/grade man --out pack/man
          pack/grade completions bash > pack/completions/grade.bash
          pack/grade completions zsh > pack/completions/_grade
          pack/grade completions fish > pack/completions/grade.fish
          tar -czf "$NAME.tar.gz" -C pack grade LICENSE README.md schemas man completions
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum grade-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes grade-*.tar.gz SHA256SUMS
