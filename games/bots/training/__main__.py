"""Train a network by self-play: python -m games.bots.training [--network NAME] [--rounds N]."""

from argparse import ArgumentParser
from pathlib import Path

from tqdm import tqdm

from games.bots.kernel.network import blank_weights, load_weights, save_weights
from games.bots.training.fitting import COURSES, Training

ROUNDS_BETWEEN_SAVES = 200

parser = ArgumentParser(description=__doc__)
parser.add_argument("--network", choices=COURSES, default="policy", help="default: %(default)s")
parser.add_argument("--rounds", type=int, help="default: enough to learn it from nothing")
parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
parser.add_argument("--out", type=Path, help="default: the bots' own file")
parser.add_argument("--refine", action="store_true", help="start from the bots' own weights")
parser.add_argument("--progress", type=Path, help="a file to save to, and to resume from")
options = parser.parse_args()
course = COURSES[options.network]
options.rounds = course.rounds if options.rounds is None else options.rounds
if options.rounds < 1 or options.seed < 0:
    parser.error("--rounds must be 1 or more, and --seed 0 or more")
for file in filter(None, (options.out, options.progress)):
    if not file.parent.is_dir():
        parser.error(f"{file.parent} is not a folder")
if options.progress and options.progress.exists():
    try:
        training = Training.load(options.progress)
    except (OSError, EOFError, TypeError, ValueError):
        parser.error(f"--progress: {options.progress} was not saved by this command")
    saved = (training.network, training.rounds, training.seed, training.is_refining)
    if saved != (options.network, options.rounds, options.seed, options.refine):
        run = f"--network {training.network} --rounds {training.rounds} --seed {training.seed}"
        parser.error(f"--progress is of {run}{' --refine' * training.is_refining}")
else:
    training = Training.start(
        options.network,
        options.rounds,
        options.seed,
        load_weights(course.file) if options.refine else None,
    )
for done in tqdm(training.run(), initial=training.done, total=training.rounds, disable=None):
    if options.progress and done % ROUNDS_BETWEEN_SAVES == 0:
        training.save(options.progress)
save_weights(training.weights(blank_weights()), options.out or course.file)
