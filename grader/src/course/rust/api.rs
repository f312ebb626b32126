//! Reads a crate's public functions from its source.

use super::edits;
use super::function::{Function, FunctionKind, Param};
use super::modules::{self, Module, is_public, last_name, public_path, range};
use super::resolve::{ParsedCrate, Resolver};
use super::sources::Sources;
use super::{provided, stub};
use crate::course::problem::{Problem, Span};
use crate::course::values::types::{ItemPath, Type};
use crate::support::words;
use std::sync::Arc;

/// A public function, which cases can call if the grader knows its types.
#[derive(Debug)]
pub struct Declared {
    pub name: String,
    pub place: Span,
    /// Whether the stub has its body.
    pub provided: bool,
    /// The function, or why no case can call it.
    pub callable: Result<Arc<Function>, Problem>,
}

#[derive(Debug, Default)]
pub struct Api {
    /// The functions in the order of the source.
    pub declared: Vec<Declared>,
    /// The source of the course's own copy of the provided functions, if it can have one.
    pub(crate) provided_copy: Option<String>,
}

pub struct CrateText<'a> {
    pub name: &'a str,
    /// The folder that places call the crate by.
    pub folder: String,
    pub sources: Sources,
}

/// Gives the crates that a crate uses. It is called only if a type is not found in that crate.
pub type UsedCrates<'f, 'a> = &'f dyn Fn() -> Result<Vec<CrateText<'a>>, Problem>;

impl Api {
    pub fn read(own: &CrateText, used: UsedCrates) -> Result<Self, Problem> {
        let files = modules::parse_crate(&own.sources, &own.folder)?;
        let root = files.first();
        Ok(Self {
            provided_copy: root.and_then(|root| provided::as_drivers(root, own.name)),
            ..Self::of_crate(&ParsedCrate::new(own.name, files), FunctionKind::Own, used)?
        })
    }

    /// Reads a crate of one file, in which the course's code calls the student's.
    pub(crate) fn of_drivers(name: &str, file: Module, used: UsedCrates) -> Result<Self, Problem> {
        Self::of_crate(
            &ParsedCrate::new(name, vec![file]),
            FunctionKind::Driver,
            used,
        )
    }

    fn of_crate(own: &ParsedCrate, kind: FunctionKind, used: UsedCrates) -> Result<Self, Problem> {
        let parse = |text: &CrateText| {
            let files = modules::parse_crate(&text.sources, &text.folder)?;
            Ok(ParsedCrate::new(text.name, files))
        };
        let parse_used = || used()?.iter().map(parse).collect();
        let resolver = Resolver::new(own, &parse_used);
        let functions = PublicFunction::all_in(own);
        let mut api = Self::default();
        for function in &functions {
            let name = function.name_among(&functions);
            let place = function.place();
            if let Some(twin) = api.declared.iter().find(|earlier| earlier.name == name) {
                let message = format!("`{name}` is also the name of a function at {}", twin.place);
                return Err(place.problem(message, "rename one"));
            }
            api.declared.push(Declared {
                name: name.into(),
                place,
                provided: stub::is_provided(function.module, function.item),
                callable: function.read(name, kind, &resolver).map(Arc::new),
            });
        }
        Ok(api)
    }

    /// Finds a function by its name, or by its path such as `board::fill`.
    pub(crate) fn named(&self, name: &str) -> Option<&Declared> {
        let has_path = |declared: &&Declared| match &declared.callable {
            Ok(function) => function.kind != FunctionKind::Test && function.path.within == name,
            Err(_) => name.contains("::") && declared.name == last_name(name),
        };
        let by_name = self.declared.iter().find(|declared| declared.name == name);
        by_name.or_else(|| self.declared.iter().find(has_path))
    }

    /// Says what someone may have meant by a name that no function has.
    pub(crate) fn suggest(&self, name: &str) -> String {
        let names = self.declared.iter().map(|declared| &declared.name);
        let namesakes: Vec<String> = names
            .clone()
            .filter(|known| last_name(known) == last_name(name))
            .map(|known| format!("`{known}`"))
            .collect();
        if namesakes.is_empty() {
            words::suggest(name, names)
        } else {
            format!("did you mean {}?", namesakes.join(" or "))
        }
    }

    /// Finds the function that a fixture names at `place`. An error calls it by `noun`.
    pub fn find(&self, name: &str, noun: &str, place: &Span) -> Result<Arc<Function>, Problem> {
        let declared = self.named(name).ok_or_else(|| {
            let message = format!("there is no {noun} named `{name}`");
            place.problem(message, self.suggest(name))
        })?;
        declared.callable.clone()
    }

