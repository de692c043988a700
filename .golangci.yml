version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - lll
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        hmm:
          files: ["${base-path}/hmm/**"]
          deny:
            - {pkg: github.com/cpgscan/cpgscan/annotate, desc: imports run one way}
            - {pkg: github.com/cpgscan/cpgscan/bed, desc: hmm knows nothing of DNA}
            - {pkg: github.com/cpgscan/cpgscan/fasta, desc: hmm knows nothing of DNA}
            - {pkg: github.com/cpgscan/cpgscan/internal/decompress, desc: hmm links no decompressor}
        library:
          files: ["${base-path}/annotate/**"]
          deny:
            - {pkg: github.com/spf13, desc: only cmd parses flags}
        formats:
          files: ["${base-path}/fasta/**", "${base-path}/bed/**"]
          deny:
            - {pkg: github.com/cpgscan/cpgscan/annotate, desc: imports run one way}
            - {pkg: github.com/cpgscan/cpgscan/hmm, desc: file formats know nothing of HMMs}
        internal:
          files: ["${base-path}/internal/**"]
          deny:
            - {pkg: github.com/cpgscan/cpgscan/annotate, desc: imports run one way}
            - {pkg: github.com/cpgscan/cpgscan/bed, desc: imports run one way}
            - {pkg: github.com/cpgscan/cpgscan/fasta, desc: imports run one way}
            - {pkg: github.com/cpgscan/cpgscan/hmm, desc: imports run one way}
    lll:
      line-length: 120
      tab-width: 4
    errcheck:
      # Messages to standard error have nowhere to report their own failure.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # The expected output of an example cannot be wrapped.
      - {path: example_test\.go$, linters: [lll]}
formatters:
  enable:
    - gofmt
    - goimports
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
