- id: ah-lint
  name: ah lint
  description: Check the specs' ids and links before a commit.
  entry: ah lint
  language: golang
  files: (?i)\.md$|^\.ah/
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0

- id: ah-merge-check
  name: ah merge check
  description: Before a push, check the merge into the remote's default branch.
  entry: ah merge pre-push
  language: golang
  always_run: true
  pass_filenames: false
  stages: [pre-push, manual]
  minimum_pre_commit_version: 3.2.0
