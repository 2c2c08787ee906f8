//! Which of the user's files a program draws on, and which a submission may.

use std::path::{Path, PathBuf};

use super::sources::Sources;
use super::{Invocation, Side, Workshop};
use crate::context::{Context, Sandbox};
use crate::files;

impl Workshop {
    /// The judge copies a source's imports for it, so it must copy only what that source may see.
    pub(super) fn may_import<'a>(
        &'a self,
        context: &Context,
        invocation: &'a Invocation,
        source: &Path,
        side: Side,
    ) -> impl Fn(&Path) -> bool + use<'a> {
        let allowed = context
            .settings
            .allow_read
            .iter()
            .map(PathBuf::as_path)
            .chain([files::folder_of(source)]);
        let allowed: Vec<_> = allowed.flat_map(Path::canonicalize).collect();
        let is_trusted = side == Side::Judge || context.settings.sandbox == Sandbox::Off;
        move |real| {
            let is_anothers = self
                .reference
                .iter()
                .chain(&*invocation.rivals)
                .any(|other| real.starts_with(other));
            is_trusted
                || allowed.iter().any(|folder| real.starts_with(folder))
                    && !is_anothers
                    && !self.secrets.covers(real)
        }
    }

    fn with_imports(
        &self,
        context: &Context,
        invocation: &Invocation,
        path: &Path,
        side: Side,
    ) -> Vec<PathBuf> {
        let may_read = self.may_import(context, invocation, path, side);
        let sources = self
            .languages
            .by_extension(path)
            .and_then(|language| Sources::of_file(self, path, language, false, &may_read).ok());
        sources.map_or_else(|| vec![path.to_owned()], |sources| sources.origins)
    }

    pub(super) fn files_in_arguments(
        &self,
        context: &Context,
        invocation: &Invocation,
        side: Side,
    ) -> Vec<PathBuf> {
        invocation
            .named_paths()
            .iter()
            .flat_map(|path| self.with_imports(context, invocation, path, side))
            .collect()
    }

    /// The user's files that a program is made from or names, whether or not it compiles.
    pub(crate) fn files_of(&self, context: &Context, invocation: &Invocation) -> Vec<PathBuf> {
        let own =
            invocation.path().map(|path| self.with_imports(context, invocation, path, Side::Judge));
        [own.unwrap_or_default(), self.files_in_arguments(context, invocation, Side::Judge)]
            .concat()
    }
}
