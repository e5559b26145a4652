import asyncio
import os
import subprocess
import sys

import psutil
import pytest

from semcrawl.engine.workers.pool import AnalysisPool, started_early
from semcrawl.parse import Unreadable
from semcrawl.settings import Settings
from semcrawl.topic.storage import save_topic
from tests.support.crawls import OWL
from tests.support.relevance import analyser, fetched, topic_of
from tests.support.web import html

PAGES = [fetched(html(f"Note {n}", OWL, {f"/{n}": "heron"})) for n in range(60)]


@pytest.fixture
def with_pool(tmp_path):
    def run(work, whole=True):
        save_topic(topic := topic_of(), tmp_path / "topic")
        pool = AnalysisPool(topic, tmp_path / "topic", Settings(workers=2), None, whole)
        try:
            return asyncio.run(work(pool))
        finally:
            pool.close()

    return run


async def all_at_once(pool, pages=PAGES):
    return await asyncio.gather(*map(pool.analyse, pages), return_exceptions=True)


def test_each_page_of_a_batch_gets_its_own_analysis_or_its_own_fault(with_pool):
    picture = fetched("GIF89a", headers={"content-type": "image/gif"})
    results = with_pool(lambda pool: all_at_once(pool, [*PAGES[:30], picture, *PAGES[30:]]))
    assert isinstance(results.pop(30), Unreadable)
    for result, expected in zip(results, map(analyser(topic_of()).analyse, PAGES), strict=True):
        assert (result.document, result.hits) == (expected.document, expected.hits)


def test_what_is_stored_comes_back_also_for_a_strategy_that_reads_no_text(with_pool):
    result = with_pool(lambda pool: pool.analyse(PAGES[0]), whole=False)
    expected = analyser(topic_of()).analyse(PAGES[0])
    assert not result.document.text and not result.hits
    assert result.mentions and (result.text, result.mentions) == (expected.text, expected.mentions)
    assert result.document.links == expected.document.links


def test_a_worker_that_dies_costs_no_page(with_pool):
    async def with_a_death(pool):
        await all_at_once(pool)
        worker, *_ = pool._shared._executor._processes
        assert psutil.Process(worker).ppid() == os.getpid()
        psutil.Process(worker).kill()
        return await all_at_once(pool)

    titles = [result.document.title for result in with_pool(with_a_death)]
    assert titles == [f"Note {n}" for n in range(60)]


def test_processes_that_were_started_before_there_was_a_topic_analyse_by_it(tmp_path):
    with started_early(settings := Settings(workers=2)) as processes:
        workers = [*map(psutil.Process, processes._executor._processes)]
        save_topic(topic := topic_of(), tmp_path / "topic")
        pool = AnalysisPool(topic, tmp_path / "topic", settings, None, started=processes)
        results = asyncio.run(all_at_once(pool))
        assert {worker.pid for worker in workers} == {*pool._shared._executor._processes}
    assert [result.hits for result in results] == [analyser(topic).analyse(p).hits for p in PAGES]
    assert len(workers) == 2 and not any(worker.is_running() for worker in workers)


@pytest.mark.parametrize(
    "changes", [{}, {"per_host": 16, "max_pages": 50}, {"per_host": 16, "workers": 1}]
)
def test_no_process_is_started_early_for_a_crawl_that_may_need_none(changes):
    with started_early(Settings(**changes)) as processes:
        assert processes is None


def test_a_worker_starts_without_the_settings_library():
    modules = ["engine.workers.processes", "analysis.annotate.annotator", "parse.html"]
    modules += ["analysis.relevance.classifier", "registry.plugin"]
    imports = ", ".join(f"semcrawl.{module}" for module in modules)
    script = f"import sys, {imports}; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
