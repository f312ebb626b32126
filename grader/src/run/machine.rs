//! Tries the machine with code that is known to be right: a small program is built and run as a
//! submission would be. In a sandbox it also tries to open what it must not.
//!
//! A fault of the machine is an error: it gives no grade and exit status 2, and nothing is stored.
//! Code can print any words, so no message clears it of blame. Only such experiments do.
//!
//! `tests/cli/chaos.rs` grades a class under such faults.

use super::batch::{self, Signals};
use super::call::Call;
use super::outcome::End;
use super::runner::Runner;
use crate::build::{Package, Recipe};
use crate::confine::{self, Confinement, Linker, Sandbox};
use crate::course::rust::api::CrateText;
use crate::course::rust::sources::LIB;
use crate::course::{Api, Limits, Sources, Value};
use crate::support::files;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const PROBE: &str = r#"
pub fn first_open(paths: Vec<String>) -> Option<String> {
    let opens = |path: &String| {
        std::fs::File::open(path).is_ok() || std::fs::File::options().append(true).open(path).is_ok()
    };
    paths.into_iter().find(opens)
}

pub fn use_machine(memory_mb: usize) {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(memory_mb << 20)));
    std::fs::write("probe", vec![1; 1 << 18]).expect("a file cannot be written");
    let threads: Vec<_> = (0..4).map(|_| std::thread::spawn(std::thread::park)).collect();
    threads.iter().for_each(|thread| thread.thread().unpark());
}
"#;

const MAX_COURSE_FILES: usize = 20_000;

