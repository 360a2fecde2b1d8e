import { describe, expect, test } from "vitest";
import { readNote } from "../../../src/core/notes/read/read";
import { filesIn, read } from "./reading";

function factsIn(text: string) {
  const note = read(text);
  return [note.createdAt?.iso.slice(0, 10) ?? null, note.branch, note.commits[0] ?? null];
}

describe("facts outside the known labels", () => {
  test.each([
    "Stopped on Thursday 5 March 2026, on branch `feat/x` at commit `4be81c0`.",
    "> Snapshot taken 2026-03-05 from `feat/x` (`4be81c0`).",
    "Saved 2026-03-05\n## Summary\nWe are working on the `feat/x` branch; the last commit is `4be81c0`.",
    "本文写于2026年3月5日，当前在 `feat/x` 分支，最新提交为 `4be81c0`。",
    "2026年3月5日時点。`feat/x` ブランチで作業中（HEAD は `4be81c0`）。",
    "2026. 3. 5. 기준, `feat/x` 브랜치에서 작업 중 (커밋 `4be81c0`)",
    "Geschrieben am 5. März 2026. Wir arbeiten auf dem Branch `feat/x`, letzter Commit ist `4be81c0`.",
    "Rédigé le 5 mars 2026 sur la branche `feat/x` (commit `4be81c0`).",
    "Escrito el 5 de marzo de 2026. Estamos en la rama `feat/x`, en el commit `4be81c0`.",
    "Registrado em 5 de março de 2026, na branch `feat/x`, commit `4be81c0`.",
    "Записано 5 марта 2026 года. Работаем в ветке `feat/x`, последний коммит — `4be81c0`.",
    "Thursday 5 March 2026, 17:45\n\nブランチは `feat/x`、最新コミットは `4be81c0` です。",
    "Última alteração: 5 de março de 2026\n__Branch__: _feat/x_\nÚltimo commit feito: 4be81c0",
    "## Where\nBranch feat/x, commit 4be81c0\n\n---\nHandoff written 2026-03-05.",
    "작성 날짜: 2026년 3월 5일\n브랜치 이름: feat/x\n커밋 해시: 4be81c0",
    "记录日期：2026/03/05\n代码分支：feat/x\n提交记录：4be81c0",
    "【記入日】令和8年3月5日\n■ 対象ブランチ：feat/x\n■ コミットハッシュ：4be81c0",
    "Дата сохранения: 05.03.2026\nВетка git: feat/x\nХеш коммита: 4be81c0",
    "Session dates: 2026-03-03 to 2026-03-05\nBRANCH .... feat/x\nCommit | 4be81c0",
    "```\nDate: 2026-03-05\nBranch: feat/x\nCommit: 4be81c0\n```\nMore.\n\nAnd more.\n\nAnd the end.",
    "Date: 2026-03-05\n## Git\n```sh\n$ git branch --show-current\nfeat/x\n$ git log --oneline -2\n4be81c0 b\n1a2b3c4 a\n```",
  ])("%s", (text) => {
    for (const form of ["NFC", "NFD"]) {
      expect(factsIn(`# Cart\n${text}`.normalize(form))).toEqual(["2026-03-05", "feat/x", "4be81c0"]);
    }
  });

  test.each([
    "# Handoff for the release on 2026-04-01",
    "# Cart\nTarget branch: release/2\nImage hash: 9f8e7d6c\nLaunch date: 2026-06-01",
    "# Cart\nThe old approach is on branch `spike/x`. The bug came from commit 1a2b3c4.",
    "# Cart\nWorking on `src/cart`, we fix/replace things. Use the `feature/flags` module.",
    "# Cart\n## Done\n- Merged branch `fix/old` into main.\n## Next\n- Work on branch `feat/later`.",
    "# Cart\nThe contract was signed on 2026-01-10.\n## Timeline\n- 2026-06-01 launch",
  ])("finds none in %s", (text) => expect(factsIn(text)).toEqual([null, null, null]));
});

