import pytest

from potgui.data.examples import DESIGN, EXAMPLES, LOGGER


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_an_example_is_labelled_as_simulated_and_is_always_the_same(example):
    first, second = example.dataset(), example.dataset()
    assert first.table.name.endswith("(simulated)")
    assert first.table.frame.equals(second.table.frame)


def test_the_logger_file_goes_through_the_reader():
    data = LOGGER.dataset()
    table = data.table
    assert (table.reading.used.separator, table.reading.used.decimal) == (";", ",")
    assert table.units == LOGGER.recipe.units
    assert data.row_counts == (56, 4)
    assert data.reloaded()[0].table.frame.equals(table.frame)


def test_an_experiment_repeats_every_combination_of_levels():
    counts = DESIGN.dataset().table.frame.value_counts(list(DESIGN.levels))
    assert list(counts) == [2] * 27
