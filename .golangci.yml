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
      analyze-types: true
      forbid:
        # TestOnlyAHostsFilesNameItsThings holds the same rule for string literals.
        - pattern: ^transcript\.(Call\.(Arg|Sum|Input)|Result\.Detail)$
          msg: only a host's own files know its keys; use Does, Command, Path, Texts and the methods of Result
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
        raw-lines:
          files:
            - ${config-path}/cmd/**
            - ${config-path}/digest/**
            - ${config-path}/transcript/archive/**
            - ${config-path}/hooks/{capture,watch,journal,notes,internal}/**
            - "!$test"
            - "!**/cmd/carryover/internal/redaction/**" # it reads any JSON, for its strings
          deny:
            - {pkg: github.com/tidwall/gjson, desc: only a host's own files read its lines}
        terminal:
          files: ["!**/cmd/carryover/internal/ui/**"]
          deny:
            - {pkg: github.com/charmbracelet/lipgloss, desc: only internal/ui draws}
  exclusions:
    rules:
      - path: ^(cmd/|testdata/|bench/(speed|e2e|faults)/)|_test\.go$
        linters: [forbidigo]
        text: only cmd
      - path: ^(transcript/[^/]*$|testdata/)|_test\.go$|claude|codex|gemini
        linters: [forbidigo]
        text: only a host's
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/carryover/carryover]
