import { posix, win32 } from "node:path";
import { describe, expect, test } from "vitest";
import { findDiscards } from "../../../src/core/actions/agents/shell/discards";

const exists = (path: string) => !path.includes("missing");
const inBash = (line: string) =>
  findDiscards(line, { folder: "/repo", home: "/home/u", dialect: "posix", paths: posix, exists });
const inPowerShell = (line: string) =>
  findDiscards(line, { folder: "C:\\repo", home: "C:\\Users\\u", dialect: "powershell", paths: win32, exists });
const isCertain = (found: ReturnType<typeof inBash>) => found.some((discard) => !discard.onlyIfChanged);

const DISCARDING = [
  "git reset --hard",
  "git reset -q --har origin/main",
  "git reset HEAD~2 --hard",
  "git clean -xdf",
  "git clean --force -e keep",
  "git restore .",
  "git restore --staged --worktree a.ts",
  "git restore -SW a.ts",
  "git checkout -- a.ts",
  "git checkout .",
  "git checkout HEAD a.ts",
  "git checkout -f main",
  "git switch --discard-changes main",
  "git rm -rf src",
  "git stash drop",
  "git rebase --abort",
  "git apply -R fix.patch",
  "git worktree remove --force ../other",
  "git -c core.pager=cat --no-pager reset --hard",
  "/usr/bin/git reset --hard",
  "'git' \"reset\" --ha'rd'",
  "rm -r src",
  "rm -fR src",
  "rm src --recursive",
  "\\rm -rf src",
  "find . -name '*.ts' -delete",
  "find . -type d -exec rm {} \\;",
  "rsync -a --delete ../template/ ./",
  "npx rimraf src",
  "npx --yes rimraf@5 src",
  "pnpm rimraf src",
  "git clean -fd -evenv",
  "git checkout :/",
  "git mv -f a.ts b.ts",
  "patch -R -p1",
  "xargs git checkout --",
];

const SETTINGS: ((command: string) => string)[] = [
  (command) => command,
  (command) => `npm test && ${command} || true`,
  (command) => `echo "it's done";${command}`,
  (command) => `ls\n${command}\n`,
  (command) => `sleep 1 & ${command} 2>&1 >/dev/null | tail -1`,
  (command) => `(${command})`,
  (command) => `{ ${command}; }`,
  (command) => `echo "result: $(${command})"`,
  (command) => `if true; then ${command}; fi`,
  (command) => `for f in a b; do ${command}; done`,
  (command) => `case x in x) ${command};; esac`,
  (command) => `A=1 B="x y" ${command}`,
  (command) => `sudo -u git env -i A=1 timeout 5 ${command}`,
  (command) => `bash -lc '${command.replaceAll("'", "'\\''")}'`,
  (command) => `sudo sh -e -c ${JSON.stringify(`cd . && ${command}`)}`,
  (command) => `bash <<'EOF'\n${command}\nEOF`,
  (command) => `bash -euo pipefail <<EOF\n${command}\nEOF`,
  (command) => `cat <<EOF | bash\n${command}\nEOF`,
  (command) => `echo $((1 << 2))\n${command}`,
  (command) => `trap ${JSON.stringify(command)} EXIT`,
  (command) => `uv run --frozen ${command}`,
  (command) => `echo ${JSON.stringify(command)} | sh`,
  (command) => `eval ${JSON.stringify(command)}`,
  (command) => `cat <<EOF >a\ndon't "\nEOF\n${command}`,
  (command) => `# don't\n${command.replace(" ", " \\\n ")}`,
];

const MENTIONS: ((command: string) => string)[] = [
  (command) => `echo ${JSON.stringify(command)}`,
  (command) => `grep -rn ${JSON.stringify(command)} docs`,
  (command) => `ls # ${command}`,
  (command) => `git commit -m "$(cat <<'EOF'\nDon't run (this):\n${command}\nEOF\n)"`,
];

describe.each(DISCARDING)("%s", (command) => {
  test("is found wherever a shell would run it", () => {
    expect(SETTINGS.map((set) => set(command)).filter((line) => !isCertain(inBash(line)))).toEqual([]);
  });
  test("is not found where it is only text", () => {
    expect(MENTIONS.map((set) => set(command)).filter((line) => inBash(line).length > 0)).toEqual([]);
  });
});

