version: 2
project_name: ah

before:
  hooks:
    - bash .ci/manuals build {{ .Version }}

builds:
  - &ah
    id: ah
    binary: ah
    main: ./cmd/ah
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ['-s -w -X main.release={{ .Version }}']
    mod_timestamp: '{{ .CommitTimestamp }}'
  # The whole program again, so that it can be installed where another ah is.
  - <<: *ah
    id: git-ah
    binary: git-ah

archives:
  - formats: [tar.gz]
    # gate/install.sh downloads this name, and checksums.txt.
    name_template: 'ah_{{ .Version }}_{{ .Os }}_{{ .Arch }}'
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README*
      - CHANGELOG.md
      - LICENSE*
      - docs/*.md
      - {src: build/man1/*, dst: man/man1, strip_parent: true}
      - {src: build/completions/*, dst: completions, strip_parent: true}

checksum:
  name_template: checksums.txt

release:
  draft: true
