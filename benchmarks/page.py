"""Time what a user waits for in Chromium: python -m benchmarks.page."""

import statistics
import time

from benchmarks.processes import server
from benchmarks.samples import sample
from tests.browser.driver import Dashboard, chromium

TABLES = [(31, 12, "csv"), (20_000, 30, "xlsx"), (200_000, 50, "csv"), (100, 20_000, "csv"), (1_000_000, 50, "csv")]
# The clock runs in the page, from the user's event to the frame after the last plot is drawn.
WATCH = """event => { window.waited = new Promise(done => addEventListener(event, async () => {
    const start = performance.now(), frame = () => new Promise(requestAnimationFrame);
    const busy = () => 'busy' in document.body.dataset;
    // A new plot stays pending for 100 ms after it is drawn, while Plotly waits to check its size.
    const drawn = plot => plot && (!plot.matches('.dash-graph--pending') || (isNew(plot) && plot._redrawTimer));
    const plots = () => [...document.querySelectorAll('[data-figure]')].map(c => c.querySelector('.js-plotly-plot'));
    const old = plots(), isNew = plot => !old.includes(plot);
    while (!busy()) await frame();
    const gridIsEmpty = () => document.querySelector('#grid-card:not(:has(.ag-cell))');
    do await frame(); while (busy() || !plots().every(drawn) || gridIsEmpty());
    setTimeout(() => done((performance.now() - start) / 1000));
}, {once: true, capture: true})) }"""
DRAG = """async () => {
    const slider = document.getElementById('threshold'), times = [];
    for (let percent = 50; percent < 100; percent += 2) {
        const start = performance.now();
        slider.value = percent;
        slider.dispatchEvent(new Event('input', {bubbles: true}));
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        times.push((performance.now() - start) / 1000);
    }
    return times;
}"""


def waited(dashboard, event, act):
    dashboard.page.wait_for_timeout(300)
    dashboard.page.evaluate(WATCH, event)
    act()
    return dashboard.page.evaluate("waited")


def upload(dashboard, path):
    return waited(dashboard, "change", lambda: dashboard.page.set_input_files("#file-picker", path))


def visit(dashboard, section):
    show = "key => { dispatchEvent(new Event('visit')); studio.show({section: key}) }"
    return waited(dashboard, "visit", lambda: dashboard.page.evaluate(show, section))


def choose(dashboard, setting, value):
    edit = "patch => { dispatchEvent(new Event('edit')); studio.edit(patch) }"
    return waited(dashboard, "edit", lambda: dashboard.page.evaluate(edit, {setting: value}))


def one_run(browser, path):
    start = time.perf_counter()
    with server() as (link, peak):
        dashboard = Dashboard(browser, link)
        started = time.perf_counter() - start
        dashboard.page.wait_for_timeout(1500)  # the user picks a file
        times = [started, upload(dashboard, path), choose(dashboard, "y_axis", 3), choose(dashboard, "colour", "v1")]
        times.append(statistics.median(dashboard.page.evaluate(DRAG)))
        dashboard.context.close()
        return [*times, peak.megabytes]


def main():
    print("| Table | Start to a usable page | File to four plots | Axis | Colour | Slider step | Server's peak |")
    print("|---|" + "--:|" * 6)
    with chromium() as browser:
        for n, p, suffix in TABLES:
            runs = [one_run(browser, sample(n, p, suffix)) for _ in range(3)]
            *times, step, peak = map(statistics.median, zip(*runs, strict=True))
            cells = [
                f"{n:,} × {p:,} {suffix}",
                *(f"{seconds:.2f} s" for seconds in times),
                f"{step * 1000:.0f} ms",
                f"{peak:,.0f} MB",
            ]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
