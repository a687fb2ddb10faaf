import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from spacy_framesem.nn.precision import PRECISION_VARIABLE
from spacy_framesem.nn.threads import side_by_side

CPU = torch.device("cpu")

pytestmark = pytest.mark.skipif(not torch.backends.openmp.is_available(), reason="groups run in turn without OpenMP")


@pytest.fixture(autouse=True)
def two_cores():
    cores = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(cores)


def test_predictions_share_the_cores_and_keep_their_order_and_modes(monkeypatch):
    monkeypatch.setenv(PRECISION_VARIABLE, "bfloat16")

    def state(group):
        return group, torch.get_num_threads(), torch.is_inference_mode_enabled(), torch.is_autocast_enabled("cpu")

    with torch.inference_mode():
        assert side_by_side(state, range(9), CPU) == [(group, 1, True, True) for group in range(9)]
    with ThreadPoolExecutor(1) as new_thread:
        assert torch.get_num_threads() == new_thread.submit(torch.get_num_threads).result() == 2


def test_training_stays_in_its_own_thread():
    assert set(side_by_side(lambda group: threading.current_thread(), range(9), CPU)) == {threading.current_thread()}


def test_an_error_reaches_the_caller_and_leaves_no_thread():
    before = set(threading.enumerate())
    with torch.inference_mode(), pytest.raises(ZeroDivisionError):
        side_by_side(lambda group: 1 / (group - 3), range(9), CPU)
    assert set(threading.enumerate()) <= before
