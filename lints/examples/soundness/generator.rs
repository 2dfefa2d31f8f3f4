//! Generates programs that mix types freely and seldom raise a runtime error. Each statement has a line of its own.

use fastrand::Rng;

const GLOBALS: [&str; 4] = ["a", "b", "c", "d"];
const LOCALS: [&str; 4] = ["p", "q", "t", "u"];
const FIELDS: [&str; 3] = ["x", "y", "z"];
const FUNCTION_COUNT: usize = 4;
const MAX_DEPTH: u32 = 3;

pub struct Generator {
    rng: Rng,
    lines: Vec<String>,
    /// Code may call the functions with a lower index, so that every program ends.
    callable_count: usize,
    is_in_function: bool,
    is_in_method: bool,
    loop_count: u32,
}

/// Returns the lines of the program for `seed`.
pub fn generate_program(seed: u64) -> Vec<String> {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        lines: Vec::new(),
        callable_count: 0,
        is_in_function: false,
        is_in_method: false,
        loop_count: 0,
    };
    generator.emit_program();
    generator.lines
}

impl Generator {
    fn emit(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn choose(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn emit_program(&mut self) {
        for name in GLOBALS {
            let value = self.generate_literal();
            self.emit(format!("{name} = {value}"));
        }
        self.emit("Base = {\"x\": 0, \"y\": null, \"z\": \"\"}");
        self.emit("Derived = new Base");
        self.emit("object = new Derived");
        self.emit("items = [1]");
        self.emit("table = {\"k\": 1}");
        for index in 0..FUNCTION_COUNT {
            self.emit_function(&format!("f{index}"), false);
            if index == 1 {
                self.emit_function("Base.run", true);
                self.emit_function("Derived.run", true);
            }
            self.callable_count = index + 1;
        }
        (self.is_in_function, self.is_in_method) = (false, false);
        (0..8).for_each(|_| self.emit_statement(0, false));
    }

    fn emit_function(&mut self, target: &str, is_method: bool) {
        (self.is_in_function, self.is_in_method) = (true, is_method);
        let default = self.choose(&["", " = 2", " = \"d\""]);
        self.emit(format!("{target} = function(p, q{default})"));
        for name in ["t", "u"] {
            let value =
                if self.rng.bool() { self.generate_literal() } else { self.choose(&["p", "q", "a"]).to_owned() };
            self.emit(format!("{name} = {value}"));
        }
        if target == "Derived.run" && self.rng.bool() {
            self.emit("t = super.run(q, p)");
        }
        (0..self.rng.usize(1..5)).for_each(|_| self.emit_statement(0, false));
        if self.rng.u8(..4) > 0 {
            let value = self.generate_value(1);
            self.emit(format!("return {value}"));
        }
        self.emit("end function");
    }

    fn choose_variable(&mut self) -> &'static str {
        if self.is_in_function && self.rng.u8(..4) > 0 { self.choose(&LOCALS) } else { self.choose(&GLOBALS) }
    }

    fn choose_object(&mut self) -> &'static str {
        if self.is_in_method && self.rng.bool() {
            "self"
        } else {
            self.choose(&["object", "object", "Base", "Derived"])
        }
    }

    fn generate_place(&mut self) -> String {
        match self.rng.u8(..8) {
            0 => format!("{}.{}", self.choose_object(), self.choose(&FIELDS)),
            1 => self.choose(&["items[0]", "table.k", "table[\"k\"]", "globals.a", "globals.b"]).to_owned(),
            _ => self.choose_variable().to_owned(),
        }
    }

    fn generate_literal(&mut self) -> String {
        let literals =
            ["null", "0", "1", "7", "-3", "0.5", "true", "\"\"", "\"s\"", "[]", "[2, \"e\"]", "{}", "{\"x\": [0]}"];
        self.choose(&literals).to_owned()
    }

    fn generate_value(&mut self, depth: u32) -> String {
        let next = depth + 1;
        match self.rng.u8(..if depth < MAX_DEPTH { 16 } else { 8 }) {
            0..=2 => self.generate_literal(),
            3..=7 => self.generate_place(),
            8 => format!("[{}]", self.generate_value(next)),
            9 => format!("{{\"{}\": {}}}", self.choose(&FIELDS), self.generate_value(next)),
            10 => format!("({})", self.generate_condition(next)),
            11 => self
                .choose(&[
                    "(new Base)",
                    "(new Derived)",
                    "object",
                    "items",
                    "table",
                    "items.len",
                    "table.indexes",
                    "table.values",
                ])
                .to_owned(),
            _ if self.callable_count == 0 => format!("(\"v\" + {})", self.rng.u8(..3)),
            12 if self.callable_count > 2 => format!("{}.run({})", self.choose_object(), self.generate_value(next)),
            13 => format!("f{}({})", self.rng.usize(..self.callable_count), self.generate_value(next)),
            _ => format!(
                "f{}({}, {})",
                self.rng.usize(..self.callable_count),
                self.generate_value(next),
                self.generate_value(next)
            ),
        }
    }

