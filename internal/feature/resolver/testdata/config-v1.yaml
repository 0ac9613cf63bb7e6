version: 1
resolvers:
  - reuse: true
  - tool: /usr/bin/merger {base} {ours} {theirs} {out}
    origin: model
  - command: KEY=sesame my-resolver
    timeout: 5s
  - url: https://user:sesame@resolver.example.com/v1?key=sesame
    token_file: token
    rules_only: true
  - command: other
    name: the other one
paths_deny: [/secrets/keys/, "*.lock", private]
max_file_bytes: 4096
