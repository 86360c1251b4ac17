"""Make the expert's weights again: python -m games.bots.training [--rounds N] [--seed S]."""

from argparse import ArgumentParser
from collections import deque
from pathlib import Path

from tqdm import tqdm

from games.bots.kernel.network import WEIGHTS_FILE, save_weights
from games.bots.training.fitting import fit

parser = ArgumentParser(description=__doc__)
parser.add_argument("--rounds", type=int, default=16_000, help="default: %(default)s")
parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
parser.add_argument("--out", type=Path, default=WEIGHTS_FILE, help="default: the expert's own file")
options = parser.parse_args()
if options.rounds < 1 or options.seed < 0:
    parser.error("--rounds must be 1 or more, and --seed 0 or more")
if not options.out.parent.is_dir():
    parser.error(f"--out: {options.out.parent} is not a folder")
rounds = tqdm(fit(options.rounds, options.seed), total=options.rounds, unit="round", disable=None)
[weights] = deque(rounds, maxlen=1)
save_weights(weights, options.out)