    fn generate_condition(&mut self, depth: u32) -> String {
        let place = self.generate_place();
        match self.rng.u8(..if depth < MAX_DEPTH { 10 } else { 7 }) {
            0 | 1 => place,
            2 => format!(
                "{place} {} {}",
                self.choose(&["==", "!="]),
                self.choose(&["null", "null", "0", "1", "\"\"", "\"s\""])
            ),
            3 => format!("{place} isa {}", self.choose(&["number", "string", "list", "map", "Base"])),
            4 | 5 => format!(
                "typeof({place}) {} \"{}\"",
                self.choose(&["==", "!="]),
                self.choose(&["number", "string", "list", "map", "null"])
            ),
            6 => format!("not {place}"),
            7 => format!("not ({})", self.generate_condition(depth + 1)),
            _ => format!(
                "({}) {} ({})",
                self.generate_condition(depth + 1),
                self.choose(&["and", "or"]),
                self.generate_condition(depth + 1)
            ),
        }
    }

    fn emit_block(&mut self, depth: u32, is_in_loop: bool) {
        (0..self.rng.usize(1..3)).for_each(|_| self.emit_statement(depth + 1, is_in_loop));
        match self.rng.u8(..10) {
            0 if is_in_loop => self.emit("break"),
            1 if is_in_loop => self.emit("continue"),
            2 if self.is_in_function => {
                let value = self.generate_value(2);
                self.emit(format!("return {value}"));
            }
            _ => {}
        }
    }

    fn emit_statement(&mut self, depth: u32, is_in_loop: bool) {
        let (target, value) = (self.choose_variable(), self.generate_value(1));
        match self.rng.u8(..if depth < MAX_DEPTH { 16 } else { 11 }) {
            0..=3 => self.emit(format!("{target} = {value}")),
            4 | 5 => {
                let place = self.generate_place();
                self.emit(format!("{place} = {value}"));
            }
            6 => {
                let store =
                    self.choose(&["items.push(VALUE)", "table[\"k\" + items.len] = VALUE", "table[items.len] = VALUE"]);
                self.emit(store.replace("VALUE", &value));
            }
            7..=9 => self.emit_guarded_use(target, &value),
            10 if self.callable_count > 0 => {
                let function = self.rng.usize(..self.callable_count);
                self.emit(format!("callback = @f{function}"));
                self.emit(format!("{target} = callback({value})"));
            }
            10..=13 => {
                for keyword in ["if", "else if"].into_iter().take(self.rng.usize(1..3)) {
                    let condition = self.generate_condition(1);
                    self.emit(format!("{keyword} {condition} then"));
                    self.emit_block(depth, is_in_loop);
                }
                if self.rng.bool() {
                    self.emit("else");
                    self.emit_block(depth, is_in_loop);
                }
                self.emit("end if");
            }
            14 => {
                let sequence = self.choose(&[
                    "items[:3]",
                    "[1, \"e\", null]",
                    "range(0, 1)",
                    "\"ab\"",
                    "{\"x\": items}",
                    "table.values[:3]",
                ]);
                self.emit(format!("for {target} in {sequence}"));
                self.emit_block(depth, true);
                self.emit("end for");
            }
            _ => {
                self.loop_count += 1;
                let counter = format!("i{}", self.loop_count);
                self.emit(format!("{counter} = 0"));
                self.emit(format!("while {counter} < 3"));
                self.emit(format!("{counter} = {counter} + 1"));
                self.emit_block(depth, true);
                self.emit("end while");
            }
        }
    }

    /// An operation behind the test that makes it valid or, rarely, behind none.
    fn emit_guarded_use(&mut self, target: &str, value: &str) {
        let uses = [
            ("S isa number", "T = S + 2"),
            ("S isa number", "T = 1 - S"),
            ("S isa string", "T = S.upper"),
            ("S isa string", "T = S.split(\"s\")"),
            ("S isa string or S isa list", "T = S.len"),
            ("S isa string or S isa list", "T = S[1:]"),
            ("S isa list and S.len > 0", "T = S[0]"),
            ("S isa list", "S.push(V)"),
            ("S isa list", "T = S[:2] + [V]"),
            ("S isa list and S.len > 1", "T = S.pop"),
            ("S isa map", "S.x = V"),
            ("S isa map and S.hasIndex(\"x\")", "T = S.x"),
            ("S isa map and S.hasIndex(\"value\")", "T = S.value"),
            ("S isa Base", "T = S.y"),
        ];
        let (guard, statement) = uses[self.rng.usize(..uses.len())];
        let (subject, is_guarded) = (self.choose_variable(), self.rng.u8(..24) > 0);
        self.emit(format!("if {} then", if is_guarded { guard.replace('S', subject) } else { "items".to_owned() }));
        self.emit(statement.replace('S', subject).replace('T', target).replace('V', value));
        self.emit("end if");
    }
}
