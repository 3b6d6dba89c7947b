version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - lll
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 30
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports run one way: cmd → suite → runners → kernels, with configs
      # beside them. Reports read results and nothing else.
      rules:
        cmd:
          files: ["**/cmd/**", "!$test"]
          deny:
            - { pkg: github.com/clgap/clgap/kernels, desc: the command line goes through suite }
        suite:
          files: ["**/suite/**", "!$test"]
          deny:
            - { pkg: github.com/clgap/clgap/reports, desc: the command line wires reports to a run }
        runners:
          files: ["**/runners/**", "!$test"]
          deny:
            - { pkg: github.com/clgap/clgap/suite$, desc: runners may use suite/result only }
            - { pkg: github.com/clgap/clgap/configs, desc: runners know no file format }
            - { pkg: github.com/clgap/clgap/reports, desc: runners render nothing }
        leaves:
          files: ["**/configs/**", "**/kernels/**", "**/internal/spec/**", "!$test"]
          deny:
            - { pkg: github.com/clgap/clgap/suite, desc: imports run from suite down }
            - { pkg: github.com/clgap/clgap/runners, desc: imports run from runners down }
            - { pkg: github.com/clgap/clgap/reports, desc: only the command line renders }
        reports:
          files: ["**/reports/**", "!$test"]
          deny:
            - { pkg: github.com/clgap/clgap/suite$, desc: reports read suite/result and nothing else }
            - { pkg: github.com/clgap/clgap/runners, desc: reports need no device }
            - { pkg: github.com/clgap/clgap/configs, desc: reports need no suite file }
            - { pkg: github.com/clgap/clgap/kernels, desc: reports need no kernels }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
