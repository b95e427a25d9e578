//! `neroli models`.

use neroli_hub::{Hub, Language, ModelInfo, Update};
use serde_json::{Value, json};

use crate::arguments::{Models, ModelsCommand, Selection};
use crate::failure::Failure;
use crate::output::Output;
use crate::progress::tell;
use crate::table;

pub fn run(arguments: &Models) -> Result<(), Failure> {
    let hub = arguments.store.hub()?;
    let print = |models: &[ModelInfo], text: String| match arguments.json {
        true => print_json(models.iter().map(to_json).collect()),
        false => Output::open(None)?.write(text.as_bytes()),
    };
    match &arguments.command {
        ModelsCommand::List {
            available,
            outdated,
            from,
            to,
        } => {
            let is_listed = |model: &ModelInfo| {
                is_between(model, from.as_ref(), to.as_ref()) && arguments.store.allows(model)
            };
            if *outdated {
                let mut updates = hub.updates()?;
                updates.retain(|update| is_listed(&update.installed));
                return print_updates(&updates, arguments.json);
            }
            let mut models = if *available {
                hub.available()?
            } else {
                hub.installed()?
            };
            if models.is_empty() && !available && !arguments.json {
                let folder = hub.models_dir().display();
                tell(format_args!(
                    "no models are in {folder}; see `neroli models list --available`"
                ));
            }
            models.retain(is_listed);
            print(&models, overview(&models, *available))
        }
        ModelsCommand::Update { names } => {
            let (named, mut updates) = (find_installed(&hub, arguments, names)?, hub.updates()?);
            updates.retain(|update| names.is_empty() || named.contains(&update.installed));
            updates.retain(|update| arguments.store.allows(&update.installed));
            update(&hub, updates, arguments.json)
        }
        ModelsCommand::Download(selection) => {
            let chosen = select(&hub, selection)?;
            let models = chosen
                .iter()
                .map(|model| hub.download(model))
                .collect::<Result<Vec<_>, _>>()?;
            print(&models, overview(&models, false))
        }
        ModelsCommand::Mirror { output, selection } => {
            let models = select(&hub, selection)?;
            hub.mirror(&models, output)?;
            print(
                &models,
                models
                    .iter()
                    .map(|model| format!("mirrored {}\n", model.name))
                    .collect(),
            )
        }
        ModelsCommand::Info(selection) => {
            let models = select(&hub, selection)?;
            print(
                &models,
                models.iter().map(details).collect::<Vec<_>>().join("\n"),
            )
        }
        ModelsCommand::Remove { names } => {
            let models = find_installed(&hub, arguments, names)?;
            models.iter().try_for_each(|model| hub.remove(model))?;
            print(
                &models,
                models
                    .iter()
                    .map(|model| format!("removed {}\n", model.name))
                    .collect(),
            )
        }
        ModelsCommand::Verify { names } => {
            let models = if names.is_empty() {
                hub.installed()?
            } else {
                find_installed(&hub, arguments, names)?
            };
            verify(&hub, &models, arguments.json)
        }
    }
}

/// A region or a script is no reason to leave a model out of a list.
fn is_between(model: &ModelInfo, from: Option<&Language>, to: Option<&Language>) -> bool {
    let is = |wanted: &Language, own: &Language| {
        wanted.code().split('-').next() == own.code().split('-').next()
    };
    from.is_none_or(|from| model.reads(from) || model.sources.iter().any(|source| is(from, source)))
        && to.is_none_or(|to| is(to, &model.target))
}

/// One that fails does not hold up the others.
fn update(hub: &Hub, updates: Vec<Update>, as_json: bool) -> Result<(), Failure> {
    let (count, mut done) = (updates.len(), Vec::new());
    for mut update in updates {
        match hub.update(&update) {
            Ok(installed) => {
                update.replacement = installed;
                done.push(update);
            }
            Err(error) => tell(format_args!(
                "{} stays as it is: {error}",
                update.installed.name
            )),
        }
    }
    if done.len() == count || !done.is_empty() || as_json {
        print_updates(&done, as_json)?;
    }
    match count - done.len() {
        0 => Ok(()),
        failed => Err(Failure::Input {
            name: hub.models_dir().display().to_string(),
            cause: format!("{failed} of {count} models could not be updated"),
        }),
    }
}

fn print_updates(updates: &[Update], as_json: bool) -> Result<(), Failure> {
    if as_json {
        let entry = |update: &Update| {
            let mut entry = to_json(&update.installed);
            entry["replacement"] = to_json(&update.replacement);
            entry
        };
        return print_json(updates.iter().map(entry).collect());
    }
    if updates.is_empty() {
        tell(format_args!("no model is out of date"));
        return Ok(());
    }
    let mut rows = vec![
        ["OUT OF DATE", "REPLACEMENT", "STATUS", "SIZE"]
            .map(str::to_owned)
            .to_vec(),
    ];
    for Update {
        installed,
        replacement,
        ..
    } in updates
    {
        let [name, .., status, size] = cells(replacement);
        rows.push(vec![installed.name.clone(), name, status, size]);
    }
    Output::open(None)?.write(table::render(&rows).as_bytes())
}

/// The models with the given names, or else those that translating a pair would use.
fn select(hub: &Hub, selection: &Selection) -> Result<Vec<ModelInfo>, Failure> {
    if let Some((from, to)) = selection.from.as_ref().zip(selection.to.as_ref()) {
        return Ok(hub.plan(from, to)?);
    }
    let (installed, mut models) = (hub.installed()?, Vec::new());
    for name in &selection.names {
        let named = |models: &[ModelInfo]| {
            models
                .iter()
                .find(|model| model.name.eq_ignore_ascii_case(name))
                .cloned()
        };
        models.extend(match (named(&installed), pair(name)) {
            (Some(model), _) => vec![model],
            (None, Some((from, to))) => hub.plan(&from, &to)?,
            (None, None) => {
                vec![named(&hub.available()?).ok_or_else(|| unknown(name, "list --available"))?]
            }
        });
    }
    Ok(models)
}

