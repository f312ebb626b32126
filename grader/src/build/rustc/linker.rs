//! Finds the linker that Cargo would use here. conda's Rust, for one, has no `cc`, and names its
//! linker only in Cargo's settings.

use crate::support::files;
use std::env;
use std::path::{Path, PathBuf};
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, Meta, Token};
use toml::{Table, Value};

/// A `config.toml`.
struct Config {
    /// What its relative paths start from.
    base: PathBuf,
    settings: Table,
}

/// A path, or a name to look for on `PATH`. There is none if the compiler is left to choose.
pub fn named_by_cargo(course_root: &Path, host: &str) -> Option<PathBuf> {
    let configs = configs(course_root);
    let variable = |key: &str| env::var(variable(host, key)).ok();
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS").ok();
    let flags = (encoded.map(|flags| flags.split('\u{1f}').map(String::from).collect()))
        .or_else(|| Some(words(&env::var("RUSTFLAGS").ok()?.into())))
        .or_else(|| Some(words(&variable("RUSTFLAGS")?.into())))
        .or_else(|| Some(words(for_target(&configs, host, "rustflags")?.1)))
        .or_else(|| Some(words(&env::var("CARGO_BUILD_RUSTFLAGS").ok()?.into())))
        .or_else(|| {
            let mut builds = configs.iter().flat_map(|it| it.settings.get("build"));
            builds.find_map(|build| Some(words(build.get("rustflags")?)))
        });
    let in_flags = flags
        .unwrap_or_default()
        .into_iter()
        .rev()
        .find_map(|flag| {
            let option = flag.trim_start_matches("-C");
            Some(option.strip_prefix("linker=")?.to_owned())
        });
    let (base, name) = match in_flags.or_else(|| variable("LINKER")) {
        Some(name) => (course_root, PathBuf::from(name)),
        None => {
            let (base, name) = for_target(&configs, host, "linker")?;
            (base, name.as_str()?.into())
        }
    };
    Some(match name.components().count() {
        0 | 1 => name,
        _ => base.join(name),
    })
}

/// The name of the variable that stands for a setting under `[target.HOST]`.
pub fn variable(host: &str, key: &str) -> String {
    let target = host.to_uppercase().replace(['-', '.'], "_");
    format!("CARGO_TARGET_{target}_{key}")
}

/// The nearest first. One that Cargo would refuse is passed over.
fn configs(course_root: &Path) -> Vec<Config> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = course_root.ancestors().map(|above| above.join(".cargo"));
    let read = |folder: PathBuf| {
        let mut paths = ["config", "config.toml"].into_iter();
        let text = paths.find_map(|name| files::read_text(&folder.join(name)).ok())?;
        Some(Config {
            base: folder.parent()?.to_owned(),
            settings: text.parse().ok()?,
        })
    };
    folders.chain(home).filter_map(read).collect()
}

/// A setting under `[target.HOST]`, or else under a `[target.'cfg(…)']` that holds.
fn for_target<'c>(configs: &'c [Config], host: &str, key: &str) -> Option<(&'c Path, &'c Value)> {
    let under = |is_meant: &dyn Fn(&str) -> bool| {
        configs.iter().find_map(|config| {
            let targets = config.settings.get("target")?.as_table()?.iter();
            let mut meant = targets.filter(|(target, _)| is_meant(target));
            meant.find_map(|(_, settings)| Some((&*config.base, settings.get(key)?)))
        })
    };
    let is_true = |target: &str| syn::parse_str(target).is_ok_and(|cfg| holds(&cfg, host));
    under(&|target| target == host).or_else(|| under(&is_true))
}

fn holds(condition: &Meta, host: &str) -> bool {
    let name = condition.path().get_ident().map(ToString::to_string);
    match (condition, name.as_deref().unwrap_or_default()) {
        (Meta::Path(_), family) => family == env::consts::FAMILY,
        (Meta::List(list), operator) => {
            let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
            let mut truths = parts.iter().flatten().map(|part| holds(part, host));
            match operator {
                "cfg" | "all" => truths.all(|truth| truth),
                "any" => truths.any(|truth| truth),
                "not" => !truths.any(|truth| truth),
                _ => false,
            }
        }
        (Meta::NameValue(pair), key) => {
            let Expr::Lit(ExprLit {
                lit: Lit::Str(value),
                ..
            }) = &pair.value
            else {
                return false;
            };
            let value = value.value();
            match key {
                "target_os" => value == env::consts::OS,
                "target_arch" => value == env::consts::ARCH,
                "target_family" => value == env::consts::FAMILY,
                "target_env" | "target_vendor" => host.split('-').any(|part| part == value),
                _ => false,
            }
        }
    }
}

/// Flags are a list, or one text with spaces.
fn words(flags: &Value) -> Vec<String> {
    match flags {
        Value::String(text) => text.split_whitespace().map(String::from).collect(),
        Value::Array(list) => list
            .iter()
            .flat_map(Value::as_str)
            .map(String::from)
            .collect(),
        _ => Vec::new(),
    }
}
