name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  floors:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install uv
      - run: UV=uv UV_TORCH_BACKEND=cpu .ci/check-floors train

  # Without make, as docs/install.md has it. The ordinary torch is a CPU build on these systems.
  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-latest, python: "3.11" }
          - { system: windows-latest, python: "3.14" }
          - { system: macos-latest, python: "3.13" }
          - { system: macos-15-intel, python: "3.11" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    env:
      OMP_NUM_THREADS: 1
      OPENBLAS_NUM_THREADS: 1
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -c constraints.txt -e ".[train,pettingzoo,cluster,test]"
      - run: python -m play --screenshot classic.png
      - run: python -m play --game 101 --lang tr --screenshot 101.png
      - run: python -m pytest -n auto --dist loadfile
        env:
          CI: "false" # With "true", the tests that need an X server would fail, and not skip.
