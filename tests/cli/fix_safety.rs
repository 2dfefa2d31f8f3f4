//! `--fix` applies a fix only if every plausible repair is the same program.

use crate::common::Sandbox;

fn run_fix(source: &str, flags: &str) -> String {
    let sandbox = Sandbox::from_script(source);
    sandbox.run(&format!("--fix --target game --statistics {flags}"));
    sandbox.read("main.src")
}

/// Asserts that `--fix` leaves each of `sources` unchanged, and that `--unsafe-fixes` does change it.
#[track_caller]
fn assert_only_unsafe_fixes(sources: &[&str]) {
    for source in sources {
        assert_eq!(run_fix(source, ""), *source);
        assert_ne!(run_fix(source, "--unsafe-fixes"), *source);
    }
}

#[track_caller]
fn assert_safe_fixes(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        for line_ending in ["\n", "\r\n"] {
            assert_eq!(run_fix(&source.replace('\n', line_ending), ""), expected.replace('\n', line_ending));
        }
    }
}

#[test]
fn logical_operator_is_replaced_only_if_value_and_evaluation_are_kept() {
    assert_only_unsafe_fixes(&[
        "pick = function(name, fallback)\n\treturn name || fallback\nend function\nprint pick(1, 2)\n",
        "print(params && params[0])\n",
        "name = home_dir\nif name || user_input(\"Name\") then print 1\n",
    ]);
    assert_safe_fixes(&[
        ("n = params.len\nprint(n > 1 || n == 0)\n", "n = params.len\nprint(n > 1 or n == 0)\n"),
        ("if (params && params.pop) || home_dir then exit\n", "if (params and params.pop) or home_dir then exit\n"),
        ("if params.len > 1 || params.pop then exit\n", "if params.len > 1 or params.pop then exit\n"),
    ]);
}

#[test]
fn bit_operator_is_replaced_only_between_numbers() {
    assert_only_unsafe_fixes(&[
        "a = 2\nprint \"Hi \" & a\n",
        "a = 2\nb = 4\nif a & b then exit\n",
        "if params.len << 48 then exit\n",
        "print((params.len > 1) | (params.len < 9))\n",
    ]);
    assert_safe_fixes(&[
        ("if params.len & 4 then exit\n", "if bitAnd(params.len, 4) then exit\n"),
        ("print(1 << params.len)\n", "print(bitwise(\"<<\", 1, params.len))\n"),
    ]);
    let shadowed = "bitAnd = 3\nprint(params.len & bitAnd)\n";
    assert_eq!(run_fix(shadowed, "--unsafe-fixes"), shadowed);
}

#[test]
fn floor_division_is_not_left_in_a_comment() {
    assert_only_unsafe_fixes(&[
        "n = params.len\nx = floor(n // 2)\nprint x\n",
        "n = params.len\nif n // 2 == 0 then\n\tprint n\nend if\n",
    ]);
    assert_safe_fixes(&[("print(1 // the first item\n", "print(1) // the first item\n")]);
}

#[test]
fn defined_name_is_not_taken_for_a_keyword() {
    let definition = "done = function\n\tprint 0\nend function\n";
    let (source, expected) = ("for i in [1, 2]\n\tprint i\ndone\n", "for i in [1, 2]\n\tprint i\nend for\n");
    assert_safe_fixes(&[
        (source, expected),
        (&format!("{definition}{source}"), &format!("{definition}{expected}done\n")),
    ]);
    assert_only_unsafe_fixes(&[
        "fuel = function(n)\n\treturn n\nend function\nleft = fuel(params)\nend function\nprint left\n",
        "left = fuel(params)\nend function\nprint left\n",
        "mod = 3\nprint(7 mod 2)\n",
        "if params then\n\tprint 1\ndone\n",
    ]);
    let main = format!("import_code(\"/home/ann/library.src\")\n{source}");
    let sandbox = Sandbox::from_files(&[("main.src", &main), ("library.src", definition)]);
    sandbox.run("--fix");
    assert_eq!(sandbox.read("main.src"), main);
}

#[test]
fn repeated_target_is_evaluated_once() {
    let advance = "advance = function\n\treturn params.pop\nend function\n";
    assert_safe_fixes(&[
        ("l = [0]\nl[params.pop]++\n", "l = [0]\ntarget_index = params.pop\nl[target_index] = l[target_index] + 1\n"),
        ("l = [0]\n++l[params.pop]\n", "l = [0]\ntarget_index = params.pop\nl[target_index] = l[target_index] + 1\n"),
        (
            &format!("{advance}l = [0]\nif l then\n  l[advance] -= 1 + 2\nend if\n"),
            &format!(
                "{advance}l = [0]\nif l then\n  target_index = advance\n  l[target_index] = l[target_index] - (1 + 2)\nend if\n"
            ),
        ),
        (
            "target_object = [{\"n\": 0}]\ntarget_object.pull.n += 1\n",
            "target_object = [{\"n\": 0}]\ntarget_object2 = target_object.pull\ntarget_object2.n = target_object2.n + 1\n",
        ),
        ("l = [0]\nl[len(l) - 1] += 1\n", "l = [0]\nl[len(l) - 1] = l[len(l) - 1] + 1\n"),
    ]);
    assert_only_unsafe_fixes(&[
        "l = [0]\nif l then l[params.pop] += 1\n",
        "A = {}\nA.next = function\nend function\nB = {}\nB.next = function\nend function\n\
         count = function(l, source)\n\tif l then l[source.next] += 1\nend function\n",
    ]);
}

