//! Turns the tables in `data/` into static Rust data, so that they need no parsing at startup.

#[path = "src/type_annotation.rs"]
mod type_annotation;

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use heck::ToShoutySnakeCase;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use type_annotation::split_outside_angle_brackets as split;

/// The fields of one line of a table, by column name. A `-` is read as an empty string.
type Row = HashMap<String, String>;

fn main() {
    println!("cargo::rerun-if-changed=data");
    // The lookups by name rely on this order.
    let [builtins, unavailable_names] = ["data/api.tsv", "data/absent.tsv"].map(|path| {
        let mut rows = read_table(path);
        rows.sort_by(|a, b| a["name"].cmp(&b["name"]));
        rows
    });
    let builtins = (0..).zip(&builtins).map(|(id, row)| generate_builtin(id, row));
    let unavailable_names = unavailable_names.iter().map(generate_unavailable_name);
    let types = read_table("data/types.tsv");
    let types = types.iter().map(generate_type);
    let code = quote! {
        pub static BUILTINS: &[BuiltinFunction] = &[#(#builtins),*];
        pub static TYPES: &[ApiType] = &[#(#types),*];
        static UNAVAILABLE_NAMES: &[UnavailableName] = &[#(#unavailable_names),*];
    };
    let output_directory = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&output_directory).join("api.rs"), code.to_string()).expect("OUT_DIR is writable");
}

fn read_table(path: &str) -> Vec<Row> {
    let text = fs::read_to_string(path).expect("the table is part of the crate");
    let mut lines = text.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let columns = lines.next().expect("the table has a header");
    let parse_row = |fields: Vec<&str>| {
        assert_eq!(fields.len(), columns.len(), "wrong number of fields in {path}: {fields:?}");
        let values = fields.into_iter().map(|field| if field == "-" { "" } else { field }.to_owned());
        columns.iter().map(|&column| column.to_owned()).zip(values).collect()
    };
    lines.map(parse_row).collect()
}

fn generate_builtin(id: u32, row: &Row) -> TokenStream {
    let [owner, name, success_text, failure_text, description] =
        ["owner", "name", "success", "failure", "description"].map(|column| row[column].as_str());
    let receiver = generate_receiver(owner);
    let parameters: Vec<_> = split(&row["parameters"], ',').collect();
    let required_count = parameters.iter().rposition(|parameter| !parameter.contains('=')).map_or(0, |last| last + 1);
    let is_password = |name| matches!(name, Some("password" | "newPassword" | "subWalletPass"));
    let password = generate_option(parameters.iter().position(|parameter| is_password(parameter.split(':').next())));
    let parameters = parameters.into_iter().map(generate_parameter);
    let success = generate_type_flags(split(success_text, '|'));
    let element_type = success_text.strip_prefix("list<").and_then(|rest| rest.split('>').next());
    let element_flags = generate_type_flags(split(element_type.unwrap_or("any"), '|'));
    let failure = generate_type_flags(split(failure_text, '|').filter(|failure| !failure.starts_with("rare:")));
    let rare_failure =
        generate_type_flags(split(failure_text, '|').filter_map(|failure| failure.strip_prefix("rare:")));
    let tags = generate_tags(row);
    quote! {
        BuiltinFunction {
            id: BuiltinId(#id),
            owner: #owner,
            name: #name,
            symbol: Symbol::from_name(#name),
            receiver: #receiver,
            parameters: &[#(#parameters),*],
            required_arguments: #required_count,
            password: #password,
            success: #success,
            element_flags: #element_flags,
            failure: #failure,
            rare_failure: #rare_failure,
            tags: #tags,
            success_text: #success_text,
            failure_text: #failure_text,
            description: #description,
        }
    }
}

/// The tags are those of the `tags` column, and those that other columns of `row` imply.
fn generate_tags(row: &Row) -> TokenStream {
    let implied_tags = [
        (row["pure"] == "yes").then_some("pure"),
        (row["success"] == "self").then_some("returns-receiver"),
        matches!(row["bad_arguments"].as_str(), "coerced" | "unknown").then_some("coerces"),
        (row["bad_arguments"] == "self").then_some("accepts-any-receiver"),
        (row["bad_arguments"] == "runtime_error").then_some("throws"),
    ];
    generate_union(quote!(Tags), row["tags"].split_whitespace().chain(implied_tags.into_iter().flatten()))
}

/// `text` is `name:type` or `name:type=default`.
fn generate_parameter(text: &str) -> TokenStream {
    let (declaration, default) = text.split_once('=').map_or((text, None), |(left, right)| (left, Some(right)));
    let (name, type_text) = declaration.split_once(':').expect("a parameter has a type");
    let (flags, default) = (generate_type_flags(split(type_text, '|')), generate_option(default));
    quote!(ApiParameter { name: #name, flags: #flags, type_text: #type_text, default: #default })
}

fn generate_type(row: &Row) -> TokenStream {
    let [name, type_of, obtained_by, notes] =
        ["type", "typeof", "obtained_by", "notes"].map(|column| row[column].as_str());
    let flags = generate_type_flags([name]);
    let libraries = obtained_by.split([' ', ',']).filter(|word| word.ends_with(".so"));
    quote! {
        ApiType {
            name: #name,
            flags: #flags,
            type_of: #type_of,
            obtained_by: #obtained_by,
            libraries: &[#(#libraries),*],
            notes: #notes,
        }
    }
}

fn generate_unavailable_name(row: &Row) -> TokenStream {
    let (receiver, name, replacement) = (generate_receiver(&row["owner"]), &row["name"], &row["replacement"]);
    let was_in_game = matches!(row["kind"].as_str(), "removed" | "renamed");
    let is_exact = matches!(row["kind"].as_str(), "renamed" | "alias");
    quote!(UnavailableName {
        receiver: #receiver, name: #name, was_in_game: #was_in_game, is_exact: #is_exact, replacement: #replacement
    })
}

fn generate_receiver(owner: &str) -> TokenStream {
    generate_type_flags((!matches!(owner, "general" | "library")).then_some(owner))
}

fn generate_type_flags<'a>(types: impl IntoIterator<Item = &'a str>) -> TokenStream {
    let get_flag_name = |name: &'a str| match name.split('<').next().unwrap_or(name) {
        "0" => "zero",
        "1" => "one",
        "-1" => "otherNumber",
        "\"\"" => "emptyString",
        "any" | "self" | "T" | "K" | "V" | "pcomputer" | "pfile" | "pshell" | "prouter" => "unknown",
        other => other,
    };
    generate_union(quote!(TypeFlags), types.into_iter().filter(|name| *name != "never").map(get_flag_name))
}

/// Generates a constant expression for the union of `flag_names`, such as `ftpShell` or `no-ssh`, in `flags_type`.
fn generate_union<'a>(flags_type: TokenStream, flag_names: impl Iterator<Item = &'a str>) -> TokenStream {
    let flags = flag_names.map(|name| format_ident!("{}", name.to_shouty_snake_case()));
    quote!(#flags_type::empty() #(.union(#flags_type::#flags))*)
}

fn generate_option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}
