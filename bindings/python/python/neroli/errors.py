"""What Neroli raises. Each message gives the place, the cause and the remedy."""


class Error(RuntimeError):
    """The base of all of Neroli's exceptions."""


class SettingError(Error, ValueError):
    """An option, a setting, a glossary or a memory cannot be honoured."""


class LanguageError(Error, ValueError):
    """A language is unknown or cannot be detected, or no model translates the pair."""


class ModelError(Error):
    """A model's file or config is missing, damaged or does not fit the others."""


class DownloadError(Error):
    """A model is not installed, and cannot be downloaded."""


class DocumentError(Error, ValueError):
    """A document is not valid in its format, is encrypted, or is of a kind that is not read. `line` counts from 1."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class ForkError(Error):
    """A child process asked for a translation that its parent had started."""


class DocumentWarning(UserWarning):
    """What the user of a translated file should know, such as text that had to stay as it was."""
