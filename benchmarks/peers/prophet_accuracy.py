#!/usr/bin/env python3
"""Compares tallywatch's prophet with the real Prophet: next-day error, band and fit CPU time.

Needs the prophet package, benchmarks/target/benchmarks-all.jar, and the labelled series in
../shared/data/detection. Both run with their defaults, in each seasonality mode. Ratios are ours
over Prophet's, except the CPU time, which says how many times faster ours is. Prophet's time
includes its Stan process but not imports or prediction; ours is that of a warm JVM.
"""

import argparse
import logging
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from prophet import Prophet

# Days to fit on. Past 14 the weekly season is on; one-minute series are short to bound the run.
SERIES = {
    "kpi/data/kpi-05f10d3a": 3,
    "kpi/data/kpi-6d1114ae": 3,
    "kpi/data/kpi-ba5f3328": 3,
    "kpi/data/kpi-54350a12": 15,
    "kpi/data/kpi-e0747cad": 15,
    "nab/data/realKnownCause/nyc_taxi": 28,
    "nab/data/realKnownCause/ambient_temperature_system_failure": 28,
    "nab/data/realKnownCause/cpu_utilization_asg_misconfiguration": 15,
    "nab/data/realKnownCause/ec2_request_latency_system_failure": 7,
    "nab/data/realAWSCloudwatch/elb_request_count_8c0756": 7,
    "nab/data/realAWSCloudwatch/rds_cpu_utilization_cc0c53": 7,
    "nab/data/realAdExchange/exchange-3_cpm_results": 28,
    "nab/data/realTraffic/occupancy_6005": 10,
    "nab/data/realTweets/Twitter_volume_AMZN": 15,
}
MODES = ("additive", "multiplicative")


def split(path, days):
    """The leading days of a series, and the day after them."""
    frame = pd.read_csv(path)
    unit = "s" if pd.api.types.is_numeric_dtype(frame.timestamp) else None
    frame = pd.DataFrame({"ds": pd.to_datetime(frame.timestamp, unit=unit), "y": frame.value})
    frame = frame.drop_duplicates("ds").sort_values("ds")
    cut = frame.ds.iloc[0] + pd.Timedelta(days=days)
    return frame[frame.ds < cut], frame[frame.ds >= cut].loc[lambda f: f.ds < cut + pd.Timedelta(days=1)]


def cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def run_real(past, future, mode):
    model = Prophet(seasonality_mode=mode)
    before = cpu_seconds()
    model.fit(past)
    seconds = cpu_seconds() - before
    np.random.seed(1)
    return seconds, model.predict(future[["ds"]])[["yhat", "yhat_lower", "yhat_upper"]].to_numpy()


def run_ours(jar, cases):
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/{number}" for number in range(len(cases))]
        for file, (_, past, future, mode) in zip(files, cases):
            points = pd.concat([past, future])
            lines = [f"{int(time.timestamp() * 1000)} {y}" for time, y in zip(points.ds, points.y)]
            Path(file).write_text("\n".join([mode, str(len(past)), *lines]))
        main_class = "io.tallywatch.benchmarks.accuracy.ProphetForecast"
        subprocess.run(["java", "-cp", jar, main_class, *files], check=True)
        outputs = [Path(file + ".out").read_text().splitlines() for file in files]
        return [(float(lines[0]), np.loadtxt(lines[1:], ndmin=2)) for lines in outputs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the project's root folder")
    root = parser.parse_args().root.resolve()
    data = root.parent / "shared/data/detection"
    if not data.is_dir():
        print(f"skipped: {data} is absent")
        return
    jar = root / "benchmarks/target/benchmarks-all.jar"
    if not jar.is_file():
        sys.exit(f"{jar} is absent; run: mvn -Dquick -DskipTests -pl benchmarks -am package")
    logging.disable(logging.INFO)

    cases = [
        (Path(name).name, *split(data / f"{name}.csv.gz", days), mode)
        for name, days in SERIES.items()
        for mode in MODES
    ]
    print(f"{'series':38}{'mode':15}{'points':>7}{'RMSE':>7}{'band':>7}{'real ms':>9}{'our ms':>8}{'faster':>8}")
    errors, speeds = [], []
    for (name, past, future, mode), (our_cpu, ours) in zip(cases, run_ours(jar, cases)):
        real_cpu, real = run_real(past, future, mode)
        actual = future.y.to_numpy()
        errors.append(np.linalg.norm(ours[:, 0] - actual) / np.linalg.norm(real[:, 0] - actual))
        speeds.append(real_cpu / our_cpu)
        band = np.mean(ours[:, 2] - ours[:, 1]) / np.mean(real[:, 2] - real[:, 1])
        print(
            f"{name:38}{mode:15}{len(past):7}{errors[-1]:7.3f}{band:7.2f}"
            f"{real_cpu * 1000:9.0f}{our_cpu * 1000:8.1f}{speeds[-1]:8.0f}",
            flush=True,
        )
    print(f"error ratio: geometric mean {np.exp(np.log(errors).mean()):.3f}, worst {max(errors):.3f}")
    print(f"fit CPU, times faster: geometric mean {np.exp(np.log(speeds).mean()):.0f}, worst {min(speeds):.0f}")


if __name__ == "__main__":
    main()
