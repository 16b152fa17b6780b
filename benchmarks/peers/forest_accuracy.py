"""Rank correlation of tallywatch's isolation forest with scikit-learn's, on real series.

Usage: forest_accuracy.py PROJECT_ROOT

Both fit on the first 7 days and score the rest. Needs pandas, scikit-learn and
PROJECT_ROOT/../shared/data/detection. Exits with 1 if a setting's mean is under 0.9.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest

TARGET = 0.9
DAY = 86_400
FIT_DAYS = 7
# Calendar cycles as (name, seconds in a unit, units in a cycle, the unit at time 0).
HOUR_AND_WEEKDAY = [("hod", 3600, 24, 0), ("dow", DAY, 7, 3)]
# With five features, 100 trees are too few for even two scikit-learn seeds to agree on ranks.
SETTINGS = {"defaults": ([], 100), "hod and dow, 1000 trees": (HOUR_AND_WEEKDAY, 1000)}
# Every 13th point is compared: a prime, so that all times of day have their turn.
STRIDE = 13


def detect(root: Path, files: list[Path], cycles: list, trees: int, out: str) -> None:
    names = ",".join(name for name, *_ in cycles)
    command = [root / "tallywatch", "detect", *files, "--model", "isolation_forest"]
    command += ["--set", f"seasonal_features=[{names}]", "--fit-window", f"{FIT_DAYS}d"]
    command += ["--set", f"args={{n_estimators: {trees}}}"]
    subprocess.run([*command, "--out", out], check=True, stdout=subprocess.DEVNULL)


def correlation(scored: pd.DataFrame, cycles: list, trees: int) -> float:
    times = scored.timestamp.to_numpy()
    columns = [scored.y.to_numpy()]
    for _, unit, length, first in cycles:
        angle = 2 * np.pi * ((times // unit + first) % length) / length
        columns += [np.sin(angle), np.cos(angle)]
    rows = np.column_stack(columns)
    fit = times < times[0] + FIT_DAYS * DAY
    forest = IsolationForest(n_estimators=trees, random_state=0).fit(rows[fit])
    theirs = pd.Series(-forest.score_samples(rows[~fit][::STRIDE]))
    ours = pd.Series(scored.anomaly_score.to_numpy()[~fit][::STRIDE])
    return theirs.corr(ours, method="spearman")


def main(root: Path) -> int:
    data = root.parent / "shared/data/detection"
    files = sorted(data.glob("kpi/data/*.csv.gz"))
    if not files:
        print(f"skipped: no series in {data}")
        return 0
    missed = False
    for title, (cycles, trees) in SETTINGS.items():
        with tempfile.TemporaryDirectory() as out:
            detect(root, files, cycles, trees, out)
            ranks = pd.Series(
                {
                    path.stem: correlation(pd.read_csv(path), cycles, trees)
                    for path in sorted(Path(out).glob("*.csv"))
                }
            )
        ranks["mean"], ranks["worst"] = ranks.mean(skipna=False), ranks.min()
        print(f"\n{title}: rank correlation with scikit-learn\n{ranks.round(3).to_string()}")
        missed |= not ranks["mean"] >= TARGET
    return int(missed)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve()))
