"""python -m training CORPUS: from audio and transcripts to the shipped model file."""

import argparse
import os
from pathlib import Path

import torch

from .align import align
from .check_corpus import check_corpus
from .corpus import CorpusError, read_index
from .export import export
from .held_out import write_held_out
from .label import label
from .revoice import revoice
from .synthesize import synthesize
from .teacher import teach
from .train import train

ROOT = Path(__file__).parent.parent
STAGES = ["synthesize", "align", "revoice", "teach", "train", "export"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds train/ and train.tsv; see docs/training.md")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache/training")
    parser.add_argument("--steps", type=int, default=28000)
    parser.add_argument("--teacher-steps", type=int, nargs="+", default=[1500, 3500], help="one for each round")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--start-from", type=Path, metavar="MODEL", help="a model file to train further")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="processes that prepare and label clips")
    return parser


def _make_model(args: argparse.Namespace) -> None:
    checkpoint = args.cache / "checkpoint.pt"
    if args.start_from and "train" in args.stages and checkpoint.exists():
        cure = "Leave out --start-from to go on from it, or delete it to start afresh."
        raise CorpusError(f"--start-from would be ignored, as {checkpoint} holds a run. {cure}")
    sets = check_corpus(args.corpus)
    torch.set_flush_denormal(True)

    synthetic = args.cache / "synthetic"
    if "synthesize" in args.stages:
        synthesize(args.corpus / "train", synthetic, args.seed)
    if "align" in args.stages:
        if synthetic.with_suffix(".tsv").exists():
            sets["synthetic"] = read_index(synthetic)
        for name, utterances in sets.items():
            align(name, utterances, args.cache, args.jobs)
        write_held_out(args.cache)
    if "revoice" in args.stages:
        revoice(args.cache, args.seed, args.jobs)
    if "teach" in args.stages:
        for round_number, steps in enumerate(args.teacher_steps, 1):
            teach(args.cache, round_number, steps, args.seed)
            label(args.cache, round_number, args.jobs)
    if "train" in args.stages:
        train(args.corpus, args.cache, f"labels-{len(args.teacher_steps)}", args.steps, args.seed, args.start_from)
    if "export" in args.stages:
        fixtures = ROOT / "test/fixtures"
        export(checkpoint, ROOT / "src/analysis/model.bin", fixtures / "a-bomb.wav", fixtures / "training-pin.json")


if __name__ == "__main__":
    command = _parser()
    try:
        _make_model(command.parse_args())
    except CorpusError as error:
        command.error(str(error))
