# Fuzzes each night from where the last one stopped, and publishes the report. docs/reports.md says how to adapt it.
name: nightly

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:
    inputs:
      time:
        description: How long to fuzz, such as 10m or 2h
        default: 1h

permissions:
  contents: read

# Two runs at once would fork the history.
concurrency:
  group: nightly

jobs:
  nightly:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    defaults:
      run:
        shell: bash
    steps:
      - name: Install what the actions and the set-up need
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates git pypy3 zstd

      - uses: actions/checkout@v5

      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none

      - name: Install the other interpreters
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          harness/setup.sh environment micropython micropython >> "$GITHUB_PATH"
          # The CPython of PyPy's language version tells differences of version from its own.
          mkdir -p "$RUNNER_TEMP/peers"
          ln -s "$(harness/setup.sh environment python-3.9 python=3.9)/python3.9" "$RUNNER_TEMP/peers/"
          echo "$RUNNER_TEMP/peers" >> "$GITHUB_PATH"

      # A cache never changes, so each night saves a new one and the next restores the latest.
      - name: Restore the corpus, the findings and the history
        uses: actions/cache/restore@v5
        with:
          path: reports/nightly
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-

      - name: Fuzz, replay and report
        id: nightly
        env:
          FUZZ_TIME: ${{ inputs.time || '1h' }}
        run: |
          # They are made afresh, so a night that dies cannot pass off the last one's as its own.
          rm -f reports/nightly/{index.html,junit.xml,summary.md}
          ./objfuzz nightly --time "$FUZZ_TIME" --against pypy3 --against micropython --out reports/nightly

      # A night with news fails its step, and must be remembered all the same.
      - name: Save the corpus, the findings and the history
        if: ${{ !cancelled() && steps.nightly.outcome != 'skipped' }}
        uses: actions/cache/save@v5
        with:
          path: reports/nightly
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Show the summary
        if: ${{ !cancelled() && steps.nightly.outcome != 'skipped' }}
        run: cat reports/nightly/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Publish the report
        if: ${{ !cancelled() && steps.nightly.outcome != 'skipped' }}
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: |
            reports/nightly/index.html
            reports/nightly/results.json
            reports/nightly/junit.xml
            reports/nightly/summary.md
            reports/nightly/campaigns/*/findings
