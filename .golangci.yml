version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    exhaustive:
      # What holds for every verb is in the table of verbs. Requests are shared out among two switches,
      # of which the last refuses the rest. A parser picks the few kinds of token that it needs.
      ignore-enum-types: 'protocol\.(Verb|RequestKind)$|^reflect\.|^golang\.org/x/net/html|/internal/tool/document/'
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Closing a reader or printing to a terminal has no failure that a caller could mend.
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
