import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support.processes import run_linkmill

PACKAGES = {"services": "services", "shared": "shared", "ontology": "ontology", "examples": "examples"}
PACKAGES["protos/linkmill/v1"] = "v1"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory, request):
    """The wheel, built by way of the source distribution."""
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, request.config.rootpath]
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_every_file_of_the_product(unpacked, request):
    for source, package in PACKAGES.items():
        folder = request.config.rootpath / source
        for path in folder.rglob("[!.]*.*"):
            assert path.suffix == ".pyc" or (unpacked / "linkmill" / package / path.relative_to(folder)).exists(), path


def test_the_demo_runs_from_the_wheel_alone(unpacked, tmp_path):
    # Without `site`, Python reads no .pth file, and so does not find the checkout.
    done = run_linkmill(
        "demo",
        cwd=tmp_path,
        command=(sys.executable, "-S", "-m", "linkmill.services.cli"),
        env={"PYTHONPATH": f"{unpacked}:{sysconfig.get_path('purelib')}"},
    )
    assert "closeMatch" in done.stdout
