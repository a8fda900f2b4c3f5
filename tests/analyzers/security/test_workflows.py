"""Untrusted text in the scripts of workflows and composite actions."""

import pytest

from tests.support.reviewing import places, review_edit, scan_files

PATH = ".github/workflows/ci.yml"
RULE = "workflow-injection"
START = "on: [issues]\njobs:\n  greet:\n    runs-on: any\n    steps:\n"
TITLE = "${{ github.event.issue.title }}"


def workflow(*steps):
    return START + "".join(f"      - {step}\n".replace("\t", " " * 8) for step in steps)


def found(store, text, path=PATH):
    report = scan_files(store, {path: text})
    assert report.files[0].status == "reviewed"
    return [(finding.start_line, finding.placement) for finding in report.findings]


@pytest.mark.parametrize(
    "expression",
    [
        "github.head_ref",
        "GitHub.Event.Issue.Body",
        "github['event']['comment'].body",
        "github.event.commits[0].message",
        "join(github.event.commits.*.message, ', ')",
        "toJSON(github.event)",
        "format('{0}}}', github.event.pull_request.title)",
        "github.head_ref || github.ref_name",
        "github.event_name == 'issues' && github.event.issue.title || 'none'",
    ],
)
def test_untrusted_text_in_a_script_is_found(store, expression):
    assert found(store, workflow(f'run: echo "${{{{ {expression} }}}}"')) == [(6, "inline")]


@pytest.mark.parametrize(
    "step",
    [
        "run: echo ${{ github.event.issue.number }} ${{ github.event.pull_request.head.sha }}",
        "run: echo ${{ contains(github.event.issue.title, 'bug') }}",
        "run: echo ${{ github.head_ref == 'main' }} ${{ !github.head_ref }}",
        "run: echo ${{ github.head_ref && 'pull' || 'push' }}",
        "run: echo ${{ 'github.head_ref' }}",
        f'run: echo "$TITLE"\n\tenv:\n\t  TITLE: {TITLE}',
        f"uses: some/action@v1\n\twith:\n\t  script: {TITLE}",
        f"name: {TITLE}\n\trun: make  # {TITLE}",
    ],
)
def test_what_is_safe_is_not(store, step):
    assert found(store, workflow(step)) == []


def test_the_line_within_a_block_is_named_however_the_file_was_saved(store):
    text = workflow(f"run: |\n\t  echo ${{{{ github.sha }}}}\n\n\t  echo é {TITLE}")
    for saved in (text, text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
        assert found(store, saved) == [(9, "inline")]


def test_github_script_is_a_script(store):
    step = f"uses: actions/github-script@v7\n\twith:\n\t  script: console.log('{TITLE}')"
    assert found(store, workflow(step)) == [(8, "inline")]


def test_in_a_composite_action_an_input_is_only_suspicious(store):
    steps = f"  - run: echo {TITLE}\n  - run: echo ${{{{ inputs.name }}}}\n"
    text = "runs:\n  using: composite\n  steps:\n" + steps
    assert found(store, text, "tools/action.yaml") == [(4, "inline"), (5, "summary")]


def test_a_review_blames_the_variable_that_became_untrusted(store):
    safe = workflow("run: echo ${{ env.NAME }}\n\tenv:\n\t  NAME: fixed")
    report = review_edit(store, {PATH: safe}, {PATH: safe.replace("fixed", TITLE)})
    assert places(report) == [(RULE, PATH, 8)]


def test_a_review_reports_only_what_is_new(store):
    old = workflow(f"run: echo {TITLE}")
    assert places(review_edit(store, {PATH: old}, {PATH: old.replace("echo", "printf")})) == []
    copied = workflow(f"run: echo {TITLE}", f"run: cat {TITLE}")
    assert places(review_edit(store, {PATH: old}, {PATH: copied})) == [(RULE, PATH, 7)]
    assert places(review_edit(store, {"a.yml": old}, {"a.yml": None, PATH: old})) == [
        (RULE, PATH, 6)
    ]


@pytest.mark.parametrize("text", [f"a: [{TITLE}\n", "- " * 600 + TITLE])
def test_a_workflow_that_is_no_yaml_fails(store, text):
    report = review_edit(store, {}, {PATH: text})
    assert report.status == "partial"
    assert "not valid YAML" in report.files[0].reason
