import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from pca_studio.cache import Cache


def test_old_entries_go_when_the_budget_is_spent():
    cache = Cache(budget=10 * 8000)
    for key in range(50):
        cache.get("a", key, lambda: np.zeros(1000))
    assert cache.size == 10 * 8000
    assert cache.get("a", 0, lambda: "again") == "again"
    assert len(cache.get("a", 49, lambda: "again")) == 1000


def test_shared_arrays_count_once_and_are_forgotten_with_their_owner():
    cache, values = Cache(), np.zeros((100, 10))
    cache.get("a", 1, lambda: pd.DataFrame(values, copy=False))
    cache.get("a", 2, lambda: (values[:, :5],))
    assert cache.size == values.nbytes
    cache.forget("a")
    assert cache.size == 0


def test_threads_that_want_one_key_compute_it_once():
    cache, calls = Cache(), []
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: cache.get("a", 1, lambda: (time.sleep(0.02), calls.append(1))), range(8)))
    assert calls == [1]
