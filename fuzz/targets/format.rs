#![no_main]

use ghlint_formatter::{FormatError, FormatOptions, IndentStyle, format_tree};
use ghlint_parser::parse;

// `format_tree` compares the syntax trees and the comments itself, and returns `NotEquivalent` if they differ.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = FormatOptions {
        indent_style: if text.len() % 2 == 0 { IndentStyle::Space } else { IndentStyle::Tab },
        line_width: 40,
        allows_greybel: true,
        ..FormatOptions::default()
    };
    match format_tree(&parse(text.to_owned()), &options) {
        Ok(Some(formatted)) => {
            assert!(matches!(format_tree(&formatted, &options), Ok(None)), "a second run changes the result");
        }
        Ok(None) | Err(FormatError::Syntax { .. } | FormatError::SizeLimit) => {}
        Err(error @ FormatError::NotEquivalent { .. }) => panic!("{error:?}"),
    }
});
