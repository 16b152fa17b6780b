"""Scores the built-in models and their peers on the labelled sets, and prints one Markdown table."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

LABELS = {"nab": "combined_windows.json", "kpi": "windows.json"}
FIGURES = {
    "event_f1": ("event F1", "{:.2f}"),
    "false_alerts_per_series_week": ("false alerts per series-week", "{:.1f}"),
    "nab_fixed": ("NAB score", "{:.1f}"),
}

# The model, whether it needs a fit, and the keys that it has no default for or that its peer sets.
MODELS = {
    "adaptive": ("adaptive", False, []),
    "adaptive:onset": ("adaptive", False, ["signal=onset"]),
    "temporal_envelope": ("temporal_envelope", False, []),
    "zscore_online": ("zscore_online", False, []),
    "mad_online": ("mad_online", False, []),
    "quantile_online": ("quantile_online", False, []),
    "rolling_quantile": ("rolling_quantile", False, ["quantile=0.9", "window_steps=96"]),
    "std": ("std", False, ["period=288"]),
    "holtwinters": ("holtwinters", True, ["seasonality=1d"]),
    "prophet": ("prophet", True, ["args.interval_width=0.98"]),
    "isolation_forest": ("isolation_forest", True, []),
    "auto": (
        "auto",
        True,
        ["tuned_class_name=mad_online", "optimization_params.anomaly_percentage=0.004"],
    ),
}
QUICK_PEERS = ["peer:zscore", "peer:mad", "peer:quantile", "peer:holtwinters"]
SLOW_PEERS = ["peer:prophet", "peer:hst", "peer:rcf", "peer:trcf"]
FOREST_JARS = ["randomcutforest-core", "randomcutforest-parkservices"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench quality", description=__doc__)
    parser.add_argument("root", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--all", action="store_true", help="add the slow peers; PYTHON needs prophet and river"
    )
    rows = [*MODELS, *QUICK_PEERS, *SLOW_PEERS]
    parser.add_argument(
        "--only", nargs="+", choices=rows, metavar="ROW", help="any of " + ", ".join(rows)
    )
    parser.add_argument(
        "--held-out",
        action="store_true",
        help="score only every third series: those left out of the search for adaptive's constants",
    )
    # The peers' window grows to 14 days. Ours is fixed, and nothing is scored until it is full,
    # so 14 days would leave most of nab unscored.
    parser.add_argument("--fit-window", default="3d", help="for offline models (default: 3d)")
    parser.add_argument("--fit-every", default="1d", help="for offline models (default: 1d)")
    return parser.parse_args()


def run(command: list) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError((done.stderr or done.stdout).strip()[-1000:])
    return done.stdout


def forest_classpath(root: Path) -> str:
    folder = root / "benchmarks/target/forest"
    for name in FOREST_JARS:
        artifact = f"-Dartifact=software.amazon.randomcutforest:{name}:4.4.0"
        copy = ["dependency:copy", artifact, f"-DoutputDirectory={folder}"]
        run(["mvn", "-B", "-q", "-N", "-f", root / "pom.xml", *copy])
    return ":".join(map(str, sorted(folder.glob("*.jar"))))


def detect(row: str, data: Path, out: str, args: argparse.Namespace, shared: Path) -> None:
    if row in MODELS:
        model, needs_fit, keys = MODELS[row]
        command = [args.root / "tallywatch", "detect", data, "--out", out, "--model", model]
        command += [f"--set={key}" for key in keys]
        if needs_fit:
            command += ["--fit-window", args.fit_window, "--fit-every", args.fit_every]
    else:
        peer = row.removeprefix("peer:")
        command = [sys.executable, shared / "peers/detect_peers.py", peer, data, out]
        if peer.endswith("rcf"):
            command += ["--classpath", forest_classpath(args.root)]
    run(command)


def cells(row: str, name: str, args: argparse.Namespace) -> list[str]:
    shared = args.root.parent / "shared"
    folder = shared / "data/detection" / name
    with tempfile.TemporaryDirectory(prefix="tallywatch-quality-") as out:
        detect(row, folder / "data", out, args, shared)
        scorer = shared / "peers/score_detection.py"
        windows = sorted(json.loads((folder / LABELS[name]).read_text()).items())
        labels = Path(out) / "labels.json"
        labels.write_text(json.dumps(dict(windows[2::3] if args.held_out else windows)))
        result = json.loads(run([sys.executable, scorer, labels, out, "--data", folder / "data"]))
    # A missing file would pass for a quiet detector.
    if result["missing_files"]:
        raise RuntimeError(f"{result['missing_files']} series have no scores")
    return [form.format(result[key]) for key, (_, form) in FIGURES.items()]


def print_row(values: list[str]) -> None:
    print("| " + " | ".join(values) + " |", flush=True)


def main() -> int:
    args = arguments()
    titles = [f"`{name}` {title}" for name in LABELS for title, _ in FIGURES.values()]
    print_row(["Detector", *titles])
    print("|---|" + "---:|" * len(titles))
    status = 0
    for row in args.only or [*MODELS, *QUICK_PEERS, *(SLOW_PEERS if args.all else [])]:
        values = [f"`{row}`"]
        for name in LABELS:
            try:
                values += cells(row, name, args)
            except RuntimeError as failure:
                print(f"{row} failed on {name}: {failure}", file=sys.stderr)
                values += ["failed"] * len(FIGURES)
                status = 1
        print_row(values)
    return status


if __name__ == "__main__":
    sys.exit(main())
