#!/usr/bin/env bash
# Runs `ah merge check` in a CI job: works out from the service's variables what
# is about to land, fetches the history that this takes, and checks it.
#
# usage: check.sh github|gitlab
#
# AH_CONFIG names a config file to use instead of the target branch's.
# The exit status is ah's worst: 0 a pass, 1 a finding, 2 could not run.
set -Eeuo pipefail
trap 'exit 2' ERR

service=${1-}
status=0
worktree=
from_fork=
# shellcheck source=gate/common.sh
. "$(dirname -- "$0")/common.sh"

has() { git cat-file -e "$1^{commit}" 2>/dev/null; }

fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

# A shallow clone can give a wrong common ancestor, and not only none.
deepen() {
	if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
		fetch --unshallow origin "$(git rev-parse HEAD)"
	fi
}

# fetch_branch REMOTE BRANCH makes origin/BRANCH that branch as it is now.
fetch_branch() { fetch -- "$1" "+refs/heads/$2:refs/remotes/origin/$2"; }

# Neither service's clone says which branch is the default, whose config and
# numbers take precedence.
set_default_branch() {
	fetch_branch "$1" "$2"
	git symbolic-ref refs/remotes/origin/HEAD "refs/remotes/origin/$2"
}

run_check() {
	local code=0
	ah merge check "$@" ${options[@]+"${options[@]}"} || code=$?
	[ "$code" -le 1 ] || code=2
	[ "$code" -le "$status" ] || status=$code
}

passes() { ah merge check "$@" ${options[@]+"${options[@]}"} >/dev/null 2>&1; }

report() {
	printf '$ ah merge check %s\n' "$*"
	# Nobody can push the repair to a fork, so its summary holds a patch.
	if [ "$service" = github ]; then
		quoted run_check "$@"
		run_check "$@" --format github
		run_check "$@" --format markdown ${from_fork:+--patch} >>"$GITHUB_STEP_SUMMARY"
	elif [ -n "$from_fork" ]; then
		run_check "$@" --format markdown --patch --output "$CI_PROJECT_DIR/ah-summary.md"
	else
		run_check "$@"
	fi
}

# check_request COMMIT TARGET checks a request's own head, never the service's
# trial merge. It is checked as HEAD, so that the commands in the report also
# work on the author's branch.
check_request() {
	if [ "$(git rev-parse HEAD)" != "$1" ]; then
		worktree=$(mktemp -d)
		checkout=$PWD
		trap 'cd "$checkout" && git worktree remove --force "$worktree"' EXIT
		GIT_LFS_SKIP_SMUDGE=1 git -c core.hooksPath=/dev/null worktree add --quiet --detach "$worktree" "$1"
		cd "$worktree"
	fi
	report HEAD --into "$2"
}

