"""Which rows are positives, and how many subjects each stands for."""

import pytest


def outcomes(*labels):
    return "status,level\n" + "".join(f"{label},{row}\n" for row, label in enumerate(labels))


@pytest.mark.parametrize(
    ("labels", "keys", "positives", "negatives"),
    [
        (["1", "0", "1.0"], {"positive": None}, [0, 2], [1]),
        (["FALSE", "True"], {"positive": None}, [1], [0]),
        (["no", "Yes", "NA"], {"positive": None}, [1], [0]),
        (["Y", "N"], {"positive": None}, [0], [1]),
        (["Yes", "No"], {"positive": True}, [0], [1]),
        (["Yes", "No"], {"positive": False}, [1], [0]),
        (["1", "0"], {"positive": True}, [0], [1]),
        (["TRUE", "FALSE"], {"positive": 1}, [0], [1]),
        (["1", "2.0"], {"positive": "2"}, [1], [0]),
        (["case", "None", ""], {}, [0], [1]),
        (["NA", "EU"], {"positive": "NA"}, [0], [1]),
        (["+", "-"], {"positive": "+"}, [0], [1]),
        (["a", "b", "c", "d"], {"positive": ["a", "b"], "negative": ["c", "d"]}, [0, 1], [2, 3]),
        (["case", "control", "unsure"], {"missing": "unsure"}, [0], [1]),
        (["case", "control", "unsure"], {"where": {"status": {"none_of": "unsure"}}}, [0], [1]),
    ],
)
def test_classes(read, by_class, labels, keys, positives, negatives):
    assert by_class(read(outcomes(*labels), **keys)) == (positives, negatives)


@pytest.mark.parametrize(
    ("labels", "keys", "words"),
    [
        (["case", "control", "control", "unsure"], {}, "row 5: a third outcome value ('unsure')"),
        (["case", "control", "other"], {"negative": "control"}, "row 4: a third outcome value ('other')"),
        (["1", "2"], {"positive": None}, "Set `positive`"),
        (["0", "1", "2"], {"positive": None}, "row 4: a third outcome value ('2')"),
        (["T", "N"], {"positive": None}, "Set `positive`"),
        (["1", "2"], {"positive": True}, "never 'yes'"),
        (["cases", "controls"], {}, "Did you mean 'cases'?"),
        (["mild", "severe"], {"positive": ["mild", "sever"]}, "never holds 'sever'"),
        (["case", "control"], {"negative": ["case"]}, "both `positive` and `negative`"),
        (["case", "case", ""], {}, "no negatives after the exclusions (outcome missing: 1)"),
        (["0", "0"], {"positive": None}, "no positives"),
        (["case", "control"], {"outcome": None}, "Set `outcome`"),
    ],
)
def test_refused(refusal, labels, keys, words):
    assert words in refusal(outcomes(*labels), **keys)


@pytest.mark.parametrize("keys", [{"outcome": "name"}, {"markers": ["name"]}, {"groups": "name", "id": "name"}])
def test_a_column_of_names_is_never_quoted(refusal, keys):
    rows = "".join(f"Name{row},{'case' if row % 2 else 'control'},{row}\n" for row in range(30))
    assert "Name" not in refusal("name,status,level\n" + rows, **keys)


def test_counts(read):
    data = read("status,level,n\ncase,1,3\ncase,2,0\ncontrol,1,99.0\n,1,4\ncontrol,,5\n", count="n", missing=99)
    account = data.account
    assert sorted(data.count) == [3, 5, 99]
    assert (account.rows, account.read.total, account.kept.negative) == (5, 111, 104)
    assert (account.exclusions[0].excluded.unknown, account.markers["level"].analysed.negative) == (4, 99)


@pytest.mark.parametrize(
    ("count", "words"),
    [("-1", "whole"), ("2.5", "whole"), ("<5", "whole"), ("inf", "whole"), ("", "missing"), ("1e30", "the limit")],
)
def test_bad_counts(refusal, count, words):
    assert words in refusal(f"status,level,n\ncase,1,3\ncontrol,2,{count}\n", count="n")


def test_a_marker_without_a_class_stops_nothing_unless_it_is_the_only_one(read, refusal):
    content = "status,level,crp\ncase,1,\ncontrol,2,3\n"
    (caution,) = read(content, markers=["level", "crp"]).account.cautions
    assert (caution.marker, caution.kind) == ("crp", "no_results")
    assert "'crp': no positive has a result" in refusal(content, markers=["crp"])
