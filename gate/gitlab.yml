# The gate as a GitLab job. Copy all of this into .gitlab-ci.yml.

# Without these rules, a job that has none of its own stays out of the merge
# request pipeline, and only that pipeline gates the merge.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
      when: never # the merge request pipeline runs instead
    - when: always

# Installs ah in $AH_HOME/bin, for any job that extends this.
.ah:
  image: golang:1.26
  variables:
    AH_REPOSITORY: https://github.com/OWNER/ah.git
    AH_REF: main # pin a tag or a commit
    AH_HOME: /tmp/ah-$CI_JOB_ID
    GIT_DEPTH: '0'
  before_script:
    - git init --quiet "$AH_HOME"
    - git -C "$AH_HOME" fetch --quiet --depth 1 -- "$AH_REPOSITORY" "$AH_REF"
    - git -C "$AH_HOME" checkout --quiet FETCH_HEAD
    - bash "$AH_HOME/gate/install.sh" "$AH_HOME/bin" "$AH_REPOSITORY" "$AH_REF"

ah-merge-check:
  extends: .ah
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - PATH="$AH_HOME/bin:$PATH" bash "$AH_HOME/gate/check.sh" gitlab
