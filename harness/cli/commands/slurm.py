"""objfuzz slurm: submits a campaign as a job array, and a job that then merges and reports.

Each job runs this very command again, with its role added.
"""

import argparse
import math
import os
import shlex
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness import ROOT
from harness.campaign.cluster import Cluster, Exchange, neighbours
from harness.campaign.folder import Campaign
from harness.campaign.session import Plan
from harness.cli import arguments
from harness.cli.commands import fuzz
from harness.system import processes
from harness.system.console import command_line, counted, write_json, write_line
from harness.system.errors import UserError

SUMMARY = "Submit a campaign to Slurm as a job array."
EXAMPLE = "--tasks 32 --jobs 32 --time 8h --out /shared/hunt --sbatch=--partition=batch"

_SPARE_SECONDS = 600
_MEMORY_OF_A_JOB = "2G"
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
    run = fuzz.Run(options)
    if not shutil.which("sbatch"):
        raise UserError("there is no sbatch here; run this on a login node of a Slurm cluster")
    if waiting := _unfinished(cluster.last_jobs()):
        raise UserError(f"{cluster.path}: job {waiting[0]} still uses it; wait, or choose another --out")
    cluster.note_jobs([])
    run.ensure()
    seconds = options.time + Plan(options.time, options.jobs, 0).triage_seconds + _SPARE_SECONDS
    shape = [
        f"--array=0-{options.tasks - 1}",
        f"--cpus-per-task={options.jobs}",
        f"--time={math.ceil(seconds / 60)}",
    ]
    array = _sbatch(options, "task", [*shape, "--output=logs/%A_%a.log"])
    cluster.note_jobs([array])
    try:
        collector = _sbatch(options, "collect", [f"--dependency=afterany:{array}", "--output=logs/%j.log"])
    except UserError:
        processes.run(["scancel", array])
        raise
    cluster.note_jobs([array, collector])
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


def _unfinished(jobs: list[str]) -> list[str]:
    if not jobs:
        return []
    ended = processes.run(["squeue", "--noheader", "--format=%F"])
    if ended.status != 0:
        raise UserError(f"cannot ask Slurm for its jobs: {ended.complaint}")
    return [job for job in jobs if job in ended.stdout.decode().split()]


def _sbatch(options: Namespace, role: str, flags: list[str]) -> str:
    """Gives the job's id. The user's options come last, so they win."""
    command = shlex.join([str(ROOT / "objfuzz"), *sys.argv[1:], "--role", role])
    script = _SCRIPT.format(folder=shlex.quote(str(Path.cwd())), command=command)
    common = ["--parsable", f"--job-name=objfuzz-{role}", "--requeue", "--open-mode=append"]
    # By default, a job that names no amount takes a whole node's memory. sbatch refuses two ways to name it.
    if not any(option.startswith("--mem") for option in options.sbatch):
        common.append(f"--mem-per-cpu={_MEMORY_OF_A_JOB}")
    ended = subprocess.run(
        ["sbatch", *common, f"--chdir={options.out.absolute()}", *flags, *options.sbatch],
        input=os.fsencode(script),
        capture_output=True,
    )
    if ended.returncode != 0:
        cause = ended.stderr.decode(errors="backslashreplace").strip().partition("\n")[0]
        raise UserError(f"Slurm refused the job: {cause}")
    return ended.stdout.decode().strip().partition(";")[0]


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
            summary = fuzz.Run(options).on(local, [exchange])
        finally:
            exchange.publish()
            own.campaign.note_oracle_flags(local.oracle_flags())
    summary.write_totals()
    return 0


def _collect(options: Namespace, cluster: Cluster) -> int:
    if not cluster.tasks():
        raise UserError(f"no task has run; their logs are in {cluster.logs}")
    cluster.collect(options.scratch)
    baseline = ["--baseline", str(options.baseline.absolute())] if options.baseline else []
    places = ["--campaign", str(cluster.merged.absolute()), "--out", str(cluster.report.absolute())]
    return subprocess.run([ROOT / "objfuzz", "report", "--jobs", "1", *places, *baseline]).returncode
