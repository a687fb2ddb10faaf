import pytest
import torch

from spacy_framesem.nn.layers import BiLSTM, Dropout
from spacy_framesem.nn.precision import PRECISION_VARIABLE, uses_bfloat16
from spacy_framesem.nn.weights import quantized, weights_from_bytes, weights_to_bytes


def test_padding_does_not_reach_the_bilstm():
    torch.manual_seed(0)
    lstm, inputs = BiLSTM(input_width=4, hidden_width=3), torch.randn(2, 6, 4)
    torch.testing.assert_close(lstm(inputs, torch.tensor([6, 2]))[1, :2], lstm(inputs[1:, :2], torch.tensor([2]))[0])


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(100_000))
    assert (dropped == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_eight_bit_weights_come_back_close_and_wide():
    torch.manual_seed(0)
    weights = {"large": torch.randn(200, 128), "small": torch.randn(7)}
    data = weights_to_bytes(quantized(weights))
    restored = weights_from_bytes(data)
    assert len(data) < 0.3 * len(weights_to_bytes(weights))
    assert torch.equal(restored["small"], weights["small"])
    torch.testing.assert_close(restored["large"], weights["large"], atol=0.02, rtol=0)


def test_an_unknown_precision_is_refused(monkeypatch):
    monkeypatch.setenv(PRECISION_VARIABLE, "half")
    with pytest.raises(ValueError, match="auto, float32 or bfloat16"):
        uses_bfloat16(torch.device("cpu"))
