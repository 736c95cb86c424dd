"""objfuzz slurm: submits a campaign as a job array, and a job that then merges and reports.

Each job runs this very command again, with its role added.
"""

import argparse
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness import ROOT
from harness.campaign.cluster import Cluster, Exchange, neighbours
from harness.campaign.folder import Campaign
from harness.cli import arguments
from harness.cli.command_line import Parser
from harness.cli.commands import fuzz
from harness.subjects import selection
from harness.system.console import command_line, counted, write_json, write_line
from harness.system.errors import UserError

SUMMARY = "Submit a campaign to Slurm as a job array."
EXAMPLE = "--tasks 32 --jobs 32 --time 8h --out /shared/hunt --sbatch=--partition=batch"

_SPARE_SECONDS = 600
_MEMORY_OF_A_JOB = "2G"
# A corpus grows mostly in a core's first minutes. Merging runs its entries far faster than they were found.
_SECONDS_OF_GROWTH, _MERGING_SPEED = 600, 50
# These would hide jobs from squeue or scancel, or make an array of the collector.
_UNINHERITED = ("SQUEUE_", "SCANCEL_", "SBATCH_ARRAY_INX")
_SEED_STRIDE = 1_000_000_007
# Slurm signals every process, and kills what is left once the script ends, so the script outlasts the task.
# It requeues no task that the kernel has killed, so the script starts that one again itself.
_SCRIPT = """#!/bin/bash
cd {folder} && scratch=$(mktemp -d -t objfuzz-XXXXXXXX) || exit 2
trap 'rm -rf "$scratch"' EXIT
trap 'stopping=yes' TERM
for _ in 1 2 3 4 5; do
    {command} --scratch "$scratch"
    status=$?
    [[ $status == 137 && -z ${{stopping-}} ]] || break
done
exit $status
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tasks",
        type=arguments.between(1, 100_000),
        required=True,
        metavar="N",
        help="the size of the array",
    )
    parser.add_argument(
        "--jobs",
        type=arguments.between(1, 1024),
        default=1,
        metavar="N",
        help="cores for each task (default: 1)",
    )
    parser.add_argument(
        "--out", type=arguments.path, required=True, metavar="DIR", help="a folder that every node can reach"
    )
    parser.add_argument(
        "--sbatch",
        action="append",
        default=[],
        metavar="OPTION",
        help="as in --sbatch=--account=lab; may be repeated",
    )
    fuzz.add_search_arguments(parser)
    parser.add_argument("--role", choices=("task", "collect"), help=argparse.SUPPRESS)
    parser.add_argument("--scratch", type=Path, help=argparse.SUPPRESS)


def main(options: Namespace) -> int:
    roles = {None: _submit, "task": _run_task, "collect": _collect}
    return roles[options.role](options, Cluster(options.out))


def _submit(options: Namespace, cluster: Cluster) -> int:
    run = fuzz.run_of(options)
    if not shutil.which("sbatch"):
        raise UserError("there is no sbatch here; run this on a login node of a Slurm cluster")
    minutes = math.ceil((options.time + run.settings.triage_seconds + _SPARE_SECONDS) / 60)
    with cluster.submitting() as last:
        if waiting := _unfinished(last.jobs, last.cluster):
            raise UserError(f"{cluster.path}: job {waiting[0]} still uses it; wait, or choose another --out")
        run.ensure()
        shape = [f"--array=0-{options.tasks - 1}", f"--cpus-per-task={options.jobs}", f"--time={minutes}"]
        array, where = _sbatch(options, "task", [*shape, _log_flag(options, "%A_%a.log"), *options.sbatch])
        try:
            cluster.note_jobs([array], where)
            collector, _ = _sbatch(options, "collect", _collector_flags(options, minutes, array, where))
        except BaseException:
            _slurm(["scancel", *_on(where), array], "cannot cancel the array")
            raise
        cluster.note_jobs([array, collector], where)
    if options.json:
        write_json(
            {
                "array": array,
                "collector": collector,
                "campaign": str(cluster.merged),
                "report": str(cluster.report),
            }
        )
    else:
        write_line(f"Submitted job {array}, an array of {counted(options.tasks, 'task')}.")
        write_line(f"Job {collector} will then write {cluster.report}, and you can run:")
        write_line(f"    {command_line('findings', cluster.merged)}")
    return 0


def _collector_flags(options: Namespace, minutes: int, array: str, where: str | None) -> list[str]:
    """It is one job, which waits for the array alone, on the array's cluster."""
    parser = Parser(prog="sbatch", add_help=False)
    parser.add_argument("-a", "--array")
    parser.add_argument("-d", "--dependency")
    shared = parser.parse_known_args(options.sbatch)[1]
    merging = options.tasks * options.jobs * min(options.time, _SECONDS_OF_GROWTH) / _MERGING_SPEED
    limit = max(minutes, math.ceil((merging + _SPARE_SECONDS) / 60))
    return [
        f"--time={limit}",
        _log_flag(options, "%j.log"),
        *shared,
        f"--dependency=afterany:{array}",
        *_on(where),
    ]


