name: ci

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [test, race, lint, api, cross, dist]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the version comes from the tags
      - uses: actions/setup-go@v7
        with:
          go-version: 1.26.x # go.mod names the oldest, which lacks the security fixes
          check-latest: true
      - run: make ${{ matrix.target }}
      - if: matrix.target == 'dist'
        uses: actions/upload-artifact@v7
        with:
          name: archives
          path: .dist/
          include-hidden-files: true

  e2e:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        client: [2.1.139, 2.1.201, 2.1.358, latest]
    # A new release of the client is news, and no fault of the change at hand.
    continue-on-error: ${{ matrix.client == 'latest' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: 1.26.x
          check-latest: true
      - uses: actions/setup-node@v6
        with:
          node-version: 22 # Gemini CLI needs 20
      - name: Allow the user namespace that the client is isolated in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make e2e CLIENT=${{ matrix.client }}
