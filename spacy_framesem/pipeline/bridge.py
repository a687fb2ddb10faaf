"""The one bridge between thinc and torch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device
from torch import nn

from ..nn.inference import Twin
from ..nn.precision import mixed_precision, uses_bfloat16
from ..nn.weights import weights_from_bytes, weights_to_bytes

Builder = Callable[..., nn.Module]


class TorchShim(PyTorchShim):
    """Holds a module that is built once its sizes are known, runs it in mixed precision and saves it as safetensors.

    rate_scale: a factor on the learning rate, which falls on a plateau.
    pretrained: whether the optimizer should use its rate for pretrained weights.
    """

    def __init__(self, *, pretrained: bool) -> None:
        super().__init__(None, serialize_model=_serialize, deserialize_model=_deserialize)
        self.pretrained = pretrained
        self.rate_scale = 1.0
        self.revision = 0
        self._twin: Twin | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_twin": None}  # Packed weights suit one machine, and cannot be pickled.

    @property
    def module(self) -> Any:
        if self._model is None:
            raise ValueError("This component has no weights yet: train it, or call nlp.initialize() first.")
        return self._model

    @module.setter
    def module(self, module: nn.Module) -> None:
        self._model = module.to(get_torch_default_device()).train()
        self.changed()

    def predict(self, inputs: Any) -> Any:
        twin = self._twin
        if not twin or twin.bfloat16 != uses_bfloat16(twin.device):
            twin = self._twin = Twin.of(self.module, self.device, large=self.pretrained)
        with torch.inference_mode(), mixed_precision(twin.device):
            return twin.module(*on_device(inputs, twin.device))

    def begin_update(self, inputs: Any) -> tuple[Any, Callable[[Any], None]]:
        with torch.enable_grad(), mixed_precision(self.device):
            outputs = self.module(*on_device(inputs, self.device))

        def backprop(gradients: Any) -> None:
            """Gradients flow into the weights, and into the `grad` of any input that has asked for one."""
            tensors = outputs if isinstance(outputs, tuple) else (outputs,)
            pairs = [
                pair for pair in zip(tensors, gradients, strict=True) if pair[0].requires_grad and pair[1] is not None
            ]
            if pairs:
                torch.autograd.backward([tensor for tensor, _ in pairs], [gradient for _, gradient in pairs])

        return outputs, backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        if hasattr(optimizer, "step_module"):
            optimizer.step_module(self)
        else:
            super().finish_update(optimizer)
        self.changed()

    def from_bytes(self, data: bytes) -> "TorchShim":
        super().from_bytes(data)
        self.changed()
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        super().to_device(device_type, device_id)
        self.changed()

    def changed(self) -> None:
        """To be called whenever the weights have changed."""
        self._twin = None
        self.revision += 1


def torch_model(name: str, build: Builder, *, pretrained: bool = False, **attrs: Any) -> Model:
    """A thinc Model whose input is the tuple of the module's arguments, with arrays in place of tensors."""
    return Model(name, _forward, shims=[TorchShim(pretrained=pretrained)], attrs={"build": build, **attrs})


def shim_of(model: Model) -> TorchShim:
    return model.shims[0]  # type: ignore[return-value]


def _forward(model: Model, inputs: tuple[Any, ...], is_train: bool) -> tuple[Any, Callable[..., Any]]:
    return shim_of(model)(inputs, is_train)


def on_device(value: Any, device: torch.device) -> Any:
    if isinstance(value, np.ndarray):
        return torch.from_numpy(value).to(device)
    if isinstance(value, list | tuple):
        items = [on_device(item, device) for item in value]
        return value._make(items) if hasattr(value, "_make") else items
    return value


def _serialize(module: nn.Module | None) -> bytes:
    return weights_to_bytes(module.state_dict()) if module else b""


def _deserialize(module: nn.Module, data: bytes, device: torch.device) -> nn.Module:
    module.load_state_dict(weights_from_bytes(data))
    return module.to(device)
