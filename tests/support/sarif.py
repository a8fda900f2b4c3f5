"""SARIF as another tool writes it."""

import json


def result(uri, line, **fields):
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}
    locations = [{"physicalLocation": place}]
    return {"ruleIndex": 0, "message": {"text": "It is unsafe."}, "locations": locations, **fields}


def log(*results):
    properties = {"tags": ["external/cwe/cwe-089"], "security-severity": "9.1"}
    driver = {"name": "Other Tool", "rules": [{"id": "sqli", "properties": properties}]}
    return json.dumps(
        {"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]}
    )
