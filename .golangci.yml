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
        # These return an always-nil error, so that a handler can end with one.
        - (*goredis/internal/resp.Writer).Aggregate
        - (*goredis/internal/resp.Writer).Array
        - (*goredis/internal/resp.Writer).BigNumber
        - (*goredis/internal/resp.Writer).Bool
        - (*goredis/internal/resp.Writer).Bulk
        - (*goredis/internal/resp.Writer).LentBulk
        - (*goredis/internal/resp.Writer).BulkInt
        - (*goredis/internal/resp.Writer).BulkString
        - (*goredis/internal/resp.Writer).Bulks
        - (*goredis/internal/resp.Writer).Double
        - (*goredis/internal/resp.Writer).DoubleText
        - (*goredis/internal/resp.Writer).EmptyOr
        - (*goredis/internal/resp.Writer).End
        - (*goredis/internal/resp.Writer).Error
        - (*goredis/internal/resp.Writer).Flag
        - (*goredis/internal/resp.Writer).Int
        - (*goredis/internal/resp.Writer).Int64
        - (*goredis/internal/resp.Writer).Map
        - (*goredis/internal/resp.Writer).Null
        - (*goredis/internal/resp.Writer).NullArray
        - (*goredis/internal/resp.Writer).NullOr
        - (*goredis/internal/resp.Writer).OK
        - (*goredis/internal/resp.Writer).Push
        - (*goredis/internal/resp.Writer).Set
        - (*goredis/internal/resp.Writer).Status
        - (*goredis/internal/resp.Writer).Strings
        - (*goredis/internal/resp.Writer).Verbatim
        - (*goredis/internal/resp.Writer).ZeroOr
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

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
