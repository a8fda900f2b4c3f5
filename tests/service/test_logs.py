import json
import logging

import structlog

from service.logs import configure_logs


def test_lines_are_json_with_the_review_and_without_secrets(capsys):
    configure_logs(["the-model-key"])
    with structlog.contextvars.bound_contextvars(review="r1"):
        logging.getLogger("a.library").warning("Lost %s", "redis://:hunter2@127.0.0.1")
        try:
            raise ValueError(f"the-model-key ghs_42_{'a' * 30}.{'b' * 30}")
        except ValueError:
            structlog.get_logger().exception("crashed")
    library, ours = map(json.loads, capsys.readouterr().err.splitlines())
    assert (library["review"], library["event"]) == ("r1", "Lost redis://***@127.0.0.1")
    assert ours["review"] == "r1"
    assert ours["exception"].endswith("ValueError: *** ***")
