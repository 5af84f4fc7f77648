import gzip

import numpy as np
import pytest

from pca_studio.notices import InputError
from pca_studio.tables import read_side_table, read_table, text_file
from tests.tables.files import invented, lines, notice

X = invented()
BODY = lines(X)
HEADER = "name,a,b,c\n"


@pytest.mark.parametrize(
    "text",
    [
        "Table 1\n" + HEADER + BODY,
        "Table 1, by region, 2020\n" + HEADER + BODY,
        "Year,2020\nAuthor,Li\n" + HEADER + BODY,
        "Year,2020,,\nAuthor,Li,,\n" + HEADER + BODY,
        "#1.2\n12,3\n" + HEADER + BODY,
        "表1,,,单位：万元\n" + HEADER + BODY,
        "# made by, a, b, c\n# 1, 2, 3, 4\n" + HEADER + BODY,
        "!meta,x,y,z\n" * 300 + HEADER + BODY,
        "#name,a,b,c\n" + BODY,
        HEADER + "unit,kg,cm,score\n" + BODY,
        HEADER + ",mg/L,%,\n" + BODY,
        HEADER + ",(1),(2),(3)\n" + BODY,
        HEADER + "direction,up,up,down\n" + BODY,
        HEADER + "甲,1,2,3\n" + BODY,
        HEADER + BODY.replace("\n", " kg\n"),
        HEADER + "\nNorth,,,\n" + BODY,
        HEADER + BODY + "\nSource: survey, 2020\n",
        HEADER + BODY + "\nPrinted,2021\n",
        HEADER + BODY + "Values are means, not medians, of two, three, or four runs\n",
        HEADER + lines(X[:6]) + HEADER + "\n# the rest\n" + lines(X[6:], "uvwxyz"),
        "".join(f",,{line},,\n" for line in (HEADER + BODY).splitlines()),
        HEADER + BODY.replace("\n", ",\n"),
        (HEADER + BODY).replace(",", " , "),
        (HEADER + BODY).replace(",", "，"),
        (HEADER + BODY).replace(",", " \t "),
        (HEADER + BODY).replace("\n", "\r"),
        (HEADER + BODY).replace("\n", "\r\r\n"),
        (HEADER + BODY).replace(",", "    ").replace("r", "New York "),
        (HEADER + BODY).replace(",", " ").replace(".", ","),
        HEADER + BODY.replace("r3", '"three\nlines, long\nname"'),
        HEADER + BODY.replace("r3", '"unclosed').replace("r7", '5" disk'),
        HEADER + BODY.replace("r", "#"),
        HEADER + BODY + "\x1a",
    ],
)
def test_the_same_table_is_found(read, text):
    table = read(text)
    assert (table.label, list(table.values)) == ("name", ["a", "b", "c"])
    np.testing.assert_array_equal(table.values, X)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("name,2019,2020,growth\n", ["2019", "2020", "growth"]),
        ("name,1,2,3\n", ["1", "2", "3"]),
        ("name,415.2,633.9,508.1\n", ["415.2", "633.9", "508.1"]),
        ("name,10%,20%,50%\n", ["10%", "20%", "50%"]),
        ("name,0 d,3 d,7 d\n", ["0 d", "3 d", "7 d"]),
        ("name,2020-01,2020-02,2020-03\n", ["2020-01", "2020-02", "2020-03"]),
        ("name,x,y,z\n", ["x", "y", "z"]),
        ("name,Na,K,Nd\n", ["Na", "K", "Nd"]),
        ("name,GDP,,Area\n,2019,2020,2020\n", ["GDP 2019", "GDP 2020", "Area 2020"]),
        ("name,Income,,\n,town,village,all\n", ["Income town", "Income village", "Income all"]),
        (",2019,,2020\nname,men,women,men\n", ["2019 men", "2019 women", "2020 men"]),
        ("name,Pb,Pb,Zn\n,mg/L,%,%\n", ["Pb mg/L", "Pb %", "Zn %"]),
        ("name,a,,a\n", ["a", "3", "a (2)"]),
    ],
)
def test_headers(read, header, names):
    table = read(header + BODY)
    assert list(table.values) == names
    np.testing.assert_array_equal(table.values, X)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (BODY, 12),
        (lines(X, False), 12),
        ("A title\n" + lines(X, False), 12),
        ("1,2,3\n2,1,5\n4,4,1\n3,5,2\n", 4),
        ("NA,50,60\n" + lines(X, False), 13),
        ("1,2\n3,5\n", 2),
    ],
)
def test_a_first_row_of_data_is_not_a_header(read, text, rows):
    table = read(text)
    assert len(table.values) == rows
    assert table.options.header_row == 0


@pytest.mark.parametrize("header", ["0,1,2", "400,410,420", "2001,2002,2003", "# a,b,c"])
def test_a_header_over_numbers_alone(read, header):
    np.testing.assert_array_equal(read(header + "\n" + lines(X, False)).values, X)


def test_overrides(read):
    text = "x,y,z,w\n" + HEADER + BODY
    assert list(read(text, header_row=2).values) == ["a", "b", "c"]
    assert len(read("2001,2002,2003\n" + lines(X, False), header_row=0).values) == 13
    assert read((HEADER + BODY).replace(",", ":"), delimiter=":").values.shape == X.shape
    assert read((HEADER + BODY).replace("name", "имя").encode("cp1251"), encoding="cp1251").label == "имя"


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"header_row": 99},
        {"header_row": -1},
        {"decimal": "x"},
        {"delimiter": "ab"},
    ],
)
def test_bad_options_are_refused(read, options):
    with pytest.raises(InputError):
        read(HEADER + BODY, **options)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"<html><table>", "web page"),
        (b"\x89PNG\r\n", "picture"),
        (bytes(range(256)) * 9, "not a table"),
        (b" \n\n", "empty"),
    ],
)
def test_other_files_are_refused(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content)


def test_a_cut_off_gzip_file_is_refused(read):
    with pytest.raises(InputError, match="damaged"):
        read(gzip.compress((HEADER + BODY).encode())[:-20])


def test_a_line_with_shifted_cells_is_refused_by_its_text(read):
    with pytest.raises(InputError, match=r"Korea,Rep\."):
        read(HEADER + BODY.replace("r5", "Korea, Rep."))


def test_a_line_that_ends_early_is_reported(read):
    assert "last" in str(notice(read(HEADER + BODY + "last,1,2"), "short_rows"))


def test_a_few_accents_in_utf8_stay_accents(read):
    assert read(HEADER + BODY.replace("r0", "Geë Rôvî-Foçnâlé")).row_names[0] == "Geë Rôvî-Foçnâlé"


def test_the_encoding_is_judged_where_the_text_is_not_ascii(read, monkeypatch):
    monkeypatch.setattr(text_file, "_SAMPLE_BYTES", 64)
    assert read((HEADER + BODY + "黑龙江省哈尔滨市,1,2,3\n").encode("gbk")).row_names[-1] == "黑龙江省哈尔滨市"


def test_side_tables_may_be_tiny_or_all_text(save):
    assert read_side_table(save("a,b\n1,2\n")).values.to_numpy().tolist() == [[1, 2]]
    assert read_side_table(save("id,a,b\nnew,1,2\n")).row_names.tolist() == ["new"]
    table = read_side_table(save("Sample sheet\nid;group\ns1;x\ns2;y\ns3;x\n"))
    assert table.categories["group"].to_dict() == {"s1": "x", "s2": "y", "s3": "x"}
