import io
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pytest
from cases import results
from tables import noise, table, uniform

import potgui
from potgui import analysis
from potgui.data.dataset import Dataset
from potgui.data.edits import Exclude, SetCell
from potgui.documents import DOCUMENTS, make_document
from potgui.learn.settings import Settings
from potgui.workspace import Workspace

MARKUP = "<script>&amp;"


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.pieces = [], set(), []
        self.feed(content.decode())
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.pieces.append(data)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """Row 3 has a gap, row 5 is excluded, and row 9 is far off."""
    frame = uniform("a b", 40).assign(kind=["=1+1", "<r>x</r>"] * 20)
    frame["y"] = 1 + 2 * frame["a"] + (frame["kind"] == "=1+1") + noise(40, 0.01)
    frame.loc[8, "y"] += 0.3
    frame.loc[2, "a"] = np.nan
    path = tmp_path_factory.mktemp("documents") / "run 7.csv"
    frame.set_axis([f"{MARKUP} (°C)", "=b", "kind", "y (mg)"], axis=1).to_csv(path, index=False)
    data = Dataset.of(potgui.read_table(path))
    data = data.edited(Exclude(frozenset({4}))).edited(SetCell("=b", 0, "0.5"))
    *_, result = iter(Workspace(data, Settings("polynomial", max_degree=1)).run().advance, None)
    return data, result


def test_predictions_cover_every_row_and_say_which_were_left_out(prepared):
    data, result = prepared
    saved = pd.read_csv(io.BytesIO(make_document(result, "predictions")))
    predicted = result.predict(data.table)
    assert list(saved["predicted [mg]"]) == pytest.approx(predicted, rel=1e-14, nan_ok=True)
    assert np.allclose(saved["residual [mg]"], saved["y [mg]"] - predicted, equal_nan=True)
    assert saved.set_index("row")["left_out"].dropna().to_dict() == {3: "has a gap", 5: "excluded"}
    assert set(saved["kind"]) == {"'=1+1", "<r>x</r>"}


def test_coefficients_are_at_full_precision(prepared):
    _, result = prepared
    content = io.BytesIO(make_document(result, "coefficients"))
    saved = pd.read_csv(content)
    assert list(saved["value"]) == list(result.coefficients["value"])
    assert (saved["low_95"] < saved["value"]).all() and "mg" in set(saved["unit"])


def test_the_workbook_keeps_text_as_text_and_has_values_before_it_is_computed(prepared):
    data, result = prepared
    content = make_document(result, "xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(content))["Data"]
    assert [(c.value, c.data_type) for c in (sheet["B1"], sheet["C2"], sheet["C3"])] == [
        (text, "s") for text in ("=b", "=1+1", "<r>x</r>")
    ]
    assert "Constants!$B$6" in sheet["E2"].value
    assert (sheet["E4"].value, sheet["G4"].value) == (None, "has a gap")
    saved = pd.read_excel(io.BytesIO(content), engine="openpyxl")["predicted [mg]"]
    assert list(saved) == pytest.approx(result.predict(data.table), rel=1e-14, nan_ok=True)


def test_the_report_tells_what_was_done(prepared):
    data, result = prepared
    validation = analysis.cross_validate(result, last=0.2)
    page = Page(make_document(result, "report", validation=validation, edits=data.edits))
    for said in (
        "run 7.csv",
        "Left out: has a gap row 3",
        "Left out: excluded row 5",
        "still in the fit: row 9",
        "cell edit",
        f"R² = {result.r_squared_text}",
        "For cross-validation, the whole search was repeated once, holding out the last 20%",
        "38 observations (after leaving out 1 with missing values and 1 excluded",
        MARKUP,
    ):
        assert said in page.text
    assert page.tags.count("svg") == 4 and page.tags.count("circle") == 4 * 38
    assert "script" not in page.tags and not {"src", "href"} & page.attributes


def test_a_report_claims_no_search_or_validation_that_did_not_happen():
    text = Page(make_document(potgui.fit(table("x", noise=0.1), terms=["x"]), "report")).text
    assert "specified by the authors" in text and "not cross-validated" in text
    assert "selected" not in text and "For cross-validation" not in text


def test_names_never_become_markup_in_a_report():
    known = set(Page(make_document(potgui.fit(table("x"), terms=["x"]), "report")).tags)
    known |= {"ul", "li", "mfrac", "msqrt", "msup", "msub", "mtext", "mn", "mspace"}
    for result in results()[::3]:
        assert set(Page(make_document(result, "report")).tags) <= known


@pytest.mark.parametrize(
    "options",
    [
        {"terms": ["1"]},
        {"terms": ["1", "x", "x^2"]},  # no freedom is left
        {"formula": "a*b*x + c", "fixed": {"c": 0}},
        {"formula": "a*x", "errors": "relative", "weights": "w"},
    ],
)
@pytest.mark.parametrize("size", [1, 1e-150, 1e100])
def test_every_document_is_made_of_a_degenerate_fit(options, size):
    frame = pd.DataFrame({"x": [1.0, 2, 4], "w": [1.0, 2, 1], "y": np.array([2, 4, 8.0]) * size})
    result = potgui.fit(frame, "y", **options)
    made = {kind: make_document(result, kind) for kind in DOCUMENTS}
    assert "nan" not in Page(made["report"]).text.split() and b'"nan"' not in made["report"]


def test_a_table_too_large_for_a_workbook_is_refused_and_its_report_stays_small():
    result = potgui.fit(table("x", rows=400_000, noise=0.1), terms=["x"])
    with pytest.raises(potgui.PotguiError, match="Export the predictions as CSV"):
        make_document(result, "xlsx")
    assert len(make_document(result, "report")) < 600_000
