- id: revmend
  name: revmend
  description: Reviews the staged changes, and stops a commit that adds a serious finding.
  entry: revmend review --staged
  args: [--fail-on, high]
  language: python
  # It reads git's index itself. A commit that only deletes a file can open a flaw too.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
