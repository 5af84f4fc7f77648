"""Time the Word report in Chromium and a large workbook: python -m benchmarks.reports."""

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.processes import command, server
from benchmarks.samples import sample
from pca_studio.contents import offered
from tests.browser.driver import Dashboard, chromium


def word_seconds(browser, sections):
    """From the click to the file, on a new server that has computed only the overview."""
    with server() as (url, _):
        dashboard = Dashboard(browser, url).upload(sample(31, 12)).go("export")
        dashboard.page.evaluate("keys => studio.edit({report_sections: keys})", sections)
        dashboard.settle()
        start = time.perf_counter()
        dashboard.download("[data-command=saveWord]").path()
        seconds = time.perf_counter() - start
        dashboard.context.close()
    return seconds


def main():
    print("| Export | Time |\n|---|--:|")
    choices = {
        "default sections": None,
        "every section but the one with the 3-D plot": [key for key in offered() if key != "rows"],
        "every section": list(offered()),
    }
    with chromium() as browser:
        for name, sections in choices.items():
            seconds = statistics.median(word_seconds(browser, sections) for _ in range(3))
            print(f"| Word report of 31 × 12, {name} | {seconds:.1f} s |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        seconds, peak = command(sample(200_000, 50), "-o", Path(folder) / "out.xlsx")
    print(f"| `pca-report -o out.xlsx` on 200,000 × 50 | {seconds:.1f} s, {peak:,.0f} MB |")


if __name__ == "__main__":
    main()
