import pytest

from tests.browser.driver import Dashboard, chromium, serving


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("uploads")) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, url, caplog):
    """Opens the dashboard in a new browser profile. Afterwards its console must be clean and its requests local."""
    opened = []

    def open_dashboard(**options):
        opened.append(Dashboard(browser, url, **options))
        return opened[-1]

    yield open_dashboard
    assert [
        record.exc_text or record.message for record in caplog.get_records("call") if record.levelname == "ERROR"
    ] == []
    for dashboard in opened:
        dashboard.context.close()
        assert dashboard.errors == []
        assert [request for request in dashboard.requests if not request.startswith((url, "blob:", "data:"))] == []


@pytest.fixture
def dashboard(visit):
    return visit()
