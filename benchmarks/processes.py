"""The product in processes of its own, and their peak memory."""

import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress

import psutil


class Peak:
    """Samples a process's resident memory every 10 ms."""

    def __init__(self, pid):
        self.megabytes = 0
        threading.Thread(target=self._watch, args=[psutil.Process(pid)], daemon=True).start()

    def _watch(self, process):
        with suppress(psutil.Error):
            while True:
                self.megabytes = max(self.megabytes, process.memory_info().rss / 1e6)
                time.sleep(0.01)


@contextmanager
def server():
    """`pca-studio` on a free loopback port: its link and its Peak."""
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "app", "--no-browser", "--port", "0", "--data-dir", folder]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process.stdout.readline().split()[-1], Peak(process.pid)
            finally:
                process.kill()


def command(*arguments):
    """Seconds and peak megabytes of one `pca-report` run."""
    start = time.perf_counter()
    line = [sys.executable, "-c", "import sys, pca_studio.cli as cli; sys.exit(cli.main())", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        peak = Peak(process.pid)
    if process.returncode:
        raise RuntimeError(f"pca-report failed: {arguments}")
    return time.perf_counter() - start, peak.megabytes
