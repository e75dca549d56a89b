"""Node must find `valibot`, and before version 22.13 also `esbuild`: set NODE_PATH to a folder that has them."""

from contractc_valibot import EMITTER

from contractc import testing


def test_it_conforms():
    testing.assert_conforms(EMITTER)


def test_it_passes_the_corpus():
    testing.assert_agrees(EMITTER)
