from benchmarks.charts import charts


def test_every_chart_shows_its_table_as_it_now_stands():
    drawn = dict(charts())

    assert drawn
    assert [path.name for path in drawn if path.read_text("utf-8") != drawn[path]] == []
