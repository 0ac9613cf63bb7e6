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
  artifacts: # for a request from a fork, the report with the repair as a patch
    when: on_failure
    paths: [ah-summary.md]

# Pushes repairs to the open merge requests, once AH_UPDATE_TOKEN is set.
ah-merge-update:
  extends: .ah
  needs: []
  resource_group: ah-merge-update
  allow_failure: true # a refused push to one request must not hold up another
  rules:
    - if: $AH_UPDATE_TOKEN && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $AH_UPDATE_TOKEN && $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID && $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == $CI_DEFAULT_BRANCH
  script:
    - command -v jq >/dev/null || (apt-get update -qq && apt-get install -qq -y jq)
    - PATH="$AH_HOME/bin:$PATH" bash "$AH_HOME/gate/update.sh" gitlab
