version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      # Names that explain themselves need no comment.
      - comments
      # Nothing useful can be done when Close, Remove or a print fails.
      - std-error-handling

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
