import { win32 } from "node:path";
import { expect, test } from "vitest";
import { nativePath } from "../../../src/core/actions/agents/native-path";
import { findDiscards } from "../../../src/core/actions/agents/shell/discards";
import { cmdHookCommand, hookCommand, serverCommand } from "../../../src/core/actions/setup/commands";
import { partsOf } from "../../../src/core/actions/setup/detect";
import { lastingRuntime } from "../../../src/core/actions/setup/launcher";

test.each([
  ["/c/work/app", "C:/work/app"],
  ["/cygdrive/d/app", "D:/app"],
  ["/c:/work", "c:/work"],
  ["/c", "C:/"],
  ["/code/app", "/code/app"],
])("on Windows %s is %s", (given, expected) => {
  expect(nativePath(given, true)).toBe(expected);
});

test("elsewhere /c is a folder", () => {
  expect(nativePath("/c/work", false)).toBe("/c/work");
});

test.each([
  ["cd /d/other && git reset --hard", "D:\\other"],
  ["git -C /c/work/api clean -fd", "C:\\work\\api"],
  ["rm -rf /c/repo/src", "C:\\repo\\src"],
])("Git Bash: %s", (line, path) => {
  const surroundings = { folder: "C:\\repo", home: "C:\\Users\\u", paths: win32, exists: () => true };
  expect(findDiscards(line, { ...surroundings, dialect: "posix" })).toMatchObject([{ paths: [path] }]);
});

test("on Windows each line names the batch launcher by its whole path", () => {
  for (const line of [hookCommand("gemini", "win32"), cmdHookCommand("codex"), serverCommand("win32").join(" ")]) {
    expect(line).toMatch(/(?:~|%USERPROFILE%)[\\/]\.repo-checkpoints[\\/]bin[\\/]checkpoint\.cmd/);
    expect(line).not.toMatch(/ checkpoint\b/);
  }
});

test.each([
  [
    "/tmp/.mount_Codeab12/code",
    { APPDIR: "/tmp/.mount_Codeab12", APPIMAGE: "/opt/Code.AppImage" },
    "/opt/Code.AppImage",
  ],
  ["/usr/bin/node", { APPDIR: "/tmp/.mount_Codeab12", APPIMAGE: "/opt/Code.AppImage" }, "/usr/bin/node"],
  ["/tmp/.mount_Codeab12/code", {}, ""],
  ["/private/var/folders/x/T/AppTranslocation/1/d/Code.app/Contents/MacOS/Electron", {}, ""],
  ["/snap/code/181/usr/share/code/code", {}, "/snap/code/current/usr/share/code/code"],
])("the launcher for %s with %j runs %j", (runtime, env, expected) => {
  expect(lastingRuntime(runtime, env)).toBe(expected);
});

const OLD_PATH = "set PATH=%USERPROFILE%\\.repo-checkpoints\\bin;%PATH%&&";
const OLD_SERVER = { command: "cmd", args: ["/d", "/c", `${OLD_PATH} checkpoint mcp`] };
const onWindows = { scope: "project", base: "/app", env: {}, platform: "win32" } as const;

test("a set-up renews the Windows lines and the matcher that version 0.1 wrote, and keeps the user's hook", () => {
  const ours = [{ hooks: [{ type: "command", command: "~/.repo-checkpoints/bin/checkpoint hook gemini; exit 0" }] }];
  const mine = { hooks: [{ type: "command", command: "lint" }] };
  const old = JSON.stringify({
    hooks: { PreCompress: ours, AfterAgent: [mine, ...ours] },
    mcpServers: { checkpoint: OLD_SERVER },
  });
  const parts = partsOf("gemini", onWindows);
  const renewed = parts.reduce((text, part) => part.add(text).text, old);
  const { hooks, mcpServers } = JSON.parse(renewed);
  expect(hooks.PreCompress).toMatchObject([{ matcher: "manual" }]);
  expect(hooks.AfterAgent).toMatchObject([mine, { hooks: [{ command: hookCommand("gemini", "win32") }] }]);
  expect(mcpServers.checkpoint.args).toEqual(serverCommand("win32").slice(1));
  expect(parts.flatMap((part) => part.add(renewed).changes)).toEqual([]);
  expect(JSON.parse(parts.reduce((text, part) => part.remove(text).text, old))).toEqual({
    hooks: { AfterAgent: [mine] },
  });

  const [, toml] = partsOf("codex", onWindows);
  const table = `[mcp_servers.checkpoint]\ncommand = "cmd"\nargs = ${JSON.stringify(OLD_SERVER.args)}\n`;
  expect(toml.add(`model = "x"\n\n${table}`).text).toBe(toml.add('model = "x"\n').text);
});
