# Save this as .github/workflows/revmend.yml. See docs/ci.md.
name: revmend

on:
  pull_request:
    types: [opened, reopened, synchronize, ready_for_review]

permissions: {}

# Two runs that post at once would each miss the other's comments.
concurrency:
  group: revmend-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    if: ${{ !github.event.pull_request.draft }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write
    steps:
      # Name the repository that holds your copy of revmend, and pin it to a commit's full SHA.
      - uses: YOUR-ORG/revmend@v0.1.0
        with:
          fail-on: high
          # Until these are set in the repository, only the static checks run.
          model: ${{ vars.REVMEND_MODEL }}
          model-url: ${{ vars.REVMEND_MODEL_URL }}
          model-key: ${{ secrets.REVMEND_MODEL_KEY }}
