"""A plugin for `--dist each`: each worker gets folders of its own, so none is imported twice."""

from pathlib import Path

# Of about equal cost. The first has all the rest. It and the third import torch, and of two workers
# one gets both.
SHARDS = [Path(__file__).parents[1] / folder for folder in ("", "play", "okey_env", "agents")]


def is_another_workers(path, config):
    if not hasattr(config, "workerinput"):
        return False
    owner = max(index * path.is_relative_to(shard) for index, shard in enumerate(SHARDS))
    return config.workerinput["workerid"] != f"gw{owner % config.workerinput['workercount']}"


def pytest_ignore_collect(collection_path, config):
    return (collection_path.is_file() and is_another_workers(collection_path, config)) or None


def pytest_collection_modifyitems(config, items):
    """A file that is named on the command line cannot be ignored."""
    items[:] = [item for item in items if not is_another_workers(item.path, config)]


class Total:
    """xdist takes one worker's count for the whole, and a count of 0 would fail the run."""

    def __init__(self, session):
        self.session, self.count = session, 0

    def pytest_xdist_node_collection_finished(self, ids):
        self.count += len(ids)

    def pytest_runtest_logstart(self):
        self.session.testscollected = self.count


def pytest_sessionstart(session):
    if session.config.pluginmanager.has_plugin("dsession"):
        session.config.pluginmanager.register(Total(session))
