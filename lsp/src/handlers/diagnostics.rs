use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use ghlint_ide::FileRange;
use ghlint_workspace::{Rule, Severity, write_atomically};
use tower_lsp_server::ls_types::*;

use crate::snapshot::DocumentSnapshot;
use crate::uri::to_uri;

pub(super) fn check_document(document: &DocumentSnapshot) -> Vec<ghlint_workspace::Diagnostic> {
    if document.workspace.is_excluded(document.file().path()) {
        return Vec::new();
    }
    let mut report = document.workspace.check(document.file_id);
    report.apply_configured_baseline();
    report.diagnostics
}

pub(crate) fn list_diagnostics(document: &DocumentSnapshot) -> Vec<Diagnostic> {
    check_document(document).iter().map(|diagnostic| to_lsp_diagnostic(document, diagnostic)).collect()
}

pub(super) fn to_lsp_diagnostic(document: &DocumentSnapshot, diagnostic: &ghlint_workspace::Diagnostic) -> Diagnostic {
    let rule = diagnostic.rule;
    let related_information = diagnostic.related.iter().map(|related| DiagnosticRelatedInformation {
        location: document.to_location(FileRange { file: related.file, span: related.span }),
        message: related.message.clone(),
    });
    let tag = if rule.reports_deprecation() {
        Some(DiagnosticTag::DEPRECATED)
    } else {
        rule.reports_unused_code().then_some(DiagnosticTag::UNNECESSARY)
    };
    Diagnostic {
        range: document.to_range(diagnostic.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(rule.name.to_owned())),
        code_description: get_documentation_uri(rule).map(|href| CodeDescription { href }),
        source: Some("ghlint".to_owned()),
        message: diagnostic.message.clone(),
        related_information: (!diagnostic.related.is_empty()).then(|| related_information.collect()),
        tags: tag.map(|tag| vec![tag]),
        data: None,
    }
}

/// Returns the page of `rule` in the user's cache directory. The binary writes it, so it matches the version.
fn get_documentation_uri(rule: &'static Rule) -> Option<Uri> {
    static PAGE_URIS: LazyLock<Mutex<HashMap<&str, Option<Uri>>>> = LazyLock::new(Mutex::default);
    let write_page = || {
        let directory = dirs::cache_dir()?.join("ghlint/rules");
        let (path, page) = (directory.join(format!("{}.md", rule.name)), rule.render_page());
        if std::fs::read_to_string(&path).ok().as_ref() != Some(&page) {
            std::fs::create_dir_all(&directory).ok()?;
            write_atomically(&path, page.as_bytes()).ok()?;
        }
        to_uri(&path)
    };
    PAGE_URIS.lock().ok()?.entry(rule.name).or_insert_with(write_page).clone()
}
