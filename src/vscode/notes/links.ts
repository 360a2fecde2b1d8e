import * as vscode from "vscode";
import { commitLikeWords, fileReferences, mentionSpan } from "../../core/actions/validate";
import { asMarkdown } from "../shell/inert";

import type { Reading } from "./live-note";
import { rangeOf } from "./ranges";

export function linksOf(document: vscode.TextDocument, reading: Reading): vscode.DocumentLink[] {
  return [...fileLinks(reading), ...commitLinks(document, reading)];
}

function fileLinks({ open, checkpoint }: Reading): vscode.DocumentLink[] {
  return fileReferences(open.project, checkpoint).flatMap(({ mention, path, line, presentPath }) => {
    if (presentPath === null) return [];
    const target = open.uriOf(presentPath).with({ fragment: line === null ? "" : `L${line}` });
    const tooltip = presentPath === path ? "Open file" : `Open it as ${asMarkdown(presentPath)}`;
    return [{ range: rangeOf(mentionSpan(mention)), target, tooltip }];
  });
}

function commitLinks(document: vscode.TextDocument, { open, text, commits }: Reading): vscode.DocumentLink[] {
  return commitLikeWords(text).flatMap(({ word, offset }) => {
    const id = commits.get(word);
    if (id === undefined) return [];
    const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + word.length));
    const argument = JSON.stringify([{ root: open.project.root, commit: id }]);
    const target = vscode.Uri.from({
      scheme: "command",
      path: "checkpoints.showCommit",
      query: encodeURIComponent(argument),
    });
    return [{ range, target, tooltip: "Show commit" }];
  });
}
