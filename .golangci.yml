version: "2"

run:
  tests: true
  build-tags: [sqlite_fts5]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
  settings:
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,*testing.B,testing.TB"
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
  exclusions:
    rules:
      # A failed Close of something read, a rollback after a commit and a failed print leave nothing to do.
      - linters: [errcheck]
        text: 'Error return value of .(.*\.(Close|Rollback)|fmt\.Fprint(f|ln)?). is not checked'
      # The facade's aliases are documented by the group, and each where it is declared.
      - linters: [revive]
        path: (^|/)facade/
        text: comment on exported type
      # A test's helper often gets the same argument from every caller.
      - linters: [unparam]
        path: _test\.go$

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
