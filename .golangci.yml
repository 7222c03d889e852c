version: "2"
run:
  tests: true
  allow-parallel-runners: true
  build-tags: [e2e]
linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gochecknoinits, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions:
        - (*os.File).Close
        - (io.Closer).Close
        - (*github.com/carryover/carryover/transcript.Content).Close
        - (io.ReadCloser).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      forbid:
        - pattern: ^os\.(Getenv|LookupEnv|Environ|ExpandEnv|UserHomeDir|Exit)$
          msg: only cmd reads the environment or exits
    depguard:
      rules:
        transcript:
          files: ["${config-path}/transcript/**"]
          deny:
            - {pkg: github.com/carryover/carryover/digest, desc: imports run one way}
            - {pkg: github.com/carryover/carryover/hooks, desc: imports run one way}
            - {pkg: github.com/carryover/carryover/install, desc: imports run one way}
            - {pkg: github.com/carryover/carryover/bench, desc: imports run one way}
        digest:
          files: ["${config-path}/digest/**"]
          deny:
            - {pkg: github.com/carryover/carryover/hooks, desc: imports run one way}
            - {pkg: github.com/carryover/carryover/install, desc: imports run one way}
            - {pkg: github.com/carryover/carryover/bench, desc: imports run one way}
        hooks:
          files: ["${config-path}/hooks/**"]
          deny:
            - {pkg: github.com/carryover/carryover/install, desc: imports run one way}
            - {pkg: github.com/carryover/carryover/bench, desc: imports run one way}
        install:
          files: ["${config-path}/install/**"]
          deny:
            - {pkg: github.com/carryover/carryover/bench, desc: imports run one way}
        terminal:
          files: ["!**/cmd/carryover/internal/ui/**"]
          deny:
            - {pkg: github.com/charmbracelet/lipgloss, desc: only internal/ui draws}
  exclusions:
    rules:
      - path: ^(cmd/|testdata/|bench/(speed|e2e|faults)/)|_test\.go$
        linters: [forbidigo]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/carryover/carryover]
