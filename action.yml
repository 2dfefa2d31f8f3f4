name: ghlint
description: Check GreyScript, with annotations, a job summary and optional code scanning
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Files and directories to check, one on each line
    default: "."
  args:
    description: Further flags of `ghlint check`, separated by white space, such as `--preset strict`
    default: ""
  sarif:
    description: "`true` uploads the findings to code scanning; the job then needs `security-events: write`"
    default: "false"
  category:
    description: The code scanning category, which must differ between uploads of one workflow
    default: ghlint
  version:
    description: >-
      A release tag such as `v0.1.0` downloads that binary, `installed` uses the one on PATH, and anything else
      builds the action's own source. The default is the ref after `@` in `uses`.
    default: ""
  repository:
    description: The repository that contains the releases, as OWNER/REPO. The default is the action's own.
    default: ""
  token:
    description: The token for downloading a release
    default: ${{ github.token }}

outputs:
  sarif-file:
    description: The path of the SARIF report, when `sarif` is `true`
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Install ghlint
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/agent-bridge/plugins/github/install.sh"
      env:
        VERSION: ${{ inputs.version || github.action_ref }}
        REPOSITORY: ${{ inputs.repository || github.action_repository }}
        GH_TOKEN: ${{ inputs.token }}

    - name: Check GreyScript
      id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/agent-bridge/plugins/github/check.sh"
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}

    - name: Upload to code scanning
      if: ${{ !cancelled() && steps.check.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}
