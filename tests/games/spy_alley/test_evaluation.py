import fogtable


def test_the_report_gives_accounts_of_losses_that_have_no_blunder(tmp_path):
    summary = fogtable.evaluate("collector", suite="spy-alley", games=5, seed=1, out=tmp_path)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    found_out = report.partition("<h3>Found out</h3>")[2].partition("</section>")[0]
    assert summary["blunders"]["count"] == 0
    assert found_out.count("<b>Game ") == found_out.count("purchases") == 3
