name: scalerace
description: Run scaling scenarios or compare two policies, and show the results in the job's summary.

inputs:
  scenarios:
    description: Files or folders, one a line. Without any, scalerace is only put on the PATH.
  policy:
    description: Overrides of the scenarios' policy, KEY=VALUE or a file, one a line.
  base:
    description: The old policy, likewise. With this or `with`, the action compares instead of running.
  with:
    description: The new policy, likewise.
  options:
    description: More options of `run` or `compare`, one a line, such as --runs=10000.
  program:
    description: A scalerace to use, instead of the action's own version.

outputs:
  results:
    description: The folder with junit.xml and scalerace.db.
    value: ${{ steps.run.outputs.results }}

# Inputs reach the shell only through the environment, so that their text is never code.
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action-install"'
      env:
        INPUT_PROGRAM: ${{ inputs.program }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        GH_TOKEN: ${{ github.token }}
    - id: run
      if: inputs.scenarios != '' || inputs.base != '' || inputs.with != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action-run"'
      env:
        INPUT_SCENARIOS: ${{ inputs.scenarios }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_WITH: ${{ inputs.with }}
        INPUT_OPTIONS: ${{ inputs.options }}
