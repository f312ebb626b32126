//! Types as far as the syntax shows them. A guess only spares the compiler some edits that could
//! not fit, so a wrong one costs little.

#[derive(Clone, Debug, PartialEq)]
pub enum RoughType {
    Int,
    Float,
    Bool,
    Char,
    Text,
    /// A collection or an iterator, with the type of its items.
    List(Box<RoughType>),
    Tuple(Vec<RoughType>),
    Named(String),
    Unknown,
}

impl RoughType {
    pub const UNIT: Self = Self::Tuple(Vec::new());

    pub fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    /// The type of a list's items.
    pub fn item(&self) -> Self {
        match self {
            Self::List(item) => (**item).clone(),
            _ => Self::Unknown,
        }
    }

    /// How sure it is that a value of one type can stand for one of the other, from 0 to 1.
    pub fn fit(&self, other: &Self) -> f32 {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => 0.6,
            (Self::List(item), Self::List(other_item)) => item.fit(other_item).sqrt(),
            (Self::Tuple(parts), Self::Tuple(others)) => f32::from(parts.len() == others.len()),
            _ => f32::from(self == other),
        }
    }

    pub fn may_fit(&self, other: &Self) -> bool {
        self.fit(other) > 0.0
    }

    /// This type, or the other if this one is unknown.
    pub fn or(self, other: Self) -> Self {
        if self == Self::Unknown { other } else { self }
    }

    pub fn of_literal(literal: &syn::Lit) -> Self {
        match literal {
            syn::Lit::Int(_) | syn::Lit::Byte(_) => Self::Int,
            syn::Lit::Float(_) => Self::Float,
            syn::Lit::Bool(_) => Self::Bool,
            syn::Lit::Char(_) => Self::Char,
            syn::Lit::Str(_) => Self::Text,
            _ => Self::Unknown,
        }
    }

    /// The type with this bare name, whose first type argument is `argument`.
    pub fn of_name(name: &str, argument: Self) -> Self {
        match name {
            "f32" | "f64" => Self::Float,
            "bool" => Self::Bool,
            "char" => Self::Char,
            "str" | "String" => Self::Text,
            "Vec" | "VecDeque" | "HashSet" | "BTreeSet" => Self::list(argument),
            "Grid" => Self::list(Self::list(Self::Int)),
            _ if name.starts_with(['i', 'u']) => Self::Int,
            // A single letter is a type parameter.
            _ if name.len() == 1 || name == "Self" => Self::Unknown,
            _ => Self::Named(name.into()),
        }
    }

    pub fn of_written(written: &syn::Type) -> Self {
        match written {
            syn::Type::Reference(reference) => Self::of_written(&reference.elem),
            syn::Type::Slice(slice) => Self::list(Self::of_written(&slice.elem)),
            syn::Type::Array(array) => Self::list(Self::of_written(&array.elem)),
            syn::Type::Tuple(tuple) => {
                Self::Tuple(tuple.elems.iter().map(Self::of_written).collect())
            }
            syn::Type::Path(named) if let Some(last) = named.path.segments.last() => {
                Self::of_name(&last.ident.to_string(), Self::of_first_argument(last))
            }
            _ => Self::Unknown,
        }
    }

    fn of_first_argument(segment: &syn::PathSegment) -> Self {
        if let syn::PathArguments::AngleBracketed(list) = &segment.arguments
            && let Some(syn::GenericArgument::Type(argument)) = list.args.first()
        {
            Self::of_written(argument)
        } else {
            Self::Unknown
        }
    }

    pub fn returned_by(signature: &syn::Signature) -> Self {
        match &signature.output {
            syn::ReturnType::Type(_, written) => Self::of_written(written),
            syn::ReturnType::Default => Self::UNIT,
        }
    }

    /// The result of a common method of the standard library or the kit.
    pub fn of_method(name: &str, receiver: Self) -> Option<Self> {
        Some(match name {
            "len" | "count" | "below" => Self::Int,
            "chars" => Self::list(Self::Char),
            "bytes" | "as_bytes" => Self::list(Self::Int),
            "lines" | "split" | "split_whitespace" => Self::list(Self::Text),
            "enumerate" => Self::list(Self::Tuple(vec![Self::Int, receiver.item()])),
            "flatten" | "concat" | "sum" | "product" => receiver.item(),
            "map" | "zip" | "flat_map" | "filter_map" => Self::list(Self::Unknown),
            "to_string" | "trim" | "join" | "replace" | "to_lowercase" | "to_uppercase" => {
                Self::Text
            }
            "contains" | "contains_key" | "starts_with" | "ends_with" | "any" | "all" => Self::Bool,
            "iter" | "iter_mut" | "into_iter" | "clone" | "cloned" | "copied" | "to_vec"
            | "rev" | "filter" | "skip" | "take" | "step_by" | "abs" | "pow" | "powi" | "sqrt"
            | "isqrt" | "floor" | "ceil" | "round" | "to_owned" | "abs_diff" => receiver,
            "min" | "max" if !receiver.is_list() => receiver,
            _ if name.starts_with("is_") => Self::Bool,
            _ => return None,
        })
    }
}
