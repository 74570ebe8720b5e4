import pytest

from meant.parse import batching as stages

V1 = "3:cpuset:/\n2:cpu,cpuacct:/docker/ab\n0::/"


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/", {"cpu.max": "max 100000"}, []),
        ("0::/a/b:c", {"a/b:c/cpu.max": "max 100000", "a/cpu.max": "20000 100000"}, [1]),
        (V1, {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, [3]),
        (V1, {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_a_cpu_quota_is_read_from_the_control_group(tmp_path, groups, files, cores):
    for name, text in {
        "proc/self/cgroup": groups,
        **{f"sys/fs/cgroup/{n}": t for n, t in files.items()},
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert list(stages.cpu_quotas(tmp_path)) == cores


def test_the_quota_bounds_the_cores(monkeypatch):
    monkeypatch.setattr(stages.os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(stages, "cpu_quotas", lambda: [8, 3])
    assert stages.usable_cores() == 3
