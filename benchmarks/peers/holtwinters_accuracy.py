"""Forecast error of tallywatch's Holt-Winters over that of statsmodels, on real series.

Usage: holtwinters_accuracy.py PROJECT_ROOT

Each series is averaged to a regular step with its gaps filled, as statsmodels needs. Both fit a
daily season on the same 14 days and forecast the next one. Needs pandas, statsmodels and
PROJECT_ROOT/../shared/data/detection. Exits with 1 if a setting's mean ratio is above 1.1.
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.tsa.holtwinters import ExponentialSmoothing

TARGET = 1.1
DAY = 86_400
FIT_DAYS = 14
# The step in seconds, and the arguments that both sides get.
SETTINGS = [
    (3600, {"seasonal": "add"}),
    (900, {"seasonal": "add"}),
    (3600, {"seasonal": "mul"}),
    (3600, {"seasonal": "add", "trend": "add", "damped_trend": True}),
]


def regular(path: Path, step: int, positive: bool) -> pd.Series:
    points = pd.read_csv(path)
    means = points.value.groupby(points.timestamp // step * step).mean()
    grid = means.index[0] + np.arange(0, (FIT_DAYS + 1) * DAY, step)
    series = means.reindex(grid).interpolate().rename_axis("timestamp")
    return series - series.min() + series.std() if positive else series


def detect(root: Path, folder: Path, arguments: dict, out: Path) -> None:
    args = ", ".join(f"{key}: {value}" for key, value in arguments.items())
    command = [root / "tallywatch", "detect", folder, "--model", "holtwinters"]
    command += ["--set", "seasonality=1d", "--set", f"args={{{args}}}"]
    command += ["--fit-window", f"{FIT_DAYS}d", "--out", out]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def error_ratio(scored: pd.DataFrame, periods: int, arguments: dict) -> float:
    fit, ahead = scored[: FIT_DAYS * periods], scored[FIT_DAYS * periods :]
    model = ExponentialSmoothing(fit.y.to_numpy(), seasonal_periods=periods, **arguments)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        theirs = model.fit().forecast(len(ahead))
    actual = ahead.y.to_numpy()
    return np.abs(actual - ahead.yhat.to_numpy()).mean() / np.abs(actual - theirs).mean()


def main(root: Path) -> int:
    data = root.parent / "shared/data/detection"
    files = sorted(data.glob("kpi/data/*.csv.gz"))
    if not files:
        print(f"skipped: no series in {data}")
        return 0
    missed = False
    for step, arguments in SETTINGS:
        with tempfile.TemporaryDirectory() as work:
            folder, out = Path(work, "in"), Path(work, "out")
            folder.mkdir()
            for path in files:
                regular(path, step, arguments["seasonal"] == "mul").to_csv(folder / path.stem)
            detect(root, folder, arguments, out)
            ratios = pd.Series(
                {
                    path.stem: error_ratio(pd.read_csv(path), DAY // step, arguments)
                    for path in sorted(out.glob("*.csv"))
                }
            )
        ratios["mean"], ratios["worst"] = ratios.mean(skipna=False), ratios.max()
        print(f"\nstep {step}s, {arguments}: mean absolute error over that of statsmodels")
        print(ratios.round(3).to_string())
        missed |= not ratios["mean"] <= TARGET
    return int(missed)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve()))
