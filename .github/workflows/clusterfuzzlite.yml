# Fuzzes the targets that need no oracle, with the build in .clusterfuzzlite/. It runs when started by hand.
name: clusterfuzzlite

on: workflow_dispatch

permissions: read-all

jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      # Without this, the next step misses `base_os_version` in project.yaml and uses an older system.
      - uses: actions/checkout@v5

      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          sanitizer: address

      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          fuzz-seconds: 600
          mode: batch
          sanitizer: address
