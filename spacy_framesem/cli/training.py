"""The commands that make a pipeline: `train`, `finetune`, `average`, `distill`, `tune` and `export`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError, printable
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


def finetune(
    data: Annotated[Path, typer.Argument(help="JSON Lines or CoNLL, with the right frames and roles.")],
    output: Folder,
    frames: Annotated[Path | None, typer.Option(help="A YAML file of the new frames, roles and words.")] = None,
    dev: Annotated[Path | None, typer.Option(help="Held-out data.", show_default="a fifth of DATA")] = None,
    steps: Annotated[int | None, typer.Option(min=1, show_default="by the size of DATA")] = None,
    keep: Annotated[Path | None, typer.Option(help="A new folder in which to keep the config and its data.")] = None,
    model: options.Model = None,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
) -> None:
    """Teach the embedded model new frames and roles, or your own domain."""
    from ..batch.job import model_folder
    from ..scoring.report import comparison

    files = [data, *([dev] if dev else [])]
    _check_output(output, force, str(model_folder(model)), *filter(None, [*files, frames, keep]))
    for path in filter(None, [*files, frames]):
        path.stat()
    if keep and keep.exists() and any(keep.iterdir()):
        raise InputError(f"{keep}: --keep needs a new or empty folder")
    from ..training.finetune import finetune

    with tempfile.TemporaryDirectory() as scratch:
        done = finetune(files, output, keep or Path(scratch), frames=frames, model=model, steps=steps, gpu_id=gpu_id)
    print(f"New frames: {printable(', '.join(done.new_frames)) or 'none'}")
    print(f"Trained on {done.trained_on} records. On the {done.held_out} that were held out:")
    print(comparison(done.before, done.after, complete=done.complete))


def average(
    earlier: Pipeline,
    later: Annotated[str, typer.Argument(help="A pipeline that was trained on from EARLIER.")],
    output: Folder,
    share: Annotated[float, typer.Option(min=0, max=1, help="The weight of LATER in the mean.")] = 0.7,
    force: options.Force = False,
) -> None:
    """Average the weights of two stages of training."""
    from ..batch.parser import load_pipeline
    from ..training import averaging
    from ..training.run import replaced

    for model in (earlier, later):
        _check_output(output, force, model)
    nlp = load_pipeline(later)
    averaging.average(load_pipeline(earlier), nlp, share)
    with replaced(output) as folder:
        nlp.to_disk(folder)


def distill(
    model: Pipeline,
    data: Annotated[list[Path], typer.Argument(help="JSON Lines or CoNLL. Only the texts are read.")],
    output: Folder,
    layers: Annotated[int, typer.Option(min=1, help="The depth of the new encoder.")] = 8,
    passes: Annotated[float, typer.Option(min=0, help="How many times to go through the texts.")] = 1,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
) -> None:
    """Make a pipeline faster, with a shallower encoder that learns to imitate its own."""
    from spacy.util import fix_random_seed

    from ..batch.parser import load_pipeline
    from ..corpora.annotated import read_annotated
    from ..training import distillation
    from ..training.run import replaced

    _check_output(output, force, model, *data)
    nlp = load_pipeline(model, gpu_id)
    fix_random_seed(0)
    texts = (record.text for path in data for record in read_annotated(path))
    distillation.distill(nlp, texts, layers=layers, passes=passes)
    with replaced(output) as folder:
        nlp.to_disk(folder)


def tune(
    model: Pipeline,
    dev: Annotated[Path, typer.Argument(help="JSON Lines with complete gold frames.")],
    output: Folder,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
) -> None:
    """Choose a pipeline's thresholds and calibrate its scores on dev data."""
    from ..batch.parser import load_pipeline
    from ..corpora.annotated import read_annotated
    from ..training import tuning
    from ..training.run import replaced

    _check_output(output, force, model, dev)
    nlp = load_pipeline(model, gpu_id)
    for name, settings in tuning.tune(nlp, list(read_annotated(dev))).items():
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


def _check_output(output: Path, force: bool, model: str, *spared: Path) -> None:
    """The folder is replaced whole, so even --force takes only one that holds a pipeline."""
    options.refuse_to_overwrite(output, force, Path(model))
    if output.exists() and not (output / "config.cfg").exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output}: this holds something other than a pipeline; choose another folder")
    for path in spared:
        if path.resolve().is_relative_to(output.resolve()):
            raise InputError(f"{path}: this lies in the output folder, which is replaced whole")
