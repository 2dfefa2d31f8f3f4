import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findProgram } from "./program";

let client: LanguageClient | undefined;
/** Restarts run one after another, so that two servers never serve the same window. */
let restarts: Promise<void> = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("ghlint", { log: true });
  const restart = (): Promise<void> => {
    restarts = restarts
      .then(deactivate)
      .then(() => startClient(context, log))
      .catch((error: unknown) => {
        log.error(`The server did not start: ${String(error)}`);
      });
    return restarts;
  };
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("ghlint.restart", restart),
    vscode.commands.registerCommand("ghlint.fixAll", () =>
      vscode.commands.executeCommand("editor.action.codeAction", { kind: "source.fixAll.ghlint", apply: "first" }),
    ),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("ghlint")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}

async function startClient(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const command = await findProgram(context.asAbsolutePath("dist"));
  if (command === undefined) {
    return;
  }
  log.info(`Starting ${command}`);
  client = new LanguageClient(
    "ghlint",
    "ghlint",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "greyscript" })),
      initializationOptions: { inlayHints: vscode.workspace.getConfiguration("ghlint").get("inlayHints") },
      outputChannel: log,
    },
  );
  await client.start();
}
