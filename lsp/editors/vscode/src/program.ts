import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import which from "which";

/**
 * Returns the program that `ghlint.path` names, else the one in `bundleDirectory`, else an installed one.
 * If there is none, shows an error and returns undefined.
 */
export async function findProgram(bundleDirectory: string): Promise<string | undefined> {
  const configured = vscode.workspace.getConfiguration("ghlint").get("path", "").trim();
  const name = process.platform === "win32" ? "ghlint.exe" : "ghlint";
  // An editor started from the desktop often lacks the PATH that the shell's profile sets.
  const userDirectories = [".cargo", ".local"].map((directory) => join(homedir(), directory, "bin"));
  const directories = [...(process.env.PATH?.split(delimiter) ?? []), ...userDirectories].filter(isAbsolute);
  // Given a bare name, `which` on Windows searches the current directory first, which may be an untrusted project.
  const candidates = configured
    ? [configured.replace(/^~(?=[/\\])/, homedir)]
    : [bundleDirectory, ...directories].map((directory) => join(directory, name));
  for (const candidate of candidates) {
    const program = await which(candidate, { path: directories.join(delimiter), nothrow: true });
    if (program !== null) {
      return program;
    }
  }
  void showMissingProgramError(configured);
  return undefined;
}

async function showMissingProgramError(configured: string): Promise<void> {
  const message = configured
    ? `The setting ghlint.path is "${configured}", but there is no such program.`
    : "The ghlint program is not in this extension or on PATH. Install it, or set ghlint.path to where it is.";
  const choice = await vscode.window.showErrorMessage(message, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "ghlint.path");
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("ghlint.restart");
  }
}
