name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container:
      image: debian:12
      # The tests on a real Slurm make namespaces and overlay mounts.
      options: --privileged
    steps:
      - run: apt-get -qq update && apt-get -qq install --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          # The test of upgrading builds the last release.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$PWD" && .ci/run