#[test]
fn repair_with_a_second_plausible_reading_is_unsafe() {
    assert_only_unsafe_fixes(&[
        "f = null\nif (f = get_shell.host_computer.File(\"/x\")) then print(f)\n",
        "if params.len then c = \"red\" c = \"blue\"\nprint c\n",
        "f = function\n\treturn return 5\nend function\nprint f\n",
        "x = user_input(\"Name\".lower\nprint x\n",
        "print 2 ** 3 ** 2\n",
        "l = [\"a\", \"b\"]\nfor (i in l) {\n\tprint(l[i])\n}\n",
        "print(\"a\", )\n",
        "print([5, 5 5])\n",
        "l = [1]\nl = l [params]\n",
        "print(params == not 1 == 2)\n",
        "print('a\\tb')\n",
        "export limit = 3\n",
        "int half = params.len / 2\n",
        "#define DEBUG\nprint 1\n",
        "x = params\n.len\n",
        "for p in params\n\t.push(p)\nend for\n",
        "print(rnd ** params.len)\n",
        "if typeof typeof(params) == \"list\" then exit\n",
        "for p in params\n\tif p then\n\t\tprint 1\n\telse\n\tprint 2\nend for\n",
    ]);
    assert_safe_fixes(&[
        ("if params.len = 0 then exit\n", "if params.len == 0 then exit\n"),
        ("print 2 ** 3\n", "print 2 ^ 3\n"),
        ("x = params\n\t.len\n", "x = params.\n\tlen\n"),
    ]);
}

#[test]
fn breaking_a_line_leaves_other_one_line_ifs_unchanged() {
    assert_safe_fixes(&[(
        "f = function(a) b = a\n\tif b then return 1\n\treturn 2\nend function\n",
        "f = function(a)\n\tb = a\n\tif b then return 1\n\treturn 2\nend function\n",
    )]);
}

#[test]
fn separator_is_replaced_only_if_it_is_not_used_elsewhere() {
    let write = "f = get_shell.host_computer.File(\"/x\")\nif f then f.set_content(\"a\" + sep)\n";
    assert_only_unsafe_fixes(&[&format!("sep = \"\\n\"\n{write}print home_dir.indexOf(sep)\n")]);
    assert_safe_fixes(&[(&format!("sep = \"\\n\"\n{write}"), &format!("sep = char(10)\n{write}"))]);
}

#[test]
fn foreign_method_with_arguments_is_not_renamed_safely() {
    assert_only_unsafe_fixes(&["print(home_dir.strip(params[0]))\n"]);
}

#[test]
fn hash_line_with_a_path_is_an_include() {
    let main = "#/home/ann/tool.src\n#/home/ann/parts/shout.src\nshout(\"hi\")\nwhisper(\"hi\")\n";
    let library = "shout = function(text)\n\tprint(text.upper)\nend function\n";
    let sandbox = Sandbox::from_files(&[("tool.src", main), ("parts/shout.src", library)]);
    assert_eq!(
        sandbox.list_diagnostics("--fix"),
        ["tool.src:1 foreign-comment", "tool.src:2 foreign-comment", "tool.src:4 undefined-name"]
    );
    assert_eq!(sandbox.read("tool.src"), main);
}

#[test]
fn greybel_rs_file_gets_one_note_and_no_fix() {
    let source = "export limit = 0xFF\nconst NAME = 'scan'\nprint missing // ghlint: ignore undefined-name\n";
    for config in ["greybel.json", "scripts/greybel.json"] {
        let sandbox =
            Sandbox::from_files(&[(config, "{}\n"), ("scripts/util.src", source), ("plain.src", "print('a')\n")]);
        assert_eq!(sandbox.list_diagnostics("--fix --unsafe-fixes"), ["scripts/util.src:1 greybel-rs-syntax"]);
        assert_eq!([sandbox.read("scripts/util.src"), sandbox.read("plain.src")], [source, "print(\"a\")\n"]);
        sandbox.run("--target greybel").assert_output(0, &["was not checked"]);
        sandbox.run("--target game").assert_output(1, &["was not checked"]);
    }
}

#[test]
fn thousands_of_mismatched_blocks_are_repaired() {
    let block = "if params then\n\tprint 1\nend if\n";
    for (count, source, expected) in [
        (20_000, "if params then\n\tprint 1\n", block),
        (3000, "if params then\n\tprint 1\nend for\n", block),
        (3000, "if params then\n\tprint 1\nendif\n", block),
        (3000, "if params then print 1\nend if\n", block),
        (3000, "if params then print 1 end if\n", block),
        (
            3000,
            "if params then\n\tif 1 then\n\t\tprint 1\nend if\n",
            "if params then\n\tif 1 then\n\t\tprint 1\n\tend if\nend if\n",
        ),
        (
            3000,
            "for p in params\n\tif p then\n\t\tprint 1\nend for\n",
            "for p in params\n\tif p then\n\t\tprint 1\n\tend if\nend for\n",
        ),
    ] {
        assert!(run_fix(&source.repeat(count), "--select syntax") == expected.repeat(count), "{source}");
    }
}

#[test]
fn a_surplus_parenthesis_may_belong_to_a_missing_one() {
    assert_only_unsafe_fixes(&["size = 1\nprint(typeofsize))\n", "items = []\nitems.pushstr(1))\n"]);
    assert_safe_fixes(&[("print(typeof(1)))\n", "print(typeof(1))\n")]);
}

#[test]
fn no_fix_pushes_a_file_past_the_size_limit() {
    let source = format!("print(\"{}\")\n", "word\n".repeat(20_000));
    assert_eq!(run_fix(&source, "--unsafe-fixes"), source);
}
