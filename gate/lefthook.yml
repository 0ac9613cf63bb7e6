# ah's hooks, for a repository that uses lefthook. Copy this into lefthook.yml.
# They do nothing in a clone that has not run `ah merge install`.
post-merge:
  commands:
    ah:
      run: '! ah=$(git config --local --get ah.binary) || "$ah" merge hook post-merge {1}'
post-commit:
  commands:
    ah:
      run: '! ah=$(git config --local --get ah.binary) || "$ah" merge hook post-commit'
post-rewrite:
  commands:
    ah:
      run: '! ah=$(git config --local --get ah.binary) || "$ah" merge hook post-rewrite {1}'
      use_stdin: true
