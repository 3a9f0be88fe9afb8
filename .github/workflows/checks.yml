name: checks
on: [push, pull_request]
permissions:
  contents: read
jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      GLOVE_EDU_REQUIRE: chromium gensim
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install
        run: |
          python -m venv .venv
          bin="$GITHUB_WORKSPACE/.venv/bin"
          if [ "$RUNNER_OS" = Windows ]; then bin="$GITHUB_WORKSPACE/.venv/Scripts"; fi
          "$bin/python" -m pip install --editable ".[test,lint,peers]"
          "$bin/python" -m playwright install --with-deps chromium
          "$bin/python" -c "
          from playwright.sync_api import sync_playwright
          with sync_playwright() as p: print('CHROMIUM=' + p.chromium.executable_path)" >> "$GITHUB_ENV"
          echo "BIN=$bin" >> "$GITHUB_ENV"
      - name: Lint and check types
        run: |
          "$BIN/ruff" check .
          "$BIN/ruff" format --check .
          "$BIN/mypy"
          "$BIN/lint-imports"
      - name: Test
        run: python tasks.py test
