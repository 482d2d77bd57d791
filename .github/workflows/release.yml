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
          - { runner: ubuntu-24.04, name: x86_64-linux, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, name: aarch64-linux, target: aarch64-unknown-linux-gnu }
          - { runner: windows-2025, name: x86_64-windows, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { runner: macos-15, name: aarch64-macos, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, name: x86_64-macos, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      NAME: grade-${{ matrix.name }}
      BINARY: grade${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
      - name: Build a binary that needs no library but the system's
        env:
          RUSTFLAGS: ${{ runner.os != 'macOS' && '-C target-feature=+crt-static' || '' }}
        run: cargo build --release --locked --target "$TARGET"
      - name: Check it
        run: |
          grade="target/$TARGET/release/$BINARY"
          if [ "$RUNNER_OS" = Linux ]; then file "$grade" | grep -E 'static(ally|-pie) linked'; fi
          test "$("$grade" --version)" = "grade ${GITHUB_REF_NAME#v}"
          "$grade" solutions/student.rs --problem 1337
      - name: Pack it
        run: |
          mkdir -p pack/completions
          cp "target/$TARGET/release/$BINARY" LICENSE README.md pack/
          cp -r schemas pack/
          pack/grade man --out pack/man
          pack/grade completions bash > pack/completions/grade.bash
          pack/grade completions zsh > pack/completions/_grade
          pack/grade completions fish > pack/completions/grade.fish
          if [ "$RUNNER_OS" = Windows ]; then
            pack/grade completions powershell > pack/completions/grade.ps1
            (cd pack && 7z a "../$NAME.zip" "$BINARY" LICENSE README.md schemas completions)
          else
            tar -czf "$NAME.tar.gz" -C pack "$BINARY" LICENSE README.md schemas man completions
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.*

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
          sha256sum grade-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes grade-* SHA256SUMS
