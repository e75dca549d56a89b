const path = require("node:path");
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function restart(fileEvents) {
  await stop();
  if (!workspace.isTrusted) return;
  const settings = workspace.getConfiguration("contractc");
  const written = settings.get("path");
  const folder = workspace.workspaceFolders?.[0].uri.fsPath ?? "";
  const command = path.basename(written) === written ? written : path.resolve(folder, written);
  const args = settings.get("runPython") ? ["lsp", "--run-python"] : ["lsp"];
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "contract" }));
  client = new LanguageClient("contractc", { command, args }, { documentSelector, synchronize: { fileEvents } });
  await client.start();
}

exports.activate = (context) => {
  const watcher = workspace.createFileSystemWatcher("**/*.contract");
  context.subscriptions.push(
    watcher,
    workspace.onDidGrantWorkspaceTrust(() => restart(watcher)),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("contractc") && restart(watcher)),
  );
  return restart(watcher);
};

exports.deactivate = stop;
