from itertools import product

from tests.emitters.enforcement.calls import agreed_violations

ROOT = {"root": "a.b"}
HIT, BAD_HIT = {"path": "a", "score": 1}, {"path": "a", "score": -0.5}
EMPTY = {"source": {"path": "old"}, "target": "new"}
COPY = {"source": {"path": "old", "size": 7}, "target": "new"}
HOST = {"user": "ann", "exists": "@old", "owns": "@ann"}
BROKEN = ["@throws", "@one", "@zero", "@nothing", "@async", "@rejects", True, None]

CALLS = [
    (("kg.search", None, ROOT), ""),
    (("kg.search", None, {"root": "sys.x"}), "RESERVED_PATH"),
    (("kg.search", None, ROOT, [HIT] * 20), ""),
    (("kg.search", None, ROOT, [HIT] * 21), "TOO_MANY"),
    (("kg.search", None, ROOT | {"limit": 1}, [HIT, BAD_HIT]), "TOO_MANY BAD_SCORE"),
    (("kg.reindex", {"role": "admin", "other": 1}, ROOT), ""),
    *((("kg.reindex", context, ROOT), "FORBIDDEN") for context in (None, {}, {"role": "x"}, {"role": 1}, "admin", [])),
    (("files.copy", HOST, COPY), ""),
    (("files.copy", HOST | {"exists": "@no"}, COPY), "NOT_FOUND"),
    (("files.copy", HOST | {"exists": "@yes"}, COPY), "TAKEN"),
    *((("files.copy", HOST | {"exists": broken}, COPY), "NOT_FOUND TAKEN") for broken in BROKEN),
    (("files.copy", None, COPY), "NOT_FOUND TAKEN NOT_YOURS"),
    (("files.copy", 5, COPY), "NOT_FOUND TAKEN NOT_YOURS OVER_QUOTA GUEST"),
    # What `or` skips is not needed.
    (("files.copy", {"exists": "@old"}, EMPTY), ""),
    # A bad fact spoils only the clauses that read it, even where its value would have passed.
    (("files.copy", HOST | {"user": 1, "owns": "@yes"}, COPY), "NOT_YOURS"),
    (("files.copy", HOST | {"quota": 100.5}, COPY), "OVER_QUOTA"),
    (("files.copy", HOST | {"team": 1}, COPY), "GUEST"),
    (("files.copy", HOST | {"team": None}, COPY), "GUEST"),
    (("files.copy", HOST | {"team": "guests", "quota": 6}, COPY), "OVER_QUOTA GUEST"),
    (("files.copy", None, COPY, []), ""),
    (("files.copy", HOST, COPY, [{"path": "old", "size": 100}]), ""),
    (("files.copy", HOST, COPY, [{"path": "old"}, {"path": "new", "size": 101}]), "LOST GREW"),
    (("files.copy", HOST | {"quota": "9"}, COPY, [{"path": "old"}]), "GREW"),
    (("buy", {"affordable": "@three"}, {"price": "1.50"}), ""),
    (("buy", {"affordable": "@three"}, {"price": "1.50", "count": 3}), "TOO_DEAR"),
    # Only a parameter that takes null is given it.
    (("shelve", {"fits": "@yes"}, {"files": [], "label": "a"}), ""),
    (("shelve", {"fits": "@yes"}, {"files": [], "class": 1}), "FULL"),
    (("confirm", {"user": "ann", "trusted": "@signed"}, {"topic": ""}), ""),
    (("confirm", {"user": "bob", "trusted": "@signed"}, {"topic": ""}), "UNTRUSTED"),
    (("confirm", {"user": "ann", "urgent": 1, "trusted": "@yes"}, {"topic": ""}), "UNTRUSTED"),
]


def test_every_runtime_gives_the_same_violations_in_order(enforced):
    found = agreed_violations(*enforced, [call for call, _ in CALLS])
    assert [" ".join(code for code, _ in violations) for violations in found] == [codes for _, codes in CALLS]


def test_every_mix_of_facts_and_predicates(enforced):
    choices = {
        "user": ["ann", "bob", 1],
        "quota": [0, "many"],
        "team": ["guests", None],
        "exists": ["@old", "@throws"],
        "owns": ["@ann", "@async"],
    }
    mixes = product(*([{}, *({key: value} for value in values)] for key, values in choices.items()))
    contexts = [{key: value for part in mix for key, value in part.items()} for mix in mixes]
    values = [(COPY,), (EMPTY | {"note": "é"},), (COPY, [COPY["source"]])]
    found = agreed_violations(*enforced, [("files.copy", context, *one) for context in contexts for one in values])
    assert len({code for violations in found for code, _ in violations}) == 7


def test_messages_show_defaults_and_mark_bad_facts(enforced):
    calls = [
        ("files.copy", HOST | {"user": 1, "team": 2}, COPY | {"source": {"path": "old", "size": 101}}),
        ("buy", None, {"price": "0.10"}),
    ]
    assert agreed_violations(*enforced, calls) == [
        [["NOT_YOURS", "? does not own it"], ["OVER_QUOTA", "101 is over 100"], ["GUEST", "? may not copy (null)"]],
        [["TOO_DEAR", "0.20 is too much"]],
    ]