/// Each name must mean exactly one model, and never the legs of a pivot, since these may be deleted.
fn find_installed(
    hub: &Hub,
    arguments: &Models,
    names: &[String],
) -> Result<Vec<ModelInfo>, Failure> {
    let (installed, mut models) = (hub.installed()?, Vec::new());
    for name in names {
        let mut found: Vec<&ModelInfo> = installed
            .iter()
            .filter(|model| model.name == *name)
            .collect();
        if let Some((from, to)) = pair(name).filter(|_| found.is_empty()) {
            let is_pair =
                |model: &&ModelInfo| model.sources == [from.clone()] && model.target == to;
            found.extend(
                installed
                    .iter()
                    .filter(is_pair)
                    .filter(|model| arguments.store.allows(model)),
            );
        }
        match found[..] {
            [] => return Err(unknown(name, "list")),
            [only] if models.contains(only) => {}
            [only] => models.push(only.clone()),
            _ => {
                let names: Vec<&str> = found.iter().map(|model| model.name.as_str()).collect();
                return Err(Failure::Usage(format!(
                    "{name} could be {}, so name one",
                    names.join(" or ")
                )));
            }
        }
    }
    Ok(models)
}

/// The languages of `de-en` or `zh-Hans-en`, but not of a model's name such as `de-en-tiny`.
fn pair(name: &str) -> Option<(Language, Language)> {
    let language = |text: &str| {
        let is_subtag = |tag: &str| {
            tag.len() == 2 || ["hans", "hant", "cyrl", "latn"].contains(&&*tag.to_lowercase())
        };
        let language: Language = text
            .parse()
            .ok()
            .filter(|_| text.split('-').skip(1).all(is_subtag))?;
        Some(language)
    };
    let splits = name
        .match_indices('-')
        .filter_map(|(at, _)| language(&name[..at]).zip(language(&name[at + 1..])));
    // In `pt-BR-en`, the split that gives two languages with names is the right one.
    splits.min_by_key(|(from, to)| {
        [from, to]
            .iter()
            .filter(|language| language.name() == language.code())
            .count()
    })
}

fn unknown(name: &str, command: &str) -> Failure {
    Failure::Input {
        name: name.to_owned(),
        cause: format!("there is no such model; see `neroli models {command}`"),
    }
}

fn verify(hub: &Hub, models: &[ModelInfo], as_json: bool) -> Result<(), Failure> {
    let faults: Vec<Option<String>> = models
        .iter()
        .map(|model| Some(hub.verify(model).err()?.to_string()))
        .collect();
    let results = models.iter().zip(&faults);
    if as_json {
        let entry = |(model, fault): (&ModelInfo, &Option<String>)| json!({"name": model.name, "ok": fault.is_none(), "error": fault});
        print_json(results.map(entry).collect())?;
    } else {
        let rows = results.map(|(model, fault)| {
            vec![
                model.name.clone(),
                fault.as_deref().unwrap_or("ok").to_owned(),
            ]
        });
        Output::open(None)?.write(table::render(&rows.collect::<Vec<_>>()).as_bytes())?;
    }
    match faults.iter().flatten().count() {
        0 => Ok(()),
        count => Err(Failure::Input {
            name: hub.models_dir().display().to_string(),
            cause: format!("{count} of {} models failed the check", models.len()),
        }),
    }
}

const HEADINGS: [&str; 6] = ["name", "from", "to", "architecture", "status", "size"];

fn cells(model: &ModelInfo) -> [String; 6] {
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
    [
        model.name.clone(),
        model
            .sources
            .iter()
            .map(Language::name)
            .collect::<Vec<_>>()
            .join(", "),
        model.target.name().to_owned(),
        or_dash(model.architecture.clone()),
        or_dash(model.status.map(|status| status.to_string())),
        or_dash(
            model
                .size
                .map(|bytes| format!("{:.1} MB", bytes as f64 / 1e6)),
        ),
    ]
}

fn overview(models: &[ModelInfo], marks_installed: bool) -> String {
    if models.is_empty() {
        return String::new();
    }
    let row = |cells: [String; 6], mark: &str| {
        cells
            .into_iter()
            .chain(marks_installed.then(|| mark.into()))
            .collect()
    };
    let mut rows: Vec<Vec<String>> = vec![row(HEADINGS.map(str::to_uppercase), "INSTALLED")];
    rows.extend(
        models
            .iter()
            .map(|model| row(cells(model), if model.path.is_some() { "yes" } else { "" })),
    );
    table::render(&rows)
}

fn details(model: &ModelInfo) -> String {
    let folder = model
        .path
        .as_ref()
        .map_or("not installed".to_owned(), |path| {
            path.display().to_string()
        });
    let facts = HEADINGS
        .into_iter()
        .zip(cells(model))
        .chain([("folder", folder)]);
    table::render(
        &facts
            .map(|(heading, value)| vec![heading.to_owned(), value])
            .collect::<Vec<_>>(),
    )
}

fn to_json(model: &ModelInfo) -> Value {
    json!({
        "name": model.name, "sources": model.sources, "target": model.target, "architecture": model.architecture,
        "status": model.status, "size": model.size, "path": model.path.as_ref().map(|path| path.to_string_lossy()),
    })
}

fn print_json(value: Value) -> Result<(), Failure> {
    Output::open(None)?.write(format!("{value}\n").as_bytes())
}
