import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { maskCredentials } from "../../core/base/secrets/credentials";
import { findLine, landmarkAt, splitLines } from "../../core/editors/landmarks";
import type { Breakpoint } from "../../core/editors/model";
import { readSourceLines } from "../../core/freshness/places/source";
import type { Project } from "../../core/project/project";
import { isSecretLikePath } from "../../core/snapshots/leave-out";
import type { OpenProject } from "../host";
import { isSameUri, workPathOf } from "./tabs";

type Expressions = Pick<Breakpoint, "condition" | "hitCondition" | "logMessage">;

const STORAGE_KEY = "breakpointExpressions.v1";
const MOST_REMEMBERED = 500;

// A debugger runs a breakpoint's condition and log message, and anyone may have written a note. So one comes back
// enabled only if this user has had the same expressions enabled before.
let storage: vscode.Memento | undefined;

export function trackBreakpoints({ globalState, subscriptions }: vscode.ExtensionContext): void {
  storage = globalState;
  // VS Code sends an extension the breakpoints only once it has asked for them.
  rememberExpressions(vscode.debug.breakpoints);
  subscriptions.push(
    vscode.debug.onDidChangeBreakpoints(({ added, changed }) => rememberExpressions([...added, ...changed])),
  );
}

export function captureBreakpoints(project: Project): Breakpoint[] {
  const linesOf = lineReader(project);
  return sourceBreakpoints().flatMap(({ location, enabled, condition, hitCondition, logMessage }) => {
    const path = workPathOf(project, location.uri);
    if (path === null) return [];
    const line = location.range.start.line;
    const lines = isSecretLikePath(path) ? null : linesOf(path, location.uri);
    const masked = (text: string | undefined): string | undefined => (text ? maskCredentials(text) : undefined);
    return {
      path,
      line,
      landmark: lines ? landmarkAt(lines, line) : undefined,
      enabled,
      condition: masked(condition),
      hitCondition: masked(hitCondition),
      logMessage: masked(logMessage),
    };
  });
}

/** What a restore did to the window's breakpoints. */
export type BreakpointChange = { readonly added: vscode.Breakpoint[]; readonly removed: vscode.Breakpoint[] };

/** Sets each on its line of code, once. One that still stands on its old line, from which the code has moved, moves too. */
export function restoreBreakpoints(open: OpenProject, saved: readonly Breakpoint[]): BreakpointChange {
  const linesOf = lineReader(open.project);
  const keyOf = (uri: vscode.Uri, line: number): string => `${line} ${uri}`;
  const placeOf = ({ location }: vscode.SourceBreakpoint): string => keyOf(location.uri, location.range.start.line);
  const located = saved.flatMap((breakpoint) => {
    const uri = open.uriOf(breakpoint.path);
    const lines = linesOf(breakpoint.path, uri);
    return lines ? { breakpoint, uri, line: findLine(lines, breakpoint.line, breakpoint.landmark) } : [];
  });
  const wanted = new Map(located.map((each) => [keyOf(each.uri, each.line), each]));
  const formerly = new Map(located.map(({ breakpoint, uri }) => [keyOf(uri, breakpoint.line), digestOf(breakpoint)]));
  const present = sourceBreakpoints();
  const removed = present.filter(
    (each) => !wanted.has(placeOf(each)) && formerly.get(placeOf(each)) === digestOf(each),
  );
  for (const each of present) wanted.delete(placeOf(each));
  const added = [...wanted.values()].map(({ breakpoint, uri, line }) => {
    const { condition, hitCondition, logMessage } = breakpoint;
    const digest = digestOf(breakpoint);
    const enabled = breakpoint.enabled && (digest === null || remembered().includes(digest));
    const location = new vscode.Location(uri, new vscode.Position(line, 0));
    return new vscode.SourceBreakpoint(location, enabled, condition, hitCondition, logMessage);
  });
  changeBreakpoints({ added, removed });
  return { added, removed };
}

export function changeBreakpoints({ added, removed }: BreakpointChange): void {
  if (removed.length > 0) vscode.debug.removeBreakpoints(removed);
  if (added.length > 0) vscode.debug.addBreakpoints(added);
}

function sourceBreakpoints(): vscode.SourceBreakpoint[] {
  return vscode.debug.breakpoints.filter((breakpoint) => breakpoint instanceof vscode.SourceBreakpoint);
}

/** Reads each file once: its editor's text where that is unsaved, else what is on disk. */
function lineReader(project: Project): (path: string, uri: vscode.Uri) => string[] | null {
  const read = new Map<string, string[] | null>();
  return (path, uri) => {
    if (!read.has(path)) {
      const unsaved = vscode.workspace.textDocuments.find((each) => each.isDirty && isSameUri(each.uri, uri));
      read.set(path, unsaved ? splitLines(unsaved.getText()) : readSourceLines(project.root, path));
    }
    return read.get(path) ?? null;
  };
}

function rememberExpressions(breakpoints: readonly vscode.Breakpoint[]): void {
  const known = remembered();
  const fresh = breakpoints
    .filter((breakpoint) => breakpoint.enabled)
    .map(digestOf)
    .filter((digest) => digest !== null && !known.includes(digest));
  if (fresh.length > 0) void storage?.update(STORAGE_KEY, [...known, ...fresh].slice(-MOST_REMEMBERED));
}

function remembered(): string[] {
  return storage?.get<string[]>(STORAGE_KEY) ?? [];
}

function digestOf({ condition, hitCondition, logMessage }: Expressions): string | null {
  const expressions = [condition || "", hitCondition || "", logMessage || ""];
  if (!expressions.some(Boolean)) return null;
  return createHash("sha256").update(JSON.stringify(expressions)).digest("base64url");
}
