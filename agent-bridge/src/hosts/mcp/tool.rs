//! The `Tool` trait, and the schema generation and dispatch for its implementations.

use std::sync::Arc;

use miette::{IntoDiagnostic, Result, miette};
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Project;

/// A tool's arguments. The type's doc comment is the description that the model reads.
pub(super) trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    /// Whether a call may change files.
    const WRITES_FILES: bool = false;
    type Output: Serialize + JsonSchema;

    fn call(self, project: &mut Project) -> Result<Self::Output>;
}

pub(super) struct ToolEntry {
    pub name: &'static str,
    pub describe: fn() -> rmcp::model::Tool,
    pub call: fn(JsonObject, &mut Project) -> Result<Value>,
}

impl ToolEntry {
    pub const fn new<T: Tool>() -> Self {
        Self { name: T::NAME, describe: describe_tool::<T>, call: call_tool::<T> }
    }
}

fn describe_tool<T: Tool>() -> rmcp::model::Tool {
    let mut input = generate_schema::<T>(SchemaSettings::draft2020_12());
    let mut output = generate_schema::<T::Output>(SchemaSettings::draft2020_12().for_serialize());
    output.remove("description");
    let description = input.remove("description").and_then(|text| Some(text.as_str()?.replace('\n', " ")));
    rmcp::model::Tool::new_with_raw(T::NAME, description.map(Into::into), input)
        .with_raw_output_schema(Arc::new(output))
        .with_annotations(ToolAnnotations::new().read_only(!T::WRITES_FILES).open_world(false))
}

fn call_tool<T: Tool>(arguments: JsonObject, project: &mut Project) -> Result<Value> {
    let tool: T = serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| miette!("invalid arguments for `{}`: {error}", T::NAME))?;
    serde_json::to_value(tool.call(project)?).into_diagnostic()
}

/// Inlines subschemas and omits `format`: some hosts do not resolve `$ref`, and some warn about Rust's integer formats.
fn generate_schema<T: JsonSchema>(settings: SchemaSettings) -> JsonObject {
    let settings = settings.with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let without_format = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("format")));
    let mut schema = settings.with_transform(without_format).into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    std::mem::take(schema.ensure_object())
}
