import { packageExtension } from "../../../scripts/support/vsix.mjs";

export default function packageOnce() {
  process.env.CHECKPOINT_TEST_VSIX = packageExtension("out/extension.vsix");
}
