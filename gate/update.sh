#!/usr/bin/env bash
# Runs `ah merge update --push` in a CI job, on the branches of the open requests
# from this repository into its default branch. It works in a bare clone of its own,
# so no request's files are ever checked out.
#
# usage: update.sh github|gitlab
#
# AH_UPDATE_TOKEN lists the requests and pushes. AH_CONFIG is as for check.sh.
# The exit status is ah's: 0 done, 1 a push was refused, 2 could not run.
set -Eeuo pipefail
trap 'exit 2' ERR

service=${1-}
status=0
# shellcheck source=gate/common.sh
. "$(dirname -- "$0")/common.sh"

# api URL [CURL-OPTION...] calls the service, with the token kept out of the arguments.
api() {
	printf 'Authorization: Bearer %s\n' "$AH_UPDATE_TOKEN" |
		curl --fail --silent --show-error --retry 3 --max-time 60 --globoff --header @- --url "$@"
}

# list_requests URL FILTER writes the branch that a jq filter gives for each request,
# on every page, to the file "requested".
list_requests() {
	local page=1
	: >requested
	while :; do
		api "$1&per_page=100&page=$page" >page.json || die "cannot list the open requests; the token must be allowed to read them"
		jq -e 'type == "array"' page.json >/dev/null || die "the service did not answer with a list of requests"
		[ "$(jq length page.json)" -gt 0 ] || break
		jq -r --arg target "$default_branch" ".[] | $2" page.json >>requested
		page=$((page + 1))
	done
}

# update URL USER repairs the requested branches, and writes "report.txt" and "report.json".
update() {
	local branch branches=()
	if [ -s requested ]; then
		offer_token "$1" "$2" AH_UPDATE_TOKEN
		git clone --quiet --bare --no-tags -- "$1" clone.git
		export GIT_DIR=$PWD/clone.git
	fi
	while IFS= read -r branch; do
		# A request can outlive its branch, which would stop the whole run.
		if git show-ref --quiet --verify "refs/heads/$branch"; then
			branches+=("$branch")
		fi
	done <requested
	if [ ${#branches[@]} -eq 0 ]; then
		echo "no branch of this repository has an open request into $default_branch"
		exit 0
	fi
	ah merge update --remote origin --push --format json --output report.json ${options[@]+"${options[@]}"} \
		-- "${branches[@]}" >report.txt 2>&1 || status=$?
	[ "$status" -le 1 ] || status=2
}

# report_statuses stands in for the required check, which a push with the job's own
# token does not start. It covers the repairs of earlier runs too, since main may have
# moved, or the run may have been cancelled before it got here.
report_statuses() {
	local action commit state url
	jq -r '.data.branches[]? | "\(.action) \(.commit)"' report.json >commits
	while read -r action commit; do
		[ "$action" = repaired ] || [ "$(git log -1 --format='%cn %ce' "$commit" 2>/dev/null)" = "ah $bot_address" ] || continue
		case $action in
		repaired | unchanged) state=success ;;
		*) state=failure ;;
		esac
		url=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY
		api "$url/commits/$commit/status?per_page=100" >status.json || die "cannot read the statuses of $commit; give the job the permission statuses: write"
		[ "$(jq -r --arg name "$AH_CHECK_NAME" '.statuses[] | select(.context == $name).state' status.json)" != "$state" ] || continue
		jq -n --arg name "$AH_CHECK_NAME" --arg state "$state" --arg run "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/${GITHUB_RUN_ID-}" \
			'{context: $name, state: $state, target_url: $run, description: "Checked by ah merge update"}' >status.json
		api "$url/statuses/$commit" --header 'Content-Type: application/json' --data @status.json >/dev/null ||
			die "cannot report the check of $commit, so its request waits for it; give the job the permission statuses: write"
	done <commits
}

github() {
	need GITHUB_SERVER_URL GITHUB_API_URL GITHUB_REPOSITORY GITHUB_STEP_SUMMARY AH_DEFAULT_BRANCH AH_CHECK_NAME
	default_branch=$AH_DEFAULT_BRANCH
	bot_address='41898282+github-actions[bot]@users.noreply.github.com'
	export GIT_AUTHOR_NAME=ah GIT_AUTHOR_EMAIL=$bot_address GIT_COMMITTER_NAME=ah GIT_COMMITTER_EMAIL=$bot_address
	# A fork's branch can have the name of one here, and a deleted fork has no repo.
	# shellcheck disable=SC2016
	list_requests "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pulls?state=open&sort=created&direction=asc" \
		'select(.base.ref == $target and .head.repo.id == .base.repo.id).head.ref'
	update "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" x-access-token
	quoted cat report.txt
	{ printf '# ah merge update\n\n' && sed 's/^/    /' report.txt; } >>"$GITHUB_STEP_SUMMARY"
	if [ "$AH_UPDATE_TOKEN" = "${AH_JOB_TOKEN-}" ] && [ -s report.json ]; then
		report_statuses
	fi
}

gitlab() {
	need CI_API_V4_URL CI_PROJECT_ID CI_PROJECT_URL CI_DEFAULT_BRANCH
	default_branch=$CI_DEFAULT_BRANCH
	[ "$AH_UPDATE_TOKEN" != "${CI_JOB_TOKEN-}" ] ||
		die "a push with the job's own token starts no pipeline, so the request could not be merged; set AH_UPDATE_TOKEN to an access token"
	# shellcheck disable=SC2016
	list_requests "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests?state=opened&order_by=created_at&sort=asc" \
		'select(.target_branch == $target and .source_project_id == .target_project_id).source_branch'
	update "$CI_PROJECT_URL.git" oauth2
	cat report.txt
}

need AH_UPDATE_TOKEN
export AH_UPDATE_TOKEN
for tool in curl jq; do
	command -v "$tool" >/dev/null || die "$tool is not on PATH; install it in the job"
done
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"
export GIT_TERMINAL_PROMPT=0
case $service in
github) github ;;
gitlab) gitlab ;;
*) die "usage: update.sh github|gitlab" ;;
esac
exit "$status"
