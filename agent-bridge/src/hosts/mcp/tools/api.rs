//! The `api_lookup` tool.

use ghlint_ide::api_search::is_canonical_form;
use ghlint_semantic::api::{self, ApiType, BuiltinFunction};
use miette::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::hosts::mcp::Project;
use crate::hosts::mcp::tool::Tool;

/// Returns a builtin function's parameters, return value and failure values, or the members of a type. A name that is
/// not found does not exist in the game.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Lookup {
    /// A global (`get_shell`), a method (`computer.File`, `split`) or a type (`shell`, `string`); `globals` lists
    /// the global functions.
    name: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct LookupOutput {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    functions: Vec<Function>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    ty: Option<Type>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    members: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Function {
    /// A parameter without a default is required. The type after the arrow is returned on success.
    signature: String,
    description: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    on_failure: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Type {
    name: &'static str,
    /// The result of `typeof` for this type.
    #[serde(rename = "typeof")]
    type_of: &'static str,
    obtained_by: &'static str,
    #[serde(skip_serializing_if = "str::is_empty")]
    notes: &'static str,
}

impl Tool for Lookup {
    const NAME: &str = "api_lookup";
    type Output = LookupOutput;

    fn call(self, _: &mut Project) -> Result<LookupOutput> {
        let name = self.name.trim().trim_end_matches("()");
        if name == "globals" {
            let members = api::iter_globals()
                .filter(|builtin| is_canonical_form(builtin))
                .map(BuiltinFunction::synopsis)
                .collect();
            return Ok(LookupOutput { members, ..LookupOutput::default() });
        }
        let (builtins, ty) = api::lookup_name(name);
        if builtins.is_empty() && ty.is_none() {
            let help = api::suggest_name(name).unwrap_or_else(|| "try `api_search`".to_owned());
            bail!(help = help, "the game has no function or type `{name}`");
        }
        Ok(LookupOutput {
            functions: builtins.into_iter().map(Function::from).collect(),
            ty: ty.map(|&ApiType { name, type_of, obtained_by, notes, .. }| Type { name, type_of, obtained_by, notes }),
            members: ty.into_iter().flat_map(ApiType::members).map(BuiltinFunction::synopsis).collect(),
        })
    }
}

impl From<&BuiltinFunction> for Function {
    fn from(builtin: &BuiltinFunction) -> Self {
        Self {
            signature: builtin.signature(),
            description: builtin.description,
            on_failure: builtin.describe_failure(),
            remarks: builtin.remarks().collect(),
        }
    }
}
