"""Damages stored campaigns, baselines and packs at random. A reader must cope, or name the file in one line.

PYTHONPATH=. "$(harness/setup.sh python)" tests/fuzz_stored.py --time 10m --seed 1
"""

import argparse
import contextlib
import io
import itertools
import json
import random
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from harness.campaign import union
from harness.campaign.cluster import Cluster, read_pack
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.cli import arguments
from harness.program import programs
from harness.system.errors import UserError, describe
from harness.triage.baseline import Baseline

STORED = Path(__file__).parent / "stored"
ODD_VALUES = [
    None,
    True,
    -1,
    2**70,
    1e308,
    float("nan"),
    "",
    "\0",
    "\ud800",
    "../x",
    "é\n",
    [],
    [[]],
    {},
    {"": 1},
]


def damaged_value(value, dice):
    """Replaces or drops one part of a JSON document."""
    if not isinstance(value, dict | list) or not value or dice.random() < 0.1:
        return dice.choice(ODD_VALUES)
    key = dice.choice(list(value)) if isinstance(value, dict) else dice.randrange(len(value))
    if dice.random() < 0.2:
        moved = value.pop(key)
        if isinstance(value, dict) and dice.random() < 0.5:
            value[str(dice.choice(ODD_VALUES))] = moved
    else:
        value[key] = damaged_value(value[key], dice)
    return value


def damaged(path, contents, dice):
    if path.suffix == ".json" and dice.random() < 0.7:
        return json.dumps(damaged_value(json.loads(contents), dice)).encode()
    start = dice.randrange(len(contents) + 1)
    end = dice.choice([start, start + 1, start + dice.randrange(16), len(contents)])
    return contents[:start] + dice.choice([b"", dice.randbytes(end - start), b"[" * 100_000]) + contents[end:]


def store_again(finding):
    finding.rewrite(finding.record, finding.example)


def lay_out(folder):
    """The stored files, and what only later versions write."""
    shutil.copytree(STORED, folder, ignore=shutil.ignore_patterns("*.toml"))
    for finding in Campaign(folder / "campaign").findings()[1:]:
        store_again(finding)
        finding.update(replace(finding.record, keys=["mismatch value"]))
    Campaign(folder / "campaign").inbox("diff", []).submit("crash", programs.EMPTY, "its key", "its log")
    cluster = Cluster(folder / "cluster")
    cluster.note_jobs(["1"])
    task = cluster.task(0)
    task.prepare()
    task.add_pack([programs.EMPTY, programs.EMPTY * 20])
    task.note_seconds("1", 5)


def read_everything(folder, out):
    campaign, cluster = Campaign.open(folder / "campaign"), Cluster(folder / "cluster")
    listing = Listing.of(campaign, Baseline.load(folder / "baseline.json"))
    json.dumps(listing.as_json())
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding="utf-8")):
        listing.write()
    cluster.last_jobs()
    round(cluster.task(0).seconds_done("1"))
    read_pack(folder / "cluster/tasks/0/packs/0.zip")
    with Campaign.acquire(out) as merged:
        union.add_all_but_corpus(merged, campaign)
        union.add_corpus(merged, campaign)
        assert all(candidate.key and candidate.kind for candidate in merged.candidates())


def fuzz(seed, rounds=None, seconds=float("inf")):
    """Gives how many damaged files were read, and how many of them were refused."""
    dice, deadline, done, refused = random.Random(seed), time.monotonic() + seconds, 0, 0
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name, "stored"), Path(name, "out")
        lay_out(folder)
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        weights = [8 if path.suffix in (".json", ".zip") else 1 for path in files]
        for done in itertools.islice(itertools.count(1), rounds):
            (path,) = dice.choices(files, weights)
            whole = path.read_bytes()
            path.write_bytes(contents := damaged(path, whole, dice))
            try:
                read_everything(folder, out)
            except (UserError, OSError) as error:
                assert str(path.parent) in describe(error), (done, path, error)
                refused += 1
            except Exception as error:
                error.add_note(f"seed {seed}, round {done}, {path.name}: {contents[:2000]!r}")
                raise
            path.write_bytes(whole)
            shutil.rmtree(out, ignore_errors=True)
            if time.monotonic() > deadline:
                break
    return done, refused


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=arguments.duration, default=60.0)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("{:,} damaged files, {:,} of them refused".format(*fuzz(options.seed, seconds=options.time)))
