//! `neroli serve`.

use std::io::{Write, stderr};
use std::net::TcpListener;
use std::time::Duration;

use neroli::Service;
use neroli_server::{Limits, Settings};

use crate::arguments::Serve;
use crate::failure::Failure;
use crate::input::Input;

pub fn run(mut arguments: Serve) -> Result<(), Failure> {
    arguments.store.offline |= !arguments.allow_download;
    let mut service = Service::builder();
    if let Some(threads) = arguments.threads {
        service = service.workers(threads);
    }
    if let Some(sentences) = arguments.cache_size {
        service = service.cache_size(sentences);
    }
    let settings = Settings {
        hub: arguments.store.hub()?,
        service,
        allow_download: arguments.allow_download,
        shortlist: !arguments.no_shortlist,
        api_keys: api_keys(&arguments)?,
        limits: Limits {
            body_bytes: arguments.max_body << 10,
            text_characters: arguments.max_text,
            requests: arguments.max_queue,
            read_time: Duration::from_secs(arguments.read_timeout as u64),
            model_bytes: u64::from(arguments.memory_budget) << 20,
        },
    };
    if !arguments.allow_download && settings.hub.installed()?.is_empty() {
        let folder = settings.hub.models_dir().display();
        log::warn!("{folder} has no models; run `neroli models download de-en`, or give --allow-download");
    }
    let failed = |cause| Failure::Serve { address: format!("{}:{}", arguments.host, arguments.port), cause };
    let listener = TcpListener::bind((arguments.host.as_str(), arguments.port)).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    // The server goes on without a stderr.
    let announce = || drop(writeln!(stderr(), "neroli: listening on http://{address}"));
    neroli_server::serve(listener, settings, announce).map_err(failed)
}

fn api_keys(arguments: &Serve) -> Result<Vec<String>, Failure> {
    let file = arguments.api_keys_file.as_deref().map(|path| Input::open(Some(path), None)?.read_all()).transpose()?;
    let listed = file.iter().flat_map(|text| text.split(['\n', '\r', '\u{FEFF}']));
    let keys = listed.chain(arguments.api_key.iter().map(String::as_str)).map(str::trim).filter(|key| !key.is_empty());
    let keys: Vec<String> = keys.map(str::to_owned).collect();
    if keys.is_empty() && (file.is_some() || !arguments.api_key.is_empty()) {
        return Err(Failure::Usage("the list of API keys is empty; add a key, or leave the option out".to_owned()));
    }
    Ok(keys)
}
