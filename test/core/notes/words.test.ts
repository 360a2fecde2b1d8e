import { describe, expect, test } from "vitest";
import { NO_WORDS } from "../../../src/core/notes/model";
import { readNote } from "../../../src/core/notes/read/read";
import { read, SAMPLES } from "./reading";

describe("next steps", () => {
  test.each([
    ...[
      "🎯 3. Recommended Next Steps (in order)",
      "What to Do Next",
      "Good next actions for the next session",
      "NEXT_STEPS",
    ],
    ...["Next 5 tasks", "Open / next steps", "Continue from here", "TODO", "Remaining work", "How to resume"],
    ...[
      "四、下一步计划",
      "馬上要做的事（優先順序）",
      "次回やること",
      "미완료 / 다음에 할 일",
      "Offen / nächste Schritte",
    ],
    ...["Prochaines étapes", "Siguiente trabajo útil", "Próxima sessão — primeiro passo", "Что дальше?"],
  ])("under the heading %s", (heading) => {
    expect(read(`# Cart\n## Notes\nSome.\n## ${heading}\n1. First\n2. Second`).words.next).toEqual(["First", "Second"]);
  });

  test.each([
    ["a bold line", "**Next steps**\n\n- First\n- Second\n\n**Blockers**\n- Other", ["First", "Second"]],
    ["plain text", "NEXT STEPS\n1) First\n2) Second\n\nNOTES\nOther", ["First", "Second"]],
    ["a padded label", "Next concrete action: First,\nwrapped.\n\nOther.", ["First,\nwrapped."]],
    ["a heading's own line", "## Next step: First", ["First"]],
    ["a heading's topic", "## Immediate next task: Tax\n- First\n- Second", ["Tax — First", "Second"]],
    ["a table row", "| Key | Value |\n|--|--|\n| Next step | First |\n| Owner | Kim |", ["First"]],
    [
      "a table of steps",
      "## Next\n| # | Task | State |\n|--|--|--|\n| 1 | Old | ✅ |\n| 2 | First | open |",
      ["First — open"],
    ],
    ["front matter", '---\nnext_steps:\n  - "First"\n  - Second\n---\nText.', ["First", "Second"]],
    ["a block of YAML", "```yaml\nstatus: paused\nnext_step: >\n  First\n```", ["First"]],
    ["a tag on one line", "<next_action>First</next_action>", ["First"]],
    [
      "a tag after a heading",
      "## Remaining\n- Other\n\n<decisions>\nCents\n</decisions>\n<next_action>First</next_action>",
      ["First"],
    ],
    ["a YAML list on one line", '---\nnext_steps: [First, "Second, later"]\n---\nText.', ["First", "Second, later"]],
    ["a dash for a colon", "Next step — First", ["First"]],
    ["headings with no space", "#Cart\n##Next steps\n- First\n##Notes\n- Other", ["First"]],
    ["markers of other scripts", "## 下一步\n1、去重\n2、补图", ["去重", "补图"]],
    ["a command", "## Next\n```sh\nnpm run migrate\n```", ["npm run migrate"]],
    [
      "details stay with their step",
      "## Next\n1. First\n   - Testing: twice\n2. Second",
      ["First\n- Testing: twice", "Second"],
    ],
    ["finished ones are passed over", "## Next\n- [x] Old\n- ~~Older~~ done\n- ✅ Oldest\n- [ ] First", ["First"]],
    ["a lead-in yields to its steps", "## Next\nIn this order:\n1. First", ["First"]],
    ["a lead-in takes its bullets", "## Next\nFix both:\n- a\n- b", ["Fix both:\n- a\n- b"]],
    ["ranks are not steps", "## Next\n### Immediate (today)\n- First\n### Later\n- Second", ["First", "Second"]],
    [
      "subheadings are steps",
      "## Next\n### 1. Testing\nGoal: cover it\n### 2. Docs",
      ["Testing\nGoal: cover it", "Docs"],
    ],
    ["a topic goes with its first step", "## Next\n### Tax\n1. First\n2. Second", ["Tax — First", "Second"]],
    ["the first action leads", "## Next steps\n- Second\n## Immediate next action\nFirst", ["First", "Second"]],
    ["steps beat what remains", "## TODO\n- Other\n## Next steps\n- First", ["First"]],
    ["the section beats a remark", "## In progress\n- Tax\n  - Next step: other\n## Next session\n1. First", ["First"]],
    ["the present beats the past", "## Previous session\n### Next steps\n- Old\n## Remaining\n- First", ["First"]],
    ["a footer is no step", "## Next\n1. First\n\n---\n\nGood luck.", ["First"]],
    ["none is none", "## Next steps\nNone.", []],
    ["a framework is no step", "## Next.js setup\n- Version 15", []],
    ["advice for the next session is no step", "## Context for the next session\n- The cache is cold", []],
  ])("%s", (_, text, next) => expect(read(text).words.next).toEqual(next));
});

