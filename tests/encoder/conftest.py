import pytest
from encoder_models import write_encoder_model


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("THES_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def model_directory(tmp_path):
    return write_encoder_model(tmp_path / "model", "mpnet", dense_size=128, normalize=True)