def _log_flag(options: Namespace, pattern: str) -> str:
    """Slurm expands `%` in the whole path, unless that has a backslash. Then the jobs must share one log."""
    folder = str(Cluster(options.out.absolute()).logs)
    if "\\" in folder:
        return f"--output={folder.replace('\\', '\\\\')}/all.log"
    return f"--output={folder.replace('%', '%%')}/{pattern}"


def _unfinished(jobs: list[str], where: str | None) -> list[str]:
    """Without --all, squeue leaves out hidden partitions."""
    command = ["squeue", "--all", "--noheader", "--format=%F", *_on(where)]
    queued = _slurm(command, "cannot ask Slurm for its jobs").split() if jobs else []
    return [job for job in jobs if job in queued]


def _on(where: str | None) -> list[str]:
    return [f"--clusters={where}"] if where else []


def _sbatch(options: Namespace, role: str, flags: list[str]) -> tuple[str, str | None]:
    """Gives the job's id, and its cluster if the user chose one. Of two flags, the later wins."""
    command = shlex.join([str(ROOT / "objfuzz"), *sys.argv[1:], "--role", role])
    script = _SCRIPT.format(folder=shlex.quote(str(Path.cwd())), command=command)
    common = ["--parsable", f"--job-name=objfuzz-{role}", "--requeue", "--open-mode=append"]
    # By default, a job that names no amount takes a whole node's memory. sbatch refuses two ways to name it.
    if not any(re.match(r"--mem(-per-[cg]pu)?(=|$)", option) for option in options.sbatch):
        common.append(f"--mem-per-cpu={_MEMORY_OF_A_JOB}")
    answer = _slurm(
        ["sbatch", *common, f"--chdir={options.out.absolute()}", *flags], "Slurm refused the job", script
    )
    job, _, where = answer.strip().partition(";")
    return job, where or None


def _slurm(command: list[str], failure: str, script: str = "") -> str:
    settings = {name: value for name, value in os.environ.items() if not name.startswith(_UNINHERITED)}
    ended = subprocess.run(command, input=os.fsencode(script), env=settings, capture_output=True)
    if ended.returncode != 0:
        cause = ended.stderr.decode(errors="backslashreplace").strip().partition("\n")[0]
        raise UserError(f"{failure}: {cause}")
    return ended.stdout.decode(errors="backslashreplace")


def _run_task(options: Namespace, cluster: Cluster) -> int:
    """Findings are no failure of a task."""
    job, index = os.environ["SLURM_ARRAY_JOB_ID"], int(os.environ["SLURM_ARRAY_TASK_ID"])
    own, others = cluster.task(index), [cluster.task(other) for other in neighbours(index, options.tasks)]
    with Campaign.acquire(options.scratch) as local:
        exchange = Exchange(local, own, others, job, options.time)
        options.time = max(1, round(options.time - exchange.seconds_before))
        if options.seed is not None:
            options.seed = (options.seed + index * _SEED_STRIDE + int(exchange.seconds_before)) % 2**32
        try:
            summary = fuzz.run_of(options).on(local, [exchange])
        finally:
            exchange.publish()
    summary.write_totals()
    return 0


def _collect(options: Namespace, cluster: Cluster) -> int:
    if not cluster.tasks():
        raise UserError(f"no task has run; their logs are in {cluster.logs}")
    cluster.collect(options.scratch)
    baseline = ["--baseline", str(options.baseline.absolute())] if options.baseline else []
    places = ["--campaign", str(cluster.merged.absolute()), "--out", str(cluster.report.absolute())]
    subject = selection.choose(options).flags
    return subprocess.run(
        [ROOT / "objfuzz", "report", "--jobs", "1", *subject, *places, *baseline]
    ).returncode
