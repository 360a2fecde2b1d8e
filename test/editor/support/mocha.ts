import { report, runReported, sourceStack } from "../../support/inside-host";

const TEST_DEADLINE = 120_000;

/** Runs the cases that `loadCases` declares, or those whose titles contain `grep`. */
export function runMocha(loadCases: () => void, grep?: string) {
  return runReported(async () => {
    const { default: Mocha } = await import("mocha");
    const mocha = new Mocha({ timeout: TEST_DEADLINE, fgrep: grep, fullTrace: true, reporter: class {} as never });
    mocha.suite.emit("pre-require", globalThis, "", mocha);
    loadCases();
    await new Promise((resolve) => {
      mocha
        .run(resolve)
        .on("pass", (test) => report({ kind: "pass", title: test.fullTitle() }))
        .on("fail", (test, error) => report({ kind: "fail", title: test.fullTitle(), stack: sourceStack(error) }))
        .on("pending", (test) => report({ kind: "fail", title: test.fullTitle(), stack: "No test may be skipped." }));
    });
  });
}
