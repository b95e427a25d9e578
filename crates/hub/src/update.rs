//! Finds and replaces the models that are out of date.

use crate::{Error, Hub, ModelInfo, Result, Update, choice};

impl Hub {
    /// The models that a hub installed and that the registry has since replaced.
    ///
    /// This fetches the list anew, and fails if it cannot: an old copy would say that all is well.
    pub fn updates(&self) -> Result<Vec<Update>> {
        let offers = self.registry.fetch(&self.client, self.store.root())?.models;
        let mut updates = Vec::new();
        for installed in self
            .installed()?
            .into_iter()
            .filter(|model| model.revision.is_some())
        {
            let namesake = offers
                .iter()
                .find(|offer| offer.name == installed.name && offer.has_languages_of(&installed));
            let replacement = match (self.successor(&installed, namesake, &offers), namesake) {
                (Some(successor), _) => successor,
                (None, Some(namesake)) if !self.store.has_files_of(namesake) => namesake,
                _ => continue,
            };
            updates.push(Update {
                installed,
                replacement: replacement.clone(),
            });
        }
        Ok(updates)
    }

    /// Installs the replacement and deletes the old model, which serves until the new one is whole and has loaded.
    pub fn update(&self, update: &Update) -> Result<ModelInfo> {
        let Update {
            installed,
            replacement,
        } = update;
        let Some((package, folder)) = replacement.package.as_ref().zip(installed.path.as_deref())
        else {
            return Err(Error::NotInstalled {
                name: installed.name.clone(),
            });
        };
        self.store.check_own(folder)?;
        let updated = self.store.renew(replacement, package, &self.client)?;
        if updated.path != installed.path {
            self.store.remove(folder)?;
        }
        Ok(updated)
    }

    /// The offer of another name that has taken a model's place. One that was chosen over its pair's first choice,
    /// and stands as it stood then, has none.
    fn successor<'a>(
        &self,
        installed: &ModelInfo,
        namesake: Option<&ModelInfo>,
        offers: &'a [ModelInfo],
    ) -> Option<&'a ModelInfo> {
        let best = choice::best(
            offers,
            installed.sources.first()?,
            &installed.target,
            self.architecture.as_deref(),
        )?;
        let (status, best_status) = installed.status.zip(best.status)?;
        let is_replaced = match namesake.and_then(|offer| offer.status) {
            None => best_status <= status,
            Some(now) => best_status < now && (now > status || !best.has_languages_of(installed)),
        };
        is_replaced.then_some(best)
    }
}
