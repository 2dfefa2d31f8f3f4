//! Decodes and encodes the bytes of a file.

use ghlint_lints::FileError;
use ghlint_parser::Span;

/// How a file is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

#[derive(Default)]
pub(crate) struct Decoded {
    pub text: String,
    pub encoding: Encoding,
    pub error: Option<FileError>,
    /// The spans of `text` that replace one invalid UTF-8 sequence each.
    pub substitutions: Vec<Span>,
}

pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    match encoding_rs::Encoding::for_bom(bytes) {
        None => decode_utf8(bytes, Encoding::Utf8),
        Some((codec, bom_length)) if codec == encoding_rs::UTF_8 => {
            decode_utf8(&bytes[bom_length..], Encoding::Utf8WithBom)
        }
        Some((codec, _)) => {
            let (text, _, is_malformed) = codec.decode(bytes);
            let offset = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
            let span = offset.map(|start| Span::new(start as u32, text.ceil_char_boundary(start + 1) as u32));
            Decoded {
                text: text.into_owned(),
                encoding: if codec == encoding_rs::UTF_16LE { Encoding::Utf16Le } else { Encoding::Utf16Be },
                error: span.map(|span| FileError::InvalidEncoding { encoding: codec.name(), span }),
                substitutions: Vec::new(),
            }
        }
    }
}

/// Invalid sequences are read as Windows-1252, so that different bytes stay different characters.
fn decode_utf8(bytes: &[u8], encoding: Encoding) -> Decoded {
    if let Some(text) = encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(bytes) {
        return Decoded { text: text.into_owned(), encoding, ..Decoded::default() };
    }
    let (mut text, mut substitutions) = (String::with_capacity(bytes.len()), Vec::new());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        if !chunk.invalid().is_empty() {
            let start = text.len() as u32;
            text.push_str(&encoding_rs::WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
            substitutions.push(Span::new(start, text.len() as u32));
        }
    }
    let error = substitutions.first().map(|&span| FileError::InvalidEncoding { encoding: "UTF-8", span });
    Decoded { text, encoding, error, substitutions }
}

impl Encoding {
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        const BOM: &str = "\u{feff}";
        let encode_utf16 = || BOM.encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => [BOM, text].concat().into(),
            Self::Utf16Le => encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