impl Runner<'_> {
    /// From now on builds and runs all code in the best sandbox that keeps it from the course's
    /// answers and from `private`: the files and folders of submissions and results.
    pub(crate) fn confine(&mut self, private: &[PathBuf]) -> Result<Confinement> {
        let secrets = self.secrets(private)?;
        let mut reasons = String::new();
        for confinement in Confinement::candidates() {
            let Err(reason) = self.try_sandbox(confinement, &secrets) else {
                return Ok(confinement);
            };
            reasons += &format!("\n  with {confinement}: {reason:#}");
        }
        self.builder.store.sandbox = None;
        if reasons.is_empty() {
            reasons = format!("\n  {}", Confinement::requirement());
        }
        bail!("the answers cannot be kept from student code here:{reasons}")
    }

    /// Lists all that student code must not open, and closes the cache to other users.
    fn secrets(&self, private: &[PathBuf]) -> Result<Vec<PathBuf>> {
        // The cache holds the answers of generated cases.
        let cache = self.course.cache();
        files::create_folder(&cache)?;
        confine::set_mode(&cache, 0o700)
            .with_context(|| format!("cannot close {} to others", cache.display()))?;
        let mut secrets = vec![cache, self.course.root.join(".git")];
        for name in ["solutions", "fixtures"] {
            let folder = self.course.root.join(name);
            if folder.is_dir() {
                secrets.extend(files::walk(&folder, MAX_COURSE_FILES)?);
            }
        }
        for path in private {
            secrets.push(std::path::absolute(path)?);
        }
        Ok(secrets)
    }

    /// Makes a runner for code that nobody wrote or asked to run. Its programs can change nothing
    /// outside their folders. There is none where the system cannot see to that.
    pub(crate) fn guarded(&self) -> Option<Self> {
        let store = &self.builder.store;
        let guarded_by = |guard: Option<Arc<Sandbox>>| {
            let mut builder = self.builder.working_in(&store.root);
            builder.store.guard = guard;
            Self::around(self.course, builder)
        };
        if store.sandbox.is_some() {
            return self.confinement().seccomp.then(|| guarded_by(None));
        }
        let guard = self.guard.get_or_init(|| {
            let guard = Arc::new(Sandbox::against_harm(&self.builder.toolchain.sysroot)?);
            let tried = guarded_by(Some(guard.clone())).check_running(Limits::DEFAULT);
            tried.is_ok().then_some(guard)
        });
        guard.is_some().then(|| guarded_by(guard.clone()))
    }

    /// The confinement that is in force.
    pub(crate) fn confinement(&self) -> Confinement {
        self.builder.store.confinement()
    }

    /// Fails unless right code builds and runs here. Nothing stored stands in for the compiler.
    pub(crate) fn check_machine(&self) -> Result<()> {
        self.builder.check_compiler()?;
        self.check_running(Limits::DEFAULT.with(self.course.settings.limits))
    }

    /// Fails unless right code gets threads, a file, and the memory that `limits` promise.
    pub(crate) fn check_running(&self, limits: Limits) -> Result<()> {
        let memory_mb = Value::Int(limits.memory_mb.into());
        let limits = Limits {
            time: Limits::GENEROUS.time,
            ..limits
        };
        self.probe("use_machine", memory_mb, limits).map(drop)
    }

    fn try_sandbox(&mut self, confinement: Confinement, secrets: &[PathBuf]) -> Result<()> {
        self.enter(confinement)?;
        if let Some(open) = self.first_open(secrets)? {
            bail!("student code can open {open}; `chmod 700` its folder, or one above it");
        }
        if let Some(sandbox) = &self.builder.store.sandbox
            && confinement.other_user
        {
            sandbox.jail_programs();
            self.check_running(Limits::DEFAULT)?;
        }
        Ok(())
    }

    /// The system's linker is tried first, as any other needs more folders opened.
    fn enter(&mut self, confinement: Confinement) -> Result<()> {
        let mut entered = self.enter_with(confinement, Linker::of_the_system());
        let named = self.builder.toolchain.linker.clone();
        for program in named.into_iter().chain(files::on_path(Path::new("cc"))) {
            if entered.is_err() {
                let tried = self.enter_with(confinement, Linker::at(&program));
                entered = tried.with_context(|| format!("linking with {}", program.display()));
            }
        }
        entered
    }

    fn enter_with(&mut self, confinement: Confinement, linker: Linker) -> Result<()> {
        let toolchain = &self.builder.toolchain;
        let sandbox = Sandbox::new(confinement, &toolchain.sysroot, &toolchain.std_folder())?;
        self.builder.store.sandbox = Some(Arc::new(sandbox.with_linker(linker)));
        self.check_machine()
    }

    /// Gives the first of these paths that a program can open.
    fn first_open(&self, secrets: &[PathBuf]) -> Result<Option<Value>> {
        let text = |path: &PathBuf| Value::Text(path.display().to_string());
        let paths = Value::List(secrets.iter().map(text).collect());
        let found = self.probe("first_open", paths, Limits::GENEROUS)?;
        Ok(found.success().cloned())
    }

    /// Calls the function of [`PROBE`] with this name.
    fn probe(&self, name: &str, argument: Value, limits: Limits) -> Result<Value> {
        let recipe = probe_recipe()?;
        let program = self.builder.build_trusted(&recipe)?;
        let function = recipe
            .functions
            .iter()
            .find(|function| function.name == name);
        let arguments = [argument];
        let call = Call::new(function.context("no such probe")?, &arguments, limits);
        let store = &self.builder.store;
        let outcome = batch::run(&program, &[call], store, Signals::CannotSend)?.remove(0);
        let how = match outcome.end {
            End::Returned(answer) => return Ok(answer.returned),
            End::Panicked(panic) => panic.message,
            end @ (End::FailedTest(_) | End::Stopped(_) | End::NotRun) => {
                format!("{end:?} {}", outcome.printed.text())
            }
        };
        bail!(
            "programs do not run here, even right ones; the machine may be short of memory \
             ({} MiB are needed), threads or disk:\n{}",
            limits.memory_mb,
            how.trim()
        )
    }
}

fn probe_recipe() -> Result<Recipe> {
    let name = "probe";
    let sources = Sources::from_texts([(LIB, PROBE)]);
    let text = CrateText {
        name,
        folder: name.into(),
        sources: sources.clone(),
    };
    Ok(Recipe {
        functions: Api::read(&text, &|| Ok(Vec::new()))?.callable(),
        package: Package {
            name: name.into(),
            folder: name.into(),
            sources,
            uses: Vec::new(),
            edition: Default::default(),
            being_edited: false,
        },
        prerequisites: Vec::new(),
        optimize: false,
    })
}
