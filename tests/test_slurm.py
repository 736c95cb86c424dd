"""`objfuzz slurm` on a real Slurm of one node, which has its own key, ports and files."""

import contextlib
import getpass
import json
import os
import signal
import socket
import subprocess
import tempfile
from argparse import Namespace
from pathlib import Path

import pytest
from test_campaigns import CRASHES_CPYTHON, defect_program, names, wait_until

from harness import ROOT
from harness.campaign.cluster import Cluster, Exchange, neighbours
from harness.campaign.corpus import Corpus, digest
from harness.campaign.folder import Campaign
from harness.cli.commands.slurm import _log_flag
from harness.program import programs
from harness.system.errors import UserError

HOSTILE = "-it's $(touch RAN); 100%j\nmine"
CONFIGURATION = """
ClusterName=objfuzz
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8192
PartitionName=all Nodes=node Default=YES
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


class Slurm:
    def __init__(self, folder):
        self.environment = {"SLURM_CONF": str(folder / "slurm.conf")}

    def __call__(self, *command):
        ended = subprocess.run(command, env=os.environ | self.environment, capture_output=True, text=True)
        return ended.stdout.strip()


@pytest.fixture(scope="module")
def slurm():
    packages = ["slurmctld", "slurmd", "slurm-client", "munge"]
    subprocess.run([ROOT / "harness/setup.sh", "packages", *packages], check=True)
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="slurm-") as name, contextlib.ExitStack() as stack:
        folder, (controller_port, node_port) = Path(name), free_ports(2)
        client = Slurm(folder)

        def start(program, *flags):
            command = [f"/usr/sbin/{program}", *flags]
            daemon = stack.enter_context(subprocess.Popen(command, env=os.environ | client.environment))
            stack.callback(daemon.terminate)
            return daemon

        folder.chmod(0o755)
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                host=socket.gethostname().partition(".")[0],
                user=getpass.getuser(),
                folder=folder,
                controller_port=controller_port,
                node_port=node_port,
            )
        )
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        munge = start("munged", "--foreground", f"--socket={folder}/munge.socket", *files)
        wait_until(lambda: munge.poll() is not None or (folder / "munge.socket").exists())
        daemons = [munge, start("slurmctld", "-D"), start("slurmd", "-D", "-N", "node")]

        def has_failed():
            return any(daemon.poll() is not None for daemon in daemons)

        wait_until(lambda: has_failed() or client("sinfo", "-h", "-o", "%T") == "idle")
        assert not has_failed()
        yield client
        client("scancel", "--partition=all")
        wait_until(lambda: not client("squeue", "-h"))


def task_process(job, index):
    """The harness of a running task, and its scratch folder."""
    wanted = {f"SLURM_ARRAY_JOB_ID={job}".encode(), f"SLURM_ARRAY_TASK_ID={index}".encode()}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            words = (process / "cmdline").read_bytes().split(b"\0")
            environment = set((process / "environ").read_bytes().split(b"\0"))
            if b"--scratch" in words and wanted | {b"OBJFUZZ_TEST=%d" % os.getpid()} <= environment:
                return int(process.name), Path(os.fsdecode(words[words.index(b"--scratch") + 1]))
    return None, None


def published(cluster, index):
    return {digest(program) for pack in cluster.task(index).packs() for program in pack}


def entries(scratch):
    corpus = Corpus(Campaign(scratch))
    return set(map(digest, corpus.programs())) if corpus.folder.exists() else set()


def test_array_loses_nothing_to_a_kill_or_a_requeue(slurm, objfuzz, tmp_path):
    cluster, settings = Cluster(tmp_path / HOSTILE), slurm.environment | {"OBJFUZZ_TEST": str(os.getpid())}
    with cluster.submitting():
        planted = cluster.task(0)
        planted.prepare()
    planted.add_pack([crasher := defect_program(CRASHES_CPYTHON)])
    flags = ["--tasks", "2", "--time", "1h", "--no-seeds", "--no-known", f"--out={HOSTILE}", "--json"]
    flags += ["--sbatch=--array=0-1%2"]
    submitted = objfuzz("slurm", *flags, env=settings)
    assert submitted.returncode == 0, submitted.stderr
    array = json.loads(submitted.stdout)["array"]
    collector = slurm("squeue", "-h", "-j", json.loads(submitted.stdout)["collector"], "-o", "%K %l")
    assert collector == "N/A 1:20:00"  # It is no array, and has a time limit.
    assert f"job {array} still uses it" in objfuzz("slurm", *flags, env=settings).stderr

    wait_until(lambda: all(task_process(array, index)[0] for index in (0, 1)))
    victim, scratch = task_process(array, 0)
    wait_until(lambda: len(entries(scratch)) > 50)
    before_kill = entries(scratch)
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: task_process(array, 0)[0] not in (None, victim))

    scratch = task_process(array, 1)[1]
    wait_until(lambda: (scratch / "held" / digest(crasher)).exists())  # It came from the other task.
    before_requeue = entries(scratch)
    slurm("scontrol", "requeue", f"{array}_1")
    wait_until(lambda: slurm("squeue", "-h", "-j", f"{array}_1", "-o", "%T") == "PENDING")
    assert not scratch.exists() and cluster.task(1).seconds_done(array) > 0
    slurm("scontrol", "update", f"JobId={array}_1", "StartTime=now")
    wait_until(lambda: task_process(array, 1)[0])
    resumed = task_process(array, 1)[1]
    wait_until(lambda: before_requeue <= entries(resumed) | {path.name for path in resumed.glob("held/*")})
    wait_until(lambda: any(cluster.path.glob("tasks/*/findings/oracle-crash-*")))

    slurm("scancel", array)
    wait_until(lambda: not slurm("squeue", "-h"))
    held = {path.name for path in cluster.path.glob("tasks/*/held/*")}
    assert before_kill | before_requeue <= published(cluster, 0) | published(cluster, 1) | held
    found = {path.name for path in cluster.path.glob("tasks/*/findings/[!.]*")}
    assert found == names(cluster.merged / "findings") and len(entries(cluster.merged)) > 20
    assert all(id in (cluster.report / "results.json").read_text() for id in found)
    assert len(list(cluster.logs.iterdir())) == 3 and not list(tmp_path.rglob("RAN"))


def test_requeued_task_runs_only_for_the_rest_of_its_time(objfuzz, tmp_path):
    task = Cluster(tmp_path / "shared").task(0)
    task.prepare()
    task.note_seconds("7", 3599)
    flags = ["--tasks", "1", "--time", "1h", "--no-seeds", "--out", "shared", "--scratch", "scratch"]
    ended = objfuzz(
        "slurm", *flags, "--role", "task", env={"SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "0"}
    )
    assert ended.returncode == 0 and "for 1 s" in ended.stderr
    assert task.seconds_done("7") >= 3600 and task.seconds_done("8") == 0


@pytest.mark.parametrize("name", ["100%j %", "back\\slash %j"])
def test_log_reaches_a_folder_whose_name_slurm_would_expand(slurm, tmp_path, name):
    (logs := tmp_path / name / "logs").mkdir(parents=True)
    flag = _log_flag(Namespace(out=logs.parent), "%j.log")
    slurm("sbatch", "--wait", "--mem=10M", f"--chdir={logs.parent}", flag, "--wrap=echo ran")
    assert [path.read_text() for path in logs.iterdir()] == ["ran\n"]


def test_refusals_name_their_cause(slurm, objfuzz, tmp_path):
    ended = objfuzz(
        "slurm", "--tasks", "1", "--out", "new", "--sbatch=--partition=none", env=slurm.environment
    )
    assert ended.returncode == 2 and "invalid partition" in ended.stderr.splitlines()[-1]
    (tmp_path / "mine/.git").mkdir(parents=True)
    ended = objfuzz("slurm", "--tasks", "1", "--out", "mine", env=slurm.environment)
    assert ended.returncode == 2 and "holds other files" in ended.stderr
    assert [path.name for path in (tmp_path / "mine").iterdir()] == [".git"]


def test_jobs_on_another_cluster_are_found_and_the_collector_waits_for_the_array_alone(objfuzz, tmp_path):
    """One node cannot be two clusters, so these stand-ins answer as Slurm's manual says."""
    answers = {"sbatch": "echo '7;far'", "squeue": '[ -n "$SQUEUE_USERS" ] || printf "CLUSTER: far\\n7\\n"'}
    for name, answer in answers.items():
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" >> {name}.log\n{answer}\n')
        (tmp_path / name).chmod(0o755)
    settings = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SQUEUE_USERS": "nobody"}
    theirs = ["-Mnear,far", "--dep=afterok:3", "-a", "0-1%1", "--account=lab"]
    flags = ["--tasks", "2", "--out", "shared", *(f"--sbatch={option}" for option in theirs)]
    assert objfuzz("slurm", *flags, env=settings).returncode == 0
    array, collector = (tmp_path / "sbatch.log").read_text().splitlines()
    assert array.endswith(" ".join(theirs))
    assert collector.endswith("%j.log -Mnear,far --account=lab --dependency=afterany:7 --clusters=far")
    assert "job 7 still uses it" in objfuzz("slurm", *flags, env=settings).stderr
    assert {"--all", "--clusters=far"} <= set((tmp_path / "squeue.log").read_text().split())


