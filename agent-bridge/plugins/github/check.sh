#!/usr/bin/env bash
# Writes the job summary, the SARIF report and the annotations, and exits as `ghlint check` does.
set -euo pipefail

# GitHub drops a step's summary that is over 1 MiB.
summary_limit=1000000

paths=()
while IFS= read -r path; do
    if [[ -n $path ]]; then paths+=("$path"); fi
done <<<"${PATHS:-.}"
read -ra flags <<<"${ARGS//$'\n'/ }"

run_check() {
    ghlint check --format "$1" ${flags[@]+"${flags[@]}"} -- "${paths[@]}"
}

# Findings (status 1) fail the step only at its end, once every report is written.
write_report() {
    run_check "$1" >"$2" || (($? == 1)) || exit 2
}

output_directory=$(mktemp -d "$RUNNER_TEMP/ghlint.XXXXXX")

write_report markdown "$output_directory/summary.md"
head -c "$summary_limit" "$output_directory/summary.md" >>"$GITHUB_STEP_SUMMARY"
if (($(wc -c <"$output_directory/summary.md") > summary_limit)); then
    printf '\n\nThe list is truncated here; the log has every finding.\n' >>"$GITHUB_STEP_SUMMARY"
fi

if [[ $SARIF == true ]]; then
    write_report sarif "$output_directory/ghlint.sarif"
    echo "sarif-file=$output_directory/ghlint.sarif" >>"$GITHUB_OUTPUT"
fi

run_check github
