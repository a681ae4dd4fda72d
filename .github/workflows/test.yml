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
