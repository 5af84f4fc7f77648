import math

import numpy as np
import pytest

from pca_studio.notices import InputError
from pca_studio.tables.spelling import named_apart, parse, tidy
from tests.tables.files import codes, invented, lines, notice


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("1,234,567.5", ".", 1234567.5),
        ("1.234.567,5", ",", 1234567.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("1,5E-03", ",", 0.0015),
        ("1.5D+02", ".", 150),
        ("1.5×10^3", ".", 1500),
        ("−１２．５％", ".", -12.5),
        ("-$1,200.50", ".", -1200.5),
        ("($1,200.50)", ".", -1200.5),
        ("12,5 €", ",", 12.5),
        ("12-", ".", -12),
        ("78115 b", ".", 78115),
        ("0.35**", ".", 0.35),
        ("12.3ab", ".", 12.3),
        ("12.3 ± 0.4", ".", 12.3),
        ("10²", ".", 10),
        ('="12"', ".", 12),
    ],
)
def test_spellings_of_numbers(text, mark, value):
    assert parse(text, mark)[0] == value


@pytest.mark.parametrize(
    "text",
    ["100m", "900 nm", "2b", "2024年", "01.02.2020", "2020-01", "1/2", "1_000", "0x10", "1,2,3", "5-10", "(5", "1e999"],
)
def test_what_is_not_a_number(text):
    assert math.isnan(parse(text)[0])


def test_names():
    assert tidy([" 北  京 ", "a\n b", "x\0"]) == ["北京", "a b", "x"]
    assert named_apart(["a", "a", "a (2)", "b"], taken=["b"]) == ["a", "a (3)", "a (2)", "b (2)"]


def table_with(column, delimiter="\t", other="7"):
    rows = [f"r{i}{delimiter}{cell}{delimiter}{i * i}{other}" for i, cell in enumerate(column)]
    return delimiter.join(["name", "a", "b"]) + "\n" + "\n".join(rows)


@pytest.mark.parametrize(
    ("column", "other", "first"),
    [
        (["1,234", "2,345", "3,456"], ".5", 1234),
        (["1,234", "2,345", "3,456"], ",5", 1.234),
        (["1,234", "0,345", "3,456"], "7", 1.234),
        (["1,234", "1,002,345", "3,456"], "7", 1234),
        (["1,234", "987", "3,456"], "7", 1234),
        (["1.234", "2.345", "3.456"], "7", 1.234),
        (["1.234", "2.345", "3.456"], ",5", 1234),
        (["1,234", "2,5", "3,75", "4,125"], ".5", 1.234),
    ],
)
def test_other_cells_settle_a_doubtful_mark(read, column, other, first):
    assert read(table_with(column, other=other)).values.iloc[0, 0] == first


def test_evidence_far_down_the_file_counts(read):
    assert read(table_with(["1.234"] * 300 + ["2,5"])).values.iloc[0, 0] == 1234
    with pytest.raises(InputError, match="thousands"):
        read(table_with(["1", "2"] * 150 + ["1,234"]))


def test_unproven_marks_are_warned_of(read):
    assert notice(read(table_with(['"1,234"', '"2,345"', '"5,000"'], ",")), "thousands").level == "warning"
    assert notice(read(table_with(["1.234", "2.345", "5.000"], ";")), "decimal_point").level == "warning"


@pytest.mark.parametrize("row", [0, 5, 150])
@pytest.mark.parametrize("word", ["broken", "inf", "-Infinity", "TRUE"])
def test_a_stray_word_is_a_located_bad_cell(read, row, word):
    column = [str(value) for value in invented(151)[:, 0]]
    column[row] = word
    table = read(table_with(column))
    assert list(table.bad_cells) == [(row, "a")]
    assert table.values["a"].isna().tolist() == [i == row for i in range(151)]
    assert f"row r{row}, column a" in str(notice(table, "bad_cells"))


def test_a_column_is_judged_by_all_its_cells(read):
    assert read(table_with(["pending"] * 120 + [f"{i}.5" for i in range(400)])).values["a"].count() == 400
    text = "name,a,b,late\n" + "".join(f"r{i},{i * i},{i % 7},{'xy'[i % 2] * 2 * (i > 120)}\n" for i in range(300))
    assert read(text).categories["late"].value_counts().to_dict() == {"yy": 90, "xx": 89}


def test_a_column_mostly_below_the_limit_stays_numeric(read):
    table = read(table_with(["<0.1"] * 6 + ["ND", "0.3", "0.5"]))
    assert table.values["a"].count() == 2
    assert "7 cells" in str(notice(table, "detection_limit"))


def test_a_code_for_missing_is_a_gap_unless_undone_or_plausible(read):
    values = invented()
    values[3, 1] = -999
    text = "name,a,b,c\n" + lines(values)
    table = read(text)
    assert np.isnan(table.values.iloc[3, 1])
    assert read(text, **notice(table, "missing_codes").fixes[0].patch).values.iloc[3, 1] == -999
    values[4, 1] = -640
    assert read("name,a,b,c\n" + lines(values)).values.iloc[3, 1] == -999


def test_percent_signs_on_part_of_a_column_are_warned_of(read):
    assert "mixed_percent" in codes(read(table_with(["12%", "15", "17%"])))
