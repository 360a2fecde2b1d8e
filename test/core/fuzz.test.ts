import fc from "fast-check";
import { describe, test } from "vitest";

const targets = import.meta.glob("../fuzz/*.fuzz.ts", { eager: true, import: "default" });

describe.each(Object.entries(targets))("%s", (_, properties) => {
  test.for(Object.entries(properties))("%s", async ([, property]) => {
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});
