name: clgap
description: Install clgap, and report a run or its comparison with a baseline in the job summary and in one comment.

inputs:
  results:
    description: The run to report. Without it, the action only installs clgap.
    default: ""
  baseline:
    description: The run to compare with, as a folder or a run in the history. Without it, the run itself is reported.
    default: ""
  remeasure:
    description: Whether to time both folders' binaries again in the same rounds, true or false. The runner needs the device.
    default: "false"
  allow-changed-output:
    description: Whether a remeasured binary may give another output than the old one, true or false.
    default: "false"
  history:
    description: The history file, for a run that is no folder.
    default: clgap-history.db
  threshold:
    description: How much slower a regression is.
    default: 5%
  drift:
    description: The allowance for drift, where too few unchanged variants measure it.
    default: 5%
  image-url:
    description: The address at which you publish the results folder. Without it, the chart is text.
    default: ""
  issue:
    description: The number of the pull request or issue to comment on. Without it, there is only the summary.
    default: ${{ github.event.pull_request.number }}
  comment-key:
    description: Tells this job's comment from those of other jobs. Letters, digits, dots, dashes and underscores.
    default: clgap
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  author:
    description: The login that the token writes as. Only its comments are updated.
    default: github-actions[bot]
  fail:
    description: Whether the step fails when not all holds, true or false.
    default: "true"

outputs:
  holds:
    description: Whether all holds, true or false.
    value: ${{ steps.report.outputs.holds }}

# Values reach the scripts through the environment, so that none is ever read as a command.
runs:
  using: composite
  steps:
    - id: find
      shell: bash
      run: if command -v clgap >/dev/null; then echo installed=true >>"$GITHUB_OUTPUT"; fi
    - if: steps.find.outputs.installed != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.find.outputs.installed != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/install"'
    - id: report
      if: inputs.results != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/report"'
      env:
        RESULTS: ${{ inputs.results }}
        BASELINE: ${{ inputs.baseline }}
        REMEASURE: ${{ inputs.remeasure }}
        ALLOW_CHANGED_OUTPUT: ${{ inputs.allow-changed-output }}
        HISTORY: ${{ inputs.history }}
        THRESHOLD: ${{ inputs.threshold }}
        DRIFT: ${{ inputs.drift }}
        IMAGE_URL: ${{ inputs.image-url }}
        ISSUE: ${{ inputs.issue }}
        COMMENT_KEY: ${{ inputs.comment-key }}
        TOKEN: ${{ inputs.token }}
        AUTHOR: ${{ inputs.author }}
        FAIL: ${{ inputs.fail }}
