version: "2"

run:
  build-tags: [interop]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gochecknoinits
    - intrange
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - (*bufio.Writer).Write # errors stick, and Flush reports them
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: indent-error-flow
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    staticcheck:
      # ST1005 forbids capitals and full stops in errors, but Redis's texts have them.
      checks: [all, -ST1005, -QF1001, -QF1008]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The methods of resp.Writer return an always-nil error, so that a handler can end with one.
      - linters: [errcheck]
        text: 'Error return value of `(.*\.)?([rR]eply|w)\.\w+` is not checked'

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
