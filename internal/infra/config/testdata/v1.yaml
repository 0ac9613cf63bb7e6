# Every setting of format version 1, none at its default.
version: 1
specs: [specs, "teams/*/specs"]
exclude:
  - specs/drafts
  - "**/*.tmpl.md"
dialects: [specodelic, openspec]
review: dependents
identical_ids: allow
inherited_errors: warn
approval:
  approvers: [maintainer@example.com, reviewer@example.com]
  allow_self: false
  require_signature: true
sequences:
  - name: RFC
    files: docs/rfcs.md
    heading: "## RFC-{n}"
    cite: ["RFC-{n}", "RFC {n}"]
    order: descending
    per_file: true
split_advice: 5
