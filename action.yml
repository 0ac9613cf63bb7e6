name: ah merge check
description: Stop a merge that git would accept but that breaks the specs.

inputs:
  path:
    description: The folder that the repository is checked out in.
    default: .
  config:
    description: A config file to use instead of the target branch's .ah/config.yaml.
    default: ''
  from-source:
    description: Build ah from the action's source, even if its ref has a release.
    default: 'false'
  mode:
    description: check, or update to push repairs to the open pull requests.
    default: check
  token:
    description: For update, the token that lists the pull requests and pushes to them.
    default: ${{ github.token }}
  check-name:
    description: For update with the job's own token, the required check to report on each repaired commit.
    default: ah

runs:
  using: composite
  steps:
    # No step may use setup-go, GITHUB_PATH or GITHUB_ENV: they would change the rest of the job.
    - name: Install ah
      shell: bash
      env:
        AH_SERVER: ${{ github.server_url }}
        AH_REPOSITORY: ${{ github.action_repository }}
        AH_REF: ${{ github.action_ref }}
        AH_FROM_SOURCE: ${{ inputs.from-source }}
        AH_MODE: ${{ inputs.mode }}
      run: |
        [[ $AH_MODE == check || $AH_MODE == update ]] || { echo 'error: the mode must be check or update' >&2; exit 2; }
        [ "$AH_FROM_SOURCE" = false ] || AH_REF=
        bash "$GITHUB_ACTION_PATH/gate/install.sh" "$RUNNER_TEMP/ah-bin" "$AH_SERVER/$AH_REPOSITORY" "$AH_REF"

    # Values reach the script through env alone, so that none is read as shell.
    - name: Check the merge
      if: inputs.mode == 'check'
      shell: bash
      env:
        AH_PATH: ${{ inputs.path }}
        AH_REPOSITORY_URL: ${{ github.server_url }}/${{ github.action_repository }}
        AH_CONFIG: ${{ inputs.config }}
        AH_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        AH_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        AH_PULL_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        AH_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        AH_QUEUE_REF: ${{ github.event.merge_group.head_ref }}
        AH_PUSH_BEFORE: ${{ github.event.before }}
      run: |
        mkdir -p "$RUNNER_TEMP/ah-bin"
        PATH=$(cd "$RUNNER_TEMP/ah-bin" && pwd):$PATH
        cd -- "$AH_PATH"
        bash "$GITHUB_ACTION_PATH/gate/check.sh" github

    - name: Repair the open pull requests
      if: inputs.mode == 'update'
      shell: bash
      env:
        AH_PATH: ${{ inputs.path }}
        AH_CONFIG: ${{ inputs.config }}
        AH_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        AH_UPDATE_TOKEN: ${{ inputs.token }}
        AH_JOB_TOKEN: ${{ github.token }}
        AH_CHECK_NAME: ${{ inputs.check-name }}
      run: |
        mkdir -p "$RUNNER_TEMP/ah-bin"
        PATH=$(cd "$RUNNER_TEMP/ah-bin" && pwd):$PATH
        cd -- "$AH_PATH"
        bash "$GITHUB_ACTION_PATH/gate/update.sh" github
