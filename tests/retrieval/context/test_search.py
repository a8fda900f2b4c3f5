import sqlite3
from contextlib import closing

import pytest

from retrieval.context.chunks import terms
from retrieval.context.settings import Embedder
from retrieval.errors import BadInput, Unavailable
from retrieval.index.store import IndexStore

PROJECT = {
    "billing.py": (
        "def draw(shape):\n    return shape.corners\n\n\n"
        "def refund_invoice(order):\n    return order.invoice_total\n"
    ),
    "mail.py": "def remind_invoice(order):\n    return order.customer_total\n",
    **{f"other_{n}.py": f"def unrelated_{n}():\n    return {n}\n" for n in range(8)},
}
EDIT = {"shop.js": "send(refundInvoice, invoiceTotal, customerTotal, remindInvoice)\n"}
REFUND = ("billing.py", "def refund_invoice(order):")
REMIND = ("mail.py", "def remind_invoice(order):")


def test_identifiers_are_split_and_also_kept_whole():
    assert terms("parseHTTPHeader") == "parse http header parsehttpheader"
    assert terms("parse_http_header") == terms("PARSE_HTTP_HEADER") == terms("parseHttpHeader")
    assert terms('größe_neu" OR *').split() == ["größe", "neu", "größeneu", "or"]


def test_bm25_finds_the_definition_whatever_its_spelling(shown):
    lines = shown(PROJECT, EDIT, strategy="bm25")
    assert lines[REFUND].startswith("refund_invoice shares words with the change: ")
    assert ("billing.py", "def draw(shape):") not in lines


def test_bm25_shows_nothing_of_another_commit(shown):
    assert REFUND in shown(PROJECT, EDIT, strategy="bm25")
    lines = shown({"billing.py": None, "shop.js": None}, EDIT, strategy="bm25")
    assert {path for path, _ in lines} == {"mail.py"}


def test_bm25_leaves_out_what_must_not_be_shown(shown, repository):
    text = "refundInvoice invoiceTotal "
    (repository.path / "link.txt").symlink_to(text)
    hidden = {
        "data.bin": text + "\0",
        "bundle.js": text * 500,
        ".env": text,
        "yarn.lock": text,
        "node_modules/a/index.js": text,
        "vendor/a/notes.txt": text + "\n",
        "tool/go.mod": "module tool\n",
        "tool/vendor/a/notes.txt": text + "\n\n",
        "__generated__/notes.txt": text + " ",
        "shop.css.map": text,
    }
    own = {"notes.txt": text, "shop/vendor/suppliers.txt": text + "."}
    lines = shown({**hidden, **own}, EDIT, strategy="bm25")
    assert {path for path, _ in lines} == own.keys()


def test_a_new_commit_adds_only_its_own_chunks_and_damage_is_mended(shown, tmp_path):
    folder = tmp_path / "store"

    def run(edit):
        with IndexStore(folder) as store:
            lines = shown({**PROJECT, "shop.js": ""}, edit, store=store, strategy="bm25")
        [file] = (folder / "search").glob("*.sqlite")
        with closing(sqlite3.connect(file)) as connection:
            [(count,)] = connection.execute("SELECT max(id) FROM chunks")
        return lines, file, count

    first, _, count = run(EDIT)
    _, file, next_count = run({"shop.js": "other(words)\n"})
    assert next_count == count + 1
    file.write_bytes(b"damaged" * 1000)
    assert run(EDIT)[0] == first


def liking(word, embedded):
    """A model to which the change resembles only the texts that hold the word."""

    def embed(texts):
        embedded.extend(texts)
        return [[3.0, 0.0] if word in text or "send(" in text else [0.0, 9.0] for text in texts]

    return Embedder(f"likes {word}", embed)


def test_embedding_ranks_a_shortlist_and_remembers_each_models_vectors(shown):
    def run(word):
        embedded = []
        before = {**PROJECT, "shop.js": ""}
        return shown(before, EDIT, strategy="embedding", embedder=liking(word, embedded)), embedded

    lines, embedded = run("remind_")
    assert lines[REMIND].startswith("close in meaning")
    assert REFUND not in lines
    assert len(embedded) == 3
    assert run("remind_") == (lines, [])
    assert REMIND not in run("refund_")[0]


def test_embedding_without_a_model_names_the_setting(context_of):
    with pytest.raises(BadInput, match="REVMEND_EMBEDDING_MODEL"):
        context_of(PROJECT, EDIT, strategy="embedding")


def test_an_unavailable_model_falls_back_to_bm25_with_a_note(context_of):
    def embed(texts):
        raise Unavailable("the server is down.")

    context = context_of(PROJECT, EDIT, strategy="embedding", embedder=Embedder("down", embed))
    assert context.units == context_of({"shop.js": None}, EDIT, strategy="bm25").units
    [note] = context.notes
    assert "bm25" in note
    assert "the server is down." in note
