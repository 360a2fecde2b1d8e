import { statSync } from "node:fs";
import { packageExtension } from "../../scripts/support/vsix.mjs";
import type { Figure } from "./support/figure";

export default function measure(): Figure[] {
  const { size } = statSync(packageExtension("out/bench/extension.vsix"));
  return [{ name: "The .vsix", value: size / 1000, unit: "kB", target: { atMost: 1000 } }];
}