test.each([
  ["Goal", "Decisions", "Open questions", "Verified", "Not verified", "Do not redo"],
  ["目标", "关键决策", "已知问题", "已验证", "未验证", "不要重复"],
  ["目的", "決定事項", "未解決の課題", "確認済み", "未確認", "やってはいけないこと"],
  ["목표", "주요 결정 사항", "미해결 이슈", "검증 완료", "미검증", "하지 말 것"],
  ["Ziel", "Entscheidungen", "Offene Fragen", "Geprüft", "Nicht getestet", "Nicht wiederholen"],
  ["Objectif", "Décisions", "Questions ouvertes", "Vérifié", "Non vérifié", "À ne pas refaire"],
  ["Objetivo", "Decisiones tomadas", "Preguntas abiertas", "Verificado", "Sin probar", "No repetir"],
  ["Objetivo", "Decisões", "Questões em aberto", "Testado", "Não testado", "Não refazer"],
  ["Цель", "Решения", "Открытые вопросы", "Проверено", "Не проверено", "Не повторять"],
])("reads the words under %s, %s and the rest", (...names) => {
  const words = {
    ...NO_WORDS,
    goal: "w0",
    decisions: ["w1"],
    open: ["w2"],
    verified: ["w3"],
    notVerified: ["w4"],
    avoid: ["w5"],
  };
  expect(read(`# x\n${names.map((name, index) => `## ${name}\n- w${index}`).join("\n")}`).words).toEqual(words);
});

test("reads every part of a private note", () => {
  const { text, at } = SAMPLES[1];
  expect(read(text, at)).toMatchObject({
    format: "private",
    words: {
      goal: "let a shopper combine one percent coupon with free delivery",
      verified: ["npm test — green, 188 tests"],
      notVerified: ["two coupons in a cart that also holds a gift card"],
      decisions: ["percent comes off before fixed amounts — it matches the printed receipts"],
      open: [expect.stringContaining("the total goes negative")],
      avoid: ["looked for a second discount path in checkout — there is none"],
    },
  });
});

test("tells the dialect by the note and not by its folder", () => {
  const formats = SAMPLES.slice(0, 5).map(({ text }) => read(text, ".claude/checkpoints/a.md").format);
  expect(formats).toEqual(["memory", "private", "agent-handoff", "claude", "free-form"]);
});

test("a check that was not made is not among the verified", () => {
  const { words } = read(
    "## Verification\n- [x] unit tests\n- [ ] staging\n- Safari: not tested\n```sh\nnpm test\n```",
  );
  expect(words).toMatchObject({ verified: ["unit tests"], notVerified: ["staging", "Safari: not tested"] });
});

test.each(["What was NOT actually verified", "O que não foi verificado", "Was nicht im Browser getestet ist"])(
  "nothing under %s is verified",
  (heading) => {
    expect(read(`# Cart\n## ${heading}\n- Safari`).words).toEqual({ ...NO_WORDS, notVerified: ["Safari"] });
  },
);

test("filler, prompts, observations and replaced words are nobody's words", () => {
  const note = read(`---\ncheckpoint_schema: agent-handoff/v1\ncreated_at: 2026-01-09\n---
## Agent Handoff\n- Next: read this file\n## Session Goal\n- User goal: TODO\n- Earlier goal: old
## Current State\n- Observed: 3 editors were open.\n- Working tree: \`dirty\`\n## Key Chat Context\n- None recorded.
## Verification\n- Verified: TODO: a check\n## Next Step\n1. TODO: the first thing\n- Earlier next step (1a2b3c4): old`);
  expect(note.words).toEqual(NO_WORDS);
});

test("a tool's settings in front matter are not words", () => {
  expect(read("---\ncontext: default\ntask: 3\nblocked_on: []\n---\nText.").words).toEqual(NO_WORDS);
});

test("sections are the outermost headings, or tags, or labels, with their lines", () => {
  expect(read("# T\n\n## A\n\none\n### B\ntwo\n\nC\n---\nthree").sections).toEqual([
    { heading: "A", text: "one\n### B\ntwo", line: 3 },
    { heading: "C", text: "three", line: 9 },
  ]);
  expect(read("<context>\none\n</context>").sections).toEqual([{ heading: "context", text: "one", line: 1 }]);
  expect(read("Goal: one\nFiles:\n  a.ts").sections.map(({ text }) => text)).toEqual(["one", "  a.ts"]);
});

test("deep nesting hides nothing that follows it", () => {
  const nested = Array.from({ length: 300 }, (_, depth) => `${"  ".repeat(depth)}- x`).join("\n");
  expect(read(`## Notes\n${nested}\n${"> ".repeat(500)}x\n\n## Next\n1. First`).words.next).toEqual(["First"]);
});

describe("what is a checkpoint", () => {
  const isListed = (text: string, path = "HANDOFF.md") => readNote(Buffer.from(text), path) !== null;

  test.each([
    SAMPLES[20].text,
    "# Handoff\n## Goal\n\n## Next steps\n-\n",
    "# Handoff\nFill this in before you leave.\n**Date:** [DATE]\n## Goal\n[What you want]\n## Next\n1. [ ] [First step] in `[file]`",
    "---\ndate: {{DATE}}\nbranch: {{BRANCH}}\n---\n## Next\n<!-- What comes next -->\n{{NEXT}}",
    "# Checkpoint\nNone yet; copy this.\n```\nStatus: <done or not>\nNext step: <the action>\nBlockers: <any>\n```",
  ])("not the form %j", (text) => expect(isListed(text)).toBe(false));

  test.each([
    "Ask Kim about the cache.",
    "# Handoff\nDate: 2026-01-09\n## Goal\n<to be agreed>\n## State\n<unknown>\n## Next\n<later>",
    "## Files\n- app/[id]/page.tsx\n- app/[slug]/page.tsx\n- [the cart](src/cart.ts)\n- [x] done",
    "<current_state>\nHalf done.\n</current_state>\n<next_action>Finish</next_action>\n<blockers>none</blockers>",
  ])("the note %j", (text) => expect(isListed(text)).toBe(true));

  test.each([
    ["# Shopping\n## Next\n- Milk", false],
    ["", false],
    ["# Tax handoff\n## Next\n- Round once", true],
    ["Branch: fix/tax\nNext: round once", true],
  ])("in the private folder, %j", (text, expected) => expect(isListed(text, ".private/a.md")).toBe(expected));
});
