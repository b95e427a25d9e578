//! `neroli native-messaging`, which speaks translateLocally's protocol on standard input and output.

mod browsers;
mod frames;
mod install;
mod models;
mod translate;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::frames::Answer;
use self::translate::Session;
use crate::arguments::NativeMessaging;
use crate::failure::Failure;

#[derive(Deserialize)]
struct Request {
    #[serde(rename = "id")]
    _id: i64,
    command: String,
    data: serde_json::Map<String, Value>,
}

/// At the end of the input, it answers what is pending and then returns.
pub fn run(arguments: &NativeMessaging) -> Result<(), Failure> {
    if arguments.install {
        return install::install(arguments);
    }
    if arguments.uninstall {
        return install::uninstall();
    }
    let (mut session, mut input) = (Session::new(arguments)?, std::io::stdin().lock());
    std::thread::scope(|threads| {
        while let Some(message) = frames::read(&mut input)? {
            let message: Result<Value, _> = serde_json::from_slice(&message);
            let id = message
                .as_ref()
                .ok()
                .and_then(|message| message["id"].as_i64())
                .unwrap_or(-1);
            let answer = Answer {
                id,
                is_for_browser: !arguments.from_browser.is_empty(),
            };
            let start = |Request { command, data, .. }| {
                match command.as_str() {
                    "Translate" => session.translate(parse(data.into())?, answer)?,
                    // The extension starts with this. Threads and the cache are set when the host is installed.
                    "Configure" => answer.finish(Ok(true.into())),
                    // These may wait for the network, which must not hold up translation.
                    "ListModels" => {
                        let request = parse(data.into())?;
                        threads
                            .spawn(move || answer.finish(models::list(&arguments.store, request)));
                    }
                    "DownloadModel" => {
                        let request = parse(data.into())?;
                        threads.spawn(move || {
                            answer.finish(models::download(&arguments.store, request, answer))
                        });
                    }
                    _ => {
                        return Err(
                            "Unrecognised message command. Give Configure, Translate, ListModels or DownloadModel."
                                .to_owned(),
                        );
                    }
                }
                Ok(())
            };
            let request = message
                .map_err(|error| format!("The message is not JSON: {error}"))
                .and_then(parse);
            if let Err(error) = request.and_then(start) {
                answer.finish(Err(error));
            }
        }
        Ok(())
    })
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_json::from_value(value).map_err(|error| format!("The message is malformed: {error}"))
}
