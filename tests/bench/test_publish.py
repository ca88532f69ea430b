import pytest

from bench import BenchError, publish, tables


def row(hardware, name, rate, title="main grid", **more):
    device = "cpu" if hardware == "Some CPU" else "cuda"
    names = {"hardware": hardware, "device": device, "name": name, "title": title}
    made = {"version": "mlpsweep 1", "date": "2000-01-01", "scale": 1, "fixed_work": True}
    figures = {"rate": rate, "seconds": 1, "process_seconds": 2, "instructions": 150}
    return names | made | figures | {"rivals": {"numpy": {"rate": 1e6}}, "targets": []} | more


@pytest.fixture
def page(tmp_path, monkeypatch):
    for name, file in [("_KEPT", "results"), ("_PAGE", "page.md"), ("_CHART", "speed.svg")]:
        monkeypatch.setattr(publish, name, tmp_path / file)
    page = tmp_path / "page.md"
    page.write_text("above\n<!-- begin results -->\n<!-- end results -->\nbelow\n")
    return page


def test_new_figures_replace_only_their_own(page):
    publish.publish([row("Some CPU", "cpu", 2e8), row("Some GPU", "million", 3e9)])
    publish.publish([row("Some GPU", "million", 4e9)])
    text = page.read_text()
    assert text.startswith("above\n") and text.endswith("below\n")
    assert "| 2e8 |" in text and "| 4e9 |" in text and "3e9" not in text
    chart = page.with_name("speed.svg").read_text()
    assert "Some CPU" in chart and "Some GPU" in chart


def test_a_trial_is_not_published(page):
    with pytest.raises(BenchError, match="trial"):
        publish.publish([row("Some CPU", "cpu", 2e8, scale=0.1)])
    assert "2e8" not in page.read_text()


def test_a_ladder_lists_only_steps_of_one_unit_that_double_the_time():
    rates = {1: 100, 2: 60, 3: 20, 63: 1, 64: 0.9}
    rows = [row("Some CPU", "ladder-online", rate, str(width)) for width, rate in rates.items()]
    assert tables.section("Some CPU", rows).endswith(f"from 2 to 3 (3{tables.TIMES}).")


def test_a_random_recipe_shows_its_share_of_the_limit_and_its_verdict():
    slower = {"quantity": "jax-vmap", "least": 1, "most": None, "value": 0.5, "met": False}
    wide = row(
        "Some CPU", "wide", 2e8, limit=1e11, targets=[slower], rivals={"jax-vmap": {"rate": 4e8}}
    )
    assert tables.section("Some CPU", [wide]).endswith("| 30% | **no** (0.5) |")


def test_operations_are_published_with_a_column_for_each_sweep(page):
    def subject(title, seconds):
        timed = row("Some CPU", "operations", None, title, operations=seconds)
        return {key: value for key, value in timed.items() if key != "rate"}

    small = subject("small", {"start": {"CLI": 0.00312, "Python": 0.2}, "plan": {"C++": 1}})
    publish.publish([small, subject("large", {"plan": {"CLI": 123, "C++": 2.56}})])
    text = page.read_text()
    assert "| operation | small | large |" in text
    assert "| start | 0.0031 / - / 0.2 |  |\n| plan | - / 1 / - | 120 / 2.6 / - |" in text
