"""`framesem train`, `framesem tune` and `framesem export`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from . import options

Pipeline = Annotated[str, typer.Argument(help="A trained pipeline's folder.")]
Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")]


def train(context: typer.Context, config: Path, output: Folder, gpu_id: options.GpuId = -1) -> None:
    """Train as `spacy train` does, but show progress and go on from the last checkpoint.

    Further options override the config, as in --training.max_steps 100.
    """
    from spacy.cli._util import parse_config_overrides

    from ..batch.parser import use_gpu
    from ..training import run

    use_gpu(gpu_id)
    run.train(config, output, parse_config_overrides(context.args), gpu_id=gpu_id)


def tune(
    model: Pipeline,
    dev: Annotated[Path, typer.Argument(help="JSON Lines with complete gold frames.")],
    output: Folder,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
) -> None:
    """Choose a pipeline's thresholds and calibrate its scores on dev data."""
    from ..batch.parser import load_pipeline
    from ..corpora.records import read_records
    from ..training import tuning
    from ..training.run import replaced

    _check_output(output, force, model)
    nlp = load_pipeline(model, gpu_id)
    for name, settings in tuning.tune(nlp, list(read_records(dev))).items():
        print(f"{name}: {settings}")
    with replaced(output) as folder:
        nlp.to_disk(folder)


def export(
    model: Pipeline,
    output: Folder,
    name: Annotated[str, typer.Option(help="The name that output will record.")] = "pipeline",
    version: Annotated[str, typer.Option(help="The version that output will record.")] = "0.0.0",
    force: options.Force = False,
) -> None:
    """Write a pipeline with 8-bit weights, at about a quarter of its size."""
    from ..batch.parser import load_pipeline
    from ..training import export

    _check_output(output, force, model)
    export.export(load_pipeline(model), output, {"name": name, "version": version})


def _check_output(output: Path, force: bool, model: str) -> None:
    """The folder is replaced whole, so even --force takes only one that holds a pipeline."""
    options.refuse_to_overwrite(output, force, Path(model))
    if output.exists() and not (output / "config.cfg").exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output}: this holds something other than a pipeline; choose another folder")