def test_exchange_catches_up_after_the_shared_disk_was_full(tmp_path, monkeypatch):
    def fail(path, contents):
        raise UserError(f"cannot write {path}: No space left on device")

    cluster = Cluster(tmp_path / "shared")
    with Campaign.acquire(tmp_path / "local") as local:
        exchange = Exchange(local, cluster.task(0), [], "7", 60)
        name = Corpus(local).add(programs.EMPTY)
        with monkeypatch.context() as patch:
            patch.setattr("harness.campaign.cluster.write_whole", fail)
            exchange.advance(None)
        assert published(cluster, 0) == set()
        exchange.publish()
    assert published(cluster, 0) == {name}


def test_missing_or_damaged_pack_hides_no_later_one(tmp_path):
    task = Cluster(tmp_path).task(0)
    task.prepare()
    for number in range(4):
        task.add_pack([bytes([number])])
    (tmp_path / "tasks/0/packs/0.zip").unlink()
    (tmp_path / "tasks/0/packs/2.zip").write_bytes(b"PK")
    assert list(Cluster(tmp_path).task(0).packs()) == [[b"\1"], [b"\3"]]


@pytest.mark.parametrize("tasks", [1, 2, 3, 32, 1000])
def test_every_task_is_read_by_as_few_as_it_reads(tasks):
    read = [other for index in range(tasks) for other in neighbours(index, tasks)]
    assert {read.count(index) for index in range(tasks)} == {len(neighbours(0, tasks))}
    assert min(1, tasks - 1) <= len(neighbours(0, tasks)) <= 3
