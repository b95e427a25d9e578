//! `neroli serve`.

mod lists;

use std::io::{Write, stderr};
use std::net::TcpListener;
use std::time::Duration;

use neroli::Service;
use neroli_server::{Limits, Settings};

use self::lists::ListFiles;
use crate::arguments::Serve;
use crate::failure::Failure;

pub fn run(mut arguments: Serve) -> Result<(), Failure> {
    arguments.store.offline |= !arguments.allow_download;
    let mut service = Service::builder();
    if let Some(threads) = arguments.threads {
        service = service.workers(threads);
    }
    if let Some(sentences) = arguments.cache_size {
        service = service.cache_size(sentences);
    }
    let files = ListFiles {
        keys: arguments.api_key,
        keys_file: arguments.api_keys_file,
        glossaries: arguments.glossary,
        memories: arguments.memory,
    };
    let mut allowed_hosts = arguments.allow_host;
    // The name that it listens on is its own.
    allowed_hosts.extend(arguments.host.parse().ok());
    let settings = Settings {
        hub: arguments.store.hub()?,
        service,
        allow_download: arguments.allow_download,
        shortlist: !arguments.no_shortlist,
        lists: files.read()?,
        reload: Box::new(move || files.read().map_err(|failure| failure.to_string())),
        glossaries_dir: arguments
            .glossaries_dir
            .or_else(|| Some(neroli_hub::data_folder()?.join("glossaries"))),
        url_prefix: arguments.url_prefix.unwrap_or_default(),
        allowed_hosts,
        limits: Limits {
            body_bytes: arguments.max_body << 10,
            text_characters: arguments.max_text,
            requests: arguments.max_queue,
            read_time: Duration::from_secs(arguments.read_timeout as u64),
            model_bytes: u64::from(arguments.memory_budget) << 20,
        },
    };
    let failed = |cause| Failure::Serve {
        address: format!("{}:{}", arguments.host, arguments.port),
        cause,
    };
    let listener = TcpListener::bind((arguments.host.as_str(), arguments.port)).map_err(failed)?;
    let address = format!(
        "{}{}",
        listener.local_addr().map_err(failed)?,
        settings.url_prefix.as_str()
    );
    // The server goes on without a stderr. One write keeps the line whole for a program that waits for it.
    let announce =
        || drop(stderr().write_all(format!("neroli: listening on http://{address}\n").as_bytes()));
    neroli_server::serve(listener, settings, announce).map_err(failed)
}
