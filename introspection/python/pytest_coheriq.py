# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs a library's own tests against an engine: `pytest --coheriq-engine DOMAIN=ENGINE`.

pytest loads this module in every run, so it imports the package only when it is needed.
"""

import os

import pytest

_choices = pytest.StashKey[dict[str, str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("coheriq").addoption(
        "--coheriq-engine",
        action="append",
        default=[],
        metavar="DOMAIN=ENGINE",
        help="run the tests with this engine enabled; may be given once for each domain",
    )


def _enable(domain: str, engine: str, *, is_last_try: bool) -> None:
    from coheriq._activation import enable_known
    from coheriq._lookup import import_domain

    import coheriq

    try:
        if is_last_try:
            import_domain(domain)
        enable_known(domain, engine)
    except (Exception, SystemExit) as error:
        # A conftest.py or a test module may yet define what is missing.
        if is_last_try:
            reason = str(error) if isinstance(error, coheriq.CoheriqError) else repr(error)
            raise pytest.UsageError(f"--coheriq-engine {domain}={engine}: {reason}") from error


def _variable_of(domain: str) -> str | None:
    from coheriq._core import native

    return native.get_engine_variable(domain)


def _export(config: pytest.Config, domain: str) -> None:
    """Keeps the processes that tests start from passing on the reference, unnoticed."""
    from coheriq._source import source

    import coheriq

    variable, engine = _variable_of(domain), coheriq.active_engine(domain)
    if variable is not None and engine is not None:
        patch = pytest.MonkeyPatch()
        patch.setenv(variable, engine)
        earlier = map(os.environb.get, (b"PYTHONPATH", b"COHERIQ_ADOPT"))
        pairs = map(os.fsdecode, source.list_adoption_variables([domain], *earlier))
        for name in pairs:
            patch.setenv(name, next(pairs))
        config.add_cleanup(patch.undo)


def _request(config: pytest.Config, texts: list[str]) -> None:
    choices = config.stash[_choices] = {}
    for text in texts:
        from coheriq._candidate import requested_engines
        from coheriq._lookup import split_choice

        domain, engine = split_choice(text)
        if not domain or not engine:
            raise pytest.UsageError(f"--coheriq-engine takes DOMAIN=ENGINE, not {text!r}")
        if choices.setdefault(domain, engine) != engine:
            raise pytest.UsageError(f"--coheriq-engine names two engines for {domain!r}")

        # This catches a Python domain that is used as soon as it is imported.
        requested_engines[domain] = engine
        _enable(domain, engine, is_last_try=False)


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    _request(early_config, getattr(early_config.known_args_namespace, "coheriq_engine", []))


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "coheriq_xfail(domain, engine, *, reason, raises, strict, run): expect the test to fail "
        "when the engine is in the domain's active lineage",
    )
    _request(config, config.getoption("coheriq_engine"))


def pytest_report_header(config: pytest.Config) -> list[str]:
    return [f"coheriq engine: {domain}={name}" for domain, name in config.stash[_choices].items()]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config) -> None:
    for domain, engine in config.stash[_choices].items():
        _enable(domain, engine, is_last_try=True)
        _export(config, domain)


def _runs_on(domain: str, engine: str) -> bool:
    from coheriq._core import native

    import coheriq

    if coheriq.active_engine(domain) is None:
        variable = _variable_of(domain)
        if variable is not None and os.environ.get(variable):
            coheriq.enable_engine(domain, os.environ[variable])

    active = coheriq.active_engine(domain) or coheriq.REFERENCE
    # Every lineage ends in the reference.
    return engine == active or engine in native.active_lineage(domain)[:-1]


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    for marker in list(item.iter_markers("coheriq_xfail")):
        if len(marker.args) != 2 or not all(isinstance(name, str) for name in marker.args):
            pytest.fail("coheriq_xfail takes the names of a domain and an engine", pytrace=False)

        domain, engine = marker.args
        if _runs_on(domain, engine):
            options = {"reason": f"fails with {domain}={engine}", **marker.kwargs}
            item.add_marker(pytest.mark.xfail(**options))
