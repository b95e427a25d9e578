//! `neroli sync`.

use std::path::Path;

use neroli_hub::Translator;
use neroli_project::{Event, Project, Run, Task};

use crate::arguments::{Sync, service};
use crate::failure::Failure;
use crate::messages::Messages;
use crate::report::{Places, Report};
use crate::{progress, signals};

pub fn run(arguments: &Sync) -> Result<(), Failure> {
    let Some(project) = Project::find(Path::new("."))? else {
        let cause = "there is none in this folder or above it; write one with `to`, and [[files]] with `source` and `target`";
        return Err(Failure::Input {
            name: "neroli.toml".to_owned(),
            cause: cause.to_owned(),
        });
    };
    let service = service(arguments.threads, arguments.cache_size);
    // A budget of nothing keeps only the models in use, however many languages there are.
    let translator = Translator::builder()
        .service(service)
        .hub(arguments.store.hub()?)
        .memory_budget(0)
        .memory_may_suffice(
            project
                .tasks
                .iter()
                .any(|task| task.settings.memory.is_some()),
        )
        .build()?;
    signals::watch();
    let places: Vec<Places> = project.tasks.iter().map(places).collect();
    let report = Report::open(arguments.report.as_deref(), &places)?.of_update(true);
    let messages = Messages::new(report).naming_outputs();
    let listener = &|event| messages.tell(event);
    let run = Run {
        translator: &translator,
        policy: arguments.policy(),
        project: &project.tasks,
        listener,
    };
    for task in &project.tasks {
        messages.start_task();
        if let Err(error) = run.translate(task) {
            messages.tell(Event::Failed(error));
        }
    }
    let summary = messages.finish()?;
    let line = if arguments.check {
        summary.of_check()
    } else {
        summary.to_string()
    };
    if summary.failed + summary.stale > 0 {
        return Err(Failure::Files(line));
    }
    progress::alert(format_args!("{line}"));
    Ok(())
}

fn places(task: &Task) -> Places<'_> {
    Places {
        input: Some(&task.source),
        output: Some(&task.target),
        others: task.settings.paths(),
    }
}
