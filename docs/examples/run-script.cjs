// Runs a GreyScript file on Greybel's interpreter, in its mock world. Usage: node run-script.cjs FILE [PARAMETER]...
const fs = require("node:fs");
const path = require("node:path");
const { DefaultOutputHandler, DefaultResourceHandler, HandlerContainer } = require("greybel-interpreter");
const { createGHMockEnv, init: addMockWorld } = require("greybel-gh-mock-intrinsics");
const { init: createBuiltins } = require("greybel-intrinsics");
const { Interpreter } = require("greyscript-interpreter");

class OutputHandler extends DefaultOutputHandler {
  async waitForInput() {
    return "";
  }
}

class ResourceHandler extends DefaultResourceHandler {
  // An in-game path resolves to its longest suffix that exists under the current directory.
  async getTargetRelativeTo(source, target) {
    const parts = target.startsWith("/") ? target.split("/") : [];
    const suffixes = parts.map((_, index) => path.resolve(...parts.slice(index)));
    return suffixes.find((suffix) => fs.existsSync(suffix)) ?? super.getTargetRelativeTo(source, target);
  }
}

const [file, ...params] = process.argv.slice(2);
const interpreter = new Interpreter({
  target: path.resolve(file),
  params,
  handler: new HandlerContainer({ outputHandler: new OutputHandler(), resourceHandler: new ResourceHandler() }),
});
interpreter.setApi(addMockWorld(createBuiltins(), createGHMockEnv(interpreter)));
interpreter.run().catch((error) => {
  const location = error.stackTrace ? error.stack : `at ${error.target ?? file}:${error.range?.start ?? ""}`;
  console.error(`${error.message}\n${location}`);
  process.exitCode = 1;
});
