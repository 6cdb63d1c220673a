import pytest
from click.testing import CliRunner
from query_index import make_query_index

from thes.cli import main


@pytest.fixture(scope="session")
def query_index(tmp_path_factory):
    return make_query_index(tmp_path_factory.mktemp("query")).folder


@pytest.fixture
def run_cli(query_index):
    """A function that runs a command in-process, on `query_index` by default."""

    def invoke_command(*arguments, **settings):
        runner = CliRunner(env={"THES_INDEX": str(query_index), "COLUMNS": "80"})
        return runner.invoke(main, list(map(str, arguments)), catch_exceptions=False, **settings)

    return invoke_command
