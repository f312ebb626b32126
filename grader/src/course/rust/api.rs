//! A crate's public functions, read from its source.

use super::edits::{self, Edit};
use super::exports::public_path;
use super::function::{Function, FunctionKind, Param};
use super::modules::{self, Module, is_public, last_name, range};
use super::resolve::{Crate, Resolver};
use super::sources::Sources;
use super::stub;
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
        Self::of_modules(
            own.name,
            FunctionKind::Own,
            modules::parse_crate(&own.sources, &own.folder)?,
            others,
        )
    }

    pub(crate) fn of_modules<'a>(
        name: &str,
        kind: FunctionKind,
        modules: Vec<Module>,
        others: &dyn Fn() -> Result<Vec<CrateText<'a>>, Problem>,
    ) -> Result<Self, Problem> {
        let parse = |text: &CrateText| -> Result<Crate, Problem> {
            let modules = modules::parse_crate(&text.sources, &text.folder)?;
            Ok(Crate {
                name: text.name.into(),
                modules: modules::with_inline(modules),
            })
        };
        let own = Crate {
            name: name.into(),
            modules: modules::with_inline(modules),
        };
        let others = || others()?.iter().map(parse).collect();
        let resolver = Resolver::new(&own, &others);
        let mut public = Vec::new();
        for module in &own.modules {
            for item in &module.items {
                if let syn::Item::Fn(function) = item
                    && is_public(&function.vis)
                    && let name = function.sig.ident.to_string()
                    && let Some(within) = public_path(&own.modules, module, &name)
                {
                    public.push((module, item, function, within));
                }
            }
        }
        let mut declared: Vec<Declared> = Vec::new();
        for (module, item, function, within) in &public {
            let namesakes =
                (public.iter()).filter(|other| last_name(&other.3) == last_name(within));
            let name = match namesakes.count() {
                1 => last_name(within),
                _ => within,
            };
            let place = module.place(&function.sig.ident);
            if let Some(twin) = declared.iter().find(|earlier| earlier.name == name) {
                let message = format!("`{name}` is also the name of a function at {}", twin.place);
                return Err(place.problem(message, "rename one"));
            }
            let path = ItemPath {
                crate_name: own.name.clone(),
                within: within.clone(),
            };
            declared.push(Declared {
                name: name.into(),
                place,
                provided: stub::is_provided(module, item),
                callable: read_function(name, kind, path, module, function, &resolver)
                    .map(Arc::new),
            });
        }
        Ok(Self { declared })
    }

    /// By its name, or by its path such as `board::fill`.
    pub(crate) fn named(&self, name: &str) -> Option<&Declared> {
        let has_path = |it: &&Declared| match &it.callable {
            Ok(function) => function.kind != FunctionKind::Test && function.path.within == name,
            Err(_) => name.contains("::") && it.name == last_name(name),
        };
        let by_name = self.declared.iter().find(|it| it.name == name);
        by_name.or_else(|| self.declared.iter().find(has_path))
    }

    /// What someone may have meant by a name that no function has.
    pub(crate) fn suggest(&self, name: &str) -> String {
        let names = self.declared.iter().map(|declared| &declared.name);
        let namesakes = names.clone().filter(|it| last_name(it) == last_name(name));
        match words::join(namesakes.map(|it| format!("`{it}`")), " or ") {
            namesakes if namesakes.is_empty() => words::suggest(name, names),
            namesakes => format!("did you mean {namesakes}?"),
        }
    }

    /// The function that a fixture names at `place`. `kind` is what to call it in an error.
    pub fn find(&self, name: &str, kind: &str, place: &Span) -> Result<Arc<Function>, Problem> {
        match self.named(name) {
            Some(declared) => declared.callable.clone(),
            None => {
                let message = format!("there is no {kind} named `{name}`");
                Err(place.problem(message, self.suggest(name)))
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
    name: &str,
    kind: FunctionKind,
    path: ItemPath,
    module: &Module,
    function: &syn::ItemFn,
    resolver: &Resolver,
) -> Result<Function, Problem> {
    let signature = &function.sig;
    let place = module.place(&signature.ident);
    let generics = &signature.generics;
    let plain = matches!(signature.safety, syn::Safety::Default) && signature.asyncness.is_none();
    if !plain || generics.params.len() > generics.lifetimes().count() {
        let message = format!("cases cannot call `{name}`: it is generic, async or not safe");
        return Err(place.problem(
            message,
            "call it through a plain function in the exercise's drivers.rs",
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
    Ok(Function {
        kind,
        path,
        name: name.into(),
        signature: format!("pub {}", as_in_the_stub(module, signature)),
        place,
        params: signature
            .inputs
            .iter()
            .map(param)
            .collect::<Result<_, _>>()?,
        returns: match &signature.output {
            syn::ReturnType::Default => Type::Tuple(Vec::new()),
            syn::ReturnType::Type(_, returned) => resolver.result(module, returned)?,
        },
    })
}

fn as_in_the_stub(module: &Module, signature: &syn::Signature) -> String {
    let start = range(signature).start;
    let within = |(at, name): Edit| (at.start - start..at.end - start, name);
    let edits = stub::plain_parameters(signature).map(within).collect();
    edits::apply(module.text(signature), edits)
}

#[test]
fn a_signature_loses_the_mut_of_a_binding_and_keeps_that_of_a_type() {
    let code = "pub fn fill<'a>(mut size: u8, row: &'a mut [u8], mut at: u8) {}";
    let own = CrateText {
        name: "rows",
        folder: "rows".into(),
        sources: Sources::from_texts([(super::sources::LIB, code)]),
    };
    let api = Api::read(&own, &|| Ok(Vec::new())).unwrap();
    assert_eq!(
        api.callable()[0].signature,
        "pub fn fill<'a>(size: u8, row: &'a mut [u8], at: u8)"
    );
}