test.each([
  "git status",
  "git reset",
  "git reset --soft HEAD~1",
  "git clean -nd",
  "git clean --help",
  "git restore --staged a.ts",
  "git checkout -b feature origin/main",
  "git switch main",
  "git rm --cached a.ts",
  "git stash",
  "git log --grep reset --hard",
  "git -C reset status",
  "npm rm -r left-pad",
  "docker rm -f db",
  "rmdir empty",
  "find . -name a.ts",
  "ls > rm",
  "bash build.sh",
  "npm run clean",
  "git checkout missing-as-a-file",
  "rm -f missing.log",
  "git show HEAD:a.ts 2>/dev/null",
  "git show HEAD:a.ts >/tmp/missing.ts",
])("%s discards nothing", (line) => {
  expect(inBash(line)).toEqual([]);
});

test.each([
  ["rm a.ts b.ts", ["/repo/a.ts", "/repo/b.ts"]],
  ["rm -f -- -r", ["/repo/-r"]],
  ["git checkout a.ts", ["/repo/a.ts"]],
  ["git -C /other show HEAD:a.ts >a.ts 2>/dev/null", ["/repo/a.ts"]],
])("%s matters only if its files have changes", (line, paths) => {
  expect(inBash(line)).toMatchObject([{ onlyIfChanged: true, paths }]);
});

test.each([
  ["cd ../other && git reset --hard", ["/other"]],
  ["cd 'my app'; cd src; rm -r a", ["/repo/my app/src/a"]],
  ["(cd /other && make); git clean -f", ["/repo"]],
  ["pushd /other; popd; git clean -f", ["/repo"]],
  ["cd /other; cd -; git clean -f", ["/repo"]],
  ["cd /missing; git clean -f", ["/repo"]],
  ['cd "$(git rev-parse --show-toplevel)" && git clean -f', ["/repo"]],
  ['cd /tmp && rm -r "$OLDPWD/src"', ["/tmp", "/repo"]],
  ['cd /tmp; cd "$PROJECT"; git clean -f', ["/tmp", "/repo"]],
  ["git -C /other -C sub restore .", ["/other/sub"]],
  ["git --work-tree=/other checkout -f", ["/other"]],
  ["env -C /other git clean -f", ["/other"]],
  ["sh -c 'cd /other && git clean -f'", ["/other"]],
  [
    "rm -rf ~/work/app $HOME/b /tmp/$name/x src/*.ts 2>/dev/null",
    ["/home/u/work/app", "/home/u/b", "/tmp", "/repo/src"],
  ],
  ["ls | xargs -n 1 rm", ["/repo"]],
  ["echo `rm -r a`", ["/repo/a"]],
])("%s is placed", (line, paths) => {
  expect([...new Set(inBash(line).flatMap((discard) => discard.paths))]).toEqual(paths);
});

test.each([
  ["Remove-Item -Recurse -Force .\\src", "C:\\repo\\src"],
  ["remove-item 'D:\\my app\\' -rec", "D:\\my app"],
  ["Set-Location -Path D:\\other; git reset --hard", "D:\\other"],
  ['& "C:\\Program Files\\Git\\cmd\\git.exe" clean -fd', "C:\\repo"],
  ["Get-ChildItem | ForEach-Object {Remove-Item $_ -Recurse}", "C:\\repo"],
  ["if ($?) { git `\n  restore . }", "C:\\repo"],
  ['cmd /c "cd /d D:\\other && rd /s /q src"', "D:\\other\\src"],
  ['powershell.exe -NoProfile -Command "rm -Recurse src"', "C:\\repo\\src"],
])("PowerShell: %s", (line, path) => {
  expect(inPowerShell(line)).toMatchObject([{ onlyIfChanged: false, paths: [path] }]);
});

test("a label repeats no operand", () => {
  expect(inBash("TOKEN=abc git -c http.header=abc reset --hard abc")[0]?.label).toBe("git reset --hard");
});

test("any depth and length ends", () => {
  for (const piece of [
    "(",
    "$(",
    '"$(',
    "`",
    "eval ",
    "sudo ",
    "sudo eval ",
    "cat <<a ",
    "cat <<a\n",
    "a run ",
    "{",
    "cd .;",
  ]) {
    expect(inBash(`git clean -f; ${piece.repeat(5000)}`)[0]?.label).toBe("git clean -f");
  }
});
