import gzip
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import dask.bag
import dask.dataframe
import pandas
import pyarrow
import pyarrow.parquet
import pytest
from conftest import EN_PT, LINES, ROOT, command, numbered
from distributed import Client

import neroli.dask


def corpus(*arguments):
    words = [command("neroli-corpus"), *arguments, "--model", EN_PT]
    return subprocess.Popen(words, stderr=subprocess.PIPE, text=True)


def finish(process, status=0):
    messages = process.communicate(timeout=300)[1]
    assert process.returncode == status, messages
    return messages


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes, with no nanny to restart them."""
    file = tmp_path / "scheduler.json"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    dask_command = [sys.executable, "-m", "dask"]
    processes = [subprocess.Popen([*dask_command, "scheduler", "--port", "0", *loopback])]
    processes += [subprocess.Popen([*dask_command, "worker", "--no-nanny", "--nthreads", "1", *loopback]) for _ in "ab"]
    try:
        with Client(scheduler_file=str(file)) as client:
            client.wait_for_workers(2, timeout=120)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_killed_worker_changes_nothing(cluster, translator, tmp_path):
    source, output, lines = tmp_path / "in", tmp_path / "out", numbered(1800)
    source.mkdir()
    texts = ["\n".join(lines[number::6]) + "\n" for number in range(6)]
    for number, text in enumerate(texts):
        (source / f"{number}.txt").write_text(text)
    victim, process = next(iter(cluster.run(os.getpid).items()))
    job = corpus(source, output, "--scheduler", cluster.scheduler.address, "--piece-size", "8")
    while job.poll() is None and not (list(output.glob("*.txt")) and cluster.processing()[victim]):
        time.sleep(0.01)
    assert job.poll() is None
    os.kill(process, signal.SIGKILL)

    assert "6 files written (1800 rows" in finish(job)
    assert [path.read_text() for path in sorted(output.glob("*.txt"))] == translator.translate(texts)
    assert list(cluster.run(lambda: len(sys.modules["neroli._engine"]._kept)).values()) == [1]
    assert sorted(path.name for path in output.glob(".*")) == [".neroli-corpus.json", ".neroli-finished"]
    assert len(list(output.iterdir())) == 8


def test_the_manuals_commands(cluster, tmp_path):
    for folder in ("news", "crawl"):
        (tmp_path / folder).mkdir()
    (tmp_path / "news/a.txt").write_text("Thank you.\n")
    (tmp_path / "crawl/a.jsonl").write_text('{"body": "Thank you."}\n')
    lines = re.findall(r"^neroli-corpus .*", (ROOT / "docs/python.md").read_text(), re.MULTILINE)
    assert lines
    for line in lines:
        # The manual's scheduler is somebody else's, so this test's own takes its place.
        local_line = re.sub(r"tcp://\S+", cluster.scheduler.address, line)
        name, source, output, *options = shlex.split(local_line, comments=True)
        subprocess.run([command(name), source, output, *options], cwd=tmp_path, check=True, timeout=300)
        [translated] = (tmp_path / output).glob("a.*")
        assert "Muito obrigado." in translated.read_text()


def test_frames_and_bags(cluster, translator):
    cells = [LINES[0], None, "", 7, *LINES[1:]]
    expected = [translator.translate(cell) if isinstance(cell, str) else None for cell in cells]
    with dask.config.set({"dataframe.convert-string": False}):
        table = pandas.DataFrame({"text": pandas.Series(cells, dtype=object), "id": range(len(cells))})
        frame = dask.dataframe.from_pandas(table, npartitions=3)
        for scheduler in (cluster, "threads"):
            with pytest.warns(neroli.dask.BadRowWarning, match="partition 0, row 3: a text is a str, not int"):
                result = neroli.dask.translate_column(frame, "text", translator).compute(scheduler=scheduler)
            assert [None if cell is pandas.NA else cell for cell in result.translation] == expected
            assert list(result.id) == list(table.id)
    with pytest.warns(neroli.dask.BadRowWarning):
        assert neroli.dask.translate_bag(dask.bag.from_sequence(cells, npartitions=4), translator).compute() == expected
    with pytest.raises(KeyError, match="'text', 'id'"):
        neroli.dask.translate_column(frame, "txet", translator)


def test_every_kind_of_file_with_bad_rows_and_a_rerun(translator, tmp_path):
    source, output = tmp_path / "in", tmp_path / "out"
    (source / "more").mkdir(parents=True)
    thanks = translator.translate("Thank you.")
    (source / "a.txt").write_bytes(b"\xef\xbb\xbfThank you.\r\n\r\ncaf\xe9\r\nThank you.")
    (source / "empty.txt").touch()
    rows = ['{"n": 1.10, "text": "Thank you."}', '{"text": null}', "{oops", '{"text": "\\ud800"}', "", '{"txt": "a"}']
    (source / "more/b.JSONL.gz").write_bytes(gzip.compress("\n".join(rows).encode()))
    cells = [None, "", *LINES]
    table = pyarrow.table({"id": pyarrow.array(range(len(cells)), pyarrow.int8()), "text": cells})
    pyarrow.parquet.write_table(table, source / "c.parquet", row_group_size=5)
    (source / "d.parquet").write_text("not Parquet")

    messages = finish(corpus(source, output, "--workers", "1", "--piece-size", "1"), status=1)
    for place in ("a.txt:3: it is not UTF-8", "gz:3: it is not JSON", "gz:4: ", "gz:6: it has no field", "d.parquet: "):
        assert place in messages
    assert (output / "a.txt").read_bytes() == (source / "a.txt").read_bytes().replace(b"Thank you.", thanks.encode())
    assert (output / "empty.txt").read_bytes() == b""
    written = gzip.decompress((output / "more/b.JSONL.gz").read_bytes()).decode().split("\n")
    assert written[0] == f'{{"n": 1.10, "text": "Thank you.", "translation": {json.dumps(thanks)}}}'
    assert written[1:3] + written[4:] == ['{"text": null, "translation": null}', "{oops", *rows[4:]]
    result = pyarrow.parquet.read_table(output / "c.parquet")
    assert result.drop_columns("translation") == table
    assert result["translation"].to_pylist() == [None, "", *translator.translate(LINES)]

    (source / "d.parquet").unlink()
    assert "0 files written, 4 already finished" in finish(corpus(source, output))
    assert "other settings" in finish(corpus(source, output, "--raw"), status=1)
    assert "holds the input" in finish(corpus(source, source), status=1)


def test_a_changed_input_is_done_again_and_a_row_without_a_model_is_only_bad(tmp_path):
    source, output = tmp_path / "in" / "a.txt", tmp_path / "out"
    source.parent.mkdir()
    words = [command("neroli-corpus"), source.parent, output, "--to", "pt", "--offline", "--workers", "1"]

    def run():
        return finish(subprocess.Popen([*words, "--models-dir", EN_PT.parent], stderr=subprocess.PIPE, text=True))

    source.write_text("The red car is very fast.\nDas rote Auto ist sehr schnell und steht vor dem Haus.\n")
    told = run()
    assert "a.txt:2: " in told and "%|" not in told
    assert "earlier runs found 1 bad rows" in run()
    source.write_text("The house is very big.\n")
    run()
    assert (output / "a.txt").read_text() == "A casa é muito grande.\n"
