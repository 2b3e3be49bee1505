"""A real Dask scheduler and workers, as separate programs that listen on loopback alone."""

import json
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import benchmark_bots as bots
import pytest

from agents.benchmark import WorkerError, benchmark, league
from okey_env import AgentError

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = []

    def start(program, *arguments):
        folder = tmp_path_factory.mktemp(program)
        process = subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments],
            cwd=folder,
            env=bots.environment(TMPDIR=str(folder)),
            stderr=subprocess.DEVNULL,
        )
        started.append(process)
        return SimpleNamespace(process=process, folder=folder)

    def add_worker():
        return start("worker", address, "--no-nanny", "--nthreads", "1")

    try:
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        card = scheduler.folder / "scheduler.json"
        bots.wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        yield SimpleNamespace(address=address, scheduler=scheduler, add_worker=add_worker)
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def workers(cluster):
    both = [cluster.add_worker(), cluster.add_worker()]
    with distributed.Client(cluster.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    return both


def test_an_unreachable_cluster_is_reported_before_any_work(monkeypatch):
    monkeypatch.setattr("agents.benchmark.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(WorkerError, match=f"cannot reach a Dask scheduler at {address}"):
            benchmark("easy", "easy", cluster=address, progress=bots.stop_after(0))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(WorkerError, match='"cluster" extra'):
        benchmark("easy", "easy", cluster="tcp://127.0.0.1:1")


def test_a_cluster_without_workers_is_reported(monkeypatch):
    monkeypatch.setattr("agents.benchmark.cluster.FIRST_WORKER_SECONDS", 0)
    empty = distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    with empty, pytest.raises(WorkerError, match="has no workers"):
        benchmark("easy", "easy", cluster=empty.scheduler_address)


def test_weights_travel_and_a_killed_worker_changes_nothing(cluster, workers, tmp_path):
    weights = bots.write_weights(tmp_path / "agent.safetensors", 1)
    pairing, victim = (weights, "benchmark_bots:Gated"), workers[0]
    expected = benchmark(*pairing, deals=6, records=tmp_path / "alone")
    (victim.folder / "hold").touch()

    def kill_in_mid_chunk():
        try:
            bots.wait_for((victim.folder / "held").exists)
        finally:
            victim.process.kill()

    with ThreadPoolExecutor() as threads:
        killing = threads.submit(kill_in_mid_chunk)
        result = benchmark(
            *pairing,
            deals=6,
            records=tmp_path / "shared",
            cluster=cluster.address,
            progress=lambda *_: weights.unlink(missing_ok=True),  # Before any chunk is sent.
        )
        killing.result()
    assert result == expected
    assert (tmp_path / "shared").read_bytes() == (tmp_path / "alone").read_bytes()


@pytest.mark.usefixtures("workers")
class TestWithWorkers:
    def test_a_function_that_no_worker_can_import_travels_whole(self, cluster):
        def lowest(view):
            return view.legal_actions[0]

        result = benchmark(lowest, "easy", deals=3, cluster=cluster.address)
        assert result == benchmark(lowest, "easy", deals=3)

    def test_leads_and_luck_are_the_same(self, cluster):
        options = {"against": "easy", "luck": True, "chunk": 2, "deals": 3}
        agents = ["hard", "normal"]
        assert league(agents, cluster=cluster.address, **options) == league(agents, **options)

    def test_a_failure_is_saved_by_the_caller(self, cluster, monkeypatch, tmp_path):
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
        said = rf"seed={bots.DOOMED_DEAL}(.|\n)*in {re.escape(str(tmp_path))}"
        with pytest.raises(AgentError, match=said):
            benchmark("benchmark_bots:Raising", "easy", deals=20, cluster=cluster.address)

    def test_a_module_that_workers_lack_is_named(self, cluster, monkeypatch, tmp_path):
        (tmp_path / "only_here.py").write_text("def bot(view):\n    return view.legal_actions[0]")
        monkeypatch.syspath_prepend(tmp_path)
        with pytest.raises(WorkerError, match=r"only_here.*importable on every worker"):
            benchmark("only_here:bot", "easy", deals=1, cluster=cluster.address)

    def test_workers_with_another_okey_are_refused(self, cluster, monkeypatch):
        monkeypatch.setattr("agents.benchmark.workers.okey_version", lambda: "0.0.1")
        with pytest.raises(WorkerError, match=r"but this run uses 0\.0\.1"):
            benchmark("easy", "easy", deals=1, cluster=cluster.address)
