import pytest
import torch

from spacy_framesem.nn.inference import Twin
from spacy_framesem.nn.layers import BiLSTM, Dropout, feed_forward
from spacy_framesem.nn.precision import PRECISION_VARIABLE, mixed_precision, uses_bfloat16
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


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-5), ("bfloat16", 0.03)])
@pytest.mark.parametrize("shape", [(0,), (1,), (3, 7), (4, 4), (70,), (9, 61)], ids=str)
def test_the_twin_predicts_as_its_module_does(monkeypatch, precision, tolerance, shape):
    monkeypatch.setenv(PRECISION_VARIABLE, precision)
    torch.manual_seed(0)
    module, inputs = feed_forward(12, 20, 5, dropout=0.5), torch.randn(*shape, 12)
    twin = Twin.of(module, inputs.device, large=True)
    assert module.training
    with torch.inference_mode(), mixed_precision(inputs.device):
        found = twin.module(inputs)
    assert found.dtype == getattr(torch, precision)
    torch.testing.assert_close(found.float(), module.eval()(inputs), atol=tolerance, rtol=0)


def test_an_unknown_precision_is_refused(monkeypatch):
    monkeypatch.setenv(PRECISION_VARIABLE, "half")
    with pytest.raises(ValueError, match="auto, float32 or bfloat16"):
        uses_bfloat16(torch.device("cpu"))
