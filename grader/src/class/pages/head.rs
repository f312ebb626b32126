//! What every page starts with.

use crate::report::html::{THEME, text};

const STYLE: &str = include_str!("pages.css");

/// A page up to its body. It can load nothing, and run only a script that bears `nonce`.
pub fn head(title: &str, more_style: &str, nonce: Option<&str>) -> String {
    let scripts = nonce.map_or(String::new(), |nonce| {
        format!("; script-src 'nonce-{nonce}'")
    });
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'{scripts}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{THEME}{STYLE}{more_style}</style>\n</head>\n<body>\n",
        text(title)
    )
}
