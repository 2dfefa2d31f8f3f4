//! The fenced GreyScript blocks of a named Markdown file.

use crate::common::Sandbox;

const NOTES: &str = "\
# It's \"prose\" with é

```greyscript
if ready then
    print('a')
endif
```

```python
print('b')
```

1. In a list:

   ~~~GreyScript
   print('c')
   ~~~

> ```gs
> print('d')
> ```
";

#[test]
fn blocks_are_checked_and_fixed_at_their_lines() {
    for line_ending in ["\n", "\r\n"] {
        let source = NOTES.replace('\n', line_ending);
        let sandbox = Sandbox::from_files(&[("NOTES.md", &source)]);
        assert!(sandbox.list_diagnostics("").is_empty());
        let expected = ["5 single-quotes", "6 misspelt-keyword", "16 single-quotes", "20 single-quotes"];
        assert_eq!(sandbox.list_diagnostics("NOTES.md"), expected.map(|finding| format!("NOTES.md:{finding}")));
        sandbox.run("NOTES.md").assert_output(1, &["NOTES.md:20:9", "> print('d')"]);
        sandbox.run("--fix NOTES.md").assert_output(0, &["Fixed 4 findings"]);
        let replacements = [("'a'", "\"a\""), ("'c'", "\"c\""), ("'d'", "\"d\""), ("endif", "end if")];
        assert_eq!(
            sandbox.read("NOTES.md"),
            replacements.iter().fold(source, |text, (old, new)| text.replace(old, new))
        );
    }
}

#[test]
fn blocks_are_independent_fragments() {
    let notes = "```gs\nvalue = 1\nimport_code(\"/lib/absent.src\")\nreturn self.name + params[0]\n```\n\n\
                 ```gs\nprint(value.len)\n...\nshell.host_computer\n```\n\n```gs\n```\n";
    let sandbox = Sandbox::from_files(&[("NOTES.md", notes)]);
    assert_eq!(sandbox.list_diagnostics("NOTES.md"), Vec::<String>::new());
}

#[test]
fn fixes_stay_inside_their_block() {
    let quoted = "\n> ```gs\n> while ready\n>   step\n> ```\n";
    let sandbox = Sandbox::from_files(&[("NOTES.md", &format!("```gs\nwhile ready\n  step\n```\n{quoted}"))]);
    sandbox.run("--fix --unsafe-fixes NOTES.md").assert_output(1, &["missing-end"]);
    assert_eq!(sandbox.read("NOTES.md"), format!("```gs\nwhile ready\n  step\nend while\n```\n{quoted}"));
}

#[test]
fn blocks_support_redaction_and_suppression_and_are_not_formatted() {
    let notes = "An \"unclosed quote.\n\n> ```gs\n> get_shell(\"root\",   \"tr0ub4dor\")\n> ```\n";
    let config = "[rules]\nhardcoded-password = \"warning\"\n";
    let sandbox = Sandbox::from_files(&[("NOTES.md", notes), ("ghlint.toml", config)]);
    assert!(!sandbox.run("NOTES.md").assert_output(1, &["hardcoded-password"]).stdout.contains("tr0ub4dor"));
    sandbox.run("format NOTES.md").assert_output(0, &[]);
    assert_eq!(sandbox.read("NOTES.md"), notes);
    sandbox.run("--add-ignores NOTES.md").assert_output(0, &["no findings"]);
    assert_eq!(sandbox.read("NOTES.md"), notes.replace("> get", "> // ghlint: ignore hardcoded-password\n> get"));
}
