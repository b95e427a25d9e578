"""Private, on-device machine translation with the models of Firefox Translations.

import neroli

translator = neroli.Translator("en", "pt")
print(translator.translate("The weather is nice today."))
"""

from ._native import VERSION
from .columns import Row
from .errors import (
    DocumentError,
    DocumentWarning,
    DownloadError,
    Error,
    ForkError,
    LanguageError,
    ModelError,
    SettingError,
)
from .options import DetailOptions, Glossary, Memory, Options
from .response import Alternative, AnnotatedText, Quality, Repair, Response, Sentence, Span, WordLink, WordQuality
from .translator import Translator

__version__: str = VERSION
__all__ = [
    "Alternative",
    "AnnotatedText",
    "DetailOptions",
    "DocumentError",
    "DocumentWarning",
    "DownloadError",
    "Error",
    "ForkError",
    "Glossary",
    "LanguageError",
    "Memory",
    "ModelError",
    "Options",
    "Quality",
    "Repair",
    "Response",
    "Row",
    "Sentence",
    "SettingError",
    "Span",
    "Translator",
    "WordLink",
    "WordQuality",
]
