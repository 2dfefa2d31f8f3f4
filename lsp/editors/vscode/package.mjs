// Builds the .vsix. With `--binary`, it contains that ghlint executable and is specific to the platform `--target`.
import { chmodSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";

const { binary, target, out } = parseArgs({
  options: {
    binary: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string", default: resolve("ghlint.vsix") },
  },
}).values;
// npm changes to the package's directory, and records the caller's in INIT_CWD.
const resolveArgument = (path) => resolve(process.env.INIT_CWD ?? ".", path);

rmSync("dist", { recursive: true, force: true });
if (binary !== undefined) {
  const destination = target.startsWith("win32") ? "dist/ghlint.exe" : "dist/ghlint";
  mkdirSync("dist");
  copyFileSync(resolveArgument(binary), destination);
  chmodSync(destination, 0o755);
}
await createVSIX({
  target: binary === undefined ? undefined : target,
  packagePath: resolveArgument(out),
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
