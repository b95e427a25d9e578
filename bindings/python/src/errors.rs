//! From Rust's errors to the classes of `neroli.errors`.

use pyo3::PyErr;

pub mod class {
    macro_rules! import {
        ($($name:ident),*) => { $(pyo3::import_exception!(neroli.errors, $name);)* };
    }
    import!(
        Error,
        DocumentError,
        DownloadError,
        ForkError,
        LanguageError,
        ModelError,
        SettingError
    );
}

pub fn of_library(error: neroli::Error) -> PyErr {
    use neroli::Error::*;
    let message = error.to_string();
    match error {
        Io { .. } | File { .. } => class::ModelError::new_err(message),
        Document { line, .. } => class::DocumentError::new_err((message, line)),
        Unreadable(_) | TooLarge(_) => class::DocumentError::new_err(message),
        Setting(_) => class::SettingError::new_err(message),
        _ => class::Error::new_err(message),
    }
}

pub fn of_hub(error: neroli_hub::Error) -> PyErr {
    use neroli_hub::Error::*;
    let message = error.to_string();
    match error {
        Model(error) => of_library(error),
        Encoding(cause) => class::DocumentError::new_err((message, cause.line)),
        UnknownLanguage { .. } | Undetected | NoRoute { .. } => {
            class::LanguageError::new_err(message)
        }
        Offline { .. } | Unreachable { .. } | Refused { .. } => {
            class::DownloadError::new_err(message)
        }
        Setting(_) => class::SettingError::new_err(message),
        _ => class::ModelError::new_err(message),
    }
}

pub fn of_setting(error: impl ToString) -> PyErr {
    class::SettingError::new_err(error.to_string())
}
