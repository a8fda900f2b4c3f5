"""Code that is too much for the analysis ends in a stated limit, and hides nothing else."""

from analyzers.security.analysis import find_flows
from analyzers.security.checks.introduced import Comparison
from analyzers.security.engine import search
from analyzers.security.engine.program import Program
from analyzers.security.engine.search import Search, searches_of_a_change
from retrieval.change.change import Change
from retrieval.change.compare import compare

START = 'import sqlite3\nfrom flask import request\ndb = sqlite3.connect("a")\n'


def test_a_function_of_ten_thousand_lines_is_analysed(index_of):
    body = "".join(f"    v{number + 1} = v{number}\n" for number in range(10_000))
    text = f"{START}def long():\n    v0 = request.args['q']\n{body}    db.execute(v10000)\n"
    found = find_flows(index_of({"a.py": text}), ["a.py"])
    assert (len(found.flows), found.limits) == (1, {})


def test_a_function_that_is_too_complex_is_named_and_the_rest_is_analysed(index_of):
    body = "".join(f"    if pick():\n        v{number} = q\n" for number in range(5000))
    names = ", ".join(f"v{number}" for number in range(5000))
    tangled = f"def tangled(q):\n{body}    return [{names}]\n"
    text = f"{START}{tangled}def view():\n    db.execute(tangled(request.args['q']))\n"
    found = find_flows(index_of({"a.py": text}), ["a.py"])
    assert found.limits == {"a.py": "`tangled` was not fully analysed: it is too complex"}
    assert len(found.flows) == 1


def test_a_chain_of_calls_that_is_too_deep_is_a_stated_limit(index_of):
    chain = "".join(f"def f{number}(x):\n    return f{number + 1}(x)\n" for number in range(300))
    text = f"{START}def view():\n    db.execute(f0(request.args['q']))\n{chain}"
    found = find_flows(index_of({"a.py": text}), ["a.py"])
    assert "calls deep" in found.limits["a.py"]
    assert len(found.flows) == 1


def test_functions_that_all_call_each_other_settle(index_of):
    calls = "".join(f"    if pick():\n        return f{number}(b, a.next)\n" for number in range(8))
    web = "".join(f"def f{number}(a, b):\n{calls}    return a\n" for number in range(8))
    text = f"{START}{web}def view():\n    db.execute(f0('x', request.json))\n"
    found = find_flows(index_of({"a.py": text}), ["a.py"])
    assert (len({flow.sink for flow in found.flows}), found.limits) == (1, {})


def test_huge_constants_are_not_computed(index_of):
    text = (
        f"{START}def view():\n    text = 'ab'\n"
        + "    text = text + text\n" * 80
        + "    if 9 ** 9 ** 9 ** 9 or 1 << 10 ** 12 or 'a' * 10 ** 12 or 1 / 0:\n"
        + "        db.execute(text + request.args['q'])\n"
    )
    assert len(find_flows(index_of({"a.py": text}), ["a.py"]).flows) == 1


def test_every_one_of_many_callers_is_followed(index_of):
    views = "".join(
        f"def v{number}():\n    run(request.args['k{number}'])\n" for number in range(70)
    )
    files = {
        "store.py": f"{START}def run(sql):\n    db.execute(sql)\n",
        "views.py": f"from flask import request\nfrom store import run\n{views}",
    }
    assert len(find_flows(index_of(files), ["store.py"]).flows) == 70


def test_one_tangle_does_not_use_up_the_budget_of_the_functions_after_it(index_of):
    body = "".join(f"    if pick():\n        v{number} = q\n" for number in range(2000))
    names = ", ".join(f"v{number}" for number in range(2000))
    text = f"{START}def tangled(q):\n{body}    return [{names}]\n"
    text += "def view():\n    db.execute(request.args['q'])\n"
    search = Search(Program(index_of({"a.py": text}), ()), steps=1000)
    search.explore(search.program.functions("a.py"), lambda *_: False)
    assert "budget is spent" in search.summaries.limits["a.py"]
    assert len(search.found()) == 1


def test_an_old_flaw_is_not_called_new_because_the_base_was_not_finished(index_of, monkeypatch):
    monkeypatch.setattr(search, "_STEPS_PER_SEED", 0)
    old = (
        f"{START}def old():\n    db.execute('a' + request.args['a'])\n\n\ndef view():\n    old()\n"
    )
    base = index_of({"a.py": old})
    head = index_of({"a.py": f"{old}    db.execute('b' + request.args['b'])\n"})
    change = Change(base.snapshot, head.snapshot, compare(base.snapshot, head.snapshot))
    new_search, old_search = searches_of_a_change(Program(head, ()), Program(base, ()))
    old_search.summaries.twin, old_search.summaries.steps_left = None, 0
    comparison = Comparison(change, change.files, new_search, old_search)
    assert [anchor.start_line for _, anchor in comparison.new_flows()] == [10]
    assert comparison.undecided == 1
