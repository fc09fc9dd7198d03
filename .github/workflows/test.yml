name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # Not `make test`, so that every system runs the same steps with the tools that it has.
  test:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu, macos, windows]
        python: ["3.11", "3.12", "3.13"]
        include:
          - system: ubuntu
            programs: bin
            browser: /usr/bin/google-chrome
          - system: macos
            programs: bin
            browser: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
          - system: windows
            programs: Scripts
            browser: C:\Program Files\Google\Chrome\Application\chrome.exe
    env:
      PYTHON: .venv/${{ matrix.programs }}/python
      CHROMIUM: ${{ matrix.browser }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements-dev.txt
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: matrix.system == 'ubuntu'
        run: sudo apt-get update -q && sudo apt-get install -qy fonts-noto-cjk
      - name: Install
        run: |
          python -m venv .venv
          "$PYTHON" -m pip install -q -r requirements-dev.txt
          "$PYTHON" -m pip install -q --no-deps -e .
          npm ci --prefix tools --no-audit --no-fund
          npm ci --prefix dashboard --no-audit --no-fund
          npm run --prefix dashboard build
      - name: Demo
        run: '"$PYTHON" -m starkeep demo'
      - name: Test
        run: '"$PYTHON" -m pytest -q -n auto'

  lint-and-postgres:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: make lint test-postgres