# check_commit COMMIT [LATER...] lets a commit pass on the tree of a later one,
# since a repair may follow what it repairs.
check_commit() {
	local commit=$1 later
	shift
	if ! has "$commit^"; then
		echo "$commit is a first commit, so it merges nothing"
		return
	fi
	if [ $# -gt 0 ] && passes --commit "$commit"; then
		echo "$commit passes"
		return
	fi
	for later; do
		if passes --commit "$commit" --result "$later"; then
			echo "$commit passes as repaired by $later"
			return
		fi
	done
	report --commit "$commit"
}

# check_push BEFORE AFTER checks each commit that a push put on the first-parent line.
check_push() {
	local before=$1 after=$2 list commits i
	if [[ $before == *[!0]* ]] && { has "$before" || fetch -- origin "$before"; }; then
		list=$(git rev-list --first-parent --reverse "$before..$after")
	else
		echo "the branch is new, or its old tip is gone: checking the new tip only"
	fi
	read -r -a commits <<<"$(tr '\n' ' ' <<<"${list:-$after}")"
	for ((i = 0; i + 1 < ${#commits[@]}; i++)); do
		# A merge's fix, its approval and its repair may each be a commit.
		check_commit "${commits[@]:i:4}" "$after"
	done
	check_commit "$after"
}

# check_queue REF BASE checks an entry of GitHub's merge queue, and every entry
# ahead of it. A queue may be set to land a whole group once its last entry passes.
#
# An entry's commit may be a squash or a rebase, which has lost the fork point.
# Only its branch, gh-readonly-queue/TARGET/pr-NUMBER-BASE, names the pull request.
check_queue() {
	local entry='gh-readonly-queue/(.+)/pr-([0-9]+)-([0-9a-f]+)$' base=$2
	[[ $1 =~ $entry ]] || die "no pull request is named in $1"
	local target=${BASH_REMATCH[1]} number=${BASH_REMATCH[2]} queue ahead head
	# The queue is listed first, so an entry that lands meanwhile is in one or the other.
	queue=$(git ls-remote origin "refs/heads/gh-readonly-queue/$target/pr-*")
	fetch_branch origin "$target"
	has "$base" || fetch -- origin "$base"
	head=$(pull_head "$number")
	check_request "$head" "$base"
	until git merge-base --is-ancestor "$base" "refs/remotes/origin/$target"; do
		ahead=$(awk -v commit="$base" '$1 == commit { print $2; exit }' <<<"$queue")
		[[ $ahead =~ $entry ]] || die "$base is neither on $target nor in its queue, so what lands with this entry cannot be checked"
		number=${BASH_REMATCH[2]} base=${BASH_REMATCH[3]}
		head=$(pull_head "$number")
		if passes "$head" --into "$base"; then
			echo "pull request $number, ahead in the queue, passes"
		else
			echo "::error title=ah%3A merge queue::Pull request $number is ahead in the queue and does not pass. Remove it from the queue."
			printf '# Pull request #%s, ahead in the queue\n\n' "$number" >>"$GITHUB_STEP_SUMMARY"
			report "$head" --into "$base"
		fi
	done
}

pull_head() { fetch origin "refs/pull/$1/head" && git rev-parse FETCH_HEAD; }

github() {
	need GITHUB_EVENT_NAME GITHUB_STEP_SUMMARY AH_DEFAULT_BRANCH
	deepen
	set_default_branch origin "$AH_DEFAULT_BRANCH"
	case $GITHUB_EVENT_NAME in
	pull_request | pull_request_target)
		need GITHUB_BASE_REF AH_PULL_HEAD
		[ "${AH_PULL_REPOSITORY-}" = "${GITHUB_REPOSITORY-}" ] || from_fork=yes
		fetch_branch origin "$GITHUB_BASE_REF"
		# The base repository holds a fork's commits too, under refs/pull.
		has "$AH_PULL_HEAD" || fetch -- origin "$AH_PULL_HEAD"
		check_request "$AH_PULL_HEAD" "origin/$GITHUB_BASE_REF"
		;;
	merge_group)
		need AH_QUEUE_BASE AH_QUEUE_REF
		check_queue "$AH_QUEUE_REF" "$AH_QUEUE_BASE"
		;;
	push)
		need AH_PUSH_BEFORE GITHUB_SHA
		check_push "$AH_PUSH_BEFORE" "$GITHUB_SHA"
		;;
	*) die "nothing lands on a $GITHUB_EVENT_NAME event; run on pull_request, merge_group and push" ;;
	esac
}

gitlab() {
	need CI_COMMIT_SHA CI_DEFAULT_BRANCH
	deepen
	if [ -z "${CI_MERGE_REQUEST_IID-}" ]; then
		need CI_COMMIT_BEFORE_SHA
		set_default_branch origin "$CI_DEFAULT_BRANCH"
		check_push "$CI_COMMIT_BEFORE_SHA" "$CI_COMMIT_SHA"
		return
	fi
	need CI_PROJECT_ID CI_MERGE_REQUEST_PROJECT_ID CI_MERGE_REQUEST_TARGET_BRANCH_NAME
	local remote=origin target=origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
	# The variable is empty unless the pipeline runs on a trial merge.
	local head=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
	if [ "$CI_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
		# The pipeline runs in a fork, whose copy of the target may be stale.
		need CI_MERGE_REQUEST_PROJECT_URL
		remote=$CI_MERGE_REQUEST_PROJECT_URL.git
		offer_token "$remote" gitlab-ci-token CI_JOB_TOKEN
	fi
	if [ "${CI_MERGE_REQUEST_SOURCE_PROJECT_ID:-$CI_MERGE_REQUEST_PROJECT_ID}" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
		need CI_PROJECT_DIR
		from_fork=yes
	fi
	set_default_branch "$remote" "$CI_DEFAULT_BRANCH"
	fetch_branch "$remote" "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
	has "$head" || fetch -- "$remote" "$head"
	if [ "${CI_MERGE_REQUEST_EVENT_TYPE-}" = merge_train ]; then
		need CI_MERGE_REQUEST_TARGET_BRANCH_SHA
		target=$CI_MERGE_REQUEST_TARGET_BRANCH_SHA # includes the requests ahead in the train
	fi
	check_request "$head" "$target"
}

git rev-parse --quiet --verify HEAD >/dev/null || die "there is no clone here; check the repository out first"
case $service in
github) github ;;
gitlab) gitlab ;;
*) die "usage: check.sh github|gitlab" ;;
esac
exit "$status"