    pub fn callable(&self) -> Vec<Arc<Function>> {
        self.declared
            .iter()
            .filter_map(|declared| declared.callable.clone().ok())
            .collect()
    }
}

/// A function that other crates can reach, as it is written.
struct PublicFunction<'c> {
    module: &'c Module,
    item: &'c syn::ItemFn,
    path: ItemPath,
}

impl<'c> PublicFunction<'c> {
    fn all_in(home: &'c ParsedCrate) -> Vec<Self> {
        let public_function = |(module, item): (&'c Module, &'c syn::Item)| match item {
            syn::Item::Fn(item) if is_public(&item.vis) => {
                let path = ItemPath {
                    crate_name: home.name.clone(),
                    within: public_path(&home.modules, module, &item.sig.ident.to_string())?,
                };
                Some(Self { module, item, path })
            }
            _ => None,
        };
        let items = modules::all_items(&home.modules);
        items.filter_map(public_function).collect()
    }

    /// The name includes the modules only if another function has the same name.
    fn name_among(&self, all: &[Self]) -> &str {
        let name = last_name(&self.path.within);
        let is_namesake = |other: &&Self| last_name(&other.path.within) == name;
        match all.iter().filter(is_namesake).count() {
            1 => name,
            _ => &self.path.within,
        }
    }

    fn place(&self) -> Span {
        self.module.place(&self.item.sig.ident)
    }

    fn read(
        &self,
        name: &str,
        kind: FunctionKind,
        resolver: &Resolver,
    ) -> Result<Function, Problem> {
        let signature = &self.item.sig;
        let is_generic = signature.generics.params.len() > signature.generics.lifetimes().count();
        let is_safe = matches!(signature.safety, syn::Safety::Default);
        if is_generic || signature.asyncness.is_some() || !is_safe {
            return Err(self.place().problem(
                format!("cases cannot call `{name}`: it is generic, async or not safe"),
                "call it through a plain function in the exercise's drivers.rs",
            ));
        }
        let params = signature.inputs.iter();
        let params = params.map(|input| self.read_param(input, resolver));
        Ok(Function {
            kind,
            path: self.path.clone(),
            name: name.into(),
            signature: self.signature_in_the_stub(),
            place: self.place(),
            params: params.collect::<Result<_, _>>()?,
            returns: match &signature.output {
                syn::ReturnType::Default => Type::Tuple(Vec::new()),
                syn::ReturnType::Type(_, returned) => resolver.result(self.module, returned)?,
            },
        })
    }

    fn read_param(&self, input: &syn::FnArg, resolver: &Resolver) -> Result<Param, Problem> {
        if let syn::FnArg::Typed(typed) = input
            && let syn::Pat::Ident(pattern) = &*typed.pat
        {
            return Ok(Param {
                name: pattern.ident.to_string().trim_start_matches("r#").into(),
                ty: resolver.parameter(self.module, &typed.ty)?,
            });
        }
        let place = self.module.place(input);
        Err(place.problem("cases pass arguments by name", "give this one a name"))
    }

    fn signature_in_the_stub(&self) -> String {
        let signature = &self.item.sig;
        let edits = stub::plain_parameters(signature).collect();
        let plain = edits::apply_within(&self.module.file.text, range(signature), edits);
        format!("pub {plain}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::sources::LIB;

    fn api(code: &str) -> Api {
        let own = CrateText {
            name: "rows",
            folder: "rows".into(),
            sources: Sources::from_texts([(LIB, code)]),
        };
        Api::read(&own, &|| Ok(Vec::new())).unwrap()
    }

    #[test]
    fn a_signature_loses_the_mut_of_a_binding_and_keeps_that_of_a_type() {
        let api = api("pub fn fill<'a>(mut size: u8, row: &'a mut [u8], mut at: u8) {}");
        assert_eq!(
            api.callable()[0].signature,
            "pub fn fill<'a>(size: u8, row: &'a mut [u8], at: u8)"
        );
    }

    #[test]
    fn only_namesakes_go_by_their_paths() {
        let api = api("pub mod a { pub fn f() {} pub fn g() {} } pub mod b { pub fn f() {} }");
        let names: Vec<_> = api.declared.iter().map(|function| &function.name).collect();
        assert_eq!(names, ["a::f", "g", "b::f"]);
        assert_eq!(api.named("a::g").unwrap().name, "g");
        assert_eq!(api.suggest("f"), "did you mean `a::f` or `b::f`?");
    }
}
