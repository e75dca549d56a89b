import pytest

import contractc


@pytest.fixture
def contract(project):
    """Compile text as `main.contract`, to a Result."""

    def compile_(text, *others, **settings):
        project.write("main.contract", text)
        project.forget_modules()
        return contractc.compile(["main.contract", *others], root=project.root, **settings)

    return compile_
