//! A crate's public functions, read from its source.

use super::modules::{self, Module, is_public};
use super::problem::{Place, Problem};
use super::resolve::{Crate, Resolver};
use super::sources::Sources;
use super::types::{ItemPath, PointerKind, Type};
use super::value::Value;
use crate::support::words;
use std::sync::Arc;

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub path: ItemPath,
    /// As the source has it, from `pub fn` to the return type.
    pub signature: String,
    pub place: Place,
    pub params: Vec<Param>,
    pub returns: Type,
}

#[derive(Debug)]
pub struct Param {
    pub name: String,
    pub ty: Type,
}

impl Param {
    pub fn is_rng(&self) -> bool {
        matches!(self.ty.bare(), Type::Rng)
    }

    /// Whether the call can change it, so that its state afterwards is part of the answer.
    pub fn is_changeable(&self) -> bool {
        matches!(self.ty, Type::Pointer(PointerKind::Mutable, _)) && !self.is_rng()
    }
}

impl Function {
    pub fn param(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    /// The parameters that a case fills, with their positions.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, &Param)> {
        self.params
            .iter()
            .enumerate()
            .filter(|(_, param)| !param.is_rng())
    }

    /// The seed among a call's arguments, if the function takes a generator.
    pub fn seed(&self, args: &[Value]) -> Option<u32> {
        let position = self.params.iter().position(Param::is_rng)?;
        args[position].as_int()?.try_into().ok()
    }
}

/// A public function, which cases can call if the grader knows its types.
#[derive(Debug)]
pub struct Declared {
    pub name: String,
    pub place: Place,
    /// Whether the stub has its body.
    pub provided: bool,
    pub callable: Result<Arc<Function>, Problem>,
}

#[derive(Debug, Default)]
pub struct Api {
    /// In the order of the source.
    pub declared: Vec<Declared>,
}

/// A crate's name, the folder that places call it by, and its files.
pub struct CrateText<'a> {
    pub name: &'a str,
    pub folder: String,
    pub sources: Sources,
}

impl Api {
    /// `others` is asked for the crates in use only if a type is not found in this one.
    pub fn read<'a>(
        own: &CrateText,
        others: &dyn Fn() -> Result<Vec<CrateText<'a>>, Problem>,
    ) -> Result<Self, Problem> {
        let parse = |text: &CrateText| -> Result<Crate, Problem> {
            let modules = modules::parse_crate(&text.sources, &text.folder)?;
            Ok(Crate {
                name: text.name.into(),
                modules,
            })
        };
        let own = parse(own)?;
        let others = || others()?.iter().map(parse).collect();
        let resolver = Resolver::new(&own, &others);
        let mut declared: Vec<Declared> = Vec::new();
        for module in own.modules.iter().filter(|module| module.public) {
            for item in &module.items {
                let syn::Item::Fn(function) = item else {
                    continue;
                };
                if !is_public(&function.vis) {
                    continue;
                }
                let (name, place) = (
                    function.sig.ident.to_string(),
                    module.place(&function.sig.ident),
                );
                if let Some(twin) = declared.iter().find(|earlier| earlier.name == name) {
                    let message =
                        format!("`{name}` is also the name of a function at {}", twin.place);
                    return Err(place.problem(message, "fixtures use bare names; rename one"));
                }
                declared.push(Declared {
                    name,
                    place,
                    provided: super::stub::is_provided(module, item),
                    callable: read_function(&own.name, module, function, &resolver).map(Arc::new),
                });
            }
        }
        Ok(Self { declared })
    }

    /// The function that a fixture names at `place`. `kind` is what to call it in an error.
    pub fn find(&self, name: &str, kind: &str, place: &Place) -> Result<Arc<Function>, Problem> {
        match self.declared.iter().find(|declared| declared.name == name) {
            Some(declared) => declared.callable.clone(),
            None => {
                let help =
                    words::suggest(name, self.declared.iter().map(|declared| &declared.name));
                Err(place.problem(format!("there is no {kind} named `{name}`"), help))
            }
        }
    }

    pub fn callable(&self) -> Vec<Arc<Function>> {
        self.declared
            .iter()
            .filter_map(|declared| declared.callable.clone().ok())
            .collect()
    }
}

fn read_function(
    crate_name: &str,
    module: &Module,
    function: &syn::ItemFn,
    resolver: &Resolver,
) -> Result<Function, Problem> {
    let (signature, name) = (&function.sig, function.sig.ident.to_string());
    let place = module.place(&signature.ident);
    let generics = &signature.generics;
    let plain = matches!(signature.safety, syn::Safety::Default) && signature.asyncness.is_none();
    if !plain || generics.params.len() > generics.lifetimes().count() {
        let message = format!("cases cannot call `{name}`: it is generic, async or not safe");
        return Err(place.problem(
            message,
            "call it through a plain function that the stub provides",
        ));
    }
    let param = |input: &syn::FnArg| match input {
        syn::FnArg::Typed(typed) if let syn::Pat::Ident(pattern) = &*typed.pat => Ok(Param {
            name: pattern.ident.to_string().trim_start_matches("r#").into(),
            ty: resolver.parameter(module, &typed.ty)?,
        }),
        _ => Err(module
            .place(input)
            .problem("cases pass arguments by name", "give this one a name")),
    };
    let written = module
        .text(signature)
        .replace("(mut ", "(")
        .replace(" mut ", " ");
    Ok(Function {
        path: ItemPath {
            crate_name: crate_name.into(),
            within: format!("{}{name}", module.prefix),
        },
        name,
        signature: format!("pub {written}"),
        place,
        params: signature
            .inputs
            .iter()
            .map(param)
            .collect::<Result<_, _>>()?,
        returns: match &signature.output {
            syn::ReturnType::Default => Type::Tuple(Vec::new()),
            syn::ReturnType::Type(_, returned) => resolver.value(module, returned)?,
        },
    })
}
