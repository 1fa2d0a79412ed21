"""Laboratory exports with a row for each result. Expected values are read off the files by hand."""

import pytest

LONG = {"long": {"marker": "test", "value": "result"}, "id": "id", "markers": ["CRP"]}
HEADER = "id,status,test,result,flag\n"
RESULTS = HEADER + "1,case,CRP,9,\n1,case,K,4,\n2,control,CRP,1,\n3,control,CRP,2,\n"


@pytest.mark.parametrize("name", ["CPR", "CRO", "C.R.P.", "CRP (mg/l)", "hs-CRP"])
def test_possible_misspelling_is_refused_until_excluded(read, refusal, by_class, name):
    content = RESULTS + f"4,case,{name},7,\n"
    assert f"row 6: is '{name}' another spelling of 'CRP'?" in refusal(content, **LONG)
    data = read(content, **LONG, where={"test": {"none_of": name}})
    assert by_class(data, "CRP") == ([9], [1, 2])
    assert [step.excluded.positive for step in data.account.exclusions] == [1]


@pytest.mark.parametrize("rows", ["1,case,hs-CRP,7,\n4,case,hs-CRP,7,\n", "4,case,PCT,7,\n"])
def test_other_tests_are_not_taken_for_misspellings(read, by_class, rows):
    assert by_class(read(RESULTS + rows, **LONG), "CRP") == ([9], [1, 2])


def test_numbered_tests_differ(read, by_class):
    content = RESULTS.replace("CRP", "IL-6") + "4,case,IL-8,7,\n"
    assert by_class(read(content, **LONG | {"markers": ["IL-6"]}), "IL-6") == ([9], [1, 2])


def test_condition_chooses_among_results(read, by_class):
    rows = "1,case,CRP,9,final\n1,case,CRP,8,draft\n2,control,CRP,5,draft\n3,control,CRP,2,final\n"
    data = read(HEADER + rows, **LONG, where={"flag": "final"})
    assert by_class(data, "CRP") == ([9], [2])
    assert [(step.reason, step.excluded.negative) for step in data.account.exclusions] == [("flag is not final", 1)]
    assert "Left out 2 results: flag is not final." in data.account.reading


def test_flag_on_one_result_spares_the_others(read, by_class):
    content = RESULTS.replace("K,4,", "K,4,haemolysed")
    data = read(content, **LONG, where={"flag": {"none_of": "haemolysed"}})
    assert by_class(data, "CRP") == ([9], [1, 2])
    assert not data.account.cautions


def test_value_written_once_holds_for_the_subject(read, by_class):
    rows = "1,case,K,4,Brno\n1,,CRP,9,\n2,control,K,4,Brno\n2,,CRP,1,\n3,control,K,4,Praha\n3,,CRP,2,\n"
    assert by_class(read(HEADER + rows, **LONG, where={"flag": {"none_of": "Praha"}}), "CRP") == ([9], [1])


def test_column_with_another_use_must_agree(refusal):
    content = HEADER + "1,case,CRP,9,a\n1,case,K,4,b\n2,control,CRP,1,a\n"
    assert "disagree" in refusal(content, **LONG, where={"flag": "a"}, groups=["flag"])
