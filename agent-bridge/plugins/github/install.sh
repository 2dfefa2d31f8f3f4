#!/usr/bin/env bash
# Puts ghlint on the PATH of the job's later steps. action.yml describes VERSION and REPOSITORY.
set -euo pipefail

if [[ $VERSION == installed ]]; then
    ghlint --version
    exit
fi

install_root="$RUNNER_TEMP/ghlint"
mkdir -p "$install_root/bin"

if [[ $VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
    # The release workflow names each archive after the runner that built it.
    platform=$(tr '[:upper:]' '[:lower:]' <<<"$RUNNER_OS-$RUNNER_ARCH")
    gh release download "$VERSION" --repo "${REPOSITORY:?set the input \"repository\"}" \
        --pattern "ghlint-$platform.tar.gz" --output - | (cd "$install_root/bin" && tar -xzf -)
else
    cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$install_root" --target-dir "$install_root/target"
fi

echo "$install_root/bin" >>"$GITHUB_PATH"
