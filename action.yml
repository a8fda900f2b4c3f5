name: revmend
description: Reviews a pull request and offers checked fixes for its vulnerabilities, with no server.
branding:
  icon: shield
  color: blue

inputs:
  token:
    description: Reads the code and posts the review.
    default: ${{ github.token }}
  fail-on:
    description: "Fails the step on a finding this severe or worse: critical, high, medium or low."
  profile:
    description: "How much is placed inline: quiet, balanced or thorough."
  model:
    description: The model's name. Without one, only the static checks run.
  model-api:
    description: "The protocol of the model's server: openai, anthropic or ollama."
  model-url:
    description: The address of the model's server.
  model-key:
    description: The key for the model's server.

outputs:
  status:
    description: complete or partial. Empty if there was no review.
    value: ${{ steps.review.outputs.status }}
  posted:
    description: true, or false if the pull request could not be written to.
    value: ${{ steps.review.outputs.posted }}
  report:
    description: The path of the report as JSON.
    value: ${{ steps.review.outputs.report }}
  sarif:
    description: The path of the report as SARIF.
    value: ${{ steps.review.outputs.sarif }}

# Values reach the scripts only through `env`, where no text can become code. All steps run outside
# the workspace, which may hold the pull request's files.
runs:
  using: composite
  steps:
    - id: event
      name: Check the event
      shell: bash
      working-directory: ${{ runner.temp }}
      run: |
        case $GITHUB_EVENT_NAME in
          pull_request | pull_request_target) ;;
          *)
            echo "::error title=revmend::This run is for $GITHUB_EVENT_NAME, so it has no pull" \
              "request to review. Run revmend on pull_request or pull_request_target."
            exit 2
            ;;
        esac

    - id: install
      name: Install revmend
      shell: bash
      working-directory: ${{ runner.temp }}
      run: bash "$GITHUB_ACTION_PATH/deploy/install-in-job" "$RUNNER_TEMP/revmend/venv"

    - id: review
      name: Review the pull request
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        REVMEND_GITHUB_URL: ${{ github.server_url }}
        PULL_URL: ${{ github.event.pull_request.html_url }}
        FAIL_ON: ${{ inputs.fail-on }}
        PROFILE: ${{ inputs.profile }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_MODEL_API: ${{ inputs.model-api }}
        INPUT_MODEL_URL: ${{ inputs.model-url }}
        INPUT_MODEL_KEY: ${{ inputs.model-key }}
      run: |
        unset "${!PYTHON@}"
        export REVMEND_DATA_DIR=${REVMEND_DATA_DIR:-$RUNNER_TEMP/revmend/data}
        export REVMEND_MODEL=${INPUT_MODEL:-${REVMEND_MODEL:-}}
        export REVMEND_MODEL_API=${INPUT_MODEL_API:-${REVMEND_MODEL_API:-}}
        export REVMEND_MODEL_URL=${INPUT_MODEL_URL:-${REVMEND_MODEL_URL:-}}
        export REVMEND_MODEL_KEY=${INPUT_MODEL_KEY:-${REVMEND_MODEL_KEY:-}}
        python=$RUNNER_TEMP/revmend/venv/bin/python
        # The report quotes code, which the runner must not take for commands.
        pause=$("$python" -I -c 'import secrets; print(secrets.token_hex())')
        echo "::stop-commands::$pause"
        code=0
        "$python" -I -m service review "$PULL_URL" --post \
          ${FAIL_ON:+"--fail-on=$FAIL_ON"} ${PROFILE:+"--profile=$PROFILE"} 2>&1 || code=$?
        echo "::$pause::"
        if grep -qx posted=false "$GITHUB_OUTPUT"; then
          echo "::warning title=revmend::The review was not posted. It is in this job's summary," \
            "with the cause and the remedy."
        fi
        exit "$code"
