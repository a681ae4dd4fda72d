name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # The bundled cartridge rebuilds byte for byte with this Debian release's sdcc.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    env:
      POCKETBOX_REQUIRE_ROMS: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/pocketbox/test-roms
          key: test-roms-${{ hashFiles('test-roms/files/*') }}
      - run: scripts/test

  # These systems are compiled for, tests included. The tests need Linux.
  compile:
    strategy:
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'macOS'
        run: brew install sdl2 pkgconf
      - run: rustup toolchain install 1.95 --profile minimal --component clippy
      - run: cargo +1.95 clippy --workspace --all-targets --locked -- -D warnings
      - if: runner.os == 'macOS'
        run: cargo +1.95 run --locked -p pocketbox -- run --frames 60 --report -
