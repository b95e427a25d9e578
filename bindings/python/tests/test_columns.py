import pandas
import polars
import pyarrow
import pytest
from conftest import EN_PT

import neroli

CAR = "O carro vermelho."


@pytest.fixture
def detecting():
    return lambda **more: neroli.Translator("auto", "pt", models_dir=EN_PT.parent, offline=True, **more)


def test_a_column_keeps_its_kind_its_nulls_and_its_index(translator):
    cells = ["The red car.", None]
    series = translator.translate(pandas.Series(cells, index=[7, 3], name="a"), progress=True)
    assert (series[7], series.isna().tolist(), series.name) == (CAR, [False, True], "a")
    assert translator.translate(polars.Series("a", cells)).to_list() == [CAR, None]
    assert translator.translate(pyarrow.chunked_array([cells])).to_pylist() == [CAR, None]


@pytest.mark.parametrize("kind", [dict, pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_a_table_is_refused(translator, kind):
    with pytest.raises(TypeError, match="one of its columns"):
        translator.translate(kind({"name": ["The red car."]}))


def test_each_row_has_its_language_or_its_error(detecting):
    texts = ["The red car is very fast.", None, "Das rote Auto ist sehr schnell und steht vor dem Haus."]
    english, null, german = detecting().translate_rows(texts)
    assert (english.language, english.error, null) == ("en", None, neroli.Row(None))
    assert german.text is None and isinstance(german.error, neroli.Error)
    assert detecting(among=["en", "pt"]).translate_rows(["Due date"])[0].language == "en"
