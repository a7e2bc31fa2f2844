from tests.evals.conftest import few_certificates, function, out, provider  # noqa: F401
