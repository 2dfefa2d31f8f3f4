// Usage: node greyscript-core.cjs PACKAGE LISTING
// Parses the listed files, tolerating errors, and prints the CPU seconds of the parsing alone.
const { readFileSync } = require("node:fs");

const [packageDirectory, listing] = process.argv.slice(2);
const { Parser } = require(packageDirectory);
const paths = readFileSync(listing, "utf8").split("\n").filter(Boolean);
const texts = paths.map((path) => readFileSync(path, "utf8"));

// The parser prints deprecation notes.
console.warn = () => {};
const start = process.cpuUsage();
for (const text of texts) {
  try {
    new Parser(text, { unsafe: true }).parseChunk();
  } catch {
    // An aborted parse only lowers the time measured for greyscript-core.
  }
}
const { user, system } = process.cpuUsage(start);
console.log((user + system) / 1e6);
