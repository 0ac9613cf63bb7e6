version: 1
copies:
  - name: tax
    commit: 1f0c3a5e7b9d1f0c3a5e7b9d1f0c3a5e7b9d1f0c
    tree: 2a4c6e8b0d2a4c6e8b0d2a4c6e8b0d2a4c6e8b0d
    destination: specs/vendor/tax
    url: git@example.com:finance/specs.git
    ref: main
    subfolder: pack
    notes:
      - 'Rounding: half up.'
  - name: terms
    commit: "1111111111111111111111111111111111111111"
    tree: 4b825dc642cb6eb9a060e54bf8d69288fbee4904
    destination: specs/vendor/terms
    url: ../terms
    ref: ""
    subfolder: ""
    notes: []
