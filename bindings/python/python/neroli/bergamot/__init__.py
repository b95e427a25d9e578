"""Bergamot's Python API, on Neroli: `from neroli import bergamot` replaces `import bergamot`.

Offsets count UTF-8 bytes here, as they do in Bergamot.
"""

from .. import __version__
from . import _bergamot
from ._bergamot import (
    FAITHFUL,
    SPACE,
    AnnotatedText,
    ByteRange,
    ConcatStrategy,
    Response,
    ResponseOptions,
    Service,
    ServiceConfig,
    TranslationModel,
    VectorResponse,
    VectorString,
)
from ._repository import REPOSITORY

__all__ = [
    "FAITHFUL",
    "REPOSITORY",
    "SPACE",
    "AnnotatedText",
    "ByteRange",
    "ConcatStrategy",
    "Response",
    "ResponseOptions",
    "Service",
    "ServiceConfig",
    "TranslationModel",
    "VectorResponse",
    "VectorString",
    "__version__",
    "_bergamot",
]