test.each([
  ["It double counts. The next step is to lock the row. Tests pass.", "lock the row."],
  ["## Done\nTests pass. Next, lock the row.", "lock the row."],
  ["- 改了税率，下一步：加锁", "加锁"],
  ["Branch: main | Next: lock the row", "lock the row"],
  ["## Open / To-dos\n1. lock the row", "lock the row"],
  ["下一步是加锁。", "加锁。"],
  ["## Known issues\n- [x] read\n- [ ] lock the row", "lock the row"],
  ["## Steps\n1. read\n2. lock the row ← NEXT\n3. ship", "lock the row"],
  ["## Plan\n1. read — done\n2. lock the row", "lock the row"],
  ["## Plan\n1. read\n## To do\n- lock the row", "lock the row"],
  ["## Next steps\n> Read the plan first.\n\n1. lock the row", "lock the row"],
  ["## Next steps\nThe following remain.\n\n- lock the row", "lock the row"],
  ["## Next steps\nMend the race.\n\n1. lock the row", "Mend the race — lock the row"],
  ["## Next steps\n```sh\n# from the root\nnpm ci\n```\n1. lock the row", "lock the row"],
  ["<next_steps>\n<step>lock the row</step>\n<step>ship</step>\n</next_steps>", "lock the row"],
  ["## Next steps\nNone — the work is complete.", undefined],
  ["Next review: 2026-04-01\nPlan: Pro", undefined],
  ["The first step was easy. Tomorrow is a holiday. Upgraded to Next, then React.", undefined],
])("the next step in %j", (text, step) => expect(read(`# Cart\n${text}`).words.next[0]).toBe(step));

test.each([
  "## 2026-03-05 (evening)\nNext: new\n## 2026-03-05 (morning)\nNext: old",
  "## Session 2026-03-05\nNext: new\n## Session 2026-03-05 (earlier)\nNext: old",
  "Date: 2026-03-05\n## 09:10\nNext: old\n## 16:40\nNext: new",
  "**2026-03-01** — cart\nNext: old\n\n**2026-03-05** — tax\nNext: new",
  "- 2026-03-05: tax. Next: new\n- 2026-03-01: cart. Next: old",
  "| Date | Next |\n|--|--|\n| 2026-03-01 | old |\n| 2026-03-05 | new |",
])("the newest entry counts in %j", (text) => {
  const note = read(`# Cart\n${text}`);
  expect([note.createdAt?.iso.slice(0, 10), note.words.next]).toEqual(["2026-03-05", ["new"]]);
});

test.each([
  ["See line 7 of `src/tax/vat.ts`.", ["src/tax/vat.ts:7"]],
  ["Date: 2026-03-05\nThe rate is in src/tax/vat.ts.", ["src/tax/vat.ts"]],
  ["См. строку 7 в src/tax/vat.ts", ["src/tax/vat.ts:7"]],
  ["src/tax/vat.ts (Z. 7)", ["src/tax/vat.ts:7"]],
  ["`src/tax/vat.ts` 的第 7 行", ["src/tax/vat.ts:7"]],
  ["`src/tax/vat.ts` 7행", ["src/tax/vat.ts:7"]],
  ["src/tax/vat.ts(7,2): error", ["src/tax/vat.ts:7"]],
  ["- `src/tax/vat.ts` — `rate()` (line 7)", ["src/tax/vat.ts:7"]],
  ["files:\n  - path: src/tax/vat.ts\n    line: 7", ["src/tax/vat.ts:7"]],
  ["| File | Lines |\n|--|--|\n| vat.ts | 7-9 |\n| money.ts | 240 |", ["src/tax/vat.ts:7", "src/lib/money.ts"]],
  ["src/tax/vat.ts (240 lines), src/lib/money.ts（240行）", ["src/tax/vat.ts", "src/lib/money.ts"]],
  ["/home/kim/shop/src/tax/vat.ts and /home/kim/shop/src/lib/money.ts", ["src/tax/vat.ts", "src/lib/money.ts"]],
])("the files in %j", (text, files) => expect(filesIn(`# Cart\n${text}`)).toEqual(files));

test.each([
  "> Fill this in at the end.\n\n**Date:**\n**Branch:**\n## Done\n-\n## Next steps\n1.",
  "Date: YYYY-MM-DD\n## Goal\n_What it is for._\n## Next steps\n_What comes next._",
  "- 日期：____年__月__日\n## 当前状态\n（在此填写）\n## 下一步\n（在此填写）",
  "Datum: TT.MM.JJJJ\n## Erledigt\nTODO\n## Nächste Schritte\nTODO",
  "| Field | Value |\n|--|--|\n| Date | |\n| Branch | |\n## Next steps\n- [ ] TBD",
])("%j is a blank form", (text) => expect(readNote(Buffer.from(`# Handoff\n${text}`), "HANDOFF.md")).toBeNull());

test("answers in italics are no blanks", () => {
  expect(read("# Mail\n## Status\n_blocked_\n## Next\n_ask for the logo_").words.next).toHaveLength(1);
});

test("a private list of chores is no checkpoint", () => {
  expect(readNote(Buffer.from("# Photo session\n## To do\n- buy tulips"), ".private/photos.md")).toBeNull();
});

test("a note's only first-level heading is its title, also when it heads a section", () => {
  const note = read("# Where I left off\nRounding is half done.");
  expect([note.title, note.words.state]).toEqual(["Where I left off", "Rounding is half done."]);
});
