//! Chooses a sandbox by trying each: a small program is built and run in it, as a submission would
//! be, and tries to open what it must not.

use super::Marker;
use crate::build::{Package, Recipe};
use crate::confine::{self, Confinement, Sandbox};
use crate::course::api::{Api, CrateText};
use crate::course::settings::Limits;
use crate::course::sources::{LIB, Sources};
use crate::course::value::Value;
use crate::run::{self, Call};
use crate::support::files;
use anyhow::{Context, Result, bail};
use std::path::PathBuf;
use std::sync::Arc;

const PROBE: &str = "
pub fn first_open(paths: Vec<String>) -> Option<String> {
    let opens = |path: &String| {
        std::fs::File::open(path).is_ok() || std::fs::File::options().append(true).open(path).is_ok()
    };
    paths.into_iter().find(opens)
}
";

const MAX_COURSE_FILES: usize = 20_000;

impl Marker<'_> {
    /// From now on builds and runs all code in the best sandbox that keeps it from the course's
    /// answers and from `private`: the files and folders of submissions and results.
    pub fn confine(&mut self, private: &[PathBuf]) -> Result<Confinement> {
        let (root, cache) = (&self.course.root, self.course.cache());
        // It holds the answers of generated cases.
        files::create_folder(&cache)?;
        confine::set_mode(&cache, 0o700)
            .with_context(|| format!("cannot close {} to others", cache.display()))?;
        let mut secrets = vec![cache, root.join(".git")];
        for folder in ["solutions", "fixtures"]
            .map(|name| root.join(name))
            .iter()
            .filter(|folder| folder.is_dir())
        {
            secrets.extend(files::walk(folder, MAX_COURSE_FILES)?);
        }
        for path in private {
            secrets.push(std::path::absolute(path)?);
        }

        let mut reasons = String::new();
        for confinement in Confinement::candidates() {
            let reason = match self.first_open(confinement, &secrets) {
                Ok(None) => return Ok(confinement),
                Ok(Some(open)) => {
                    format!("student code can open {open}; `chmod 700` its folder, or one above it")
                }
                Err(error) => format!("{error:#}"),
            };
            reasons += &format!("\n  with {confinement}: {reason}");
        }
        self.builder.store.sandbox = None;
        if reasons.is_empty() {
            reasons = "\n  that needs Linux, with Landlock or as root".into();
        }
        bail!("the answers cannot be kept from student code here:{reasons}")
    }

    /// What is in force.
    pub fn confinement(&self) -> Confinement {
        self.builder
            .store
            .sandbox
            .as_ref()
            .map(|sandbox| sandbox.confinement)
            .unwrap_or_default()
    }

    fn first_open(
        &mut self,
        confinement: Confinement,
        secrets: &[PathBuf],
    ) -> Result<Option<Value>> {
        let toolchain = &self.builder.toolchain;
        let sandbox = Sandbox::new(confinement, &toolchain.sysroot, &toolchain.std_folder())?;
        self.builder.store.sandbox = Some(Arc::new(sandbox));
        // A stored build would not show that the compiler works in this sandbox.
        self.builder.check_compiler()?;

        let (name, sources) = ("probe", Sources::from_texts([(LIB, PROBE)]));
        let api = Api::read(
            &CrateText {
                name,
                folder: name.into(),
                sources: sources.clone(),
            },
            &|| Ok(Vec::new()),
        )?;
        let package = Package {
            name: name.into(),
            folder: name.into(),
            sources,
            uses: Vec::new(),
            being_edited: false,
        };
        let recipe = Recipe {
            package,
            prerequisites: Vec::new(),
            functions: api.callable(),
            optimize: false,
        };
        let program = self.builder.build_trusted(&recipe)?;
        let paths = [Value::List(
            secrets
                .iter()
                .map(|path| Value::Text(path.display().to_string()))
                .collect(),
        )];
        let call = Call::new(&recipe.functions[0], &paths, Limits::GENEROUS);
        let outcome = run::run(&program, &[call], &self.builder.store)?.remove(0);
        let answer = outcome.answer().with_context(|| {
            format!(
                "programs do not run: {:?} {}",
                outcome.end,
                outcome.printed.text()
            )
        })?;
        Ok(answer.returned.success().cloned())
    }
}
