def test_groups_are_found_and_then_colour_the_overview(dashboard):
    dashboard.example("iris").go("patterns").choose("pattern_method", "Ward’s method")
    assert "split into 2 groups" in dashboard.text()
    dashboard.fill("pattern_count", 3)
    assert "cuts the tree into 3 groups" in dashboard.text("[data-figure=dendrogram]")
    dashboard.click("Colour all plots by these groups").go("overview")
    sizes = dashboard.plot("scores", "plot.data.map(trace => [trace.name, trace.customdata.length])")
    assert sizes == [["Group 1", 50], ["Group 2", 39], ["Group 3", 61]]
